"""What a sweep found, in a few sentences."""

from collections.abc import Iterator

import polars as pl

from nimsweep.batch import Row
from nimsweep.inputs import in_a_list, plural
from nimsweep.measures.base import Variant
from nimsweep.measures.vocabulary import SALTUS
from nimsweep.pipeline.store.frames import ROW_NUMBER
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.publish.text.wording import number

_LISTED = 3  # games that each get their figure in a sentence


def _row_name(tables: MergedTables, row: Row) -> str:
    """Name a row, without what the rest of the sentence says already."""
    sweep = tables.sweep
    settled = (*sweep.varied, *sweep.presentation.headline_rows())
    labels = [name for name in sweep.labels if name not in settled]
    if not sweep.measure.records:  # then what all rows share goes without saying
        labels = [name for name in labels if name in sweep.measure.axes() or sweep.columns[name].ordered] or labels
    return wording.name(sweep, row, labels)


def _records(tables: MergedTables, variant: Variant) -> Iterator[str]:
    """Say which games have the longest period and the longest preperiod."""
    measure = tables.sweep.measure
    cycle = measure.cycle_columns()
    for quantity in measure.records[:2]:
        holders = tables.records.filter(record=quantity, **variant)
        if holders.is_empty():
            continue
        best = holders.row(holders[quantity].arg_max() or 0, named=True)
        unproved = tables.summary.filter(pl.col("low").is_null(), quantity=quantity, **variant)
        may_be_beaten = len(unproved) and not measure.only_observes()
        if not best[quantity] and not may_be_beaten:
            continue
        words = (
            f"the longest {tables.sweep.heading(quantity)} is {'at least ' if may_be_beaten else ''}{best[quantity]:,}"
        )
        if cycle and quantity == cycle.period and best[cycle.saltus]:
            words += f" with saltus {best[cycle.saltus]:,} ({SALTUS})"
        if holder := _row_name(tables, best):
            words += f", for {holder}"
        yield words


def _unobserved(tables: MergedTables, variant: Variant) -> Iterator[str]:
    """Say how many games showed no period, where periods are only observed."""
    measure = tables.sweep.measure
    if measure.only_observes():
        counts = tables.summary.filter(quantity=measure.records[0], **variant)
        if missing := counts.filter(pl.col("low").is_null())["count"].sum():
            among = plural(int(counts["count"].sum()), tables.sweep.presentation.row_noun())
            yield f"no period was observed for {missing:,} of {among}"


def _share(part: int, whole: int) -> str:
    """Write a percentage that is below 100, and is not rounded up to it."""
    share = f"{100 * part / whole:.3g}"
    return "over 99.9%" if share == "100" else f"{share}%"


def _zeros(tables: MergedTables, variant: Variant) -> Iterator[str]:
    """Say how many rows are purely periodic, or are P-positions."""
    measure = tables.sweep.measure
    quantity = next((name for name in measure.quantities if measure.columns[name].zero_is), None)
    if not quantity:
        return
    known = tables.summary.drop_nulls("low").filter(quantity=quantity, **variant)
    zeros = int(known.filter(low=0)["count"].sum())
    rows = int(known["count"].sum())
    called = str(measure.columns[quantity].zero_is)
    unit = tables.sweep.presentation.row_noun()
    if tables.summary["low"].has_nulls():
        unit = f"proved {unit}"
    caveat = ", allowing for a constant gain in each period" if tables.has_a_saltus else ""
    if measure.only_outcomes():
        caveat = " in the outcomes"
    if not rows:
        yield "no period was proved"
    elif rows == 1:
        yield f"the {unit} is {'' if zeros else 'not '}{called}{caveat}"
    elif zeros in (0, rows):
        yield f"{'every' if zeros else 'no'} {unit} is {called}{caveat}"
    else:
        many = f"{called.removeprefix('a ')}s" if called.startswith("a ") else called
        predicate = f"are {many}" if zeros > 1 else f"is {called}"
        yield f"{zeros:,} of the {plural(rows, unit)} ({_share(zeros, rows)}) {predicate}{caveat}"


def _holders(tables: MergedTables, rows: pl.LazyFrame, quantity: str, value: float) -> str:
    """Name the first of these rows in which the quantity has this value, and count the others."""
    tied = rows.filter(pl.col(quantity) == value).select(pl.min(ROW_NUMBER), count=pl.len())
    first, count = tied.collect(engine="streaming").row(0)
    name = _row_name(tables, tables.rows.select(*tables.sweep.labels).slice(first, 1).collect().row(0, named=True))
    return f"{name} and {plural(count - 1, 'other')}" if count > 1 else name


def _ranges(tables: MergedTables, variant: Variant) -> Iterator[str]:
    """Say where each quantity is least and greatest."""
    sweep = tables.sweep
    headline = tables.sweep.presentation.headline_rows()
    rows = tables.rows.with_row_index(ROW_NUMBER).filter(True, **headline, **variant)
    among = "among the kept rows " if sweep.keys.keep else ""
    among += f"with {wording.name(sweep, headline, headline)} " if headline else ""
    for quantity in sweep.measure.quantities:
        noun = wording.noun(sweep, quantity)
        column = rows.select(ROW_NUMBER, quantity)
        least, largest, count = (
            column.select(pl.min(quantity), high=pl.max(quantity), count=pl.len()).collect(engine="streaming").row(0)
        )
        if least is None:
            continue
        if least == largest:
            yield f"{among}the {noun} is {'always ' if count > 1 else ''}{number(least)}"
            continue
        low, high = (_holders(tables, column, quantity, value) for value in (least, largest))
        if sweep.measure.columns[quantity].zero_is:
            yield f"{among}the largest {noun} is {number(largest)}, for {high}"
        elif count <= _LISTED:
            each = [f"{number(row[quantity])} for {_row_name(tables, row)}" for row in rows.collect().to_dicts()]
            yield f"{among}the {noun} is {in_a_list(each)}"
        else:
            lowest = f"{low}, at {number(least)}"
            highest = f"{high}, at {number(largest)}"
            yield f"{among}the {noun} is least for {lowest}, and greatest for {highest}"


def _unproved_sides(tables: MergedTables) -> dict[str, str]:
    """For each side of `compare` whose periods are not known to be all proved, say how far they are."""
    if not tables.sweep.measure.records or tables.summary.is_empty():
        return {}
    found = {}
    for side in tables.sweep.sides:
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
    """Return the findings that the terminal and the report show."""
    if tables.summary.is_empty():
        return []
    extremes = _records if tables.sweep.measure.records else _ranges
    found = []
    for title, variant in wording.variants(tables.sweep).items():
        for clause in (*extremes(tables, variant), *_unobserved(tables, variant), *_zeros(tables, variant)):
            found.append(wording.capital(f"with {title}, {clause}." if title else f"{clause}."))
    return found + [f"In the comparison with “{side}”, {words}." for side, words in _unproved_sides(tables).items()]
