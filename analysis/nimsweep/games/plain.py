"""The plain mex solver, for any game that is given by a function from a position to its options."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from nimsweep.games.nim import mex, nim_sum
from nimsweep.inputs import InputError, excerpt


class TooLarge(Exception):
    """The plain solver would take too long."""


class Split:
    """A position that has fallen apart into a sum of positions, as a row of skittles does in Kayles."""

    def __init__(self, *parts: Hashable) -> None:
        self.parts = parts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Split) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        return f"Split({', '.join(map(repr, self.parts))})"


class Solver:
    """Remembers each value that it finds, and gives up with `TooLarge` after looking at `effort` moves.

    >>> Solver(range).value(5)  # Nim
    5
    """

    def __init__(
        self, options: Callable[[Any], Iterable[Hashable]], misere: bool = False, effort: float = float("inf")
    ) -> None:
        self._options, self._misere, self._effort = options, misere, effort
        self.values: dict[Hashable, int] = {}

    def _expand(self, position: Hashable) -> list[Hashable]:
        if isinstance(position, Split):
            if self._misere:
                raise InputError("misère values do not add by XOR, so a position cannot be split in misère play")
            return list(position.parts)
        options = []
        for option in self._options(position):
            self._effort -= 1
            if self._effort < 0:
                raise TooLarge
            options.append(option)
        return options

    def value(self, start: Hashable) -> int:
        path: dict[Hashable, list[Hashable]] = {}  # the positions being solved, with their options
        stack = [start]
        while stack:
            position = stack[-1]
            if position in self.values:
                stack.pop()
            elif position in path:
                found = [self.values[option] for option in path.pop(position)]
                split = isinstance(position, Split)
                self.values[position] = nim_sum(found) if split else mex(found) if found else int(self._misere)
            else:
                path[position] = self._expand(position)
                for option in path[position]:
                    if option in path:
                        raise InputError(f"the game has a cycle through {excerpt(option)}, so it has no Grundy value")
                    if option not in self.values:
                        stack.append(option)
        return self.values[start]
