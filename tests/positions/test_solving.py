"""solve, graph and matches."""

import io
import json
import random
import sys
from itertools import combinations, product

import pytest

import nimsweep
from nimsweep import Game, InputError, Split, solve, solve_sum
from nimsweep.engines.subtraction import heap_values
from nimsweep.games.plain import Solver
from nimsweep.games.silver_dollar import Dollar, SilverDollar
from nimsweep.games.subtraction import Subtraction
from nimsweep.games.welter import Welter
from nimsweep.positions import coins as coin_positions
from support import shell, slow

HEAPS = [heaps for count in (1, 2, 3) for heaps in product(range(6), repeat=count)]
COINS = [position for count in (1, 2, 3, 4) for position in combinations(range(8), count)]
every_play = pytest.mark.parametrize("play", ["normal", "misere"])


def on_heaps(heap_options):
    return lambda heaps: [(*heaps[:i], h, *heaps[i + 1 :]) for i, heap in enumerate(heaps) for h in heap_options(heap)]


def assert_solves(game, options, positions, play="normal", values=True):
    solver = Solver(options, play == "misere")
    for position in positions:
        found, value = game.solve(position), solver.value(position)
        assert (found.value, found.outcome) == (value if values else None, "N" if value else "P")
        assert sorted(found.winning_moves) == sorted({o for o in options(position) if not solver.value(o)})


@every_play
def test_nim(play):
    assert_solves(Game("nim", play=play), on_heaps(range), HEAPS, play)


def test_northcott_narrows_a_gap():
    assert_solves(Game("northcott"), on_heaps(range), HEAPS)


@every_play
@pytest.mark.parametrize("rule", ["wall", "sink"])
@pytest.mark.parametrize("effort", [0, 300_000])
def test_subtraction(play, rule, effort, monkeypatch):
    monkeypatch.setattr(heap_values, "PLAIN_EFFORT", effort)
    options = on_heaps(Subtraction([2, 4, 7], rule=rule).options)
    positions = [(heap,) for heap in range(90)] + (HEAPS if play == "normal" else [])
    assert_solves(Game("subtraction", moves="2,4,7", rule=rule, play=play), options, positions, play)


@every_play
@pytest.mark.parametrize(("moves", "effort"), [(None, 0), ([1, 3], 0), ([2, 3], 10**6)])
@pytest.mark.parametrize(("name", "rules"), [("welter", Welter), ("silver-dollar", SilverDollar)])
def test_coins(name, rules, moves, effort, play, monkeypatch):
    monkeypatch.setattr(coin_positions, "PLAIN_EFFORT", effort)
    assert_solves(Game(name, moves=moves, play=play), rules(moves).options, COINS, play)


@pytest.mark.parametrize("bag", ["wins", "loses"])
@pytest.mark.parametrize(("moves", "effort"), [(None, 0), ([1, 3], 0), ([2, 3], 10**6)])
def test_the_dollar(bag, moves, effort, monkeypatch):
    monkeypatch.setattr(coin_positions, "PLAIN_EFFORT", effort)
    for position in COINS:
        for place in range(position.count(0), len(position)):
            options = Dollar(moves, place=place, bagging_wins=bag == "wins").options
            game = Game("silver-dollar", dollar=position[place], bag=bag, moves=moves)
            assert_solves(game, options, [position], values=False)


def test_the_articles_values():
    assert [solve("welter", p).value for p in ([1, 4], [2, 3])] == [4, 0]
    assert [solve("silver-dollar", p).value for p in ([1, 4], [1, 3], [2, 3], [1, 2, 3, 5])] == [2, 1, 0, 1]
    assert solve("silver-dollar", "0,3,5,6").winning_moves == [(0, 1, 5, 6)]


def test_huge_positions():
    values = Subtraction([2, 5, 7]).values(22)
    assert solve("subtraction", "1e30", moves="2 5 7").value == values[10**30 % 22]
    far = solve("subtraction", 10**30, moves=[26, 104, 313, 417])
    assert "period" in far.reason and far.value <= 4
    assert solve("welter", 10**30, moves=[1, 2]).value == 1 and solve("welter", [1, 20_000], moves=[1]).value < 2
    position = random.Random(1).sample(range(10**18), 200)
    moves = solve("welter", position).winning_moves
    assert moves and all(Welter.value(move) == 0 and sum(move) < sum(position) for move in moves[:3])


def kayles(row):
    return [Split(left, row - left - hit) for hit in (1, 2) for left in range(row - hit + 1)]


def test_games_of_ones_own():
    game = Game(kayles)
    assert [game.value(row) for row in range(12)] == [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]
    assert game.solve(Split(2, 1)).winning_moves == [Split(0, 1, 1), Split(1, 0, 1)]
    assert solve(lambda n: [n - 1] if n else [], 50_001).value == 1
    with pytest.raises(InputError, match="cycle"):
        solve(lambda n: [0, n % 3 + 1] if n else [], 1)
    assert solve(kayles, 3, play="misere").value == 3
    with pytest.raises(InputError, match="hashable"):
        solve(lambda n: [[n]], 1)


def test_sums_of_different_games():
    parts = [
        on_heaps(range),
        SilverDollar().options,
        Welter().options,
        on_heaps(Subtraction([1, 4]).options),
    ]
    games = ["nim", "silver-dollar", "welter", Game("subtraction", moves=[1, 4])]

    def options(position):
        return [(*position[:i], o, *position[i + 1 :]) for i, part in enumerate(parts) for o in part(position[i])]

    solver = Solver(options)
    for position in product([(1,), (3,)], [(2, 3), (1, 4)], [(1, 4), (2, 3)], [(4,), (5,)]):
        found = solve_sum(*zip(games, position))
        assert found.value == solver.value(position)
        assert sorted(found.winning_moves) == sorted(o for o in options(position) if not solver.value(o))
    with pytest.raises(InputError, match="XOR"):
        solve_sum((Game("nim", play="misere"), 1), ("nim", 1))


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        (b"102 1 2 3", 2),
        (b"1000\n1,3,7\n", 0),
        (b"42\r\n1, 2, 4, 7\r\n", 12),
        (b"\xef\xbb\xbf42 7 7 4 2 1", 12),
        ("42\r\n1 2 4 7".encode("utf-16"), 12),
        (b"0 1 2", 0),
        (b"3 5 9", 14),
    ],
)
def test_matches(cli, monkeypatch, typed, answer):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
    assert cli("matches") == f"{answer}\n"


@pytest.mark.parametrize("typed", [b"", b"42", b"-1 2", b"4 0", b"4 x"])
def test_bad_matches(refused, monkeypatch, typed):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
    assert refused("matches")


def test_the_solve_command(cli):
    assert json.loads(cli("solve", "nim", "5,3,4", "--json")) == {
        "value": 2,
        "outcome": "N",
        "winning_moves": [[5, 1, 4]],
    }
    assert "5 -> 0, leaving 0,1,2" in cli("solve", "welter", "{5, 1, 2}")
    assert json.loads(cli("solve", "silver-dollar", "2,5", "--dollar", "2", "--bag", "wins", "--json")) == {
        "value": None,
        "outcome": "N",
        "winning_moves": [[0, 5]],
    }


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nim ,", "empty"),
        ("nim a", "not a whole number"),
        ("nim -3,4", "negative"),
        ("nim 3 --moves 1", "no option `moves`"),
        ("welter 1,2 --rule sink", "no option `rule`"),
        ("welter 1,2 --dollar 1 --bag wins", "no option"),
        ("welter 2,2", "two coins"),
        slow("welter 1,2,1e9 --moves 1,2", "too large"),
        ("northcott 1 --play misere", "no misère"),
        ("subtraction 5", "needs its moves"),
        ("subtraction 1e30 --moves 2,5,7 --max-heaps 9", "--max-heaps"),
        ("silver-dollar 1,4 --dollar 2 --bag wins", "square 2 is empty"),
        ("silver-dollar 1,4 --dollar 1", "--bag"),
        ("silver-dollar 1,4 --dollar 1 --bag wins --play misere", "no misère"),
        ("chess 1", "unknown game"),
    ],
)
def test_bad_positions(refused, words, cause):
    assert cause in refused("solve", *words.split())


def test_graphs(cli, refused, tmp_path, monkeypatch):
    from pygraphviz import AGraph

    for suffix, start in {"pdf": b"%PDF", "png": b"\x89PNG", "svg": b"<?xml", "dot": b"strict"}.items():
        cli("graph", "silver-dollar", "0,3,5,6", "-o", f"g.{suffix}")
        assert (tmp_path / f"g.{suffix}").read_bytes().startswith(start)
    drawn = AGraph(tmp_path / "g.dot")
    bold = [[node.attr["label"] for node in edge] for edge in drawn.edges() if edge.attr["color"] == "black"]
    assert bold == [["0,3,5,6\\nvalue 2", "0,1,5,6\\nvalue 0"]]
    assert all((node.attr["fontcolor"] == "white") == node.attr["label"].endswith(" 0") for node in drawn.nodes())
    assert (
        "100 positions and 900 moves" in (line := refused("graph", "nim", "9,9", "-o", "g.svg")) and "--force" in line
    )
    assert "more than" in refused("graph", "nim", "1e30", "-o", "g.svg", "--force")
    assert ".pdf" in refused("graph", "nim", "1", "-o", "g.jpg")
    cli("graph", "subtraction", "99", "--moves", "1", "-o", "long.svg", "--force")
    nimsweep.graph(lambda word: ['<b>"\\N&'] if word == "a" else [], "a", "own.svg")
    assert "&lt;b&gt;&quot;\\N&amp;" in (tmp_path / "own.svg").read_text()
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert "pip install" in refused("graph", "nim", "1", "-o", "g.svg")


@pytest.mark.parametrize("words", [["--help"], ["solve", "nim", "3,4"], ["matches"]])
def test_quick_commands_import_nothing_heavy(words):
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules))\n"
    script += f"from nimsweep.cli.main import main; main({words})"
    imported = shell(sys.executable, "-c", script, input="29999 1 2 3 5 700 9000 14000 20000 29000").split()
    assert "nimsweep" in imported and not {"numpy", "numba", "polars", "snakemake", "pydantic"} & set(imported)
