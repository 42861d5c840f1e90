"""The headings of printed tables, in the field's symbols."""

from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import Any

from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables.printed import PrintedTable, Text
from nimsweep.publish.text import wording
from nimsweep.publish.text.notation import Maths


def _symbol(tables: MergedTables, name: str, others: Collection[str]) -> Maths | None:
    if tables.group is not None and len(name) > 1:  # a group may give a column's name to something else
        key = tables.sweep.group_keys(tables.group).get(name)
        if not key or key.text != name:
            return None
    return wording.symbol(tables.sweep, name, others)


def heading(tables: MergedTables, name: str, others: Collection[str]) -> Text:
    """Return a column's words with its symbol, for a table whose caption does not explain the symbol."""
    words, symbol = tables.heading(name), _symbol(tables, name, others)
    if not symbol:
        return [words]
    return [symbol] if symbol.text == name else [f"{words} ", symbol]


def naming(tables: MergedTables, names: Iterable[str]) -> int:
    """Count the labels that a table starts with. If they do not go beyond the choices, the next column joins them."""
    leading = list(takewhile(tables.layout.labels.__contains__, names))
    return len(leading) + 1 if set(leading) <= set(tables.sweep.varied) else len(leading)


def headed(
    tables: MergedTables, caption: str, names: list[str], rows: list[list[Any]], notes: list[str]
) -> PrintedTable:
    """Return a default table. Its caption explains its symbols, and empty columns and flags are dropped."""
    flags = tables.sweep.measure.flags  # the caption says them
    used = [i for i, name in enumerate(names) if name not in flags and any(row[i] is not None for row in rows)]
    if used and tables.group is None:
        names, rows = [names[i] for i in used], [[row[i] for i in used] for row in rows]
    symbols = [_symbol(tables, name, names) for name in names]
    explained = [(symbol, name) for symbol, name in zip(symbols, names) if symbol and symbol.text != name]
    text: Text = [caption]
    for place, (symbol, name) in enumerate(explained):
        before = " Here " if place == 0 else " and " if place == len(explained) - 1 else ", "
        text += [before, symbol, f"{' is' if place == 0 else ''} the {wording.noun(tables.sweep, name)}"]
    headings: list[Text] = [[symbol or tables.heading(name)] for symbol, name in zip(symbols, names)]
    return PrintedTable([*text, "."] if explained else text, headings, rows, notes, naming(tables, names))
