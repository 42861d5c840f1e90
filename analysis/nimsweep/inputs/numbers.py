"""Whole numbers, ranges and sets, as people type them."""

import operator
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from nimsweep.inputs import InputError, excerpt, limits, shortened
from nimsweep.inputs.notation import as_typed, without_brackets

_NUMBER = re.compile(r"([+-]?\d+(?:_\d+)*)(?:\.(\d*))?(?:[eE]\+?(\d{1,4}))?", re.ASCII)
_POWER = re.compile(r"(\d{1,4})(?:\^|\*\*)(\d{1,4})", re.ASCII)
DOTS = "..."
_DOTS = re.compile(r"\.\.\.?|[…⋯]|\\[lc]?dots")


def whole(value: object) -> int:
    """Read a whole number exactly. Leading zeros never mean octal.

    >>> [whole(text) for text in ("1e6", "1_000", "2.0", "010", "2^10")]
    [1000000, 1000, 2, 10, 1024]
    """
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return operator.index(value)
    if isinstance(value, list | tuple | dict):
        kind = "mapping" if isinstance(value, dict) else "list"
        raise InputError(f"expected one whole number, not the {kind} {excerpt(value)}")
    text = str(value).strip().replace("−", "-")
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        raise InputError(f"{text!r} could be {text[:-4]} or {text.replace('.', '')}; write it without the point")
    if len(text) <= limits.DIGITS:
        if power := _POWER.fullmatch(text):
            number = int(int(power[1]) ** int(power[2]))
        elif parts := _NUMBER.fullmatch(text):
            decimals = parts[2] or ""
            number, rest = divmod(int(parts[1] + decimals) * 10 ** int(parts[3] or 0), 10 ** len(decimals))
            if rest:
                raise InputError(f"{text} is not a whole number")
        else:
            raise InputError(f"{excerpt(text)} is not a whole number")
        if abs(number) < 10**limits.DIGITS:
            return number
    raise InputError(f"{excerpt(text)} has more than {limits.DIGITS:,} digits")


def bounded(value: object, least: int, most: int, what: str = "") -> int:
    """Read a whole number from `least` to `most`. `what` names it in the message."""
    number = whole(value)
    if not least <= number <= most:
        raise InputError(f"{what} {shortened(value)} is out of range; use {least:,} to {most:,}".lstrip())
    return number


def _run(word: object) -> range:
    first, dots, last = word.partition("..") if isinstance(word, str) else (word, "", "")
    run = range(whole(first), whole(last if dots else first) + 1)
    if not run:
        raise InputError(f"the range {word} is empty; put the smaller number first")
    return run


def _continued(before: list[range], last: range) -> range:
    """Return what dots stand for. The numbers before them give the step, which is 1 if there is only one."""
    shown = [number for run in before for number in run[:3]]
    step = shown[1] - shown[0] if len(shown) > 1 else 1
    evenly = all(run[0] - earlier[-1] == step for earlier, run in pairwise(before))
    if not before or step < 1 or not evenly or last[0] < before[-1][-1] or (last[0] - before[-1][-1]) % step:
        raise InputError(
            "the numbers around the dots are not evenly spaced; write them as in 1, 3, ..., 9, or use 2..8"
        )
    return range(before[-1][-1] + step, last[0], step)


def words_of(value: object) -> list[object]:
    """Split what was typed, or copied from a paper, into numbers, ranges and DOTS."""
    if isinstance(value, str):
        return words_in(as_typed(value))
    items = value if isinstance(value, Iterable) and not isinstance(value, dict) else [value]
    return [DOTS if item is ... or (isinstance(item, str) and _DOTS.fullmatch(item)) else item for item in items]


def words_in(typed: str) -> list[object]:
    """Split a text that has no typesetting."""
    text = without_brackets(typed)
    if re.search(r"\d[, ]0\d\d\b", text):
        raise InputError(f"{excerpt(typed)} could be one number or several; write thousands as 1_000")
    text = re.sub(r"\.{3,}|…|\\[lc]?dots|(?<=,)\s*\.\.\s*(?=,|$)", f" {DOTS} ", text)
    text = re.sub(r"(?<=\d)\s*\.\.\s*(?=[-+\d])", "..", text)
    return words_of([word for word in re.split(r"[\s,;]+", text) if word])


def runs(value: object) -> list[range]:
    """Read `3`, `2..8`, `2,5,7`, `2 5 7`, `{2, 5, 7}`, `1, 3, ..., 9` or a list, without writing the ranges out.

    >>> runs("{1, 3, ..., 9}")
    [range(1, 2), range(3, 4), range(5, 9, 2), range(9, 10)]
    """
    if isinstance(value, range) and value.step > 0:
        return [value] if value else []
    words = words_of(value)
    found = []
    since_dots = 0
    for word, following in zip(words, [*words[1:], None]):
        if word is not DOTS:
            found.append(_run(word))
        elif following is None:
            raise InputError("the dots need a last number, as in 1, 2, ..., 6")
        else:
            found.append(_continued(found[since_dots:], _run(following)))
            since_dots = len(found) + 1
    return [run for run in found if run]


def count(parts: Iterable[range]) -> int:
    """Count the numbers in some ranges. Unlike `len`, it takes ranges of any length."""
    return sum((run[-1] - run[0]) // run.step + 1 for run in parts if run)


def numbers(value: object) -> list[int]:
    """Read several whole numbers, in the order given.

    >>> numbers("{7, 2..4}")
    [7, 2, 3, 4]
    """
    parts = runs(value)
    if count(parts) > limits.SET_SIZE:
        raise InputError(f"more than {limits.SET_SIZE:,} numbers in a row; use fewer")
    return [number for run in parts for number in run]


def refuse_far_move(move: int, most: int = limits.MOVE) -> None:
    if move > most:
        raise InputError(f"the move {shortened(move)} is above the limit of {most:,}")


def moves(value: object, most: int | None = limits.MOVE) -> tuple[int, ...]:
    """Read a set of moves, ascending. A repeated move counts once."""
    found = sorted(set(numbers(value)))
    if not found:
        raise InputError("the set is empty; give at least one move")
    if found[0] < 1:
        raise InputError(f"{found[0]} is not a move; moves are whole numbers from 1")
    if most:
        refuse_far_move(found[-1], most)
    return tuple(found)


def coins(value: object) -> tuple[int, ...]:
    """Read the squares of some coins, ascending."""
    found = sorted(numbers(value))
    if not found:
        raise InputError("the position is empty; give at least one square")
    if found[0] < 0:
        raise InputError(f"{found[0]} is not a square; squares count from 0")
    for left, right in pairwise(found):
        if left == right:
            raise InputError(f"two coins are on square {left}; give each its own")
    return tuple(found)


def show(items: Sequence[int]) -> str:
    """Write a set, with long runs shortened.

    >>> show([1, 2, 3, 4, 5, 6, 7, 9])
    '{1..7, 9}'
    """
    groups: list[list[int]] = []
    for item in items:
        if groups and groups[-1][-1] + 1 == item:
            groups[-1].append(item)
        else:
            groups.append([item])
    return "{" + ", ".join(f"{g[0]}..{g[-1]}" if len(g) > 6 else ", ".join(map(str, g)) for g in groups) + "}"
