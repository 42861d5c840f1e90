"""The fitted formulas in print: as sentences, and as a table."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from nimsweep.inputs import Json, in_a_list, plural
from nimsweep.publish.fits.formulas import Result, restriction
from nimsweep.publish.fits.quasi_polynomials import FEWEST_POINTS, Fit, Polynomial
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables.headings import default_table
from nimsweep.publish.tables.printed import PrintedTable
from nimsweep.publish.text import wording
from nimsweep.publish.text.notation import Maths

_SENTENCES = 4  # more fits than this are summed up in one
_LISTED = 20  # exceptions
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BLANK = Maths("", "")


class _Case(NamedTuple):
    formula: Maths
    condition: Maths


def _term(size: Fraction, x: Maths, power: int) -> Maths:
    """Write a term of a polynomial, without its sign."""
    tex = str(size) if size.denominator == 1 else rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
    if not power:
        return Maths(tex, str(size))
    text = str(size) if size.denominator == 1 else f"({size})"
    if size == 1:
        tex = text = ""
    if power == 1:
        return Maths(tex + x.latex, text + x.text)
    return Maths(f"{tex}{x.latex}^{power}", text + x.text + str(power).translate(_RAISED))


def _formula(polynomial: Polynomial, x: Maths) -> Maths:
    tex = text = ""
    for power, coefficient in reversed(list(enumerate(polynomial))):
        if coefficient:
            sign = " - " if coefficient < 0 else " + "
            if not text:
                sign = "-" if coefficient < 0 else ""
            term = _term(abs(coefficient), x, power)
            tex += sign + term.latex
            text += sign + term.text
    return Maths(tex or "0", text or "0")


def _cases(by_residue: Sequence[Polynomial | None], x: Maths) -> list[_Case]:
    """Return each polynomial with the residues on which it holds. The commonest comes last."""
    modulus = len(by_residue)
    residues: dict[Polynomial, list[int]] = defaultdict(list)
    for residue, polynomial in enumerate(by_residue):
        if polynomial:
            residues[polynomial].append(residue)
    polynomials = sorted(residues, key=lambda polynomial: len(residues[polynomial]))
    cases = []
    for polynomial in polynomials:
        covers_the_rest = polynomial == polynomials[-1] and None not in by_residue
        if modulus == 1:
            condition = _BLANK
        elif covers_the_rest and len(residues[polynomial]) > 3:
            condition = Maths(r"\mbox{otherwise}", "otherwise")
        else:
            listed = ", ".join(map(str, residues[polynomial]))
            condition = Maths(
                rf"{x.latex} \equiv {listed} \pmod{{{modulus}}}", f"if {x.text} ≡ {listed} (mod {modulus})"
            )
        cases.append(_Case(_formula(polynomial, x), condition))
    return cases


def _cases_in_words(by_residue: Sequence[Polynomial | None], x: Maths) -> list[str]:
    return [f"{formula.text} {condition.text}".strip() for formula, condition in _cases(by_residue, x)]


def stored_in_words(stored: Json) -> str:
    """Write out an entry of fit.json, as in "c + 3 if c ≡ 0 (mod 2); 2 if c ≡ 1 (mod 2), for c ≥ 4"."""
    parameter = stored["parameter"]
    letter = parameter if len(parameter) == 1 else "n"
    by_residue = [polynomial and tuple(map(Fraction, polynomial)) for polynomial in stored["polynomials"]]
    named = letter if letter == parameter else f"{letter} = {parameter}"
    return f"{'; '.join(_cases_in_words(by_residue, Maths(letter, letter)))}, for {named} ≥ {stored['start']}"


def _exceptions(fit: Fit) -> str:
    more = len(fit.exceptions) - _LISTED
    return ", ".join(map(str, fit.exceptions[-_LISTED:])) + (f" and {more:,} smaller" if more > 0 else "")


def _why_no_formula(result: Result) -> str:
    return "no formula fits" if result.points >= FEWEST_POINTS else "too few values"


def _evidence(result: Result, fit: Fit) -> str:
    words = f"fitted on {plural(fit.fitted, 'value')} and confirmed on the other {fit.confirmed:,}"
    words += f" of {result.symbol.text} from {fit.start} to {fit.stop}"
    if fit.modulus > 1:
        words += f", at least {result.least_confirmed:,} in each residue class"
    if result.skipped:
        words += f", leaving out {result.skipped:,} unproved or without a value"
    if fit.exceptions:
        words += f"; it fails at {result.symbol.text} = {_exceptions(fit)}"
    return words


def _sentence(result: Result) -> str:
    subject = f"{result.noun} for {result.case}" if result.case else result.noun
    subject += result.restriction
    comma = "," if result.restriction else ""
    if result.points < FEWEST_POINTS:
        have = f"{plural(result.points, 'value')} of {result.parameter}"
        return f"The {subject}{comma} is known at {have}, and a fit needs {FEWEST_POINTS} or more."
    if not result.fit:
        return f"No formula in {result.parameter} fits the {subject}{comma} with enough values to confirm it."
    if result.symbol.text == result.parameter:
        subject += comma
    elif result.parameter.endswith("s"):  # as in "on n squares"
        subject += f", on {result.symbol.text} {result.parameter},"
    else:
        subject += f", where {result.symbol.text} is the {result.parameter_noun},"
    cases = _cases_in_words(result.fit.polynomials, result.symbol)
    shown = "; ".join(cases) if len(cases) <= 6 else f"one of {len(cases)} polynomials, modulo {result.fit.modulus}"
    limit = "" if result.limit is None else f" Then the P-density tends to {result.limit}."
    return f"Conjecture: the {subject} is {shown}. This was {_evidence(result, result.fit)}.{limit}"


def sentences(found: list[Result]) -> list[str]:
    """Return a sentence for each fit, or for each quantity if the fits are many."""
    if not found:
        return ["There is no row for the fit."]
    if len(found) <= _SENTENCES:
        return [_sentence(result) for result in found]
    lines = []
    for noun, some in groupby(found, lambda result: result.noun):
        cases = list(some)
        missing = [result for result in cases if not result.fit]
        variable = cases[0].parameter
        if cases[0].symbol.text != variable:
            variable = f"the {cases[0].parameter_noun}"
        line = f"A conjectured formula in {variable} fits the {noun} in {len(cases) - len(missing):,}"
        line += f" of {plural(len(cases), 'case')}{cases[0].restriction}"
        for reason in dict.fromkeys(_why_no_formula(result) for result in missing):
            names = [result.case for result in missing if _why_no_formula(result) == reason]
            line += f"; {reason} for {'; '.join(names[:3])}" + (" and others" if len(names) > 3 else "")
        lines.append(f"{line}.")
    return lines


def _caption(tables: MergedTables, found: list[Result], nouns: list[str]) -> str:
    sweep = tables.sweep
    assert sweep.keys.fit
    variable, _ = sweep.fit_axes()
    if found and found[0].symbol.text != variable:
        variable = f"the {wording.noun(sweep, variable)} {found[0].symbol.text}"
    quantities = in_a_list(nouns or sweep.keys.fit.of)
    scope = wording.scope_with_sides(sweep)
    return f"Conjectured formulas in {variable} for the {quantities} in {scope}{restriction(tables)}."


def _notes(found: list[Result]) -> list[str]:
    notes = []
    if confirmed := [result.least_confirmed for result in found if result.fit]:
        has_classes = any(result.fit and result.fit.modulus > 1 for result in found)
        each = "In each residue class, the formula" if has_classes else "Each"
        notes.append(
            f"{each} was fitted on as few values as determine it, and confirmed on at least {min(confirmed):,} more."
        )
    if any(not result.fit and result.points >= FEWEST_POINTS for result in found):
        notes.append("Where no formula fits, a longer range may still give one.")
    return notes


def table(tables: MergedTables, found: list[Result]) -> PrintedTable:
    """Return a table with a row for each case of each formula, and without the columns that stay blank."""
    _, per = tables.sweep.fit_axes()
    nouns = list(dict.fromkeys(result.noun for result in found))
    labels = [*tables.sweep.varied, *per]
    rows: list[list[Any]] = []
    for result in found:
        start = [result.noun if len(nouns) > 1 else None, *(result.labels[name] for name in labels)]
        if result.fit:
            first, *others = _cases(result.fit.polynomials, result.symbol)
            rows.append([*start, *first, result.fit.start, _exceptions(result.fit) or None])
            rows += [[*[""] * len(start), *case, "", ""] for case in others]
        else:
            rows.append([*start, _why_no_formula(result), None, None, None])
    names = ["quantity", *labels, "formula", "case", "holds from", "fails at"]
    used = [i for i in range(len(names)) if any(row[i] not in (None, "", _BLANK) for row in rows)]
    rows = [[row[i] for i in used] for row in rows]
    return default_table(tables, _caption(tables, found, nouns), [names[i] for i in used], rows, _notes(found))
