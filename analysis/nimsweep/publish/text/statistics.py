"""What the statistics of a group are called, and what a reader must know of them."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction

from nimsweep.inputs import in_a_list, plural
from nimsweep.pipeline.store import table_files
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording
from nimsweep.study.keys import Statistic
from nimsweep.study.sweep import Sweep

_FUNCTIONS = {"sum": "sum", "mean": "mean", "min": "least value", "max": "largest value"}
_ADJECTIVES = {"sum": "total", "min": "least", "max": "largest"}
_QUANTILES = {
    Fraction(0): "least value",
    Fraction(1, 4): "lower quartile",
    Fraction(1, 2): "median",
    Fraction(3, 4): "upper quartile",
    Fraction(1): "largest value",
}


def quantile_words(share: Fraction) -> str:
    """Name a quantile.

    >>> [quantile_words(Fraction(share)) for share in ("0.25", "0.01", "0.12", "0.999", "1/3")]
    ['lower quartile', '1st percentile', '12th percentile', '0.999 quantile', '1/3 quantile']
    """
    if share in _QUANTILES:
        return _QUANTILES[share]
    if (100 * share).denominator == 1:
        percent = int(100 * share)
        ending = "th" if percent // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(percent % 10, "th")
        return f"{percent}{ending} percentile"
    decimal = Decimal(share.numerator) / share.denominator
    return f"{decimal:f} quantile" if decimal == share else f"{share} quantile"


def _function_words(statistic: Statistic) -> str:
    if statistic.share is not None:
        return quantile_words(statistic.share)
    return _FUNCTIONS.get(statistic.function, "number of different values")


def noun(sweep: Sweep, statistic: Statistic) -> str:
    """Say what a statistic is, as in "median of the period"."""
    what = sweep.keys.let.get(statistic.expression.text, statistic.expression).text
    if sweep.cycle_of_word(statistic.expression):
        kind = "sequences of outcomes" if sweep.measure.only_outcomes() else "nim sequences"
        return f"number of different {kind}{wording.noun(sweep, what).removeprefix('sequence')}"
    if what == "sequence" and statistic.function == "distinct":
        return f"number of different ways to start, in {plural(sweep.measure.plain()['terms'], 'term')}"
    if statistic.function == "mean" and statistic.expression.kind(sweep.schema) == "bool":
        return f"share with {wording.noun(sweep, what)}"
    if what == statistic.name:
        return f"{_function_words(statistic)} over the group"
    subject = f"the {wording.noun(sweep, what)}" if what in sweep.columns else wording.noun(sweep, what)
    return f"{_function_words(statistic)} of {subject}"


def _by_name(tables: MergedTables) -> dict[str, Statistic]:
    if tables.group is None:
        return {}
    return {statistic.name: statistic for statistic in tables.sweep.keys.groups[tables.group].statistics()}


def _of_frequencies(tables: MergedTables) -> dict[str, Statistic]:
    """Return the medians, quantiles and distinct counts among the columns."""
    return {name: statistic for name, statistic in _by_name(tables).items() if statistic.needs_frequencies}


def column_noun(tables: MergedTables, column: str) -> str:
    """Return what a column of a sweep or of a group is called in a sentence or on an axis."""
    if statistic := _of_frequencies(tables).get(column):
        return noun(tables.sweep, statistic)
    return heading(tables, column) if column in _by_name(tables) else wording.noun(tables.sweep, column)


def range_words(tables: MergedTables, low: str, high: str) -> str:
    """Say from what to what a band runs, as in "from the lower quartile to the upper quartile of the period"."""
    statistics = _by_name(tables)
    start, end = (
        f"the {noun(tables.sweep, statistics[text])}" if text in statistics else wording.noun(tables.sweep, text)
        for text in (low, high)
    )
    if {low, high} <= statistics.keys() and statistics[low].expression.text == statistics[high].expression.text:
        start = f"the {_function_words(statistics[low])}"
    return f"from {start} to {end}"


def heading(tables: MergedTables, column: str) -> str:
    """Return the words above a column. Those that nimsweep names, such as `median_period`, are put into words."""
    statistic = _by_name(tables).get(column)
    if statistic and column == f"{statistic.function}_{statistic.expression.text}":
        adjective = _ADJECTIVES.get(statistic.function, statistic.function)
        return f"{adjective} {tables.sweep.heading(statistic.expression.text)}"
    return tables.sweep.heading(column) if column.isidentifier() else wording.noun(tables.sweep, column)


def own_names(tables: MergedTables, shown: Iterable[str]) -> str:
    """Say what the study's own names among these stand for, in a sentence that follows a caption."""
    sweep = tables.sweep
    named = dict(sweep.keys.let)
    if tables.group is not None:  # whose columns may give a name to something else
        keys = sweep.group_keys(tables.group)
        named = {name: named.get(name, key) if key.text == name else key for name, key in keys.items()}
    meanings = {name: wording.in_words(sweep, it) for name, it in named.items() if it.text != name}
    meanings |= {name: noun(sweep, it) for name, it in _by_name(tables).items() if column_noun(tables, name) == name}
    clauses = [f"{name} stands for “{meanings[name]}”" for name in dict.fromkeys(shown) if name in meanings]
    return f" Here {in_a_list(clauses)}." if clauses else ""


def on_observed_periods(tables: MergedTables, names: set[str]) -> list[str]:
    """Warn if any of these columns rests on a period that is only observed."""
    for name, expression in reversed(tables.sweep.keys.let.items()):
        if name in names:
            names = names | expression.names
    for prefix, measure in tables.measures().items():
        if measure.only_observes() and names & {prefix + name for name in measure.cycle_columns() or ()}:
            return ["Observed periods are not proved."]
    return []


def caveats(tables: MergedTables, shown: Collection[str]) -> list[str]:
    """Say how many rows the shown medians, quantiles and distinct counts leave out, and if they rest on no proof."""
    sweep = tables.sweep
    statistics = [statistic for name, statistic in _of_frequencies(tables).items() if name in shown]
    if not statistics:
        return []
    assert tables.group
    left_out = table_files.rows_left_out(tables.folder, sweep.stem, tables.group)
    missing: dict[int, list[str]] = {}
    for text in dict.fromkeys(statistic.expression.text for statistic in statistics):
        if text in left_out:
            missing.setdefault(left_out[text], []).append(wording.noun(sweep, text))
    unit = "row" if sweep.varied else sweep.presentation.row_noun()  # a set has a row for each rule and play
    notes = [
        f"The statistics leave out {plural(rows, unit)}, over all groups, with no known {' or '.join(nouns)}."
        for rows, nouns in missing.items()
    ]
    read = {name for statistic in statistics for name in statistic.expression.names}
    read.update(*(sweep.cycle_of_word(statistic.expression) or () for statistic in statistics))
    return notes + on_observed_periods(tables, read)
