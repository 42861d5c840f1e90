"""Solve the record holders and a seeded sample of the rows again, with the plain solver."""

import random
from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from nimsweep.audit.faults import mismatch
from nimsweep.batch import Row, describe
from nimsweep.games.plain import TooLarge
from nimsweep.pipeline.store.frames import ROW_NUMBER, to_batch
from nimsweep.publish.merged import MergedTables
from nimsweep.study import small_sweeps
from nimsweep.study.sweep import Sweep

HOLDERS = 2000  # the most record holders to recompute, from each place; the largest moves are preferred
_TRIES_AT_FULL_EFFORT = 3  # after so many rows that were too large, the effort falls to a hundredth


class Recomputed(NamedTuple):
    solved: list[int]  # the places of these rows among those given
    too_large: list[int]  # and of those that were given up
    faults: list[str]


def _numbered(table: pl.LazyFrame, numbers: list[int]) -> pl.LazyFrame:
    return table.with_row_index(ROW_NUMBER).filter(pl.col(ROW_NUMBER).is_in(numbers)).drop(ROW_NUMBER)


def _distinct(sweep: Sweep, tables: list[pl.LazyFrame]) -> list[Row]:
    """Return each row once, the easiest first."""
    frames = (table.collect(engine="streaming") for table in tables)
    rows = {repr(row): row for frame in frames for row in to_batch(frame, sweep.schema).rows()}
    return sorted(rows.values(), key=sweep.measure.difficulty)


def holders(tables: MergedTables) -> list[Row]:
    """Return the holders by the records table, those same sets in the table, and the holders by the table."""
    sweep = tables.sweep
    table = tables.rows
    records = tables.records.lazy().select(*sweep.schema)
    found = [records, table.join(records, on=sweep.labels, how="semi", nulls_equal=True, maintain_order="left")]
    for quantity in sweep.measure.records if tables.has_every_row else ():
        groups = table.with_row_index(ROW_NUMBER).drop_nulls(quantity).group_by(*sweep.varied, sweep.measure.group)
        best = groups.agg(pl.col(ROW_NUMBER).filter(pl.col(quantity) == pl.max(quantity)).min()).collect()
        found.append(_numbered(table, best[ROW_NUMBER].to_list()))
    return _distinct(sweep, [part.sort(sweep.measure.group, maintain_order=True).tail(HOLDERS) for part in found])


def holder_count(tables: MergedTables) -> int:
    return tables.records.select(tables.sweep.labels).n_unique()


def sample(tables: MergedTables, size: int, seed: int) -> list[Row]:
    drawn = random.Random(seed).sample(range(tables.stored_rows), min(size, tables.stored_rows))
    return _distinct(tables.sweep, [_numbered(tables.rows, drawn)])


def _differences(sweep: Sweep, row: Row, expected: Row, witness: str) -> list[str]:
    return [
        f"{describe(row, sweep.labels)} has {column} {mismatch(row[column], value, witness)}"
        for column, value in expected.items()
        if value != row[column]
    ]


def recompute(sweep: Sweep, rows: list[Row], effort: int, before_each: Callable[[int], None]) -> Recomputed:
    """Solve each row again. The plain solver may have made a small sweep, so there the kernels are asked too."""
    found = Recomputed([], [], [])
    for number, row in enumerate(rows):
        before_each(number)
        name = describe(row, sweep.labels)
        try:
            expected = sweep.engine.recompute(
                row, effort if len(found.too_large) < _TRIES_AT_FULL_EFFORT else effort // 100
            )
        except TooLarge:
            found.too_large.append(number)
        except (ValueError, LookupError, TypeError, ArithmeticError) as error:
            found.faults.append(f"{name} is not a row of this sweep ({error})")
        else:
            found.solved.append(number)
            found.faults.extend(_differences(sweep, row, expected, "the plain solver gives"))
    if sweep.is_small and not found.faults:
        for row, expected in small_sweeps.by_kernels(
            sweep.engine, sweep.labels, [rows[number] for number in found.solved]
        ):
            found.faults.extend(_differences(sweep, row, expected, "the kernels give"))
    return found
