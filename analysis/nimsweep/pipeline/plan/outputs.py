"""The files that each stage makes of a sweep, as far as they are known before it runs."""

from typing import NamedTuple

from nimsweep.inputs import limits
from nimsweep.measures.presentation.figure_specs import AnyFigure, Binned, Limits
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.store.table_files import group_name, table_name
from nimsweep.study.names import file_name
from nimsweep.study.sweep import Sweep

REPORT_FILES = ("report.html", "tables.tex", "study.yaml", "manifest.json")


class Files(NamedTuple):
    """The files that a job always writes, and those that depend on the rows."""

    certain: list[str]
    possible: list[str]


def figure_stem(sweep: Sweep, name: str) -> str:
    return f"figures/{sweep.stem}/{file_name(name)}"


def latex_name(sweep: Sweep, name: str) -> str:
    return f"tables/{sweep.stem}.{file_name(name)}.tex"


def csv_name(sweep: Sweep) -> str:
    return f"tables/{sweep.stem}.csv"


def fit_name(sweep: Sweep) -> str:
    return f"tables/{sweep.stem}.fit.json"


def group_csv_name(sweep: Sweep, group: str) -> str:
    return group_name(sweep.stem, group).removesuffix("parquet") + "csv"


def figures(sweep: Sweep) -> dict[str, AnyFigure]:
    """Return the user's figures, then the default ones whose names they have not taken."""
    defaults = sweep.default_figures()
    wanted = sweep.keys.default_figures
    if wanted is not None and wanted is not True:
        defaults = {name: spec for name, spec in defaults.items() if name in (wanted or ())}
    if sweep.fits_limits():
        defaults = {"limits": Limits(), **defaults}
    taken = {name.casefold() for name in sweep.keys.figures}
    return sweep.keys.figures | {name: spec for name, spec in defaults.items() if name not in taken}


def group_tables(sweep: Sweep) -> list[str]:
    return [group_name(sweep.stem, name) for name in sweep.keys.groups]


def group_listings(sweep: Sweep) -> dict[str, str]:
    """Return the group that each default LaTeX table lists. It has the group's name, if that is free."""
    taken = {"fit", "limits", "records", "preperiod-records", *sweep.presentation.tables()}
    return {f"{name}-groups" if name.casefold() in taken else name: name for name in sweep.keys.groups}


def default_tables(sweep: Sweep) -> list[str]:
    """Name the LaTeX tables that a sweep gets without asking."""
    names = [*sweep.presentation.tables(), *group_listings(sweep)]
    if sweep.measure.records:
        names += ["records", "preperiod-records"]
    if sweep.keys.fit:
        names += ["fit", "limits"] if sweep.fits_limits() else ["fit"]
    return names


def merged(sweep: Sweep) -> list[str]:
    """Return the tables that the merge writes, the rows first."""
    parts = ["", "summary"]
    if sweep.measure.records:
        parts.append("records")
    if sweep.keys.keep and sweep.keys.checks:
        parts.append("checks")
    return [table_name(sweep.stem, part) for part in parts] + (group_tables(sweep) if sweep.keys.keep else [])


def _may_be_left_out(sweep: Sweep, spec: AnyFigure) -> bool:
    """Return whether a default figure may have nothing to show. A count of rows that are certain never does."""
    filtered = sweep.measure.is_filtered()
    return filtered or bool(sweep.measure.records) or not isinstance(spec, Binned)


def published(sweep: Sweep, styled: bool) -> Files:
    """Return the figures and the LaTeX tables. What the user wrote may fail, and so is never certain."""
    files = Files([], [])
    for name, spec in figures(sweep).items():
        stem = figure_stem(sweep, name)
        if styled or _may_be_left_out(sweep, spec) or name in sweep.keys.figures:
            files.possible.extend([f"{stem}.pdf", f"{stem}.png"])
        else:
            files.certain.extend([f"{stem}.pdf", f"{stem}.png"])
        files.possible.extend([f"{stem}.csv", f"{stem}.parquet"])
    files.possible.extend(group_csv_name(sweep, name) for name in sweep.keys.groups)
    if sweep.keys.fit:
        files.possible.append(fit_name(sweep))
    taken = {name.casefold() for name in sweep.keys.tables}
    files.possible.extend(latex_name(sweep, name) for name in sweep.keys.tables)
    for name in (name for name in default_tables(sweep) if name.casefold() not in taken):
        if name in ("preperiod-records", "fit", "limits"):
            files.possible.append(latex_name(sweep, name))
        else:
            files.certain.append(latex_name(sweep, name))
    return files


def csv(sweep: Sweep, stored_rows: int | None) -> Files:
    """Return the CSV of the rows, which only a short table has. Before the merge its length may be unknown."""
    measure = sweep.measure
    ranks = workload.rank_count(sweep)
    filtered = sweep.keys.keep or measure.is_filtered()
    least, most = 0 if filtered else ranks, ranks * measure.rows_per_rank()
    if stored_rows is not None:
        least = most = stored_rows
    if most <= limits.CSV_ROWS:
        return Files([csv_name(sweep)], [])
    return Files([], [csv_name(sweep)] if least <= limits.CSV_ROWS else [])
