"""Read a b-file of the OEIS: each line has an index n, and the term a(n)."""

from nimsweep.inputs import InputError, cells, headers, limits
from nimsweep.inputs.notation import as_typed
from nimsweep.inputs.numbers import bounded, whole


def terms_in(text: str, least: int) -> tuple[list[int], str]:
    """Return the terms, and say how they were found. An error starts with the number of its line."""
    table = headers.Table(cells.lines_of(as_typed(text)), ["n", "a(n)"])
    terms: list[int] = []
    due = None  # the next index
    for line, row in table.rows.items():
        row = [cell for cell in row if cell]
        if len(row) != 2 or row[0] == cells.NUMBERED:
            raise InputError(f"{line}: a line of a b-file has two numbers, n and a(n); for other tables use `file`")
        try:
            index = whole(row[0])
            if due not in (None, index):
                raise InputError(f"the index should be {due}, as a b-file leaves none out")
            terms.append(bounded(row[1], least, limits.MOVE, "the term"))
        except InputError as error:
            raise InputError(f"{line}: {error}") from None
        due = index + 1
    if not terms:
        raise InputError(" is empty; a b-file has a line `n a(n)` for each term")
    return terms, f"from the second column{table.titles}"
