"""The user's matplotlib style files."""

import re
from pathlib import Path

from nimsweep.inputs import InputError, limits, text


def settings_of(style: str) -> dict[str, str]:
    """Return the keys of a style, with their values.

    >>> settings_of('font.size: 8  # small')
    {'font.size': '8'}
    """
    settings = {}
    for line in style.splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            key, _, value = line.partition(":")
            value = re.sub(r'^((?:[^"#]|"[^"]*")*)#.*', r"\1", value).strip()
            settings[key.strip()] = value[1:-1] if value.startswith('"') and value.endswith('"') else value
    return settings


def read_style(path: Path) -> str:
    """Return the text of a style file, once matplotlib has taken each line."""
    from matplotlib import RcParams

    style = text.decode(text.read_bytes(path, limits.STUDY_BYTES), path)
    for number, line in enumerate(style.splitlines(), 1):
        try:
            RcParams(settings_of(line))
        except (KeyError, ValueError):
            raise InputError(f"{path}:{number}: matplotlib does not take {line.strip()!r}") from None
    return style


def combined(styles: list[str]) -> str | None:
    """Return one style in which each of these overrides those before. No key is repeated, as matplotlib objects."""

    def key_of(line: str) -> str:
        return line.partition("#")[0].partition(":")[0].strip()

    if not styles:
        return None
    combined = styles[0]
    for style in styles[1:]:
        overridden = set(map(key_of, style.splitlines())) - {""}
        combined = "".join(f"{line}\n" for line in combined.splitlines() if key_of(line) not in overridden) + style
    return combined
