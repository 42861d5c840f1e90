"""The kernels of games on several heaps, against the plain solver."""

import random
from itertools import product

import numpy as np
import pytest

from nimsweep.games import periods
from nimsweep.games.plain import Solver
from nimsweep.kernels.records import VectorSets
from nimsweep.kernels.vectors import diagonals, queens, row_periods

PLAYS = pytest.mark.parametrize("misere", [False, True])


def solved(options, bounds, misere):
    solver = Solver(options, misere)
    table = [solver.value(heaps[::-1]) for heaps in product(*map(range, bounds[::-1]))]
    return np.array(table).reshape(bounds[::-1])


def subtracting(moves):
    def options(position):
        after = (tuple(heap - taken for heap, taken in zip(position, move)) for move in moves)
        return [option for option in after if min(option) >= 0]

    return options


def queen(position):
    x, y = position
    straight = [(k, y) for k in range(x)] + [(x, k) for k in range(y)]
    return straight + [(x - k, y - k) for k in range(1, min(x, y) + 1)]


def random_moves(rng, bounds, size):
    """Small moves, moves along one heap, and moves as large as the board."""
    drawn = (
        tuple(rng.choice([0, 0, 1, 2, 3, rng.randint(0, bound), min(bound, 64)]) for bound in bounds)
        for _ in range(size)
    )
    return sorted({move for move in drawn if any(move)}) or [(1,) * len(bounds)]


def as_sets(sets):
    return VectorSets(np.array([move for moves in sets for move in moves]), np.cumsum([0, *map(len, sets)]))


@PLAYS
@pytest.mark.parametrize(
    "bounds", [(1, 1), (200,), (20, 63), (9, 64), (9, 65), (300, 4), (5, 513), (3, 1100), (9, 8, 7), (4, 5, 4, 5)]
)
def test_diagonals_give_the_values_and_outcomes(bounds, misere):
    rng = random.Random(str(bounds))
    for size in (1, 2, 3, 5, 12):
        moves = random_moves(rng, bounds, size)
        expected = solved(subtracting(moves), bounds, misere)
        assert np.array_equal(diagonals.values(np.array(moves), bounds, True, misere), expected), moves
        assert np.array_equal(diagonals.values(np.array(moves), bounds, False, misere), expected > 0), moves


@PLAYS
def test_diagonals_take_moves_past_a_vector_and_forget_the_layer_before(misere):
    moves = [(0, 1, 0), (0, 511, 0), (1, 512, 0), (0, 577, 1), (2, 0, 0), (3, 0, 1), (4, 2, 0)]
    expected = solved(subtracting(moves), (5, 640, 3), misere)
    assert np.array_equal(diagonals.values(np.array(moves), (5, 640, 3), True, misere), expected)


@PLAYS
@pytest.mark.parametrize("steps", [40, 10**7])
@pytest.mark.parametrize(("heaps", "side"), [(1, 150), (2, 70), (2, 600), (3, 13), (4, 6)])
def test_diagonals_count_every_side_of_a_batch_however_the_work_is_cut(heaps, side, steps, misere, monkeypatch):
    rng = random.Random(side)
    sets = [random_moves(rng, (side,) * heaps, rng.randint(1, 9)) for _ in range(8)]
    tables = [diagonals.values(np.array(moves), (side,) * heaps, True, misere) for moves in sets]
    monkeypatch.setattr(diagonals, "_STEPS_A_CALL", steps)
    for sides in ([side], sorted({1, side // 3, side - 1, side}), range(1, min(side, 140) + 1)):
        corners = [[table[(slice(n),) * heaps] for n in sides] for table in tables]
        for nim in (False, True):
            found = diagonals.counts(as_sets(sets), np.array(sides), nim, misere)
            assert found.p_count.tolist() == [[(corner == 0).sum() for corner in game] for game in corners]
        assert found.max_value.tolist() == [[corner.max() for corner in game] for game in corners]


def test_diagonals_of_a_long_board_need_little_memory_and_report_progress():
    sets = as_sets([[(1, 2), (3, 4), (4, 6)]])
    assert diagonals.bytes_needed(sets, (10**5, 10**5), nim=True) < 2 * 10**6
    told = []
    found = diagonals.counts(sets, np.array([100, 30_000]), True, False, told.append)
    assert found.p_count[0, 0] == 2738
    assert len(told) > 1 and sum(told) == pytest.approx(30_000**2)


@PLAYS
@pytest.mark.parametrize("bounds", [(1, 1), (2, 2), (45, 45), (3, 9), (600, 1), (600, 3)])
def test_queens_give_the_values(bounds, misere, monkeypatch):
    monkeypatch.setattr(queens, "_STEPS_A_CALL", 1000)
    assert np.array_equal(queens.values(*bounds, misere), solved(queen, bounds, misere))


@PLAYS
def test_queens_obey_the_mex_rule_on_a_board_of_several_vectors(misere):
    table = queens.values(900, 900, misere)
    rng = random.Random(1)
    for x, y in ((rng.randrange(1, 900), rng.randrange(900)) for _ in range(300)):
        seen = {table[b, a] for a, b in queen((x, y))}
        assert table[y, x] == min(set(range(len(seen) + 1)) - seen)
    assert np.array_equal(queens.values(900, 70, misere), table[:70])
    assert queens.largest_values(900, misere).tolist() == [table[:n, :n].max() for n in range(1, 901)]


@PLAYS
def test_row_periods_are_proved_just_when_the_window_returns(misere):
    rng = random.Random(2)
    for _ in range(150):
        moves = random_moves(rng, (7, 4), rng.randint(1, 4))
        window = max(1, *(a for a, _ in moves))
        table = diagonals.values(np.array(moves), (rng.randint(1, 120), 6), True, misere)
        found, proved = row_periods.prove(table, np.full(6, window), 0)
        for y in range(6):
            cycle = periods.recurrence([tuple(column) for column in table[: y + 1].T], window)
            assert bool(cycle) == (y < proved) == bool(found.period[y])
            if cycle:
                row = periods.continued(table[y].tolist(), cycle, 3 * sum(cycle))
                nim, outcome = (periods.recurrence(terms, sum(cycle)) for terms in (row, periods.outcomes(row)))
                expected = periods.columns(row, nim, outcome)
                assert all(column[y] == expected[name] for name, column in found.columns().items())


def test_row_periods_of_wythoffs_game():
    found, proved = row_periods.prove(queens.values(600, 13, False), 3 * np.arange(13) + 1, 1)
    assert proved == 13
    assert found.preperiod.tolist() == [0, 0, 0, 8, 9, 27, 37, 92, 102, 127, 224, 277, 347]
    assert found.period.tolist() == found.saltus.tolist() == [1, 3, 3, 6, 12, 24, 12, 24, 24, 24, 24, 48, 48]
    assert found.outcome_preperiod.tolist()[:6] == [1, 3, 2, 6, 8, 4]


def test_row_periods_need_all_lower_rows_to_return_at_the_same_distance():
    table = np.array([[0, 1, 0, 1, 0, 1], [5, 4, 3, 2, 1, 1]], np.int32)
    assert row_periods.prove(table, np.ones(2, np.int64), 0)[1] == 1


def test_diagonals_read_nothing_stale_where_a_long_move_does_not_fit():
    moves = np.array([(0, 1, 0), (1, 2, 0), (130, 0, 0)])
    first, second = diagonals.values(moves, (400, 640, 2), True, False)
    assert np.array_equal(first, second)
