"""One sweep as a polars frame, with no folder and no Snakemake."""

from functools import partial
from itertools import product
from math import ceil
from typing import Any

import polars as pl

from nimsweep.api.in_process import Workers, warn
from nimsweep.batch import Batch
from nimsweep.games import plugins as plugin_files
from nimsweep.games import registry
from nimsweep.inputs import InputError, memory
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

_PARTS_A_CORE = 4  # so that uneven parts even out
_BYTES_A_NUMBER = 3 * 8  # in the batches, in their frames, and in the joined one
Part = tuple[Reduction, list[Batch]]


def _compute_part(sweep: Sweep, part: tuple[Variant, range]) -> Part:
    variant, ranks = part
    return shard.compute(sweep, variant, [batch for task in shard.tasks(sweep, ranks) for batch in task])


def _worker_count(sweep: Sweep, segments: list[workload.Segment], workers: Workers) -> int:
    """Return how many workers to use. Raise `InputError` if the sweep cannot be computed, or its frame not be held."""
    needed = validate(sweep, segments)
    variants = len(sweep.measure.variants())
    if not sweep.keys.keep:
        rows = workload.rows(segments) * variants
        memory.require(int(_BYTES_A_NUMBER * rows * sweep.numbers_per_row()), f"a frame of {rows:,.0f} rows")
    return workers.count(workload.seconds(segments) * variants, needed)


def _compute(sweep: Sweep, workers: Workers) -> list[list[Part]]:
    """Return the parts of each variant."""
    surveys = workload.survey_spans(sweep, briefly=True)
    count = _worker_count(sweep, [segment for survey in surveys for segment in survey], workers)
    warn(sweep.engine.notes())
    pieces = 1 if count == 1 else ceil(_PARTS_A_CORE * count / len(surveys))
    step = sweep.engine.ranks_sharing_work()
    cuts = [ranks for survey in surveys for ranks, _ in workload.cut(survey, pieces, step)]
    parts = list(product(sweep.measure.variants(), cuts))
    work = partial(_compute_part, sweep)
    done = list(workers.map(work, lambda: parts, min(count, len(parts)), in_threads=sweep.engine.compiled()))
    return [done[start : start + len(cuts)] for start in range(0, len(done), len(cuts))]


def _warn(sweep: Sweep, rows: int, kept: list[Batch], judged: list[verdicts.Verdict]) -> None:
    """Log each check that fails, and each filter that no row meets."""
    warn(headlines.check_line(verdict.plain()) for verdict in judged if verdict.failed)
    found = doubts.of_the_results(sweep, rows, [verdict.plain() for verdict in judged])
    where = sweep.keys.keep and sweep.keys.keep.where
    if rows and where and not any(len(where.matching(batch)) for batch in kept if batch.size):
        found.append(doubts.no_row_meets(("keep", "where"), where.text))
    warn(f"{sweep.name}: {doubt}" for doubt in found)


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
    warn(doubts.input_notes(sweep))
    batches = [Batch.of([], sweep.schema)]
    judged = []
    rows = 0
    for parts in _compute(sweep, Workers(sweep, cores)):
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
