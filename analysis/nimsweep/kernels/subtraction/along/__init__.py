"""Prove the periods of sets one at a time, going along the heaps on bit planes.

Plane 0, the P-positions, grows until its last window has occurred before. Then the other planes catch up. Their
period is a multiple of that of the outcomes, and nearly always the same, so that is tried first. A guess is only
ever a place to look: the whole window is compared. The lead lies before the origin of the planes.
"""

import numpy as np

from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers, Periods, Rules, Sets
from nimsweep.kernels.subtraction.along import one_plane, search, symmetric
from nimsweep.kernels.subtraction.along.one_plane import BLOCK, Moves, move
from nimsweep.kernels.subtraction.along.planes import (
    MOST_MOVES,
    Planes,
    count_for,
    empty,
    fill_higher_planes,
    fill_plane_0,
)
from nimsweep.kernels.subtraction.along.search import Cycle, Sequence
from nimsweep.kernels.subtraction.lead import lead_of
from nimsweep.kernels.subtraction.returns import is_symmetric

FIRST_MEMORY, MEMORY = 1 << 18, 1 << 23  # words for all planes: few at first, as fresh memory is slow
GUESSED_MOVES = 3  # the period of so few moves nearly always divides the sum of two
MOST_SHIFTS = 1 << 29  # words times moves, so that no set takes more than seconds


@helper
def _sequence(planes: Planes, lead: int, length: int, window: int) -> Sequence:
    first = 64 * planes.origin
    return Sequence(planes.words, first - lead, first + 64 * length, 64 * planes.stride, window)


@helper
def _words_for(heaps: int) -> int:
    """Return a whole number of blocks, which have eight words."""
    return (heaps + BLOCK - 1) // BLOCK * 8


@helper
def _longer(planes: Planes, length: int, share: int) -> int:
    """Grow by a block and by 1/share."""
    return min(planes.room, length + 8 + (length // share & -8))


@helper
def _sum_as_period(sequence: Sequence, moves: Moves) -> int:
    """Return the least period if a sum of two moves proves to be a period, and else 0."""
    for i in range(moves.first, moves.stop):
        for j in range(moves.first, i):
            guess = move(moves, i) + move(moves, j)
            if search.is_copied_at(sequence, 1, guess):
                return search.nearest_copy(sequence, 1, guess // 2) or guess
    return 0


@helper
def _prove_outcomes(planes: Planes, moves: Moves, lead: int) -> tuple[Cycle, int]:
    """Also return how many words were filled. Likely periods are tried often, and all others now and then."""
    window, guessing = move(moves, moves.stop - 1), 1 < moves.stop - moves.first <= GUESSED_MOVES
    filled, length = 0, min(planes.room, _words_for(3 * window))
    full_search = min(planes.room, 8 * length if guessing else length)
    while filled < length:
        fill_plane_0(planes, moves, filled, length)
        sequence = _sequence(planes, lead, length, window)
        period = _sum_as_period(sequence, moves) if guessing else 0
        if not period and length >= full_search:
            period, full_search = search.nearest_copy(sequence, 1, 64 * length + lead), min(planes.room, 2 * length)
        elif not guessing:
            period = search.nearest_copy(sequence, 1, 2 * window)
        if period:
            return Cycle(period, search.preperiod(sequence, 0, 1, period, 0)), length
        filled, length = length, _longer(planes, length, 8 if guessing else 3)
    return Cycle(0, 0), length


@helper
def _wait_for_return(planes: Planes, moves: Moves) -> tuple[Cycle, int]:
    """Prove the outcome period of a symmetric set. Also return how many words were filled."""
    window = move(moves, moves.stop - 1)
    first = p_position = window if planes.words[planes.origin - 1] else 0  # after a sink that is a P-position
    filled, length = 0, min(planes.room, _words_for(2 * window))
    while filled < length:
        fill_plane_0(planes, moves, filled, length)
        p_position, ended = symmetric.scan(planes, filled, length, window, p_position)
        if ended:
            return Cycle(p_position + window + 1 - first, 0), length
        filled, length = length, _longer(planes, length, 12)
    return Cycle(0, 0), length


@helper
def _prove_values(planes: Planes, moves: Moves, lead: int, outcome: Cycle, zeros_filled: int) -> tuple[Cycle, int]:
    """Also return the largest value."""
    window = move(moves, moves.stop - 1)
    filled, length = 0, min(planes.room, _words_for(outcome.preperiod + outcome.period + window))
    largest = 0
    while filled < length:
        if zeros_filled < length:
            fill_plane_0(planes, moves, zeros_filled, length)
            zeros_filled = length
        largest = fill_higher_planes(planes, moves, lead == 0, filled, length, largest)
        sequence, period = _sequence(planes, lead, length, window), outcome.period
        heaps = sequence.end - sequence.first
        start = search.preperiod(sequence, 1, largest, period, outcome.preperiod)
        if start + period + window <= heaps:
            return Cycle(period, start), largest
        if outcome.preperiod + 2 * period + window <= heaps:
            period = search.nearest_copy(sequence, largest, heaps - window - outcome.preperiod)
            if period:
                return Cycle(period, search.preperiod(sequence, 1, largest, period, outcome.preperiod)), largest
        filled, length = length, _longer(planes, length, 3)
    return Cycle(0, 0), 0


@helper
def _flip_lead(planes: Planes, heaps: int) -> None:
    """Give the lead the value 1, as in misère play with the wall, or take it away again."""
    origin = planes.origin + planes.stride
    for word in range(origin - (heaps >> 6), origin):
        planes.words[word] = ~planes.words[word]
    planes.words[origin - (heaps >> 6) - 1] ^= ~(~np.uint64(0) >> np.uint64(heaps & 63))


@helper
def _prove_row(sets: Sets, row: int, planes: Planes, rules: Rules, found: Periods) -> None:
    moves = one_plane.moves_of(sets, row)
    lead = lead_of(rules, move(moves, moves.first))
    outcome, filled = Cycle(found.outcome_period[row], found.outcome_preperiod[row]), 0
    if not outcome.period:
        if move(moves, moves.stop - 1) >= symmetric.LEAST_WINDOW and is_symmetric(sets, row):
            outcome, filled = _wait_for_return(planes, moves)
        else:
            outcome, filled = _prove_outcomes(planes, moves, lead)
        end = 64 * (planes.origin + filled)
        found.outcome_period[row], found.outcome_preperiod[row] = outcome
        found.p_count[row] = search.ones_between(planes.words, end - outcome.period, end)
    if outcome.period and rules.nim and moves.stop - moves.first <= MOST_MOVES:
        if rules.misere and not rules.sink:
            _flip_lead(planes, lead)
        cycle, found.max_value[row] = _prove_values(planes, moves, lead, outcome, filled)
        found.period[row], found.preperiod[row] = cycle
        if rules.misere and not rules.sink:
            _flip_lead(planes, lead)


@kernel
def _prove(sets: Sets, rows: Integers, planes: Planes, rules: Rules, found: Periods) -> None:
    for row in rows:
        _prove_row(sets, row, planes, rules, found)


def prove(sets: Sets, rows: Integers, rules: Rules, heaps: int, found: Periods) -> Integers:
    """Fill in the cycles of these rows that come within about `heaps`. Return the rows that did not get so far."""
    sizes, periods = sets.offsets[rows + 1] - sets.offsets[rows], found.period if rules.nim else found.outcome_period
    size, window = int(sizes.max()), int(sets.items[sets.offsets[rows + 1] - 1].max())
    count = count_for(min(size, MOST_MOVES), rules.nim)
    too_many_moves = rows[sizes > MOST_MOVES] if rules.nim else rows[:0]
    for memory in (FIRST_MEMORY, MEMORY):
        room = min(memory // count, MOST_SHIFTS // size, heaps // 64 + 8) & -8
        planes = empty(count, room, window)
        if rules.sink and (rules.nim or not rules.misere):  # every heap up to 0 is finished
            origin = planes.origin + planes.stride if rules.misere else planes.origin
            planes.words[origin - window // 64 - 1 : origin] = ~np.uint64(0)
        _prove(sets, rows, planes, rules, found)
        rows = rows[periods[rows] == 0]
        if 64 * room >= heaps or not len(rows):
            return too_many_moves[found.outcome_period[too_many_moves] != 0]
    return rows
