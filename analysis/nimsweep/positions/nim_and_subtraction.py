"""Single positions of Nim, Northcott's game and subtraction games, however large."""

from nimsweep.engines.subtraction.heap_values import HeapValues
from nimsweep.games.grundy import nim_sum
from nimsweep.games.nim import Nim
from nimsweep.games.subtraction import Subtraction
from nimsweep.positions.analysis import Heaps, SumOfHeaps


class NimHeaps(SumOfHeaps):
    takes = ()
    game: Nim

    def __init__(self, game: Nim, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self.part = game.part

    def heap_value(self, heap: int) -> int:
        return heap

    def must_search(self, position: Heaps) -> bool:
        return False

    def value(self, position: Heaps) -> int:
        return Nim.value(position, self.misere)

    def moves_to(self, position: Heaps, value: int) -> list[Heaps]:
        changes = [nim_sum(position) ^ value ^ swap for swap in ((0, 1) if self.misere else (0,))]
        options = [
            self._replacing(position, i, heap ^ change)
            for i, heap in enumerate(position)
            for change in changes
            if heap ^ change < heap
        ]
        return [option for option in options if not self.misere or self.value(option) == value]

    def reason(self, position: Heaps) -> str:
        return self.game.explain(position, self.misere)


class SubtractionHeaps(SumOfHeaps):
    takes = ("moves", "max_heaps")
    game: Subtraction

    def __init__(self, game: Subtraction, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._values = HeapValues(game, misere, max_heaps)

    def heap_options(self, heap: int) -> list[int]:
        return sorted(set(self.game.options(heap)))

    def heap_value(self, heap: int) -> int:
        return self._values(heap)

    def reason(self, position: Heaps) -> str:
        words = self._values.reason(position)
        return f"{words}\n{self.explain_the_sum(position)}" if len(position) > 1 else words
