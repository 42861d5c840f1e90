"""Figures of `kind: bitmap`: the first values of each game, as a row of colours."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes

from nimsweep.batch import Array
from nimsweep.inputs import InputError
from nimsweep.inputs.numbers import show
from nimsweep.measures.presentation.figure_specs import BITMAP_HEAPS, Figure
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn
from nimsweep.publish.figures.cell_images import Cells
from nimsweep.publish.figures.colours import ValuePalette
from nimsweep.publish.figures.drawn_games import Game, find_games, first_values
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording

_NAMED_ROWS = 40


def _rows(games: list[Game], spec: Figure) -> tuple[list[int], int | None]:
    """Return the row of each game, and the step in y from row to row. Without one the rows are named singly."""
    ys = [game.y for game in games]
    if spec.y and len(set(map(repr, ys))) < len(ys):
        twice = next(y for y in ys if ys.count(y) > 1)
        raise InputError(f"several games have {spec.y.text} = {twice}; narrow `where`, or leave out `y`")
    if all(type(y) is int for y in ys):
        step = int(np.gcd.reduce([y - ys[0] for y in ys])) or 1
        if (ys[-1] - ys[0]) // step < 3 * len(ys):
            return [(y - ys[0]) // step for y in ys], step
    return list(range(len(games))), None


def _row_name(game: Game) -> str:
    if game.y is None:
        return game.name
    return show(game.y) if isinstance(game.y, list) else str(game.y)


def _fill(panel: Axes, games: list[Game], values: list[Array], spec: Figure, palette: ValuePalette) -> None:
    rows, step = _rows(games, spec)
    grid = np.full((rows[-1] + 1, len(values[0])), -1, np.int32)
    grid[rows] = values
    low, high = (games[0].y - step / 2, games[-1].y + step / 2) if step else (-0.5, len(games) - 0.5)
    Cells(panel, palette.image(grid), np.arange(grid.shape[1] + 1) - 0.5, np.linspace(low, high, len(grid) + 1))
    panel.spines[:].set_visible(True)
    if step:
        canvas.tidy(panel.yaxis, whole=True)
    else:
        names = [_row_name(game) for game in games]
        every = 1 + (len(games) - 1) // _NAMED_ROWS
        panel.set_yticks(rows[::every], [canvas.literal(name, 30) for name in names[::every]], fontsize=6)


def _caption(tables: MergedTables, spec: Figure, palette: ValuePalette) -> str:
    where = wording.restriction(tables.sweep, None, spec.where)
    scope = wording.scope_with_sides(tables.sweep)
    return f"The first {palette.noun}s of each game as a row of colours{where}, in {scope}."


def draw(tables: MergedTables, spec: Figure) -> Drawn:
    sweep = tables.sweep
    games = find_games(tables, spec)
    if spec.y:
        games.sort(key=lambda game: game.y)
    values = [first_values(tables, game, spec.heaps or BITMAP_HEAPS) for game in games]
    palette = ValuePalette(int(np.max(values)), sweep.measure.only_outcomes())
    variants = wording.variants(sweep)
    aspect = min(0.74 if spec.y else 1.1, 0.35 + 0.04 * len(games) / len(variants))
    figure, axes = canvas.panels(list(variants), spec.width, aspect, shared=False)
    for panel, variant in zip(axes, variants.values()):
        if own := [i for i, game in enumerate(games) if variant.items() <= game.row.items()]:
            _fill(panel, [games[i] for i in own], [values[i] for i in own], spec, palette)
            canvas.tidy(panel.xaxis, whole=True)
        else:
            canvas.say_empty(panel)
    y_words = wording.in_words(sweep, spec.y) if spec.y else ""
    canvas.name_axes(axes, canvas.label(spec.xlabel, sweep.presentation.term), canvas.label(spec.ylabel, y_words))
    palette.explain(figure, axes, spec.colorlabel)
    canvas.entitle(figure, axes, spec.title)
    data = pl.DataFrame({"game": [game.name for game in games], "values": pl.Series(np.stack(values)).arr.to_list()})
    return Drawn(figure, data, tables.notes(), _caption(tables, spec, palette))
