"""One sweep of a study: a measure and the common keys, checked against each other."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nimsweep.batch import Batch, Layout, Row, Schema
from nimsweep.engines.base import Engine, Progress
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Json, Misplaced
from nimsweep.inputs.fields import at
from nimsweep.measures import lookup
from nimsweep.measures.base import Measure, Monomial, Variant
from nimsweep.measures.columns import RESERVED, Column, Columns, CycleColumns, as_labels, heading_of
from nimsweep.measures.presentation.base import Presentation
from nimsweep.measures.presentation.figure_specs import AnyFigure, Binned
from nimsweep.study import small_sweeps
from nimsweep.study.comparing import Side
from nimsweep.study.keys import Common
from nimsweep.study.names import file_name, is_plain_name


@dataclass(frozen=True)
class Sweep:
    """A measure of a game, the engine that computes it, and what to do with its rows. `parse_sweep` makes one."""

    name: str
    measure: Measure
    engine: Engine[Any]
    keys: Common
    sides: tuple[Side, ...] = ()  # of `compare`

    @property
    def stem(self) -> str:
        """The name as it stands in the names of files."""
        return file_name(self.name)

    @cached_property
    def presentation(self) -> Presentation:
        return lookup.presentation_of(self.measure)

    def plain(self) -> Json:
        """Return the keys as a study file would hold them, with every default filled in."""
        common = {key: value for key, value in self.keys.plain().items() if value != {}}
        return {"game": None, "measure": None} | self.measure.plain() | common

    @property
    def measures(self) -> list[Measure]:
        """Its own measure, and those that it is compared with."""
        return [self.measure, *(side.measure for side in self.sides)]

    @cached_property
    def columns(self) -> Columns:
        """The columns of the measure, of its ranges, and of `compare`."""
        columns = dict(self.measure.columns)
        for name in self.measure.ranges():
            columns[name] = Column("int")
        for side in self.sides:
            if taken := side.columns().keys() & {*columns, *RESERVED}:
                raise Misplaced(
                    ("compare", side.name),
                    f"would add {min(taken)!r}, which is already a column",
                    "choose another name",
                )
            columns |= side.columns()
        return columns

    @cached_property
    def schema(self) -> Schema:
        """The table's columns, which end with `let`."""
        schema: Schema = {name: column.kind for name, column in self.columns.items()}
        for name, expression in self.keys.let.items():
            with at("let", name):
                if name in (*schema, *RESERVED) or not is_plain_name(name):
                    raise InputError("is already a column, or not a plain name; choose another")
                schema[name] = expression.kind(schema)
        return schema

    def heading(self, name: str) -> str:
        """Return the words for a column, or an expression as it stands."""
        return heading_of(name, self.columns)

    def unmeasured(self) -> set[str]:
        """Return the columns that are null throughout, on any side."""
        theirs = {side.prefixed(name) for side in self.sides for name in side.measure.unmeasured()}
        return {*self.measure.unmeasured(), *theirs}

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The columns that tell this sweep's rows apart."""
        return (*self.measure.labels, *self.measure.ranges(), *self.varied)

    def numbers_per_row(self) -> int:
        return sum(measure.numbers_per_row() for measure in self.measures)

    @cached_property
    def choice_columns(self) -> dict[str, Expression]:
        """An expression for each key that may list several choices. They are parsed once, as every batch needs them."""
        return {key: Expression(key) for key in self.measure.varied()}

    def group_keys(self, name: str) -> dict[str, Expression]:
        """Return a group's `by`, after the keys that list several choices, which are always kept apart."""
        by = self.keys.groups[name].by
        return {key: self.choice_columns[key] for key in self.varied if key not in by} | by

    def cycle_of_word(self, expression: Expression) -> CycleColumns | None:
        """If an expression is a column of words, return the columns that say how each word goes on."""
        name = expression.text
        while name in self.keys.let:
            name = self.keys.let[name].text
        for prefix, measure in [("", self.measure), *((side.prefixed(""), side.measure) for side in self.sides)]:
            if name == f"{prefix}sequence" and measure.has_words() and (cycle := measure.cycle_columns()):
                return CycleColumns(*(prefix + column for column in cycle))
        return None

    def layout(self, group: str | None = None) -> Layout:
        """Return the shape of the table of rows, or of a group's table."""
        if group is None:
            return Layout(self.schema, self.labels, self.numbers_per_row())
        keys = self.group_keys(group)
        schema: Schema = {name: key.kind(self.schema) for name, key in keys.items()}
        schema["count"] = "int"
        for function, name, expression, _ in self.keys.groups[group].statistics():
            kind = expression.kind(self.schema)
            if function == "mean":
                kind = "float"
            elif function == "distinct" or (function == "sum" and kind == "bool"):
                kind = "int"
            schema[name] = kind
        return Layout(schema, as_labels(keys, self.columns), len(schema))

    def default_figures(self) -> dict[str, AnyFigure]:
        """Return the figures that need no asking for.

        Under `keep` only the summary is drawn, as the kept rows would mislead.
        """
        figures = self.presentation.figures()
        if not self.keys.keep:
            return figures
        summed: dict[str, AnyFigure] = {name: spec for name, spec in figures.items() if isinstance(spec, Binned)}
        return summed or {f"{name}-distribution": Binned(name) for name in self.measure.quantities}

    def fit_axes(self) -> tuple[str, tuple[str, ...]]:
        """Return the column that `fit` is in, and those for each value of which there is a fit of its own."""
        fit = self.keys.fit
        assert fit
        axes = self.measure.axes() or list(self.measure.ranges())
        if fit.source:
            axes = list(self.keys.groups[fit.source].by)
        axes = [name for name in axes if name not in self.varied]
        schema = self.layout(fit.source).schema
        free = [name for name in axes if name not in (fit.per or ()) and schema[name] == "int"]
        if not fit.parameter and len(free) != 1:
            example = f"{{of: [{', '.join(fit.of)}], in: {free[-1] if free else 'NAME'}}}"
            raise InputError(
                f"needs one parameter to fit in, and this sweep has {len(free) or 'none'}; write {example}"
            )
        parameter = fit.parameter or free[0]
        others = [name for name in axes if name != parameter] if parameter in axes else []
        return parameter, as_labels((name for name in fit.per or others if name not in self.varied), self.columns)

    def leading_term(self, quantity: str, row: Row) -> Monomial | None:
        """Where a fitted column counts some of the positions, return how the number of all grows."""
        assert self.keys.fit
        if self.keys.fit.source:
            return None
        for side in self.sides:
            if quantity in side.columns():
                return side.measure.leading_term(quantity.removeprefix(side.prefixed("")), self.fit_axes()[0], row)
        return self.measure.leading_term(quantity, self.fit_axes()[0], row)

    def fits_limits(self) -> bool:
        """Return whether `fit` gives limiting densities."""
        any_row = dict.fromkeys(self.schema, 1)
        return bool(self.keys.fit and any(self.leading_term(quantity, any_row) for quantity in self.keys.fit.of))

    @cached_property
    def varied(self) -> tuple[str, ...]:
        """The keys that list more than one choice."""
        variants = self.measure.variants()
        return tuple(key for key in variants[0] if any(v[key] != variants[0][key] for v in variants))

    @cached_property
    def is_small(self) -> bool:
        """Whether its rows may come from the plain solver, to spare the kernels."""
        return small_sweeps.is_small(self.engine)

    def compute(self, variant: Variant, ranks: range, progress: Progress | None = None) -> Batch:
        """Return the rows of these ranks, with every column."""
        inputs = self.measure.ranked().take(ranks)
        if not inputs.size:
            return Batch.of([], self.schema, self.labels)
        if self.is_small:
            rows = small_sweeps.compute(self.engine, inputs, variant, progress)
        else:
            rows = self.engine.compute(inputs, variant, progress)
        rows.labels = self.labels
        for name, expression in self.keys.let.items():
            with at("let", name):
                rows.put(name, *expression.evaluate(rows))
        return rows
