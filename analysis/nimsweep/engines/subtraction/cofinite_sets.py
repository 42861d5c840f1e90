"""Periods of all-but sets: the differences of the values are periodic, and add up to the saltus."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nimsweep.batch import Array, Lists
from nimsweep.engines import long_search
from nimsweep.engines.base import Progress
from nimsweep.kernels.lazy import all_but, cycles
from nimsweep.kernels.records import Periods, Rules

# Measured on sets of one to three excluded moves of up to 10^6, and on 1..1000.
_A_SET_NIM, _A_SET_OUTCOME = 1.6e-4, 2.7e-5  # seconds in Python
_A_HEAP, _AN_EXCLUDED_MOVE = 1.5e-8, 4e-9  # seconds for each heap computed
_WINDOWS_NIM, _WINDOWS_OUTCOME = 10, 1.3  # heaps computed, over all the passes of a proof


def _values(excluded: Array, rules: Rules) -> Iterator[Array]:
    return all_but.nim_values(excluded, rules.sink, rules.misere)


def blocks(excluded: Array, rules: Rules) -> Iterator[Array]:
    return (block if rules.nim else np.minimum(block, 1) for block in _values(excluded, rules))


def prove(sets: Lists, rules: Rules, budget: int, progress: Progress | None = None) -> Periods:
    """Return the periods of the sets that leave out these moves."""
    found = Periods.unproved(len(sets))
    for row, moves in enumerate(np.split(sets.items, sets.offsets[1:-1])):
        window = all_but.window(int(moves[-1]))
        values = cycles.Reader(_values(moves, rules))
        if window < budget:  # 0 is an option for ever well within the first window
            found.put(row, outcome_period=1, outcome_preperiod=np.flatnonzero(values.read(window) == 0)[-1] + 1)
        if not rules.nim:
            continue
        differences = partial(all_but.differences, moves, rules.sink, rules.misere)
        if cycle := long_search.prove(("all but", moves.tolist(), rules), differences, window, budget, progress):
            values.skip(cycle.preperiod)
            before = values.read(1)[0]
            values.skip(cycle.period - 1)
            found.put(row, period=cycle.period, preperiod=cycle.preperiod, saltus=values.read(1)[0] - before)
    return found


def expected_seconds(sets: Lists, nim: bool, budget: int) -> Array:
    """Return the time to prove each set. A long period, which sets of many excluded moves can have, is not foreseen."""
    heaps = np.minimum(budget, (_WINDOWS_NIM if nim else _WINDOWS_OUTCOME) * (4.0 * sets.last + 8))
    return np.asarray((_A_SET_NIM if nim else _A_SET_OUTCOME) + heaps * (_A_HEAP + _AN_EXCLUDED_MOVE * sets.sizes))
