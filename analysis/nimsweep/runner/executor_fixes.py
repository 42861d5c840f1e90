"""Mends to Snakemake's cluster executors. Each is left out where the code that it mends is not found."""

import os
import sys
from collections.abc import Callable
from typing import Any

from nimsweep.runner import cluster_queue


def _keep_the_scratch_path_relative(executor: Any) -> None:
    """Keep the name of the working folder out of each job's command.

    Snakemake puts the full path of a scratch folder there, without quoting it for a shell. Jobs start in the working
    folder, so the relative path serves.
    """
    if isinstance(absolute := getattr(executor, "tmpdir", None), property):
        executor.tmpdir = property(lambda self: os.path.relpath(absolute.__get__(self)))


def _ending(state: str) -> str:
    return "CANCELLED" if state.startswith("CANCELLED") or state == "PREEMPTED" else state


def _see_cancelled_jobs_end(plugin: Any) -> None:
    """Have `CANCELLED by 1000` and `PREEMPTED` count as ended. The SLURM plugin would wait for them for ever."""
    query: Callable[..., Any] | None = getattr(plugin, "query_job_status", None)
    if not query:
        return

    async def mended_query(*arguments: Any, **keywords: Any) -> Any:
        match await query(*arguments, **keywords):
            case (dict(states), seconds):
                return {job: _ending(state) for job, state in states.items()}, seconds
            case other:
                return other

    plugin.query_job_status = mended_query


def _guess_no_account_if_told(executor: Any) -> None:
    """Have the SLURM plugin obey its own `--slurm-no-account`. It would submit nothing without an `sacct` to ask."""
    account_argument: Callable[..., Any] | None = getattr(executor, "get_account_arg", None)
    if not account_argument:
        return

    def mended_argument(self: Any, job: Any) -> Any:
        if self.workflow.executor_settings.no_account:
            self._fallback_account_arg = ""
        return account_argument(self, job)

    executor.get_account_arg = mended_argument


def mend_executors() -> None:
    """Mend the executors that Snakemake has imported."""
    remote = sys.modules.get("snakemake_interface_executor_plugins.executors.remote")
    if executor := getattr(remote, "RemoteExecutor", None):
        _keep_the_scratch_path_relative(executor)
        cluster_queue.track_jobs(executor)
    slurm = sys.modules.get("snakemake_executor_plugin_slurm")
    _see_cancelled_jobs_end(slurm)
    _guess_no_account_if_told(getattr(slurm, "Executor", None))
