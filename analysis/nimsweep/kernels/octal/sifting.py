"""The values of an octal game that has many values and no good mask, with AVX-512.

Every split is looked at, but few are noted one by one. A table that fits two registers has a bit for each of 1024
values that is not yet known to be an option, and a vector of splits is sifted through it at once. The table is
brought up to date whenever the splits so far have doubled, so ever fewer get through.
"""

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.octal.splitting import STRIDE
from nimsweep.kernels.records import OctalMoves

Values = NDArray[np.uint16]
Flags = NDArray[np.uint8]
RUN = 64  # parts in a vector
LEAST_HEAP = 1024  # from which a run that passes the middle of a remainder does not reach its end
_PAGE = 1024  # values in the table
_FIRST_RUNS, _MOST_RUNS = 4, 128  # between two updates of the table
LARGEST_BOUND = 1 << 15  # of the values
_NO_PART = LARGEST_BOUND  # stands for the heap 0, and puts its splits above every value


@helper
def _list_unseen(seen: Flags, page: int, table: NDArray[np.uint64]) -> int:
    """Write the table of a page. Return its least value that is not seen, or else the next page."""
    least = page + _PAGE
    for word in range(_PAGE // 64 - 1, -1, -1):
        table[word] = unseen = simd.bits(simd.load64(seen, page + 64 * word) == 0)
        least = page + 64 * word + simd.trailing_zeros(unseen) if unseen else least
    return least


@helper
def _least_unseen(
    values: Values, reversed_parts: Values, remainder: int, page: int, seen: Flags, table: Values, passed: Values
) -> int:
    """Note the values of a remainder's splits that lie on a page. Return as `_list_unseen` does.

    The splits that have a value lie in clusters, so the runs are taken in strides.
    """
    runs = remainder // 2 // RUN + 1
    runs += runs % STRIDE == 0  # so that the strides meet every run
    run = done = 0
    stride, least = STRIDE % runs, _list_unseen(seen, page, table.view(np.uint64))
    while done < runs and least < page + _PAGE:
        unseen, count = simd.load64(table, 0), 0
        batch = min(max(done, _FIRST_RUNS), _MOST_RUNS, runs - done)
        for _ in range(batch):
            end = (run + 1) * RUN
            options = simd.load64(reversed_parts, len(reversed_parts) - end) ^ simd.load64(values, remainder - end + 1)
            is_new = simd.has_bit(unseen, options) & ((options ^ page) < _PAGE)
            simd.pack(passed, count, options, is_new)
            count += simd.popcount(simd.bits(is_new))
            run += stride if run + stride < runs else stride - runs
        for i in range(count):
            seen[np.uint64(simd.singly(passed, i))] = 1
        done, least = done + batch, _list_unseen(seen, page, table.view(np.uint64))
    return least


@kernel
def _fill(values: Values, start: int, stop: int, moves: OctalMoves, bound: int, reversed_parts: Values) -> int:
    seen = np.empty((bound // _PAGE + 1) * _PAGE, np.uint8)
    table, passed = np.empty(_PAGE // 16, np.uint16), np.empty((_MOST_RUNS + 1) * RUN, np.uint16)
    for heap in range(start, stop):
        for value in range(len(seen)):
            seen[value] = 0
        for place in moves.takes:
            seen[values[heap - place]] = 1
        value = 0
        for page in range(0, len(seen), _PAGE):
            for place in moves.splits:
                value = _least_unseen(values, reversed_parts, heap - place, page, seen, table, passed)
            if value < page + _PAGE:
                break
        if value >= bound:
            return heap
        values[heap] = value
        if heap < len(reversed_parts):
            reversed_parts[-1 - heap] = value
    return stop


def fill(values: Values, start: int, stop: int, moves: OctalMoves, bound: int) -> int:
    """Compute these heaps, or stop at a value of `bound` or more. Return the next heap."""
    reversed_parts = simd.aligned((stop // 2 // RUN + 2) * RUN, np.uint16)
    known = values[: min(start, len(reversed_parts))]
    reversed_parts[len(reversed_parts) - len(known) :] = known[::-1]
    reversed_parts[-1] = _NO_PART
    return _fill(values, start, stop, moves, bound, reversed_parts)
