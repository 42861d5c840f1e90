"""An engine computes the rows of a measure. The plain path is the engine of every game that has no faster one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from nimsweep.batch import Array, Batch, Row, Schema
from nimsweep.games.plain import TooLarge
from nimsweep.measures.base import Measure, Variant

M = TypeVar("M", bound=Measure)
Progress = Callable[[int], None]  # told how many more heaps were computed
Rehearsal = Callable[[], object]  # calls some kernels on next to nothing, so that they are compiled


class Memory(NamedTuple):
    needed: int = 0  # bytes
    purpose: str = ""


class Engine(ABC, Generic[M]):
    """What computes the rows of one measure, and knows their cost.

    Making one raises `InputError` if it cannot compute what the measure's keys ask.
    """

    version = 1  # raise it whenever the rows change, and stored ones are computed again

    def __init__(self, measure: M) -> None:
        self.measure = measure

    def compiled(self) -> bool:
        """Return whether `compute` spends its time in kernels, where threads run side by side."""
        return False

    def has_kernels(self) -> bool:
        """Return whether `compute` calls any kernel."""
        return self.compiled()

    def compile_rules(self, wish: bool | None) -> None:
        """Take the key `compile`, which means nothing to the fast path of a built-in game."""

    def notes(self) -> list[str]:
        """Return what the user should know of how the rows will be computed, once `cost` has been asked."""
        return []

    def schema(self) -> Schema:
        """Return the columns that `compute` gives."""
        return self.measure.schema_with_ranges()

    def rehearsals(self, samples: list[Batch]) -> list[Rehearsal]:
        """Where inputs like these need several large kernels, return a call for each that can be pickled."""
        return []

    def ranks_sharing_work(self) -> int:
        """Return how many ranks in a row share a table of values, and so belong in one shard."""
        return 1

    def memory(self, inputs: Batch) -> Memory:
        """Return what the largest of these inputs needs, where that may be much."""
        return Memory()

    @abstractmethod
    def cost(self, inputs: Batch) -> Array:
        """Return the expected seconds for each input. Raise `InputError` if one is sure to take over a day."""

    @abstractmethod
    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        """Return the rows for a batch that is not empty, with its parameters."""

    @abstractmethod
    def recompute(self, row: Row, effort: int) -> Row:
        """Return a row's results from the plain solver, or raise `TooLarge` beyond `effort` moves."""

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        """Yield at least the first `terms` values of one input, where the measure is of a sequence."""
        raise NotImplementedError

    def board(self, inputs: Batch, variant: Variant, side: int) -> Array:
        """Return the values of one input on two heaps, as [y, x]. Where only outcomes are measured, 0 is P."""
        raise NotImplementedError

    def plain_row(self, row: Row, effort: int) -> Row:
        """Return a row's results without a kernel. Unlike `recompute`, it may use any theorem that the engine does."""
        return self.recompute(row, effort)

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        """Return a row's first values without a kernel, or raise `TooLarge` beyond `effort` moves."""
        raise TooLarge

    def plain_board(self, row: Row, side: int, effort: int) -> Array:
        """Return a row's `board` without a kernel, or raise `TooLarge` beyond `effort` moves."""
        raise TooLarge
