"""Merge a sweep's shards into its tables, whose bytes do not depend on how the shards were cut."""

import numpy as np
import polars as pl

from nimsweep.batch import Batch, Schema
from nimsweep.inputs import Json, RunError
from nimsweep.measures.base import Variant
from nimsweep.pipeline.plan import job_keys
from nimsweep.pipeline.plan.jobs import shard_stamp
from nimsweep.pipeline.reduce import groups, selection, summary, verdicts
from nimsweep.pipeline.reduce.reduction import Accumulator, Reduction
from nimsweep.pipeline.stages import checks, group_tables, shard
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import FORMAT, Draft
from nimsweep.pipeline.store.frames import ROW_NUMBER, read_batches, rows_in_a_group, to_frame
from nimsweep.study.sweep import Sweep

_SUMMARY: Schema = {"quantity": "text", "low": "float", "high": "float", "count": "int"}


def summary_table(sweep: Sweep, variant: Variant, counts: summary.Counts) -> pl.DataFrame:
    group, quantities = sweep.measure.group, sweep.measure.quantities
    rows = summary.as_rows(counts, group, quantities, [sweep.schema[name] == "float" for name in quantities])
    choices = sweep.measure.summary_labels(variant)
    frame = to_frame(rows, {group: "int", **_SUMMARY}).with_columns(
        **{k: pl.lit(v, pl.String) for k, v in choices.items()}
    )
    return frame.select(*choices, group, *_SUMMARY)


def records_table(sweep: Sweep, total: Reduction, binned: pl.DataFrame) -> pl.DataFrame:
    """Return the holder of each record, with the number of unproved sets that may beat it."""
    candidates, group, frames = total.candidates, sweep.measure.group, []
    for quantity in sweep.measure.records:
        rows = np.sort(selection.record_rows(candidates, group, [quantity])[0]) if candidates.size else np.zeros(0, int)
        nulls = binned.filter(pl.col("quantity") == quantity, pl.col("low").is_null())
        unproved = dict(nulls.select(group, "count").rows())
        holders = to_frame(candidates.take(rows), sweep.schema).sort(group)
        counts = pl.Series([unproved.get(key, 0) for key in holders[group]], dtype=pl.Int64)
        frames.append(holders.with_columns(record=pl.lit(quantity), unproved=counts))
    return pl.concat(frames)


def _filtered(sweep: Sweep, rows: pl.LazyFrame) -> pl.LazyFrame:
    """Drop the few rows that the shards stored beyond those kept, such as the first unproved ones of each."""
    assert sweep.keys.keep and sweep.keys.keep.where
    names = {"proved", *sweep.keys.keep.where.names} & sweep.schema.keys() or set(sweep.labels)
    batches = read_batches(rows.select(*names), sweep.layout(), names)
    surplus = np.flatnonzero(~np.concatenate(list(map(selection.Filter(sweep).flags, batches))))
    if not len(surplus):
        return rows
    return rows.with_row_index(ROW_NUMBER).remove(pl.col(ROW_NUMBER).is_in(surplus.tolist())).drop(ROW_NUMBER)


def run(draft: Draft, sweep: Sweep, shards: list[list[str]]) -> Json:
    """`shards` has the names of each variant's shards, in order."""
    folder = draft.folder

    def write(part: str, table: pl.LazyFrame) -> None:
        with draft.writing(table_files.table_name(sweep.stem, part)) as path:
            metadata = {"nimsweep.format": str(FORMAT)}
            table.sink_parquet(
                path, compression_level=1, row_group_size=rows_in_a_group(sweep.layout()), metadata=metadata
            )

    totals, summaries, records, files, seconds = [], [], [], [], 0.0
    tables = [to_frame(Batch.of([], sweep.schema), sweep.schema).lazy()]
    for variant, names in zip(sweep.measure.variants(), shards):
        reductions, parts = Accumulator(sweep), []
        for name in names:
            if not (stamp := folder.intact(shard_stamp(name))):
                raise RunError(f"{shard_stamp(name)} or one of its files was damaged during the run")
            reduction, rows = shard.load(folder, sweep, stamp)
            reductions.add(reduction)
            if sweep.keys.keep and not rows:  # all that is kept of this shard is among its candidates
                rows = [name for name in stamp.files if name.endswith(f"{shard.CANDIDATES}.parquet")]
            parts += rows
            seconds += stamp.facts["seconds"]
        totals.append(total := reductions.total())
        summaries.append(summary_table(sweep, variant, total.counts))
        if sweep.measure.records:
            records.append(records_table(sweep, total, summaries[-1]))
        if not sweep.keys.keep:
            files += parts
        elif not sweep.keys.keeps_top:
            tables.append(_filtered(sweep, table_files.scan(folder, *parts)))
        elif total.candidates.size:
            tables.append(to_frame(selection.kept(sweep, total.candidates), sweep.schema).lazy())
    write("", table_files.scan(folder, *files) if files else pl.concat(tables))
    write("summary", pl.concat(summaries).lazy())
    if records:
        write("records", pl.concat(records).lazy())
    table = pl.scan_parquet(
        draft.paths[table_files.table_name(sweep.stem)].absolute(), glob=False, hive_partitioning=False
    )
    facts = {
        "table": f"tables/{sweep.stem}",
        "code": job_keys.code(sweep),
        "rows": sum(total.rows for total in totals),
        "kept": table.select(pl.len()).collect().item(),
        "unproved": sum(total.unproved for total in totals),
        "core_seconds": round(seconds, 2),
        "shards": shards,
    }
    if sweep.measure.only_observes():
        facts["observed"] = True
    if sweep.keys.keep and sweep.keys.checks:
        facts |= checks.store(draft, sweep, verdicts.combine([total.verdicts for total in totals]))
    if sweep.keys.keep and sweep.keys.groups:
        facts |= group_tables.store(draft, sweep, groups.join(sweep, [total.tallies for total in totals]))
    return facts
