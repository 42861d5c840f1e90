"""Do one job of a saved plan: `python -m nimsweep.runner.worker PLAN JOB THREADS`. What it prints is the job's log."""

import gc
import os
import sys
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nimsweep.inputs import InputError, RunError, plural
from nimsweep.kernels import compiling
from nimsweep.pipeline.plan import cleanup
from nimsweep.pipeline.plan.jobs import Job, Piece, Plan
from nimsweep.pipeline.store.folder import Draft, Folder, Made
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.runner.interrupts import answer_interrupts
from nimsweep.runner.shard_log import ShardLog, ShardState
from nimsweep.study.names import STYLE_COPY

if TYPE_CHECKING:
    from nimsweep.study.sweep import Sweep

# The lines of a log that the run reads.
BAD_INPUT, FAILED = "Bad input: ", "Failed: "
# Libraries start no threads of their own. A notebook sets its own backend, which may not even be installed here.
VARIABLES = {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}

_load = lru_cache(1)(Plan.load)  # a plan is named after its content


def _shard(draft: Draft, sweep: "Sweep", job: Job, threads: int) -> Mapping[str, Any]:
    from nimsweep.pipeline.plan import job_keys
    from nimsweep.pipeline.stages import shard

    if job.key != job_keys.shard_key(sweep, sweep.measure.variants()[job.variant], job_keys.code(sweep)):
        raise RunError("nimsweep was changed during the run")
    log = ShardLog()
    with compiling.announced_to(log.compiling):
        return shard.run(draft, sweep, job, threads, log.ranks_done, log.more_heaps)


def _style(plan: Plan, copies: Path) -> Path | None:
    return copies / STYLE_COPY if "style" in plan.study else None


def _sweep(plan_file: Path, name: str) -> "Sweep":
    from nimsweep.study.resolved import stored_sweep

    return stored_sweep(_load(plan_file).study, name, plan_file.parent, run_plugins=True)


def draw(plan_file: Path, sweep_name: str, figure: Piece) -> Made:
    """Draw one figure ahead of its job."""
    from nimsweep.publish import stage
    from nimsweep.publish.merged import MergedTables

    plan = _load(plan_file)
    sweep = _sweep(plan_file, sweep_name)
    return stage.make(figure, MergedTables(Folder(Path(plan.out)), sweep), _style(plan, plan_file.parent))


def rehearsals(plan_file: Path, name: str) -> list[Callable[[], object]]:
    """Return a call for each lot of kernels that a shard would otherwise compile in turn."""
    from nimsweep.pipeline.plan import rehearsals

    job = _load(plan_file).jobs[name]
    sweep = _sweep(plan_file, job.sweep)
    with suppress(InputError):  # which the job itself reports
        return list(rehearsals.due(sweep, range(job.start, job.stop)))
    return []


def rehearse(rehearsal: Callable[[], object]) -> None:
    """Compile one lot of kernels, by making a call that needs them."""
    print(ShardState(compiling=True).line())
    with suppress(InputError):
        rehearsal()


def _work(
    draft: Draft, plan: Plan, job: Job, copies: Path, threads: int, ready: Mapping[str, Made]
) -> Mapping[str, Any]:
    """Write the job's files and return its result. Imports are most of a short job, so each stage has its own."""
    if job.stage == "report":
        from nimsweep.publish import report

        report.run(draft, plan, copies)
        return {}
    from nimsweep.inputs.fields import at
    from nimsweep.study.resolved import stored_sweep

    sweep = stored_sweep(plan.study, job.sweep, copies, run_plugins=True)
    with at("sweeps", job.sweep):
        if job.stage == "shard":
            return _shard(draft, sweep, job, threads)
        if job.stage == "merge":
            from nimsweep.pipeline.stages import merge

            return merge.run(draft, sweep, job.shards)
        if job.stage == "check":
            from nimsweep.pipeline.stages import checks

            return checks.run(draft, sweep)
        if job.stage == "group":
            from nimsweep.pipeline.stages import group_tables

            return group_tables.run(draft, sweep)
        from nimsweep.publish import stage

        return stage.run(draft, sweep, _style(plan, copies), job.pieces, ready)


def in_one_line(error: Exception) -> str:
    return " ".join(str(error).split()) or type(error).__name__


def first_line(job: Job, threads: int) -> str:
    return f"Started {job.description()}, on {plural(threads, 'thread')}."


def _run(plan_file: Path, name: str, threads: int, began: float, ready: Mapping[str, Made]) -> None:
    plan = _load(plan_file)
    folder = Folder(Path(plan.out))
    job = plan.jobs[name]
    inventory = None if job.stage == "shard" else Inventory(folder)
    with Draft(folder) as draft:
        result = _work(draft, plan, job, plan_file.parent, threads, ready)
        written = [file for file in draft.paths if file not in plan.read_in_place]
        if inventory:
            cleanup.make_way(inventory, job, written, draft.hashes.keys() - plan.read_in_place)
        draft.stamp(job.stamp, result)
        draft.discard(*draft.paths.keys() & plan.read_in_place)
        draft.commit()
    for error in result.get("errors", ()):
        print(f"Error in {error}")
    for file in written:
        print(f"Wrote {file}.")
    rows = f" {plural(result['rows'], 'row')}" if "rows" in result else ""
    print(f"Finished{rows} in {time.time() - began:.2f} s.", flush=True)


def run(plan_file: Path, name: str, threads: int, began: float, ready: Mapping[str, Made]) -> int:
    """Do a job, and return its exit status. `ready` has the figures that were drawn ahead, by their keys."""
    try:
        _run(plan_file, name, threads, began, ready)
    except InputError as error:
        print(f"{BAD_INPUT}{error}", flush=True)
        return 2
    except Exception as error:
        traceback.print_exc()
        print(f"{FAILED}{in_one_line(error)}", flush=True)
        return 1
    return 0


def main(plan_file: str, name: str, threads: str) -> int:
    answer_interrupts(0, "Interrupted.")
    os.environ.update(VARIABLES, POLARS_MAX_THREADS=threads)
    gc.set_threshold(100_000)  # collecting during the imports is a good part of a short job
    print(first_line(_load(Path(plan_file)).jobs[name], int(threads)), flush=True)
    return run(Path(plan_file), name, int(threads), time.time(), {})


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))  # without waiting for threads, or to take the interpreter down
