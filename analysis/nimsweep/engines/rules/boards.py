"""The P-positions and the values on the board of any game on several heaps."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import TypeVar

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.rules import compiled
from nimsweep.engines.rules.base import Estimate, RulesEngine, game_of, last_row, seconds_for
from nimsweep.engines.rules.compiled import CompiledSolver, Region
from nimsweep.engines.rules.translator.program import Program
from nimsweep.engines.rules.value import ValueEngine
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.plain import SharedSolvers, TooLarge
from nimsweep.inputs import activity, memory
from nimsweep.measures.base import Variant
from nimsweep.measures.vectors import VectorDensity, VectorMeasure, VectorValue
from nimsweep.sources.vectors import as_vectors

V = TypeVar("V", bound=VectorMeasure)
Sides = tuple[int, ...]  # of a box of positions, one for each heap
_BLOCK = 1 << 18  # positions that are solved at once
_SAMPLED_HEAP = 10_000  # the largest at which the options are counted, to tell the cost


def _blocks(sides: Sides) -> Iterator[Array]:
    """Yield the positions of a box in ascending order, a row for each."""
    size = Region(sides).size
    for start in range(0, size, _BLOCK):
        yield np.column_stack(np.unravel_index(np.arange(start, min(start + _BLOCK, size)), sides))


def _table_in_python(solver: GuardedSolver, sides: Sides, effort: int) -> Array:
    solver.allow(effort)
    known = solver.values
    positions = product(*map(range, sides))
    return np.array([known[p] if p in known else solver.solve(p).value for p in positions], np.int32).reshape(sides)


class BoardEngine(RulesEngine[V]):
    """An engine that solves a box of positions, in ascending order. An option outside it is solved when it is met."""

    def estimate_for_box(self, row: Row, sides: Sides, games: int) -> Estimate:
        """Take each position to cost as much as the middle one."""
        solver = self.solver(row["moves"], row)
        positions = Region(sides).size
        each = seconds_for(solver, tuple(min(side // 2, _SAMPLED_HEAP) for side in sides))
        return Estimate(solver.game, np.full(games, each * positions), f"solving {positions:,} positions")

    def _compiled_table(self, python: GuardedSolver, sides: Sides, program: Program) -> Array:
        region = Region(sides)
        solver = CompiledSolver(program, python.game, python.misere, region)
        values = np.empty(region.size, np.int32)
        done = 0
        for positions in _blocks(sides):
            values[done : done + len(positions)] = solver.values(as_vectors(positions))
            done += len(positions)
            activity.tell(f"{done:,} of {region.size:,} positions solved")
        solver.finish()
        if self.paths.is_due_for_a_check():
            sample = np.column_stack(np.unravel_index(compiled.sample_of(region.size), sides))
            solver.compare_with_python(map(tuple, sample.tolist()))
        return values.reshape(sides)

    def table(self, row: Row, sides: Sides) -> Array:
        """Return the values of a row's game on a box, indexed by the position, by either path."""
        solver = self.solver(row["moves"], row)
        in_python = partial(_table_in_python, solver, sides)
        return self.paths.run(solver.game, solver.misere, in_python, partial(self._compiled_table, solver, sides))

    def one_table(self, inputs: Batch, variant: Variant, sides: Sides) -> Array:
        """Return the table of one input, for a box that need not be that of the sweep."""
        row = last_row(inputs) | variant
        self.seconds(self.estimate_for_box(row, sides, 1))
        memory.require(*self.holding(Region(sides).size, inputs))
        return self.table(row, sides)

    def board(self, inputs: Batch, variant: Variant, side: int) -> Array:
        return self.one_table(inputs, variant, (side, side)).T

    def plain_board(self, row: Row, side: int, effort: int) -> Array:
        return _table_in_python(self.solver(row["moves"], row), (side, side), effort).T


def counts_on_boards(table: Array, sides: Sequence[int]) -> tuple[Array, Array]:
    """Return the number of P-positions and the largest value, on the board of each side.

    >>> [found.tolist() for found in counts_on_boards(np.array([[0, 1], [1, 2]]), [1, 2])]
    [[1, 1], [0, 2]]
    """
    p_counts = np.zeros(len(sides), np.int64)
    largest = np.zeros(len(sides), np.int64)
    for i, (inner, side) in enumerate(zip([0, *sides], sides)):
        for place in range(table.ndim):  # of the first heap that is outside the smaller board
            part = table[(*[slice(inner)] * place, slice(inner, side), *[slice(side)] * (table.ndim - 1 - place))]
            p_counts[i] += part.size - np.count_nonzero(part)
            largest[i] = max(largest[i], part.max(initial=0))
    return np.cumsum(p_counts), np.maximum.accumulate(largest)


class RulesVectorDensity(BoardEngine[VectorDensity]):
    def __init__(self, measure: VectorDensity) -> None:
        super().__init__(measure)
        self._sides = (measure.board[-1],) * measure.heaps
        self._shared = SharedSolvers[GuardedSolver]()

    def estimate(self, inputs: Batch) -> Estimate:
        return self.estimate_for_box(last_row(inputs), self._sides, inputs.size)

    def memory(self, inputs: Batch) -> Memory:
        return self.holding(Region(self._sides).size, inputs)

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        self.choose_path(inputs)
        tables = (self.table(row | variant, self._sides) for row in inputs.rows())
        p_counts, largest = zip(*(counts_on_boards(table, self.measure.board) for table in tables))
        return self.measure.rows_from(inputs, variant, np.array(p_counts), np.array(largest))

    def recompute(self, row: Row, effort: int) -> Row:
        sides = (row["board"],) * self.measure.heaps
        if Region(sides).size > effort:
            raise TooLarge
        solver = self._shared.of(game_of(self.measure, row), partial(self.solver, row["moves"], row), effort)
        table = _table_in_python(solver, sides, effort)
        return self.measure.counted(row["board"], int((table == 0).sum()), int(table.max()))


class RulesVectorValue(ValueEngine[VectorValue], BoardEngine[VectorValue]):
    def region(self, program: Program) -> Region:
        return Region((self.measure.board,) * self.measure.heaps)
