"""Fill one bit plane of one set, 64 or 512 heaps a step.

Plane v marks the heaps of value v. A heap joins it when no lower plane has the heap and no move leads into plane v.
A move into earlier words is a shift of those words. Moves within a word are settled last.

All planes lie in one array of words. A *bit* is a place in that array: bit 64w + i is bit i of word w.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper
from nimsweep.kernels.records import Sets
from nimsweep.kernels.simd import Vec

Words = NDArray[np.uint64]
BLOCK = 512  # heaps in a vector of eight words
ONE = np.uint64(1)
MOST_ROUNDS = 12  # beyond these the sieve is quicker


class Moves(NamedTuple):
    """A set is `items[first:stop]`, ascending. Its moves are short below 64, and long from BLOCK on."""

    items: NDArray[np.int32]
    first: int
    short_stop: int
    long_first: int
    stop: int


@helper
def moves_of(sets: Sets, row: int) -> Moves:
    items, first, stop = sets.items, sets.offsets[row], sets.offsets[row + 1]
    short_stop = long_first = first
    for i in range(first, stop):
        short_stop += simd.singly(items, i) < 64
        long_first += simd.singly(items, i) < BLOCK
    return Moves(items, first, short_stop, long_first, stop)


@helper
def move(moves: Moves, i: int) -> int:
    return simd.singly(moves.items, i)


@helper
def sieve_of(moves: Moves) -> np.uint64:
    """Return bit 0, and a bit for each short move."""
    sieve = ONE
    for i in range(moves.first, moves.short_stop):
        sieve |= ONE << np.uint64(move(moves, i))
    return sieve


@helper
def block_at(words: Words, bit: int) -> Vec:
    """Return the BLOCK bits from `bit` on."""
    return simd.funnel(simd.load8(words, (bit >> 6) + 1), simd.load8(words, bit >> 6), bit)


@helper
def word_at(words: Words, bit: int) -> np.uint64:
    word, shift = np.uint64(bit >> 6), np.uint64(bit & 63)
    return words[word] >> shift | words[word + ONE] << ONE << (shift ^ np.uint64(63))


@helper
def _settle_one_move(free: np.uint64, step: int) -> np.uint64:
    """x = free & ~(x << step) is linear over GF(2), so a prefix scan solves it in log(64 / step) rounds."""
    chosen = chain = free
    while step < 64:
        chosen ^= chain & chosen << np.uint64(step)
        chain &= chain << np.uint64(step)
        step *= 2
    return chosen


@helper
def _settle_by_rounds(free: np.uint64, moves: Moves) -> np.uint64:
    """Each round makes as many more heaps right as the smallest move. There are two to four short moves."""
    a, b = np.uint64(move(moves, moves.first)), np.uint64(move(moves, moves.first + 1))
    c, d = np.uint64(move(moves, moves.short_stop - 2)), np.uint64(move(moves, moves.short_stop - 1))
    chosen, right = free, a
    while right < 64:
        chosen = free & ~(chosen << a | chosen << b | chosen << c | chosen << d)
        right += a
    return chosen


@helper
def _settle_by_sieve(free: np.uint64, sieve: np.uint64) -> np.uint64:
    """Take the first free heap, strike out those a short move above it, and go on."""
    chosen = np.uint64(0)
    while free:
        chosen |= free & -free
        free &= ~(sieve << np.uint64(simd.trailing_zeros(free)))
    return chosen


@helper
def fill(words: Words, plane: int, lower: int, start: int, stop: int, moves: Moves) -> None:
    """Fill words `start` to `stop` of a plane. `plane` and `lower`, the union of the lower planes, are first words."""
    least, short = move(moves, moves.first), moves.short_stop - moves.first
    sieve, previous = sieve_of(moves), words[np.uint64(plane + start - 1)]
    for block in range(plane + start, plane + stop, 8):
        blocked = simd.load8(words, block - plane + lower)
        for i in range(moves.long_first, moves.stop):
            blocked |= block_at(words, 64 * block - move(moves, i))
        simd.store(words, block, ~blocked)
        if least >= BLOCK:
            continue
        for word in range(block, block + 8):
            free = words[np.uint64(word)]
            for i in range(moves.short_stop, moves.long_first):
                free &= ~word_at(words, 64 * word - move(moves, i))
            for i in range(moves.first, moves.short_stop):
                free &= ~(previous >> np.uint64(64 - move(moves, i)))
            if short == 0:
                previous = free
            elif short == 1:
                previous = _settle_one_move(free, least)
            elif short <= 4 and least * MOST_ROUNDS >= 64:
                previous = _settle_by_rounds(free, moves)
            else:
                previous = _settle_by_sieve(free, sieve)
            words[np.uint64(word)] = previous
