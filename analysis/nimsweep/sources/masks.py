"""Sets within 1..64 as bit masks, which are written out as lists only when something reads them."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nimsweep.batch import Array, Lists
from nimsweep.kernels import compiling
from nimsweep.kernels.lazy import subsets


class Masks(Lists):
    """A column of sets, in which bit i of a mask stands for the move i + 1."""

    def __init__(self, masks: NDArray[np.uint64], last: Array) -> None:
        self.masks = masks
        self.last = last

    def _bits(self) -> Array:
        return np.unpackbits(self.masks.astype("<u8").view(np.uint8), bitorder="little").reshape(-1, 64)

    @cached_property
    def _parts(self) -> tuple[Array, Array]:  # type: ignore[override]
        if compiling.pays("unpacking", len(self)):
            return subsets.unpack(self.masks, int(self.sizes.sum()))
        return Lists.sized(self.sizes, None).offsets, np.nonzero(self._bits())[1].astype(np.int32) + 1

    @cached_property
    def sizes(self) -> Array:
        if compiling.pays("sizes", len(self)):
            return subsets.sizes_of(self.masks)
        return np.asarray(self._bits().sum(axis=1, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.masks)

    def __getitem__(self, rows: Array) -> "Masks":
        return Masks(self.masks[rows], self.last[rows])


def masks_of(sets: Lists) -> NDArray[np.uint64]:
    return sets.masks if isinstance(sets, Masks) else subsets.pack(sets.offsets, sets.items)
