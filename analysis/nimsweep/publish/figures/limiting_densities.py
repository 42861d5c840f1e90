"""The figure of the limiting P-densities that `fit` conjectures."""

from fractions import Fraction

import polars as pl

from nimsweep.inputs import plural
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.figures.colours import Colours
from nimsweep.publish.figures.ticks import Numbers
from nimsweep.publish.fits import formulas, limiting_densities
from nimsweep.publish.fits.formulas import Result
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording

_MOST_LINES = 60
_INCHES_A_LINE = 0.2


def _line(tables: MergedTables, result: Result) -> str:
    labels = limiting_densities.split_labels(tables, result)[0]
    return wording.name(tables.sweep, labels, labels)


def draw(tables: MergedTables) -> Drawn:
    """Draw a line for each game, with a mark for each series."""
    found = [result for result in formulas.found(tables) if result.growth]
    lines = list(dict.fromkeys(_line(tables, result) for result in found))[:_MOST_LINES]
    points = [
        (_line(tables, result), limiting_densities.series_name(tables, result), str(result.limit))
        for result in found
        if result.limit is not None
    ]
    data = pl.DataFrame(points, dict.fromkeys(("game", "series", "limit"), pl.String), orient="row")
    if data.is_empty():
        raise NothingToShow("no formula gives a limit")
    figure, (panel,) = canvas.panels([""])
    figure.set_figheight(0.8 + _INCHES_A_LINE * len(lines))
    colours = Colours(data["series"])
    handles = {}
    for place, series in enumerate(colours.classes):
        shown = data.filter(pl.col("game").is_in(lines), series=series)
        shift = 0.6 * ((place + 0.5) / len(colours.classes) - 0.5)  # so that equal limits do not hide each other
        xs = [float(Fraction(limit)) for limit in shown["limit"]]
        ys = [lines.index(game) + shift for game in shown["game"]]
        (handles[series],) = panel.plot(xs, ys, colours.marker(series), c=colours.of(series), ms=3.5, mew=0)
    panel.set_yticks(range(len(lines)), map(canvas.literal, lines))
    panel.set(ylim=(len(lines) - 0.5, -0.5), xlabel="limiting P-density (conjectured)")
    panel.xaxis.set_major_formatter(Numbers())
    panel.grid(axis="y", lw=0.3, c="0.85")
    if list(handles) != ["limit"]:  # which the axis says
        colours.explain(figure, [panel], "", handles)
    notes = []
    if missing := len(found) - len(data):
        notes.append(f"Without {plural(missing, 'case')} with no formula or no limit.")
    if len(lines) == _MOST_LINES:
        notes.append(f"The first {_MOST_LINES} games.")
    return Drawn(figure, data, notes, limiting_densities.caption(tables))
