"""Welter's game: move one coin to any empty lower square. Jumps are allowed.

The formulas hold when any step is allowed. docs/reference/mathematics.md derives those that name no source.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from math import comb, isqrt
from typing import Any

from nimsweep.games.grundy import in_binary, nim_sum
from nimsweep.games.ruleset import CoinGame, Coins, landings, moved

Polynomial = tuple[int, ...]
Squares = Any  # a square, or a numpy array of them; this module does not import numpy


class Welter(CoinGame):
    name = "welter"
    jumps = True

    def options(self, coins: Coins) -> Iterator[Coins]:
        for i, coin in enumerate(coins):
            yield from (moved(coins, i, square) for square in landings(coin, 0, self.moves) if square not in coins)

    def window(self) -> int | None:
        return self.moves[-1] if self.moves else None

    @staticmethod
    def value(coins: Coins, misere: bool = False) -> int:
        """Return Welter's function (attributed to Welter, 1954, and Conway, 1976), in O(k²) for k coins.

        >>> Welter.value((1, 4))
        4
        """
        normal = nim_sum(coins) ^ nim_sum(_mates(b - a) for a, b in combinations(coins, 2))
        if misere and normal < 2 and _self_conjugate(coins):
            return normal ^ 1
        return normal

    @staticmethod
    def moves_to(coins: Coins, target: int = 0, misere: bool = False) -> list[Coins]:
        """Return the options with this value. For each coin, exactly one square gives each normal value.

        >>> Welter.moves_to((1, 2, 5), 0)
        [(0, 1, 2)]
        """
        total = Welter.value(coins)
        found = []
        for i, coin in enumerate(coins):
            others = coins[:i] + coins[i + 1 :]
            for swap in (0, 1) if misere else (0,):
                square = _square_for(target ^ swap ^ total ^ _share(coin, others), others)
                if square < coin and swap == (misere and target < 2 and _self_conjugate(moved(coins, i, square))):
                    found.append(moved(coins, i, square))
        return sorted(found)

    @staticmethod
    def explain(coins: Coins, misere: bool) -> str:
        function = (
            "Welter's function, the nim-sum of all squares, and of d and d − 1 for each distance d between coins,"
        )
        words = f"{function} is {in_binary([Welter.value(coins)])}."
        return (
            f"{words}\nIn misère play 0 and 1 swap where the position, as a Young diagram, is its own mirror image."
            if misere
            else words
        )

    @staticmethod
    def moving_out(fixed: Coins, last: Squares) -> Squares:
        """Return the normal value with one more coin on `last`."""
        return Welter.value(fixed) ^ _share(last, fixed)

    @staticmethod
    def repeat(fixed: Coins) -> int:
        """Return a power of two Q such that moving the last coin out by Q adds Q to the normal value."""
        return 1 << fixed[-1].bit_length()

    @staticmethod
    def p_count(squares: int, coins: int, misere: bool = False) -> int:
        """Count the P-positions without listing them: the mean of the signed sums picks out the value 0.

        >>> Welter.p_count(16, 4)
        140
        """
        total = sum(masks * pair[0][coins] for pair, masks in _signed_sums(squares, coins).items())
        count = total >> squares.bit_length()
        return count - 1 if misere and coins in (0, squares) else count

    @staticmethod
    def counting_states(squares: int) -> int:
        """Return about how many states `p_count` goes through, as observed up to 10^9 squares."""
        return 5 * isqrt(squares)


def _mates(distance: Squares) -> Squares:
    return distance ^ (distance - 1)


def _share(square: Squares, others: Iterable[int]) -> Squares:
    """Return what one coin adds to the value of the others."""
    return square ^ nim_sum(_mates(square ^ other) for other in others)


def _self_conjugate(coins: Coins) -> bool:
    rows = [coin - i for i, coin in enumerate(coins) if coin > i][::-1]
    return all(row == sum(other > i for other in rows) for i, row in enumerate(rows))


def _square_for(share: int, others: Coins) -> int:
    """Invert `_share`. Its bit j is that of the square, flipped for each coin that agrees in the bits below."""
    square = share
    bit = 1
    agreeing = list(others)
    while agreeing:
        square ^= bit * (len(agreeing) % 2)
        agreeing = [other for other in agreeing if not (other ^ square) & bit]
        bit *= 2
    return square


def _interleaved(even: Polynomial, odd: Polynomial, bit: int) -> Polynomial:
    """Join the sums for the even and the odd squares: the value's low bit is (odd coins + C(k, 2)) mod 2."""
    signed = [-count if bit and j % 2 else count for j, count in enumerate(odd)]
    sums = (sum(map(int.__mul__, signed, even[k::-1])) for k in range(len(even)))
    return tuple(-total if bit and comb(k, 2) % 2 else total for k, total in enumerate(sums))


@lru_cache(maxsize=64)
def _signed_sums(squares: int, coins: int) -> Counter[tuple[Polynomial, Polynomial]]:
    """For each mask s < 2^bitlength(squares), Σ (−1)^popcount(s & value) over positions, by number of coins.

    Each comes with the same for one more square. Many masks give the same pair, so pairs are counted.
    """
    if not squares:
        return Counter([((1, *[0] * coins), (1, 1, *[0] * coins)[: coins + 1])])
    sums: Counter[tuple[Polynomial, Polynomial]] = Counter()
    for (small, large), masks in _signed_sums(squares // 2, coins).items():
        halves = [(large, small), (large, large)] if squares % 2 else [(small, small), (large, small)]
        for bit in (0, 1):
            sums[_interleaved(*halves[0], bit), _interleaved(*halves[1], bit)] += masks
    return sums
