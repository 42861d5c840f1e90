"""Make all that is published of one sweep: its CSV, figures, LaTeX tables and fits."""

import re
import traceback
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from nimsweep.inputs import InputError, Json, limits
from nimsweep.pipeline import csv_export, frames, outputs
from nimsweep.pipeline.folder import Draft
from nimsweep.publish import canvas, figures, findings, fits, headlines, latex, limiting, listings, page, wording
from nimsweep.publish.tables import Tables
from nimsweep.study import doubts
from nimsweep.study.sweep import Sweep


def _cause(error: Exception) -> str:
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
def _noting_errors(place: str, draft: Draft, errors: list[str]) -> Iterator[None]:
    """A figure or table that fails leaves no file, and does not stop the others."""
    before = set(draft.paths)
    try:
        yield
    except (OSError, MemoryError):
        raise
    except Exception as error:
        traceback.print_exc()
        draft.discard(*draft.paths.keys() - before)
        errors.append(f"{place}: {_cause(error)}")


def _figures(draft: Draft, tables: Tables, style: Path | None, errors: list[str]) -> Json:
    """Draw the figures. Return their paths without the suffix, their captions, and why others were left out."""
    facts: Json = {"figures": {}, "captions": {}, "left_out": {}, "previews": {}}
    for name, spec in outputs.figures(tables.sweep).items():
        with _noting_errors(f"figures.{name}", draft, errors), canvas.styled(style):
            try:
                drawn = figures.draw(tables, name, spec)
            except canvas.NothingToShow as reason:
                facts["left_out"][name] = str(reason)
                print(f"Left out the figure {name}, as {reason}.")
                continue
            canvas.save(draft, stem := outputs.figure_stem(tables.sweep, name), drawn.figure, drawn.data)
            if preview := canvas.preview(drawn.figure, page.SCALE):
                facts["previews"][stem] = b64encode(preview).decode()
            facts["figures"][name], facts["captions"][name] = stem, drawn.caption
    return facts


def _empty_filters(tables: Tables) -> Iterator[doubts.Doubt]:
    """Yield a warning for each `where` that no row meets, although there are rows."""
    for place, where, group in doubts.filters(tables.sweep) if len(tables.summary) else ():
        if place[0] == "groups":  # they count the rows that were not kept, too
            is_met = tables.of(place[1]).rows.select(pl.sum("count")).collect().item() > 0
        else:
            try:
                is_met = any(batch.size for batch in tables.of(group).batches({}, [], where))
            except InputError:  # which is the error of that figure or table
                continue
        if not is_met:
            yield doubts.no_row_meets(place, where.text)


def _write_csv(draft: Draft, tables: Tables, name: str) -> None:
    if tables.stored_rows <= limits.CSV_ROWS:
        with draft.writing(name) as path:
            parts = frames.slices(tables.rows, frames.rows_in_a_group(tables.layout))
            csv_export.write_csv(parts, path, frames.count_columns(tables.layout.schema))


def run(draft: Draft, sweep: Sweep, style: Path | None) -> Json:
    tables = Tables(draft.folder, sweep)
    _write_csv(draft, tables, outputs.csv_name(sweep))
    for group in sweep.keys.groups:
        _write_csv(draft, tables.of(group), outputs.group_csv_name(sweep, group))
    grids, sentences = {}, findings.sentences(tables)
    errors: list[str] = []
    if sweep.keys.fit:
        with _noting_errors("fit", draft, errors):
            found = fits.found(tables)
            draft.write_json(outputs.fit_name(sweep), {result.key: result.plain() for result in found})
            sentences += fits.sentences(found)
            if sweep.fits_limits():
                grids["limits"] = limiting.grid(tables, found)
            grids["fit"] = fits.grid(tables, found)
    for name in sweep.keys.tables:
        grids.pop(name.casefold(), None)
        with _noting_errors(f"tables.{name}", draft, errors):
            grids[name] = listings.users_grid(tables, name)
    shown = {}
    for name, grid in (grids | listings.default_grids(tables)).items():
        with _noting_errors(f"tables.{name}", draft, errors):
            spec = sweep.keys.tables.get(name)
            label = (spec and spec.label) or latex.default_label(sweep.name, name)
            draft.write(outputs.latex_name(sweep, name), latex.table(grid, label, spec))
            shown[outputs.latex_name(sweep, name)] = page.table(grid)
    methods = [sentence for measure in sweep.measures for sentence in measure.methods()]
    if sweep.keys.fit:
        methods.append("Fitted formulas are conjectures, confirmed only on the values that were computed.")
    facts: Json = {
        "swept": wording.swept(sweep),
        "assurance": findings.assurance(tables),
        "methods": methods,
        "warnings": [doubt.plain() for doubt in _empty_filters(tables)],
    }
    facts |= {"findings": sentences, "tables": shown} | _figures(draft, tables, style, errors)
    return facts | {"errors": errors} if errors else facts
