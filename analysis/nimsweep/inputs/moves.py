"""A set of moves as it is typed, for `sets:`, the commands and Python alike."""

import re
from typing import NamedTuple

from nimsweep.inputs import InputError, Json, excerpt, limits, numbers
from nimsweep.inputs.notation import as_typed

_ALL_BUT = re.compile(r"\s*all[ _-]but\b", re.IGNORECASE)


class Moves(NamedTuple):
    """A set of moves: listed, named, or given by a formula. With `all_but`, those are the moves that it leaves out."""

    listed: object = None  # as `numbers.runs` reads it
    named: str | None = None
    formula: str | None = None  # in n, from 1
    all_but: bool = False

    @property
    def is_finite(self) -> bool:
        return self.listed is not None and not self.all_but

    @property
    def is_cofinite(self) -> bool:
        return self.listed is not None and self.all_but

    def as_sets(self) -> Json:
        """Return it as the value of `sets:`."""
        sets: Json = {"list": [self.listed]}
        if self.listed is None:
            sets = {"named": self.named} if self.named else {"sequence": self.formula}
        return {"all_but": sets} if self.all_but else sets

    def listed_below(self, limit: int) -> list[int]:
        """Return the listed numbers below `limit`, and the least of the others. No run is written out further."""
        runs = numbers.runs(self.listed)
        near = [range(run.start, min(run.stop, limit), run.step) for run in runs]
        following = [rest[0] for run, part in zip(runs, near) if (rest := run[numbers.count([part]) :])]
        if numbers.count(near) > limits.SET_SIZE:
            raise InputError(f"more than {limits.SET_SIZE:,} moves can be made here; use fewer, or a smaller heap")
        return list(numbers.moves([*(move for run in near for move in run), *sorted(following)[:1]], most=None))


def _progression(words: list[object]) -> str:
    """Return the formula for the numbers before closing dots.

    >>> _progression(["3", "5", "7"])
    '2*n + 1'
    """
    terms = numbers.numbers(words)
    step = terms[1] - terms[0] if len(terms) > 2 else 0
    if step < 1 or terms != list(range(terms[0], terms[-1] + 1, step)):
        raise InputError("dots at the end need three evenly spaced numbers, as in 1, 3, 5, ...; or give a formula in n")
    multiple = "n" if step == 1 else f"{step}*n"
    rest = terms[0] - step
    return f"{multiple} {'+' if rest > 0 else '-'} {abs(rest)}" if rest else multiple


def _from_mapping(value: Json, all_but: bool) -> Moves:
    match list(value.items()):
        case [("all_but", [[*excluded]] | excluded)] if not all_but:
            return read(excluded, all_but=True)
        case [("named", str(name))]:
            return Moves(named=name, all_but=all_but)
        case [("sequence", str(formula))]:
            return Moves(formula=formula, all_but=all_but)
    raise InputError(f"{excerpt(value)} is not one set of moves; a study can sweep several")


def _has_vectors(value: object, words: list[object]) -> bool:
    if isinstance(value, str):
        return bool(re.search(r"\d *\) *,? *\( *\d|\{ *\(\d", value))
    return bool(words) and all(isinstance(word, list | tuple) and len(word) > 1 for word in words)


def read(value: object, all_but: bool = False) -> Moves:
    """Tell the forms apart. Each is checked when it is used.

    >>> read("squares").named, read("n*(3*n - 1)//2").formula, read("1, 3, 5, ...").formula
    ('squares', 'n*(3*n - 1)//2', '2*n - 1')
    >>> read("all but {2, 3}")
    Moves(listed=['2', '3'], named=None, formula=None, all_but=True)
    """
    if isinstance(value, dict):
        return _from_mapping(value, all_but)
    if isinstance(value, range):
        return Moves(value, all_but=all_but)
    if isinstance(value, str):
        is_formula = re.search(r"(?<![^\W\d])n\b", value)
        if not is_formula:
            value = as_typed(value)
        if prefix := _ALL_BUT.match(value):
            value, all_but = value[prefix.end() :], True
        if is_formula:
            return Moves(formula=value.strip(), all_but=all_but)
        if value.strip().isalpha():
            return Moves(named=value.strip(), all_but=all_but)
    words = numbers.words_of(value)
    if _has_vectors(value, words):
        raise InputError(
            f"{excerpt(value)} has vectors where numbers belong; they are for a game such as vector-subtraction"
        )
    if words and words[-1] is numbers.DOTS:
        return Moves(formula=_progression(words[:-1]), all_but=all_but)
    return Moves(words, all_but=all_but)
