"""Reading what people type and save: numbers, sets and tables, with their limits and the errors for bad input."""

from collections.abc import Iterable, Sequence
from typing import Any

Place = tuple[str | int, ...]
Json = dict[str, Any]  # a mapping as a study, a stamp or a manifest holds it


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and, where it can, what to do."""


class Misplaced(InputError):
    """Bad input at `place`, a path of keys below the value being checked. `hint` is what to do in a study file."""

    def __init__(self, place: Place, message: str, hint: str = "") -> None:
        super().__init__(place, message, hint)
        self.place = place
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        path = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in self.place)
        line = f"{path.removeprefix('.')}: {self.message}" if self.place else self.message
        return f"{line}; {self.hint}" if self.hint else line


class RunError(RuntimeError):
    """A run stopped for a reason other than bad input. Its finished shards are kept."""


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Return the end of a message about an unknown word.

    >>> suggest("perod", ["period", "size"])
    "did you mean 'period'?"
    """
    from difflib import get_close_matches

    choices = list(choices)
    close = get_close_matches(word.lower(), choices, 1) or [c for c in choices if sorted(c) == sorted(word)]
    return f"did you mean {close[0]!r}?" if close else otherwise or "choose from " + ", ".join(choices)


def choice(what: str, word: object, choices: Iterable[str]) -> str:
    """Return `word`, which must be one of `choices`."""
    choices = list(choices)
    if not isinstance(word, str) or word not in choices:
        raise InputError(f"unknown {what} {excerpt(word)}; {suggest(str(word), choices)}")
    return word


def shortened(value: object) -> str:
    """Write a value for a message. A list or a mapping is written as a study file has it."""
    text = str(value)
    if isinstance(value, list | tuple | dict):
        text = text.replace("'", "").replace(": None", "").replace("None", "null")
    return text if len(text) <= 60 else text[:57] + "..."


def excerpt(value: object) -> str:
    """Quote the user's text in a message, on one line and not at any length."""
    return repr(shortened(value))


def plural(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1,000 sets"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_a_list(phrases: Sequence[str]) -> str:
    """
    >>> in_a_list(["a", "b", "c"])
    'a, b and c'
    """
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else "".join(phrases)
