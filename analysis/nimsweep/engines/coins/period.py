"""Periods of Welter's game and the silver dollar as the last coin moves out: by a theorem, or by a search."""

from collections.abc import Iterator
from functools import partial
from math import comb
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Memory, Progress
from nimsweep.engines.coins import live_gap
from nimsweep.engines.coins.plain_period import PlainSequence
from nimsweep.engines.coins.value_tables import runs_of, with_formulas
from nimsweep.games import periods
from nimsweep.games.grundy import nim_sum
from nimsweep.games.plain import SharedSolvers, Solver, TooLarge
from nimsweep.games.ruleset import Coins
from nimsweep.games.silver_dollar import live_gaps
from nimsweep.games.subtraction import Subtraction
from nimsweep.inputs import InputError, limits, memory
from nimsweep.kernels.lazy import coin_rows
from nimsweep.kernels.records import Periods
from nimsweep.measures.base import Variant
from nimsweep.measures.period import CoinPeriod

# Rough seconds, for sizing shards.
_A_THEOREM, _A_TERM_OF_A_COIN = 1e-4, 4e-8
_A_SEARCH, _A_SEARCHED_VALUE, _A_LISTED_TERM = 5e-6, 1e-8, 1e-7
_BYTES_A_ROW = 297  # of a search, beside its values


class _Alike(NamedTuple):
    """Rows that have the same steps and as many fixed coins."""

    rows: Array
    steps: Array
    fixed: Array  # a row of squares for each


def _groups(inputs: Batch) -> Iterator[_Alike]:
    fixed = inputs["fixed"]
    for rows, steps in runs_of(inputs["moves"]):
        for count in np.unique(fixed.sizes[rows]):
            group = rows[fixed.sizes[rows] == count]
            squares = fixed.items[fixed.offsets[group][:, None] + np.arange(count)]
            yield _Alike(group, steps, squares.astype(np.int64))


def _bytes_needed(top: int, count: int, terms: int) -> int:
    """Return a fair guess of what `coin_rows` holds for `count` fixed coins on squares up to `top`."""
    return comb(top + 1, count) * (_BYTES_A_ROW + 2 * (top + terms))


class MovingCoinPeriod(Engine[CoinPeriod]):
    def __init__(self, measure: CoinPeriod) -> None:
        super().__init__(measure)
        self._game = with_formulas(measure.game)
        self._solvers = SharedSolvers[Solver]()

    def compiled(self) -> bool:
        return self.measure.sets is not None

    def _by_gaps(self, misere: bool) -> bool:
        """Return whether the game is a sum of its live gaps, as the silver dollar is in normal play."""
        return not self._game.jumps and not misere

    def cost(self, inputs: Batch) -> Array:
        top = inputs["fixed"].last + 1.0
        count = inputs["fixed"].sizes
        if not self.measure.sets:
            return np.asarray(_A_THEOREM + _A_TERM_OF_A_COIN * top * count)
        configurations = 1 if self._by_gaps("misere" in self.measure.play) else top**count
        heaps = np.minimum(configurations * inputs["max_move"], self.measure.max_heaps)
        return np.asarray(_A_SEARCH + _A_SEARCHED_VALUE * heaps + _A_LISTED_TERM * self.measure.terms_in_a_row)

    def memory(self, inputs: Batch) -> Memory:
        if not self.measure.sets:
            return Memory()
        if ((inputs["fixed"].sizes + 1) * inputs["size"]).max() > limits.COIN_MOVES:
            raise InputError(f"coins × steps is above the limit of {limits.COIN_MOVES:,}; use fewer")
        if self._by_gaps("misere" in self.measure.play):
            return Memory()
        shapes = set(zip(inputs["fixed"].last.tolist(), inputs["fixed"].sizes.tolist()))
        terms = self.measure.terms_in_a_row
        return max(
            Memory(_bytes_needed(top, count, terms), f"a search below {count} fixed coins up to {top}")
            for top, count in shapes
        )

    def _formula(self, fixed: Coins, misere: bool, terms: int) -> Array:
        values = self._game.moving_out(fixed, fixed[-1] + 1 + np.arange(terms))
        if misere:  # which only swaps 0 and 1
            for term in np.flatnonzero(values < 2).tolist():
                values[term] = self._game.value((*fixed, fixed[-1] + 1 + term), misere)
        return np.asarray(values)

    def _by_theorem(self, fixed: Coins, misere: bool) -> dict[str, int]:
        """Return the period columns where any step is allowed.

        The period divides `repeat`, and past the first `repeat` terms no value is below 2.
        """
        repeat = self._game.repeat(fixed)
        values = self._formula(fixed, misere, 4 * repeat + 2)
        period = repeat
        tail = values[-2 * repeat :]
        while period > 1 and np.all(tail[period // 2 :] - tail[: -period // 2] == period // 2):
            period //= 2
        irregular = np.flatnonzero(values[period:] - values[:-period] != period)
        return {
            "period": period,
            "preperiod": irregular.max(initial=-1) + 1,
            "saltus": period,
            "outcome_period": 1,
            "outcome_preperiod": np.flatnonzero(values == 0).max(initial=-1) + 1,
        }

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        misere = variant["play"] == "misere"
        found = Periods.unproved(inputs.size)
        if self.measure.sets:
            for rows, steps, fixed in _groups(inputs):
                if self._by_gaps(misere):
                    cycles = live_gap.prove(fixed, steps, self.measure.max_heaps, progress)
                else:
                    cycles = coin_rows.prove(fixed, steps, self._game.jumps, misere, self.measure.max_heaps)
                found.put(rows, **cycles.columns())
        else:
            for row, coins in enumerate(inputs["fixed"].tolist()):
                found.put(row, **self._by_theorem(tuple(coins), misere))
        return self.measure.rows_from(inputs, variant, found, partial(self._first_terms, misere))

    def _first_terms(self, misere: bool, inputs: Batch, terms: int) -> Array:
        memory.require(40 * terms * inputs.size, f"listing {terms:,} values")
        if not self.measure.sets:
            return np.stack([self._formula(tuple(fixed), misere, terms) for fixed in inputs["fixed"].tolist()])
        values = np.empty((inputs.size, terms), np.int64)
        for rows, steps, fixed in _groups(inputs):
            if self._by_gaps(misere):
                values[rows] = live_gap.first_values(fixed, steps, terms)
            else:
                values[rows] = coin_rows.first_values(fixed, steps, self._game.jumps, misere, terms)
        return values

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        yield self._first_terms(variant["play"] == "misere", inputs, terms)[0]

    def _plain(self, row: Row, effort: int) -> PlainSequence:
        game = self._game(row["moves"])
        misere = row["play"] == "misere"
        solver = self._solvers.of((game.moves, misere), partial(Solver, game.options, misere), effort)
        return PlainSequence(game, tuple(row["fixed"]), solver, effort)

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        if not row["moves"] or not self._by_gaps(row["play"] == "misere"):
            return self._plain(row, effort).values(terms)
        gaps = live_gaps((*row["fixed"], row["fixed"][-1] + 1))
        if (heaps := max(terms, max(gaps) + 1)) * len(row["moves"]) > effort:
            raise TooLarge
        values = Subtraction(row["moves"]).values(heaps)
        others = nim_sum(values[gap] for gap in gaps)
        return [value ^ others for value in values[:terms]]

    def plain_row(self, row: Row, effort: int) -> Row:
        """Return a row's results without a kernel. By gaps, the proof is that of `live_gap`."""
        if not row["moves"] or not self._by_gaps(row["play"] == "misere"):
            return self.recompute(row, effort)
        values = partial(self.plain_values, row, effort=effort)
        room = self.measure.max_heaps - row["fixed"][-1] - 1
        nim = periods.prove(values, row["moves"][-1], max(room, 0), effort)
        outcome = nim and periods.recurrence(periods.outcomes(values(sum(nim) + nim.period)), nim.period)
        return self.measure.row_from(row, values, nim, outcome)

    def recompute(self, row: Row, effort: int) -> Row:
        steps = row["moves"]
        game = self._plain(row, effort)
        nim, outcome = game.cycles(self.measure.max_heaps)
        shape = {"size": steps and len(steps), "max_move": steps and steps[-1]}
        return shape | self.measure.row_from(row, game.values, nim, outcome)
