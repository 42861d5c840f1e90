"""The formulas and the row proofs of the built-in games on several heaps, against the plain mex solver."""

from itertools import product

import pytest

import nimsweep
from nimsweep.games import periods, wythoff
from nimsweep.games.plain import Solver
from nimsweep.games.row_proofs import SubtractionRows, WythoffRows
from nimsweep.games.vector_subtraction import VectorSubtraction
from nimsweep.games.wythoff import Wythoff

PLAYS = pytest.mark.parametrize("misere", [False, True])


@PLAYS
def test_wythoffs_formula_gives_the_outcomes_and_the_winning_moves(misere):
    solver = Solver(Wythoff().options, misere)
    for position in product(range(40), repeat=2):
        winning = sorted(option for option in Wythoff().options(position) if not solver.value(option))
        assert wythoff.is_p_position(position, misere) == (solver.value(position) == 0)
        assert wythoff.winning_moves(position, misere) == winning


def test_the_formula_is_exact_at_a_hundred_digits():
    fibonacci = [1, 2]
    while fibonacci[-1] < 10**100:
        fibonacci.append(sum(fibonacci[-2:]))
    for i in range(len(fibonacci) - 1):  # these lie closest to the line, on either side in turn
        assert wythoff.is_p_position(tuple(fibonacci[i : i + 2])) == (i % 2 == 0)
    a, b = fibonacci[400:402]
    solution = nimsweep.solve("wythoff", (a + 7, b + 7))
    assert solution[:2] == (None, "N")
    assert (a, b) in solution.winning_moves


@PLAYS
@pytest.mark.parametrize("game", [Wythoff(), VectorSubtraction([(0, 2), (1, 0), (3, 1)]), VectorSubtraction([(0, 1)])])
def test_the_rows_are_those_of_the_mex_solver(game, misere):
    rows = (WythoffRows if game.name == "wythoff" else SubtractionRows)(game, 6, misere)
    solver = Solver(game.options, misere)
    for y in range(7):
        values = [solver.value((x, y)) for x in range(200)]
        assert [rows.far_value(x, y) for x in range(200)] == values
        assert rows.cycle(y) == periods.observe(values)[:2]


def test_wythoffs_rows_have_the_known_periods():
    table = nimsweep.table(game="wythoff", measure="period", rows="0..12")
    assert table["preperiod"].to_list() == [0, 0, 0, 8, 9, 27, 37, 92, 102, 127, 224, 277, 347]
    assert table["period"].to_list() == table["saltus"].to_list() == [1, 3, 3, 6, 12, 24, 12, 24, 24, 24, 24, 48, 48]
    assert nimsweep.values(game="wythoff", row=5, heaps=6) == [5, 3, 4, 0, 6, 8]  # OEIS A317205


def test_a_row_is_proved_just_when_the_state_has_returned():
    def is_proved(budget):
        return nimsweep.period(game="wythoff", row=3, max_heaps=budget)["proved"]

    assert is_proved(8 + 6 + 10)
    assert not is_proved(8 + 6 + 9)


@pytest.mark.parametrize("play", ["normal", "misere"])
def test_one_heap_may_be_far_out(play):
    moves = [(1, 2), (3, 0), (0, 5), (4, 1)]
    solver = Solver(VectorSubtraction(sorted(moves)).options, play == "misere")
    for position in [(5003, 7), (4, 5001)]:
        solution = nimsweep.solve("vector-subtraction", position, moves=moves, play=play)
        assert solution.value == solver.value(position)
        assert "period" in solution.reason
    far = nimsweep.solve("wythoff", (4, 5001), play=play)
    assert far.value == WythoffRows(Wythoff(), 4, play == "misere").value(5001, 4)
    assert far.winning_moves == [(4, 7)]


@pytest.mark.parametrize("play", ["normal", "misere"])
def test_a_sum_is_solved_as_one_game(play):
    def options(parts):
        first, second = parts
        yield from ((option, second) for option in Wythoff().options(first))
        yield from ((first, option) for option in Wythoff().options(second))

    whole = nimsweep.Game(options, play=play)
    for parts in product([(0, 0), (1, 2), (4, 1), (2, 5), (3, 3)], repeat=2):
        found, expected = nimsweep.solve("wythoff", parts, play=play), whole.solve(parts)
        assert found.outcome == expected.outcome
        assert sorted(found.winning_moves) == sorted(expected.winning_moves)


@pytest.mark.parametrize(
    ("position", "moves"),
    [("1e9,1e9", "(1,2), (3,4)"), ("1e400,1e400", "(1,1)"), ("1,1,1 + 1e6,1e6,1e6", "(1,0,0), (0,1,0), (0,0,1)")],
)
def test_a_hopeless_position_is_refused_at_once(position, moves):
    with pytest.raises(nimsweep.InputError, match="positions below"):
        nimsweep.solve("vector-subtraction", position, moves=moves)


def test_large_heaps_with_few_positions_below_are_solved():
    assert nimsweep.solve("vector-subtraction", "1e9,1e9,5", moves="(1,2,1), (3,4,1)").value == 1


def test_a_position_with_no_value_is_in_no_sum():
    with pytest.raises(nimsweep.InputError, match="part of a sum"):
        nimsweep.solve("wythoff", "1e9,1e9 + 1,1")
    with pytest.raises(nimsweep.InputError, match="part of a sum"):
        nimsweep.solve_sum(("wythoff", "1e9,1e9"), ("nim", 3))
