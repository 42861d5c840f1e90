"""`sets: {size: 3, max: 100}`: every such set, by largest move and then colexicographically.

Ranks count from the very first set of these sizes, so raising `max` only appends.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import comb
from pathlib import Path
from typing import Annotated

import numpy as np

from nimsweep.batch import Array, Batch, Lists, constant
from nimsweep.inputs import InputError, Misplaced, limits
from nimsweep.inputs.fields import Sizes, Square, span, span_in_words, write_span
from nimsweep.kernels import compiling
from nimsweep.kernels.lazy import subsets
from nimsweep.sources.base import Nouns, Source
from nimsweep.sources.masks import Masks

MOST = 2**62


def total(terms: Iterable[tuple[int, int]]) -> int:
    """Add binomial coefficients, stopping soon after the sum passes MOST."""
    count = 0
    for n, k in terms:
        if 0 <= k <= n:
            count += comb(n, k) if min(k, n - k) < 64 else MOST
        if count >= MOST:
            break
    return count


def count_within(top: int, sizes: Sequence[int], chosen: int = 0) -> int:
    """Count the ways to add items from 1..top to `chosen` others, so that the size is among `sizes`."""
    return total((top, size - chosen) for size in sizes[: bisect_right(sizes, top + chosen)])


def count_symmetric(top: int, sizes: Sequence[int]) -> int:
    """Count the symmetric sets within 1..top.

    With largest move m there are C(⌊(m-1)/2⌋, j) of size 2j + 1, and for even m as many of size 2j + 2.
    """

    def terms() -> Iterator[tuple[int, int]]:
        for size in sizes[: bisect_right(sizes, top)]:
            yield top // 2, (size + 1) // 2  # with an even largest move
            if size % 2:
                yield (top + 1) // 2, (size + 1) // 2  # with an odd one

    return total(terms())


def unrank(rank: int, sizes: Sequence[int], top: int) -> list[int]:
    """Return the set with this rank, among those within 1..top.

    >>> [unrank(rank, [2], 9) for rank in range(4)]
    [[1, 2], [1, 3], [2, 3], [1, 4]]
    """
    items: list[int] = []
    while rank or len(items) not in sizes:
        top = bisect_right(range(top + 1), rank, key=lambda n: count_within(n, sizes, len(items))) - 1
        rank -= count_within(top, sizes, len(items))
        items.append(top + 1)
    return items[::-1]


def following(first: list[int], sizes: Sequence[int]) -> Iterator[list[int]]:
    """Yield the sets from `first` on, as the kernel of that name lists them.

    >>> list(islice(following([2, 3], [1, 2]), 4))
    [[2, 3], [4], [1, 4], [2, 4]]
    """
    items = first
    while True:
        yield items
        item = 1  # the lowest to add, dropping all below it, that leaves room for an allowed size
        while True:
            while items and items[0] == item:
                items, item = items[1:], item + 1
            if len(items) >= sizes[-1]:
                item = items[0]
            elif (more := sizes[bisect_right(sizes, len(items))] - len(items) - 1) < item:
                break
            else:
                item += 1
        items = [*range(1, more + 1), item, *items]


def symmetric(largest: int, sizes: Sequence[int]) -> Iterator[list[int]]:
    """Yield the symmetric sets with this largest move, as the kernel of that name lists them.

    >>> list(symmetric(6, [2, 3]))
    [[3, 6], [2, 4, 6], [1, 5, 6]]
    """
    half, is_odd = divmod(largest, 2)
    middles = [[]] if is_odd else [[], [half]]
    counts = sorted({(size - 1) // 2 for size in sizes if size % 2 or not is_odd})  # of the pairs s, largest - s
    if not counts:
        return
    choices = following(list(range(1, counts[0] + 1)), counts)
    for chosen in islice(choices, count_within((largest - 1) // 2, counts)):
        upper = [half + item for item in chosen]
        lower = [largest - move for move in reversed(upper)]
        for middle in middles:
            if len(moves := [*lower, *middle, *upper, largest]) in sizes:
                yield moves


class Enumerated(Source):
    """Every set of these sizes, up to a largest item."""

    key = "max"
    size: Sizes | None = None
    max: Square | None = None
    max_move: Annotated[Sequence[int], *span(0, limits.MOVE)] | None = None
    symmetric: bool | None = None

    def check(self, folder: Path) -> None:
        if (self.max is None) == (self.max_move is None):
            raise InputError("give either `max` or `max_move`, as in {size: 3, max: 100}")
        if self.symmetric and not self.origin:
            raise Misplaced(("symmetric",), "has no meaning for coins; remove it")
        if self._below(self._tops[-1] + 1 if self._tops else 1) >= MOST:
            raise InputError("these are more than 2^62 sets; lower `max`, or give a `size`, or use `random`")
        if not self.spans():
            raise InputError("there is no such set; raise `max` or lower `size`")

    @property
    def _sizes(self) -> Sequence[int]:
        return self.size or range(1, limits.SET_SIZE + 1)

    @cached_property
    def _tops(self) -> Sequence[int]:
        """The largest items, counted from 1."""
        if self.max_move is None:
            return range(1, self.items_up_to(self.max or 0) + 1)
        if isinstance(self.max_move, range):
            return range(max(1, self.items_up_to(self.max_move[0] - 1) + 1), self.items_up_to(self.max_move[-1]) + 1)
        return list(filter(None, map(self.items_up_to, self.max_move)))

    def _below(self, top: int) -> int:
        """Count the sets whose largest item is below `top`."""
        return (count_symmetric if self.symmetric else count_within)(top - 1, self._sizes)

    def _top_of(self, rank: int) -> int:
        """Return the largest item of the set with this rank."""
        largest = self.max_move[-1] if self.max_move else self.max or 0
        return bisect_right(range(1, self.items_up_to(largest) + 1), rank, key=self._below)

    def describe(self, nouns: Nouns) -> str:
        kind = f"all {'symmetric ' if self.symmetric else ''}{nouns.whole}s"
        if self.size:
            kind += f" of {span_in_words(write_span(self.size))} {nouns.item}{'' if self.size[-1] == 1 else 's'}"
        if self.max_move is None:
            return f"{kind} {self.within(self.max)}"
        tops = span_in_words(write_span(self.max_move))
        return f"{kind} whose largest {nouns.item} is {'from ' if ' to ' in tops else ''}{tops}"

    def spans(self) -> list[range]:
        return list(self._spans)

    @cached_property
    def _spans(self) -> list[range]:
        """The ranks of the sets. They are found once, as a list of `max_move` gives a span for each of its numbers."""
        tops = self._tops
        ends = [(tops[0], tops[-1])] if isinstance(tops, range) and tops else zip(tops, tops)
        return [ranks for low, high in ends if (ranks := range(self._below(low), self._below(high + 1)))]

    def identity(self) -> object:
        return {key: value for key, value in self.plain().items() if key not in ("max", "max_move")}

    def _symmetric(self, largest: int, sizes: Array, ranks: range) -> Lists:
        """Return those of the sets with these ranks that have this largest move."""
        first = self._below(largest)
        start = max(ranks.start, first) - first
        stop = min(ranks.stop, self._below(largest + 1)) - first
        if compiling.pays("listing", stop * int(sizes[-1])):  # Python has to list them from the first on
            return Lists(*subsets.symmetric(largest, sizes, start, stop))
        return Lists.of(list(islice(symmetric(largest, sizes.tolist()), start, stop)))

    def generate(self, ranks: range) -> Batch:
        if self.size is None and self.origin and not self.symmetric:  # a set's mask is its rank plus one
            masks = np.arange(ranks.start + 1, ranks.stop + 1, dtype=np.uint64)
            low, high = (ranks.start + 1).bit_length(), ranks.stop.bit_length()
            powers = np.uint64(1) << np.arange(high, dtype=np.uint64)
            last = constant(low, len(masks)) if low == high else np.searchsorted(powers, masks, "right")
            return self.batch(Masks(masks, last))
        top = self._top_of(ranks[-1])
        sizes = np.array(self._sizes[: bisect_right(self._sizes, top)])
        if self.symmetric:
            tops = range(self._top_of(ranks.start), top + 1)
            return Batch.join([self.batch(self._symmetric(largest, sizes, ranks)) for largest in tops])
        first_set = unrank(ranks.start, self._sizes, top)
        if compiling.pays("listing", len(ranks) * int(sizes[-1])):
            sets = Lists(*subsets.following(np.array(first_set), sizes, len(ranks)))
        else:
            sets = Lists.of(list(islice(following(first_set, sizes.tolist()), len(ranks))))
        return self.batch(sets if self.origin else Lists(sets.offsets, sets.items - 1))
