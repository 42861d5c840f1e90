"""Figures of `kind: sequence`: a panel for each game, with its values as points, or folded into rows of cells."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Drawing

from nimsweep.batch import Array
from nimsweep.inputs import InputError, in_a_list, limits
from nimsweep.measures.presentation.figure_specs import Figure, Gallery
from nimsweep.pipeline.store.frames import read_batches
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.figures.cell_images import show_grid
from nimsweep.publish.figures.colours import ValuePalette
from nimsweep.publish.figures.drawn_games import Game, find_games, first_values
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording

_GALLERY = 6  # games, out of many
_ASPECT = 0.62  # of the panel of a sequence
_DIGITS_AN_INCH = 13
_DIGIT: Any = {"size": 6, "ha": "center", "va": "center_baseline", "in_layout": False}  # each is within its cell
_EXCEPTION: Any = {"marker": "o", "mfc": "none", "mec": "#CC0000", "ls": ""}


def _exceptions(tables: MergedTables, game: Game, terms: int) -> Array:
    """Return the terms that differ from what the later, periodic ones would make them."""
    cycle = tables.sweep.measure.cycle_columns()
    if not cycle or not game.row[cycle.preperiod]:
        return np.zeros(0, np.int64)
    period = game.row[cycle.period]
    start = game.row[cycle.preperiod]
    saltus = game.row[cycle.saltus] or 0
    if start + period > limits.DRAWN_HEAPS:
        raise InputError(
            f"the preperiod and period of {game.name} are more than the {limits.DRAWN_HEAPS:,} heaps that are drawn"
        )
    values = first_values(tables, game, start + period)
    early = np.arange(min(start, terms))
    periods_on = -((early - start) // period)
    return np.asarray(early[values[early] != values[early + periods_on * period] - periods_on * saltus])


def _width(tables: MergedTables, game: Game, spec: Figure) -> int:
    """Return how many terms go into each row of a folded sequence."""
    if isinstance(spec.wrap, int):
        return spec.wrap
    cycle = tables.sweep.measure.cycle_columns()
    if not cycle or not game.row[cycle.period]:
        raise InputError(f"{game.name} has no period to fold at; give `wrap` a number")
    return int(game.row[cycle.period])


def _terms(tables: MergedTables, game: Game, spec: Figure) -> int:
    """Return how many terms to draw. By default a folded sequence ends with a whole row."""
    terms = spec.heaps or tables.sweep.presentation.terms_to_draw(game.row) or 1
    if spec.wrap and (width := _width(tables, game, spec)) > limits.DRAWN_HEAPS // 2:
        raise InputError(f"rows of {width:,} terms are too long to draw")
    return terms + -terms % width if spec.wrap and not spec.heaps else terms


def _fold(panel: Axes, values: Array, width: int, exceptions: Array, palette: ValuePalette, inches: float) -> None:
    """Draw the values in rows of cells, with digits where there is room, and ring the exceptions."""
    grid = np.pad(values, (0, -len(values) % width), constant_values=-1).reshape(-1, width)
    show_grid(panel, palette.image(grid))
    across = inches / max(width, len(grid) / _ASPECT)
    if across * _DIGITS_AN_INCH >= len(str(values.max())) and len(values) < 1500:
        for term, value in enumerate(values.tolist()):
            colour = "white" if palette.is_dark(value) else "black"
            panel.text(term % width, term // width, str(value), c=colour, **_DIGIT)
    size = float(np.clip(60 * across, 0.8, 10))
    panel.plot(
        exceptions % width, exceptions // width, ms=size, mew=size / 8, rasterized=len(exceptions) > 3000, **_EXCEPTION
    )
    canvas.tidy(panel.xaxis, whole=True)
    canvas.tidy(panel.yaxis, whole=True)
    panel.yaxis.set_major_formatter(lambda row, _: f"{round(row) * width:,}")


def _points(panel: Axes, values: Array, spec: Figure, outcomes: bool) -> None:
    size = canvas.mark_size(len(values), 70, least=0.35, most=3)
    panel.plot(values, "o", ms=size, mew=0, rasterized=len(values) > 3000)
    panel.set(xscale="symlog" if spec.xlog else "linear", yscale="symlog" if spec.ylog else "linear")
    canvas.tidy(panel.xaxis, whole=True)
    canvas.tidy(panel.yaxis, whole=True)
    if outcomes:
        panel.set_yticks([0, 1], ["P", "N"])


def _panels(tables: MergedTables, spec: Figure, games: list[Game]) -> tuple[Drawing, list[Axes], pl.DataFrame]:
    """Draw a panel for each game, and return the figure, its panels and its data."""
    outcomes = tables.sweep.measure.only_outcomes()
    term = tables.sweep.presentation.term
    values = [first_values(tables, game, _terms(tables, game, spec)) for game in games]
    palette = ValuePalette(max(int(terms.max()) for terms in values), outcomes)
    figure, axes = canvas.panels([game.name for game in games], spec.width, _ASPECT, shared=False)
    frames = []
    for panel, game, terms in zip(axes, games, values):
        frame = pl.DataFrame({"game": game.name, "n": np.arange(len(terms)), "value": terms})
        if spec.wrap:
            width = _width(tables, game, spec)
            exceptions = _exceptions(tables, game, len(terms))
            _fold(panel, terms, width, exceptions, palette, figure.get_figwidth() / min(2, len(games)) - 0.6)
            frame = frame.with_columns(exception=pl.col("n").is_in(exceptions.tolist()))
            x_words = f"{term} mod {width:,}"
            y_words = f"first {term} of the row"
        else:
            _points(panel, terms, spec, outcomes)
            x_words = term
            y_words = palette.noun
        panel.set(xlabel=canvas.label(spec.xlabel, x_words), ylabel=canvas.label(spec.ylabel, y_words))
        frames.append(frame)
    if spec.wrap:
        palette.explain(figure, axes, spec.colorlabel)
    return figure, axes, pl.concat(frames)


def _caption(tables: MergedTables, spec: Figure, games: list[Game]) -> str:
    measure = tables.sweep.measure
    values = "outcomes" if measure.only_outcomes() else "nim values"
    names = in_a_list([game.name for game in games if game.name])
    caption = f"The {values} of {tables.sweep.presentation.game_words()}{f' for {names}' if names else ''}"
    shared = {key: choice for key, choice in measure.variants()[0].items() if key not in tables.sweep.varied}
    if choices := [wording.name(tables.sweep, shared, [key]) for key in shared if shared[key]]:
        caption += f", with {in_a_list(choices)}"
    if not spec.wrap:
        return f"{caption}."
    cycle = measure.cycle_columns()
    period = "observed period" if measure.only_observes() else "period"
    caption += f", folded at the {period}." if spec.wrap == "period" else f", folded into rows of {spec.wrap:,}."
    if cycle and all(game.row[cycle.period] for game in games):
        return f"{caption} Rings mark the terms that break the later pattern."
    if cycle and any(game.row[cycle.period] for game in games):
        return f"{caption} Where the {period} is known, rings mark the terms that break the later pattern."
    return caption


def _cut_short(tables: MergedTables, spec: Figure, games: list[Game]) -> list[str]:
    """Say so where the default number of terms does not reach a game's period."""
    if spec.heaps or not (cycle := tables.sweep.measure.cycle_columns()):
        return []
    late = [game.name or "the game" for game in games if (game.row[cycle.preperiod] or 0) > _terms(tables, game, spec)]
    return [f"The period of {in_a_list(late)} starts beyond the terms that are drawn."] if late else []


def draw(tables: MergedTables, spec: Figure) -> Drawn:
    games = find_games(tables, spec)
    figure, axes, data = _panels(tables, spec, games)
    canvas.entitle(figure, axes, spec.title)
    return Drawn(figure, data, _cut_short(tables, spec, games), _caption(tables, spec, games))


def _candidates(tables: MergedTables, gallery: Gallery) -> pl.DataFrame:
    """Return the number, the rank and the likeness of each game that may be shown."""
    where = gallery.figure.where
    headline = tables.sweep.presentation.headline_rows()
    names = {*gallery.rank.names, gallery.alike, *headline, *(where.names if where else ())}
    parts = []
    start = 0
    for batch in read_batches(tables.rows, tables.layout, names):
        rank, unknown = gallery.rank.evaluate(batch)
        columns = {"number": start + np.arange(batch.size), "rank": np.where(unknown, -1, rank)}
        part = pl.DataFrame(columns | {name: batch[name] for name in (gallery.alike, *headline)})
        parts.append((part[where.matching(batch)] if where else part).filter(True, **headline))
        start += batch.size
    return pl.concat(parts)


def draw_gallery(tables: MergedTables, gallery: Gallery) -> Drawn:
    """Draw the sequences of a few games that are chosen from the sweep, and say in the caption how."""
    spec = gallery.figure
    chosen = _candidates(tables, gallery)
    if chosen.is_empty():
        if spec.where and tables.stored_rows:
            raise NothingToShow(f"no game is known to have {wording.in_words(tables.sweep, spec.where)}")
        raise NothingToShow("there are no rows")
    why = ""
    if len(chosen) > limits.SEQUENCE_PANELS:
        ranked = chosen.sort("rank", descending=True, maintain_order=True)
        is_preferred = (pl.col("rank") >= 0) & pl.col(gallery.alike).is_first_distinct()
        chosen = ranked.sort(is_preferred, descending=True, maintain_order=True).head(_GALLERY)
        among = f"{len(ranked):,} games" + (f" with {wording.in_words(tables.sweep, spec.where)}" if spec.where else "")
        why = f" They are the first of {among}."
        if ranked["rank"][0] >= 0:
            why = f" They were chosen from {among}, with a preference for {gallery.preferred}."
    games = find_games(tables, spec, np.sort(chosen["number"].to_numpy()))
    figure, _, data = _panels(tables, spec, games)
    return Drawn(figure, data, _cut_short(tables, spec, games), _caption(tables, spec, games) + why)
