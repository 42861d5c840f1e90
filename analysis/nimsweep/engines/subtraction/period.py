"""Periods of subtraction games, with finite sets or all-but sets."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Progress, Rehearsal
from nimsweep.engines.subtraction import cofinite_sets, finite_costs, finite_sets
from nimsweep.games import periods
from nimsweep.games.plain import TooLarge
from nimsweep.games.subtraction import AllBut, Subtraction, first_values
from nimsweep.kernels.lazy import cycles, streams
from nimsweep.measures.base import Variant
from nimsweep.measures.period import HeapPeriod

_SECONDS_A_MOVE = 2e-9  # of a listed term


class SubtractionPeriod(Engine[HeapPeriod]):
    def __init__(self, measure: HeapPeriod) -> None:
        super().__init__(measure)
        assert measure.sets
        self._finite = measure.sets.finite

    def compiled(self) -> bool:
        return self._finite

    def has_kernels(self) -> bool:
        return True

    def rehearsals(self, samples: list[Batch]) -> list[Rehearsal]:
        return finite_sets.rehearsals(Batch.join(samples)["moves"], self.measure.nim) if self._finite else []

    def cost(self, inputs: Batch) -> Array:
        expected = finite_costs.expected_seconds if self._finite else cofinite_sets.expected_seconds
        seconds = expected(inputs["moves"], self.measure.nim, self.measure.max_heaps)
        return np.asarray(seconds + _SECONDS_A_MOVE * self.measure.terms_in_a_row * inputs["size"])

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        self.measure.name_inputs(inputs)
        prove = finite_sets.prove if self._finite else cofinite_sets.prove
        rules = finite_sets.rules_of(self.measure.nim, variant)
        found = prove(inputs["moves"], rules, self.measure.max_heaps, progress)
        return self.measure.rows_from(inputs, variant, found, partial(self._first_terms, variant))

    def _first_terms(self, variant: Variant, inputs: Batch, terms: int) -> Array:
        if self._finite:
            sets = inputs["moves"]
            rules = finite_sets.rules_of(True, variant)
            return streams.first_values(sets.items, sets.offsets, terms, rules.sink, rules.misere)
        singles = (inputs.take(np.array([row])) for row in range(inputs.size))
        return np.stack([cycles.Reader(self.blocks(one, variant, terms)).read(terms) for one in singles])

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        blocks = streams.blocks if self._finite else cofinite_sets.blocks
        return blocks(inputs["moves"].items, finite_sets.rules_of(self.measure.nim, variant))

    def _plain(self, row: Row) -> Callable[[int], list[int]]:
        """Return a function that gives a row's first values."""
        game = (Subtraction if self._finite else AllBut)(row["moves"], rule=row["rule"])
        return partial(first_values, game, row["play"] == "misere", [])

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        if terms * (len(row["moves"]) if self._finite else terms // 2) > effort:
            raise TooLarge
        return self._plain(row)(terms)

    def recompute(self, row: Row, effort: int) -> Row:
        moves = row["moves"]
        budget = self.measure.max_heaps
        values = self._plain(row)

        def differences(heaps: int) -> list[int]:
            return periods.differences(values(heaps + 1))

        if self._finite:
            terms, window, most_heaps = values, moves[-1], effort // len(moves)
        else:
            terms, window, most_heaps = differences, 4 * moves[-1] + 8, int(effort**0.5)
        nim = periods.prove(terms, window, budget, most_heaps) if self.measure.nim else None
        if not self._finite and window < budget:  # then the outcomes count as proved, as all after a window are N
            budget = 3 * window
        outcome = periods.prove(lambda n: periods.outcomes(values(n)), window, budget, most_heaps)
        return {"size": len(moves), "max_move": moves[-1]} | self.measure.row_from(row, values, nim, outcome)
