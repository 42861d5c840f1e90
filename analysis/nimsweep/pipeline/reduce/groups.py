"""The statistics of `groups`, over batches, shards and whole tables.

A *tally* has a row of totals for each group so far: its keys, its `count`, and for each statistic a total or an
extreme, with the number of rows that went into it. Totals are Python's integers. A sum of floats is held exactly, in
units of the least float, and is rounded once at the end. So no result depends on where the rows were cut.

For medians, quantiles and distinct counts it also has a table of `frequencies`, one for each expression.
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
from nimsweep.pipeline.reduce import frequencies
from nimsweep.pipeline.reduce.numbering import group_numbers
from nimsweep.study.keys import Statistic
from nimsweep.study.sweep import Sweep

_LEAST_EXPONENT = -1074  # every float is a whole multiple of this power of 2
_DIGIT_BITS = 40  # so that 2^23 of them can be added in 64 bits


class Tally(NamedTuple):
    """All that is remembered of some rows for one of a sweep's `groups`."""

    totals: Batch
    frequencies: list[Batch]  # in the order of `counted`

    def size(self) -> int:
        """Return about how many rows' worth of memory it takes."""
        return self.totals.size + sum(map(frequencies.size, self.frequencies))


Tallies = dict[str, Tally]  # by the name of the group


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

    def without(self, rows: Flags | None) -> "_Numbered":
        return _Numbered.of(self.groups, len(self.sizes) - 1, ~rows) if rows is not None and rows.any() else self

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
    choices = sweep.choice_columns if sweep.keys.keep else {}
    return keys | {key: column for key, column in choices.items() if key not in keys}


def _running(sweep: Sweep, name: str) -> list[Statistic]:
    """Return the statistics that take only a total or an extreme."""
    return [statistic for statistic in sweep.keys.groups[name].statistics() if not statistic.needs_frequencies]


def counted(sweep: Sweep, name: str) -> list[list[Statistic]]:
    """Return the other statistics. Those of one expression share a table of frequencies, and are listed together."""
    sharing: dict[str, list[Statistic]] = {}
    for statistic in sweep.keys.groups[name].statistics():
        if statistic.needs_frequencies:
            sharing.setdefault(statistic.expression.text, []).append(statistic)
    return list(sharing.values())


def _with_a_row_count(sweep: Sweep, name: str) -> list[Statistic]:
    """Return the statistics for which the totals say how many rows have a value."""
    return [*_running(sweep, name), *(statistics[0] for statistics in counted(sweep, name))]


def columns_read(sweep: Sweep, name: str) -> set[str]:
    """Name the columns of the rows that a group needs."""
    group = sweep.keys.groups[name]
    expressions = [*group.by.values(), group.where, *(statistic.expression for statistic in group.statistics())]
    names = {name for expression in expressions if expression for name in expression.names}
    return names.union(*(sweep.cycle_of_word(expression) or () for expression in group.distinct.values()))


def _key_schema(sweep: Sweep, name: str) -> Schema:
    kinds = sweep.layout(name).schema
    return {key: kinds.get(key, "text") for key in _keys(sweep, name)}


def schema(sweep: Sweep, name: str) -> Schema:
    """Return the columns of a tally's totals."""
    kinds = sweep.layout(name).schema
    columns: Schema = _key_schema(sweep, name) | {"count": "int"}
    for statistic in _running(sweep, name):
        columns[statistic.name] = "count" if statistic.function in ("sum", "mean") else kinds[statistic.name]
    for statistic in _with_a_row_count(sweep, name):
        columns[_rows_in(statistic)] = "int"
    return columns


def frequency_schemas(sweep: Sweep, name: str) -> list[Schema]:
    """Return the columns of each of a tally's tables of frequencies."""
    schemas: list[Schema] = []
    for first, *_ in counted(sweep, name):
        columns: Schema = _key_schema(sweep, name) | {frequencies.VALUE: first.expression.kind(sweep.schema)}
        if sweep.cycle_of_word(first.expression):
            columns |= dict.fromkeys(frequencies.CYCLE, "int")
        schemas.append(columns | {frequencies.ROWS: "int"})
    return schemas


def _evaluated(expression: Expression, batch: Batch, among: Flags | None) -> tuple[Any, Flags | None]:
    """Return the values and any nulls. For a column as it stands, the interpreter would only take time."""
    if expression.text in batch.columns:
        return batch[expression.text], batch.nulls.get(expression.text)
    return expression.evaluate(batch, among)


def _put_value(rows: Batch, sweep: Sweep, expression: Expression, batch: Batch, among: Flags | None) -> Flags | None:
    """Give `rows` the value that is to be counted, and flag those that have none.

    A word comes with its preperiod and its saltus. Without them 0 1 2 could be 0 1 2 0 1 2 ..., 0 1 2 1 2 1 ... or
    0 1 2 3 4 5 ... With them it is one sequence, which has no other word, as periods and preperiods are the least.
    """
    values, undecided = _evaluated(expression, batch, among)
    rows.put(frequencies.VALUE, values)
    if cycle := sweep.cycle_of_word(expression):
        for part, name in zip(frequencies.CYCLE, (cycle.preperiod, cycle.saltus)):
            rows.put(part, np.where(batch.null(name), 0, batch[name]))
    return undecided


def _tally(sweep: Sweep, name: str, batch: Batch) -> Tally:
    if not batch.size:
        empty = [Batch.of([], columns) for columns in frequency_schemas(sweep, name)]
        return Tally(Batch.of([], schema(sweep, name)), empty)
    group = sweep.keys.groups[name]
    keys = Batch(batch.size)
    among = group.where.test(batch)[0] if group.where else None
    for key, expression in _keys(sweep, name).items():
        values, nulls = _evaluated(expression, batch, among)
        keys.put(key, _without_negative_zero(values), nulls)
    numbered, used = _number(keys, among)
    totals = keys.take(numbered.examples[used])
    totals.put("count", numbered.sizes[used])
    for statistic in _running(sweep, name):
        values, undecided = statistic.expression.evaluate(batch, among)
        known = numbered.without(undecided)
        totals.put(statistic.name, _statistic_of_each(statistic, known, values, used))
        totals.put(_rows_in(statistic), known.sizes[used])
    tables = []
    for first, *_ in counted(sweep, name):
        with at(first.function, first.name):
            rows = keys.copy()
            valued = numbered.without(_put_value(rows, sweep, first.expression, batch, among))
            tables.append(frequencies.count(rows, valued.groups, left_out=len(numbered.sizes) - 1))
        totals.put(_rows_in(first), valued.sizes[used])
    return Tally(totals, tables)


def _joined_totals(sweep: Sweep, name: str, parts: Sequence[Batch]) -> Batch:
    stacked = Batch.join(parts)
    if sum(part.size > 0 for part in parts) < 2:
        return stacked
    keys = Batch(stacked.size)
    for key in _keys(sweep, name):
        keys.put(key, stacked[key], stacked.nulls.get(key))
    numbered, used = _number(keys, None)
    totals = keys.take(numbered.examples[used])
    for count in ("count", *map(_rows_in, _with_a_row_count(sweep, name))):
        totals.put(count, numbered.sums(stacked[count], used).astype(np.int64))
    for statistic in _running(sweep, name):
        known = numbered.without(stacked[_rows_in(statistic)] == 0)
        totals.put(statistic.name, _statistic_of_each(statistic, known, stacked[statistic.name], used))
    return totals


def _joined(sweep: Sweep, name: str, parts: Sequence[Tally]) -> Tally:
    totals = _joined_totals(sweep, name, [part.totals for part in parts])
    tables = []
    for number, (first, *_) in enumerate(counted(sweep, name)):
        with at(first.function, first.name):
            tables.append(frequencies.join([part.frequencies[number] for part in parts]))
    return Tally(totals, tables)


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


def _put_counted(rows: Batch, statistics: list[Statistic], table: Batch) -> None:
    """Add the statistics of one table of frequencies to the totals. Both have their groups in the same order."""
    has_values = rows[_rows_in(statistics[0])] > 0
    shares = {statistic.name: statistic.share for statistic in statistics if statistic.share is not None}
    found = dict(zip(shares, frequencies.quantiles(table, list(shares.values())))) if shares else {}
    for statistic in statistics:
        values = found[statistic.name] if statistic.name in shares else frequencies.distinct(table)
        column = np.zeros(rows.size, values.dtype)
        column[has_values] = _without_negative_zero(values)
        rows.put(statistic.name, column, ~has_values if statistic.name in shares else None)


def rows_left_out(sweep: Sweep, name: str, tally: Tally) -> dict[str, int]:
    """Count the rows of all groups that lack a value, for each counted expression that some do lack."""
    lacking = {
        first.expression.text: int((tally.totals["count"] - tally.totals[_rows_in(first)]).sum())
        for first, *_ in counted(sweep, name)
    }
    return {text: rows for text, rows in lacking.items() if rows}


def table(sweep: Sweep, name: str, tally: Tally) -> Batch:
    """Return a group's table from its whole tally. Of no values `sum` and `distinct` are 0, and the others null."""
    rows = tally.totals.copy()
    kinds = sweep.layout(name).schema
    for statistics, counts in zip(counted(sweep, name), tally.frequencies):
        _put_counted(rows, statistics, counts)
    for statistic in _running(sweep, name):
        values = rows[statistic.name]
        known = rows[_rows_in(statistic)]
        unit = 1 << -_LEAST_EXPONENT if statistic.expression.kind(sweep.schema) == "float" else 1
        with at("groups", name, statistic.function, statistic.name):
            try:
                if statistic.function == "mean":
                    values = values / (np.maximum(known, 1).astype(object) * unit)
                elif statistic.function == "sum" and unit > 1:
                    values = values / unit
                values = values.astype(DTYPES[kinds[statistic.name]])
            except OverflowError:
                raise InputError("overflows 64 bits; multiply the expression by 1.0, or scale it down") from None
        rows.put(statistic.name, values, None if statistic.function == "sum" else known == 0)
    return rows
