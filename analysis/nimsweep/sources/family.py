"""`sets: {family: "a, b, a+b", for: {a: 1..60, b: 1..60}}`: a set for each point of a grid, the last name fastest."""

import re
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from nimsweep.batch import Array, Batch, Flags, Lists
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, excerpt, limits
from nimsweep.inputs.fields import at
from nimsweep.inputs.notation import as_typed, without_brackets
from nimsweep.sources.base import Nouns, Source
from nimsweep.sources.grid import Grid, Ranges, check_names, identity, ranges_in_words


def split_items(text: str) -> list[str]:
    """Split at the commas outside brackets."""
    items = [""]
    depth = 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and not depth:
            items.append("")
        else:
            items[-1] += letter
    return items


def _item(value: Any) -> str:
    if isinstance(value, list | dict):
        raise InputError(f"expected moves such as a, b, a+b, not {excerpt(value)}")
    return str(value)


def _text(value: Any) -> str:
    text = (", ".join(map(_item, value)) if isinstance(value, list) else _item(value)).strip()
    if re.match(r"[$\\]|S *=? *[\\{(]", text):  # as no expression begins
        return without_brackets(as_typed(text))
    return text[1:-1] if text[:1] + text[-1:] in ("{}", "[]") else text


class Family(Source):
    """A set for each point of a grid, with its items given by expressions."""

    key = "family"
    family: Annotated[str, BeforeValidator(_text)]
    grid: Ranges = Field(alias="for", min_length=1)

    @cached_property
    def _runs(self) -> list[list[Expression]]:
        """The first and the last item of each run; a single item is both."""
        return [[Expression(end) for end in item.split("..", 1)] for item in split_items(self.family)]

    def check(self, folder: Path) -> None:
        check_names(self.grid, self._role)
        with at("for"):
            self.spans()
        with at("family"):
            for end in (end for run in self._runs for end in run):
                if end.kind(dict.fromkeys(self.grid, "int")) == "text":
                    raise InputError(f"{excerpt(end.text)} is not a number")

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self.grid)

    def parameters(self) -> Ranges:
        return self.grid

    def identity(self) -> object:
        return self.plain() | {"for": identity(self.grid)}

    def describe(self, nouns: Nouns) -> str:
        return f"the {nouns.whole}s {{{self.family}}} for {ranges_in_words(self.grid)}"

    def spans(self) -> list[range]:
        return self._grid.spans()

    def _points(self, ranks: range) -> Batch:
        """Return the points of the grid with these ranks, less those that `where` already rules out."""
        points = self._grid.take(ranks)
        if self.where:  # now, so that it can rule out points that have no set
            return points.take(self.where.guard(self.grid).matching(points))
        return points

    def _refuse(self, points: Batch, faults: Flags, message: str) -> None:
        if faults.any():
            point = points.name_of(int(np.argwhere(faults)[0][0]))
            raise InputError(f"{excerpt(self.family)} {message} at {point}; change `for`, or add a `where`")

    def _runs_at(self, points: Batch) -> tuple[Array, Array]:
        """Return the first item and the length of each run, a row for each point."""
        refuse = partial(self._refuse, points)

        def column(end: Expression) -> Array:
            values = end.evaluate(points)[0]
            refuse(values != np.floor(values), "has a fraction")
            return np.asarray(np.clip(values, -(2**40), 2**40), np.int64)

        ends = [[column(end) for end in run] for run in self._runs]
        first, last = (np.stack([run[side] for run in ends], axis=1) for side in (0, -1))
        lengths = np.maximum(last - first + 1, 0)
        noun = "move" if self.origin else "square"
        refuse((first < self.origin) & (lengths > 0), f"has a {noun} below {self.origin}")
        refuse((last > limits.MOVE) & (lengths > 0), f"has a {noun} above {limits.MOVE:,}")
        sizes = lengths.sum(axis=1)
        refuse(sizes == 0, "is empty")
        refuse(sizes > limits.SET_SIZE, f"has more than {limits.SET_SIZE:,} items")
        return first, lengths

    def items_generated(self, ranks: range) -> int:
        return int(self._runs_at(self._points(ranks))[1].sum())

    def generate(self, ranks: range) -> Batch:
        points = self._points(ranks)
        first, lengths = self._runs_at(points)
        sizes = lengths.sum(axis=1)
        first += np.arange(points.size)[:, None] << 32  # one sort then orders every set
        starts = np.cumsum(lengths) - lengths.ravel()
        keys = np.sort(np.repeat(first.ravel() - starts, lengths.ravel()) + np.arange(sizes.sum()))
        keys = keys[np.diff(keys, prepend=-1) != 0]
        sets = Lists.sized(np.bincount(keys >> 32, minlength=points.size), keys.astype(np.int32))
        if not self.origin:
            self._refuse(points, sets.sizes != sizes, "has two coins on one square")
        return self.batch(sets, **points.columns)
