"""Draw sets by rank, where there are fewer than 2^123. `sources/sampled.py` has the same in integers of any size.

A number is held in two words. Ranks are cut at the bit `half`, as the Feistel network of the shuffle needs them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers
from nimsweep.kernels.subsets import longest

Words = NDArray[np.uint64]
Word = np.uint64
ONE, WORD = Word(1), Word(64)


class Numbers(NamedTuple):
    high: Words
    low: Words


class Number(NamedTuple):
    high: Word
    low: Word


@helper
def _product(x: Number, y: Number, width: Word) -> Number:
    """Multiply modulo 2^width, for a width above 64."""
    high = simd.high_product(x.low, y.low) + x.low * y.high + x.high * y.low
    return Number(high & ~Word(0) >> Word(128) - width, x.low * y.low)


@helper
def _shifted(x: Number, by: Word) -> Word:
    """Return the low word of x >> by."""
    return x.high >> by - WORD if by >= WORD else x.low >> by | x.high << WORD - by


@helper
def _mix(right: Word, key: Number, first: Number, second: Number, width: Word, half: Word) -> Word:
    low = right + key.low
    if width == WORD:
        mixed = low * first.low
        return (mixed ^ mixed >> Word(32)) * second.low >> WORD - half
    wide = _product(Number(key.high + Word(low < right), low), first, width)
    wide = _product(Number(wide.high, wide.low ^ _shifted(wide, width >> ONE)), second, width)
    return _shifted(wide, width - half)


@helper
def _is_at_most(x: Numbers, i: Word, y: Numbers, j: Word) -> Word:
    return Word(np.int64(x.high[i] - y.high[j] - Word(x.low[i] <= y.low[j])) < 0)


@kernel
def shuffle(ranks: Numbers, last: Numbers, half: int, width: int, keys: Numbers) -> tuple[Words, Words]:
    """Apply the network again and again, until each rank is at most the one in `last`. The keys are cut at bit 64."""
    open_ranks, shuffled = Numbers(ranks.high.copy(), ranks.low.copy()), Numbers(ranks.high.copy(), ranks.low.copy())
    (left, right), rows, count = open_ranks, np.arange(len(ranks.low)), len(ranks.low)
    first, second = Number(keys.high[0], keys.low[0]), Number(keys.high[1], keys.low[1])
    while count:
        for turn in range(2, len(keys.low)):
            key = Number(keys.high[turn], keys.low[turn])
            for i in range(count):
                left[i], right[i] = right[i], left[i] ^ _mix(right[i], key, first, second, Word(width), Word(half))
        outside = Word(0)
        for i in range(count):
            row, inside = rows[i], _is_at_most(open_ranks, Word(i), last, Word(0))
            shuffled.high[Word(row)], shuffled.low[Word(row)] = left[i], right[i]
            left[outside], right[outside], rows[outside] = left[i], right[i], row
            outside += ONE - inside
        count = np.int64(outside)  # type: ignore[assignment]
    return shuffled.high, shuffled.low


@helper
def _locate(table: Numbers, first: int, length: int, ranks: Numbers, start: int, places: Words) -> None:
    """Find the last entry of `table[first : first + length]` that is at most each rank from `start` on.

    All ranks take each step of the binary search together, so that no step waits for the one before.
    """
    for i in range(len(places)):
        places[i] = first
    while length > 1:
        step = Word(length // 2)
        length -= length // 2
        for i in range(len(places)):
            place = Word(simd.singly(places, i))
            places[i] = place + step * _is_at_most(table, place + step, ranks, Word(start + i))


@helper
def _subtract(ranks: Numbers, i: Word, table: Numbers, place: Word, half: int) -> None:
    low = ranks.low[i] - table.low[place]
    borrow = low >> Word(63)
    ranks.high[i], ranks.low[i] = ranks.high[i] - table.high[place] - borrow, low + (borrow << Word(half))


@kernel
def classify(ranks: Numbers, firsts: Numbers, half: int) -> Words:
    """Return the class of each rank, given the first rank of each class. The ranks then count from that one."""
    classes = np.empty(len(ranks.low), Word)
    _locate(firsts, 0, len(firsts.low), ranks, 0, classes)
    for i in range(len(classes)):
        _subtract(ranks, Word(i), firsts, classes[i], half)
    return classes


@kernel
def unrank(ranks: Numbers, offsets: Integers, binomials: Numbers, choices: int, half: int) -> NDArray[np.int32]:
    """Return the items, from 0, of the sets with these ranks. Entry `k * choices + n` of `binomials` is C(n, k)."""
    items = np.empty(offsets[-1], np.int32)
    for start in range(0, len(ranks.low), 256):
        ends = offsets[start : start + 257]
        places = np.empty(len(ends) - 1, Word)
        for k in range(longest(ends), 0, -1):
            _locate(binomials, k * choices, choices, ranks, start, places)
            for i in range(len(places)):
                if ends[i + 1] - ends[i] >= k:
                    _subtract(ranks, Word(start + i), binomials, places[i], half)
                    items[Word(ends[i] + k - 1)] = np.int64(places[i]) - k * choices
    return items
