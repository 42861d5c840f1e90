"""A table against its source: each input has its rows, once, in order, and with the labels that the study gives."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from nimsweep.audit.faults import Faults, first_difference, mismatch
from nimsweep.batch import describe
from nimsweep.inputs import plural
from nimsweep.measures.base import Variant
from nimsweep.pipeline.store.frames import to_frame
from nimsweep.study.sweep import Sweep

_NUMBERS_AT_ONCE = 1 << 21
_NUMBERS_A_ROW = 8  # beside its moves
LISTED_RANKS = 10**7  # under `keep`, a larger source is only counted


def _rows_of(sweep: Sweep, variant: Variant) -> Iterator[pl.DataFrame]:
    measure = sweep.measure
    step = 1
    for span in measure.ranked().spans():
        while span:
            inputs = measure.ranked().take(span[:step])
            generated = measure.ranked().items_generated(span[:step])
            numbers = max(measure.moves_in(inputs), generated) + _NUMBERS_A_ROW * step * measure.rows_per_rank()
            span = span[step:]
            step = max(1, min(8 * step, step * _NUMBERS_AT_ONCE // numbers))
            if inputs.size:
                rows = measure.given(inputs)
                frame = to_frame(rows, {name: kind for name, kind in sweep.schema.items() if name in rows.columns})
                yield frame.with_columns(**{key: pl.lit(choice, pl.String) for key, choice in variant.items()})


def expected_rows(sweep: Sweep) -> Iterator[pl.DataFrame]:
    """Yield the columns that are not computed, of all rows in order, some at a time."""
    for variant in sweep.measure.variants():
        yield from _rows_of(sweep, variant)


def check_whole_table(sweep: Sweep, table: pl.LazyFrame, stored_rows: int) -> Faults:
    """Compare the table with its source, row by row. Only the first fault is named, as it may shift all later rows."""
    done = 0
    for expected in expected_rows(sweep):
        found = table.select(expected.columns).slice(done, len(expected)).collect()
        if place := first_difference(found, expected):
            number, column = place
            ours, theirs = found.row(number, named=True), expected.row(number, named=True)
            names = [describe(row, sweep.labels) for row in (ours, theirs)]
            if names[0] == names[1]:
                names = [f"{names[0]} with {column} {row[column]}" for row in (ours, theirs)]
            yield f"row {done + number + 1:,} of the table is {mismatch(names[0], names[1], 'the study has there')}"
            return
        if len(found) < len(expected):
            lacking = describe(expected.row(len(found), named=True), sweep.labels)
            yield f"the table ends after {plural(stored_rows, 'row')}, and lacks {lacking} and all that follow"
            return
        done += len(expected)
    if stored_rows > done:
        yield f"the table has {plural(stored_rows, 'row')}, but the study has {done:,}"


def check_count(counted_rows: int, rows: int) -> Faults:
    if rows != counted_rows:
        yield f"the manifest counts {plural(counted_rows, 'row')}, but the study has {rows:,}"


def check_kept_rows(sweep: Sweep, table: pl.LazyFrame, counted_rows: int) -> Faults:
    """Check that the kept rows come in the source, in their order, and that it has as many rows as were counted."""
    kept = None
    met = []
    rows = 0
    for expected in expected_rows(sweep):
        if kept is None:
            kept = table.select(expected.columns).collect().hash_rows().to_numpy()
        hashes = expected.hash_rows().to_numpy()
        met += hashes[np.isin(hashes, kept)].tolist()
        rows += len(expected)
    yield from check_count(counted_rows, rows)
    following = iter(met)
    for number, row in enumerate(() if kept is None else kept.tolist()):
        if row not in following:
            name = describe(table.slice(number, 1).collect().row(0, named=True), sweep.labels)
            yield f"row {number + 1:,} of the table, {name}, is out of order or is not in the study"
            return
