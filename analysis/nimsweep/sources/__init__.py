"""The forms of `sets:`. To add one, write a `Source` and list it in FORMS."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from nimsweep.sources.base import Role, Source
from nimsweep.sources.enumerated import Enumerated
from nimsweep.sources.family import Family
from nimsweep.sources.listed import Listed
from nimsweep.sources.sampled import Sampled

FORMS: tuple[type[Source], ...] = (
    Listed,
    Family,
    Sampled,
    Enumerated,  # last, as others have its keys too
)


def parse(value: Any, role: Role = "moves", folder: Path = Path()) -> Source:
    """Read any form. A list is a list of sets, and anything else but a mapping is one set."""
    if not isinstance(value, dict):
        value = {"list": list(value) if isinstance(value, list | tuple) else [value]}

    def fit(form: type[Source]) -> tuple[bool, int]:
        return form.key in value and form is not Enumerated, len(set(form.known_keys()) & set(value))

    source = max(reversed(FORMS), key=fit).model_validate(value)
    source.prepare(role, folder)
    return source


def _field(role: Role) -> tuple[Any, ...]:
    def validate(value: Any, info: ValidationInfo) -> Source:
        return parse(value, role, info.context or Path())

    return PlainValidator(validate), PlainSerializer(lambda source: source.plain())


MoveSets = Annotated[Source, *_field("moves")]
FixedCoins = Annotated[Source, *_field("fixed")]
Positions = Annotated[Source, *_field("position")]
