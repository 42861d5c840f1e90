"""The games whose sequences a figure shows. The tables do not hold their values, so these are computed again."""

from typing import Any, NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, Lists, Row, describe
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError
from nimsweep.measures.presentation.figure_specs import Figure
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.study import small_sweeps


class Game(NamedTuple):
    row: Row
    inputs: Batch  # the same row, as an engine takes it
    name: str
    y: Any  # its value of a bitmap's `y`, or None


def no_game_to_draw(tables: MergedTables) -> InputError:
    if tables.sweep.keys.keep:
        return InputError("has no game to draw, as no kept row meets `where`; widen it, or `keep`")
    return InputError("has no game to draw, as no row meets `where`; widen it")


def find_games(tables: MergedTables, spec: Figure, among: Array | None = None) -> list[Game]:
    """Return the games whose rows match `where`, each once, or those of the rows with the numbers `among`."""
    measure = tables.sweep.measure
    games = {}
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
                games[describe(row, labels)] = Game(row, inputs, name, wording.cell(tables.sweep, "y", y.tolist()[0]))
            spec.refuse_too_large(len(games))
    if not games:
        raise no_game_to_draw(tables)
    return list(games.values())


def first_values(tables: MergedTables, game: Game, terms: int) -> Array:
    """Return a game's first nim values, or 0 for P and 1 for N if the sweep has only outcomes."""
    measure = tables.sweep.measure
    inputs = game.inputs.copy()
    for name, column in game.inputs.columns.items():
        if name in measure.labels and isinstance(column, Lists) and not isinstance(column.items, Lists):
            inputs.put(name, Lists(column.offsets, column.items.astype(np.int32)))  # as a source makes them
    variant = {key: game.row[key] for key in measure.varied()}
    values = small_sweeps.first_values(tables.sweep.engine, inputs, variant, terms)
    return np.minimum(values, 1) if measure.only_outcomes() else values
