"""The period of a heap game's values, or of a coin game's as the last coin moves out."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import model_validator

from nimsweep.batch import Array, Batch, Flags, LazyLists, Lists, Row, constant, describe
from nimsweep.games import periods, registry
from nimsweep.games.periods import Period
from nimsweep.games.ruleset import Ruleset, has_window, traits
from nimsweep.inputs import InputError, Json, Misplaced, limits, memory, numbers
from nimsweep.inputs.fields import number, number_or
from nimsweep.inputs.moves import Moves
from nimsweep.kernels import compiling
from nimsweep.kernels.lazy import tally
from nimsweep.kernels.records import NOT_ASKED, Periods
from nimsweep.measures.base import CoinMeasure, HeapMeasure, Measure, Plays, Variant
from nimsweep.measures.columns import (
    CHOICE_COLUMNS,
    GROUP,
    MAX_VALUE,
    MOVES,
    P_DENSITY,
    Column,
    Columns,
    CycleColumns,
)
from nimsweep.measures.one_game import OneGame
from nimsweep.sources import usable_moves
from nimsweep.sources.base import Ranked
from nimsweep.sources.forms import FixedCoins
from nimsweep.sources.infinite import Infinite
from nimsweep.sources.pairs import Pairs

MAX_HEAPS, OBSERVED_HEAPS = 10**8, 2000  # the default budgets, with a window and without
NIM = ("period", "preperiod", "saltus", "max_value")
PROVED: Columns = {
    "period": Column("int", "record"),
    "preperiod": Column("int", "record", zero_is="purely periodic"),
    "saltus": Column("int"),
    "max_value": MAX_VALUE,
    "outcome_period": Column("int", "record", "outcome period"),
    "outcome_preperiod": Column("int", "record", "outcome preperiod", zero_is="purely periodic"),
    "p_count": Column("int", heading="P-positions"),
    "p_density": P_DENSITY,
}
OBSERVED: Columns = {
    "observed_period": Column("int", "record", "observed period"),
    "observed_preperiod": Column("int", "record", "observed preperiod"),
    "observed_saltus": Column("int", heading="observed saltus"),
}
_TERMS_IN_A_WORD = 500  # a guess, for the size of a batch
FirstTerms = Callable[[Batch, int], Array]  # a row of so many values for each of these rows


def _ratios(numerators: Array, denominators: Array) -> Array:
    if compiling.pays("ratios", len(numerators)):
        return tally.ratios(numerators, denominators)
    with np.errstate(divide="ignore", invalid="ignore"):  # in the rows that are unproved
        return np.asarray(numerators / denominators)


class Periodic(Measure):
    """The period of a sequence of values: proved within `max_heaps`, or only observed if the game has no window."""

    name = "period"
    play: Plays = ("normal",)
    values: Literal["nim", "outcome"] = "nim"
    max_heaps: Annotated[int, *number(1, limits.MAX_HEAPS)] = MAX_HEAPS
    terms: Annotated[int | Literal["period"], *number_or("period", 1, limits.TERMS)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _observe_fewer_heaps(cls, keys: dict[str, Any]) -> dict[str, Any]:
        return keys if cls.can_prove(keys["game"]) else {"max_heaps": OBSERVED_HEAPS} | keys

    @classmethod
    def can_prove(cls, game: type[Ruleset]) -> bool:
        return has_window(game)

    @classmethod
    def default_budget(cls, game: type[Ruleset]) -> int:
        """Return the `max_heaps` of a sweep that gives none."""
        return int(cls.model_fields["max_heaps"].default) if cls.can_prove(game) else OBSERVED_HEAPS

    @classmethod
    def keys_for_period(cls, one: OneGame) -> Json:
        """Return the keys of a sweep with this one period."""
        moves = one.read_moves()
        if moves and moves.listed is None:
            raise InputError("moves: no period can be proved for an infinite set; `values` lists its first values")
        return one.keys(moves)

    @classmethod
    def keys_for_values(cls, one: OneGame, terms: int) -> Json:
        """Return the keys, `measure` among them, of a sweep whose engine can list the first terms of this game."""
        return cls.keys_for_period(one) | {"measure": cls.name}

    @property
    def nim(self) -> bool:
        return self.values == "nim"

    def only_observes(self) -> bool:
        return not self.can_prove(self.game)

    def unmeasured(self) -> tuple[str, ...]:
        return () if self.nim else NIM

    def result_columns(self) -> Columns:
        columns = {"play": CHOICE_COLUMNS["play"], "proved": Column("bool")} | PROVED
        for name in PROVED if self.only_observes() else self.unmeasured():
            columns[name] = columns[name]._replace(role=None)
        if self.only_observes():
            columns |= OBSERVED
        return columns | {"sequence": Column("list")} if self.terms else columns

    def cycle_columns(self) -> CycleColumns:
        period, preperiod = self.records[:2]
        return CycleColumns(period, preperiod, "observed_saltus" if self.only_observes() else "saltus")

    def has_words(self) -> bool:
        return self.terms == "period"

    def default_of(self, key: str) -> object:
        return self.default_budget(self.game) if key == "max_heaps" else super().default_of(key)

    def difficulty(self, row: Row) -> float:
        return float(row[self.records[0]] or inf)  # a row with no period is the hardest

    def count_unproved(self, rows: Batch) -> int:
        return rows.size - int(np.count_nonzero(rows["proved"]))

    def open_rows(self, rows: Batch) -> Flags | None:
        return None if self.only_observes() or rows["proved"].all() else np.asarray(~rows["proved"])

    @property
    def terms_in_a_row(self) -> int:
        """About how many terms `sequence` has."""
        return _TERMS_IN_A_WORD if self.terms == "period" else self.terms or 0

    def numbers_per_row(self) -> int:
        return super().numbers_per_row() + self.terms_in_a_row

    def _refuse_long_word(self, length: int, row: Row) -> None:
        if length > limits.WORD:
            word = f"the preperiod and period of {describe(row, self.labels)} have {length:,} terms"
            raise InputError(
                f"{word}, and a word may have {limits.WORD:,}; leave that game out, or ask for the first terms"
            )

    def _words(self, first_terms: FirstTerms, rows: Batch) -> Lists:
        """Return the preperiod and one period of each row. Words of like length are computed together."""
        period, preperiod, _ = self.cycle_columns()
        words = Lists.sized((rows[period] + rows[preperiod]) * rows["proved"], None)
        if rows.size:
            self._refuse_long_word(int(words.sizes.max()), rows.take(np.array([words.sizes.argmax()])).rows()[0])
        memory.require(40 * int(words.offsets[-1]), f"holding words of {words.offsets[-1]:,} terms")
        terms = np.empty(words.offsets[-1], np.int64)
        octaves = np.frexp(words.sizes)[1]
        for octave in np.unique(octaves[octaves > 0]):
            alike = np.flatnonzero(octaves == octave)
            places = np.arange(words.sizes[alike].max())
            inside = places < words.sizes[alike, None]
            terms[(words.offsets[alike, None] + places)[inside]] = first_terms(rows.take(alike), len(places))[inside]
        return Lists(words.offsets, self.shown(terms))

    def word_of(self, row: Row, values: Callable[[int], Sequence[int]]) -> list[int] | None:
        """Return the preperiod and one period of a row that has its results. `values(n)` are its first n values."""
        period, preperiod, _ = self.cycle_columns()
        if row[period] is None:
            return None
        self._refuse_long_word(row[preperiod] + row[period], row)
        return self._shown_list(values(row[preperiod] + row[period]))

    def shown(self, values: Array) -> Array:
        """Return values as `sequence` holds them. Outcomes are shown as 0 for P and 1 for N."""
        return values if self.nim else np.minimum(values, 1)

    def _shown_list(self, values: Sequence[int]) -> list[int]:
        return list(values) if self.nim else periods.outcomes(values)

    def rows_from(self, rows: Batch, variant: Variant, found: Periods, first_terms: FirstTerms) -> Batch:
        """Add a kernel's results to `rows`."""
        proved = (found.period if self.nim else found.outcome_period) != 0
        unproved = constant(False, rows.size) if proved.all() else ~proved
        for name, value in variant.items():
            rows.put(name, value)
        rows.put("proved", proved)
        rows.put("saltus", 0, unproved)
        for name, column in found.columns().items():
            rows.put(name, column, unproved)
        if found.saltus is not NOT_ASKED:
            rows.put("max_value", found.max_value, unproved | (found.saltus != 0))
        for name in self.unmeasured():
            rows.put_null(name, "int")
        rows.put("p_density", _ratios(found.p_count, found.outcome_period), unproved)
        if self.terms == "period":
            rows.put("sequence", LazyLists(partial(self._words, first_terms), rows.copy()), unproved)
        elif self.terms:
            values = self.shown(first_terms(rows, self.terms))
            rows.put("sequence", Lists(np.arange(rows.size + 1) * self.terms, values.ravel()))
        return rows

    def row_from(
        self, known: Row, values: Callable[[int], Sequence[int]], nim: Period | None, outcome: Period | None
    ) -> Row:
        """Return the result columns from the plain solver's cycles and `values(n)`, the first n values.

        `known` has the row's labels, and what was observed.
        """
        row: Row = dict(periods.UNPROVED)
        if longest := (nim if self.nim else nim or outcome):
            row = periods.columns(values(max(sum(longest), sum(outcome or ())) + 2 * longest.period), nim, outcome)
        if self.terms == "period":
            row["sequence"] = self.word_of(known | row, values)
        elif self.terms:
            row["sequence"] = self._shown_list(values(self.terms))
        return row | dict.fromkeys(self.unmeasured())


class HeapPeriod(Periodic, HeapMeasure):
    """The period of a heap game's values, from heap 0."""

    @model_validator(mode="after")
    def _check_sets(self) -> Self:
        if isinstance(self.sets, Infinite):
            raise Misplaced(("sets",), "no period can be proved for an infinite set", "use `measure: density`")
        return self

    @classmethod
    def keys_for_values(cls, one: OneGame, terms: int) -> Json:
        """Return the keys of a sweep that lists the first terms.

        Only a density takes an infinite set, or a move beyond the limit.
        """
        moves = one.read_moves()
        as_density = {"measure": "density", "heaps": terms}
        if moves and moves.is_cofinite and one.game in registry.ALL_BUT_FORMS:
            moves = Moves(usable_moves.excluded_below(moves, terms).moves, all_but=True)
        elif moves and moves.listed is None and not moves.all_but:
            return one.keys(moves) | as_density
        elif moves:
            usable = usable_moves.moves_below(moves, terms, one.game, one.rule).moves
            moves = Moves(usable)
            if usable[-1] > limits.MOVE:
                return one.keys(moves) | as_density
        return one.keys(moves) | {"measure": cls.name}

    def is_all_but(self) -> bool:
        return bool(self.sets and not self.sets.finite)

    def name_inputs(self, inputs: Batch) -> None:
        inputs.put("all_but", self.is_all_but())

    def given(self, inputs: Batch) -> Batch:
        self.name_inputs(inputs)
        return inputs

    def own_columns(self) -> Columns:
        moves = {"moves": MOVES["moves"], "all_but": Column("bool", "label", "all but")} | MOVES
        if self.is_all_but():
            moves[GROUP] = moves[GROUP]._replace(heading="largest excluded move")
        return moves | {choice: CHOICE_COLUMNS[choice] for choice in traits(self.game).choices} | self.result_columns()


class CoinPeriod(CoinMeasure, Periodic):
    """The period of a coin game's values as the last coin moves out, and the `fixed` ones stay."""

    unit = "game"
    fixed: FixedCoins

    @staticmethod
    def _require_fixed(one: OneGame, moves: Moves | None) -> None:
        if one.fixed is None:
            name = one.game.name
            steps = f"; the numbers given are read as a coin's steps, and `solve {name}` takes coins" if moves else ""
            raise InputError(
                f"a sequence of {name} needs the coins that stay as the last moves out, as in --fixed 1,2{steps}"
            )

    @classmethod
    def keys_for_period(cls, one: OneGame) -> Json:
        keys = super().keys_for_period(one)
        cls._require_fixed(one, one.read_moves())
        return keys

    @classmethod
    def keys_for_values(cls, one: OneGame, terms: int) -> Json:
        moves = one.read_moves()
        cls._require_fixed(one, moves)
        if moves:
            squares = numbers.coins(one.fixed)[-1] + 1 + terms
            moves = Moves(usable_moves.moves_below(moves, squares, one.game, one.rule).moves)
        return one.keys(moves) | {"measure": cls.name}

    def ranked(self) -> Ranked:
        return Pairs(self.games(), self.fixed)

    def own_columns(self) -> Columns:
        return {"fixed": Column("list", "label")} | MOVES | self.result_columns()
