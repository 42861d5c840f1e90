"""Split a text into lines, and a line into cells."""

import csv
import re

from nimsweep.inputs import InputError, limits

Row = list[str]
NUMBERED = "<number>"  # the cell that stands for the number of an item in a list, or for R's name of a row
_NUMBERING = "|".join([
    r"^\s*(?:\d+[):]|\(\d+\)|\[\d+,\]|[A-Za-z][.)]|[-*•])\s+(?=\S)",  # 1)  1:  (1)  [1,]  a.  a)  and bullets
    r"^\s*\d+\.\s+(?=\S)(?!\d+\.(?:\s|$))",  # 1. but not the floats 2. 5. 7.
    r'^"\d+" +(?=\d|"(?!\d+"))',  # "1" but not where every number is quoted
])  # fmt: skip
_BRACKETED = r"[\[{(][^\[\]{}()]*[\]})]"
_RULED = r'[-=_+:\s;|,"]*'
_SEPARATORS = {
    "\t": ".*\t.*",
    ";": ".*;.*",
    "|": r".*\|.*",
    ",": ".*,.*",
    " ": r".*\S +\S.*",
}  # a tie goes to the earlier
csv.field_size_limit(limits.FILE_BYTES)


def count(pattern: str, cells: Row) -> int:
    """Count the cells that match a pattern, in either case."""
    return sum(bool(re.fullmatch(pattern, cell, re.IGNORECASE)) for cell in cells)


def lines_of(text: str) -> list[str]:
    """Split a text into lines.

    A quoted cell that runs over several lines is put on the first, and leaves the others empty.
    """
    lines = text.replace("\xa0", " ").split("\n")
    unpaired = [i for i, line in enumerate(lines) if line.count('"') % 2] if '"' in text else []
    for start, end in zip(unpaired[::2], [*unpaired[1::2], None]):
        if end is None or re.match(r'[^"]*\d', rest := " ".join(lines[start + 1 : end + 1])):
            raise InputError(f"{start + 1}: a quotation mark is not closed before the numbers of a later line")
        lines[start : end + 1] = [f"{lines[start]} {rest}", *[""] * (end - start)]
    return lines


def separator_of(lines: list[str]) -> str:
    """Guess the separator: the one that the most lines with numbers have, or else the most lines.

    What is in quotes or brackets does not count.
    """
    bare = [re.sub(rf'"[^"]*"|{_BRACKETED}', "0", re.sub(_NUMBERING, "", line)).strip("\t;|, ") for line in lines]
    numeric = [text for text, line in zip(bare, lines) if re.search(r"\d", line)]
    return max(_SEPARATORS, key=lambda separator: [count(_SEPARATORS[separator], part) for part in (numeric, bare)])


def _unquoted(cell: str) -> str:
    """Drop what spreadsheets put around a cell. The primes of a name such as G' stay."""
    if re.fullmatch(r"\s*[^\W\d][^']*'+\s*", cell):
        return cell.strip()
    return cell.strip(" \t\"'=\u200b\ufeff").rstrip(",;")


def split(line: str, separator: str) -> Row:
    """Split a line into cells. A set in brackets is one cell. An empty line has none, and nor has a ruled one."""
    if re.fullmatch(_RULED, line):
        return []
    line = re.sub(_NUMBERING, NUMBERED + separator, line.rstrip("\t;|, "))
    has_quotes = '"' in line
    if not has_quotes:
        line = re.sub(rf"\s*[:=]\s*(?={_BRACKETED})|(?<=[\]}})]):\s*", separator, line)  # as in A = {2, 5}: 7
        line = re.sub(_BRACKETED, r'"\g<0>"', line)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = cells if has_quotes else [cell.replace('"', "") for cell in cells]
    return list(map(_unquoted, cells))
