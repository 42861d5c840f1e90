"""The sequence of any one subtraction set, a block at a time, in memory that depends on the set alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Rules
from nimsweep.kernels.subtraction.along import stream
from nimsweep.kernels.subtraction.along.planes import MOST_MOVES

Array = NDArray[Any]
Moves = NDArray[np.int32]
ONE = np.uint64(1)


def block_sizes(work_per_term: int) -> Iterator[int]:
    """Yield growing multiples of 64, so that a short search wastes little and no call takes long."""
    size = 256
    while True:
        yield size
        if size < 1 << 18 and size * work_per_term < 1 << 26:
            size *= 2


@helper
def _mexes(moves: Moves, values: Array, start: int, stop: int, seen_by: NDArray[np.int64]) -> None:
    """Fill values[start:stop]. A value above the number of moves marks a heap beyond the wall."""
    count = len(moves)
    for heap in range(start, stop):
        if count < 63:
            seen = np.uint64(0)
            for move in moves:
                seen |= ONE << np.uint64(values[np.uint64(heap - move)] & 63)
            values[heap] = simd.trailing_zeros(~seen)
        else:
            for move in moves:
                seen_by[min(values[np.uint64(heap - move)], count + 1)] = heap
            value = 0
            while seen_by[value] == heap:
                value += 1
            values[heap] = value


@kernel
def _fill_values(moves: Moves, values: Array, start: int) -> None:
    _mexes(moves, values, start, len(values), np.full(len(moves) + 2, -1))


def _heap_by_heap(moves: Moves, past: Array) -> Iterator[Array]:
    window = len(past)
    for size in block_sizes(len(moves)):
        values = np.concatenate([past, np.empty(max(size, window >> 6), past.dtype)])
        _fill_values(moves, values, window)
        yield values[window:]
        past = values[-window:]


def blocks(moves: Moves, rules: Rules, past: Array | None = None) -> Iterator[Array]:
    """Yield the values from heap 0, or those that follow the window `past`. An outcome is 0 for P and 1 for N."""
    if past is None:
        dtype, window = np.uint32 if rules.nim and len(moves) >= 255 else np.uint8, int(moves[-1])
        finished = np.full(1 if rules.sink else moves[0], rules.misere, dtype)
        yield finished
        below_zero = np.full(window, rules.misere if rules.sink else np.iinfo(dtype).max, dtype)
        past = np.concatenate([below_zero, finished])[-window:]
    if rules.nim and len(moves) > MOST_MOVES:
        yield from _heap_by_heap(moves, past)
    else:
        yield from stream.following(moves, rules, past)


@kernel
def first_values(items: Moves, offsets: NDArray[np.int64], terms: int, sink: bool, misere: bool) -> Array:
    """Return the first values of every set, a row each."""
    out = np.empty((len(offsets) - 1, terms), np.int32)
    values = np.full(2 * terms, misere if sink else -1, np.int32).view(np.uint32)
    for row in range(len(out)):
        moves = np.empty(offsets[row + 1] - offsets[row], np.int32)
        for i in range(len(moves)):
            moves[i] = min(items[offsets[row] + i], terms)
        finished = terms + (1 if sink else moves[0])
        values[terms:finished] = misere
        _mexes(moves, values, finished, 2 * terms, np.full(len(moves) + 2, -1))
        for heap in range(terms):
            out[row, heap] = values[np.uint64(terms + heap)]
    return out
