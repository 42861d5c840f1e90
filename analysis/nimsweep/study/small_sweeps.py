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
LOADING_SECONDS, COMPILING_SECONDS = 0.25, 4.0  # what a whole sweep may take in plain Python, to be spared each
_MOVES_A_SECOND = 100_000  # that one row may look at; a small part of what the solver does in that time
_MOST_A_ROW = 100  # on average in the largest small sweep: moves in its sets, and positions in its tables
_MOVES_A_TERM_A_SECOND = 256  # that a drawn term may look at, for each of those seconds
_ROWS_A_TERM = 4  # how many rows a drawn term is worth
_INPUT = "number of the input"  # a name that no column can have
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
    return bool(max(moves, positions) <= _MOST_A_ROW * compiling.SMALL_SWEEP)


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


def _by_the_quicker(plainly: Callable[[float], Answer], by_engine: Callable[[], Answer]) -> Answer:
    """Return the answer from whichever should be quickest. `plainly` raises `TooLarge` beyond so many seconds.

    In turn: the plain solver for as long as loading the kernels takes, kernels that are already compiled, the plain
    solver for as long as compiling takes, and the kernels.
    """
    if not compiling.has_been_loaded():
        with suppress(TooLarge, InputError), _solving:
            return plainly(LOADING_SECONDS)
    with suppress(compiling.NotCompiled), compiling.refused(COMPILING_SECONDS):  # longer work is not thrown away
        return by_engine()
    with suppress(TooLarge, InputError), _solving:  # whether the input is at fault is for the engine to say
        return plainly(COMPILING_SECONDS)
    return by_engine()


def compute(engine: Engine[Any], inputs: Batch, variant: Variant, progress: Progress | None) -> Batch:
    """Do as `engine.compute`, by the plain solver or the kernels. Either way the batch has the same columns."""
    rows = _by_the_quicker(
        partial(_by_plain_solver, engine, inputs, variant), lambda: engine.compute(inputs.copy(), variant, progress)
    )
    return Batch(rows.size, {name: rows[name] for name in engine.schema()}, rows.nulls)


def _to_draw(engine: Engine[Any], terms: int, plainly: Callable[[int], Array], by_engine: Callable[[], Array]) -> Array:
    """Return so many values for a figure. Only the first few that a process draws may be spared the kernels."""
    if not engine.has_kernels() or compiling.pays("drawing", _ROWS_A_TERM * terms):
        return by_engine()
    return _by_the_quicker(lambda seconds: plainly(int(_MOVES_A_TERM_A_SECOND * terms * seconds)), by_engine)


def _first_of(blocks: Iterator[Array], terms: int) -> Array:
    parts = []
    for block in blocks:
        parts.append(block[:terms].astype(np.int64))
        if (terms := terms - len(block)) <= 0:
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
    plainly = partial(engine.plain_board, inputs.rows()[0] | variant, side)
    return _to_draw(engine, side**2, plainly, partial(engine.board, inputs, variant, side))


def by_kernels(engine: Engine[Any], labels: tuple[str, ...], rows: list[Row]) -> Iterator[tuple[Row, Row]]:
    """Yield these rows of a small sweep, each beside what the kernels make of it.

    The plain solver may have made them, and is then no check of them.
    """

    def label(row: Row) -> str:
        return repr([row[name] for name in labels])

    measure = engine.measure
    wanted = {label(row): row for row in rows}
    for ranks in measure.ranked().spans():
        inputs = measure.ranked().take(ranks)
        numbered = inputs.copy()
        numbered.put(_INPUT, np.arange(inputs.size))
        given = measure.given(numbered).rows() if inputs.size else []
        for variant in measure.variants():
            if chosen := sorted({row[_INPUT] for row in given if label(row | variant) in wanted}):
                for row in engine.compute(inputs.take(np.array(chosen)), variant).rows():
                    if label(row) in wanted:
                        yield wanted[label(row)], {name: row[name] for name in engine.schema()}
