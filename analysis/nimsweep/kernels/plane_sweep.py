"""Prove the periods of a batch of sets on bit planes.

Sets with the same smallest move share a vector. Their planes grow until the last window has occurred
before in nearly every lane; the stragglers start again together in the next round.
"""

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.plane_cycles import PROBES, Extent, agreement, count_last, search
from nimsweep.kernels.planes import BITS, LANES, LOG, TAP, WORD, Words, reaching, set_taps, settle
from nimsweep.kernels.simd import Vec

Integers = NDArray[np.int64]
MOST_MOVES, LARGEST_MOVE, MOST_HEAPS = 64, 1 << 14, 1 << 23
MEMORY = (1 << 29) // BITS  # words of planes for a vector of sets; longer sequences are left unproved
STRAGGLERS = 6
LAST = 16 * 256  # the key of sets that do not fit, after 16 lengths by 256 smallest moves
Rules = tuple[bool, bool, bool]  # nim values (not outcomes only), sink, misère


@helper
def _extend(
    planes: Words, extent: Extent, start: int, top: int, taps: Words, moves: tuple[int, int, Vec], size: int,
    least: Vec, rules: Rules,
) -> int:  # fmt: skip
    """Fill the words from `start` on, in `top` planes or as many more as it takes. Return their number."""
    (origin, stride, words), (count, near, sieve), (nim, sink, misere) = extent, moves, rules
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
            if value == size:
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
def _prove_vector(
    items: NDArray[np.int32], offsets: Integers, index: Vec, real: Vec, planes: Words, room: Extent,
    scratch: Words, rules: Rules, patience: int, words: int, floor: int, known: bool, out: Integers,
) -> tuple[Vec, int]:  # fmt: skip
    """Prove all but `patience` of the sets in `index`. Return the lanes left, and the words it took."""
    (origin, stride, most), nim = room, rules[0]
    taps = scratch[PROBES:]
    first = simd.gather(offsets, index)
    size = simd.gather(offsets, index + 1) - first
    least, window = simd.gather(items, first), simd.largest(simd.gather(items, first + size - 1))
    moves = set_taps(items, first, size, taps)
    outcome_period = outcome_start = period = start = simd.fill(index, 0)
    if known:
        outcome_period, outcome_start = simd.gather(out[0], index), simd.gather(out[1], index)
        words = max(floor, _expected(simd.largest(outcome_period + outcome_start), window))
    filled, top, words = 0, 1, min(most, max(words, _expected(window, window)))
    size_most = simd.largest(size)
    while True:
        extent = origin, stride, words
        top = _extend(planes, extent, filled, top, taps, moves, size_most, least, rules)
        longest = BITS * words if words == most else max(2 * window, BITS * 3 // 8 * words)
        for upper in range(2 if nim else 1):
            if upper:  # the nim period is a multiple of the outcome period, and most often the same
                lanes = (outcome_period != 0) & (period == 0)
                since = agreement(planes, extent, (1, top - 1), outcome_period, outcome_start, lanes)
                same = lanes & (since + outcome_period + window <= BITS * words)
                period, start = simd.where(same, outcome_period, period), simd.where(same, since, start)
                lanes &= ~same & (outcome_start + outcome_period * 2 + window <= BITS * words)
            else:
                lanes = real & (outcome_period == 0)
            if simd.some(lanes):
                found, since = search(planes, extent, (0, top - 1 if upper else 1), window, longest, lanes, scratch)
                if upper:
                    period, start = period | found, simd.where(lanes, since, start)
                else:
                    outcome_period, outcome_start = outcome_period | found, outcome_start | since
        left = real & ((period if nim else outcome_period) == 0)
        if simd.popcount(simd.bits(left)) <= patience or words == most:
            break
        filled, words = words, min(most, words + (words + 1) // 2)
    proved = real & ~left
    if not known:
        simd.scatter(out[0], index, outcome_period, proved)
        simd.scatter(out[1], index, outcome_start, proved)
        simd.scatter(out[2], index, count_last(planes, extent, outcome_period), proved)
    if nim:
        simd.scatter(out[3], index, period, proved)
        simd.scatter(out[4], index, start, proved)
        simd.scatter(out[5], index, _max_value(planes, extent, top), proved)
    return left, words


@kernel
def _prove(
    items: NDArray[np.int32], offsets: Integers, queue: Words, planes: Words, room: Extent, scratch: Words,
    rules: Rules, known: bool, out: Integers,
) -> None:  # fmt: skip
    count, floor = len(queue) - LANES, 1
    while count:
        left, words = 0, floor
        for i in range(0, count, LANES):
            index = simd.load(queue, i)
            real = simd.lane_numbers(index) < count - i
            index = simd.where(real, index, queue[i])
            patience = STRAGGLERS if count - i >= LANES else 0
            lanes, took = _prove_vector(
                items, offsets, index, real, planes, room, scratch, rules, patience, words, floor, known, out
            )
            words = max(floor, took * 3 // 4)
            if took < room[2]:
                simd.pack(queue, left, index, lanes)
                left += simd.popcount(simd.bits(lanes))
        count, floor = left, floor + 1


@kernel
def _queue(items: NDArray[np.int32], offsets: Integers, out: Integers) -> tuple[Words, int, int]:
    """Sort the sets that fit by expected length and smallest move. Also return their largest size and move."""
    count = len(offsets) - 1
    keys, starts = np.empty(count, np.uint16), np.zeros(LAST + 2, np.int64)
    most = window = 1
    for i in range(count):
        size, last = offsets[i + 1] - offsets[i], items[offsets[i + 1] - 1]
        keys[i] = LAST
        if size <= MOST_MOVES and last <= LARGEST_MOVE and out[0, i] + out[1, i] <= MOST_HEAPS:
            words = _expected(out[0, i] + out[1, i], last) if out[0, i] else 0
            keys[i] = min(words if words < 8 else words // 4 + 6, 15) * 256 + min(items[offsets[i]], 256) - 1
            most, window = max(most, size), max(window, last)
        starts[keys[i] + 1] += 1
    for key in range(LAST + 1):
        starts[key + 1] += starts[key]
    queue, fit = np.empty(count + LANES, WORD), starts[LAST]
    for i in range(count):
        queue[starts[keys[i]]] = i
        starts[keys[i]] += 1
    return queue[: fit + LANES], most, window


def prove(
    items: NDArray[np.int32], offsets: Integers, rules: Rules, heaps: int, outcomes: Integers | None = None
) -> Integers:
    """Return rows of outcome period (0 if none came soon), outcome preperiod and P-count.

    For nim values, rows of period, preperiod and largest value follow.
    """
    nim, sink, misere = rules
    out = np.zeros((6 if nim else 3, len(offsets) - 1), np.int64)
    if outcomes is not None:
        out[:3] = outcomes
    queue, size, window = _queue(items, offsets, out)
    stride, before = (size + 1 if nim else 1) * LANES, window // BITS + 2
    words = min(MEMORY // stride, MOST_HEAPS // BITS, heaps // BITS + 1)
    planes = simd.aligned((before + words) * stride, WORD)
    finished = planes[: before * stride].reshape(before, -1, LANES)
    finished[:] = 0
    if sink:
        finished[:, int(misere) : misere + 1] = ~WORD(0)
    scratch = simd.aligned(PROBES + size * before * TAP, WORD)
    _prove(
        items,
        offsets,
        queue,
        planes,
        (before * stride, stride, words),
        scratch,
        rules,
        outcomes is not None,
        out,
    )
    return out
