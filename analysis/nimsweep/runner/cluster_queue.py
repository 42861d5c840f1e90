"""The jobs that a run has in a cluster's queue: Snakemake's process lists them in a file, and the run reads it.

Snakemake's own list is empty while it asks for the states of jobs, so a Ctrl-C at that moment would cancel nothing.
"""

import json
import subprocess
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from nimsweep.inputs import plural
from nimsweep.pipeline.store.folder import Folder

JOB_IDS = ".snakemake/nimsweep/queue.json"  # below Snakemake's working folder


class _OpenJobs:
    """The jobs that have not ended, each with its submission, or with None until that is known."""

    def __init__(self) -> None:
        self._jobs: dict[Any, Any] = {}
        self._lock = threading.Lock()

    def add(self, job: Any, submission: Any) -> None:
        with self._lock:
            self._jobs[job] = submission
            self._save()

    def remove(self, job: Any) -> None:
        with self._lock:
            self._jobs.pop(job, None)
            self._save()

    def remove_unsubmitted(self) -> None:
        with self._lock:
            self._jobs = {job: submission for job, submission in self._jobs.items() if submission}
            self._save()

    def submissions(self) -> list[Any]:
        with self._lock:
            return [submission for submission in self._jobs.values() if submission and submission.external_jobid]

    def _save(self) -> None:
        ids = [submission and submission.external_jobid for submission in self._jobs.values()]
        with suppress(OSError):  # a full disk must not keep a job from being cancelled
            draft = Path(f"{JOB_IDS}.new")
            draft.write_text(json.dumps(ids))
            draft.replace(JOB_IDS)


def track_jobs(executor: Any) -> None:
    """Make this class of executors list its jobs, and cancel all of them when it is interrupted."""
    open_jobs = _OpenJobs()
    run_job_pre = executor.run_job_pre
    report_submission = executor.report_job_submission
    report_success = executor.report_job_success
    report_error = executor.report_job_error

    def submitting(self: Any, job: Any) -> None:
        run_job_pre(self, job)
        open_jobs.add(job, None)

    def submitted(self: Any, job_info: Any, *arguments: Any, **keywords: Any) -> None:
        open_jobs.add(job_info.job, job_info)
        report_submission(self, job_info, *arguments, **keywords)

    def succeeded(self: Any, job_info: Any) -> None:
        open_jobs.remove(job_info.job)
        report_success(self, job_info)

    def failed(self: Any, job_info: Any, *arguments: Any, **keywords: Any) -> None:
        open_jobs.remove(job_info.job)
        report_error(self, job_info, *arguments, **keywords)

    def cancel(self: Any) -> None:
        self.wait = False  # for the thread that asks for states; it may sleep for minutes, so it is not joined
        if hasattr(self, "_job_submission_executor"):  # the threads in which the SLURM plugin calls sbatch
            self._job_submission_executor.shutdown(cancel_futures=True)
            open_jobs.remove_unsubmitted()
        if submissions := open_jobs.submissions():
            self.cancel_jobs(submissions)

    executor.run_job_pre = submitting
    executor.report_job_submission = submitted
    executor.report_job_success = succeeded
    executor.report_job_error = failed
    executor.cancel = cancel


def unfinished(folder: Folder) -> list[str | None]:
    """Return the ids of the jobs that the run did not see end. None stands for a job whose id is not known."""
    with suppress(FileNotFoundError):
        return list(json.loads((folder / JOB_IDS).read_text()))
    return []


def _squeue(*options: str) -> list[str] | None:
    """Return a line for each of the user's jobs, or None if SLURM does not answer."""
    command = ["squeue", "--me", "--noheader", *options]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=10).stdout.splitlines()
    except (OSError, subprocess.SubprocessError):
        return None


def still_in_slurm(ids: list[str | None]) -> list[str | None]:
    """Return those of the jobs that SLURM may still have, which is all if it does not say."""
    if not ids:
        return []
    lines = _squeue("--array", "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED", "--format=%i")
    return ids if lines is None else [job for job in ids if job is None or job in lines]


def pending_in_slurm(folder: Folder) -> str | None:
    """Say how many jobs of this folder wait in the queue, with SLURM's reasons."""
    lines = _squeue("--states=PENDING", "--format=%r|%Z") or []
    reasons = Counter(line.partition("|")[0] for line in lines if line.endswith(f"|{folder.root.resolve()}"))
    return f"{plural(reasons.total(), 'job')} in the queue ({', '.join(reasons)})" if reasons else None


def may_remain(ids: list[str | None]) -> str:
    """Tell the user of the jobs that could not be cancelled.

    >>> may_remain(["17", "18", None])
    "3 jobs may still be in the cluster's queue, for you to cancel: 17 18 (1 without a known id)"
    """
    names = [job for job in ids if job]
    if unknown := len(ids) - len(names):
        names.append(f"({unknown} without a known id)")
    return f"{plural(len(ids), 'job')} may still be in the cluster's queue, for you to cancel: {' '.join(names)}"
