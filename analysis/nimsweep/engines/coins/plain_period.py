"""The slow twin of `period.py`: the same theorem, and the same state and budget, by the plain solver."""

from collections.abc import Hashable

from nimsweep.games import periods
from nimsweep.games.periods import Period
from nimsweep.games.plain import Solver
from nimsweep.games.ruleset import Coins
from nimsweep.games.silver_dollar import SilverDollar
from nimsweep.games.welter import Welter


class PlainSequence:
    """The values of a coin game as the last coin moves out."""

    def __init__(self, game: Welter | SilverDollar, fixed: Coins, solver: Solver, effort: int) -> None:
        self._game = game
        self._fixed = fixed
        self._steps = game.moves
        self._solver = solver
        self._effort = effort

    def _value(self, others: Coins, last: int) -> int | None:
        if last in others or (last < others[-1] and not self._game.jumps):
            return None
        return self._solver.value(tuple(sorted((*others, last))))

    def values(self, terms: int) -> list[int]:
        """Return the first values. Term 0 has the last coin just past the fixed ones."""
        return [self._solver.value((*self._fixed, self._fixed[-1] + 1 + term)) for term in range(terms)]

    def cycles(self, budget: int) -> tuple[Period | None, Period | None]:
        """Return the cycles of the values and of the outcomes."""
        if self._steps is None:  # no finite state proves this period; a theorem bounds it
            bound = 2 << self._fixed[-1].bit_length()
            return periods.recurrence(periods.differences(self.values(3 * bound + 4)), bound), Period(0, 1)
        reach = Solver(self._game.options, effort=self._effort)
        reach.value(self._fixed)

        def states(squares: int) -> list[Hashable]:
            """The state is the value for every configuration that the fixed coins can reach."""
            return [tuple(self._value(others, last) for others in reach.values) for last in range(squares)]  # type: ignore[arg-type]

        if not (state := periods.prove(states, self._steps[-1], budget, self._effort)):
            return None, None
        values = self.values(state.preperiod + 2 * state.period)
        outcomes = periods.outcomes(values)
        return periods.recurrence(values, state.period), periods.recurrence(outcomes, state.period)
