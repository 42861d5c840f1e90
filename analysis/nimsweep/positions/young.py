"""Positions of a coin game as Young diagrams. Coins a1 < ... < ak are the diagram with rows ai − (i − 1).

In Welter's game a move removes a hook (attributed to Sato).
"""

from collections.abc import Iterator
from typing import Any

from nimsweep.games.grundy import in_binary, listing, nim_sum
from nimsweep.games.ruleset import Coins
from nimsweep.inputs import InputError, numbers, plural
from nimsweep.positions.analysis import Analysis

Diagram = tuple[int, ...]  # the rows, longest first
_LISTED_HOOKS = 60


def hook_lengths(rows: Diagram) -> list[int]:
    """Return the hook length of each cell, row by row.

    >>> hook_lengths((4, 3, 1))
    [6, 4, 3, 1, 4, 2, 1, 1]
    """
    return [row - j + sum(lower > j for lower in rows[i + 1 :]) for i, row in enumerate(rows) for j in range(row)]


class YoungDiagrams(Analysis[Diagram]):
    """The positions of a coin game, read and shown as Young diagrams.

    There are as many coins as the diagram that was read has rows. Empty rows are left out of an answer.
    """

    def __init__(self, of_coins: Analysis[Any]) -> None:
        super().__init__(of_coins.game, of_coins.misere, of_coins.max_heaps)
        self._of_coins = of_coins
        self._count = 0

    def _coins(self, rows: Diagram) -> Coins:
        return tuple(row + i for i, row in enumerate([0] * (self._count - len(rows)) + list(reversed(rows))))

    def _diagram(self, coins: Coins) -> Diagram:
        return tuple(square - i for i, square in enumerate(coins) if square > i)[::-1]

    def read(self, position: object) -> Diagram:
        rows = numbers.numbers(position) or [0]
        if min(rows) < 0 or rows != sorted(rows, reverse=True):
            raise InputError("a Young diagram is the lengths of its rows, the longest first, as in 4,3,1")
        self._count = len(rows)
        return tuple(filter(None, rows))

    def coins_of(self, position: object) -> Coins:
        return self._coins(self.read(position))

    def options(self, position: Diagram) -> Iterator[Diagram]:
        return map(self._diagram, self._of_coins.options(self._coins(position)))

    def value(self, position: Diagram) -> int:
        return self._of_coins.value(self._coins(position))

    def moves_to(self, position: Diagram, value: int) -> list[Diagram]:
        return sorted(map(self._diagram, self._of_coins.moves_to(self._coins(position), value)))

    def reason(self, position: Diagram) -> str:
        coins = self._coins(position)
        if not self._of_coins.removes_hooks() or not 0 < sum(position) <= _LISTED_HOOKS:
            return f"This is the position with coins on {listing(coins)}.\n{self._of_coins.reason(coins)}"
        hooks = hook_lengths(position)
        total = in_binary([nim_sum(hook ^ (hook - 1) for hook in hooks)])
        return (
            f"The hook lengths are {listing(hooks)}, and the nim-sum of h and h − 1 for each such length h is {total}."
        )

    def show(self, position: Diagram) -> str:
        return ",".join(map(str, position)) or "(empty)"

    def show_move(self, before: Any, after: Any) -> str:
        return f"remove {plural(sum(before) - sum(after), 'cell')}, leaving {self.show(after)}"
