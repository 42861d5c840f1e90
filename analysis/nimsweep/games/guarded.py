"""The plain solver for rules that nobody has checked. Each fault in them is one line, with their file and line."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from math import inf
from typing import Any, NamedTuple, SupportsIndex

from nimsweep.games.plain import UNLIMITED, Solver, TooLarge, Visit, parts_of
from nimsweep.games.plugins import definition, fault_line, file_of
from nimsweep.games.ruleset import CoinGame, HeapGame, Position, Ruleset, VectorGame, parameters_of
from nimsweep.inputs import InputError, activity, excerpt, limits, numbers, shortened, vectors

_OPTIONS_BETWEEN_LOOKS = 1 << 18  # at the memory in use
_OPTIONS_LIKE_A_POSITION = 16  # in the memory that they hold
_MANY_PARTS = 1000  # among the options of one position
SECONDS_AN_OPTION = 1e-6  # as measured on the example plug-ins
_FAULTS = (Exception, SystemExit)  # that the rules may raise
_deadline = ContextVar("deadline", default=inf)


@contextmanager
def giving_up_after(seconds: float) -> Iterator[None]:
    """Have this thread's solvers raise `TooLarge` by the clock too, as rules may take long over a few options."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


class Solved(NamedTuple):
    value: int
    options: list[Position]
    option_values: list[int]


def make(game: type[Ruleset], moves: Sequence[Any] | None, /, **parameters: object) -> Ruleset:
    if moves is not None and callable(getattr(game, "moves", None)):
        raise InputError(f"{definition(game, 'moves')}: `self.moves` is the set of moves; rename the method `moves`")
    try:
        made = game(moves, **parameters)
    except _FAULTS as error:
        raise InputError(f"{fault_line(error, file_of(game))}, in making the game {game.name}") from error
    if not hasattr(made, "moves"):
        raise InputError(f"{definition(game)}: __init__ of {game.name} must pass its arguments to super().__init__")
    return made


def _ascending_to(position: Any, others: list[Any]) -> list[Position]:
    """Return those of the others that are below a position, in order, or none if positions have no order."""
    try:
        return sorted(other for other in others if other < position)
    except TypeError:
        return []


class GuardedSolver(Solver):
    def __init__(self, game: Ruleset, misere: bool = False, effort: int = UNLIMITED) -> None:
        super().__init__(game.options, misere, effort)
        self.game, self._has_coins = game, isinstance(game, CoinGame)
        self._dimensions = game.dimensions if isinstance(game, VectorGame) else 0
        self._options_since_look, self._memory_at_first = 0, 0
        self._solved = 0

    def _named(self) -> str:
        game = self.game
        words = [game.name, *(f"{name} {getattr(game, name)}" for name in parameters_of(type(game)))]
        if isinstance(game.moves, tuple) and game.moves is not getattr(type(game), "moves", None):
            shown = vectors.show_set(game.moves) if self._dimensions else numbers.show(game.moves)
            words.insert(1, f"moves {shortened(shown)}")
        return ", ".join(words)

    def error(self, message: str, method: str = "options") -> InputError:
        return InputError(f"{definition(type(self.game), method)}: {message} ({self._named()})")

    def _failure(self, error: BaseException, call: str) -> InputError:
        line = f"{fault_line(error, file_of(type(self.game)))}, in {call} ({self._named()})"
        if self.game.moves is None and "NoneType" in str(error) and "None" not in call:
            line += "; `self.moves` is None without `sets` or --moves"
        return InputError(line)

    def _refuse_a_constant(self, method: str) -> None:
        if not callable(getattr(self.game, method)):
            raise self.error(f"`{method}` is a method of every game; define it with `def`, or rename yours")

    def start(self, heap: int) -> Position:
        assert isinstance(self.game, HeapGame)
        try:
            hash(position := self.game.start(heap))
        except _FAULTS as error:
            self._refuse_a_constant("start")
            raise self._failure(error, f"start({heap})") from error
        return position

    def window(self) -> int | None:
        try:
            window = self.game.window()
        except _FAULTS as error:
            self._refuse_a_constant("window")
            raise self._failure(error, "window()") from error
        if window is None:
            return None
        if not (isinstance(window, SupportsIndex) and 0 <= window <= limits.MOVE):
            raise self.error(f"the window is {excerpt(window)}, not a whole number to {limits.MOVE:,}", "window")
        return int(window)

    def _look_at_memory(self) -> None:
        from nimsweep.inputs import memory

        activity.tell(f"{self._solved:,} positions solved")
        self._options_since_look = 0
        self._memory_at_first = self._memory_at_first or memory.in_use()
        if (taken := memory.in_use() - self._memory_at_first) > memory.available() // 2:
            raise self.error(f"the search has taken {memory.size_words(taken)}; ask for less")

    def _as_given(self, position: Position) -> list[Position]:
        try:
            given = self.game.options(position)
            options = None if given is None else list(islice(given, limits.PLAIN_OPTIONS + 1))
        except _FAULTS as error:
            raise self._failure(error, f"the options of {excerpt(position)}") from error
        if options is None:
            raise self.error(f"the options of {excerpt(position)} are None; is a `return` missing?")
        if len(options) > limits.PLAIN_OPTIONS:
            raise self.error(f"{excerpt(position)} has more than {limits.PLAIN_OPTIONS:,} options")
        self._spend(len(options))
        if time.monotonic() > _deadline.get():
            raise TooLarge
        self._options_since_look += _OPTIONS_LIKE_A_POSITION + len(options)
        if self._options_since_look > _OPTIONS_BETWEEN_LOOKS:
            self._look_at_memory()
        return options

    def _as_positions(self, position: Position, options: list[Position]) -> list[Position]:
        try:
            if self._has_coins:
                options = list(map(tuple, map(sorted, options)))  # type: ignore[arg-type]
            elif self._dimensions:
                options = list(map(tuple, options))  # type: ignore[arg-type]
            hash(tuple(options))
        except TypeError as error:
            kind = "tuples of squares" if self._has_coins else "hashable, such as numbers and tuples"
            if self._dimensions:
                kind = f"tuples of {self._dimensions} heaps"
            raise self.error(f"the options of {excerpt(position)} must be {kind}: {error}") from None
        if self._dimensions:
            self._check_heaps(position, options)
        return options

    def _check_heaps(self, position: Position, options: list[Any]) -> None:
        """Refuse an option that is not a position of this game on several heaps. Sound ones are passed in bulk."""
        heaps = set(chain.from_iterable(options))
        if (
            set(map(len, options)) <= {self._dimensions}
            and set(map(type, heaps)) <= {int}
            and min(heaps, default=0) >= 0
        ):
            return
        for option in options:
            has = f"{shortened(position)} has the option {shortened(option)}"
            if len(option) != self._dimensions:
                raise self.error(f"{has}, which is not {self._dimensions} heaps")
            if not all(hasattr(heap, "__index__") and heap >= 0 for heap in option):
                raise self.error(f"{has}, but heaps are whole numbers from 0")

    def options(self, position: Position) -> list[Position]:
        return self._as_positions(position, self._as_given(position))

    def _mex(self, values: list[int]) -> int:
        self._solved += 1
        return super()._mex(values)

    def many_below(self, position: Position) -> tuple[list[Position], float]:
        """Where a position leads to very many lower ones, return those in order, and the seconds to solve them.

        They are best solved from below, as a search from above would hold the options of all of them at once.
        """
        parts = [] if position in self.values else list(dict.fromkeys(parts_of(self.options(position))))
        below = _ascending_to(position, parts) if len(parts) > _MANY_PARTS else []
        return below, SECONDS_AN_OPTION * len(below) * len(self.options(below[len(below) // 2])) if below else 0

    def _check_descent(self, path: list[Visit], option: Position) -> None:
        if len(path) >= limits.PLAIN_DEPTH:
            play = f"play from {excerpt(path[0].position)} goes on for more than {limits.PLAIN_DEPTH:,} moves"
            raise self.error(f"{play}, through {excerpt(option)}; if the game ends, ask about a smaller position")
        if self._has_coins and isinstance(option, tuple) and option:
            if not all(hasattr(square, "__index__") for square in option) or option[0] < 0:
                raise self.error(f"{path[-1].position} has the option {option}, but squares are whole numbers from 0")
            if len(set(option)) < len(option):
                raise self.error(f"{path[-1].position} has the option {option}, with two coins on one square")

    def solve(self, position: Position) -> Solved:
        """This is quickest where the options were solved before, as when positions are taken in ascending order."""
        options = self._as_given(position)
        if (found := self._known(options)) is None:
            options = self._as_positions(position, options)
            if (found := self._known(options)) is None:
                if self._has_coins:
                    self.value(position)  # checks each option as it comes to it
                found = list(map(self.value, options))
        self.values[position] = value = self._mex(found)
        return Solved(value, options, found)
