"""Make all that is published of one sweep: its CSV, figures, LaTeX tables and fits."""

import os
import re
import traceback
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from nimsweep.inputs import InputError, limits
from nimsweep.pipeline.plan import outputs, pieces
from nimsweep.pipeline.plan.jobs import Piece
from nimsweep.pipeline.store import csv_export, frames
from nimsweep.pipeline.store.folder import Draft, Made, sha256
from nimsweep.pipeline.store.job_results import PieceResult, PublishResult
from nimsweep.publish import html_report
from nimsweep.publish.figures import canvas, drawing
from nimsweep.publish.fits import conjectures, formulas, limiting_densities
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables import contents, latex
from nimsweep.publish.tables.printed import PrintedTable
from nimsweep.publish.text import findings, headlines, wording
from nimsweep.study import doubts
from nimsweep.study.sweep import Sweep


def _in_one_line(error: Exception) -> str:
    """Put an error in one line. LaTeX, under `text.usetex`, marks the line that matters with "!"."""
    if isinstance(error, InputError):
        return str(error).splitlines()[0]
    first, *rest = f"{type(error).__name__}: {error}".splitlines()
    if first.endswith(":"):
        first = " ".join([first, *rest[:1]])
    unbroken = re.sub(r"(?m)^(! .{77})\n", r"\1", "\n".join(rest))  # TeX breaks a line after 79 letters
    complaints = re.findall(r"(?m)^! (.*?)\.?$", unbroken)
    return f"{'; '.join([first, *complaints[:1]])}; {headlines.SEE_THE_LOG}"


@contextmanager
def _noting_errors(place: str, made: Made) -> Iterator[None]:
    """Record the error of a figure or table and drop its files, so that the others are still made."""
    before = set(made.draft.paths)
    try:
        yield
    except (OSError, MemoryError):
        raise
    except Exception as error:
        traceback.print_exc()
        made.draft.discard(*made.draft.paths.keys() - before)
        made.result.setdefault("errors", []).append(f"{place}: {_in_one_line(error)}")


def _write_figure(made: Made, tables: MergedTables, name: str, style: Path | None) -> None:
    with _noting_errors(f"figures.{name}", made), canvas.styled(style):
        try:
            drawn = drawing.draw(tables, name, outputs.figures(tables.sweep)[name])
        except canvas.NothingToShow as reason:
            made.result["left_out"] = {name: str(reason)}
            print(f"Left out the figure {name}, as {reason}.")
            return
        stem = outputs.figure_stem(tables.sweep, name)
        canvas.save(made.draft, stem, drawn.figure, drawn.data)
        if preview := canvas.preview(drawn.figure, html_report.SCALE):
            made.result["previews"] = {stem: b64encode(preview).decode()}
        made.result["figures"] = {name: stem}
        made.result["captions"] = {name: drawn.caption}


def _write_tables(made: Made, sweep: Sweep, printed_tables: Mapping[str, PrintedTable]) -> None:
    for name, printed in printed_tables.items():
        with _noting_errors(f"tables.{name}", made):
            spec = sweep.keys.tables.get(name)
            label = (spec and spec.label) or latex.default_label(sweep.name, name)
            made.draft.write(outputs.latex_name(sweep, name), latex.table(printed, label, spec))
            made.result.setdefault("tables", {})[outputs.latex_name(sweep, name)] = html_report.table(printed)


def _write_fits(made: Made, tables: MergedTables) -> None:
    sweep = tables.sweep
    printed_tables = {}
    with _noting_errors("fit", made):
        found = formulas.found(tables)
        made.draft.write_json(outputs.fit_name(sweep), {result.key: result.plain() for result in found})
        made.result["findings"] = conjectures.sentences(found)
        if sweep.fits_limits():
            printed_tables["limits"] = limiting_densities.table(tables, found)
        printed_tables["fit"] = conjectures.table(tables, found)
    taken = {name.casefold() for name in sweep.keys.tables}
    _write_tables(made, sweep, {name: printed for name, printed in printed_tables.items() if name not in taken})


def _empty_filters(tables: MergedTables) -> Iterator[doubts.Doubt]:
    """Yield a warning for each `where` that no row meets, although there are rows."""
    if not len(tables.summary):
        return
    for place, where, group in doubts.filters(tables.sweep):
        if place[0] == "groups":  # they count the rows that were not kept, too
            is_met = tables.of(place[1]).rows.select(pl.sum("count")).collect().item() > 0
        else:
            try:
                is_met = any(batch.size for batch in tables.of(group).batches({}, [], where))
            except InputError:  # which is the error of that figure or table
                continue
        if not is_met:
            yield doubts.no_row_meets(place, where.text)


def _write_csv(draft: Draft, tables: MergedTables, name: str) -> None:
    if tables.stored_rows <= limits.CSV_ROWS:
        with draft.writing(name) as path:
            parts = frames.slices(tables.rows, frames.rows_in_a_group(tables.layout))
            csv_export.write_csv(parts, path, frames.count_columns(tables.layout.schema))


def make(piece: Piece, tables: MergedTables, style: Path | None) -> Made:
    """Make one piece, under temporary names."""
    sweep = tables.sweep
    made = Made(Draft(tables.folder), {})
    try:
        if piece.kind == "figure":
            _write_figure(made, tables, piece.name, style)
        elif piece.kind == "fit":
            _write_fits(made, tables)
        elif piece.kind == "table":
            with _noting_errors(f"tables.{piece.name}", made):
                _write_tables(made, sweep, {piece.name: contents.users_table(tables, piece.name)})
        elif piece.kind == "default tables":
            _write_tables(made, sweep, contents.default_tables(tables))
        elif piece.name:
            _write_csv(made.draft, tables.of(piece.name), outputs.group_csv_name(sweep, piece.name))
        else:
            _write_csv(made.draft, tables, outputs.csv_name(sweep))
    except BaseException:
        made.draft.discard(*made.draft.paths)
        raise
    return made


def _reused(piece: Piece, tables: MergedTables) -> Made | None:
    """Return a piece as an earlier job left it, unless one of its files has changed since the run was planned."""
    folder = tables.folder
    stamp = folder.stamp(piece.made_by) if piece.made_by else None
    if not stamp:
        return None
    published: PublishResult = stamp.result
    earlier = published["pieces"].get(piece.key)
    if not earlier or any(sha256(folder / name) != sha for name, sha in earlier["files"].items()):
        return None
    read = [*outputs.merged(tables.sweep), *outputs.group_tables(tables.sweep)]
    newest_table = max((folder / name).stat().st_mtime for name in read)
    for name in earlier["files"]:
        if (folder / name).stat().st_mtime < newest_table:  # Snakemake would take it for outdated
            os.utime(folder / name)
    made = Made(Draft(folder), earlier["facts"])
    made.draft.hashes = earlier["files"]
    return made


def _of_the_whole(tables: MergedTables) -> PublishResult:
    """Return what is said of the sweep as a whole, with room for what the pieces add."""
    sweep = tables.sweep
    methods = sweep.presentation.methods()
    for side in sweep.sides:
        methods += side.presentation.methods()
    if sweep.keys.fit:
        methods.append("Fitted formulas are conjectures, confirmed only on the values that were computed.")
    return {
        "swept": wording.swept(sweep),
        "assurance": findings.assurance(tables),
        "methods": methods,
        "warnings": [{"place": list(doubt.place), "line": str(doubt)} for doubt in _empty_filters(tables)],
        "findings": findings.sentences(tables),
        "tables": {},
        "figures": {},
        "captions": {},
        "left_out": {},
        "previews": {},
        "pieces": {},
    }


def _add(result: PublishResult, piece: PieceResult) -> None:
    result["findings"] += piece.get("findings", [])
    result["tables"] |= piece.get("tables", {})
    result["figures"] |= piece.get("figures", {})
    result["captions"] |= piece.get("captions", {})
    result["left_out"] |= piece.get("left_out", {})
    result["previews"] |= piece.get("previews", {})
    if "errors" in piece:
        result.setdefault("errors", []).extend(piece["errors"])


def run(
    draft: Draft, sweep: Sweep, style: Path | None, planned: Sequence[Piece] = (), ready: Mapping[str, Made] = {}
) -> PublishResult:
    """Make the pieces that are neither in the folder nor `ready`, by their keys, and join them all."""
    tables = MergedTables(draft.folder, sweep)
    result = _of_the_whole(tables)
    for piece in planned or pieces.of(sweep):
        made = ready.get(piece.key) or _reused(piece, tables) or make(piece, tables, style)
        draft.paths |= made.draft.paths
        draft.hashes |= made.draft.hashes
        _add(result, made.result)
        if "errors" not in made.result:
            result["pieces"][piece.key] = {"files": made.draft.hashes, "facts": made.result}
    return result
