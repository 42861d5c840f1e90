"""The table and the figure of the limiting P-densities that `fit` conjectures."""

from fractions import Fraction

import polars as pl

from nimsweep.batch import Row
from nimsweep.games import registry
from nimsweep.inputs import plural
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.figures.colours import Colours
from nimsweep.publish.figures.ticks import Numbers
from nimsweep.publish.fits import formulas
from nimsweep.publish.fits.formulas import Result
from nimsweep.publish.merged import Tables
from nimsweep.publish.tables.headings import headed
from nimsweep.publish.tables.printed import Grid, Maths
from nimsweep.publish.text import wording

_MOST_LINES = 60
_INCHES_A_LINE = 0.2


def _game(tables: Tables, result: Result) -> str:
    """Name the side of a comparison that a result is of."""
    sweep = tables.sweep
    for side in sweep.sides:
        if result.quantity in side.columns():
            return wording.side_words(sweep, side, short=True)
    return registry.title(sweep.measure.game).short


def _cell(result: Result) -> Maths | str:
    if result.limit is None:
        return "no limit" if result.fit else "no formula"
    return Maths(str(result.limit), str(result.limit))


def _split(tables: Tables, result: Result) -> tuple[Row, Row]:
    """Return the labels that name a line of the table, and those that name a column."""
    heads = tables.sweep.presentation.side_by_side if len(result.labels) > 1 else ()
    across = {name: value for name, value in result.labels.items() if name in heads}
    return {name: value for name, value in result.labels.items() if name not in across}, across


def _series(tables: Tables, result: Result) -> str:
    across = _split(tables, result)[1]
    return ", ".join(filter(None, [_game(tables, result), wording.name(tables.sweep, across, across)]))


def _caption(tables: Tables) -> str:
    sides = "".join(f", and in {wording.side_words(tables.sweep, side)}" for side in tables.sweep.sides)
    scope = wording.scope(tables.sweep) + sides
    counts = f"the counts in {scope}{formulas.restriction(tables)}"
    return f"The conjectured limit of the P-density as the strip grows, from {counts}."


def grid(tables: Tables, found: list[Result]) -> Grid:
    lines: dict[str, Row] = {}
    found = [result for result in found if result.growth]
    for result in found:
        labels = _split(tables, result)[0]
        lines.setdefault(repr(labels), labels)[_series(tables, result)] = _cell(result)
    names = list(dict.fromkeys(name for line in lines.values() for name in line))
    notes = ["No formula means that the counts on these strips confirm none."] if any(not r.fit for r in found) else []
    return headed(tables, _caption(tables), names, [list(map(line.get, names)) for line in lines.values()], notes)


def _line(tables: Tables, result: Result) -> str:
    labels = _split(tables, result)[0]
    return wording.name(tables.sweep, labels, labels)


def draw(tables: Tables) -> Drawn:
    """Each game has a line, with a mark for each series."""
    found = [result for result in formulas.found(tables) if result.growth]
    lines = list(dict.fromkeys(_line(tables, result) for result in found))[:_MOST_LINES]
    points = [(_line(tables, r), _series(tables, r), str(r.limit)) for r in found if r.limit is not None]
    data = pl.DataFrame(points, dict.fromkeys(("game", "series", "limit"), pl.String), orient="row")
    if data.is_empty():
        raise NothingToShow("no formula gives a limit")
    figure, (panel,) = canvas.panels([""])
    figure.set_figheight(0.8 + _INCHES_A_LINE * len(lines))
    colours, handles = Colours(data["series"]), {}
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
    colours.explain(figure, [panel], "", handles)
    notes = []
    if missing := len(found) - len(data):
        notes.append(f"Without {plural(missing, 'case')} with no formula or no limit.")
    if len(lines) == _MOST_LINES:
        notes.append(f"The first {_MOST_LINES} games.")
    return Drawn(figure, data, notes, _caption(tables))
