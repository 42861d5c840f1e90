"""The limiting P-densities that `fit` conjectures: their table, and the names that their figure shares with it."""

from nimsweep.batch import Row
from nimsweep.games import registry
from nimsweep.publish.fits import formulas
from nimsweep.publish.fits.formulas import Result
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables.headings import default_table
from nimsweep.publish.tables.printed import PrintedTable
from nimsweep.publish.text import wording
from nimsweep.publish.text.notation import Maths


def _game(tables: MergedTables, result: Result) -> str:
    """Name the game that a result is of, if the sweep's own is compared with others."""
    sweep = tables.sweep
    for side in sweep.sides:
        if result.quantity in side.columns():
            return wording.side_words(sweep, side, short=True)
    return registry.title(sweep.measure.game).short if sweep.sides else ""


def _cell(result: Result) -> Maths | str:
    if result.limit is None:
        return "no limit" if result.fit else "no formula"
    return Maths(str(result.limit), str(result.limit))


def split_labels(tables: MergedTables, result: Result) -> tuple[Row, Row]:
    """Return the labels that name a line of the table, and those that name a column."""
    heads = tables.sweep.presentation.side_by_side if len(result.labels) > 1 else ()
    across = {name: value for name, value in result.labels.items() if name in heads}
    return {name: value for name, value in result.labels.items() if name not in across}, across


def series_name(tables: MergedTables, result: Result) -> str:
    """Name a result's column of the table, which is also its series of marks in the figure."""
    across = split_labels(tables, result)[1]
    return ", ".join(filter(None, [_game(tables, result), wording.name(tables.sweep, across, across)])) or "limit"


def caption(tables: MergedTables) -> str:
    sides = "".join(f", and in {wording.side_words(tables.sweep, side)}" for side in tables.sweep.sides)
    scope = wording.scope_with_sides(tables.sweep) + sides
    counts = f"the counts in {scope}{formulas.restriction(tables)}"
    return f"The conjectured limit of the P-density as the {tables.sweep.presentation.board} grows, from {counts}."


def table(tables: MergedTables, found: list[Result]) -> PrintedTable:
    """Return a table with a line for each game, and a column for each series."""
    lines: dict[str, Row] = {}
    found = [result for result in found if result.growth]
    for result in found:
        labels = split_labels(tables, result)[0]
        lines.setdefault(repr(labels), labels)[series_name(tables, result)] = _cell(result)
    names = list(dict.fromkeys(name for line in lines.values() for name in line))
    notes = []
    if not all(result.fit for result in found):
        notes.append(f"No formula means that the counts on these {tables.sweep.presentation.board}s confirm none.")
    return default_table(tables, caption(tables), names, [list(map(line.get, names)) for line in lines.values()], notes)
