"""The names of sweeps, figures and tables as parts of paths."""

import re
import unicodedata
from collections.abc import Iterable
from keyword import iskeyword
from urllib.parse import quote

from nimsweep.inputs import Misplaced, Place, limits

STYLE_COPY = "inputs/style.mplstyle"  # in the results folder


def file_name(name: str) -> str:
    """Return the name itself, but for what would lead to another folder or another sweep's file.

    >>> file_name("a_b & 50% <i>"), file_name("../up"), file_name("a.summary")
    ('a_b & 50% <i>', '%2E%2E%2Fup', 'a%2Esummary')
    """
    unsafe = r"[/\\.\x00-\x1f\x7f]|%(?=[0-9A-Fa-f]{2})"
    return re.sub(unsafe, lambda match: "%2E" if match[0] == "." else quote(match[0], safe=""), name)


def check_names(names: Iterable[str], place: Place) -> None:
    """Refuse names that cannot be those of different files on every disk."""
    seen: dict[str, str] = {}
    for name in names:
        if not name.strip() or not name.isprintable() or len(file_name(name).encode()) > limits.NAME_BYTES:
            raise Misplaced((*place, name), f"a name has 1 to {limits.NAME_BYTES} bytes, on one line")
        if (other := seen.setdefault(unicodedata.normalize("NFC", name).casefold(), name)) != name:
            raise Misplaced((*place, name), f"some disks take this name for {other!r}; rename one")


def is_plain_name(name: str) -> bool:
    """Return whether an expression can read a column of this name."""
    return name.isidentifier() and not iskeyword(name)
