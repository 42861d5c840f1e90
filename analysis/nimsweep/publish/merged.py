"""One sweep's merged tables, as the publishing steps read them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from nimsweep.batch import Array, Batch, Layout
from nimsweep.expressions import Expression
from nimsweep.measures.base import Measure, Variant
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Folder
from nimsweep.pipeline.store.frames import read_batches, rows_in_a_group, to_batch
from nimsweep.study.sweep import Sweep


@dataclass(eq=False)
class MergedTables:
    """The rows, the summary and the record holders of a sweep. Each is read when it is first needed."""

    folder: Folder
    sweep: Sweep
    group: str | None = None  # whose table stands in for the rows

    def of(self, group: str | None) -> "MergedTables":
        """Return the same sweep with a group's table as its rows, or for None with its own."""
        return self if group == self.group else MergedTables(self.folder, self.sweep, group)

    @cached_property
    def layout(self) -> Layout:
        return self.sweep.layout(self.group)

    @cached_property
    def stored_rows(self) -> int:
        return int(self.rows.select(pl.len()).collect().item())

    @cached_property
    def has_every_row(self) -> bool:
        """Whether `keep` has dropped no row."""
        counted = self.summary["count"].sum() / len(self.sweep.measure.quantities)
        return bool(self.of(None).stored_rows == counted)

    @cached_property
    def has_a_saltus(self) -> bool:
        """Whether the values of some record holder or stored row grow without end."""
        if not (cycle := self.sweep.measure.cycle_columns()):
            return False
        tables = (self.records.lazy(), self._scan())
        return any(
            table.select((pl.col(cycle.saltus) != 0).any()).collect(engine="streaming").item() for table in tables
        )

    def measures(self) -> dict[str, Measure]:
        """Return the sweep's own measure and those that it is compared with, by the prefix of their columns."""
        return {"": self.sweep.measure} | {side.prefixed(""): side.measure for side in self.sweep.sides}

    def notes(self) -> list[str]:
        """Return what a reader must know of anything made from these rows."""
        return ["Kept rows only."] if self.sweep.keys.keep and self.group is None else []

    def _scan(self, part: str = "") -> pl.LazyFrame:
        return table_files.scan(self.folder, table_files.table_name(self.sweep.stem, part))

    @property
    def rows(self) -> pl.LazyFrame:
        if self.group is None:
            return self._scan()
        return table_files.scan(self.folder, table_files.group_name(self.sweep.stem, self.group))

    @cached_property
    def summary(self) -> pl.DataFrame:
        return self._scan("summary").collect()

    @cached_property
    def records(self) -> pl.DataFrame:
        return self._scan("records").collect()

    def rows_of(self, variant: Variant) -> pl.LazyFrame:
        if not variant:
            return self.rows
        if self.group is not None:
            return self.rows.filter(**variant)
        # They are adjacent, so they are sliced. A slice of a filtered table would be read from the table's start.
        numbers = self.rows.select(*variant).with_row_index().filter(**variant)
        first, count = numbers.select(pl.col("index").min(), pl.len()).collect(engine="streaming").row(0)
        return self.rows.slice(first or 0, count)

    def batches(
        self, variant: Variant, expressions: Iterable[Expression], where: Expression | None = None
    ) -> Iterator[Batch]:
        """Yield the rows that match `where`, with the columns that the expressions read."""
        names = {name for expression in (*expressions, where) if expression for name in expression.names}
        for batch in read_batches(self.rows_of(variant), self.layout, names):
            yield batch.take(where.matching(batch)) if where else batch

    def numbered(self, numbers: Array, names: set[str]) -> Iterator[tuple[Array, Batch]]:
        """Yield the rows with these numbers, a row group at a time, each time with their places in `numbers`."""
        layout = self.layout
        step = rows_in_a_group(self.layout)
        table = self.rows.select(name for name in layout.schema if name in names or name in layout.labels)
        for group in np.unique(numbers // step).tolist():
            places = np.flatnonzero(numbers // step == group)
            frame = table.slice(group * step, step).collect()[numbers[places] % step]
            yield places, to_batch(frame, layout.schema, layout.labels)
