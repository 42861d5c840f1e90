"""Tables of values for Welter's game and the silver dollar with restricted steps."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, comb
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Array, Lists
from nimsweep.games.ruleset import Coins, Ruleset
from nimsweep.games.silver_dollar import SilverDollar
from nimsweep.games.welter import Welter
from nimsweep.inputs import memory
from nimsweep.kernels.lazy import coin_sieve, ranks, streams, subsets


def with_formulas(game: type[Ruleset]) -> type[Welter | SilverDollar]:
    """Return the game, typed as one of the two that have formulas."""
    assert issubclass(game, Welter | SilverDollar)
    return game


def rank(coins: Coins) -> int:
    """Return the place of a position in a table, in colexicographic order."""
    return sum(comb(square, i) for i, square in enumerate(coins, 1))


def runs_of(steps: Lists) -> Iterator[tuple[Array, Array]]:
    """Yield each run of rows that have the same steps, and those steps."""
    for start, stop in pairwise([*np.flatnonzero(subsets.changes(steps.offsets, steps.items)).tolist(), len(steps)]):
        yield np.arange(start, stop), steps.items[steps.offsets[start] : steps.offsets[start + 1]].astype(np.int64)


def heap_values(steps: Array, heaps: int) -> Array:
    """Return the first values of the subtraction game, which are those of a live gap in normal play."""
    values = streams.first_values(steps.astype(np.int32), np.array([0, len(steps)]), heaps, False, False)[0]
    return np.asarray(values, coin_sieve.value_type(1, len(steps)))


class Table(NamedTuple):
    squares: int
    values: Array
    weights: Array  # of ranks


class ValueTables:
    """The values of a game with restricted steps, in a table for each number of coins.

    A table that must grow doubles, up to the `longest` strip expected.
    """

    def __init__(self, game: Welter | SilverDollar, misere: bool, longest: int = 0) -> None:
        self._steps = np.array(game.moves)
        self._jumps = game.jumps
        self._misere = misere
        self._longest = longest
        self._tables: dict[int, Table] = {}

    def _solve(self, coins: int, squares: int) -> Table:
        if not coins:
            return Table(squares, heap_values(self._steps, squares), np.zeros((0, 0), np.int64))
        needed = 2 * comb(squares, coins) + 16 * coins * squares
        memory.require(needed, f"searching {coins} coins on squares up to {squares - 1:,}")
        values = coin_sieve.solve(squares, coins, self._steps, self._jumps, self._misere, True)
        return Table(squares, values, ranks.weights(squares, coins))

    def table(self, coins: int, squares: int) -> Table:
        """Return the values by rank on at least this many squares. With no coins, return those of heaps."""
        table = self._tables.get(coins)
        if table and table.squares < squares:
            squares = max(squares, min(self._longest, ceil(table.squares * 2 ** (1 / max(coins, 1)))))
            self._tables.pop(coins, None)
            table = None
        if not table:
            table = self._tables[coins] = self._solve(coins, squares)
        return table

    def value(self, coins: Coins) -> int:
        return int(self.table(len(coins), coins[-1] + 1).values[rank(coins)])
