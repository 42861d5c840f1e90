"""List some columns of some rows, as a `Table` in the study or in a measure's presentation asks."""

from typing import Any, NamedTuple

import numpy as np

from nimsweep.batch import Batch
from nimsweep.expressions import Expression
from nimsweep.inputs import plural
from nimsweep.measures.columns import CycleColumns
from nimsweep.measures.presentation.table_specs import Table
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables import notes
from nimsweep.publish.tables.printed import Word
from nimsweep.publish.tables.selection import select
from nimsweep.publish.text import statistics, wording


class Listing(NamedTuple):
    """A table that still lacks its caption and its headings."""

    columns: dict[str, Expression]
    rows: list[list[Any]]
    notes: list[str]


def _cycle_of(tables: MergedTables, name: str) -> CycleColumns | None:
    """If a column holds sequences, return the columns that say how they repeat."""
    if tables.group is None:
        for prefix, measure in tables.measures().items():
            if name == f"{prefix}sequence" and (cycle := measure.cycle_columns()):
                return CycleColumns(*(prefix + column for column in cycle))
    return None


def _cells(tables: MergedTables, batch: Batch, expression: Expression) -> list[Any]:
    name = expression.text
    if cycle := _cycle_of(tables, name):
        sequences = np.split(batch[name].items, batch[name].offsets[1:-1])
        periods, preperiods, saltuses = (_cells(tables, batch, Expression(column)) for column in cycle)
        return [Word.of(terms.tolist(), *rest) for terms, *rest in zip(sequences, preperiods, periods, saltuses)]
    if name in batch.columns:
        values = batch[name]
        nulls = batch.null(name)
    else:
        values, nulls = expression.evaluate(batch)
    return [None if null else wording.cell(tables.sweep, name, value) for value, null in zip(values.tolist(), nulls)]


def _needs_proof(tables: MergedTables, names: set[str]) -> bool:
    """Return whether these columns show what a proof gives, so that a row without one matters."""
    measure = tables.sweep.measure
    if tables.group is not None or "proved" not in tables.sweep.schema or measure.only_observes():
        return False
    return any(name in names for name in measure.result_names() if name != "proved")


def listing(tables: MergedTables, spec: Table) -> Listing:
    """Return the columns that `spec` asks for, after any that are needed to tell the variants apart."""
    sweep = tables.sweep
    shown = {expression.text for expression in spec.columns.values()}
    added = [name for name in sweep.varied if name not in shown and name not in spec.columns]
    columns = {name: Expression(name) for name in added} | spec.columns
    names = {name for expression in columns.values() for name in expression.names}
    names.update(*(_cycle_of(tables, text) or () for text in shown))

    selection = select(tables, spec)
    rows: list[list[Any]] = [[] for _ in selection.numbers]
    unproved = 0
    for places, batch in tables.numbered(selection.numbers, {*names, "proved"}):
        if _needs_proof(tables, names):
            unproved += sweep.measure.count_unproved(batch)
        for place, *cells in zip(places, *(_cells(tables, batch, expression) for expression in columns.values())):
            rows[place] = cells
    for place, name in reversed(list(enumerate(added))):
        if spec.where and name in spec.where.names and len({row[place] for row in rows}) == 1:
            del columns[name]  # `where` has settled it
            rows = [row[:place] + row[place + 1 :] for row in rows]

    said = tables.notes()
    if tables.group is None:
        said += statistics.on_observed_periods(tables, names)
    elif not spec.caption:
        said += notes.on_statistics(tables, names)
    said += [caveat for caveat in statistics.caveats(tables, names) if caveat not in said]
    said += notes.on_rows_left_out(selection)
    if unproved:
        said.append(f"No period was proved in {unproved:,} of the {plural(len(rows), 'row')} shown.")
    return Listing(columns, rows, said + notes.on_sequences(rows))
