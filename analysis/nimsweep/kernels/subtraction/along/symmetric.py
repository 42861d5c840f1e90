"""The outcome period of one symmetric set, from a walk through half of it in constant memory.

The period ends at the first window of N-positions, as `returns` explains. And as the recurrence also runs backwards,
what comes before that window is a palindrome. So once the last heaps mirror earlier ones, the middle has been passed,
and the rest is known. The window must be at least a word, so that a window of N-positions cannot lie inside one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Sets
from nimsweep.kernels.subtraction.along import one_plane, planes, search
from nimsweep.kernels.subtraction.along.one_plane import Words, word_at
from nimsweep.kernels.subtraction.along.planes import Planes

Shifts = NDArray[np.int8]
LEAST_WINDOW = 64
STEP = 1 << 9  # words between two looks for the middle, unless the window is longer
MOST_SHIFTS = 1 << 24  # words times moves, in one call
SLOT_BITS = 13
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Walk(NamedTuple):
    """How far the walk has come. When it has found the period, `p_count` is that of the period."""

    past: Words  # the P-positions of the last step, and of a window before it
    heaps: int
    last_p_position: int  # counted from `heaps`
    p_count: int
    period: int  # 0 until it is known


@helper
def scan(held: Planes, start: int, stop: int, window: int, last_p_position: int) -> tuple[int, bool]:
    """Return the last P-position of the period so far, and whether a window without one has followed it."""
    for word in range(start, stop):
        heaps = held.words[np.uint64(held.origin + word)]
        if 64 * word + simd.trailing_zeros(heaps) - last_p_position > window:
            return last_p_position, True
        if heaps:
            last_p_position = 64 * word + 63 - simd.leading_zeros(heaps)
    return last_p_position, False


@helper
def _slot(word: np.uint64, table: Shifts) -> np.uint64:
    return word * _MIXER >> np.uint64(64 - simd.trailing_zeros(len(table)))


@helper
def _palindrome(words: Words, first: int, stop: int, length: int, shifts: Shifts) -> int:
    """Return the number of heaps in a palindrome that ends at word `stop` and has `length` words or more, or else 0.

    Its centre is then that of the whole period. The last heaps are written backwards after `stop`, and looked for from
    word `first` on. A table has the first word of that image at each of its 64 shifts. The palindrome may be missed
    where two shifts share a slot, or where long runs make many words alike. That only costs time.
    """
    for i in range(length + 1):
        words[stop + i] = simd.reverse(words[stop - 1 - i])
    for slot in range(len(shifts)):
        shifts[slot] = -1
    for shift in range(64):
        shifts[_slot(word_at(words, 64 * stop + shift), shifts)] = shift
    comparisons_left = 2 * (stop - first)
    for word in range(first + 1, stop - length + 1):
        shift, same = shifts[_slot(words[np.uint64(word)], shifts)], 0
        while shift >= 0 and words[word + same] == word_at(words, 64 * (stop + same) + shift):
            same += 1
            comparisons_left -= 1
            if same == length:
                return int(64 * (stop - word) + shift)
            if not comparisons_left:
                return 0
    return 0


@helper
def _fill(held: Planes, sets: Sets, past: Words, step: int) -> None:
    """Fill the words that follow `past`, and move `past` on."""
    for word in range(len(past)):
        held.words[np.uint64(held.origin - len(past) + word)] = past[word]
    planes.fill_plane_0(held, one_plane.moves_of(sets, 0), 0, step)
    for word in range(len(past)):
        past[word] = held.words[np.uint64(held.origin + step - len(past) + word)]


@kernel
def _go_on(held: Planes, sets: Sets, walk: Walk, step: int, steps: int, shifts: Shifts) -> tuple[int, int, int, int]:
    """Move `walk.past` on, and return the other fields of the walk."""
    past, heaps, last_p_position, p_count, _ = walk
    words, origin, window = held.words, held.origin, sets.items[-1]
    first, end = 64 * origin, 64 * (origin + step)
    for _ in range(steps):
        _fill(held, sets, past, step)
        last_p_position, ended = scan(held, 0, step, window, last_p_position)
        if ended:
            rest = last_p_position + window + 1
            return heaps + rest, 0, p_count + search.ones_between(words, first, first + rest), heaps + rest
        heaps, last_p_position = heaps + 64 * step, last_p_position - 64 * step
        p_count += search.ones_between(words, first, end)
        central = _palindrome(words, origin - len(past), origin + step, window // 64 + 1, shifts)
        if central:  # the heaps before these come once more after them, and then the window of N-positions
            return heaps, 0, 2 * p_count - search.ones_between(words, end - central, end), 2 * heaps - central + window
    return heaps, last_p_position, p_count, 0


def _words_in_a_step(moves: NDArray[np.int32]) -> int:
    return max(STEP, int(moves[-1]) // 512 * 8 + 8)


def start(moves: NDArray[np.int32]) -> Walk:
    past = np.zeros(_words_in_a_step(moves) + moves[-1] // 64 + 3, np.uint64)
    return Walk(past, heaps=0, last_p_position=0, p_count=0, period=0)


def steps(moves: NDArray[np.int32], walk: Walk, budget: int) -> Iterator[Walk]:
    """Go on until the period is known, or known to exceed `budget`. Yield now and then, and at the end."""
    step = _words_in_a_step(moves)
    held = planes.empty(1, 2 * step, 64 * len(walk.past))  # the second half of the room is for the mirror image
    sets = Sets(moves, np.array([0, len(moves)]))
    shifts = np.empty(1 << SLOT_BITS, np.int8)
    while not walk.period and walk.heaps < budget:
        count = min(MOST_SHIFTS // len(moves) // step, (budget - walk.heaps) // (64 * step)) + 1
        past = walk.past.copy()
        walk = Walk(past, *_go_on(held, sets, walk._replace(past=past), step, count, shifts))
        yield walk
