"""Positions of k coins by their colexicographic rank, Σ C(square of coin i, i + 1).

A move lowers the rank, and a shorter strip is a prefix of a longer one.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels.jit import helper

Integers = NDArray[np.int64]


def weights(squares: int, coins: int) -> Integers:
    """Return the table in which [i, square - i] is the share of coin i in the rank."""
    assert comb(squares, coins) < 2**62
    table = np.empty((coins, squares - coins + 2), np.int64)
    table[0] = np.arange(table.shape[1])
    for i in range(1, coins):
        table[i] = np.cumsum(table[i - 1])
    return table


@helper
def share(table: Integers, i: int, square: int) -> int:
    return table[np.uint64(i), np.uint64(square - i)]  # type: ignore[no-any-return]


@helper
def raised(table: Integers, coins: Integers, i: int, square: int, jumps: bool) -> int:
    """Return the gain in rank when coin i moves up to `square`, or 0 if it may not.

    `coins` ends with the length of the strip.
    """
    gain = -share(table, i, coins[i])
    while coins[i + 1] <= square:
        if not jumps or coins[i + 1] == square or i + 2 == len(coins):
            return 0
        gain += share(table, i, coins[i + 1]) - share(table, i + 1, coins[i + 1])
        i += 1
    return gain + share(table, i, square)


@helper
def lowered(table: Integers, coins: Integers, i: int, square: int, jumps: bool) -> int:
    """Return the loss in rank when coin i moves down to `square`, or 0 if it may not."""
    if square < 0:
        return 0
    loss = share(table, i, coins[i])
    while i and coins[i - 1] >= square:
        if not jumps or coins[i - 1] == square:
            return 0
        loss += share(table, i - 1, coins[i - 1]) - share(table, i, coins[i - 1])
        i -= 1
    return loss - share(table, i, square)


@helper
def advance(coins: Integers, first: int) -> None:
    """Step to the next position of the coins from index `first` on. `coins` ends with the length of the strip."""
    i = first
    while i + 2 < len(coins) and coins[i] + 1 == coins[i + 1]:
        coins[i] = i
        i += 1
    coins[i] += 1


@helper
def unrank(table: Integers, rank: int, coins: Integers) -> None:
    for i in range(len(table) - 1, -1, -1):
        low, high = 0, table.shape[1]  # np.searchsorted takes a second to compile
        while high - low > 1:
            middle = (low + high) >> 1
            low, high = (middle, high) if table[i, middle] <= rank else (low, middle)
        coins[i] = i + low
        rank -= share(table, i, coins[i])
