"""The field's terms, each of which a report explains in the first section that uses it."""

import re

# For each term, the pattern that finds it in a text, and its meaning.
_TERMS = {
    "nim value": (
        "nim values?|Grundy values?|largest value",
        "Also called Grundy value: the least of 0, 1, 2, … that is not the value of a position one move away.",
    ),
    "P-position": ("P-positions?|P-density|outcomes?", "A position in which the player to move loses."),
    "outcome": ("outcomes?", "Whether a position is a P-position or not; if not, it is an N-position."),
    "P-density": ("P-density", "The share of the positions that are P-positions."),
    "normal play": ("normal play", "Whoever makes the last move wins."),
    "misère play": ("misère", "Whoever makes the last move loses."),
    "period": ("periods?", "The length of the shortest block that repeats for ever."),
    "outcome period": ("outcome period", "The period of the sequence of P and N. It divides that of the nim values."),
    "preperiod": ("preperiods?|purely periodic", "How many terms come before the repeating starts."),
    "purely periodic": ("purely periodic", "Repeating from the very first term, so with preperiod 0."),
    "saltus": ("saltus", "What the values gain in each period, if they grow without end."),
    "octal code": (
        "octal",
        "Digit k says what may be left when k tokens are taken: 1 nothing, 2 one heap, 4 two heaps.",
    ),
    "standard form": (
        "standard form",
        "The code with an odd first digit that has the same values, less some first zeros.",
    ),
    "window": (
        "window",
        "The most by which one move lowers the heap. Rules must declare it for a period to be proved.",
    ),
    "board": ("boards?", "On several heaps, the positions with every heap below some number, the side."),
    "row": ("along the rows", "On two heaps, row y has the positions (0, y), (1, y), (2, y), …"),
    "bag": ("bag", "A place past the end of the strip, into which coins can slide. One of the coins is the dollar."),
    "kept rows": (
        "kept",
        "The rows that were stored. The others were computed, counted and checked, and then dropped.",
    ),
}


class Glossary:
    """Remembers which terms have been explained."""

    def __init__(self) -> None:
        self._explained: set[str] = set()

    def new_in(self, text: str) -> dict[str, str]:
        """Return the meaning of each term that this text is the first to use."""
        used = [term for term, (pattern, _) in _TERMS.items() if re.search(rf"\b({pattern})\b", text, re.IGNORECASE)]
        new = {term: _TERMS[term][1] for term in used if term not in self._explained}
        self._explained.update(new)
        return new
