"""A printed table of any frame. With no sweep to ask, each column is read by its type, and a few by their names."""

from itertools import pairwise
from typing import Any

import polars as pl

from nimsweep.inputs import InputError, excerpt, limits
from nimsweep.measures.columns import MOVES, heading_of
from nimsweep.measures.period import OBSERVED, PROVED
from nimsweep.measures.presentation.table_specs import Table
from nimsweep.measures.vocabulary import TERMS
from nimsweep.publish.tables import notes
from nimsweep.publish.tables.printed import PrintedTable, Text, Typed, Word
from nimsweep.publish.text.notation import Maths, Ordered, VectorSet

_RESULTS = PROVED | OBSERVED  # these have the same symbol in every game
_COUNT = r"^(0|-?[1-9][0-9]{0,3999})$"
_CYCLE = ("preperiod", "period", "saltus")


def _heading(name: str, names: list[str]) -> Text:
    if len(name) == 1 and name.isascii() and name.isalpha():
        return [Maths(name, name)]
    words = heading_of(name, MOVES | _RESULTS)
    if name in _RESULTS and (term := TERMS[name]).latex not in names:
        return [f"{words} ", Maths(term.latex, term.symbol or term.latex)]
    return [words]


def _refusal(column: pl.Series, what: str, hint: str) -> InputError:
    return InputError(f"the column {excerpt(column.name)} has {what}, which a table cannot show; {hint}")


def _are_sets(lists: list[list[int]]) -> bool:
    return all(a < b for items in lists for a, b in pairwise(items))


def _words(frame: pl.DataFrame, column: pl.Series) -> list[Word | None]:
    """Return sequences, each with its period marked if the frame says all of how it repeats."""
    has_cycles = all(name in frame and frame[name].dtype.is_integer() for name in _CYCLE)
    cycles = frame.select(_CYCLE).rows() if has_cycles else [(None, None, None)] * len(frame)
    return [Word.of(terms or [], *cycle) for terms, cycle in zip(column.to_list(), cycles)]


def _list_cells(frame: pl.DataFrame, column: pl.Series) -> list[Any]:
    """Return lists as sets if all of them ascend, and otherwise as tuples."""
    inner: Any = column.dtype.inner  # type: ignore[attr-defined]
    is_nested = isinstance(inner, pl.List | pl.Array)
    item = inner.inner if is_nested else inner
    if not item.is_integer() and item != pl.Null:
        raise _refusal(column, f"lists of {item}", "join each into one text")
    cells = column.to_list()
    lists = [cell for cell in cells if cell is not None]
    if is_nested:
        lists = [items for cell in lists for items in cell]
    if any(items is None or None in items for items in lists):
        raise _refusal(column, "a null within a list", "drop or fill it")
    if not is_nested and column.name.endswith("sequence"):
        return _words(frame, column) if column.name == "sequence" else [Word.of(cell or []) for cell in cells]
    if is_nested and column.name == "moves":
        return [cell and VectorSet(list(map(Ordered, cell))) for cell in cells]
    if _are_sets(lists) and column.name != "partition":
        return cells
    return [cell and Ordered(list(map(Ordered, cell)) if is_nested else cell) for cell in cells]


def _cells(frame: pl.DataFrame, column: pl.Series) -> list[Any]:
    dtype = column.dtype
    if isinstance(dtype, pl.List | pl.Array):
        return _list_cells(frame, column)
    if dtype == pl.String and column.str.contains(_COUNT).all():  # exact counts
        return [cell and int(cell) for cell in column]
    if dtype.is_integer() or dtype.is_float() or dtype in (pl.Boolean, pl.String, pl.Categorical, pl.Enum, pl.Null):
        return column.to_list()
    raise _refusal(column, f"the type {dtype.base_type()}", "make it text or numbers")


def printed_table(frame: pl.DataFrame, spec: Table) -> PrintedTable:
    """Return the first rows of a frame, as many as a table may have. `spec` has the caption."""
    shown = frame.head(limits.TABLE_ROWS)
    rows = [list(row) for row in zip(*(_cells(shown, column) for column in shown.iter_columns()))]
    headings: list[Text] = []
    for name in frame.columns:
        is_typed = spec.latex and name not in TERMS
        headings.append([Typed(name)] if is_typed else _heading(name, frame.columns))
    said = notes.on_sequences(rows)
    if OBSERVED.keys() & frame.columns:
        said.append("Observed periods are not proved.")
    if len(frame) > len(shown):
        said.append(f"These are the first {len(shown):,} of {len(frame):,} rows.")
    caption = spec.caption or ""
    return PrintedTable([Typed(caption) if spec.latex else caption], headings, rows, said)
