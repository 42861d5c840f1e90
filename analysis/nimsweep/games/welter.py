"""Welter's game: move one coin to any empty lower square. Jumps are allowed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from math import comb, isqrt
from typing import Any

from nimsweep.games.coins import Coins, Steps, landings, moved
from nimsweep.games.nim import nim_sum

JUMPS = True
Polynomial = tuple[int, ...]


def options(coins: Coins, steps: Steps = None) -> Iterator[Coins]:
    for i, coin in enumerate(coins):
        yield from (moved(coins, i, square) for square in landings(coin, 0, steps) if square not in coins)


def _mates(distance: Any) -> Any:
    return distance ^ (distance - 1)


def _share(square: Any, others: Iterable[int]) -> Any:
    """Return what one coin adds to the value of the others."""
    return square ^ nim_sum(_mates(square ^ other) for other in others)


def _self_conjugate(coins: Coins) -> bool:
    rows = [coin - i for i, coin in enumerate(coins) if coin > i][::-1]
    return all(row == sum(other > i for other in rows) for i, row in enumerate(rows))


def value(coins: Coins, misere: bool = False) -> int:
    """Return the Grundy value by Welter's function, in O(k²) for k coins.

    >>> value((1, 4))
    4
    """
    normal = nim_sum(coins) ^ nim_sum(_mates(b - a) for a, b in combinations(coins, 2))
    return normal ^ (misere and normal < 2 and _self_conjugate(coins))


def _square_for(share: int, others: Coins) -> int:
    """Invert `_share`. Its bit j is that of the square, flipped for each coin that agrees in the bits below."""
    square, bit, agreeing = share, 1, list(others)
    while agreeing:
        square ^= bit * (len(agreeing) % 2)
        agreeing = [other for other in agreeing if not (other ^ square) & bit]
        bit *= 2
    return square


def moves_to(coins: Coins, target: int = 0, misere: bool = False) -> list[Coins]:
    """
    >>> moves_to((1, 2, 5), 0)
    [(0, 1, 2)]
    """
    total, found = value(coins), []
    for i, coin in enumerate(coins):
        others = coins[:i] + coins[i + 1 :]
        for swap in range(1 + misere):
            square = _square_for(target ^ swap ^ total ^ _share(coin, others), others)
            if square < coin and swap == (misere and target < 2 and _self_conjugate(moved(coins, i, square))):
                found.append(moved(coins, i, square))
    return sorted(found)


def moving_out(fixed: Coins, last: Any) -> Any:
    return value(fixed) ^ _share(last, fixed)


def repeat(fixed: Coins) -> int:
    return 1 << fixed[-1].bit_length()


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


def p_count(squares: int, coins: int, misere: bool = False) -> int:
    """Count the P-positions without listing them: the mean of the signed sums picks out the value 0.

    >>> p_count(16, 4)
    140
    """
    total = sum(masks * pair[0][coins] for pair, masks in _signed_sums(squares, coins).items())
    return (total >> squares.bit_length()) - (misere and coins in (0, squares))


def counting_states(squares: int) -> int:
    return 5 * isqrt(squares)  # as observed up to 10^9 squares
