"""How often each value occurs in each group: all that a median, a quantile or a distinct count needs.

A *frequency table* is a batch with a row for each value that occurs in a group: the keys of the group, the value, and
the number of rows that have it. The tables of successive rows are joined by adding those numbers, so nothing is
approximate, and nothing depends on where the rows were cut.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from nimsweep.batch import Array, Batch, Column, Lists
from nimsweep.inputs import InputError, limits
from nimsweep.kernels import compiling, lazy, plain_repeats
from nimsweep.pipeline.reduce.numbering import group_numbers

# No key can have these names.
VALUE, ROWS = "the value", "rows with it"
CYCLE = ("its preperiod", "its saltus")  # further parts of a value that is a word


def _finder(rows: int) -> Any:
    """Return the compiled kernels, or their plain twins where the rows are too few to be worth compiling."""
    return lazy.repeats if compiling.pays("frequencies", rows) else plain_repeats


def _integers(column: Array) -> Array:
    """Return the column as the one type of array that the kernels are compiled for."""
    return np.require(column, np.int64, ["C", "W"])


def _narrowed(items: Array) -> Array:
    """Return the items of lists as bytes if they fit, as nim values mostly do, and else as integers."""
    if items.dtype == np.uint8 or (len(items) and np.bitwise_or.reduce(items) >> 8 == 0):
        return np.require(items, np.uint8, ["C", "W"])
    return _integers(items)


def _codes(column: Column) -> Array:
    """Return a whole number for each value, which two rows share just if their values are equal."""
    if isinstance(column, Lists):
        items = _codes(column.items) if isinstance(column.items, Lists) else _narrowed(column.items)
        return np.asarray(_finder(len(column)).first_equal(_integers(column.offsets), items))
    if column.dtype.kind in "iub":
        return _integers(column)
    if column.dtype.kind == "f":
        return (column + 0.0).view(np.int64)  # the bits, once -0.0 is 0.0
    return _integers(np.unique(column, return_inverse=True)[1])


def _value_codes(rows: Batch) -> Array:
    """Return such a number for the value in each row, with all its parts."""
    codes = _codes(rows[VALUE])
    if CYCLE[0] not in rows.columns:
        return codes
    parts = np.column_stack([codes, *(rows[name] for name in CYCLE)])
    return _codes(Lists(np.arange(0, parts.size + 1, parts.shape[1]), parts.ravel()))


def _is_flat_lists(column: Column) -> bool:
    return isinstance(column, Lists) and not isinstance(column.items, Lists)


def _taken(table: Batch, rows: Array) -> Batch:
    """Return these rows. A kernel copies lists of numbers, as words are long and numpy would take most of the time."""
    values = table[VALUE]
    if not _is_flat_lists(values):
        return table.take(rows)
    others = {name: column for name, column in table.columns.items() if name != VALUE}
    taken = Batch(table.size, others, table.nulls).take(rows)
    items = _finder(len(rows)).items_of(_integers(values.offsets), _narrowed(values.items), rows)
    taken.put(VALUE, Lists.sized(values.sizes[rows], items))
    return taken


def _items_in(column: Column) -> int:
    if not isinstance(column, Lists):
        return 0
    return _items_in(column.items) if isinstance(column.items, Lists) else len(column.items)


def _within_limits(table: Batch) -> Batch:
    """Return the table, or refuse it. It only grows with more rows, so any cut into shards gives the same verdict."""
    if table.size > limits.HELD_VALUES:
        excess = f"{limits.HELD_VALUES:,} different values"
    elif _items_in(table[VALUE]) > limits.HELD_ITEMS:
        excess = f"{limits.HELD_ITEMS:,} numbers in different lists"
    else:
        return table
    hint = "add `where`, or make the values coarser, as in `period // 100` or `sequence[:50]`"
    raise InputError(f"would have to hold more than the limit of {excess}, over all its groups; {hint}")


def size(table: Batch) -> int:
    """Return about how many rows' worth of memory a table takes."""
    return table.size + _items_in(table[VALUE]) // 16


def count(rows: Batch, groups: Array, left_out: int) -> Batch:
    """Return the table of some rows, which have their keys and a value.

    `groups` numbers them by their keys. Those with the number `left_out` do not count.
    """
    values = rows[VALUE]
    if _is_flat_lists(values):
        rows = rows.copy()
        rows.put(VALUE, Lists(values.offsets, _narrowed(values.items)))
    examples, totals = _finder(rows.size).count_pairs(_integers(groups), _value_codes(rows))
    counted = groups[examples] != left_out
    table = _taken(rows, examples[counted])
    table.put(ROWS, totals[counted])
    return _within_limits(table)


def _groups(table: Batch) -> Array:
    """Number the rows of a table by their keys, in the order of those."""
    keys = [name for name in table.columns if name not in (VALUE, *CYCLE, ROWS)]
    return _integers(np.broadcast_to(group_numbers(table, keys)[0], table.size))


def join(parts: Sequence[Batch]) -> Batch:
    """Add up the tables of successive rows."""
    stacked = Batch.join(parts)
    if sum(part.size > 0 for part in parts) < 2:
        return stacked
    codes = _value_codes(stacked)
    firsts, totals = _finder(stacked.size).add_up_pairs(_groups(stacked), codes, _integers(stacked[ROWS]))
    table = _taken(stacked, firsts)
    table.put(ROWS, totals)
    return _within_limits(table)


def distinct(table: Batch) -> Array:
    """Return the number of different values in each group that has any, in the order of their keys."""
    return np.unique(_groups(table), return_counts=True)[1]


def quantiles(table: Batch, shares: Sequence[Fraction]) -> list[Array]:
    """Return for each share, and each group that has any value, the least that this share of its rows do not exceed."""
    order = np.argsort(table[VALUE], kind="stable")
    order = order[np.argsort(_groups(table)[order], kind="stable")]
    reached = np.cumsum(table[ROWS][order])  # the rows up to each value, with those of the earlier groups
    ends = reached[np.cumsum(distinct(table)) - 1]
    sizes = np.diff(ends, prepend=0)
    found = []
    for share in shares:
        rounded_up = -(-sizes.astype(object) * share.numerator // share.denominator)
        ranks = np.maximum(rounded_up.astype(np.int64), 1)
        found.append(table[VALUE][order[np.searchsorted(reached, ends - sizes + ranks)]])
    return found
