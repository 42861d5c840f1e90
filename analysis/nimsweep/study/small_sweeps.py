"""A small sweep waits for no compiler: where that is quicker, the plain solver makes the same rows."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Progress
from nimsweep.games.plain import TooLarge
from nimsweep.inputs import InputError
from nimsweep.kernels import compiling
from nimsweep.measures.base import Measure, Variant

Answer = TypeVar("Answer")
# The plain solver may take as long over a whole sweep as it would take to load the kernels, or to compile them.
LOADING_SECONDS = 0.25
COMPILING_SECONDS = 4.0
COMPILING_TABLE_SECONDS = 1.0  # the kernels that only fill a table of values are short
_MOVES_A_SECOND = 100_000  # that one row may look at; a small part of what the solver does in that time
# For each row that a small sweep may have, its sets may hold so many moves, and its tables so many positions.
_MOVES_A_ROW, _POSITIONS_A_ROW = 100, 10
# For each second that the plain solver is given, a figure may look at so many moves for a term, and for a game.
_MOVES_A_DRAWN_TERM, _MOVES_A_DRAWN_GAME = 256, 1_000_000
_ROWS_A_TERM = 4  # how many rows a drawn term is worth
_INPUT = "number of the input"  # a passing column, which leads from a row back to its input
_solving = threading.Lock()  # an engine's plain solvers are shared


def _ranks_in(measure: Measure) -> int:
    """Count the ranks, once for each variant."""
    return sum(map(len, measure.ranked().spans())) * len(measure.variants())


def _rows_in(measure: Measure) -> int:
    return _ranks_in(measure) * measure.rows_per_rank()


def is_small(engine: Engine[Any]) -> bool:
    """Return whether the plain solver may stand in for this engine's kernels."""
    measure = engine.measure
    if not engine.has_kernels() or _rows_in(measure) > compiling.SMALL_SWEEP:
        return False
    ranked = measure.ranked()
    moves = sum(map(ranked.items_generated, ranked.spans()))
    positions = _ranks_in(measure) * measure.positions_per_rank()
    most_rows = compiling.SMALL_SWEEP
    return bool(moves <= _MOVES_A_ROW * most_rows and positions <= _POSITIONS_A_ROW * most_rows)


def _by_plain_solver(engine: Engine[Any], inputs: Batch, variant: Variant, seconds: float) -> Batch:
    """Return the rows, or raise `TooLarge` as soon as the whole sweep looks like taking more than `seconds`."""
    given = engine.measure.given(inputs.copy())
    a_row = seconds / _rows_in(engine.measure)
    rows: list[Row] = []
    deadline = time.thread_time() + seconds / 20
    for row in given.rows():
        if time.thread_time() > deadline + a_row * len(rows):
            raise TooLarge
        row |= variant
        rows.append(row | engine.plain_row(row, int(_MOVES_A_SECOND * seconds)))
    return Batch.of(rows, engine.schema())


def _by_the_quicker(
    engine: Engine[Any], in_seconds: Callable[[float], Answer], by_engine: Callable[[], Answer]
) -> Answer:
    """Return the answer from whichever should be quickest. `in_seconds` is the plain solver, given so long.

    In turn: the plain solver for as long as loading the kernels takes, kernels that are already compiled, the plain
    solver for as long as compiling takes, and the kernels.
    """
    compiling_seconds = COMPILING_TABLE_SECONDS if engine.measure.positions_per_rank() else COMPILING_SECONDS
    if not compiling.has_been_loaded():
        with suppress(TooLarge, InputError), _solving:
            return in_seconds(LOADING_SECONDS)
    if compiling.may_be_cached():
        with suppress(compiling.NotCompiled), compiling.refused(compiling_seconds):  # longer work is not thrown away
            return by_engine()
    with suppress(TooLarge, InputError), _solving:  # whether the input is at fault is for the engine to say
        return in_seconds(compiling_seconds)
    return by_engine()


def compute(engine: Engine[Any], inputs: Batch, variant: Variant, progress: Progress | None) -> Batch:
    """Do as `engine.compute`, by the plain solver or the kernels. Either way the batch has the same columns."""
    in_seconds = partial(_by_plain_solver, engine, inputs, variant)
    rows = _by_the_quicker(engine, in_seconds, lambda: engine.compute(inputs.copy(), variant, progress))
    return Batch(rows.size, {name: rows[name] for name in engine.schema()}, rows.nulls)


def _to_draw(
    engine: Engine[Any], terms: int, in_moves: Callable[[int], Array], by_engine: Callable[[], Array]
) -> Array:
    """Return so many values for a figure. `in_moves` is the plain solver, given so many moves to look at.

    Only the first few games that a process draws may be spared the kernels.
    """
    if not engine.has_kernels() or compiling.pays("drawing", _ROWS_A_TERM * terms):
        return by_engine()
    moves = min(_MOVES_A_DRAWN_TERM * terms, _MOVES_A_DRAWN_GAME)
    return _by_the_quicker(engine, lambda seconds: in_moves(int(moves * seconds)), by_engine)


def _first_of(blocks: Iterator[Array], terms: int) -> Array:
    parts = []
    left = terms
    for block in blocks:
        parts.append(block[:left].astype(np.int64))
        left -= len(block)
        if left <= 0:
            break
    return np.concatenate(parts)


def first_values(engine: Engine[Any], inputs: Batch, variant: Variant, terms: int) -> Array:
    """Return the first values of one input. Where only outcomes are measured, 0 is P and all else is N."""
    return _to_draw(
        engine,
        terms,
        lambda effort: np.array(engine.plain_values(inputs.rows()[0] | variant, terms, effort), np.int64),
        lambda: _first_of(engine.blocks(inputs, variant, terms), terms),
    )


def board(engine: Engine[Any], inputs: Batch, variant: Variant, side: int) -> Array:
    """Do as `engine.board`, by the plain solver or the kernels."""
    in_moves = partial(engine.plain_board, inputs.rows()[0] | variant, side)
    return _to_draw(engine, side**2, in_moves, partial(engine.board, inputs, variant, side))


def by_kernels(engine: Engine[Any], labels: tuple[str, ...], rows: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Yield these rows of a small sweep, each beside what the kernels make of it.

    The plain solver may have made them, and is then no check of them.
    """

    def label(row: Row) -> str:
        return repr([row[name] for name in labels])

    measure = engine.measure
    computed = [name for name in engine.schema() if name not in measure.carried()]  # a file may list a set twice
    wanted = set(map(label, rows))
    found: dict[str, Row] = {}
    for ranks in measure.ranked().spans():
        inputs = measure.ranked().take(ranks)
        numbered = inputs.copy()
        numbered.put(_INPUT, np.arange(inputs.size))
        given = measure.given(numbered).rows() if inputs.size else []
        for variant in measure.variants():
            if chosen := sorted({row[_INPUT] for row in given if label(row | variant) in wanted}):
                found |= {label(row): row for row in engine.compute(inputs.take(np.array(chosen)), variant).rows()}
    for row in rows:
        if again := found.get(label(row)):
            yield row, {name: again[name] for name in computed}
