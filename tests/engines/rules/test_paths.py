"""Compiled rules give Python's rows, and Python's one line for each fault."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import nimsweep
from nimsweep.engines import long_search
from nimsweep.engines.rules import compiled, paths
from nimsweep.engines.rules.translator import expressions, program
from nimsweep.engines.rules.translator.source import Refusal
from nimsweep.games import plugins, registry
from nimsweep.games.welter import Welter
from nimsweep.study.parsing import parse_sweep
from support import slow, write_study

FILES = [*Path(__file__).with_name("games").glob("*.py"), "one-pass", "grundy", "hexad", "max-welter"]
GAMES = registry.with_plugins(plugins.load_all(FILES))
PLAYS = {"play": ["normal", "misere"]}


class Steps(Welter):
    def options(self, coins):
        return [option for option in super().options(coins) if sum(option) % 5 != 4]

    def window(self):
        return None


class Welters(Welter):
    pass


class Parity(nimsweep.HeapGame):
    """Its moves are the same at every heap, but not by sums and comparisons alone."""

    def options(self, heap):
        return [heap - move for move in self.moves if move <= heap and (2 * heap) % 2 == 0]

    def window(self):
        return self.moves[-1]


class Late(Parity):
    def window(self):
        return 20


class Rows(nimsweep.HeapGame):
    """Positions are tuples of any length."""

    def start(self, heap):
        return (heap,)

    def options(self, rows):
        for i, row in enumerate(rows):
            for part in range(1, row // 2 + 1):
                yield tuple(sorted((*rows[:i], part, row - part, *rows[i + 1 :])))


def both(caplog, **keys):
    keys["game"] = GAMES.get(keys["game"], keys["game"])
    ours = nimsweep.table(compile=True, **keys)
    assert not caplog.messages  # which would say that Python took over
    assert ours.equals(nimsweep.table(compile=False, **keys)) and len(ours)
    return ours


@pytest.mark.parametrize(
    "keys",
    [
        {"game": "one-pass", "sets": {"size": "1..3", "max": 7}, "terms": 9} | PLAYS,
        {"game": "one-pass", "sets": {"size": 3, "max": 8}, "values": "outcome", "terms": "period"},
        *({"game": "one-pass", "sets": {"size": 2, "max": 7}, "max_heaps": budget} for budget in (1, 7, 20, 33)),
        {"game": "one-pass", "measure": "density", "sets": {"named": "squares"}, "heaps": 200} | PLAYS,
        {"game": "grundy", "measure": "density", "heaps": 300},
        {"game": "grundy", "measure": "density", "heaps": 12, "play": "misere"},
        {"game": "jump", "measure": "density", "coins": "1..4", "squares": "3..9", "parameters": {"j": "0..2"}} | PLAYS,
        {"game": "jump", "measure": "value", "positions": {"size": 2, "max": 69}},
        {"game": "jump", "measure": "value", "positions": {"size": "1..4", "max": 7}, "parameters": {"j": "1..2"}},
        {"game": "jump", "fixed": {"size": "1..2", "max": 3}, "max_heaps": 60, "terms": 70} | PLAYS,
        {"game": "gap", "parameters": {"k": [1, 2, 5, 9]}, "max_heaps": 2000} | PLAYS,
        {"game": "gap", "parameters": {"k": 70}, "max_heaps": 90, "terms": 90},
        *(
            slow(keys)
            for keys in (
                {"game": "hexad", "measure": "value", "positions": {"size": 6, "max": 11}} | PLAYS,
                {"game": "max-welter", "measure": "density", "coins": "1..4", "squares": "1..9"} | PLAYS,
                {"game": "fibonacci-nim", "max_heaps": 150} | PLAYS,
                {"game": "skittles", "max_heaps": 300, "terms": "period"},
                {"game": "lasker", "max_heaps": 200},
                {"game": "mark", "measure": "density", "heaps": 500, "parameters": {"t": "2..4"}} | PLAYS,
                {"game": "euclid", "measure": "density", "heaps": 100, "parameters": {"other": "1..9"}} | PLAYS,
                {"game": "no-repeat", "sets": {"max": 6}, "terms": 5} | PLAYS,
                {"game": Welters, "fixed": {"size": "1..2", "max": 4}, "sets": {"max": 3}, "terms": 9} | PLAYS,
                {"game": Steps, "measure": "value", "positions": {"size": 3, "max": 7}, "sets": {"max": 3}},
                {"game": Steps, "fixed": [[2]], "terms": 9},
                {"game": Parity, "sets": {"max": 6}},
                {"game": Rows, "measure": "density", "heaps": 16} | PLAYS,
            )
        ),
    ],
    ids=lambda keys: f"{getattr(keys['game'], 'name', keys['game'])}-{keys.get('measure', 'period')}",
)
def test_the_rows_are_pythons(caplog, keys):
    both(caplog, **keys)


def test_which_games_from_the_literature_compile():
    refused = {}
    for game in plugins.load(Path(__file__).with_name("games") / "literature.py").games:
        try:
            program.translate(game((1, 2)))
        except Refusal as refusal:
            refused[game.name] = str(refusal)
    assert refused.keys() == {"aliquot", "muller-subtraction", "hexadecimal", "maximum-nim", "antonim", "mock-turtles"}
    assert all("literature.py:" in line and "\n" not in line for line in refused.values())


class Faulty(nimsweep.HeapGame):
    """From heap 40 on, each `fault` is another way to go wrong."""

    fault: int

    def options(self, heap):
        usual = [heap - move for move in (1, 3) if move <= heap]
        if heap < 40 or self.fault == 0:
            return usual
        if self.fault == 1:
            return [heap // (heap - 40)]
        if self.fault == 2:
            return [usual[2]]
        if self.fault == 3:
            return [heap]
        if self.fault == 4:
            return [heap - 5]
        if self.fault == 5:
            return usual if heap != 150 else [heap - 2, heap - 3]
        if self.fault == 6:
            return usual if heap != 720_720 else []
        if self.fault == 7:
            return range(-(10**6), 1)
        if self.fault == 9:
            return usual if (heap - 137) % 1000 != 0 else []
        if self.fault == 10:
            return usual if any([k // (heap - 42 + k) for k in (9, 2)]) else usual[:]  # noqa: C419
        return [heap - 1 - (heap * 2**62 - heap * 2**62), heap - 3]

    def window(self):
        return 3


@pytest.mark.parametrize("fault", [*range(1, 8), 9, 10])
def test_a_fault_gets_pythons_line(fault):
    lines = []
    for wish in (True, False):
        with pytest.raises(nimsweep.InputError) as error:
            nimsweep.table(game=Faulty, parameters={"fault": [0, fault]}, terms=50, compile=wish)
        lines.append(str(error.value))
    assert lines[0] == lines[1] and "test_paths.py" in lines[0]


@pytest.mark.parametrize("keys", [{"terms": 50}, {"measure": "density", "heaps": 60}])
def test_an_overflow_sends_that_game_back_to_python(caplog, keys):
    keys |= {"game": Faulty, "parameters": {"fault": [0, 8]}}
    assert nimsweep.table(compile=True, **keys).equals(nimsweep.table(compile=False, **keys))
    assert len(caplog.messages) == 1 and "64 bits" in caplog.messages[0]


class Uneven(nimsweep.HeapGame):
    """Some of its games are not like the one that is translated."""

    k: int

    def __init__(self, moves, **parameters):
        super().__init__(moves, **parameters)
        self.least = None if self.k == 3 else 1
        if self.k == 2:
            self.options = lambda heap: range(max(heap - 4, 0), heap)

    def options(self, heap):
        return [heap - move for move in (self.least or 3, 2) if move <= heap]

    def window(self):
        return 4


def test_a_game_that_is_unlike_the_sample_is_left_to_python():
    keys = {"game": Uneven, "parameters": {"k": "1..5"}}
    assert nimsweep.table(compile=True, **keys)["period"].to_list() == [3, 5, 5, 3, 3]


def test_rules_that_are_slow_with_few_options_are_compiled():
    class Divisors(nimsweep.HeapGame):
        def options(self, heap):
            return [heap - d for d in range(1, 100 * heap) if heap % d == 0]

    sweep = parse_sweep("", {"game": Divisors, "measure": "density", "heaps": 4000})
    sweep.engine.cost(sweep.measure.ranked().take(range(1)))
    assert sweep.engine.paths.is_settled()


def test_bad_coins_get_pythons_line():
    class Bad(nimsweep.CoinGame):
        to: int

        def options(self, coins):
            return [(self.to, *coins[1:])] if coins[0] == 2 else []

    for square, words in ((-1, "from 0"), (3, "two coins")):
        with pytest.raises(nimsweep.InputError, match=words):
            nimsweep.table(game=Bad, measure="density", coins=2, squares=9, parameters={"to": square}, compile=True)


@pytest.mark.parametrize("keys", [{"measure": "density", "heaps": 50}, {}])
def test_a_difference_from_python_stops_the_sweep(monkeypatch, keys):
    monkeypatch.setitem(expressions._ORDERS, ast.LtE, "< -9 +")  # so that no heap below 10 has a move
    with pytest.raises(nimsweep.RunError, match="differ from Python"):
        nimsweep.table(game=Late, sets=[[1, 2]], compile=True, **keys)


def test_rules_that_do_not_compile_say_why_once(cli, caplog, refused, tmp_path):
    keys = {"game": "aliquot", "measure": "density", "heaps": 20, "default_figures": False}
    nimsweep.table(plugins=FILES, **keys)
    (line,) = caplog.messages
    assert "aliquot runs as Python" in line and "literature.py:" in line
    caplog.clear()
    nimsweep.table(plugins=FILES, compile=False, **keys)
    assert not caplog.messages
    write_study(tmp_path / "s.yaml", {"s": keys | {"compile": True}}, plugins=list(map(str, FILES)))
    assert line.partition("because of ")[2] in refused("run", "s.yaml")


@pytest.mark.slow
def test_compile_changes_no_shard(tmp_path):
    def shards(wish):
        keys = {"game": "one-pass", "sets": {"size": 2, "max": 5}, "default_figures": False} | wish
        results = nimsweep.run({"plugins": ["one-pass"], "sweeps": {"s": keys}}, tmp_path)
        assert results.manifest["study"]["sweeps"]["s"].get("compile") == wish.get("compile")
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("shards/*.json")}

    assert shards({"compile": True}) == shards({}) == shards({"compile": False})
    assert nimsweep.verify(tmp_path, run_plugins=True).ok


def test_estimates_follow_the_path():
    def seconds(**wish):
        sweep = parse_sweep("", {"game": "grundy", "measure": "density", "heaps": 20_000} | wish, games=GAMES)
        return sweep.engine.cost(sweep.measure.ranked().take(range(1)))[0]

    assert seconds() == seconds(compile=True) < seconds(compile=False) / 50


def test_python_gives_way_when_it_takes_long(monkeypatch):
    used = []
    monkeypatch.setattr(paths, "_PYTHON_OPTIONS", 100)
    monkeypatch.setattr(compiled.CompiledSolver, "compare_with_python", lambda *_: used.append(True))
    jump, heaps = GAMES["jump"], [30, 17]
    found = [nimsweep.solve("grundy", heaps, plugins="grundy"), nimsweep.solve(jump, [2, 5, 9], play="misere")]
    assert len(used) >= 2
    monkeypatch.setattr(paths.Paths, "chosen", lambda *_: None)
    assert found == [nimsweep.solve("grundy", heaps, plugins="grundy"), nimsweep.solve(jump, [2, 5, 9], play="misere")]


class Stopped(Exception):
    pass


@pytest.mark.parametrize(
    "keys",
    [
        {"game": "grundy", "measure": "density", "heaps": 900},
        {"game": "fibonacci-nim", "measure": "density", "heaps": 300},
        {"game": "one-pass", "sets": [[31, 69, 100]]},
    ],
)
def test_a_long_search_goes_on_where_it_was_stopped(monkeypatch, tmp_path, keys):
    monkeypatch.setattr(compiled, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(long_search, "SHORTEST_SECONDS", 0)
    monkeypatch.setattr(long_search, "LONGEST_SECONDS", 0)

    def pauses(stop_at=None):
        sweep, told = parse_sweep("", keys | {"compile": True}, games=GAMES), []

        def progress(heaps):
            told.append(heaps)
            if len(told) == stop_at:
                raise Stopped

        return sweep.compute(sweep.measure.variants()[0], range(1), progress).rows(), len(told)

    rows, whole = pauses()
    with long_search.saved_in(tmp_path):
        with pytest.raises(Stopped):
            pauses(stop_at=whole - 2)
        resumed, rest = pauses()
    assert resumed == rows and rest < whole - 3


def test_a_small_question_does_not_wait_for_the_compiler():
    code = """if True:
        import sys, nimsweep
        nimsweep.period([2, 5, 7], plugins="one-pass"), nimsweep.solve("grundy", 40, plugins="grundy")
        nimsweep.table(game="max-welter", plugins="max-welter", measure="density", coins=3, squares=9)
        assert "numba" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], check=True)
