"""The pydantic types of the keys that hold a source."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo, WithJsonSchema

from nimsweep.inputs import InputError
from nimsweep.sources.base import Role, Source


def _field(role: Role, finite: bool) -> tuple[Any, ...]:
    def validate(value: Any, info: ValidationInfo) -> Source:
        from nimsweep.sources.forms import parse  # a source may hold another

        source = value if isinstance(value, Source) else parse(value, role, info.context or Path())
        if finite and not source.finite:
            raise InputError(f"`{source.key}` is for heap games only; give finite sets")
        return source

    return PlainValidator(validate), PlainSerializer(lambda source: source.plain()), WithJsonSchema({"source": "Sets"})


MoveSets = Annotated[Source, *_field("moves", finite=False)]
StepSets = Annotated[Source, *_field("moves", finite=True)]
FixedCoins = Annotated[Source, *_field("fixed", finite=True)]
Positions = Annotated[Source, *_field("position", finite=True)]
