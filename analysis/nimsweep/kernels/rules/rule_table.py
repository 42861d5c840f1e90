"""The values of positions. Those of a known region lie in order, and any other is found by hashing.

The region is a box, in which number i of a position is below `sides[i]`, or all positions of some coins on a strip.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels.jit import helper, kernel

Integers = NDArray[np.int64]
UNKNOWN, ON_PATH = -1, -2  # in place of a value
# Why a solver stops. After any but the first two, it can be called again and goes on.
DONE, FAULT, PAUSED, NEEDS_MEMORY, NEEDS_KEYS, NEEDS_MARKS, NEEDS_GRID, NEEDS_MOVES, NEEDS_STATES = range(0, -9, -1)
SLOT, LENGTH, WORDS = range(3)  # of an entry in `keys`
ENTRIES, KEY_WORDS = range(2)  # in `used`
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Table(NamedTuple):
    sides: Integers  # of the box; empty if there is none
    weights: Integers  # [i, square] is the share of coin i in the rank; empty if there is no strip
    region: int  # the slots that are kept for either
    values: NDArray[np.int32]
    buckets: Integers  # a power of two of them, each 0 or the place of an entry
    keys: Integers  # the entries, one after another from place 1
    used: Integers


@helper
def _first_bucket(table: Table, words: Integers, start: int, length: int) -> int:
    mixed = np.uint64(length)
    for i in range(length):
        mixed = (mixed + np.uint64(words[np.uint64(start + i)])) * _SPREAD
        mixed ^= mixed >> np.uint64(32)
    return np.int64(mixed) & (len(table.buckets) - 1)  # type: ignore[return-value]


@helper
def hashed_slot(table: Table, key: Integers, length: int) -> int:
    """Return the slot of a position, which is added if it is new, or NEEDS_KEYS."""
    keys, bucket = table.keys, _first_bucket(table, key, 0, length)
    while table.buckets[bucket]:
        entry = table.buckets[bucket]
        same = keys[entry + LENGTH] == length
        for i in range(length if same else 0):
            same &= keys[entry + WORDS + i] == key[i]
        if same:
            return keys[entry + SLOT]  # type: ignore[no-any-return]
        bucket = (bucket + 1) & (len(table.buckets) - 1)
    entry, slot = 1 + table.used[KEY_WORDS], table.region + table.used[ENTRIES]
    if slot == len(table.values) or entry + WORDS + length > len(keys):
        return NEEDS_KEYS
    table.buckets[bucket] = entry
    keys[entry + SLOT], keys[entry + LENGTH] = slot, length
    for i in range(length):
        keys[entry + WORDS + i] = key[i]
    table.used[ENTRIES] += 1
    table.used[KEY_WORDS] += WORDS + length
    table.values[slot] = UNKNOWN
    return slot  # type: ignore[no-any-return]


@helper
def slot_in_box(sides: Integers, words: Integers, start: int, length: int) -> int:
    """Return -1 for a position outside it."""
    slot, inside = 0, True
    for i in range(length):
        number = words[np.uint64(start + i)]
        inside &= bool(np.uint64(number) < np.uint64(sides[i]))
        slot = slot * sides[i] + number
    return slot if inside else -1


@helper
def slot_of(table: Table, key: Integers, length: int) -> int:
    """Return the slot of a position, or NEEDS_KEYS. Coins must be ascending, from square 0."""
    slot = -1
    if length and length == len(table.sides):
        slot = slot_in_box(table.sides, key, 0, length)
    elif length and length == len(table.weights) and key[length - 1] < table.weights.shape[1]:
        slot = 0
        for i in range(length):
            slot += table.weights[i, key[i]]
    return slot if slot >= 0 else hashed_slot(table, key, length)


@helper
def forget_hashed(table: Table) -> None:
    for bucket in range(len(table.buckets) if table.used[ENTRIES] else 0):
        table.buckets[bucket] = 0
    table.used[ENTRIES] = table.used[KEY_WORDS] = 0


@kernel
def fill_buckets(table: Table) -> None:
    """Put the entries into empty buckets."""
    entry = 1
    for _ in range(table.used[ENTRIES]):
        length = table.keys[entry + LENGTH]
        bucket = _first_bucket(table, table.keys, entry + WORDS, length)
        while table.buckets[bucket]:
            bucket = (bucket + 1) & (len(table.buckets) - 1)
        table.buckets[bucket] = entry
        entry += WORDS + length
