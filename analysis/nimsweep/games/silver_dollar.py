"""The silver dollar game (attributed to de Bruijn): slide one coin left, with no jumping and no stacking.

The formulas hold when any step is allowed. docs/reference/mathematics.md derives those that name no source.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import Any, cast

from nimsweep.games.grundy import in_binary, listing, nim_sum
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.ruleset import CHOICES, CoinGame, Coins, Ruleset, landings, moved

Squares = Any  # a square, or a numpy array of them; this module does not import numpy


def gaps_in_words(gaps: Sequence[int]) -> str:
    return f"The live gaps (the empty squares before the last coin, the third last, and so on) are {listing(gaps)}."


def _lowest(coins: Coins, index: int) -> int:
    return coins[index - 1] + 1 if index else 0


def live_gaps(coins: Coins) -> list[int]:
    """Return the empty squares just left of the last coin, of the third from last, and so on, from the left.

    With restricted steps and normal play, each is a heap of that subtraction game.

    >>> live_gaps((0, 3, 5, 6))
    [2, 0]
    """
    return [coins[i] - _lowest(coins, i) for i in range(1 - len(coins) % 2, len(coins), 2)]


class SilverDollar(CoinGame):
    """The game without the dollar."""

    name = "silver-dollar"
    choices = {"bag": CHOICES["bag"]}  # either makes it the game with the dollar
    jumps = False

    def options(self, coins: Coins) -> Iterator[Coins]:
        for i, coin in enumerate(coins):
            yield from (moved(coins, i, square) for square in landings(coin, _lowest(coins, i), self.moves))

    def window(self) -> int | None:
        return self.moves[-1] if self.moves else None

    @staticmethod
    def value(coins: Coins, misere: bool = False) -> int:
        """Return the value: that of Nim on the live gaps (attributed to Conway, On Numbers and Games)."""
        gaps = live_gaps(coins)
        if misere and max(gaps, default=0) <= 1:
            return nim_sum(gaps) ^ 1
        return nim_sum(gaps)

    @staticmethod
    def moves_to(coins: Coins, target: int = 0, misere: bool = False) -> list[Coins]:
        """Return the options with this value: narrow a live gap with its right coin, or widen it with its left.

        >>> SilverDollar.moves_to((0, 3, 5, 6), 0)
        [(0, 1, 5, 6)]
        """
        total = SilverDollar.value(coins)
        found = []
        for right, gap in zip(range(1 - len(coins) % 2, len(coins), 2), live_gaps(coins)):
            for swap in (0, 1) if misere else (0,):
                change = (gap ^ total ^ target ^ swap) - gap
                i = right - 1 if change > 0 else right
                if change and i >= 0 and (square := coins[i] - abs(change)) >= _lowest(coins, i):
                    found.append(moved(coins, i, square))
        return sorted(option for option in found if not misere or SilverDollar.value(option, misere) == target)

    @staticmethod
    def explain(coins: Coins, misere: bool) -> str:
        gaps = live_gaps(coins)
        words = f"{gaps_in_words(gaps)} Their nim-sum is {in_binary(gaps)}."
        return f"{words} In misère play 0 and 1 swap once no live gap exceeds 1." if misere else words

    @staticmethod
    def moving_out(fixed: Coins, last: Squares) -> Squares:
        """Return the normal value with one more coin on `last`."""
        return SilverDollar.value(fixed[:-1]) ^ (last - fixed[-1] - 1)

    @staticmethod
    def repeat(fixed: Coins) -> int:
        """Return a power of two Q such that moving the last coin out by Q adds Q to the normal value."""
        return 1 << SilverDollar.value(fixed[:-1]).bit_length()

    @staticmethod
    def p_count(squares: int, coins: int, misere: bool = False) -> int:
        """Count the P-positions without listing them.

        The gaps add up to the empty squares. Go up their bits with a carry, an even number of live gaps on each.

        >>> SilverDollar.p_count(24, 12)
        504844
        """
        live, dead = (coins + 1) // 2, coins // 2 + 1
        ways = [sum(comb(live, j) * comb(dead, ones - j) for j in range(0, ones + 1, 2)) for ones in range(coins + 2)]
        carries = Counter({0: 1})
        empty = squares - coins
        for bit in range(empty.bit_length()):
            carries, before = Counter(), carries
            for carry, count in before.items():
                for ones in range((empty >> bit ^ carry) & 1, coins + 2, 2):
                    carries[(carry + ones) // 2] += count * ways[ones]
        if misere and (not empty or coins % 2 == 0):
            return carries[0] - 1
        return carries[0]

    @staticmethod
    def counting_states(squares: int) -> int:
        """Return about how many states `p_count` goes through."""
        return squares.bit_length()


class Dollar(CoinGame):
    """The game with one coin the dollar, and square 0 a bag for any number of coins.

    Whoever bags the dollar wins, or else loses because the other player then takes the bag. There are outcomes
    but no values. Coins in the bag stay in the position as zeros, so the dollar keeps its index.
    """

    name = "the game with the dollar"
    has_misere = False
    place: int  # the index of the dollar among the coins
    bagging_wins: bool

    def options(self, coins: Coins) -> Iterator[Coins]:
        """Yield the options. The empty position stands for the bag having been taken."""
        if coins and coins[self.place]:
            for i in range(coins.count(0), len(coins)):
                lowest = coins[i - 1] + 1 if i and coins[i - 1] else 0
                yield from (moved(coins, i, square) for square in landings(coins[i], lowest, self.moves))
        elif coins and not self.bagging_wins:
            yield ()

    def _live_gaps(self, coins: Coins) -> list[int]:
        """Return the live gaps outside the bag.

        The bag counts as a full square when the coin that must not enter it is leftmost, else as an empty one.
        """
        bagged = coins.count(0)
        is_full = self.place - bagged == (1 if self.bagging_wins else 0)
        return live_gaps(tuple(coin - 1 if is_full else coin for coin in coins[bagged:]))

    def is_p(self, coins: Coins) -> bool:
        if not coins[self.place]:
            return self.bagging_wins
        if self.bagging_wins and self.place == coins.count(0):
            return False
        return nim_sum(self._live_gaps(coins)) == 0

    def winning_moves(self, coins: Coins) -> list[Coins]:
        bagged = coins.count(0)
        candidates = {moved(coins, bagged, 0)}
        for full in (0, 1):
            for option in SilverDollar.moves_to(tuple(coin - full for coin in coins[bagged:])):
                candidates.add((*coins[:bagged], *(coin + full for coin in option)))
        return sorted(filter(self.is_p, candidates))

    def explain(self, coins: Coins) -> str:
        if self.bagging_wins and self.place == coins.count(0):
            return "The dollar is leftmost, so it can be bagged at once."
        gaps = self._live_gaps(coins)
        return f"{gaps_in_words(gaps)} Their nim-sum is {in_binary(gaps)}; the mover loses just when that is 0."

    @staticmethod
    def p_count(squares: int, coins: int, bagging_wins: bool) -> int:
        """Count the P-positions on squares 1..squares, with any of the coins as the dollar.

        >>> 3 * 120 - Dollar.p_count(10, 3, bagging_wins=True)
        324
        """
        full = empty = SilverDollar.p_count(squares, coins)
        if coins % 2:
            empty = SilverDollar.p_count(squares + 1, coins) - SilverDollar.p_count(squares, coins - 1)
        if bagging_wins:  # a leftmost dollar is no P-position
            return full + (coins - 2) * empty if coins > 1 else 0
        return full + (coins - 1) * empty


class DollarVariant(Dollar):
    """The game with the dollar, where the coins outside the bag slide by the rules of a subclass of `SilverDollar`."""

    name = Dollar.name

    def __init__(self, rules: Ruleset, bagging_wins: bool, place: int = 0) -> None:
        super().__init__(rules.moves, bagging_wins=bagging_wins, place=place)
        self._rules = GuardedSolver(rules)

    def options(self, coins: Coins) -> Iterator[Coins]:
        if not coins or not coins[self.place]:
            yield from super().options(coins)
            return
        bagged = coins.count(0)
        outside = coins[bagged:]
        for option in cast(list[Coins], self._rules.options(outside)):
            changes = [(old, new) for old, new in zip(outside, option) if old != new]
            if len(set(option)) != len(outside) or len(changes) != 1 or not 0 <= changes[0][1] < changes[0][0]:
                move = f"{outside} has the option {option}"
                raise self._rules.error(f"{move}, but with a bag a move must slide one coin left, past no other")
            yield (*coins[:bagged], *option)


def with_the_dollar(rules: Ruleset, bagging_wins: bool, place: int = 0) -> Dollar:
    """Return the game with the dollar in which the coins slide by these rules."""
    if type(rules) is SilverDollar:
        return Dollar(rules.moves, place=place, bagging_wins=bagging_wins)
    return DollarVariant(rules, bagging_wins, place)
