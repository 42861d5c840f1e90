"""Fill eight planes of one set at once, a plane in each vector lane.

A plane needs the lower ones, so each lane runs a word behind the one below it, and is handed the heaps that it left
free. All lanes shift by the same moves, so eight planes cost little more than one. A *step* is the vector of these
eight words, and the last steps lie in a ring.
"""

import numpy as np

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper
from nimsweep.kernels.simd import Vec
from nimsweep.kernels.subtraction.along.one_plane import Moves, Words, move, sieve_of

PLANES = 8
LARGEST_MOVE = 1 << 14
RING = 512  # steps: more than the words in a window, and a power of two
MOST_SHIFTS = 40  # in the rounds for one word; beyond these the sieve is quicker


@helper
def _place(step: int) -> int:
    return PLANES * (step & RING - 1)


@helper
def _settle(free: Vec, moves: Moves, sieve: np.uint64, rounds: int) -> Vec:
    """As in `one_plane`."""
    if rounds * (moves.short_stop - moves.first) <= MOST_SHIFTS:
        chosen = free
        for _ in range(rounds):
            before, chosen = chosen, free
            for i in range(moves.first, moves.short_stop):
                chosen &= ~(before << move(moves, i))
        return chosen
    chosen = simd.fill(free, 0)
    while simd.some(free != 0):
        for _ in range(2):
            first = free & ~(free - 1)
            chosen |= first
            free &= ~simd.times_power(first, sieve)
    return chosen


@helper
def fill(words: Words, ring: Words, plane: int, stride: int, lower: int, start: int, stop: int, moves: Moves) -> None:
    """Fill words `start` to `stop` of the planes from `plane` on, and spoil the next seven. See `one_plane.fill`."""
    sieve, rounds = sieve_of(moves), 63 // move(moves, moves.first)
    for step in range(start - move(moves, moves.stop - 1) // 64 - 1, start + PLANES):
        for lane in range(PLANES):
            ring[np.uint64(_place(step) + lane)] = words[np.uint64(plane + lane * stride + step - lane)]
    previous = simd.load8(ring, _place(start - 1))
    left_free = simd.fill(previous, 0)
    for step in range(start, stop + PLANES - 1):
        offered = free = simd.shift_in(left_free, ~words[np.uint64(lower + step)])
        for i in range(moves.short_stop, moves.stop):
            bit = 64 * step - move(moves, i)
            low, high = simd.load8(ring, _place(bit >> 6)), simd.load8(ring, _place((bit >> 6) + 1))
            free &= ~simd.funnel(high, low, bit)
        for i in range(moves.first, moves.short_stop):
            free &= ~(previous >> 64 - move(moves, i))
        previous = _settle(free, moves, sieve, rounds)
        if step < start + PLANES:  # the higher lanes are still on words that were known
            previous = simd.where(simd.lane_numbers(free) > step - start, simd.load8(ring, _place(step)), previous)
        simd.store(ring, _place(step), previous)
        left_free = offered & ~previous
        for lane in range(PLANES):
            words[np.uint64(plane + lane * stride + step - lane)] = ring[np.uint64(_place(step) + lane)]
