"""The proved periods of the rows of a board. Its first columns are solved, and doubled until they repeat."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.vectors import tables
from nimsweep.engines.vectors.tables import TableEngine
from nimsweep.games import wythoff
from nimsweep.inputs import InputError
from nimsweep.kernels.lazy import row_periods
from nimsweep.kernels.records import Periods
from nimsweep.measures.base import Variant
from nimsweep.measures.vectors import VectorPeriod

_FIRST_COLUMNS = 256
_WINDOWS_TO_A_PROOF = 30  # a guess, for the cost
_A_GAME, _A_POSITION = 2e-4, 8e-9  # seconds


class RowPeriods(TableEngine[VectorPeriod]):
    slope = 0  # what a value gains with each column, in the long run

    @property
    def _height(self) -> int:
        return self.measure.rows[-1] + 1

    @abstractmethod
    def _windows(self, moves: Array) -> Array:
        """Return for each row how many last columns decide the next."""

    def _first_width(self, window: int) -> int:
        return min(max(_FIRST_COLUMNS, 4 * window), self.measure.max_heaps)

    def _holding(self, window: int) -> Memory:
        positions = self._first_width(window) * self._height
        return Memory(tables.BYTES_A_VALUE * positions, f"holding the values of {positions:,} positions")

    def _search(self, moves: Array, misere: bool, progress: Progress | None) -> Periods:
        """Return the periods of all rows up to the last, where `max_heaps` columns prove them."""
        windows = self._windows(moves)
        width = self._first_width(int(windows[-1]))
        found, proved = row_periods.prove(
            self.table(moves, (width, self._height), misere, progress), windows, self.slope
        )
        while proved < self._height and width < self.measure.max_heaps:
            try:
                table = self.table(moves, (min(2 * width, self.measure.max_heaps), self._height), misere, progress)
            except InputError:
                cause = f"row {proved:,} has no period within {width:,} columns, and more do not fit in memory"
                raise InputError(f"{cause}; set `max_heaps: {width}`, or ask for fewer rows") from None
            width = table.shape[1]
            found, proved = row_periods.prove(table, windows, self.slope)
            del table
        return found

    def _first_terms(self, rows: Batch, terms: int, misere: bool) -> Array:
        """Return the first values of these rows. Those of one game stand together, and share a table."""
        values = np.empty((rows.size, terms), np.int64)
        games = rows["moves"].tolist()
        starts = [i for i in range(rows.size) if i == 0 or games[i] != games[i - 1]]
        for start, end in zip(starts, [*starts[1:], rows.size]):
            wanted = rows["row"][start:end]
            moves = self.moves_of({"moves": games[start]})
            values[start:end] = self.table(moves, (terms, int(wanted.max()) + 1), misere)[wanted]
        return values

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        misere = variant["play"] == "misere"
        wanted = np.array(self.measure.rows)
        by_game = [self._search(self.moves_of(row), misere, progress).take(wanted) for row in inputs.rows()]
        found = Periods(*map(np.concatenate, zip(*by_game)))
        rows = self.measure.rows_from(
            self.measure.given(inputs), variant, found, partial(self._first_terms, misere=misere)
        )
        return Batch(rows.size, {name: rows[name] for name in self.schema()}, rows.nulls)

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        row: Row = inputs.rows()[0]
        yield self.table(self.moves_of(row), (terms, row["row"] + 1), variant["play"] == "misere")[-1]


class SubtractionRowPeriods(RowPeriods):
    def compiled(self) -> bool:
        """Return False. Between its short kernels each game spends longer in Python, where threads would queue."""
        return False

    def has_kernels(self) -> bool:
        return True

    def _windows(self, moves: Array) -> Array:
        return np.full(self._height, max(1, moves[:, 0].max()))

    def cost(self, inputs: Batch) -> Array:
        columns = np.minimum(_FIRST_COLUMNS + _WINDOWS_TO_A_PROOF * inputs["max_move"], self.measure.max_heaps)
        a_column = tables.subtraction_seconds(inputs["size"], (1, 1), self.measure.nim) + _A_POSITION * self._height
        return np.asarray(_A_GAME + (columns + self.measure.terms_in_a_row) * a_column)

    def memory(self, inputs: Batch) -> Memory:
        return self._holding(int(tables.sets_of(inputs, 2).vectors[:, 0].max()))


class WythoffRowPeriods(RowPeriods):
    slope = 1

    def compiled(self) -> bool:
        return self.measure.nim

    def _windows(self, moves: Array) -> Array:
        return 3 * np.arange(self._height) + 1

    def _search(self, moves: Array, misere: bool, progress: Progress | None) -> Periods:
        """The outcomes of a row are proved by its one P-position, which the formula gives."""
        if self.measure.nim:
            return super()._search(moves, misere, progress)
        found = Periods.unproved(self._height)
        found.outcome_preperiod[:] = [wythoff.partner(y, misere) + 1 for y in range(self._height)]
        found.outcome_period[:] = found.outcome_preperiod <= self.measure.max_heaps
        return found

    def cost(self, inputs: Batch) -> Array:
        columns = min(_WINDOWS_TO_A_PROOF * self._height**2, self.measure.max_heaps)
        return np.full(inputs.size, _A_GAME + self.measure.nim * tables.wythoff_seconds(columns, self._height))

    def memory(self, inputs: Batch) -> Memory:
        return self._holding(3 * self._height) if self.measure.nim else Memory()
