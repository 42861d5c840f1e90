"""The positions of a game on several heaps that have every heap below a side."""

from dataclasses import dataclass

import numpy as np

from nimsweep.batch import Array, Batch
from nimsweep.sources.vectors import as_vectors


@dataclass(frozen=True)
class Board:
    """The positions in ascending order, so the last heap changes fastest.

    >>> Board(3, 2).take(range(2, 5))["position"].tolist()
    [[0, 2], [1, 0], [1, 1]]
    """

    side: int
    dimensions: int

    @property
    def size(self) -> int:
        return int(self.side**self.dimensions)

    def spans(self) -> list[range]:
        return [range(self.size)]

    def heaps_at(self, ranks: range) -> Array:
        """Return the positions with these ranks, a row for each."""
        return np.column_stack(np.unravel_index(np.arange(ranks.start, ranks.stop), (self.side,) * self.dimensions))

    def take(self, ranks: range) -> Batch:
        return Batch(len(ranks), {"position": as_vectors(self.heaps_at(ranks))}, labels=("position",))

    def items_generated(self, ranks: range) -> int:
        return 0

    def identity(self) -> None:
        """Return nothing, as the side is among the keys of the measure."""
