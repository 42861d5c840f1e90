"""The first terms of the sequence of any game, for its periods and its densities."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nimsweep.batch import Array
from nimsweep.engines.base import M
from nimsweep.engines.rules import compiled
from nimsweep.engines.rules.base import Estimate, RulesEngine, seconds_for
from nimsweep.engines.rules.compiled import CompiledSolver
from nimsweep.engines.rules.paths import SPEED_UP, GivenUp
from nimsweep.engines.rules.translator.program import Program
from nimsweep.games.plain import UNLIMITED
from nimsweep.games.window_proofs import HeapSequence
from nimsweep.inputs import InputError, activity, limits, memory

SAMPLED_HEAP, LAST_SAMPLED_HEAP = 1000, 10**6  # where the options are counted, to tell the cost
_BLOCK = 1 << 20  # terms


def seconds_for_terms(sequence: HeapSequence, terms: int) -> float:
    """Take each term to cost as much as the middle one. That is approached by steps, as it may be out of reach."""
    middle, term = min(terms // 2, LAST_SAMPLED_HEAP), SAMPLED_HEAP
    while True:
        seconds = terms * seconds_for(sequence.solver, sequence.start(min(term, middle)))
        if term >= middle or seconds > SPEED_UP * limits.DAY:
            return seconds
        term *= 8


def _in_python(sequence: HeapSequence, terms: int, effort: int) -> Array:
    sequence.solver.allow(UNLIMITED)
    activity.refuse_more_than_a_day(seconds_for_terms(sequence, terms), f"computing {terms:,} values")
    sequence.solver.allow(effort)
    return np.array(sequence.values(terms))


class SequenceEngine(RulesEngine[M]):
    def estimate_for_terms(self, sequence: HeapSequence, terms: int, games: int) -> Estimate:
        seconds = np.full(games, seconds_for_terms(sequence, terms))
        return Estimate(sequence.solver.game, seconds, f"computing {terms:,} values")

    def _compiled(self, sequence: HeapSequence, terms: int, program: Program) -> Array:
        python = sequence.solver
        try:
            region = compiled.region_below(program, sequence.start(terms - 1), terms)
        except InputError:
            raise GivenUp from None
        solver = CompiledSolver(program, python.game, python.misere, region)
        values = np.empty(terms, np.int32)
        for first in range(0, terms, _BLOCK):
            stop = min(first + _BLOCK, terms)
            values[first:stop] = solver.terms(first, stop, sequence.fixed, sequence.progress)
        solver.finish()
        if self.paths.is_due_for_a_check():
            sample = compiled.sample_of(terms)
            starts = list(map(sequence.start, sample))
            solver.compare_with_python(starts)
            if solver.values_of(starts) != values[sample].tolist():
                raise compiled.difference(python.game, "in the starts")
        return values

    def first_values(self, sequence: HeapSequence, terms: int) -> Array:
        """Return the first terms, by either path."""
        in_python = partial(_in_python, sequence, terms)
        solver = sequence.solver
        return self.paths.run(solver.game, solver.misere, in_python, partial(self._compiled, sequence, terms))

    def blocks_of(self, sequence: HeapSequence, terms: int) -> Iterator[Array]:
        self.seconds(self.estimate_for_terms(sequence, terms, 1))
        memory.require(4 * terms, f"listing {terms:,} values")
        yield self.first_values(sequence, terms).astype(np.int64)
