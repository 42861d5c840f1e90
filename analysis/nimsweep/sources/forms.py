"""The forms of `sets:`. To add one, write a `Source` and list it in FORMS."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo, WithJsonSchema

from nimsweep.batch import Batch, Schema
from nimsweep.inputs import InputError, Misplaced, moves
from nimsweep.sources.base import Nouns, Role, Source
from nimsweep.sources.enumerated import Enumerated
from nimsweep.sources.family import Family
from nimsweep.sources.file import BFile, File
from nimsweep.sources.grid import Ranges
from nimsweep.sources.infinite import NAMED, Formula, Named
from nimsweep.sources.listed import Listed
from nimsweep.sources.partitions import Partitions
from nimsweep.sources.sampled import Sampled
from nimsweep.sources.sampled_grid import SampledGrid


def _field(role: Role, finite: bool) -> tuple[Any, ...]:
    """Return the annotations of a key that holds a source in any form."""

    def validate(value: Any, info: ValidationInfo) -> Source:
        source = value if isinstance(value, Source) else parse(value, role, info.context or Path())
        if finite and not source.finite:
            raise InputError(f"`{source.key}` is for heap games only; give finite sets")
        return source

    return PlainValidator(validate), PlainSerializer(lambda source: source.plain()), WithJsonSchema({"source": "Sets"})


MoveSets = Annotated[Source, *_field("moves", finite=False)]
StepSets = Annotated[Source, *_field("moves", finite=True)]
FixedCoins = Annotated[Source, *_field("fixed", finite=True)]
Positions = Annotated[Source, *_field("position", finite=True)]


class AllBut(Source):
    """`sets: {all_but: SETS}`: every positive move except those of each finite set, which may have any form."""

    key = "all_but"
    finite = False
    all_but: MoveSets

    def check(self, folder: Path) -> None:
        if not self.all_but.finite:
            raise Misplaced(("all_but",), "takes finite sets, as in {all_but: {size: 2, max: 10}}")

    def parameters(self) -> Ranges:
        return self.all_but.parameters()

    def has_one_set_a_point(self) -> bool:
        return self.all_but.has_one_set_a_point()

    def carried(self) -> Schema:
        return self.all_but.carried()

    def parts(self) -> list[Source]:
        return [self, *self.all_but.parts()]

    def identity(self) -> object:
        return self.plain() | {"all_but": self.all_but.identity()}

    def describe(self, nouns: Nouns) -> str:
        return f"the complements of {self.all_but.words(nouns)}"

    def spans(self) -> list[range]:
        return self.all_but.spans()

    def items_generated(self, ranks: range) -> int:
        return self.all_but.items_generated(ranks)

    def generate(self, ranks: range) -> Batch:
        return self.all_but.take(ranks)


FORMS: tuple[type[Source], ...] = (
    Listed,
    Family,
    SampledGrid,  # first, so that it is taken only for its key `for`
    Sampled,
    File,
    BFile,
    AllBut,
    Named,
    Formula,
    Partitions,
    Enumerated,  # last, as others have its keys too
)


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value in NAMED


def parse(value: Any, role: Role = "moves", folder: Path = Path()) -> Source:
    """Read any form. A list is a list of sets, and anything else but a mapping is one set."""
    if role == "moves" and isinstance(value, list | tuple) and value and all(map(_is_name, value)):
        value = {"named": value}
    elif role == "moves" and not isinstance(value, dict | list | tuple):
        value = moves.read(value).as_sets()
    elif not isinstance(value, dict):
        value = {"list": list(value) if isinstance(value, list | tuple) else [value]}
    return read_form(FORMS, value, role, folder)


def read_form(forms: tuple[type[Source], ...], value: dict[str, Any], role: Role, folder: Path) -> Source:
    """Read a mapping as the form that it is most like."""

    def likeness(form: type[Source]) -> tuple[bool, int]:
        """The form's own key counts most, and then how many of its other keys are there."""
        return form.key in value and not issubclass(form, Enumerated), len(set(form.known_keys()) & set(value))

    source = max(reversed(forms), key=likeness).model_validate(value, context=folder)
    source.prepare(role, folder)
    return source
