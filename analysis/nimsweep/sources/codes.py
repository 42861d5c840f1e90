"""`codes:` of an octal game: a list such as `[0.16, 0.56]`, or all those with `{digits: 3}`."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from nimsweep.batch import Batch, Row, Schema
from nimsweep.games.octal import Octal, read_code
from nimsweep.inputs import InputError, Misplaced, in_a_list, limits, plural
from nimsweep.inputs.fields import Several, at, number
from nimsweep.inputs.notation import as_typed, without_brackets
from nimsweep.sources.base import Nouns, Source

_NAMED = 6  # more codes are only counted in a sentence


def facts_of(game: Octal) -> Row:
    return {"code": game.code, "standard_form": game.standard_form().code, "max_move": game.last_place}


def _read_list(value: object) -> tuple[str, ...]:
    """A code that is repeated counts once."""
    if isinstance(value, str):
        value = re.findall(r"[^\s,;]+(?: \.\.\.)?", without_brackets(as_typed(value)))
    codes = []
    for place, code in enumerate(value if isinstance(value, Iterable) else [value]):
        with at(place):
            codes.append(read_code(code))
    if not codes:
        raise InputError("there are no codes; list some, as in [0.77, 0.137]")
    return tuple(dict.fromkeys(codes))


_Listed = Annotated[
    tuple[str, ...],
    PlainValidator(_read_list),
    PlainSerializer(list),
    WithJsonSchema({"type": ["array", "string", "number"]}),
]


class Codes(Source):
    """With `digits`, the rank of a code is the octal number that its digits make."""

    key = "digits"
    listed: _Listed | None = Field(None, alias="list")
    digits: Annotated[int, *number(1, limits.SWEPT_DIGITS)] | None = None
    leading: Several[Annotated[int, *number(0, 9)]] | None = None
    standard: bool = False

    def check(self, folder: Path) -> None:
        if (self.listed is None) == (self.digits is None):
            raise InputError("give either a list, as in [0.77, 0.137], or `digits`, as in {digits: 3}")
        if self.listed and self.leading:
            raise Misplaced(("leading",), "goes with `digits`", "remove it")
        if not set(self.leading or ()) <= {0, 4}:
            raise Misplaced(("leading",), "a leading digit must be 0, or 4 to split a heap without taking from it")
        if self.listed and not self._kept:
            raise Misplaced(("standard",), "keeps none of these codes, as none has an odd first digit", "remove it")

    @cached_property
    def _kept(self) -> list[str]:
        return [code for code in self.listed or () if not self.standard or not Octal(code=code).standard_form().shift]

    def schema_in(self) -> Schema:
        return {"code": "text", "standard_form": "text", "max_move": "int"}

    def describe(self, nouns: Nouns) -> str:
        if self.digits:
            forms = in_a_list([f"{leading}.{'d' * self.digits}" for leading in sorted(self.leading or [0])])
            return f"all codes {forms}{' in standard form' if self.standard else ''}"
        if len(self._kept) > _NAMED:
            return plural(len(self._kept), "listed code")
        return f"the code{'s' if len(self._kept) > 1 else ''} {in_a_list(self._kept)}"

    def spans(self) -> list[range]:
        if not self.digits:
            return [range(len(self._kept))]
        run, leadings = 8 ** (self.digits - 1), sorted(self.leading or [0])  # a run shares its first digit
        if self.standard:
            return [range((8 * d0 + d1) * run, (8 * d0 + d1 + 1) * run) for d0 in leadings for d1 in (1, 3, 5, 7)]
        return [range(max(1, 8 * d0 * run), 8 * (d0 + 1) * run) for d0 in leadings]

    def generate(self, ranks: range) -> Batch:
        codes = self._kept[ranks.start : ranks.stop]
        if self.digits:
            numerals = (f"{rank:0{self.digits + 1}o}" for rank in ranks)
            codes = [f"{numeral[0]}.{numeral[1:]}".rstrip("0") for numeral in numerals]
        return Batch.of([facts_of(Octal(code=code)) for code in codes], self.schema_in(), ("code",))


def _read(value: Any) -> Codes:
    if isinstance(value, Codes):
        return value
    codes = Codes.model_validate(value if isinstance(value, dict) else {"list": _read_list(value)})
    codes.prepare("code", Path())
    return codes


OctalCodes = Annotated[
    Codes, PlainValidator(_read), PlainSerializer(lambda codes: codes.plain()), WithJsonSchema({"source": "OctalCodes"})
]
