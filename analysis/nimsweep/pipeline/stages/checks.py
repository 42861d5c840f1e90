"""Test a sweep's checks on its merged table, and store the verdicts."""

import polars as pl

from nimsweep.pipeline.reduce import verdicts
from nimsweep.pipeline.reduce.verdicts import Verdict
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.pipeline.store.frames import read_batches
from nimsweep.pipeline.store.job_results import CheckResult
from nimsweep.study.sweep import Sweep

_SCHEMA = dict(zip(Verdict._fields, (pl.String, pl.Int64, pl.Int64, pl.Int64, pl.List(pl.String), pl.String, pl.Int64)))


def as_frame(judged: list[Verdict]) -> pl.DataFrame:
    frame = pl.DataFrame(judged, _SCHEMA, orient="row")  # type: ignore[arg-type]
    return frame if any(verdict.given for verdict in judged) else frame.drop("given", "given_undecided")


def store(draft: Draft, sweep: Sweep, judged: list[Verdict]) -> CheckResult:
    with draft.writing(table_files.table_name(sweep.stem, "checks")) as path:
        as_frame(judged).write_parquet(path)
    return {"checks": [verdict.plain() for verdict in judged]}


def of_stored_rows(folder: Folder, sweep: Sweep) -> list[Verdict]:
    names = {name for check in sweep.keys.checks.values() for name in check.names}
    batches = read_batches(table_files.scan(folder, table_files.table_name(sweep.stem)), sweep.layout(), names)
    return verdicts.combine([verdicts.judge(batch, sweep.keys.checks) for batch in batches])


def run(draft: Draft, sweep: Sweep) -> CheckResult:
    return store(draft, sweep, of_stored_rows(draft.folder, sweep))
