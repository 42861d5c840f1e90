"""How far a run has come, and what it waits for, read from the stamps and logs of its jobs."""

import time
from bisect import bisect
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nimsweep.inputs import plural
from nimsweep.pipeline.plan.jobs import Job, Plan
from nimsweep.pipeline.store.folder import SNAKEMAKE_LOG, Folder
from nimsweep.runner.cluster_queue import pending_in_slurm
from nimsweep.runner.shard_log import ShardState

QUIET_SECONDS = 10  # without news, after which the run says what it waits for
_START_UP_SECONDS = 1
# The time left is estimated only after this much work has been seen.
_TELLING_SHARE = 0.05
_TELLING_SECONDS = 5
_TELLING_RANKS = 20  # as a few sets may differ in cost by any factor
_STEADY_FACTOR = 2  # by which the pace may differ between the two halves of the time so far
_UNSEEN_SHARE = 0.2  # of the work left, that may be in sweeps of which too little has been seen
_QUEUE_SECONDS = 60  # between two questions to SLURM


class _Counts(NamedTuple):
    done: int
    total: int
    seconds_left: float | None


class _News(NamedTuple):
    """What has been done so far. While it stays the same, the run is waiting for something."""

    ranks: int = 0
    jobs: int = 0
    heaps: int = 0


class _Mark(NamedTuple):
    """The share of the work that was done at some time."""

    clock: float
    share: float


@dataclass
class _Work:
    """A sweep's shards, in seconds as they were planned."""

    planned: float = 0
    behind: float = 0
    ranks_done: int = 0

    @property
    def left(self) -> float:
        return self.planned - self.behind

    @property
    def shows_its_pace(self) -> bool:
        return self.ranks_done >= _TELLING_RANKS and self.behind >= _TELLING_SHARE * self.planned


class Progress(_Counts):
    """How far a run has come; `str` gives a line for the user. It also unpacks as (done, total, seconds_left)."""

    waiting_for: str | None = None  # when nothing has happened for a while
    unit = ""  # what is counted, if the sweeps agree on that and no `where` drops some
    share = 0.0  # of the planned time
    compiling = False
    heaps = 0  # computed for the sets in hand, where those take long

    def _so_far(self) -> str:
        if not self.done:
            return f"working on {plural(self.total, self.unit)}" if self.unit else "working on the first rows"
        return f"{self.done:,} of {plural(self.total, self.unit)}" if self.unit else f"{int(100 * self.share)}% done"

    def __str__(self) -> str:
        if self.done == self.total:
            line = "making tables and figures"
            if self.total and self.unit:
                line = f"{plural(self.total, self.unit)} done; {line}"
        elif self.compiling:
            line = "compiling the kernels for this machine"
            if self.done:
                line = f"{self._so_far()}, {line}"
        else:
            line = self._so_far()
            if self.heaps:
                line += f", {self.heaps:,} heaps computed for the next {self.unit or 'game'}"
            elif self.seconds_left is not None:
                line += f", about {duration(self.seconds_left)} left"
        return f"{line}; waiting for {self.waiting_for}" if self.waiting_for else line


def duration(seconds: float) -> str:
    """Write a time in the unit that suits it.

    >>> duration(42.3), duration(4000)
    ('42 s', '67 min')
    """
    for unit, length, most in (("s", 1, 120), ("min", 60, 120), ("h", 3600, 48)):
        if seconds < most * length:
            return f"{max(1, round(seconds / length))} {unit}"
    return f"{seconds / 86_400:,.1f} days"


def _modified(path: Path) -> int | None:
    with suppress(FileNotFoundError):
        return path.stat().st_mtime_ns
    return None


class _Pace:
    """Estimates the time left, once the work has gone at a steady pace for long enough to tell."""

    def __init__(self) -> None:
        self._marks: list[_Mark] = []  # one for each advance

    def seconds_left(self, now: _Mark) -> float | None:
        if not now.share:
            return None
        if not self._marks or now.share > self._marks[-1].share:
            self._marks.append(now)
        first = self._marks[0]
        seconds = now.clock - first.clock
        advance = now.share - first.share
        if seconds < _TELLING_SECONDS or advance < _TELLING_SHARE:
            return None
        halfway = self._marks[bisect(self._marks, first.clock + seconds / 2, key=lambda mark: mark.clock) - 1]
        earlier = halfway.share - first.share
        later = now.share - halfway.share
        if max(earlier, later) > _STEADY_FACTOR * min(earlier, later):
            return None
        return (1 - now.share) * seconds / advance


class Watcher:
    """Follows a run by the files of its jobs. Make it before the run starts, so that it can tell which are new."""

    def __init__(self, folder: Folder, plan: Plan) -> None:
        self._folder = folder
        self._plan = plan
        self._shards = [job for job in plan.due() if job.stage == "shard"]
        self._before = {name: _modified(folder / name) for job in plan.jobs.values() for name in (job.stamp, job.log)}
        self._finished: set[str] = set()
        self._clock = 0.0  # it stands still while a shard compiles
        self._last_look = time.monotonic()
        self._pace = _Pace()
        self._news = _News()
        self._news_time = time.monotonic()
        self._queue: str | None = None
        self._queue_time = -float("inf")

    def _is_new(self, name: str) -> bool:
        return _modified(self._folder / name) not in (None, self._before[name])

    def finished(self) -> set[str]:
        """Return the names of the jobs that this run has done."""
        for name, job in self._plan.jobs.items():
            if name not in self._finished and self._is_new(job.stamp) and self._is_new(job.log):
                self._finished.add(name)
        return self._finished

    def last_line(self, job: Job) -> str | None:
        """Return the end of the job's log, if this run has started it."""
        if self._is_new(job.log):
            with suppress(FileNotFoundError, IndexError):
                return (self._folder / job.log).read_text(errors="replace").splitlines()[-1]
        return None

    def _state(self, job: Job) -> ShardState:
        if job.name in self._finished:
            return ShardState(job.stop - job.start)
        return ShardState.read(self.last_line(job) or "")

    def _waiting_for(self) -> str:
        """Say what holds the run up, and which log tells more."""
        if self._plan.cluster and time.monotonic() > self._queue_time + _QUEUE_SECONDS:
            self._queue = pending_in_slurm(self._folder)
            self._queue_time = time.monotonic()
        if self._queue:
            return self._queue
        for name, job in self._plan.jobs.items():
            if name not in self._finished and self._is_new(job.log):
                return f"{job.description()} (see {self._folder / job.log})"
        return f"{'the cluster' if self._plan.cluster else 'Snakemake'} (see {self._folder / SNAKEMAKE_LOG})"

    def _work(self, states: list[ShardState]) -> list[_Work]:
        """Return how far each sweep has come. A job also takes a while to start."""
        sweeps: dict[str, _Work] = defaultdict(_Work)
        for job, state in zip(self._shards, states):
            work = sweeps[job.sweep]
            start = _START_UP_SECONDS * job.threads
            work.planned += start + job.seconds
            work.ranks_done += state.ranks
            if state.ranks:
                work.behind += start + job.seconds * state.ranks / (job.stop - job.start)
        return list(sweeps.values())

    def _seconds_left(self, share: float, sweeps: list[_Work]) -> float | None:
        """Estimate the time left, if most of it is in sweeps whose pace has been seen. One says little of another."""
        seconds = self._pace.seconds_left(_Mark(self._clock, share))
        left = sum(work.left for work in sweeps)
        unseen = sum(work.left for work in sweeps if not work.shows_its_pace)
        return seconds if unseen <= _UNSEEN_SHARE * left else None

    def look(self) -> Progress:
        now = time.monotonic()
        jobs_done = len(self.finished())
        states = [self._state(job) for job in self._shards]
        compiling = any(state.compiling for state in states)
        if not compiling:
            self._clock += now - self._last_look
        self._last_look = now
        done = sum(state.ranks for state in states)
        total = sum(job.stop - job.start for job in self._shards)
        sweeps = self._work(states)
        share = sum(work.behind for work in sweeps) / sum(work.planned for work in sweeps) if sweeps else 1
        units = {job.unit for job in self._shards}
        progress = Progress(done, total, self._seconds_left(share, sweeps))
        progress.share = share
        progress.unit = units.pop() if len(units) == 1 else ""
        progress.compiling = compiling
        heaps = sum(state.heaps for state in states)
        if done == self._news.ranks:
            progress.heaps = heaps
        news = _News(done, jobs_done, heaps)
        if compiling or news != self._news:
            self._news = news
            self._news_time = now
        elif now > self._news_time + QUIET_SECONDS:
            progress.waiting_for = self._waiting_for()
        return progress
