"""Sums of heaps of an all-but subtraction game. Its values have a period and a saltus, so a heap may be of any size."""

from collections.abc import Iterator
from contextlib import suppress

from nimsweep.games import periods
from nimsweep.games.periods import Pattern
from nimsweep.games.plain import Solver, TooLarge
from nimsweep.games.subtraction import AllBut
from nimsweep.inputs import InputError
from nimsweep.kernels.compiling import PLAIN_EFFORT
from nimsweep.positions.analysis import Heaps, SumOfHeaps


class AllButHeaps(SumOfHeaps):
    takes = ("moves", "max_heaps")
    game: AllBut

    def __init__(self, game: AllBut, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._values: list[int] = []  # with a pattern, of its preperiod and one period
        self._pattern: Pattern | None = None

    def _compute_up_to(self, heap: int) -> None:
        with suppress(TooLarge):
            self._values = list(map(Solver(self.game.options, self.misere, PLAIN_EFFORT).value, range(heap + 1)))
            return
        self._compute_by_kernel(heap)

    def _compute_by_kernel(self, heap: int) -> None:
        import numpy as np

        from nimsweep.batch import Lists
        from nimsweep.engines.subtraction import cofinite_sets
        from nimsweep.inputs import memory
        from nimsweep.kernels.lazy import cycles
        from nimsweep.kernels.records import Rules

        rules = Rules(True, self.game.rule == "sink", self.misere)
        found = cofinite_sets.prove(Lists.of([self.game.moves]), rules, min(self.max_heaps, heap))
        if found.period[0]:
            self._pattern = Pattern(int(found.preperiod[0]), int(found.period[0]), int(found.saltus[0]))
        elif heap >= self.max_heaps:
            raise InputError(f"no period was proved within {self.max_heaps:,} heaps; raise --max-heaps")
        count = self._pattern.preperiod + self._pattern.period if self._pattern else heap + 1
        memory.require(48 * count, f"holding {count:,} values")
        blocks = cofinite_sets.blocks(np.array(self.game.moves, np.int32), rules)
        self._values = cycles.Reader(blocks).read(count).tolist()

    def heap_value(self, heap: int) -> int:
        if heap >= len(self._values) and not self._pattern:
            self._compute_up_to(heap)
        if heap < len(self._values) or not self._pattern:
            return self._values[heap]
        turns, place = divmod(heap - self._pattern.preperiod, self._pattern.period)
        return self._values[self._pattern.preperiod + place] + turns * self._pattern.saltus

    def _heaps_with_value(self, value: int) -> Iterator[int]:
        """Yield the heaps with this value.

        The saltus is positive, so each place in the period has the value at most once.
        """
        for heap, first in enumerate(self._values):
            if first == value:
                yield heap
            elif self._pattern and heap >= self._pattern.preperiod and first < value:
                turns, rest = divmod(value - first, self._pattern.saltus)
                if not rest:
                    yield heap + turns * self._pattern.period

    def options_with_value(self, heap: int, value: int) -> list[int]:
        return sorted(option for option in self._heaps_with_value(value) if self.game.allows(heap, option))

    def reason(self, position: Heaps) -> str:
        words = periods.explain(None, position)
        if self._pattern:
            preperiod, period, saltus = self._pattern
            words = f"The values have period {period} and gain {saltus} in each period, from heap {preperiod} on."
        return f"{words}\n{self.explain_the_sum(position)}" if len(position) > 1 else words
