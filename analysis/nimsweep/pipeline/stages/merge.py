"""Merge a sweep's shards into its tables, whose bytes do not depend on how the shards were cut."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from nimsweep.batch import Batch, Schema
from nimsweep.inputs import RunError
from nimsweep.measures.base import Variant
from nimsweep.pipeline.plan import job_keys
from nimsweep.pipeline.plan.jobs import shard_stamp
from nimsweep.pipeline.reduce import groups, selection, summary, verdicts
from nimsweep.pipeline.reduce.reduction import Accumulator, Reduction
from nimsweep.pipeline.stages import checks, group_tables, shard
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.pipeline.store.frames import ROW_NUMBER, read_batches, rows_in_a_group, to_frame
from nimsweep.pipeline.store.job_results import MergeResult
from nimsweep.study.sweep import Sweep

_SUMMARY: Schema = {"quantity": "text", "low": "float", "high": "float", "count": "int"}


def summary_table(sweep: Sweep, variant: Variant, counts: summary.Counts) -> pl.DataFrame:
    group = sweep.measure.group
    quantities = sweep.measure.quantities
    rows = summary.as_rows(counts, group, quantities, [sweep.schema[name] == "float" for name in quantities])
    choices = sweep.measure.summary_labels(variant)
    frame = to_frame(rows, {group: "int", **_SUMMARY}).with_columns(
        **{k: pl.lit(v, pl.String) for k, v in choices.items()}
    )
    return frame.select(*choices, group, *_SUMMARY)


def _records_table(sweep: Sweep, total: Reduction, binned: pl.DataFrame) -> pl.DataFrame:
    """Return the holder of each record, with the number of unproved sets that may beat it."""
    candidates = total.candidates
    group = sweep.measure.group
    frames = []
    for quantity in sweep.measure.records:
        rows = np.sort(selection.record_rows(candidates, group, [quantity])[0]) if candidates.size else np.zeros(0, int)
        nulls = binned.filter(pl.col("quantity") == quantity, pl.col("low").is_null())
        unproved = dict(nulls.select(group, "count").rows())
        holders = to_frame(candidates.take(rows), sweep.schema).sort(group)
        counts = pl.Series([unproved.get(key, 0) for key in holders[group]], dtype=pl.Int64)
        frames.append(holders.with_columns(record=pl.lit(quantity), unproved=counts))
    return pl.concat(frames)


def summary_and_records(sweep: Sweep, totals: list[Reduction]) -> dict[str, pl.DataFrame]:
    """Return the table "summary" and, if the measure has any, "records", from the reduction of each variant."""
    summaries = [summary_table(sweep, v, total.counts) for v, total in zip(sweep.measure.variants(), totals)]
    tables = {"summary": pl.concat(summaries)}
    if sweep.measure.records:
        tables["records"] = pl.concat(_records_table(sweep, total, binned) for total, binned in zip(totals, summaries))
    return tables


def _without_surplus(sweep: Sweep, rows: pl.LazyFrame) -> pl.LazyFrame:
    """Drop the few rows that the shards stored beyond those kept, such as the first unproved ones of each."""
    assert sweep.keys.keep and sweep.keys.keep.where
    names = {"proved", *sweep.keys.keep.where.names} & sweep.schema.keys() or set(sweep.labels)
    batches = read_batches(rows.select(*names), sweep.layout(), names)
    surplus = np.flatnonzero(~np.concatenate(list(map(selection.Filter(sweep).flags, batches))))
    if not len(surplus):
        return rows
    return rows.with_row_index(ROW_NUMBER).remove(pl.col(ROW_NUMBER).is_in(surplus.tolist())).drop(ROW_NUMBER)


class _Joined(NamedTuple):
    """The shards of one variant, put together."""

    total: Reduction
    row_files: list[str]
    seconds: float


def _join(folder: Folder, sweep: Sweep, shards: list[str]) -> _Joined:
    reductions = Accumulator(sweep)
    row_files = []
    seconds = 0.0
    for name in shards:
        stamp = folder.intact(shard_stamp(name))
        if not stamp:
            raise RunError(f"{shard_stamp(name)} or one of its files was damaged during the run")
        stored = shard.load(folder, sweep, stamp)
        reductions.add(stored.reduction)
        row_files += stored.row_files
        if sweep.keys.keep and not stored.row_files:  # all that is kept of this shard is among its candidates
            row_files.append(stored.candidates_file)
        seconds += stored.seconds
    return _Joined(reductions.total(), row_files, seconds)


def _no_rows(sweep: Sweep) -> pl.LazyFrame:
    return to_frame(Batch.of([], sweep.schema), sweep.schema).lazy()


def _every_row(folder: Folder, sweep: Sweep, variants: list[_Joined]) -> pl.LazyFrame:
    """Return the table of a sweep without `keep`."""
    files = [name for variant in variants for name in variant.row_files]
    return table_files.scan(folder, *files) if files else _no_rows(sweep)


def _matching_rows(folder: Folder, sweep: Sweep, variants: list[_Joined]) -> pl.LazyFrame:
    """Return the table of a sweep whose `keep` has only a `where`."""
    parts = [_without_surplus(sweep, table_files.scan(folder, *variant.row_files)) for variant in variants]
    return pl.concat([_no_rows(sweep), *parts])


def _top_rows(sweep: Sweep, variants: list[_Joined]) -> pl.LazyFrame:
    """Return the table of a sweep whose `keep` has a `top`."""
    kept = [selection.kept(sweep, variant.total.candidates) for variant in variants if variant.total.candidates.size]
    return pl.concat([_no_rows(sweep), *(to_frame(rows, sweep.schema).lazy() for rows in kept)])


def _write(draft: Draft, sweep: Sweep, table: pl.LazyFrame, part: str = "") -> Path:
    """Write one of the sweep's tables, and return where it waits to be committed."""
    with draft.writing(table_files.table_name(sweep.stem, part)) as path:
        table.sink_parquet(
            path, compression_level=1, row_group_size=rows_in_a_group(sweep.layout()), metadata=table_files.METADATA
        )
    return path


def run(draft: Draft, sweep: Sweep, shards: list[list[str]]) -> MergeResult:
    """Write the table, the summary and the records. `shards` has the names of each variant's shards, in order."""
    variants = [_join(draft.folder, sweep, names) for names in shards]
    totals = [variant.total for variant in variants]
    if not sweep.keys.keep:
        table = _every_row(draft.folder, sweep, variants)
    elif sweep.keys.keeps_top:
        table = _top_rows(sweep, variants)
    else:
        table = _matching_rows(draft.folder, sweep, variants)
    path = _write(draft, sweep, table)
    for part, frame in summary_and_records(sweep, totals).items():
        _write(draft, sweep, frame.lazy(), part)

    written = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
    result: MergeResult = {
        "table": f"tables/{sweep.stem}",
        "code": job_keys.code(sweep),
        "rows": sum(total.rows for total in totals),
        "kept": written.select(pl.len()).collect().item(),
        "unproved": sum(total.unproved for total in totals),
        "core_seconds": round(sum(variant.seconds for variant in variants), 2),
        "shards": shards,
    }
    if sweep.measure.only_observes():
        result["observed"] = True
    # Under `keep` most rows are gone, so the shards have tested the checks and tallied the groups.
    if sweep.keys.keep and sweep.keys.checks:
        judged = verdicts.combine([total.verdicts for total in totals])
        result["checks"] = checks.store(draft, sweep, judged)["checks"]
    if sweep.keys.keep and sweep.keys.groups:
        tallies = groups.join(sweep, [total.tallies for total in totals])
        result["groups"] = group_tables.store(draft, sweep, tallies)["groups"]
    return result
