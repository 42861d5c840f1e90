"""Subtraction games: take a number in the set from one heap.

With the wall, a move may not go below 0. With the sink it may, and any heap up to 0 is finished.
A finished game has value 0, or 1 in misère play.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from nimsweep.games.grundy import mex
from nimsweep.games.ruleset import CHOICES, HeapGame


class Subtraction(HeapGame):
    name = "subtraction"
    choices = {"rule": CHOICES["rule"]}
    needs_moves = True
    moves: tuple[int, ...]
    rule = "wall"

    def options(self, heap: int) -> list[int]:
        """
        >>> Subtraction([1, 4]).options(3), Subtraction([1, 4], rule="sink").options(3)
        ([2], [2, 0])
        """
        if self.rule == "sink":
            return [max(heap - move, 0) for move in self.moves] if heap else []
        return [heap - move for move in self.moves if move <= heap]

    def window(self) -> int:
        return self.moves[-1]

    def values(self, heaps: int, misere: bool = False) -> list[int]:
        """Return the values of the first heaps, by the mex rule.

        >>> Subtraction([2, 5, 7]).values(10)
        [0, 0, 1, 1, 0, 2, 1, 3, 2, 2]
        """
        return first_values(self, misere, [], heaps)


class AllBut(HeapGame):
    """The subtraction game that allows every move except those in `moves`."""

    name = "subtraction"
    moves: tuple[int, ...]
    rule = "wall"

    def options(self, heap: int) -> Iterator[int]:
        """
        >>> list(AllBut([2, 3]).options(5)), list(AllBut([2, 3], rule="sink").options(3))
        ([0, 1, 4], [0, 2])
        """
        return (option for option in range(heap) if self.allows(heap, option))

    def allows(self, heap: int, option: int) -> bool:
        return option < heap and (heap - option not in self._excluded or (option == 0 and self.rule == "sink"))

    @cached_property
    def _excluded(self) -> frozenset[int]:
        return frozenset(self.moves)


def first_values(game: Subtraction | AllBut, misere: bool, found: list[int], heaps: int) -> list[int]:
    """Return the values of the first heaps. `found` has those that are known, and gains the others."""
    for heap in range(len(found), heaps):
        reached = [found[option] for option in game.options(heap)]
        found.append(mex(reached) if reached else int(misere))
    return found[:heaps]


def all_but(excluded: Collection[int], heaps: int) -> list[int]:
    """Return the moves of an all-but set below `heaps`, and then `heaps`, which stands for all longer ones."""
    return [*sorted(set(range(1, heaps)) - set(excluded)), heaps]


def cut(moves: Sequence[int], heaps: int, sink: bool) -> list[int]:
    """Return moves that give the same game below `heaps`. With the sink, `heaps` stands for all longer moves.

    >>> cut([1, 2, 1000], 8, sink=False), cut([1, 2, 1000], 8, sink=True)
    ([1, 2], [1, 2, 8])
    """
    near = [move for move in moves if move < heaps]
    return [*near, heaps] if not near or (sink and len(near) < len(moves)) else near
