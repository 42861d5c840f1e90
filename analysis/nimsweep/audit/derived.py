"""What is made from the stored rows is made again: `let`, the summary, records, checks, groups, fits and CSV."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from math import fsum, isclose
from pathlib import Path

import polars as pl

from nimsweep.audit import other_machines
from nimsweep.audit.faults import Faults, Remark, differences, first_difference, mismatch
from nimsweep.batch import Batch
from nimsweep.expressions.last_digits import ERROR
from nimsweep.inputs import Json
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.reduce import groups
from nimsweep.pipeline.reduce.reduction import Accumulator, Reduction
from nimsweep.pipeline.reduce.verdicts import Verdict
from nimsweep.pipeline.stages import checks, group_tables, merge
from nimsweep.pipeline.store import csv_export, frames, table_files
from nimsweep.pipeline.store.folder import sha256
from nimsweep.pipeline.store.job_results import Manifest, SweepEntry
from nimsweep.publish.fits import conjectures, formulas
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import findings, wording
from nimsweep.study.sweep import Sweep

_QUOTING_RELEASES = ("1.0.", "1.1.")  # they took a negative count for text, which a spreadsheet must not run


def check_columns(tables: MergedTables) -> Iterator[str]:
    """Check the names, types and ranges of the columns.

    The other checks rely on this one: a kernel would count a value that is out of range outside its bins.
    """
    sweep = tables.sweep
    found = tables.rows.collect_schema()
    for name, kind in sweep.schema.items():
        if name not in found:
            yield f"the table lacks the column {name}"
        elif found[name] != frames.TYPES[kind]:
            yield f"the column {name} of the table has the type {found[name]}"
        elif name in (*sweep.measure.quantities, sweep.measure.group):
            in_range = pl.col(name).is_between(0, 1) if kind == "float" else pl.col(name) >= 0
            if not tables.rows.select(in_range.all()).collect(engine="streaming").item():
                yield f"the column {name} of the table has a value that it cannot have"
    yield from (f"the table has a column {name}, which the study has not" for name in found if name not in sweep.schema)


def _let_columns(sweep: Sweep, batch: Batch) -> pl.DataFrame:
    """Compute each column of `let` from the stored columns, those of `let` among them."""
    again = Batch(batch.size)
    for name, expression in sweep.keys.let.items():
        again.put(name, *expression.evaluate(batch))
    return frames.to_frame(again, {name: sweep.schema[name] for name in sweep.keys.let})


def _check_let_in(sweep: Sweep, batch: Batch) -> Faults:
    ours = _let_columns(sweep, batch)
    found = frames.to_frame(batch, {name: sweep.schema[name] for name in sweep.keys.let})
    expected = other_machines.nearest(found, ours, partial(_let_columns, sweep, batch))
    if place := first_difference(found, expected):
        number, name = place
        stored_value, value = (frame.row(number, named=True)[name] for frame in (found, expected))
        yield f"{batch.name_of(number)} has {name} {mismatch(stored_value, value, '`let` gives')}"
    elif not found.equals(ours):
        yield other_machines.LAST_DIGITS_DIFFER


def check_let(tables: MergedTables) -> Faults:
    """Compute the columns of `let` again."""
    let = tables.sweep.keys.let
    if not let:
        return
    names = {*let, *(name for expression in let.values() for name in expression.names)}
    for batch in frames.read_batches(tables.rows, tables.layout, names):
        yield from _check_let_in(tables.sweep, batch)


def _reductions(tables: MergedTables) -> list[Reduction]:
    """Return the reduction of each variant's stored rows."""
    sweep = tables.sweep
    totals = []
    for variant in wording.variants(tables.sweep).values():
        parts = Accumulator(sweep)
        for batch in frames.read_batches(tables.rows_of(variant), tables.layout, set(sweep.schema)):
            parts.add(Reduction.of(sweep, batch))
        totals.append(parts.total())
    return totals


def check_summary_and_records(tables: MergedTables, entry: SweepEntry) -> Faults:
    sweep = tables.sweep
    totals = _reductions(tables)
    again = merge.summary_and_records(sweep, totals)
    yield from differences("the summary", tables.summary, again["summary"], ["quantity"])
    if sweep.measure.records:
        yield from differences("the records", tables.records, again["records"], sweep.labels)
    if entry["unproved"] != (unproved := sum(total.unproved for total in totals)):
        yield f"the manifest has unproved {mismatch(entry['unproved'], unproved, 'the rows give')}"


def _stored_checks(tables: MergedTables) -> pl.DataFrame:
    return table_files.scan(tables.folder, table_files.table_name(tables.sweep.stem, "checks")).collect()


def stored_verdicts(tables: MergedTables) -> list[Verdict]:
    return [Verdict(**row) for row in _stored_checks(tables).to_dicts()] if tables.sweep.keys.checks else []


def _compare(
    what: str, found: pl.DataFrame, ours: pl.DataFrame, compute: Callable[[], pl.DataFrame], labels: Sequence[str] = ()
) -> Faults:
    """Compare a stored table with `ours`, which `compute` gave from the user's expressions."""
    if faults := list(differences(what, found, other_machines.nearest(found, ours, compute), labels)):
        yield from faults
    elif not found.equals(ours):
        yield other_machines.LAST_DIGITS_DIFFER


def check_verdicts(tables: MergedTables) -> Faults:
    def verdicts() -> pl.DataFrame:
        return checks.as_frame(checks.of_stored_rows(tables.folder, tables.sweep))

    if tables.sweep.keys.checks:
        yield from _compare("the checks", _stored_checks(tables), verdicts(), verdicts, ["check"])


def _is_regrouped(found: pl.DataFrame, ours: pl.DataFrame, keys: list[str]) -> bool:
    """Return whether two tables have the same rows in all, and the same total of each of these keys over them."""

    def total(table: pl.DataFrame, key: str) -> float:
        return fsum((table[key].abs() * table["count"]).drop_nulls())

    same_totals = all(isclose(total(found, key), total(ours, key), rel_tol=ERROR) for key in keys)
    return same_totals and found["count"].sum() == ours["count"].sum()


def check_groups(tables: MergedTables) -> Faults:
    sweep = tables.sweep
    if not sweep.keys.groups:
        return

    def again(name: str) -> pl.DataFrame:
        return group_tables.as_frame(sweep, name, group_tables.of_stored_rows(tables.folder, sweep)[name])

    for name, tally in group_tables.of_stored_rows(tables.folder, sweep).items():
        found = tables.of(name).rows.collect()
        ours = group_tables.as_frame(sweep, name, tally)
        inexact = other_machines.inexact_keys(sweep, name)
        if inexact and not found.select(inexact).equals(ours.select(inexact)) and _is_regrouped(found, ours, inexact):
            yield other_machines.LAST_DIGITS_DIFFER._replace(
                doubt=f"the statistics of the group {name}, whose rows last digits decide"
            )
        else:
            yield from _compare(f"the group {name}", found, ours, partial(again, name))
        left_out = table_files.rows_left_out(tables.folder, sweep.stem, name)
        if found.equals(ours) and left_out != groups.rows_left_out(sweep, name, tally):
            yield f"the group {name} miscounts the rows that its statistics leave out"


def _csv_differences(tables: MergedTables, name: str, counts: list[str]) -> list[str]:
    """Compare a CSV with its table, cell by cell, as another polars may write the same float in other digits."""
    floats = [pl.col(column).cast(pl.Float64) for column, kind in tables.layout.schema.items() if kind == "float"]
    with tempfile.TemporaryDirectory() as scratch:
        stored = tables.folder / name
        again = Path(scratch, "again.csv")
        csv_export.write_csv(frames.slices(tables.rows, frames.rows_in_a_group(tables.layout)), again, counts)
        if sha256(stored) == sha256(again):
            return []
        found, expected = (
            pl.read_csv(p.read_bytes(), infer_schema=False).with_columns(floats) for p in (stored, again)
        )
        return list(differences(name, found, expected))


def _check_one_csv(tables: MergedTables, name: str, release: str) -> Faults:
    faults = _csv_differences(tables, name, frames.count_columns(tables.layout.schema))
    if faults and release.startswith(_QUOTING_RELEASES):
        faults = _csv_differences(tables, name, counts=[])
        if not faults:
            yield Remark(f"{name} has a ' before negative counts, as {release} wrote them; a new run removes it")
    yield from faults


def check_csv(tables: MergedTables, intact: set[str], release: str) -> Faults:
    """Write each intact CSV again, and compare. `release` is the version of nimsweep that wrote them."""
    sweep = tables.sweep
    names = {None: outputs.csv_name(sweep)} | {name: outputs.group_csv_name(sweep, name) for name in sweep.keys.groups}
    for group, name in names.items():
        if name in intact:
            yield from _check_one_csv(tables.of(group), name, release)


def check_fits(tables: MergedTables, intact: set[str]) -> Faults:
    if (name := outputs.fit_name(tables.sweep)) in intact:
        found = json.loads((tables.folder / name).read_bytes())
        results = formulas.found(tables)
        expected = json.loads(json.dumps({result.key: result.plain() for result in results}))
        for key in found | expected:
            stored, again = found.get(key, {}), expected.get(key, {})
            if stored and again and "exceptions" not in stored:  # as the first release wrote it
                again.pop("exceptions")
            if stored != again:
                yield f"{name} does not have the fit that the rows give for {key}"


def check_manifest_entry(tables: MergedTables, manifest: Manifest) -> Faults:
    """Compare the manifest's entry with the stored tables. Its sentences are those of the version that wrote them."""
    sweep = tables.sweep
    entry = manifest["sweeps"][tables.sweep.name]
    expected: Json = {
        "checks": [verdict.plain() for verdict in stored_verdicts(tables)],
        "groups": {name: tables.of(name).stored_rows for name in sweep.keys.groups},
        "observed": sweep.measure.only_observes(),
    }
    if manifest["nimsweep"] == version("nimsweep"):
        has_fits = outputs.fit_name(sweep) in manifest["files"]
        fitted = conjectures.sentences(formulas.found(tables)) if has_fits else []
        expected |= {"swept": wording.swept(sweep), "findings": findings.sentences(tables) + fitted}
    for key, value in expected.items():
        if (entry.get(key) or None) != (value or None):
            yield f"`{key}` in the manifest is not what the tables give"
