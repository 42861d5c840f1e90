"""Sums of positions of several games, and the search of a sum in misère play, where values do not add."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from nimsweep.games.grundy import in_binary, listing, nim_sum
from nimsweep.games.plain import Solver, TooLarge
from nimsweep.inputs import InputError, limits
from nimsweep.positions.analysis import Analysis, SumOfHeaps

Parts = tuple[Any, ...]  # a position of each game


class Sum(Analysis[Parts]):
    """A sum with a position of each of several games."""

    def __init__(self, analyses: Sequence[Analysis[Any]]) -> None:
        super().__init__(None, any(analysis.misere for analysis in analyses), 0)
        self._analyses = analyses
        if cause := next(filter(None, (analysis.not_in_sums for analysis in analyses)), None):
            raise InputError(f"{cause} cannot be part of a sum")

    def read(self, position: Any) -> Parts:
        return tuple(analysis.read(part) for analysis, part in zip(self._analyses, position))

    def options(self, position: Parts) -> Iterator[Parts]:
        for i, analysis in enumerate(self._analyses):
            yield from ((*position[:i], option, *position[i + 1 :]) for option in analysis.options(position[i]))

    def _values(self, position: Parts) -> list[int]:
        return [analysis.value(part) for analysis, part in zip(self._analyses, position)]

    def value(self, position: Parts) -> int:
        return nim_sum(self._values(position))

    def moves_to(self, position: Parts, value: int) -> list[Parts]:
        values = self._values(position)
        change = self.value(position) ^ value
        return [
            (*position[:i], option, *position[i + 1 :])
            for i, analysis in enumerate(self._analyses)
            for option in analysis.moves_to(position[i], values[i] ^ change)
        ]

    def reason(self, position: Parts) -> str:
        values = self._values(position)
        return f"The parts have values {listing(values)}, and their nim-sum is {in_binary(values)}."


class MisereSearch(Analysis[Parts]):
    """The outcome of a sum, from the options of the whole."""

    has_values = False

    def __init__(self, of_sum: Analysis[Parts]) -> None:
        super().__init__(of_sum.game, True, of_sum.max_heaps)
        self._of_sum = of_sum
        self._solver = Solver(lambda parts: map(self._ordered, of_sum.options(parts)), True, limits.MISERE_SUM)

    def _ordered(self, position: Parts) -> Parts:
        """Return the one order of the heaps that is searched, as their order does not matter."""
        return tuple(sorted(position, key=hash)) if isinstance(self._of_sum, SumOfHeaps) else position

    def read(self, position: object) -> Parts:
        return self._of_sum.read(position)

    def options(self, position: Parts) -> Iterable[Parts]:
        return self._of_sum.options(position)

    def value(self, position: Parts) -> int:
        try:
            return min(1, self._solver.value(self._ordered(position)))
        except TooLarge:
            search = f"this sum has more than {limits.MISERE_SUM:,} moves to search"
            raise InputError(f"misère values do not add by XOR, and {search}; take fewer or smaller heaps") from None

    def reason(self, position: Parts) -> str:
        return "Misère values do not add by XOR, so the positions below this sum were searched."

    def show(self, position: Parts) -> str:
        return self._of_sum.show(position)
