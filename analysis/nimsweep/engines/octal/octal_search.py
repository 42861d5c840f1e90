"""Compute the values of an octal game until the Guy–Smith bound proves a period, or the budget ends."""

import time
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Array
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.long_search import SavedSearch
from nimsweep.games.octal import NOTHING, ONE_HEAP, TWO_HEAPS, Octal
from nimsweep.games.periods import Period
from nimsweep.inputs import activity, limits
from nimsweep.kernels.lazy import cycles, octal_values
from nimsweep.kernels.records import OctalMoves

_BYTES_A_HEAP = 8  # at most: two for the value, and the rest to list the rare heaps or to search for the period
_FIRST_LOOK = 256  # heaps; the next look for a period is always a quarter further on
_SECONDS_A_STEP = 0.2  # between two reports of progress

# As measured on the games of `make bench`. A mark is one word for one listed part and one heap.
_SECONDS_A_GAME, _SECONDS_A_HEAP, _SECONDS_A_MARK, _SECONDS_A_SQUARED_HEAP = 1e-3, 4e-8, 2e-10, 1e-10
_HEAPS_TO_A_LASTING_MARK = 4  # a mask with more marks still helps, but its rare heaps tend to keep coming
_UNPROBED_HEAPS = 1 << 21
# A mask may show late, so a longer game gets a longer probe: from some hundredths of a second up to two seconds.
_HEAPS_TO_A_PROBED_ONE, _SHORTEST_PROBE, _LONGEST_PROBE = 256, 1 << 14, 1 << 17


class Found(NamedTuple):
    values: Array  # the preperiod and one period at least, or else the whole budget
    cycle: Period | None

    def shifted(self, shift: int, heaps: int) -> Array:
        """Return the first values of the game that has `shift` more heaps of value 0 before these."""
        shifted = np.zeros(heaps, self.values.dtype)
        known = min(heaps, shift + len(self.values))
        shifted[shift:known] = self.values[: max(0, known - shift)]
        if known < heaps:
            assert self.cycle
            shifted[known:] = np.resize(self.values[-self.cycle.period :], heaps - known)
        return shifted


def memory_for(heaps: int) -> Memory:
    return Memory(_BYTES_A_HEAP * heaps, f"holding the values of {heaps:,} heaps")


def moves_of(game: Octal) -> OctalMoves:
    takes, splits = (np.array(game.places(bit), np.int64) for bit in (ONE_HEAP, TWO_HEAPS))
    return OctalMoves(np.array(game.digits, np.int64) & NOTHING, takes, splits)


def least_cycle(terms: Array, known: Period) -> Period:
    """Return the least period and preperiod of terms that have the `known` ones, and reach past its first period."""
    block = terms[known.preperiod : sum(known)]
    period = cycles.find(np.concatenate([block, block]), block)
    breaks = (terms[: known.preperiod] != terms[period : known.preperiod + period])[::-1]
    return Period(known.preperiod - int(breaks.argmax()) if breaks.any() else 0, period)


def period_shown_by(game: Octal, values: Array) -> Period | None:
    """Do as `Octal.period_shown_by`, by one search for a pattern.

    The bound fits just when max(q, 1) + p is at most `middle`: when the values from there on also start at an earlier
    heap other than 0.
    """
    middle = (len(values) - game.last_place) // (2 if game.places(TWO_HEAPS) else 1)
    if middle < 2 or (start := cycles.find(values, values[middle:])) == middle:
        return None
    return least_cycle(values, Period(start, middle - start))


@lru_cache(1000)
def expected_seconds(code: str, heaps: int) -> float:
    """Return the time for the first heaps of a game, or raise `InputError` if that is more than a day.

    It is linear in the heaps under a good mask, and else quadratic. A long game is probed to tell which.
    """
    game = Octal(code=code)
    linear = _SECONDS_A_GAME + _SECONDS_A_HEAP * heaps
    quadratic = _SECONDS_A_SQUARED_HEAP * heaps**2
    if not game.places(TWO_HEAPS):
        return linear
    if heaps < _UNPROBED_HEAPS:
        return linear + quadratic / 4  # as most games have a mask, or end early
    probed = min(max(heaps // _HEAPS_TO_A_PROBED_ONE, _SHORTEST_PROBE), _LONGEST_PROBE)
    probe = octal_values.OctalValues(moves_of(game), probed)
    if period_shown_by(game, probe.extend(probed)):
        return _SECONDS_A_GAME
    marking = _SECONDS_A_MARK * probe.listed * probe.marking.words * heaps
    lasts = probe.marking.mask.bits and _HEAPS_TO_A_LASTING_MARK * probe.listed * probe.marking.words <= probed
    seconds = linear + marking if lasts else quadratic
    activity.refuse_more_than_a_day(
        seconds, f"{heaps:.2g} heaps of the octal game with the standard form {game.standard_form().code}"
    )
    return seconds


def search(game: Octal, budget: int, progress: Progress | None = None) -> Found:
    """Return the values up to a proved period, or else all within the budget.

    The work is saved now and then, and goes on from there.
    """
    if _SECONDS_A_SQUARED_HEAP * budget**2 > limits.DAY:
        expected_seconds(game.code, budget)
    saved = SavedSearch((game.name, game.code, budget))
    sequence = octal_values.OctalValues(moves_of(game), budget, saved.load().get("values"))
    if progress and sequence.heaps:
        progress(sequence.heaps)
    look = min(max(_FIRST_LOOK, sequence.heaps), budget)
    step = 1 << 14
    while True:
        while (before := sequence.heaps) < look:
            began = time.monotonic()
            saved.now_and_then({"values": sequence.extend(min(look, before + step))})
            if time.monotonic() - began > _SECONDS_A_STEP:
                step = step // 2 + 1
            elif sequence.heaps < look:
                step *= 2
            activity.tell(f"{sequence.heaps:,} of at most {budget:,} heaps computed")
            if progress:
                progress(sequence.heaps - before)
        values = sequence.extend(look)
        if (cycle := period_shown_by(game, values)) or look == budget:
            saved.at_the_end({"values": values})
            return Found(values, cycle)
        look = min(look + look // 4, budget)
