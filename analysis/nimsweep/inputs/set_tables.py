"""Find the sets in a table as someone saved it: one a row, under titles and a header or none, labelled or not.

Where two readings are possible, the error names the line. Every error starts with the number of its line.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from nimsweep.inputs import InputError, excerpt
from nimsweep.inputs.cells import Line

_NUMERIC = re.compile(r"[\[{(]?[-+−\s]*\.?\d[\d\s.,;_eE+]*[\]})]?|[\[{(][-+−\d\s.,;]*[\]})]")
_ITEM_HEADING = re.compile(
    r"[a-z]|([a-z]|move|step|coin|square|col|column)([\s_.#-]*\d+|[\s_-][a-z])|\d+(st|nd|rd|th)( \w+)?"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "smallest", "middle", "largest")
_SET_HEADINGS = ("moves", "move", "set", "sets", "steps", "subtraction set", "s")
_OTHER_HEADINGS = re.compile(
    r"|id|no\.?|nr\.?|num|number|row|index|label|name|notes?|comments?|unnamed: 0|size|max_\w+|(outcome_)?(pre)?period"
)
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|average|mean|count)\W*", re.IGNORECASE)


def _error(line: Line, message: str) -> InputError:
    return InputError(f"{line.number}: {message}")


def _is_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell))


def _is_set(cell: str) -> bool:
    """Tell a whole set from one number, which may have a decimal comma or spaced thousands."""
    return _is_numeric(cell) and (cell[0] in "{[(" or bool(re.search(r"\d[\s;]+(?!\d{3}$)\d|,.*,|, |\.\.", cell)))


def _is_title(line: Line) -> bool:
    numbers = sum(map(_is_numeric, line.cells))
    words = sum(bool(re.search(r"[^\W\d]", cell)) for cell in line.cells)
    if any(re.search(r"([,;|])\s*\d+\s*\1\s*\d+\s*$", cell) for cell in line.cells):  # data, split wrongly
        return False
    return not numbers or (not line.separator and words > numbers and not any(map(_is_set, line.cells)))


def _is_heading(cell: str) -> bool:
    return bool(_ITEM_HEADING.fullmatch(cell.lower()) or _OTHER_HEADINGS.fullmatch(cell.lower()))


def _split_head(lines: list[Line], names: Sequence[str]) -> tuple[Line | None, list[Line]]:
    """Return the header, if there is one, and the rows of data."""
    for i, line in enumerate(lines[:20]):
        if _is_numeric(line.cells[0]) or any(map(_is_set, line.cells)):
            break
        others = [cell for cell in line.cells if cell.lower() not in names]
        heading = (lambda cell: not _is_numeric(cell)) if line.separator else _is_heading  # "My sets" is a title
        if len(others) < len(line.cells) and all(map(heading, others)):
            return line, lines[i + 1 :]
    start = next((i for i, line in enumerate(lines) if not _is_title(line)), len(lines))
    above, rows = lines[start - 1] if start else None, lines[start:]
    fits = above and len(above.cells) > 1 and above.separator in {row.separator for row in rows}
    return (above if above and fits and (above.separator or all(map(_is_heading, above.cells))) else None), rows


def _column(rows: list[Line], i: int) -> list[str]:
    return [row.cells[i] for row in rows if i < len(row.cells) and row.cells[i]]


def _refuse_row_numbers(rows: list[Line]) -> None:
    counting = any(all(row.cells[0] == str(i) for i, row in enumerate(rows, start)) for start in (0, 1))
    if counting and len(rows) > 2 and any(len(row.cells) > 1 for row in rows):
        cure = "add a header such as `id,moves` or `moves`, or write each set as {2, 5, 7}"
        raise _error(rows[0], f"the first column could be row numbers or part of the sets; {cure}")


def _recognised(header: Line, rows: list[Line], names: Sequence[str]) -> list[int]:
    """Return the columns that the headings or the cells show to hold the sets."""
    headings = [cell.lower() for cell in header.cells]
    numeric = [i for i in range(len(headings)) if any(map(_is_numeric, _column(rows, i)))]
    whole = [i for i in numeric if any(map(_is_set, _column(rows, i)))]
    items = [i for i in numeric if _ITEM_HEADING.fullmatch(headings[i]) or headings[i].startswith(_ORDINALS)]
    named = [i for name in names for i in numeric if headings[i] == name]
    # Beside columns of single moves, a column of plain numbers called "set" only numbers the rows.
    if named and (headings[named[0]] == names[0] or named[0] in whole or set(items) <= set(named)):
        blanks = takewhile(lambda i: not headings[i], range(named[0] + 1, len(headings)))
        return [named[0], *blanks]
    if len(whole) == 1 and set(items) <= set(whole):
        return whole
    for i in numeric:
        if i not in (*items, *named) and not _OTHER_HEADINGS.fullmatch(headings[i]):
            raise _error(header, f"is the column {excerpt(header.cells[i])} part of the sets? Say which in `columns:`")
    if not items:
        raise _error(header, f"no column is headed `{names[0]}`; name those of the sets in `columns:`")
    if items[0] == 0 and headings[0] in ("i", "k", "n"):
        _refuse_row_numbers(rows)
    return items


def _by_header(header: Line, rows: list[Line], names: Sequence[str], chosen: Sequence[str]) -> list[int]:
    headings, widest = [cell.lower() for cell in header.cells], max(rows, key=lambda row: len(row.cells))
    for name in chosen:
        if name.lower() not in headings:
            raise _error(header, f"there is no column {excerpt(name)}")
    columns = [headings.index(name.lower()) for name in chosen] or _recognised(header, rows, names)
    if len(widest.cells) > len(headings) and len(headings) - 1 not in columns:
        raise _error(widest, "there are more cells than headings; put each set in quotes or { }")
    return [*columns, *range(len(headings), len(widest.cells))]


def _without_header(rows: list[Line]) -> list[int]:
    labelled = all(not _is_numeric(row.cells[0]) for row in rows)
    if not labelled:
        _refuse_row_numbers(rows)
    return list(range(labelled, max(len(row.cells) for row in rows)))


def _set_of(row: Line, columns: list[int], one_column: bool) -> str:
    cells = [row.cells[i] for i in columns if i < len(row.cells) and row.cells[i]]
    if _TOTAL.fullmatch(row.cells[0]):
        raise _error(row, f"{excerpt(row.cells[0])} looks like a total, not a set; remove the line or start it with #")
    for cell in cells:
        if not _is_numeric(cell):
            raise _error(row, f"{excerpt(cell)} is not a whole number; correct it, or start the line with #")
    if len(cells) == 1 and (one_column or _is_set(cells[0])):
        return cells[0]
    cells = [re.sub(r",0{1,2}$", "", cell) for cell in cells]
    for cell in cells:
        if re.search(r"[,;\s{\[(]", cell):
            raise _error(
                row, f"{excerpt(cell)} could be one number or several; give one number a cell, or one {{set}} a row"
            )
    return " , ".join(cells)


def sets_in(lines: list[Line], role: str, chosen: Sequence[str] = ()) -> Iterator[tuple[int, str]]:
    """Yield the line number and the text of each set. `chosen` names the columns, where the user did."""
    names = [name.lower() for name in chosen] or [role, *(_SET_HEADINGS if role == "moves" else ("coins", "squares"))]
    header, rows = _split_head(lines, names)
    if chosen and not header:
        raise InputError(f"1: no header has the column {excerpt(chosen[0])}")
    rows = [row for row in rows if not header or row.cells != header.cells]
    if not rows:
        return
    headings = [cell.lower() for cell in header.cells] if header else []
    braced = [[cell for cell in row.cells if cell[:1] in ("{", "[") and _is_numeric(cell)] for row in rows]
    if not header and all(len(cells) == 1 for cells in braced):  # whatever else is on the line describes the set
        yield from ((row.number, cells[0]) for row, cells in zip(rows, braced))
        return
    columns = _by_header(header, rows, names, chosen) if header else _without_header(rows)
    one_column = len(columns) == 1 and bool(header or any(map(_is_set, _column(rows, columns[0]))))
    for row in rows:
        if "all_but" in headings and row.cells[headings.index("all_but") :][:1] in (["true"], ["TRUE"], ["True"]):
            raise _error(row, "this row lists excluded moves; drop the `all_but` column and use {all_but: {file: ...}}")
        yield row.number, _set_of(row, columns, one_column)
