"""The P-positions among the first heaps of a subtraction game: by a sieve for infinite sets, else heap by heap."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Memory, Progress
from nimsweep.engines.subtraction import cofinite_sets, finite_sets
from nimsweep.games.plain import TooLarge
from nimsweep.games.subtraction import Subtraction, cut
from nimsweep.inputs import memory
from nimsweep.inputs.fields import at
from nimsweep.kernels.lazy import cycles, sieve, streams
from nimsweep.kernels.records import Rules
from nimsweep.measures.base import Variant
from nimsweep.measures.density import HeapDensity
from nimsweep.sources.infinite import Infinite

# Measured: a pass of the sieve takes time heaps^1.5, and subtract-a-square has about heaps^0.35 values.
_SIEVE_SECONDS, _GROWTH_OF_VALUES = 1.2e-12, 0.35
# Rough seconds: to start, and for each heap of a stream.
_A_SIEVE, _A_STREAM, _A_HEAP, _A_MOVE_FOR_VALUES, _A_MOVE_FOR_OUTCOMES = 0.01, 1e-3, 2e-9, 1e-9, 5e-11
_BYTES_A_MOVE = 40


class _Counts(NamedTuple):
    """The number of P-positions and the largest value, at each checkpoint."""

    p_counts: list[int]
    largest: list[int]


def _count_below(plane: Array, ends: list[int]) -> list[int]:
    """Count the bits of a plane that are set below each of these heaps."""
    words = [0, *(end >> 6 for end in ends)]
    whole = np.cumsum([np.bitwise_count(plane[a:b]).sum(dtype=np.int64) for a, b in pairwise(words)])
    return [int(count) + (int(plane[end >> 6]) % (1 << (end & 63))).bit_count() for count, end in zip(whole, ends)]


class SubtractionDensity(Engine[HeapDensity]):
    def __init__(self, measure: HeapDensity) -> None:
        super().__init__(measure)
        assert measure.sets
        self._sets = measure.sets
        self._heaps = measure.heaps
        self._nim = measure.values == "nim"

    def compiled(self) -> bool:
        return self._sets.finite or isinstance(self._sets, Infinite)

    def has_kernels(self) -> bool:
        return True

    def cost(self, inputs: Batch) -> Array:
        heaps = float(self._heaps)
        if not isinstance(self._sets, Infinite):
            a_move = _A_MOVE_FOR_VALUES if self._nim else _A_MOVE_FOR_OUTCOMES
            return np.asarray(_A_STREAM + heaps * (_A_HEAP + a_move * inputs["size"]))
        passes = np.ones(inputs.size)
        if self._nim:  # one for each value, and a set with most numbers in it has as many values
            sampled = min(self._heaps, 10**5)
            moves = np.array([self._sets.count(name, sampled) for name in inputs["set"].tolist()])
            passes = np.where(moves > sampled / 10, heaps, heaps**_GROWTH_OF_VALUES)
        return np.asarray(_A_SIEVE + _SIEVE_SECONDS * heaps**1.5 * passes)

    def memory(self, inputs: Batch) -> Memory:
        if not isinstance(self._sets, Infinite):
            return Memory()
        planes = Memory(sieve.bytes_needed(self._heaps), f"`heaps: {self._heaps:_}` of an infinite set")
        memory.require(*planes)  # before the moves are counted
        with at("sets"):
            moves = max(self._sets.count(name, self._heaps) for name in inputs["set"].tolist())
        return planes._replace(needed=planes.needed + _BYTES_A_MOVE * moves)

    def _planes(self, name: str, rules: Rules, heaps: int) -> Iterator[Array]:
        assert isinstance(self._sets, Infinite)
        return sieve.planes(self._sets.members(name, heaps), heaps, rules.sink, rules.misere)

    def _stream(self, moves: Sequence[int], rules: Rules, heaps: int) -> Iterator[Array]:
        blocks = streams.blocks if self._sets.finite else cofinite_sets.blocks
        return blocks(np.array(cut(moves, heaps, rules.sink), np.int32), rules)

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        name = inputs["set"].item()
        rules = finite_sets.rules_of(self._nim, variant)
        if not isinstance(self._sets, Infinite):
            yield from self._stream(self.measure.listed_in(name), rules, terms)
            return
        memory.require(8 * terms, "listing the values")
        values = np.ones(terms, np.uint32)
        for value, plane in enumerate(islice(self._planes(name, rules, terms), None if rules.nim else 1)):
            values[np.unpackbits(plane.view(np.uint8), count=terms, bitorder="little").view(bool)] = value
        yield from np.split(values, range(cycles.BLOCK, terms, cycles.BLOCK))

    def _sieved(self, name: str, rules: Rules, progress: Progress | None) -> _Counts:
        planes = self._planes(name, rules, self._heaps)
        ends = np.array(self.measure.checkpoints)
        p_counts = _count_below(next(planes), self.measure.checkpoints)
        largest = np.zeros(len(ends), np.int64)
        for value, plane in enumerate(planes if rules.nim else (), 1):
            if progress:
                progress(self._heaps)
            word = int((plane != 0).argmax())
            if bits := int(plane[word]):
                largest[ends >= 64 * word + (bits & -bits).bit_length()] = value
        return _Counts(p_counts, largest.tolist())

    def _streamed(self, moves: list[int], rules: Rules, progress: Progress | None) -> _Counts:
        reader = cycles.Reader(self._stream(moves, rules, self._heaps), progress)
        counts = _Counts([], [])
        heap = 0
        p_count = 0
        largest = 0
        for end in self.measure.checkpoints:
            while heap < end:
                block = reader.read(min(cycles.BLOCK, end - heap))
                heap += len(block)
                largest = max(largest, int(block.max()))
                p_count += len(block) - int(np.count_nonzero(block))
            counts.p_counts.append(p_count)
            counts.largest.append(largest)
        return counts

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        measure = self.measure
        rules = finite_sets.rules_of(self._nim, variant)
        rows = []
        for row in inputs.rows():
            if isinstance(self._sets, Infinite):
                counts = self._sieved(row["set"], rules, progress)
            else:
                counts = self._streamed(row["moves"], rules, progress)
            row |= variant | {"set": measure.set_name(row)}
            rows += [row | measure.counted(*count) for count in zip(measure.checkpoints, *counts)]
        return Batch.of(rows, measure.schema_with_ranges())

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        if terms > effort:
            raise TooLarge
        moves = self.measure.moves_of(row["set"], terms) or ()
        if terms * len(moves) > effort:
            raise TooLarge
        return Subtraction(moves, rule=row["rule"]).values(terms, row["play"] == "misere")

    def recompute(self, row: Row, effort: int) -> Row:
        values = self.plain_values(row, row["heaps"], effort)
        return self.measure.counted(row["heaps"], values.count(0), max(values))
