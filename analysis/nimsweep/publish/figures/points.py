"""The points of a figure, in bounded memory: equal points are counted, and too many are snapped to a grid."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from nimsweep.batch import Batch, Lists
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, plural
from nimsweep.measures.presentation.figure_specs import FEW, Figure
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import statistics, wording

MOST = 400_000  # different points, beyond which they are snapped
GRID = 800  # steps along each axis of the grid
CLASSES = 60  # the most that text may give as colours


@dataclass
class Points:
    data: pl.DataFrame  # panel, x, perhaps y, low, high and color, and count
    notes: list[str]


class _Collector:
    """Evaluates a figure's expressions batch by batch, and counts the rows that cannot be drawn."""

    def __init__(self, tables: MergedTables, spec: Figure) -> None:
        self.tables = tables
        self.spec = spec
        self.is_log = {key: getattr(spec, f"{key}log") for key in ("x", "y") if getattr(spec, key)}
        self.undecided = self.nonpositive = 0

    def _frame(self, batch: Batch, expressions: dict[str, Expression]) -> pl.DataFrame:
        columns = {}
        known = np.ones(batch.size, bool)
        positive = np.ones(batch.size, bool)
        for key, expression in expressions.items():
            values, undecided = expression.evaluate(batch)
            known &= ~undecided
            if isinstance(values, Lists):
                values = np.array([wording.listed(self.tables.sweep, key, items) for items in values.tolist()], np.str_)
            elif values.dtype == object:  # counts, which may be too large for a float
                known &= (fits := np.asarray(abs(values) < 2**1023, bool))
                values = np.where(fits, values, 0).astype(float)
            elif values.dtype.kind == "b":
                values = np.where(values, "true", "false") if key == "color" else values.astype(int)
            if getattr(self.spec, f"{key}log", False) and values.dtype.kind != "U":
                positive &= values > 0
            columns[key] = pl.Series(values, dtype=pl.String if values.dtype.kind == "U" else None)
        self.undecided += int((~known).sum())
        self.nonpositive += int((known & ~positive).sum())
        return pl.DataFrame(columns).filter(known & positive)

    def frames(self) -> Iterator[pl.DataFrame]:
        """Yield the points of each batch. Each pass counts anew."""
        self.undecided = self.nonpositive = 0
        expressions = {key: value for key, value in self.spec.expressions().items() if key != "where"}
        for title, variant in wording.variants(self.tables.sweep).items():
            for batch in self.tables.batches(variant, expressions.values(), self.spec.where):
                frame = self._frame(batch, expressions).with_columns(panel=pl.lit(title), count=pl.lit(1, pl.Int64))
                yield frame.select("panel", *expressions, "count")

    def snap(self, key: str, low: float, high: float) -> pl.Expr:
        """Return an expression that rounds an axis to the grid."""
        column = pl.col(key).cast(pl.Float64)
        if self.is_log[key]:
            column = column.log()
            low = math.log(low)
            high = math.log(high)
        step = (high - low) / (GRID if len(self.is_log) > 1 else GRID**2) or 1
        column = ((column - low) / step).round() * step + low
        return column.exp() if self.is_log[key] else column


def _counted(frames: list[pl.DataFrame], largest_color: bool = False) -> pl.DataFrame:
    """Merge equal points, and add up their counts."""
    if largest_color:
        return pl.concat(frames).group_by(pl.exclude("color", "count")).agg(pl.max("color"), pl.sum("count"))
    return pl.concat(frames).group_by(pl.exclude("count")).agg(pl.sum("count"))


def collect(tables: MergedTables, spec: Figure) -> Points:
    """Return the points to draw, with notes on what they leave out. Too many take a second pass, to snap them."""
    collector = _Collector(tables, spec)
    points: list[pl.DataFrame] = []
    extremes = []
    snapped = False
    for frame in collector.frames():
        extremes += [frame.select(pl.col(*collector.is_log).min()), frame.select(pl.col(*collector.is_log).max())]
        if not snapped:
            points = [_counted([*points, frame])]
            snapped = len(points[0]) > MOST
    if snapped and spec.low:
        raise InputError(f"has more than {MOST:,} points, too many for `low` and `high`; draw a group, with `from`")
    if snapped:
        # Only a colour bar can show one number for a cell; classes and counts must stay apart.
        color = points[0].get_column("color", default=None)
        shaded = color is not None and color.dtype.is_numeric() and color.n_unique() > FEW
        points = []
        numeric = shaded and spec.kind in ("scatter", "heatmap")
        snaps = [collector.snap(c.name, c.min(), c.max()) for c in pl.concat(extremes)]  # type: ignore[arg-type]
        for frame in collector.frames():
            points = [_counted([*points, frame.with_columns(snaps)], numeric)]
    data = points[0].sort(pl.all())
    if data.schema.get("color") == pl.String and data["color"].n_unique() > CLASSES:
        raise InputError(f"`color` has more than {CLASSES} classes; use numbers")
    shown = {name for expression in spec.expressions().values() for name in expression.names}
    notes = tables.notes() + statistics.caveats(tables, shown)
    if snapped:
        notes.append("Points are snapped to a fine grid.")
    if collector.undecided:
        notes.append(f"Without {plural(collector.undecided, 'row')} with no value.")
    if collector.nonpositive:
        notes.append(f"Without {plural(collector.nonpositive, 'row')} at or below 0 on a log scale.")
    return Points(data, notes)
