"""A quantity against a growing size, with a named curve for each game. Too many games are shown at the last size."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from nimsweep.inputs import plural
from nimsweep.measures.presentation.figure_specs import FEW, Curves
from nimsweep.publish.figures import canvas, plots
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.study.sweep import Sweep

_PANELS = 6  # at most
_NAMED_ROWS = 50  # more games than this make a histogram
_DASHES = ("-", (0, (5, 1.5)), (0, (1.5, 1.2)), (0, (5, 1.2, 1.2, 1.2)))
_INCHES_A_ROW = 0.14


def _names(tables: MergedTables, rows: pl.DataFrame, columns: list[str]) -> pl.Series:
    if not columns:
        return pl.Series([""] * len(rows))
    distinct = rows.select(columns).unique(maintain_order=True)
    named = distinct.with_columns(
        pl.Series(" name", [wording.name(tables.sweep, row, columns) for row in distinct.to_dicts()])
    )
    return rows.join(named, on=columns, how="left", nulls_equal=True, maintain_order="left")[" name"]


def _curve(panel: Axes, line: pl.DataFrame, number: int, count: int) -> Line2D:
    """Draw one of `count` curves. Those that coincide still show, by their dashes and their staggered marks."""
    marks: Any = {"marker": canvas.MARKERS[number], "ms": 3, "mew": 0, "c": canvas.colour(number), "lw": 0.9}
    marks["ls"] = _DASHES[number % len(_DASHES)]
    if len(line) > 20:
        marks["markevery"] = (0.12 * number / count, 0.12)
    return panel.plot(line["x"], line["y"], **marks)[0]


def _as_curves(tables: MergedTables, spec: Curves, data: pl.DataFrame) -> Figure:
    titles, names = (data[column].unique(maintain_order=True).to_list() for column in ("panel", "color"))
    figure, axes = canvas.panels(titles)
    handles = {}
    for panel, title in zip(axes, titles):
        panel.set(xscale="log" if spec.xlog else "linear", yscale="log" if spec.ylog else "linear")
        slopes: plots.Handles = {}
        for number, name in enumerate(names):
            if len(line := data.filter(panel=title, color=name)):
                handles[name] = _curve(panel, line, number, len(names))
                if spec.slope and len(names) <= 3:
                    slopes |= plots.slope(panel, line, canvas.colour(number))
        if slopes:
            panel.legend(slopes.values(), slopes, fontsize=7)
    canvas.name_axes(axes, wording.noun(tables.sweep, spec.x), wording.noun(tables.sweep, spec.y))
    canvas.tidy(axes[0].xaxis, whole=True)
    canvas.tidy(axes[0].yaxis, data["y"].dtype.is_integer())
    if names != [""]:
        canvas.legend_above(figure, {name: handles[name] for name in names}, "")
    return figure


def _at_the_last_size(tables: MergedTables, spec: Curves, data: pl.DataFrame) -> Figure:
    """Draw a dot for each game, or a histogram if they are too many to name."""
    titles, names = (data[column].unique(maintain_order=True).to_list() for column in ("panel", "color"))
    figure, axes = canvas.panels(titles)
    for panel, title in zip(axes, titles):
        part = data.filter(panel=title)
        if len(names) > _NAMED_ROWS:
            panel.hist(part["y"], np.histogram_bin_edges(data["y"], 40).tolist(), rwidth=0.85)
            canvas.tidy(panel.yaxis, whole=True)
        else:
            panel.plot(part["y"], list(map(names.index, part["color"])), "o", ms=3, mew=0)
            panel.set_yticks(range(len(names)), [canvas.literal(name, 40) for name in names])
            panel.set_ylim(len(names) - 0.5, -0.5)
            panel.grid(axis="y", lw=0.3, c="0.85")
    canvas.tidy(axes[0].xaxis, data["y"].dtype.is_integer())
    if len(names) <= _NAMED_ROWS:
        figure.set_figheight((0.7 + _INCHES_A_ROW * len(names)) * ((len(titles) + 1) // 2))
    canvas.name_axes(axes, wording.noun(tables.sweep, spec.y), "number of games" if len(names) > _NAMED_ROWS else "")
    return figure


def _label_for_panels(tables: MergedTables, games: pl.DataFrame) -> list[str]:
    """Return a label such that a panel for each of its values leaves few curves in each, if there is one."""
    for name in games.columns:
        if (
            games[name].n_unique() * len(wording.variants(tables.sweep)) <= _PANELS
            and games.drop(name).n_unique() <= FEW
        ):
            return [name]
    return []


def _caption(sweep: Sweep, spec: Curves, as_curves: bool) -> str:
    noun = wording.noun(sweep, spec.y)
    if as_curves:
        return f"The {noun} against the {wording.noun(sweep, spec.x)}, in {wording.scope(sweep)}."
    last = sweep.presentation.headline_rows()
    return f"The {noun} of each game with {wording.name(sweep, last, last)}, in {wording.scope(sweep)}."


def draw(tables: MergedTables, spec: Curves) -> Drawn:
    sweep = tables.sweep
    last = tables.sweep.presentation.headline_rows()
    columns = [name for name in sweep.measure.axes() if name != spec.x]
    # No column of a table has a name that starts with a space.
    table = tables.rows.select(*dict.fromkeys([*sweep.varied, *columns, spec.x]), **{" y": spec.y}).drop_nulls(" y")
    ends = table.filter(**last).collect()
    columns = [name for name in columns if ends[name].n_unique() > 1]
    games = ends.select(columns).n_unique() if columns else 1
    across = _label_for_panels(tables, ends.select(columns)) if games > FEW and len(columns) > 1 else []
    as_curves = (games <= FEW or bool(across)) and table.select(pl.col(spec.x).n_unique()).collect().item() > 1
    rows = table.collect() if as_curves else ends
    if rows.is_empty():
        raise NothingToShow("there are no rows")
    if not rows[" y"].max():
        zero = "0 throughout" if as_curves else f"0 with {wording.name(sweep, last, last)}"
        raise NothingToShow(f"the {wording.noun(sweep, spec.y)} is {zero}")
    if len(rows) == 1:
        raise NothingToShow("there is only one row to draw")
    data = pl.DataFrame({
        "panel": _names(tables, rows, [*sweep.varied, *across]),
        "x": rows[spec.x],
        "y": rows[" y"],
        "color": _names(tables, rows, [name for name in columns if name not in across]),
    })  # fmt: skip
    notes = []
    if as_curves and spec.ylog and (zeros := int((data["y"] <= 0).sum())):
        data = data.filter(pl.col("y") > 0)
        notes.append(f"Without {plural(zeros, 'point')} at 0, on a log scale.")
    figure = _as_curves(tables, spec, data) if as_curves else _at_the_last_size(tables, spec, data)
    if data["panel"].n_unique() <= 1:
        data = data.drop("panel")
    return Drawn(figure, data, notes, _caption(sweep, spec, as_curves))
