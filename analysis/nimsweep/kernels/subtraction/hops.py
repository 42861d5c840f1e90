"""Outcome periods of sets with moves up to 64, a set in each vector lane.

Standing on a P-position, one word says which of the coming heaps are already known to be N, the next heap
in the top bit. Count its leading ones to hop to the next P-position, shift, and OR in the moves. That word
is the whole state, so Brent's cycle test is one comparison. Sets that finish are packed out of the lanes.
"""

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.processor import AVX2, AVX512
from nimsweep.kernels.records import Periods
from nimsweep.kernels.simd import Vec
from nimsweep.kernels.subtraction import single_hops

Words = NDArray[np.unsignedinteger]
LARGEST_MOVE = 64
MOST_HOPS = 1 << 12  # from a snapshot; the few sets that need more would leave most lanes idle
WARM_UP = 6  # hops before the first snapshot
MOVES, INDEX, HEAPS, STATE, SNAPSHOT = range(5)  # the rows of the open sets
HOPS = 3  # the closed sets have this row after HEAPS
OPEN_ROWS, ROWS = 5, 9
PERIOD, PREPERIOD, P_COUNT = range(3)  # the rows of the result, as `Periods` has them


@helper
def _hop(state: Vec, moves: Vec) -> tuple[Vec, Vec]:
    """Return the state on the next P-position, and how many N-positions lie between."""
    skipped = simd.leading_zeros(~state)
    return (state + state) << skipped | moves, skipped


@helper
def _start(masks: NDArray[np.uint64], work: Words, row: int) -> None:
    for i in range(len(masks)):
        work[MOVES * row + i] = simd.reverse(masks[i]) >> np.uint64(64 - simd.item_bits(work))
    for i in range(0, len(masks), 8 * simd.BYTES // simd.item_bits(work)):
        state = moves = simd.load(work, MOVES * row + i)
        for _ in range(WARM_UP):
            state = _hop(state, moves)[0]
        simd.store(work, STATE * row + i, state)
        simd.store(work, INDEX * row + i, simd.lane_numbers(moves) + i)


@helper
def _search(work: Words, closed: Words, row: int, count: int, done: int, since: int, hops: int) -> int:
    """Hop `count` open sets on, `since` hops after their snapshot. Return how many stay open."""
    left = 0
    for i in range(0, count, 8 * simd.BYTES // simd.item_bits(work)):
        moves, index = simd.load(work, MOVES * row + i), simd.load(work, INDEX * row + i)
        state = simd.load(work, STATE * row + i)
        snapshot = simd.load(work, SNAPSHOT * row + i) if since else state
        heaps = simd.load(work, HEAPS * row + i) if since else simd.fill(state, 0)
        taken = simd.fill(state, since)
        searching = real = simd.lane_numbers(state) < count - i
        for _ in range(hops):
            state, skipped = _hop(state, moves)
            heaps = simd.where(searching, heaps + skipped, heaps)
            taken = simd.where(searching, taken + 1, taken)
            searching &= state != snapshot
        for at, x in ((MOVES, moves), (INDEX, index), (HEAPS, heaps), (HOPS, taken)):
            simd.pack(closed, at * row + done + i - left, x, real & ~searching)
        for at, x in ((MOVES, moves), (INDEX, index), (HEAPS, heaps), (STATE, state), (SNAPSHOT, snapshot)):
            simd.pack(work, at * row + left, x, searching)
        left += simd.popcount(simd.bits(searching))
    return left


@helper
def _preperiod(moves: Vec, hops: Vec, sink: bool, misere: bool, width: int) -> Vec:
    """Walk two copies one period apart. The preperiod ends inside the last gap in which they differ."""
    behind = ahead = moves
    skipped = simd.fill(moves, 0)
    together = simd.smallest(hops - 1)  # an unused lane wraps round
    for _ in range(together):
        ahead = _hop(ahead, moves)[0]
    for step in range(together, simd.largest(hops)):
        state, gap = _hop(ahead, moves)
        ahead, skipped = simd.where(hops > step, state, ahead), simd.where(hops > step, gap, skipped)
    # Every rule gives the normal wall outcomes, after a lead of N-positions (a P-position first, in one).
    if sink:
        heap = simd.fill(moves, 1) if misere else simd.fill(moves, width + 1) - simd.trailing_zeros(moves)
    else:
        heap = simd.leading_zeros(moves) + 1 if misere else simd.fill(moves, 0)
    preperiod = heap - simd.lesser(skipped, heap)
    if sink and not misere:
        preperiod = simd.where(preperiod != 1, preperiod, 0)
    while simd.some(behind != ahead):
        behind, gap = _hop(behind, moves)
        ahead, skipped = _hop(ahead, moves)
        heap += gap + 1
        preperiod = simd.where(gap != skipped, heap - simd.lesser(gap, skipped), preperiod)
    return preperiod


@kernel
def _prove(masks: NDArray[np.uint64], work: Words, sink: bool, misere: bool, out: NDArray[np.int64]) -> None:
    count, row = len(masks), len(work) // ROWS
    closed = work[OPEN_ROWS * row :]
    _start(masks, work, row)
    left, since, span = count, 0, 16
    while left and since < MOST_HOPS:
        hops = min(max(8, since // 4), span - since)
        left = _search(work, closed, row, left, count - left, since, hops)
        since += hops
        if since == span and span < MOST_HOPS:
            since, span = 0, 4 * span
    for i in range(0, count - left, 8 * simd.BYTES // simd.item_bits(work)):
        index = simd.load(closed, INDEX * row + i)
        real = simd.lane_numbers(index) < count - left - i
        hops_taken = simd.where(real, simd.load(closed, HOPS * row + i), 0)
        moves = simd.where(real, simd.load(closed, MOVES * row + i), 0)
        simd.scatter(out[PERIOD], index, simd.load(closed, HEAPS * row + i) + hops_taken, real)
        simd.scatter(out[PREPERIOD], index, _preperiod(moves, hops_taken, sink, misere, simd.item_bits(work)), real)
        simd.scatter(out[P_COUNT], index, hops_taken, real)
    for i in range(left):
        out[PERIOD, work[INDEX * row + i]] = 0


def prove(masks: NDArray[np.uint64], width: int, sink: bool, misere: bool) -> Periods:
    """Return the cycles of the outcomes, but for those that did not come soon.

    Bit s - 1 of a mask stands for the move s, and no move exceeds `width`.
    """
    if width > 32 and not (AVX2 or AVX512):  # a register would hold only two sets
        return single_hops.prove(masks, sink, misere)
    out = np.empty((3, len(masks)), np.int64)
    row = len(masks) // 32 * 32 + 96  # whole vectors, and room for those that `pack` spoils
    work = simd.aligned(ROWS * row, np.uint32 if width <= 32 else np.uint64)
    _prove(masks, work, sink, misere, out)
    return Periods(*out)
