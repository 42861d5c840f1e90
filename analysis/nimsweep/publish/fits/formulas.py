"""Seek the formulas that `fit:` asks for: one for each quantity, variant and value of `per`."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from nimsweep.batch import Row, describe
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Json, limits
from nimsweep.measures.base import Monomial, Variant
from nimsweep.publish.fits.quasi_polynomials import Fit, fit
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables import latex_text
from nimsweep.publish.text import wording
from nimsweep.publish.text.notation import Maths


class Result(NamedTuple):
    """The outcome of one search for a formula."""

    quantity: str
    noun: str  # for the quantity
    labels: Row  # the variant if there are several, and the values of `per`
    case: str  # the labels in words
    parameter: str
    symbol: Maths  # of the parameter
    parameter_noun: str
    restriction: str  # the rows that were used, as a clause
    fit: Fit | None = None
    points: int = 0
    skipped: int = 0  # rows with no value
    growth: Monomial | None = None  # of all positions, if the quantity counts some of them
    least_confirmed: int = 0  # values, in any one residue class

    @property
    def key(self) -> str:
        """Its key in the JSON file."""
        return f"{self.quantity} ({describe(self.labels, self.labels)})" if self.labels else self.quantity

    @property
    def limit(self) -> Fraction | None:
        """The share of all positions that the quantity tends to."""
        if not self.fit or not self.growth or (top := self.fit.coefficient(self.growth.degree)) is None:
            return None
        return top / self.growth.coefficient

    def plain(self) -> Json | None:
        """Return it as JSON data."""
        if not self.fit:
            return None
        polynomials = [p and list(map(str, p)) for p in self.fit.polynomials]
        plain = self.fit._asdict() | {"polynomials": polynomials, "parameter": self.parameter, "status": "conjecture"}
        if self.growth:
            plain["limit"] = None if self.limit is None else str(self.limit)
        return plain


class _Sequence(NamedTuple):
    """The rows that share the values of `per`."""

    first_row: Row
    values: dict[int, int | None]  # the quantity, for each value of the parameter


def _symbol(name: str) -> Maths:
    is_a_letter = len(name) == 1 and name.isascii() and name.isalpha()
    return Maths(name if is_a_letter else rf"\textit{{{latex_text.escape(name)}}}", name)


def _sequences(tables: MergedTables, variant: Variant, quantity: str) -> list[_Sequence]:
    """Return the sequences that are to be fitted, in the order of their first rows."""
    keys = tables.sweep.keys.fit
    assert keys
    parameter, per = tables.sweep.fit_axes()
    sequences: dict[str, _Sequence] = {}
    for batch in tables.batches(variant, map(Expression, (quantity, parameter, *per)), keys.where):
        for row in batch.rows():
            values = sequences.setdefault(repr([row[name] for name in per]), _Sequence(row, {})).values
            if row[parameter] is not None and values.setdefault(row[parameter], row[quantity]) != row[quantity]:
                where = describe(row, (parameter, *per))
                raise InputError(f"`{quantity}` has several values at {where}; add to `per` what tells them apart")
        if len(sequences) > limits.FITS:
            raise InputError(f"`per` asks for more than {limits.FITS:,} fits; narrow it with `where`")
    return list(sequences.values())


def _least_confirmed(formula: Fit | None, xs: list[int]) -> int:
    """Return the fewest values that confirm the polynomial of one residue class."""
    if not formula:
        return 0
    held = Counter(x % formula.modulus for x in xs if x >= formula.start)
    return min(held[residue] - len(polynomial) for residue, polynomial in enumerate(formula.polynomials) if polynomial)


def restriction(tables: MergedTables) -> str:
    """Say which rows are fitted, in a clause that starts with a comma."""
    keys = tables.sweep.keys.fit
    assert keys
    return wording.restriction(tables.sweep, keys.source, keys.where)


@lru_cache(maxsize=1)
def found(tables: MergedTables) -> list[Result]:
    """Return the result of each fit that the sweep asks for. Its table, figure and findings share one search."""
    sweep = tables.sweep
    assert sweep.keys.fit
    source = tables.of(sweep.keys.fit.source)
    parameter, per = sweep.fit_axes()
    symbol = wording.symbol(sweep, parameter, source.layout.schema) or _symbol(parameter)
    results = []
    for quantity in sweep.keys.fit.of:
        noun = wording.noun(sweep, quantity) if source.group is None else quantity
        for title, variant in wording.variants(sweep).items():
            without_rows = Result(
                quantity, noun, variant, title, parameter, symbol, wording.noun(sweep, parameter), restriction(tables)
            )
            sequences = _sequences(source, variant, quantity)
            if not sequences and not per:
                results.append(without_rows)
            for row, values in sequences:
                points = sorted((x, y) for x, y in values.items() if y is not None)
                labels = variant | {name: row[name] for name in per}
                formula = fit(points)
                result = without_rows._replace(
                    labels=labels,
                    case=wording.name(sweep, labels, labels),
                    fit=formula,
                    points=len(points),
                    skipped=len(values) - len(points),
                    growth=sweep.leading_term(quantity, row),
                    least_confirmed=_least_confirmed(formula, [x for x, _ in points]),
                )
                results.append(result)
    return results
