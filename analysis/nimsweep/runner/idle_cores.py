"""Give the cores that a small local run would leave idle to its figures, and to the compiling of its kernels."""

from typing import TYPE_CHECKING

from nimsweep.inputs import memory
from nimsweep.pipeline.plan.jobs import Job
from nimsweep.pipeline.store.folder import digest
from nimsweep.runner.pool import MOST_THREADS, Needs

if TYPE_CHECKING:
    from nimsweep.pipeline.plan.planner import Planner


def _widen(job: Job, threads: int) -> None:
    """Give a job more threads, as far as each has room for a worker of the job's size."""
    threads = min(threads, MOST_THREADS, memory.available() // (job.memory_mb * 10**6))
    if job.threads == 1 and threads > 1:
        job.threads = threads
        job.memory_mb *= threads


def share_out(planner: "Planner") -> Needs:
    """Change the threads of the planned jobs, and return what the run needs of the warm workers."""
    cores = planner.sizing.machine.cores
    due = planner.plan.due()
    shards = [job for job in due if job.stage == "shard"]
    for job in shards:
        sweep = planner.study.sweeps[job.sweep]
        if sweep.engine.compiled() and not sweep.is_small:
            _widen(job, cores // len(shards))
    publishing = [job for job in due if job.stage == "publish"]
    for job in publishing:
        _widen(job, min(cores // len(publishing), len(job.figures_to_draw())))
    users_files = digest([planner.plan.study.get("plugins"), planner.study.style])
    return Needs(cores, max((job.threads for job in publishing), default=1), users_files)
