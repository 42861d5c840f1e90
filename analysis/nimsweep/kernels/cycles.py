"""The least period of a sequence that comes in blocks, in constant memory.

Each term must be a function of the `window` terms before it. Brent's method finds the period: remember a
window, look for it further on, and now and then remember a later one. Two copies of the sequence, a period
apart, then give the preperiod.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel

Array = NDArray[Any]
Progress = Callable[[int], None]  # told how many more terms were computed
BLOCK = 1 << 18


class Cycle(NamedTuple):
    period: int
    preperiod: int
    zeros: int  # in one period
    largest: int  # of all terms


class Reader:
    """Reads any number of terms from a sequence of blocks."""

    def __init__(self, blocks: Iterator[Array], progress: Progress | None = None) -> None:
        self._blocks, self._progress = blocks, progress
        self._rest = next(blocks)

    def read(self, count: int) -> Array:
        parts, have = [self._rest], len(self._rest)
        while have < count:
            parts.append(next(self._blocks))
            have += len(parts[-1])
            if self._progress:
                self._progress(len(parts[-1]))
        terms = np.concatenate(parts) if len(parts) > 1 else parts[0]
        self._rest = terms[count:]
        return terms[:count]

    def skip(self, count: int) -> None:
        for start in range(0, count, BLOCK):
            self.read(min(BLOCK, count - start))


@helper
def _mismatch(terms: Array, start: int, pattern: Array) -> int:
    """Return the first place where the pattern differs from terms[start:], or -1."""
    whole = len(pattern) & ~63
    for i in range(whole >> 6):
        differ = simd.bits(simd.load64(terms, start + 64 * i) != simd.load64(pattern, 64 * i))
        if differ:
            return 64 * i + int(simd.trailing_zeros(differ))
    for i in range(whole, len(pattern)):
        if terms[start + i] != pattern[i]:
            return i
    return -1


@kernel
def find(terms: Array, pattern: Array) -> int:
    """Return the first start after 0 at which `terms` has the pattern, or 0.

    A few places of the pattern sift 64 starts at a time. A place that exposes a false start becomes one of them.
    """
    last = len(terms) - len(pattern)
    places = np.arange(16) * (len(pattern) - 1) // 15
    start, turn = 1, 0
    while start + 63 <= last:
        alive = ~np.uint64(0)
        for place in places:
            alive &= simd.bits(simd.load64(terms, start + place) == pattern[place])
        while alive:
            candidate = start + int(simd.trailing_zeros(alive))
            wrong = _mismatch(terms, candidate, pattern)
            if wrong < 0:
                return candidate
            alive &= simd.bits(simd.load64(terms, start + wrong) == pattern[wrong])
            places[turn & 15], turn = wrong, turn + 1
        start += 64
    for candidate in range(start, last + 1):
        if _mismatch(terms, candidate, pattern) < 0:
            return candidate
    return 0


def _period(reader: Reader, window: int, budget: int) -> Cycle | None:
    recent = reader.read(window)
    position, span, largest = window, max(1024, 2 * window), int(recent.max())
    while True:
        # A proof within the budget means that the window ending there recurs within as many terms again.
        final = position >= budget
        span = budget if final else min(span, budget - position)
        pattern, zeros, distance = recent.copy(), 0, 0
        while distance < span:
            block = reader.read(min(max(BLOCK, window), span - distance))
            terms = np.concatenate([recent, block])
            found = find(terms, pattern)
            largest = max(largest, int(block.max()))
            zeros += (found or len(block)) - int(np.count_nonzero(block[: found or None]))
            if found:
                return Cycle(distance + found, 0, zeros, largest)
            recent, distance = terms[-window:], distance + len(block)
        if final:
            return None
        position, span = position + span, 4 * span


def prove(
    blocks: Callable[[], Iterator[Array]], window: int, budget: int, progress: Progress | None = None
) -> Cycle | None:
    """Return the cycle if a window recurs within the first `budget` terms."""
    cycle = _period(Reader(blocks(), progress), window, budget) if window < budget else None
    if cycle is None:
        return None
    behind, ahead = Reader(blocks()), Reader(blocks(), progress)
    ahead.skip(cycle.period)
    preperiod = position = 0
    while position - preperiod < window:
        count = max(window, min(BLOCK, position))
        differ = (behind.read(count) != ahead.read(count))[::-1]
        position += count
        if differ.any():
            preperiod = position - int(differ.argmax())
    return cycle._replace(preperiod=preperiod) if preperiod + cycle.period + window <= budget else None
