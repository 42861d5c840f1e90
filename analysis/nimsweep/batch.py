"""A batch of rows, held as numpy columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.inputs import vectors
from nimsweep.inputs.numbers import show

Array = NDArray[Any]
Flags = NDArray[np.bool_]
Row = dict[str, Any]
# A count is an integer of any size; `lists` is a list of lists.
Kind = Literal["int", "float", "bool", "text", "count", "list", "lists"]
Schema = dict[str, Kind]
DTYPES: dict[Kind, Any] = {
    "int": np.int64,
    "float": np.float64,
    "bool": np.bool_,
    "text": np.str_,
    "count": object,
}


class Lists:
    """A column of lists: row i is `items[offsets[i]:offsets[i + 1]]`, and `offsets[0]` is 0."""

    def __init__(self, offsets: Array, items: Any) -> None:
        self._parts = offsets, items

    @staticmethod
    def sized(sizes: Any, items: Any) -> "Lists":
        """Cut `items` into rows of these sizes."""
        return Lists(np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)]), items)

    @staticmethod
    def of(rows: Sequence[Sequence[int]], dtype: Any = np.int32) -> "Lists":
        return Lists.sized([len(row) for row in rows], np.array([item for row in rows for item in row], dtype))

    @property
    def offsets(self) -> Array:
        return self._parts[0]

    @property
    def items(self) -> Any:
        """An array, or `Lists` for lists of lists."""
        return self._parts[1]

    @cached_property
    def sizes(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def last(self) -> Array:
        """The last item of each row; none may be empty."""
        return np.asarray(self.items[self.offsets[1:] - 1], np.int64)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: Array) -> "Lists":
        taken = Lists.sized(self.sizes[rows], None)
        shift = np.repeat(self.offsets[rows] - taken.offsets[:-1], taken.sizes)
        return Lists(taken.offsets, self.items[shift + np.arange(len(shift))])

    def tolist(self) -> list[list[Any]]:
        items = self.items.tolist()
        offsets = self.offsets.tolist()
        return [items[offsets[i] : offsets[i + 1]] for i in range(len(self))]


class LazyLists(Lists):
    """A column that is computed from `rows` when something reads it, and then only for the rows that were taken."""

    def __init__(self, find: Callable[["Batch"], Lists], rows: "Batch") -> None:
        self._find = find
        self._rows = rows

    @cached_property
    def _parts(self) -> tuple[Array, Any]:  # type: ignore[override]
        found = self._find(self._rows)
        return found.offsets, found.items

    def __len__(self) -> int:
        return self._rows.size

    def __getitem__(self, rows: Array) -> Lists:
        """Return these rows. They are computed at once, while the engine's tables for them are at hand."""
        return super().__getitem__(rows) if "_parts" in vars(self) else self._find(self._rows.take(rows))


Column = Array | Lists


def constant(value: Any, rows: int) -> Array:
    """Return a column that takes no memory."""
    single = np.array([value])
    column = np.ndarray(rows, single.dtype, single, strides=(0,))
    column.flags.writeable = False
    return column


def is_constant(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.strides == (0,) and len(column) > 0


def _take(column: Any, rows: Array) -> Any:
    if is_constant(column):
        return column[: len(rows)] if len(rows) <= len(column) else constant(column[0], len(rows))
    return column[rows]


def _join(columns: Sequence[Any]) -> Any:
    if isinstance(columns[0], Lists):
        return Lists.sized(np.concatenate([c.sizes for c in columns]), _join([c.items for c in columns]))
    if all(map(is_constant, columns)) and len({column.item(0) for column in columns}) == 1:
        return constant(columns[0][0], sum(map(len, columns)))
    return np.concatenate(columns)


def _column(values: Sequence[Any], kind: Kind) -> Column:
    if kind == "list":
        return Lists.of([value or () for value in values], np.int64)
    if kind == "lists":
        rows = [value or () for value in values]
        return Lists.sized(list(map(len, rows)), _column([item for row in rows for item in row], "list"))
    blank = "" if kind == "text" else 0
    return np.array([blank if value is None else value for value in values], DTYPES[kind])


class Layout(NamedTuple):
    """The shape of a stored table."""

    schema: Schema
    labels: tuple[str, ...]
    numbers_per_row: int


class OrderedLabel(str):
    """The name of a label whose lists are written (4, 3, 1), and not as sets. It is otherwise a name like any other."""


_NAMELESS_LABELS = ("moves", "set")  # at the start of a row's name, their values speak for themselves


def _written(name: str, value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], list):
        return vectors.show_set(value)
    if isinstance(name, OrderedLabel):
        return vectors.show(value)
    return show(value) if isinstance(value, list) else str(value)


def describe(row: Mapping[str, Any], labels: Iterable[str]) -> str:
    """Name a row in a message.

    >>> describe({"moves": [2, 5], "rule": "sink", "period": 7}, ["moves", "rule"])
    '{2, 5}, rule sink'
    >>> describe({"heaps": [5, 2]}, [OrderedLabel("heaps")])
    'heaps (5, 2)'
    """
    words = []
    for name in labels:
        value = row.get(name)
        if value is None or value is False:
            continue
        if value is True:
            words.append(name.replace("_", " "))
        elif name in _NAMELESS_LABELS and not words:
            words.append(_written(name, value))
        else:
            words.append(f"{name} {_written(name, value)}")
    return ", ".join(words).replace("all but, moves", "all but")


@dataclass
class Batch:
    """Rows, as columns of one length. `nulls` flags the missing values, and the `labels` columns name a row."""

    size: int
    columns: dict[str, Any] = field(default_factory=dict)
    nulls: dict[str, Flags] = field(default_factory=dict)
    labels: tuple[str, ...] = ()

    @staticmethod
    def of(rows: Sequence[Mapping[str, Any]], schema: Mapping[str, Kind], labels: tuple[str, ...] = ()) -> "Batch":
        batch = Batch(len(rows), labels=labels)
        for name, kind in schema.items():
            values = [row.get(name) for row in rows]
            batch.put(name, _column(values, kind), np.array([value is None for value in values], bool))
        return batch

    @staticmethod
    def join(batches: Sequence["Batch"]) -> "Batch":
        """Concatenate one or more batches with the same columns."""
        parts = [batch for batch in batches if batch.size] or batches[:1]
        if len(parts) == 1:
            return parts[0]
        columns = {name: _join([part[name] for part in parts]) for name in parts[0].columns}
        nulls = {name: _join([part.null(name) for part in parts]) for name in {n for p in parts for n in p.nulls}}
        return Batch(sum(part.size for part in parts), columns, nulls, parts[0].labels)

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]

    def put(self, name: str, column: Any, null: Flags | None = None) -> None:
        """Set a column. A single value stands for every row."""
        self.columns[name] = column if isinstance(column, np.ndarray | Lists) else constant(column, self.size)
        if null is not None and (null[0] if is_constant(null) else null.any()):
            self.nulls[name] = null

    def put_null(self, name: str, kind: Kind) -> None:
        """Set a column that is missing in every row."""
        items = Lists.of([]) if kind == "lists" else np.zeros(0, np.int32)
        blank = DTYPES[kind]() if kind in DTYPES else Lists(np.zeros(self.size + 1, np.int64), items)
        self.put(name, blank, constant(True, self.size))

    def null(self, name: str) -> Flags:
        """Flag the rows in which a column is missing."""
        return self.nulls[name] if name in self.nulls else constant(False, self.size)

    def take(self, rows: Array) -> "Batch":
        """Return the rows with these numbers."""
        columns = {name: _take(column, rows) for name, column in self.columns.items()}
        nulls = {name: _take(null, rows) for name, null in self.nulls.items()}
        return Batch(len(rows), columns, nulls, self.labels)

    def copy(self) -> "Batch":
        """Return a batch with the same columns, to which others can be added."""
        return Batch(self.size, dict(self.columns), dict(self.nulls), self.labels)

    def rows(self) -> list[Row]:
        """Return the rows as dictionaries, with None for what is missing."""
        columns = {
            name: [None if null else value for value, null in zip(column.tolist(), self.null(name))]
            for name, column in self.columns.items()
        }
        return [{name: column[i] for name, column in columns.items()} for i in range(self.size)]

    def name_of(self, row: int) -> str:
        """Name a row in a message."""
        return describe(self.take(np.array([row])).rows()[0], self.labels)
