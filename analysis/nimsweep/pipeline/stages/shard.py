"""Compute one shard: joblib threads take runs of batches, and the results are put together in order."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from joblib import Parallel, delayed

from nimsweep.batch import Batch
from nimsweep.engines import long_search
from nimsweep.engines.base import Progress
from nimsweep.measures.base import Variant
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.jobs import Job
from nimsweep.pipeline.reduce import groups, selection
from nimsweep.pipeline.reduce.reduction import Accumulator, Reduction
from nimsweep.pipeline.reduce.summary import Counts
from nimsweep.pipeline.reduce.verdicts import Verdict
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import SEARCHES, Draft, Folder, Stamp
from nimsweep.pipeline.store.frames import to_batch, to_frame
from nimsweep.pipeline.store.job_results import ShardResult
from nimsweep.study.sweep import Sweep

_CANDIDATES = "notable"  # the file of a shard's candidate rows, as the first release named it
_PART_NUMBERS = 1 << 20  # fewer rows than hold this many numbers do not get a file of their own
_PART_BATCHES = 500  # unless they are spread over this many batches
_BATCHES_HELD = 2  # in a task whose rows wait to be written
_BATCHES_REDUCED = 64  # in a task that keeps few of them


def _frequencies_part(group: int, place: int) -> str:
    return f"frequencies-{group:04}-{place:04}"


def tasks(sweep: Sweep, ranks: range) -> Iterator[list[range]]:
    """Group the batches into runs of about the same short time."""
    # Once glibc has freed a block this large it keeps smaller ones for reuse, and a batch takes no page faults.
    np.empty(31 << 20, np.uint8)
    task: list[range] = []
    spent = 0.0
    most_batches = _BATCHES_REDUCED if sweep.keys.keeps_top else _BATCHES_HELD
    for batch, seconds in workload.batches(workload.survey(sweep, ranks)):
        task.append(batch)
        spent += seconds
        if spent > workload.BATCH_SECONDS or len(task) == most_batches:
            yield task
            task = []
            spent = 0
    if task:
        yield task


def compute(
    sweep: Sweep, variant: Variant, task: list[range], unproved: int = 0, progress: Progress | None = None
) -> tuple[Reduction, list[Batch]]:
    """Return a task's reduction and, without `top`, its rows to store. At least `unproved` such rows precede it."""
    reductions = Accumulator(sweep)
    batches = []
    where = selection.Filter(sweep, unproved) if sweep.keys.keep and not sweep.keys.keeps_top else None
    for ranks in task:
        batch = sweep.compute(variant, ranks, progress)
        reductions.add(Reduction.of(sweep, batch))
        if not sweep.keys.keeps_top:
            batches.append(where.rows(batch) if where else batch)
    return replace(reductions.total(), matched=where.matched if where else 0), batches


def run(
    draft: Draft, sweep: Sweep, job: Job, threads: int, done: Callable[[int], None], progress: Progress | None = None
) -> ShardResult:
    """Compute a shard and write its files. `done` is told the ranks so far, and `progress` a long search's heaps."""
    variant = sweep.measure.variants()[job.variant]
    began = time.process_time()
    enough = _PART_NUMBERS // sweep.numbers_per_row()

    def write(part: str, frame: pl.DataFrame) -> None:
        with draft.writing(f"shards/{job.name}/{part}.parquet") as path:
            frame.write_parquet(path, compression="zstd", compression_level=1, statistics=False)

    def write_rows(start: int, batches: list[Batch]) -> None:
        write(f"rows-{start:020}", to_frame(Batch.join(batches), sweep.schema))

    def work(task: list[range]) -> tuple[range, Reduction, list[Batch]]:
        with long_search.saved_in(draft.folder / SEARCHES):
            reduction, batches = compute(sweep, variant, task, reductions.unproved, progress)
        if sum(batch.size for batch in batches) >= enough:  # written here, as joblib would let results pile up
            write_rows(task[0].start, batches)
            batches = []
        return range(task[0].start, task[-1].stop), reduction, batches

    pool = Parallel(threads, backend="threading", return_as="generator", batch_size=1)
    reductions = Accumulator(sweep)
    start = job.start
    waiting: list[Batch] = []
    for ranks, reduction, batches in pool(map(delayed(work), tasks(sweep, range(job.start, job.stop)))):
        reductions.add(reduction)
        waiting += [batch for batch in batches if batch.size]
        full = len(waiting) >= _PART_BATCHES or sum(batch.size for batch in waiting) >= enough
        if not batches or ranks.stop == job.stop or full:
            if waiting:
                write_rows(start, waiting)
            waiting = []
            start = ranks.stop
        done(ranks.stop - job.start)
    total = reductions.total()
    write(_CANDIDATES, to_frame(total.candidates, sweep.schema))
    write("counts", pl.DataFrame(total.counts._asdict()))
    for number, (name, tally) in enumerate(total.tallies.items()):
        write(f"groups-{number:04}", to_frame(tally.totals, groups.schema(sweep, name)))
        for place, (table, schema) in enumerate(zip(tally.frequencies, groups.frequency_schemas(sweep, name))):
            write(_frequencies_part(number, place), to_frame(table, schema))
    seconds = round(time.process_time() - began, 3)
    return {"rows": total.rows, "unproved": total.unproved, "verdicts": total.verdicts, "seconds": seconds}


class StoredShard(NamedTuple):
    reduction: Reduction
    row_files: list[str]  # in order
    candidates_file: str
    seconds: float


def load(folder: Folder, sweep: Sweep, stamp: Stamp) -> StoredShard:
    """Read back what `run` wrote, but for the rows. The first release had the same files, with other prefixes."""
    files = sorted(stamp.files)
    (counts_file,) = (name for name in files if name.endswith("counts.parquet"))
    (candidates_file,) = (name for name in files if name.endswith(f"{_CANDIDATES}.parquet"))
    group_files = [name for name in files if "/groups-" in name]
    frequency_files = {Path(name).stem: name for name in files if "/frequencies-" in name}
    others = {counts_file, candidates_file, *group_files, *frequency_files.values()}
    row_files = [name for name in files if name not in others]

    def read(name: str) -> pl.DataFrame:
        return table_files.scan(folder, name).collect()

    def read_tally(number: int, group: str) -> groups.Tally:
        tables = [
            to_batch(read(frequency_files[_frequencies_part(number, place)]), schema)
            for place, schema in enumerate(groups.frequency_schemas(sweep, group))
        ]
        return groups.Tally(to_batch(read(group_files[number]), groups.schema(sweep, group)), tables)

    result: ShardResult = stamp.result
    tallied = sweep.keys.groups if sweep.keys.keep else {}
    reduction = Reduction(
        rows=result["rows"],
        unproved=result["unproved"],
        counts=Counts(*(column.to_numpy() for column in read(counts_file))),
        verdicts=[Verdict(*fields) for fields in result["verdicts"]],
        candidates=to_batch(read(candidates_file), sweep.schema, sweep.labels),
        tallies={group: read_tally(number, group) for number, group in enumerate(tallied)},
    )
    return StoredShard(reduction, row_files, candidates_file, result["seconds"])
