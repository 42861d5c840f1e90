"""Vectors as people type them: the moves and the positions of a game on several heaps."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from nimsweep.inputs import InputError, excerpt, limits, numbers, shortened
from nimsweep.inputs.notation import as_typed, without_brackets

Vector = tuple[int, ...]  # a number for each heap
_BRACKETED = re.compile(r"[(\[⟨]([^()\[\]{}⟨⟩]*)[)\]⟩]")
_EXAMPLE = '"(1,2), (3,4)"'


def show(vector: Sequence[int]) -> str:
    return f"({', '.join(map(str, vector))})"


def show_set(vectors: Iterable[Sequence[int]]) -> str:
    """
    >>> show_set([[1, 2], [3, 4]])
    '{(1, 2), (3, 4)}'
    """
    return "{" + ", ".join(map(show, vectors)) + "}"


def _is_a_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | dict)


def _in_text(typed: str) -> list[Vector] | None:
    text = as_typed(typed).replace("−", "-")
    if not _BRACKETED.search(text):
        return None
    if not re.fullmatch(r"[\s,;+]*", without_brackets(_BRACKETED.sub(" ", text))):
        raise InputError(f"{excerpt(typed)} has something outside its vectors; write them as in {_EXAMPLE}")
    return [tuple(numbers.numbers(inside)) for inside in _BRACKETED.findall(text)]


def several(value: object) -> list[Vector] | None:
    """Read vectors in the order given, or return None if these are bare numbers.

    >>> several(r"$S = \\{(3,4), (1,2)\\}$"), several([[1, 2]]), several("1,2")
    ([(3, 4), (1, 2)], [(1, 2)], None)
    """
    if isinstance(value, str):
        return _in_text(value)
    items: list[Any] = list(value) if isinstance(value, Iterable) and _is_a_list(value) else [value]
    if any(map(_is_a_list, items)):
        if not all(map(_is_a_list, items)):
            raise InputError(f"{excerpt(items)} has numbers among its vectors; give each vector its brackets")
        return [tuple(map(numbers.whole, item)) for item in items]
    if any(isinstance(item, str) and "(" in item for item in items):  # YAML cuts [(1,2), (3,4)] at every comma
        return _in_text(",".join(map(str, items)))
    return None if items else []


def check_dimensions(vectors: Sequence[Vector]) -> None:
    """Refuse vectors of mixed length, or for too few or too many heaps."""
    for vector in vectors:
        if len(vector) != len(vectors[0]):
            both = f"{shortened(show(vectors[0]))} and {shortened(show(vector))}"
            raise InputError(f"the vectors {both} differ in length; give each a number for every heap")
    if not 2 <= len(vectors[0]) <= limits.DIMENSIONS:
        raise InputError(f"{shortened(show(vectors[0]))} is not a vector of 2 to {limits.DIMENSIONS} numbers")


def moves(value: object) -> tuple[Vector, ...]:
    """Read a set of vectors, ascending. A repeated move counts once.

    >>> moves("(3,4), (1,2)")
    ((1, 2), (3, 4))
    """
    found = [] if isinstance(value, str) and not value.strip() else several(value)
    if found is None:
        hint = f"write a set as {_EXAMPLE} or [[1, 2], [3, 4]]"
        raise InputError(f"{excerpt(value)} has numbers where vectors belong; {hint}")
    if not found:
        raise InputError("the set is empty; give at least one vector")
    check_dimensions(found)
    for vector in found:
        if min(vector) < 0 or not any(vector):
            raise InputError(f"{shortened(show(vector))} is not a move; use numbers from 0, and not only zeros")
        numbers.refuse_far_move(max(vector))
    return tuple(sorted(set(found)))


def positions(value: object, dimensions: int) -> list[Vector]:
    """Read one position, or the parts of a sum.

    >>> positions("3,5", 2), positions("(3,5) + (1,1)", 2), positions("3,5 + 1,1", 2)
    ([(3, 5)], [(3, 5), (1, 1)], [(3, 5), (1, 1)])
    """
    found = several(value)
    if not found:
        parts = re.split(r"(?<=[\d\s])\+", value) if isinstance(value, str) else [value]
        found = [tuple(numbers.numbers(part)) for part in parts]
    for position in found:
        if len(position) != dimensions:
            example = ",".join(map(str, range(3, 3 + 2 * dimensions, 2)))
            raise InputError(f"a position has {dimensions} heaps, as in {example}, and not {len(position)}")
        if min(position) < 0:
            raise InputError(f"a heap cannot be negative, as {shortened(min(position))} is")
    return found
