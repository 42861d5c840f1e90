"""A game, its parameters and its plug-in mean the same to a study, to `table` and to each command."""

import json
import logging
from functools import cache

import pytest

import nimsweep
from nimsweep.cli.status import StatusLine
from nimsweep.engines.octal import octal_search
from nimsweep.games import registry
from nimsweep.games.silver_dollar import SilverDollar
from nimsweep.inputs import limits
from nimsweep.pipeline.plan import job_keys, workload
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.resolved import has_one_solver
from support import assert_plain_solver_agrees

MISERE_KAYLES = [1, 0, 2, 3, 0, 1, 3, 2, 1, 0, 2, 4]


def with_parameter(name):
    def options(self, heap):
        return [heap - s for s in (*self.moves, getattr(self, name)) if s <= heap]

    return type("Extra", (nimsweep.HeapGame,), {"__annotations__": {name: int}, "options": options})


@pytest.mark.parametrize("name", registry.COLUMNS)
def test_a_parameter_with_the_name_of_a_column_is_refused_wherever_there_are_columns(name, caplog):
    keys = {"game": with_parameter(name), "parameters": {name: 11}}
    for call in (nimsweep.period, nimsweep.values, lambda moves, **keys: nimsweep.table(sets=[moves], **keys)):
        with pytest.raises(nimsweep.InputError, match="already a column"):
            call([2, 5, 7], **keys)
    value = nimsweep.solve(position=20, moves=[2, 5, 7], **keys).value
    assert value == nimsweep.values([2, 5, 7, 11], 21)[20] and "already a column" in caplog.text


def test_a_density_does_not_take_the_size_of_its_set_for_a_parameter():
    with pytest.raises(nimsweep.InputError, match="already a column"):
        nimsweep.table(game=with_parameter("size"), parameters={"size": 11}, sets=[[2]], measure="density", heaps=9)


@pytest.mark.parametrize("name", ["choices", "takes_moves", "needs_moves", "has_misere", "file_hash", "moves"])
@pytest.mark.parametrize("helper", ["def {}(self): return (1, 2)", "{} = (1, 2)"])
def test_a_helper_or_a_constant_may_have_any_name(tmp_path, name, helper):
    use = f"self.{name}()" if "def" in helper else f"self.{name}"
    lines = [helper.format(name), f"def options(self, heap): return [heap - s for s in {use} if s <= heap]"]
    (file := tmp_path / "g.py").write_text("import nimsweep\nclass G(nimsweep.HeapGame):\n " + "\n ".join(lines))
    assert nimsweep.values(heaps=5, plugins=file) == [0, 1, 2, 0, 1]
    assert nimsweep.solve("G", 4, plugins=[file], play="misere").value == 0
    assert nimsweep.table(game="G", plugins=file, max_heaps=30)["observed_period"].to_list() == [3]


@pytest.mark.parametrize(("body", "cause"), [({"moves": lambda self: 1}, "rename"), ({"window": 3}, "`def`")])
def test_a_name_that_every_game_has_is_refused(body, cause):
    game = type("G", (nimsweep.HeapGame,), {"options": lambda self, heap: [], **body})
    with pytest.raises(nimsweep.InputError, match=cause):
        nimsweep.period([1], game=game)


def test_the_one_game_of_a_plugin_is_the_game(cli, refused):
    assert "preperiod 37" in cli("period", "2,5,7", "--plugin", "one-pass")
    assert "preperiod 0" in cli("period", "2,5,7", "--plugin", "one-pass", "--game", "subtraction")
    assert nimsweep.period([2, 5, 7], plugins="one-pass")["preperiod"] == 37
    assert nimsweep.values(heaps=8, game="grundy", plugins=["grundy"]) == [0, 0, 0, 1, 0, 2, 1, 0]
    assert "--game" in refused("values", "--plugin", "one-pass", "--plugin", "grundy")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("period 2,5,7 --game one-pass", "--plugin one-pass"),
        ("solve grundy 5", "--plugin grundy"),
        ("period 1,2,5 --game welter", "--fixed"),
        ("solve hexad 1,2 --plugin hexad --parameter least=1 --parameter least=2", "twice"),
        ("solve nim 3 --state 0", "has states"),
        ("solve grundy 3 --plugin grundy --state 0", "has states"),
        ("solve one-pass 3 --moves 1 --plugin one-pass --state 0,1", "1 part"),
        ("solve one-pass 3 --moves 1 --plugin one-pass --state used", "'used'"),
        ("solve one-pass 3 --moves 1 --plugin one-pass --state 7", "'7'"),
    ],
)
def test_hints(refused, command, cause):
    assert cause in refused(*command.split())


class Fibonacci(nimsweep.HeapGame):
    def start(self, heap):
        return heap, max(heap - 1, 0)

    def options(self, position):
        heap, most = position
        return [(heap - take, 2 * take) for take in range(1, min(heap, most) + 1)]


def test_a_position_in_any_state(cli):
    game = nimsweep.Game(Fibonacci)
    assert [game.value(8, state=most) for most in (0, 7, 8)] == [0, 0, 5]
    assert nimsweep.solve(Fibonacci, 3, state=5).winning_moves == [((0, 6),)]
    assert nimsweep.solve_sum((Fibonacci, 8, {"state": 8}), ("nim", 5)).outcome == "P"
    assert nimsweep.Game(Fibonacci, state=8).value(8) == 5
    words = ["solve", "one-pass", 4, "--moves", "1,2", "--plugin", "one-pass", "--json", "--state"]
    assert (
        json.loads(cli(*words, 0))["winning_moves"]
        == json.loads(cli(*words, "false"))["winning_moves"]
        == [[[3, False]]]
    )


def test_heaps_that_look_like_one_position_are_said_to_be_a_sum(caplog):
    game = nimsweep.Game(Fibonacci)
    total = game.value([3, 5])
    assert not caplog.text
    assert game.value((3, 5)) == total and "sum" in caplog.text and "--state 5" in caplog.text


class SameDollar(SilverDollar):
    pass


class ShortDollar(SilverDollar):
    def options(self, coins):
        return [option for option in super().options(coins) if sum(coins) - sum(option) <= 2]


def test_a_variant_of_the_silver_dollar_has_its_bag():
    keys = {"measure": "density", "coins": "1..3", "squares": "8..10", "bag": ["wins", "loses"]}
    same = nimsweep.table(game=SameDollar, **keys)
    assert same.filter(coins=3, squares=10)["p_count"].to_list() == ["36", "52"]
    assert same.equals(nimsweep.table(game="silver-dollar", **keys))
    short = nimsweep.table(game=ShortDollar, **keys)["p_count"]
    assert short.equals(nimsweep.table(game="silver-dollar", sets=[[1, 2]], **keys)["p_count"])
    for bag in keys["bag"]:
        ours = nimsweep.solve(ShortDollar, [2, 5, 9], dollar=5, bag=bag)
        assert ours[:3] == nimsweep.solve("silver-dollar", [2, 5, 9], dollar=5, bag=bag, moves=[1, 2])[:3]


def test_only_the_rows_that_ignored_the_bag_are_outdated():
    keys = {"game": SameDollar, "measure": "density", "coins": 1, "squares": 3}
    assert [job_keys.code(parse_sweep("s", keys | more))[-1] for more in ({}, {"bag": "wins"})] == ["1", "2"]


def test_a_coin_that_jumps_has_no_bag():
    jumping = type("Jumping", (SilverDollar,), {"options": registry.BUILT_IN["welter"].options})
    with pytest.raises(nimsweep.InputError, match="past no other"):
        nimsweep.table(game=jumping, measure="density", coins=2, squares=4, bag="wins")


class Skittles(nimsweep.HeapGame):
    def options(self, heap):
        return [nimsweep.Split(left, heap - hit - left) for hit in (1, 2) for left in range(heap - hit + 1)]


def misere_values(code, heaps):
    """Go by the definition of a code, with a position for all the heaps on the table."""

    @cache
    def value(position):
        options = set()
        for i, heap in enumerate(position):
            for taken, digit in enumerate(map(int, code.replace(".", "")[: heap + 1])):
                rest = heap - taken
                left = [()] * (digit & 1 and not rest) + [(rest,)] * bool(digit & 2 and rest)
                left += [(part, rest - part) for part in range(1, rest) if digit & 4]
                options |= {tuple(sorted(position[:i] + position[i + 1 :] + parts)) for parts in left}
        return nimsweep.mex(map(value, options)) if options else 1

    return [value((heap,)) for heap in range(heaps)]


@pytest.mark.parametrize("code", ["0.77", "0.07", "0.137", "4.", "0.6", "0.33", "0.04", "4.72"])
def test_misere_octal_games(code):
    expected = misere_values(code, 14)
    assert nimsweep.values(code, 14, game="octal", play="misere") == expected
    assert nimsweep.solve("octal", 13, code=code, play="misere").value == expected[13]
    keys = {"game": "octal", "codes": [code], "play": "misere", "measure": "density", "heaps": 14}
    assert assert_plain_solver_agrees(keys)[-1]["p_count"] == expected.count(0)


def test_a_split_in_misere_play_is_one_position(tmp_path, monkeypatch):
    assert misere_values("0.77", 12) == nimsweep.values(game=Skittles, heaps=12, play="misere") == MISERE_KAYLES
    assert nimsweep.solve(Skittles().options, 11, play="misere").value == 4
    assert "1,1\\nvalue 1" in nimsweep.graph(Skittles, 3, tmp_path / "g.dot", play="misere").read_text()
    monkeypatch.setattr(limits, "MISERE_SUM", 1000)
    game = nimsweep.Game(Skittles, play="misere")
    with pytest.raises(nimsweep.InputError, match="1,000 moves"):
        game.value(30)
    assert game.value(5) == 1


class Wide(nimsweep.HeapGame):
    def options(self, heap):
        assert heap % 1000 == 0, "the search has begun"
        return range(heap)


@pytest.mark.parametrize(
    "call",
    [
        lambda: nimsweep.solve(Wide, 10**6),
        lambda: nimsweep.values(game=Wide, heaps=10**6),
        lambda: nimsweep.period(game=Wide, max_heaps=10**6),
        lambda: nimsweep.table(game=Wide, max_heaps=10**6),
        lambda: nimsweep.table(game=Wide, measure="density", heaps=10**6),
    ],
)
def test_what_is_hopeless_is_refused_before_it_begins(call):
    with pytest.raises(nimsweep.InputError, match="days"):
        call()


def test_planning_many_long_octal_games_probes_little(monkeypatch):
    probed, make = [], octal_search.octal_values.OctalValues
    monkeypatch.setattr(
        octal_search.octal_values, "OctalValues", lambda moves, heaps: probed.append(heaps) or make(moves, heaps)
    )
    workload.survey_spans(parse_sweep("s", {"game": "octal", "codes": {"digits": 2}, "max_heaps": 3 * 10**6}))
    assert probed and max(probed) <= 1 << 14


@pytest.mark.parametrize(
    "call",
    [lambda: nimsweep.solve("grundy", 1100, plugins="grundy"), lambda: nimsweep.values("0.6", 10**4, game="octal")],
)
@pytest.mark.slow
def test_a_long_computation_says_how_far_it_is(call, caplog, monkeypatch):
    monkeypatch.setattr("nimsweep.engines.rules.paths.Paths.chosen", lambda *_: None)  # else the clock chooses a path
    with caplog.at_level(logging.DEBUG, "nimsweep.activity"):
        call()
    assert "solved" in caplog.text or "heaps computed" in caplog.text


@pytest.mark.slow
def test_a_command_shows_what_it_is_doing(cli, monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr("nimsweep.inputs.activity.SILENT_SECONDS", 0)
    monkeypatch.setattr(StatusLine, "show", lambda self, status: shown.append(status))
    (tmp_path / "g.py").write_text(
        "import time, nimsweep\nclass G(nimsweep.HeapGame):\n def options(s, h): return time.sleep(0.5) or []"
    )
    cli("solve", "G", 1, "--plugin", "g.py")
    assert shown and "solving" in shown[0]


def test_a_constant_called_window_is_refused_only_where_a_window_is_asked_for():
    game = type(
        "G", (nimsweep.HeapGame,), {"options": lambda self, heap: range(max(0, heap - self.window), heap), "window": 2}
    )
    assert nimsweep.values(game=game, heaps=4) == [0, 1, 2, 0] and nimsweep.solve(game, 5).value == 2


def test_misere_octal_values_say_how_far_they_reach(monkeypatch):
    monkeypatch.setattr(limits, "MISERE_SUM", 100)
    with pytest.raises(nimsweep.InputError, match=r"only the first \d of 0\.77"):
        nimsweep.values("0.77", 30, game="octal", play="misere")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"game": "nim"}, True),
        ({"game": "octal", "codes": ["0.7"]}, False),
        ({"game": "octal", "codes": ["0.7"], "play": ["normal", "misere"]}, True),
        ({"game": "octal", "codes": ["0.7"], "compare": {"m": {"play": "misere"}}}, True),
        ({"game": "subtraction", "sets": [[1]], "play": "misere"}, False),
    ],
)
def test_which_built_in_sweeps_the_plain_solver_makes(keys, expected):
    assert has_one_solver(parse_sweep("s", keys | {"measure": "density", "heaps": 5}).plain()) == expected


@pytest.mark.slow
def test_a_solver_that_checks_itself_is_not_called_independent(tmp_path):
    keys = {"game": "octal", "codes": ["0.77"], "play": "misere", "measure": "density", "heaps": 9}
    nimsweep.run({"sweeps": {"s": keys | {"default_figures": False}}}, tmp_path)
    assert "shares no code" not in (tmp_path / "report.html").read_text()
    assert "the same code made its rows" in " ".join(nimsweep.verify(tmp_path).not_vouched)
