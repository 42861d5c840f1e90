"""Every check of one sweep's tables that needs no game to be solved. A plug-in's code is not run for them."""

from collections.abc import Callable
from typing import NamedTuple

from nimsweep.audit import completeness, derived, files, kept_rows
from nimsweep.audit.faults import Faults, Remark, noting_damage
from nimsweep.audit.other_machines import lenient
from nimsweep.inputs import Json, in_a_list, plural
from nimsweep.pipeline.plan import outputs
from nimsweep.publish.merged import MergedTables

Checks = dict[str, Callable[[], Faults]]  # by what each looks at


class Report(NamedTuple):
    checked: list[str]  # clauses
    remarks: list[str]
    faults: list[str]
    doubts: list[str]  # what could not be checked, of all that these checks are for


def _reductions(tables: MergedTables) -> list[str]:
    keys = tables.sweep.keys
    has = {"summary": True, "records": tables.sweep.measure.records, "checks": keys.checks, "groups": keys.groups}
    return [name for name, present in has.items() if present]


def _with_every_row(tables: MergedTables, facts: Json) -> Checks:
    return {
        "the table": lenient(completeness.of_a_whole_table, tables.sweep, tables.rows, facts["kept"]),
        "the summary and the records": lambda: derived.of_the_summary_and_records(tables, facts),
        "the checks": lambda: derived.of_the_checks(tables),
        "the groups": lambda: derived.of_the_groups(tables),
    }


def _with_kept_rows(tables: MergedTables, facts: Json) -> tuple[Checks, str, list[str]]:
    """Also say how far the table can be held against its source, and what is then left in doubt."""
    sweep = tables.sweep
    ranks = completeness.ranks_of(sweep)
    checks: Checks = {
        "the summary and the records": lenient(kept_rows.of_the_summary_and_records, tables, facts),
        "the checks": lenient(kept_rows.of_the_checks, tables, facts),
        "the groups": lenient(kept_rows.of_the_groups, tables, facts),
    }
    doubts = [f"the {', '.join(_reductions(tables))} or the choice of kept rows, as the other rows are gone"]
    if ranks <= completeness.LISTED_RANKS:
        checks["the table"] = lenient(completeness.of_kept_rows, sweep, tables.rows, facts["rows"])
        return checks, "their order and the count checked against the study", doubts
    doubts.append("that the kept rows are among the study's, as those are too many to list")
    if sweep.measure.is_filtered():
        doubts.append("the count of all rows")
        return checks, "but the sets are too many to list, so neither their order nor the count is checked", doubts
    checks["the count"] = lambda: completeness.of_the_count(facts["rows"], ranks * sweep.measure.rows_per_rank())
    return checks, "the count checked against the study, but not their order", doubts


def check(tables: MergedTables, manifest: Json, intact: set[str]) -> Report:
    """`intact` has the files that match their hashes."""
    sweep, facts = tables.sweep, manifest["sweeps"][tables.sweep.name]
    faults = list(files.of_a_sweep(manifest, sweep))
    stored_rows = tables.stored_rows
    if (
        stored_rows != facts["kept"]
        or stored_rows > facts["rows"]
        or (stored_rows < facts["rows"] and not sweep.keys.keep)
    ):
        faults.append(
            f"the table has {plural(stored_rows, 'row')}, and the manifest {facts['kept']} of {facts['rows']}"
        )
    facts = facts | {"kept": stored_rows}
    written = {"fits": outputs.fit_name(sweep), "CSV": outputs.csv_name(sweep)}
    remade = [name for name, file in written.items() if file in intact]
    if sweep.keys.keep and stored_rows < facts["rows"]:
        checks, against_the_study, doubts = _with_kept_rows(tables, facts)
        checked = [
            f"{stored_rows:,} of {plural(facts['rows'], 'row')} kept, {against_the_study}",
            f"{in_a_list(_reductions(tables))} only cross-checked, as the other rows are gone",
        ]
    else:
        checks, remade = _with_every_row(tables, facts), [*_reductions(tables), *remade]
        checked = [f"{plural(stored_rows, 'row')} checked against the study, in order"]
        doubts = []
        if not stored_rows:
            checked = ["no rows, as the study gives none"]
    checks["`let`"] = lambda: derived.of_let(tables)
    checks["the CSV"] = lambda: derived.of_the_csv(tables, intact, manifest["nimsweep"])
    checks["the fits"] = lenient(derived.of_the_fits, tables, intact)
    checks["the manifest"] = lenient(derived.of_the_facts, tables, manifest)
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
