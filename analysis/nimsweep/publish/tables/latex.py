"""Tables in LaTeX that fit the page in one column or two. They need the package booktabs.

A table that is too wide for a column is a `table*`. Its wide columns wrap, and share what the others leave of the line.
Short rows run in blocks side by side. What still does not fit on a page, in length or in width, is continued in further
floats, as `longtable` does not work in two columns. Widths are in ems, so that they hold for any size of type.
"""

import re
from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

from nimsweep.measures.presentation.table_specs import LABEL_LETTERS, Table
from nimsweep.publish.tables import latex_cells
from nimsweep.publish.tables.latex_cells import Cell, Piece
from nimsweep.publish.tables.printed import PrintedTable

# The least width of a line in the standard classes.
COLUMN = 22.5  # with two columns
PAGE = 35.0  # with one
PAGE_LINES = 37  # below a caption
_SHORT = 12  # rows that are not worth setting side by side
_GAP = 1.1  # between two columns
_BLOCK_GAP = 1.2  # more between two blocks
_SPACE = 0.34
_LETTERS_AN_EM = 1.7
_CAPTION_LINES = 4  # a longer caption takes lines from the table
_LEAST_WRAPPED = 6.0
_FLOATS_IN_A_ROW = 12  # LaTeX can hold back only so many
_RAGGED = {"r": r"\raggedleft ", "l": r"\raggedright "}
_NEEDS = r"% Needs \usepackage{booktabs}"
_PREAMBLE = r"\setlength{\tabcolsep}{0.5em}"
_AT_MOST = r"\def\atmost#1#2{\ifdim#1<\dimexpr#2\relax#1\else\dimexpr#2\relax\fi}"


class _Column(NamedTuple):
    heading: str
    cells: list[Cell]
    side: str  # l or r
    width: float
    least: float  # to which it can be wrapped


def _stacked(words: list[list[Piece]], room: float, side: str) -> Piece:
    """Set a heading in as many lines as it needs."""
    lines: list[Piece] = []
    for word in words:
        for place, piece in enumerate(word):
            gap = Piece("", 0) if place else Piece(" ", _SPACE)
            if lines and lines[-1].width + gap.width + piece.width <= room:
                lines[-1] = latex_cells.joined([lines[-1], gap, piece])
            else:
                lines.append(piece)
    if len(lines) < 2:
        return lines[0] if lines else Piece("", 0)
    stack = r" \\ ".join(line.tex for line in lines)
    return Piece(rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}", max(line.width for line in lines))


def _columns(printed: PrintedTable) -> list[_Column]:
    columns = []
    for place, (words, numeric) in enumerate(zip(printed.headings, printed.numeric())):
        cells = [latex_cells.cell(row[place]) for row in printed.rows]
        side = "r" if numeric else "l"
        width = max((cell.width for cell in cells), default=0)
        least = max((cell.least for cell in cells), default=0)
        heading = _stacked(latex_cells.heading_words(words), _LEAST_WRAPPED, side)
        width = max(width, heading.width)
        least = min(width, max(least, heading.width, _LEAST_WRAPPED))
        columns.append(_Column(heading.tex, cells, side, width, least))
    return columns


def _span(widths: list[float], blocks: int = 1) -> float:
    """Return the width of so many blocks of these columns, with the gaps between them."""
    return blocks * (sum(widths) + _GAP * len(widths) + _BLOCK_GAP) - _GAP - _BLOCK_GAP


def _bands(columns: list[_Column], naming: int, room: float) -> list[list[_Column]]:
    """Cut the columns into runs that fit. Each repeats those that name the rows, or as many of them as leave room."""
    bands = [columns[:1]]
    for place, column in enumerate(columns[1:], 1):
        if _span([other.least for other in (*bands[-1], column)]) > room:
            repeated = columns[: min(naming, place)]
            while repeated and _span([other.least for other in (*repeated, column)]) > room:
                repeated.pop()
            bands.append(repeated)
        bands[-1].append(column)
    return bands


def _wrapped_widths(columns: list[_Column], room: float, blocks: int) -> list[float]:
    """Narrow the widest columns until all fit."""
    cap = room
    while True:
        widths = [min(column.width, max(column.least, cap)) for column in columns]
        if cap <= _LEAST_WRAPPED or _span(widths, blocks) <= room:
            return widths
        cap -= 0.25


def _blocks(columns: list[_Column], room: float, asked: int | None) -> int:
    """Return how many blocks go side by side: as many as fit, up to those asked for."""
    rows = len(columns[0].cells)
    widths = [column.least if asked else column.width for column in columns]
    most = min(asked, rows) if asked else min(4, ceil(rows / _SHORT) if rows > 2 * _SHORT else 1)
    return max((blocks for blocks in range(2, most + 1) if _span(widths, blocks) <= room), default=1)


def _specifications(columns: list[_Column], widths: list[float], blocks: int) -> str:
    """Return the argument of `tabular`. A wrapped column has its least width, and a share of the rest of the line."""
    wraps = [width < column.width for column, width in zip(columns, widths)]
    taken = _span([column.least if wrapped else column.width for column, wrapped in zip(columns, wraps)], blocks)
    spare = [width - column.least if wrapped else 0 for column, width, wrapped in zip(columns, widths, wraps)]
    block = ""
    for column, wrapped, more in zip(columns, wraps, spare):
        if not wrapped:
            block += column.side
            continue
        percent = int(100 * (more / sum(spare) if sum(spare) else 1 / sum(wraps)) / blocks)
        width = rf"{column.least:.2f}em+(\linewidth-{taken + 0.1:.1f}em)*{percent}/100"
        block += rf"p{{\atmost{{{column.width:.1f}em}}{{{width}}}}}"
    return "@{}" + rf"@{{\hspace{{{_GAP + _BLOCK_GAP - 0.1:.1f}em}}}}".join([block] * blocks) + "@{}"


def _height(heights: list[float], length: int) -> float:
    """Return the lines that these rows take, side by side in blocks of this length."""
    return sum(max(heights[i::length]) for i in range(length))


def _lines(cell: Cell, width: float) -> float:
    """Estimate the lines that a cell takes. A wrapped line loses about half of a piece at its end."""
    lines = ceil(cell.width / (width - cell.least / 2)) if cell.width > width else 1
    return lines * cell.leading


def _pages(heights: list[float], blocks: int, lines: float) -> Iterator[list[range]]:
    """Yield the rows of each block, for each page."""
    start = 0
    if len(heights) > lines * blocks and max(heights) == 1:  # then the pages can be of one length
        lines = ceil(len(heights) / blocks / ceil(len(heights) / blocks / lines))
    while start < len(heights):
        length = int(min(ceil((len(heights) - start) / blocks), lines))
        while length > 1 and _height(heights[start : start + length * blocks], length) > lines:
            length -= 1
        rows = range(start, len(heights))
        yield [rows[block * length : (block + 1) * length] for block in range(blocks)]
        start += length * blocks


def _tabulars(columns: list[_Column], room: float, blocks: int, lines: float) -> Iterator[list[str]]:
    """Yield the lines of a `tabular` for each page."""
    widths = _wrapped_widths(columns, room, blocks)
    starts = [_RAGGED[column.side] if width < column.width else "" for column, width in zip(columns, widths)]
    rows = list(zip(*(column.cells for column in columns)))
    heights = [max(map(_lines, row, widths)) for row in rows]

    def line(texts: list[str]) -> str:
        return " & ".join(start + text for start, text in zip(starts * blocks, texts)) + r" \tabularnewline"

    top = [rf"\begin{{tabular}}{{{_specifications(columns, widths, blocks)}}}", r"\toprule"]
    top += [line([column.heading for column in columns] * blocks), r"\midrule"]
    if any(starts):
        top.insert(0, _AT_MOST + "%")
    bottom = [r"\bottomrule", r"\end{tabular}"]
    if not rows:
        yield [*top, rf"\multicolumn{{{len(columns)}}}{{@{{}}l@{{}}}}{{No rows to show.}} \\", *bottom]
    for page in _pages(heights, blocks, lines):
        body = []
        for i in range(len(page[0])):
            body.append(line([cell.tex for block in page if i < len(block) for cell in rows[block[i]]]))
        yield [*top, *body, *bottom]


def _parts(columns: list[_Column], naming: int, room: float, asked: int | None, lines: float) -> list[list[str]]:
    """Return the tabulars of a table. Its bands have the same number of blocks, so that their rows correspond."""
    bands = _bands(columns, naming, room)
    blocks = min(_blocks(band, room, asked) for band in bands)
    return [part for band in bands for part in _tabulars(band, room, blocks, lines)]


def default_label(sweep: str, name: str) -> str:
    """Return a label with only letters that are safe in LaTeX.

    >>> default_label("triples", "a & b")
    'tab:triples:a-20--26--20-b'
    """
    return re.sub(f"[^{LABEL_LETTERS}]", lambda found: f"-{ord(found[0]):x}-", f"tab:{sweep}:{name}")


def _bare(printed: PrintedTable, spec: Table) -> str:
    """Set a table without a float or a caption, for the user to place."""
    columns = _columns(printed)
    blocks = spec.split or 1
    fits_a_column = _span([column.least for column in columns], blocks) <= COLUMN
    room = COLUMN if spec.width == "column" or (spec.width is None and fits_a_column) else PAGE
    parts = ["\n".join(part) for part in _parts(columns, printed.naming, room, blocks, float("inf"))]
    return f"{_NEEDS}\n{{{_PREAMBLE}%\n" + "\\par\\medskip\\noindent\n".join(parts) + "}%\n"


def table(printed: PrintedTable, label: str, spec: Table | None = None) -> str:
    """Return the LaTeX of a table. `spec` has the user's wishes for its layout."""
    if spec and spec.floats is False:
        return _bare(printed, spec)
    columns = _columns(printed)
    asked = spec.split if spec else None
    if spec and spec.width:
        in_a_column = spec.width == "column"
    else:
        in_a_column = _span([column.width for column in columns], _blocks(columns, PAGE, asked)) <= COLUMN
    room = COLUMN if in_a_column else PAGE
    kind = "table" if in_a_column else "table*"
    notes = list(printed.notes)
    if any(cell.cut_short for column in columns for cell in column.cells):
        notes.append("Cells that end in dots are cut short.")
    caption = latex_cells.sentence([*printed.caption, *(f" {note}" for note in notes)])
    lines = max(10, PAGE_LINES - max(0, len(caption) // int(_LETTERS_AN_EM * room) - _CAPTION_LINES))
    text = [_NEEDS]
    for number, part in enumerate(_parts(columns, printed.naming, room, asked, lines)):
        title = rf"\tablename~\ref{{{label}}}, continued.\par" if number else rf"\caption{{{caption}}}\label{{{label}}}"
        text += [rf"\begin{{{kind}}}[!{'htbp' if in_a_column else 'tp'}]", r"\centering", title]
        text += [rf"\smallskip\small{_PREAMBLE}", *part, rf"\end{{{kind}}}"]
        if number % _FLOATS_IN_A_ROW == _FLOATS_IN_A_ROW - 1:
            text.append(r"\clearpage")
    return "\n".join([*text, ""])


def document(tables: Iterable[str]) -> str:
    preamble = "\\documentclass{article}\n\\usepackage{booktabs}\n\\begin{document}\n"
    pages = ["\\par\\noindent\n".join(some) for some in _runs(list(tables))]
    return preamble + ("\\clearpage\n".join(pages) or "There are no tables.\n") + "\\end{document}\n"


def _runs(tables: list[str]) -> Iterator[list[str]]:
    """Yield as many tables at a time as LaTeX can hold back."""
    run: list[str] = []
    for text in tables:
        if sum(other.count("\\centering") for other in run) >= _FLOATS_IN_A_ROW:
            yield run
            run = []
        run.append(text)
    if run:
        yield run
