"""What the coin games share. A position is its occupied squares, ascending, and squares count from 0."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

Coins = tuple[int, ...]
Steps = Sequence[int] | None  # the allowed lengths of a move; None allows any


def moved(coins: Coins, index: int, square: int) -> Coins:
    return tuple(sorted((*coins[:index], square, *coins[index + 1 :])))


def landings(square: int, lowest: int, steps: Steps) -> Iterable[int]:
    """Return the squares, down to `lowest`, that a coin can step to."""
    return range(lowest, square) if steps is None else [square - s for s in steps if square - s >= lowest]


class CoinGame(Protocol):
    """A module with the rules of a coin game, and its formulas for any step."""

    @property
    def JUMPS(self) -> bool: ...

    def options(self, coins: Coins, steps: Steps = None) -> Iterator[Coins]: ...

    def value(self, coins: Coins, misere: bool = False) -> int: ...

    def moves_to(self, coins: Coins, target: int = 0, misere: bool = False) -> list[Coins]:
        """Return the options with this value."""

    def p_count(self, squares: int, coins: int, misere: bool = False) -> int: ...

    def counting_states(self, squares: int) -> int:
        """Return about how many states `p_count` goes through, for an estimate of its cost."""

    def moving_out(self, fixed: Coins, last: Any) -> Any:
        """Return the normal value with one more coin on `last`, a square or an array of squares."""

    def repeat(self, fixed: Coins) -> int:
        """Return a power of two Q such that moving the last coin out by Q adds Q to the normal value."""
