"""The plain solver is no check of rows that it made."""

import pytest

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


@pytest.mark.parametrize("keys", [{}, {"measure": "density", "heaps": 3}])
def test_a_set_may_be_listed_twice_with_other_carried_values(keys, tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "SMALL_SWEEP", 100)
    (path := tmp_path / "sets.csv").write_text("a,b,c,claimed\n2,5,7,21\n2,5,7,22\n")
    sweep = parse_sweep("s", {"game": "subtraction", "sets": {"file": str(path), "carry": "claimed"}} | keys)
    stored = sweep.compute(sweep.measure.variants()[0], range(2)).rows()
    assert {row["claimed"] for row in stored} == {21, 22}
    assert solved_rows.recompute(sweep, stored, 10**6, print).faults == []
    stored[0]["max_value"] += 1
    monkeypatch.setattr(sweep.engine, "recompute", lambda row, effort: row)
    (fault,) = solved_rows.recompute(sweep, stored, 10**6, print).faults
    assert "kernels" in fault
