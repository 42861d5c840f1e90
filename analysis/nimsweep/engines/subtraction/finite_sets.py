"""Give each finite subtraction set to the fastest kernel that can prove it.

Kernels with a set in each vector lane go first, and take the many sets with small moves and short sequences. What
they leave goes along the heaps one set at a time: in memory if it fits, and else as a stream.
"""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from nimsweep.batch import Array, Lists, is_constant
from nimsweep.engines import long_search
from nimsweep.engines.base import Progress, Rehearsal
from nimsweep.kernels.lazy import along, dense, hops, plane_sweep, returns, streams, symmetric
from nimsweep.kernels.records import Periods, Rules, Sets
from nimsweep.measures.base import Variant
from nimsweep.sources.masks import Masks, masks_of

if TYPE_CHECKING:
    from nimsweep.kernels.cycles import Cycle
    from nimsweep.kernels.subtraction.along.symmetric import Walk

FEW_SETS = 16  # a batch of fewer does not fill the lanes
FEW_SYMMETRIC_SETS = 16  # fewer are quicker one at a time
SHORT_SYMMETRIC_HEAPS = 1 << 17  # a longer period is worth a walk of its own
WALKED_MOVES = 5  # with fewer, a symmetric period grows only as the square of the largest move
LONG_SYMMETRIC = 128  # with a larger move, a symmetric set would keep the other lanes waiting
FEW_MOVES = 4  # on average; with more, a heap a step beats a plane for each value


def rules_of(nim: bool, variant: Variant) -> Rules:
    return Rules(nim, variant["rule"] == "sink", variant["play"] == "misere")


def _arrays(sets: Lists) -> Sets:
    return Sets(sets.items, sets.offsets)


def _width(sets: Lists) -> int:
    return int(sets.last[0] if is_constant(sets.last) else sets.last.max())


def _unproved(count: int, rules: Rules) -> Periods:
    """Return results with nothing proved yet.

    The three columns of the outcomes come first, and those of the nim values are left out unless asked for.
    """
    return Periods(*np.zeros((6 if rules.nim else 3, count), np.int64))


def _within_a_word(sets: Lists, rules: Rules) -> Periods:
    """Prove what the lanes can of sets whose moves fit one word: first the outcomes, then the nim values."""
    masks = masks_of(sets)
    width = _width(sets)
    found = hops.prove(masks, width, rules.sink, rules.misere)
    if not rules.nim:
        return found
    period, preperiod, max_value = np.zeros((3, len(sets)), np.int64)
    found = found._replace(period=period, preperiod=preperiod, max_value=max_value)
    if sets.sizes.mean() > FEW_MOVES:
        dense.prove(masks, width, rules, found)
    else:
        plane_sweep.prove(_arrays(sets), np.flatnonzero(found.outcome_period), rules, found, outcomes_known=True)
    return found


def _in_lanes(sets: Lists, rules: Rules) -> Periods:
    """Prove what the kernels with a set in each lane can, and leave the period 0 in the other rows."""
    if len(sets) >= FEW_SETS and _width(sets) <= hops.LARGEST_MOVE:
        return _within_a_word(sets, rules)
    found = _unproved(len(sets), rules)
    if len(sets) < FEW_SETS:
        return found
    narrow = np.flatnonzero(sets.last <= hops.LARGEST_MOVE)
    if len(narrow) >= FEW_SETS:
        found.put(narrow, **_within_a_word(sets[narrow], rules).columns())
    fits = (sets.last <= plane_sweep.LARGEST_MOVE) & (sets.sizes <= plane_sweep.MOST_MOVES)
    fits &= (sets.last <= LONG_SYMMETRIC) | ~returns.symmetric(_arrays(sets))
    wider = np.flatnonzero(fits & (sets.last > hops.LARGEST_MOVE))
    if len(wider) >= FEW_SETS:
        plane_sweep.prove(_arrays(sets), wider, rules, found, outcomes_known=False)
    return found


def search(moves: Array, rules: Rules, budget: int, progress: Progress | None = None) -> "Cycle | None":
    """Prove the period of one set in constant memory."""
    blocks = partial(streams.blocks, moves, rules)
    return long_search.prove((moves.tolist(), rules), blocks, int(moves[-1]), budget, progress)


def _walk(moves: Array, budget: int, progress: Progress | None) -> "Walk":
    """Find the outcome period of one symmetric set, in constant memory."""
    saving = long_search.SavedSearch(("symmetric", moves.tolist(), budget))
    walk = symmetric.start(moves)
    if (saved := saving.load()).keys() == set(walk._fields):
        walk = symmetric.Walk(saved.pop("past"), **{name: int(number) for name, number in saved.items()})
    told = 0
    for further in symmetric.steps(moves, walk, budget):
        walk = further
        saving.now_and_then(walk._asdict())
        if progress:
            progress(walk.heaps - told)
            told = walk.heaps
    saving.at_the_end(walk._asdict())
    return walk


def _walk_each(sets: Lists, rows: Array, found: Periods, rules: Rules, budget: int, progress: Progress | None) -> None:
    """Fill in the outcomes of these symmetric sets. Many have short periods, and are not worth a walk of their own."""
    along.prove(_arrays(sets), rows, rules, min(budget, SHORT_SYMMETRIC_HEAPS), found)
    for row in rows[found.outcome_period[rows] == 0].tolist():
        walk = _walk(sets.items[sets.offsets[row] : sets.offsets[row + 1]], budget, progress)
        found.put(row, outcome_period=walk.period, outcome_preperiod=0, p_count=walk.p_count)


def _as_a_stream(moves: Array, row: int, found: Periods, rules: Rules, budget: int, progress: Progress | None) -> None:
    """Fill in one row, in constant memory."""
    if not found.outcome_period[row] and (cycle := search(moves, rules._replace(nim=False), budget, progress)):
        found.put(row, outcome_period=cycle.period, outcome_preperiod=cycle.preperiod, p_count=cycle.zeros)
    if found.outcome_period[row] and rules.nim and (cycle := search(moves, rules, budget, progress)):
        found.put(row, period=cycle.period, preperiod=cycle.preperiod, max_value=cycle.largest)


def _finish(sets: Lists, rows: Array, found: Periods, rules: Rules, budget: int, progress: Progress | None) -> None:
    """Fill in what the lanes left open in these rows.

    The outcomes of symmetric sets need no search. Many of them hop side by side in `returns`, and a wide one that is
    still open is walked by itself. All other rows go along the heaps.
    """
    is_symmetric = returns.symmetric(_arrays(sets))[rows]
    hopping = is_symmetric & (found.outcome_period[rows] == 0) & (sets.last[rows] <= returns.QUICKEST_UP_TO)
    if np.count_nonzero(hopping) >= FEW_SYMMETRIC_SETS:
        returns.prove(_arrays(sets), rows[hopping], budget, found)
    if not rules.nim:
        is_open = found.outcome_period[rows] == 0
        walking = (
            is_open & is_symmetric & (sets.sizes[rows] >= WALKED_MOVES) & (sets.last[rows] >= symmetric.LEAST_WINDOW)
        )
        if walking.any():
            _walk_each(sets, rows[walking], found, rules, budget, progress)
        rows = rows[is_open & ~walking]
    if not len(rows):
        return
    for row in along.prove(_arrays(sets), rows, rules, budget, found).tolist():
        _as_a_stream(sets.items[sets.offsets[row] : sets.offsets[row + 1]], row, found, rules, budget, progress)


def prove(sets: Lists, rules: Rules, budget: int, progress: Progress | None = None) -> Periods:
    """Return the periods of these sets.

    A set is proved just when preperiod + period + largest move <= budget, whichever kernel ran it.
    """
    found = _in_lanes(sets, rules)
    period = found.period if rules.nim else found.outcome_period
    preperiod = found.preperiod if rules.nim else found.outcome_preperiod
    if not period.min():
        rows = np.flatnonzero(period == 0)
        if isinstance(sets, Masks):  # which are written out as lists only for these rows
            rest = found.take(rows)
            _finish(sets[rows], np.arange(len(rows)), rest, rules, budget, progress)
            found.put(rows, **rest.columns())
        else:
            _finish(sets, rows, found, rules, budget, progress)
    if period.max() + preperiod.max() + _width(sets) > budget:
        period[period + preperiod + sets.last > budget] = 0
    return found


def _rehearse(kernel: str, width: int) -> None:
    sets = Lists.of([[1]])
    rows = np.arange(1)
    rules = Rules(True, False, False)
    masks = np.ones(1, np.uint64)
    found = _unproved(1, rules)
    if kernel == "along":
        along.prove(_arrays(sets), rows, rules, 1, found)
    elif kernel == "plane_sweep":
        plane_sweep.prove(_arrays(sets), rows, rules, found, outcomes_known=False)
    elif kernel == "dense":
        dense.prove(masks, width, rules, found)
    else:
        hops.prove(masks, width, False, False)


def rehearsals(sample: Lists, nim: bool) -> list[Rehearsal]:
    """Return a call for each kernel that many sets like these will need. Wide ones nearly always leave some over."""
    narrow = sample.last <= hops.LARGEST_MOVE
    fits = (sample.last <= plane_sweep.LARGEST_MOVE) & (sample.sizes <= plane_sweep.MOST_MOVES)
    values_in_a_word = nim and narrow.any()
    many_moves = values_in_a_word and sample.sizes[narrow].mean() > FEW_MOVES
    needed = {
        "along": not narrow.all(),
        "plane_sweep": (fits & ~narrow).any() or (values_in_a_word and not many_moves),
        "dense": many_moves,
        "hops": narrow.any(),
    }
    width = min(_width(sample), hops.LARGEST_MOVE)
    return [partial(_rehearse, kernel, width) for kernel in needed if needed[kernel]]
