"""The parameters, moves and constants that rules read. They are data, so one program serves every game of a sweep."""

from typing import Any, NamedTuple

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


def words_of(shape: Shape | None, value: Any, memory: list[int]) -> list[int]:
    """Return the words of a value. The items of its collections are added to the memory."""
    if isinstance(shape, Many) and _KINDS.get(type(value)) == shape.kind:
        if isinstance(shape.item, Number) and _WHOLE.issuperset(map(type, value)):
            words = value
        else:
            words = [word for part in value for word in words_of(shape.item, part, memory)]
        start = len(memory)
        memory += words
        return [start, len(value)]
    if isinstance(shape, Number) and type(value) in _WHOLE:
        return [value]
    if isinstance(shape, Fixed) and type(value) is tuple and len(value) == len(shape.items):
        return [word for item, part in zip(shape.items, value) for word in words_of(item, part, memory)]
    if isinstance(shape, Maybe) and (value is None or (type(value) in _WHOLE and value != ABSENT)):
        return [ABSENT if value is None else value]
    if isinstance(shape, Nothing) and value is None:
        return []
    raise Misfit
