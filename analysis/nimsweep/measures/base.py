"""A measure of one game: all that the pipeline knows about a kind of table."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from keyword import iskeyword
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema, model_validator

from nimsweep.batch import Batch, Flags, Lists, Row, Schema
from nimsweep.games import guarded, registry
from nimsweep.games.ruleset import Play, Rule, Ruleset, parameters_of, traits
from nimsweep.inputs import InputError, Misplaced, excerpt, limits
from nimsweep.inputs.fields import Several, Strict, at
from nimsweep.measures.columns import GROUP, RESERVED, Column, Columns, CycleColumns, Role, as_labels, heading_of
from nimsweep.measures.vocabulary import TERMS
from nimsweep.sources.base import Ranked, Source
from nimsweep.sources.forms import MoveSets, StepSets
from nimsweep.sources.grid import Grid, Ranges
from nimsweep.sources.pairs import STEP_COLUMNS, Pairs

Variant = dict[str, Any]  # one choice from each key that may list several, such as `rule: [wall, sink]`
Plays = Several[Play]
GameClass = Annotated[
    type[Ruleset],
    PlainValidator(lambda game: game),
    PlainSerializer(lambda game: game.name),
    WithJsonSchema({"type": "string"}),
]
USUAL_NUMBERS = 16  # in a row of a table; they stand for its size in memory
_FILLED_BY = {"sets": ["moves", "set"], "fixed": ["fixed"], "positions": ["position"], "codes": ["code"]}


class Monomial(NamedTuple):
    coefficient: Fraction
    degree: int


class Measure(Strict):
    """What a sweep computes of a game. Its fields are the keys that such a sweep has beside the common ones."""

    game: GameClass
    parameters: Ranges | None = None
    name: ClassVar[str]
    unit: ClassVar[str] = "set"  # what a rank stands for

    @model_validator(mode="after")
    def _check_game(self) -> Self:
        """Check the keys against the game and against each other."""
        self._check_parameters()
        self._check_traits()
        if self.largest_heap() > limits.MOVE:
            self._refuse_far_moves()
        self.ranked().spans()  # which refuses too many ranks
        self._check_carried_names()
        self._check_range_names()
        return self

    def _check_parameters(self) -> None:
        with at("parameters"):
            registry.check_parameters(self.game, self.parameters or ())
            for name in self.parameters or ():
                if any(name in source.parameters() for source in self.sources().values()):
                    raise InputError(f"{name!r} is also a name of the family; choose another there")
            self._grid.spans()
        names = [name for source in self.sources().values() for name in source.parameters()]
        if len(set(names)) < len(names):
            raise InputError(f"two families have the name {max(names, key=names.count)!r}; choose another in one")

    def _check_traits(self) -> None:
        if traits(self.game).needs_moves and "sets" not in self.sources():
            raise Misplaced(("sets",), "is missing; add it")
        if not traits(self.game).takes_moves and "sets" in self.sources():
            raise Misplaced(("sets",), f"has no meaning for the game {self.game.name}", "use `game: subtraction`")
        if not traits(self.game).has_misere and any(variant["play"] == "misere" for variant in self.variants()):
            raise Misplaced(("play",), f"{self.game.name} has no misère form")

    def _refuse_far_moves(self) -> None:
        for key, source in self.sources().items():
            with at(key):
                for part in source.parts():
                    part.refuse_far_moves()

    def _check_range_names(self) -> None:
        for name in self.ranges():
            if name in (*self.columns, *RESERVED) or (name in STEP_COLUMNS and name in (self.parameters or ())):
                raise InputError(registry.COLUMN_CLASH.format(name))

    def _check_carried_names(self) -> None:
        taken = {*self.own_columns(), *self.ranges(), *TERMS, *RESERVED, *STEP_COLUMNS}
        for key, source in self.sources().items():
            for name in source.carried():
                if name in taken or not name.isidentifier() or iskeyword(name):
                    cause = f"cannot carry a column as {excerpt(name)}, which is taken or is not a plain name"
                    raise Misplaced((key, "carry"), cause, "give it another, as in `carry: {claimed: period}`")
                taken.add(name)

    def carried(self) -> Schema:
        """Return the columns that are taken from the user's files."""
        return {name: kind for source in self.sources().values() for name, kind in source.carried().items()}

    def largest_heap(self) -> int:
        """Return a heap that the measure does not go beyond."""
        return limits.MAX_HEAPS

    def sources(self) -> dict[str, Source]:
        """Return the keys that hold a source, such as `sets`."""
        return {key: value for key, value in self if isinstance(value, Source)}

    def every_source(self) -> list[Source]:
        """Return those sources and any within them."""
        return [part for source in self.sources().values() for part in source.parts()]

    def is_filtered(self) -> bool:
        """Return whether `where` may leave some ranks without a row."""
        return any(source.where for source in self.every_source())

    def ranges(self) -> Ranges:
        """Return the names of families, and then the game's parameters, with their values. Each is a column."""
        families = {name: span for source in self.sources().values() for name, span in source.parameters().items()}
        return families | (self.parameters or {})

    def axes(self) -> list[str]:
        """Return the columns that can change while the others stay, and that together tell a variant's rows apart."""
        settled = []  # by the names of a family, or as there is only one
        for key, columns in _FILLED_BY.items():
            source = self.sources().get(key)
            if (
                not source
                or (source.parameters() and source.has_one_set_a_point())
                or sum(map(len, source.spans())) == 1
            ):
                settled += columns
        settled += self.flags
        labels = [name for name in self.labels if name not in settled and not self.columns[name].ordered]
        return [*labels, *Grid(self.ranges()).several_values()]

    def like(self, game: type[Ruleset], changes: Mapping[str, object]) -> Self:
        """Return the same measure of the same inputs, for another game or other choices."""
        keys = {name: value for name, value in self if value is not None and value != self.default_of(name)}
        shared = {name: span for name, span in keys.pop("parameters", {}).items() if name in parameters_of(game)}
        if shared:
            keys["parameters"] = shared
        return self.model_validate(keys | dict(changes) | {"game": game})

    def default_of(self, key: str) -> object:
        """Return what a key is when a sweep leaves it out."""
        return type(self).model_fields[key].default

    def varied(self) -> tuple[str, ...]:
        """Return the keys that may list several choices."""
        return ("play",)

    def variants(self) -> list[Variant]:
        """Return each way to take one choice from each of those keys."""
        choices = [getattr(self, key) or [None] for key in self.varied()]
        return [dict(zip(self.varied(), choice)) for choice in product(*choices)]

    def identity(self, variant: Variant) -> object:
        """Return, as JSON data, all that decides the rows of a rank."""
        return self.plain() | variant | dict.fromkeys(self.sources()) | {"ranks": self.ranked().identity()}

    def games(self) -> Ranked | None:
        """Return the sets of moves with each choice of the parameters, or None if there are neither."""
        sets = self.sources().get("sets")
        return Pairs(sets, self._grid) if self.parameters else sets

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self.parameters or {})

    def ruleset(self, moves: Sequence[Any] | None, row: Row) -> Ruleset:
        """Return the game of a row, which has its parameters and its choices."""
        names = [*(self.parameters or ()), *traits(self.game).choices]
        return guarded.make(self.game, moves, **{name: row[name] for name in names if name in row})

    @abstractmethod
    def ranked(self) -> Ranked:
        """Return all that the sweep runs over, in the order of its ranks."""

    @abstractmethod
    def own_columns(self) -> Columns:
        """Return the columns of the table, without those that are carried from a file."""

    @cached_property
    def columns(self) -> Columns:
        """The columns of the table, without its ranges and `let`."""
        return self.own_columns() | {name: Column(kind) for name, kind in self.carried().items()}

    def schema_with_ranges(self) -> Schema:
        kinds: Schema = {name: column.kind for name, column in self.columns.items()}
        return kinds | dict.fromkeys(self.ranges(), "int")

    def _with_role(self, *roles: Role) -> tuple[str, ...]:
        return tuple(name for name, column in self.columns.items() if column.role in roles)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The columns that name a row. Flags come first, as in "all but {2, 3}"."""
        names = sorted(self._with_role("label"), key=lambda name: self.columns[name].kind != "bool")
        return as_labels(names, self.columns)

    @property
    def flags(self) -> list[str]:
        """The labels that are true or false for the whole sweep."""
        return [name for name in self.labels if self.columns[name].kind == "bool"]

    @cached_property
    def records(self) -> tuple[str, ...]:
        """The columns whose largest values are worth knowing."""
        return self._with_role("record")

    @cached_property
    def quantities(self) -> tuple[str, ...]:
        """The columns that the summary counts."""
        return self._with_role("record", "quantity")

    @cached_property
    def group(self) -> str:
        """The column for each value of which there are records."""
        return next(iter(self._with_role("group")), GROUP)

    def heading(self, name: str) -> str:
        """Return the words for a column, or an expression as it stands."""
        return heading_of(name, self.columns)

    def summary_labels(self, variant: Variant) -> Mapping[str, str | None]:
        """Return the first columns of a summary, which are there whatever the game."""
        return {"rule": None, "play": None} | variant

    def count_unproved(self, rows: Batch) -> int:
        return 0

    def open_rows(self, rows: Batch) -> Flags | None:
        """Flag the rows that a larger budget might prove, if there are any. They are the likeliest record holders."""
        return None

    def only_observes(self) -> bool:
        """Return whether the records are patterns that were seen, and not proved."""
        return False

    def cycle_columns(self) -> CycleColumns | None:
        """Return the columns that say how a sequence repeats, if the rows have any."""
        return None

    def has_words(self) -> bool:
        """Return whether `sequence` holds the preperiod and one period, and so stands for the whole sequence."""
        return False

    def result_names(self) -> list[str]:
        """Return the columns that are computed, and not given."""
        given = (*self.labels, *self.varied(), "size", GROUP, "cells", *self.carried())
        return [name for name in self.columns if name not in given]

    def leading_term(self, quantity: str, parameter: str, row: Row) -> Monomial | None:
        """Where a quantity counts some of the positions, return how the number of all grows with the parameter."""
        return None

    def unmeasured(self) -> tuple[str, ...]:
        """Return the columns that these options leave null throughout, so that reading one is a mistake."""
        return ()

    def only_outcomes(self) -> bool:
        return bool(self.unmeasured())

    @abstractmethod
    def difficulty(self, row: Row) -> float:
        """Return a number that grows with the plain solver's work on a finished row."""

    def given(self, inputs: Batch) -> Batch:
        """Return a row for each one that these inputs have in the table, with the columns that are not computed."""
        return inputs

    def name_inputs(self, inputs: Batch) -> None:
        """Add the labels that are made from the inputs, and not listed by their source."""

    def rank_noun(self) -> str:
        """Return what one rank is called. A set with its parameters is a game, as is a rank with no set."""
        is_a_game = self.unit == "set" and (self.parameters or "sets" not in self.sources())
        return "game" if is_a_game else self.unit

    def rows_per_rank(self) -> int:
        return 1

    def positions_per_rank(self) -> int:
        """Return about how many positions a rank solves, to tell whether a sweep of few rows is small.

        It is 0 unless the rows of a rank come from one table of values.
        """
        return 0

    def numbers_per_row(self) -> int:
        """Return about how many numbers a row holds, for its size in memory."""
        return USUAL_NUMBERS

    def moves_in(self, inputs: Batch) -> int:
        """Count the moves, and the squares of coins."""
        return sum(int(column.sizes.sum()) for column in inputs.columns.values() if isinstance(column, Lists))


class HeapMeasure(Measure):
    """The keys that the measures of heap games share."""

    sets: MoveSets | None = None
    rule: Several[Rule] = ("wall",)
    play: Plays = ("normal",)

    @model_validator(mode="after")
    def _check_rule(self) -> Self:
        if "rule" in self.model_fields_set and "rule" not in traits(self.game).choices:
            raise Misplaced(("rule",), f"has no meaning for the game {self.game.name}", "remove it")
        return self

    def plain(self) -> dict[str, Any]:
        return {key: value for key, value in super().plain().items() if key != "rule" or key in self.varied()}

    def varied(self) -> tuple[str, ...]:
        return (*traits(self.game).choices, "play")

    def ranked(self) -> Ranked:
        return self.games() or Pairs(None, Grid({}))


class CoinMeasure(Measure):
    """The keys that the measures of coin games share."""

    sets: StepSets | None = None
    play: Plays = ("normal",)
