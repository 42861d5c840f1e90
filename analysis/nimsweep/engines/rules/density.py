"""The P-positions of any game: among its first heaps, or among all positions of some coins on a strip."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise
from math import comb

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.rules import compiled
from nimsweep.engines.rules.base import Estimate, RulesEngine, game_of, last_row, seconds_for
from nimsweep.engines.rules.compiled import CompiledSolver, Region
from nimsweep.engines.rules.paths import GivenUp
from nimsweep.engines.rules.sequences import LAST_SAMPLED_HEAP, SAMPLED_HEAP, SequenceEngine
from nimsweep.engines.rules.translator.program import Program
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.plain import UNLIMITED, SharedSolvers, Solver, TooLarge
from nimsweep.games.ruleset import Ruleset
from nimsweep.games.silver_dollar import with_the_dollar
from nimsweep.games.window_proofs import HeapSequence
from nimsweep.inputs import activity, limits, memory
from nimsweep.measures.base import Variant
from nimsweep.measures.density import CoinDensity, HeapDensity
from nimsweep.sources import forms

_BLOCK_SQUARES = 1 << 20  # in the positions that are solved at once


def _refuse_a_large_count(row: Row, searches: int, effort: int) -> None:
    """A move writes out every coin, and so counts once for each."""
    squares, coins, steps = row["squares"], row["coins"], row["moves"]
    options = coins * len(steps) if steps else coins * squares // 3
    if searches * comb(squares, coins) * options * coins > effort:
        raise TooLarge


class RulesHeapDensity(SequenceEngine[HeapDensity]):
    def _sequence(
        self, row: Row, heaps: int, effort: int = UNLIMITED, progress: Progress | None = None
    ) -> HeapSequence:
        return HeapSequence(self.solver(self.measure.moves_of(row["set"], heaps), row, effort), progress)

    def _named(self, row: Row) -> Row:
        return row | {"set": self.measure.set_name(row)}

    def _sample(self, inputs: Batch) -> HeapSequence:
        return self._sequence(self._named(last_row(inputs)), min(self.measure.heaps, LAST_SAMPLED_HEAP))

    def sample_game(self, inputs: Batch) -> Ruleset:
        return self._sample(inputs).solver.game

    def estimate(self, inputs: Batch) -> Estimate:
        memory.require(*self.memory(inputs))
        return self.estimate_for_terms(self._sample(inputs), self.measure.heaps, inputs.size)

    def memory(self, inputs: Batch) -> Memory:
        return self.holding(self.measure.heaps, inputs)

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        self.choose_path(inputs)
        measure = self.measure
        rows = []
        for row in (self._named(row) | variant for row in inputs.rows()):
            values = self.first_values(self._sequence(row, measure.heaps, progress=progress), measure.heaps)
            p_count = largest = 0
            for start, stop in pairwise([0, *measure.checkpoints]):
                p_count += stop - start - int(np.count_nonzero(values[start:stop]))
                largest = max(largest, int(values[start:stop].max()))
                rows.append(row | measure.counted(stop, p_count, largest))
        return Batch.of(rows, measure.schema_with_ranges())

    def recompute(self, row: Row, effort: int) -> Row:
        if row["heaps"] > effort:
            raise TooLarge
        values = self._sequence(row, self.measure.heaps, effort).values(row["heaps"])
        return self.measure.counted(row["heaps"], values.count(0), max(values))

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        return self.blocks_of(self._sequence(last_row(inputs) | variant, terms), terms)


class RulesCoinDensity(RulesEngine[CoinDensity]):
    def __init__(self, measure: CoinDensity) -> None:
        super().__init__(measure)
        self._shared = SharedSolvers[GuardedSolver]()
        self._with_dollar = SharedSolvers[Solver]()
        if measure.bag:
            self.version = 2  # the first ignored the bag

    def is_compiled(self, game: Ruleset) -> bool:
        return not self.measure.bag and super().is_compiled(game)

    def estimate(self, inputs: Batch) -> Estimate:
        row = last_row(inputs)
        longest = self.measure.squares[-1]
        last = min(longest, row["coins"] + SAMPLED_HEAP)
        solver = self.solver(row["moves"], row)
        each = seconds_for(solver, tuple(range(last - row["coins"], last))) / 2
        positions = [min(comb(longest, coins), 10**30) for coins in inputs["coins"].tolist()]
        return Estimate(solver.game, each * np.array(positions, float))

    def memory(self, inputs: Batch) -> Memory:
        return self.holding(max(comb(self.measure.squares[-1], coins) for coins in inputs["coins"].tolist()), inputs)

    def _p_counts(self, solver: GuardedSolver, coins: int, strips: list[int]) -> list[int]:
        by_last_square, known = [0] * strips[-1], solver.values
        for last in range(coins - 1, strips[-1]):
            positions = ((*others, last) for others in combinations(range(last), coins - 1))
            by_last_square[last] = sum(not (known[p] if p in known else solver.solve(p).value) for p in positions)
        return [sum(by_last_square[:squares]) for squares in strips]

    def _p_count_with_the_dollar(self, row: Row, squares: int) -> int:
        """Count over the squares 1..squares, with each coin in turn as the dollar."""
        count, wins = 0, row["bag"] == "wins"
        for place in range(row["coins"]):
            game = with_the_dollar(self.measure.ruleset(row["moves"], row), wins, place)
            key = game_of(self.measure, row), place, wins
            solver = self._with_dollar.of(key, partial(Solver, game.options), UNLIMITED)
            count += sum(not solver.value(coins) for coins in combinations(range(1, squares + 1), row["coins"]))
        return count

    def _compiled_p_counts(self, python: GuardedSolver, coins: int, strips: list[int], program: Program) -> list[int]:
        squares = strips[-1]
        if squares > limits.MOVE:
            raise GivenUp
        solver = CompiledSolver(program, python.game, python.misere, Region(coins=coins, squares=squares))
        source = forms.parse({"size": coins, "max": squares - 1}, "position")
        by_last_square = np.zeros(squares, np.int64)
        step = max(1, _BLOCK_SQUARES // coins)
        for ranks in (span[start : start + step] for span in source.spans() for start in range(0, len(span), step)):
            positions = source.take(ranks)["position"]
            by_last_square += np.bincount(positions.last[solver.values(positions) == 0], minlength=squares)
            activity.tell(f"the positions of {coins} coins on {positions.last[-1]:,} of {squares:,} squares are solved")
        solver.finish()
        if self.paths.is_due_for_a_check():
            solver.compare_with_python(map(tuple, positions[np.array(compiled.sample_of(len(positions)))].tolist()))
        return np.cumsum(by_last_square)[np.array(strips) - 1].tolist()  # type: ignore[no-any-return]

    def _counts(self, row: Row, strips: list[int]) -> list[int]:
        if self.measure.bag:
            return [self._p_count_with_the_dollar(row, squares) for squares in strips]
        solver = self.solver(row["moves"], row)

        def in_python(effort: int) -> list[int]:
            solver.allow(effort)
            return self._p_counts(solver, row["coins"], strips)

        by_kernel = partial(self._compiled_p_counts, solver, row["coins"], strips)
        return self.paths.run(solver.game, solver.misere, in_python, by_kernel)

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        self.choose_path(inputs)
        measure = self.measure
        rows = []
        for row in (row | variant for row in inputs.rows()):
            strips = measure.strips(row["coins"])
            for squares, count in zip(strips, self._counts(row, strips)):
                rows.append(row | measure.counted(squares, row["coins"], count))
        return Batch.of(rows, measure.schema_with_ranges())

    def recompute(self, row: Row, effort: int) -> Row:
        squares, coins = row["squares"], row["coins"]
        _refuse_a_large_count(row, coins if self.measure.bag else 1, effort)
        if self.measure.bag:
            return self.measure.counted(squares, coins, self._p_count_with_the_dollar(row, squares))
        solver = self._shared.of(game_of(self.measure, row), partial(self.solver, row["moves"], row), effort)
        return self.measure.counted(squares, coins, *self._p_counts(solver, coins, [squares]))
