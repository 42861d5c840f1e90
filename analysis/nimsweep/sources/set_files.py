"""Read a file of sets.

Lines that differ only in their numbers have one *shape*, and a file has few. So each shape is read once, with its
numbers replaced by their places, and numpy then picks the numbers in those places from every line.
"""

import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from nimsweep.batch import Lists
from nimsweep.inputs import InputError, cells, headers, in_a_list, limits, set_lists, text
from nimsweep.inputs.numbers import words_in
from nimsweep.inputs.set_tables import SetTable
from nimsweep.sources.base import Source

# A comment starts a line, or follows a number or a set. A spreadsheet's #N/A or #REF! is none.
_COMMENT = re.compile(r'^[ \t"]*#(?!N/A|[A-Z/0]+[!?]).*|(?<=[\d}\])"])([ \t,;]*[ \t])?#(?!N/A|[A-Z/0]+[!?])[^"]*$')
_ITEMS = r" *(?:0|[1-9][0-9]*)(?:[, ]+(?:0|[1-9][0-9]*))* *"
_PLAIN = re.compile(rf"{_ITEMS}|\{{{_ITEMS}\}}|\[{_ITEMS}\]|\({_ITEMS}\)")
_ONLY_DIGITS = bytes(byte if chr(byte) in "0123456789" else 32 for byte in range(256))


def _refuse_too_many(numbers: int) -> None:
    if numbers > limits.LISTED:
        raise InputError(f" has more than {limits.LISTED:,} numbers in its sets; split it, or use a family")


def _checked(plain: Lists, source: Source, typed: Callable[[int], object], place: Callable[[int], str]) -> Lists:
    """Sort each set. One that is empty or unfit is read from `typed(row)` by the usual parser, or dropped if None."""
    _refuse_too_many(total := len(plain.items))
    rows = np.repeat(np.arange(len(plain)), plain.sizes)
    keys = np.sort(rows << 32 | np.clip(plain.items + 1, 0, limits.MOVE + 2), kind="stable")  # by row, then by item
    items, is_repeated = (keys % 2**32 - 1).astype(np.int32), np.diff(keys, prepend=-1) == 0
    unfit = plain.sizes == 0
    unfit[rows[(items < source.origin) | (items > limits.MOVE) | is_repeated]] = True
    others = {}
    for row in np.flatnonzero(unfit).tolist():
        try:
            others[row] = (
                ()
                if (value := typed(row)) is None
                else source.read(words_in(value) if isinstance(value, str) else value)
            )
        except InputError as error:
            raise InputError(f"{place(row)}: {error}") from None
        _refuse_too_many(total := total + len(others[row]) - plain.sizes[row])
    read, order = Lists.of(list(others.values())), np.arange(len(plain))
    order[unfit] = len(plain) + np.arange(len(read))
    both = Lists.sized(np.concatenate([plain.sizes, read.sizes]), np.concatenate([items, read.items]))
    return both[order[both.sizes[order] > 0]]


def _places(shape: str, table: SetTable) -> list[int]:
    """Return which numbers of a line make its set, or none if that is not plain. In a shape, 1 is any number."""
    parts = re.split("([0-9]+)", shape)
    numbers = parts[1::2]
    parts[1::2] = [str(place) if number == "1" else number for place, number in enumerate(numbers, 1)]
    with suppress(InputError):
        if _PLAIN.fullmatch(typed := table.set_on("".join(parts)) or ""):
            return [int(word) - 1 if word != "0" else numbers.index("0") for word in re.findall("[0-9]+", typed)]
    return []


def _from_table(lines: list[str], source: Source, columns: Sequence[str]) -> tuple[Lists, str]:
    table = SetTable(lines, source.role, columns)
    lines = lines[table.first_line - 1 :]
    shapes = pl.Series(lines, dtype=pl.String).str.replace_all("[1-9][0-9]*", "1")
    distinct = shapes.unique()
    kinds = shapes.cast(pl.Enum(distinct)).to_physical().to_numpy()
    places = Lists.of([_places(shape, table) for shape in distinct])[kinds]
    _refuse_too_many(len(places.items))
    counts = distinct.str.count_matches("[0-9]+").to_numpy().astype(np.int64)[kinds]
    numbers = np.fromstring(" ".join(lines).encode().translate(_ONLY_DIGITS), np.int64, sep=" ")
    plain = Lists(places.offsets, numbers[places.items + np.repeat(np.cumsum(counts) - counts, places.sizes)])
    sets = _checked(plain, source, lambda row: table.set_on(lines[row]), lambda row: str(table.first_line + row))
    return sets, table.words()


def _from_text(content: str, source: Source, columns: Sequence[str]) -> tuple[Lists, str]:
    if "#" in content:
        lines = headers.uncommented(content).split("\n")
        content = "\n".join(_COMMENT.sub(r"\1", line) if "#" in line else line for line in lines)
    if (listed := set_lists.sets_in(content)) is None:
        return _from_table(cells.lines_of(content), source, columns)
    plain = Lists.sized([0] * len(listed), np.zeros(0, np.int64))
    with suppress(TypeError, OverflowError):
        if set(map(type, chain.from_iterable(listed))) == {int}:
            plain = Lists.of(listed, np.int64)
    return _checked(plain, source, lambda row: listed[row] or [], lambda row: f" set {row + 1:,}"), "as a list of lists"


def _from_parquet(data: bytes, source: Source, columns: Sequence[str]) -> tuple[Lists, str]:
    try:
        table = pl.scan_parquet(io.BytesIO(data)).head(limits.LISTED + 1)
        if "all_but" in table.collect_schema() and table.select(pl.col("all_but").any()).collect().item():
            raise InputError(" lists excluded moves; drop its `all_but` column and use {all_but: ...}")
        sets = table.select(pl.concat_list(columns).list.drop_nulls().fill_null([])).collect().to_series()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise InputError(f" is not a readable Parquet table with a column `{columns[0]}`") from None
    whole = sets if sets.dtype == pl.List(pl.Int64) else sets.list.head(0)
    plain = Lists.sized(whole.list.len().to_numpy(), whole.explode().drop_nulls().cast(pl.Int64).to_numpy())
    checked = _checked(plain, source, lambda row: list(sets[row]), lambda row: f" row {row + 1}")
    return checked, f"from {in_a_list(columns)}"


def read(path: Path, source: Source, columns: Sequence[str]) -> tuple[Lists, str]:
    """Return the sets, and say how they were found."""
    data = text.read_bytes(path, limits.FILE_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook; save the sheet as CSV")
    content = None if data.startswith(b"PAR1") else text.decode(data, path)
    try:
        if content is None:
            return _from_parquet(data, source, columns or [source.role])
        return _from_text(content, source, columns)
    except InputError as error:
        raise InputError(f"{path}:{error}") from None
