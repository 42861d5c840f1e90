"""List sets in order: by largest item, then colexicographically, which is the order of their bit masks."""

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.jit import helper, kernel

Integers = NDArray[np.int64]
Ragged = tuple[Integers, NDArray[np.int32]]  # offsets and items


@helper
def longest(offsets: Integers) -> int:
    """Return the size of the longest list. `np.diff` takes numba seconds to compile."""
    size = 0
    for row in range(len(offsets) - 1):
        size = max(size, offsets[row + 1] - offsets[row])
    return size


@kernel
def following(first: Integers, sizes: Integers, count: int) -> Ragged:
    """Return `count` sets from `first` on, whose sizes are among the ascending `sizes`."""
    lacking = np.empty(sizes[-1] + 2, np.int64)  # how far a size falls short of an allowed one
    lacking[-1] = -1
    for i in range(len(sizes)):
        for have in range(sizes[i - 1] + 1 if i else 0, sizes[i] + 1):
            lacking[have] = sizes[i] - have
    stack, size = np.empty(sizes[-1] + 1, np.int64), len(first)
    for i in range(size):  # assigning an array to a slice takes numba seconds to compile
        stack[i] = first[size - 1 - i]
    offsets, items = np.zeros(count + 1, np.int64), np.empty(count * sizes[-1], np.int32)
    at = 0
    for row in range(count):
        for i in range(size):
            items[np.uint64(at + i)] = stack[np.uint64(size - 1 - i)]
        at += size
        offsets[row + 1] = at
        item = 1  # find the lowest item to add, dropping all below it, that leaves room for an allowed size
        while True:
            while size and stack[size - 1] == item:
                size, item = size - 1, item + 1
            more = lacking[size + 1]
            if 0 <= more < item:
                break
            item = stack[size - 1] if more < 0 else item + 1
        stack[size] = item
        for i in range(more):
            stack[size + 1 + i] = more - i
        size += 1 + more
    return offsets, items[:at]


@kernel
def symmetric(largest: int, sizes: Integers, start: int, stop: int) -> Ragged:
    """Return the symmetric sets with this largest move and these ranks. Their upper halves give the order."""
    half, most = largest // 2, min(sizes[-1], largest)
    ways = np.zeros((half + 1, most + 3), np.int64)  # to finish a set of some size with the first j moves
    for size in sizes:
        if size <= most:
            ways[0, size] = 1
    for j in range(half):
        gain = 1 if 2 * (largest - half + j) == largest else 2
        for size in range(most + 1):
            ways[j + 1, size] = min(ways[j, size] + ways[j, size + gain], (1 << 62) - 1)
    offsets, items = np.zeros(stop - start + 1, np.int64), np.empty((stop - start) * most, np.int32)
    for row in range(stop - start):
        rank, size, at = start + row, 1, offsets[row]
        for j in range(half - 1, -1, -1):
            if rank >= ways[j, size]:
                rank -= ways[j, size]
                items[at], at = half - j, at + 1
                size += 1 if 2 * (half - j) == largest else 2
        offsets[row + 1] = end = offsets[row] + size
        items[end - 1] = largest
        for i in range(at - offsets[row]):
            items[end - 2 - i] = largest - items[offsets[row] + i]
    return offsets, items[: offsets[-1]]


@kernel
def unpack(masks: NDArray[np.uint64], total: int) -> Ragged:
    """Return the sets with these bit masks, which have `total` items in all. Bit 0 is the item 1."""
    offsets, items = np.zeros(len(masks) + 1, np.int64), np.empty(total + 32, np.int32)
    numbers = simd.lane_numbers(simd.load(items, 0))
    bit = simd.fill(numbers, 1) << numbers
    at, lanes = 0, simd.BYTES // 4
    for row in range(len(masks)):
        mask, base = masks[row], 1
        while mask:
            present = bit & mask != 0
            simd.pack(items, at, numbers + base, present)
            at += simd.popcount(simd.bits(present))
            mask, base = mask >> np.uint64(lanes), base + lanes
        offsets[row + 1] = at
    return offsets, items[:total]


@kernel
def pack(offsets: Integers, items: NDArray[np.int32]) -> NDArray[np.uint64]:
    """Return the bit masks of sets within 1..64."""
    masks = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(masks)):
        mask = np.uint64(0)
        for at in range(offsets[row], offsets[row + 1]):
            mask |= np.uint64(1) << np.uint64(items[np.uint64(at)] - 1)
        masks[row] = mask
    return masks


@kernel
def sizes_of(masks: NDArray[np.uint64]) -> Integers:
    sizes = np.empty(len(masks), np.int64)
    for row in range(len(masks)):
        sizes[row] = simd.popcount(masks[row])
    return sizes


@kernel
def changes(offsets: Integers, items: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Flag the sets that differ from the one before, and the first."""
    differs = np.ones(len(offsets) - 1, np.bool_)
    for row in range(1, len(differs)):
        size = offsets[row + 1] - offsets[row]
        differs[row] = size != offsets[row] - offsets[row - 1]
        for at in range(offsets[row], offsets[row + 1]):
            differs[row] = differs[row] or items[at] != items[at - size]
    return differs
