"""Split a text file into rows of cells, whatever separates them."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from nimsweep.inputs import InputError

_QUOTED = r'"(?:[^"]|"")*"'
_GROUP = _QUOTED + r"|\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)"  # separators within these do not count
_SEPARATORS = "\t;|,"
_SPREADSHEET_ERROR = r"N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!"
_COMMENT = re.compile(rf'^[\s"]*#(?!{_SPREADSHEET_ERROR})')
_TRAILING_COMMENT = re.compile(rf'(?<=[\d}}\])"])(?:[\s,;]*\s)?#(?!{_SPREADSHEET_ERROR})[^"]*$')


class Line(NamedTuple):
    number: int
    cells: list[str]
    separator: str  # empty for spaces


def _records(text: str) -> Iterator[tuple[int, str]]:
    """Yield numbered lines. A quoted cell may run over several."""
    start, held = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        if not held and _COMMENT.match(line):
            continue
        start, held = (start, f"{held} {line}") if held else (number, line)
        if held.count('"') % 2 == 0 or not re.search(r'(^|[\t;|,])\s*"[^"]*$', re.sub(_QUOTED, "", held)):
            yield start, held
            held = ""
        elif number > start + 20:
            break
    if held:
        raise InputError(f"{start}: a quotation mark is never closed")


def _split(line: str, separator: str) -> list[str]:
    if not separator:
        cells = re.findall(rf"(?:{_GROUP}|\S)+", re.sub(r"\s*\.\.\s*", "..", line))
    elif re.search(r"[{\[(]", line):
        cells = re.findall(rf"((?:{_GROUP}|[^{separator}])*)[{separator}]", line + separator)
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip().strip("\"'").removeprefix('="').strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def read(text: str) -> list[Line]:
    """Return the lines that hold something. Each may have its own separator, as in a file typed by hand."""
    text = re.sub(r"\A\"?sep=.\"?$", "", re.sub("[\u200b\ufeff]", "", text), flags=re.MULTILINE)
    lines, decimal_commas = [], bool(re.search(r"\d[;\t]", text))
    sample = re.sub(_GROUP, "x", text[:10_000]).split("\n")
    usual = max(_SEPARATORS, key=lambda separator: sum(separator in line for line in sample))
    for number, line in _records(text):
        line = _TRAILING_COMMENT.sub("", line)
        bare = re.sub(_GROUP, "x", line).rstrip(" \t;|,")
        # Between digits, a comma may be a decimal one; any other separator there is meant.
        stronger = [s for s in _SEPARATORS[:-1] if re.search(rf"\d\s*[{s}]\s*\d", bare)]
        separator = next(
            (s for s in (usual * (usual != ","), *stronger, usual, *_SEPARATORS) if s and s in bare.strip()), ""
        )
        separator = "\t" if line.startswith("\t") and not separator else separator
        if decimal_commas and re.fullmatch(r"\s*\d+,\d+", bare):
            separator = ";"
        if cells := _split(line.rstrip(" \t;|,"), separator):
            lines.append(Line(number, cells, separator))
    return lines
