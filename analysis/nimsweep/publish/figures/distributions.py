"""Figures that count every row, kept or not. They show exact values where those are few, and else bins.

A bin is a row with `low`, `high` and `count`. The bin of the rows without a value has a null for `low`.
"""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from nimsweep.inputs import plural
from nimsweep.kernels.bins import FRACTION_BINS
from nimsweep.measures.presentation.figure_specs import Binned
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.figures.cell_images import Cells
from nimsweep.publish.figures.colours import Colours
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording

_COLUMNS = 300  # more groups than this share columns
_POINTS = 1500  # up to so many are drawn singly
_STEMS = 150  # and so many values of a distribution
_FEW_VALUES = 64  # whole numbers up to this get bars, on a linear scale
_MOST_ROWS = 10**6  # that are read for their exact values


def _width_of_a_value(tables: MergedTables, quantity: str) -> int:
    return 1 if tables.sweep.schema[quantity] == "int" else 0


def _exact(tables: MergedTables, quantity: str, keys: list[str], most: int) -> pl.DataFrame | None:
    """Return a bin for each value, if all rows are stored and their values are few."""
    if not tables.has_every_row or tables.stored_rows > _MOST_ROWS:
        return None
    value = pl.col(quantity).cast(pl.Float64)
    counted = tables.rows.group_by(*keys, low=value).agg(count=pl.len().cast(pl.Int64)).collect()
    if len(counted) > most * len(wording.variants(tables.sweep)):
        return None
    high = pl.col("low") + _width_of_a_value(tables, quantity)
    return counted.select(*keys, "low", high.alias("high"), "count").sort(*keys, "low")


def _groups_in_a_column(bins: pl.DataFrame, group: str) -> int:
    width = bins.select(pl.col(group).max() - pl.col(group).min()).item()
    return int(width // _COLUMNS + 1) if bins[group].n_unique() > 1.5 * _COLUMNS else 1


def _cells(bins: pl.DataFrame, group: str, step: int) -> pl.DataFrame:
    """Add up the bins of each `step` successive groups, and place them at the middle one."""
    x = (pl.col(group) - 1) // step * step + (step + 1) / 2
    return bins.group_by(x, "low", "high").agg(pl.col("count").sum()).sort(group, "low")


def _shade(panel: Axes, cells: pl.DataFrame, scale: ScalarMappable, step: int) -> None:
    """Draw the bins as a picture, in which the colour of each is its count."""
    x, low, high, count = (column.to_numpy() for column in cells)
    xs, ys = np.unique(x), np.unique([low, high])
    grid = np.zeros((len(ys) - 1, len(xs)))
    grid[np.searchsorted(ys, low), np.searchsorted(xs, x)] = count
    edges = np.array([xs[0] - step / 2, *(xs[1:] + xs[:-1]) / 2, xs[-1] + step / 2])
    Cells(panel, scale.to_rgba(np.ma.masked_equal(grid, 0), bytes=True), edges, ys - 0.5)


def _dots(panel: Axes, cells: pl.DataFrame, colours: Colours, size: float) -> None:
    """Draw a dot for each bin of one value, and a stroke over each bin of several."""
    x, low, high, _ = (column.to_numpy() for column in cells)
    shades = colours.of_each(cells["count"])
    single = high - low <= 1
    panel.scatter(x[single], low[single], c=shades[single], s=size**2, linewidths=0)
    panel.vlines(x[~single], low[~single] - 0.5, high[~single] - 0.5, shades[~single], lw=size)


def _choose_scale(panel: Axes, which: str, bins: pl.DataFrame) -> None:
    """Put whole numbers on a log scale once they spread widely, with room for 0."""
    low, high = bins.select(pl.col("low").min(), pl.col("high").max()).row(0)
    set_scale = getattr(panel, f"set_{which}scale")
    set_limits = getattr(panel, f"set_{which}lim")
    if high <= _FEW_VALUES or high <= 10 * low:
        return
    if low:
        set_scale("log")
        set_limits(low * 0.6, high * 1.5)
    else:
        set_scale("symlog", linthresh=1, linscale=0.5)
        set_limits(-0.5, high * 1.5)


def _against_group(tables: MergedTables, quantity: str, figure: Figure, parts: list[tuple[Axes, pl.DataFrame]]) -> None:
    """Draw the quantity against the group, such as the period against the largest move."""
    everything = pl.concat(bins for _, bins in parts)
    group = tables.sweep.measure.group
    step = _groups_in_a_column(everything, group)
    cells = [_cells(bins, group, step) for _, bins in parts]
    counts = pl.concat(cells)["count"]
    axes = [panel for panel, _ in parts]
    as_dots = len(counts) <= _POINTS * len(parts)
    colours = Colours(counts, log=True, ordered=True)
    size = canvas.mark_size(len(counts) / len(parts), 45, least=1.5, most=4)
    scale = ScalarMappable(LogNorm(1, max(2, counts.to_numpy().max())))
    for (panel, _), part, variant in zip(parts, cells, wording.variants(tables.sweep).values()):
        if len(part) and as_dots:
            _dots(panel, part, colours, size)
        elif len(part):
            _shade(panel, part, scale, step)
        unsure = tables.records.filter(pl.col("unproved") > 0, record=quantity, **variant)
        if len(unsure):
            panel.plot(unsure[group], unsure[quantity], "^", c=canvas.colour(3), ms=3)
    _choose_scale(panel, "y", everything)
    canvas.tidy(panel.xaxis, whole=True)
    canvas.tidy(panel.yaxis, whole=True)
    canvas.name_axes(axes, tables.sweep.heading(group), tables.sweep.heading(quantity))
    counted = f"number of {tables.sweep.presentation.row_noun()}s"
    if not as_dots:
        canvas.colour_bar(figure, axes, scale, counted, whole=True)
    elif colours.classes != [1]:
        listed = [] if colours.scale else colours.classes
        dots = {count: Line2D([], [], c=colours.of(count), marker="o", ls="", ms=4, mew=0) for count in listed}
        colours.explain(figure, axes, counted, dots)


def _distribution(tables: MergedTables, quantity: str, parts: list[tuple[Axes, pl.DataFrame]]) -> None:
    """Draw how many rows have each value: as bars, as stems, or as steps over wide bins."""
    whole = tables.sweep.schema[quantity] == "int"
    unit = tables.sweep.presentation.row_noun()
    everything = pl.concat(bins for _, bins in parts)
    heights = []
    averaged = everything.select((pl.col("high") - pl.col("low")).max()).item() > 1
    for panel, bins in parts:
        low, high, count = (bins[name].to_numpy() for name in ("low", "high", "count"))
        heights += list(count / np.maximum(1, high - low))
        if len(bins) and averaged:
            edges = np.unique([low, high])
            height = np.zeros(len(edges) - 1)
            height[np.searchsorted(edges, low)] = count / (high - low)
            panel.stairs(height, edges - 0.5, fill=True)
        elif whole and everything["high"].to_numpy().max() <= _FEW_VALUES:
            panel.bar(low, count, 0.8)
        else:
            panel.vlines(low, 0, count, lw=1.2)
            panel.plot(low, count, "o", ms=2.5 if len(everything) < 60 else 0, mew=0)
    if whole:
        _choose_scale(panel, "x", everything)
    if max(heights) > 100 * min(heights):
        panel.set_yscale("log")
        panel.set_ylim(min(heights) / 3, max(heights) * 2)
    else:
        panel.set_ylim(0, max(heights) * 1.05)
    canvas.tidy(panel.xaxis, whole)
    canvas.tidy(panel.yaxis, not averaged)
    words = f"{unit}s per value (bin average)" if averaged else f"number of {unit}s"
    canvas.name_axes([panel for panel, _ in parts], wording.noun(tables.sweep, quantity), words)


def _binned(tables: MergedTables, spec: Binned) -> pl.DataFrame:
    """Return the bins of the summary."""
    data = tables.summary.filter(quantity=spec.quantity)
    if spec.against_group:
        return data
    keys = [name for name in data.columns if name not in (tables.sweep.measure.group, "count")]
    return data.group_by(keys).agg(pl.col("count").sum()).sort(keys)


def _caption(tables: MergedTables, spec: Binned, known: pl.DataFrame) -> str:
    sweep = tables.sweep
    noun = wording.noun(tables.sweep, spec.quantity)
    unit = sweep.presentation.row_noun()
    if spec.against_group:
        caption = f"The {noun} of each {unit} against its {sweep.heading(sweep.measure.group)}"
    else:
        caption = f"How many {unit}s have each {noun}"
    widest = known.select((pl.col("high") - pl.col("low")).max()).item()
    if sweep.schema[spec.quantity] == "int":
        bins = " Above 31, values are counted in bins, 16 to each doubling." if widest > 1 else ""
    else:
        bins = f" Values are rounded down to multiples of 1/{1 / widest:.0f}." if widest else ""
    return f"{caption}, in {wording.scope(sweep)}.{bins}"


def _refuse_a_dull_figure(tables: MergedTables, spec: Binned, data: pl.DataFrame) -> None:
    """Raise `NothingToShow` if there is no value to draw, or only one."""
    sweep = tables.sweep
    unit = sweep.presentation.row_noun()
    noun = wording.noun(sweep, spec.quantity)
    known = data.drop_nulls("low")
    if known.is_empty():
        raise NothingToShow(f"no {unit} has a known {noun}" if len(data) else "there are no rows")
    some_unknown = len(known) < len(data)
    low, high = known.select(pl.col("low").min(), pl.col("high").max()).row(0)
    if sweep.measure.records and high - low <= _width_of_a_value(tables, spec.quantity):
        value = wording.number(int(low) if low == int(low) else low)
        raise NothingToShow(f"every {'known ' if some_unknown else ''}{noun} is {value}")
    if spec.against_group and len(groups := known[sweep.measure.group].unique()) == 1:
        among = f" with a known {noun}" if some_unknown else ""
        raise NothingToShow(f"the {sweep.heading(sweep.measure.group)} of every {unit}{among} is {groups.item():,}")


def _notes(tables: MergedTables, spec: Binned, data: pl.DataFrame, is_exact: bool) -> list[str]:
    sweep = tables.sweep
    unit = sweep.presentation.row_noun()
    notes = []
    unproved = int(data.filter(pl.col("low").is_null())["count"].sum())
    if unproved and sweep.measure.only_observes():
        notes.append(f"Without {plural(unproved, unit)} with no observed period.")
    elif unproved:
        notes.append(f"Without {plural(unproved, 'unproved ' + unit)}.")
    if not is_exact and sweep.schema[spec.quantity] == "float":
        notes.append(f"Values are rounded down to multiples of 1/{FRACTION_BINS}.")
    if spec.against_group and len(tables.records.filter(pl.col("unproved") > 0, record=spec.quantity)):
        notes.append("A triangle marks a record that one of them may beat.")
    if spec.against_group and (step := _groups_in_a_column(data.drop_nulls("low"), sweep.measure.group)) > 1:
        notes.append(f"A column holds {step:,} successive values of the {sweep.heading(sweep.measure.group)}.")
    return notes


def draw(tables: MergedTables, spec: Binned) -> Drawn:
    sweep = tables.sweep
    if spec.against_group:
        exact = _exact(tables, spec.quantity, [*sweep.varied, sweep.measure.group], _POINTS)
    else:
        exact = _exact(tables, spec.quantity, list(sweep.varied), _STEMS)
    data = _binned(tables, spec) if exact is None else exact
    _refuse_a_dull_figure(tables, spec, data)
    known = data.drop_nulls("low")
    variants = wording.variants(sweep)
    figure, axes = canvas.panels(list(variants))
    parts = [(panel, known.filter(True, **variant)) for panel, variant in zip(axes, variants.values())]
    if spec.against_group:
        _against_group(tables, spec.quantity, figure, parts)
    else:
        _distribution(tables, spec.quantity, parts)
    for panel, bins in parts:
        if bins.is_empty():
            canvas.say_empty(panel)
    return Drawn(figure, data, _notes(tables, spec, data, exact is not None), _caption(tables, spec, known))
