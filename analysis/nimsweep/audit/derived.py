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
from nimsweep.pipeline.reduce.reduction import Accumulator, Reduction
from nimsweep.pipeline.reduce.verdicts import Verdict
from nimsweep.pipeline.stages import checks, group_tables, merge
from nimsweep.pipeline.store import csv_export, frames, table_files
from nimsweep.pipeline.store.folder import sha256
from nimsweep.publish.fits import formulas
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import findings, wording
from nimsweep.study.sweep import Sweep

_QUOTING_RELEASES = ("1.0.", "1.1.")  # they took a negative count for text, which a spreadsheet must not run


def of_the_columns(tables: MergedTables) -> Iterator[str]:
    """Check the names, types and ranges of the columns.

    The other checks rely on this one: a kernel would count a value that is out of range outside its bins.
    """
    sweep, found = tables.sweep, tables.rows.collect_schema()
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
    """Compute each from the stored columns, the earlier ones of `let` too."""
    again = Batch(batch.size)
    for name, expression in sweep.keys.let.items():
        again.put(name, *expression.evaluate(batch))
    return frames.to_frame(again, {name: sweep.schema[name] for name in sweep.keys.let})


def _of_let_in(sweep: Sweep, batch: Batch) -> Faults:
    ours = _let_columns(sweep, batch)
    found = frames.to_frame(batch, {name: sweep.schema[name] for name in sweep.keys.let})
    expected = other_machines.nearest(found, ours, partial(_let_columns, sweep, batch))
    if place := first_difference(found, expected):
        number, name = place
        stored_value, value = (frame.row(number, named=True)[name] for frame in (found, expected))
        yield f"{batch.name_of(number)} has {name} {mismatch(stored_value, value, '`let` gives')}"
    elif not found.equals(ours):
        yield other_machines.ALLOWED


def of_let(tables: MergedTables) -> Faults:
    let = tables.sweep.keys.let
    names = {*let, *(name for expression in let.values() for name in expression.names)}
    for batch in frames.read_batches(tables.rows, tables.layout, names) if let else ():
        yield from _of_let_in(tables.sweep, batch)


def reductions(tables: MergedTables) -> list[Reduction]:
    """Return one for each variant, of the rows that are stored."""
    sweep, totals = tables.sweep, []
    for variant in wording.variants(tables.sweep).values():
        parts = Accumulator(sweep)
        for batch in frames.read_batches(tables.rows_of(variant), tables.layout, set(sweep.schema)):
            parts.add(Reduction.of(sweep, batch))
        totals.append(parts.total())
    return totals


def of_the_summary_and_records(tables: MergedTables, facts: Json) -> Faults:
    sweep, totals = tables.sweep, reductions(tables)
    summaries = [merge.summary_table(sweep, v, total.counts) for v, total in zip(sweep.measure.variants(), totals)]
    yield from differences("the summary", tables.summary, pl.concat(summaries), ["quantity"])
    if sweep.measure.records:
        records = pl.concat(merge.records_table(sweep, total, binned) for total, binned in zip(totals, summaries))
        yield from differences("the records", tables.records, records, sweep.labels)
    if facts["unproved"] != (unproved := sum(total.unproved for total in totals)):
        yield f"the manifest has unproved {mismatch(facts['unproved'], unproved, 'the rows give')}"


def _stored_checks(tables: MergedTables) -> pl.DataFrame:
    return table_files.scan(tables.folder, table_files.table_name(tables.sweep.stem, "checks")).collect()


def stored_verdicts(tables: MergedTables) -> list[Verdict]:
    return [Verdict(**row) for row in _stored_checks(tables).to_dicts()] if tables.sweep.keys.checks else []


def _made_again(
    what: str, found: pl.DataFrame, ours: pl.DataFrame, compute: Callable[[], pl.DataFrame], labels: Sequence[str] = ()
) -> Faults:
    """Compare a stored table with `ours`, which `compute` gave from the user's expressions."""
    if faults := list(differences(what, found, other_machines.nearest(found, ours, compute), labels)):
        yield from faults
    elif not found.equals(ours):
        yield other_machines.ALLOWED


def of_the_checks(tables: MergedTables) -> Faults:
    def verdicts() -> pl.DataFrame:
        return checks.as_frame(checks.of_stored_rows(tables.folder, tables.sweep))

    if tables.sweep.keys.checks:
        yield from _made_again("the checks", _stored_checks(tables), verdicts(), verdicts, ["check"])


def _is_regrouped(found: pl.DataFrame, ours: pl.DataFrame, keys: list[str]) -> bool:
    """Return whether two tables have the same rows in all, and the same total of each of these keys over them."""

    def total(table: pl.DataFrame, key: str) -> float:
        return fsum((table[key].abs() * table["count"]).drop_nulls())

    same_totals = all(isclose(total(found, key), total(ours, key), rel_tol=ERROR) for key in keys)
    return same_totals and found["count"].sum() == ours["count"].sum()


def of_the_groups(tables: MergedTables) -> Faults:
    sweep = tables.sweep

    def again(name: str) -> pl.DataFrame:
        return group_tables.as_frame(sweep, name, group_tables.of_stored_rows(tables.folder, sweep)[name])

    for name, tally in group_tables.of_stored_rows(tables.folder, sweep).items() if sweep.keys.groups else ():
        found = tables.of(name).rows.collect()
        ours = group_tables.as_frame(sweep, name, tally)
        inexact = other_machines.inexact_keys(sweep, name)
        if inexact and not found.select(inexact).equals(ours.select(inexact)) and _is_regrouped(found, ours, inexact):
            yield other_machines.ALLOWED._replace(
                doubt=f"the statistics of the group {name}, whose rows last digits decide"
            )
        else:
            yield from _made_again(f"the group {name}", found, ours, partial(again, name))


def _csv_differences(tables: MergedTables, name: str, counts: list[str]) -> list[str]:
    """Another version of polars may write the same float in other digits, so the cells decide, and not the bytes."""
    floats = [pl.col(column).cast(pl.Float64) for column, kind in tables.layout.schema.items() if kind == "float"]
    with tempfile.TemporaryDirectory() as scratch:
        paths = tables.folder / name, Path(scratch, "again.csv")
        csv_export.write_csv(frames.slices(tables.rows, frames.rows_in_a_group(tables.layout)), paths[1], counts)
        if sha256(paths[0]) == sha256(paths[1]):
            return []
        found, expected = (pl.read_csv(p.read_bytes(), infer_schema=False).with_columns(floats) for p in paths)
        return list(differences(name, found, expected))


def _of_one_csv(tables: MergedTables, name: str, release: str) -> Faults:
    faults = _csv_differences(tables, name, frames.count_columns(tables.layout.schema))
    if faults and release.startswith(_QUOTING_RELEASES):
        faults = _csv_differences(tables, name, counts=[])
        if not faults:
            yield Remark(f"{name} has a ' before negative counts, as {release} wrote them; a new run removes it")
    yield from faults


def of_the_csv(tables: MergedTables, intact: set[str], release: str) -> Faults:
    """`release` is the version of nimsweep that wrote them."""
    sweep = tables.sweep
    names = {None: outputs.csv_name(sweep)} | {name: outputs.group_csv_name(sweep, name) for name in sweep.keys.groups}
    for group, name in names.items():
        if name in intact:
            yield from _of_one_csv(tables.of(group), name, release)


def of_the_fits(tables: MergedTables, intact: set[str]) -> Faults:
    if (name := outputs.fit_name(tables.sweep)) in intact:
        found = json.loads((tables.folder / name).read_bytes())
        results = formulas.found(tables)
        expected = json.loads(json.dumps({result.key: result.plain() for result in results}))
        for key in found | expected:
            ours, theirs = found.get(key, {}), expected.get(key, {})
            if ours and theirs and "exceptions" not in ours:  # as the first release wrote it
                theirs.pop("exceptions")
            if ours != theirs:
                yield f"{name} does not have the fit that the rows give for {key}"


def of_the_facts(tables: MergedTables, manifest: Json) -> Faults:
    """Compare the manifest's entry with the stored tables. Its sentences are those of the version that wrote them."""
    sweep, facts = tables.sweep, manifest["sweeps"][tables.sweep.name]
    expected: Json = {
        "checks": [verdict.plain() for verdict in stored_verdicts(tables)],
        "groups": {name: tables.of(name).stored_rows for name in sweep.keys.groups},
        "observed": sweep.measure.only_observes(),
    }
    if manifest["nimsweep"] == version("nimsweep"):
        has_fits = outputs.fit_name(sweep) in manifest["files"]
        fitted = formulas.sentences(formulas.found(tables)) if has_fits else []
        expected |= {"swept": wording.swept(sweep), "findings": findings.sentences(tables) + fitted}
    for key, value in expected.items():
        if (facts.get(key) or None) != (value or None):
            yield f"`{key}` in the manifest is not what the tables give"
