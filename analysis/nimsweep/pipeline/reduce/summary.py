"""Count every row in fixed bins, for each group and quantity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, is_constant
from nimsweep.kernels import compiling
from nimsweep.kernels.bins import BINS, edges
from nimsweep.kernels.lazy import tally


class Counts(NamedTuple):
    """The bins that are not empty. A key is (group * quantities + quantity) * BINS + bin; no group is group 0."""

    keys: Array
    counts: Array

    @staticmethod
    def join(parts: Sequence["Counts"]) -> "Counts":
        keys, which = np.unique(np.concatenate([part.keys for part in parts]), return_inverse=True)
        counts = np.zeros(len(keys), np.int64)
        np.add.at(counts, which, np.concatenate([part.counts for part in parts]))
        return Counts(keys, counts)


NOTHING = Counts(np.zeros(0, np.int64), np.zeros(0, np.int64))


def count(batch: Batch, group: str, quantities: Sequence[str]) -> Counts:
    if not batch.size or not quantities:
        return NOTHING
    groups = batch.columns.get(group, np.zeros(1, np.int64))
    groups = groups[:1] if is_constant(groups) else groups
    low, high = int(groups.min()), int(groups.max())
    # Few groups are counted in a table; many are sorted instead.
    tabled = high - low < 128 and compiling.pays("summary", batch.size)
    table = np.zeros((high - low + 1, len(quantities), BINS), np.int64) if tabled else None
    offsets = (groups - low) * len(quantities)
    parts = []
    for i, name in enumerate(quantities):
        values = batch[name]
        fraction = batch[name].dtype.kind == "f"
        if table is not None and name not in batch.nulls:
            tally.count(np.require(values, requirements=["C", "W"]), fraction, offsets, table.ravel()[i * BINS :])
        else:
            bins = np.where(batch.null(name), BINS - 1, np.searchsorted(edges(fraction)[0], values, "right") - 1)
            parts.append(Counts(*np.unique((groups * len(quantities) + i) * BINS + bins, return_counts=True)))
    if table is not None:
        keys = np.flatnonzero(table != 0)
        parts.append(Counts(keys + low * len(quantities) * BINS, table.ravel()[keys]))
    return Counts(*map(np.concatenate, zip(*parts)))


def as_rows(counts: Counts, group: str, quantities: Sequence[str], fractions: Sequence[bool]) -> Batch:
    """Return the rows of the summary table. A bin holds low <= value < high; that of the nulls has null edges."""
    rest, bins = np.divmod(counts.keys, BINS)
    groups, quantity = np.divmod(rest, max(1, len(quantities)))
    fraction = np.array(fractions, bool)[quantity]
    rows = Batch(len(bins))
    rows.put(group, groups, groups == 0)
    rows.put("quantity", np.array(quantities, np.str_)[quantity])
    for name, whole, part in zip(("low", "high"), edges(False), edges(True)):
        rows.put(name, np.where(fraction, part[bins], whole[bins]), bins == BINS - 1)
    rows.put("count", counts.counts)
    return rows
