"""What the Snakefile needs: the plan, and each job's files and command as Snakemake should see them."""

import os
import re
import shlex
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NoReturn

from nimsweep.inputs import InputError, Json, activity, memory
from nimsweep.pipeline.plan.jobs import Job, Plan
from nimsweep.pipeline.store import lock
from nimsweep.pipeline.store.folder import STATE, Folder, digest
from nimsweep.publish.text.headlines import error_line
from nimsweep.runner import executor_fixes, planning, snakemake_options, whole_files
from nimsweep.runner.planning import PLAN_VARIABLE
from nimsweep.runner.pool import POOL

_OWN_VARIABLES: set[str] = set()  # set by an earlier reading in this very process
_LOCKS: dict[Path, ExitStack] = {}  # that this process holds
_WILDCARD = re.compile(r"[{}]|<[a-z][a-z0-9_]*>")  # Snakemake has no way to write these in a path
_UNQUOTED = re.compile(r"""['"$`\\]""")  # and puts these into the command of a cluster job as they are


def _say(words: object) -> None:
    print(f"nimsweep: {words}", file=sys.stderr)


def _refuse(error: object) -> NoReturn:
    _say(error)
    raise SystemExit(2)


def _lock(folder: Folder) -> None:
    """Lock a folder until `Run.finish`, unless this process has done so."""
    if folder.root.resolve() not in _LOCKS:
        (held := ExitStack()).enter_context(lock.locked(folder))
        _LOCKS[folder.root.resolve()] = held


def _can_be_named(path: str, cluster: bool) -> bool:
    """Return whether Snakemake can take this path in a rule."""
    if Path(path).parts.count("..") > 1:  # Snakemake's backup of the file would land outside .snakemake/
        return False
    return not _WILDCARD.search(path) and not (cluster and _UNQUOTED.search(path))


def _make_plan(workflow: Any, config: Json, is_main: bool) -> str:
    """Plan the study that the config gives, save the plan, and return its path."""
    from nimsweep.runner.config import path_in, study_of

    snakemake_options.refuse_storage(workflow.storage_settings.default_storage_provider)
    study = study_of(config, workflow.configfiles)
    settings = workflow.resource_settings
    out = path_in(config, "out")
    if "out" not in config and is_main and workflow.overwrite_workdir:
        out = "."
    cluster = settings.nodes is not None  # the executor is not known yet, but only a cluster needs --jobs
    cores = None if cluster else settings.cores
    request = planning.request(study, out, cores, cluster, config.get("shard_seconds"))
    folder = request.folder
    root = request.folder.root
    from_within = not _can_be_named(str(root), cluster)
    if from_within and (not is_main or workflow.overwrite_workdir):
        raise InputError(f"Snakemake cannot take {root} in a rule; give a plain or an absolute path as `out`")
    # Snakemake can delete outputs without starting a run, so a folder in use is locked before it is planned.
    may_lock = not workflow.output_settings.dryrun and (not root.exists() or os.access(root, os.W_OK))
    if may_lock and (folder / STATE).is_dir():
        _lock(folder)
    planner = request.plan()
    if may_lock and not is_main and planner.plan.due():  # a module has no `onstart`
        _lock(folder)
    planner.warn()
    if from_within:
        folder.root = root.absolute()
        workflow.workdir(root)
    else:
        planner.plan.out = str(root)
    return planning.save(planner, Path())


class Run:
    """One reading of the Snakefile. It changes no result.

    A run is planned once. The processes that it starts, on this machine or on a node, follow the saved plan, whose
    path is in their environment. So the study may be edited while it runs.
    """

    def __init__(self, workflow: Any, config: Json) -> None:
        is_main = workflow.modifier.is_main_snakefile()
        self.variable = PLAN_VARIABLE if is_main else f"{PLAN_VARIABLE}_{digest(repr(config))}"
        self._planned_here = self.variable in _OWN_VARIABLES or self.variable not in os.environ
        if self._planned_here:
            notice = threading.Timer(activity.SILENT_SECONDS, _say, ["still reading and planning the study"])
            notice.start()
            try:
                os.environ[self.variable] = _make_plan(workflow, config, is_main)
            except InputError as error:
                _refuse(error)
            finally:
                notice.cancel()
            _OWN_VARIABLES.add(self.variable)
        self._plan_file = os.environ[self.variable]
        self.plan = Plan.load(Path(self._plan_file))
        self.warm = POOL.is_open  # whether warm workers do the jobs
        self.trigger_file = planning.trigger_file(self.plan)
        self._folder = Folder(Path(self.plan.out))
        self._writer = {name: job for job in self.plan.jobs.values() for name in job.writes}
        jobs = self.plan.jobs.values()
        self.uncertain = {name: job for job in jobs for name in job.may_write if self._can_be_named(name)}
        self.outdated = list(filter(self._can_be_named, self.plan.outdated))
        for job in jobs:
            whole_files.declare(map(self.path, [*job.writes, *job.may_write, job.stamp]))
            if job.stage == "shard":
                whole_files.declare([self.path(f"shards/{job.name}")])
        if self.plan.cluster:
            executor_fixes.mend_executors()
        elif is_main and "mem_mb" not in workflow.global_resources:
            workflow.register_resource("mem_mb", memory.available() // 10**6)

    def path(self, name: str) -> str:
        return str(self._folder / name)

    def _can_be_named(self, name: str) -> bool:
        return _can_be_named(name, self.plan.cluster)

    def _paths(self, names: list[str]) -> list[str]:
        return [self.path(name) for name in dict.fromkeys(names) if self._can_be_named(name)]

    def inputs(self, job: Job) -> list[str]:
        """Return the files that a job reads. For one that Snakemake cannot name, its writer's stamp stands in."""
        writers = [self._writer[name] for name in job.reads if name in self._writer and not self._can_be_named(name)]
        stamps = [writer.stamp for writer in writers if writer.due or (self._folder / writer.stamp).exists()]
        return self._paths([*job.reads, *stamps])

    def outputs(self, job: Job) -> list[str]:
        return self._paths([*job.writes, job.stamp])

    def lacks_shards(self, merge: Job) -> bool:
        """Return whether this is a finished table, some of whose shards were deleted."""
        return not merge.due and not all((self._folder / name).exists() for name in merge.reads)

    def refuse_outdated(self, name: str) -> NoReturn:
        raise InputError(f"{self.path(name)} is a result of an earlier study, and this one does not make it")

    def command(self, job: str, threads: int) -> str:
        """Return the shell command that does a job in a process of its own."""
        return shlex.join([sys.executable, "-P", "-m", "nimsweep.runner.worker", self._plan_file, job, str(threads)])

    def work(self, job: str, threads: int) -> None:
        """Do a job in a warm worker."""
        POOL.run(Path(self._plan_file).absolute(), self.plan.jobs[job], threads)

    def start(self) -> None:
        """Lock the folder until Snakemake ends. Under `nimsweep run` that is done already."""
        if self._planned_here:
            try:
                _lock(self._folder)
            except InputError as error:
                _refuse(error)

    def finish(self) -> None:
        """Unlock the folder, and exit with status 2 if this run met a figure or table that it could not make."""
        _LOCKS.pop(self._folder.root.resolve(), ExitStack()).close()
        began = Path(self.trigger_file).stat().st_mtime
        results = {}
        for job in self.plan.stages() if self._planned_here else ():
            if (stamp := self._folder.stamp(job.stamp)) and (self._folder / job.stamp).stat().st_mtime > began:
                results[job.sweep] = stamp.result
        if line := error_line(results):
            _refuse(line)
