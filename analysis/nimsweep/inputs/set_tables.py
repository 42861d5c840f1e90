"""Read the set on each line of a table, by the rules of docs/reference/sets.md."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from nimsweep.inputs import InputError, cells, excerpt, headers, in_a_list
from nimsweep.inputs.cells import Row, count
from nimsweep.inputs.headers import ITEM_HEADING, SET
from nimsweep.inputs.text import UNREADABLE

_SET_HEADINGS = ("move", "set", "sets", "steps", "subtraction set", "s")
_B_FILE = "if it is a b-file, whose second column is one set, write `bfile:` for `file:`"
_TOTAL = r"(grand |sub)?(totals?|sum|average|mean|count)\W*"


def _first_column_counts(rows: list[Row]) -> bool:
    return any(all(row[0] == str(number) for number, row in enumerate(rows, first)) for first in (0, 1))


def _is_like_a_b_file(rows: list[Row]) -> bool:
    """Return whether there are three or more pairs of numbers, whose first numbers count up by one."""
    if len(rows) < 3 or not all(len(row) == count("[0-9]{1,1000}", row) == 2 for row in rows):
        return False
    return all(int(later[0]) == int(row[0]) + 1 for row, later in pairwise(rows))


def _has_label(row: Row) -> bool:
    return not re.match(rf"[-+−]?\d|{SET}|$", row[0])


def _refuse_doubtful_numbers(rows: list[Row], labelled: bool) -> None:
    """Refuse a table whose first column can be read in two ways.

    Numbers that count the rows may be no moves, and those that end the labels and count nothing may be moves.
    """
    hint = "add a header, `id,moves` or `moves`"
    if labelled and rows[0][0] != cells.NUMBERED:
        ends = [row[0].split()[-1:] for row in rows]
        if all(count(r"\d+", end) for end in ends) and not _first_column_counts(ends):
            raise InputError(f"the number in {excerpt(rows[0][0])} could be a move; {hint}")
        if any(count(r"\d+", end) for end in ends):
            return
        rows = [row[1:] or [""] for row in rows]
    if len(rows) > 2 and max(map(len, rows)) > 1 and _first_column_counts(rows):
        if _is_like_a_b_file(rows):
            hint = f"{_B_FILE}, or else {hint}"
        raise InputError(f"the first column could be row numbers or moves; {hint}")


class SetTable:
    """How a table is read. `chosen` has the columns that the user named for the sets, and `carried` others."""

    def __init__(self, lines: list[str], role: str, chosen: Sequence[str], carried: Sequence[str] = ()) -> None:
        head = lines[: headers.SAMPLED_LINES]
        self._separator = cells.separator_of(head)
        filled = {number: row for number, line in enumerate(head, 1) if (row := cells.split(line, self._separator))}
        line_numbers = [*filled, len(head) + 1]
        rows = list(filled.values())
        self._names = [role, *(_SET_HEADINGS if role == "moves" else ("coins", "squares"))]
        self._typed_header, start = headers.find(rows, [*self._names, *chosen, *carried], self._separator == " ")
        self.first_line = line_numbers[start]
        titles = line_numbers[: start - 1 if self._typed_header else start]
        self._titles = headers.titles_in_words(head, titles)
        rows = [row for row in rows[start:] if row != self._typed_header] or [[""]]
        self._widest = max(map(len, rows))
        self._labelled = all(map(_has_label, rows))
        self._bracketed = all(count(SET, row) for row in rows)
        self._header = ["", *self._typed_header] if self._has_row_names(rows) else self._typed_header
        try:
            named = [headers.place_of(name, self._header) for name in chosen]
            self._columns = named or self._find_columns(rows, carried)
        except InputError as error:
            raise InputError(f"{line_numbers[len(titles)]}: {error}") from None
        self.doubts: list[str] = []
        if not self._header and _is_like_a_b_file(rows):
            self.doubts.append(f"each line is read as a set of two, though the first column counts up; {_B_FILE}")

    def _has_row_names(self, rows: list[Row]) -> bool:
        """Return whether the header lacks a heading for the first column, as in the tables of R."""
        header = self._typed_header
        if len(header) == 1 < self._widest and self._labelled:
            return True
        if not header or self._widest != len(header) + 1:
            return False
        return self._labelled or bool(count(ITEM_HEADING, header[:1]) and _first_column_counts(rows))

    def _find_columns(self, rows: list[Row], carried: Sequence[str]) -> list[int]:
        header = [heading.lower() for heading in self._header]
        if header[:1] in ([], ["i"], ["k"], ["n"]) and not self._bracketed:
            _refuse_doubtful_numbers(rows, self._labelled and not header)
        places = {heading: headers.place_of(heading, self._header) for heading in carried}
        found = headers.columns_of_sets(header, rows, self._names, carried) if header else []
        for heading, place in places.items():
            if place in found:
                raise InputError(
                    f"is the carried column {excerpt(heading)} part of the sets? Say which are in `columns:`"
                )
        return found

    def carried(self, heading: str, lines: Mapping[int, str]) -> dict[int, str]:
        """Return the cells under a heading, on these lines, by the number of each."""
        rows = {number: cells.split(line, self._separator) for number, line in lines.items()}
        return headers.column(heading, self._header, rows, self._separator == " ")

    def words(self) -> str:
        """Say how the sets are found."""
        if self._header:
            headings = in_a_list([self._header[i] for i in self._columns])
            where = f"from the column{'s' if len(self._columns) > 1 else ''} {headings}"
        elif self._widest > 1 and (self._bracketed or self._labelled):
            where = "one a line, from the brackets alone" if self._bracketed else "one a line, after its label"
        else:
            where = "one a line"
        return where + self._titles

    def _under_the_header(self, row: Row) -> Row:
        if dict(zip(map(str.lower, self._header), row)).get("all_but", "").lower() == "true":
            raise InputError("this row lists excluded moves; drop the `all_but` column and use {all_but: {file: ...}}")
        first, *others = self._columns
        if not others and self._header[first].lower() in self._names:  # a set may run on under no heading
            end = next((i for i in range(first + 1, len(self._header)) if self._header[i]), None)
            if end is None or len(row) <= len(self._header):
                return row[first:end]
        if len(row) > len(self._header):
            raise InputError("there are more cells than headings; put each set in quotes or { }")
        if self._separator == " " and len(row) < len(self._header) and max(self._columns) < len(self._header) - 1:
            raise InputError("a cell is missing, and spaces do not show which; write NA there")
        return [row[i] for i in self._columns if i < len(row)]

    def _without_a_header(self, row: Row) -> Row:
        if re.search("all but", " ".join(row), re.IGNORECASE):
            raise InputError("this row lists excluded moves; drop the words, and use {all_but: {file: ...}}")
        if self._bracketed:
            if count(SET, row) != 1:
                raise InputError("expected one set in brackets, as on the other lines; or add a header")
            return [cell for cell in row if count(SET, [cell])]
        if not self._labelled:
            if row[0] == cells.NUMBERED:
                raise InputError("this line is numbered, and some other is not; number all, or none")
            return row
        if not _has_label(row) or re.search(r"[:=]\s*\d", row[0]):
            raise InputError("the first cell should be a label alone, as on the other lines")
        return row[1:]

    def set_on(self, line: str) -> str | None:
        """Return the set on a line from `first_line` on, as it would be typed, or None if the line holds nothing."""
        if (row := cells.split(line, self._separator)) in ([], self._typed_header):
            return None
        if count(_TOTAL, row[:1]):
            raise InputError(f"{excerpt(row[0])} looks like a total, not a set; remove the line or start it with #")
        found = self._under_the_header(row) if self._header else self._without_a_header(row)
        found = [re.sub(r"^(\d+)\.00?$", r"\1", cell) for cell in found if cell not in ("", "NA")]
        if UNREADABLE in "".join(found):
            raise InputError("there is a byte that is not UTF-8; correct it, or save the file as UTF-8")
        one_column = len(self._columns) == 1 or self._widest == (2 if self._labelled else 1)
        commas_may_be_decimal = not one_column and self._separator not in ", "
        if len(found) == 1 and not (commas_may_be_decimal and re.fullmatch(r"\d+,\d+", found[0])):
            return found[0]
        found = [re.sub(",00?$", "", cell) for cell in found]
        for cell in found:
            if re.search(r"\d[\s,;]+\d|[\[{(]", cell):
                raise InputError(f"{excerpt(cell)} could be one number or several; give a number a cell, or a {{set}}")
        return ", ".join(found)
