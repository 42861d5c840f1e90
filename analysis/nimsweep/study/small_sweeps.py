"""A small sweep waits for no compiler: where that is quicker, the plain solver makes the same rows."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Progress
from nimsweep.games.plain import TooLarge
from nimsweep.inputs import InputError
from nimsweep.kernels import compiling
from nimsweep.measures.base import Measure, Variant

LOADING_SECONDS, COMPILING_SECONDS = 0.25, 4.0  # what a whole sweep may take in plain Python, to be spared each
_MOVES_A_SECOND = 100_000  # that one row may look at; a small part of what the solver does in that time
_MOVES_A_ROW = 100  # at most, on average, in the sets of a small sweep
_MOVES_A_TERM, _ROWS_A_TERM = 64, 4  # the most for a drawn term, and how many rows that is worth
_solving = threading.Lock()  # an engine's plain solvers are shared


def _rows_in(measure: Measure) -> int:
    return sum(map(len, measure.ranked().spans())) * len(measure.variants())


def is_small(engine: Engine[Any]) -> bool:
    """Return whether the plain solver may stand in for this engine's kernels."""
    measure = engine.measure
    if not measure.may_be_small or not engine.has_kernels() or _rows_in(measure) > compiling.SMALL_SWEEP:
        return False
    ranked = measure.ranked()
    return bool(sum(map(ranked.items_generated, ranked.spans())) <= _MOVES_A_ROW * compiling.SMALL_SWEEP)


def _by_plain_solver(engine: Engine[Any], inputs: Batch, variant: Variant, seconds: float) -> Batch:
    """Return the rows, or raise `TooLarge` as soon as the whole sweep looks like taking more than `seconds`."""
    given = engine.measure.given(inputs.copy())
    a_row = seconds / _rows_in(engine.measure)
    rows: list[Row] = []
    with _solving:
        deadline = time.thread_time() + seconds / 20
        for row in given.rows():
            if time.thread_time() > deadline + a_row * len(rows):
                raise TooLarge
            row |= variant
            rows.append(row | engine.plain_row(row, int(_MOVES_A_SECOND * seconds)))
    return Batch.of(rows, engine.schema())


def _by_the_quicker(engine: Engine[Any], inputs: Batch, variant: Variant, progress: Progress | None) -> Batch:
    """Return the rows from whichever should be quickest.

    In turn: the plain solver for as long as loading the kernels takes, kernels that are already compiled, the plain
    solver for as long as compiling takes, and the kernels.
    """
    if not compiling.has_been_loaded():
        with suppress(TooLarge, InputError):
            return _by_plain_solver(engine, inputs, variant, LOADING_SECONDS)
    with suppress(compiling.NotCompiled), compiling.refused(COMPILING_SECONDS):  # longer work is not thrown away
        return engine.compute(inputs.copy(), variant, progress)
    with suppress(TooLarge, InputError):  # whether the input is at fault is for the engine to say
        return _by_plain_solver(engine, inputs, variant, COMPILING_SECONDS)
    return engine.compute(inputs, variant, progress)


def compute(engine: Engine[Any], inputs: Batch, variant: Variant, progress: Progress | None) -> Batch:
    """Do as `engine.compute`, by the plain solver or the kernels. Either way the batch has the same columns."""
    rows = _by_the_quicker(engine, inputs, variant, progress)
    return Batch(rows.size, {name: rows[name] for name in engine.schema()}, rows.nulls)


def blocks(engine: Engine[Any], inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
    """Do as `engine.blocks`, with no kernel for the first few short sequences."""
    if not compiling.pays("drawing", _ROWS_A_TERM * terms):
        with suppress(TooLarge), _solving:
            return iter([np.array(engine.plain_values(inputs.rows()[0] | variant, terms, _MOVES_A_TERM * terms))])
    return engine.blocks(inputs, variant, terms)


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
        given = measure.given(inputs.copy()).rows() if inputs.size else []
        for variant in measure.variants():
            if chosen := [number for number, row in enumerate(given) if label(row | variant) in wanted]:
                for row in engine.compute(inputs.take(np.array(chosen)), variant).rows():
                    yield wanted[label(row)], {name: row[name] for name in engine.schema()}
