"""The warm workers of a local `nimsweep run`.

Snakemake runs each job as a thread of its own process, and that thread borrows a worker for each of the job's cores.
So Snakemake alone decides what runs when, and there are never more workers than cores.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from nimsweep.inputs import RunError
from nimsweep.pipeline.plan.jobs import Job
from nimsweep.pipeline.store.folder import Made
from nimsweep.runner import worker
from nimsweep.runner.shard_log import ShardState

if TYPE_CHECKING:
    from nimsweep.runner.warm_worker import Worker

MOST_THREADS = 4  # for one job, and so for polars in a worker
_CAUSES = {
    "SIGKILL": "was killed, perhaps for lack of memory",
    "EXIT": "was made to exit, perhaps by a plug-in",
}


class Needs(NamedTuple):
    """What a run asks of the workers."""

    cores: int
    ready: int = 1  # workers that begin their imports with the run's first job, before one asks for them
    users_files: str | None = None  # a hash of the plug-ins and the style, which may leave state in a worker


def _add_line(job: Job, line: str) -> None:
    with Path(job.log).open("a") as log:
        print(line, file=log)


class Pool:
    """The idle workers, which jobs borrow and give back."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._needs = Needs(0)
        self._has_had_a_job = False
        self.is_open = False  # in this process

    def _new_worker(self) -> "Worker":
        from nimsweep.runner.warm_worker import Worker  # which imports joblib; only the launcher needs it

        return Worker(min(self._needs.cores, MOST_THREADS))

    def prepare(self, needs: Needs) -> None:
        """Replace the workers that do not suit a run, and have others begin their imports. No job may be running."""
        before = self._needs
        self._needs = needs
        self.is_open = True
        if needs.cores != before.cores or before.users_files not in (None, needs.users_files):
            while self._idle:
                self._idle.pop().close()
        self._start_workers(1)  # more would take the cores from Snakemake, for whose start every job waits
        self._has_had_a_job = False

    def _start_workers(self, count: int) -> None:
        while len(self._idle) < count:
            self._idle.append(self._new_worker())
            self._idle[-1].prepare()

    def _take(self, stage: str) -> "Worker":
        """Return a live worker. One that has had such a job, or any, is preferred for its imports."""
        while True:
            with self._lock:
                if not self._idle:
                    return self._new_worker()
                chosen = max(self._idle, key=lambda idle: (stage in idle.stages, len(idle.stages)))
                self._idle.remove(chosen)
            if chosen.is_alive():
                return chosen
            chosen.close()

    @contextmanager
    def _borrowed(self, stage: str) -> Iterator["Worker"]:
        borrowed = self._take(stage)
        borrowed.stages.add(stage)
        try:
            yield borrowed
        finally:
            if borrowed.is_large:
                borrowed.close()
            else:
                with self._lock:
                    self._idle.append(borrowed)

    def _call(self, job: Job, function: Callable[..., Any], *arguments: object) -> Any:
        with self._borrowed(job.stage) as borrowed:
            return borrowed.call(Path(job.log), function, *arguments)

    def _side_by_side(self, job: Job, threads: int, function: Callable[..., Any], tasks: Sequence[object]) -> list[Any]:
        """Call a function on each task, in so many workers at a time."""
        with ThreadPoolExecutor(threads) as borrowers:
            return list(borrowers.map(partial(self._call, job, function), tasks))

    def _work_ahead(self, plan_file: Path, job: Job, threads: int) -> dict[str, Made]:
        """Do what takes a process for each core: compile a shard's kernels, or draw figures, which are returned."""
        if job.stage == "shard" and (missing := self._call(job, worker.rehearsals, plan_file, job.name)):
            self._side_by_side(job, threads, worker.rehearse, missing)
            _add_line(job, ShardState().line())
        figures = job.figures_to_draw()
        drawn = self._side_by_side(job, threads, partial(worker.draw, plan_file, job.sweep), figures)
        return {figure.key: made for figure, made in zip(figures, drawn)}

    def run(self, plan_file: Path, job: Job, threads: int) -> None:
        """Do a job of the results folder that is the present one, or raise `RunError`."""
        from nimsweep.runner.warm_worker import Died

        with self._lock:
            if not self._has_had_a_job:
                self._has_had_a_job = True
                self._start_workers(self._needs.ready)
        log = Path(job.log)
        log.write_text(f"{worker.first_line(job, threads)}\n")
        began = time.time()
        try:
            ready = self._work_ahead(plan_file, job, threads) if threads > 1 else {}
            status = self._call(job, worker.run, plan_file, job.name, threads, began, ready)
            if status == 0:
                return
        except Exception as error:
            cause = worker.in_one_line(error)
            if isinstance(error, Died):
                cause = f"the worker for {job.description()} {_CAUSES.get(cause, f'crashed with {cause}')}"
            _add_line(job, f"\n{worker.FAILED}{cause}")
        raise RunError(f"see {log}")


POOL = Pool()
