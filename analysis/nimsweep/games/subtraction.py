"""Subtraction games: take a number in the set from one heap.

With the wall, a move may not go below 0. With the sink it may, and any heap up to 0 is finished.
A finished game has value 0, or 1 in misère play.
"""

from collections.abc import Collection, Iterable

from nimsweep.games.nim import mex


def options(heap: int, moves: Iterable[int], sink: bool = False) -> list[int]:
    """Return the heaps that one move leads to.

    >>> options(3, [1, 4]), options(3, [1, 4], sink=True)
    ([2], [2, 0])
    """
    if sink:
        return [max(heap - move, 0) for move in moves] if heap else []
    return [heap - move for move in moves if move <= heap]


def values(moves: Collection[int], heaps: int, sink: bool = False, misere: bool = False) -> list[int]:
    """Return the values of the first heaps.

    >>> values([2, 5, 7], 10)
    [0, 0, 1, 1, 0, 2, 1, 3, 2, 2]
    """
    found: list[int] = []
    for heap in range(heaps):
        reached = [found[option] for option in options(heap, moves, sink)]
        found.append(mex(reached) if reached else int(misere))
    return found


def all_but(excluded: Collection[int], heaps: int) -> list[int]:
    """Return the moves of an all-but set, as far as they matter below `heaps`."""
    return sorted(set(range(1, heaps + max(excluded) + 1)) - set(excluded))
