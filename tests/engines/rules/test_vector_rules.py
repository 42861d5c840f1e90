"""A user's game on several heaps: Python and the compiled rules agree, faults get a line, and results are published."""

import pytest

import nimsweep
from support import assert_plain_solver_agrees, computed, slow


class Carry(nimsweep.VectorGame):
    """A move may carry tokens to the second heap, and so leave the board."""

    k: int

    def options(self, position):
        x, y = position
        if x:
            yield x - 1, y + self.k
        yield from ((x, y - taken) for taken in (1, 3) if taken <= y)


class Subtract(nimsweep.VectorGame):
    """Vector subtraction on any number of heaps, with options of a length that is known only as the rules run."""

    def options(self, position):
        for move in self.moves:
            option = [heap - taken for heap, taken in zip(position, move)]
            if min(option) >= 0:
                yield option

    def window(self):
        return self.moves[-1][0]


class Queen(nimsweep.VectorGame):
    def options(self, position):
        x, y = position
        yield from ((x - k, y) for k in range(1, x + 1))
        yield from ((x, y - k) for k in range(1, y + 1))
        yield from ((x - k, y - k) for k in range(1, min(x, y) + 1))


PLAYS = {"play": ["normal", "misere"]}
PAIRS = {"size": 2, "max": 2}


@pytest.mark.parametrize(
    "keys",
    [
        {"game": Carry, "parameters": {"k": "0..2"}, "board": "1..9"},
        {"game": Carry, "parameters": {"k": "1..2"}, "measure": "value", "board": 6},
        {"game": Carry, "parameters": {"k": 2}, "measure": "period", "rows": "0..2", "max_heaps": 40, "terms": 50},
        slow({"game": Subtract, "sets": PAIRS, "measure": "period", "rows": "0..4", "terms": "period"}),
        {"game": Subtract, "sets": PAIRS, "measure": "period", "rows": [2, 7], "values": "outcome", "max_heaps": 9},
        slow({"game": Subtract, "sets": {"size": 2, "max": 1, "dimensions": 3}, "board": [2, 4]}),
    ],
)
def test_compiled_rules_give_pythons_rows(keys, caplog):
    compiled = assert_plain_solver_agrees(keys | PLAYS | {"compile": True})
    assert not caplog.records  # such as that they gave up
    assert compiled == computed(keys | PLAYS | {"compile": False})


def test_a_window_proves_the_periods_of_the_built_in_game():
    keys = {"sets": PAIRS, "measure": "period", "rows": "0..4", "terms": "period"} | PLAYS
    table = nimsweep.table(game=Subtract, **keys)
    assert table["proved"].all()
    assert table.equals(nimsweep.table(game="vector-subtraction", **keys))


def test_a_plug_in_is_compared_with_the_built_in_game():
    table = nimsweep.table(game="wythoff", measure="value", board=9, compare={"own": {"game": Queen}})
    assert table["value"].equals(table["own_value"])
    assert table["winning_moves"].equals(table["own_winning_moves"])


class Below(nimsweep.VectorGame):
    def options(self, position):
        return [(position[0], position[1] - 1)]

    def window(self):
        return 1


class Swap(nimsweep.VectorGame):
    def options(self, position):
        return [(position[1], position[0])]


class Longer(nimsweep.VectorGame):
    def options(self, position):
        return [[0] * (2 + position[1])] if position[0] else []


@pytest.mark.parametrize("wish", [False, True])
@pytest.mark.parametrize(("game", "word"), [(Below, "whole numbers from 0"), (Swap, "cycle"), (Longer, "not 2 heaps")])
def test_a_fault_in_the_rules_gets_one_line(game, word, wish):
    for keys in ({"board": 3}, {"measure": "value", "board": 3}, {"measure": "period", "rows": 1}):
        with pytest.raises(nimsweep.InputError, match=word):
            nimsweep.table(game=game, compile=wish, **keys)


def test_a_board_beyond_the_memory_is_refused():
    with pytest.raises(nimsweep.InputError, match=r"needs|day"):
        nimsweep.table(game=Queen, board=10**6)


@pytest.mark.slow
def test_a_run_is_published_grown_and_verified(tmp_path):
    def sweeps(largest):
        vectors = {"game": "vector-subtraction", "sets": {"size": 2, "max": largest}}
        return {
            "rows": vectors | {"measure": "period", "rows": "0..2", "groups": {"g": {"by": "moves", "max": "period"}}},
            "counts": vectors | {"board": "1..6", "keep": {"top": 1, "by": "p_count", "per": "moves"}},
            "fit": {
                "game": "vector-subtraction",
                "sets": ["(1,2), (2,1)", "(0,1)"],
                "board": "1..40",
                "fit": ["p_count"],
            },
            "both": {"game": "wythoff", "board": "2..5", "compare": {"t": {"game": "t-wythoff"}}},
            "own": {"game": "t-wythoff", "measure": "value", "board": 5, "tables": {"t": {"columns": "position"}}},
        }

    for largest in (1, 2):
        results = nimsweep.run({"plugins": ["t-wythoff"], "sweeps": sweeps(largest)}, tmp_path)
    assert len(list((tmp_path / "shards").glob("*-3-28.json"))) == 2  # only the new sets, in each of two sweeps
    assert len(results.groups("rows", "g")) == len(results.table("counts")) == 28
    assert r"(4,\allowbreak 3)" in (tmp_path / "tables" / "own.t.tex").read_text()
    assert r"\{(0,\allowbreak 1)," in (tmp_path / "tables" / "rows.g.tex").read_text()
    assert r"(2,\allowbreak 1)\}$ & $1/3$" in (tmp_path / "tables" / "fit.limits.tex").read_text()
    assert nimsweep.verify(tmp_path).ok
    assert nimsweep.verify(tmp_path, run_plugins=True).ok
