"""Sums of heaps of an octal game. Once the period is proved, a heap may be of any size."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from nimsweep.games import periods
from nimsweep.games.grundy import nim_sum
from nimsweep.games.octal import TWO_HEAPS, Octal, read_code
from nimsweep.games.periods import Period
from nimsweep.games.plain import Split, TooLarge
from nimsweep.inputs import InputError, limits
from nimsweep.kernels.compiling import PLAIN_EFFORT
from nimsweep.positions.analysis import Heaps, SumOfHeaps

if TYPE_CHECKING:
    from nimsweep.batch import Array


class OctalHeaps(SumOfHeaps):
    takes = ("code", "max_heaps")
    default_budget = 200_000  # a few seconds for the slowest games
    solves_misere = False  # as it adds the values of the parts of a split
    game: Octal

    @staticmethod
    def read_options(given: Mapping[str, Any]) -> dict[str, Any]:
        if "code" not in given:
            raise InputError("an octal game needs its code, as in --code 0.77")
        return {"code": read_code(given["code"])}

    def __init__(self, game: Octal, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._values: list[int] | Array = []
        self._cycle: Period | None = None

    def _compute_up_to(self, heap: int) -> None:
        heaps = min(heap + 1, self.max_heaps)
        with suppress(TooLarge):
            self._cycle, self._values = self.game.prove(heaps, PLAIN_EFFORT)
        if not self._cycle and len(self._values) < heaps:
            from nimsweep.engines.octal import octal_search
            from nimsweep.inputs import memory

            memory.require(*octal_search.memory_for(heaps))
            self._values, self._cycle = octal_search.search(self.game, heaps)
        if not self._cycle and heap >= heaps:
            raise InputError(f"no period was proved within {heaps:,} heaps; raise --max-heaps")

    def drawn(self, position: Heaps) -> Heaps:
        return tuple(sorted(filter(None, position))) or (0,)

    def _largest_listed_part(self, heap: int) -> int | None:
        """Return a bound on the smaller part of the splits that are listed, or None if all are.

        A split with a larger part has the value of one with a period less.
        """
        if self._cycle and heap > limits.SPLIT_HEAP and self.game.places(TWO_HEAPS):
            return sum(self._cycle)
        return None

    def options_with_value(self, heap: int, value: int) -> Iterator[int | Split]:
        listed = self.game.options(heap, self._largest_listed_part(heap))
        return (option for option in listed if self.heap_value(option) == value)

    def heap_value(self, heap: int | Split) -> int:
        if isinstance(heap, Split):
            return nim_sum(map(self.heap_value, heap.parts))  # type: ignore[arg-type]
        if heap >= len(self._values) and not self._cycle:
            self._compute_up_to(heap)
        return int(self._values[periods.stand_in(heap, self._cycle)])

    def reason(self, position: Heaps) -> str:
        lines = [periods.explain(self._cycle, position)]
        if len(position) > 1:
            lines.append(self.explain_the_sum(position))
        if self._cycle and self.value(position) and (part := self._largest_listed_part(max(position))):
            lines.append(
                f"Splits of a heap above {limits.SPLIT_HEAP:,} are listed with the smaller part up to {part:,}. "
                f"The others that win differ from these by multiples of {self._cycle.period:,}."
            )
        return "\n".join(lines)
