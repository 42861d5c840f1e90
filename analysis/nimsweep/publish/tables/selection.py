"""Choose the rows of a printed table, by its `where`, `sort` and `limit`, without holding all rows in memory."""

from typing import NamedTuple

import numpy as np
import polars as pl

from nimsweep.batch import Array, Schema
from nimsweep.inputs import limits
from nimsweep.measures.presentation.table_specs import Table
from nimsweep.pipeline.store.frames import ROW_NUMBER, in_order, read_batches, to_frame
from nimsweep.publish.merged import MergedTables


class Selection(NamedTuple):
    numbers: Array  # of the rows to print
    matched: int
    undecided: int  # rows in which `where` reads a null
    unranked: int  # matching rows with no value to sort by


def _sorted(frame: pl.DataFrame, keys: tuple[str, ...], schema: Schema) -> pl.DataFrame:
    if not keys:
        return frame
    names = [key.removeprefix("-") for key in keys]
    order = [pl.lit(in_order(frame[name], schema[name])) for name in names]
    return frame.sort(order, descending=[key.startswith("-") for key in keys], nulls_last=True, maintain_order=True)


def select(tables: MergedTables, spec: Table) -> Selection:
    layout = tables.layout
    keys = spec.sort or ()
    schema = {name: layout.schema[name] for name in (key.removeprefix("-") for key in keys)}
    best: list[pl.DataFrame] = []
    limit = spec.limit or limits.TABLE_ROWS
    start = matched = undecided = unranked = 0
    for batch in read_batches(tables.rows, layout, {*schema, *(spec.where.names if spec.where else ())}):
        rows = np.arange(batch.size)
        if spec.where:
            holds, unsure = spec.where.test(batch)
            rows = np.flatnonzero(holds)
            undecided += int(np.count_nonzero(unsure))
        if keys:
            unranked += int(np.count_nonzero(batch.null(keys[0].removeprefix("-"))[rows]))
        if keys or matched < limit:
            batch.put(ROW_NUMBER, start + np.arange(batch.size))
            frame = to_frame(batch, schema | {ROW_NUMBER: "int"})[rows]
            best = [_sorted(pl.concat([*best, frame]), keys, layout.schema).head(limit)]
        start += batch.size
        matched += len(rows)
    return Selection(best[0][ROW_NUMBER].to_numpy(), matched, undecided, unranked)
