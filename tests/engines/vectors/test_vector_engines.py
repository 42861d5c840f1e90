"""The fast paths of games on several heaps give the rows of the plain path."""

import pickle

import numpy as np
import pytest

from nimsweep.engines.lookup import plain_path
from nimsweep.inputs import InputError, memory
from nimsweep.study.parsing import parse_sweep
from support import computed

PLAYS = {"play": ["normal", "misere"]}
WYTHOFF = {"game": "wythoff"}
SUBTRACTION = {"game": "vector-subtraction", "sets": {"random": 12, "size": "1..4", "max": 4, "seed": 1}}
THREE_HEAPS = SUBTRACTION | {"sets": {"random": 5, "size": 3, "max": 2, "dimensions": 3, "seed": 1}}
FAR_MOVES = SUBTRACTION | {"sets": ["(0,1), (1,0), (2,900)", "(70,0), (1,1)", "(0,2)"]}
QUESTIONS = [
    {"measure": "density", "board": "1..12"},
    {"measure": "density", "board": [2, 11], "values": "outcome"},
    {"measure": "value", "board": 9},
]
PERIODS = [
    {"measure": "period", "rows": rows, "values": values, "max_heaps": budget, "terms": terms}
    for rows, budget, terms in (("0..6", 2000, "period"), ([1, 5], 9, 7), ("2..7", 45, 1))
    for values in ("nim", "outcome")
]
SWEEPS = [game | keys for game in (WYTHOFF, SUBTRACTION, FAR_MOVES) for keys in QUESTIONS + PERIODS]


@pytest.mark.parametrize("keys", SWEEPS + [THREE_HEAPS | keys for keys in QUESTIONS])
def test_rows_are_those_of_the_plain_path(keys):
    sweep = parse_sweep("", keys | PLAYS)
    measure = sweep.measure
    plain = plain_path(measure.game, measure.name)(measure)
    plain.compile_rules(False)
    fast = pickle.loads(pickle.dumps(sweep.engine))
    assert type(fast) is not type(plain)
    for variant in measure.variants():
        for ranks in measure.ranked().spans():
            found, expected = (engine.compute(measure.ranked().take(ranks), variant).rows() for engine in (fast, plain))
            for row, other in zip(found, expected, strict=True):
                assert {name: row[name] for name in fast.schema()} == {name: other[name] for name in fast.schema()}


@pytest.mark.parametrize("game", [WYTHOFF, SUBTRACTION])
@pytest.mark.parametrize("values", ["nim", "outcome"])
def test_boards_and_rows_are_those_of_the_plain_path(game, values):
    sweep = parse_sweep("", game | {"measure": "period", "rows": 3, "values": values} | PLAYS)
    plain = plain_path(sweep.measure.game, "period")(sweep.measure)
    inputs = sweep.measure.given(sweep.measure.ranked().take(range(1)))
    for variant in sweep.measure.variants():
        expected = sweep.measure.shown(plain.board(inputs, variant, 15))
        assert np.array_equal(sweep.engine.board(inputs, variant, 15), expected)
        assert np.array_equal(next(sweep.engine.blocks(inputs, variant, 15)), expected[3])


def test_the_densities_of_three_vectors():
    rows = computed(SUBTRACTION | {"sets": {"size": 3, "max": 4}, "board": 300, "values": "outcome"})
    assert (len(rows), sum(row["p_count"] for row in rows)) == (2024, 70_383_496)


def test_wythoffs_outcomes_need_no_board():
    rows = computed(WYTHOFF | {"board": [800, 10**7], "values": "outcome"})
    assert [row["p_count"] for row in rows] == [611, 7_639_321]


def test_rows_that_outgrow_the_memory_name_the_budget_that_fits(monkeypatch):
    monkeypatch.setattr(memory, "INTERPRETER_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: 10**5)
    with pytest.raises(InputError, match="max_heaps: 584"):
        computed(WYTHOFF | {"measure": "period", "rows": "0..24"})
