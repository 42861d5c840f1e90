"""Choose the rows and columns of a sweep's printed tables."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from nimsweep.batch import Array, Batch, Schema
from nimsweep.expressions import Expression
from nimsweep.inputs import in_a_list, limits, plural
from nimsweep.measures.columns import CycleColumns
from nimsweep.measures.presentation.table_specs import Table, table
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.store.frames import ROW_NUMBER, in_order, read_batches, to_frame
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables.headings import headed, heading, naming
from nimsweep.publish.tables.printed import AtLeast, PrintedTable, Text, Typed, Word
from nimsweep.publish.text import wording
from nimsweep.publish.text.notation import Ordered

_RECORD_ROWS = 200
_STATISTICS = {"sum": "sum", "mean": "mean", "min": "least value", "max": "largest value"}


def _sorted(frame: pl.DataFrame, keys: tuple[str, ...], schema: Schema) -> pl.DataFrame:
    if not keys:
        return frame
    names = [key.removeprefix("-") for key in keys]
    order = [pl.lit(in_order(frame[name], schema[name])) for name in names]
    return frame.sort(order, descending=[key.startswith("-") for key in keys], nulls_last=True, maintain_order=True)


class _Selection(NamedTuple):
    numbers: Array  # of the rows to print
    matched: int
    undecided: int  # rows in which `where` reads a null
    unranked: int  # matching rows with no value to sort by


def _select(tables: MergedTables, spec: Table) -> _Selection:
    layout, keys = tables.layout, spec.sort or ()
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
    return _Selection(best[0][ROW_NUMBER].to_numpy(), matched, undecided, unranked)


def _left_out(selection: _Selection) -> list[str]:
    """Say which rows a reader might expect, and will not find."""
    notes = []
    shown = len(selection.numbers)
    if selection.matched > shown:
        first = f"These are the first {shown:,}" if shown > 1 else "This is the first"
        notes.append(f"{first} of {selection.matched:,} rows.")
        if selection.unranked:
            notes.append(f"The order puts last {plural(selection.unranked, 'row')} with no value to sort by.")
    if selection.undecided:
        notes.append(f"Without {plural(selection.undecided, 'row')} in which the condition reads a missing value.")
    return notes


def _observed(tables: MergedTables, names: set[str]) -> list[str]:
    """Warn of the columns among these that are not proved."""
    sweep = tables.sweep
    for name, expression in reversed(sweep.keys.let.items()):
        if name in names:
            names = names | expression.names
    prefixes = [("", sweep.measure), *((side.prefixed(""), side.measure) for side in sweep.sides)]
    for prefix, measure in prefixes:
        if measure.only_observes() and names & {prefix + name for name in measure.cycle_columns() or ()}:
            return ["Observed periods are not proved."]
    return []


def _group_notes(tables: MergedTables, shown: set[str]) -> list[str]:
    """Say what the shown statistics of a group are, and which rows they leave out."""
    assert tables.group
    sweep = tables.sweep
    group = sweep.keys.groups[tables.group]
    statistics = [statistic for statistic in group.statistics() if statistic.name in shown]
    clauses: list[str] = []
    for function, name, of in statistics:
        what = sweep.keys.let.get(of.text, of).text
        if what == name:
            what = "over the group"
        else:
            what = f"of the {wording.noun(sweep, what)}" if what in sweep.columns else f"of {what}"
        clauses.append(f"{tables.heading(name)} {'' if clauses else 'gives '}the {_STATISTICS[function]} {what}")
    notes = [f"The column {in_a_list(clauses)}."] if clauses else []
    measured = {name for statistic in statistics for name in statistic.expression.names}
    tested = set(group.where.names if group.where else ())
    if _may_lack(tables.of(None), measured):
        notes.append("A row with no value is counted, but is left out of the statistic.")
    if _may_lack(tables.of(None), tested):
        notes.append("A row in which the condition reads a missing value is not counted.")
    return notes + _observed(tables, measured.union(tested, *(key.names for key in group.by.values())))


def _may_lack(tables: MergedTables, names: set[str]) -> bool:
    """Return whether some row has a null in these columns. Under `keep` the first unproved rows are always stored."""
    if not (names := names & tables.layout.schema.keys()):
        return False
    return any(tables.rows.select(pl.col(names).null_count()).collect(engine="streaming").row(0))


def _word(terms: Array, start: int | None, period: int, saltus: int | None) -> Word:
    if start is None or start + period > len(terms):
        return Word(terms.tolist(), [])
    return Word(terms[:start].tolist(), terms[start : start + period].tolist(), saltus or 0)


def _cycle_of(tables: MergedTables, name: str) -> CycleColumns | None:
    """If a column holds sequences, return the columns that say how they repeat."""
    if tables.group is None:
        for prefix, measure in [("", tables.sweep.measure), *((s.prefixed(""), s.measure) for s in tables.sweep.sides)]:
            if name == f"{prefix}sequence" and (cycle := measure.cycle_columns()):
                return CycleColumns(*(prefix + column for column in cycle))
    return None


def _cells(tables: MergedTables, batch: Batch, expression: Expression) -> list[Any]:
    if cycle := _cycle_of(tables, expression.text):
        sequences = np.split(batch[expression.text].items, batch[expression.text].offsets[1:-1])
        facts = (_cells(tables, batch, Expression(name)) for name in (cycle.preperiod, cycle.period, cycle.saltus))
        return [word if word.head or word.cycle else None for word in map(_word, sequences, *facts)]
    if expression.text in batch.columns:
        values, undecided = batch[expression.text], batch.null(expression.text)
    else:
        values, undecided = expression.evaluate(batch)
    cells, column = values.tolist(), tables.sweep.columns.get(expression.text)
    if column and column.ordered:
        cells = list(map(Ordered, cells))
    return [None if null else value for value, null in zip(cells, undecided)]


def _listing(tables: MergedTables, spec: Table, caption: str | None) -> PrintedTable:
    """A default table has a `caption` made for it, and loses the columns that say nothing."""
    sweep = tables.sweep
    shown = {expression.text for expression in spec.columns.values()}
    added = [name for name in sweep.varied if name not in shown and name not in spec.columns]
    columns = {name: Expression(name) for name in added} | spec.columns
    names = {name for expression in columns.values() for name in expression.names}
    names.update(*(_cycle_of(tables, text) or () for text in shown))
    selection = _select(tables, spec)
    rows: list[list[Any]] = [[] for _ in selection.numbers]
    # A row without a proof matters where the table shows what a proof gives.
    can_prove = tables.group is None and "proved" in sweep.schema and not sweep.measure.only_observes()
    needs_proof = can_prove and bool(names & set(sweep.measure.result_names()) - {"proved"})
    unproved = 0
    for places, batch in tables.numbered(selection.numbers, {*names, "proved"}):
        unproved += sweep.measure.count_unproved(batch) if needs_proof else 0
        for place, *cells in zip(places, *(_cells(tables, batch, expression) for expression in columns.values())):
            rows[place] = cells
    for place, name in reversed(list(enumerate(added))):
        if spec.where and name in spec.where.names and len({row[place] for row in rows}) == 1:
            del columns[name]  # `where` has settled it
            rows = [row[:place] + row[place + 1 :] for row in rows]
    notes = tables.notes()
    if tables.group is None:
        notes += _observed(tables, names)
    elif not spec.caption:
        notes += _group_notes(tables, names)
    notes += _left_out(selection)
    if unproved:
        notes.append(f"No period was proved in {unproved:,} of the {plural(len(rows), 'row')} shown.")
    words = [cell for row in rows for cell in row if isinstance(cell, Word)]
    if not all(word.cycle for word in words):
        notes.append("A sequence that ends in dots has no known period, or is too short to show it.")
    if any(word.saltus for word in words):
        notes.append("A signed number after a period is its saltus.")
    if caption:
        return headed(tables, caption, list(columns), rows, notes)
    own = {heading for heading, expression in columns.items() if heading != expression.text}
    headings: list[Text] = [
        [Typed(name) if spec.latex else name] if name in own else heading(tables, name, columns) for name in columns
    ]
    given = spec.caption or _users_caption(tables, spec)
    leading = naming(tables, [expression.text for expression in columns.values()])
    return PrintedTable([Typed(given) if spec.latex and spec.caption else given], headings, rows, notes, leading)


def _users_caption(tables: MergedTables, spec: Table) -> str:
    nouns = in_a_list(
        [
            wording.noun(tables.sweep, e.text) if name == e.text or spec.latex else name
            for name, e in spec.columns.items()
        ]
    )
    where = wording.restriction(tables.sweep, spec.source, spec.where)
    order = [
        f"falling {wording.noun(tables.sweep, key[1:])}" if key.startswith("-") else wording.noun(tables.sweep, key)
        for key in spec.sort or ()
    ]
    by = f", in order of {', then '.join(order)}" if order else ""
    return f"The {nouns} in {wording.scope(tables.sweep)}{where}{by}."


def _records(tables: MergedTables, quantity: str) -> PrintedTable:
    sweep, holders = tables.sweep, tables.records.filter(record=quantity)
    group = tables.heading(sweep.measure.group)
    is_grouped = not tables.summary[sweep.measure.group].has_nulls()  # a game without a set has no largest move
    unit = wording.unit(sweep) if is_grouped else "game"
    open_set = f"a {unit} with no observed period" if sweep.measure.only_observes() else f"an unproved {unit}"
    notes = _observed(tables, {quantity})
    with_unproved = tables.summary.filter(pl.col("low").is_null(), quantity=quantity).height
    if open_groups := with_unproved - holders.filter(pl.col("unproved") > 0).height:
        outcome = "showed a period" if sweep.measure.only_observes() else "was proved"
        cases = plural(open_groups, "case" if sweep.varied or not is_grouped else group)
        notes.append(f"Without {cases} for which no {unit} {outcome}." if len(holders) else f"No {unit} {outcome}.")
    if len(holders) > _RECORD_ROWS:
        rising = pl.col(quantity) > pl.col(quantity).cum_max().shift(fill_value=-1)
        holders = holders.filter(rising.over(sweep.varied) if sweep.varied else rising)
        notes.append(f"Only records that beat all those with a smaller {group}.")
    if len(holders) > limits.TABLE_ROWS:
        holders = holders.tail(limits.TABLE_ROWS)
        notes.append(f"The last {limits.TABLE_ROWS:,}.")
    if holders["unproved"].sum():
        notes.append(f"Where it says at least, {open_set} may beat the record.")
    names, cycle = [*sweep.varied, sweep.measure.group, quantity], sweep.measure.cycle_columns()
    if cycle and holders[cycle.saltus].sum():
        names.append(cycle.saltus)
    names += [*sweep.measure.labels, *(sweep.measure.parameters or ())]
    if not is_grouped and not len(holders):
        names = [quantity]
    rows = [
        [AtLeast(row[name]) if name == quantity and row["unproved"] else row[name] for name in names]
        for row in holders.to_dicts()
    ]
    longest, scope = f"The longest {tables.heading(quantity)}", wording.scope(sweep)
    if not is_grouped:
        caption = f"{longest}, and the first game to reach it, in {scope}."
    else:
        caption = f"{longest} for each {group}, and the first {unit} to reach it, in {scope}."
    return headed(tables, caption, names, rows, notes)


def users_grid(tables: MergedTables, name: str) -> PrintedTable:
    spec = tables.sweep.keys.tables[name]
    return _listing(tables.of(spec.source), spec, None)


def _group_caption(tables: MergedTables, name: str) -> str:
    group = tables.sweep.keys.groups[name]
    sweep = tables.sweep
    keys = [wording.noun(sweep, name) if name == key.text else f"{name} = {key.text}" for name, key in group.by.items()]
    caption = f"The count of {wording.unit(sweep)}s" + (f" with {group.where.text}" if group.where else "")
    return caption + (f" for each {in_a_list(keys)}" if keys else "") + f", in {wording.scope(sweep)}."


def default_grids(tables: MergedTables) -> dict[str, PrintedTable]:
    """Return the default tables whose names the user has not taken."""
    sweep, found = tables.sweep, {}
    taken = {name.casefold() for name in sweep.keys.tables}
    for name, spec in sweep.presentation.tables().items():
        if name not in taken:
            if sweep.keys.keep and "proved" in sweep.schema:  # the rows that were asked for come before the open ones
                spec = spec.model_copy(update={"sort": ("-proved",)})
            found[name] = _listing(tables, spec, f"{spec.caption} {wording.scope(sweep)}.")
    for name, group in outputs.group_listings(sweep).items():
        if name.casefold() not in taken:
            spec = table("", *sweep.layout(group).schema)
            found[name] = _listing(tables.of(group), spec, _group_caption(tables, group))
    for name, quantity in zip(("records", "preperiod-records"), sweep.measure.records):
        if name not in taken and (name == "records" or tables.records.filter(record=quantity)[quantity].sum()):
            found[name] = _records(tables, quantity)
    return found
