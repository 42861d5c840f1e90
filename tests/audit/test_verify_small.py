"""The plain solver is no check of rows that it made."""

from nimsweep.audit import solved_rows
from nimsweep.kernels import compiling
from nimsweep.study.parsing import parse_sweep


def test_verify_finds_a_fault_of_the_plain_solver_in_a_small_sweep(monkeypatch):
    monkeypatch.setattr(compiling, "SMALL_SWEEP", 100)
    sweep = parse_sweep("s", {"game": "subtraction", "sets": {"size": 2, "max": 4}})
    stored = sweep.compute(sweep.measure.variants()[0], range(6)).rows()
    assert solved_rows.recompute(sweep, stored, 10**6, print).faults == []
    stored[3]["period"] += 1
    monkeypatch.setattr(sweep.engine, "recompute", lambda row, effort: row)
    (fault,) = solved_rows.recompute(sweep, stored, 10**6, print).faults
    assert "{1, 4}" in fault and "kernels" in fault
