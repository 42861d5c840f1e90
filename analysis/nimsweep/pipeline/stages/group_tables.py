"""Store the tables of a sweep's `groups`. Without `keep` they are made from its merged table."""

import polars as pl

from nimsweep.pipeline.reduce import groups
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.pipeline.store.frames import read_batches, to_frame
from nimsweep.pipeline.store.job_results import GroupResult
from nimsweep.study.sweep import Sweep


def as_frame(sweep: Sweep, name: str, tally: groups.Tally) -> pl.DataFrame:
    return to_frame(groups.table(sweep, name, tally), sweep.layout(name).schema).rechunk()


def store(draft: Draft, sweep: Sweep, tallies: groups.Tallies) -> GroupResult:
    for name, tally in tallies.items():
        frame = as_frame(sweep, name, tally)
        with draft.writing(table_files.group_name(sweep.stem, name)) as path:
            frame.write_parquet(path, metadata=table_files.group_metadata(groups.rows_left_out(sweep, name, tally)))
    return {"groups": {name: tally.totals.size for name, tally in tallies.items()}}


def of_stored_rows(folder: Folder, sweep: Sweep) -> groups.Tallies:
    names = set(sweep.measure.varied()).union(*(groups.columns_read(sweep, name) for name in sweep.keys.groups))
    table = table_files.scan(folder, table_files.table_name(sweep.stem))
    return groups.tally_all(sweep, read_batches(table, sweep.layout(), names))


def run(draft: Draft, sweep: Sweep) -> GroupResult:
    return store(draft, sweep, of_stored_rows(draft.folder, sweep))
