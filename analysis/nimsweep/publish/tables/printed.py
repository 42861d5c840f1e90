"""A table for people, before it is set in LaTeX or HTML."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nimsweep.publish.text.notation import Maths

_LONGEST_RUN = 60  # terms in a block whose repeats are sought
MOST_TERMS = 20_000  # of a word; no page holds more


class AtLeast(NamedTuple):
    """A record that an unproved set may beat."""

    value: int


class Power(NamedTuple):
    """Terms that are repeated, as in (01)^5."""

    terms: "list[int | Power]"
    times: int


def _letters(terms: "list[int | Power]", gap: int) -> int:
    """Count the letters that these terms take in print."""
    letters = 0
    for term in terms:
        if isinstance(term, int):
            letters += len(str(term)) + gap
        else:
            brackets = 2 if len(term.terms) > 1 else 0
            letters += _letters(term.terms, gap) + brackets + len(f"^{term.times}")
    return letters


def compressed(terms: list[int], gap: int = 0) -> list[int | Power]:
    """Write runs as powers where that is shorter. `gap` is the space between two terms.

    >>> compressed([2, *[0, 1] * 5, 3, 3])
    [2, Power(terms=[0, 1], times=5), 3, 3]
    """
    result: list[int | Power] = []
    at = 0
    while at < len(terms):
        best: int | Power = terms[at]
        saved, length = 0, 1
        for block in range(1, min(_LONGEST_RUN, (len(terms) - at) // 2) + 1):
            base = terms[at : at + block]
            times = 1
            while terms[at + times * block : at + (times + 1) * block] == base:
                times += 1
            if times > 1 and times * block > length:
                power = Power(compressed(base, gap), times)
                if (saving := times * _letters([*base], gap) - _letters([power], gap)) > saved:
                    best = power
                    saved = saving
                    length = times * block
        result.append(best)
        at += length
    return result


class Word(NamedTuple):
    """A sequence as its first terms, the terms that then repeat, and the saltus. With no `cycle` it is cut short."""

    head: list[int]
    cycle: list[int]
    saltus: int = 0

    @staticmethod
    def of(
        terms: list[int], preperiod: int | None = None, period: int | None = None, saltus: int | None = None
    ) -> "Word | None":
        """Return the word of a sequence's first terms, if there are any. It has a cycle if they hold a whole period."""
        if not terms:
            return None
        if preperiod is None or period is None or preperiod + period > len(terms):
            return Word(terms, [])
        return Word(terms[:preperiod], terms[preperiod : preperiod + period], saltus or 0)

    @property
    def separator(self) -> str:
        return " " if max([*self.head, *self.cycle], default=0) > 9 else ""


class Typed(NamedTuple):
    """LaTeX that the user wrote, and marked as such."""

    latex: str


Text = list[str | Maths | Typed]  # a caption or a heading, in parts


@dataclass
class PrintedTable:
    """A table with its caption and notes, for LaTeX and HTML alike.

    A cell is None, a number, text, a list (a set), a list of lists, or an `AtLeast`, `Word`, `Ordered` or `Maths`.
    """

    caption: Text
    headings: list[Text]
    rows: list[list[Any]]
    notes: list[str] = field(default_factory=list)
    naming: int = 1  # so many of the first columns name a row

    def numeric(self) -> list[bool]:
        """Return for each column whether it holds numbers, which are set flush right."""
        return [
            all(type(row[i]) in (int, float, AtLeast, type(None)) or row[i] == "" for row in self.rows)
            for i in range(len(self.headings))
        ]
