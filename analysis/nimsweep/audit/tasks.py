"""Cut the checking of a folder into tasks, and run them on every core. What is found does not depend on the cores."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed

from nimsweep.audit import table_checks
from nimsweep.audit.faults import noting_damage
from nimsweep.audit.solved_rows import Recomputed, recompute
from nimsweep.batch import Row
from nimsweep.inputs import memory
from nimsweep.pipeline.store.folder import Folder
from nimsweep.pipeline.store.job_results import Manifest
from nimsweep.publish.merged import MergedTables
from nimsweep.study.resolved import sweep_of_results

Progress = Callable[[str], None]
_ROWS_IN_A_TASK = 200  # they share the values that the plain solver finds
_SECONDS_ALONE = 2  # less work than this is done sooner than other processes start


class StoredSweep(NamedTuple):
    """A sweep of a results folder, with all that another process needs to open it."""

    folder: Path
    manifest: Manifest
    name: str
    run_plugins: bool

    def open(self) -> MergedTables:
        return MergedTables(
            Folder(self.folder), sweep_of_results(self.manifest, self.name, self.folder, self.run_plugins)
        )


class TableTask(NamedTuple):
    sweep: StoredSweep
    intact: set[str]

    def words(self) -> str:
        return f"{self.sweep.name}: the tables"

    def run(self, progress: Progress | None) -> table_checks.Report:
        damage: list[str] = []
        with noting_damage("the tables", damage):
            return table_checks.check(self.sweep.open(), self.sweep.manifest, self.intact)
        return table_checks.Report([], [], damage, [])


class RowTask(NamedTuple):
    sweep: StoredSweep
    kind: str  # of the rows, such as "record holder"
    rows: list[Row]
    before: int  # rows of this kind in earlier tasks
    total: int
    effort: int

    def words(self, number: int = 0) -> str:
        return f"{self.sweep.name}: {self.kind} {self.before + number + 1:,} of {self.total:,}"

    def run(self, progress: Progress | None) -> Recomputed:
        def tell(number: int) -> None:
            if progress:
                progress(self.words(number))

        damage: list[str] = []
        with noting_damage(f"the {self.kind}s", damage):
            return recompute(self.sweep.open().sweep, self.rows, self.effort, tell)
        return Recomputed([], [], damage)


Task = TableTask | RowTask
Done = table_checks.Report | Recomputed


def for_rows(sweep: StoredSweep, kind: str, chosen: list[Row], effort: int) -> list[RowTask]:
    starts = range(0, len(chosen), _ROWS_IN_A_TASK)
    return [RowTask(sweep, kind, chosen[at : at + _ROWS_IN_A_TASK], at, len(chosen), effort) for at in starts]


def run(tasks: list[Task], cores: int, progress: Progress | None) -> Iterator[Done]:
    """Yield what each task found, in their order."""
    began = time.monotonic()
    waiting = list(tasks)
    while waiting and (cores == 1 or len(waiting) == 1 or time.monotonic() - began < _SECONDS_ALONE):
        yield waiting.pop(0).run(progress)
    if waiting:
        memory.let_workers_grow()
        pool = Parallel(min(cores, len(waiting)), return_as="generator", batch_size=1)
        found = pool(delayed(task.run)(None) for task in waiting)
        for task in waiting:
            if progress:
                progress(task.words())
            yield next(found)
        next(found, None)  # so that joblib sees the end
