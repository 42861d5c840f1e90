"""What every form of `sets:` offers: its ranks, and the sets of a range of ranks."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from pydantic import PrivateAttr

from nimsweep.batch import Batch, Lists, Schema
from nimsweep.expressions import Expression
from nimsweep.inputs import limits, numbers
from nimsweep.inputs.fields import Strict, at
from nimsweep.sources.grid import Ranges

Role = Literal["moves", "fixed", "position", "code"]  # the column that a source fills


class Nouns(NamedTuple):
    """What a source's sets and their items are called, such as "position" and "coin"."""

    whole: str
    item: str


class Ranked(Protocol):
    """What a sweep runs over."""

    def spans(self) -> list[range]:
        """Return the ranks, ascending."""

    def take(self, ranks: range) -> Batch:
        """Return the input columns for some ranks of one span."""

    def items_generated(self, ranks: range) -> int:
        """Return about how many moves and squares `take` writes out, or 0 if that cannot be told beforehand."""

    def identity(self) -> object:
        """Return, as JSON data, all that decides what a rank stands for."""


class Source(Strict):
    """One form of `sets:`, `fixed:` or `positions:`."""

    key: ClassVar[str]  # the key that announces this form
    finite: ClassVar[bool] = True
    where: Expression | None = None
    _role: Role = PrivateAttr("moves")

    def prepare(self, role: Role, folder: Path) -> None:
        """Settle what the sets stand for, and check them. Files are looked for in `folder`."""
        self._role = role
        self.check(folder)
        if self.where:
            with at("where"):
                self.where.kind(self.schema_in())

    def check(self, folder: Path) -> None:
        """Raise `InputError` if the keys make no sense together."""

    @property
    def role(self) -> Role:
        return self._role

    @property
    def origin(self) -> int:
        """The least item: moves count from 1, squares from 0."""
        return int(self._role == "moves")

    def items_up_to(self, largest: int) -> int:
        """Return how many items a set can be made of, where `max` is this."""
        return largest + 1 - self.origin

    def within(self, largest: object) -> str:
        """Say which items those are."""
        return f"within {self.origin}..{largest}"

    def read(self, value: Any) -> tuple[int, ...]:
        """Read one set of this source's kind."""
        if self.origin:
            return numbers.moves(value)
        coins = numbers.coins(value)
        numbers.bounded(coins[-1], 0, limits.MOVE, "the square")
        return coins

    def refuse_far_moves(self) -> None:
        """Raise `InputError` for a move above the limit. Only a list may have one, where no heap is that large."""

    def parameters(self) -> Ranges:
        """Return the integer columns that this form adds, with their values."""
        return {}

    def has_one_set_a_point(self) -> bool:
        """Return whether the values of `parameters` tell its sets apart, if there are any."""
        return True

    def carried(self) -> Schema:
        """Return the columns that this form takes from a file."""
        return {}

    def schema_in(self) -> Schema:
        """Return the columns that `where` may read."""
        shape: Schema = {self._role: "list", "size": "int", "max_move": "int"}
        shape |= dict.fromkeys(self.parameters(), "int")
        return shape | self.carried()

    def parts(self) -> list["Source"]:
        """Return this source and those within it."""
        return [self]

    def files(self) -> dict[str, bytes]:
        """Return the files that `plain` refers to, by their path in the results folder."""
        return {}

    def paths(self) -> list[Path]:
        """Return the user's files that were read."""
        return []

    def input_notes(self) -> list[str]:
        """Say how each of the user's files was read."""
        return []

    def warnings(self) -> list[str]:
        """Say what the user has probably misread. Each of `parts` speaks for itself alone."""
        return []

    def identity(self) -> object:
        return self.plain()

    @abstractmethod
    def describe(self, nouns: Nouns) -> str:
        """Say which sets these are, before `where`."""

    def words(self, nouns: Nouns) -> str:
        """Say which sets these are, with `where`."""
        words = self.describe(nouns)
        if not self.where:
            return words
        if words[0].isdigit():  # it counts them before the filter
            words = f"those of {words}"
        known = {"size": f"number of {nouns.item}s", "max_move": f"largest {nouns.item}"}
        items = dict.fromkeys(("moves", "fixed"), nouns.item)
        return f"{words} with {self.where.in_words(lambda name: known.get(name, name.replace('_', ' ')), items)}"

    @abstractmethod
    def spans(self) -> list[range]: ...

    @abstractmethod
    def generate(self, ranks: range) -> Batch:
        """Return the sets with these ranks; `where` need not have been applied."""

    def items_generated(self, ranks: range) -> int:
        return 0

    def take(self, ranks: range) -> Batch:
        """Return the sets with these ranks that meet `where`."""
        batch = self.generate(ranks)
        return batch.take(self.where.matching(batch)) if self.where else batch

    def batch(self, sets: Lists, **parameters: Any) -> Batch:
        """Return these sets as rows, with the columns that every source has."""
        columns = {self._role: sets, "size": sets.sizes, "max_move": sets.last, **parameters}
        return Batch(len(sets), columns, labels=(self._role, *parameters))
