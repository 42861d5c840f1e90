"""Every check of one sweep's tables that needs no game to be solved. A plug-in's code is not run for them."""

from collections.abc import Callable
from typing import NamedTuple

from nimsweep.audit import completeness, derived, files, kept_rows
from nimsweep.audit.faults import Faults, Remark, noting_damage
from nimsweep.audit.other_machines import on_any_machine
from nimsweep.inputs import in_a_list, plural
from nimsweep.pipeline.plan import outputs, workload
from nimsweep.pipeline.store.job_results import Manifest, SweepEntry
from nimsweep.publish.merged import MergedTables

Checks = dict[str, Callable[[], Faults]]  # by what each looks at


class Report(NamedTuple):
    checked: list[str]  # clauses
    remarks: list[str]
    faults: list[str]
    doubts: list[str]  # what could not be checked, of all that these checks are for


def _derived_tables(tables: MergedTables) -> list[str]:
    keys = tables.sweep.keys
    has = {"summary": True, "records": tables.sweep.measure.records, "checks": keys.checks, "groups": keys.groups}
    return [name for name, present in has.items() if present]


def _checks_with_every_row(tables: MergedTables, entry: SweepEntry) -> Checks:
    return {
        "the table": on_any_machine(completeness.check_whole_table, tables.sweep, tables.rows, entry["kept"]),
        "the summary and the records": lambda: derived.check_summary_and_records(tables, entry),
        "the checks": lambda: derived.check_verdicts(tables),
        "the groups": lambda: derived.check_groups(tables),
    }


def _checks_with_kept_rows(tables: MergedTables, entry: SweepEntry) -> tuple[Checks, str, list[str]]:
    """Return the checks, a clause on how far they compare the table with its source, and what they leave in doubt."""
    sweep = tables.sweep
    ranks = workload.rank_count(sweep)
    checks: Checks = {
        "the summary and the records": on_any_machine(kept_rows.check_summary_and_records, tables, entry),
        "the checks": on_any_machine(kept_rows.check_verdicts, tables, entry),
        "the groups": on_any_machine(kept_rows.check_groups, tables, entry),
    }
    doubts = [f"the {', '.join(_derived_tables(tables))} or the choice of kept rows, as the other rows are gone"]
    if ranks <= completeness.LISTED_RANKS:
        checks["the table"] = on_any_machine(completeness.check_kept_rows, sweep, tables.rows, entry["rows"])
        return checks, "their order and the count checked against the study", doubts
    doubts.append("that the kept rows are among the study's, as those are too many to list")
    if sweep.measure.is_filtered():
        doubts.append("the count of all rows")
        return checks, "but the sets are too many to list, so neither their order nor the count is checked", doubts
    checks["the count"] = lambda: completeness.check_count(entry["rows"], ranks * sweep.measure.rows_per_rank())
    return checks, "the count checked against the study, but not their order", doubts


def check(tables: MergedTables, manifest: Manifest, intact: set[str]) -> Report:
    """Run every check of a sweep's tables. `intact` has the files that match their hashes."""
    sweep = tables.sweep
    entry = manifest["sweeps"][tables.sweep.name]
    faults = list(files.check_listed_files(manifest, sweep))
    stored_rows = tables.stored_rows
    if (
        stored_rows != entry["kept"]
        or stored_rows > entry["rows"]
        or (stored_rows < entry["rows"] and not sweep.keys.keep)
    ):
        faults.append(
            f"the table has {plural(stored_rows, 'row')}, and the manifest {entry['kept']} of {entry['rows']}"
        )
    entry = entry.copy()
    entry["kept"] = stored_rows
    written = {"fits": outputs.fit_name(sweep), "CSV": outputs.csv_name(sweep)}
    remade = [name for name, file in written.items() if file in intact]
    if sweep.keys.keep and stored_rows < entry["rows"]:
        checks, against_the_study, doubts = _checks_with_kept_rows(tables, entry)
        checked = [
            f"{stored_rows:,} of {plural(entry['rows'], 'row')} kept, {against_the_study}",
            f"{in_a_list(_derived_tables(tables))} only cross-checked, as the other rows are gone",
        ]
    else:
        checks = _checks_with_every_row(tables, entry)
        remade = [*_derived_tables(tables), *remade]
        checked = [f"{plural(stored_rows, 'row')} checked against the study, in order"]
        doubts = []
        if not stored_rows:
            checked = ["no rows, as the study gives none"]
    checks["`let`"] = lambda: derived.check_let(tables)
    checks["the CSV"] = lambda: derived.check_csv(tables, intact, manifest["nimsweep"])
    checks["the fits"] = on_any_machine(derived.check_fits, tables, intact)
    checks["the manifest"] = on_any_machine(derived.check_manifest_entry, tables, manifest)
    if remade:
        checked.append(f"{in_a_list(remade)} made again from the {'kept ' if doubts else ''}rows")
    found: list[str | Remark] = []
    for what, find in checks.items():
        with noting_damage(what, faults):
            found += find()
    faults += [fault for fault in found if isinstance(fault, str)]
    remarks = list(dict.fromkeys(remark for remark in found if isinstance(remark, Remark)))
    doubts += [remark.doubt for remark in remarks if remark.doubt]
    return Report(checked, [remark.words for remark in remarks], faults, doubts)
