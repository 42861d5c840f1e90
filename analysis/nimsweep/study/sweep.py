"""One sweep of a study: an experiment and the common keys, checked against each other."""

from dataclasses import dataclass
from functools import cached_property
from keyword import iskeyword
from pathlib import Path
from typing import Any

from nimsweep.batch import Batch, Kind, Schema
from nimsweep.experiments import EXPERIMENTS
from nimsweep.experiments.base import Experiment, Progress, Variant
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Misplaced, Place, choice, suggest
from nimsweep.inputs.fields import at
from nimsweep.study.keys import Common
from nimsweep.study.names import check_names, file_name

NUMBERS: tuple[Kind, ...] = ("int", "float", "bool", "count")
SCALARS: tuple[Kind, ...] = (*NUMBERS, "text")
RESERVED = ("record", "unproved", "proved", "sequence", "max_move")  # these mean something in any sweep


def experiment_of(keys: dict[str, Any]) -> type[Experiment]:
    games = list(dict.fromkeys(game for game, _ in EXPERIMENTS))
    if "game" not in keys:
        raise InputError(f"`game` is missing; add one of {', '.join(games)}")
    with at("game"):
        game = choice("game", keys["game"], games)
    with at("measure"):
        measures = [measure for name, measure in EXPERIMENTS if name == game]
        return EXPERIMENTS[game, choice(f"{game} measure", keys.get("measure", "period"), measures)]


@dataclass(frozen=True)
class Sweep:
    name: str
    experiment: Experiment
    keys: Common

    @staticmethod
    def parse(name: str, keys: Any, folder: Path = Path()) -> "Sweep":
        if not isinstance(keys, dict):
            raise InputError("a sweep needs keys, such as `game: subtraction` and `sets: {size: 3, max: 20}`")
        anywhere = {key for experiment in EXPERIMENTS.values() for key in experiment.known_keys()}
        for key in keys.keys() - anywhere - set(Common.known_keys()):
            raise Misplaced((key,), f"unknown key; {suggest(str(key), [*sorted(anywhere), *Common.known_keys()])}")
        experiment = experiment_of(keys)
        for key in keys.keys() & anywhere - set(experiment.known_keys()):
            kind = f"{keys['game']} {keys.get('measure', 'period')}"
            raise Misplaced((key,), f"has no meaning in a {kind} sweep; remove it, or change `measure`")
        with at():
            own = experiment.model_validate({k: v for k, v in keys.items() if k in anywhere}, context=folder)
            sweep = Sweep(name, own, Common.model_validate({k: v for k, v in keys.items() if k not in anywhere}))
        sweep._check_reduction()
        sweep._check_publication()
        return sweep

    @property
    def stem(self) -> str:
        return file_name(self.name)

    def plain(self) -> dict[str, Any]:
        common = {key: value for key, value in self.keys.plain().items() if value}
        return {"game": None, "measure": None} | self.experiment.plain() | common

    @cached_property
    def schema(self) -> Schema:
        """The table's columns: those of the experiment, the parameters, then `let`."""
        schema = self.experiment.columns()
        for name in self.experiment.parameters():
            if name in (*schema, *RESERVED):
                raise InputError(f"the parameter {name!r} is already a column; choose another name")
            schema[name] = "int"
        for name, expression in self.keys.let.items():
            with at("let", name):
                if name in (*schema, *RESERVED) or not name.isidentifier() or iskeyword(name):
                    raise InputError("is already a column, or not a plain name; choose another")
                schema[name] = expression.kind(schema)
        return schema

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The columns that tell this sweep's rows apart."""
        return (*self.experiment.labels, *self.experiment.parameters(), *self.varied)

    @cached_property
    def varied(self) -> tuple[str, ...]:
        """The keys that list more than one choice."""
        variants = self.experiment.variants()
        return tuple(key for key in variants[0] if any(v[key] != variants[0][key] for v in variants))

    def compute(self, variant: Variant, ranks: range, progress: Progress | None = None) -> Batch:
        """Return the rows of these ranks, with every column."""
        inputs = self.experiment.ranked().take(ranks)
        if not inputs.size:
            return Batch.of([], self.schema, self.labels)
        rows = self.experiment.compute(inputs, variant, progress)
        rows.labels = self.labels
        for name, expression in self.keys.let.items():
            with at("let", name):
                rows.put(name, *expression.evaluate(rows))
        return rows

    def _expect(self, place: Place, expression: Expression, kinds: tuple[Kind, ...] | None = None) -> None:
        with at(*place):
            kind = expression.kind(self.schema)
            if kinds and kind not in kinds:
                found = {"float": "a fraction", "text": "text"}.get(kind, "a list" if "list" in kind else "a number")
                raise InputError(f"{expression.text!r} is {found}, which cannot be used here")
            for name in expression.names & set(self.experiment.unmeasured()):
                raise InputError(f"`{name}` is not computed with `values: outcome`; use an outcome column")

    def _expect_columns(self, place: Place, names: Any, kinds: tuple[Kind, ...], signed: bool = False) -> None:
        for name in names or ():
            with at(*place):
                name = choice("column", name.removeprefix("-" * signed), self.schema)
            self._expect(place, Expression(name), kinds)

    def _check_reduction(self) -> None:
        assert self.schema
        for name, expression in self.keys.let.items():
            self._expect(("let", name), expression)
        check_names(self.keys.checks, ("checks",))
        for name, check in self.keys.checks.items():
            self._expect(("checks", name), check, NUMBERS)
        if keep := self.keys.keep:
            self._expect_columns(("keep", "by"), keep.by, NUMBERS, signed=True)
            self._expect_columns(("keep", "per"), keep.per, (*SCALARS, "list"))
            if keep.where:
                self._expect(("keep", "where"), keep.where, NUMBERS)

    def _one_row_for_each_value(self) -> bool:
        experiment = self.experiment
        families = [source for source in experiment.sources().values() if source.parameters()]
        rows = sum(map(len, experiment.ranked().spans())) * experiment.rows_per_rank()
        return len(experiment.parameters()) == 1 and rows == len(families[0].spans()[0])

    def _check_publication(self) -> None:
        self._expect_columns(("fit",), self.keys.fit, ("int", "count"))
        if self.keys.fit and (self.keys.keep or not self._one_row_for_each_value()):
            raise Misplaced(("fit",), "needs a family with one parameter, one row for each value of it, and no `keep`")
        check_names(self.keys.figures, ("figures",))
        for name, figure in self.keys.figures.items():
            for key, expression in figure.expressions().items():
                self._expect(
                    ("figures", name, key), expression, (*SCALARS, "list") if key in ("color", "group") else NUMBERS
                )
        check_names(self.keys.tables, ("tables",))
        for name, table in self.keys.tables.items():
            if not table.columns:
                raise Misplaced(("tables", name, "columns"), "is empty; list some")
            for expression in (*table.columns.values(), *filter(None, [table.where])):
                self._expect(("tables", name), expression)
            self._expect_columns(("tables", name, "sort"), table.sort, (*SCALARS, "list"), signed=True)
