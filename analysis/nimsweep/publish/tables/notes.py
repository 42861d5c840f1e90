"""The sentences after the caption of a table, which say what it leaves out and what is not proved."""

from typing import Any

import polars as pl

from nimsweep.inputs import in_a_list, plural
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables.printed import Word
from nimsweep.publish.tables.selection import Selection
from nimsweep.publish.text import statistics


def on_rows_left_out(selection: Selection) -> list[str]:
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


def on_sequences(rows: list[list[Any]]) -> list[str]:
    """Explain the dots and the signed numbers in the sequences among these cells."""
    words = [cell for row in rows for cell in row if isinstance(cell, Word)]
    notes = []
    if not all(word.cycle for word in words):
        notes.append("A sequence that ends in dots has no known period, or is too short to show it.")
    if any(word.saltus for word in words):
        notes.append("A signed number after a period is its saltus: what the values gain in each period.")
    return notes


def _has_nulls(tables: MergedTables, names: set[str]) -> bool:
    """Return whether some row has a null in these columns. Under `keep` the first unproved rows are always stored."""
    names = names & tables.layout.schema.keys()
    if not names:
        return False
    return any(tables.rows.select(pl.col(names).null_count()).collect(engine="streaming").row(0))


def on_statistics(tables: MergedTables, shown: set[str]) -> list[str]:
    """Say what the shown statistics of a group are, and which rows they leave out."""
    assert tables.group
    sweep = tables.sweep
    group = sweep.keys.groups[tables.group]
    listed = [statistic for statistic in group.statistics() if statistic.name in shown]
    clauses: list[str] = []
    for statistic in listed:
        heading = statistics.heading(tables, statistic.name)
        clauses.append(f"“{heading}” {'' if clauses else 'gives '}the {statistics.noun(sweep, statistic)}")
    notes = [f"The column {in_a_list(clauses)}."] if clauses else []
    if any(statistic.share is not None and statistic.function != "median" for statistic in listed):
        notes.append("A quantile is the least value that at least its share of the rows do not exceed.")
    elif any(statistic.function == "median" for statistic in listed):
        notes.append("Of two middle values, the median is the lower.")
    # The others are left to `statistics.caveats`, which knows just how many rows they leave out.
    measured = {name for statistic in listed if not statistic.needs_frequencies for name in statistic.expression.names}
    tested = set(group.where.names if group.where else ())
    if _has_nulls(tables.of(None), measured):
        notes.append("A row with no value is counted, but is left out of the statistic.")
    if _has_nulls(tables.of(None), tested):
        notes.append("A row in which the condition reads a missing value is not counted.")
    return notes + statistics.on_observed_periods(
        tables, measured.union(tested, *(key.names for key in group.by.values()))
    )
