"""The forms of `sets:`. To add one, write a `Source` and list it in FORMS."""

from pathlib import Path
from typing import Any

from nimsweep.inputs import moves
from nimsweep.sources.all_but import AllBut
from nimsweep.sources.base import Role, Source
from nimsweep.sources.enumerated import Enumerated
from nimsweep.sources.family import Family
from nimsweep.sources.file import BFile, File
from nimsweep.sources.infinite import NAMED, Formula, Named
from nimsweep.sources.listed import Listed
from nimsweep.sources.partitions import Partitions
from nimsweep.sources.sampled import Sampled

FORMS: tuple[type[Source], ...] = (
    Listed,
    Family,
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

    def fit(form: type[Source]) -> tuple[bool, int]:
        return form.key in value and form is not Enumerated, len(set(form.known_keys()) & set(value))

    source = max(reversed(FORMS), key=fit).model_validate(value, context=folder)
    source.prepare(role, folder)
    return source
