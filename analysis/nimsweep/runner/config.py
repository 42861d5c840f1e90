"""Read Snakemake's `config`: the study, and where its results go."""

import logging
import sys
from pathlib import Path

from snakemake.common.configfile import load_configfile

from nimsweep.inputs import InputError, Json, suggest
from nimsweep.runner.planning import from_home
from nimsweep.study.model import Outline, Study
from nimsweep.study.reader import Document

WORKFLOW_KEYS = ("study", "out", "shard_seconds")


def path_in(config: Json, key: str) -> str | None:
    """Return the path that a key names. Snakemake makes a number of what looks like one, so 2026_12 is 202612."""
    value = config.get(key)
    if value is None:
        return None
    if isinstance(value, str | Path):
        return str(from_home(value)) if str(value).startswith("~") else str(value)
    typed = [word.removeprefix(f"{key}=") for word in sys.argv if word.startswith(f"{key}=")]
    if not typed:
        logging.getLogger("nimsweep").warning(f"the config key `{key}` was read as {value}; quote it if that is wrong")
    elif typed[-1] != str(value):
        raise InputError(f"Snakemake reads {key}={typed[-1]} as {value}; write {key}=./{typed[-1]}")
    return str(value)


def study_of(config: Json, config_files: list[Path]) -> Study:
    """Return the study that `study` names, or that the other keys spell out."""
    known = [*WORKFLOW_KEYS, *Outline.known_keys()]
    for key in config:
        if key not in known:
            raise InputError(f"unknown config key {key!r}; {suggest(str(key), known)}")
    inline = {key: value for key, value in config.items() if key not in WORKFLOW_KEYS}
    if not inline:
        return Study.load(path_in(config, "study"))
    if "study" in config:
        raise InputError(f"the config has both `study` and `{next(iter(inline))}`; name a study, or spell one out")
    for path in map(Path, config_files):
        guessed = load_configfile(path)
        if "sweeps" in guessed:
            # Snakemake has read it with YAML's guesses, to which 010 is eight, so it is read again as text.
            document = Document.read(path)
            as_typed = {key: document.data[key] for key in inline if guessed.get(key) == inline[key]}
            if "sweeps" in as_typed:
                return Study.parse(inline | as_typed, Study.name_of(path), path.parent, document)
    return Study.parse(inline)
