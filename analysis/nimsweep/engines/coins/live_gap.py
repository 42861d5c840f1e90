"""The silver dollar with restricted steps in normal play, as the last coin moves out.

Only the last live gap changes, so term n is G(n) ^ c. G is the sequence of the subtraction game, and c is the
nim-sum of G over the other live gaps. The work is that of G, however far out the fixed coins are.
"""

import numpy as np

from nimsweep.batch import Array
from nimsweep.engines.base import Progress
from nimsweep.engines.coins.value_tables import heap_values
from nimsweep.engines.subtraction import finite_sets
from nimsweep.kernels.lazy import coin_rows
from nimsweep.kernels.records import Periods, Rules


def _other_gaps(fixed: Array) -> Array:
    """Return the live gaps of each row but the last: those left of the last fixed coin but one, but three, ..."""
    return np.asarray(np.diff(fixed, prepend=-1)[:, -2::-2] - 1)


def prove(fixed: Array, steps: Array, budget: int, progress: Progress | None) -> Periods:
    """Prove just the rows that `coin_rows.prove` would, given room.

    Each configuration that the fixed coins reach repeats with G, from G's preperiod past its last coin. So the whole
    state recurs at last fixed coin + 1 + preperiod + period + largest step, which must be within the budget.
    """
    found = Periods.unproved(len(fixed))
    room = budget - fixed[:, -1] - 1
    window = int(steps[-1])
    cycle = finite_sets.search(
        steps.astype(np.int32), Rules(nim=True, sink=False, misere=False), int(room.max()), progress
    )
    if not cycle:
        return found
    start, end = cycle.preperiod, cycle.preperiod + cycle.period
    values = heap_values(steps, end)
    gaps = _other_gaps(fixed)
    others = np.bitwise_xor.reduce(values[np.where(gaps < end, gaps, start + (gaps - start) % cycle.period)], axis=1)
    proved = end + window <= room
    for other in np.unique(others[proved]):
        found.put(np.flatnonzero(proved & (others == other)), **coin_rows.cycles_of(values ^ other, start).columns())
    return found


def first_values(fixed: Array, steps: Array, terms: int) -> Array:
    gaps = _other_gaps(fixed)
    values = heap_values(steps, max(terms, gaps.max(initial=0) + 1))
    return np.asarray(values[:terms] ^ np.bitwise_xor.reduce(values[gaps], axis=1, keepdims=True))
