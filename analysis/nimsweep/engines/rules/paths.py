"""The choice between Python and compiled rules. Python is the definition, and takes over whatever they give up."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from nimsweep.games import guarded, plugins
from nimsweep.games.plain import UNLIMITED, TooLarge
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, activity
from nimsweep.kernels import compiling
from nimsweep.kernels.lazy import rule_loading

if TYPE_CHECKING:
    from nimsweep.engines.rules.translator.program import Program

Result = TypeVar("Result")
SPEED_UP = 150  # of compiled rules, for estimates
PYTHON_SECONDS = 2.0  # of work, above which compiling pays
_PYTHON_OPTIONS = 1_500_000  # that one game may look at before it is compiled after all


class GivenUp(Exception):
    """Compiled rules met something of which only Python can say the result, such as an overflow or a fault."""


class Paths:
    """Makes the choice for the games of one sweep. `wish` is the key `compile`."""

    def __init__(self, wish: bool | None = None) -> None:
        self.wish = wish
        self._program: Program | None = None
        self._refusal: str | None = None
        self._pays = False
        self._python_seconds = 0.0
        self._uses = 0
        self._next_check = 0
        self._told: set[str] = set()

    def program(self, game: Ruleset) -> "Program | None":
        """Return the translation of the rules, of which this game is a sample, if they may be compiled."""
        if self.wish is not False and not self._program and not self._refusal:
            from nimsweep.engines.rules.translator import program, source  # which load numpy

            try:
                self._program = program.translate(game)
            except source.Refusal as refusal:
                self._refusal = str(refusal)
            except Exception as error:  # rules may be any Python, and none must fail for want of the compiler
                self._refusal = (
                    f"{plugins.definition(type(game))}: the translator failed with {error!r}; please report it"
                )
        if self.wish and self._refusal:
            raise InputError(f"`compile` is true, but {game.name} does not compile: {self._refusal}")
        return self._program

    def notes(self, name: str) -> list[str]:
        """Say why the rules run as Python, if that is known by now. Having been said, it is not logged as well."""
        lines = [f"{name} runs as Python, which is far slower, because of {self._refusal}"] if self._refusal else []
        self._told.update(lines)
        return lines

    def _tell(self, line: str) -> None:
        if line not in self._told:
            self._told.add(line)
            logging.getLogger("nimsweep").warning(line)

    def expect(self, python_seconds: float) -> None:
        """Take note of how long all the work would take in Python."""
        self._pays |= python_seconds > PYTHON_SECONDS

    def is_settled(self) -> bool:
        """Return whether no further estimate can change the choice."""
        return self._pays or self.wish is not None

    def _usable(self, game: Ruleset, misere: bool) -> "Program | None":
        """In misère play a split is one position, and so few of those can be searched that Python is enough."""
        program = self.program(game)
        return None if program and misere and program.layout.splits else program

    def chosen(self, game: Ruleset, misere: bool) -> "Program | None":
        """Return the program, if this game is to be compiled."""
        if self._pays or self.wish:
            return self._usable(game, misere)
        if compiling.has_been_loaded() and (program := self._usable(game, misere)):
            return program if rule_loading.is_loaded(program.text) else None
        return None

    def is_due_for_a_check(self) -> bool:
        """Return True for the first, eighth, 64th, ... use of the compiled rules, to be compared with Python."""
        self._uses += 1
        if self._uses < self._next_check:
            return False
        self._next_check = 8 * self._uses
        return True

    def check_next(self) -> None:
        self._next_check = 0

    def given_up(self, game: Ruleset, in_python: Callable[[int], Result]) -> Result:
        """Return Python's result where compiled rules have none. If the rules are at fault, Python says how."""
        activity.tell(f"solving {game.name} in Python, as its compiled rules gave up")
        result = in_python(UNLIMITED)
        causes = "a number beyond 64 bits, a constant of another type, or options that change their order"
        self._tell(f"{game.name} ran as Python in part, as it has a case that only Python decides, such as {causes}")
        return result

    def run(
        self, game: Ruleset, misere: bool, in_python: Callable[[int], Result], compiled: "Callable[[Program], Result]"
    ) -> Result:
        """Return the result for one game. `in_python` is told how many options it may look at.

        Where the estimates did not call for the compiler, Python goes first, until it has taken too long after all.
        """
        if not self.is_settled() and not self.chosen(game, misere):
            began = time.perf_counter()
            with suppress(TooLarge), guarded.giving_up_after(PYTHON_SECONDS - self._python_seconds):
                result = in_python(_PYTHON_OPTIONS)
                self._python_seconds += time.perf_counter() - began
                self.expect(self._python_seconds)
                return result
            self._pays = True
        if program := self.chosen(game, misere):
            with suppress(GivenUp):
                return compiled(program)
            return self.given_up(game, in_python)
        if self._refusal and not self._told:
            logging.getLogger("nimsweep").warning(*self.notes(game.name))
        return in_python(UNLIMITED)
