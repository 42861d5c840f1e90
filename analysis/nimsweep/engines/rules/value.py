"""The value and the winning moves of each position of any game of coins, or on several heaps."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np

from nimsweep.batch import Batch, Row
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.rules import compiled
from nimsweep.engines.rules.base import Estimate, RulesEngine, game_of, last_row, seconds_for
from nimsweep.engines.rules.compiled import CompiledSolver, Region
from nimsweep.engines.rules.paths import GivenUp
from nimsweep.engines.rules.translator.program import Program
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.plain import UNLIMITED, SharedSolvers
from nimsweep.measures import value
from nimsweep.measures.base import Variant
from nimsweep.measures.value import CoinValue
from nimsweep.measures.vectors import VectorValue

V = TypeVar("V", bound=CoinValue | VectorValue)


@dataclass
class _Solvers:
    """Those of one game, which its positions share from batch to batch."""

    python: GuardedSolver
    compiled: CompiledSolver | None = None
    has_given_up: bool = False


class ValueEngine(RulesEngine[V]):
    def __init__(self, measure: V) -> None:
        super().__init__(measure)
        self._positions = sum(map(len, measure.positions.spans()))
        self._shared = SharedSolvers[GuardedSolver]()  # for rows in any order

    @abstractmethod
    def region(self, program: Program) -> Region:
        """Return where the positions lie."""

    def ranks_sharing_work(self) -> int:
        return self._positions if self.measure.games() else UNLIMITED

    def estimate(self, inputs: Batch) -> Estimate:
        row = last_row(inputs)
        solver = self.solver(row["moves"], row)
        return Estimate(solver.game, np.full(inputs.size, seconds_for(solver, tuple(row["position"]))))

    def memory(self, inputs: Batch) -> Memory:
        return self.holding(self._positions, inputs)

    def _results(self, solver: GuardedSolver, row: Row) -> Row:
        solved = solver.solve(tuple(row["position"]))
        winning = {option for option, found in zip(solved.options, solved.option_values) if not found}
        return value.results(solved.value, winning)  # type: ignore[arg-type]

    def _in_python(self, solvers: _Solvers, inputs: Batch, effort: int) -> Batch:
        solvers.python.allow(effort)
        return Batch.of([row | self._results(solvers.python, row) for row in inputs.rows()], self.schema())

    def _compiled(self, solvers: _Solvers, inputs: Batch, program: Program) -> Batch:
        if solvers.has_given_up:
            raise GivenUp
        solvers.has_given_up = True  # unless it comes to the end
        if not solvers.compiled:
            solvers.compiled = CompiledSolver(program, solvers.python.game, solvers.python.misere, self.region(program))
        positions = inputs["position"]
        values = solvers.compiled.values(positions)
        if self.paths.is_due_for_a_check():
            sample = positions[np.array(compiled.sample_of(inputs.size))]
            solvers.compiled.compare_with_python(map(tuple, sample.tolist()))
        inputs.put("winning_moves", solvers.compiled.winning_moves(positions))
        inputs.put("value", values)
        inputs.put("outcome", np.where(values, "N", "P"))
        solvers.has_given_up = False
        return Batch(inputs.size, {name: inputs[name] for name in self.schema()}, inputs.nulls)

    def _of_one_game(self, inputs: Batch) -> Batch:
        row = last_row(inputs)
        solvers = self.kept(game_of(self.measure, row), lambda: _Solvers(self.solver(row["moves"], row)))
        in_python, by_kernel = (partial(path, solvers, inputs) for path in (self._in_python, self._compiled))
        return self.paths.run(solvers.python.game, solvers.python.misere, in_python, by_kernel)

    def _first_rows_of_games(self, inputs: Batch) -> list[int]:
        changes = np.zeros(inputs.size - 1, bool)
        for name in self.measure.parameters or ():
            changes |= np.diff(inputs[name]) != 0
        if self.measure.sets:
            changes |= np.array([before != after for before, after in pairwise(inputs["moves"].tolist())], bool)
        return [0, *(np.flatnonzero(changes) + 1).tolist()]

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        self.choose_path(inputs)
        inputs.put("play", variant["play"])
        runs = pairwise([*self._first_rows_of_games(inputs), inputs.size])
        return Batch.join([self._of_one_game(inputs.take(np.arange(start, stop))) for start, stop in runs])

    def recompute(self, row: Row, effort: int) -> Row:
        solver = self._shared.of(game_of(self.measure, row), partial(self.solver, row["moves"], row), effort)
        return self._results(solver, row)


class RulesValue(ValueEngine[CoinValue]):
    def region(self, program: Program) -> Region:
        source = self.measure.positions
        last = source.generate(source.spans()[-1][-1:])["position"].tolist()
        return compiled.region_below(program, tuple(last[0]), self._positions) if last else Region()

    def memory(self, inputs: Batch) -> Memory:
        return Memory() if self.measure.positions.where else super().memory(inputs)
