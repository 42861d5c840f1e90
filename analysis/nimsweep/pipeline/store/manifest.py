"""Read manifest.json, which lists a finished run, and verification.json, which `verify` leaves beside it."""

import json
from pathlib import Path
from typing import cast

from nimsweep.inputs import InputError, Json
from nimsweep.pipeline.store.folder import FORMAT, Folder
from nimsweep.pipeline.store.job_results import Manifest

VERIFICATION = "verification.json"


def is_inside(name: str) -> bool:
    """Return whether a listed file is inside the folder. A manifest can come from anyone."""
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def _mapping_in(path: Path) -> Json:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def read_manifest(folder: Folder) -> Manifest | None:
    """Return the folder's manifest, if it has one of nimsweep's."""
    data = _mapping_in(folder / "manifest.json")
    return cast(Manifest, data) if "nimsweep" in data and isinstance(data.get("format"), int) else None


def finished_manifest(folder: Folder) -> Manifest:
    """Return the folder's manifest, or raise `InputError` if it has none that this version can read."""
    if folder.root.is_file():
        raise InputError(f"{folder.root} is a file; give the folder of results that its run made")
    if (data := read_manifest(folder)) is None:
        raise InputError(f"{folder.root} has no finished results (no readable manifest.json); run the study")
    if data["format"] > FORMAT:
        raise InputError(f"{folder.root} was written by a newer nimsweep, in format {data['format']}; upgrade")
    return data


def read_verification(folder: Folder) -> Json | None:
    """Return what `verify` left in the folder. A file of that name that the user wrote is not it."""
    data = _mapping_in(folder / VERIFICATION)
    return data if data.keys() >= {"nimsweep", "manifest_sha256"} else None
