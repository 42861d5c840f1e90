"""The values of one octal game, as far as they are asked for. The mask is chosen again as the sequence grows."""

import numpy as np

from nimsweep.inputs import InputError, limits
from nimsweep.kernels.octal import sifting, splitting
from nimsweep.kernels.octal.splitting import Marking, Mask, Values
from nimsweep.kernels.processor import AVX2, AVX512
from nimsweep.kernels.records import Integers, OctalMoves

_FIRST_CHOICE = 256  # heaps; the next is always a quarter further on
_WORDS_OF_A_BYTE = 4
# As measured on the open three-digit games.
_HEAPS_TO_A_RARE_ONE = 4  # with fewer, or fewer than the values have words, searching for every value is quicker
_PARTS_TO_A_SQUARED_WORD = 32  # so many splits show most of the values
_MOST_FIRST_MARKS = 1 << 14  # words; further splits are quicker noted than marked


def _walsh_hadamard(counts: Integers) -> Integers:
    """Return, for each mask, the counts at places with even parity under it, less those with odd parity."""
    counts, half = counts.copy(), 1
    while half < len(counts):
        even, odd = counts.reshape(-1, 2, half).transpose(1, 0, 2)
        even[:], odd[:] = even + odd, even - odd
        half *= 2
    return counts


class OctalValues:
    """`values[:heaps]` are known. They take a byte each while they fit, and then two."""

    def __init__(self, moves: OctalMoves, most_heaps: int, known: Values | None = None) -> None:
        known = np.zeros(0, np.uint8) if known is None else known
        self.values, self.heaps = np.zeros(most_heaps, known.dtype), len(known)
        self.values[: self.heaps] = known
        self._moves, self._split_parity = moves, int(moves.splits[0] % 2) if len(moves.splits) else 0
        self._counts, self._counted = np.zeros(2 * (limits.OCTAL_VALUE + 1), np.int64), 0
        self._words, self._next_choice = int(known.max(initial=0)) // 64 + 1, 0
        self.marking = Marking(Mask(0, 0, 0), 0, 0, 0)
        self._parts, self.listed = np.zeros(0, np.int64), 0

    def _best_mask(self) -> tuple[Mask, int]:
        """Return the mask under which the fewest heaps are rare, and how many are. The mask 0 lists none."""
        splitting.count_values(self.values, self._counted, self.heaps, self._split_parity, self._counts)
        self._counted = self.heaps
        excess = _walsh_hadamard(self._counts[: 128 << (self._words - 1).bit_length()])
        sides_count = (self._moves.splits % 2 == self._split_parity).all()
        candidates = np.arange(2, len(excess), 1 if sides_count else 2)
        best = int(candidates[excess[candidates].argmin()])
        rare = (self.heaps + int(excess[best])) // 2
        if max(_HEAPS_TO_A_RARE_ONE, self._words) * rare > self.heaps:
            return Mask(0, 0, self._split_parity), 0
        return Mask(best // 2, best % 2, self._split_parity), rare

    def _choose_marking(self) -> None:
        (mask, rare), words, splits = self._best_mask(), self._words, self._moves.splits
        sample = _PARTS_TO_A_SQUARED_WORD * words**2
        first_parts = min(sample, max(splitting.BLOCK, _MOST_FIRST_MARKS // words))
        noted = sample - first_parts
        room = splitting.middle_with_room(splits)
        if (self.heaps - splits[0]) // 2 < room:  # too few heaps to be searched
            first_parts = max(first_parts, room)
        self._next_choice = max(_FIRST_CHOICE, self.heaps + self.heaps // 4)
        parts = np.empty(first_parts + rare + self._next_choice - self.heaps, np.int64)
        marking = Marking(mask, first_parts, noted, words)
        if marking == self.marking:
            parts[: self.listed] = self._parts[: self.listed]
        else:
            self.listed = splitting.list_parts(self.values, self.heaps, marking, parts)
        self._parts, self.marking = parts, marking

    def _sifts(self) -> bool:
        """Return whether to look at every split. The list of parts then needs no upkeep, as it has only the first."""
        if not (AVX2 or AVX512) or self.marking.mask.bits or self.values.dtype != np.uint16:
            return False
        past_the_first = self.heaps >= max(sifting.LEAST_HEAP, self.marking.first_parts)
        return past_the_first and 64 * self._words <= sifting.LARGEST_BOUND

    def _widen(self) -> None:
        if 64 * self._words > limits.OCTAL_VALUE:
            raise InputError(f"heap {self.heaps:,} has a value above the limit of {limits.OCTAL_VALUE:,}")
        self._words += 1
        if self._words > _WORDS_OF_A_BYTE and self.values.dtype == np.uint8:
            narrow, self.values = self.values, np.zeros(len(self.values), np.uint16)
            self.values[: self.heaps] = narrow[: self.heaps]

    def extend(self, heaps: int) -> Values:
        """Return the values of the first heaps."""
        assert heaps <= len(self.values)
        if self.heaps < heaps and not len(self._moves.splits):
            splitting.fill_without_splits(self.values, self.heaps, heaps, self._moves)
            self.heaps = heaps
        while self.heaps < heaps:
            if self.heaps >= self._next_choice or self.marking.words != self._words:
                self._choose_marking()
            stop = min(heaps, self._next_choice)
            if self._sifts():
                self.heaps = sifting.fill(self.values, self.heaps, stop, self._moves, 64 * self._words)
            else:
                self.heaps, self.listed = splitting.fill(
                    self.values, self.heaps, stop, self._moves, self.marking, self._parts, self.listed
                )
            if self.heaps < stop:
                self._widen()
        return self.values[:heaps]
