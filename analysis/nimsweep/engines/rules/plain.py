"""The plain path: each measure of any game, from its options alone."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import comb

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Memory, Progress
from nimsweep.games import periods
from nimsweep.games.guarded import SECONDS_AN_OPTION, GuardedSolver
from nimsweep.games.plain import UNLIMITED, SharedSolvers, Solver, TooLarge
from nimsweep.games.ruleset import Position
from nimsweep.games.silver_dollar import with_the_dollar
from nimsweep.games.window_proofs import NEAR_HEAPS, CoinSequence, HeapSequence, WindowProof
from nimsweep.inputs import Misplaced, activity, limits, memory
from nimsweep.measures import value
from nimsweep.measures.base import Measure, Variant
from nimsweep.measures.density import CoinDensity, HeapDensity
from nimsweep.measures.period import OBSERVED, CoinPeriod, HeapPeriod
from nimsweep.measures.value import CoinValue

# As measured on the example plug-ins.
_SECONDS_A_POSITION, _BYTES_A_POSITION = 8e-6, 200
_WINDOWS_TO_A_PROOF = 30
_SAMPLED_HEAP, _LAST_SAMPLED_HEAP = 1000, 10**6  # where the options are counted, to tell the cost


def _solver(measure: Measure, moves: Sequence[int] | None, row: Row, effort: int = UNLIMITED) -> GuardedSolver:
    return GuardedSolver(measure.ruleset(moves, row), row.get("play") == "misere", effort)


def _game_of(measure: Measure, row: Row) -> Hashable:
    return row["play"], tuple(row["moves"] or ()), *map(row.get, measure.parameters or ())


def _refuse_a_large_count(row: Row, searches: int, effort: int) -> None:
    """A move writes out every coin, and so counts once for each."""
    squares, coins, steps = row["squares"], row["coins"], row["moves"]
    options = coins * len(steps) if steps else coins * squares // 3
    if searches * comb(squares, coins) * options * coins > effort:
        raise TooLarge


def _last_row(inputs: Batch) -> Row:
    return inputs.take(np.array([inputs.size - 1])).rows()[0]


def _seconds_for(solver: GuardedSolver, position: Position) -> float:
    return _SECONDS_A_POSITION + SECONDS_AN_OPTION * len(solver.options(position))


def _seconds_for_terms(sequence: HeapSequence, terms: int) -> float:
    """Take each term to cost as much as the middle one. That is approached by steps, as it may be out of reach."""
    middle, term = min(terms // 2, _LAST_SAMPLED_HEAP), _SAMPLED_HEAP
    while True:
        seconds = terms * _seconds_for(sequence.solver, sequence.start(min(term, middle)))
        if term >= middle or seconds > limits.DAY:
            return seconds
        term *= 8


def _seconds_for_all(sequence: HeapSequence, terms: int) -> float:
    """Return the time for terms that are all needed, as they are not where a proof may end the search."""
    activity.refuse_more_than_a_day(seconds := _seconds_for_terms(sequence, terms), f"computing {terms:,} values")
    return seconds


def _first_values(sequence: HeapSequence, terms: int) -> Array:
    _seconds_for_all(sequence, terms)
    return np.array(sequence.values(terms))


def _held(positions: int) -> Memory:
    return Memory(positions * _BYTES_A_POSITION, f"holding the values of {positions:,} positions")


class PlainPeriod(Engine[HeapPeriod | CoinPeriod]):
    def __init__(self, measure: HeapPeriod | CoinPeriod) -> None:
        super().__init__(measure)
        if measure.sets and not measure.sets.finite:
            raise Misplaced(("sets",), f"a period of {measure.game.name} needs finite sets", "use `measure: density`")

    def _sequence(self, row: Row, effort: int = UNLIMITED, progress: Progress | None = None) -> HeapSequence:
        solver = _solver(self.measure, row["moves"], row, effort)
        if isinstance(self.measure, CoinPeriod):
            return CoinSequence(solver, tuple(row["fixed"]), progress)
        return HeapSequence(solver, progress)

    def _copies(self, row: Row) -> int:
        """Return about how many states go with each heap."""
        return comb(row["fixed"][-1] + 1, len(row["fixed"])) if isinstance(self.measure, CoinPeriod) else 1

    def cost(self, inputs: Batch) -> Array:
        row = _last_row(inputs)
        sequence, terms = self._sequence(row), self.measure.max_heaps
        if self.measure.only_observes():
            seconds = _seconds_for_all(sequence, terms)
        else:
            terms = min(terms, _WINDOWS_TO_A_PROOF * (sequence.solver.window() or 1)) + NEAR_HEAPS
            seconds = _seconds_for_terms(sequence, terms)
        return np.full(inputs.size, seconds * min(self._copies(row), 10**6))

    def memory(self, inputs: Batch) -> Memory:
        return _held(self.measure.max_heaps) if self.measure.only_observes() else Memory()

    def _observed(self, sequence: HeapSequence) -> Row:
        values = self.measure.shown(_first_values(sequence, self.measure.max_heaps)).tolist()
        pattern = periods.observe(values)
        return dict(zip(OBSERVED, (pattern.period, pattern.preperiod, pattern.saltus) if pattern else [None] * 3))

    def recompute(self, row: Row, effort: int, progress: Progress | None = None) -> Row:
        measure, sequence = self.measure, self._sequence(row, effort, progress)
        if measure.only_observes():
            observed = self._observed(sequence)
            return observed | measure.row_from(row | observed, sequence.values, None, None)
        if (window := sequence.solver.window()) is None:
            return measure.row_from(row, sequence.values, None, None)
        proof = WindowProof(sequence, window, measure.nim)
        return measure.row_from(row, proof.values, *proof.cycles(measure.max_heaps))

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        rows = [row | variant | {"all_but": False} for row in inputs.rows()]
        return Batch.of(
            [row | self.recompute(row, UNLIMITED, progress) for row in rows], self.measure.schema_with_ranges()
        )

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        yield _first_values(self._sequence(_last_row(inputs) | variant), terms)


class PlainHeapDensity(Engine[HeapDensity]):
    def _sequence(
        self, row: Row, heaps: int, effort: int = UNLIMITED, progress: Progress | None = None
    ) -> HeapSequence:
        return HeapSequence(_solver(self.measure, self.measure.moves_of(row["set"], heaps), row, effort), progress)

    def _named(self, row: Row) -> Row:
        return row | {"set": self.measure.set_name(row)}

    def cost(self, inputs: Batch) -> Array:
        memory.require(*self.memory(inputs))
        sequence = self._sequence(self._named(_last_row(inputs)), min(self.measure.heaps, _LAST_SAMPLED_HEAP))
        return np.full(inputs.size, _seconds_for_all(sequence, self.measure.heaps))

    def memory(self, inputs: Batch) -> Memory:
        return _held(self.measure.heaps)

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        measure, rows = self.measure, []
        for row in (self._named(row) | variant for row in inputs.rows()):
            values = np.array(self._sequence(row, measure.heaps, progress=progress).values(measure.heaps))
            p_counts, largest = np.cumsum(values == 0), np.maximum.accumulate(values)
            rows += [row | measure.counted(n, int(p_counts[n - 1]), int(largest[n - 1])) for n in measure.checkpoints]
        return Batch.of(rows, measure.schema_with_ranges())

    def recompute(self, row: Row, effort: int) -> Row:
        if row["heaps"] > effort:
            raise TooLarge
        values = self._sequence(row, self.measure.heaps, effort).values(row["heaps"])
        return self.measure.counted(row["heaps"], values.count(0), max(values))

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        yield _first_values(self._sequence(_last_row(inputs) | variant, terms), terms)


class PlainCoinDensity(Engine[CoinDensity]):
    def __init__(self, measure: CoinDensity) -> None:
        super().__init__(measure)
        self._shared = SharedSolvers[GuardedSolver]()
        self._with_dollar = SharedSolvers[Solver]()
        if measure.bag:
            self.version = 2  # the first ignored the bag

    def cost(self, inputs: Batch) -> Array:
        row, longest = _last_row(inputs), self.measure.squares[-1]
        last = min(longest, row["coins"] + _SAMPLED_HEAP)
        seconds = _seconds_for(_solver(self.measure, row["moves"], row), tuple(range(last - row["coins"], last)))
        return np.array([seconds / 2 * min(comb(longest, coins), 10**30) for coins in inputs["coins"].tolist()])

    def memory(self, inputs: Batch) -> Memory:
        return _held(max(comb(self.measure.squares[-1], coins) for coins in inputs["coins"].tolist()))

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
            key = _game_of(self.measure, row), place, wins
            solver = self._with_dollar.of(key, partial(Solver, game.options), UNLIMITED)
            count += sum(not solver.value(coins) for coins in combinations(range(1, squares + 1), row["coins"]))
        return count

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        measure, rows = self.measure, []
        for row in (row | variant for row in inputs.rows()):
            strips = measure.strips(row["coins"])
            if measure.bag:
                counts = [self._p_count_with_the_dollar(row, squares) for squares in strips]
            else:
                counts = self._p_counts(_solver(measure, row["moves"], row), row["coins"], strips)
            for squares, count in zip(strips, counts):
                rows.append(row | measure.counted(squares, row["coins"], count))
        return Batch.of(rows, measure.schema_with_ranges())

    def recompute(self, row: Row, effort: int) -> Row:
        squares, coins = row["squares"], row["coins"]
        _refuse_a_large_count(row, coins if self.measure.bag else 1, effort)
        if self.measure.bag:
            return self.measure.counted(squares, coins, self._p_count_with_the_dollar(row, squares))
        solver = self._shared.of(_game_of(self.measure, row), partial(_solver, self.measure, row["moves"], row), effort)
        return self.measure.counted(squares, coins, *self._p_counts(solver, coins, [squares]))


class PlainValue(Engine[CoinValue]):
    """The positions of one game share a solver, from batch to batch."""

    def __init__(self, measure: CoinValue) -> None:
        super().__init__(measure)
        self._positions = sum(map(len, measure.positions.spans()))
        self._solvers: dict[object, GuardedSolver] = {}  # the last one
        self._shared = SharedSolvers[GuardedSolver]()  # for rows in any order

    def ranks_sharing_work(self) -> int:
        return self._positions if self.measure.games() else UNLIMITED

    def cost(self, inputs: Batch) -> Array:
        row = _last_row(inputs)
        return np.full(inputs.size, _seconds_for(_solver(self.measure, row["moves"], row), tuple(row["position"])))

    def memory(self, inputs: Batch) -> Memory:
        return Memory() if self.measure.positions.where else _held(self._positions)

    def _results(self, solver: GuardedSolver, row: Row) -> Row:
        solved = solver.solve(tuple(row["position"]))
        winning = {option for option, found in zip(solved.options, solved.option_values) if not found}
        return value.results(solved.value, winning)  # type: ignore[arg-type]

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        rows = inputs.rows()
        for row in rows:
            row |= variant
            if (game := _game_of(self.measure, row)) not in self._solvers:
                self._solvers = {game: _solver(self.measure, row["moves"], row)}
            row |= self._results(self._solvers[game], row)
        return Batch.of(rows, self.measure.schema_with_ranges())

    def recompute(self, row: Row, effort: int) -> Row:
        solver = self._shared.of(_game_of(self.measure, row), partial(_solver, self.measure, row["moves"], row), effort)
        return self._results(solver, row)
