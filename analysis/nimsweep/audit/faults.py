"""Say what is wrong, whatever state a folder is in."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl

from nimsweep.batch import describe
from nimsweep.inputs import plural, shortened


class Remark(NamedTuple):
    """What a check met that is no fault, but that the user should hear of."""

    words: str
    doubt: str = ""  # what cannot be vouched for because of it


Faults = Iterator[str | Remark]


@contextmanager
def noting_damage(what: str, faults: list[str]) -> Iterator[None]:
    """Turn any exception into a fault, since a damaged file can make its reader fail in any way."""
    try:
        yield
    except KeyError as error:
        faults.append(f"{what} cannot be checked, as {error} is missing")
    except (Exception, pl.exceptions.PanicException) as error:
        faults.append(f"{what} cannot be checked: {[*str(error).splitlines(), type(error).__name__][0]}")


def first_difference(found: pl.DataFrame, expected: pl.DataFrame) -> tuple[int, str] | None:
    """Return the row and the column where two frames first differ, among the rows that both have."""
    shared = min(len(found), len(expected))
    differing = {name: found[name].head(shared).ne_missing(expected[name].head(shared)) for name in expected.columns}
    places = [(flags.arg_true()[0], name) for name, flags in differing.items() if flags.any()]
    return min(places, key=lambda place: place[0], default=None)


def mismatch(found: object, expected: object, witness: str) -> str:
    """Word a difference, as in "3, but the rows give 4"."""
    ours, theirs = ("null" if value is None else shortened(value) for value in (found, expected))
    return f"{ours}, but {witness} {theirs}"


def differences(what: str, found: pl.DataFrame, expected: pl.DataFrame, labels: Sequence[str] = ()) -> Iterator[str]:
    """Compare a stored table with the one that the rows give."""
    if found.schema != expected.schema:
        yield f"{what} does not have the columns {', '.join(expected.columns)}, with their types"
    elif len(found) != len(expected):
        yield f"{what} has {plural(len(found), 'row')}, but should have {len(expected):,}"
    elif place := first_difference(found, expected):
        number, column = place
        ours, theirs = found.row(number, named=True), expected.row(number, named=True)
        row = f"row {number + 1:,}" + (f" ({describe(ours, labels)})" if labels else "")
        yield f"{row} of {what} has {column} {mismatch(ours[column], theirs[column], 'the rows give')}"
