"""The sequence of any game: its terms, and the proof of its period from a window.

Each position is a heap and a state. The window promises that no move lowers the heap by more than it, and that from
that heap on the options move along with the heap. Then the values of all states at one heap are a function of those at
the `window` heaps before, so a window of them that recurs proves a period.
The promise is checked on every heap that is computed.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from operator import add
from typing import Any, NamedTuple, SupportsIndex

from nimsweep.games import periods
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.periods import Period
from nimsweep.games.plain import UNLIMITED
from nimsweep.games.ruleset import Coins, Position
from nimsweep.inputs import InputError, excerpt, limits

# The promise is also tried where the proof may never look: on this many heaps past the window, and around the next
# multiple of each round number. The last of those is a multiple of 1 to 16.
NEAR_HEAPS = 256
ROUND_NUMBERS = (1000, 2**16, 720_720)


class Place(NamedTuple):
    heap: int
    state: Hashable


class HeapSequence:
    """Term n is `start(n)`. A position is a heap, or a tuple that begins with one."""

    fixed: Coins = ()

    def __init__(self, solver: GuardedSolver, progress: Callable[[int], None] | None = None) -> None:
        """`progress` is told of each heap that is computed."""
        self.solver = solver
        self.progress = progress or (lambda heaps: None)

    def start(self, term: int) -> Position:
        return self.solver.start(term)

    def place(self, position: Position) -> Place | None:
        heap, state = (position[0], position[1:]) if isinstance(position, tuple) and position else (position, None)
        return Place(int(heap), state) if isinstance(heap, int | SupportsIndex) else None

    def position(self, heap: int, state: Hashable) -> Position:
        return self._make((heap, *state)) if isinstance(state, tuple) else heap

    @cached_property
    def _make(self) -> Callable[[tuple[Hashable, ...]], Position]:
        """Rules that start from a named tuple are given named tuples."""
        return getattr(self.start(0), "_make", tuple)

    def positions(self, heaps: Iterable[int], states: list[Any]) -> list[Position]:
        """Return `position` of each heap and state, in bulk."""
        if None in states:
            return list(map(self.position, heaps, states))
        return list(map(add, zip(heaps), states))

    def values(self, terms: int) -> list[int]:
        values = []
        for term in range(terms):
            values.append(self.solver.solve(self.start(term)).value)
            self.progress(1)
        return values


class CoinSequence(HeapSequence):
    """Term 0 has the last coin just past the fixed ones. The heap is that coin's term, and the state is the others."""

    def __init__(self, solver: GuardedSolver, fixed: Coins, progress: Callable[[int], None] | None = None) -> None:
        super().__init__(solver, progress)
        self.fixed, self._first = fixed, fixed[-1] + 1

    def start(self, term: int) -> Position:
        return (*self.fixed, self._first + term)

    def place(self, position: Position) -> Place | None:
        if isinstance(position, tuple) and position and (len(position) == 1 or position[-2] < self._first):
            return Place(position[-1] - self._first, position[:-1])
        return None

    def position(self, heap: int, state: Hashable) -> Position:
        assert isinstance(state, tuple)
        return (*state, self._first + heap)

    def positions(self, heaps: Iterable[int], states: list[Any]) -> list[Position]:
        return list(map(add, states, zip(map(self._first.__add__, heaps))))


class RowSequence(HeapSequence):
    """Term n is the position (n, row) of a game on two heaps."""

    def __init__(self, solver: GuardedSolver, row: int, progress: Callable[[int], None] | None = None) -> None:
        super().__init__(solver, progress)
        self.row = row

    def start(self, term: int) -> Position:
        return term, self.row


class Cycles(NamedTuple):
    nim: Period | None
    outcome: Period | None


class WindowProof:
    def __init__(self, sequence: HeapSequence, window: int, nim: bool) -> None:
        self._sequence, self._solver, self._nim = sequence, sequence.solver, nim
        self._window = window
        self._terms: list[int] = []
        self._columns: list[int] = []  # for each heap, a number that stands for the values of all states
        self._numbers: dict[tuple[int, ...], int] = {}
        first = sequence.place(sequence.start(window))
        if not first or first.heap != window:
            raise self._false(f"start({window}) is not the heap {window}, or a tuple that begins with it")
        self._start_state = first.state
        self._moves: dict[Hashable, set[Place]] = {}  # for each state: how far the heap falls, and the new state
        self._listed: dict[Hashable, tuple[list[int], list[Hashable]]] = {}  # the same, as the rules list them
        self._find_states()

    def _false(self, cause: str) -> InputError:
        return self._solver.error(f"the window {self._window} is false: {cause}", "window")

    def _moves_from(self, heap: int, position: Position, options: list[Position]) -> set[Place]:
        moves = set()
        for option in options:
            place = self._sequence.place(option)
            if not place:
                raise self._false(
                    f"{excerpt(position)} has the option {excerpt(option)}, which is not one heap and a state"
                )
            if not 0 <= heap - place.heap <= self._window:
                raise self._false(f"{excerpt(position)} has the option {excerpt(option)}, which lies outside it")
            moves.add(Place(heap - place.heap, place.state))
        return moves

    def _find_states(self) -> None:
        pending = [self._start_state]
        while pending:
            if (state := pending.pop()) not in self._moves:
                position = self._sequence.position(self._window, state)
                options = self._solver.options(position)
                self._moves[state] = self._moves_from(self._window, position, options)
                places = list(filter(None, map(self._sequence.place, options)))
                self._listed[state] = [self._window - place.heap for place in places], [place.state for place in places]
                pending += [move.state for move in self._moves[state]]
                if len(self._moves) > limits.PLAIN_STATES:
                    raise self._false(
                        f"there are more than {limits.PLAIN_STATES:,} states, such as {excerpt(position)}"
                    )

    def _check(self, heap: int, state: Hashable, options: list[Position]) -> None:
        position = self._sequence.position(heap, state)
        falls, states = self._listed[state]
        in_the_same_order = options == self._sequence.positions(map(heap.__sub__, falls), states)
        if not in_the_same_order and self._moves_from(heap, position, options) != self._moves[state]:
            first = self._sequence.position(self._window, state)
            raise self._false(f"the options of {excerpt(position)} are not those of {excerpt(first)} moved along")
        if state == self._start_state and self._sequence.start(heap) != position:
            raise self._false(f"start({heap}) is not {excerpt(position)}")

    def _add_heap(self) -> None:
        heap, column = len(self._terms), []
        for state in self._moves:
            solved = self._solver.solve(self._sequence.position(heap, state))
            if heap > self._window:
                self._check(heap, state, solved.options)
                self._solver.values.pop(self._sequence.position(heap - self._window - 1, state), None)
            column.append(solved.value if self._nim else min(solved.value, 1))
        self._terms.append(self._solver.value(self._sequence.start(heap)))
        self._columns.append(self._numbers.setdefault(tuple(column), len(self._numbers)))
        if len(self._numbers) > limits.PLAIN_STATES:
            raise self._solver.error(f"the states take more than {limits.PLAIN_STATES:,} different lists of values")

    def _check_further_heaps(self) -> None:
        near = range(max(len(self._terms), self._window), self._window + NEAR_HEAPS)
        multiples = [(self._window // number + 1) * number for number in ROUND_NUMBERS]
        for heap in [*near, *(multiple + step for multiple in multiples for step in (-1, 0, 1))]:
            for state in self._moves:
                self._check(heap, state, self._solver.options(self._sequence.position(heap, state)))

    def values(self, terms: int) -> list[int]:
        while len(self._terms) < terms:
            self._add_heap()
            self._sequence.progress(1)
        return self._terms[:terms]

    def cycles(self, budget: int) -> Cycles:
        """Return the least periods, if a window of every state recurs within `budget` heaps."""

        def columns(heaps: int) -> list[int]:
            self.values(heaps)
            return self._columns[:heaps]

        whole = periods.prove(columns, max(self._window, 1), budget, UNLIMITED)
        if not whole:
            return Cycles(None, None)
        self._check_further_heaps()
        # The terms repeat with the states, and perhaps sooner.
        values = self.values(max(whole.preperiod, self._window) + 2 * whole.period)
        outcome = periods.recurrence(periods.outcomes(values), whole.period)
        return Cycles(periods.recurrence(values, whole.period) if self._nim else None, outcome)
