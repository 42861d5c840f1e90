"""How long the period of a finite set takes to prove. `python benchmarks/costs.py` measures these figures anew.

Only the sizes of batches and shards depend on them. A forecast scales them by a sample timed on the machine at hand.
"""

import numpy as np

from nimsweep.batch import Array, Lists

# The mean microseconds for a random set, in a row for each size and a column for each largest move.
SIZES = (2, 3, 4, 5, 8, 16, 40)
LARGEST_MOVES = (24, 64, 128, 400, 1000, 4096)
NIM = (
    (0.068, 0.12, 0.087, 0.15, 0.44, 0.71),
    (0.055, 0.1, 0.13, 0.9, 2.2, 6.4),
    (0.077, 0.21, 0.55, 8.3, 12, 21),
    (0.058, 0.35, 0.83, 4.4, 13, 130),
    (0.055, 0.49, 2.5, 11, 190, 200),
    (0.064, 2.6, 29, 2200, 12000, 16000),
    (0.12, 16, 1900, 270000, 390000, 190000),
)
OUTCOME = (
    (0.018, 0.04, 0.059, 0.11, 0.37, 0.54),
    (0.019, 0.071, 0.11, 0.58, 1.7, 5.0),
    (0.018, 0.12, 0.28, 7.6, 7.8, 14),
    (0.024, 0.096, 0.29, 1.2, 3.7, 13),
    (0.021, 0.11, 0.66, 4.0, 24, 48),
    (0.016, 0.064, 1.4, 74, 3300, 6000),
    (0.067, 0.032, 1.2, 6800, 19000, 23000),
)

# Symmetric sets have far longer periods than others: about m²/10 for largest move m with three or four moves, and
# with more they double whenever m grows by 3.4.
SQUARE_SHARE = 1 / 10
DOUBLING_MOVES, HEAPS_AT_ZERO = 3.4, 0.4
# Nanoseconds for each of those heaps: for outcomes in vector lanes or alone, and for the nim values, for each move.
LARGEST_IN_LANES = 96  # beyond it, a batch has too few sets to fill them
IN_LANES, ALONE = 0.09, 0.13
VALUES_OF_FEW, VALUES_OF_MANY = 0.035, 0.3  # with up to four moves, and with more
WALKS = 5  # of the budget, by the several kernels, for a set that is not proved


def _place(value: Array | int, grid: tuple[int, ...]) -> tuple[Array, Array]:
    """Return the cell of the grid that each value is in, and how far through it, on a logarithmic scale."""
    place = np.interp(np.log(value), np.log(grid), np.arange(len(grid)))
    cell = np.minimum(place.astype(int), len(grid) - 2)
    return cell, place - cell


def _usual(sizes: Array | int, largest: Array, nim: bool) -> Array:
    """Interpolate in the table. Past its edges the time grows in proportion."""
    logs = np.log(NIM if nim else OUTCOME)
    row, down = _place(sizes, SIZES)
    column, across = _place(largest, LARGEST_MOVES)
    above = (1 - across) * logs[row, column] + across * logs[row, column + 1]
    below = (1 - across) * logs[row + 1, column] + across * logs[row + 1, column + 1]
    beyond = np.maximum(1, sizes / SIZES[-1]) * np.maximum(1, largest / LARGEST_MOVES[-1])
    return np.asarray(1e-6 * np.exp((1 - down) * above + down * below) * beyond)


def _free_moves(sets: Lists) -> Array:
    """Count the moves, but of an arithmetic progression only two. {1, ..., 50, c} is as easy as a set of three."""
    row = np.repeat(np.arange(len(sets)), sets.sizes)
    continuing = (np.diff(sets.items, 2) == 0) & (row[:-2] == row[2:])
    return np.asarray(sets.sizes - np.bincount(row[2:][continuing], minlength=len(sets)))


def _is_symmetric(sets: Lists) -> Array:
    """Return whether largest − s is a move for every other move s."""
    starts = sets.offsets[:-1]
    row = np.repeat(np.arange(len(sets)), sets.sizes)
    mirrored = sets.items[np.maximum(sets.offsets[row + 1] - 2 - (np.arange(len(row)) - starts[row]), starts[row])]
    return np.asarray(np.bincount(row, sets.items + mirrored != sets.last[row]) == 1)  # the largest has no partner


def _symmetric_heaps(free_moves: Array, largest: Array) -> Array:
    doubling = HEAPS_AT_ZERO * 2 ** np.minimum(largest / DOUBLING_MOVES, 64)
    return np.asarray(np.select([free_moves > 4, free_moves > 2], [doubling, SQUARE_SHARE * largest**2], 0))


def expected_seconds(sets: Lists, nim: bool, budget: int) -> Array:
    free_moves = _free_moves(sets)
    largest = sets.last.astype(float)
    a_heap = 1e-9 * np.where(largest <= LARGEST_IN_LANES, IN_LANES, ALONE)
    if nim:
        a_heap += 1e-9 * np.where(free_moves > 4, VALUES_OF_MANY, VALUES_OF_FEW) * sets.sizes
    seconds = _usual(free_moves, largest, nim) * sets.sizes / free_moves
    seconds += _is_symmetric(sets) * _symmetric_heaps(free_moves, largest) * a_heap
    return np.asarray(np.minimum(seconds, _usual(2, largest, nim) + WALKS * budget * a_heap))
