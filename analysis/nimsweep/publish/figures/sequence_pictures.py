"""Figures of the games' own sequences, which are computed again for them: as points, folded, or a row for each game."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.figure import Figure as Drawing
from matplotlib.patches import Patch

from nimsweep.batch import Array, Batch, Lists, Row, describe
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, in_a_list, limits
from nimsweep.inputs.numbers import show
from nimsweep.measures.presentation.figure_specs import BITMAP_HEAPS, FEW, Figure, Gallery
from nimsweep.pipeline.store.frames import read_batches
from nimsweep.publish.figures import canvas
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.figures.cell_images import Cells, show_grid
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.study import small_sweeps

# P-positions are dark. The others are Paul Tol's light colours, on which a digit reads well.
_FILLS = ("#222222", "#99DDFF", "#EEDD88", "#EE8866", "#44BB99", "#FFAABB", "#77AADD", "#BBCC33", "#DDDDDD")
_NAMED_ROWS = 40  # of a bitmap
_GALLERY = 6  # games, out of many
_ASPECT = 0.62  # of the panel of a sequence
_DIGITS_AN_INCH = 13
_DIGIT: Any = {"size": 6, "ha": "center", "va": "center_baseline", "in_layout": False}  # each is within its cell
_EXCEPTION: Any = {"marker": "o", "mfc": "none", "mec": "#CC0000", "ls": ""}


class _Game(NamedTuple):
    row: Row
    inputs: Batch
    name: str
    y: Any

    def row_name(self) -> str:
        if self.y is None:
            return self.name
        return show(self.y) if isinstance(self.y, list) else str(self.y)


def _games(tables: MergedTables, spec: Figure, among: Array | None = None) -> list[_Game]:
    """Return the games whose rows match `where`, each once. Or else those of the rows with the numbers `among`."""
    measure, games = tables.sweep.measure, {}
    labels = [name for name in tables.sweep.labels if name not in tables.sweep.presentation.headline_rows()]
    needed = [*map(Expression, (*measure.varied(), *(measure.cycle_columns() or ()))), *filter(None, [spec.y])]
    batches = tables.batches({}, needed, spec.where)
    if among is not None:
        batches = (batch for _, batch in tables.numbered(among, {name for e in needed for name in e.names}))
    for batch in batches:
        for number in range(batch.size):
            inputs = batch.take(np.array([number]))
            (row,) = inputs.rows()
            y, unknown = spec.y.evaluate(inputs) if spec.y else (np.array([None]), [False])
            if not unknown[0]:
                name = wording.name(tables.sweep, row, labels)
                games[describe(row, labels)] = _Game(row, inputs, name, y.tolist()[0])
            spec.refuse_too_large(len(games))
    return list(games.values())


def _values(tables: MergedTables, game: _Game, terms: int) -> Array:
    measure, inputs = tables.sweep.measure, game.inputs.copy()
    for name, column in game.inputs.columns.items():
        if name in measure.labels and isinstance(column, Lists):
            inputs.put(name, Lists(column.offsets, column.items.astype(np.int32)))  # as a source makes them
    blocks, left = [], terms
    for block in small_sweeps.blocks(
        tables.sweep.engine, inputs, {key: game.row[key] for key in measure.varied()}, terms
    ):
        blocks.append(block[:left].astype(np.int64))
        if (left := left - len(block)) <= 0:
            break
    return np.minimum(np.concatenate(blocks), 1) if measure.only_outcomes() else np.concatenate(blocks)


class _Palette:
    """A fill for each of a few values, or else a scale."""

    def __init__(self, tables: MergedTables, largest: int) -> None:
        self._largest, self._outcomes = largest, tables.sweep.measure.only_outcomes()
        self._scale = ScalarMappable(Normalize(0, largest)) if largest >= FEW else None

    def image(self, values: Array) -> Array:
        """A value of -1 leaves its cell blank."""
        fills = (255 * to_rgba_array(_FILLS)).astype(np.uint8)
        image = self._scale.to_rgba(values, bytes=True) if self._scale else fills[values]
        image[values < 0] = 255
        return np.asarray(image)

    def is_dark(self, value: int) -> bool:
        return value < self._largest / 2 if self._scale else value == 0

    def explain(self, figure: Drawing, axes: list[Axes], title: str | None) -> None:
        name, entries = canvas.label(title, "outcome" if self._outcomes else "nim value"), {}
        if self._scale:
            canvas.tidy(figure.colorbar(self._scale, ax=axes, label=name, aspect=25).ax.yaxis, whole=True)
        else:
            words = "PN" if self._outcomes else map(str, range(self._largest + 1))
            entries = {word: Patch(color=fill) for word, fill in zip(words, _FILLS)}
        if entries:
            canvas.legend_above(figure, entries, name, handle_length=1)


def _rows_of_a_bitmap(games: list[_Game], spec: Figure) -> tuple[list[int], int | None]:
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


def _bitmap_panel(panel: Axes, games: list[_Game], values: list[Array], spec: Figure, palette: _Palette) -> None:
    rows, step = _rows_of_a_bitmap(games, spec)
    grid = np.full((rows[-1] + 1, len(values[0])), -1, np.int32)
    grid[rows] = values
    low, high = (games[0].y - step / 2, games[-1].y + step / 2) if step else (-0.5, len(games) - 0.5)
    Cells(panel, palette.image(grid), np.arange(grid.shape[1] + 1) - 0.5, np.linspace(low, high, len(grid) + 1))
    panel.spines[:].set_visible(True)
    if step:
        canvas.tidy(panel.yaxis, whole=True)
    else:
        names = [game.row_name() for game in games]
        every = 1 + (len(games) - 1) // _NAMED_ROWS
        panel.set_yticks(rows[::every], [canvas.literal(name, 30) for name in names[::every]], fontsize=6)


def _bitmap(tables: MergedTables, spec: Figure, games: list[_Game]) -> tuple[Drawing, list[Axes], pl.DataFrame]:
    games = sorted(games, key=lambda game: game.y) if spec.y else games
    values = [_values(tables, game, spec.heaps or BITMAP_HEAPS) for game in games]
    palette, variants = _Palette(tables, int(np.max(values))), wording.variants(tables.sweep)
    aspect = min(0.74 if spec.y else 1.1, 0.35 + 0.04 * len(games) / len(variants))
    figure, axes = canvas.panels(list(variants), spec.width, aspect, shared=False)
    for panel, variant in zip(axes, variants.values()):
        if own := [i for i, game in enumerate(games) if variant.items() <= game.row.items()]:
            _bitmap_panel(panel, [games[i] for i in own], [values[i] for i in own], spec, palette)
            canvas.tidy(panel.xaxis, whole=True)
        else:
            canvas.say_empty(panel)
    y_words = tables.heading(spec.y.text) if spec.y else ""
    canvas.name_axes(
        axes, canvas.label(spec.xlabel, tables.sweep.presentation.term), canvas.label(spec.ylabel, y_words)
    )
    palette.explain(figure, axes, spec.colorlabel)
    lists = pl.Series(np.stack(values)).arr.to_list()
    return figure, axes, pl.DataFrame({"game": [game.name for game in games], "values": lists})


def _exceptions(tables: MergedTables, game: _Game, terms: int) -> Array:
    """Return the terms that differ from what the later, periodic ones would make them."""
    cycle = tables.sweep.measure.cycle_columns()
    if not cycle or not game.row[cycle.preperiod]:
        return np.zeros(0, np.int64)
    period, start, saltus = game.row[cycle.period], game.row[cycle.preperiod], game.row[cycle.saltus] or 0
    if start + period > limits.DRAWN_HEAPS:
        raise InputError(
            f"the preperiod and period of {game.name} are more than the {limits.DRAWN_HEAPS:,} heaps that are drawn"
        )
    values, early = _values(tables, game, start + period), np.arange(min(start, terms))
    periods_on = -((early - start) // period)
    return np.asarray(early[values[early] != values[early + periods_on * period] - periods_on * saltus])


def _width(tables: MergedTables, game: _Game, spec: Figure) -> int:
    if isinstance(spec.wrap, int):
        return spec.wrap
    cycle = tables.sweep.measure.cycle_columns()
    if not cycle or not game.row[cycle.period]:
        raise InputError(f"{game.name} has no period to fold at; give `wrap` a number")
    return int(game.row[cycle.period])


def _terms(tables: MergedTables, game: _Game, spec: Figure) -> int:
    """By default a folded sequence ends with a whole row."""
    terms = spec.heaps or tables.sweep.presentation.terms_to_draw(game.row) or 1
    if spec.wrap and (width := _width(tables, game, spec)) > limits.DRAWN_HEAPS // 2:
        raise InputError(f"rows of {width:,} terms are too long to draw")
    return terms + -terms % width if spec.wrap and not spec.heaps else terms


def _fold(panel: Axes, values: Array, width: int, exceptions: Array, palette: _Palette, inches: float) -> None:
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


def _sequences(tables: MergedTables, spec: Figure, games: list[_Game]) -> tuple[Drawing, list[Axes], pl.DataFrame]:
    measure, frames = tables.sweep.measure, []
    values = [_values(tables, game, _terms(tables, game, spec)) for game in games]
    palette = _Palette(tables, max(int(terms.max()) for terms in values))
    figure, axes = canvas.panels([game.name for game in games], spec.width, _ASPECT, shared=False)
    for panel, game, terms in zip(axes, games, values):
        frames.append(pl.DataFrame({"game": game.name, "n": np.arange(len(terms)), "value": terms}))
        if spec.wrap:
            width, exceptions = _width(tables, game, spec), _exceptions(tables, game, len(terms))
            _fold(panel, terms, width, exceptions, palette, figure.get_figwidth() / min(2, len(games)) - 0.6)
            frames[-1] = frames[-1].with_columns(exception=pl.col("n").is_in(exceptions.tolist()))
            x_words, y_words = (
                f"{tables.sweep.presentation.term} mod {width:,}",
                f"first {tables.sweep.presentation.term} of the row",
            )
        else:
            _points(panel, terms, spec, measure.only_outcomes())
            x_words, y_words = tables.sweep.presentation.term, "outcome" if measure.only_outcomes() else "nim value"
        panel.set(xlabel=canvas.label(spec.xlabel, x_words), ylabel=canvas.label(spec.ylabel, y_words))
    data = pl.concat(frames)
    if spec.wrap:
        palette.explain(figure, axes, spec.colorlabel)
    return figure, axes, data


def _caption(tables: MergedTables, spec: Figure, games: list[_Game]) -> str:
    measure = tables.sweep.measure
    values = "outcomes" if measure.only_outcomes() else "nim values"
    if spec.kind == "bitmap":
        where = f", where {spec.where.text}" if spec.where else ""
        return f"The first {values} of each game as a row of colours{where}, in {wording.scope(tables.sweep)}."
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


def _cut_short(tables: MergedTables, spec: Figure, games: list[_Game]) -> list[str]:
    """Say so where the default number of terms does not reach a game's period."""
    if spec.heaps or not (cycle := tables.sweep.measure.cycle_columns()):
        return []
    late = [game.name or "the game" for game in games if (game.row[cycle.preperiod] or 0) > _terms(tables, game, spec)]
    return [f"The period of {in_a_list(late)} starts beyond the terms that are drawn."] if late else []


def draw(tables: MergedTables, spec: Figure) -> Drawn:
    if not (games := _games(tables, spec)):
        if tables.sweep.keys.keep:
            raise InputError("has no game to draw, as no kept row meets `where`; widen it, or `keep`")
        raise InputError("has no game to draw, as no row meets `where`; widen it")
    figure, axes, data = (_bitmap if spec.kind == "bitmap" else _sequences)(tables, spec, games)
    canvas.entitle(figure, axes, spec.title)
    notes = tables.notes() if spec.kind == "bitmap" else _cut_short(tables, spec, games)
    return Drawn(figure, data, notes, _caption(tables, spec, games))


def _candidates(tables: MergedTables, gallery: Gallery) -> pl.DataFrame:
    """Return the number, the rank and the likeness of each game that may be shown."""
    where, headline = gallery.figure.where, tables.sweep.presentation.headline_rows()
    names = {*gallery.rank.names, gallery.alike, *headline, *(where.names if where else ())}
    parts, start = [], 0
    for batch in read_batches(tables.rows, tables.layout, names):
        rank, unknown = gallery.rank.evaluate(batch)
        columns = {"number": start + np.arange(batch.size), "rank": np.where(unknown, -1, rank)}
        part = pl.DataFrame(columns | {name: batch[name] for name in (gallery.alike, *headline)})
        parts.append((part[where.matching(batch)] if where else part).filter(True, **headline))
        start += batch.size
    return pl.concat(parts)


def draw_gallery(tables: MergedTables, gallery: Gallery) -> Drawn:
    spec, chosen, why = gallery.figure, _candidates(tables, gallery), ""
    if chosen.is_empty():
        raise NothingToShow(
            f"no game is known to have {spec.where.text}" if spec.where and tables.stored_rows else "there are no rows"
        )
    if len(chosen) > limits.SEQUENCE_PANELS:
        ranked = chosen.sort("rank", descending=True, maintain_order=True)
        is_preferred = (pl.col("rank") >= 0) & pl.col(gallery.alike).is_first_distinct()
        chosen = ranked.sort(is_preferred, descending=True, maintain_order=True).head(_GALLERY)
        among = f"{len(ranked):,} games" + (f" with {spec.where.text}" if spec.where else "")
        why = f" They are the first of {among}."
        if ranked["rank"][0] >= 0:
            why = f" Among {among}, {gallery.preferred} were preferred."
    games = _games(tables, spec, np.sort(chosen["number"].to_numpy()))
    figure, _, data = _sequences(tables, spec, games)
    return Drawn(figure, data, _cut_short(tables, spec, games), _caption(tables, spec, games) + why)
