"""Remove what a finished study no longer needs. Only files that are as nimsweep wrote them are touched."""

import shutil
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from nimsweep.pipeline.plan.jobs import Job, Plan, shard_stamp
from nimsweep.pipeline.store.folder import UNFINISHED, Folder
from nimsweep.pipeline.store.inventory import Inventory


def remove_outdated(inventory: Inventory, plan: Plan, wanted: Container[str]) -> list[str]:
    """Remove the results that are not wanted, and the stamps of other studies. Return the names of the results."""
    folder = inventory.folder
    outdated = [name for name in inventory.written if name not in wanted and inventory.is_unedited(name)]
    for name in outdated:
        (folder / name).unlink()
        with suppress(OSError):  # it goes with its last file
            (folder / name).parent.rmdir()
    for name in inventory.stamps.keys() - {job.stamp for job in plan.jobs.values()}:
        (folder / name).unlink()
    return outdated


def remove_unfinished(folder: Folder) -> None:
    """Remove what killed jobs left. No other job may be running."""
    for place in ("", "tables/", "inputs/", "figures/*/", "shards/", "shards/*/", ".nimsweep/*/"):
        for name in folder.names(f"{place}{UNFINISHED}*"):
            (folder / name).unlink(missing_ok=True)
    for path in folder.root.glob("shards/" + "[0-9a-f]" * 20 + "-[0-9]*-[0-9]*"):
        if not (folder / shard_stamp(path.name.partition(".")[0])).exists():
            if path.is_dir():
                shutil.rmtree(path)
            elif path.suffix == ".parquet":
                path.unlink()


def unused_shards(folder: Folder, plan: Plan) -> list[str]:
    """Return the stamps of the shards that belong to no sweep of this study."""
    used = {job.stamp for job in plan.jobs.values()}
    return [name for name in folder.names("shards/*.json") if name not in used and folder.stamp(name)]


def prune(folder: Folder, plan: Plan) -> None:
    """Remove the shards that the study does not use. Without its stamp, a shard counts as unfinished."""
    for name in unused_shards(folder, plan):
        (folder / name).unlink()
    remove_unfinished(folder)


def make_way(inventory: Inventory, job: Job, replacing: list[str], wanted: Container[str]) -> None:
    """Copy what someone has changed before it is replaced, and remove the job's old files that are not wanted."""
    folder = inventory.folder
    for name in replacing:
        if (sha := inventory.hash_of(name)) and not inventory.is_unedited(name):
            copy = folder / "edited" / Path(name).with_stem(f"{Path(name).stem}.{sha[:8]}")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, copy)
            print(f"Saved the edited {name} as {copy}.")
    for name in job.may_write:
        if name not in wanted and inventory.is_unedited(name):
            (folder / name).unlink()
            print(f"Removed {name}, which would pass for a result of the new rows.")
