"""The values of an octal game that has many values and no good mask, with AVX2 or AVX-512.

Every split is looked at, but few are noted one by one. A table that fits two registers has a bit for each value of a
*page* that is not yet known to be an option, and a vector of splits is sifted through it at once. The table is
brought up to date whenever the splits so far have doubled, so ever fewer get through.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.octal.splitting import STRIDE
from nimsweep.kernels.processor import AVX512
from nimsweep.kernels.records import OctalMoves

Values = NDArray[np.uint16]
Flags = NDArray[np.uint8]
RUN = 64  # parts in a vector
LEAST_HEAP = 1024  # from which a run that passes the middle of a remainder does not reach its end
_PAGE = 8 * simd.BYTES  # values in the table
_FIRST_RUNS, _MOST_RUNS = 4, 128  # between two updates of the table
_NO_PART = 1 << 15  # stands for the heap 0, and puts its splits above every value
LARGEST_BOUND = _NO_PART if AVX512 else 3 * _PAGE  # of the values; on AVX2, more pages are slower than a search


class _Sieve(NamedTuple):
    seen: Flags  # by value
    table: Values  # the page's bits
    passed: Values  # the values of the splits that got through
    new_lanes: NDArray[np.uint64]  # with AVX2: for each run in `passed`, a bit for each split that is new


@helper
def _list_unseen(sieve: _Sieve, page: int) -> int:
    """Write the table of a page. Return its least value that is not seen, or else the next page."""
    least, table = page + _PAGE, sieve.table.view(np.uint64)
    for word in range(_PAGE // 64 - 1, -1, -1):
        table[word] = unseen = simd.bits(simd.load64(sieve.seen, page + 64 * word) == 0)
        least = page + 64 * word + simd.trailing_zeros(unseen) if unseen else least
    return least


@helper
def _sift(sieve: _Sieve, count: int, options: simd.Vec, is_new: simd.Vec) -> int:
    """Add the new options to those passed, and return the count. AVX2 is slow to pack them, so it passes whole runs."""
    lanes = simd.bits(is_new)
    if AVX512:
        simd.pack(sieve.passed, count, options, is_new)
        return int(count + simd.popcount(lanes))
    simd.store(sieve.passed, count * RUN, options)
    sieve.new_lanes[np.uint64(count)] = lanes
    return int(count + (lanes != 0))


@helper
def _note_passed(sieve: _Sieve, count: int) -> None:
    """Mark as seen the values that `_sift` passed: `count` values with AVX-512, and else `count` runs."""
    for i in range(count):
        if AVX512:
            sieve.seen[np.uint64(simd.singly(sieve.passed, i))] = 1
        else:
            lanes = sieve.new_lanes[i]
            while lanes:
                sieve.seen[np.uint64(simd.singly(sieve.passed, i * RUN + simd.trailing_zeros(lanes)))] = 1
                lanes &= lanes - np.uint64(1)


@helper
def _least_unseen(values: Values, reversed_parts: Values, remainder: int, page: int, sieve: _Sieve) -> int:
    """Note the values of a remainder's splits that lie on a page. Return as `_list_unseen` does.

    The splits that have a value lie in clusters, so the runs are taken in strides.
    """
    runs = remainder // 2 // RUN + 1
    runs += runs % STRIDE == 0  # so that the strides meet every run
    run = done = 0
    stride, least = STRIDE % runs, _list_unseen(sieve, page)
    while done < runs and least < page + _PAGE:
        unseen, count = simd.load(sieve.table, 0), 0
        batch = min(max(done, _FIRST_RUNS), _MOST_RUNS, runs - done)
        for _ in range(batch):
            end = (run + 1) * RUN
            options = simd.load64(reversed_parts, len(reversed_parts) - end) ^ simd.load64(values, remainder - end + 1)
            count = _sift(sieve, count, options, simd.has_bit(unseen, options ^ page))
            run += stride if run + stride < runs else stride - runs
        _note_passed(sieve, count)
        done, least = done + batch, _list_unseen(sieve, page)
    return least


@kernel
def _fill(values: Values, start: int, stop: int, moves: OctalMoves, bound: int, reversed_parts: Values) -> int:
    seen = np.empty((bound // _PAGE + 1) * _PAGE, np.uint8)
    table, passed = np.empty(_PAGE // 16, np.uint16), np.empty((_MOST_RUNS + 1) * RUN, np.uint16)
    sieve = _Sieve(seen, table, passed, np.empty(_MOST_RUNS, np.uint64))
    for heap in range(start, stop):
        for value in range(len(seen)):
            seen[value] = 0
        for place in moves.takes:
            seen[values[heap - place]] = 1
        value = 0
        for page in range(0, len(seen), _PAGE):
            for place in moves.splits:
                value = _least_unseen(values, reversed_parts, heap - place, page, sieve)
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
