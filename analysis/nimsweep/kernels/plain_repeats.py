"""The kernels of `repeats` in plain Python, for too few rows to be worth loading them."""

from collections import Counter
from itertools import pairwise

import numpy as np

from nimsweep.kernels.records import Integers


def count_pairs(groups: Integers, values: Integers) -> tuple[Integers, Integers]:
    return add_up_pairs(groups, values, np.ones(len(values), np.int64))


def add_up_pairs(groups: Integers, values: Integers, weights: Integers) -> tuple[Integers, Integers]:
    firsts: dict[tuple[int, int], int] = {}
    totals: Counter[int] = Counter()
    for row, pair in enumerate(zip(groups.tolist(), values.tolist())):
        totals[firsts.setdefault(pair, row)] += int(weights[row])
    return np.array(list(totals), np.int64), np.array(list(totals.values()), np.int64)


def first_equal(offsets: Integers, items: Integers) -> Integers:
    firsts: dict[bytes, int] = {}
    lists = (items[start:stop].tobytes() for start, stop in pairwise(offsets.tolist()))
    return np.array([firsts.setdefault(each, row) for row, each in enumerate(lists)], np.int64)


def items_of(offsets: Integers, items: Integers, rows: Integers) -> Integers:
    return np.concatenate([items[:0], *(items[offsets[row] : offsets[row + 1]] for row in rows)])
