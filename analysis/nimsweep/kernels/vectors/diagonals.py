"""Vector subtraction on one to four heaps, 512 positions at a time.

A move (a, 0) ties a row to itself, but every move lowers x + y or a later heap. So the board is filled by *diagonals*,
on which x + y and the later heaps z and w are fixed, and no two positions of a diagonal depend on each other.

A diagonal has a *plane* for each value, whose bit y says that the position has that value. A plane is what the lower
ones leave, less the same plane of each diagonal that a move reaches, shifted by the move. Outcomes need only plane 0.
A short *run* of diagonals is solved plane by plane. A ring holds it, and the diagonals that a move can reach back to.
"""

from collections.abc import Callable
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel, routine
from nimsweep.kernels.records import Integers, VectorSets
from nimsweep.kernels.simd import Vec

Words = NDArray[np.uint64]
Progress = Callable[[int], None]  # told how many more positions were solved
_LANES = 8  # words in a vector; as many are left empty before each plane, to be shifted in
_STEPS_A_CALL = 2 * 10**7  # of one move on one vector: about a twentieth of a second
_WORDS_A_RUN = 1920  # so that a run stays in the nearest cache
_NOWHERE = 2**62


class _Board(NamedTuple):
    width: int  # the bound of x
    height: int  # of y
    depth: int  # of z
    layers: int  # of w
    words: int  # of one plane of one diagonal: a power of two
    planes: int
    misere: bool
    run: int  # the most diagonals that are solved together


class _Run(NamedTuple):
    """Some diagonals in a row, with the same z and w."""

    first: int  # its number on the board
    length: int
    total: int  # x + y on the first
    z: int
    w: int
    mask: int  # one less than the words of a ring, which are a power of two
    overhang: int  # the largest first coordinate of a move


class _Space(NamedTuple):
    rings: Words  # one for each plane
    left: Words  # the positions of a run that have no value yet
    endings: Words  # in misère play, those that have no move
    # For each move that fits the run: the first word that it reaches, how many words back it reads, and two bit shifts.
    shifts: Integers


class _Results(NamedTuple):
    sides: Integers  # ascending
    shells: Integers  # [game, i]: the P-positions that are within side i, and within no smaller one
    nearest: Integers  # [game, value]: the least largest heap of a position with that value
    values: NDArray[np.int32]  # of each position of one game, or empty


class Counts(NamedTuple):
    """Each has a row for each game, and a column for each side."""

    p_count: Integers
    max_value: Integers  # of no meaning where only outcomes were asked for


@helper
def _below(firsts: Vec, end: Vec | int) -> Vec:
    """Return the bits below `end`, of the words that start at these bits."""
    return ~(~simd.fill(firsts, 0) << (simd.greater(firsts, end) - firsts))


@helper
def _count(ring: Words, plane: int, start: int, end: int) -> int:
    """Count the bits of a plane from `start` up to `end`."""
    count = 0
    while start < end:
        taken = min(end - start, 64 - (start & 63))
        count += simd.popcount(ring[plane + (start >> 6)] >> np.uint64(start & 63) << np.uint64(64 - taken))
        start += taken
    return count


@routine
def _share_out(
    ring: Words, plane: int, total: int, low: int, end: int, later: int, sides: Integers, shells: Integers
) -> None:
    """Add each of the P-positions of a diagonal to the shell of the least side that holds it.

    The diagonal has x + y = total and low <= y < end, and its largest later heap is `later`.
    """
    side = 0
    above = len(sides) - 1
    while side < above:  # bisect for the least side that holds it all
        middle = (side + above) >> 1
        if sides[middle] > max(total, later):
            above = middle
        else:
            side = middle + 1
    while side and sides[side - 1] > max((total + 1) >> 1, later):
        inner_low = min(max(low, total + 1 - sides[side - 1]), end)
        inner_end = min(end, sides[side - 1])
        shells[side] += _count(ring, plane, low, inner_low) + _count(ring, plane, inner_end, end)
        low, end = inner_low, inner_end
        side -= 1
    shells[side] += _count(ring, plane, low, end)


@routine
def _nearest(ring: Words, plane: int, total: int, low: int, end: int) -> int:
    """Return the least max(x, y) among the positions of a plane."""
    nearest = _NOWHERE
    for word in range(low >> 6, (end + 63) >> 6):
        bits = ring[plane + word]
        while bits:
            y = 64 * word + simd.trailing_zeros(bits)
            nearest = min(nearest, max(total - y, y))
            bits &= bits - np.uint64(1)
    return nearest


@routine
def _write(ring: Words, plane: int, low: int, end: int, value: int, values: Any, origin: int, stride: int) -> None:
    """Write `value` at origin + stride * y, for each y in a plane."""
    for word in range(low >> 6, (end + 63) >> 6):
        bits = ring[plane + word]
        while bits:
            values[origin + stride * (64 * word + simd.trailing_zeros(bits))] = value
            bits &= bits - np.uint64(1)


@helper
def _span(board: _Board, total: int) -> tuple[int, int]:
    """Return the least y on the diagonal with x + y = total, and the first y past it."""
    return max(0, total + 1 - board.width), min(total + 1, board.height)


@helper
def _vectors(board: _Board, run: _Run) -> range:
    """Return the first word of each vector of a run, and of the empty ones that a move may read past its end."""
    low, _ = _span(board, run.total)
    return range(low >> 9 << 3, (min(run.total + run.length + run.overhang, board.height) + 63) >> 6, _LANES)


@helper
def _place(board: _Board, run: _Run, step: int) -> int:
    """Return where a diagonal of a run starts in a plane's ring."""
    return ((run.first + step) * board.words & run.mask) + _LANES


@routine
def _open(board: _Board, run: _Run, left: Words) -> int:
    """Mark every position of a run as having no value yet, and return how many there are."""
    lanes = simd.lane_numbers(simd.load8(left, 0))
    counts = simd.fill(lanes, 0)
    for word in _vectors(board, run):
        firsts = (lanes + word) << 6
        on_board = _below(firsts, board.height)
        ends = simd.fill(lanes, run.total + 1)
        for step in range(run.length):
            lows = simd.greater(ends, board.width) - board.width
            positions = on_board & _below(firsts, ends) & ~_below(firsts, lows)
            simd.store(left, step * board.words + word, positions)
            counts += simd.popcount(positions)
            ends += 1
    return simd.lane_sum(counts)


@routine
def _set_aside_endings(board: _Board, run: _Run, moves: Integers, left: Words, endings: Words) -> None:
    """Move the positions that have no move from `left` to `endings`."""
    lanes = simd.lane_numbers(simd.load8(left, 0))
    for word in _vectors(board, run):
        firsts = (lanes + word) << 6
        for step in range(run.length):
            stuck = simd.load8(left, step * board.words + word)
            for i in range(len(moves)):
                if moves[i, 2] <= run.z and moves[i, 3] <= run.w:
                    end = max(0, run.total + step + 1 - moves[i, 0])
                    stuck &= _below(firsts, moves[i, 1]) | ~_below(firsts, end)
            simd.store(endings, step * board.words + word, stuck)
            simd.store(left, step * board.words + word, simd.load8(left, step * board.words + word) ^ stuck)


@routine
def _fill_plane(board: _Board, run: _Run, shifts: Integers, plane: Words, left: Words) -> int:
    """Move to a plane the positions of `left` that have no move to it, and return how many there are."""
    nothing = simd.fill(simd.load8(left, 0), 0)
    counts = nothing
    for word in _vectors(board, run):  # a vector reads only lower words, and earlier diagonals
        for step in range(run.length):
            here = _place(board, run, step)
            reached = nothing
            for i in range(len(shifts)):
                if word >= simd.singly(shifts, 4 * i):
                    source = (here + word - simd.singly(shifts, 4 * i + 1)) & run.mask
                    bits = simd.load8(plane, source)
                    carried = simd.shift_in(bits, simd.singly(plane, source - 1))
                    reached |= bits << shifts[i, 2] | carried >> shifts[i, 3]
            unsolved = simd.load8(left, step * board.words + word)
            simd.store(plane, here + word, unsolved & ~reached)
            simd.store(left, step * board.words + word, unsolved & reached)
            counts += simd.popcount(unsolved & ~reached)
    return simd.lane_sum(counts)


@helper
def _record(board: _Board, run: _Run, plane: Words, value: int, count: int, results: _Results, game: int) -> None:
    """Add one plane of a run, which has `count` positions, to the results."""
    later = max(run.z, run.w)
    if value == 0 and len(results.sides) == 1:
        results.shells[game, 0] += count
    elif value == 0:
        for step in range(run.length):
            low, end = _span(board, run.total + step)
            place = _place(board, run, step)
            _share_out(plane, place, run.total + step, low, end, later, results.sides, results.shells[game])
    if value and results.nearest[game, value] > max((run.total + 1) >> 1, later):
        for step in range(run.length):
            low, end = _span(board, run.total + step)
            nearest = max(_nearest(plane, _place(board, run, step), run.total + step, low, end), later)
            results.nearest[game, value] = min(results.nearest[game, value], nearest)
    if len(results.values):
        for step in range(run.length):
            low, end = _span(board, run.total + step)
            origin = (run.w * board.depth + run.z) * board.height * board.width + run.total + step
            _write(plane, _place(board, run, step), low, end, value, results.values, origin, board.width - 1)


@routine
def _fill(board: _Board, moves: Integers, space: _Space, results: _Results, game: int, start: int, stop: int) -> None:
    """Solve these diagonals of one game. A move is a row (a, b, c, d, how many diagonals it goes back)."""
    slots = 1
    overhang = 0
    for i in range(len(moves)):
        overhang = max(overhang, moves[i, 0])
        slots = max(slots, moves[i, 4])
    slots = 1 << (64 - simd.leading_zeros(slots + board.run - 1))
    size = slots * board.words
    if start == 0:
        for word in range(0, board.planes * size, _LANES):
            simd.store(space.rings, word, simd.fill(simd.load8(space.left, 0), 0))
    used = 1  # the planes that have had a position so far, and so must be written even where they have none
    for value in range(board.planes):
        if simd.singly(results.nearest, game * board.planes + value) != _NOWHERE:
            used = value + 1

    totals = board.width + board.height - 1
    while start < stop:
        layer, total = divmod(start, totals)
        w, z = divmod(layer, board.depth)
        length = min(board.run, stop - start, totals - total)
        legal = 0
        for i in range(len(moves)):
            a, b = moves[i, 0], moves[i, 1]
            if a + b > total:  # the run ends where this move begins to fit
                length = min(length, a + b - total)
            elif moves[i, 2] <= z and moves[i, 3] <= w:
                space.shifts[legal, 0] = (b >> 6) + 1 - _LANES
                space.shifts[legal, 1] = (b >> 6) + moves[i, 4] * board.words
                space.shifts[legal, 2] = b & 63
                space.shifts[legal, 3] = 64 - (b & 63)
                legal += 1
        run = _Run(start, length, total, z, w, size - 1, overhang)
        unsolved = _open(board, run, space.left)
        for value in range(board.planes):
            if value >= used and not unsolved:
                break
            used = max(used, value + 1)
            plane = space.rings[value * size :]
            if board.misere and value == 0:  # a position with no move has the value 1
                _set_aside_endings(board, run, moves, space.left, space.endings)
            elif board.misere and value == 1:
                for word in range(0, length * board.words, _LANES):
                    simd.store(space.left, word, simd.load8(space.left, word) | simd.load8(space.endings, word))
            count = _fill_plane(board, run, space.shifts[:legal], plane, space.left)
            unsolved -= count
            if count:
                _record(board, run, plane, value, count, results, game)
        start += run.length


@kernel
def _fill_games(
    board: _Board,
    sets: VectorSets,
    space: _Space,
    results: _Results,
    games: tuple[int, int],
    diagonals: tuple[int, int],
) -> None:
    for game in range(games[0], games[1]):
        moves = sets.vectors[sets.offsets[game] : sets.offsets[game + 1]]
        _fill(board, moves, space, results, game, diagonals[0], diagonals[1])


def _four(bounds: tuple[int, ...]) -> tuple[int, ...]:
    return (*bounds, 1, 1, 1)[:4]


def _on_board(sets: VectorSets, bounds: tuple[int, ...]) -> VectorSets:
    """Return the moves that fit the board, as `_fill` takes them."""
    width, height, depth, _ = _four(bounds)
    fits = (sets.vectors < bounds).all(axis=1)
    moves = np.zeros((np.count_nonzero(fits), 5), np.int64)
    moves[:, : len(bounds)] = sets.vectors[fits]
    moves[:, 4] = moves[:, 0] + moves[:, 1] + (width + height - 1) * (moves[:, 2] + depth * moves[:, 3])
    return VectorSets(moves, np.concatenate([[0], np.cumsum(fits)])[sets.offsets])


def _board(sets: VectorSets, bounds: tuple[int, ...], nim: bool, misere: bool) -> _Board:
    width, height, depth, layers = _four(bounds)
    planes = max(1, int(np.diff(sets.offsets).max())) + 1 if nim else 1
    words = _LANES << (-(-height // 512)).bit_length()
    return _Board(width, height, depth, layers, words, planes, misere, max(1, _WORDS_A_RUN // words))


def _ring_words(board: _Board, sets: VectorSets) -> int:
    slots = 1 << (int(sets.vectors[:, 4].max(initial=1)) + board.run - 1).bit_length()
    return board.planes * slots * board.words


def bytes_needed(sets: VectorSets, bounds: tuple[int, ...], nim: bool) -> int:
    """Return the size of the ring for these games, with each heap below its bound."""
    sets = _on_board(sets, bounds)
    return 8 * _ring_words(_board(sets, bounds, nim, False), sets)


def _solve(board: _Board, sets: VectorSets, sides: Integers, values: Any, progress: Progress | None) -> _Results:
    """Solve many small boards in a call, or a large one in many calls, between which Ctrl-C is heard."""
    games = len(sets.offsets) - 1
    most_moves = int(np.diff(sets.offsets).max())
    rings = simd.aligned(_ring_words(board, sets), np.uint64)
    left, endings = simd.aligned(2 * board.run * board.words, np.uint64).reshape(2, -1)
    space = _Space(rings, left, endings, np.empty((most_moves, 4), np.int64))
    results = _Results(sides, np.zeros((games, len(sides)), np.int64), np.full((games, board.planes), _NOWHERE), values)
    diagonals = (board.width + board.height - 1) * board.depth * board.layers
    steps = board.words // _LANES * board.planes * (most_moves + 1)
    steps += len(sides) + (board.height if len(values) else 0)
    diagonals_a_call = max(1, _STEPS_A_CALL // steps)
    games_a_call = max(1, diagonals_a_call // diagonals)
    for first in range(0, games, games_a_call):
        last = min(first + games_a_call, games)
        for start in range(0, diagonals, diagonals_a_call):
            stop = min(start + diagonals_a_call, diagonals)
            _fill_games(board, sets, space, results, (first, last), (start, stop))
            if progress:
                progress((last - first) * prod(board[:4]) * (stop - start) // diagonals)
    return results


def counts(sets: VectorSets, sides: Integers, nim: bool, misere: bool, progress: Progress | None = None) -> Counts:
    """Count the P-positions with every heap below each of these ascending sides, and find the largest value there."""
    bounds = (int(sides[-1]),) * sets.vectors.shape[1]
    sets = _on_board(sets, bounds)
    results = _solve(_board(sets, bounds, nim, misere), sets, sides, np.zeros(0, np.int32), progress)
    max_value = np.zeros_like(results.shells)
    for value in np.flatnonzero((results.nearest != _NOWHERE).any(axis=0)):
        max_value[results.nearest[:, value, None] < sides] = value
    return Counts(results.shells.cumsum(axis=1), max_value)


def values(
    moves: Integers, bounds: tuple[int, ...], nim: bool, misere: bool, progress: Progress | None = None
) -> NDArray[np.int32]:
    """Return the values of one game, or 0 for P and 1 for N, as [..., y, x] with each heap below its bound."""
    sets = _on_board(VectorSets(moves, np.array([0, len(moves)])), bounds)
    table = np.ones(prod(bounds), np.int32)
    _solve(_board(sets, bounds, nim, misere), sets, np.array([max(bounds)]), table, progress)
    return table.reshape(bounds[::-1])
