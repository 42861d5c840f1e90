"""`sets: {random: 1000, size: k, max: n, for: {k: 3..6, n: [20, 40]}, seed: 1}`: a sample for each point of a grid.

Each is drawn as in `sampled`, with a seed made from `seed` and its point. So the samples are independent, and none
changes when other points are added. The ranks go through one sample after another.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import shake_256
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import BeforeValidator, Field, PlainSerializer

from nimsweep.batch import Batch, Lists, Row, describe
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Misplaced, limits, plural
from nimsweep.inputs.fields import at, number, span_in_words, write_span
from nimsweep.sources.base import Nouns, Role, Source
from nimsweep.sources.grid import (
    Between,
    Grid,
    Range,
    Ranges,
    check_names,
    identity,
    numbers_at,
    ranges_in_words,
    read_end,
)
from nimsweep.sources.sampled import Sampled


def _read_largest(value: Any) -> str:
    return (read_end(value) if isinstance(value, str) else Expression(value)).text


@lru_cache(maxsize=4)  # as a sample keeps its table of binomials, which may be large
def _sample(form: type[Sampled], role: Role, **keys: Any) -> Sampled:
    sample = form.model_validate({key: value for key, value in keys.items() if value is not None})
    sample.prepare(role, Path())
    return sample


class SampledGrid(Source):
    """A uniform sample of sets for each point of a grid. `size` and `max` may use the names of the grid."""

    key = "random"
    sample_form: ClassVar[type[Sampled]] = Sampled
    random: Annotated[int, *number(1, 2**62)]
    size: Range | None = None
    max: Annotated[Expression, BeforeValidator(_read_largest), PlainSerializer(lambda largest: largest.text)]
    grid: Ranges = Field(alias="for", min_length=1)
    seed: Annotated[int, *number(0, 2**64)] = 0

    @cached_property
    def _points(self) -> Batch:
        (ranks,) = Grid(self.grid).spans()
        if len(ranks) > limits.SAMPLES:
            raise InputError(f"has {len(ranks):,} points, and there may be {limits.SAMPLES:,} samples; narrow it")
        return Grid(self.grid).take(ranks)

    def _sizes_at(self, points: Batch) -> list[Sequence[int] | None]:
        if not isinstance(self.size, Between):
            return [self.size] * points.size
        firsts, lasts = (numbers_at(end, points).tolist() for end in (self.size.first, self.size.last))
        return [range(first, last + 1) for first, last in zip(firsts, lasts)]

    def _seed_at(self, point: Row) -> int:
        return int.from_bytes(shake_256(f"{self.seed} {sorted(point.items())}".encode()).digest(8))

    @cached_property
    def _keys_at(self) -> dict[int, dict[str, Any]]:
        """The keys of the sample at each point, by its number. A point that `where` rules out has none."""
        numbers = self.where.guard(self.grid).matching(self._points) if self.where else np.arange(self._points.size)
        points = self._points.take(numbers)
        with at("size"):
            sizes = self._sizes_at(points)
        with at("max"):
            largest = numbers_at(self.max, points).tolist()
        keys = {}
        for place, point, size, most in zip(numbers, points.rows(), sizes, largest):
            if size is not None and not size:
                raise Misplaced(("size",), f"is empty at {describe(point, self.grid)}", "change `for`")
            written = size if isinstance(size, tuple) else size and write_span(size)
            keys[int(place)] = {"random": self.random, "size": written, "max": most, "seed": self._seed_at(point)}
        return keys

    def _sample_at(self, place: int) -> Sampled:
        further = {key: value for key, value in self if key not in SampledGrid.model_fields}  # those of a subclass
        try:
            with at():
                return _sample(self.sample_form, self.role, **self._keys_at[place], **further)
        except Misplaced as error:
            cause = f"at {self._points.name_of(place)}, {error.message}"
            raise Misplaced(error.place, cause, "or leave that point out, by `for` or `where`") from None

    def check(self, folder: Path) -> None:
        check_names(self.grid, self.role)
        with at("for"):
            if self._points.size * self.random > 2**62:
                raise InputError("these are more than 2^62 sets; ask for fewer")
        if self.where:
            with at("where"):
                self.where.kind(self.schema_in())
        for place in self._keys_at:
            self._sample_at(place)

    def parameters(self) -> Ranges:
        return self.grid

    def has_one_set_a_point(self) -> bool:
        return self.random == 1

    def warnings(self) -> list[str]:
        """Warn as the sample at the last point would, if it has several sizes."""
        return [
            f"at {self._points.name_of(place)}, {warning}"
            for place in list(self._keys_at)[-1:]
            for warning in self._sample_at(place).warnings()
        ]

    def identity(self) -> object:
        return self.plain() | {"for": identity(self.grid)}

    def describe(self, nouns: Nouns) -> str:
        ends = dict.fromkeys(span_in_words(self.plain().get("size")).split(" to "))  # k..k is just k
        size = f" of {' to '.join(ends)} {nouns.item}s" if self.size else ""
        largest = self.max.text if self.max.text.isalnum() else f"({self.max.text})"
        sample = f"a sample of {plural(self.random, nouns.whole)}{size} {self.within(largest)}"
        return f"{sample} for each {ranges_in_words(self.grid)} (seed {self.seed})"

    def spans(self) -> list[range]:
        return [range(self._points.size * self.random)]

    def _batches(self, ranks: range) -> Iterator[Batch]:
        """Yield the part that these ranks have of each sample."""
        for place in range(ranks.start // self.random, (ranks.stop - 1) // self.random + 1):
            first = place * self.random
            within = range(max(ranks.start - first, 0), min(ranks.stop - first, self.random))
            if within and place in self._keys_at:
                sets = self._sample_at(place).generate(within)[self.role]
                yield self._at_point(sets, place)

    def _at_point(self, sets: Lists, place: int) -> Batch:
        point = self._points.take(np.full(len(sets), place))
        return self.batch(sets, **point.columns)

    def generate(self, ranks: range) -> Batch:
        return Batch.join(list(self._batches(ranks)) or [self._at_point(Lists.of([]), 0)])
