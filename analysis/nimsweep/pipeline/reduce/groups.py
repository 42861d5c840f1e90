"""The statistics of `groups`, over batches, shards and whole tables.

A *tally* is a batch with a row for each group so far: its keys, its `count`, and for each statistic a total or an
extreme, with the number of rows that went into it. Totals are Python's integers. A sum of floats is held exactly, in
units of the least float, and is rounded once at the end. So no result depends on where the rows were cut.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nimsweep.batch import DTYPES, Array, Batch, Flags, Schema
from nimsweep.expressions import Expression
from nimsweep.expressions.arithmetic import magnitude
from nimsweep.inputs import InputError, limits
from nimsweep.inputs.fields import at
from nimsweep.kernels import compiling, lazy, plain_totals
from nimsweep.pipeline.reduce.numbering import group_numbers
from nimsweep.study.keys import Statistic
from nimsweep.study.sweep import Sweep

Tallies = dict[str, Batch]  # by the name of the group
_LEAST_EXPONENT = -1074  # every float is a whole multiple of this power of 2
_DIGIT_BITS = 40  # so that 2^23 of them can be added in 64 bits


def _adder(rows: Array) -> Any:
    """Return the compiled totals, or their plain twins where the rows are too few to be worth compiling."""
    return lazy.totals if compiling.pays("groups", len(rows)) else plain_totals


def _writable(column: Array) -> Array:
    """Return the column as a plain array. A kernel would be compiled again for a constant or read-only one."""
    return np.require(column, requirements=["C", "W"])


class _Numbered(NamedTuple):
    """Rows in numbered groups. Those that do not count are in the last group."""

    groups: Array
    sizes: Array
    examples: Array  # a row of each group that has one

    @staticmethod
    def of(groups: Array, count: int, among: Flags | None) -> "_Numbered":
        if among is not None:
            groups = _adder(groups).set_aside(groups, _writable(among), count)
        return _Numbered(groups, *_adder(groups).members(groups, count + 1))

    def without(self, rows: Flags) -> "_Numbered":
        return _Numbered.of(self.groups, len(self.sizes) - 1, ~rows) if rows.any() else self

    def _whole_sums(self, values: Array, used: Array) -> Array:
        return np.asarray(_adder(values).sums(_writable(values), self.groups, len(self.sizes))[used], object)

    def _float_sums(self, values: Array, used: Array) -> Array:
        """Add floats exactly, taking their leading bits as whole numbers until nothing is left."""
        rest = np.where(self.groups < len(self.sizes) - 1, values, 0.0)
        digits = np.empty(len(values), np.int64)
        sums = np.zeros(len(used), object)
        exponent = math.frexp(max(rest.max(), -rest.min()))[1]
        left = True
        while left:
            exponent = max(exponent - _DIGIT_BITS, _LEAST_EXPONENT)
            left = _adder(rest).take_digits(rest, exponent, digits)
            sums += self._whole_sums(digits, used) << exponent - _LEAST_EXPONENT
        return sums

    def sums(self, values: Array, used: Array) -> Array:
        if values.dtype == object:
            sums = np.zeros(len(self.sizes), object)
            np.add.at(sums, self.groups, values)
            return np.asarray(sums[used])
        if values.dtype.kind == "f":
            return self._float_sums(values, used)
        whole = np.ascontiguousarray(values, np.int64)
        if values.dtype.kind == "b" or magnitude(whole) * len(whole) < 2**63:
            return self._whole_sums(whole, used)
        return np.asarray((self._whole_sums(whole >> 32, used) << 32) + self._whole_sums(whole & 2**32 - 1, used))

    def extremes(self, values: Array, used: Array, largest: bool) -> Array:
        best = values[self.examples]
        if values.dtype == object:
            (np.maximum if largest else np.minimum).at(best, self.groups, values)
        else:
            _adder(values).improve(best, _writable(values), self.groups, largest)
        return _without_negative_zero(best[used])


def _without_negative_zero(values: Array) -> Array:
    """Replace -0.0 by 0.0. Otherwise the order of its rows would decide which of them stands for a group."""
    return values + 0.0 if isinstance(values, np.ndarray) and values.dtype.kind == "f" else values


def _rows_in(statistic: Statistic) -> str:
    return f"rows in {statistic.name}"


def _number(keys: Batch, among: Flags | None) -> tuple[_Numbered, Array]:
    """Number the rows by their keys. Also return the numbers of the groups that have rows."""
    groups, count = group_numbers(keys, keys.columns)
    numbered = _Numbered.of(np.zeros(keys.size, np.int64) if count == 1 else groups, count, among)
    used = np.flatnonzero(numbered.sizes[:count])
    refuse_too_many(len(used))
    return numbered, used


def refuse_too_many(groups: float) -> None:
    if groups > limits.GROUPS:
        raise InputError(f"`by` makes more than the limit of {limits.GROUPS:,} groups; group by less, or add `where`")


def _statistic_of_each(statistic: Statistic, numbered: _Numbered, values: Array, used: Array) -> Array:
    if statistic.function in ("sum", "mean"):
        return numbered.sums(values, used)
    return numbered.extremes(values, used, largest=statistic.function == "max")


def _keys(sweep: Sweep, name: str) -> dict[str, Expression]:
    """Return the keys of a tally. A shard's has the rule and play too, and so still serves when another is added."""
    keys = sweep.group_keys(name)
    choices = sweep.measure.varied() if sweep.keys.keep else ()
    return keys | {key: Expression(key) for key in choices if key not in keys}


def schema(sweep: Sweep, name: str) -> Schema:
    """Return the columns of a tally."""
    columns: Schema = dict.fromkeys(_keys(sweep, name), "text")
    columns |= sweep.layout(name).schema
    for statistic in sweep.keys.groups[name].statistics():
        columns[_rows_in(statistic)] = "int"
        if statistic.function in ("sum", "mean"):
            columns[statistic.name] = "count"
    return columns


def _tally(sweep: Sweep, name: str, batch: Batch) -> Batch:
    if not batch.size:
        return Batch.of([], schema(sweep, name))
    group = sweep.keys.groups[name]
    keys = Batch(batch.size)
    among = group.where.test(batch)[0] if group.where else None
    for key, expression in _keys(sweep, name).items():
        values, undecided = expression.evaluate(batch, among)
        keys.put(key, _without_negative_zero(values), undecided)
    numbered, used = _number(keys, among)
    tally = keys.take(numbered.examples[used])
    tally.put("count", numbered.sizes[used])
    for statistic in group.statistics():
        values, undecided = statistic.expression.evaluate(batch, among)
        known = numbered.without(undecided)
        tally.put(statistic.name, _statistic_of_each(statistic, known, values, used))
        tally.put(_rows_in(statistic), known.sizes[used])
    return tally


def _joined(sweep: Sweep, name: str, parts: Sequence[Batch]) -> Batch:
    stacked = Batch.join(parts)
    if sum(part.size > 0 for part in parts) < 2:
        return stacked
    keys = Batch(stacked.size)
    for key in _keys(sweep, name):
        keys.put(key, stacked[key], stacked.nulls.get(key))
    numbered, used = _number(keys, None)
    tally = keys.take(numbered.examples[used])
    tally.put("count", numbered.sums(stacked["count"], used).astype(np.int64))
    for statistic in sweep.keys.groups[name].statistics():
        rows = stacked[_rows_in(statistic)]
        tally.put(
            statistic.name, _statistic_of_each(statistic, numbered.without(rows == 0), stacked[statistic.name], used)
        )
        tally.put(_rows_in(statistic), numbered.sums(rows, used).astype(np.int64))
    return tally


def tally(sweep: Sweep, batch: Batch) -> Tallies:
    """Return the tally of one batch for each of the sweep's groups."""
    tallies = {}
    for name in sweep.keys.groups:
        with at("groups", name):
            tallies[name] = _tally(sweep, name, batch)
    return tallies


def join(sweep: Sweep, parts: Sequence[Tallies]) -> Tallies:
    """Add up the tallies of successive rows."""
    tallies = {}
    for name in parts[0] if parts else ():
        with at("groups", name):
            tallies[name] = _joined(sweep, name, [part[name] for part in parts])
    return tallies


def tally_all(sweep: Sweep, batches: Iterable[Batch]) -> Tallies:
    """Return the tallies of all the batches together. There must be one, even if it is empty."""
    total: list[Tallies] = []
    for batch in batches:
        total = [join(sweep, [*total, tally(sweep, batch)])]
    return total[0]


def table(sweep: Sweep, name: str, tally: Batch) -> Batch:
    """Return a group's table from its whole tally. Of no values the sum is 0, and the others are null."""
    rows = tally.copy()
    kinds = sweep.layout(name).schema
    for statistic in sweep.keys.groups[name].statistics():
        values = tally[statistic.name]
        counted = tally[_rows_in(statistic)]
        unit = 1 << -_LEAST_EXPONENT if statistic.expression.kind(sweep.schema) == "float" else 1
        with at("groups", name, statistic.function, statistic.name):
            try:
                if statistic.function == "mean":
                    values = values / (np.maximum(counted, 1).astype(object) * unit)
                elif statistic.function == "sum" and unit > 1:
                    values = values / unit
                values = values.astype(DTYPES[kinds[statistic.name]])
            except OverflowError:
                raise InputError("overflows 64 bits; multiply the expression by 1.0, or scale it down") from None
        rows.put(statistic.name, values, None if statistic.function == "sum" else counted == 0)
    return rows
