"""`positions: {partitions: 1..20}`: the coins of every Young diagram with that many cells.

The diagrams come by their number of cells, and then in reverse lexicographic order: (3), (2, 1), (1, 1, 1).
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np

from nimsweep.batch import Array, Batch, Lists, OrderedLabel, Schema
from nimsweep.inputs import Misplaced, limits
from nimsweep.inputs.fields import span, span_in_words, write_span
from nimsweep.sources.base import Nouns, Source


class Partitions(Source):
    """The coins of every Young diagram with these numbers of cells."""

    key = "partitions"
    partitions: Annotated[Sequence[int], *span(1, limits.CELLS)]

    def check(self, folder: Path) -> None:
        if self._role != "position":
            raise Misplaced(("partitions",), "is a form of `positions`, for a coin game with `measure: value`")

    def schema_in(self) -> Schema:
        return super().schema_in() | {"partition": "list", "cells": "int"}

    @cached_property
    def _counts(self) -> Array:
        """[n, m] is the number of partitions of n with no part above m."""
        size = self.partitions[-1] + 1
        counts = np.zeros((size, size), np.int64)
        counts[0] = 1
        for n in range(1, size):
            by_first_part = counts[n - np.arange(1, n + 1), np.arange(1, n + 1)]
            counts[n, 1:] = np.cumsum(np.pad(by_first_part, (0, size - 1 - n)))
        return counts

    @cached_property
    def _stops(self) -> Array:
        """The rank after the last partition of each number."""
        return np.cumsum(self._counts[list(self.partitions), -1])

    def identity(self) -> object:
        """Return what decides the ranks. The end of a range is left out, as raising it only appends."""
        if isinstance(self.partitions, range):
            return self.plain() | {"partitions": {"from": self.partitions[0]}}
        return self.plain()

    def describe(self, nouns: Nouns) -> str:
        return f"the Young diagrams of {span_in_words(write_span(self.partitions))} cells"

    def spans(self) -> list[range]:
        return [range(int(self._stops[-1]))]

    def _parts(self, cells: Array, ranks: Array) -> Lists:
        """Return the partitions with these ranks in lexicographic order, choosing the first part of all, and so on."""
        counts = self._counts
        width = len(self._counts)
        starts = np.cumsum(counts[:, -1] + 1) - counts[:, -1] - 1
        ascending = (starts[:, None] + counts).ravel()  # so that one search serves every number of cells
        parts = []
        left = cells
        while left.any():
            part = np.where(left > 0, np.searchsorted(ascending, starts[left] + ranks, "right") % width, 0)
            ranks = np.where(left > 0, ranks - counts[left, part - 1], 0)
            left = left - part
            parts.append(part)
        table = np.array(parts, np.int32).T
        return Lists.sized(np.count_nonzero(table, axis=1), table[table > 0])

    def generate(self, ranks: range) -> Batch:
        numbers = np.arange(ranks.start, ranks.stop)
        which = np.searchsorted(self._stops, numbers, "right")
        cells = np.array(self.partitions)[which]
        rows = self._parts(cells, self._stops[which] - 1 - numbers)
        place = np.arange(len(rows.items)) - np.repeat(rows.offsets[:-1], rows.sizes)
        from_the_shortest = rows.items[np.repeat(rows.offsets[1:], rows.sizes) - 1 - place]
        batch = self.batch(
            Lists(rows.offsets, (from_the_shortest + place).astype(np.int32)), partition=rows, cells=cells
        )
        batch.labels = ("position", OrderedLabel("partition"))
        return batch
