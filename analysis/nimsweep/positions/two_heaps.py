"""Large positions of the built-in games on several heaps: from the period of a row, or from Wythoff's formula."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from math import prod
from typing import Any

from nimsweep.games import wythoff
from nimsweep.games.plain import TooLarge
from nimsweep.games.row_proofs import Rows, SubtractionRows, WythoffRows
from nimsweep.games.ruleset import VectorGame
from nimsweep.games.vector_subtraction import VectorSubtraction
from nimsweep.inputs import excerpt, limits
from nimsweep.inputs.vectors import Vector
from nimsweep.positions.analysis import Analysis
from nimsweep.positions.vectors import PlainVectors

_FAR = 5000  # from this heap on, the period of its row is looked for
_EFFORT = 10**7  # moves, in that search
_BYTES_A_POSITION = 4  # at least
_BY_THE_MEX_RULE = "The value comes from the mex rule: it is the least that no move leads to."


def _by_its_period(rows: Rows, position: Vector) -> str:
    """Say how the value follows from the period of a row."""
    row = min(position)
    cycle = rows.cycle(row)
    saltus = rows.value(sum(cycle), row) - rows.value(cycle.preperiod, row)
    growth = f" and gain {saltus:,} in each period," if saltus else ""
    reason = f"With the smaller heap at {row}, the values have period {cycle.period:,}{growth}"
    return f"{reason} from heap {cycle.preperiod:,} on."


def _least_reached(position: Vector, moves: Sequence[Vector]) -> int:
    """Return a lower bound on the number of positions that play can reach.

    Of k independent moves, each may be made up to a k-th of the times that it fits, and no two choices end alike.

    >>> _least_reached((100, 100), [(1, 0), (2, 0), (0, 5)])
    561
    """
    import numpy as np

    fits = {move: min(heap // taken for heap, taken in zip(position, move) if taken) for move in moves}
    independent: list[Vector] = []
    least = 1
    for move in sorted(moves, key=lambda move: -fits[move]):
        if np.linalg.matrix_rank(np.array([*independent, move])) > len(independent):
            independent.append(move)
            least = max(least, prod(fits[chosen] // len(independent) + 1 for chosen in independent))
    return least


class SubtractionVectors(PlainVectors):
    """On two heaps, one may have any size if the other is small."""

    def for_heaps(self, position: Vector) -> Analysis[Vector]:
        if max(position) >= _FAR:
            from nimsweep.inputs import memory

            if len(position) == 2:
                with suppress(TooLarge):
                    return _AlongARow(self.game, self.misere, position)
            needed = _BYTES_A_POSITION * _least_reached(position, self.game.moves)
            memory.require(needed, f"holding the values of even some positions below {excerpt(position)}")
        return super().for_heaps(position)


class _AlongARow(PlainVectors):
    """The positions below one whose larger heap runs along a row with a period. Making it may raise `TooLarge`."""

    def __init__(self, game: VectorGame, misere: bool, position: Vector) -> None:
        super().__init__(game, misere, 0)
        self._order = 1 if position[0] >= position[1] else -1  # which puts the larger heap first
        turned = VectorSubtraction(sorted(move[:: self._order] for move in game.moves))
        self._rows = SubtractionRows(turned, min(position), misere, _EFFORT)
        self._rows.cycle(min(position))

    def value(self, position: Vector) -> int:
        return self._rows.far_value(*position[:: self._order])

    def reason(self, position: Vector) -> str:
        return _by_its_period(self._rows, position)


class WythoffHeaps(PlainVectors):
    """Outcomes and winning moves come from the formula. Values come from a table, or from the period of a low row."""

    takes = ()

    @staticmethod
    def read_options(given: Mapping[str, Any]) -> dict[str, Any]:
        return {}

    def __init__(self, game: VectorGame, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._up_to = cache(partial(_WythoffValues, game, misere))

    def for_heaps(self, position: Vector) -> Analysis[Vector]:
        if min(position) <= limits.WYTHOFF_ROW:
            return self._up_to(min(position))
        if (position[0] + 1) * (position[1] + 1) <= limits.WYTHOFF_TABLE:
            return self._up_to(2 ** min(position).bit_length() - 1)  # so that few tables serve many positions
        return _WythoffOutcomes(self.game, self.misere, 0)


class _WythoffOutcomes(PlainVectors):
    has_values = False
    not_in_sums = "no formula is known for the values of Wythoff's game, so a position this large"

    def options(self, position: Vector) -> Iterable[Vector]:
        return self.game.options(position)  # type: ignore[no-any-return]

    def value(self, position: Vector) -> int:
        return int(not wythoff.is_p_position(position, self.misere))

    def moves_to(self, position: Vector, value: int) -> list[Vector]:
        return wythoff.winning_moves(position, self.misere)

    def _by_the_formula(self, position: Vector) -> str:
        difference = abs(position[0] - position[1])
        exception = ", except that in misère play (0, 1) and (2, 2) replace (0, 0) and (1, 2)" if self.misere else ""
        pair = self.show(wythoff.pair(difference, self.misere))
        return (
            f"The P-positions are (⌊φn⌋, ⌊φn⌋ + n) and their mirrors{exception}. "
            f"Where the heaps differ by {difference}, that is {pair}."
        )

    def reason(self, position: Vector) -> str:
        return f"{self._by_the_formula(position)} No formula is known for the values."


class _WythoffValues(_WythoffOutcomes):
    """The positions whose smaller heap is at most `top`."""

    has_values = True
    not_in_sums = ""

    def __init__(self, game: VectorGame, misere: bool, top: int) -> None:
        super().__init__(game, misere, 0)
        self._rows = WythoffRows(game, top, misere)

    def _is_far(self, position: Vector) -> bool:
        return max(position) >= _FAR and self._rows.top <= limits.WYTHOFF_ROW

    def value(self, position: Vector) -> int:
        find = self._rows.far_value if self._is_far(position) else self._rows.value
        return find(max(position), min(position))

    def moves_to(self, position: Vector, value: int) -> list[Vector]:
        """A value lies between x - 2y and x + y, so few of the moves in the larger heap x can lead to it."""
        if not value:
            return super().moves_to(position, value)
        x, y = max(position), min(position)
        along = [(heap, y) for heap in range(max(0, value - y - 1), min(x, value + 2 * y + 2))]
        options = [*along, *((x - diagonal * k, y - k) for k in range(1, y + 1) for diagonal in (0, 1))]
        order = 1 if position[0] >= position[1] else -1
        return sorted(option[::order] for option in options if self.value(option) == value)

    def reason(self, position: Vector) -> str:
        values = _by_its_period(self._rows, position) if self._is_far(position) else _BY_THE_MEX_RULE
        return f"{self._by_the_formula(position)} {values}"
