"""Outcome periods of sets with moves up to 64, one set at a time, for processors whose registers hold only two words.

The walk from one P-position to the next is that of `hops`. Lanes must go round the period several times, for they
remember one state each. Here every state is noted in a hash table, so the walk ends at about its first repeat.
"""

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers, Periods

MOST_HOPS = 1 << 13
_SLOT_BITS = 12
_TOP, _SCRAMBLE = np.uint64(1 << 63), np.uint64(0x9E3779B97F4A7C15)
_NO_STATE = ~np.uint64(0)  # a true one lacks the bits of the moves


@helper
def _walk(mask: np.uint64, states: NDArray[np.uint64], places: Integers, seen: NDArray[np.uint16]) -> tuple[int, int]:
    """Note the place of each P-position until a state comes again. Return the two hops that led to it, or 0 twice.

    Bit k of a state says that no move from the heap k + 1 further on leads to a P-position so far.
    """
    state, place = ~mask, 0
    for hop in range(MOST_HOPS):
        slot = state * _SCRAMBLE >> np.uint64(64 - _SLOT_BITS)
        earlier = seen[slot]  # if another set left it there, its state has been wiped since
        places[hop] = place
        if states[earlier] == state:
            states[:hop] = _NO_STATE
            return int(earlier), hop
        states[hop], seen[slot] = state, hop
        skipped = simd.trailing_zeros(state | _TOP)
        place += skipped + 1 + (state == 0)
        state = np.uint64(np.int64(state >> np.uint64(1) | _TOP) >> skipped) & ~mask  # this shift brings in ones
    states[:] = _NO_STATE
    return 0, 0


@helper
def _preperiod(places: Integers, start: int, hops: int, lead: int) -> int:
    """Go back from the repeated state to the last gap that differs from the one a period later."""
    while start and places[start] - places[start - 1] == places[start + hops] - places[start + hops - 1]:
        start -= 1
    gap = places[start] - places[start - 1] - 1 if start else lead
    later_gap = places[start + hops] - places[start + hops - 1] - 1
    return lead + places[start] - min(gap, later_gap)


@kernel
def _prove(masks: NDArray[np.uint64], sink: bool, misere: bool, out: NDArray[np.int64]) -> None:
    states, places = np.full(MOST_HOPS, _NO_STATE), np.empty(MOST_HOPS, np.int64)
    seen = np.zeros(1 << _SLOT_BITS, np.uint16)
    for i, mask in enumerate(masks):
        start, stop = _walk(mask, states, places, seen)
        if not stop:
            continue
        # Every rule gives the normal wall outcomes, after a lead of N-positions (a P-position first, in one).
        if sink:
            lead = 1 if misere else 65 - simd.leading_zeros(mask)
        else:
            lead = simd.trailing_zeros(mask) + 1 if misere else 0
        preperiod = _preperiod(places, start, stop - start, lead)
        if sink and not misere and preperiod == 1:
            preperiod = 0
        out[0, i], out[1, i], out[2, i] = places[stop] - places[start], preperiod, stop - start


def prove(masks: NDArray[np.uint64], sink: bool, misere: bool) -> Periods:
    """Return the cycles of the outcomes, but for those that did not come soon. Bit s - 1 of a mask is the move s."""
    out = np.zeros((3, len(masks)), np.int64)
    _prove(masks, sink, misere, out)
    return Periods(*out)
