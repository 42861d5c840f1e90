"""Each set of steps with each of something else, such as a position. Without steps, any step is allowed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nimsweep.batch import Batch, Kind, Schema
from nimsweep.inputs import InputError
from nimsweep.sources.base import Ranked

STEP_COLUMNS: Schema = {"moves": "list", "size": "int", "max_move": "int"}


def _product(steps: Batch, inner: Batch) -> Batch:
    left = steps.take(np.repeat(np.arange(steps.size), inner.size))
    right = inner.take(np.tile(np.arange(inner.size), steps.size))
    labels = (*right.labels, *left.labels)
    return Batch(left.size, right.columns | left.columns, right.nulls | left.nulls, labels)


@dataclass
class Pairs:
    """Each of `steps` with each of `inner`. The steps change slowest, so that a batch can share the work for them."""

    steps: Ranked | None
    inner: Ranked
    moves_kind: Kind = "list"  # of the column that is empty without steps

    def _count(self) -> int:
        return sum(map(len, self.inner.spans()))

    def spans(self) -> list[range]:
        if self.steps is None:
            return self.inner.spans()
        spans = [range(span.start * self._count(), span.stop * self._count()) for span in self.steps.spans()]
        if spans[-1].stop >= 2**62:
            raise InputError("these are more than 2^62 pairs of steps and coins; ask for fewer")
        return spans

    def identity(self) -> object:
        if self.steps is None:
            return self.inner.identity()
        return [self.steps.identity(), self.inner.identity(), [(s.start, s.stop) for s in self.inner.spans()]]

    def _inner_ranks(self, start: int, stop: int) -> Iterator[range]:
        """Yield the inner ranks from the one at the place `start` among them up to that at `stop`."""
        for span in self.inner.spans():
            if ranks := span[max(start, 0) : max(stop, 0)]:
                yield ranks
            start, stop = start - len(span), stop - len(span)

    def _blocks(self, ranks: range) -> Iterator[tuple[range, list[range]]]:
        """Yield ranks of steps, with the inner ranks that each of them is paired with."""
        count = self._count()
        at = ranks.start
        while at < ranks.stop:
            outer, start = divmod(at, count)
            whole = 0 if start else (ranks.stop - at) // count
            stop = count if whole else min(count, start + ranks.stop - at)
            yield range(outer, outer + max(whole, 1)), list(self._inner_ranks(start, stop))
            at += whole * count or stop - start

    def items_generated(self, ranks: range) -> int:
        if self.steps is None:
            return self.inner.items_generated(ranks)
        return sum(
            self.steps.items_generated(outer) * len(inner) + self.inner.items_generated(inner) * len(outer)
            for outer, spans in self._blocks(ranks)
            for inner in spans
        )

    def take(self, ranks: range) -> Batch:
        if self.steps is None:
            inputs = self.inner.take(ranks)
            for name, kind in (STEP_COLUMNS | {"moves": self.moves_kind}).items():
                inputs.put_null(name, kind)
            return inputs
        parts = [
            _product(self.steps.take(outer), Batch.join([self.inner.take(inner) for inner in spans]))
            for outer, spans in self._blocks(ranks)
        ]
        return Batch.join(parts)
