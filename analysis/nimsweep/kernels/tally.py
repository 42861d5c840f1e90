"""Reduce a column within groups: counts in fixed bins, and candidates for the top rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.bins import BINS, FRACTION_BINS
from nimsweep.kernels.jit import helper, kernel

Array = NDArray[Any]
Integers = NDArray[np.int64]


@kernel
def count(values: Array, fraction: bool, groups: Integers, counts: Integers) -> None:
    """Add natural numbers, or fractions, to counts[group * BINS + bin]. One group may stand for all."""
    bins = np.empty(1024, np.uint32)
    spread = np.zeros((BINS, 4), np.uint32)  # so that a run of equal values does not wait on one counter
    for start in range(0, len(values), len(bins)):
        block = values[start : start + len(bins)]
        for i in range(len(block)):  # in vectors
            whole = np.int64(block[i] * FRACTION_BINS if fraction else block[i])
            octave = 0 if fraction else 59 - simd.leading_zeros(whole | 16)
            bins[i] = 16 * octave + (whole >> octave)
        if len(groups) > 1:
            for i in range(len(block)):
                counts[np.uint64(groups[start + i] * BINS + bins[i])] += 1
        else:
            for i in range(len(block)):
                spread[bins[i], i & 3] += 1
    for i in range(BINS):
        counts[i] += spread[i, 0] + spread[i, 1] + spread[i, 2] + spread[i, 3]


@helper
def _replace_least(heap: Array, value: float) -> None:
    at, child = 0, 1
    while child < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if heap[child] >= value:
            break
        heap[at], at, child = heap[child], child, 2 * child + 1
    heap[at] = value


@kernel
def contenders(values: Array, groups: Integers, heaps: Array) -> Integers:
    """Return the rows that are among the largest of their group, and perhaps some that tie with those.

    `heaps` has a row for each group, as long as the number wanted, filled with less than any value.
    """
    rows, count, every = np.empty(len(values), np.int64), 0, len(groups) > 1
    for start in range(0, len(values), 256):
        block, larger = values[start : start + 256], 0
        for i in range(0 if every else len(block)):  # in vectors; most blocks end here
            larger += block[i] > heaps[0, 0]
        for row in range(start, start + len(block) if every or larger else start):
            group = np.uint64(groups[row * every])
            if values[row] > heaps[group, 0]:
                _replace_least(heaps[group], values[row])
                rows[count], count = row, count + 1
    left = 0
    for row in rows[:count]:  # in a rising column, every row was among the largest when it came
        rows[left] = row
        left += values[row] >= heaps[np.uint64(groups[row * every]), 0]
    return rows[:left]


@kernel
def ratios(numerators: Integers, denominators: Integers) -> NDArray[np.float64]:
    """Divide in vectors, which numpy does not do for integers."""
    out = np.empty(len(numerators))
    for i in range(len(out)):
        out[i] = numerators[i] / denominators[i]
    return out
