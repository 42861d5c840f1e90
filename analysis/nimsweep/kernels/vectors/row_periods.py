"""Prove the periods of the rows of a board from its first columns.

Row y is decided by a window of the last columns of the rows up to y. So if the last window has occurred before, in all
of these rows at one distance, they repeat for good. That distance is a multiple of the one for the rows below, and the
Z-function of the row, read backwards, finds it in linear time. The row's own period divides it.

Where the values grow with x, as in Wythoff's game, `slope` is 1, and it is G(x, y) - x that repeats.
"""

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels.jit import helper, kernel, routine
from nimsweep.kernels.records import Integers, Periods

Values = NDArray[np.int32]
_ANY_VALUE = 2**31


@helper
def _term(row: Values, x: int, slope: int, cap: int) -> int:
    return min(int(row[x]), cap) - slope * x


@routine
def _return(row: Values, slope: int, window: int, step: int, farthest: int, matches: Integers) -> int:
    """Return the least multiple of `step`, up to `farthest`, at which the last window occurred before, or else 0.

    matches[d] becomes the number of last terms that are the same as those d before them.
    """
    last = len(row) - 1
    left = 0
    right = 0
    for distance in range(1, farthest + 1):
        length = min(right - distance, matches[distance - left]) if distance < right else 0
        while distance + length <= last and row[last - length] - row[last - length - distance] == slope * distance:
            length += 1
        matches[distance] = length
        if distance + length > right:
            left, right = distance, distance + length
        if length >= window and distance % step == 0:
            return distance
    return 0


@routine
def _least(row: Values, slope: int, cap: int, start: int, cycle: int) -> tuple[int, int]:
    """Return the least preperiod and period of the terms, which repeat every `cycle` from `start` on."""
    period = cycle
    for divisor in range(1, cycle // 2 + 1):
        if cycle % divisor == 0:
            x = start + divisor
            while x < start + cycle and _term(row, x, slope, cap) == _term(row, x - divisor, slope, cap):
                x += 1
            if x == start + cycle:
                period = divisor
                break
    while start and _term(row, start - 1, slope, cap) == _term(row, start - 1 + period, slope, cap):
        start -= 1
    return start, period


@kernel
def _prove(table: Values, windows: Integers, slope: int, matches: Integers, found: Periods) -> int:
    width = table.shape[1]
    start = 0  # all the rows so far repeat from here,
    cycle = 1  # at this distance
    for y in range(len(table)):
        row = table[y]
        cycle = _return(row, slope, windows[y], cycle, width - start - windows[y], matches)
        if not cycle:
            return y
        start = max(start, width - cycle - matches[cycle])
        preperiod, period = _least(row, slope, _ANY_VALUE, start, cycle)
        found.preperiod[y] = preperiod
        found.period[y] = period
        found.saltus[y] = slope * period
        past_p_positions = 0
        for x in range(preperiod + period):
            found.max_value[y] = max(found.max_value[y], row[x])
            if row[x] == 0:
                past_p_positions = x + 1
        if slope:  # the values grow, so the P-positions come to an end
            found.outcome_preperiod[y] = past_p_positions
            found.outcome_period[y] = 1
        else:
            preperiod, period = _least(row, 0, 1, preperiod, period)
            found.outcome_preperiod[y] = preperiod
            found.outcome_period[y] = period
            for x in range(preperiod, preperiod + period):
                found.p_count[y] += row[x] == 0
    return len(table)


def prove(table: Values, windows: Integers, slope: int) -> tuple[Periods, int]:
    """Return the periods of the rows of a table [y, x], and how many are proved, which are the lowest.

    `windows` has the number of columns that decide each row. It may not fall from one row to the next.
    """
    found = Periods.unproved(len(table))
    return found, _prove(np.ascontiguousarray(table), windows, slope, np.empty(table.shape[1] + 1, np.int64), found)
