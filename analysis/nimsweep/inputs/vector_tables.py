"""Find the sets of vectors in a text: one on each line, or in the column `moves` of a table."""

import re

from nimsweep.inputs import cells, headers


def _with_brackets(cell: str) -> str:
    """Return a set as it is typed, if it is written as in the CSV files of a results folder."""
    return "; ".join(f"({vector})" for vector in cell.split(";")) if re.fullmatch(r"[\d ;]+", cell) else cell


def sets_by_line(text: str) -> dict[int, str]:
    r"""Return the text of each set, by the number of its line. An error starts with that number.

    >>> sets_by_line("moves,size\n1 2;3 4,2")
    {2: '(1 2); (3 4)'}
    """
    uncommented = (line.partition("#")[0] for line in text.split("\n"))
    lines = {number: line for number, line in enumerate(uncommented, 1) if line.strip(' \t\xa0,;"')}
    if not lines:
        return {}
    first = min(lines)
    separator = cells.separator_of([lines[first]])
    header = cells.split(lines[first], separator)
    has_header = cells.count("moves", header)
    if has_header:
        del lines[first]
    if has_header and len(header) > 1:
        rows = {number: cells.split(line, separator) for number, line in lines.items()}
        written = headers.column("moves", header, rows, spaced=separator == " ")
    else:
        written = {number: line.replace('"', " ").strip() for number, line in lines.items()}
    return {number: _with_brackets(cell) for number, cell in written.items()} if has_header else written
