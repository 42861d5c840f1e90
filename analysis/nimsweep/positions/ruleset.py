"""What `solve` and `graph` need to know of a game."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from nimsweep.games.nim import nim_sum


class Ruleset(ABC):
    misere = False
    has_values = True  # else `value` only tells P (0) from N

    def read(self, position: Any) -> Any:
        """Check a position as the user gave it."""
        return position

    @abstractmethod
    def options(self, position: Any) -> Iterable[Hashable]: ...

    @abstractmethod
    def value(self, position: Any) -> int: ...

    @abstractmethod
    def reason(self, position: Any) -> str: ...

    def moves_to(self, position: Any, value: int) -> list[Any]:
        """Return the options with this value, each once."""
        return [option for option in dict.fromkeys(self.options(position)) if self.value(option) == value]

    def show(self, position: Any) -> str:
        return ",".join(map(str, position))


def listing(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers)) if len(numbers) <= 12 else f"{numbers[0]}, {numbers[1]}, ..., {numbers[-1]}"


def in_binary(numbers: Sequence[int]) -> str:
    """
    >>> in_binary([3, 4, 5])
    '011 ^ 100 ^ 101 = 010 in binary'
    """
    total, width = nim_sum(numbers), max(numbers, default=0).bit_length()
    if 1 < len(numbers) <= 80 // (width + 3):
        return " ^ ".join(f"{number:0{width}b}" for number in numbers) + f" = {total:0{width}b} in binary"
    return f"{total:b} in binary" if total < 2**64 else str(total)
