"""De Bruijn's game: the silver dollar game with one coin the dollar, and square 0 a bag for any number of coins.

Whoever bags the dollar wins, or else loses because the other player then takes the bag. There are outcomes
but no values. Coins in the bag stay in the position as zeros, so the dollar keeps its index.
"""

from collections.abc import Iterator
from typing import NamedTuple

from nimsweep.games import silver_dollar
from nimsweep.games.coins import Coins, Steps, landings, moved
from nimsweep.games.nim import nim_sum


class Dollar(NamedTuple):
    place: int  # the index of the dollar among the coins
    bagging_wins: bool

    def options(self, coins: Coins, steps: Steps = None) -> Iterator[Coins]:
        """The empty position stands for the bag having been taken."""
        if coins and coins[self.place]:
            for i in range(coins.count(0), len(coins)):
                lowest = coins[i - 1] + 1 if i and coins[i - 1] else 0
                yield from (moved(coins, i, square) for square in landings(coins[i], lowest, steps))
        elif coins and not self.bagging_wins:
            yield ()

    def live_gaps(self, coins: Coins) -> list[int]:
        """The bag counts as a full square when the coin that must not enter it is leftmost, else as an empty one."""
        bagged = coins.count(0)
        full = self.place - bagged == self.bagging_wins
        return silver_dollar.live_gaps(tuple(coin - full for coin in coins[bagged:]))

    def is_p(self, coins: Coins) -> bool:
        """Return whether the player to move loses, with any step."""
        if not coins[self.place]:
            return self.bagging_wins
        if self.bagging_wins and self.place == coins.count(0):
            return False
        return nim_sum(self.live_gaps(coins)) == 0

    def winning_moves(self, coins: Coins) -> list[Coins]:
        bagged = coins.count(0)
        candidates = {moved(coins, bagged, 0)}
        for full in (0, 1):
            for option in silver_dollar.moves_to(tuple(coin - full for coin in coins[bagged:])):
                candidates.add((*coins[:bagged], *(coin + full for coin in option)))
        return sorted(filter(self.is_p, candidates))


def p_count(squares: int, coins: int, bagging_wins: bool) -> int:
    """Count the P-positions on squares 1..squares, with any of the coins as the dollar.

    >>> 3 * 120 - p_count(10, 3, bagging_wins=True)
    324
    """
    full = empty = silver_dollar.p_count(squares, coins)
    if coins % 2:
        empty = silver_dollar.p_count(squares + 1, coins) - silver_dollar.p_count(squares, coins - 1)
    return 0 if bagging_wins and coins == 1 else full + (coins - 1 - bagging_wins) * empty
