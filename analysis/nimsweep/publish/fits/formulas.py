"""The formulas that `fit:` finds, as JSON, as a table and in words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from nimsweep.batch import Row, describe
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Json, in_a_list, limits, plural
from nimsweep.measures.base import Monomial, Variant
from nimsweep.publish.fits.quasi_polynomials import FEWEST_POINTS, Fit, Polynomial, fit
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables import latex_text
from nimsweep.publish.tables.headings import headed
from nimsweep.publish.tables.printed import PrintedTable
from nimsweep.publish.text import wording
from nimsweep.publish.text.notation import Maths

_SENTENCES = 4  # more fits than this are summed up in one
_LISTED = 20  # exceptions


class Result(NamedTuple):
    quantity: str
    heading: str
    labels: Row  # the variant if there are several, and the values of `per`
    case: str  # the labels in words
    parameter: str
    symbol: Maths  # of the parameter
    fit: Fit | None
    points: int
    skipped: int  # rows with no value
    growth: Monomial | None  # of all positions, if the quantity counts some of them
    restriction: str = ""  # the rows that were used, as a clause
    least_confirmed: int = 0  # values, in any one residue class

    @property
    def key(self) -> str:
        return f"{self.quantity} ({describe(self.labels, self.labels)})" if self.labels else self.quantity

    @property
    def words(self) -> str:
        return f"{self.heading} for {self.case}" if self.case else self.heading

    @property
    def limit(self) -> Fraction | None:
        """The share of all positions that the quantity tends to."""
        if not self.fit or not self.growth or (top := self.fit.coefficient(self.growth.degree)) is None:
            return None
        return top / self.growth.coefficient

    @property
    def failure(self) -> str:
        """Why there is no formula."""
        return "no formula fits" if self.points >= FEWEST_POINTS else "too few values"

    def exceptions(self) -> str:
        assert self.fit
        listed, more = self.fit.exceptions[-_LISTED:], len(self.fit.exceptions) - _LISTED
        return ", ".join(map(str, listed)) + (f" and {more:,} smaller" if more > 0 else "")

    def cases(self) -> list[tuple[Maths, Maths]]:
        """Return each formula with its residues. The commonest comes last."""
        assert self.fit
        residues: dict[Polynomial, list[int]] = defaultdict(list)
        for residue, polynomial in enumerate(self.fit.polynomials):
            if polynomial:
                residues[polynomial].append(residue)
        groups, x, cases = sorted(residues.items(), key=lambda group: len(group[1])), self.symbol, []
        for polynomial, some in groups:
            listed, modulus = ", ".join(map(str, some)), self.fit.modulus
            when = Maths(rf"{x.latex} \equiv {listed} \pmod{{{modulus}}}", f"if {x.text} ≡ {listed} (mod {modulus})")
            if polynomial is groups[-1][0] and None not in self.fit.polynomials and (len(some) > 3 or modulus == 1):
                when = Maths(r"\mbox{otherwise}", "otherwise") if modulus > 1 else Maths("", "")
            cases.append((_formula(polynomial, x), when))
        return cases

    def evidence(self) -> str:
        assert self.fit
        words = f"fitted on {plural(self.fit.fitted, 'value')} and confirmed on the other {self.fit.confirmed:,}"
        words += f" of {self.parameter} from {self.fit.start} to {self.fit.stop}"
        if self.fit.modulus > 1:
            words += f", at least {self.least_confirmed:,} in each residue class"
        if self.skipped:
            words += f", leaving out {self.skipped:,} unproved or without a value"
        return f"{words}; it fails at {self.parameter} = {self.exceptions()}" if self.fit.exceptions else words

    def sentence(self) -> str:
        among = f"{self.restriction}," if self.restriction else ""
        if self.points < FEWEST_POINTS:
            have = f"{plural(self.points, 'value')} of {self.parameter}"
            return f"The {self.words}{among} is known at {have}, and a fit needs {FEWEST_POINTS} or more."
        if not self.fit:
            return f"No formula in {self.parameter} fits the {self.words}{among} with enough values to confirm it."
        cases = [f"{formula.text} {when.text}".strip() for formula, when in self.cases()]
        shown = "; ".join(cases) if len(cases) <= 6 else f"one of {len(cases)} polynomials, modulo {self.fit.modulus}"
        limit = "" if self.limit is None else f" Then the P-density tends to {self.limit}."
        on = "" if self.symbol.text == self.parameter else f", on {self.symbol.text} {self.parameter},"
        subject = self.words + (self.restriction + on if on else among)
        return f"Conjecture: the {subject} is {shown}. This was {self.evidence()}.{limit}"

    def plain(self) -> Json | None:
        if not self.fit:
            return None
        polynomials = [p and list(map(str, p)) for p in self.fit.polynomials]
        plain = self.fit._asdict() | {"polynomials": polynomials, "parameter": self.parameter, "status": "conjecture"}
        return plain | {"limit": None if self.limit is None else str(self.limit)} if self.growth else plain


def _symbol(name: str) -> Maths:
    is_a_letter = len(name) == 1 and name.isascii() and name.isalpha()
    return Maths(name if is_a_letter else rf"\textit{{{latex_text.escape(name)}}}", name)


def _term(size: Fraction, x: Maths, power: int) -> Maths:
    """Write a term of a polynomial, without its sign."""
    tex = str(size) if size.denominator == 1 else rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
    if not power:
        return Maths(tex, str(size))
    text = str(size) if size.denominator == 1 else f"({size})"
    if size == 1:
        tex = text = ""
    exponent = f"^{power}" if power > 1 else ""
    return Maths(tex + x.latex + exponent, text + x.text + exponent)


def _formula(polynomial: Polynomial, x: Maths) -> Maths:
    tex = text = ""
    for power, coefficient in reversed(list(enumerate(polynomial))):
        if coefficient:
            plus, minus = (" + ", " - ") if text else ("", "-")
            sign = minus if coefficient < 0 else plus
            term = _term(abs(coefficient), x, power)
            tex, text = tex + sign + term.latex, text + sign + term.text
    return Maths(tex or "0", text or "0")


def _series(tables: MergedTables, variant: Variant, quantity: str) -> Iterator[tuple[Row, dict[int, int | None]]]:
    """Yield a row for each value of `per`, in order of appearance, with the quantity at each value of the parameter."""
    keys, (parameter, per) = tables.sweep.keys.fit, tables.sweep.fit_axes()
    assert keys
    found: dict[str, tuple[Row, dict[int, int | None]]] = {}
    for batch in tables.batches(variant, map(Expression, (quantity, parameter, *per)), keys.where):
        for row in batch.rows():
            points = found.setdefault(repr([row[name] for name in per]), (row, {}))[1]
            if row[parameter] is not None and points.setdefault(row[parameter], row[quantity]) != row[quantity]:
                where = describe(row, (parameter, *per))
                raise InputError(f"`{quantity}` has several values at {where}; add to `per` what tells them apart")
        if len(found) > limits.FITS:
            raise InputError(f"`per` asks for more than {limits.FITS:,} fits; narrow it with `where`")
    return iter(found.values())


def _least_confirmed(found: Fit | None, xs: list[int]) -> int:
    """Return the fewest values that confirm the polynomial of one residue class."""
    if not found:
        return 0
    held = Counter(x % found.modulus for x in xs if x >= found.start)
    return min(held[residue] - len(polynomial) for residue, polynomial in enumerate(found.polynomials) if polynomial)


def restriction(tables: MergedTables) -> str:
    keys = tables.sweep.keys.fit
    assert keys
    return wording.restriction(tables.sweep, keys.source, keys.where)


def _results(tables: MergedTables) -> Iterator[Result]:
    sweep = tables.sweep
    assert sweep.keys.fit
    tables, (parameter, per) = tables.of(sweep.keys.fit.source), sweep.fit_axes()
    symbol = wording.symbol(sweep, parameter, tables.layout.schema) or _symbol(parameter)
    among = restriction(tables)
    for quantity in sweep.keys.fit.of:
        noun = wording.noun(sweep, quantity) if tables.group is None else quantity
        for title, variant in wording.variants(tables.sweep).items():
            series = list(_series(tables, variant, quantity))
            if not series and not per:
                yield Result(quantity, noun, variant, title, parameter, symbol, None, 0, 0, None, among)
            for row, values in series:
                points = sorted((x, y) for x, y in values.items() if y is not None)
                labels, growth = variant | {name: row[name] for name in per}, sweep.leading_term(quantity, row)
                skipped = len(values) - len(points)
                case = wording.name(sweep, labels, labels)
                formula = fit(points)
                least = _least_confirmed(formula, [x for x, _ in points])
                yield Result(
                    quantity, noun, labels, case, parameter, symbol, formula, len(points), skipped, growth, among, least
                )


@lru_cache(maxsize=1)
def found(tables: MergedTables) -> list[Result]:
    """Return the result of each fit that the sweep asks for. Its table, figure and findings share one search."""
    return list(_results(tables))


def sentences(found: list[Result]) -> list[str]:
    if not found:
        return ["There is no row for the fit."]
    if len(found) <= _SENTENCES:
        return [result.sentence() for result in found]
    lines = []
    for heading, some in groupby(found, lambda result: result.heading):
        cases = list(some)
        missing = [result for result in cases if not result.fit]
        line = f"A conjectured formula in {cases[0].parameter} fits the {heading} in {len(cases) - len(missing):,}"
        line += f" of {plural(len(cases), 'case')}{cases[0].restriction}"
        for reason in dict.fromkeys(result.failure for result in missing):
            names = [result.case for result in missing if result.failure == reason]
            line += f"; {reason} for {'; '.join(names[:3])}" + (" and others" if len(names) > 3 else "")
        lines.append(f"{line}.")
    return lines


def grid(tables: MergedTables, found: list[Result]) -> PrintedTable:
    sweep, rows = tables.sweep, []
    assert sweep.keys.fit
    parameter, per = sweep.fit_axes()
    nouns, labels = list(dict.fromkeys(result.heading for result in found)), [*sweep.varied, *per]
    for result in found:
        cases = result.cases() if result.fit else [(result.failure, None)]
        first = [result.heading if len(nouns) > 1 else None, *(result.labels[name] for name in labels)]
        holds = [result.fit.start, result.exceptions() or None] if result.fit else [None, None]
        rows += [[*first, *cases[0], *holds], *([""] * len(first) + [*case, "", ""] for case in cases[1:])]
    names = ["quantity", *labels, "formula", "case", "from", "fails at"]
    used = [i for i in range(len(names)) if any(row[i] not in (None, "", Maths("", "")) for row in rows)]
    symbol = found[0].symbol.text if found else parameter
    variable = parameter if symbol == parameter else f"the {wording.noun(sweep, parameter)} {symbol}"
    caption = (
        f"Conjectured formulas in {variable} for the {in_a_list(nouns or sweep.keys.fit.of)} in {wording.scope(sweep)}"
    )
    caption += f"{restriction(tables)}."
    notes = []
    if confirmed := [result.least_confirmed for result in found if result.fit]:
        each = "Each"
        if any(result.fit and result.fit.modulus > 1 for result in found):
            each = "In each residue class, the formula"
        notes.append(
            f"{each} was fitted on as few values as determine it, and confirmed on at least {min(confirmed):,} more."
        )
    if any(not result.fit and result.points >= FEWEST_POINTS for result in found):
        notes.append("Where no formula fits, a longer range may still give one.")
    return headed(tables, caption, [names[i] for i in used], [[row[i] for i in used] for row in rows], notes)
