"""Where a sweep's tables lie in the results folder, and reading them back."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from nimsweep.inputs import InputError, Json
from nimsweep.pipeline.store.folder import FORMAT, Folder
from nimsweep.study.names import file_name

if TYPE_CHECKING:
    import polars as pl

SNAKEMAKE_LOG = "logs/snakemake.log"
VERIFICATION = "verification.json"


def table_name(stem: str, part: str = "") -> str:
    return f"tables/{stem}.{part}.parquet" if part else f"tables/{stem}.parquet"


def group_name(stem: str, group: str) -> str:
    return table_name(stem, f"{file_name(group)}.groups")


def is_inside(name: str) -> bool:
    """A manifest can come from anyone, and must not lead out of its folder."""
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def scan(folder: Folder, *names: str) -> "pl.LazyFrame":
    import polars as pl

    paths = [(folder / name).absolute() for name in names]
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)


def _mapping_in(path: Path) -> Json:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def manifest(folder: Folder) -> Json | None:
    """Return the folder's manifest, if it has one of nimsweep's."""
    data = _mapping_in(folder / "manifest.json")
    return data if "nimsweep" in data and isinstance(data.get("format"), int) else None


def finished_manifest(folder: Folder) -> Json:
    if (data := manifest(folder)) is None:
        raise InputError(f"{folder.root} has no finished results (no readable manifest.json); run the study")
    if data["format"] > FORMAT:
        raise InputError(f"{folder.root} was written by a newer nimsweep, in format {data['format']}; upgrade")
    return data


def verification(folder: Folder) -> Json | None:
    """Return what `verify` left in the folder. A file of that name that the user wrote is not it."""
    data = _mapping_in(folder / VERIFICATION)
    return data if data.keys() >= {"nimsweep", "manifest_sha256"} else None
