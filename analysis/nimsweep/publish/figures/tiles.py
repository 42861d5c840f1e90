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
from nimsweep.study.sweep import Sweep

_OPEN = "0.82"  # the grey of a row without the quantity
_NAMED = 16  # lines or columns


def _places(names: pl.Series, axis: Axis) -> list[int]:
    """Name the ticks of an axis, and return the place of each name on it."""
    distinct = names.unique().sort()
    every = 1 if len(distinct) <= _NAMED else len(distinct) // 8
    axis.set_ticks(range(0, len(distinct), every), distinct[::every].to_list())
    return distinct.search_sorted(names).to_list()


def _caption(sweep: Sweep, spec: Tiles) -> str:
    return f"A map of the {wording.noun(sweep, spec.quantity)} by {spec.label}, in {wording.scope(sweep)}."


def draw(tables: MergedTables, spec: Tiles) -> Drawn:
    sweep = tables.sweep
    noun = wording.noun(tables.sweep, spec.quantity)
    data = tables.rows.select(spec.label, spec.quantity).collect()
    known = data[spec.quantity].drop_nulls()
    if len(known) < 2:
        raise NothingToShow(f"fewer than two {sweep.measure.unit}s have a proved {noun}")
    xs, ys = (pl.Series(names) for names in zip(*map(spec.place, data[spec.label])))
    width = "page" if xs.n_unique() > _NAMED else "column"
    figure, (panel,) = canvas.panels([""], width, min(0.85, 0.16 + ys.n_unique() / xs.n_unique()))
    colours = Colours(known, log=True, ordered=True)
    image = np.ones((ys.n_unique(), xs.n_unique(), 4))
    shades = dict(zip(known, colours.of_each(known).tolist())) | {None: to_rgba(_OPEN)}
    image[_places(ys, panel.yaxis), _places(xs, panel.xaxis)] = [shades[value] for value in data[spec.quantity]]
    show_grid(panel, (255 * image).round().astype(np.uint8))
    panel.set(xlabel=spec.xlabel, ylabel=spec.ylabel)
    patches = {} if colours.scale else {value: Patch(color=shades[value]) for value in colours.classes}
    colours.explain(figure, [panel], noun, patches)
    notes = [f"Grey tiles have no proved {noun}."] if len(known) < len(data) else []
    return Drawn(figure, data, notes, _caption(sweep, spec))
