"""Prove the periods of a batch of sets with small moves on bit planes, sixteen sets at once.

Sets with the same smallest move share a vector. Their planes grow until the last window has occurred
before in nearly every lane; the stragglers start again together in the next round.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers, Periods, Rules, Sets
from nimsweep.kernels.simd import Vec
from nimsweep.kernels.subtraction.plane_cycles import PROBES, Extent, Span, agreement, count_last, search
from nimsweep.kernels.subtraction.planes import BITS, LANES, LOG, TAP, WORD, Tapped, Words, reaching, set_taps, settle

MOST_MOVES, LARGEST_MOVE = 64, 8 * BITS  # beyond these, `along` is quicker
MOST_HEAPS = 1 << 14  # the few sets that need more would leave most lanes idle
STRAGGLERS = 6  # lanes of a vector that are not waited for
LENGTHS, LEAST_MOVES = 16, 256  # classes that the queue is sorted into


class _Batch(NamedTuple):
    """A batch of sets: the moves of set i are `items[offsets[i]:offsets[i + 1]]`."""

    items: NDArray[np.int32]
    offsets: Integers
    found: Periods
    outcomes_known: bool  # whether `found` came with them


class _Workspace(NamedTuple):
    planes: Words
    room: Extent  # with the most words that fit
    scratch: Words


class _Moves(NamedTuple):
    """Those of the sets in one vector."""

    tapped: Tapped
    least: Vec
    most: int  # in one set


class _Cycles(NamedTuple):
    """For each lane; the period is 0 until it is proved."""

    period: Vec
    start: Vec


@helper
def _extend(planes: Words, extent: Extent, start: int, top: int, taps: Words, moves: _Moves, rules: Rules) -> int:
    """Fill the words from `start` on, in `top` planes or as many more as it takes. Return their number."""
    origin, stride, words = extent
    count, near, sieve = moves.tapped
    nim, sink, misere = rules
    least = moves.least
    rounds = (BITS - 1) // simd.smallest(least)
    ones = ~simd.fill(least, 0)
    # With the wall and normal play, a heap has value 1 when the smallest move leads to value 0 (Ferguson).
    paired = not sink and not misere and simd.smallest(least >> LOG) == simd.largest(least >> LOG)
    back = (simd.smallest(least) >> LOG) * stride + LANES
    for word in range(start, words):
        free = ones
        value = 0
        while value < top or (nim and simd.some(free != 0)):
            at = origin + word * stride + value * LANES
            if value == top:
                top += 1
                for earlier in range(origin + value * LANES, at, stride):
                    simd.store(planes, earlier, ~ones)
            if value == moves.most:
                chosen = free
            elif value == 1 and paired:
                chosen = simd.funnel(simd.load(planes, at - back - stride), simd.load(planes, at - back), least)
            else:
                allowed = free & ~reaching(planes, at, stride, taps, count, near)
                if sink and word == 0:  # heap 0 is finished
                    allowed = allowed | ~(ones >> 1) if value == misere else allowed & ones >> 1
                elif misere and not sink and value == 0:  # so are the heaps below the smallest move
                    allowed &= ones >> least - simd.lesser(least, BITS * word)
                chosen = settle(allowed, sieve, taps, near, rounds)
            simd.store(planes, at, chosen)
            free &= ~chosen
            value += 1
    return top


@helper
def _expected(heaps: int, window: int) -> int:
    return (heaps + window + window // 2 + BITS - 1) >> LOG


@helper
def _max_value(planes: Words, extent: Extent, top: int) -> Vec:
    origin, stride, words = extent
    largest = simd.fill(simd.load(planes, origin), 0)
    for value in range(1, top):
        heaps = simd.fill(largest, 0)
        for word in range(words):
            heaps |= simd.load(planes, origin + word * stride + value * LANES)
        largest = simd.where(heaps != 0, simd.fill(largest, value), largest)
    return largest


@helper
def _try_the_outcome_period(
    planes: Words, extent: Extent, top: int, window: int, outcome: _Cycles, nim: _Cycles
) -> tuple[_Cycles, Vec]:
    """The nim period is a multiple of the outcome period, and most often the same. Also return the lanes to search."""
    heaps = BITS * extent.words
    lanes = (outcome.period != 0) & (nim.period == 0)
    since = agreement(planes, extent, Span(1, top - 1), outcome.period, outcome.start, lanes)
    same = lanes & (since + outcome.period + window <= heaps)
    proved = _Cycles(simd.where(same, outcome.period, nim.period), simd.where(same, since, nim.start))
    return proved, lanes & ~same & (outcome.start + outcome.period * 2 + window <= heaps)


@helper
def _search_lanes(
    work: _Workspace, extent: Extent, planes_compared: int, window: int, lanes: Vec, known: _Cycles
) -> _Cycles:
    """Look for an earlier copy of the last window. Far ones are left until the planes can grow no more."""
    if not simd.some(lanes):
        return known
    words = extent.words
    longest = BITS * words if words == work.room.words else max(2 * window, BITS * 3 // 8 * words)
    period, start = search(work.planes, extent, Span(0, planes_compared), window, longest, lanes, work.scratch)
    return _Cycles(known.period | period, simd.where(lanes, start, known.start))


@helper
def _prove_vector(
    sets: _Batch, index: Vec, real: Vec, work: _Workspace, rules: Rules, patience: int, words: int, floor: int
) -> tuple[Vec, int]:
    """Prove all but `patience` of the sets in `index`. Return the lanes left, and the words it took."""
    (origin, stride, most), planes, found = work.room, work.planes, sets.found
    taps = work.scratch[PROBES:]
    first = simd.gather(sets.offsets, index)
    size = simd.gather(sets.offsets, index + 1) - first
    least, window = simd.gather(sets.items, first), simd.largest(simd.gather(sets.items, first + size - 1))
    moves = _Moves(set_taps(sets.items, first, size, taps), least, simd.largest(size))
    outcome = nim = _Cycles(simd.fill(index, 0), simd.fill(index, 0))
    if sets.outcomes_known:
        outcome = _Cycles(simd.gather(found.outcome_period, index), simd.gather(found.outcome_preperiod, index))
        words = max(floor, _expected(simd.largest(outcome.period + outcome.start), window))
    filled, top, words = 0, 1, min(most, max(words, _expected(window, window)))
    while True:
        extent = Extent(origin, stride, words)
        top = _extend(planes, extent, filled, top, taps, moves, rules)
        outcome = _search_lanes(work, extent, 1, window, real & (outcome.period == 0), outcome)
        if rules.nim:
            nim, lanes = _try_the_outcome_period(planes, extent, top, window, outcome, nim)
            nim = _search_lanes(work, extent, top - 1, window, lanes, nim)
        left = real & ((nim.period if rules.nim else outcome.period) == 0)
        if simd.popcount(simd.bits(left)) <= patience or words == most:
            break
        filled, words = words, min(most, words + (words + 1) // 2)
    proved = real & ~left
    if not sets.outcomes_known:
        simd.scatter(found.outcome_period, index, outcome.period, proved)
        simd.scatter(found.outcome_preperiod, index, outcome.start, proved)
        simd.scatter(found.p_count, index, count_last(planes, extent, outcome.period), proved)
    if rules.nim:
        simd.scatter(found.period, index, nim.period, proved)
        simd.scatter(found.preperiod, index, nim.start, proved)
        simd.scatter(found.max_value, index, _max_value(planes, extent, top), proved)
    return left, words


@kernel
def _prove(sets: _Batch, queue: Words, work: _Workspace, rules: Rules) -> None:
    count, floor = len(queue) - LANES, 1
    while count:
        left, words = 0, floor
        for i in range(0, count, LANES):
            index = simd.load(queue, i)
            real = simd.lane_numbers(index) < count - i
            index = simd.where(real, index, queue[i])
            patience = STRAGGLERS if count - i >= LANES else 0
            lanes, took = _prove_vector(sets, index, real, work, rules, patience, words, floor)
            words = max(floor, took * 3 // 4)
            if took < work.room.words:
                simd.pack(queue, left, index, lanes)
                left += simd.popcount(simd.bits(lanes))
        count, floor = left, floor + 1


@kernel
def _queue(sets: Sets, rows: Integers, found: Periods) -> tuple[Words, int, int]:
    """Sort the rows by expected length and smallest move. Also return their largest size and move."""
    keys, starts = np.empty(len(rows), np.uint16), np.zeros(LENGTHS * LEAST_MOVES + 1, np.int64)
    most = window = 1
    for i, row in enumerate(rows):
        first, stop = sets.offsets[row], sets.offsets[row + 1]
        known_heaps = found.outcome_period[row] + found.outcome_preperiod[row]
        words = _expected(known_heaps, sets.items[stop - 1]) if found.outcome_period[row] else 0
        length = words if words < 8 else 8 + (words - 8) // 4  # from 8 on, four lengths share a class
        keys[i] = min(length, LENGTHS - 1) * LEAST_MOVES + min(sets.items[first], LEAST_MOVES) - 1
        most, window = max(most, stop - first), max(window, sets.items[stop - 1])
        starts[keys[i] + 1] += 1
    for key in range(1, len(starts)):
        starts[key] += starts[key - 1]
    queue = np.empty(len(rows) + LANES, WORD)
    for i, row in enumerate(rows):
        queue[starts[keys[i]]] = row
        starts[keys[i]] += 1
    return queue, most, window


def prove(sets: Sets, rows: Integers, rules: Rules, found: Periods, outcomes_known: bool) -> None:
    """Fill in the cycles of these rows, but for those that do not come soon."""
    queue, size, window = _queue(sets, rows, found)
    stride, before = (size + 1 if rules.nim else 1) * LANES, window // BITS + 2
    words = MOST_HEAPS // BITS
    planes = simd.aligned((before + words) * stride, WORD)
    finished = planes[: before * stride].reshape(before, -1, LANES)
    finished[:] = 0
    if rules.sink:
        value = int(rules.misere)  # of a finished heap; with outcomes alone there is no plane 1
        finished[:, value : value + 1] = ~WORD(0)
    scratch = simd.aligned(PROBES + size * before * TAP, WORD)
    work = _Workspace(planes, Extent(before * stride, stride, words), scratch)
    _prove(_Batch(*sets, found, outcomes_known), queue, work, rules)
