"""Prove the periods of a batch of games from their windows, with their compiled rules."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Lists
from nimsweep.engines.base import Progress
from nimsweep.engines.long_search import SavedSearch
from nimsweep.engines.rules import compiled
from nimsweep.engines.rules.compiled import Region, Workspace, longer
from nimsweep.engines.rules.paths import GivenUp
from nimsweep.engines.rules.translator.program import Program
from nimsweep.engines.rules.translator.shapes import NUMBER, Fixed
from nimsweep.games.ruleset import Ruleset
from nimsweep.games.window_proofs import NEAR_HEAPS, ROUND_NUMBERS
from nimsweep.inputs import activity, limits, memory
from nimsweep.kernels.lazy import rule_search, rule_table, rule_windows
from nimsweep.kernels.records import TOP, Periods

_LONGEST_TRACE = 1 << 16
_BOX_SLOTS = 1 << 16  # for the heaps up to the window; the positions of a larger box are hashed


class WindowGame(NamedTuple):
    rules: Ruleset
    window: int
    fixed: Sequence[int]


def can_prove(program: Program) -> bool:
    """Return whether each option is one heap and a state."""
    first = program.position.items[0] if isinstance(program.position, Fixed) else program.position
    return not program.layout.splits and (program.layout.has_coins or first == NUMBER)


class Prover(Workspace):
    def __init__(self, program: Program, misere: bool, nim: bool, budget: int, least_heaps: int) -> None:
        box = Region((0,) * program.layout.width)
        super().__init__(program, misere, compiled.new_table(box, slots=_BOX_SLOTS))
        self._proof = rule_windows.Proof(
            nim=nim,
            budget=budget,
            least_heaps=least_heaps,
            near=NEAR_HEAPS,
            far=np.array(ROUND_NUMBERS),
            most_states=limits.PLAIN_STATES,
            numbers=compiled.new_table(Region(), entries=8),
            states=np.zeros((8, rule_windows.STATE_WORDS), np.int64),
            moves=np.zeros((64, rule_windows.MOVE_WORDS + program.layout.width), np.int64),
            grid=np.zeros(0, np.int32),
            terms=np.zeros(0, np.int32),
            traces=np.empty((2, _LONGEST_TRACE), np.int64),
        )
        self._saved_game = -1
        self._saving = SavedSearch(())
        self._heaps_told = 0

    def _grow_grid(self, cells: int) -> None:
        proof = self._proof
        heaps = cells // int(proof.numbers.used[rule_table.ENTRIES])
        memory.require(6 * (cells + heaps), f"holding the values of {cells:,} positions")
        self._proof = proof._replace(
            grid=longer(proof.grid, max(cells, len(proof.grid))),
            terms=longer(proof.terms, max(heaps, len(proof.terms))),
        )

    def make_room(self, status: int) -> None:
        proof = self._proof
        if status == rule_table.NEEDS_GRID:
            self._grow_grid(int(self.search.counters[rule_search.CELLS]))
        elif status == rule_table.NEEDS_MOVES:
            memory.require(3 * proof.moves.nbytes, f"holding over {len(proof.moves):,} moves between states")
            self._proof = proof._replace(moves=longer(proof.moves, 2 * len(proof.moves)))
        elif status == rule_table.NEEDS_STATES:
            numbers = compiled.with_more_keys(proof.numbers)
            self._proof = proof._replace(numbers=numbers, states=longer(proof.states, len(numbers.values)))
        else:
            super().make_room(status)

    def _resume(self, game: WindowGame) -> None:
        """Go on from the heaps that an earlier run saved, if they are more."""
        counters = self.search.counters
        self._saving = SavedSearch((self.name_of(game.rules), game.window, game.fixed, self._proof.nim))
        saved = self._saving.load()
        if saved.keys() == {"grid", "terms"} and len(saved["terms"]) > counters[rule_search.HEAPS]:
            self._proof = self._proof._replace(grid=saved["grid"], terms=saved["terms"])
            counters[rule_search.HEAPS] = len(saved["terms"])

    def _pause(self, games: list[WindowGame], progress: Progress | None) -> None:
        counters = self.search.counters
        self.go_on()
        number = int(counters[rule_search.NEXT])
        if counters[rule_search.HEAPS] <= games[number].window:
            return
        if number != self._saved_game:
            self._saved_game, self._heaps_told = number, 0
            self._resume(games[number])
        heaps, proof = int(counters[rule_search.HEAPS]), self._proof
        cells = heaps * proof.numbers.used[rule_table.ENTRIES]
        self._saving.now_and_then({"grid": proof.grid[:cells], "terms": proof.terms[:heaps]})
        activity.tell(f"{heaps:,} heaps computed")
        if progress:
            progress(heaps - self._heaps_told)
        self._heaps_told = heaps

    def prove(self, games: list[WindowGame], progress: Progress | None) -> tuple[Periods, list[int]]:
        """Return the periods, and the numbers of the games that are left to Python."""
        with suppress(GivenUp):
            return self._prove(games, progress)
        if len(games) == 1:
            return Periods.unproved(1), [0]
        half = len(games) // 2  # some game does not fit the program
        first, left = self.prove(games[:half], progress)
        second, also_left = self.prove(games[half:], progress)
        return Periods(*map(np.concatenate, zip(first, second))), [*left, *(half + number for number in also_left)]

    def _prove(self, games: list[WindowGame], progress: Progress | None) -> tuple[Periods, list[int]]:
        inputs = self.take_games([game.rules for game in games])
        fixed = Lists.of([game.fixed for game in games], np.int64)
        if fixed.sizes.max() >= compiled.LONGEST_POSITION:
            raise GivenUp
        windows = np.array([game.window for game in games])
        packed = rule_windows.Games(inputs, self.search.memory[TOP], windows, fixed.offsets, fixed.items)
        found, given_up = Periods.unproved(len(games)), []
        counters = self.search.counters
        counters[[rule_search.NEXT, rule_search.FRAME, rule_search.DEPTH, rule_search.HEAPS]] = 0, 0, 0, -1
        self._saved_game = -1
        while (status := rule_windows.prove(self.search, self._proof, packed, found)) < 0:
            try:
                if status == rule_table.PAUSED:
                    self._pause(games, progress)
                else:
                    self.make_room(status)
            except GivenUp:
                given_up.append(int(counters[rule_search.NEXT]))
                counters[[rule_search.FRAME, rule_search.DEPTH, rule_search.HEAPS]] = 0, 0, -1
                counters[rule_search.NEXT] += 1
        return found, given_up
