"""The keys that every sweep has, whatever its game."""

import re
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    SerializerFunctionWrapHandler,
    TypeAdapter,
    WithJsonSchema,
    field_serializer,
    model_serializer,
    model_validator,
)

from nimsweep.expressions import Expression
from nimsweep.games.ruleset import Bag, Play, Rule
from nimsweep.inputs import InputError, excerpt, limits
from nimsweep.inputs.fields import Several, Strict, number
from nimsweep.measures.presentation.figure_specs import Figure
from nimsweep.measures.presentation.table_specs import Table

_OF_FREQUENCIES = ("median", "quantile", "distinct")
_SHARE = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?|\d+/[1-9]\d*", re.ASCII)  # 0.99, 1e-3 or 2/3


class Keep(Strict):
    """Which rows go into the table: those that match `where`, and of these the `top` for each key of `by`."""

    top: Annotated[int, *number(1, limits.KEPT_ROWS)] | None = None
    by: Several[str] | None = None
    per: Several[str] | None = None
    where: Expression | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.top) != bool(self.by) or not (self.top or (self.where and not self.per)):
            raise InputError("write {top: 3, by: period, per: max_move} or {where: period > 100}")
        return self


class Check(Strict):
    """A claim, to be tested on the rows that meet the hypothesis `given`."""

    claim: Expression
    given: Expression | None = None

    @property
    def names(self) -> set[str]:
        return self.claim.names | (self.given.names if self.given else set())

    @model_serializer(mode="wrap")
    def _write(self, in_full: SerializerFunctionWrapHandler) -> Any:
        return in_full(self) if self.given else self.claim.text


class Comparison(Strict):
    """What differs on one side of `compare`: the game, or some of the choices."""

    game: Any = None
    rule: Rule | None = None
    play: Play | None = None
    bag: Bag | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.model_fields_set:
            raise InputError("changes nothing; give `rule`, `play`, `bag` or `game`, as in {rule: sink}")
        return self

    @field_serializer("game")
    def _write_game(self, game: Any) -> Any:
        return getattr(game, "name", game)

    def choices(self) -> dict[str, str]:
        return {key: value for key, value in self if key != "game" and value}


def _named(prefix: str) -> BeforeValidator:
    """Read expressions with their names.

    A list may hold `{name: expression}`, and columns, each named after itself with this prefix.
    """

    def read(value: object) -> object:
        if isinstance(value, dict):
            return value
        items = value if isinstance(value, list | tuple) else [word.strip() for word in str(value).split(",")]
        named: dict[str, object] = {}
        for item in items:
            if not isinstance(item, dict) and not str(item).isidentifier():
                raise InputError(f"{excerpt(item)} is not a column; give it a name, as in {{name: expression}}")
            for name, expression in item.items() if isinstance(item, dict) else [(prefix + item, item)]:
                if named.setdefault(name, expression) != expression:
                    raise InputError(f"has the name {excerpt(name)} twice; choose another for one")
        return named

    return BeforeValidator(read, dict[str, str | float] | list[str | dict[str, str]] | str)


class Statistic(NamedTuple):
    """One column of a group's table."""

    function: str  # the key of the group that asks for it, such as `mean`
    name: str
    expression: Expression
    share: Fraction | None = None  # of a median or a quantile

    @property
    def needs_frequencies(self) -> bool:
        """Whether it takes the count of each value, and not just a running total or extreme."""
        return self.function in _OF_FREQUENCIES


class Quantile(NamedTuple):
    expression: Expression
    share: str  # as typed, since a float would round it


def _read_quantile(value: object) -> Quantile:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"expected an expression and a share, such as [period, 0.99], not {excerpt(value)}")
    share = str(value[1]).strip()
    if len(share) > limits.DIGITS or not _SHARE.fullmatch(share) or Fraction(share) > 1:
        raise InputError(f"the share {excerpt(value[1])} is not a number from 0 to 1; the 99th percentile has 0.99")
    return Quantile(Expression(value[0]), share)


def _named_quantiles(value: object) -> object:
    if not isinstance(value, dict):
        raise InputError(f"expected a name for each, as in {{p99: [period, 0.99]}}, not {excerpt(value)}")
    return value


_QUANTILE = (
    PlainValidator(_read_quantile),
    PlainSerializer(lambda quantile: [quantile.expression.text, quantile.share]),
    WithJsonSchema({"type": "array", "items": {"type": ["string", "number"]}, "minItems": 2, "maxItems": 2}),
)


class Group(Strict):
    """A row for each value of `by`, with the `count` of the rows that have it, and statistics of those."""

    by: Annotated[dict[str, Expression], _named("")] = {}
    where: Expression | None = None
    sum: Annotated[dict[str, Expression], _named("sum_")] = {}
    mean: Annotated[dict[str, Expression], _named("mean_")] = {}
    min: Annotated[dict[str, Expression], _named("min_")] = {}
    max: Annotated[dict[str, Expression], _named("max_")] = {}
    median: Annotated[dict[str, Expression], _named("median_")] = {}
    quantile: Annotated[dict[str, Annotated[Quantile, *_QUANTILE]], BeforeValidator(_named_quantiles)] = {}
    distinct: Annotated[dict[str, Expression], _named("distinct_")] = {}

    @model_serializer(mode="wrap")
    def _write(self, in_full: SerializerFunctionWrapHandler) -> Any:
        """Leave out the later keys where they are empty, so that the stored jobs of earlier releases stay current."""
        return {key: value for key, value in in_full(self).items() if value or key not in _OF_FREQUENCIES}

    def statistics(self) -> list[Statistic]:
        """Return the columns that follow `count`, in order."""
        return self._statistics

    @cached_property
    def _statistics(self) -> list[Statistic]:
        functions = ("sum", "mean", "min", "max")
        return [
            *(Statistic(function, *named) for function in functions for named in getattr(self, function).items()),
            *(Statistic("median", name, of, Fraction(1, 2)) for name, of in self.median.items()),
            *(Statistic("quantile", name, of, Fraction(share)) for name, (of, share) in self.quantile.items()),
            *(Statistic("distinct", name, of) for name, of in self.distinct.items()),
        ]


class Fit(Strict):
    """Look for formulas for the columns `of`, in one column, for each value of the columns `per`."""

    of: Several[str]
    parameter: str | None = Field(None, alias="in")
    per: Several[str] | None = None
    where: Expression | None = None
    source: str | None = Field(None, alias="from")

    @model_serializer(mode="wrap")
    def _write(self, in_full: SerializerFunctionWrapHandler) -> Any:
        return list(self.of) if self.model_fields_set == {"of"} else in_full(self)


def _short_for(key: str, forms: object) -> BeforeValidator:
    """Let a value that is no mapping stand for `{key: value}`."""
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value}, forms)


def _flag_or_names(value: object) -> bool | tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list | tuple) else TypeAdapter(bool).validate_python(value)


_FLAG_OR_NAMES = BeforeValidator(_flag_or_names)


class Common(Strict):
    """The keys of a sweep that do not depend on its measure."""

    measure: str = "period"
    title: str | None = None
    description: str | None = None
    compile: bool | None = None  # by default, where that pays
    compare: dict[str, Comparison] = {}
    let: dict[str, Expression] = {}
    checks: dict[str, Annotated[Check, _short_for("claim", Check | str | float | bool)]] = {}
    groups: dict[str, Group] = {}
    keep: Keep | None = None
    fit: Annotated[Fit, _short_for("of", Fit | list[str] | str)] | None = None
    default_figures: Annotated[bool | tuple[str, ...], _FLAG_OR_NAMES] | None = None
    figures: dict[str, Figure] = {}
    tables: dict[str, Table] = {}

    @property
    def keeps_top(self) -> bool:
        """Whether `keep` ranks the rows, so that each must wait for the later ones. Otherwise it is settled at once."""
        return bool(self.keep and self.keep.top)
