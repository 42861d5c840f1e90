"""Give the rows that agree in some columns the same small number."""

from collections.abc import Iterable

import numpy as np

from nimsweep.batch import Array, Batch, Lists, is_constant

_ALWAYS_FEW = 256
_OWN_PLACES = 32  # natural numbers below this, such as sizes, serve as their own places


def _places(column: Array | Lists) -> tuple[Array, int]:
    """Return the place of each value in order, and a bound on the places."""
    if isinstance(column, Lists):
        if isinstance(column.items, Lists):
            column = Lists(column.offsets, _places(column.items)[0])
        rows = list(map(tuple, column.tolist()))
        order = {row: place for place, row in enumerate(sorted(set(rows)))}
        return np.array([order[row] for row in rows], np.int64), len(order)
    if column.dtype.kind == "b":
        return column.astype(np.int64), 2
    if column.dtype.kind == "i":
        if 0 <= (bits := int(np.bitwise_or.reduce(column))) < _OWN_PLACES:  # one pass, in place of three
            return np.require(column, np.int64, ["C", "W"]), bits + 1
        low, high = int(column.min()), int(column.max())
        if high - low < max(_ALWAYS_FEW, len(column) // 4):
            return column - low, high - low + 1
    distinct, places = np.unique(column, return_inverse=True)
    return places, len(distinct)


def group_numbers(batch: Batch, names: Iterable[str]) -> tuple[Array, int]:
    """Number the groups in order, nulls last, and return a bound. Where there is one, a single 0 stands for all."""
    groups, count = np.zeros(1, np.int64), 1
    for name in names:
        if not batch.size or (is_constant(batch[name]) and name not in batch.nulls):
            continue
        places, width = _places(batch[name])
        if name in batch.nulls:
            places, width = np.where(batch.nulls[name], width, places), width + 1
        groups = groups * width + places if count > 1 else places
        count *= width
        if count > max(_ALWAYS_FEW, batch.size):
            groups, count = _places(groups)
    return groups, count
