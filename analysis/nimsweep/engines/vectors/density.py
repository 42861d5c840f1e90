"""The P-positions and the largest value on every board of a game, from one pass that holds no table of values."""

from math import isqrt

import numpy as np

from nimsweep.batch import Array, Batch
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.vectors.tables import TableEngine, sets_of, subtraction_seconds, wythoff_seconds
from nimsweep.inputs import activity, memory
from nimsweep.kernels.lazy import diagonals, queens
from nimsweep.measures.base import Variant
from nimsweep.measures.vectors import VectorDensity

_A_CUT = 6e-9  # seconds, for each diagonal that crosses the edge of a smaller board
_A_FORMULA = 1e-6


class SubtractionCounts(TableEngine[VectorDensity]):
    @property
    def _bounds(self) -> tuple[int, ...]:
        return (self.measure.board[-1],) * self.measure.heaps

    def cost(self, inputs: Batch) -> Array:
        measure = self.measure
        cuts = float((np.array(measure.board[:-1], float) ** (measure.heaps - 1)).sum())
        seconds = subtraction_seconds(inputs["size"], self._bounds, measure.nim) + _A_CUT * cuts
        activity.refuse_more_than_a_day(seconds.max(), f"a board of side {measure.board[-1]:,}")
        return np.asarray(seconds)

    def memory(self, inputs: Batch) -> Memory:
        needed = diagonals.bytes_needed(sets_of(inputs, self.measure.heaps), self._bounds, self.measure.nim)
        return Memory(needed, f"holding all that a move can reach, on a board of side {self.measure.board[-1]:,},")

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        measure = self.measure
        memory.require(*self.memory(inputs))
        sides = np.array(measure.board, np.int64)
        misere = variant["play"] == "misere"
        counts = diagonals.counts(sets_of(inputs, measure.heaps), sides, measure.nim, misere, progress)
        return measure.rows_from(inputs, variant, counts.p_count, counts.max_value)


def wythoff_p_count(side: int, misere: bool) -> int:
    """Count (0, 0) and both ways of each pair whose larger heap ⌊φ²n⌋ is below the side. There are ⌊side / φ²⌋.

    Misère play has other P-positions only where both heaps are below 3, and as many.

    >>> wythoff_p_count(800, misere=False)
    611
    """
    if misere and side < 3:
        return 2 * (side - 1)
    return 1 + 2 * ((3 * side - isqrt(5 * side**2) - 1) // 2)


class WythoffCounts(TableEngine[VectorDensity]):
    def compiled(self) -> bool:
        return self.measure.nim

    def cost(self, inputs: Batch) -> Array:
        side = self.measure.board[-1]
        seconds = _A_FORMULA * len(self.measure.board) + self.measure.nim * wythoff_seconds(side, side)
        activity.refuse_more_than_a_day(seconds, f"the largest value on a board of side {side:,}, unlike its outcomes,")
        return np.full(inputs.size, seconds)

    def memory(self, inputs: Batch) -> Memory:
        if not self.measure.nim:
            return Memory()
        side = self.measure.board[-1]
        return Memory(queens.bytes_needed(side, side), f"a board of side {side:,} without `values: outcome`")

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        sides = self.measure.board
        misere = variant["play"] == "misere"
        p_counts = np.array([wythoff_p_count(side, misere) for side in sides])
        largest = None
        if self.measure.nim:
            memory.require(*self.memory(inputs))
            largest = np.tile(queens.largest_values(sides[-1], misere, progress)[np.array(sides) - 1], inputs.size)
        return self.measure.rows_from(inputs, variant, np.tile(p_counts, inputs.size), largest)
