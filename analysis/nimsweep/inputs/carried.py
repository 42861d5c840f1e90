"""The columns that `carry` takes from a file to the rows. Each holds whole numbers, fractions or text."""

import re
from collections.abc import Mapping
from math import isfinite

from nimsweep.inputs import InputError, excerpt
from nimsweep.inputs.notation import as_typed
from nimsweep.inputs.text import UNREADABLE

Value = int | float | str | None
LONGEST_CELL = 1_000  # characters
_MISSING = re.compile(r"|NA|#?N/A|NaN|\?|[-–—]+", re.IGNORECASE)
# With a leading zero, as in 007, digits are a name.
_WHOLE = re.compile(r"([-+]?(?:0|[1-9][0-9]*))(?:[.,]00?)?")
_FRACTION = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def _value(cell: str) -> Value:
    if len(cell) > LONGEST_CELL:
        raise InputError(f"{excerpt(cell)} has more than the {LONGEST_CELL:,} characters that can be carried")
    if UNREADABLE in cell:
        raise InputError("there is a byte that is not UTF-8; correct it, or save the file as UTF-8")
    typed = cell if cell.isalnum() else as_typed(cell).replace("−", "-").strip()
    if _MISSING.fullmatch(typed):
        return None
    whole = _WHOLE.fullmatch(typed)
    if not whole and not _FRACTION.fullmatch(typed):
        return cell
    number = int(whole[1]) if whole else float(typed)
    if abs(number) >= 2**63 if whole else not isfinite(number):
        raise InputError(f"{excerpt(cell)} does not fit 64 bits; write NA there")
    return number


def column(heading: str, cells: Mapping[int, str]) -> list[Value]:
    """Read a column's cells, which are given by line. An error starts with the number of its line.

    >>> column("period", {2: "22", 3: "?", 4: "7.0"}), column("density", {2: "1", 3: "0.5"})
    ([22, None, 7], [1.0, 0.5])
    """
    values: dict[int, Value] = {}
    for line, cell in cells.items():
        try:
            values[line] = _value(cell)
        except InputError as error:
            raise InputError(f"{line}: {error}") from None
    texts = [line for line, value in values.items() if isinstance(value, str)]
    numbers = [line for line, value in values.items() if isinstance(value, int | float)]
    if texts and numbers:
        raise InputError(
            f"{texts[0]}: {excerpt(cells[texts[0]])} is not a number, but the column {excerpt(heading)} has one "
            f"on line {numbers[0]}; write numbers as 1500 or 0.5 and a missing one as NA, or make every cell text"
        )
    if any(isinstance(value, float) for value in values.values()):
        return [None if value is None else float(value) for value in values.values()]
    return list(values.values())
