"""Check a group's quantiles and distinct counts where `keep` has dropped most of the rows that they are of."""

from fractions import Fraction
from itertools import pairwise
from math import ceil, isclose

import polars as pl

from nimsweep.audit.faults import Faults
from nimsweep.batch import Row
from nimsweep.expressions.last_digits import ERROR
from nimsweep.publish.merged import MergedTables
from nimsweep.study.keys import Group, Statistic

_SHARES = {"min": Fraction(0), "max": Fraction(1)}  # the extremes are quantiles too


def fits_the_kept_rows(statistic: Statistic, of_all: Row, of_kept: Row) -> bool:
    """Return whether the rows that are gone could account for the difference in one group."""
    gone = of_all["count"] - of_kept["count"]
    found, among_kept = of_all[statistic.name], of_kept[statistic.name]
    if found is None:
        return among_kept is None
    if statistic.function == "distinct":
        return bool(among_kept <= found <= among_kept + gone)
    is_near = isinstance(found, float) and among_kept is not None and isclose(found, among_kept, rel_tol=ERROR)
    return bool(gone or found == among_kept or is_near)


def _is_in_order(group: Group, row: Row) -> bool:
    """Return whether the quantiles of each expression rise with their shares."""
    ranked = [
        (statistic.expression.text, share, row[statistic.name])
        for statistic in group.statistics()
        if (share := _SHARES.get(statistic.function, statistic.share)) is not None and row[statistic.name] is not None
    ]
    return all(
        value <= next_value
        for (text, _, value), (next_text, _, next_value) in pairwise(sorted(ranked))
        if text == next_text
    )


def _is_in_its_bin(binned: pl.DataFrame, share: Fraction, value: float | None) -> bool:
    """Return whether a value lies in the bin where these rows of the summary reach the share."""
    counts = binned.drop_nulls("low").group_by("low", "high").agg(pl.sum("count")).sort("low")
    if value is None or counts.is_empty():
        return value is None and counts.is_empty()
    rank = max(1, ceil(share * int(counts["count"].sum())))
    low, high, _ = counts.filter(pl.col("count").cum_sum() >= rank).row(0)
    return bool(low <= value < high)


def check(tables: MergedTables, name: str, rows: list[Row]) -> Faults:
    """Check the rows of a group's table against each other, and against the summary if that counts the same rows."""
    sweep = tables.sweep
    group = sweep.keys.groups[name]
    keys = {key: expression.text for key, expression in sweep.group_keys(name).items()}
    is_summarised = not group.where and set(keys.values()) <= {*sweep.varied, sweep.measure.group}
    if not all(_is_in_order(group, row) for row in rows):
        yield f"the quantiles and extremes of the group {name} are out of order"
    for statistic in group.statistics():
        quantity = statistic.expression.text
        if statistic.function == "distinct":
            if not all(0 <= (row[statistic.name] or 0) <= row["count"] for row in rows):
                yield f"{statistic.name} in the group {name} counts more values than there are rows"
        elif statistic.share is not None and is_summarised and quantity in sweep.measure.quantities:
            bins = tables.summary.filter(quantity=quantity)
            for row in rows:
                own = bins.filter(True, *(pl.col(column).eq_missing(row[key]) for key, column in keys.items()))
                if not _is_in_its_bin(own, statistic.share, row[statistic.name]):
                    yield f"{statistic.name} in the group {name} is not in the bin that the summary gives it"
                    break
