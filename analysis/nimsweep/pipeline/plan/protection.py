"""Refuse a run that would replace or delete a file that nimsweep did not write, or one that the study reads."""

import os
from collections.abc import Iterable
from pathlib import Path

from nimsweep.inputs import InputError
from nimsweep.pipeline.plan.jobs import Plan
from nimsweep.pipeline.store.folder import FORMAT, SNAKEMAKE_LOG, STATE, Folder
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.study.names import STYLE_COPY


def names_in(folder: Folder, paths: Iterable[Path], names: Iterable[str]) -> list[str]:
    """Return those names in the folder that lead to one of the paths."""
    places = {path.resolve() for path in paths}
    return sorted(name for name in names if (folder / name).resolve() in places)


def _check_folders(folder: Folder, names: Iterable[str]) -> None:
    for path in sorted({parent for name in names for parent in (folder / name).parents}):
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(f"{path} is not a folder; move it, or choose another --out")


def _may_be_read(name: str, plan: Plan, inventory: Inventory) -> bool:
    """Return whether the run leaves this file as it is."""
    if name in plan.copies:
        return True
    if name == "study.yaml":
        return bool(inventory.manifest)
    for job in plan.jobs.values():
        if name in (*job.writes, *job.may_write):
            merges = [other for other in plan.jobs.values() if other.stage == "merge" and other.sweep == job.sweep]
            same_rows = bool(merges) and not merges[0].due
            return same_rows and name.endswith((".csv", ".parquet")) and inventory.is_unedited(name)
    return not inventory.is_unedited(name)  # the last job would remove it, as a result that is no longer asked for


def protect(plan: Plan, read: Iterable[Path], inventory: Inventory) -> None:
    """Raise `InputError`, or else note in the plan which files are to be left alone, and which are outdated."""
    folder = inventory.folder
    if inventory.manifest and inventory.manifest["format"] > FORMAT:
        raise InputError(f"{folder.root} was written by a newer nimsweep; upgrade, or choose another --out")
    outputs = [name for job in plan.jobs.values() for name in (*job.writes, *job.may_write)]
    logs = [SNAKEMAKE_LOG, *(job.log for job in plan.stages())]
    _check_folders(folder, [*outputs, *logs, "shards/any", f"{STATE}/any"])

    plan.read_in_place = names_in(folder, read, {*outputs, *inventory.written})
    for name in plan.read_in_place:
        if not _may_be_read(name, plan, inventory):
            raise InputError(f"the study reads {folder / name}, which would be replaced or removed; read a copy of it")
    first_run = not inventory.manifest and not (folder / STATE).is_dir() and not (folder / "shards").is_dir()
    for name in outputs + logs if first_run else outputs:
        if os.path.lexists(folder / name) and name not in inventory.written and name not in plan.read_in_place:
            raise InputError(
                f"{folder / name} is not nimsweep's and would be replaced; move it, or choose another --out"
            )

    for job in plan.jobs.values():
        job.writes = [name for name in job.writes if name not in plan.read_in_place]
        job.may_write = [name for name in job.may_write if name not in plan.read_in_place]
        if job.stage != "merge":  # Snakemake deletes outputs when asked, so one that was edited is not named as such
            job.may_write += filter(inventory.is_edited, job.writes)
            job.writes = [name for name in job.writes if name not in job.may_write]
    unwanted = inventory.written.keys() - {*outputs, *plan.read_in_place, STYLE_COPY}
    plan.outdated = sorted(filter(inventory.is_unedited, unwanted))
