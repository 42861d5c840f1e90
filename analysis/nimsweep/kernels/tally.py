"""Reduce a column within groups: counts in fixed bins, and candidates for the top rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import kernel

Array = NDArray[Any]
Integers = NDArray[np.int64]
BINS = 1024  # the last is for nulls
FRACTION_BINS = 128  # a power of two, so that a bin's edges are exact


def edges(fraction: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the low and high edge of each bin. Whole numbers to 31 have their own, then there are 16 an octave."""
    bins = np.arange(BINS + 1)
    octave = np.maximum(bins // 16 - 1, 0)
    low = bins / FRACTION_BINS if fraction else (bins - 16 * octave) * 2.0**octave
    return low[:-1], low[1:]


@kernel
def count_whole(values: Integers, groups: Integers, counts: Integers) -> None:
    """Add natural numbers to counts[group * BINS + bin]. One group may stand for all."""
    every = len(groups) > 1
    for i in range(len(values)):
        octave = 59 - simd.leading_zeros(values[i] | 16)
        counts[np.uint64(groups[i * every] * BINS + 16 * octave + (values[i] >> octave))] += 1


@kernel
def count_fractions(values: NDArray[np.float64], groups: Integers, counts: Integers) -> None:
    every = len(groups) > 1
    for i in range(len(values)):
        counts[np.uint64(groups[i * every] * BINS + np.int64(values[i] * FRACTION_BINS))] += 1


@kernel
def contenders(values: Array, groups: Integers, heaps: Array) -> Integers:
    """Return the rows that were among the largest of their group when they came. Ties go to the earlier.

    `heaps` has a row for each group, as long as the number wanted, filled with less than any value.
    """
    rows, count, every, top = np.empty(len(values), np.int64), 0, len(groups) > 1, heaps.shape[1]
    for i in range(len(values)):
        group, value = np.uint64(groups[i * every]), values[i]
        if value > heaps[group, 0]:
            at, child = 0, 1
            while child < top:
                child += child + 1 < top and heaps[group, child + 1] < heaps[group, child]
                if heaps[group, child] >= value:
                    break
                heaps[group, at], at, child = heaps[group, child], child, 2 * child + 1
            heaps[group, at] = value
            rows[count], count = i, count + 1
    return rows[:count]
