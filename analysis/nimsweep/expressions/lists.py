"""Python's indexing, slices and `range`, on a column of lists."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nimsweep.batch import Array, Flags, Lists


def item(lists: Lists, index: Array | int) -> Any:
    """Return one item of each row, and anything where the index is out of range."""
    nested = isinstance(lists.items, Lists)
    if not len(lists.items):
        return Lists.of([[]] * len(lists)) if nested else np.zeros(len(lists), np.int64)
    if nested:
        return lists.items[np.clip(lists.offsets[:-1] + index, 0, len(lists.items) - 1)]
    return np.asarray(lists.items.take(lists.offsets[:-1] + index, mode="clip"), np.int64)


def range_sizes(start: Array, stop: Array, step: Array) -> Array:
    """Return the length of each range. No step may be 0."""
    return np.asarray(np.maximum(0, -((start - stop) // step)))


def sliced(lists: Lists, start: Array | None, stop: Array | None, step: Array) -> Lists:
    sizes = lists.sizes
    backwards = step < 0
    lowest, highest = -backwards.astype(np.int64), sizes - backwards

    def bound(index: Array | None, otherwise: Array) -> Array:
        return otherwise if index is None else np.clip(np.where(index < 0, index + sizes, index), lowest, highest)

    first = bound(start, np.where(backwards, highest, lowest))
    last = bound(stop, np.where(backwards, lowest, highest))
    counts = range_sizes(first, last, step)
    offsets = Lists.sized(counts, None).offsets
    steps = (np.arange(offsets[-1]) - np.repeat(offsets[:-1], counts)) * np.repeat(step, counts)
    return Lists(offsets, lists.items[np.repeat(lists.offsets[:-1] + first, counts) + steps])


def written(items: Sequence[Array]) -> Lists:
    """Return the list that has these columns as its items."""
    return Lists(np.arange(len(items[0]) + 1) * len(items), np.column_stack(items).ravel())


def equal(ours: Lists, theirs: Lists) -> Flags:
    """Flag the rows in which two lists of numbers are the same."""
    same = ours.sizes == theirs.sizes
    for i in range(ours.sizes[same].max(initial=0)):
        same &= (ours.sizes <= i) | (item(ours, i) == item(theirs, i))
    return np.asarray(same)
