"""What a sweep found, in a few sentences."""

from collections.abc import Iterator

import polars as pl

from nimsweep.batch import Row
from nimsweep.inputs import in_a_list, plural
from nimsweep.measures.base import Variant
from nimsweep.pipeline.store.frames import ROW_NUMBER
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.publish.text.wording import number

_LISTED = 3  # games that each get their figure in a sentence


def _holder(tables: MergedTables, row: Row) -> str:
    sweep = tables.sweep
    settled = (*sweep.varied, *sweep.presentation.headline_rows())
    labels = [name for name in sweep.labels if name not in settled]
    if not sweep.measure.records:  # then what all rows share goes without saying
        labels = [name for name in labels if name in sweep.measure.axes() or sweep.columns[name].ordered] or labels
    return wording.name(sweep, row, labels)


def _records(tables: MergedTables, variant: Variant) -> Iterator[str]:
    cycle = tables.sweep.measure.cycle_columns()
    for quantity in tables.sweep.measure.records[:2]:
        holders = tables.records.filter(record=quantity, **variant)
        if len(holders):
            best = holders.row(holders[quantity].arg_max() or 0, named=True)
            unproved = tables.summary.filter(pl.col("low").is_null(), quantity=quantity, **variant)
            may_be_beaten = len(unproved) and not tables.sweep.measure.only_observes()
            if best[quantity] or may_be_beaten:
                size = f"{'at least ' if may_be_beaten else ''}{best[quantity]:,}"
                if cycle and quantity == cycle.period and best[cycle.saltus]:
                    size += f" with saltus {best[cycle.saltus]:,}"
                holder = _holder(tables, best)
                yield f"the longest {tables.heading(quantity)} is {size}{f', for {holder}' if holder else ''}"


def _unobserved(tables: MergedTables, variant: Variant) -> Iterator[str]:
    measure = tables.sweep.measure
    if measure.only_observes():
        counts = tables.summary.filter(quantity=measure.records[0], **variant)
        if missing := counts.filter(pl.col("low").is_null())["count"].sum():
            among = plural(int(counts["count"].sum()), wording.unit(tables.sweep))
            yield f"no period was observed for {missing:,} of {among}"


def _share(part: int, whole: int) -> str:
    """Write a percentage that is below 100, and is not rounded up to it."""
    share = f"{100 * part / whole:.3g}"
    return "over 99.9%" if share == "100" else f"{share}%"


def _zeros(tables: MergedTables, variant: Variant) -> Iterator[str]:
    """Say how many rows are purely periodic, or are P-positions."""
    measure = tables.sweep.measure
    for quantity in [name for name in measure.quantities if measure.columns[name].zero_is][:1]:
        known = tables.summary.drop_nulls("low").filter(quantity=quantity, **variant)
        zeros, rows = int(known.filter(low=0)["count"].sum()), int(known["count"].sum())
        called = measure.columns[quantity].zero_is
        unit = wording.unit(tables.sweep)
        if tables.summary["low"].has_nulls():
            unit = f"proved {unit}"
        caveat = ", allowing for a saltus" if tables.has_a_saltus else ""
        if measure.only_outcomes():
            caveat = " in the outcomes"
        if not rows:
            yield "no period was proved"
        elif rows == 1:
            yield f"the {unit} is {'' if zeros else 'not '}{called}{caveat}"
        elif zeros in (0, rows):
            yield f"{'every' if zeros else 'no'} {unit} is {called}{caveat}"
        else:
            many = f"{called[2:]}s" if called and called.startswith("a ") else called
            share, are = _share(zeros, rows), f"are {many}" if zeros > 1 else f"is {called}"
            yield f"{zeros:,} of the {plural(rows, unit)} ({share}) {are}{caveat}"


def _first_with(tables: MergedTables, rows: pl.LazyFrame, quantity: str, value: float) -> Row:
    first = rows.filter(pl.col(quantity) == value).head(1).collect(engine="streaming").item(0, ROW_NUMBER)
    return tables.rows.select(*tables.sweep.labels).slice(first, 1).collect().row(0, named=True)


def _ranges(tables: MergedTables, variant: Variant) -> Iterator[str]:
    sweep, headline = tables.sweep, tables.sweep.presentation.headline_rows()
    rows = tables.rows.with_row_index(ROW_NUMBER).filter(True, **headline, **variant)
    among = "among the kept rows " if sweep.keys.keep else ""
    among += f"with {wording.name(sweep, headline, headline)} " if headline else ""
    for quantity in sweep.measure.quantities:
        noun, column = wording.noun(sweep, quantity), rows.select(ROW_NUMBER, quantity)
        least, largest, count = (
            column.select(pl.min(quantity), high=pl.max(quantity), count=pl.len()).collect(engine="streaming").row(0)
        )
        if least is None:
            continue
        if least == largest:
            yield f"{among}the {noun} is {'always ' if count > 1 else ''}{number(least)}"
            continue
        low, high = (_holder(tables, _first_with(tables, column, quantity, value)) for value in (least, largest))
        if sweep.measure.columns[quantity].zero_is:
            yield f"{among}the largest {noun} is {number(largest)}, for {high}"
        elif count <= _LISTED:
            each = [f"{number(row[quantity])} for {_holder(tables, row)}" for row in rows.collect().to_dicts()]
            yield f"{among}the {noun} is {in_a_list(each)}"
        else:
            lowest, highest = f"{low}, at {number(least)}", f"{high}, at {number(largest)}"
            yield f"{among}the {noun} is least for {lowest}, and greatest for {highest}"


def _unproved_sides(tables: MergedTables) -> dict[str, str]:
    """For each side of `compare` whose periods are not known to be all proved, say how far they are."""
    found = {}
    for side in tables.sweep.sides if tables.sweep.measure.records and len(tables.summary) else ():
        unproved = tables.rows.select((~pl.col(side.prefixed("proved"))).sum()).collect(engine="streaming").item()
        stored = plural(tables.stored_rows, "row" if tables.has_every_row else "kept row")
        if side.measure.only_observes():
            found[side.name] = "periods are only observed"
        elif unproved:
            found[side.name] = f"no period was proved for {unproved:,} of {stored}"
        elif not tables.has_every_row:
            found[side.name] = "the kept rows are proved, and it is not recorded whether the others are"
    return found


def assurance(tables: MergedTables) -> str:
    """Return the words that follow "all" where no row of the sweep's own game is unproved."""
    if sides := _unproved_sides(tables):
        return f"proved (not counting the comparison with {in_a_list([f'“{side}”' for side in sides])})"
    return "proved" if tables.sweep.measure.records else "exact"


def sentences(tables: MergedTables) -> list[str]:
    found = []
    for title, variant in wording.variants(tables.sweep).items() if len(tables.summary) else ():
        extremes = _records if tables.sweep.measure.records else _ranges
        for clause in (*extremes(tables, variant), *_unobserved(tables, variant), *_zeros(tables, variant)):
            found.append(wording.capital(f"with {title}, {clause}." if title else f"{clause}."))
    return found + [f"In the comparison with “{side}”, {words}." for side, words in _unproved_sides(tables).items()]
