"""The value and the winning moves of each position of a board, from one table for each game."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from nimsweep.batch import Array, Batch, Flags, LazyLists, Lists
from nimsweep.engines.base import Memory, Progress
from nimsweep.engines.coins.value_tables import runs_of
from nimsweep.engines.vectors import tables
from nimsweep.engines.vectors.tables import TableEngine
from nimsweep.games import wythoff
from nimsweep.inputs import activity
from nimsweep.kernels.lazy import diagonals
from nimsweep.measures.base import Variant
from nimsweep.measures.vectors import VectorValue
from nimsweep.sources.vectors import as_vectors

# Seconds, beside those of the table.
_A_POSITION, _A_COORDINATE, _A_GAME = 6e-8, 1e-8, 2e-4


class BoardValues(TableEngine[VectorValue]):
    def __init__(self, measure: VectorValue) -> None:
        super().__init__(measure)
        self._bounds = (measure.board,) * measure.heaps
        self._positions = measure.positions.size
        self._table_for = lru_cache(maxsize=2)(self._new_table)  # a batch may straddle two games

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the tables behind when the engine is copied, or sent to another process."""
        return type(self), (self.measure,)

    def ranks_sharing_work(self) -> int:
        return self._positions

    def _new_table(self, coordinates: tuple[int, ...], misere: bool) -> Array:
        """Return the values of the game with these moves, indexed by the position."""

        def tell(positions: int) -> None:
            activity.tell(f"solving a board of {self._positions:,} positions")

        moves = np.array(coordinates, np.int64).reshape(-1, self.measure.heaps)
        return self.table(moves, self._bounds, misere, tell).T

    def _games(self, inputs: Batch) -> Iterator[tuple[tuple[int, ...], Array]]:
        """Yield the coordinates of each game's moves, and its positions in a row each."""
        heaps = self.measure.heaps
        positions = np.asarray(inputs["position"].items, np.int64).reshape(-1, heaps)
        if not self.measure.sets:
            yield (), positions
            return
        moves = inputs["moves"]
        for run, coordinates in runs_of(Lists(moves.offsets * heaps, moves.items.items)):
            yield tuple(coordinates.tolist()), positions[run]

    @abstractmethod
    def _candidates(self, coordinates: tuple[int, ...], positions: Array, misere: bool) -> tuple[Array, Flags]:
        """Return some options of each position, ascending, with flags for those that are its winning moves."""

    def _winning_moves(self, inputs: Batch, misere: bool) -> Lists:
        counts = [np.zeros(0, np.int64)]
        moves = [np.zeros((0, self.measure.heaps), np.int64)]
        for coordinates, positions in self._games(inputs) if inputs.size else ():
            options, wins = self._candidates(coordinates, positions, misere)
            counts.append(wins.sum(axis=1))
            moves.append(options[wins])
        return Lists.sized(np.concatenate(counts), as_vectors(np.concatenate(moves)))

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        misere = variant["play"] == "misere"
        by_game = [self._table_for(game, misere)[tuple(positions.T)] for game, positions in self._games(inputs)]
        values = np.concatenate(by_game, dtype=np.int64)
        asked = Batch(inputs.size, {"position": inputs["position"], "moves": inputs["moves"]})
        inputs.put("play", variant["play"])
        inputs.put("value", values)
        inputs.put("outcome", np.where(values, "N", "P"))
        inputs.put("winning_moves", LazyLists(partial(self._winning_moves, misere=misere), asked))
        return Batch(inputs.size, {name: inputs[name] for name in self.schema()}, inputs.nulls)

    def _holding(self, needed: int) -> Memory:
        return Memory(needed, f"holding the values of {self._positions:,} positions")


class SubtractionValues(BoardValues):
    def cost(self, inputs: Batch) -> Array:
        sizes = inputs["moves"].sizes
        shared = _A_GAME + tables.subtraction_seconds(sizes, self._bounds, nim=True)
        return np.asarray(_A_POSITION + _A_COORDINATE * sizes * self.measure.heaps + shared / self._positions)

    def memory(self, inputs: Batch) -> Memory:
        ring = diagonals.bytes_needed(tables.sets_of(inputs, self.measure.heaps), self._bounds, nim=True)
        held = min(3, self.measure.game_count() * len(self.measure.play))  # two are kept while a third is made
        return self._holding(ring + held * tables.BYTES_A_VALUE * self._positions)

    def _candidates(self, coordinates: tuple[int, ...], positions: Array, misere: bool) -> tuple[Array, Flags]:
        options = positions[:, None] - np.array(coordinates).reshape(-1, self.measure.heaps)[::-1]
        wins = (options >= 0).all(axis=2)
        wins[wins] = self._table_for(coordinates, misere)[tuple(options[wins].T)] == 0
        return options, wins


@lru_cache(maxsize=2)
def _wythoff_lines(side: int, misere: bool) -> tuple[Array, Array]:
    """Return the partner of each heap, and the smaller heap of the P-position with each difference."""
    partners = [wythoff.partner(heap, misere) for heap in range(side)]
    return np.array(partners), np.array([wythoff.pair(difference, misere)[0] for difference in range(side)])


class WythoffValues(BoardValues):
    def cost(self, inputs: Batch) -> Array:
        return np.full(inputs.size, _A_POSITION + tables.wythoff_seconds(*self._bounds) / self._positions)

    def memory(self, inputs: Batch) -> Memory:
        return self._holding(len(self.measure.play) * tables.wythoff_bytes(*self._bounds))

    def _candidates(self, coordinates: tuple[int, ...], positions: Array, misere: bool) -> tuple[Array, Flags]:
        """Return the one P-position in the row, in the column and on the diagonal of each position."""
        partners, smaller = _wythoff_lines(self.measure.board, misere)
        x, y = positions.T
        on_diagonal = positions + (smaller[abs(x - y)] - np.minimum(x, y))[:, None]
        in_row = np.column_stack([partners[y], y])
        row_is_first = in_row[:, :1] < on_diagonal[:, :1]
        first, second = np.where(row_is_first, in_row, on_diagonal), np.where(row_is_first, on_diagonal, in_row)
        options = np.stack([first, second, np.column_stack([x, partners[x]])], axis=1)
        return options, options.sum(axis=2) < (x + y)[:, None]
