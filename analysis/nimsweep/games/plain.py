"""The plain mex solver, for any game that is given by a function from a position to its options."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import filterfalse, islice
from typing import Any, Generic, NamedTuple, TypeVar

from nimsweep.games.grundy import mex, nim_sum
from nimsweep.games.ruleset import Position
from nimsweep.inputs import InputError, excerpt, limits

Options = Callable[[Any], Iterable[Position]]  # each game has its own kind of position
UNLIMITED = sys.maxsize - 1
_SHARED_VALUES = 2 * 10**6  # about half a gigabyte


class TooLarge(Exception):
    """The plain solver would take too long."""


class Split:
    """A position that has fallen apart into a sum of positions, as a row of skittles does in Kayles."""

    def __init__(self, *parts: Position) -> None:
        self.parts = parts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Split) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        return f"Split({', '.join(map(repr, self.parts))})"


def parts_of(positions: Iterable[Position]) -> Iterator[Position]:
    for position in positions:
        if isinstance(position, Split):
            yield from parts_of(position.parts)
        else:
            yield position


class Visit(NamedTuple):
    position: Position
    options: list[Position]
    unsolved: Iterator[Position]


class Solver:
    """Remembers each value that it finds, and gives up with `TooLarge` after looking at `effort` moves.

    >>> Solver(range).value(5)  # Nim
    5
    """

    def __init__(self, options: Options, misere: bool = False, effort: int = UNLIMITED) -> None:
        self._options, self.misere, self._effort = options, misere, effort
        self.values: dict[Position, int] = {}
        self._options_of_parts: dict[Position, list[Position]] = {}  # of the splits in misère play
        self._moves_in_splits = 0

    def error(self, message: str) -> InputError:
        """Return the error for a fault in the rules."""
        return InputError(message)

    def allow(self, effort: int) -> None:
        self._effort = effort
        self._moves_in_splits = 0

    def _spend(self, moves: int) -> None:
        if moves > self._effort:
            self._effort = 0
            raise TooLarge
        self._effort -= moves

    def options(self, position: Position) -> list[Position]:
        options = list(islice(self._options(position), self._effort + 1))
        self._spend(len(options))
        return options

    def _check_descent(self, path: list[Visit], option: Position) -> None:
        """A subclass may refuse an option before it is searched."""

    def _options_of_part(self, part: Position) -> list[Position]:
        if part not in self._options_of_parts:
            self._options_of_parts[part] = self.options(part)
        return self._options_of_parts[part]

    def _as_one(self, position: Position) -> Position:
        """Misère values do not add, so a split is one position: its parts in order, less those with no move."""
        if not isinstance(position, Split):
            return position
        self._moves_in_splits += 1
        if self._moves_in_splits > limits.MISERE_SUM:
            self._moves_in_splits = 0  # a smaller position may still be asked for
            search = f"the splits below this position have more than {limits.MISERE_SUM:,} moves to search"
            raise self.error(f"misère values do not add by XOR, and {search}; take fewer or smaller heaps")
        parts = sorted(filter(self._options_of_part, parts_of(position.parts)), key=hash)
        return parts[0] if len(parts) == 1 else Split(*parts)

    def _misere_options(self, position: Position) -> list[Position]:
        if not isinstance(position, Split):
            return list(map(self._as_one, self.options(position)))
        options = []
        for part in dict.fromkeys(position.parts):
            others = list(position.parts)
            others.remove(part)
            options += [self._as_one(Split(*others, option)) for option in self._options_of_part(part)]
        self._spend(len(options))
        return options

    def _visit(self, position: Position) -> Visit:
        is_solved = self.values.__contains__
        if self.misere:
            options = self._misere_options(position)
            return Visit(position, options, filterfalse(is_solved, options))
        options = self.options(position)
        return Visit(position, options, filterfalse(is_solved, parts_of(filterfalse(is_solved, options))))

    def _known(self, options: list[Position]) -> list[int] | None:
        """Return the values of the options if each is in the table, which in normal play a `Split` never is."""
        try:
            return list(map(self.values.__getitem__, options))
        except (KeyError, TypeError):
            return None

    def _mex(self, values: list[int]) -> int:
        return mex(values) if values else int(self.misere)

    def _search(self, start: Position) -> None:
        """Go depth first, with a path of its own in place of recursion."""
        path, on_path = [self._visit(start)], {start}
        while path:
            visit = path[-1]
            for option in visit.unsolved:
                if option in on_path:
                    raise self.error(f"the game has a cycle through {excerpt(option)}, so it has no Grundy value")
                self._check_descent(path, option)
                path.append(self._visit(option))
                on_path.add(option)
                break
            else:
                self.values[visit.position] = self._mex(
                    self._known(visit.options) or list(map(self.value, visit.options))
                )
                on_path.remove(path.pop().position)

    def value(self, position: Position) -> int:
        if isinstance(position, Split):
            if not self.misere:
                return nim_sum(map(self.value, position.parts))
            position = self._as_one(position)
        if position not in self.values:
            self._search(position)
        return self.values[position]


S = TypeVar("S", bound=Solver)


class SharedSolvers(Generic[S]):
    """A solver for each game, so that its rows reuse each other's values."""

    def __init__(self) -> None:
        self._solvers: dict[Hashable, S] = {}

    def of(self, game: Hashable, make: Callable[[], S], effort: int) -> S:
        if sum(len(solver.values) for solver in self._solvers.values()) > _SHARED_VALUES:
            self._solvers.clear()
        if game not in self._solvers:
            self._solvers[game] = make()
        self._solvers[game].allow(effort)
        return self._solvers[game]
