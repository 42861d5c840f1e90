"""The columns of a table. The pipeline and the publishing steps know them only by their roles."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from nimsweep.batch import Kind, OrderedLabel
from nimsweep.expressions.misreadings import Spelling
from nimsweep.games.ruleset import CHOICES
from nimsweep.inputs import choice

# A label names a row. The summary counts each quantity: a natural number, or a fraction up to 1. A record is a quantity
# whose largest value is worth knowing, for each value of the group.
Role = Literal["label", "quantity", "record", "group"]


class Column(NamedTuple):
    """What is known of a column, beside its name."""

    kind: Kind
    role: Role | None = None
    heading: str | None = None  # if it is not the name
    ordered: bool = False  # a list that is written (4, 3, 1), and not as a set
    zero_is: str | None = None  # what a row is called if this column is 0
    spelling: Spelling | None = None  # checks a text that an expression compares the column with


Columns = dict[str, Column]


class CycleColumns(NamedTuple):
    """The names of the columns that say how a row's sequence repeats."""

    period: str
    preperiod: str
    saltus: str


def heading_of(name: str, columns: Columns) -> str:
    return (name in columns and columns[name].heading) or name


def as_labels(names: Iterable[str], columns: Columns) -> tuple[str, ...]:
    """Return the names, with those of ordered columns marked for `describe`."""
    return tuple(OrderedLabel(name) if name in columns and columns[name].ordered else name for name in names)


def one_of(name: str, words: Sequence[str]) -> Column:
    return Column("text", spelling=partial(choice, name, choices=words))


CHOICE_COLUMNS: Columns = {name: one_of(name, words) for name, words in CHOICES.items()}
RESERVED = ("record", "unproved", "proved", "sequence", "max_move")  # these mean something in any sweep
GROUP = "max_move"  # a summary has this column even where its table has none
MOVES: Columns = {
    "moves": Column("list", "label"),
    "size": Column("int"),
    GROUP: Column("int", "group", "largest move"),
}
P_DENSITY = Column("float", "quantity", "P-density")
MAX_VALUE = Column("int", heading="largest value")
