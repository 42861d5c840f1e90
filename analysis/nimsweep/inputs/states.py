"""The state of a position as it is typed: what follows the heap in the tuple that a game's rules work on."""

import ast
import re
from collections.abc import Hashable

from nimsweep.inputs import InputError, excerpt, plural


def _literal(text: str) -> object:
    """Read `0`, `2,true` or `(1, 2)` as Python would. Any other word is text."""
    try:
        return ast.literal_eval(re.sub(r"\b(true|false|none)\b", lambda word: word[0].title(), text.strip()))
    except (SyntaxError, ValueError):
        words = text.split(",")
        return tuple(map(_literal, words)) if len(words) > 1 else text.strip()


def _like(part: object, example: object) -> Hashable:
    """Return one part of a state, in the type that the example has."""
    if isinstance(example, bool) and part in (0, 1):
        return bool(part)
    if isinstance(example, tuple) and isinstance(part, list):
        return tuple(part)
    is_no_number = isinstance(example, int) and isinstance(part, str | float)
    if not isinstance(part, Hashable) or is_no_number or isinstance(example, bool):
        raise InputError(f"the state has {excerpt(part)} where that of a start has {excerpt(example)}")
    return part


def read(state: object, example: tuple[object, ...]) -> tuple[Hashable, ...]:
    """Return a state with as many parts as the example, which is that of a start.

    >>> read("0", (True,)), read("2, left", (0, "right")), read([1, 2], ((),))
    ((False,), (2, 'left'), ((1, 2),))
    """
    if isinstance(state, str) and not (len(example) == 1 and isinstance(example[0], str)):
        state = _literal(state)
    is_one_tuple = len(example) == 1 and isinstance(example[0], tuple)
    parts = tuple(state) if isinstance(state, list | tuple) and not is_one_tuple else (state,)
    if len(parts) != len(example):
        raise InputError(
            f"a state of this game has {plural(len(example), 'part')}, as in {','.join(map(str, example))}"
        )
    return tuple(map(_like, parts, example))
