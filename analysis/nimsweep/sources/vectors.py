"""The forms of `sets:` for games on several heaps, whose moves are vectors. To add one, list it in FORMS."""

from abc import abstractmethod
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    PrivateAttr,
    ValidationInfo,
    WithJsonSchema,
)

from nimsweep.batch import Array, Batch, Lists, Schema
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Misplaced, excerpt, in_a_list, limits, plural, text, vector_tables, vectors
from nimsweep.inputs.fields import at, number
from nimsweep.inputs.notation import as_typed, without_brackets
from nimsweep.sources import forms
from nimsweep.sources.base import Nouns, Source
from nimsweep.sources.copied import Copied
from nimsweep.sources.enumerated import Enumerated
from nimsweep.sources.family import Family, split_items
from nimsweep.sources.grid import check_names
from nimsweep.sources.sampled import Sampled
from nimsweep.sources.sampled_grid import SampledGrid

if TYPE_CHECKING:
    import polars as pl

Dimensions = Annotated[int, *number(2, limits.DIMENSIONS)]
_NAMED, _LETTERS = 3, 50  # more sets, or longer ones, are only counted in a sentence


def as_vectors(coordinates: Array) -> Lists:
    """Return a column with a list for each row of an array."""
    count, dimensions = coordinates.shape
    return Lists(np.arange(count + 1) * dimensions, coordinates.ravel())


def coordinates_of(sets: Lists, dimensions: int) -> Array:
    """Return the vectors of a column of sets, a row for each. Those of set i start at `sets.offsets[i]`."""
    return np.asarray(sets.items.items, np.int64).reshape(-1, dimensions)


def _as_sets(sizes: Array, coordinates: Array) -> Lists:
    """Cut vectors into sets of these sizes. Each set is put in order, and a repeated vector counts once."""
    table = np.column_stack([np.repeat(np.arange(len(sizes)), sizes), coordinates])
    table = table[np.lexsort(table.T[::-1])]
    table = table[np.diff(table, axis=0, prepend=-1).any(axis=1)]
    return Lists.sized(np.bincount(table[:, 0], minlength=len(sizes)), as_vectors(table[:, 1:]))


def numbered(numbers: Array, dimensions: int) -> Array:
    """Return the vectors with these numbers. They go by their largest coordinate, so that no bound is needed.

    >>> numbered(np.arange(1, 6), 2).tolist()
    [[1, 0], [1, 1], [0, 1], [2, 0], [2, 1]]
    """
    largest = np.floor((numbers + 0.5) ** (1 / dimensions)).astype(np.int64)
    rest = numbers - largest**dimensions
    first = np.zeros(len(numbers), np.int64)  # the place of the first coordinate that is the largest
    for place in range(dimensions - 1):
        with_it_here = largest**place * (largest + 1) ** (dimensions - 1 - place)
        is_later = (first == place) & (rest >= with_it_here)
        rest = rest - with_it_here * is_later
        first += is_later
    coordinates = np.empty((len(numbers), dimensions), np.int64)
    for place in reversed(range(dimensions)):
        rest, digit = np.divmod(rest, np.select([place < first, place == first], [largest, 1], largest + 1))
        coordinates[:, place] = np.where(place == first, largest, digit)
    return coordinates


class OfVectors(Source):
    """A source of sets of vectors, all of one length. `max_move` is the largest coordinate in a set."""

    @abstractmethod
    def heaps(self) -> int:
        """Return the length of the vectors."""

    def schema_in(self) -> Schema:
        return super().schema_in() | {"moves": "lists"}

    def batch(self, sets: Lists, **parameters: Any) -> Batch:
        """Return these sets as rows. A set of numbers stands for the vectors with those numbers."""
        if not isinstance(sets.items, Lists):
            sets = _as_sets(sets.sizes, numbered(np.asarray(sets.items, np.int64), self.heaps()))
        largest = np.maximum.reduceat(coordinates_of(sets, self.heaps()).max(axis=1), sets.offsets[:-1])
        columns = {"moves": sets, "size": sets.sizes, "max_move": largest, **parameters}
        return Batch(len(sets), columns, labels=("moves", *parameters))


class ListedVectors(OfVectors):
    """`sets: [[[1, 2], [3, 4]]]` or `["(1,2), (3,4)"]`: the sets that are written out."""

    key = "list"
    sets: list[Any] = Field(alias="list")

    def check(self, folder: Path) -> None:
        if not self.sets:
            raise InputError('there are no sets; list some, as in ["(1,2), (3,4)"]')
        if any(isinstance(item, str) and item.count("(") != item.count(")") for item in self.sets):
            raise InputError('a set of vectors needs quotes, as in ["(1,2), (3,4)"]')
        if all(isinstance(item, list | tuple) and vectors.several(item) is None for item in self.sets):
            raise InputError("these are sets of numbers; a list with one set of vectors is [[[1, 2], [3, 4]]]")
        total = 0
        for i, value in enumerate(self.sets):
            with at(i):
                self.sets[i] = [list(vector) for vector in vectors.moves(value)]
                vectors.check_dimensions([self.sets[0][0], self.sets[i][0]])
            total += len(self.sets[i]) * self.heaps()
            if total > limits.LISTED:
                raise InputError(f"the list has more than {limits.LISTED:,} numbers; use a family")

    def heaps(self) -> int:
        return len(self.sets[0][0])

    def describe(self, nouns: Nouns) -> str:
        shown = list(map(vectors.show_set, self.sets[: _NAMED + 1]))
        if len(shown) > _NAMED or max(map(len, shown)) > _LETTERS:
            return plural(len(self.sets), f"listed {nouns.whole}")
        return f"the {nouns.whole}{'s' if len(shown) > 1 else ''} {in_a_list(shown)}"

    def spans(self) -> list[range]:
        return [range(len(self.sets))]

    def generate(self, ranks: range) -> Batch:
        sets = self.sets[ranks.start : ranks.stop]
        coordinates = np.array([vector for moves in sets for vector in moves], np.int64).reshape(-1, self.heaps())
        return self.batch(Lists.sized(list(map(len, sets)), as_vectors(coordinates)))


class VectorFile(OfVectors, Copied):
    """`sets: {file: sets.txt}`: a set on each line, or the column `moves` of a table."""

    key = "file"
    file: str
    _sets: ListedVectors = PrivateAttr()

    def _read(self, path: Path) -> dict[str, Any]:
        """Return the sets as they are written, by their place in the file."""
        data = text.read_bytes(path, limits.FILE_BYTES)
        if not data.startswith(b"PAR1"):
            content = text.decode(data, path)
            try:
                written = vector_tables.sets_by_line(content)
            except InputError as error:
                raise InputError(f"{self.file}, line {error}") from None
            return {f"line {number}": moves for number, moves in written.items()}
        import polars as pl

        try:
            column = pl.read_parquet(data, columns=["moves"])["moves"]
        except pl.exceptions.PolarsError:
            raise InputError(f"{path} is not a table with a column `moves`") from None
        return {f"row {number}": moves for number, moves in enumerate(column.to_list(), 1)}

    def check(self, folder: Path) -> None:
        self._path = folder / Path(self.file).expanduser()
        sets: list[tuple[vectors.Vector, ...]] = []
        with at("file"):
            for place, written in self._read(self._path).items():
                try:
                    sets.append(vectors.moves(written))
                    vectors.check_dimensions([sets[0][0], sets[-1][0]])
                except InputError as error:
                    raise InputError(f"{self.file}, {place}: {error}") from None
            if not sets:
                raise InputError(f"{self._path} has no sets; write one a line, such as (1,2), (3,4)")
            self._sets = ListedVectors.model_validate({"list": sets})
            self._sets.check(folder)
        self._note = f"Read {self.file}: {plural(len(sets), 'set')}. The first is {vectors.show_set(sets[0])}."

    def heaps(self) -> int:
        return self._sets.heaps()

    def _content(self) -> bytes:
        return repr(self._sets.sets).encode()

    def _column(self) -> "pl.Series":
        import polars as pl

        return pl.Series(self._sets.sets, dtype=pl.List(pl.List(pl.Int64)))

    def describe(self, nouns: Nouns) -> str:
        return f"{plural(len(self._sets.sets), nouns.whole)} from a file"

    def spans(self) -> list[range]:
        return self._sets.spans()

    def generate(self, ranks: range) -> Batch:
        return self._sets.generate(ranks)


def _family_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(f"({', '.join(map(str, item))})" if isinstance(item, list) else str(item) for item in value)
    typed = str(value).strip()
    if typed.startswith(("$", "\\", "S")):  # as no vector begins
        typed = as_typed(typed).strip()
    is_in_brackets = typed.startswith(("{", "[(", "[[")) and len(split_items(typed)) == 1
    return without_brackets(typed) if is_in_brackets else typed


class VectorFamily(OfVectors, Family):
    """`sets: {family: "(a, b), (b, a)", for: {a: 1..9, b: 1..9}}`: a set for each point of a grid."""

    family: Annotated[str, BeforeValidator(_family_text)]

    @cached_property
    def _vectors(self) -> list[list[Expression]]:
        found: list[list[Expression]] = []
        for item in map(str.strip, split_items(self.family)):
            coordinates = split_items(without_brackets(item))
            if not 2 <= len(coordinates) <= limits.DIMENSIONS:
                cause = f"{excerpt(item)} is not a vector of 2 to {limits.DIMENSIONS} numbers"
                raise InputError(f'{cause}; write a family as in "(a, b), (b, a)"')
            if found and len(coordinates) != len(found[0]):
                raise InputError(f"{excerpt(item)} differs in length from the first vector; give each the same")
            found.append(list(map(Expression, coordinates)))
        return found

    def check(self, folder: Path) -> None:
        check_names(self.grid, self.role)
        with at("for"):
            self.spans()
        with at("family"):
            for coordinate in (coordinate for vector in self._vectors for coordinate in vector):
                if coordinate.kind(dict.fromkeys(self.grid, "int")) not in ("int", "float", "bool"):
                    raise InputError(f"{excerpt(coordinate.text)} is not a number")

    def heaps(self) -> int:
        return len(self._vectors[0])

    def items_generated(self, ranks: range) -> int:
        return len(ranks) * len(self._vectors) * self.heaps()

    def generate(self, ranks: range) -> Batch:
        points = self._points(ranks)
        by_vector = [np.column_stack([part.evaluate(points)[0] for part in vector]) for vector in self._vectors]
        moves = np.stack(by_vector, axis=1)  # by point, vector and heap
        self._refuse(points, moves != np.floor(moves), "has a fraction")
        self._refuse(points, moves < 0, "has a negative coordinate")
        self._refuse(points, moves > limits.MOVE, f"has a coordinate above {limits.MOVE:,}")
        self._refuse(points, (moves == 0).all(axis=2), "has the zero vector")
        sizes = np.full(points.size, len(self._vectors))
        return self.batch(_as_sets(sizes, moves.astype(np.int64).reshape(-1, self.heaps())), **points.columns)


class _Numbered(OfVectors):
    """A form for sets of numbers, with each number read as a vector."""

    dimensions: Dimensions = 2

    def heaps(self) -> int:
        return self.dimensions

    def within(self, largest: object) -> str:
        return f"with {'' if self.dimensions == 2 else f'{self.dimensions} '}coordinates in 0..{largest}"

    def items_up_to(self, largest: int) -> int:
        count: int = (largest + 1) ** self.dimensions - 1
        if count > limits.MOVE:
            raise InputError(f"there are more than {limits.MOVE:,} such vectors; lower `max`, or use a family")
        return count


class EnumeratedVectors(_Numbered, Enumerated):
    """`sets: {size: 3, max: 4}`: every set of so many non-zero vectors. Raising `max` only appends."""

    def check(self, folder: Path) -> None:
        if self.symmetric:
            raise Misplaced(("symmetric",), "has no meaning for vectors; remove it")
        if isinstance(self.max_move, tuple):
            raise Misplaced(("max_move",), "takes one number or a range, for vectors")
        super().check(folder)

    def describe(self, nouns: Nouns) -> str:
        return super().describe(nouns).replace(f"largest {nouns.item}", "largest coordinate")


class SampledVectors(_Numbered, Sampled):
    """`sets: {random: 100, size: 4, max: 9}`: a uniform sample of sets of vectors, without repeats."""


class SampledVectorGrid(_Numbered, SampledGrid):
    """A uniform sample of sets of vectors for each point of a grid."""

    sample_form = SampledVectors


FORMS: tuple[type[Source], ...] = (
    ListedVectors,
    VectorFile,
    VectorFamily,
    SampledVectorGrid,
    SampledVectors,
    EnumeratedVectors,
)
_ONLY_FOR_NUMBERS = {form.key for form in forms.FORMS} - {form.key for form in FORMS}


def parse(value: Any, folder: Path = Path()) -> Source:
    """Read any form. A list is a list of sets, and anything else but a mapping is one set."""
    if not isinstance(value, dict):
        value = {"list": list(value) if isinstance(value, list | tuple) else [value]}
    if others := _ONLY_FOR_NUMBERS & value.keys():
        raise Misplaced((min(others),), "gives no vectors", "list the sets, or use `max`, `family`, `random` or `file`")
    return forms.read_form(FORMS, value, "moves", folder)


def _validate(value: Any, info: ValidationInfo) -> Source:
    return value if isinstance(value, OfVectors) else parse(value, info.context or Path())


VectorSets = Annotated[
    OfVectors,
    PlainValidator(_validate),
    PlainSerializer(lambda source: source.plain()),
    WithJsonSchema({"source": "VectorSets"}),
]
