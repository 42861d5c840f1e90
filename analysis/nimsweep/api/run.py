"""Run a study through Snakemake."""

import logging
import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from nimsweep.api.results import Results
from nimsweep.inputs import InputError, RunError, activity, limits, suggest
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.inputs.numbers import bounded
from nimsweep.pipeline.plan import cleanup
from nimsweep.pipeline.plan.jobs import Plan
from nimsweep.pipeline.store import lock
from nimsweep.pipeline.store.folder import SNAKEMAKE_LOG, STATE, Folder
from nimsweep.publish.text.headlines import error_line
from nimsweep.runner import cluster_queue, idle_cores, interrupts, launcher, planning, snakemake_options
from nimsweep.runner.launcher import Order, Snakemake
from nimsweep.runner.planning import PLAN_VARIABLE, StudyLike
from nimsweep.runner.progress import Progress, Watcher
from nimsweep.runner.worker import BAD_INPUT, FAILED

if TYPE_CHECKING:
    from nimsweep.pipeline.plan.planner import Planner

CANCEL_SECONDS = 90  # that Snakemake gets after Ctrl-C, to cancel what it has submitted to a cluster


class PartlyRun(RunError):
    """Snakemake did what its arguments asked, which was not to finish the study."""

    def __init__(self, folder: Folder, printed: str) -> None:
        super().__init__(f"Snakemake did as asked, which was not a whole run; see {folder / SNAKEMAKE_LOG}")
        self.printed = printed


class BadFigure(InputError):
    """A figure or table could not be made. The rest of the results are whole."""

    def __init__(self, line: str, results: Results) -> None:
        super().__init__(f"{line}; all else is in {results.folder / 'report.html'}")
        self.results = results


def _check_targets(targets: Sequence[str], plan: Plan) -> None:
    """Refuse a target for Snakemake that is neither a rule nor a file of this study."""
    known = ["all", "shard", *(job.name for job in plan.stages())]
    known += [name for job in plan.jobs.values() for name in (*job.writes, *job.may_write, job.stamp)]
    for target in targets:
        if os.path.normpath(target) not in known:
            hint = "give a rule, or a path within the results folder, such as report.html"
            raise InputError(f"unknown target {target!r}; {suggest(target, known, otherwise=hint)}")


def _local_cores(cores: object, profile: str | None, snakemake_args: Sequence[str]) -> int | None:
    """Return the cores of a local run before anything is read: 0 for all, and None if that cannot be told yet."""
    if profile or snakemake_args:
        return None
    with suppress(InputError):
        return 0 if cores is None else bounded(cores, 1, limits.CORES)
    return None


def warm_up(cores: object, profile: str | None, snakemake_args: Sequence[str]) -> None:
    """Within `kept_warm`, start Snakemake and a worker for a run that is to come."""
    with launcher.launched(_local_cores(cores, profile, snakemake_args)):
        pass


def _failure(folder: Folder, plan: Plan, watcher: Watcher) -> Exception:
    """Return the error that says why Snakemake stopped, from its log and those of the jobs."""
    resume = "finished shards are kept, and the same command resumes"
    log = folder / SNAKEMAKE_LOG
    complaints = [line.strip() for line in log.read_text(errors="replace").splitlines() if "Error" in line]
    cause = f"{complaints[0].rstrip(':')} (see {log})" if complaints else f"see {log}"
    for job in plan.jobs.values():
        line = watcher.last_line(job) or ""
        if line.startswith(BAD_INPUT):
            return InputError(line.removeprefix(BAD_INPUT))
        if line.startswith(FAILED):
            cause = f"{line.removeprefix(FAILED)} (see {folder / job.log})"
    if shutil.disk_usage(folder.root).free < 1 << 20 or "No space left" in cause:
        return RunError(f"the disk of {folder.root} is full; {resume}")
    return RunError(f"the run stopped: {cause}; {resume}")


def _cancel(snakemake: Snakemake) -> None:
    """Have Snakemake cancel its jobs, and wait for that."""
    logging.getLogger("nimsweep").warning("cancelling the cluster's jobs; a second Ctrl-C does not wait for that")
    activity.tell("cancelling")
    deadline = time.monotonic() + CANCEL_SECONDS
    while snakemake.wait(0) is None and time.monotonic() < deadline:
        snakemake.interrupt()  # again and again, as a signal that reaches another of its threads does not wake it
        snakemake.wait(1)


def _leave_the_queue(snakemake: Snakemake, folder: Folder, slurm: bool) -> None:
    """Cancel the jobs of a run that is cut short, and name those that may remain."""
    if snakemake.wait(0) is None:
        with suppress(KeyboardInterrupt):  # a second Ctrl-C; the first is still on its way up
            _cancel(snakemake)
    snakemake.kill()
    remaining = cluster_queue.unfinished(folder)
    try:
        if slurm:
            remaining = cluster_queue.still_in_slurm(remaining)
    finally:
        if remaining:
            logging.getLogger("nimsweep").warning(cluster_queue.may_remain(remaining))


def _execute(
    snakemake: Snakemake,
    given: snakemake_options.Options,
    arguments: list[str],
    planner: "Planner",
    progress: Callable[[Progress], None] | None,
) -> int:
    """Have Snakemake do the jobs that are due, and return how many ran."""
    folder = planner.folder
    plan = planner.plan
    needs = None if plan.cluster else idle_cores.share_out(planner)
    plan_file = planning.save(planner, folder.root)
    # Snakemake stops without a cache, and a node may have no home folder.
    variables = {PLAN_VARIABLE: plan_file, "XDG_CACHE_HOME": str((folder / ".snakemake/cache").absolute())}
    (folder / SNAKEMAKE_LOG).parent.mkdir(exist_ok=True)
    watcher = Watcher(folder, plan)
    next_look = 0.0
    with ExitStack() as on_a_cluster:
        if plan.cluster:
            variables["SBATCH_NO_REQUEUE"] = "1"  # Snakemake tries a preempted job again, so SLURM should not
            (folder / cluster_queue.JOB_IDS).unlink(missing_ok=True)
            on_a_cluster.enter_context(interrupts.time_to_tidy_up())
            on_a_cluster.callback(_leave_the_queue, snakemake, folder, given.executor == "slurm")
        snakemake.start(Order(arguments, variables, str(folder.root.absolute()), SNAKEMAKE_LOG, needs))
        while (status := snakemake.wait(0.05)) is None:
            if progress and (now := time.monotonic()) > next_look:
                progress(watcher.look())
                next_look = now + min(30, max(0.5, 50 * (time.monotonic() - now)))  # looking takes 2% of a core
    if status:
        raise _failure(folder, plan, watcher)
    shutil.rmtree((folder / plan_file).parent, ignore_errors=True)
    finished = watcher.finished()
    whole = all(job.name in finished for job in plan.due()) and (folder / "manifest.json").exists()
    if not whole or (snakemake.printed() and not finished):
        raise PartlyRun(folder, snakemake.printed())
    return len(finished)


@suggests_keywords
def run(
    study: StudyLike = None,
    out: str | os.PathLike[str] | None = None,
    *,
    cores: int | None = None,
    profile: str | None = None,
    shard_seconds: float | None = None,
    prune: bool = False,
    snakemake_args: Sequence[str] = (),
    progress: Callable[[Progress], None] | None = None,
) -> Results:
    """Run a study, or what is left to do of it, and return its results.

    `study` is a file, the name of a shipped study, or a mapping like the file's.
    """
    with ExitStack() as locks, launcher.launched(_local_cores(cores, profile, snakemake_args)) as snakemake:
        given = snakemake_options.read(profile, snakemake_args)
        cores = given.cores if cores is None else cores
        request = planning.request(planning.load_study(study), out, cores, given.cluster, shard_seconds)
        arguments = snakemake_options.command_line(given, request.sizing.machine.cores)
        folder = request.folder
        # Bad input must leave a new folder unmade, and an old one is not planned while another run changes it.
        if was_used := (folder / STATE).is_dir():
            locks.enter_context(lock.locked(folder))
        planner = request.plan()
        _check_targets(given.targets, planner.plan)
        jobs_run = 0
        if planner.plan.due() or snakemake_args:
            if not was_used:
                locks.enter_context(lock.locked(folder))
            planner.warn(given.forcing)
            if not snakemake_args:
                planner.keep_dates()
            if profile == "slurm" and (own := snakemake_options.own_slurm_profile()):
                logging.getLogger("nimsweep").warning(f"--profile slurm is {own} here, and not nimsweep's own profile")
            jobs_run = _execute(snakemake, given, arguments, planner, progress)
        activity.tell("tidying up")
        if prune:
            cleanup.prune(folder, planner.plan)
        results = Results(folder.root)
        results.jobs_run = jobs_run
        results.damaged_shards = len(planner.damaged)
        results.unused_shards = len(cleanup.unused_shards(folder, planner.plan))
    if line := error_line(results.manifest["sweeps"]):
        raise BadFigure(line, results)
    return results
