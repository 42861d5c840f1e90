"""What the kernels are asked, and what they answer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
NOT_ASKED = np.zeros(0, np.int64)


class Sets(NamedTuple):
    """The moves of set i are `items[offsets[i]:offsets[i + 1]]`, ascending."""

    items: NDArray[np.int32]
    offsets: Integers


class VectorSets(NamedTuple):
    """The moves of set i are the rows `vectors[offsets[i]:offsets[i + 1]]`, with a column for each heap."""

    vectors: Integers
    offsets: Integers


class Rules(NamedTuple):
    nim: bool  # whether nim values are wanted, or only outcomes
    sink: bool
    misere: bool


class Periods(NamedTuple):
    """Each array has an entry for each game of a batch, unless it was not asked for. A period of 0 is unproved."""

    outcome_period: Integers
    outcome_preperiod: Integers
    p_count: Integers
    period: Integers = NOT_ASKED
    preperiod: Integers = NOT_ASKED
    max_value: Integers = NOT_ASKED
    saltus: Integers = NOT_ASKED

    @staticmethod
    def unproved(games: int) -> "Periods":
        return Periods(*np.zeros((len(Periods._fields), games), np.int64))

    def take(self, games: Integers) -> "Periods":
        return Periods(**{name: column[games] for name, column in self.columns().items()})

    def put(self, games: int | Integers, **columns: int | Integers) -> None:
        for name, values in columns.items():
            getattr(self, name)[games] = values

    def columns(self) -> dict[str, Integers]:
        return {name: column for name, column in self._asdict().items() if column is not NOT_ASKED}


class OctalMoves(NamedTuple):
    """What the digits of an octal code allow. A place is a number of tokens to remove."""

    may_empty: Integers  # 0 or 1 for each place
    takes: Integers  # the places that may leave one heap, ascending
    splits: Integers  # and two


# Compiled rules work in a scratch memory of 64-bit words. It opens with these cells, and then has the game's inputs.
TOP, END, IS_FULL, COUNT = range(4)  # the first free word, the size, a flag, and the number of options
VALUES, MARKS, STAMP, REGION, COINS, SQUARES = range(4, 10)  # for marking: addresses, and the region's shape
NOTES, NOTES_LEFT, INPUTS = range(10, 13)  # for a trace: its address, and its room, which is 0 if none is wanted
# What the rules may be asked for. To MARK is to look up each option's value at once, and to list no option.
START, OPTIONS, MARK = range(3)
ABSENT = -(2**63)  # the first word of a part that a padded split does not have


class Layout(NamedTuple):
    """How compiled rules write an option."""

    width: int  # the words of a position; 0 if it is a tuple of any length, given by its start and its length
    parts: int  # positions side by side
    splits: bool
    padded: bool  # some options have fewer parts
    has_coins: bool  # so that the numbers are to be sorted, and must differ
    is_natural: bool  # no number may be negative
