"""The silver dollar game, without the dollar: slide one coin left, with no jumping and no stacking."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import comb
from typing import Any

from nimsweep.games.coins import Coins, Steps, landings, moved
from nimsweep.games.nim import nim_sum

JUMPS = False


def _lowest(coins: Coins, index: int) -> int:
    return coins[index - 1] + 1 if index else 0


def options(coins: Coins, steps: Steps = None) -> Iterator[Coins]:
    for i, coin in enumerate(coins):
        yield from (moved(coins, i, square) for square in landings(coin, _lowest(coins, i), steps))


def live_gaps(coins: Coins) -> list[int]:
    """Return the empty squares just left of the last coin, of the third from last, and so on, from the left.

    >>> live_gaps((0, 3, 5, 6))
    [2, 0]
    """
    return [coins[i] - _lowest(coins, i) for i in range(1 - len(coins) % 2, len(coins), 2)]


def value(coins: Coins, misere: bool = False) -> int:
    """The game is Nim on the live gaps."""
    gaps = live_gaps(coins)
    return nim_sum(gaps) ^ (misere and max(gaps, default=0) <= 1)


def restricted_value(coins: Coins, heap_value: Callable[[int], int]) -> int:
    """With restricted steps and normal play, each live gap is a heap of that subtraction game."""
    return nim_sum(map(heap_value, live_gaps(coins)))


def moves_to(coins: Coins, target: int = 0, misere: bool = False) -> list[Coins]:
    """Narrow a live gap with its right coin, or widen it with its left.

    >>> moves_to((0, 3, 5, 6), 0)
    [(0, 1, 5, 6)]
    """
    total, found = value(coins), []
    for right, gap in zip(range(1 - len(coins) % 2, len(coins), 2), live_gaps(coins)):
        for swap in range(1 + misere):
            change = (gap ^ total ^ target ^ swap) - gap
            i = right - (change > 0)
            if change and i >= 0 and (square := coins[i] - abs(change)) >= _lowest(coins, i):
                found.append(moved(coins, i, square))
    return sorted(option for option in found if not misere or value(option, misere) == target)


def moving_out(fixed: Coins, last: Any) -> Any:
    return value(fixed[:-1]) ^ (last - fixed[-1] - 1)


def repeat(fixed: Coins) -> int:
    return 1 << value(fixed[:-1]).bit_length()


def p_count(squares: int, coins: int, misere: bool = False) -> int:
    """Count the P-positions without listing them.

    The gaps add up to the empty squares. Go up their bits with a carry, an even number of live gaps on each.

    >>> p_count(24, 12)
    504844
    """
    live, dead = (coins + 1) // 2, coins // 2 + 1
    ways = [sum(comb(live, j) * comb(dead, ones - j) for j in range(0, ones + 1, 2)) for ones in range(coins + 2)]
    carries, empty = Counter({0: 1}), squares - coins
    for bit in range(empty.bit_length()):
        carries, before = Counter(), carries
        for carry, count in before.items():
            for ones in range((empty >> bit ^ carry) & 1, coins + 2, 2):
                carries[(carry + ones) // 2] += count * ways[ones]
    return carries[0] - (misere and (not empty or coins % 2 == 0))


def counting_states(squares: int) -> int:
    return squares.bit_length()
