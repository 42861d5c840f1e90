"""Figures of `kind: board`: a square panel for each game on two heaps, with a cell for each position."""

from math import ceil
from textwrap import fill

import numpy as np
import polars as pl
from matplotlib.axes import Axes

from nimsweep.batch import Array, Batch, describe
from nimsweep.expressions import Expression
from nimsweep.inputs import in_a_list
from nimsweep.measures.presentation.figure_specs import Figure
from nimsweep.pipeline.store.frames import to_frame
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn, NothingToShow, StyledFigure
from nimsweep.publish.figures.cell_images import Cells
from nimsweep.publish.figures.colours import ValuePalette
from nimsweep.publish.figures.drawn_games import Game, no_game_to_draw
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.study import small_sweeps

_SAMPLE = 4  # games in a default figure
_WITHIN_A_GAME = ("board", "position", "row")  # the labels that tell the rows of one game apart
_INK = np.array([[0, 0, 0, 255], [255, 255, 255, 255]], np.uint8)  # of P and of N
_MARGIN, _TITLE_LINE, _LETTERS_AN_INCH = 0.5, 0.15, 23  # inches, for the axes and for a line of a title
_DOT = 0.9  # points; P-positions that are rare, and smaller than this, would fade from sight
_RARE = 4  # P-positions in a row, on average
_FINEST = 100  # cells an inch that a PDF holds one by one; a viewer would show finer ones with false bands
_DIGITS_AN_INCH = 18


def _games(tables: MergedTables, spec: Figure, is_default: bool) -> list[Game]:
    """Return the games whose rows match `where`, or for a default figure a few that are spread through the table."""
    sweep = tables.sweep
    labels = [name for name in sweep.labels if name not in _WITHIN_A_GAME]
    needed = list(dict.fromkeys([*labels, "play"]))
    if not is_default:
        batches = tables.batches({}, list(map(Expression, needed)), spec.where)
    elif tables.stored_rows:
        numbers = np.unique((2 * np.arange(_SAMPLE) + 1) * tables.stored_rows // (2 * _SAMPLE))
        batches = (batch for _, batch in tables.numbered(numbers, set(needed)))
    else:
        raise NothingToShow("there are no rows")
    games = {}
    for batch in batches:
        named = Batch(batch.size, {name: batch[name] for name in needed}, batch.nulls)
        frame = to_frame(named, {name: sweep.schema[name] for name in needed})
        for number in frame.with_row_index("#").unique(needed, keep="first", maintain_order=True)["#"]:
            inputs = batch.take(np.array([number]))
            (row,) = inputs.rows()
            games[describe(row, needed)] = Game(row, inputs, wording.name(sweep, row, labels), None)
            spec.refuse_too_large(len(games))
    if not games:
        raise no_game_to_draw(tables)
    return list(games.values())


def _game_count(tables: MergedTables) -> int:
    games = tables.sweep.measure.games()
    return (sum(map(len, games.spans())) if games else 1) * len(tables.sweep.measure.variants())


def _title(name: str, inches: float) -> str:
    """Wrap a game's name between its vectors, and before its parameters."""
    vectors_whole = name.replace(", ", ",\0").replace("),\0", "), ").replace(" = ", "\0=\0")
    return fill(vectors_whole, int(inches * _LETTERS_AN_INCH), max_lines=4).replace("\0", " ").replace("$", r"\$")


def _panels(games: list[Game], width: str) -> tuple[StyledFigure, list[Axes], float]:
    """Return a figure of this width, its panels, and about the side of each in inches."""
    across = min(len(games), 2 if width == "column" or len(games) == 4 else 3)
    down = ceil(len(games) / across)
    inches = (canvas.INCHES[width] - _MARGIN) / across
    titles = [_title(game.name, inches) for game in games]
    lines = max(len(title.splitlines()) for title in titles)
    height = down * (inches + _TITLE_LINE * lines) + _MARGIN * (
        2 if len(games) % across else 1.2
    )  # a gap needs an axis
    figure = StyledFigure(figsize=(canvas.INCHES[width], height), layout="compressed")
    axes = list(figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel())
    for spare in axes[len(games) :]:
        spare.remove()
    for i, (panel, title) in enumerate(zip(axes, titles)):
        panel.set_title(title, fontsize="small" if across > 1 else "medium", pad=4)
        panel.tick_params(labelbottom=i >= len(games) - across)
    return figure, axes[: len(games)], inches


def _show(panel: Axes, colours: Array, inches: float) -> None:
    """Show square cells that are centred on their positions, in a frame that covers none of them."""
    side = len(colours)
    edges = np.arange(side + 1) - 0.5
    cells = Cells(panel, colours, edges, edges)
    if side > _FINEST * inches:
        cells.set_interpolation("nearest")
    panel.set(xlim=edges[[0, -1]], ylim=edges[[0, -1]], aspect="equal")
    for spine in panel.spines.values():
        spine.set_visible(True)
        spine.set_position(("outward", spine.get_linewidth() / 2))
    for axis in (panel.xaxis, panel.yaxis):
        canvas.tidy(axis, whole=True)
        axis.get_major_locator().set_params(nbins=min(6, int(2.5 * inches) + 1))  # type: ignore[call-arg]


def _p_positions(panel: Axes, values: Array, inches: float) -> tuple[pl.DataFrame, bool]:
    """Draw the P-positions in black. Return them, and whether they are dots that are larger than their cells."""
    xs, ys = np.nonzero(values.T == 0)
    _show(panel, _INK[np.minimum(values, 1)], inches)
    has_dots = 72 * inches / len(values) < _DOT and 0 < len(xs) <= _RARE * len(values)
    if has_dots:
        panel.plot(xs, ys, "o", ms=_DOT, mew=0, color="black", rasterized=len(xs) > 3000)
    return pl.DataFrame({"x": xs, "y": ys}), has_dots


def _values(panel: Axes, values: Array, palette: ValuePalette, inches: float) -> pl.DataFrame:
    """Draw the values as colours, with digits where there is room."""
    _show(panel, palette.image(values), inches)
    xs, ys = np.indices(values.shape, np.int32).reshape(2, -1)
    data = pl.DataFrame({"x": xs, "y": ys, "value": values[ys, xs]})
    if inches / len(values) * _DIGITS_AN_INCH >= max(2, len(str(values.max()))):
        for x, y, value in data.iter_rows():
            colour = "white" if palette.is_dark(value) else "black"
            panel.text(x, y, str(value), c=colour, size=6, ha="center", va="center_baseline", in_layout=False)
    return data


def _caption(tables: MergedTables, spec: Figure, games: list[Game], side: int) -> str:
    sweep = tables.sweep
    names = in_a_list([game.name for game in games if game.name])
    caption = f"The {'nim values' if spec.color else 'P-positions, in black,'} of {sweep.presentation.game_words()}"
    caption += f" for {names}" if names else ""
    caption += f", with both heaps below {side:,}"
    return f"{caption}." if "play" in sweep.varied else f"{caption} and {wording.name(sweep, games[0].row, ['play'])}."


def draw(tables: MergedTables, spec: Figure, is_default: bool) -> Drawn:
    sweep = tables.sweep
    games = _games(tables, spec, is_default)
    side = spec.board or sweep.presentation.side_to_draw()
    assert side
    boards = [small_sweeps.board(sweep.engine, game.inputs, {"play": game.row["play"]}, side) for game in games]
    figure, axes, inches = _panels(games, spec.width)
    caption = _caption(tables, spec, games, side)
    if spec.color:
        palette = ValuePalette(max(int(board.max()) for board in boards), outcomes=False)
        if palette.has_bar:
            figure.set_figheight(figure.get_figheight() - _MARGIN)
            inches *= 1 - _MARGIN / (figure.get_figwidth() - _MARGIN)
        frames = [_values(panel, board, palette, inches) for panel, board in zip(axes, boards)]
        palette.explain(figure, axes, spec.colorlabel)
    else:
        drawn = [_p_positions(panel, board, inches) for panel, board in zip(axes, boards)]
        frames = [frame for frame, _ in drawn]
        if any(has_dots for _, has_dots in drawn):
            caption += " Where they are rare, they are drawn larger than their cells."
    if side > _FINEST * inches:
        caption += " Cells that are too fine to be told apart blend into an even tone."
    if is_default and len(games) < _game_count(tables):
        caption += " These games are taken at even steps through the table."
    for panel in axes:
        if panel.xaxis.get_tick_params()["labelbottom"]:
            panel.set_xlabel(canvas.label(spec.xlabel, "first heap"))
        if panel.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            panel.set_ylabel(canvas.label(spec.ylabel, "second heap"))
    canvas.entitle(figure, axes, spec.title)
    data = pl.concat(
        frame.select(pl.lit(game.name).alias("game"), pl.all()).head(len(frame)) for game, frame in zip(games, frames)
    )
    return Drawn(figure, data, [], caption)
