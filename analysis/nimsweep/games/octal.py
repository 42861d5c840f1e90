"""Octal games. Digit k of a code says what may remain when k tokens leave one heap.

Its bit 1 allows nothing, bit 2 one heap, and bit 4 two heaps. Kayles is 0.77, and Dawson's chess 0.137.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from nimsweep.games.grundy import mex
from nimsweep.games.periods import Period, matches
from nimsweep.games.plain import Split, TooLarge
from nimsweep.games.ruleset import HeapGame
from nimsweep.inputs import InputError, excerpt, limits
from nimsweep.inputs.notation import as_typed

NOTHING, ONE_HEAP, TWO_HEAPS = 1, 2, 4
LARGEST_SHIFT = limits.CODE_DIGITS + 1  # from a code to its standard form
# Dots after the digits, or some of them in brackets, or under a bar or a dot.
_RECURRING = re.compile(r"\d*\.(?:\d+ *\.\.|\d*(?:[\[(]\d+[\])]|\\(?:overline|bar|dot)|\d[\u0304\u0305\u0307]))")


def written(digits: Sequence[int]) -> str:
    return f"{digits[0]}.{''.join(map(str, digits[1:]))}".rstrip("0")


def read_code(value: object) -> str:
    """Return a code as the tables have it.

    >>> read_code(".77"), read_code("0.770"), read_code("**0·77**"), read_code(4), read_code("0.0")
    ('0.77', '0.77', '0.77', '4.', '0.0')
    """
    if isinstance(value, list | tuple | dict):
        raise InputError(f"expected one octal code, such as 0.137, not {excerpt(value)}")
    text = format(Decimal(str(value)), "f") if isinstance(value, float) else as_typed(str(value)).strip()
    if text in ("0", "4"):
        text += "."
    if _RECURRING.match(text):
        hint = f"write out up to {limits.CODE_DIGITS} (k digits are exact for heaps up to k), or write a plug-in"
        raise InputError(f"{excerpt(text)} has digits that repeat for ever, and a code cannot; {hint}")
    if text == "." or not (parts := re.fullmatch(r"([0-9]*)\.([0-9A-Fa-f]*)", text)):
        raise InputError(f"{excerpt(text)} is not an octal code; write one with its point, such as 0.137 or 4.07")
    leading, places = parts[1].lstrip("0") or "0", parts[2].rstrip("0")
    if re.search("[A-Fa-f]", places):
        raise InputError(f"{excerpt(text)} is a hexadecimal code, and these are not supported; write it as a plug-in")
    if digit := re.search("[89]", places):
        hint = "hexadecimal games are not supported, but can be plug-ins"
        raise InputError(f"{excerpt(text)} has the digit {digit[0]}, and octal digits are 0 to 7; {hint}")
    if leading not in ("0", "4"):
        raise InputError(f"the leading digit of {excerpt(text)} must be 0, or 4 to split a heap without taking from it")
    if len(places) > limits.CODE_DIGITS:
        raise InputError(f"{excerpt(text)} has more than {limits.CODE_DIGITS} digits after its point")
    return "0.0" if leading == "0" and not places else f"{leading}.{places}"


class StandardForm(NamedTuple):
    code: str
    shift: int  # heap n of this code plays like heap n + shift of the original, whose smaller heaps have no move


class Octal(HeapGame):
    name = "octal"
    code: str

    @cached_property
    def digits(self) -> tuple[int, ...]:
        return tuple(map(int, self.code.rstrip("0").replace(".", "")))

    @property
    def last_place(self) -> int:
        return len(self.digits) - 1

    def places(self, bit: int) -> list[int]:
        """Return the numbers of tokens whose digit has this bit."""
        return [place for place, digit in enumerate(self.digits) if digit & bit]

    def options(self, heap: int, largest_part: int | None = None) -> Iterator[int | Split]:
        """Yield the options of a heap. `largest_part` bounds the smaller part of a split.

        >>> list(Octal(code="0.77").options(3))
        [2, Split(1, 1), 1]
        """
        for place, digit in enumerate(self.digits[: heap + 1]):
            rest = heap - place
            if digit & (ONE_HEAP if rest else NOTHING):
                yield rest
            if digit & TWO_HEAPS:
                for part in range(1, min(rest // 2, largest_part or rest) + 1):
                    yield Split(part, rest - part)

    def standard_form(self) -> StandardForm:
        """Return the game whose first digit is odd. While it is even a heap of 1 has no move, and is as good as none.

        >>> Octal(code="0.4").standard_form()
        StandardForm(code='0.137', shift=2)
        """
        if not any(self.digits):  # no heap has a move, so the game is its own form
            return StandardForm(self.code, 0)
        digits, shift = [*self.digits, 0], 0
        while digits[1] % 2 == 0:
            lowered = [0] * (len(digits) + 1)
            for place, digit in enumerate(digits):
                if digit & NOTHING:
                    lowered[place - 1] |= NOTHING
                if digit & ONE_HEAP:
                    lowered[place] |= NOTHING | ONE_HEAP
                if digit & TWO_HEAPS:
                    lowered[place + 1] |= NOTHING | ONE_HEAP | TWO_HEAPS
            digits, shift = lowered, shift + 1
        return StandardForm(written(digits), shift)

    def values(self, heaps: int, effort: int) -> list[int]:
        """Return the values of the first heaps by the mex rule, or raise `TooLarge` beyond `effort` moves.

        >>> Octal(code="0.77").values(9, effort=1000)
        [0, 1, 2, 3, 1, 4, 3, 2, 1]
        """
        empties, takes, splits = map(self.places, (NOTHING, ONE_HEAP, TWO_HEAPS))
        if heaps * (1 + len(takes) + len(splits) * heaps // 4) > effort:
            raise TooLarge
        found: list[int] = []
        for heap in range(heaps):
            reached = {0} if heap in empties else set()
            reached.update(found[heap - place] for place in takes if place < heap)
            for rest in (heap - place for place in splits):
                reached.update(found[part] ^ found[rest - part] for part in range(1, rest // 2 + 1))
            found.append(mex(reached))
        return found

    def heaps_to_prove(self, cycle: Period) -> int:
        """Return how many values must show a period for it to last (attributed to Guy and Smith, 1956).

        Let the period p hold from q on, and t be the last place. From heap 2q + 2p + t on, the larger part of each
        split is at least q + p. So it can be lowered by p, and each option has the value of one of the heap p below.
        Without splits, q + p + t is enough for that. A heap may not be lowered to nothing, so q counts as at least 1.
        """
        first_repeat = max(cycle.preperiod, 1) + cycle.period
        return (2 if self.places(TWO_HEAPS) else 1) * first_repeat + self.last_place

    def period_shown_by(self, values: Sequence[int]) -> Period | None:
        """Return the least period, if the values of the first heaps prove it. It takes linear time."""
        agreeing = matches(values[::-1])  # for each shift, how many of the last values repeat an earlier one
        for period in range(1, len(values)):
            cycle = Period(len(values) - period - agreeing[period], period)
            if self.heaps_to_prove(cycle) <= len(values):
                return cycle
        return None

    def prove(self, budget: int, effort: int) -> tuple[Period | None, list[int]]:
        """Return the period if `budget` heaps prove it, and the values that were computed."""
        heaps = 16
        while True:
            values = self.values(heaps := min(heaps * 3 // 2, budget), effort)
            if (cycle := self.period_shown_by(values)) or heaps == budget:
                return cycle, values
