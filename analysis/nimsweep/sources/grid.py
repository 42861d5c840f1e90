"""Every choice of some named numbers, the last name fastest: a family's `for`, or a game's `parameters`.

A range may use the names before it, as in `{b: 2..12, c: b+1..400}`. Where it is empty there is no point.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from keyword import iskeyword
from math import prod
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from nimsweep.batch import Array, Batch
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Misplaced, excerpt, in_a_list, limits
from nimsweep.inputs.fields import at, read_span, span_in_words, write_span
from nimsweep.inputs.numbers import whole

_LARGEST = 10**12


@dataclass(frozen=True)
class Between:
    """A range whose ends depend on earlier names. Both are in it."""

    first: Expression
    last: Expression


def read_end(text: str) -> Expression:
    with suppress(InputError):
        text = str(whole(text))  # such as 2^10
    return Expression(text)


def _has_a_name(value: object) -> bool:
    """Return whether a range as typed uses a name. The e of 1e6 is none."""
    return isinstance(value, str) and bool(re.search(r"[^\W\d_eE]|(?<![\d.])[eE]|\.\.[eE]", value))


def _read_range(value: Any) -> Sequence[int] | Between:
    if isinstance(value, Between):
        return value
    if isinstance(value, list) and any(map(_has_a_name, value)):
        raise InputError("is a list, which cannot use names; write a range such as b+1..b+9, and narrow it by `where`")
    if _has_a_name(value):
        first, dots, last = value.partition("..")
        return Between(read_end(first), read_end(last if dots else first))
    return read_span(value, -_LARGEST, _LARGEST)


def _write_range(values: Sequence[int] | Between) -> Any:
    return f"{values.first.text}..{values.last.text}" if isinstance(values, Between) else write_span(values)


_RANGE = (
    PlainValidator(_read_range),
    PlainSerializer(_write_range),
    WithJsonSchema({"type": ["number", "string", "array"]}),
)
Range = Annotated[Sequence[int] | Between, *_RANGE]
Ranges = dict[str, Range]


def check_names(ranges: Ranges, role: str) -> None:
    """Refuse a name in `for` that cannot be a column beside the sets, which fill the column `role`."""
    for name in ranges:
        if not name.isidentifier() or iskeyword(name) or name in (role, "size", "max_move"):
            raise Misplaced(("for", name), "cannot be a parameter; choose a name such as `a`")


def identity(ranges: Ranges) -> object:
    """Return what decides the ranks. The end of the first range is left out, as raising it only appends."""
    (name, first), *rest = ranges.items()
    start = first.start if isinstance(first, range) else _write_range(first)
    return [(name, start), *((other, _write_range(values)) for other, values in rest)]


class _Runs(NamedTuple):
    """The values of one name for each choice of the earlier names."""

    earlier: Batch
    name: str
    values: Sequence[int] | Between
    firsts: Array
    offsets: Array  # the rank of each run's first point, and the number of points

    @staticmethod
    def of(earlier: Batch, name: str, values: Sequence[int] | Between) -> "_Runs":
        if isinstance(values, Between):
            with at(name):
                firsts, lasts = numbers_at(values.first, earlier), numbers_at(values.last, earlier)
            lengths = np.maximum(lasts - firsts + 1, 0)
        else:
            firsts = np.zeros(earlier.size, np.int64)
            lengths = np.full(earlier.size, len(values))
        _refuse_too_many(np.sum(lengths, dtype=float))
        return _Runs(earlier, name, values, firsts, np.concatenate([[0], np.cumsum(lengths)]))

    def take(self, ranks: Array) -> Batch:
        run = np.searchsorted(self.offsets, ranks, "right") - 1
        points = self.earlier.take(run)
        index = ranks - self.offsets[run]
        points.put(self.name, self.firsts[run] + index if isinstance(self.values, Between) else _at(self.values, index))
        points.labels += (self.name,)
        return points


def numbers_at(end: Expression, earlier: Batch) -> Array:
    """Return the end of a range at each of these choices of the earlier names."""
    if unknown := end.names - earlier.columns.keys():
        raise InputError(f"{excerpt(min(unknown))} is not a number, nor a name that comes before this one")
    values = end.evaluate(earlier)[0]
    if end.kind(dict.fromkeys(earlier.columns, "int")) != "int":
        raise InputError(f"{excerpt(end.text)} is not a whole number (`//` divides whole numbers)")
    if np.abs(values).max(initial=0) > _LARGEST:
        raise InputError(f"{excerpt(end.text)} goes beyond {_LARGEST:,}")
    return np.asarray(values)


def _at(values: Sequence[int], index: Array) -> Array:
    return index + values.start if isinstance(values, range) else np.array(values)[index]


def _refuse_too_many(points: float) -> None:
    if points > limits.GRID:
        raise InputError(f"the grid has more than {limits.GRID:,} points; narrow the ranges")


class Grid:
    """The points of some named ranges, by rank."""

    def __init__(self, ranges: Mapping[str, Sequence[int] | Between]) -> None:
        self._ranges = ranges
        self._plain = {name: values for name, values in ranges.items() if not isinstance(values, Between)}

    @cached_property
    def _last_runs(self) -> _Runs | None:
        """The runs of the last name, or None if no range uses a name.

        Where a range uses a name, the choices of all names but the last are written out.
        """
        if len(self._plain) == len(self._ranges):
            return None
        (name, values), *later = self._ranges.items()
        runs = _Runs.of(Batch(1), name, values)
        for name, values in later:
            if runs.offsets[-1] > limits.DEPENDENT_POINTS:
                cause = f"comes after more than {limits.DEPENDENT_POINTS:,} choices of the other names"
                raise Misplaced((name,), cause, "put the longest range last, or use `where`")
            runs = _Runs.of(runs.take(np.arange(runs.offsets[-1])), name, values)
        if not runs.offsets[-1]:
            raise InputError("the grid has no point, as a range is empty for every choice of the names before it")
        return runs

    def several_values(self) -> list[str]:
        """Return the names that may have more than one value when the others are fixed."""
        return [
            name
            for name, values in self._ranges.items()
            if (values.first.text != values.last.text if isinstance(values, Between) else len(values) > 1)
        ]

    def spans(self) -> list[range]:
        points = int(self._last_runs.offsets[-1]) if self._last_runs else prod(map(len, self._plain.values()))
        _refuse_too_many(points)
        return [range(points)]

    def take(self, ranks: range) -> Batch:
        columns = {}
        rest = np.arange(ranks.start, ranks.stop)
        if self._last_runs:
            return self._last_runs.take(rest)
        for name, values in reversed(self._plain.items()):
            rest, index = np.divmod(rest, len(values))
            columns[name] = _at(values, index)
        return Batch(len(ranks), {name: columns[name] for name in self._plain}, labels=tuple(self._plain))

    def items_generated(self, ranks: range) -> int:
        return 0

    def identity(self) -> None:
        """Return nothing, as the ranges are among the keys of the measure."""


def ranges_in_words(ranges: Ranges) -> str:
    """
    >>> ranges_in_words({"a": range(1, 9), "b": (2, 5)})
    'a from 1 to 8 and b = 2, 5'
    """
    spans = {name: span_in_words(_write_range(values)) for name, values in ranges.items()}
    return in_a_list([f"{name} {'from' if ' to ' in span else '='} {span}" for name, span in spans.items()])
