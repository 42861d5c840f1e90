"""The solver behind `solve` and `graph` for any game: Python for a small position, and compiled rules for a large."""

from functools import partial
from typing import TYPE_CHECKING

from nimsweep.engines.rules.paths import SPEED_UP, GivenUp, Paths
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.plain import UNLIMITED, parts_of
from nimsweep.games.ruleset import Position, Ruleset
from nimsweep.inputs import activity, excerpt

if TYPE_CHECKING:
    from nimsweep.engines.rules.compiled import CompiledSolver
    from nimsweep.engines.rules.translator.program import Program


class PositionSolver:
    def __init__(self, game: Ruleset, misere: bool) -> None:
        self.python = GuardedSolver(game, misere)
        self._paths = Paths()
        self._compiled: CompiledSolver | None = None
        self._has_given_up = False
        self._below: dict[Position, list[Position]] = {}

    def prepare(self, positions: tuple[Position, ...]) -> None:
        """Refuse a position that leads to so many others that it is hopeless. Python will solve those from below."""
        for position in positions if self._has_given_up or not self._compiled else ():
            if position not in self._below:
                self._below[position], seconds = self.python.many_below(position)
                self._paths.expect(seconds)
                if seconds and self._paths.chosen(self.python.game, self.python.misere):
                    seconds /= SPEED_UP
                activity.refuse_more_than_a_day(seconds, f"solving {excerpt(position)}")

    def _in_python(self, position: Position, effort: int) -> int:
        self.python.allow(effort)
        try:
            for part in parts_of([position]):
                for lower in self._below.get(part, ()):
                    self.python.value(lower)
                if part in self._below:
                    self._below[part] = []
            return self.python.value(position)
        finally:
            self.python.allow(UNLIMITED)

    def _by_compiled_rules(self, position: Position, program: "Program") -> int:
        from nimsweep.engines.rules import compiled  # which loads numpy

        parts = list(parts_of([position]))
        if self._has_given_up:
            raise GivenUp
        self._has_given_up = True  # unless it comes to the end
        if not self._compiled:
            regions = [compiled.region_below(program, part) for part in parts]
            region = max(regions, key=lambda region: region.size, default=compiled.Region())
            self._compiled = compiled.CompiledSolver(program, self.python.game, self.python.misere, region)
        (value,) = self._compiled.values_of([position])
        if self._paths.is_due_for_a_check():
            self._compiled.compare_with_python(parts)
        self._has_given_up = False
        return value

    def value(self, position: Position) -> int:
        python = self.python
        if position in python.values:
            return python.values[position]
        in_python = partial(self._in_python, position)
        if python.misere and list(parts_of([position])) != [position]:  # misère values do not add
            return in_python(UNLIMITED)
        return self._paths.run(python.game, python.misere, in_python, partial(self._by_compiled_rules, position))
