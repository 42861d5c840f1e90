"""How long a shard should take, and the threads and memory of each job. No result depends on these."""

from typing import NamedTuple

from nimsweep.inputs import InputError, limits, memory
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.feasibility import validate
from nimsweep.pipeline.plan.jobs import Job
from nimsweep.study.model import Study
from nimsweep.study.sweep import Sweep

LOCAL_SECONDS, CLUSTER_SECONDS = 15, 1800
MOST_THREADS = 4  # beyond a few, threads queue for the interpreter between kernels
THREADED_SECONDS = 0.01  # for a batch
NUMBERS_WRITTEN_A_SECOND = 3e7
CLUSTER_THREAD_BYTES = 8 * 10**9  # for all the threads of a job; a larger request waits long in a queue
# A job that outgrows its request is killed on a cluster, and a second Snakemake runs beside it there.
CLUSTER_MARGIN_MB = 1500
_PYTHON_MB = 100  # of a shard
_BATCH_MB = 250  # of each of its threads
_MATCHED_ROWS_MB = 2500  # for as many rows as a `keep` may match
_PUBLISHING_MB_A_SECOND = 100  # of the time that writing the table takes
_SHARDS_MARGIN = 1.25  # for the cuts at the ends of spans and variants


class Machine(NamedTuple):
    cores: int
    cluster: bool = False
    shard_seconds: float | None = None  # as the user asked


class Sizing:
    """Estimates the work of a study on one machine. It raises `InputError` if the study cannot be run."""

    def __init__(self, study: Study, machine: Machine) -> None:
        self.machine = machine
        self.surveys: dict[str, list[workload.Segment]] = {}
        self._bytes_needed: dict[str, int] = {}  # for one thread of each sweep
        for name, sweep in study.sweeps.items():
            with study.errors_in(name), memory.planning(machine.cluster):
                self.surveys[name] = [segment for survey in workload.survey_spans(sweep) for segment in survey]
                self._bytes_needed[name] = validate(sweep, self.surveys[name])
        self.shard_seconds = self._shard_seconds(study)

    def shard_threads(self, sweep: Sweep) -> int:
        """Return the threads of one shard. Several pay only where batches stay long in compiled code."""
        survey = self.surveys[sweep.name]
        batch_seconds = min(workload.batch_seconds(survey), workload.seconds(survey))
        if not sweep.engine.compiled() or batch_seconds < THREADED_SECONDS:
            return 1
        room = CLUSTER_THREAD_BYTES if self.machine.cluster else memory.available() // 2
        return max(1, min(self.machine.cores, MOST_THREADS, room // (self._bytes_needed[sweep.name] + 1)))

    def parallel_shards(self, sweep: Sweep) -> int:
        return 1 if self.machine.cluster else max(1, self.machine.cores // self.shard_threads(sweep))

    def _shard_seconds(self, study: Study) -> float:
        """Return how long a shard should take: what the user asked, or else what suits the machine."""
        work = {
            name: workload.seconds(self.surveys[name]) * len(sweep.measure.variants())
            for name, sweep in study.sweeps.items()
        }
        end_to_end = sum(work[name] / self.shard_threads(sweep) for name, sweep in study.sweeps.items())
        shortest = _SHARDS_MARGIN * end_to_end / limits.SHARDS
        if asked := self.machine.shard_seconds:
            if asked < shortest:
                raise InputError(f"that makes more than {limits.SHARDS:,} shards; raise --shard-seconds")
            return asked
        if shortest > limits.DAY:
            years = f"{sum(work.values()) / 365 / limits.DAY:.2g} years of one core"
            raise InputError(f"this study is about {years}, more than {limits.SHARDS:,} shards of a day; ask for less")
        fills_the_machine = max(2, sum(work.values()) / self.machine.cores * 1.1)
        return max(shortest, CLUSTER_SECONDS if self.machine.cluster else min(LOCAL_SECONDS, fills_the_machine))

    def set_resources(self, job: Job, sweep: Sweep) -> None:
        if job.stage == "shard":
            job.threads = min(self.shard_threads(sweep), job.stop - job.start) if job.seconds > 1 else 1
            job.memory_mb = _PYTHON_MB + job.threads * (_BATCH_MB + self._bytes_needed[sweep.name] // 10**6)
        elif sweep.keys.keep:
            if sweep.keys.keep.where:
                job.memory_mb = _MATCHED_ROWS_MB
        else:
            rows = workload.rows(self.surveys[sweep.name]) * len(sweep.measure.variants())
            job.seconds = rows * sweep.numbers_per_row() / NUMBERS_WRITTEN_A_SECOND
            if job.stage == "merge" and job.seconds > 1:
                job.threads = min(self.machine.cores, MOST_THREADS)
            if job.stage == "publish":
                job.memory_mb += int(_PUBLISHING_MB_A_SECOND * job.seconds)
        if self.machine.cluster:
            job.memory_mb += CLUSTER_MARGIN_MB
