"""The shapes of values: all that is known of a value before the rules run."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# "mixed" is a tuple, a list or a range, whichever the path taken. "constants" is a set that the rules only read.
# A set that they build is held with its repeats and in its own order, as is a collection that is "unknown".
Kind = Literal["tuple", "list", "range", "mixed", "constants", "iterator", "set", "unknown"]
INDEXED = ("tuple", "list", "range", "mixed")
SIZED = (*INDEXED, "constants")
ORDERED = (*SIZED, "iterator")


@dataclass(frozen=True)
class Number:
    """A whole number. True and False are 1 and 0, as they are to Python's arithmetic and its dictionaries."""


@dataclass(frozen=True)
class Nothing:
    """None, as `self.moves` is without `sets`."""


@dataclass(frozen=True)
class Maybe:
    """A number or None, such as the last move before there is one. None is the word ABSENT."""


@dataclass(frozen=True)
class Fixed:
    """A tuple of known length."""

    items: "tuple[Shape, ...]"


@dataclass(frozen=True)
class Many:
    """A collection of any length. While no item is known, it is empty."""

    item: "Shape | None"
    kind: Kind


@dataclass(frozen=True)
class Parts:
    """A `Split`. One that is `padded` may have fewer parts."""

    part: "Shape"
    count: int
    padded: bool = False


Shape = Number | Nothing | Maybe | Fixed | Many | Parts
NUMBER = Number()


class NoJoin(Exception):
    """No one shape covers both."""


def width(shape: Shape | None) -> int:
    """Return the number of words in a value."""
    match shape:
        case Number() | Maybe():
            return 1
        case Fixed(items):
            return sum(map(width, items))
        case Many():
            return 2
        case Parts(part, count):
            return count * width(part)
    return 0


def within(shape: Shape | None) -> list[Shape]:
    """Return a shape and all those inside it."""
    match shape:
        case None:
            return []
        case Fixed(items):
            return [shape, *(inner for item in items for inner in within(item))]
        case Many(inner) | Parts(inner):
            return [shape, *within(inner)]
    return [shape]


def is_single(shape: Shape) -> bool:
    return isinstance(shape, Number | Nothing | Maybe)


def is_hashable(shape: Shape | None) -> bool:
    return all(inner.kind == "tuple" for inner in within(shape) if isinstance(inner, Many))


def join_all(shapes: Iterable[Shape | None]) -> Shape | None:
    joined = None
    for shape in shapes:
        if shape is not None:
            joined = shape if joined is None else join(joined, shape)
    return joined


def as_many(shape: Shape) -> Many:
    if isinstance(shape, Fixed):
        return Many(join_all(shape.items), "tuple")
    if not isinstance(shape, Many):
        raise NoJoin
    return shape


def _join_kinds(a: Kind, b: Kind) -> Kind:
    if a == b:
        return a
    return "mixed" if a in INDEXED and b in INDEXED else "unknown"


def join(a: Shape, b: Shape) -> Shape:
    """Return the shape of a value that may have either.

    >>> join(Fixed((NUMBER,)), Fixed((NUMBER, NUMBER)))
    Many(item=Number(), kind='tuple')
    """
    if a == b:
        return a
    if is_single(a) and is_single(b):
        return Maybe()
    if isinstance(a, Parts) or isinstance(b, Parts):
        one, other = (shape if isinstance(shape, Parts) else Parts(shape, 1) for shape in (a, b))
        padded = one.padded or other.padded or one.count != other.count
        return Parts(join(one.part, other.part), max(one.count, other.count), padded)
    if isinstance(a, Fixed) and isinstance(b, Fixed) and len(a.items) == len(b.items):
        return Fixed(tuple(map(join, a.items, b.items)))
    first, second = as_many(a), as_many(b)
    return Many(join_all([first.item, second.item]), _join_kinds(first.kind, second.kind))


def in_words(shape: Shape) -> str:
    if isinstance(shape, Many):
        special = {"mixed": "a sequence", "constants": "a set", "iterator": "a generator", "unknown": "a collection"}
        return special.get(shape.kind, f"a {shape.kind}")
    return {Number: "a number", Nothing: "None", Maybe: "a number or None", Fixed: "a tuple", Parts: "a Split"}[
        type(shape)
    ]
