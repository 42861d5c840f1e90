"""The values of the built-in games on a box of positions, with the time and the memory that they take."""

from math import prod
from typing import TypeVar

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Progress
from nimsweep.engines.lookup import plain_path
from nimsweep.games import wythoff
from nimsweep.inputs import memory
from nimsweep.kernels.lazy import diagonals, queens
from nimsweep.kernels.records import VectorSets
from nimsweep.measures.base import Variant
from nimsweep.measures.vectors import VectorMeasure
from nimsweep.sources.vectors import coordinates_of

V = TypeVar("V", bound=VectorMeasure)
Bounds = tuple[int, ...]  # each heap is below its own
BYTES_A_VALUE = 4
# Measured seconds.
_A_DIAGONAL, _A_MOVE_ON_A_VECTOR = 1e-8, 2e-9
_A_QUEEN, _A_VECTOR_OF_VALUES = 8e-9, 2e-9


def sets_of(inputs: Batch, heaps: int) -> VectorSets:
    return VectorSets(coordinates_of(inputs["moves"], heaps), np.asarray(inputs["moves"].offsets, np.int64))


def subtraction_seconds(sizes: Array, bounds: Bounds, nim: bool) -> Array:
    """Return the time to solve a box, for sets of these sizes. Many moves give far fewer values than they might."""
    width, height, *later = bounds
    planes = 1 + np.minimum(sizes, 2 * np.sqrt(sizes)) if nim else 1
    count = float(width + height) * prod(later)
    vectors = count + prod(map(float, bounds)) / 512
    return np.asarray(_A_DIAGONAL * count + _A_MOVE_ON_A_VECTOR * vectors * sizes * planes)


def subtraction_bytes(moves: Array, bounds: Bounds, nim: bool) -> int:
    return BYTES_A_VALUE * prod(bounds) + diagonals.bytes_needed(
        VectorSets(moves, np.array([0, len(moves)])), bounds, nim
    )


def subtraction_table(moves: Array, bounds: Bounds, nim: bool, misere: bool, progress: Progress | None = None) -> Array:
    """Return the values as [..., y, x], or without `nim` 0 for P and 1 for N."""
    memory.require(subtraction_bytes(moves, bounds, nim), f"holding the values of {prod(bounds):,} positions")
    return diagonals.values(moves, bounds, nim, misere, progress)


def wythoff_seconds(width: int, height: int) -> float:
    solved = height * (max(width, height) - height / 2)
    return solved * (_A_QUEEN + _A_VECTOR_OF_VALUES * height / 512)


def wythoff_bytes(width: int, height: int) -> int:
    return BYTES_A_VALUE * max(width, height) * height + queens.bytes_needed(max(width, height), height)


def wythoff_table(bounds: Bounds, nim: bool, misere: bool, progress: Progress | None = None) -> Array:
    """Return the values as [y, x], or without `nim` 0 for P and 1 for N, which come from the formula."""
    width, height = bounds
    memory.require(wythoff_bytes(width, height), f"holding the values of {width * height:,} positions")
    if nim:
        return queens.values(width, height, misere, progress)
    table = np.ones((height, width), np.int32)
    for y in range(height):
        if (x := wythoff.partner(y, misere)) < width:
            table[y, x] = 0
    return table


class TableEngine(Engine[V]):
    """What the fast paths share. The plain path checks their rows."""

    def __init__(self, measure: V) -> None:
        super().__init__(measure)
        self._plain: Engine[V] = plain_path(measure.game, measure.name)(measure)

    def compiled(self) -> bool:
        return True

    def moves_of(self, row: Row) -> Array:
        return np.array(row["moves"] or (), np.int64).reshape(-1, self.measure.heaps)

    def table(self, moves: Array, bounds: Bounds, misere: bool, progress: Progress | None = None) -> Array:
        """Return the values of one game as [..., y, x], or only its outcomes if the sweep asks no more."""
        nim = not self.measure.only_outcomes()
        if self.measure.game is wythoff.Wythoff:
            return wythoff_table(bounds, nim, misere, progress)
        return subtraction_table(moves, bounds, nim, misere, progress)

    def board(self, inputs: Batch, variant: Variant, side: int) -> Array:
        return self.table(self.moves_of(inputs.rows()[0]), (side, side), variant["play"] == "misere")

    def recompute(self, row: Row, effort: int) -> Row:
        return self._plain.recompute(row, effort)

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        return self._plain.plain_values(row, terms, effort)

    def plain_board(self, row: Row, side: int, effort: int) -> Array:
        return self._plain.plain_board(row, side, effort)
