"""Solve the positions of one game with its compiled rules: the arrays of the search, and the check against Python."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np

from nimsweep.batch import Array, Lists
from nimsweep.engines.base import Progress
from nimsweep.engines.long_search import SavedSearch
from nimsweep.engines.rules.paths import GivenUp
from nimsweep.engines.rules.translator import inputs
from nimsweep.engines.rules.translator.program import Program
from nimsweep.games.grundy import mex, nim_sum
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.plain import TooLarge, parts_of
from nimsweep.games.ruleset import Position, Ruleset
from nimsweep.inputs import RunError, activity, excerpt, limits, memory
from nimsweep.kernels.lazy import rule_loading, rule_search, rule_table
from nimsweep.kernels.records import END, INPUTS, TOP

LONGEST_POSITION = 2048  # numbers
BYTES_A_POSITION = 4  # in the region
_FIRST_PAUSE = 1 << 14  # options
_PAUSE_SECONDS = 0.1  # the least between two later ones
_MOST_WORDS = 1 << 26  # of scratch memory
_LARGEST_GUESS = 1 << 24  # slots of a region that may be mostly unused
_CHECKED_OPTIONS = 2000  # of one position


class Region(NamedTuple):
    """The positions whose values are kept in order: a box with these sides, or so many coins on a strip."""

    sides: tuple[int, ...] = ()
    coins: int = 0
    squares: int = 0

    @property
    def size(self) -> int:
        if self.coins:
            return comb(self.squares, self.coins)
        return prod(self.sides) if self.sides else 0

    def weights(self) -> Array:
        """Return C(square, i + 1) for coin i. An entry that overflows belongs to no position."""
        table = np.zeros((self.coins, self.squares), np.int64)
        for i in range(self.coins):
            table[i, 1:] = np.cumsum(table[i - 1, :-1] if i else np.ones(self.squares - 1, np.int64))
        return table


def as_words(program: Program, positions: Sequence[Position]) -> Lists:
    items: list[Array] = []
    try:
        words = inputs.words_of(program.position, positions, items)
    except inputs.Misfit:
        raise GivenUp from None
    if program.layout.width:
        return Lists(np.arange(len(words) + 1) * program.layout.width, words.ravel())
    return Lists.sized(words[:, 1], items[0] if items else np.zeros(0, np.int64))


def as_array(words: Sequence[int] | Array) -> Array:
    """A kernel would be compiled again for another type of array."""
    return np.array(words, np.int64)


def region_below(program: Program, position: Position, needed: int = 0) -> Region:
    """Guess where the positions below this one lie. `needed` positions are known to be asked for."""
    words = as_words(program, [position]).items.tolist()
    region = Region()
    if program.layout.has_coins and words:
        region = Region(coins=len(words), squares=words[-1] + 1)
    elif program.layout.width:
        region = Region(tuple(max(word + 1, 2) for word in words))
    return region if region.size <= max(_LARGEST_GUESS, 4 * needed) and len(words) <= LONGEST_POSITION else Region()


def new_table(region: Region, entries: int = 64, slots: int | None = None) -> Any:
    """Return an empty table with room for so many entries beside its region."""
    slots = region.size if slots is None else slots
    memory.require(BYTES_A_POSITION * slots, f"holding the values of {slots:,} positions")
    return rule_table.Table(
        np.array(region.sides, np.int64),
        region.weights(),
        slots,
        np.full(slots + entries, rule_table.UNKNOWN, np.int32),
        np.zeros(2 * entries, np.int64),
        np.zeros(8 * entries, np.int64),
        np.zeros(2, np.int64),
    )


def longer(array: Array, length: int) -> Array:
    grown = np.zeros((length, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


def with_more_keys(table: Any) -> Any:
    """Return the table with twice the room for whichever is used up: its entries, or their words."""
    entries = len(table.buckets) // 2
    if table.used[rule_table.ENTRIES] < entries:
        return table._replace(keys=longer(table.keys, 2 * len(table.keys)))
    words = max(len(table.keys), 2 * int(table.used[rule_table.KEY_WORDS]) + LONGEST_POSITION)
    memory.require(2 * table.values.nbytes + 56 * entries + 12 * words, f"holding over {entries:,} further positions")
    table = table._replace(
        values=longer(table.values, table.region + 2 * entries),
        buckets=np.zeros(4 * entries, np.int64),
        keys=longer(table.keys, words),
    )
    rule_table.fill_buckets(table)
    return table


class Workspace:
    """The arrays that the kernels work in. They grow as the kernels ask."""

    def __init__(self, program: Program, misere: bool, table: Any) -> None:
        self.program = program
        self.search = rule_search.Search(
            rules=rule_loading.address_of(program.text),
            layout=program.layout,
            misere=misere,
            most_options=limits.PLAIN_OPTIONS,
            most_depth=limits.PLAIN_DEPTH,
            pause=_FIRST_PAUSE,
            memory=np.zeros(0, np.int64),
            table=table,
            marks=np.zeros(256, np.int64),
            key=np.zeros(LONGEST_POSITION, np.int64),
            counters=np.zeros(rule_search.CELLS + 1, np.int64),
        )
        self.grow_memory(1024)
        self._last_pause = time.monotonic()

    def grow_memory(self, words: int) -> None:
        self.search = self.search._replace(memory=longer(self.search.memory, words))
        self.search.memory[END] = words

    def go_on(self) -> None:
        """End a pause, and put the next one where it keeps to the pace of the clock."""
        now, work = time.monotonic(), self.search.pause
        if now - self._last_pause < _PAUSE_SECONDS:
            work *= 2
        elif now - self._last_pause > 4 * _PAUSE_SECONDS:
            work = max(work // 2, _FIRST_PAUSE)
        self.search = self.search._replace(pause=work)
        self.search.counters[rule_search.WORK] = 0
        self._last_pause = now

    def take_games(self, games: Sequence[Ruleset]) -> Array:
        """Put what the rules read into the memory, and return the inputs of each game. The first are in place."""
        try:
            words, of_games = self.program.memory_for(games)
        except inputs.Misfit:
            raise GivenUp from None
        self.grow_memory(max(len(self.search.memory), len(words) + 1024))
        self.search.memory[INPUTS : len(words)] = words[INPUTS:]
        self.search.memory[TOP] = len(words)
        return of_games

    def name_of(self, game: Ruleset) -> str:
        """Return a text that fixes the values of a game, under which its search is saved."""
        words = self.program.memory_for([game])[0]
        return hashlib.sha256(f"{self.program.text}{self.search.misere}".encode() + words.tobytes()).hexdigest()

    def make_room(self, status: int) -> None:
        """Give a kernel what it stopped for, or raise `GivenUp`."""
        search = self.search
        if status == rule_table.NEEDS_MEMORY and len(search.memory) < _MOST_WORDS:
            memory.require(24 * len(search.memory), "holding the options on the way to this position")
            self.grow_memory(2 * len(search.memory))
        elif status == rule_table.NEEDS_KEYS:
            self.search = search._replace(table=with_more_keys(search.table))
        elif status == rule_table.NEEDS_MARKS:
            self.allow_values(len(search.marks))
        else:
            raise GivenUp

    def allow_values(self, largest: int) -> None:
        self.search = self.search._replace(marks=np.zeros(max(len(self.search.marks), 2 * largest + 2), np.int64))


def difference(game: Ruleset, what: str) -> RunError:
    return RunError(f"the compiled rules of {game.name} differ from Python {what}; set `compile: false`, and report it")


class CompiledSolver(Workspace):
    """Remembers each value that it finds. A long search is saved now and then, and goes on from there."""

    def __init__(self, program: Program, game: Ruleset, misere: bool, region: Region) -> None:
        super().__init__(program, misere, new_table(region))
        self._game = game
        self.take_games([game])
        self._saving = SavedSearch((self.name_of(game), region))
        self._restore(self._saving.load())

    def _state(self) -> dict[str, Array]:
        return {name: getattr(self.search.table, name) for name in ("values", "buckets", "keys", "used")}

    def _restore(self, saved: dict[str, Array]) -> None:
        if saved.keys() == self._state().keys():
            np.maximum(saved["values"], rule_table.UNKNOWN, out=saved["values"])  # the path was not saved
            self.search = self.search._replace(table=self.search.table._replace(**saved))  # type: ignore[arg-type]
            self.allow_values(int(saved["values"].max()))

    def _run(self, kernel: Callable[..., int], *arguments: object, paused: Callable[[], None] = lambda: None) -> int:
        while (status := kernel(self.search, *arguments)) < 0:
            if status == rule_table.PAUSED:
                self.go_on()
                self._saving.now_and_then(self._state())
                paused()
            else:
                self.make_room(status)
        return status

    def _solve(self, positions: Lists, are_heaps: bool, tell: Callable[[int], None]) -> Array:
        values = np.empty(len(positions), np.int64)
        counters = self.search.counters
        counters[rule_search.NEXT] = 0
        arguments = (as_array(positions.offsets), as_array(positions.items), are_heaps, values)
        self._run(rule_search.solve, *arguments, paused=lambda: tell(int(counters[rule_search.NEXT])))
        return values

    def values(self, positions: Lists) -> Array:
        """Return the values of positions that are given as their words."""
        return self._solve(positions, False, lambda done: activity.tell("solving positions with the compiled rules"))

    def values_of(self, positions: Iterable[Position]) -> list[int]:
        """Return the values of positions as Python has them, splits among them."""
        splits = [list(parts_of([position])) for position in positions]
        found = iter(self.values(as_words(self.program, [part for parts in splits for part in parts])).tolist())
        return [nim_sum(next(found) for _ in parts) for parts in splits]

    def terms(self, first: int, stop: int, fixed: Sequence[int] | None, progress: Progress | None) -> Array:
        """Return some terms of the sequence of a heap game, or of a coin game whose other coins are `fixed`."""
        told = 0

        def tell(done: int) -> None:
            nonlocal told
            activity.tell(f"{first + done:,} values computed")
            if progress:
                progress(done - told)
            told = done

        heaps = np.arange(first, stop)
        if fixed:
            squares = np.column_stack([np.tile(fixed, (len(heaps), 1)), fixed[-1] + 1 + heaps])
            positions = Lists(np.arange(len(heaps) + 1) * (len(fixed) + 1), squares.ravel())
        else:
            positions = Lists(np.arange(len(heaps) + 1), heaps)
        values = self._solve(positions, not fixed, tell)
        tell(len(heaps))
        return values

    def winning_moves(self, positions: Lists) -> Lists:
        """Return the options of value 0 of solved positions, in order and each once. No number may be negative."""
        found = np.empty((0, 1 + int(positions.sizes.max())), np.int64)
        count = 2 * len(positions)
        while count > len(found):
            found = np.full((count, found.shape[1]), -1)
            count = self._run(rule_search.winning_moves, as_array(positions.offsets), as_array(positions.items), found)
        found = found[np.lexsort(found[:count].T[::-1])]
        found = found[(np.diff(found, axis=0, prepend=-2) != 0).any(axis=1)]
        numbers = found[:, 1:]
        moves = Lists.sized((numbers >= 0).sum(axis=1), numbers[numbers >= 0])
        return Lists.sized(np.bincount(found[:, 0], minlength=len(positions)), moves)

    def finish(self) -> None:
        self._saving.at_the_end(self._state())

    def compare_with_python(self, positions: Iterable[Position]) -> None:
        """Raise `RunError` unless each value is the mex over Python's options. Stop at a position with very many."""
        python = GuardedSolver(self._game)
        with suppress(TooLarge):
            for position in positions:
                python.allow(_CHECKED_OPTIONS)
                options = python.options(position)
                value, *of_options = self.values_of([position, *options])
                if value != (mex(of_options) if options else self.search.misere):
                    raise difference(self._game, f"at {excerpt(position)}")


def sample_of(count: int) -> list[int]:
    """Return a few numbers below this one, ascending, with more of the small ones.

    >>> sample_of(100)
    [0, 1, 3, 6, 12, 24, 49, 99]
    """
    return sorted({(count - 1) >> shift for shift in range(count.bit_length() + 1)}) if count else []
