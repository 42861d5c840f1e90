"""One sweep as a polars frame, with no folder and no Snakemake."""

import logging
from concurrent.futures.process import BrokenProcessPool
from math import ceil
from pickle import PicklingError
from typing import Any

import polars as pl
from joblib import Parallel, cpu_count, delayed

from nimsweep.batch import Batch
from nimsweep.games import plugins as plugin_files
from nimsweep.games import registry
from nimsweep.inputs import InputError, limits, memory
from nimsweep.inputs.numbers import bounded
from nimsweep.measures.base import Variant
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.feasibility import validate
from nimsweep.pipeline.reduce import selection, verdicts
from nimsweep.pipeline.reduce.reduction import Reduction
from nimsweep.pipeline.stages import shard
from nimsweep.pipeline.store.frames import to_frame, with_numeric_counts
from nimsweep.publish.text import headlines
from nimsweep.study import doubts
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.sweep import Sweep

_PROCESS_SECONDS = 3  # less work than this is done sooner than other processes start
_PARTS_A_CORE = 4  # so that uneven parts even out
_BYTES_A_NUMBER = 3 * 8  # in the batches, in their frames, and in the joined one
Part = tuple[Reduction, list[Batch]]


def _compute_part(sweep: Sweep, variant: Variant, ranks: range) -> Part:
    return shard.compute(sweep, variant, [batch for task in shard.tasks(sweep, ranks) for batch in task])


def _worker_count(sweep: Sweep, segments: list[workload.Segment], cores: int) -> int:
    """Return how many workers to use. Raise `InputError` if the sweep cannot be computed, or its frame not be held."""
    needed = validate(sweep, segments)
    variants = len(sweep.measure.variants())
    if not sweep.keys.keep:
        rows = workload.rows(segments) * variants
        memory.require(int(_BYTES_A_NUMBER * rows * sweep.numbers_per_row()), f"a frame of {rows:,.0f} rows")
    if not sweep.engine.compiled() and workload.seconds(segments) * variants < _PROCESS_SECONDS:
        return 1
    return min(cores, max(1, memory.available() // (needed + 1)))


def _compute(sweep: Sweep, cores: int) -> list[list[Part]]:
    """Return the parts of each variant."""
    surveys = workload.survey_spans(sweep)
    variants = sweep.measure.variants()
    workers = _worker_count(sweep, [segment for survey in surveys for segment in survey], cores)
    count = 1 if workers == 1 else ceil(_PARTS_A_CORE * workers / len(surveys))
    cuts = [ranks for survey in surveys for ranks, _ in workload.cut(survey, count, sweep.engine.ranks_sharing_work())]
    calls = [delayed(_compute_part)(sweep, variant, ranks) for variant in variants for ranks in cuts]
    try:
        done = Parallel(min(workers, len(calls)), backend="threading" if sweep.engine.compiled() else "loky")(calls)
    except (PicklingError, BrokenProcessPool):  # as with a function under functools.cache, which is sent by its name
        logging.getLogger("nimsweep").warning("The game could not be run in other processes, so it gets one core.")
        done = Parallel(1)(calls)
    return [done[start : start + len(cuts)] for start in range(0, len(done), len(cuts))]


def _warn(sweep: Sweep, rows: int, kept: list[Batch], judged: list[verdicts.Verdict]) -> None:
    """Log each check that fails, and each filter that no row meets."""
    log = logging.getLogger("nimsweep")
    for verdict in judged:
        if verdict.failed:
            log.warning(headlines.check_line(verdict.plain()))
    found = doubts.of_the_results(sweep, rows, [verdict.plain() for verdict in judged])
    where = sweep.keys.keep and sweep.keys.keep.where
    if rows and where and not any(len(where.matching(batch)) for batch in kept if batch.size):
        found.append(doubts.no_row_meets(("keep", "where"), where.text))
    for doubt in found:
        log.warning(f"{sweep.name}: {doubt}")


def table(
    *, plugins: plugin_files.Files = (), cores: int | None = None, numeric: bool = False, **keys: Any
) -> pl.DataFrame:
    """Return the table of the sweep with these keys, as a run would store it. A check that fails is logged.

    With `numeric`, exact counts are integers, and not text.

    >>> table(game="subtraction", sets=[[2, 5, 7], [1, 2]])["period"].to_list()
    [22, 3]
    """
    if "groups" in keys:
        raise InputError("groups: a frame holds the rows alone; run a study, or use the frame's own group_by")
    sweep = parse_sweep("table", keys, games=registry.with_plugins(plugin_files.load_all(plugins)))
    for words in doubts.input_notes(sweep):
        logging.getLogger("nimsweep").warning(words)
    batches = [Batch.of([], sweep.schema)]
    judged = []
    rows = 0
    for parts in _compute(sweep, bounded(cores or cpu_count(), 1, limits.CORES, "cores:")):
        total = Reduction.join(sweep, [reduction for reduction, _ in parts])
        kept = [batch for _, some in parts for batch in some]
        if sweep.keys.keeps_top:
            kept = [selection.kept(sweep, total.candidates)]
        elif sweep.keys.keep:
            kept = list(map(selection.Filter(sweep).rows, kept))
        rows += total.rows
        batches += kept
        judged += [total.verdicts] if sweep.keys.keep else [verdicts.judge(batch, sweep.keys.checks) for batch in kept]
    _warn(sweep, rows, batches, verdicts.combine(judged))
    frame = pl.concat(to_frame(batch, sweep.schema) for batch in batches)
    return with_numeric_counts(frame, sweep.schema) if numeric else frame
