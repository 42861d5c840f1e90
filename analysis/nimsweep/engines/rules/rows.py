"""The periods of the rows of any game on two heaps: proved from its window or by its own proof, or else observed."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.rules.base import Estimate, last_row
from nimsweep.engines.rules.boards import BoardEngine
from nimsweep.engines.rules.period import RulesPeriod
from nimsweep.games.plain import UNLIMITED
from nimsweep.games.row_proofs import ROWS, Rows
from nimsweep.games.window_proofs import HeapSequence, RowSequence
from nimsweep.measures.base import Variant
from nimsweep.measures.vectors import VectorPeriod


class RulesVectorPeriod(BoardEngine[VectorPeriod], RulesPeriod[VectorPeriod]):
    """Rows are observed in one table. A window proves each row as a heap game's sequence, with the row as its state."""

    def _sequence(self, row: Row, effort: int = UNLIMITED, progress: Progress | None = None) -> HeapSequence:
        return RowSequence(self.solver(row["moves"], row, effort), row["row"], progress)

    def _own_rows(self, row: Row, top: int, effort: int) -> Rows:
        """Return the rows of a built-in game, which has a proof of its own."""
        return ROWS[self.measure.game](self.measure.ruleset(row["moves"], row), top, row["play"] == "misere", effort)

    def _proved(self, row: Row, rows: Rows) -> Row:
        cycles = rows.cycles(row["row"], self.measure.nim, self.measure.max_heaps)
        return self.measure.row_from(row, partial(rows.values, row["row"]), *cycles)

    def estimate(self, inputs: Batch) -> Estimate:
        measure = self.measure
        row = last_row(inputs)
        if measure.only_observes():
            return self.estimate_for_box(row, self._observed_box(), inputs.size)
        sides = (self._terms_to_a_proof(self.solver(row["moves"], row)), measure.rows[-1] + 1)
        game, seconds, _ = self.estimate_for_box(row, sides, inputs.size)
        return Estimate(game, seconds * (1 if measure.game in ROWS else len(measure.rows)))

    def _observed_box(self) -> tuple[int, int]:
        return self._observed_terms(), self.measure.rows[-1] + 1

    def memory(self, inputs: Batch) -> Memory:
        terms, rows = self._observed_box()
        return self.holding(terms * rows, inputs) if self.measure.only_observes() else Memory()

    def _of_one_game(self, game: Row) -> Iterator[Row]:
        measure = self.measure
        rows = [game | {"row": y} for y in measure.rows]
        if measure.only_observes():
            table = self.table(game, self._observed_box())
            return (row | self._observed_in(row, table[:, row["row"]].tolist()) for row in rows)
        own = self._own_rows(game, measure.rows[-1], UNLIMITED)
        return (row | self._proved(row, own) for row in rows)

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        measure = self.measure
        self.choose_path(inputs)
        if measure.only_observes() or measure.game in ROWS:
            rows = [row for game in inputs.rows() for row in self._of_one_game(game | variant)]
            return Batch.of(rows, self.schema())
        return Batch.join(list(self._proved_rows(measure.given(inputs), variant, progress)))

    def recompute(self, row: Row, effort: int, progress: Progress | None = None) -> Row:
        if self.measure.game in ROWS:
            return self._proved(row, self._own_rows(row, row["row"], effort))
        return super().recompute(row, effort, progress)

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        if self.measure.game in ROWS:
            return self._own_rows(row, row["row"], effort).values(row["row"], terms)
        return super().plain_values(row, terms, effort)

    def _values(self, row: Row, terms: int, progress: Progress | None = None) -> list[int]:
        return self.table(row, (terms, row["row"] + 1))[:, -1].tolist()  # type: ignore[no-any-return]

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        yield self.one_table(inputs, variant, (terms, last_row(inputs)["row"] + 1))[:, -1].astype(np.int64)
