"""Coin games: each formula, counter and kernel against the plain solver."""

import json
import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nimsweep import period
from nimsweep.api.table import table
from nimsweep.batch import Batch
from nimsweep.engines.coins import live_gap
from nimsweep.games.plain import Solver
from nimsweep.games.silver_dollar import Dollar, SilverDollar
from nimsweep.games.welter import Welter
from nimsweep.kernels.coins import coin_rows, coin_sieve, coin_values
from nimsweep.study.parsing import parse_sweep
from support import TRIPLES, assert_plain_solver_agrees, computed, ints, published, slow

GAMES = {"welter": Welter, "silver-dollar": SilverDollar}
PLAYS = ["normal", "misere"]
every_game = pytest.mark.parametrize("game", GAMES)


def test_the_rules():
    assert sorted(Welter().options((1, 3))) == [(0, 1), (0, 3), (1, 2)]
    assert sorted(Welter([2, 3]).options((1, 3))) == [(0, 1)]
    assert sorted(SilverDollar().options((1, 3))) == [(0, 3), (1, 2)]
    assert sorted(Dollar([2], place=2, bagging_wins=True).options((0, 2, 4))) == [(0, 0, 4)]
    assert list(Dollar(place=0, bagging_wins=True).options((0, 2))) == []
    assert list(Dollar(place=0, bagging_wins=False).options((0, 2))) == [()]


@every_game
@pytest.mark.parametrize("misere", [False, True])
def test_formulas_on_every_small_position(game, misere):
    rules = GAMES[game]()
    solver = Solver(rules.options, misere)
    for coins in (c for k in range(1, 12) for c in combinations(range(11), k)):
        assert rules.value(coins, misere) == solver.value(coins)
        for target in (0, 1, 5):
            expected = sorted(option for option in rules.options(coins) if solver.value(option) == target)
            assert rules.moves_to(coins, target, misere) == expected


@pytest.mark.parametrize("wins", [False, True])
def test_the_dollar_on_every_small_position(wins):
    for index in range(6):
        game = Dollar(place=index, bagging_wins=wins)
        solver = Solver(game.options)
        for coins in (c for k in range(index + 1, 8) for c in combinations(range(not index, 10), k)):
            assert game.is_p(coins) == (solver.value(coins) == 0)
            assert game.winning_moves(coins) == sorted(o for o in game.options(coins) if not solver.value(o))


def test_published_figures():
    for row in published("coins"):
        rules, quantity, coins = GAMES[row["game"]], row["quantity"], tuple(ints(row["position"]))
        if quantity == "only winning move":
            before, after = ints(row["value"].replace("to", ""))
            assert rules.moves_to(coins) == [tuple(sorted({*coins, after} - {before}))]
        elif coins:
            assert row["value"] == (str(rules.value(coins)) if quantity == "value" else "PN"[rules.value(coins) > 0])
        else:
            keys = {key: row[key] for key in ("game", "coins", "squares", "bag") if row[key]}
            (found,) = computed({"measure": "density", **keys})
            count = found["p_count"] if quantity == "p_count" else found["positions"] - found["p_count"]
            assert count == int(row["value"])


@pytest.mark.parametrize("steps", [{}, {"sets": [[1], [2], [1, 3], [3, 4, 7], [2, 20]]}])
@pytest.mark.parametrize(
    "keys",
    [
        {"game": "welter", "play": PLAYS},
        {"game": "silver-dollar", "play": PLAYS},
        {"game": "silver-dollar", "bag": ["wins", "loses"]},
    ],
)
def test_densities(keys, steps):
    rows = assert_plain_solver_agrees({"measure": "density", "coins": "1..10", "squares": "1..9", **keys, **steps})
    assert len(rows) == 2 * 45 * len(steps.get("sets", [None]))


def test_counting_on_long_strips():
    assert Welter.p_count(2**13, 4) == 2**13 * (2**13 - 1) * (2**13 - 2) // 24  # the blocks of S(3, 4, n)
    assert SilverDollar.p_count(10**18, 2) == 10**18 - 1  # adjacent coins
    for squares in (17, 23, 33):
        assert Welter.p_count(squares, 3) == sum(not Welter.value(c) for c in combinations(range(squares), 3))


@every_game
@pytest.mark.parametrize("steps", [{}, {"sets": [[1], [2, 3], [3, 4, 7]]}])
def test_values(game, steps):
    keys = {"game": game, "measure": "value", "positions": {"max": 7}, "play": PLAYS, **steps}
    assert len(assert_plain_solver_agrees(keys)) == 2 * 255 * len(steps.get("sets", [None]))


@every_game
def test_values_of_far_coins_and_of_many(game):
    rules, draw = GAMES[game], random.Random(1)
    shapes = [(k, top) for k in (1, 2, 7, 40) for top in (k + 1, 2 * k, 2 * k + 1, 300, 10**7)]
    positions = [sorted(draw.sample(range(top), k)) for k, top in shapes for _ in range(5)]
    positions += [list(range(1, 80, 2)), [*range(39), 41], [0, 10**7]]  # the first is self-conjugate
    for row in computed({"game": game, "measure": "value", "positions": positions, "play": PLAYS}):
        coins, misere = tuple(row["position"]), row["play"] == "misere"
        assert row["value"] == rules.value(coins, misere)
        assert list(map(tuple, row["winning_moves"])) == rules.moves_to(coins, 0, misere)


@every_game
def test_values_do_not_depend_on_the_batch_or_on_when_moves_are_found(game):
    sets, positions = [[1, 3], [2, 3], [2], [2, 3]], {"size": "1..3", "max": 11}
    keys = {"game": game, "measure": "value", "positions": positions, "sets": sets, "play": PLAYS}
    sweep, whole = parse_sweep("", keys), assert_plain_solver_agrees(keys)
    (span,) = sweep.measure.ranked().spans()
    batches = [sweep.compute({"play": play}, span[at : at + 37]) for play in PLAYS for at in span[::37]]
    assert [row for batch in batches for row in batch.take(np.arange(batch.size)).rows()] == whole
    assert Batch.join(batches).rows() == whole


@pytest.mark.slow
@every_game
def test_values_of_positions_beyond_a_byte(game):
    keys = {"game": game, "measure": "value", "positions": [[255], [256], [299]], "sets": ["1..253", "1..300"]}
    assert max(row["value"] for row in assert_plain_solver_agrees(keys)) == 299


def test_winning_moves_are_found_only_for_the_rows_that_need_them(monkeypatch):
    asked, find = [], coin_values.find_moves
    monkeypatch.setattr(coin_values, "find_moves", lambda *args: asked.append(len(args[3])) or find(*args))
    whole = table(**TRIPLES)
    asked.clear()
    kept = table(**TRIPLES, keep={"where": "value == 3"})
    assert kept.equals(whole.filter(value=3)) and sum(asked) == len(kept) > 0
    kept = table(**TRIPLES, keep={"where": "len(winning_moves) == 3"})
    assert len(kept) and kept.equals(whole.filter(whole["winning_moves"].list.len() == 3))


@given(st.sampled_from(list(GAMES)), st.integers(1, 5), st.sets(st.integers(1, 13), min_size=1), st.booleans())
def test_the_sieve(game, coins, steps, misere):
    rules, steps = GAMES[game], sorted(steps)
    solver = Solver(rules(steps).options, misere)
    expected = [solver.value(c) for c in sorted(combinations(range(12), coins), key=lambda c: c[::-1])]
    assert coin_sieve.solve(12, coins, np.array(steps), rules.jumps, misere, True).tolist() == expected


def test_values_beyond_a_byte():
    assert coin_sieve.solve(400, 1, np.arange(1, 301), True, False, True).tolist() == [n % 301 for n in range(400)]


@every_game
@pytest.mark.parametrize("kind", ["nim", "outcome"])
def test_periods_with_any_step(game, kind):
    keys = {"game": game, "fixed": {"size": "1..2", "max": 5}, "play": PLAYS, "terms": 9, "values": kind}
    assert len(assert_plain_solver_agrees(keys)) == 42
    assert_plain_solver_agrees(keys | {"fixed": [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]})


STEPPING = {"play": PLAYS, "terms": 70, "max_heaps": 150}


@every_game
@pytest.mark.parametrize(("largest", "proved"), [(3, 150), slow(5, 1000)])
def test_periods_with_restricted_steps(game, largest, proved):
    near = {"game": game, "fixed": {"size": "1..3", "max": 4}, "sets": {"size": "1..3", "max": largest}}
    assert sum(row["proved"] for row in assert_plain_solver_agrees(STEPPING | near)) > proved


@pytest.mark.slow
@every_game
def test_periods_with_restricted_steps_and_far_coins(game):
    far = {"game": game, "fixed": [[6], [63], [64]], "sets": [[3, 4, 7], [2, 65], [1, 160]], "max_heaps": 330}
    assert {row["proved"] for row in assert_plain_solver_agrees(STEPPING | far)} == {True, False}


@every_game
def test_periods_with_values_beyond_a_word(game):
    keys = {"game": game, "fixed": [[2]], "sets": ["1..61", "1..70"], "play": PLAYS, "terms": 99, "max_heaps": 999}
    assert max(max(row["sequence"]) for row in assert_plain_solver_agrees(keys)) > 64


def test_a_window_that_recurs_out_of_step_with_the_rows_below_proves_nothing():
    keys = {"game": "welter", "fixed": [[4, 5]], "sets": [[3, 5, 6, 7]]}
    assert [(row["preperiod"], row["period"]) for row in assert_plain_solver_agrees(keys)] == [(76, 60)]


def test_the_budget_is_met_exactly():
    keys = {"game": "welter", "fixed": [[2]], "sets": [[1, 3]]}
    proved = [assert_plain_solver_agrees(keys | {"max_heaps": heaps})[0]["proved"] for heaps in range(1, 30)]
    assert proved == sorted(proved) and proved[-1] and not proved[0]


def test_the_gap_formula_proves_what_the_search_does():
    draw = random.Random(2)
    for steps in map(np.array, ([1], [2, 4, 7], [4, 6, 11, 14], [3, 4, 7], [1, 8, 11])):
        for count, top in ((1, 90), (2, 60), (3, 30), (4, 16), (5, 12)):
            fixed = np.array([sorted(draw.sample(range(top), count)) for _ in range(12)])
            for budget in (1, *range(20, 110, 7), 10**6):
                expected = coin_rows.prove(fixed, steps, False, False, budget)
                assert np.array_equal(live_gap.prove(fixed, steps, budget, None)[:6], expected[:6])
            expected = coin_rows.first_values(fixed, steps, False, False, 20)
            assert np.array_equal(live_gap.first_values(fixed, steps, 20), expected)


def test_a_far_silver_dollar_is_proved_when_the_budget_reaches_past_it():
    keys = {"game": "silver-dollar", "fixed": [[2]], "sets": [[2, 4, 7]]}  # preperiod 8, period 3
    for heaps in (20, 21):
        assert assert_plain_solver_agrees(keys | {"max_heaps": heaps})[0]["proved"] == (heaps == 21)
    far = keys | {"fixed": [[9_000_001, 10**7]], "sets": [[1, 2]], "terms": 4}
    assert not computed(far | {"max_heaps": 10**7 + 5})[0]["proved"]
    (row,) = computed(far | {"max_heaps": 10**7 + 6})
    assert (row["period"], row["max_value"], row["sequence"]) == (3, 3, [1, 0, 3, 1])


def test_a_full_pool_changes_no_other_row(monkeypatch):
    fixed, steps = np.arange(9)[:, None], np.array([3, 4, 7])
    roomy = np.array(coin_rows.prove(fixed, steps, True, False, 10**6)[:6])
    monkeypatch.setattr(coin_rows, "MOST_VALUES", 1500)
    tight = np.array(coin_rows.prove(fixed, steps, True, False, 10**6)[:6])
    proved = tight[0] != 0
    assert proved.any() and not proved.all() and (tight[:, proved] == roomy[:, proved]).all()


@given(st.integers(1, 40))
def test_pairs_do_not_depend_on_the_cut(step):
    fixed = {"size": 2, "max_move": [2, 4], "where": "fixed[0] != 1"}
    ranked = parse_sweep("", {"game": "welter", "fixed": fixed, "sets": {"max": 3}}).measure.ranked()
    (span,) = ranked.spans()
    rows = [row for at in range(0, len(span), step) for row in ranked.take(span[at : at + step]).rows()]
    assert [(row["moves"], row["fixed"]) for row in rows] == [
        (moves, coins)
        for moves in ([1], [2], [1, 2], [3], [1, 3], [2, 3], [1, 2, 3])
        for coins in ([0, 2], [0, 4], [2, 4], [3, 4])
    ]


def test_commands(cli):
    row = json.loads(cli("period", "[3,4,7]", "--game", "welter", "--fixed", "8", "--json"))
    assert (row["preperiod"], row["period"], row["saltus"]) == (53, 1320, 0)
    assert "saltus 4" in cli("period", "--game", "welter", "--fixed", "1,2")
    assert cli("values", "--game", "welter", "--fixed", "1", "--heaps", "4") == "2 1 4 3\n"
    assert period(game="silver-dollar", fixed=[5, 9])["period"] == 8


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("game: welter, measure: value, positions: [[3, 3]]", "two coins are on square 3"),
        ("game: welter, fixed: {family: 'a, 2', for: {a: 1..3}}", "two coins on one square at a 2"),
        ("game: welter, measure: density, coins: 9, squares: 8", "do not fit"),
        ("game: welter, measure: density, coins: 2, squares: 8, bag: wins", "only the silver dollar"),
        ("game: silver-dollar, measure: density, coins: 2, squares: 8, bag: wins, play: misere", "no misère"),
        ("game: welter, fixed: [[1]], rule: sink", "no meaning"),
        ("game: welter, measure: density, coins: 12, squares: 100, sets: [[1]]", "1,050,421,051,106,700 positions"),
        ("game: welter, fixed: [[1, 2, 3, 4, 5000]], sets: [[1]]", "needs"),
    ],
)
def test_bad_coin_sweeps(refused, tmp_path, keys, cause):
    (tmp_path / "s.yaml").write_text(f"sweeps:\n  s: {{{keys}}}")
    assert cause in refused("run", "s.yaml")
