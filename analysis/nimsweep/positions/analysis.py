"""What every analysis of single positions offers, for `solve` and `graph`. Nothing heavy is imported."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from nimsweep.games.grundy import LISTED, in_binary, listing, mex, nim_sum
from nimsweep.games.plain import parts_of
from nimsweep.games.ruleset import Position
from nimsweep.inputs import InputError, numbers

P = TypeVar("P")
Heaps = tuple[Any, ...]  # a sum: each part is a heap, or another position of a heap game


class Analysis(ABC, Generic[P]):
    """Reads the positions of one game, and gives each one's value, its moves and the reason for the answer."""

    takes: ClassVar[tuple[str, ...]] = ("moves",)  # of the options `moves`, `code` and `max_heaps`
    example_moves: ClassVar[str] = "1,3,7"
    default_budget: ClassVar[int] = 10**8
    has_values: ClassVar[bool] = True  # else `value` only tells P (0) from N
    has_coins: ClassVar[bool] = False  # so that its positions can be written as Young diagrams
    not_in_sums: ClassVar[str] = ""  # why its positions cannot be added, in words that "cannot" follows
    solves_misere: ClassVar[bool] = True  # else the plain path of its kind does

    def __init__(self, game: Any, misere: bool, max_heaps: int) -> None:
        self.game = game
        self.misere = misere
        self.max_heaps = max_heaps

    @staticmethod
    def read_options(given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the attributes of the game that come from options which only this analysis takes."""
        return {}

    @abstractmethod
    def read(self, position: object) -> P:
        """Check a position as the user gave it."""

    def in_state(self, position: object, state: object) -> object:
        """Return the heaps of a position, each in this state, as `read` takes them."""
        raise InputError("only a HeapGame whose `start` returns a tuple has states; leave out `state`")

    def suited_to(self, position: P) -> "Analysis[Any]":
        """Return the analysis of a position that has been read, where its form or its size calls for another."""
        return self

    @abstractmethod
    def options(self, position: P) -> Iterable[P]: ...

    @abstractmethod
    def value(self, position: P) -> int: ...

    def must_search(self, position: P) -> bool:
        """Return whether this is a misère sum that has no formula. Then only its options can be asked for."""
        return False

    def removes_hooks(self) -> bool:
        """Return whether the value of a Young diagram follows from its hook lengths."""
        return False

    def drawn(self, position: P) -> P:
        """Return the one form in which a graph shows a position that can be written in several."""
        return position

    def moves_to(self, position: P, value: int) -> list[P]:
        """Return the options with this value, each once."""
        return [option for option in dict.fromkeys(self.options(position)) if self.value(option) == value]

    def reason(self, position: P) -> str:
        """Say in a sentence or two why the position has its value."""
        values = sorted(set(map(self.value, self.options(position))))
        if not values:
            return "There is no move."
        if len(values) > LISTED:  # dots would hide the gap
            return f"The options have {len(values):,} different values, and the least that is missing is {mex(values)}."
        return f"The options have the values {listing(values)}. The least that is missing, their mex, is {mex(values)}."

    def show(self, position: P) -> str:
        """Write a position as the commands print it."""
        return (",".join(map(str, position)) or "(none)") if isinstance(position, tuple) else str(position)

    def show_move(self, before: Any, after: Any) -> str:
        """Say which heap or coin moved, what became of it, and what a short position then is."""
        gone, come = Counter(before) - Counter(after), Counter(after) - Counter(before)
        change = " -> ".join(" + ".join(map(str, parts.elements())) or "nothing" for parts in (gone, come))
        return f"{change}, leaving {self.show(after)}" if 1 < len(after) <= 20 else change


class SumOfHeaps(Analysis[Heaps]):
    """Positions that are sums of heaps.

    A move changes one heap, and a split heap is listed as its parts, in its place.
    """

    part = "heap"

    def heap_options(self, heap: Any) -> Iterable[Position]:
        return self.game.options(heap)  # type: ignore[no-any-return]

    @abstractmethod
    def heap_value(self, heap: Any) -> int: ...

    def options_with_value(self, heap: Any, value: int) -> Iterable[Position]:
        return (option for option in self.heap_options(heap) if self.heap_value(option) == value)

    def read(self, position: object) -> Heaps:
        heaps = tuple(numbers.numbers(position))
        if not heaps:
            raise InputError(f"the position is empty; give at least one {self.part}")
        if min(heaps) < 0:
            raise InputError(f"a {self.part} cannot be negative, as {min(heaps)} is")
        return heaps

    def must_search(self, position: Heaps) -> bool:
        return self.misere and len(position) > 1

    def _replacing(self, position: Heaps, index: int, option: Position) -> Heaps:
        return (*position[:index], *parts_of([option]), *position[index + 1 :])

    def options(self, position: Heaps) -> Iterator[Heaps]:
        for i, heap in enumerate(position):
            yield from (self._replacing(position, i, option) for option in self.heap_options(heap))

    def value(self, position: Heaps) -> int:
        largest_first = sorted(position, reverse=True)  # the other values are found on the way to its value
        return nim_sum(map(self.heap_value, largest_first))

    def moves_to(self, position: Heaps, value: int) -> list[Heaps]:
        change = self.value(position) ^ value
        options = (
            self._replacing(position, i, option)
            for i, heap in enumerate(position)
            for option in self.options_with_value(heap, self.heap_value(heap) ^ change)
        )
        return list(dict.fromkeys(options))

    def explain_the_sum(self, position: Heaps) -> str:
        values = list(map(self.heap_value, position))
        return f"The heaps have values {listing(values)}, and their nim-sum is {in_binary(values)}."
