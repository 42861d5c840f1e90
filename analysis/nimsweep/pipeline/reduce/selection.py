"""Choose rows: the top ones for `keep`, and the record holders.

Choosing from what was chosen before changes nothing, so batches, shards and the merge all use this code,
and the result cannot depend on where they were cut.
"""

from collections.abc import Sequence

import numpy as np

from nimsweep.batch import Array, Batch, Flags
from nimsweep.inputs import InputError, limits
from nimsweep.inputs.fields import at
from nimsweep.kernels import compiling
from nimsweep.kernels.lazy import tally
from nimsweep.pipeline.reduce.numbering import group_numbers
from nimsweep.study.sweep import Sweep

_HEAP_ROOM = 1 << 20


def top_rows(batch: Batch, by: str, per: Sequence[str], top: int, among: Flags | None, exact: bool) -> Array:
    """Return the `top` rows of each group, ties going to the earlier. Unless `exact`, a few more may come."""
    name = by.removeprefix("-")
    # Flags and counts of any size are replaced by their places in order.
    values = batch[name] if batch[name].dtype.kind in "if" else np.unique(batch[name], return_inverse=True)[1]
    if by != name:
        values = -values if values.dtype.kind == "f" else ~values
    groups, count = group_numbers(batch, per)
    if name in batch.nulls:
        among = ~batch.nulls[name] if among is None else among & ~batch.nulls[name]
    if not exact and count * top <= _HEAP_ROOM and values.flags.writeable and compiling.pays("top", batch.size):
        floor = -np.inf if values.dtype.kind == "f" else np.iinfo(np.int64).min
        values = values if among is None else np.where(among, values, floor)
        return tally.contenders(values, groups, np.full((count, top), floor, values.dtype))
    rows = np.arange(batch.size) if among is None else np.flatnonzero(among)
    groups = np.broadcast_to(groups, batch.size)
    rows = rows[np.lexsort((-rows, values[rows], groups[rows]))[::-1]]
    descending = -groups[rows]
    return np.asarray(rows[np.arange(len(rows)) - np.searchsorted(descending, descending) < top])


def kept_rows(sweep: Sweep, batch: Batch, exact: bool = True) -> list[Array]:
    """Return the top rows that `keep` asks for, and the first unproved ones, as overlapping parts."""
    keep = sweep.keys.keep
    assert keep and keep.top
    with at("keep", "where"):
        among = keep.where.test(batch)[0] if keep.where else None
    parts = [top_rows(batch, by, keep.per or (), keep.top, among, exact) for by in keep.by or ()]
    if (open_rows := sweep.measure.open_rows(batch)) is not None:
        parts.append(np.flatnonzero(open_rows)[: limits.UNPROVED_ROWS])
    if exact:
        refuse_too_many(max(map(len, parts)))
    return parts


def refuse_too_many(matched: int) -> None:
    if matched > limits.KEPT_ROWS:
        raise InputError(f"`keep` matches more than {limits.KEPT_ROWS:,} rows; narrow it")


class Filter:
    """Applies a `keep` without `top` to successive batches, which follow `unproved` unproved rows."""

    def __init__(self, sweep: Sweep, unproved: int = 0) -> None:
        assert sweep.keys.keep and sweep.keys.keep.where
        self._where = sweep.keys.keep.where
        self._measure = sweep.measure
        self._unproved = unproved
        self.matched = 0

    def flags(self, batch: Batch) -> Flags:
        """Flag the rows that match, and the first unproved ones."""
        with at("keep", "where"):
            kept = self._where.test(batch)[0]
        self.matched += int(np.count_nonzero(kept))
        refuse_too_many(self.matched)
        if self._unproved < limits.UNPROVED_ROWS and (open_rows := self._measure.open_rows(batch)) is not None:
            first = np.flatnonzero(open_rows)[: limits.UNPROVED_ROWS - self._unproved]
            kept[first] = True
            self._unproved += len(first)
        return kept

    def rows(self, batch: Batch) -> Batch:
        kept = self.flags(batch)
        return batch if kept.all() else batch.take(np.flatnonzero(kept))


def record_rows(batch: Batch, group: str, quantities: Sequence[str], exact: bool = True) -> list[Array]:
    """Return the places of the record holders, for each quantity."""
    return [top_rows(batch, quantity, (group,), 1, None, exact) for quantity in quantities]


def taken(batch: Batch, parts: list[Array]) -> Batch:
    """Return the rows at these places, each once and in order."""
    return batch.take(np.unique(np.concatenate([np.zeros(0, np.int64), *parts])))


def kept(sweep: Sweep, candidates: Batch) -> Batch:
    """Return the rows that a `keep` with `top` stores."""
    return taken(candidates, kept_rows(sweep, candidates)) if candidates.size else candidates
