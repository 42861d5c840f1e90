"""The parameters, moves and constants that rules read. They are data, so one program serves every game of a sweep."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from nimsweep.batch import Array
from nimsweep.engines.rules.translator import shapes
from nimsweep.engines.rules.translator.shapes import NUMBER, Fixed, Kind, Many, Maybe, NoJoin, Nothing, Number, Shape
from nimsweep.kernels.records import ABSENT

_KINDS: dict[type, Kind] = {tuple: "tuple", list: "list", range: "range", set: "constants", frozenset: "constants"}
_WHOLE = {int, bool}  # not numpy's integers, whose arithmetic wraps


class Misfit(Exception):
    """A value does not have the shape that the program was translated for."""


class Input(NamedTuple):
    shape: Shape
    attribute: str | None  # of the game
    constant: object = None  # otherwise


def shape_of(value: Any, is_item: bool = False) -> Shape:
    """Return the shape of a sample. A tuple may have another length in the next game, unless it is an item."""
    if type(value) in _WHOLE:
        return NUMBER
    if value is None:
        return Nothing()
    if type(value) not in _KINDS:
        raise Misfit
    if type(value) is range:
        return Many(NUMBER, "range")
    items = [shape_of(item, is_item=True) for item in value]
    if type(value) is tuple and is_item:
        return Fixed(tuple(items))
    try:
        return Many(shapes.join_all(set(items)) or NUMBER, _KINDS[type(value)])
    except NoJoin:
        if type(value) is tuple:
            return Fixed(tuple(items))
        raise Misfit from None


def _numbers(values: Sequence[Any]) -> Array:
    if not _WHOLE.issuperset(map(type, values)):
        raise Misfit
    try:
        return np.array(values, np.int64).reshape(-1, 1)
    except OverflowError:
        raise Misfit from None


def words_of(shape: Shape | None, values: Sequence[Any], memory: list[Array]) -> Array:
    """Return a row of words for each value. The items of collections are added to the memory, which is in pieces."""
    types = set(map(type, values))
    if isinstance(shape, Number):
        return _numbers(values)
    if isinstance(shape, Maybe) and ABSENT not in values:
        return _numbers([ABSENT if value is None else value for value in values])
    if not values or (isinstance(shape, Nothing) and types == {type(None)}):
        return np.zeros((len(values), shapes.width(shape)), np.int64)
    if isinstance(shape, Fixed) and types == {tuple} and set(map(len, values)) == {len(shape.items)}:
        columns = [words_of(item, column, memory) for item, column in zip(shape.items, zip(*values))]
        return np.hstack([np.zeros((len(values), 0), np.int64), *columns])
    if isinstance(shape, Many) and set(map(_KINDS.get, types)) == {shape.kind}:
        lengths = np.array(list(map(len, values)))
        items = words_of(shape.item, list(chain.from_iterable(values)), memory)
        starts = sum(map(len, memory)) + (np.cumsum(lengths) - lengths) * items.shape[1]
        memory.append(items.ravel())
        return np.column_stack([starts, lengths])
    raise Misfit
