"""Outcome periods of symmetric sets with moves up to 127, a set in each vector lane.

A set with largest move m is symmetric if m - s is a move whenever s < m is. Its recurrence can then be run backwards,
so its first state returns: every period ends in m N-positions. No search is needed. The lanes hop from one P-position
to the next as in `hops`, on a state of two words, until no heap ahead is known to be N. That return is itself the
proof. Every rule gives the same cycle from a different start, so the preperiod is always 0.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.processor import AVX512
from nimsweep.kernels.records import Integers, Periods, Sets

Words = NDArray[np.uint64]
LARGEST_MOVE = 127
QUICKEST_UP_TO = LARGEST_MOVE if AVX512 else 63  # with narrower vectors, `along.symmetric` is quicker where it serves
MOST_HEAPS = 1 << 32  # so that a call takes seconds at most
LANES = simd.BYTES // 8
HOPS_BETWEEN_LOOKS = 128
# The rows of the lanes. The state and the moves have the present heap in the top bit of their first word.
STATE, STATE_2, MOVES, MOVES_2, HEAPS, P_COUNT, ROW = range(0, 7 * LANES, LANES)
TOP = np.uint64(1 << 63)


@helper
def is_symmetric(sets: Sets, row: int) -> bool:
    first, last = sets.offsets[row], sets.offsets[row + 1] - 1
    for i in range(first, last):
        if simd.singly(sets.items, i) + simd.singly(sets.items, first + last - 1 - i) != sets.items[last]:
            return False
    return True


@kernel
def symmetric(sets: Sets) -> NDArray[np.bool_]:
    flags = np.empty(len(sets.offsets) - 1, np.bool_)
    for row in range(len(flags)):
        flags[row] = is_symmetric(sets, row)
    return flags


@helper
def _start(lanes: Words, lane: int, sets: Sets, row: int) -> None:
    first, second = TOP, np.uint64(0)
    for i in range(sets.offsets[row], sets.offsets[row + 1]):
        move = simd.singly(sets.items, i)
        if move < 64:
            first |= TOP >> np.uint64(move)
        else:
            second |= TOP >> np.uint64(move - 64)
    lanes[STATE + lane] = lanes[MOVES + lane] = first
    lanes[STATE_2 + lane] = lanes[MOVES_2 + lane] = second
    lanes[HEAPS + lane], lanes[P_COUNT + lane], lanes[ROW + lane] = 0, 1, row


@helper
def _hop(lanes: Words, heaps_allowed: int) -> Any:
    """Return a bit for each lane that has returned, or is past its allowance. An empty state stays as it is."""
    state, state_2 = simd.load(lanes, STATE), simd.load(lanes, STATE_2)
    moves, moves_2 = simd.load(lanes, MOVES), simd.load(lanes, MOVES_2)
    heaps, p_count = simd.load(lanes, HEAPS), simd.load(lanes, P_COUNT)
    for _ in range(HOPS_BETWEEN_LOOKS):
        step = simd.leading_zeros(~state)
        state = state << step | state_2 >> simd.fill(step, 64) - step
        state_2 <<= step
        heaps += step
        landed = (step != 64) & (state | state_2 != 0)
        state, state_2 = simd.where(landed, state | moves, state), simd.where(landed, state_2 | moves_2, state_2)
        p_count = simd.where(landed, p_count + 1, p_count)
    simd.store(lanes, STATE, state)
    simd.store(lanes, STATE_2, state_2)
    simd.store(lanes, HEAPS, heaps)
    simd.store(lanes, P_COUNT, p_count)
    return np.int64(simd.bits((state | state_2 == 0) | (heaps > heaps_allowed)))


@kernel
def _prove(sets: Sets, rows: Integers, lanes: Words, heaps_allowed: int, found: Periods) -> None:
    busy, started = 0, 0  # a bit for each lane, and a count of the rows
    while busy or started < len(rows):
        while started < len(rows) and simd.popcount(busy) < LANES:
            lane = simd.trailing_zeros(~busy)
            _start(lanes, lane, sets, rows[started])
            busy, started = busy | 1 << lane, started + 1
        stopped = _hop(lanes, heaps_allowed) & busy
        busy ^= stopped
        while stopped:
            lane = simd.trailing_zeros(stopped)
            stopped &= stopped - 1
            if not lanes[STATE + lane] | lanes[STATE_2 + lane]:
                row = lanes[ROW + lane]
                found.outcome_period[row], found.p_count[row] = lanes[HEAPS + lane], lanes[P_COUNT + lane]
                found.outcome_preperiod[row] = 0


def prove(sets: Sets, rows: Integers, heaps: int, found: Periods) -> None:
    """Fill in the cycles of the outcomes of these rows, but for those that do not return within about `heaps`."""
    _prove(sets, rows, simd.aligned(ROW + LANES, np.uint64, np.zeros), min(heaps, MOST_HEAPS), found)
