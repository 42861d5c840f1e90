"""A game that the user defines by a function from a position to its options."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from nimsweep.games.plain import Solver, Split
from nimsweep.inputs import InputError
from nimsweep.positions.ruleset import Ruleset, in_binary, listing


class Custom(Ruleset):
    def __init__(self, options: Callable[[Any], Iterable[Hashable]], misere: bool = False) -> None:
        self._options, self.misere = options, misere
        self._solver = Solver(options, misere)

    def options(self, position: Any) -> Iterable[Hashable]:
        if not isinstance(position, Split):
            return self._options(position)
        parts = position.parts
        return (
            Split(*parts[:i], *(option.parts if isinstance(option, Split) else [option]), *parts[i + 1 :])
            for i, part in enumerate(parts)
            for option in self.options(part)
        )

    def value(self, position: Any) -> int:
        try:
            return self._solver.value(position)
        except TypeError as error:
            if "unhashable" in str(error):
                raise InputError(f"positions must be hashable, such as numbers and tuples ({error})") from error
            raise

    def reason(self, position: Any) -> str:
        if isinstance(position, Split):
            return f"The nim-sum of the parts is {in_binary(list(map(self.value, position.parts)))}."
        values = sorted(set(map(self.value, self.options(position))))
        return f"The value is the mex of the options' values, {listing(values)}." if values else "There is no move."

    def show(self, position: Any) -> str:
        return " + ".join(map(self.show, position.parts)) or "(none)" if isinstance(position, Split) else str(position)
