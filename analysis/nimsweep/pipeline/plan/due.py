"""Why a job is due, which is to say that the next run has to do it."""

from collections.abc import Sequence

from nimsweep.pipeline.plan.jobs import Job
from nimsweep.pipeline.store.inventory import Inventory

DAMAGED = "one of its files is missing or was changed"


def why_due(job: Job, inventory: Inventory, inputs: Sequence[Job] = (), is_needed: bool = False) -> str | None:
    """Return the reason to do a job, or None if the results folder has its work.

    `inputs` are the jobs whose files it reads. `is_needed` says that a later job relies on its stamp: a finished table
    can do without its shards, and a finished report without the stamps of the publishing jobs.
    """
    if job.stage == "shard":
        if not is_needed:
            return None
        if not (inventory.folder / job.stamp).exists():
            return "it was never computed, or was deleted"
        return None if inventory.folder.intact(job.stamp) else DAMAGED

    stamp = job.stamp_in(inventory)
    if not stamp:
        return "no stamp has its key: it is new, or its part of the study or the version has changed"
    if not inventory.is_intact(stamp) or not all(map(inventory.hash_of, job.writes)):
        return DAMAGED
    if any(earlier.due for earlier in inputs):
        return "a job whose files it reads is due"
    if job.stage == "publish" and "errors" in stamp.result:
        return "a figure or table failed last time"
    if job.stage == "publish" and is_needed and job.stamp not in inventory.stamps:
        return "the report shows its printed tables, which the manifest does not hold"
    if job.stage == "report" and not all(_is_in_the_manifest(earlier, inventory) for earlier in inputs):
        return "the manifest does not list the files of every job"
    return None


def _is_in_the_manifest(job: Job, inventory: Inventory) -> bool:
    stamp = job.stamp_in(inventory)
    return stamp is not None and stamp.files.items() <= inventory.listed.items()
