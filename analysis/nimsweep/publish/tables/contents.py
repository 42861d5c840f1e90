"""Which printed tables a sweep has, and their captions: those of the study's `tables:`, and the default ones."""

from nimsweep.inputs import in_a_list
from nimsweep.measures.presentation.table_specs import Table, table
from nimsweep.pipeline.plan import outputs
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables import records
from nimsweep.publish.tables.headings import default_table, heading, naming_columns
from nimsweep.publish.tables.listing import listing
from nimsweep.publish.tables.printed import PrintedTable, Text, Typed
from nimsweep.publish.text import statistics, wording
from nimsweep.study.sweep import Sweep


def _users_caption(source: MergedTables, spec: Table) -> str:
    """Make a caption for a table of the study that gives none."""
    sweep = source.sweep
    nouns = [
        statistics.column_noun(source, expression.text) if name == expression.text or spec.latex else name
        for name, expression in spec.columns.items()
    ]
    where = wording.restriction(sweep, spec.source, spec.where)
    order = [
        f"falling {wording.noun(sweep, key[1:])}" if key.startswith("-") else wording.noun(sweep, key)
        for key in spec.sort or ()
    ]
    by = f", in order of {', then '.join(order)}" if order else ""
    return f"The {in_a_list(nouns)} in {wording.scope_with_sides(sweep)}{where}{by}."


def _group_caption(sweep: Sweep, name: str) -> str:
    group = sweep.keys.groups[name]
    keys = [
        wording.noun(sweep, name) if name == key.text else f"{name} = {wording.in_words(sweep, key)}"
        for name, key in group.by.items()
    ]
    where = f" with {wording.in_words(sweep, group.where)}" if group.where else ""
    each = f" for each {in_a_list(keys)}" if keys else ""
    return f"The count of {sweep.presentation.row_noun()}s{where}{each}, in {wording.scope_with_sides(sweep)}."


def users_table(tables: MergedTables, name: str) -> PrintedTable:
    """Return a table of the study's `tables:`."""
    spec = tables.sweep.keys.tables[name]
    source = tables.of(spec.source)
    columns, rows, notes = listing(source, spec)
    headings: list[Text] = []
    for title, expression in columns.items():
        if title == expression.text:
            headings.append(heading(source, title, columns))
        else:
            headings.append([Typed(title) if spec.latex else title])
    words = spec.caption or _users_caption(source, spec)
    caption: Text = [Typed(words) if spec.latex and spec.caption else words]
    naming = naming_columns(source, [expression.text for expression in columns.values()])
    return PrintedTable(caption, headings, rows, notes, naming)


def _default_listing(tables: MergedTables, spec: Table, caption: str) -> PrintedTable:
    columns, rows, notes = listing(tables, spec)
    return default_table(tables, caption, list(columns), rows, notes)


def default_tables(tables: MergedTables) -> dict[str, PrintedTable]:
    """Return the default tables whose names the user has not taken."""
    sweep = tables.sweep
    taken = {name.casefold() for name in sweep.keys.tables}
    found = {}
    for name, spec in sweep.presentation.tables().items():
        if name not in taken:
            if sweep.keys.keep and "proved" in sweep.schema:  # the rows that were asked for come before the open ones
                spec = spec.model_copy(update={"sort": ("-proved",)})
            found[name] = _default_listing(tables, spec, f"{spec.caption} {wording.scope(sweep)}.")
    for name, group in outputs.group_listings(sweep).items():
        if name.casefold() not in taken:
            spec = table("", *sweep.layout(group).schema)
            found[name] = _default_listing(tables.of(group), spec, _group_caption(sweep, group))
    for name, quantity in zip(("records", "preperiod-records"), sweep.measure.records):
        if name not in taken and (name == "records" or tables.records.filter(record=quantity)[quantity].sum()):
            found[name] = records.table(tables, quantity)
    return found
