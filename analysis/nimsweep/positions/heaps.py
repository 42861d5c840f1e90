"""Games on heaps: Nim, Northcott's game and subtraction games."""

from collections.abc import Iterable, Iterator
from typing import Any

from nimsweep.games import subtraction
from nimsweep.games.nim import nim_sum
from nimsweep.inputs import InputError, choice, numbers
from nimsweep.positions.heap_values import HeapValues
from nimsweep.positions.ruleset import Ruleset, in_binary, listing

Heaps = tuple[int, ...]


def _with(heaps: Heaps, index: int, heap: int) -> Heaps:
    return (*heaps[:index], heap, *heaps[index + 1 :])


class Nim(Ruleset):
    noun = "heap"

    def __init__(self, misere: bool = False) -> None:
        self.misere = misere

    def read(self, position: Any) -> Heaps:
        heaps = tuple(numbers.numbers(position))
        if not heaps:
            raise InputError(f"the position is empty; give at least one {self.noun}")
        if min(heaps) < 0:
            raise InputError(f"a {self.noun} cannot be negative, as {min(heaps)} is")
        return heaps

    def heap_options(self, heap: int) -> Iterable[int]:
        return range(heap)

    def options(self, position: Heaps) -> Iterator[Heaps]:
        for i, heap in enumerate(position):
            yield from (_with(position, i, option) for option in self.heap_options(heap))

    def value(self, position: Heaps) -> int:
        return nim_sum(position) ^ (self.misere and max(position) <= 1)

    def moves_to(self, position: Heaps, value: int) -> list[Heaps]:
        changes = [nim_sum(position) ^ value ^ swap for swap in range(1 + self.misere)]
        options = (_with(position, i, heap ^ c) for i, heap in enumerate(position) for c in changes if heap ^ c < heap)
        return [option for option in options if not self.misere or self.value(option) == value]

    def reason(self, position: Heaps) -> str:
        words = f"The nim-sum of the {self.noun}s is {in_binary(position)}."
        return words + " In misère play 0 and 1 swap once no heap exceeds 1." * self.misere


class Northcott(Nim):
    """Widening a gap can always be undone, so only narrowing moves count."""

    noun = "gap"

    def __init__(self) -> None:
        super().__init__()


class Subtraction(Nim):
    def __init__(self, moves: Any = None, rule: str = "wall", misere: bool = False, max_heaps: Any = None) -> None:
        if moves is None:
            raise InputError("a subtraction game needs its moves, as in --moves 1,3,7")
        super().__init__(misere)
        self.moves, self.sink = numbers.moves(moves), choice("rule", rule, ("wall", "sink")) == "sink"
        self.heap_value = HeapValues(self.moves, self.sink, misere, max_heaps)

    def read(self, position: Any) -> Heaps:
        heaps = super().read(position)
        if self.misere and len(heaps) > 1:
            raise InputError("misère values do not add by XOR, so a misère sum of heaps is not solved; give one heap")
        self.heap_value(max(heaps))
        return heaps

    def heap_options(self, heap: int) -> Iterable[int]:
        return sorted(set(subtraction.options(heap, self.moves, self.sink)))

    def value(self, position: Heaps) -> int:
        return nim_sum(map(self.heap_value, position))

    def moves_to(self, position: Heaps, value: int) -> list[Heaps]:
        change = self.value(position) ^ value
        return [
            _with(position, i, option)
            for i, heap in enumerate(position)
            for option in self.heap_options(heap)
            if self.heap_value(option) == self.heap_value(heap) ^ change
        ]

    def reason(self, position: Heaps) -> str:
        values = list(map(self.heap_value, position))
        summed = f"\nThe heaps have values {listing(values)}, and their nim-sum is {in_binary(values)}."
        return self.heap_value.reason(position) + summed * (len(position) > 1)
