"""Values and winning moves in Welter's game and the silver dollar: by formula, or with steps from a table."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from nimsweep.batch import Array, Batch, LazyLists, Lists, Row
from nimsweep.engines.base import Engine, Memory, Progress
from nimsweep.engines.coins.value_tables import ValueTables, runs_of, with_formulas
from nimsweep.engines.rules.value import RulesValue
from nimsweep.kernels.lazy import coin_values
from nimsweep.measures.base import Variant
from nimsweep.measures.value import CoinValue

if TYPE_CHECKING:
    from nimsweep.kernels.coins.coin_values import Game

# Seconds, measured from ranks to the reduction on enumerated positions of 2 to 60 coins, with up to 10 steps.
_A_POSITION, _A_COIN = 3e-8, 7e-9
_A_PAIR_OF_COINS = 1.5e-10  # in Welter's function
_AN_ITEM_PAIRED = 1e-8  # for each coin and step, as positions are paired with sets of steps
_A_SET_OF_STEPS = 1e-4
_A_SIEVED_MOVE = 8e-9  # for each position of a table, coin and step
_A_HEAP_MOVE = 3e-9  # for each heap and step


class CoinValues(Engine[CoinValue]):
    def __init__(self, measure: CoinValue) -> None:
        super().__init__(measure)
        self._game = with_formulas(measure.game)
        self._positions = sum(map(len, measure.positions.spans()))
        self._plain = RulesValue(measure)
        self._tables_for = lru_cache(maxsize=2)(self._new_tables)  # a batch may straddle two sets of steps

    def __reduce__(self) -> tuple[type["CoinValues"], tuple[CoinValue]]:
        """Leave the tables behind when the engine is copied, or sent to another process."""
        return CoinValues, (self.measure,)

    def compiled(self) -> bool:
        return True

    def _by_rank(self, misere: bool) -> bool:
        """Return whether the values need a table of positions: with steps, unless they are those of live gaps."""
        return bool(self.measure.sets) and (self._game.jumps or misere)

    def ranks_sharing_work(self) -> int:
        return self._positions if self._by_rank("misere" in self.measure.play) else 1

    def cost(self, inputs: Batch) -> Array:
        """Return the expected seconds for each position.

        Winning moves are left out: they are found for the rows that are stored, and cost less than storing.
        """
        coins = inputs["position"].sizes
        tops = inputs["position"].last
        steps = inputs["size"]
        seconds = _A_POSITION + _A_COIN * coins
        if not self.measure.sets:
            return np.asarray(seconds + _A_PAIR_OF_COINS * self._game.jumps * coins * (coins - 1) / 2)
        if self._by_rank("misere" in self.measure.play):
            table = np.array([float(min(comb(top + 1, k), 10**30)) for top, k in zip(tops.tolist(), coins.tolist())])
            shared = _A_SIEVED_MOVE * np.maximum(table, self._positions) * coins * steps
        else:
            shared = _A_HEAP_MOVE * tops * steps
        return np.asarray(seconds + _AN_ITEM_PAIRED * (coins + steps) + (_A_SET_OF_STEPS + shared) / self._positions)

    def memory(self, inputs: Batch) -> Memory:
        if not self._by_rank("misere" in self.measure.play):
            return Memory()
        shapes = set(zip(inputs["position"].last.tolist(), inputs["position"].sizes.tolist()))
        return max(Memory(2 * comb(top + 1, k), f"searching {k} coins on squares up to {top}") for top, k in shapes)

    @cached_property
    def _longest_strip(self) -> int:
        """The strip of the last position, which for most sources is the longest."""
        source = self.measure.positions
        return int(source.generate(source.spans()[-1][-1:])["position"].last.max(initial=0)) + 1

    def _new_tables(self, steps: tuple[int, ...], misere: bool) -> ValueTables:
        return ValueTables(self._game(steps), misere, self._longest_strip)

    def _games(self, inputs: Batch, misere: bool) -> Iterator[tuple["Game", Array]]:
        """Yield each game as the kernels take it, with its rows."""
        positions = inputs["position"]
        jumps = self._game.jumps
        if not self.measure.sets:
            yield coin_values.Game(jumps, misere), np.arange(inputs.size)
            return
        for run, steps in runs_of(inputs["moves"]):
            tables = self._tables_for(tuple(steps.tolist()), misere)
            sizes = positions.sizes[run] if self._by_rank(misere) else np.zeros(len(run), np.int64)
            for coins in np.flatnonzero(np.bincount(sizes)).tolist():
                rows = run[sizes == coins]
                table = tables.table(coins, int(positions.last[rows].max()) + 1)
                yield coin_values.Game(jumps, misere, steps, table.values, table.weights), rows

    def _winning_moves(self, inputs: Batch, misere: bool) -> Lists:
        positions = inputs["position"]
        is_n = inputs["value"] != 0
        most = positions.sizes * np.maximum(inputs["moves"].sizes, 1) * is_n
        moves = coin_values.Moves(np.cumsum(most) - most, np.zeros_like(most), np.empty(most.sum(), np.int64))
        for game, rows in self._games(inputs, misere):
            coin_values.find_moves(game, positions.offsets, positions.items, rows[is_n[rows]], moves)
        sizes = np.repeat(positions.sizes, moves.counts)
        squares = coin_values.options(positions.offsets, positions.items, moves, int(sizes.sum()))
        return Lists.sized(moves.counts, Lists.sized(sizes, squares))

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        misere = variant["play"] == "misere"
        positions = inputs["position"]
        values = np.empty(inputs.size, np.int64)
        for game, rows in self._games(inputs, misere):
            coin_values.fill_values(game, positions.offsets, positions.items, rows, values)
        asked = Batch(inputs.size, {"position": positions, "moves": inputs["moves"], "value": values})
        inputs.put("play", variant["play"])
        inputs.put("value", values)
        inputs.put("outcome", np.where(values, "N", "P"))
        inputs.put("winning_moves", LazyLists(partial(self._winning_moves, misere=misere), asked))
        return Batch(inputs.size, {name: inputs[name] for name in self.measure.schema_with_ranges()}, inputs.nulls)

    def recompute(self, row: Row, effort: int) -> Row:
        return self._plain.recompute(row, effort)
