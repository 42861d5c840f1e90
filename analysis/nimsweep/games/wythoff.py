"""Wythoff's game: take any number from one of two heaps, or the same number from both.

The P-positions are (⌊φn⌋, ⌊φn⌋ + n) and their mirrors, a result attributed to Wythoff (1907). Every heap, and every
difference of the heaps, occurs in just one of these pairs. In misère play (0, 1) and (2, 2) replace (0, 0) and (1, 2).
"""

from collections.abc import Iterator
from math import isqrt

from nimsweep.games.ruleset import VectorGame
from nimsweep.inputs.vectors import Vector

_MISERE_PAIRS = ((2, 2), (0, 1))  # with the differences 0 and 1


class Wythoff(VectorGame):
    name = "wythoff"
    dimensions = 2
    takes_moves = False

    def options(self, position: Vector) -> Iterator[Vector]:
        x, y = position
        yield from ((x - k, y) for k in range(1, x + 1))
        yield from ((x, y - k) for k in range(1, y + 1))
        yield from ((x - k, y - k) for k in range(1, min(x, y) + 1))


def pair(difference: int, misere: bool = False) -> tuple[int, int]:
    """Return the P-position whose second heap is larger than its first by this much, exactly at any size.

    >>> [pair(n) for n in range(5)]
    [(0, 0), (1, 2), (3, 5), (4, 7), (6, 10)]
    """
    if misere and difference < len(_MISERE_PAIRS):
        return _MISERE_PAIRS[difference]
    smaller = (difference + isqrt(5 * difference**2)) // 2
    return smaller, smaller + difference


def partner(heap: int, misere: bool = False) -> int:
    """Return the one heap that makes a P-position with this one.

    >>> [partner(heap) for heap in range(8)]
    [0, 2, 1, 5, 7, 3, 10, 4]
    """
    if misere and heap <= 2:
        return (1, 0, 2)[heap]
    below = (isqrt(5 * heap**2) - heap) // 2  # ⌊heap / φ⌋
    smaller, larger = pair(below + 1)
    return larger if smaller == heap else below


def is_p_position(position: Vector, misere: bool = False) -> bool:
    x, y = position
    return partner(x, misere) == y


def winning_moves(position: Vector, misere: bool = False) -> list[Vector]:
    """Return the P-positions among the options, ascending. Each of the three directions has at most one.

    >>> winning_moves((4, 6))
    [(3, 5)]
    """
    x, y = position
    smaller, larger = pair(abs(x - y), misere)
    in_line = [(partner(y, misere), y), (x, partner(x, misere)), (smaller, larger) if x <= y else (larger, smaller)]
    return sorted(option for option in in_line if sum(option) < x + y)
