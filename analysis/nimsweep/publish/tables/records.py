"""The default table of record holders, such as the longest period for each largest move."""

import polars as pl

from nimsweep.inputs import limits, plural
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables.headings import default_table
from nimsweep.publish.tables.printed import AtLeast, PrintedTable
from nimsweep.publish.text import wording
from nimsweep.publish.text.statistics import on_observed_periods

_MOST_ROWS = 200  # beyond which only the rising records are listed


def _is_grouped(tables: MergedTables) -> bool:
    """Return whether there is a record for each group. A game without a set has no largest move to group it by."""
    return not tables.summary[tables.sweep.measure.group].has_nulls()


def _unit(tables: MergedTables) -> str:
    return tables.sweep.presentation.row_noun() if _is_grouped(tables) else "game"


def _caption(tables: MergedTables, quantity: str) -> str:
    sweep = tables.sweep
    each = f" for each {sweep.heading(sweep.measure.group)}" if _is_grouped(tables) else ""
    longest = f"The longest {sweep.heading(quantity)}{each}"
    return f"{longest}, and the first {_unit(tables)} to reach it, in {wording.scope(sweep)}."


def _on_missing_groups(tables: MergedTables, quantity: str, holders: pl.DataFrame) -> list[str]:
    """Say how many groups have no holder, as none of their rows has a period."""
    sweep = tables.sweep
    with_unproved = tables.summary.filter(pl.col("low").is_null(), quantity=quantity).height
    missing = with_unproved - holders.filter(pl.col("unproved") > 0).height
    if not missing:
        return []
    outcome = "showed a period" if sweep.measure.only_observes() else "was proved"
    if holders.is_empty():
        return [f"No {_unit(tables)} {outcome}."]
    noun = "case" if sweep.varied or not _is_grouped(tables) else sweep.heading(sweep.measure.group)
    return [f"Without {plural(missing, noun)} for which no {_unit(tables)} {outcome}."]


def _columns(tables: MergedTables, quantity: str, holders: pl.DataFrame) -> list[str]:
    if holders.is_empty() and not _is_grouped(tables):
        return [quantity]
    measure = tables.sweep.measure
    names = [*tables.sweep.varied, measure.group, quantity]
    if (cycle := measure.cycle_columns()) and holders[cycle.saltus].sum():
        names.append(cycle.saltus)
    return [*names, *measure.labels, *(measure.parameters or ())]


def table(tables: MergedTables, quantity: str) -> PrintedTable:
    sweep = tables.sweep
    holders = tables.records.filter(record=quantity)
    notes = on_observed_periods(tables, {quantity}) + _on_missing_groups(tables, quantity, holders)
    if len(holders) > _MOST_ROWS:
        rising = pl.col(quantity) > pl.col(quantity).cum_max().shift(fill_value=-1)
        holders = holders.filter(rising.over(sweep.varied) if sweep.varied else rising)
        notes.append(f"Only records that beat all those with a smaller {sweep.heading(sweep.measure.group)}.")
    if len(holders) > limits.TABLE_ROWS:
        holders = holders.tail(limits.TABLE_ROWS)
        notes.append(f"The last {limits.TABLE_ROWS:,}.")
    if holders["unproved"].sum():
        unit = _unit(tables)
        rival = f"a {unit} with no observed period" if sweep.measure.only_observes() else f"an unproved {unit}"
        notes.append(f"Where it says at least, {rival} may beat the record.")
    names = _columns(tables, quantity, holders)
    rows = [
        [AtLeast(row[name]) if name == quantity and row["unproved"] else row[name] for name in names]
        for row in holders.to_dicts()
    ]
    return default_table(tables, _caption(tables, quantity), names, rows, notes)
