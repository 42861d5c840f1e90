"""Nim periods of sets with moves up to 64, a heap a step, with a set in each 8-bit or 16-bit lane.

A value v is held as 1 << v. So the options of a heap are ORed together, and their mex is the lowest bit that is not
set. The outcome period is known beforehand, and is nearly always the nim period too. So each value is compared with
the one that period before it, and a window of matches is the proof. The sets are sorted by that period, so that one
load serves many lanes. A lane that takes long is searched for multiples of the period. When a lane is done, the
next set takes it over.

The values lie in a ring: that of lane i at time t is `ring[t % RING * lanes + i]`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers, Periods, Rules
from nimsweep.kernels.simd import Vec
from nimsweep.kernels.subtraction.lead import lead_of

Items = NDArray[np.unsignedinteger]
LARGEST_MOVE = 64
ROUND = 32  # heaps between two looks at the lanes
RING = 1 << 13
MOST_HEAPS = RING - 8 * ROUND  # a set that needs more is left unproved
PATIENCE = 6  # windows past two outcome periods, until the first search for a multiple

# The rows of `Lanes.rows`, each a vector.
MATCHES = 0  # heaps in a row that equal those a period before
BELOW_LARGEST = 1  # a bit for each value below the largest so far
WAIT = 2  # rounds until the next search for a multiple
WINDOW, LEAD, PERIOD_LOW, PERIOD_HIGH, KEPT = 3, 4, 5, 6, 7  # KEPT is 0 in a lane that has just been taken over
SET = 8  # up to eight rows: the set as a bit mask
HAS_MOVE = 16  # a row for each move from 1: all ones in the lanes that have it
HAS_PERIOD = HAS_MOVE + LARGEST_MOVE  # a row for each of `Lanes.periods`, likewise
ROWS = HAS_PERIOD + 64


class Waiting(NamedTuple):
    """The sets in the order in which they get a lane."""

    rows: Integers  # of the batch
    masks: NDArray[np.uint64]
    periods: NDArray[np.uint16]  # of the outcomes


class Lanes(NamedTuple):
    ring: Items
    rows: Items
    periods: Integers  # the different outcome periods of the busy lanes
    turn: Integers  # for each lane, the place of its set among those waiting
    began: Integers  # the time of its heap 0


@helper
def _width(lanes: Lanes) -> int:
    return 8 * simd.REGISTER_BYTES // simd.item_bits(lanes.ring)


@helper
def _row(lanes: Lanes, row: int) -> Vec:
    return simd.load_register(lanes.rows, row * _width(lanes))


@helper
def _set_row(lanes: Lanes, row: int, vector: Vec) -> None:
    simd.store(lanes.rows, row * _width(lanes), vector)


@helper
def _cell(lanes: Lanes, row: int, lane: int) -> np.uint64:
    return np.uint64(row * _width(lanes) + lane)


@helper
def _place(lanes: Lanes, time: int) -> int:
    return (time & RING - 1) * _width(lanes)


@helper
def _values(lanes: Lanes, time: int) -> Vec:
    return simd.load_register(lanes.ring, _place(lanes, time))


@helper
def _value_in(lanes: Lanes, lane: int, time: int) -> int:
    return lanes.ring[np.uint64(_place(lanes, time) + lane)]


@helper
def _mex(seen: Vec) -> Vec:
    return ~seen & seen + 1


@helper
def _fill_round(lanes: Lanes, start: int, widest: int) -> None:
    """Four heaps share the loads for each move of 4 or more. `widest` is at least 4."""
    below_largest = _row(lanes, BELOW_LARGEST)
    one, two, three = _row(lanes, HAS_MOVE), _row(lanes, HAS_MOVE + 1), _row(lanes, HAS_MOVE + 2)
    for time in range(start, start + ROUND, 4):
        seen_0 = seen_1 = seen_2 = seen_3 = simd.fill(one, 0)
        a, b, c = _values(lanes, time - widest), _values(lanes, time - widest + 1), _values(lanes, time - widest + 2)
        for move in range(widest, 3, -1):
            has, d = _row(lanes, HAS_MOVE + move - 1), _values(lanes, time - move + 3)
            seen_0, seen_1, seen_2, seen_3 = seen_0 | has & a, seen_1 | has & b, seen_2 | has & c, seen_3 | has & d
            a, b, c = b, c, d
        for i, far in enumerate((seen_0, seen_1, seen_2, seen_3)):
            seen = far | three & a | two & b | one & c
            a, b, c = b, c, _mex(seen)
            simd.store(lanes.ring, _place(lanes, time + i), c)
            below_largest |= c - 1
    _set_row(lanes, BELOW_LARGEST, below_largest)


@helper
def _count_matches(lanes: Lanes, start: int, periods: int) -> Vec:
    matches = simd.lesser(_row(lanes, MATCHES), LARGEST_MOVE + ROUND)
    for time in range(start, start + ROUND, 4):
        before_0 = before_1 = before_2 = before_3 = simd.fill(matches, 0)
        for k in range(periods):
            has, then = _row(lanes, HAS_PERIOD + k), time - lanes.periods[np.uint64(k)]
            before_0, before_1 = before_0 | has & _values(lanes, then), before_1 | has & _values(lanes, then + 1)
            before_2, before_3 = before_2 | has & _values(lanes, then + 2), before_3 | has & _values(lanes, then + 3)
        for i, before in enumerate((before_0, before_1, before_2, before_3)):
            matches = simd.where(_values(lanes, time + i) == before, matches + 1, 0)
    _set_row(lanes, MATCHES, matches)
    return matches


@helper
def _take_over(lanes: Lanes, lane: int, waiting: Waiting, turn: int, time: int, rules: Rules) -> None:
    """The heap at `time` is the first that is not finished; the *lead* comes before it."""
    mask, period = waiting.masks[np.uint64(turn)], np.int64(waiting.periods[np.uint64(turn)])
    bits = simd.item_bits(lanes.rows)
    for part in range(64 // bits):
        lanes.rows[_cell(lanes, SET + part, lane)] = mask >> np.uint64(bits * part)
    window = 64 - simd.leading_zeros(mask)
    lead = lead_of(rules, simd.trailing_zeros(mask) + 1)
    wait = (2 * period + PATIENCE * window) // ROUND + 1
    lanes.rows[_cell(lanes, WINDOW, lane)] = window
    lanes.rows[_cell(lanes, LEAD, lane)] = LARGEST_MOVE if rules.sink else lead
    lanes.rows[_cell(lanes, PERIOD_LOW, lane)] = period & 255
    lanes.rows[_cell(lanes, PERIOD_HIGH, lane)] = period >> 8
    lanes.rows[_cell(lanes, WAIT, lane)] = min(wait, MOST_HEAPS // ROUND)
    lanes.rows[_cell(lanes, KEPT, lane)] = 0
    lanes.turn[np.uint64(lane)], lanes.began[np.uint64(lane)] = turn, time - lead


@helper
def _prepare_new_lanes(lanes: Lanes, time: int, widest: int, misere: bool) -> None:
    """Write out their moves, and put finished heaps or nothing in the window behind them."""
    kept, lead, bits = _row(lanes, KEPT) != 0, _row(lanes, LEAD), simd.item_bits(lanes.rows)
    zero = simd.fill(lead, 0)
    for move in range(1, widest + 1):
        has = _row(lanes, SET + (move - 1) // bits) & 1 << (move - 1) % bits != 0
        _set_row(lanes, HAS_MOVE + move - 1, simd.where(has, ~zero, 0))
        finished = simd.where(lead >= move, zero + (1 + misere), 0)
        simd.store(lanes.ring, _place(lanes, time - move), simd.where(kept, _values(lanes, time - move), finished))
    _set_row(lanes, BELOW_LARGEST, simd.where(kept, _row(lanes, BELOW_LARGEST), 0))
    _set_row(lanes, MATCHES, simd.where(kept, _row(lanes, MATCHES), 0))
    _set_row(lanes, KEPT, ~zero)


@helper
def _list_periods(lanes: Lanes, busy: np.uint64) -> int:
    """Return how many there are."""
    low, high, count = _row(lanes, PERIOD_LOW), _row(lanes, PERIOD_HIGH), 0
    while busy:
        lane = simd.trailing_zeros(busy)
        its_low, its_high = lanes.rows[_cell(lanes, PERIOD_LOW, lane)], lanes.rows[_cell(lanes, PERIOD_HIGH, lane)]
        has = (low == its_low) & (high == its_high)
        _set_row(lanes, HAS_PERIOD + count, simd.where(has, ~simd.fill(low, 0), 0))
        lanes.periods[count] = 256 * np.int64(its_high) + np.int64(its_low)
        busy, count = busy & ~simd.bits(has), count + 1
    return count


@helper
def _matches_of(lanes: Lanes, lane: int, time: int, period: int) -> int:
    """Count the heaps in a row before `time` that equal those a period before."""
    heap, first = time - 1, lanes.began[np.uint64(lane)] + period
    while heap >= first:
        if _value_in(lanes, lane, heap) != _value_in(lanes, lane, heap - period):
            break
        heap -= 1
    return time - 1 - heap


@helper
def _look_at(lanes: Lanes, lane: int, time: int, waiting: Waiting, found: Periods) -> bool:
    """Record the cycle if it is proved. Return whether the lane is done with."""
    turn, heaps = np.uint64(lanes.turn[np.uint64(lane)]), time - lanes.began[np.uint64(lane)]
    row, period = np.uint64(waiting.rows[turn]), np.int64(waiting.periods[turn])
    window = np.int64(lanes.rows[_cell(lanes, WINDOW, lane)])
    matches = min(np.int64(lanes.rows[_cell(lanes, MATCHES, lane)]), heaps - period)
    if matches < window:
        if lanes.rows[_cell(lanes, WAIT, lane)]:
            return False
        while matches < window and found.outcome_preperiod[row] + period + window < heaps:
            period += waiting.periods[turn]
            matches = _matches_of(lanes, lane, time, period)
        if matches < window:
            wait = min(heaps // 2, MOST_HEAPS - heaps) // ROUND
            lanes.rows[_cell(lanes, WAIT, lane)] = max(wait, 1)
            return heaps + ROUND > MOST_HEAPS
    # The value that equals the lane's width is held as 0. That is right only where no larger one can occur.
    largest = simd.popcount(np.uint64(lanes.rows[_cell(lanes, BELOW_LARGEST, lane)]))
    if largest < simd.item_bits(lanes.rows) or largest == simd.popcount(waiting.masks[turn]):
        found.period[row], found.preperiod[row], found.max_value[row] = period, heaps - period - matches, largest
    return True


@kernel
def _prove(waiting: Waiting, widest: int, lanes: Lanes, rules: Rules, found: Periods) -> None:
    one, started, time = np.uint64(1), 0, 0
    busy, every = np.uint64(0), ~np.uint64(0) >> np.uint64(64 - _width(lanes))  # a bit for each lane
    while busy or started < len(waiting.rows):
        while busy != every and started < len(waiting.rows):
            lane = simd.trailing_zeros(~busy)
            _take_over(lanes, lane, waiting, started, time, rules)
            busy, started = busy | one << np.uint64(lane), started + 1
        _prepare_new_lanes(lanes, time, widest, rules.misere)
        _fill_round(lanes, time, widest)
        matches, wait = _count_matches(lanes, time, _list_periods(lanes, busy)), _row(lanes, WAIT) - 1
        _set_row(lanes, WAIT, wait)
        time += ROUND
        due = busy & simd.bits((matches >= _row(lanes, WINDOW)) | (wait == 0))
        while due:
            lane = simd.trailing_zeros(due)
            due &= due - one
            busy ^= np.uint64(_look_at(lanes, lane, time, waiting, found)) << np.uint64(lane)


@kernel
def _line_up(
    masks: NDArray[np.uint64], least_size: int, most_size: int, found: Periods
) -> tuple[Integers, NDArray[np.uint64], NDArray[np.uint16]]:
    """Sort the sets of these sizes whose outcomes are proved soon enough, the longest periods first."""
    keys, starts = np.empty(len(masks), np.uint16), np.zeros(MOST_HEAPS + 2, np.int64)
    for row in range(len(masks)):
        period, size = found.outcome_period[row], simd.popcount(masks[row])
        fits = (least_size <= size) & (size <= most_size) & (period + found.outcome_preperiod[row] < MOST_HEAPS)
        keys[row] = MOST_HEAPS - period if fits else MOST_HEAPS
    for key in keys:
        starts[key + 1] += 1
    for place in range(1, len(starts)):
        starts[place] += starts[place - 1]
    rows, count = np.empty(len(masks), np.int64), starts[MOST_HEAPS]
    for row, key in enumerate(keys):
        rows[np.uint64(starts[key])] = row
        starts[key] += 1
    waiting = Waiting(rows[:count], np.empty(count, np.uint64), np.empty(count, np.uint16))
    for turn, row in enumerate(waiting.rows):
        waiting.masks[turn], waiting.periods[turn] = masks[np.uint64(row)], MOST_HEAPS - keys[np.uint64(row)]
    return waiting.rows, waiting.masks, waiting.periods


def prove(masks: NDArray[np.uint64], widest: int, rules: Rules, found: Periods) -> None:
    """Take the cycles of the outcomes, and fill in those of the values that come soon and stay below 16."""
    for item, least_size, most_size in ((np.uint8, 1, 8), (np.uint16, 9, LARGEST_MOVE)):
        waiting = Waiting(*_line_up(masks, least_size, most_size, found))
        if len(waiting.rows):
            width = simd.REGISTER_BYTES // item().itemsize
            ring, rows = (simd.aligned(count * width, item, np.zeros) for count in (RING, ROWS))
            _prove(waiting, max(widest, 4), Lanes(ring, rows, *np.zeros((3, width), np.int64)), rules, found)
