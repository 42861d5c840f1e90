"""Every way to give a set of moves, in every place that takes one; and sums."""

import json
from itertools import product

import pytest

import nimsweep
from nimsweep import Game, InputError, solve, solve_sum
from nimsweep.games.plain import Solver
from nimsweep.games.silver_dollar import SilverDollar
from nimsweep.games.subtraction import Subtraction
from nimsweep.games.welter import Welter
from nimsweep.inputs import limits, memory
from nimsweep.positions import all_but
from support import assert_plain_solver_agrees, subtraction

HEAPS = 40
SQUARES = [n * n for n in range(1, 20)]
FORMS = [
    ("squares", SQUARES),
    ("n**2", SQUARES),
    ({"named": "squares"}, SQUARES),
    ("1, 4, 7, ...", range(1, 200, 3)),
    ("{1,2,...,6}", range(1, 7)),
    ("2, 4, …, 10, 13", [2, 4, 6, 8, 10, 13]),
    ("all but 2,3", [1, *range(4, 200)]),
    ("all but {1, 1e9}", range(2, 200)),
    ("1,2,1000000000", [1, 2, 200]),
    ("1e9", [200]),
]
ONLY_IN_CALLS = [
    ("all but squares", sorted(set(range(1, 200)) - set(SQUARES))),
    ("3..1e30", range(3, 200)),
    ([1, 3, ..., 9], [1, 3, 5, 7, 9]),
    (range(2, 10**12, 5), range(2, 200, 5)),
    ({"all_but": [2, 3]}, [1, *range(4, 200)]),
]
every_rule = pytest.mark.parametrize(("rule", "play"), list(product(["wall", "sink"], ["normal", "misere"])))


@every_rule
@pytest.mark.parametrize(("typed", "moves"), FORMS + ONLY_IN_CALLS, ids=str)
def test_values_and_solve_take_every_form(typed, moves, rule, play):
    plain, game = Subtraction(moves, rule=rule), Game("subtraction", moves=typed, rule=rule, play=play)
    expected = plain.values(HEAPS, play == "misere")
    assert nimsweep.values(typed, HEAPS, rule=rule, play=play) == expected
    for heap in [7, *range(HEAPS)]:
        found = game.solve(heap)
        assert found.value == expected[heap]
        assert found.winning_moves == sorted({(option,) for option in plain.options(heap) if not expected[option]})


@pytest.mark.parametrize(("typed", "moves"), FORMS, ids=str)
def test_a_density_sweep_takes_every_form(typed, moves):
    keys = subtraction(typed, measure="density", heaps=HEAPS, rule=["wall", "sink"])
    last = [row["p_count"] for row in assert_plain_solver_agrees(keys) if row["heaps"] == HEAPS]
    assert last == [Subtraction(moves, rule=rule).values(HEAPS).count(0) for rule in ("wall", "sink")]


@pytest.mark.parametrize(("typed", "moves"), [FORMS[0], FORMS[6], FORMS[8]], ids=str)
@pytest.mark.parametrize(("name", "rules"), [("welter", Welter), ("silver-dollar", SilverDollar)])
def test_coins_take_them_as_steps(name, rules, typed, moves):
    solver = Solver(rules(moves).options)
    expected = [solver.value((1, 5, last)) for last in range(6, 18)]
    assert [solve(name, (1, 5, last), moves=typed).value for last in range(6, 18)] == expected
    assert nimsweep.values(typed, 12, game=name, fixed=[1, 5]) == expected


def test_a_game_of_ones_own_gets_the_whole_of_a_finite_set():
    class Largest(nimsweep.HeapGame):
        def options(self, heap):
            return range(heap) if self.moves[-1] == 10**9 else [heap - move for move in self.moves if move <= heap]

    assert solve(Largest, 5, moves="1,1e9").value == 5 and nimsweep.values("1,1e9", 3, game=Largest) == [0, 1, 2]
    assert solve(Largest, 21, moves="squares").value == 1


@every_rule
@pytest.mark.parametrize("excluded", [[2, 3], [1], [3, 4, 9]], ids=str)
def test_the_saltus_gives_the_far_heaps_of_an_all_but_set(excluded, rule, play, monkeypatch):
    monkeypatch.setattr(all_but, "PLAIN_EFFORT", 0)
    plain = Subtraction(sorted(set(range(1, 500)) - set(excluded)), rule=rule)
    expected = plain.values(400, play == "misere")
    game = Game("subtraction", moves=excluded, all_but=True, rule=rule, play=play)
    assert "in each period" in game.solve(10**30).reason
    assert [game.value(heap) for heap in range(400)] == expected
    for heap, other in product(range(380, 400), [0] if play == "misere" else [0, 7, 301]):
        found = game.solve([heap, other] if other else heap).winning_moves
        wanted = expected[other] if other else 0
        assert [move[0] for move in found if move[0] < heap] == sorted(
            {option for option in plain.options(heap) if expected[option] == wanted}
        )


@pytest.mark.parametrize(
    ("words", "value", "moves"),
    [
        ("21 --moves squares", 1, [[5], [12], [17], [20]]),
        ("7 --moves 1,2,1000000000", 1, [[6]]),
        ("45 --moves {1,2,...,6}", 3, [[42]]),
        ("5,9 --moves 2,3 --all-but", 6, [[5, 5]]),
        ("5,7 --moves 1..3 --play misere", None, [[3, 7], [5, 4]]),
    ],
)
def test_the_solve_command(cli, words, value, moves):
    found = json.loads(cli("solve", "subtraction", *words.split(), "--json"))
    assert found == {"value": value, "outcome": "N", "winning_moves": moves}


def test_the_other_commands(cli):
    assert cli("values", "n*(3*n-1)//2", "--heaps", 16) == "0 1 0 1 0 1 0 1 0 1 0 1 2 3 2 3\n"
    assert cli("period", "all", "but", "2,3") == cli("period", "2,3", "--all-but")
    assert cli("period", "1,3,...,7") == cli("period", "1,3,5,7")
    assert "the set cut" in cli("solve", "subtraction", 21, "--moves", "squares")
    assert nimsweep.matches(3, [1, 10**9]) == 10**9


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("period squares", "no period can be proved"),
        ("period 1,1e9", "above the limit"),
        ("period --all-but", "needs the moves"),
        ("values 1,4,9,...", "evenly spaced"),
        ("values 1,3,...,8", "evenly spaced"),
        ("values 5-n", "does not increase"),
        ("values n+2 --all-but --rule sink", "leaves out every move"),
        ("values 0.77 --game octal --all-but", "no option `all_but`"),
        ("solve subtraction 5 --moves sqares", "did you mean 'squares'"),
        ("solve subtraction 1e30 --moves squares", "no period can be proved"),
        ("solve subtraction 1e6 --moves primes", "too many to search"),
        ("solve subtraction 1e9 --moves 1..1e9", "more than 1,000,000 moves"),
        ("solve subtraction 1e30 --moves 1,1e9", "1000000000 is above the limit"),
        ("solve subtraction 1e30 --moves 2,3 --all-but --max-heaps 9", "--max-heaps"),
    ],
)
def test_what_has_no_answer_is_refused(refused, words, cause):
    assert cause in refused(*words.split())


def test_a_sweep_that_could_reach_a_far_move_is_refused():
    for keys in ({}, {"measure": "density", "heaps": limits.MOVE + 1}):
        with pytest.raises(InputError, match=r"sets\[2\]: the move 1000000000 is above the limit"):
            nimsweep.table(**subtraction([[1], [1, 10**9]], **keys))


def test_the_parts_of_a_sum_take_options():
    parts = ("subtraction", 7, {"moves": [1, 2]}), ("subtraction", 8, {"moves": [1, 2, 3, 4]})
    assert solve_sum(*parts)[:3] == (2, "N", [((7,), (6,))])
    assert solve_sum(("subtraction", 21), ("subtraction", 4, {"moves": [1]}), moves="squares").value == 1
    with pytest.raises(InputError, match="a part is"):
        solve_sum(("nim", 3, "misere"))


def test_misere_sums_are_searched(monkeypatch):
    rules = [Subtraction([1, 3]).options, Subtraction([1, 3]).options, Welter().options]

    def options(position):
        return [(*position[:i], o, *position[i + 1 :]) for i, part in enumerate(position) for o in rules[i](part)]

    solver = Solver(options, misere=True)
    for heaps in product(range(7), repeat=2):
        found = solve("subtraction", heaps, moves=[1, 3], play="misere")
        assert (found.value, found.outcome == "N") == (None, bool(solver.value(heaps)))
        assert sorted(found.winning_moves) == sorted(option for option in options(heaps) if not solver.value(option))
        found = solve_sum(("subtraction", heaps, {"moves": [1, 3]}), ("welter", (1, 4)), play="misere")
        assert (found.outcome == "N") == bool(solver.value((*heaps, (1, 4))))
    monkeypatch.setattr(limits, "MISERE_SUM", 1000)
    with pytest.raises(InputError, match="more than 1,000 moves to search"):
        solve("subtraction", [50, 70], moves=[1, 3], play="misere")


@pytest.mark.parametrize(
    "call",
    [
        lambda: solve("subtraction", 5, move=[1]),
        lambda: solve_sum(("subtraction", 5, {"move": [1]})),
        lambda: nimsweep.graph("subtraction", 5, "g.dot", move=[1]),
        lambda: nimsweep.period(move=[1]),
        lambda: nimsweep.values(move=[1]),
    ],
)
def test_an_unknown_keyword_gets_a_suggestion(call):
    with pytest.raises(InputError, match="unknown keyword 'move'; did you mean 'moves'") as error:
        call()
    assert isinstance(error.value, TypeError)


def test_a_list_of_values_needs_only_its_own_room(monkeypatch):
    monkeypatch.setattr(memory, "INTERPRETER_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: 8000)
    assert len(nimsweep.values([2, 5, 7], 1000)) == 1000
    with pytest.raises(nimsweep.InputError, match="that list needs"):
        nimsweep.values([2, 5, 7], 1001)
