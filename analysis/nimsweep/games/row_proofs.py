"""The rows of the built-in games on two heaps, and the proofs of their periods, in plain Python.

Row y is G(0, y), G(1, y), ... It reads only the rows up to y, so one table of columns serves every row. Each game has a
*state*: some last columns of the rows 0..y, which decide the next column. Row y is proved within a budget just when the
state after that many columns has occurred before.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping

from nimsweep.games import periods
from nimsweep.games.grundy import mex
from nimsweep.games.periods import Period
from nimsweep.games.plain import UNLIMITED, TooLarge
from nimsweep.games.ruleset import Ruleset
from nimsweep.games.vector_subtraction import VectorSubtraction
from nimsweep.games.window_proofs import Cycles
from nimsweep.games.wythoff import Wythoff

Column = tuple[int, ...]  # G(x, 0), G(x, 1), ...


class Rows(ABC):
    """The rows 0..`top` of one game. It gives up with `TooLarge` after about `effort` moves."""

    def __init__(self, game: Ruleset, top: int, misere: bool = False, effort: int = UNLIMITED) -> None:
        self.game = game
        self.top = top
        self.misere = misere
        self._effort = effort
        self._columns: list[Column] = []
        self._cycles: dict[int, Period] = {}

    @abstractmethod
    def _moves_a_position(self) -> int: ...

    @abstractmethod
    def _column(self, x: int) -> Column:
        """Return the next column."""

    @abstractmethod
    def cycles(self, row: int, nim: bool, budget: int) -> Cycles:
        """Return the least periods of a row, if `budget` columns prove them. Without `nim`, outcomes are enough."""

    def _reach(self, columns: int) -> None:
        if columns * (self.top + 1) * self._moves_a_position() > self._effort:
            raise TooLarge
        for x in range(len(self._columns), columns):
            self._columns.append(self._column(x))

    def value(self, x: int, y: int) -> int:
        self._reach(x + 1)
        return self._columns[x][y]

    def values(self, row: int, terms: int) -> list[int]:
        self._reach(terms)
        return [column[row] for column in self._columns[:terms]]

    def cycle(self, row: int) -> Period:
        """Return the period of a row's values, however many columns that takes."""
        if row not in self._cycles:
            found = self.cycles(row, True, UNLIMITED).nim
            assert found
            self._cycles[row] = found
        return self._cycles[row]

    def far_value(self, x: int, y: int) -> int:
        """Return a value from the period of its row, so that x may have any size."""
        cycle = self.cycle(y)
        first = periods.stand_in(x, cycle)
        saltus = self.value(sum(cycle), y) - self.value(cycle.preperiod, y)
        return self.value(first, y) + (x - first) // cycle.period * saltus

    def _period_of_states(self, letter: Callable[[int, Column], Column], window: int, budget: int) -> Period | None:
        """Return the period of the columns, each as `letter` makes it, if a window of them recurs."""

        def letters(columns: int) -> list[Column]:
            self._reach(columns)
            return list(map(letter, range(columns), self._columns))

        return periods.prove(letters, window, budget, UNLIMITED)


class SubtractionRows(Rows):
    """The state is the last m columns, where m is the largest first coordinate of a move, or 1 if that is 0.

    >>> SubtractionRows(VectorSubtraction([(1, 0), (2, 1)]), top=1).cycles(1, nim=True, budget=100).nim
    Period(preperiod=3, period=2)
    """

    game: VectorSubtraction

    def _moves_a_position(self) -> int:
        return len(self.game.moves)

    def _column(self, x: int) -> Column:
        column: list[int] = []
        for y in range(self.top + 1):
            moves = ((a, b) for a, b in self.game.moves if a <= x and b <= y)
            reached = [self._columns[x - a][y - b] if a else column[y - b] for a, b in moves]
            column.append(mex(reached) if reached else int(self.misere))
        return tuple(column)

    def cycles(self, row: int, nim: bool, budget: int) -> Cycles:
        def letter(x: int, column: Column) -> Column:
            return column[: row + 1] if nim else tuple(periods.outcomes(column[: row + 1]))

        whole = self._period_of_states(letter, self.game.window(), budget)
        if not whole:
            return Cycles(None, None)
        values = self.values(row, whole.preperiod + 2 * whole.period)  # they repeat with the states, and perhaps sooner
        outcome = periods.recurrence(periods.outcomes(values), whole.period)
        return Cycles(periods.recurrence(values, whole.period) if nim else None, outcome)


class WythoffRows(Rows):
    """The state is G(x, r) - x over the last 3y + 1 columns of the rows r ≤ y, so the saltus equals the period.

    For x - 2y ≤ G(x, y) ≤ x + y, a bound attributed to Landman (2002). So a value from more than 3y columns back lies
    below x - 2y, and cannot matter. In misère play the bound fails only at (0, 0) and (1, 0), which never recur.

    >>> WythoffRows(Wythoff(), top=4).cycles(4, nim=True, budget=1000).nim
    Period(preperiod=9, period=12)
    """

    def __init__(self, game: Ruleset, top: int, misere: bool = False, effort: int = UNLIMITED) -> None:
        super().__init__(game, top, misere, effort)
        # The values so far in each line, as the bits of a number.
        self._in_row: dict[int, int] = defaultdict(int)
        self._in_diagonal: dict[int, int] = defaultdict(int)

    def _moves_a_position(self) -> int:
        return 3  # one for each line

    def _column(self, x: int) -> Column:
        column = []
        in_column = 0
        for y in range(self.top + 1):
            reached = in_column | self._in_row[y] | self._in_diagonal[x - y]
            least_missing = (reached + 1) & ~reached if x or y else 1 << self.misere
            in_column |= least_missing
            self._in_row[y] |= least_missing
            self._in_diagonal[x - y] |= least_missing
            column.append(least_missing.bit_length() - 1)
        self._in_diagonal.pop(x - self.top)
        return tuple(column)

    def cycles(self, row: int, nim: bool, budget: int) -> Cycles:
        """The values of a row all differ. So its outcomes are proved as soon as its one P-position is found."""
        if not nim:
            first = self.values(row, min(2 * row + 2, budget))
            return Cycles(None, Period(first.index(0) + 1, 1) if 0 in first else None)

        def letter(x: int, column: Column) -> Column:
            return tuple(value - x for value in column[: row + 1])

        whole = self._period_of_states(letter, 3 * row + 1, budget)
        if not whole:
            return Cycles(None, None)
        values = self.values(row, whole.preperiod + 2 * whole.period)
        return Cycles(periods.recurrence([value - x for x, value in enumerate(values)], whole.period), None)


# For one exact class each: a subclass has other rules.
ROWS: Mapping[type[Ruleset], type[Rows]] = {VectorSubtraction: SubtractionRows, Wythoff: WythoffRows}
