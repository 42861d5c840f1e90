"""Figures of a sweep's rows: scatter, line, histogram and heat map."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from nimsweep.batch import Array
from nimsweep.inputs import plural
from nimsweep.measures.presentation.figure_specs import Figure
from nimsweep.publish.figures import bands, canvas, points
from nimsweep.publish.figures.canvas import Drawn
from nimsweep.publish.figures.cell_images import Cells
from nimsweep.publish.figures.colours import Colours
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import statistics, wording

Handles = dict[Any, Any]  # what the legend shows for each class
_RASTER = 3000  # more points than this become an image within the PDF
_CELLS = 2000  # the most along one side of a heat map


def _by_colour(data: pl.DataFrame) -> Iterator[tuple[Any, pl.DataFrame]]:
    if "color" not in data.columns:
        yield None, data
        return
    for (colour,), part in data.sort("color", maintain_order=True).group_by("color", maintain_order=True):
        yield colour, part


def _scatter(panel: Axes, data: pl.DataFrame, everything: pl.DataFrame, colours: Colours, spec: Figure) -> Handles:
    size = canvas.mark_size(len(everything), 60, least=0.5, most=3.2)
    raster = len(everything) > _RASTER
    if colours.scale:
        data = data.sort("color", maintain_order=True)
        shades = colours.of_each(data["color"])
        panel.scatter(
            data["x"], data["y"], c=shades, s=size**2, linewidths=0, rasterized=raster, zorder=2 if spec.low else 1
        )
        bands.draw_bars(panel, data, shades)
        return {}
    handles = {}
    for value, part in sorted(_by_colour(data), key=lambda series: -len(series[1])):  # the rare ones on top
        look: Any = {"marker": colours.marker(value), "color": colours.of(value), "ls": "", "mew": 0}
        panel.plot(part["x"], part["y"], ms=size, rasterized=raster, **look)
        bands.draw_bars(panel, part, colours.of(value))
        handles[value] = Line2D([], [], ms=4, **look)
    return handles


def slope(panel: Axes, line: pl.DataFrame, colour: Any) -> Handles:
    """Fit a power law to the upper half of the log scale, but to no more than two decades. Draw it as a pale band."""
    x, y = np.log10(line["x"].to_numpy()), np.log10(line["y"].to_numpy())
    upper = x >= max(x[-1] - 2, (x[0] + x[-1]) / 2) - 1e-9
    if len(np.unique(x[upper])) < 3:
        return {}
    x, y = x[upper], y[upper]
    exponent, intercept = np.polyfit(x, y, 1)
    ends = [f"$10^{{{round(e)}}}$" if abs(e - round(e)) < 1e-9 and e > 3 else f"{10**e:,.0f}" for e in x[[0, -1]]]
    words = f"slope {round(exponent, 3) + 0:.3f} from {ends[0]} to {ends[1]}"
    return {words: panel.plot(10**x, 10 ** (exponent * x + intercept), c=colour, lw=5, alpha=0.25, zorder=1)[0]}


def _zigzags(data: pl.DataFrame) -> bool:
    """Return whether a line would have several points for one x."""
    return data.select(pl.exclude("y", "low", "high", "count")).is_duplicated().any()


def _line(panel: Axes, data: pl.DataFrame, everything: pl.DataFrame, colours: Colours, spec: Figure) -> Handles:
    handles: Handles = {}
    slopes: Handles = {}
    for value, part in _by_colour(data):
        x, y = part["x"], part["y"]
        several = "group" in part.columns and part["group"].n_unique() > 1
        if several:  # one path, broken between groups
            part = part.sort("group", maintain_order=True)
            breaks = np.flatnonzero(np.diff(part["group"].rle_id())) + 1
            x, y = (pl.Series(np.insert(part[key].cast(float).to_numpy(), breaks, np.nan)) for key in "xy")
        marks: Any = {
            "marker": colours.marker(value),
            "ms": 2.8,
            "mew": 0,
            "rasterized": len(everything) > 10 * _RASTER,
        }
        if several and len(breaks) > 20:
            marks |= {"lw": 0.3, "ms": 1}
        elif len(part) > 20 and not several:
            marks["markevery"] = 0.09
        if _zigzags(part):
            marks |= {"ls": "", "markevery": None}
            bands.draw_bars(panel, part, colours.of(value))
        else:
            bands.draw_band(panel, part, colours.of(value))
        (handles[value],) = panel.plot(x, y, c=colours.of(value), **marks)
        if spec.slope and len(colours.classes) <= 6 and not several and not _zigzags(part):
            slopes |= slope(panel, part, colours.of(value))
    if slopes:
        panel.legend(slopes.values(), slopes, fontsize=7)
    return handles


def _bin_edges(x: pl.Series, spec: Figure) -> Array:
    low, high = float(x.min()), float(x.max())  # type: ignore[arg-type]
    whole = x.dtype.is_integer()
    count = spec.bins or 60
    if spec.xlog:
        edges = np.geomspace(low, high + 1 if whole else high * 1.001, count + 1)
        return np.unique(np.round(edges)) - 0.5 if whole else edges
    if whole:
        step = np.ceil((high - low + 1) / count)
        return np.asarray(low + step * np.arange((high - low) // step + 2) - 0.5)
    return np.histogram_bin_edges([low, high], count)


def _histogram(panel: Axes, data: pl.DataFrame, everything: pl.DataFrame, colours: Colours, spec: Figure) -> Handles:
    edges = _bin_edges(everything["x"], spec)
    handles = {}
    for value, part in _by_colour(data):
        counts = np.histogram(part["x"], edges, weights=part["count"])[0]
        handles[value] = panel.stairs(
            counts, edges, fill=value is None, color=colours.of(value), lw=int(value is not None)
        )
    return handles


def _cell_edges(values: Array, log: bool) -> tuple[Array, Array]:
    """Return the edges of a grid with a cell for each value, gaps left empty, and the cell of each."""
    scaled = np.log(values) if log else values.astype(float)
    distinct = np.unique(scaled)
    step = np.diff(distinct).min(initial=np.inf) if len(distinct) > 1 else 1.0
    if not log and values.dtype.kind == "i":
        step = np.gcd.reduce(values - values.min()) or 1
    steps = (distinct - distinct[0]) / step
    if not log and steps[-1] < _CELLS and np.allclose(steps, steps.round()):
        distinct = np.arange(distinct[0], distinct[-1] + step / 2, step)
    elif len(distinct) > _CELLS:
        distinct, step = np.linspace(distinct[0], distinct[-1], _CELLS, retstep=True)
    edges = np.array([distinct[0] - step / 2, *(distinct[1:] + distinct[:-1]) / 2, distinct[-1] + step / 2])
    return np.exp(edges) if log else edges, np.searchsorted(edges, scaled) - 1


def _heatmap(panel: Axes, data: pl.DataFrame, everything: pl.DataFrame, colours: Colours, spec: Figure) -> Handles:
    data = data.sort("color", maintain_order=True)
    xs, i = _cell_edges(data["x"].to_numpy(), spec.xlog)
    ys, j = _cell_edges(data["y"].to_numpy(), spec.ylog)
    image = np.zeros((len(ys) - 1, len(xs) - 1, 4), np.float32)
    image[j, i] = colours.of_each(data["color"])
    Cells(panel, (255 * image).round().astype(np.uint8), xs, ys)
    return {} if colours.scale else {value: Patch(color=colours.of(value)) for value in data["color"].unique()}


# Each draws `data` in one panel. `everything` is the data of all the panels, so that they look alike.
_KINDS: dict[str, Callable[..., Handles]] = {
    "scatter": _scatter,
    "line": _line,
    "histogram": _histogram,
    "heatmap": _heatmap,
}


def _one_per_cell(data: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Fold the rows that share a cell of a heat map into one, and add a note if that hides some."""
    if "color" not in data.columns:
        return data.with_columns(color=pl.col("count"))
    color = pl.col("color")
    named = data["color"].dtype == pl.String
    folded = pl.when(pl.len() > 1).then(pl.lit("several")).otherwise(color.first()) if named else color.max()
    cells = data.group_by("panel", "x", "y", maintain_order=True).agg(folded.alias("color"), pl.col("count").sum())
    if len(cells) < len(data) and not named:
        notes.append("A cell shows the largest value among its rows.")
    return cells


def _origin(values: pl.Series | None, log: bool) -> int:
    """Return what to subtract from whole numbers that floats could not tell apart, and else 0."""
    if values is None or values.is_empty() or not values.dtype.is_integer() or log:
        return 0
    low, high = int(values.to_numpy().min()), int(values.to_numpy().max())
    return low if abs(low) > 10**12 and (high - low) * 10**6 < abs(low) else 0


def _axis_words(tables: MergedTables, spec: Figure) -> dict[str, str]:
    """Return the words for x, y and the colour. One that has no expression counts rows."""
    counted = f"number of {tables.sweep.presentation.row_noun()}s" if tables.group is None else "number of groups"
    named = {key: statistics.column_noun(tables, expression.text) for key, expression in spec.expressions().items()}
    return dict.fromkeys(("x", "y", "color"), counted) | named


def _caption(tables: MergedTables, spec: Figure, words: dict[str, str], has_bands: bool) -> str:
    x = spec.xlabel or words["x"]
    y = spec.ylabel or words["y"]
    colour = spec.colorlabel or words["color"]
    if spec.kind == "heatmap":
        caption = f"A map of the {colour} by {x} and {y}"
    else:
        caption = f"The {y} {'by' if spec.kind == 'histogram' else 'against'} {x}"
        if spec.color:
            caption += f", coloured by {colour}"
    caption += (
        f"{wording.restriction(tables.sweep, spec.source, spec.where)}, in {wording.scope_with_sides(tables.sweep)}."
    )
    unlabelled = [it for key, it in spec.expressions().items() if not getattr(spec, f"{key}label", True)]
    shown = [*unlabelled, spec.where] if spec.where else unlabelled
    caption += statistics.own_names(tables, (name for it in shown for name in sorted(it.names)))
    if spec.low and spec.high:
        extent = statistics.range_words(tables, spec.low.text, spec.high.text)
        caption += f" Each {'band' if has_bands else 'bar'} runs {extent}."
    return caption


def draw(tables: MergedTables, spec: Figure) -> Drawn:
    found = points.collect(tables, spec)
    titles = list(wording.variants(tables.sweep))
    data = _one_per_cell(found.data, found.notes) if spec.kind == "heatmap" else found.data
    stored = data if len(titles) > 1 else data.drop("panel")
    origins = {}
    for key in ("x", "y"):
        if origin := _origin(data.get_column(key, default=None), getattr(spec, f"{key}log")):
            shifted = [key, "low", "high"] if key == "y" and spec.low else [key]
            data = data.with_columns(pl.col(shifted) - origin)
            origins[key] = f" − {origin:,}" if origin > 0 else f" + {-origin:,}"
    if spec.kind == "line" and _zigzags(data):
        found.notes.append("Points are not joined, as some share an x.")
    if spec.low and (reversed_ends := data.filter(pl.col("low") > pl.col("high"))["count"].sum()):
        found.notes.append(f"The low end is above the high one in {plural(int(reversed_ends), 'row')}.")
    data, bottom = bands.cut_off_for_log(data) if spec.low and spec.ylog else (data, None)
    if bottom:
        found.notes.append("An end at or below 0 is cut off by the log scale.")
    figure, axes = canvas.panels(titles, spec.width, 0.85 if spec.kind == "heatmap" else 0.74)
    colours = Colours(data.get_column("color", default=None), spec.colorlog, ordered=spec.kind == "heatmap")
    handles: Handles = {}
    for panel, title in zip(axes, titles):
        if len(part := data.filter(panel=title)):
            panel.set(xscale="log" if spec.xlog else "linear", yscale="log" if spec.ylog else "linear")
            handles |= _KINDS[spec.kind](panel, part, data, colours, spec)
        else:
            canvas.say_empty(panel)
    if bottom:
        axes[0].set_ylim(bottom=bottom)
    words = _axis_words(tables, spec)
    x_label, y_label = canvas.label(spec.xlabel, words["x"], 56), canvas.label(spec.ylabel, words["y"], 38)
    canvas.name_axes(axes, x_label + origins.get("x", ""), y_label + origins.get("y", ""))
    canvas.entitle(figure, axes, spec.title)
    if len(data):
        canvas.tidy(axes[0].xaxis, data["x"].dtype.is_integer())
        canvas.tidy(axes[0].yaxis, "y" not in data.columns or data["y"].dtype.is_integer())
        # Named classes speak for themselves.
        named = spec.color and data["color"].dtype == pl.String and set(colours.classes) - {"true", "false"}
        colours.explain(figure, axes, canvas.label(spec.colorlabel, "" if named else words["color"], 38), handles)
    return Drawn(figure, stored, found.notes, _caption(tables, spec, words, spec.kind == "line" and not _zigzags(data)))
