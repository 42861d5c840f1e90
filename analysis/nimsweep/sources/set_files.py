"""Read a file of sets or of octal codes.

Lines that differ only in their numbers have one *shape*, and a file has few. So each shape is read once, with its
numbers replaced by their places, and numpy then picks the numbers in those places from every line.
"""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from nimsweep.batch import Lists
from nimsweep.games.octal import read_code
from nimsweep.inputs import InputError, b_files, carried, cells, excerpt, headers, in_a_list, limits, set_lists, text
from nimsweep.inputs.code_tables import CodeTable
from nimsweep.inputs.notation import as_typed
from nimsweep.inputs.numbers import show, words_in
from nimsweep.inputs.set_tables import SetTable
from nimsweep.sources.base import Source

Columns = dict[str, list[carried.Value]]  # by heading
# A comment starts a line, or follows a number or a set. A spreadsheet's #N/A or #REF! is none.
_COMMENT = re.compile(r'^[ \t"]*#(?!N/A|[A-Z/0]+[!?]).*|(?<=[\d}\])"])([ \t,;]*[ \t])?#(?!N/A|[A-Z/0]+[!?])[^"]*$')
_ITEMS = r" *(?:0|[1-9][0-9]*)(?:[, ]+(?:0|[1-9][0-9]*))* *"
_PLAIN = re.compile(rf"{_ITEMS}|\{{{_ITEMS}\}}|\[{_ITEMS}\]|\({_ITEMS}\)")
_PARQUET_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_ONLY_DIGITS = bytes(byte if chr(byte) in "0123456789" else 32 for byte in range(256))


class Sets(NamedTuple):
    sets: Lists
    how: str  # they were found
    carried: Columns
    doubts: Sequence[str] = ()


class Codes(NamedTuple):
    codes: list[str]
    how: str
    carried: Columns


def _refuse_too_many(numbers: int) -> None:
    if numbers > limits.LISTED:
        raise InputError(f" has more than {limits.LISTED:,} numbers in its sets; split it, or use a family")


def _checked(plain: Lists, source: Source, typed: Callable[[int], object], place: Callable[[int], str]) -> Lists:
    """Sort each set. One that is empty or unfit is read from `typed(row)` by the usual parser, or is empty if None."""
    total = len(plain.items)
    _refuse_too_many(total)
    rows = np.repeat(np.arange(len(plain)), plain.sizes)
    keys = np.sort(rows << 32 | np.clip(plain.items + 1, 0, limits.MOVE + 2), kind="stable")  # by row, then by item
    items = (keys % 2**32 - 1).astype(np.int32)
    is_repeated = np.diff(keys, prepend=-1) == 0
    unfit = plain.sizes == 0
    unfit[rows[(items < source.origin) | (items > limits.MOVE) | is_repeated]] = True
    others = {}
    for row in np.flatnonzero(unfit).tolist():
        try:
            value = typed(row)
            if isinstance(value, str):
                value = words_in(value)
            others[row] = () if value is None else source.read(value)
        except InputError as error:
            raise InputError(f"{place(row)}: {error}") from None
        total += len(others[row]) - plain.sizes[row]
        _refuse_too_many(total)
    read = Lists.of(list(others.values()))
    order = np.arange(len(plain))
    order[unfit] = len(plain) + np.arange(len(read))
    both = Lists.sized(np.concatenate([plain.sizes, read.sizes]), np.concatenate([items, read.items]))
    return both[order]


def _places(shape: str, table: SetTable) -> list[int]:
    """Return which numbers of a line make its set, or none if that is not plain. In a shape, 1 is any number."""
    parts = re.split("([0-9]+)", shape)
    numbers = parts[1::2]
    parts[1::2] = [str(place) if number == "1" else number for place, number in enumerate(numbers, 1)]
    with suppress(InputError):
        if _PLAIN.fullmatch(typed := table.set_on("".join(parts)) or ""):
            return [int(word) - 1 if word != "0" else numbers.index("0") for word in re.findall("[0-9]+", typed)]
    return []


def _from_table(lines: list[str], source: Source, columns: Sequence[str], carry: Sequence[str] = ()) -> Sets:
    table = SetTable(lines, source.role, columns, carry)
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
    filled = np.flatnonzero(sets.sizes)
    beside = {}
    for heading in carry:
        found = table.carried(heading, {table.first_line + row: lines[row] for row in filled.tolist()})
        beside[heading] = carried.column(heading, found)
    return Sets(sets[filled], table.words(), beside, table.doubts)


def _from_text(content: str, source: Source, columns: Sequence[str], carry: Sequence[str]) -> Sets:
    if (listed := set_lists.sets_in(content)) is None:
        return _from_table(cells.lines_of(content), source, columns, carry)
    if carry:
        raise InputError(" is a list of lists, and has no columns to carry")
    plain = Lists.sized([0] * len(listed), np.zeros(0, np.int64))
    with suppress(TypeError, OverflowError):
        if set(map(type, chain.from_iterable(listed))) == {int}:
            plain = Lists.of(listed, np.int64)
    sets = _checked(plain, source, lambda row: listed[row] or [], lambda row: f" set {row + 1:,}")
    return Sets(sets, "as a list of lists", {})


def _doubts(content: str, source: Source, columns: Sequence[str], carry: Sequence[str]) -> list[str]:
    """Say if the first lines would give other sets without their typesetting."""
    head = "\n".join(content.split("\n", headers.SAMPLED_LINES)[: headers.SAMPLED_LINES])
    if (typed := as_typed(head)) == head:
        return []
    with suppress(InputError):
        versions = [_from_text(version, source, columns, carry).sets.tolist() for version in (head, typed)]
        for ours, other in zip(*versions):
            if ours != other:
                doubt = f"typeset text is taken for a label or a title, so {show(ours)} is read and not {show(other)}"
                return [f"{doubt}; if that is wrong, add a header with `{source.role}` above the sets"]
    return []


def _from_typeset_text(content: str, source: Source, columns: Sequence[str], carry: Sequence[str]) -> Sets:
    """Read the sets of a text that may be typeset.

    The typesetting is removed only if the text cannot be read as it stands, where `S(1,2)` or `**1**` may be a label.
    """
    with suppress(InputError):
        found = _from_text(content, source, columns, carry)
        if len(found.sets):
            return found._replace(doubts=[*found.doubts, *_doubts(content, source, columns, carry)])
    return _from_text(as_typed(content), source, columns, carry)


def _parquet(data: bytes, needed: Sequence[str]) -> pl.DataFrame:
    """Return these columns, and `all_but` if it is there."""
    try:
        table = pl.scan_parquet(io.BytesIO(data)).head(limits.LISTED + 1)
        names = table.collect_schema().names()
        if missing := [name for name in needed if name not in names]:
            raise InputError(f" is not a readable Parquet table with a column `{missing[0]}`")
        return table.select(name for name in names if name in (*needed, "all_but")).collect()
    except _PARQUET_ERRORS:
        raise InputError(f" is not a readable Parquet table with a column `{needed[0]}`") from None


def _carried_in(table: pl.DataFrame, carry: Sequence[str]) -> Columns:
    """Return the carried columns of a Parquet table, each of which has its kind already."""
    beside = {}
    for heading in carry:
        column = table[heading]
        if column.dtype.is_float():
            column = column.fill_nan(None)
        elif column.dtype.is_integer() and column.cast(pl.Int64, strict=False).null_count() == column.null_count():
            column = column.cast(pl.Int64)
        elif column.dtype not in (pl.String, pl.Boolean, pl.Null):
            raise InputError(f" the column {excerpt(heading)} has neither text nor single numbers of 64 bits")
        beside[heading] = column.to_list()
    return beside


def _from_parquet(data: bytes, source: Source, columns: Sequence[str], carry: Sequence[str]) -> Sets:
    table = _parquet(data, [*columns, *carry])
    try:
        if "all_but" in table and table["all_but"].any():
            raise InputError(" lists excluded moves; drop its `all_but` column and use {all_but: ...}")
        sets = table.select(pl.concat_list(columns).list.drop_nulls().fill_null([])).to_series()
    except _PARQUET_ERRORS:
        raise InputError(f" is not a readable Parquet table with a column `{columns[0]}`") from None
    whole = sets if sets.dtype == pl.List(pl.Int64) else sets.list.head(0)
    plain = Lists.sized(whole.list.len().to_numpy(), whole.explode().drop_nulls().cast(pl.Int64).to_numpy())
    checked = _checked(plain, source, lambda row: list(sets[row]), lambda row: f" row {row + 1}")
    return Sets(checked, f"from {in_a_list(columns)}", _carried_in(table, carry))


@contextmanager
def _opened(path: Path) -> Iterator[str | bytes]:
    """Yield a text without its comments, or the bytes of a Parquet table. An error is given the name of the file."""
    data = text.read_bytes(path, limits.FILE_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook; save the sheet as CSV")
    content = data if data.startswith(b"PAR1") else text.decode(data, path)
    if isinstance(content, str) and "#" in content:
        lines = headers.uncommented(content).split("\n")
        content = "\n".join(_COMMENT.sub(r"\1", line) if "#" in line else line for line in lines)
    try:
        yield content
    except InputError as error:
        raise InputError(f"{path}:{error}") from None


def read(path: Path, source: Source, columns: Sequence[str], carry: Sequence[str]) -> Sets:
    """Read one set a row, and the columns with the headings in `carry`."""
    with _opened(path) as content:
        if isinstance(content, bytes):
            return _from_parquet(content, source, columns or [source.role], carry)
        return _from_typeset_text(content, source, columns, carry)


def read_b_file(path: Path, least: int) -> tuple[list[int], str]:
    """Return the terms, and say how they were found."""
    with _opened(path) as content:
        if isinstance(content, bytes):
            raise InputError(" is a Parquet table; write `file:` for `bfile:`")
        return b_files.terms_in(content, least)


def _codes(typed: Mapping[Any, object]) -> list[str]:
    """Read the codes, which are given by their places in the file."""
    codes = []
    for place, code in typed.items():
        try:
            codes.append(read_code(code))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return codes


def read_codes(path: Path, carry: Sequence[str]) -> Codes:
    """Read one octal code a row, and the columns with the headings in `carry`."""
    with _opened(path) as content:
        if isinstance(content, bytes):
            frame = _parquet(content, ["code", *carry])
            typed = {f" row {row}": "" if code is None else code for row, code in enumerate(frame["code"], 1)}
            return Codes(_codes(typed), "from code", _carried_in(frame, carry))
        table = CodeTable(content, carry)
        codes = _codes(table.codes)
        return Codes(codes, table.words(), {name: carried.column(name, table.carried(name)) for name in carry})
