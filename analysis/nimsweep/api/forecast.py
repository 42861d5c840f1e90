"""What a run would take, from timing a small sample. Nothing is written."""

import io
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from nimsweep.batch import Batch
from nimsweep.inputs import activity
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.kernels import compiling
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.workload import Segment
from nimsweep.pipeline.reduce import selection
from nimsweep.pipeline.reduce.reduction import Reduction
from nimsweep.pipeline.store.frames import to_frame
from nimsweep.runner import planning, snakemake_options
from nimsweep.runner.planning import Request, StudyLike
from nimsweep.study.sweep import Sweep

_PROBES = 12
_PROBE_SECONDS = 0.03
_LONGEST_PROBE = 1.0
_SAMPLE_SECONDS = 3  # for all the probes of a sweep
_START_UP_SECONDS = {"shard": 1.0, "merge": 0.8, "check": 0.8, "group": 1.0, "publish": 3.0, "report": 0.6}
_FIGURE_BYTES = 10**6  # for all that is published of a sweep
_SHARD_BYTES = 50_000  # beside its rows
_COLUMN_BYTES = 300  # that a Parquet file takes however few its rows
_LEAST_ROW_BYTES = 4
_GUESSED_ROW_BYTES = 50


class Forecast(NamedTuple):
    sweep: str
    unit: str
    ranks: int  # still to compute
    shards: int
    core_seconds: float
    disk_bytes: float


class _Probed(NamedTuple):
    seconds: float
    rows: int
    stored_bytes: int


class _TooSlow(Exception):
    pass


def _probe(sweep: Sweep, ranks: range) -> _Probed:
    """Time a few ranks. One that takes long is broken off."""
    began = time.thread_time()
    stored = io.BytesIO()
    rows = Batch(0)

    def watch(heaps: int) -> None:
        if time.thread_time() > began + _LONGEST_PROBE:
            raise _TooSlow

    with suppress(_TooSlow):
        rows = sweep.compute(sweep.measure.variants()[0], ranks, watch)
        Reduction.of(sweep, rows)
        if sweep.keys.keep and not sweep.keys.keeps_top:
            to_frame(selection.Filter(sweep).rows(rows), sweep.schema)
        elif not sweep.keys.keep:
            to_frame(rows, sweep.schema).write_parquet(stored, compression_level=1)
    return _Probed(time.thread_time() - began, rows.size, max(0, stored.tell() - _COLUMN_BYTES * len(sweep.schema)))


def _warm_probe(sweep: Sweep, ranks: range) -> _Probed:
    """Time a few ranks with the kernels loaded. The first try may be broken off, so any that compiles is repeated."""
    _probe(sweep, ranks)
    while True:
        compiled: list[bool] = []
        with compiling.announced_to(compiled.append):
            result = _probe(sweep, ranks)
        if not compiled:
            return result


def _around(sweep: Sweep, ranks: range, count: int) -> range:
    """Return `count` ranks among or around these. Fewer would make a smaller and slower batch than a run has."""
    span = next(span for span in sweep.measure.ranked().spans() if ranks.start in span)
    start = ranks.start + int((len(ranks) - count) * workload.GOLDEN_SECTION)
    start = max(span.start, min(start, span.stop - count))
    return range(start, min(start + count, span.stop))


def _calibrate(sweep: Sweep, segments: list[Segment]) -> tuple[float, float]:
    """Return the measured time over the model's, and the bytes of a row."""
    quick = [segment for segment in segments if segment.seconds < _LONGEST_PROBE]
    measured = modelled = rows = size = spent = 0.0
    for segment in quick[:: -(len(quick) // _PROBES or 1)]:
        if spent > _SAMPLE_SECONDS:
            break
        count = max(1, int(min(_PROBE_SECONDS / segment.seconds, workload.BATCH_NUMBERS / segment.numbers)))
        ranks = _around(sweep, segment.ranks, count)
        probed = _warm_probe(sweep, ranks)
        measured += probed.seconds * len(segment.ranks) / len(ranks)
        modelled += segment.seconds * len(segment.ranks)
        rows += probed.rows
        size += probed.stored_bytes
        spent += 2 * probed.seconds
    row_bytes = max(_LEAST_ROW_BYTES, size / rows) if rows else _GUESSED_ROW_BYTES
    return measured / modelled if modelled else 1, row_bytes


@suggests_keywords
def forecast(
    study: StudyLike = None,
    out: str | os.PathLike[str] | None = None,
    *,
    cores: int | None = None,
    profile: str | None = None,
    shard_seconds: float | None = None,
) -> list[Forecast]:
    """Return what `run` would still have to do for each sweep, given the same arguments."""
    return list(forecasts(dry_request(study, out, cores, profile, shard_seconds)))


def dry_request(
    study: StudyLike,
    out: str | os.PathLike[str] | None,
    cores: int | None,
    profile: str | None,
    shard_seconds: float | None,
) -> Request:
    """Return the request of a run that is only forecast, for which SLURM and its plugin need not be installed."""
    cluster = profile == "slurm" or snakemake_options.read(profile, ()).cluster
    return planning.request(planning.load_study(study), out, cores, cluster, shard_seconds)


def forecasts(request: Request) -> Iterator[Forecast]:
    planner = request.plan()
    planner.warn()
    for name, sweep in request.study.sweeps.items():
        jobs = [job for job in planner.plan.due() if job.sweep == name]
        shards = [job for job in jobs if job.stage == "shard"]
        segments = request.sizing.surveys[name]
        activity.tell(f"timing a sample of the sweep {name!r}")
        with request.study.errors_in(name):
            scale, row_bytes = _calibrate(sweep, segments) if shards else (1, 0)
        count = sum(job.stop - job.start for job in shards)
        rows = count * workload.rows(segments) / sum(len(segment.ranks) for segment in segments)
        seconds = sum(job.seconds * (scale if job.stage == "shard" else 1) for job in jobs)
        seconds += sum(_START_UP_SECONDS[job.stage] * job.threads for job in jobs)
        disk: float = _SHARD_BYTES * len(shards) + (_FIGURE_BYTES if jobs else 0)
        if not sweep.keys.keep:
            disk += 2 * rows * row_bytes  # in the shards and in the table
        yield Forecast(name, sweep.measure.unit, count, len(shards), seconds, disk)
