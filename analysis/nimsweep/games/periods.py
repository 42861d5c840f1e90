"""Least periods by plain comparison."""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from nimsweep.games.plain import TooLarge

_NIM = ("period", "preperiod", "saltus", "max_value")
Cells = dict[str, float | None]
UNPROVED: Cells = dict.fromkeys((*_NIM, "outcome_period", "outcome_preperiod", "p_count", "p_density"))
UNPROVED["proved"] = False


class Period(NamedTuple):
    preperiod: int
    period: int


def recurrence(terms: Sequence[Hashable], window: int) -> Period | None:
    """Return the least preperiod and period, if the last `window` terms have occurred before.

    That is a proof when each term is a function of the `window` terms before it.

    >>> recurrence([5, 0, 1, 0, 1, 0], 2)
    Period(preperiod=1, period=2)
    """
    letters = {term: chr(number) for number, term in enumerate(set(terms))}
    text = "".join([letters[term] for term in terms])
    start = text.rfind(text[-window:], 0, len(text) - 1) if len(text) > window else -1
    if start < 0:
        return None
    period = len(text) - window - start
    while start and text[start - 1] == text[start - 1 + period]:
        start -= 1
    return Period(start, period)


def prove(terms: Callable[[int], Sequence[Hashable]], window: int, budget: int, effort: int) -> Period | None:
    """Return the period of `terms(n)`, the first n terms, or None if no window recurs within `budget` of them.

    Raise `TooLarge` rather than compute more than `effort` terms.
    """
    count = 2 * window
    while True:
        count = min(2 * count, budget, effort)
        found = recurrence(terms(count), window)
        if found or count == budget:
            return found
        if count == effort:
            raise TooLarge


def continued(values: Sequence[int], cycle: Period | None, terms: int) -> list[int]:
    """Return the first terms of a sequence, of which `values` has the preperiod and one period, or else enough.

    >>> continued([5, 0, 1], Period(1, 2), 6)
    [5, 0, 1, 0, 1, 0]
    """
    return [values[stand_in(term, cycle)] for term in range(terms)]


def stand_in(term: int, cycle: Period | None) -> int:
    """Return the first term that has the same place in the cycle."""
    if cycle and term >= cycle.preperiod:
        return cycle.preperiod + (term - cycle.preperiod) % cycle.period
    return term


def explain(cycle: Period | None, heaps: Sequence[int]) -> str:
    """Say where the values of these heaps come from."""
    if not cycle:
        return "The values come from the mex rule, heap by heap: each is the least that no move leads to."
    words = f"The values have period {cycle.period} from heap {cycle.preperiod} on"
    if len(heaps) == 1 and stand_in(heaps[0], cycle) != heaps[0]:
        return f"{words}, so this heap plays like heap {stand_in(heaps[0], cycle)}."
    return f"{words}."


def outcomes(values: Sequence[int]) -> list[int]:
    """Return 0 for each P-position, and 1 for each N-position."""
    return [1 if value else 0 for value in values]


def differences(values: Sequence[int]) -> list[int]:
    """Return the differences of consecutive values.

    A sequence has a period with a saltus just where its differences have that period.
    """
    return [after - before for before, after in pairwise(values)]


class Pattern(NamedTuple):
    preperiod: int
    period: int
    saltus: int


def matches(terms: Sequence[int]) -> list[int]:
    """Return, for each shift, how far the shifted terms agree with the first ones: the Z-function, in linear time."""
    lengths = [0] * len(terms)
    left = 0
    right = 0
    for shift in range(1, len(terms)):
        length = max(0, min(right - shift, lengths[shift - left]))
        while shift + length < len(terms) and terms[length] == terms[shift + length]:
            length += 1
        lengths[shift] = length
        if shift + length > right:
            left, right = shift, shift + length
    return lengths


def observe(values: Sequence[int]) -> Pattern | None:
    """Return the shortest pattern that fills the last half of the values and repeats three times. It proves nothing.

    >>> observe([9, 0, 1, 1, 2, 2, 3, 3])
    Pattern(preperiod=1, period=2, saltus=1)
    """
    lengths = matches(differences(values)[::-1])
    for period in range(1, len(values) // 3 + 1):
        filled = lengths[period] + period + 1
        saltus = values[-1] - values[-1 - period]
        if 2 * filled >= len(values) and filled >= 3 * period and saltus >= 0:
            return Pattern(len(values) - filled, period, saltus)
    return None


def columns(values: Sequence[int], nim: Period | None, outcome: Period | None) -> Cells:
    """Return the period columns of a table. `values` must reach past the first period."""
    row: Cells = dict.fromkeys(_NIM)
    if nim:
        saltus = values[nim.preperiod + nim.period] - values[nim.preperiod]
        row = {**nim._asdict(), "saltus": saltus, "max_value": None if saltus else max(values)}
        if saltus:  # the values grow, so the P-positions come to an end
            outcome = Period(max((n + 1 for n, value in enumerate(values) if value == 0), default=0), 1)
    assert outcome
    p_count = list(values[outcome.preperiod : sum(outcome)]).count(0)
    return row | {
        "proved": True,
        "outcome_period": outcome.period,
        "outcome_preperiod": outcome.preperiod,
        "p_count": p_count,
        "p_density": p_count / outcome.period,
    }
