"""The headings of printed tables, in the field's symbols."""

from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import Any

from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables.printed import PrintedTable, Text
from nimsweep.publish.text import statistics, wording
from nimsweep.publish.text.notation import Maths


def _symbol(tables: MergedTables, name: str, others: Collection[str]) -> Maths | None:
    if tables.group is not None and len(name) > 1:  # a group may give a column's name to something else
        key = tables.sweep.group_keys(tables.group).get(name)
        if not key or key.text != name:
            return None
    return wording.symbol(tables.sweep, name, others)


def heading(tables: MergedTables, name: str, others: Collection[str]) -> Text:
    """Return a column's words with its symbol, for a table whose caption does not explain the symbol."""
    words = statistics.heading(tables, name)
    symbol = _symbol(tables, name, others)
    if not symbol:
        return [words]
    return [symbol] if symbol.text == name else [f"{words} ", symbol]


def naming_columns(tables: MergedTables, names: Iterable[str]) -> int:
    """Count the first columns that name a row: the labels, and one more if those only name the variant."""
    leading = list(takewhile(tables.layout.labels.__contains__, names))
    return len(leading) + 1 if set(leading) <= set(tables.sweep.varied) else len(leading)


def default_table(
    tables: MergedTables, caption: str, names: list[str], rows: list[list[Any]], notes: list[str]
) -> PrintedTable:
    """Return a default table. Its caption explains its symbols, and empty columns and flags are dropped."""
    flags = tables.sweep.measure.flags  # the caption says them
    used = [i for i, name in enumerate(names) if name not in flags and any(row[i] is not None for row in rows)]
    if used and tables.group is None:
        names = [names[i] for i in used]
        rows = [[row[i] for i in used] for row in rows]
    rows = [[wording.cell(tables.sweep, name, value) for name, value in zip(names, row)] for row in rows]
    symbols = [_symbol(tables, name, names) for name in names]
    explained = [(symbol, name) for symbol, name in zip(symbols, names) if symbol and symbol.text != name]
    text: Text = [caption]
    for place, (symbol, name) in enumerate(explained):
        noun = wording.noun(tables.sweep, name)
        if place == 0:
            text += [" Here ", symbol, f" is the {noun}"]
        else:
            text += [" and " if place == len(explained) - 1 else ", ", symbol, f" the {noun}"]
    headings: list[Text] = [[symbol or statistics.heading(tables, name)] for symbol, name in zip(symbols, names)]
    return PrintedTable([*text, "."] if explained else text, headings, rows, notes, naming_columns(tables, names))
