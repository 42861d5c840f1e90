"""The plain path for one position: its value by the mex rule, from the game's options alone."""

import logging
from collections.abc import Iterable
from typing import Any

from nimsweep.engines.rules.one_position import PositionSolver
from nimsweep.games.grundy import in_binary
from nimsweep.games.plain import Options, Solver, Split
from nimsweep.games.ruleset import Coins, Position, Ruleset
from nimsweep.inputs import InputError, numbers, states
from nimsweep.positions.analysis import Analysis, Heaps, SumOfHeaps


class PlainHeaps(SumOfHeaps):
    """Sums of positions of any heap game."""

    def __init__(self, game: Ruleset, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._solver = PositionSolver(game, misere)
        self._has_warned = False

    def in_state(self, position: object, state: object) -> object:
        positions = []
        for heap in super().read(position):
            if not isinstance(start := self._solver.python.start(heap), tuple) or len(start) < 2:
                return super().in_state(position, state)
            positions.append((start[0], *states.read(state, start[1:])))
        return positions

    def read(self, position: object) -> Heaps:
        """Read a sum.

        A heap stands for its `start`. In a list, a tuple is a position as it stands, such as a winning move has.
        """
        if isinstance(position, list | tuple) and position and all(isinstance(part, tuple) for part in position):
            return tuple(position)
        heaps = super().read(position)
        starts = tuple(map(self._solver.python.start, heaps))
        looks_like_one = isinstance(starts[0], tuple) and len(starts[0]) == len(heaps) > 1
        if looks_like_one and isinstance(position, tuple | str) and not self._has_warned:
            self._has_warned = True
            state = ",".join(map(str, heaps[1:]))
            logging.getLogger("nimsweep").warning(
                f"{heaps} is read as the sum of the positions {self.show(starts)}; "
                f"for one position, give the heap {heaps[0]} with --state {state} (in Python, `state=`)"
            )
        return starts

    def value(self, position: Heaps) -> int:
        self._solver.prepare(position)
        return self._solver.value(position[0] if len(position) == 1 else Split(*position))

    def heap_options(self, heap: Position) -> list[Position]:
        return self._solver.python.options(heap)

    def heap_value(self, heap: Position) -> int:
        return self._solver.value(heap)

    def reason(self, position: Heaps) -> str:
        return self.explain_the_sum(position) if len(position) > 1 else super().reason(position)


class PlainCoins(Analysis[Coins]):
    """Positions of any coin game."""

    has_coins = True

    def __init__(self, game: Ruleset, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._solver = PositionSolver(game, misere)

    def read(self, position: object) -> Coins:
        return numbers.coins(position)

    def options(self, position: Coins) -> list[Coins]:
        return sorted(self._solver.python.options(position))  # type: ignore[arg-type]

    def value(self, position: Coins) -> int:
        return self._solver.value(position)


class OfFunction(Analysis[Position]):
    """A game that is only a function from a position to its options. Its positions stay as they are given."""

    takes = ()

    def __init__(self, game: Options, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._solver = Solver(game, misere)

    def read(self, position: Any) -> Position:
        return position  # type: ignore[no-any-return]

    def options(self, position: Position) -> Iterable[Position]:
        if not isinstance(position, Split):
            return self.game(position)  # type: ignore[no-any-return]
        parts = position.parts
        return (
            Split(*parts[:i], *(option.parts if isinstance(option, Split) else [option]), *parts[i + 1 :])
            for i, part in enumerate(parts)
            for option in self.options(part)
        )

    def value(self, position: Position) -> int:
        try:
            return self._solver.value(position)
        except TypeError as error:
            if "unhashable" in str(error):
                raise InputError(f"positions must be hashable, such as numbers and tuples ({error})") from error
            raise

    def reason(self, position: Position) -> str:
        if isinstance(position, Split):
            return f"The nim-sum of the parts is {in_binary(list(map(self.value, position.parts)))}."
        return super().reason(position)

    def show(self, position: Position) -> str:
        if isinstance(position, Split):
            return " + ".join(map(self.show, position.parts)) or "(none)"
        return str(position)
