"""A map with a tile for each row, coloured by a quantity."""

import numpy as np
import polars as pl
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from nimsweep.measures.presentation.figure_specs import Tiles
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.figures.cell_images import show_grid
from nimsweep.publish.figures.colours import Colours
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording

_OPEN = "0.82"  # the grey of a row without the quantity
_NAMED = 16  # lines or columns


def _places(names: pl.Series, axis: Axis) -> list[int]:
    """Name the ticks of an axis, and return the place of each name on it."""
    distinct = names.unique().sort()
    every = 1 if len(distinct) <= _NAMED else len(distinct) // 8
    axis.set_ticks(range(0, len(distinct), every), distinct[::every].to_list())
    return distinct.search_sorted(names).to_list()


def draw(tables: MergedTables, spec: Tiles) -> Drawn:
    sweep, noun = tables.sweep, wording.noun(tables.sweep, spec.quantity)
    data = tables.rows.select(spec.label, spec.quantity).collect()
    known = data[spec.quantity].drop_nulls()
    if len(known) < 2:
        raise NothingToShow(f"fewer than two {sweep.measure.unit}s have a proved {noun}")
    xs, ys = (pl.Series(names) for names in zip(*map(spec.place, data[spec.label])))
    wide = xs.n_unique() > _NAMED
    figure, (panel,) = canvas.panels(
        [""], "page" if wide else "column", min(0.85, 0.16 + ys.n_unique() / xs.n_unique())
    )
    colours, image = Colours(known, log=True, ordered=True), np.ones((ys.n_unique(), xs.n_unique(), 4))
    shades = dict(zip(known, colours.of_each(known).tolist())) | {None: to_rgba(_OPEN)}
    image[_places(ys, panel.yaxis), _places(xs, panel.xaxis)] = [shades[value] for value in data[spec.quantity]]
    show_grid(panel, (255 * image).round().astype(np.uint8))
    panel.set(xlabel=spec.xlabel, ylabel=spec.ylabel)
    colours.explain(
        figure, [panel], noun, {} if colours.scale else {v: Patch(color=shades[v]) for v in colours.classes}
    )
    notes = [f"Grey tiles have no proved {noun}."] if len(known) < len(data) else []
    return Drawn(figure, data, notes, f"A map of the {noun} by {spec.label}, in {wording.scope(sweep)}.")
