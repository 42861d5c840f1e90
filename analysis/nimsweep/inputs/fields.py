"""The kinds of value that a study file holds, for pydantic."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from nimsweep.inputs import InputError, Misplaced, choice, excerpt, limits, suggest
from nimsweep.inputs.numbers import bounded, numbers, runs

T = TypeVar("T")


class Strict(BaseModel):
    """A mapping with fixed keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def known_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise InputError(f"expected keys such as `{cls.known_keys()[0]}:`, not {excerpt(data)}")
        for key, value in data.items():
            if key not in cls.known_keys():
                hint = "quote a value that has commas" if value is None and not str(key).isalpha() else ""
                raise Misplaced((key,), f"unknown key; {hint or suggest(str(key), cls.known_keys())}")
            if value is None:
                raise Misplaced((key,), "has no value; give one or remove the key")
        return data

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        """Yield the keys alone. pydantic would add the cached properties, which another thread may be setting."""
        return ((name, getattr(self, name)) for name in type(self).model_fields)

    def plain(self) -> dict[str, Any]:
        """Return the mapping as a study file would hold it."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


def number(least: int, most: int) -> tuple[Any, ...]:
    """Annotations for a whole number within bounds."""
    return BeforeValidator(lambda v: bounded(v, least, most)), WithJsonSchema({"type": ["number", "string"]})


def number_or(word: str, least: int, most: int) -> tuple[Any, ...]:
    """Annotations for a whole number within bounds, or else this word."""

    def read(value: object) -> int | str:
        if isinstance(value, str) and value.isalpha():
            return choice("word", value, [word])
        return bounded(value, least, most)

    return PlainValidator(read), PlainSerializer(lambda value: value), WithJsonSchema({"type": ["number", "string"]})


def read_span(value: Any, least: int, most: int) -> Sequence[int]:
    """Read a number, a range or a list within bounds, as an ascending sequence."""
    parts = runs(value)
    if not parts:
        raise InputError("is empty; give a number, a range such as 2..8, or a list")
    for run in parts:
        bounded(run[0], least, most)
        bounded(run[-1], least, most)
    if len(parts) == 1 and parts[0].step == 1:
        return parts[0]
    items = sorted(set(numbers(value)))
    return range(items[0], items[-1] + 1) if items[-1] - items[0] < len(items) else tuple(items)


def write_span(items: Sequence[int]) -> Any:
    """Write such a sequence as a study file has it."""
    if len(items) == 1:
        return items[0]
    return f"{items[0]}..{items[-1]}" if isinstance(items, range) else list(items)


def span_in_words(written: Any) -> str:
    """Put what `write_span` gives into words, such as "2 to 8"."""
    if not isinstance(written, list):
        return str(written).replace("..", " to ")
    return ", ".join(map(str, written if len(written) <= 8 else [*written[:3], "…", written[-1]]))


def span(least: int, most: int) -> tuple[Any, ...]:
    """Annotations for a number, a range or a list, held as an ascending sequence."""
    return (
        PlainValidator(lambda value: read_span(value, least, most)),
        PlainSerializer(write_span),
        WithJsonSchema({"type": ["number", "string", "array"]}),
    )


def _several(value: Any) -> Any:
    if isinstance(value, dict):
        raise InputError(f"expected one value or a list, not the mapping {excerpt(value)}")
    items = value if isinstance(value, list | tuple) else [word.strip() for word in str(value).split(",")]
    if not items:
        raise InputError("is empty; give at least one")
    return [item for i, item in enumerate(items) if item not in items[:i]]


Several = Annotated[tuple[T, ...], BeforeValidator(_several), WithJsonSchema({"type": ["string", "array"]})]
Square = Annotated[int, *number(0, limits.MOVE)]
Sizes = Annotated[Sequence[int], *span(1, limits.SET_SIZE)]


def _plain_words(problem: Any) -> str:
    """Put one of pydantic's complaints into our own words."""
    given = excerpt(problem["input"])
    if problem["type"] == "literal_error":
        return f"unknown choice {given}; " + suggest(str(problem["input"]), re.findall("'(.*?)'", problem["msg"]))
    return {
        "missing": "is missing; add it",
        "too_short": "is empty; fill it in",
        "dict_type": f"expected `name: value` pairs, not {given}",
        "list_type": f"expected a list in [ ], not {given}",
        "string_type": f"expected text, not {given}; put it in quotes",
    }.get(
        problem["type"],
        f"expected true or false, not {given}" if "bool" in problem["type"] else problem["msg"],
    )


def _placed(error: Exception) -> Misplaced:
    """Return any error of input as one with a place."""
    if not isinstance(error, ValidationError):
        return error if isinstance(error, Misplaced) else Misplaced((), str(error))
    problem = error.errors()[0]
    if problem["type"] != "value_error":
        return Misplaced(problem["loc"], _plain_words(problem))
    inner = _placed(problem["ctx"]["error"])
    return Misplaced((*problem["loc"], *inner.place), inner.message, inner.hint)


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Say where bad input lies, and turn pydantic's report into one line."""
    try:
        yield
    except (InputError, ValidationError) as error:
        inner = _placed(error)
        raise Misplaced((*place, *inner.place), inner.message, inner.hint) from error.__cause__
