"""Check that the counts, the summary, the records and the kept rows agree, where `keep` has dropped the other rows."""

from collections.abc import Sequence
from math import isclose

import numpy as np
import polars as pl

from nimsweep.audit import derived, kept_statistics, other_machines
from nimsweep.audit.faults import Faults
from nimsweep.batch import Row, describe
from nimsweep.expressions.last_digits import ERROR
from nimsweep.inputs import limits, plural
from nimsweep.kernels import bins
from nimsweep.measures.base import Variant
from nimsweep.pipeline.reduce import selection, summary
from nimsweep.pipeline.stages import checks, group_tables, merge
from nimsweep.pipeline.store import frames
from nimsweep.pipeline.store.job_results import SweepEntry
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.study.keys import Group
from nimsweep.study.sweep import Sweep


def _summary_of(sweep: Sweep, variant: Variant, rows: pl.DataFrame) -> pl.DataFrame:
    measure = sweep.measure
    batch = frames.to_batch(rows.select({*measure.quantities, measure.group} & set(rows.columns)), sweep.schema)
    return merge.summary_table(sweep, variant, summary.count(batch, measure.group, measure.quantities))


def _best_bins(binned: pl.DataFrame, by: str, per: Sequence[str], top: int) -> pl.DataFrame:
    """Return how many of the `top` rows of each group lie in each bin."""
    known = binned.filter(quantity=by.removeprefix("-")).drop_nulls("low")
    counts = known.group_by("quantity", *per, "low").agg(pl.sum("count"))
    better = pl.col("count").cum_sum().over("quantity", *per) - pl.col("count")
    ranked = counts.sort("quantity", *per, "low", descending=not by.startswith("-"))
    return ranked.with_columns(count=(top - better).clip(0, pl.col("count"))).filter(pl.col("count") > 0)


def _chosen(sweep: Sweep, rows: pl.DataFrame) -> int:
    """Return how many of these rows `keep` asks for."""
    batch = frames.to_batch(rows, sweep.schema, sweep.labels)
    return (selection.kept(sweep, batch) if sweep.keys.keeps_top else selection.Filter(sweep).rows(batch)).size


def _unproved(sweep: Sweep, binned: pl.DataFrame) -> int:
    return int(binned.filter(pl.col("low").is_null(), quantity=sweep.measure.quantities[0])["count"].sum())


def _check_choice(sweep: Sweep, variant: Variant, rows: pl.DataFrame, binned: pl.DataFrame) -> Faults:
    """Check that the summary counts the kept rows, and that `keep` asks for just these, as far as that shows."""
    keep = sweep.keys.keep
    measure = sweep.measure
    assert keep
    among_kept = _summary_of(sweep, variant, rows)
    bin_names = [measure.group, "quantity", "low"]
    beside = among_kept.join(binned, bin_names, "left", nulls_equal=True, suffix=" in all")
    if (beside["count"] > beside["count in all"].fill_null(0)).any():
        yield "the summary does not count every kept row"
    if _chosen(sweep, rows) < len(rows):
        yield "the table has rows that `keep` does not ask for"
    unproved = min(_unproved(sweep, binned), limits.UNPROVED_ROWS)
    if not measure.only_observes() and _unproved(sweep, among_kept) < unproved:
        yield "the table lacks some of the first unproved rows, which `keep` always stores"
    per = keep.per or ()
    if keep.top and not keep.where and set(per) <= {measure.group}:
        for by in keep.by or ():
            if not _best_bins(among_kept, by, per, keep.top).equals(_best_bins(binned, by, per, keep.top)):
                yield f"the table lacks some of the top rows by {by} that the summary counts"


def _check_unkept_holders(sweep: Sweep, rows: pl.DataFrame, records: pl.DataFrame) -> Faults:
    """Check that `keep` asks for no record holder that the table lacks. No other dropped row is known."""
    others = records.select(rows.columns).join(rows, sweep.labels, "anti", nulls_equal=True, maintain_order="left")
    batch = frames.to_batch(pl.concat([rows, others]), sweep.schema, sweep.labels)
    if sweep.keys.keeps_top:  # the others come last, and so lose every tie
        wanted = np.concatenate(selection.kept_rows(sweep, batch))
    else:
        wanted = np.flatnonzero(selection.Filter(sweep).flags(batch))
    for number in wanted[wanted >= len(rows)][:1]:
        yield f"the table lacks {batch.name_of(number)}, which holds a record, and which `keep` asks for"


def _check_records(
    sweep: Sweep, variant: Variant, rows: pl.DataFrame, binned: pl.DataFrame, records: pl.DataFrame
) -> Faults:
    """Check that each group has a holder, in the summary's highest bin, and that no stored row beats it."""
    group = sweep.measure.group
    stored = pl.concat([rows, records.select(rows.columns)])
    for quantity in sweep.measure.records:
        holders = records.filter(record=quantity)
        best = _best_bins(_summary_of(sweep, variant, holders), quantity, [group], 2)
        if not best.equals(_best_bins(binned, quantity, [group], 1)):
            yield f"the records of {quantity} are not in the highest bins of the summary"
        unproved = dict(binned.filter(pl.col("low").is_null(), quantity=quantity).select(group, "count").rows())
        largest = dict(stored.group_by(group).agg(pl.max(quantity)).rows())
        for holder in holders.to_dicts():
            if holder[quantity] != largest[holder[group]]:
                yield f"{describe(holder, sweep.labels)} has the record of {quantity}, but a stored row beats it"
            if holder["unproved"] != unproved.get(holder[group], 0):
                yield f"the record of {describe(holder, sweep.labels)} and the summary count other unproved rows"


def _check_labels(tables: MergedTables) -> Faults:
    """Check that the tables have only the study's variants, its records and the fixed bins."""
    measure = tables.sweep.measure
    variants = tables.sweep.measure.variants()
    stored = [tables.rows.select(*variants[0]).collect(), tables.summary]
    if measure.records:
        stored.append(tables.records)
        yield from (f"there is a record of {name}" for name in set(tables.records["record"]) - set(measure.records))
    for key in variants[0]:
        if {choice for table in stored for choice in table[key].unique()} - {variant[key] for variant in variants}:
            yield f"a table has another {key} than the study"
    for quantity in measure.quantities:
        found = tables.summary.filter(quantity=quantity).drop_nulls("low").select("low", "high").unique()
        if not set(found.rows()) <= set(zip(*bins.edges(tables.sweep.schema[quantity] == "float"))):
            yield f"the summary of {quantity} has a bin that is not one of the fixed ones"


def check_summary_and_records(tables: MergedTables, entry: SweepEntry) -> Faults:
    sweep = tables.sweep
    measure = tables.sweep.measure
    yield from _check_labels(tables)
    for quantity in measure.quantities:
        if tables.summary.filter(quantity=quantity)["count"].sum() != entry["rows"]:
            yield f"the summary of {quantity} does not count the manifest's {plural(entry['rows'], 'row')}"
    if entry["unproved"] != (entry["rows"] if measure.only_observes() else _unproved(sweep, tables.summary)):
        yield "the manifest and the summary count other unproved rows"
    for variant, choices in zip(measure.variants(), wording.variants(tables.sweep).values()):
        rows = tables.rows.filter(True, **choices).collect()
        binned = tables.summary.filter(True, **choices)
        yield from _check_choice(sweep, variant, rows, binned)
        if measure.records and len(binned):
            records = tables.records.filter(True, **choices)
            yield from _check_records(sweep, variant, rows, binned, records)
            yield from _check_unkept_holders(sweep, rows, records)


def check_verdicts(tables: MergedTables, entry: SweepEntry) -> Faults:
    """Check that a verdict counts at least what the kept rows show, and at most what all the others could add."""
    verdicts = derived.stored_verdicts(tables)
    gone = entry["rows"] - entry["kept"]
    if [verdict.check for verdict in verdicts] != list(tables.sweep.keys.checks):
        yield "the checks are not those of the study"
    if not verdicts:
        return
    for verdict, among_kept in zip(verdicts, checks.of_stored_rows(tables.folder, tables.sweep)):
        tested = verdict.tested - among_kept.tested
        failed = verdict.failed - among_kept.failed
        undecided = verdict.undecided - among_kept.undecided
        fits = min(failed, undecided) >= 0 and failed + undecided <= tested <= gone
        if not fits or (tested < gone and not verdict.given) or bool(verdict.failed) != bool(verdict.counterexamples):
            yield f"the verdict on {verdict.check} does not fit the kept rows, or the number of all"


def _covers(group: Group, of_all: Row, of_kept: Row) -> bool:
    """Return whether the count and the statistics of all a group's rows can be squared with those of its kept rows."""
    for statistic in group.statistics():
        function, name = statistic.function, statistic.name
        if statistic.needs_frequencies and not kept_statistics.fits_the_kept_rows(statistic, of_all, of_kept):
            return False
        if function in ("min", "max") and of_kept[name] is not None:
            extreme = min if function == "min" else max
            if of_all[name] is None:
                return False
            reached = extreme(of_all[name], of_kept[name])
            is_near = isinstance(reached, float) and isclose(reached, of_all[name], rel_tol=ERROR)
            if reached != of_all[name] and not is_near:
                return False
    return bool(of_all["count"] >= of_kept["count"])


def check_groups(tables: MergedTables, entry: SweepEntry) -> Faults:
    """Check that each group counts all rows, and covers the kept ones."""
    sweep = tables.sweep
    if not sweep.keys.groups:
        return
    for name, tally in group_tables.of_stored_rows(tables.folder, sweep).items():
        group = sweep.keys.groups[name]
        layout = sweep.layout(name)
        found = tables.of(name).rows.collect()
        if (counted := int(found["count"].sum())) > entry["rows"] or (counted < entry["rows"] and not group.where):
            yield f"the group {name} counts {plural(counted, 'row')}, and the manifest {entry['rows']:,}"
        yield from kept_statistics.check(tables, name, frames.to_batch(found, layout.schema).rows())
        if other_machines.inexact_keys(sweep, name):  # then a kept row's key need not be found, to its last digit
            continue
        of_all, of_kept = (
            {repr([row[key] for key in layout.labels]): row for row in frames.to_batch(frame, layout.schema).rows()}
            for frame in (found, group_tables.as_frame(sweep, name, tally))
        )
        if not all(key in of_all and _covers(group, of_all[key], row) for key, row in of_kept.items()):
            yield f"the group {name} does not cover the kept rows"
