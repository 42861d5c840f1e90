"""Tables as CSV that a spreadsheet opens safely."""

from collections.abc import Collection, Iterable
from pathlib import Path

import polars as pl

_BYTES_AT_ONCE = 1 << 21  # of a frame; as text its lists take several times as much


def _cell(name: str, dtype: pl.DataType) -> pl.Expr:
    def spaced(lists: pl.Expr) -> pl.Expr:
        return lists.cast(pl.List(pl.String)).list.join(" ")

    column = pl.col(name)
    if dtype == pl.List(pl.List(pl.Int64)):
        return column.list.eval(spaced(pl.element())).list.join("; ")
    if dtype == pl.List(pl.Int64):
        return spaced(column)
    # A spreadsheet would run text that starts like a formula.
    return column.str.replace(r"^([=+\-@\t\r])", "'${1}") if dtype == pl.String else column


def write_csv(frames: Iterable[pl.DataFrame], path: Path, counts: Collection[str] = ()) -> None:
    """Write the successive parts of one table. The columns in `counts` are numbers, though they are held as text."""
    with path.open("wb") as file:
        header = True
        for frame in frames:
            step = max(1, len(frame) * _BYTES_AT_ONCE // (int(frame.estimated_size()) + 1))
            cells = [pl.col(name) if name in counts else _cell(name, dtype) for name, dtype in frame.schema.items()]
            for start in range(0, max(len(frame), 1), step):
                frame.slice(start, step).select(cells).write_csv(file, include_header=header)
                header = False
