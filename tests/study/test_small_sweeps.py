"""Small sweeps are spared the kernels, and have the same bytes either way."""

import io
import pickle
import sys
from collections import Counter

import numpy as np
import pytest

from nimsweep.batch import Batch
from nimsweep.kernels import compiling
from nimsweep.pipeline.plan import rehearsals
from nimsweep.pipeline.reduce import groups
from nimsweep.pipeline.reduce.reduction import Reduction
from nimsweep.pipeline.stages import shard
from nimsweep.pipeline.store.frames import to_frame
from nimsweep.study import small_sweeps
from nimsweep.study.parsing import parse_sweep
from support import computed, shell

GROUPS = {"by": "size", "sum": ["p_density", "period"], "min": ["p_density"], "max": ["period"], "where": "period > 2"}
SWEEPS = [
    {"game": "subtraction", "sets": {"size": "2, 4", "max": 7}, "rule": "wall, sink", "play": "normal, misere"},
    {"game": "subtraction", "sets": {"max": 6}, "terms": "period", "max_heaps": 14, "let": {"twice": "2 * period"}},
    {"game": "subtraction", "sets": {"max": 6}, "keep": {"top": 2, "by": "period"}, "groups": {"g": GROUPS}},
    {"game": "subtraction", "sets": {"family": "a, 2*a+1", "for": {"a": "1..9"}}, "values": "outcome", "terms": 9},
    {"game": "subtraction", "sets": {"all_but": {"max": 3}}, "terms": 5},
    {"game": "subtraction", "sets": {"size": 2, "max": 5}, "compare": {"sink": {"rule": "sink"}}},
    {"game": "octal", "codes": ["0.137", "0.77", "0.6", "4.3"], "max_heaps": 200},
    {"game": "welter", "fixed": {"size": "1..2", "max": 3}, "sets": [[1, 2], [2, 3]]},
    {"game": "silver-dollar", "fixed": {"size": 2, "max": 4}, "sets": [[1, 3]], "play": "normal, misere"},
    {"game": "subtraction", "sets": {"random": 20, "size": "2..3", "max": 9, "seed": 4}},
    {"game": "subtraction", "sets": {"random": 3, "size": 5, "max": 20000}, "measure": "density", "heaps": 3},
    {"game": "subtraction", "sets": {"symmetric": True, "max": 9}, "values": "outcome"},
    {"game": "subtraction", "measure": "density", "sets": [[1, 3], [2, 5, 7]], "heaps": 70, "rule": "wall, sink"},
    {"game": "subtraction", "measure": "density", "sets": {"named": "squares"}, "heaps": 70, "values": "outcome"},
    {"game": "subtraction", "measure": "density", "sets": {"all_but": {"max": 2}}, "heaps": 30, "play": "misere"},
    {"game": "octal", "measure": "density", "codes": ["0.137", "4.3"], "heaps": 20, "play": "normal, misere"},
    {"game": "welter", "measure": "density", "coins": "2..3", "squares": "2..7", "sets": [[1, 2], [2]]},
    {"game": "silver-dollar", "measure": "density", "coins": 2, "squares": 6, "sets": [[1, 2]], "bag": "wins, loses"},
    {"game": "vector-subtraction", "sets": {"size": 2, "max": 1}, "board": "3, 8", "play": "normal, misere"},
    {"game": "vector-subtraction", "measure": "period", "sets": [[[1, 0], [1, 2]]], "rows": "1..3", "terms": 5},
    {"game": "wythoff", "board": "1..9", "compare": {"misere": {"play": "misere"}}},
    {"game": "wythoff", "measure": "period", "rows": "0..2"},
    {"game": "wythoff", "measure": "value", "board": 5},
    {"game": "welter", "measure": "value", "positions": {"size": "2..3", "max": 6}},
    {"game": "silver-dollar", "measure": "value", "positions": {"size": 3, "max": 6}, "sets": [[1, 2]]},
]


def spare(monkeypatch, rows):
    monkeypatch.setattr(compiling, "SMALL_SWEEP", rows)
    monkeypatch.setattr(compiling, "SPARED_ROWS", 100 * rows)
    monkeypatch.setattr(compiling, "_rows_so_far", Counter())
    monkeypatch.setattr(compiling, "has_been_loaded", lambda: False)
    monkeypatch.setattr(small_sweeps, "COMPILING_SECONDS", 1000)
    monkeypatch.setattr(small_sweeps, "COMPILING_TABLE_SECONDS", 1000)
    monkeypatch.setattr(small_sweeps, "LOADING_SECONDS", 1000)


def stored(sweep):
    """Return the bytes of all that shards would write."""
    file = io.BytesIO()
    for variant in sweep.measure.variants():
        total, batches = shard.compute(sweep, variant, sweep.measure.ranked().spans())
        total = Reduction.join(sweep, [total])
        to_frame(Batch.join([*batches, total.candidates]), sweep.schema).write_parquet(file)
        file.write(np.concatenate(total.counts).tobytes())
        for name, tally in total.tallies.items():
            to_frame(tally.totals, groups.schema(sweep, name)).write_parquet(file)
    return file.getvalue()


@pytest.mark.parametrize("keys", SWEEPS)
def test_the_same_bytes_without_kernels(keys, monkeypatch):
    spare(monkeypatch, 0)
    by_kernels = stored(parse_sweep("s", keys))
    spare(monkeypatch, 1000)
    sweep = parse_sweep("s", keys)
    monkeypatch.setattr(sweep.engine, "compute", None)
    assert stored(sweep) == by_kernels


@pytest.mark.parametrize("keys", SWEEPS)
def test_the_kernels_can_check_chosen_rows(keys):
    sweep = parse_sweep("s", keys)
    rows = sweep.compute(sweep.measure.variants()[-1], sweep.measure.ranked().spans()[0]).rows()[::3]
    pairs = list(small_sweeps.by_kernels(sweep.engine, sweep.labels, rows))
    assert [row for row, _ in pairs] == rows and all(row | again == row for row, again in pairs)


def test_rows_too_long_for_the_plain_solver_go_to_the_kernels(monkeypatch):
    spare(monkeypatch, 1000)
    monkeypatch.setattr(small_sweeps, "_MOVES_A_SECOND", 0.01)
    sweep = parse_sweep("s", {"game": "subtraction", "sets": [[2, 5, 7]]})
    assert sweep.compute(sweep.measure.variants()[0], range(1))["period"].tolist() == [22]


def test_short_sequences_are_drawn_without_kernels(monkeypatch):
    sweep = parse_sweep("s", {"game": "subtraction", "sets": [[2, 5, 7]], "rule": "sink"})
    question = sweep.measure.ranked().take(range(1)), sweep.measure.variants()[0], 50
    expected = sweep.engine._first_terms(question[1], question[0], 50)[0]
    spare(monkeypatch, 1000)
    monkeypatch.setattr(sweep.engine, "blocks", None)
    assert small_sweeps.first_values(sweep.engine, *question).tolist() == expected.tolist()


@pytest.mark.parametrize("keys", [{"game": "wythoff"}, {"game": "vector-subtraction", "sets": [[[1, 0], [1, 2]]]}])
def test_small_boards_are_drawn_without_kernels(keys, monkeypatch):
    sweep = parse_sweep("s", keys | {"board": 12, "play": "misere"})
    question = sweep.measure.ranked().take(range(1)), sweep.measure.variants()[0], 12
    expected = sweep.engine.board(*question)
    spare(monkeypatch, 1000)
    monkeypatch.setattr(sweep.engine, "board", lambda *_: None)
    assert small_sweeps.board(sweep.engine, *question).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("keys", "small", "large"),
    [
        ({"game": "subtraction", "measure": "density", "sets": [[1, 3]]}, {"heaps": 1000}, {"heaps": 10**7}),
        ({"game": "welter", "measure": "density", "sets": [[1]], "coins": 4}, {"squares": 9}, {"squares": 200}),
        ({"game": "wythoff"}, {"board": 30}, {"board": 3000}),
        ({"game": "wythoff", "measure": "period"}, {"rows": 3}, {"rows": 100}),
    ],
)
def test_a_few_rows_from_a_large_table_are_no_small_sweep(keys, small, large, monkeypatch):
    """`verify` would compute the whole table again."""
    spare(monkeypatch, 1000)
    assert parse_sweep("s", keys | small).is_small and not parse_sweep("s", keys | large).is_small


@pytest.mark.slow
@pytest.mark.parametrize("first", ["pass", "import nimsweep.kernels.jit"])
def test_nothing_is_compiled_for_a_small_sweep(tmp_path, first):
    sweeps = [{key: value for key, value in keys.items() if key not in ("keep", "groups")} for keys in SWEEPS]
    script = f"{first}; import nimsweep; print([len(nimsweep.table(**keys)) for keys in {sweeps}])"
    printed = shell(sys.executable, "-c", script, variables={"NIMSWEEP_CACHE": tmp_path})
    assert printed == f"{[len(computed(keys)) for keys in sweeps]}\n"
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.slow
def test_numba_is_imported_for_a_small_sweep_only_if_it_may_find_a_kernel(tmp_path):
    script = """import sys, nimsweep.study.small_sweeps
nimsweep.study.small_sweeps.LOADING_SECONDS = 0
print(nimsweep.table(game="subtraction", sets=[[2, 5, 7]])["period"][0], "numba" in sys.modules)"""
    assert shell(sys.executable, "-c", script, variables={"NIMSWEEP_CACHE": tmp_path}) == "22 False\n"
    compile_one = (
        "from nimsweep.kernels import subsets; import numpy as np; subsets.following(*[np.ones(1, int)] * 2, 1)"
    )
    shell(sys.executable, "-c", compile_one, variables={"NIMSWEEP_CACHE": tmp_path})
    assert shell(sys.executable, "-c", script, variables={"NIMSWEEP_CACHE": tmp_path}) == "22 True\n"


@pytest.mark.parametrize(
    ("sets", "values", "kernels"),
    [
        ({"size": 3, "max": 200}, "nim", ["along", "plane_sweep", "hops"]),
        ({"max": 20}, "nim", ["dense", "hops"]),
        ({"max": 20}, "outcome", ["hops"]),
    ],
)
def test_a_large_sweep_rehearses_the_kernels_that_are_missing(sets, values, kernels, monkeypatch):
    sweep = parse_sweep("s", {"game": "subtraction", "sets": sets, "values": values})
    (ranks,) = sweep.measure.ranked().spans()
    with monkeypatch.context() as nothing_compiled:
        nothing_compiled.setattr(rehearsals, "_compiles", bool)
        calls = pickle.loads(pickle.dumps(rehearsals.due(sweep, ranks)))
    assert [call.args[0] for call in calls[:-1]] == kernels
    for call in calls:
        call()
    assert rehearsals.due(sweep, ranks) == []
