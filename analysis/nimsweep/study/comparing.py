"""`compare`: the same inputs under other rules, as further columns of the same rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, Row, Schema
from nimsweep.engines.base import Engine, Memory, Progress, Rehearsal
from nimsweep.engines.lookup import engine_for
from nimsweep.games import registry
from nimsweep.games.ruleset import parameters_of
from nimsweep.inputs import InputError, Misplaced
from nimsweep.inputs.fields import at
from nimsweep.measures import lookup
from nimsweep.measures.base import Measure, Variant
from nimsweep.measures.columns import Column, Columns
from nimsweep.measures.presentation.base import Presentation
from nimsweep.study.keys import Comparison


class Side(NamedTuple):
    """One entry of `compare`: another game, or other choices, for the inputs of the sweep."""

    name: str
    engine: Engine[Any]
    choices: dict[str, str]  # that differ from the sweep's

    @staticmethod
    def of(name: str, comparison: Comparison, measure: Measure, games: registry.Games) -> "Side":
        """Make a side of a sweep with this measure, or raise `InputError` if the two cannot share their inputs."""
        if not name.isidentifier():
            raise InputError("begins the names of columns, so it must be a plain name, such as `sink`")
        with at("game"):
            game = measure.game if comparison.game is None else registry.find(comparison.game, games)
            if type(measure) not in lookup.measures_of(game).values():
                raise InputError(
                    f"{game.name} takes other keys than {measure.game.name}, so the two cannot share their inputs"
                )
            for parameter in parameters_of(game):
                if parameter not in (measure.parameters or ()) and not hasattr(game, parameter):
                    hint = f"make that the sweep's game and compare with {measure.game.name}, or give it a default"
                    raise InputError(f"{game.name} needs the parameter `{parameter}`; {hint}")
        for key in comparison.choices():
            if key not in measure.known_keys():
                raise Misplaced((key,), f"has no meaning in {game.name} {measure.name} sweeps", "remove it")
        try:
            with at():
                other = measure.like(game, comparison.choices())
                return Side(name, engine_for(game, measure.name)(other), comparison.choices())
        except Misplaced as error:
            raise InputError(
                f"{game.name} does not take these keys ({Misplaced(error.place, error.message)})"
            ) from None

    @property
    def measure(self) -> Measure:
        return self.engine.measure  # type: ignore[no-any-return]

    @property
    def presentation(self) -> Presentation:
        return lookup.presentation_of(self.measure)

    def prefixed(self, column: str) -> str:
        return f"{self.name}_{column}"

    def columns(self) -> Columns:
        """Return the columns that this side adds to the table."""
        measure = self.measure
        columns = {}
        for name in measure.result_names():
            columns[self.prefixed(name)] = Column(
                measure.columns[name].kind, heading=f"{measure.heading(name)} ({self.name})"
            )
        return columns

    def variant(self, ours: Variant) -> Variant:
        """Return this side's choices for one variant of the sweep."""
        first = self.measure.variants()[0]
        return {key: ours.get(key, choice) for key, choice in first.items()} | self.choices


class Compared(Engine[Measure]):
    """A sweep's engine, and beside it those of the other sides."""

    def __init__(self, own: Engine[Any], sides: list[Side]) -> None:
        super().__init__(own.measure)
        self._own = own
        self._sides = sides
        self._all = [own, *(side.engine for side in sides)]

    def compiled(self) -> bool:
        return all(engine.compiled() for engine in self._all)

    def has_kernels(self) -> bool:
        return all(engine.has_kernels() for engine in self._all)

    def compile_rules(self, wish: bool | None) -> None:
        for engine in self._all:
            engine.compile_rules(wish)

    def notes(self) -> list[str]:
        return [note for engine in self._all for note in engine.notes()]

    def schema(self) -> Schema:
        theirs = {name: column.kind for side in self._sides for name, column in side.columns().items()}
        return self._own.schema() | theirs

    def rehearsals(self, samples: list[Batch]) -> list[Rehearsal]:
        return self._own.rehearsals(samples)

    def ranks_sharing_work(self) -> int:
        return max(engine.ranks_sharing_work() for engine in self._all)

    def memory(self, inputs: Batch) -> Memory:
        needs = [engine.memory(inputs) for engine in self._all]
        return Memory(sum(need.needed for need in needs), max(needs).purpose)

    def cost(self, inputs: Batch) -> Array:
        return np.asarray(np.sum([engine.cost(inputs) for engine in self._all], axis=0))

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        rows = self._own.compute(inputs.copy(), variant, progress)
        for side in self._sides:
            with at("compare", side.name):
                other = side.engine.compute(inputs.copy(), side.variant(variant), progress)
            for name in side.measure.result_names():
                rows.put(side.prefixed(name), other[name], other.nulls.get(name))
        return rows

    def recompute(self, row: Row, effort: int) -> Row:
        found = self._own.recompute(row, effort)
        for side in self._sides:
            other = side.engine.recompute(row | side.variant({key: row[key] for key in self.measure.varied()}), effort)
            found |= {side.prefixed(name): other[name] for name in side.measure.result_names()}
        return found

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        return self._own.plain_values(row, terms, effort)

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        return self._own.blocks(inputs, variant, terms)

    def board(self, inputs: Batch, variant: Variant, side: int) -> Array:
        return self._own.board(inputs, variant, side)

    def plain_board(self, row: Row, side: int, effort: int) -> Array:
        return self._own.plain_board(row, side, effort)
