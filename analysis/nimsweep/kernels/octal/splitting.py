"""The values of an octal game, by the rare-value method (attributed to Berlekamp, Conway and Guy).

Under a mask, each heap is *rare* or *common*, and a split has a common value only if one of its parts is rare. So
the splits with a rare part are marked, and a common value that they miss is out of reach. A rare value that they miss
is searched for among all splits, and is mostly found soon. This is exact under any mask: under the mask 0 every value
is rare, and is searched for.

The splits of one *remainder*, the tokens left after a move, are marked once and serve every digit that splits. They
are marked for a block of remainders at a time, each in a lane, with a bit for each value. Where the values are too
many for that, the first splits that a search meets are *noted* instead, one by one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Integers, OctalMoves

Values = NDArray[Any]
Words = NDArray[np.uint64]
BLOCK = 16  # remainders; a part smaller than this has a partner that the block itself may compute
RING = 256  # remainders whose marks are held; more than a block and the digits of a code
_MOST_LANES = 128  # of any vector
_SEARCHED = 1 << 16  # values of splits that are held from the search for one value to that for the next
STRIDE = 17  # runs of parts; a prime
_ONE = np.uint64(1)


class Mask(NamedTuple):
    """A value is common if its bits under the mask, with the heap's side if `by_side`, have odd parity."""

    bits: int
    by_side: int  # 0 or 1
    split_parity: int  # of the places that split; a heap's side is its own parity plus this


class Marking(NamedTuple):
    mask: Mask
    first_parts: int  # every part below this is marked, rare or not
    noted: int  # so many of the splits that a search meets first have their values noted, one by one
    words: int  # only values below 64 * words are marked, or can be a result


class _Scratch(NamedTuple):
    marks: Words
    searched: Values  # the values of the splits that the searches for one heap have met
    last_seen: Integers  # for each value, the last heap that had it noted


def middle_with_room(splits: Integers) -> int:
    """Return the least middle of a remainder from which a run of parts stays within the heap's other remainders."""
    return _MOST_LANES + int(splits[-1] - splits[0])


@helper
def _lanes(values: Values) -> int:
    return int(8 * simd.BYTES // simd.item_bits(values))


@helper
def _side(mask: Mask, heap: int) -> int:
    return (heap ^ mask.split_parity) & 1


@helper
def _is_common(mask: Mask, value: int, heap: int) -> bool:
    return bool((simd.popcount(np.int64(value) & mask.bits) + (mask.by_side & _side(mask, heap))) & 1)


@helper
def _is_listed(marking: Marking, value: int, heap: int) -> bool:
    return heap < marking.first_parts or (marking.mask.bits != 0 and not _is_common(marking.mask, value, heap))


@kernel
def count_values(values: Values, start: int, stop: int, split_parity: int, counts: Integers) -> None:
    """Add these heaps to `counts`, at twice their value plus their side."""
    for heap in range(start, stop):
        counts[2 * np.int64(values[heap]) + ((heap ^ split_parity) & 1)] += 1


@kernel
def list_parts(values: Values, heaps: int, marking: Marking, parts: Integers) -> int:
    """List the parts from BLOCK on whose splits are marked, and return how many there are."""
    count = 0
    for heap in range(BLOCK, heaps):
        if _is_listed(marking, values[heap], heap):
            parts[count] = heap
            count += 1
    return count


@helper
def _mark_block(values: Values, block: int, parts: Integers, count: int, words: int, marks: Words) -> None:
    """Mark the splits of the remainders from `block` on that have a listed part below `block`."""
    while count and parts[count - 1] >= block:
        count -= 1
    nothing = simd.fill(simd.load16_as_words(marks, 0), 0)
    one = nothing + 1
    if words == 1:
        found = nothing
        for i in range(count):
            part = np.uint64(parts[np.uint64(i)])
            found |= one << (simd.load16_as_words(values, block - parts[np.uint64(i)]) ^ values[part])
        simd.store(marks, block % RING, found)
        return
    for word in range(0, words, 2):  # a value of another word is shifted out
        low = high = nothing
        for i in range(count):
            part = np.uint64(parts[np.uint64(i)])
            places = simd.load16_as_words(values, block - parts[np.uint64(i)]) ^ (values[part] ^ 64 * word)
            low |= one << places
            high |= one << (places ^ 64)
        simd.store(marks, word * RING + block % RING, low)
        simd.store(marks, (word + 1) * RING + block % RING, high)


@helper
def _small_splits(values: Values, remainder: int, word: int) -> np.uint64:
    """Return one word of the marks for the splits that have a part up to BLOCK."""
    if remainder > BLOCK:
        options = simd.load16_as_words(values, 1) ^ simd.backwards(simd.load16_as_words(values, remainder - BLOCK))
        return np.uint64(simd.lane_union(simd.fill(options, 1) << (options ^ 64 * word)))
    found = np.uint64(0)
    for part in range(1, remainder):
        place = np.uint64(simd.singly(values, part) ^ simd.singly(values, remainder - part) ^ 64 * word)
        found |= np.uint64(place < 64) << (place & np.uint64(63))
    return found


@helper
def _is_among(searched: Values, start: int, stop: int, value: int) -> bool:
    """Return whether searched[start:stop], some whole vectors, has the value."""
    lanes = _lanes(searched)
    for one in range(start, stop, 2 * lanes):
        other = min(one + lanes, stop - lanes)
        if simd.some((simd.load(searched, one) == value) | (simd.load(searched, other) == value)):
            return True
    return False


@helper
def _note(searched: Values, start: int, stop: int, heap: int, last_seen: Integers) -> None:
    """Record that this heap has the values searched[start:stop], some whole vectors, as options."""
    for eight in range(start, stop, 8):  # so that the inner loop is unrolled
        for i in range(8):
            last_seen[np.uint64(simd.singly(searched, eight + i))] = heap


@helper
def _search_on(
    values: Values, heap: int, splits: Integers, first: int, held: int, value: int, searched: Values
) -> tuple[bool, int]:
    """Search the splits whose smaller part is `first` or more, a run of parts at a time, after the `held` runs.

    Return whether one has the value, and how many runs `searched` now holds. The splits that have a value lie in
    clusters, so the runs are taken in strides. A run may pass the middle of a remainder, where it meets splits again,
    but not reach its end: see `middle_with_room`.
    """
    lanes, middle = _lanes(values), (heap - splits[0]) // 2
    if middle < first:
        return False, held
    runs = (middle - first) // lanes + 1
    if runs % STRIDE == 0:
        runs += 1  # so that the strides meet every run
    run, stride = held * STRIDE % runs, STRIDE % runs
    for _ in range(held, runs):
        part, count, found = min(first + run * lanes, middle), held * lanes * len(splits), False
        has_room = count + lanes * len(splits) <= _SEARCHED
        for place in splits:
            options = simd.load(values, part) ^ simd.backwards(simd.load(values, heap - place - part - lanes + 1))
            found |= simd.some(options == value)
            if has_room:
                simd.store(searched, count, options)
                count += lanes
        held += has_room
        if found:
            return True, held
        run += stride if run + stride < runs else stride - runs
    return False, held


@helper
def _marked(values: Values, heap: int, moves: OctalMoves, marks: Words, word: int) -> np.uint64:
    """Return one word of the values that are known to be options."""
    found = np.uint64(word == 0 and heap < len(moves.may_empty) and moves.may_empty[heap] != 0)
    for place in moves.takes:
        if place < heap and simd.singly(values, heap - place) >> 6 == word:
            found |= _ONE << np.uint64(values[heap - place] & 63)
    for place in moves.splits:
        if place < heap:
            found |= marks[word * RING + (heap - place & RING - 1)]
    return found


@helper
def _mex(values: Values, heap: int, moves: OctalMoves, marking: Marking, scratch: _Scratch) -> int:
    """Return the value of a heap, or 64 * words if it is no less."""
    marks, searched, last_seen = scratch
    held = count = noted = 0
    for word in range(marking.words):
        unmarked = ~_marked(values, heap, moves, marks, word)
        while unmarked:
            value = 64 * word + simd.trailing_zeros(unmarked)
            if _is_common(marking.mask, value, heap):
                return int(value)
            if last_seen[value] != heap and not _is_among(searched, noted, count, value):
                found, held = _search_on(values, heap, moves.splits, marking.first_parts, held, value, searched)
                if not found:
                    return int(value)
                count = held * _lanes(values) * len(moves.splits)
                to_note = min(count, marking.noted // _lanes(values) * _lanes(values))
                _note(searched, noted, to_note, heap, last_seen)
                noted = to_note
            unmarked &= unmarked - _ONE
    return 64 * marking.words


@kernel
def fill(
    values: Values, start: int, stop: int, moves: OctalMoves, marking: Marking, parts: Integers, count: int
) -> tuple[int, int]:
    """Compute these heaps, or stop at a value beyond the words. Return the next heap, and the new `count` of parts."""
    marks = np.zeros((marking.words + 1) * RING, np.uint64)
    scratch = _Scratch(marks, np.empty(_SEARCHED, values.dtype), np.full(128 * marking.words, -1, np.int64))
    for block in range(max(0, start - moves.splits[-1]) // BLOCK * BLOCK, stop, BLOCK):
        _mark_block(values, block, parts, count, marking.words, marks)
        for heap in range(block, min(block + BLOCK, stop)):
            # The heap's largest remainder is marked only now, as a vector is slow to load a value just stored.
            remainder = heap - moves.splits[0]
            for word in range(marking.words):
                marks[word * RING + (remainder & RING - 1)] |= _small_splits(values, remainder, word)
            if heap < start:
                continue
            value = _mex(values, heap, moves, marking, scratch)
            if value == 64 * marking.words:
                return heap, count
            values[heap] = value
            if heap >= BLOCK and _is_listed(marking, value, heap):
                parts[count] = heap
                count += 1
    return stop, count


@kernel
def fill_without_splits(values: Values, start: int, stop: int, moves: OctalMoves) -> None:
    no_marks = np.zeros(0, np.uint64)
    for heap in range(start, stop):
        for word in range(2):  # as a code has fewer than 128 digits
            unmarked = ~_marked(values, heap, moves, no_marks, word)
            if unmarked:
                values[heap] = 64 * word + simd.trailing_zeros(unmarked)
                break
