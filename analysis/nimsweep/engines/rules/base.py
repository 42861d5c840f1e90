"""What the engines of any game share: their estimates, and the choice of a path."""

import time
from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from threading import get_ident
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, M, Memory
from nimsweep.engines.rules import compiled
from nimsweep.engines.rules.paths import SPEED_UP, Paths
from nimsweep.games.guarded import SECONDS_AN_OPTION, GuardedSolver
from nimsweep.games.plain import UNLIMITED
from nimsweep.games.ruleset import Position, Ruleset
from nimsweep.inputs import InputError, activity, memory
from nimsweep.measures.base import Measure

Kept = TypeVar("Kept")
# As measured on the example plug-ins.
_SECONDS_A_POSITION = 8e-6
_NOISE_SECONDS = 2e-4
_CLOCK_FACTOR = 10  # beyond a slow machine, so that most games have the same estimates everywhere
_BYTES_A_POSITION = 200
_SECONDS_A_COMPILED_GAME = 2e-5


class Estimate(NamedTuple):
    game: Ruleset  # a sample
    seconds: Array  # in Python, for each input
    certain_work: str | None = None  # what it is, unless the work may end early


def game_of(measure: Measure, row: Row) -> Hashable:
    """Return what tells a row's game from the others of its sweep."""
    return row["play"], repr(row["moves"]), *map(row.get, measure.parameters or ())


def last_row(inputs: Batch) -> Row:
    return inputs.take(np.array([inputs.size - 1])).rows()[0]


def seconds_for(solver: GuardedSolver, position: Position) -> float:
    """Return the time that Python takes for a position like this one. The clock shows long loops with few options."""
    by_clock = []
    for _ in range(2):  # a first call, or the collection of garbage, may be slow by chance
        began = time.thread_time()
        by_count = _SECONDS_A_POSITION + SECONDS_AN_OPTION * len(solver.options(position))
        by_clock.append(time.thread_time() - began)
        if by_clock[-1] < _CLOCK_FACTOR * by_count + _NOISE_SECONDS:
            return by_count
    return min(by_clock)


class RulesEngine(Engine[M]):
    """An engine that has only the rules. `recompute` is always Python, and so a check of the compiled rules."""

    def __init__(self, measure: M) -> None:
        super().__init__(measure)
        self.paths = Paths()
        self._kept: dict[Hashable, Any] = {}

    def __getstate__(self) -> dict[str, object]:
        """What is kept holds addresses, which mean nothing in another process."""
        return vars(self) | {"_kept": {}}

    def kept(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """Return the arrays or the solvers of the last batch, if that had this key and this thread."""
        key = key, get_ident()
        found: Kept = self._kept.get(key) or make()
        self._kept = {key: found}
        return found

    def compile_rules(self, wish: bool | None) -> None:
        self.paths.wish = wish

    def notes(self) -> list[str]:
        return self.paths.notes(self.measure.game.name)

    def solver(self, moves: Sequence[int] | None, row: Row, effort: int = UNLIMITED) -> GuardedSolver:
        return GuardedSolver(self.measure.ruleset(moves, row), row.get("play") == "misere", effort)

    @abstractmethod
    def estimate(self, inputs: Batch) -> Estimate: ...

    def is_compiled(self, game: Ruleset) -> bool:
        """Return whether games like this one will be compiled, in every play of the sweep."""
        misere = any(variant["play"] == "misere" for variant in self.measure.variants())
        return bool(self.paths.chosen(game, misere))

    def seconds(self, estimate: Estimate) -> Array:
        """Choose the path, and return the time that it takes. Raise `InputError` if that is sure to be over a day."""
        inputs = sum(map(len, self.measure.ranked().spans())) * len(self.measure.variants())
        seconds = estimate.seconds
        self.paths.expect(float(seconds.mean()) * inputs)
        if self.is_compiled(estimate.game):
            seconds = seconds / SPEED_UP + _SECONDS_A_COMPILED_GAME / self.ranks_sharing_work()
        if estimate.certain_work:
            activity.refuse_more_than_a_day(seconds.max(), estimate.certain_work)
        return seconds

    def cost(self, inputs: Batch) -> Array:
        estimate = self.estimate(inputs)
        self.paths.program(estimate.game)  # so that a run can say at once why it does not compile
        return self.seconds(estimate)

    def choose_path(self, inputs: Batch) -> None:
        """Call this before computing. A fault in the rules is left for the solver to meet in its turn."""
        try:
            estimate = self.estimate(inputs)
        except InputError:
            return
        self.seconds(estimate)

    def holding(self, positions: int, inputs: Batch) -> Memory:
        """Return the memory for the values of so many positions."""
        size = _BYTES_A_POSITION
        if positions * size > memory.INTERPRETER_BYTES:
            self.paths.expect(positions * _SECONDS_A_POSITION)
            if self.is_compiled(self.sample_game(inputs)):
                size = 3 * compiled.BYTES_A_POSITION
        return Memory(positions * size, f"holding the values of {positions:,} positions")

    def sample_game(self, inputs: Batch) -> Ruleset:
        row = last_row(inputs)
        return self.measure.ruleset(row["moves"], row)
