"""`sets: {random: 1000, size: 5, max: 200, seed: 1}`: a uniform sample without repeats.

Set i of the sample is the image of i under a keyed shuffle of all such sets (a Feistel network), so it
depends on nothing but the keys, and a larger sample begins with the smaller.
"""

from bisect import bisect_left, bisect_right
from functools import cached_property
from hashlib import shake_256
from itertools import accumulate, pairwise
from math import comb
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, Lists
from nimsweep.inputs import InputError, Misplaced, in_a_list, limits, plural
from nimsweep.inputs.fields import Sizes, Square, number, span_in_words, write_span
from nimsweep.kernels import compiling
from nimsweep.kernels.lazy import sampling
from nimsweep.sources.base import Nouns, Source

if TYPE_CHECKING:
    from nimsweep.kernels.sampling import Numbers

COMPILED_COUNT = 2**123  # fewer sets than this have ranks that fit the kernels' two words
_ROWS_A_DRAW = 10  # drawing a set in Python takes about as long as listing so many
_COUNTED = 10_000  # the sizes in a larger sample are only estimated


class Network(NamedTuple):
    """The sizes and keys of the Feistel network that shuffles the ranks."""

    half: int  # bits in each half of a rank
    width: int  # bits in its arithmetic
    keys: list[int]

    @staticmethod
    def of(count: int, seed: int) -> "Network":
        half = count.bit_length() // 2 + 1
        width = max(64, (2 * half + 7) // 8 * 8)  # whole bytes
        keys = [int.from_bytes(shake_256(f"{seed} {i}".encode()).digest(width // 8)) | 1 for i in range(10)]
        return Network(half, width, keys)


def shuffle(ranks: Array, count: int, network: Network) -> Array:
    """Apply a pseudorandom permutation of range(count)."""
    half, width, keys = network
    ranks = ranks.astype(object)
    outside = np.ones(len(ranks), bool)
    while outside.any():  # what lands beyond `count` goes round again
        left, right = ranks[outside] >> half, ranks[outside] % (1 << half)
        for key in keys[2:]:
            mixed = (right + key) * keys[0] & (1 << width) - 1
            mixed = (mixed ^ mixed >> width // 2) * keys[1] & (1 << width) - 1
            left, right = right, left ^ mixed >> width - half
        ranks[outside] = left << half | right
        outside = ranks >= count
    return ranks


def _cut(numbers: Array | list[int], bit: int) -> "Numbers":
    whole = np.array(numbers, object) if isinstance(numbers, list) else numbers
    return sampling.Numbers((whole >> bit).astype(np.uint64), (whole & (1 << bit) - 1).astype(np.uint64))


class Sampled(Source):
    """A uniform sample of sets, without repeats."""

    key = "random"
    random: Annotated[int, *number(1, 2**62)]
    size: Sizes | None = None
    max: Square
    seed: Annotated[int, *number(0, 2**64)] = 0

    @cached_property
    def _counts(self) -> dict[int, int]:
        items = self.items_up_to(self.max)
        sizes = self.size[: bisect_right(self.size, items)] if self.size else range(1, items + 1)
        if sizes and (sizes[-1] > limits.SAMPLED_SIZE or sizes[-1] * items > limits.LISTED):
            raise InputError(
                f"a sample needs size at most {limits.SAMPLED_SIZE:,} and size × max at most {limits.LISTED:,}"
            )
        return {size: comb(items, size) for size in sizes}

    @cached_property
    def _firsts(self) -> list[int]:
        """The first rank of each size, and then the number of sets."""
        return [0, *accumulate(self._counts.values())]

    @cached_property
    def _network(self) -> Network:
        return Network.of(self._firsts[-1], self.seed)

    @cached_property
    def _binomials(self) -> Array:
        """Row k holds C(n, k) for every item n, counted from 0, or the number of sets where that is less."""
        items = self.items_up_to(self.max)
        count = self._firsts[-1]
        rows = [np.ones(items, np.uint64 if count * items < 2**64 else object)]
        for _ in range(max(self._counts)):
            rows.append(np.minimum(np.cumsum(rows[-1]) - rows[-1], count, dtype=rows[0].dtype))
        return np.stack(rows)

    @cached_property
    def _cut_binomials(self) -> "Numbers":
        return _cut(self._binomials.ravel(), self._network.half)

    def check(self, folder: Path) -> None:
        if self.random > (count := sum(self._counts.values())):
            raise Misplaced(("random",), f"there are only {count:,} such sets; ask for fewer")

    def _drawn_by_size(self) -> list[int]:
        """Return how many sets of each size the sample has, or about how many if it is large."""
        total = self._firsts[-1]
        if self.random > _COUNTED:
            return [(self.random * count + total // 2) // total for count in self._counts.values()]
        ranks = sorted(shuffle(np.arange(self.random), total, self._network))
        return [bisect_left(ranks, stop) - bisect_left(ranks, first) for first, stop in pairwise(self._firsts)]

    def warnings(self) -> list[str]:
        counts = self._counts.values()
        if not self.size or self.random == sum(counts) or max(counts) <= 2 * min(counts):
            return []
        drawn = [f"{count:,} of size {size}" for size, count in zip(self._counts, self._drawn_by_size())]
        if len(drawn) > 6:
            drawn[2:-3] = ["…"]
        each = min(*counts, max(1, self.random // len(counts)))
        sizes = write_span(self.size[: len(counts)])
        example = f"{{random: {each}, size: k, max: {self.max}, for: {{k: {sizes}}}}}"
        return [
            f"`random` makes every set equally likely, not every size: of its {plural(self.random, 'set')} it draws "
            f"{'about ' if self.random > _COUNTED else ''}{in_a_list(drawn)}. "
            f"For as many of each size, write {example}."
        ]

    def identity(self) -> object:
        return self.plain() | {"random": None}

    def describe(self, nouns: Nouns) -> str:
        size = f" of {span_in_words(write_span(self.size))} {nouns.item}s" if self.size else ""
        return f"a sample of {plural(self.random, nouns.whole)}{size} {self.within(self.max)} (seed {self.seed})"

    def spans(self) -> list[range]:
        return [range(self.random)]

    def _in_python(self, ranks: Array) -> Lists:
        firsts = np.array(self._firsts, object)
        binomials = self._binomials
        rest = shuffle(ranks, self._firsts[-1], self._network)
        classes = np.searchsorted(firsts, rest, "right") - 1
        rest = (rest - firsts[classes]).astype(binomials.dtype)
        sizes = np.array(list(self._counts))[classes]
        sets = Lists.sized(sizes, np.empty(sizes.sum(), np.int32))
        for k in range(sizes.max(), 0, -1):
            rows = np.flatnonzero(sizes >= k)
            item = np.searchsorted(binomials[k], rest[rows], "right") - 1
            rest[rows] -= binomials[k][item]
            sets.items[sets.offsets[rows] + k - 1] = item
        return sets

    def _compiled(self, ranks: Array) -> Lists:
        (half, width, keys) = self._network
        (*firsts, count) = self._firsts
        rest = sampling.Numbers(
            *sampling.shuffle(_cut(ranks, half), _cut([count - 1], half), half, width, _cut(keys, 64))
        )
        sizes = np.array(list(self._counts))[sampling.classify(rest, _cut(firsts, half), half)]
        offsets = Lists.sized(sizes, None).offsets
        choices = self.items_up_to(self.max)
        return Lists(offsets, sampling.unrank(rest, offsets, self._cut_binomials, choices, half))

    def generate(self, ranks: range) -> Batch:
        is_compiled = self._firsts[-1] < COMPILED_COUNT and compiling.pays("sampling", _ROWS_A_DRAW * len(ranks))
        draw = self._compiled if is_compiled else self._in_python
        sets = draw(np.arange(ranks.start, ranks.stop, dtype=np.uint64))
        return self.batch(Lists(sets.offsets, sets.items + self.origin))
