"""The value of any heap of a subtraction game, however large."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from nimsweep.games import periods
from nimsweep.games.periods import Period
from nimsweep.games.plain import TooLarge
from nimsweep.games.subtraction import Subtraction
from nimsweep.inputs import InputError
from nimsweep.kernels.compiling import PLAIN_EFFORT

if TYPE_CHECKING:
    from nimsweep.batch import Array


class HeapValues:
    """A function from a heap to its value, which computes values until it has the heap or a period."""

    def __init__(self, game: Subtraction, misere: bool, max_heaps: int) -> None:
        self._game = game
        self._moves = game.moves
        self._misere = misere
        self._budget = max_heaps
        self._values: list[int] | Array = []
        self._cycle: Period | None = None

    def __call__(self, heap: int) -> int:
        if heap >= len(self._values) and not self._cycle:
            self._compute_up_to(heap)
        return int(self._values[periods.stand_in(heap, self._cycle)])

    def _compute_up_to(self, heap: int) -> None:
        plain = partial(self._game.values, misere=self._misere)
        effort = PLAIN_EFFORT // len(self._moves)
        with suppress(TooLarge):
            terms = min(heap + 1, effort // 8 if heap < effort else effort)
            self._cycle = periods.prove(plain, self._moves[-1], self._budget, terms)
        if self._cycle or heap < effort:
            self._values = plain(sum(self._cycle) if self._cycle else heap + 1)
        else:
            self._compute_by_kernel(heap)

    def _compute_by_kernel(self, heap: int) -> None:
        import numpy as np

        from nimsweep.engines.subtraction import finite_sets
        from nimsweep.inputs import memory
        from nimsweep.kernels.lazy import cycles, streams
        from nimsweep.kernels.records import Rules

        moves = np.array(self._moves, np.int32)
        rules = Rules(True, self._game.rule == "sink", self._misere)
        if cycle := finite_sets.search(moves, rules, min(self._budget, heap)):
            self._cycle = Period(cycle.preperiod, cycle.period)
        elif heap >= self._budget:
            raise InputError(f"no period was proved within {self._budget:,} heaps; raise --max-heaps")
        count = sum(self._cycle) if self._cycle else heap + 1
        memory.require(2 * count, f"holding {count:,} values")
        self._values = cycles.Reader(streams.blocks(moves, rules)).read(count)

    def reason(self, heaps: Sequence[int]) -> str:
        return periods.explain(self._cycle, heaps)
