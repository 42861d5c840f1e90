"""`codes:` of an octal game: a list such as `[0.16, 0.56]`, all those with `{digits: 3}`, or those in a `file`."""

import re
from collections.abc import Iterable
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, PrivateAttr, ValidationInfo, WithJsonSchema

from nimsweep.batch import Batch, Row, Schema
from nimsweep.games.octal import Octal, read_code
from nimsweep.inputs import InputError, Misplaced, in_a_list, limits, plural
from nimsweep.inputs.fields import Several, at, number
from nimsweep.inputs.notation import as_typed, without_brackets
from nimsweep.sources.base import Nouns
from nimsweep.sources.copied import Carry, Copied

if TYPE_CHECKING:
    import polars as pl

_COLUMNS: Schema = {"code": "text", "standard_form": "text", "max_move": "int"}
_NAMED = 6  # more codes are only counted in a sentence


def code_columns(game: Octal) -> Row:
    """Return the columns that follow from the code alone."""
    return {"code": game.code, "standard_form": game.standard_form().code, "max_move": game.last_place}


def _read_list(value: object) -> tuple[str, ...]:
    """Read a list of codes. A code that is repeated counts once."""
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


class Codes(Copied):
    """The codes of a sweep. With `digits`, the rank of a code is the octal number that its digits make."""

    key = "digits"
    listed: _Listed | None = Field(None, alias="list")
    digits: Annotated[int, *number(1, limits.SWEPT_DIGITS)] | None = None
    leading: Several[Annotated[int, *number(0, 9)]] | None = None
    standard: bool = False
    file: str | None = None
    carry: Carry | None = None
    _kept: list[str] = PrivateAttr()  # of those that are listed, or in the file

    def check(self, folder: Path) -> None:
        if [self.listed, self.digits, self.file].count(None) != 2:
            raise InputError("give either a list, as in [0.77, 0.137], or `digits`, as in {digits: 3}, or a `file`")
        if self.carry and self.file is None:
            raise Misplaced(("carry",), "goes with `file`", "remove it")
        if self.leading and not self.digits:
            raise Misplaced(("leading",), "goes with `digits`", "remove it")
        if not set(self.leading or ()) <= {0, 4}:
            raise Misplaced(("leading",), "a leading digit must be 0, or 4 to split a heap without taking from it")
        codes = self.listed or () if self.file is None else self._read(folder / Path(self.file).expanduser())
        wanted = [not self.standard or not Octal(code=code).standard_form().shift for code in codes]
        self._kept = list(compress(codes, wanted))
        self._carried = {name: list(compress(values, wanted)) for name, values in self._carried.items()}
        if codes and not self._kept:
            raise Misplaced(("standard",), "keeps none of these codes, as none has an odd first digit", "remove it")

    def _read(self, path: Path) -> list[str]:
        from nimsweep.sources import set_files  # which loads polars

        carry = self.carry or {}
        with at("file"):
            found = set_files.read_codes(path, list(carry.values()))
            if not found.codes:
                raise InputError(f"{path} has no codes; put them in the first column, or in one headed `code`")
        self._path = path
        self._carried = {name: found.carried[heading] for name, heading in carry.items()}
        self._note = (
            f"Read {self.file}: {plural(len(found.codes), 'code')}, {found.how}. The first is {found.codes[0]}."
        )
        return found.codes

    def _content(self) -> bytes:
        return " ".join(self._kept).encode()

    def _column(self) -> "pl.Series":
        import polars as pl

        return pl.Series(self._kept)

    def schema_in(self) -> Schema:
        return _COLUMNS | self.carried()

    def describe(self, nouns: Nouns) -> str:
        if self.digits:
            forms = in_a_list([f"{leading}.{'d' * self.digits}" for leading in sorted(self.leading or [0])])
            return f"all codes {forms}{' in standard form' if self.standard else ''}"
        if len(self._kept) > _NAMED and self.file:
            return f"{plural(len(self._kept), 'code')} from a file"
        if len(self._kept) > _NAMED:
            return plural(len(self._kept), "listed code")
        return f"the code{'s' if len(self._kept) > 1 else ''} {in_a_list(self._kept)}"

    def spans(self) -> list[range]:
        if not self.digits:
            return [range(len(self._kept))]
        run = 8 ** (self.digits - 1)  # the codes that share their first digit
        leadings = sorted(self.leading or [0])
        if self.standard:
            return [range((8 * d0 + d1) * run, (8 * d0 + d1 + 1) * run) for d0 in leadings for d1 in (1, 3, 5, 7)]
        return [range(max(1, 8 * d0 * run), 8 * (d0 + 1) * run) for d0 in leadings]

    def generate(self, ranks: range) -> Batch:
        codes = self._kept[ranks.start : ranks.stop]
        if self.digits:
            numerals = (f"{rank:0{self.digits + 1}o}" for rank in ranks)
            codes = [f"{numeral[0]}.{numeral[1:]}".rstrip("0") for numeral in numerals]
        return self._with_carried(
            Batch.of([code_columns(Octal(code=code)) for code in codes], _COLUMNS, ("code",)), ranks
        )


def _read(value: Any, info: ValidationInfo) -> Codes:
    if isinstance(value, Codes):
        return value
    codes = Codes.model_validate(value if isinstance(value, dict) else {"list": _read_list(value)})
    codes.prepare("code", info.context or Path())
    return codes


OctalCodes = Annotated[
    Codes, PlainValidator(_read), PlainSerializer(lambda codes: codes.plain()), WithJsonSchema({"source": "OctalCodes"})
]
