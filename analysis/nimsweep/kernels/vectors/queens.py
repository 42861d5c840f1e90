"""The values of Wythoff's game, from a set of bits for each row, column and diagonal: the values seen on it so far.

A mex is then the first bit that three sets lack, which is looked for 512 values at a time. As G(x, y) = G(y, x), only
y <= x is solved, and row y takes over the set of column y. The search starts at x - 2y - 1, below which no value lies.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers

Values = NDArray[np.int32]
Progress = Callable[[int], None]  # told how many more positions were solved
_LANES = 8
_STEPS_A_CALL = 2 * 10**7  # looks at 512 values: about a twentieth of a second


@helper
def _mex(seen: NDArray[np.uint64], row: int, column: int, diagonal: int, least: int) -> int:
    """Return the first value that these three sets lack, which is known to be `least` or more."""
    words = seen.shape[1]
    for first in range(least >> 9 << 3, words, _LANES):
        union = simd.load8(seen, row * words + first) | simd.load8(seen, column * words + first)
        lacking = ~(union | simd.load8(seen, diagonal * words + first))
        if simd.some(lacking != 0):
            word = first + simd.trailing_zeros(simd.bits(lacking != 0))
            return 64 * word + simd.trailing_zeros(~(seen[row, word] | seen[column, word] | seen[diagonal, word]))
    return 0  # never, as the sets have room above the largest value


@kernel
def _fill(seen: NDArray[np.uint64], misere: bool, start: int, stop: int, largest: Integers, table: Values) -> None:
    """Solve these columns. `seen` has a set for each row, one for any column past them, and a ring of diagonals."""
    height = len(seen) // 2
    for x in range(start, stop):
        column = min(x, height)
        diagonal = x % height
        # The sets that are used again forget their values. Those that are lower still are below every mex to come.
        for word in range(max(0, x - 2 * height - 1) >> 6, ((x + 2 * height) >> 6) + 1):
            seen[column, word] = 0
            seen[height + 1 + diagonal, word] = 0
        most = 0
        for y in range(min(x + 1, height)):
            slant = height + 1 + diagonal
            value = _mex(seen, y, column, slant, max(0, x - 2 * y - 1))
            if misere and x == 0:
                value = 1
            word = value >> 6
            bit = np.uint64(1) << np.uint64(value & 63)
            seen[y, word] |= bit
            seen[column, word] |= bit
            seen[slant, word] |= bit
            most = max(most, value)
            if len(table):
                table[y, x] = value
                if x < height:
                    table[x, y] = value
            diagonal = diagonal - 1 if diagonal else height - 1
        largest[x] = most


def _words(width: int, height: int) -> int:
    return _LANES * ((width + 2 * height) // 512 + 1)


def bytes_needed(width: int, height: int) -> int:
    """Return the size of the sets of bits, and of the largest value of each column."""
    return 8 * ((2 * height + 1) * _words(width, height) + width)


def _solve(width: int, height: int, misere: bool, table: Values, progress: Progress | None) -> Integers:
    """Return the largest value of each column, up to the main diagonal."""
    seen = simd.aligned((2 * height + 1) * _words(width, height), np.uint64, np.zeros).reshape(2 * height + 1, -1)
    largest = np.zeros(width, np.int64)
    columns_a_call = max(1, _STEPS_A_CALL // (height * (4 + height // 512)))
    for start in range(0, width, columns_a_call):
        stop = min(start + columns_a_call, width)
        _fill(seen, misere, start, stop, largest, table)
        if progress:
            progress(stop * min(stop, height) - start * min(start, height))
    return largest


def values(width: int, height: int, misere: bool, progress: Progress | None = None) -> Values:
    """Return the values as [y, x], for x below `width` and y below `height`."""
    table = np.empty((height, max(width, height)), np.int32)
    _solve(max(width, height), height, misere, table, progress)
    return table[:, :width]


def largest_values(side: int, misere: bool, progress: Progress | None = None) -> Integers:
    """Return the largest value on the board of each side from 1 to `side`. No table of values is held."""
    return np.maximum.accumulate(_solve(side, side, misere, np.empty((0, 0), np.int32), progress))
