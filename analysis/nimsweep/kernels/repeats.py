"""Find the rows that are equal, with a hash table. A hash only says where to look: rows are compared in full."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers
from nimsweep.kernels.subsets import longest

Items = NDArray[Any]  # bytes, or 64-bit integers
Word = np.uint64
_ODD, _OTHER_ODD = Word(0x9E3779B97F4A7C15), Word(0xD6E8FEB86659FD93)
_FIRST_BITS = 12  # of the size of a hash table
_FEW_GROUPS, _SMALL = 32, 256  # so that a counter for each pair stays in the cache


@helper
def _slot(group: int, value: int, bits: int) -> Word:
    return (Word(value) + Word(group) * _OTHER_ODD) * _ODD >> Word(64 - bits)


@kernel
def count_pairs(groups: Integers, values: Integers) -> tuple[Integers, Integers]:
    """Return a row with each pair of a group and a value, and the number of rows with that pair.

    Small pairs, which are most, each have a counter of their own. Only the others are hashed.
    """
    counts = np.zeros((_FEW_GROUPS * _SMALL, 2), np.uint32)  # two, so that a run of one pair does not wait on one
    examples = np.empty(_FEW_GROUPS * _SMALL, np.uint32)
    others = np.empty(len(values), np.int64)
    left = 0
    for row in range(len(values)):
        group, value = Word(groups[row]), Word(values[row])
        if group < Word(_FEW_GROUPS) and value < Word(_SMALL):
            counts[value * Word(_FEW_GROUPS) + group, row & 1] += 1
            examples[value * Word(_FEW_GROUPS) + group] = row
        else:
            others[left] = row
            left += 1
    others = others[:left]
    firsts, totals = add_up_pairs(groups[others], values[others], np.ones(left, np.int64))
    rows = np.concatenate((others[firsts], np.empty(len(counts), np.int64)))
    sizes = np.concatenate((totals, np.empty(len(counts), np.int64)))
    found = len(firsts)
    for cell in range(len(counts)):
        size = np.int64(counts[cell, 0]) + np.int64(counts[cell, 1])
        if size:
            rows[found], sizes[found] = examples[cell], size
            found += 1
    return rows[:found], sizes[:found]


@kernel
def add_up_pairs(groups: Integers, values: Integers, weights: Integers) -> tuple[Integers, Integers]:
    """Return the first row with each pair of a group and a value, and the total weight of the rows with that pair."""
    pairs = np.empty((len(values), 4), np.int64)  # group, value, first row, total
    found, row, bits = 0, 0, _FIRST_BITS
    while row < len(values):  # each turn has a larger table, and ends when a quarter of that is full
        slots = np.zeros(1 << bits, np.uint32)  # the number of a pair, counted from 1
        last = Word(len(slots) - 1)
        for pair in range(found):
            slot = _slot(pairs[pair, 0], pairs[pair, 1], bits)
            while slots[slot]:
                slot = slot + Word(1) & last
            slots[slot] = pair + 1
        while row < len(values) and 4 * found < len(slots):
            group, value = groups[Word(row)], values[Word(row)]
            slot = _slot(group, value, bits)
            at = Word(slots[slot]) - Word(1)
            while slots[slot] and (pairs[at, 0] != group or pairs[at, 1] != value):
                slot = slot + Word(1) & last
                at = Word(slots[slot]) - Word(1)
            if not slots[slot]:
                at = Word(found)
                pairs[at, 0], pairs[at, 1], pairs[at, 2], pairs[at, 3] = group, value, row, 0
                found += 1
                slots[slot] = found
            pairs[at, 3] += weights[Word(row)]
            row += 1
        bits += 2
    return pairs[:found, 2].copy(), pairs[:found, 3].copy()


@helper
def _are_equal(offsets: Integers, items: Items, one: int, other: int) -> bool:
    size = offsets[one + 1] - offsets[one]
    if size != offsets[other + 1] - offsets[other]:
        return False
    differences = Word(0)
    for i in range(size):
        differences |= Word(items[Word(offsets[one] + i)] ^ items[Word(offsets[other] + i)])
    return not differences


@kernel
def _factors(count: int) -> NDArray[np.uint64]:
    """Return a pseudorandom odd number for each place in a list."""
    factors, state = np.empty(count, Word), _ODD
    for i in range(count):
        state = (state ^ state >> Word(32)) * _OTHER_ODD + _ODD
        factors[i] = state | Word(1)
    return factors


@kernel
def first_equal(offsets: Integers, items: Items) -> Integers:
    """Return for each of some lists the number of the first that equals it."""
    firsts = np.empty(len(offsets) - 1, np.int64)
    bits = 1
    while 1 << bits < 2 * len(firsts):
        bits += 1
    slots = np.full(1 << bits, -1, np.int64)
    factors = _factors(longest(offsets))
    for row in range(len(firsts)):
        start, size = offsets[row], offsets[row + 1] - offsets[row]
        mixed = Word(size)
        for i in range(size):  # in vectors
            mixed += Word(items[Word(start + i)]) * factors[i]
        slot = (mixed ^ mixed >> Word(32)) * _OTHER_ODD >> Word(64 - bits)
        while slots[slot] >= 0 and not _are_equal(offsets, items, slots[slot], row):
            slot = slot + Word(1) & Word(len(slots) - 1)
        if slots[slot] < 0:
            slots[slot] = row
        firsts[row] = slots[slot]
    return firsts


@kernel
def items_of(offsets: Integers, items: Items, rows: Integers) -> Items:
    """Return the items of some of the lists, one list after another."""
    taken = np.empty((offsets[rows + 1] - offsets[rows]).sum(), items.dtype)
    at = 0
    for row in rows:
        start, size = offsets[row], offsets[row + 1] - offsets[row]
        for i in range(size):
            taken[Word(at + i)] = items[Word(start + i)]
        at += size
    return taken
