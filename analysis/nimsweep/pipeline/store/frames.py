"""Convert between batches and polars frames, and read a stored table in slices."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from nimsweep.batch import DTYPES, Batch, Kind, Layout, Lists, is_constant
from nimsweep.inputs import InputError

ROW_NUMBER = "row number"  # no column of a sweep can have this name
_GROUP_NUMBERS = 1 << 21
_SLICE_ROWS = 1 << 19
TYPES: dict[Kind, Any] = {
    "int": pl.Int64,
    "float": pl.Float64,
    "bool": pl.Boolean,
    "text": pl.String,
    "count": pl.String,
    "list": pl.List(pl.Int64),
    "lists": pl.List(pl.List(pl.Int64)),
}


def _lists(lists: Lists) -> pl.Series:
    nested = isinstance(lists.items, Lists)
    items = _lists(lists.items) if nested else pl.Series(lists.items.astype(np.int64))
    if not len(lists):
        return pl.Series(dtype=pl.List(items.dtype))
    if not nested and 0 < lists.sizes.min() == lists.sizes.max():
        return items.reshape((len(lists), -1)).arr.to_list()
    bounds = pl.DataFrame({"start": lists.offsets[:-1], "size": lists.sizes})
    return bounds.select(pl.lit(items.implode()).list.slice("start", "size")).to_series()


def _series(column: Any, kind: Kind) -> pl.Series:
    if isinstance(column, Lists):
        return _lists(column)
    if kind == "count":
        return pl.Series([str(int(count)) for count in column], dtype=pl.String)
    if is_constant(column):
        return pl.repeat(column[0].item(), len(column), dtype=TYPES[kind], eager=True)
    return pl.Series(column, dtype=TYPES[kind])


def to_frame(batch: Batch, schema: Mapping[str, Kind]) -> pl.DataFrame:
    frame = pl.DataFrame({name: _series(batch[name], kind) for name, kind in schema.items()})
    blanked = (
        pl.when(pl.Series(~batch.nulls[name])).then(pl.col(name)).alias(name) for name in batch.nulls.keys() & schema
    )
    return frame.with_columns(blanked)


def _column(series: pl.Series, kind: Kind) -> Any:
    if kind in ("list", "lists"):
        sizes = series.list.len().fill_null(0).to_numpy()
        items = series.filter(sizes > 0).explode() if sizes.any() else pl.Series(dtype=series.dtype.inner)  # type: ignore[attr-defined]
        return Lists.sized(sizes, _column(items, "int" if kind == "list" else "list"))
    if kind == "count":
        return np.array([int(count or 0) for count in series], object)
    if kind == "text":
        words = series.fill_null("")
        choices = words.unique().sort()
        return np.array(choices.to_list(), np.str_)[choices.search_sorted(words).to_numpy()]
    return series.fill_null(False if kind == "bool" else 0).to_numpy().astype(DTYPES[kind], copy=False)


def to_batch(frame: pl.DataFrame, schema: Mapping[str, Kind], labels: tuple[str, ...] = ()) -> Batch:
    batch = Batch(len(frame), labels=labels)
    for series in frame.iter_columns():
        null = series.is_null().to_numpy() if series.has_nulls() else None
        batch.put(series.name, _column(series, schema[series.name]), null)
    return batch


def rows_in_a_group(layout: Layout) -> int:
    """Return the length of a row group in a table, which is the least that can be read at once."""
    return max(64, _GROUP_NUMBERS // layout.numbers_per_row)


def slices(table: pl.LazyFrame, step: int) -> Iterator[pl.DataFrame]:
    """Yield a stored table `step` rows at a time. An empty table has one slice."""
    for start in range(0, max(table.select(pl.len()).collect().item(), 1), step):
        yield table.slice(start, step).collect()


def read_batches(table: pl.LazyFrame, layout: Layout, names: set[str]) -> Iterator[Batch]:
    """Yield a stored table a slice at a time, with just those of its columns that are named or are labels."""
    long_lists = any(layout.schema.get(name) in ("list", "lists") for name in names - set(layout.labels))
    stored = table.collect_schema().names()
    wanted = [name for name in stored if name in names or name in layout.labels]
    table = table.select(wanted or stored[0])  # a frame with no column has no rows
    for frame in slices(table, rows_in_a_group(layout) if long_lists else _SLICE_ROWS):
        yield to_batch(frame, layout.schema, layout.labels)


def count_columns(schema: Mapping[str, Kind]) -> list[str]:
    """Name the exact counts. A frame holds them as decimal text, and cannot tell them from other text."""
    return [name for name, kind in schema.items() if kind == "count"]


def in_order(series: pl.Series, kind: Kind) -> pl.Series:
    """Return a column that sorts as these values do.

    >>> in_order(pl.Series(["10", "-1", None, "9", "-20"]), "count").to_list()
    [3, 1, None, 2, 0]
    """
    if kind != "count":
        return series
    counts = sorted(series.drop_nulls().unique(), key=int)
    return series.cast(pl.Enum(counts)).to_physical()


def with_numeric_counts(frame: pl.DataFrame, schema: Mapping[str, Kind]) -> pl.DataFrame:
    """Read the exact counts as integers, of 128 bits where 64 are too few."""
    for name in count_columns(schema):
        fitting = (frame[name].cast(dtype, strict=False) for dtype in (pl.Int64, pl.Int128))
        numbers = next((column for column in fitting if column.count() == frame[name].count()), None)
        if numbers is None:
            raise InputError(f"`{name}` is too large for polars; leave out `numeric`, and apply int() to the text")
        frame = frame.with_columns(numbers)
    return frame
