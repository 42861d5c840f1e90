"""Every game has every measure, and every engine agrees with the plain path."""

from itertools import combinations, product

import pytest

import nimsweep
from nimsweep.engines.lookup import ENGINES, engine_for, plain_path
from nimsweep.games import plugins, registry
from nimsweep.games.ruleset import HeapGame, VectorGame, has_window, traits
from nimsweep.games.welter import Welter
from nimsweep.inputs import shipped
from nimsweep.measures.lookup import measures_of
from nimsweep.study.parsing import parse_sweep
from support import assert_plain_solver_agrees

GAMES = dict(registry.with_plugins(map(plugins.load, shipped.plugins().values())))
del GAMES["octal"]  # which takes a code; test_octal.py does for it what this file does for the others
OF_HEAPS = {"period": {"terms": 12, "max_heaps": 150}, "density": {"heaps": 40}}
OF_COINS = {
    "period": {"fixed": {"size": "1..2", "max": 3}, "terms": 12, "max_heaps": 150},
    "density": {"coins": "1..3", "squares": "2..7"},
    "value": {"positions": {"size": "1..3", "max": 5}},
}
OF_VECTORS = {
    "period": {"rows": "0..3", "terms": 12, "max_heaps": 90},
    "density": {"board": [1, 2, 5, 11]},
    "value": {"board": 6},
}
STEPS = [[1], [2, 3], [1, 3, 4]]
VECTORS = ["(0,1)", "(1,2), (3,0)", "(0,2), (1,0), (2,1)"]
NEEDING_SETS = ("subtraction", "one-pass", "vector-subtraction")


def keys_of(game):
    if issubclass(game, VectorGame):
        return OF_VECTORS
    return OF_HEAPS if issubclass(game, HeapGame) else OF_COINS


def sweeps_of(game, measure):
    keys = {"game": game, "measure": measure} | keys_of(game)[measure]
    if traits(game).has_misere and game.name != "grundy":  # whose splits are too many to search
        keys["play"] = ["normal", "misere"]
    if "rule" in traits(game).choices:
        keys["rule"] = traits(game).choices["rule"]
    if traits(game).takes_moves:
        yield keys | {"sets": VECTORS if issubclass(game, VectorGame) else STEPS}
    if game.name not in NEEDING_SETS:
        yield keys


@pytest.mark.parametrize(
    ("name", "measure"),
    [
        pytest.param(name, measure, marks=[pytest.mark.slow] if (name, measure) == ("hexad", "period") else [])
        for name, game in GAMES.items()
        for measure in measures_of(game)
    ],
)
def test_each_measure_of_each_game(name, measure):
    for keys in sweeps_of(GAMES[name], measure):
        rows, sweep = assert_plain_solver_agrees(keys), parse_sweep("", keys)
        plain = plain_path(GAMES[name], measure)(sweep.measure)
        assert all(row.keys() >= sweep.schema.keys() for row in rows)
        for row in rows:
            expected = plain.recompute(row, 10**8)
            if measure == "period" and has_window(GAMES[name]) and row["moves"] is None:
                assert not expected["proved"]  # the engine has a theorem, and the plain path only the terms
                expected = {"sequence": expected["sequence"]}
            assert {column: row[column] for column in expected} == expected, row


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("play", ["normal", "misere"])
def test_each_game_solves_positions_as_the_plain_path_does(name, play):
    game = GAMES[name]
    if play == "misere" and name == "northcott":
        with pytest.raises(nimsweep.InputError, match="misère"):
            nimsweep.solve(game, 5, play=play)
        return
    positions = [[heap] for heap in range(12)] if issubclass(game, HeapGame) else list(combinations(range(7), 3))
    some_moves = [2, 3]
    if issubclass(game, VectorGame):
        positions = list(product(range(9), repeat=2))
        some_moves = [(0, 2), (3, 1)]
    takes_moves = "moves" in engine_for(game, "position").takes
    for moves in [some_moves] * takes_moves + [None] * (name not in NEEDING_SETS):
        solver = nimsweep.Game(game, moves=moves, play=play)
        plain = plain_path(game, "position")(game(moves), play == "misere", 10**8)
        for position in positions:
            found, start = solver.solve(position), plain.read(position)
            assert found.value == plain.value(start)
            assert sorted(found.winning_moves) == sorted(plain.moves_to(start, 0))


def test_every_engine_is_for_a_game_that_these_tests_reach():
    assert {game.name for game, _ in ENGINES} - set(GAMES) == {
        "the game with the dollar",
        "octal",
    }  # the first: test_solving.py


def test_a_subclass_does_not_inherit_the_engines():
    class LastCoin(Welter):
        def options(self, coins):
            return [option for option in super().options(coins) if coins[-1] not in option]

    keys = {"measure": "value", "positions": {"size": 2, "max": 7}}
    table = nimsweep.table(game=LastCoin, **keys)
    assert table.equals(nimsweep.table(game="max-welter", plugins="max-welter", **keys))
    assert not table.equals(nimsweep.table(game="welter", **keys))
    assert nimsweep.solve(LastCoin, [1, 4]).value == 3 != nimsweep.solve("welter", [1, 4]).value
