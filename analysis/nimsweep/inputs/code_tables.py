"""Read the octal code on each line of a table: that in the first column, or in the one headed `code`."""

import re
from collections.abc import Sequence

from nimsweep.inputs import InputError, cells, excerpt, headers
from nimsweep.inputs.cells import NUMBERED, Row
from nimsweep.inputs.notation import as_typed

_HEADINGS = ("code", "codes", "octal code")


class CodeTable:
    """A table of octal codes.

    `codes` has what was typed for the code on each line. An error starts with the number of its line.
    """

    def __init__(self, text: str, carried: Sequence[str]) -> None:
        self._text = text
        # As .07 and 4. would be taken for a word and for the number of an item, they get their zeros.
        text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", as_typed(text))
        text = re.sub(r"^([ \t]*\d+\.)(?=[ \t])", r"\g<1>0", text, flags=re.MULTILINE)
        self._table = table = headers.Table(cells.lines_of(text), [*_HEADINGS, *carried])
        headed = [place for place, heading in enumerate(table.header) if heading.lower() in _HEADINGS]
        self._place = headed[0] if headed else self._first_column()
        self._heading = table.header[self._place] if headed else None
        self.codes = {line: self._code_in(row) for line, row in table.rows.items()}
        if table.separator == "," and not any("." in code for code in self.codes.values()):
            self._refuse_decimal_commas()

    def _first_column(self) -> int:
        """Return the place of the first column. A rule or a bullet at the start of every line is no column."""
        rows = self._table.rows.values()
        return int(all(len(row) > 1 and row[0] in ("", NUMBERED) for row in rows) and not any(self._table.header[:1]))

    def _code_in(self, row: Row) -> str:
        """Return the code as typed in a row. A comma within the cell can only be a decimal one."""
        return re.sub(r"^([04]),(\d+)$", r"\1.\2", row[self._place]) if self._place < len(row) else ""

    def _refuse_decimal_commas(self) -> None:
        for line, row in self._table.rows.items():
            both = ",".join(row[self._place : self._place + 2])
            if re.fullmatch(r"[04],\d+(\s.*)?", both) and len(row) != len(self._table.header):
                raise InputError(f"{line}: {excerpt(both.split()[0])} could be one code; write it with a point")

    def carried(self, heading: str) -> dict[int, str]:
        """Return the cells under a heading, by line. They are as saved, unless typesetting makes the table's rules."""
        table = self._table
        lines = cells.lines_of(self._text)
        saved = {line: cells.split(lines[line - 1], table.separator) for line in table.rows}
        rows = {line: saved[line] if len(saved[line]) == len(row) else row for line, row in table.rows.items()}
        return headers.column(heading, table.header, rows, table.separator == " ")

    def words(self) -> str:
        """Say how the codes were found."""
        where = f"from the column {self._heading}" if self._heading else "from the first column"
        return where + self._table.titles
