"""Subtraction periods: the published figures, and whole sweeps against the plain solver."""

import json
import random

import pytest

from nimsweep import period, values
from nimsweep.engines.subtraction import finite_sets
from nimsweep.games import periods
from nimsweep.games.subtraction import Subtraction
from nimsweep.kernels.subtraction import plane_sweep
from support import assert_plain_solver_agrees, computed, ints, published, slow, subtraction

EVERY_RULE = {"rule": ["wall", "sink"], "play": ["normal", "misere"]}
EDGES = [edge + step for edge in (8, 16, 32, 64, 128, 192, 256) for step in (-1, 0, 1)]


def test_published_figures():
    rows = [row for row in published("subtraction") if row["recomputed"] == "yes"]
    assert len(rows) > 150
    for row in rows:
        moves, rules = ints(row["moves"]), {"rule": row["rule"], "play": row["play"]}
        found, prefix = (
            period(moves, values=row["values"], **rules),
            "outcome_" * (row["values"] == "outcome"),
        )
        assert (found[f"{prefix}preperiod"], found[f"{prefix}period"]) == (
            int(row["preperiod"]),
            int(row["period"]),
        )
        if word := row["word"].replace("(", "").replace(")", ""):
            assert "".join(map(str, values(moves, len(word), **rules))) == word


def test_the_plain_solver_gives_the_published_words():
    for row in filter(lambda row: row["word"], published("subtraction")):
        start, cycle = row["word"].rstrip(")").split("(")
        found = Subtraction(ints(row["moves"])).values(120)
        assert "".join(map(str, found)) == (start + cycle * 120)[:120]
        assert periods.recurrence(found, ints(row["moves"])[-1]) == (len(start), len(cycle))


def test_the_plain_solver_knows_each_rule():
    assert Subtraction([2, 3], rule="sink").values(6) == [0, 1, 1, 2, 0, 0]
    assert Subtraction([2, 3]).values(6, misere=True) == [1, 1, 0, 0, 2, 1]
    assert Subtraction([2, 3], rule="sink").values(6, misere=True) == [1, 0, 0, 2, 1, 1]
    assert [period([2, 8, 25], rule=rule)["period"] for rule in ("wall", "sink")] == [10, 50]


@pytest.mark.parametrize("kind", ["nim", "outcome"])
def test_every_small_set(kind):
    assert len(assert_plain_solver_agrees(subtraction({"max": 9}, values=kind, terms=30, **EVERY_RULE))) == 4 * 511


@pytest.mark.parametrize("kind", [slow("nim"), "outcome"])
def test_a_batch_of_unlike_sets(kind):
    rng = random.Random(1)
    sets = [rng.sample(range(1, rng.choice(EDGES) + 1), rng.randint(1, 4)) for _ in range(120)]
    sets += [rng.sample(range(1, 91), size) for size in (20, 40, 62, 63, 64, 65, 80)]
    sets += [list(range(1, size + 1)) for size in (62, 63, 64, 65)]
    assert_plain_solver_agrees(subtraction(sets, values=kind, max_heaps=20_000, terms=70, **EVERY_RULE))


@pytest.mark.parametrize(
    "largest", [31, 32, 33, 63, 64, 65, slow(plane_sweep.LARGEST_MOVE), slow(plane_sweep.LARGEST_MOVE + 1)]
)
@pytest.mark.parametrize("kind", ["nim", "outcome"])
def test_a_batch_where_the_kernel_changes(largest, kind):
    sets = {"size": "1..2", "max_move": largest, "where": "moves[0] % 7 < 2 or max_move < 99"}
    assert_plain_solver_agrees(subtraction(sets, values=kind, **EVERY_RULE))


@pytest.mark.parametrize("count", [finite_sets.FEW_SETS - 1, finite_sets.FEW_SETS])
@pytest.mark.parametrize("size", [finite_sets.FEW_MOVES, finite_sets.FEW_MOVES + 1])
def test_a_batch_that_is_just_large_enough_for_the_lanes(count, size):
    assert_plain_solver_agrees(subtraction({"random": count, "size": size, "max": 30}, **EVERY_RULE))


@pytest.mark.parametrize("count", [finite_sets.FEW_SYMMETRIC_SETS - 1, finite_sets.FEW_SYMMETRIC_SETS])
@pytest.mark.parametrize("largest", [127, 128])
def test_a_batch_with_a_few_symmetric_sets(count, largest):
    sets = [[a, largest - a, largest] for a in range(3, 3 + count)] + [[5, 9, largest]]
    assert_plain_solver_agrees(subtraction(sets, **EVERY_RULE))


@pytest.mark.parametrize("moves", [[2, 4, 7], [1, 8, 22, 23], [5, 61, 70], [3, 700, 17_000]])
@pytest.mark.parametrize("kind", ["nim", "outcome"])
def test_a_set_is_proved_just_when_a_window_recurs_within_the_budget(moves, kind):
    full, prefix = period(moves, values=kind), "outcome_" * (kind == "outcome")
    needed = full[f"{prefix}preperiod"] + full[f"{prefix}period"] + moves[-1]
    assert period(moves, values=kind, max_heaps=needed) == full
    short = period(moves, values=kind, max_heaps=needed - 1)
    assert {name: short[name] for name in periods.UNPROVED} == periods.UNPROVED


def test_the_sweep_goes_on_past_unproved_sets():
    rows = assert_plain_solver_agrees(subtraction({"size": 3, "max": 14}, max_heaps=40))
    assert {row["proved"] for row in rows} == {True, False}


def test_wide_and_long_sets():
    wide, long = computed(subtraction(["1..300", [1, 100_000]]))
    assert (wide["period"], wide["max_value"], wide["p_count"]) == (301, 300, 1)
    assert (long["period"], long["preperiod"]) == (100_001, 0)
    for size in (254, 255, 256):
        assert values(range(1, size + 1), 600) == Subtraction(range(1, size + 1)).values(600)


def test_commands(cli):
    assert "period 22, preperiod 0" in cli("period", "{7, 2, 5}")
    assert json.loads(cli("period", "2 8 25", "--rule", "sink", "--json"))["period"] == 50
    assert json.loads(cli("period", "4,6,11,14", "--values", "outcome", "--json"))["period"] is None
    assert "no period proved" in cli("period", "2,5,7", "--max-heaps", "20")
    assert cli("values", "1,2", "--heaps", "4") == "0 1 2 0\n"
    assert cli("values", "1,2", "--heaps", "3", "--play", "misere", "--bfile") == "0 1\n1 0\n2 2\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["period", "0,2"], "0 is not a move"),
        (["period", "-3,4"], "-3 is not a move"),
        (["period", "2.5"], "not a whole number"),
        (["period", ""], "empty"),
        (["period"], "moves"),
        (["period", "2", "--rule", "sunk"], "did you mean 'sink'"),
        (["period", "2", "--max-heaps", "0"], "out of range"),
        (["values", "2", "--heaps", "-1"], "out of range"),
        (["period", "2", "--wrong"], "--help"),
    ],
)
def test_bad_commands(refused, words, cause):
    assert cause in refused(*words)
