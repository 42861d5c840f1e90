"""The periods of any game: proved from its window, or else observed."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from math import comb
from typing import TypeVar

import numpy as np

from nimsweep.batch import Array, Batch, Row, describe
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.rules import compiled, compiled_proofs
from nimsweep.engines.rules.base import Estimate, last_row
from nimsweep.engines.rules.compiled_proofs import Prover, WindowGame
from nimsweep.engines.rules.sequences import SequenceEngine
from nimsweep.engines.rules.translator.program import Program
from nimsweep.games import periods
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.plain import UNLIMITED, TooLarge
from nimsweep.games.ruleset import Ruleset, traits
from nimsweep.games.window_proofs import NEAR_HEAPS, CoinSequence, HeapSequence, WindowProof
from nimsweep.inputs import Misplaced, limits
from nimsweep.kernels.records import Periods
from nimsweep.measures.base import Variant
from nimsweep.measures.period import OBSERVED, CoinPeriod, Periodic

P = TypeVar("P", bound=Periodic)
_WINDOWS_TO_A_PROOF = 12
_CHECKED_OPTIONS = 100_000  # in the row that Python makes again


class RulesPeriod(SequenceEngine[P]):
    def __init__(self, measure: P) -> None:
        super().__init__(measure)
        if not all(source.finite for source in measure.sources().values()):
            raise Misplaced(("sets",), f"a period of {measure.game.name} needs finite sets", "use `measure: density`")

    def _sequence(self, row: Row, effort: int = UNLIMITED, progress: Progress | None = None) -> HeapSequence:
        solver = self.solver(row["moves"], row, effort)
        if isinstance(self.measure, CoinPeriod):
            return CoinSequence(solver, tuple(row["fixed"]), progress)
        return HeapSequence(solver, progress)

    def _copies(self, row: Row) -> int:
        """Return about how many states go with each heap."""
        return comb(row["fixed"][-1] + 1, len(row["fixed"])) if isinstance(self.measure, CoinPeriod) else 1

    def _terms_to_a_proof(self, solver: GuardedSolver) -> int:
        return min(self.measure.max_heaps, _WINDOWS_TO_A_PROOF * (solver.window() or 1)) + NEAR_HEAPS

    def _observed_terms(self) -> int:
        return max(self.measure.max_heaps, self.measure.terms if isinstance(self.measure.terms, int) else 0)

    def estimate(self, inputs: Batch) -> Estimate:
        row = last_row(inputs)
        sequence = self._sequence(row)
        terms = self.measure.max_heaps if self.measure.only_observes() else self._terms_to_a_proof(sequence.solver)
        game, seconds, work = self.estimate_for_terms(sequence, terms, inputs.size)
        copies = min(self._copies(row), 10**6)
        return Estimate(game, seconds * copies, work if self.measure.only_observes() and copies == 1 else None)

    def memory(self, inputs: Batch) -> Memory:
        return self.holding(self.measure.max_heaps, inputs) if self.measure.only_observes() else Memory()

    def _observed(self, row: Row, values: Callable[[int], list[int]]) -> Row:
        pattern = periods.observe(self.measure.shown(np.array(values(self.measure.max_heaps))).tolist())
        found = (pattern.period, pattern.preperiod, pattern.saltus) if pattern else (None, None, None)
        observed = dict(zip(OBSERVED, found))
        return observed | self.measure.row_from(row | observed, values, None, None)

    def _observed_in(self, row: Row, values: list[int]) -> Row:
        return self._observed(row, lambda terms: values[:terms])

    def recompute(self, row: Row, effort: int, progress: Progress | None = None) -> Row:
        measure = self.measure
        sequence = self._sequence(row, effort, progress)
        if measure.only_observes():
            return self._observed(row, sequence.values)
        if (window := sequence.solver.window()) is None:
            return measure.row_from(row, sequence.values, None, None)
        proof = WindowProof(sequence, window, measure.nim)
        return measure.row_from(row, proof.values, *proof.cycles(measure.max_heaps))

    def _values(self, row: Row, terms: int, progress: Progress | None = None) -> list[int]:
        return self.first_values(self._sequence(row, progress=progress), terms).tolist()  # type: ignore[no-any-return]

    def _first_terms(self, variant: Variant, rows: Batch, terms: int) -> Array:
        return np.array([self._values(row | variant, terms) for row in rows.rows()], np.int64).reshape(-1, terms)

    def _window_games(self, inputs: Batch, variant: Variant) -> Iterator[WindowGame | None]:
        """Yield None for a game that is Python's to prove, or to find fault with. This is on the way of every game."""
        measure = self.measure
        choices = {key: variant[key] for key in traits(measure.game).choices if key in variant}
        make: Callable[..., Ruleset] = partial(measure.game, **choices)
        names = list(measure.parameters or ())
        sets = inputs["moves"].tolist() if "sets" in measure.sources() else repeat(None)
        fixed = inputs["fixed"].tolist() if isinstance(measure, CoinPeriod) else repeat(())
        rows = inputs["row"].tolist() if "row" in measure.labels else [None] * inputs.size
        for row, moves, coins, *values in zip(rows, sets, fixed, *(inputs[n].tolist() for n in names)):
            try:
                game = make(moves, **dict(zip(names, values))) if names else make(moves)
                if row is not None:
                    vars(game)["_swept_row"] = row
                window = game.window()
                is_sound = type(window) is int and 0 <= window <= limits.MOVE
                prepared = WindowGame(game, window or 0, coins) if is_sound else None
            except (Exception, SystemExit):  # whatever the rules raise, Python will say
                prepared = None
            yield prepared

    def _prove(self, program: Program, inputs: Batch, variant: Variant, progress: Progress | None) -> Batch:
        """Return the rows of a batch from the compiled rules, with Python's where those give up."""
        measure = self.measure
        games = list(self._window_games(inputs, variant))
        tried = np.flatnonzero([game is not None for game in games])
        found = Periods.unproved(0)
        given_up: list[int] = []
        if len(tried):
            terms = measure.terms if isinstance(measure.terms, int) else 0
            misere = variant["play"] == "misere"
            prover = self.kept(misere, partial(Prover, program, misere, measure.nim, measure.max_heaps, terms))
            found, given_up = prover.prove([game for game in games if game], progress)
        done = np.delete(np.arange(len(tried)), given_up)
        left = np.setdiff1d(np.arange(inputs.size), tried[done])
        rows = zip(inputs.take(left).rows(), left.tolist())
        in_python = [self._left_to_python(row | variant, games[i] is not None, progress) for row, i in rows]
        proved = inputs.take(tried[done])
        parts = [Batch.of(in_python, measure.schema_with_ranges())]
        if proved.size:
            proved = measure.rows_from(proved, variant, found.take(done), partial(self._first_terms, variant))
            parts.append(Batch(proved.size, {name: proved[name] for name in parts[0].columns}, proved.nulls))
            if self.paths.is_due_for_a_check():
                self._compare_with_python(proved.take(np.array([0])).rows()[0])
        return Batch.join(parts).take(np.argsort([*left, *tried[done]])) if len(left) else parts[1]

    def _left_to_python(self, row: Row, was_tried: bool, progress: Progress | None) -> Row:
        in_python = partial(self.recompute, row, progress=progress)
        if was_tried:
            return row | self.paths.given_up(self.measure.ruleset(row["moves"], row), in_python)
        return row | in_python(UNLIMITED)

    def _compare_with_python(self, row: Row) -> None:
        """Make a row again. Of one that is too long for that, the first terms are compared."""
        try:
            expected = self.recompute(row, _CHECKED_OPTIONS)
        except TooLarge:
            self.paths.check_next()
            self._values(row, NEAR_HEAPS)
            return
        if any(row[name] != value for name, value in expected.items()):
            game = self.measure.ruleset(row["moves"], row)
            raise compiled.difference(game, f"for {describe(row, self.measure.labels)}")

    def _proved_rows(self, inputs: Batch, variant: Variant, progress: Progress | None) -> Iterator[Batch]:
        """Yield the rows one by one from Python, until the rest are worth compiling."""
        schema = self.measure.schema_with_ranges()

        def in_python(row: Row, effort: int) -> Batch:
            return Batch.of([row | self.recompute(row, effort, progress)], schema)

        def the_rest(first: int, program: Program) -> Batch:
            rest = inputs.take(np.arange(first, inputs.size))
            if compiled_proofs.can_prove(program):
                return self._prove(program, rest, variant, progress)
            return in_python(last_row(rest.take(np.array([0]))) | variant, UNLIMITED)

        done = 0
        while done < inputs.size:
            row = inputs.take(np.array([done])).rows()[0] | variant
            game = self.measure.ruleset(row["moves"], row)
            rows = self.paths.run(game, row["play"] == "misere", partial(in_python, row), partial(the_rest, done))
            done += rows.size
            yield rows

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        if self.measure.only_observes() or not self.paths.is_settled():
            self.choose_path(inputs)
        self.measure.name_inputs(inputs)
        if not self.measure.only_observes():
            return Batch.join(list(self._proved_rows(inputs, variant, progress)))
        rows = [row | variant for row in inputs.rows()]
        for row in rows:
            row |= self._observed_in(row, self._values(row, self._observed_terms(), progress))
        return Batch.of(rows, self.measure.schema_with_ranges())

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        return self.blocks_of(self._sequence(last_row(inputs) | variant), terms)
