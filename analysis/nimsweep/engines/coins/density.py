"""P-counts of Welter's game and the silver dollar: by formula, or with restricted steps by a sieve."""

from math import comb, log10

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Memory, Progress
from nimsweep.engines.coins.value_tables import with_formulas
from nimsweep.engines.rules.density import RulesCoinDensity
from nimsweep.games.silver_dollar import Dollar
from nimsweep.kernels.lazy import coin_sieve
from nimsweep.measures.base import Variant
from nimsweep.measures.density import CoinDensity

# Rough seconds, for sizing shards. A formula multiplies polynomials with a coefficient for each number of coins.
_A_SEARCH, _A_SIEVED_MOVE, _A_FORMULA, _A_PRODUCT = 1e-4, 5e-10, 1e-5, 1e-7
_BYTES_A_COEFFICIENT = 200


class CoinCounts(Engine[CoinDensity]):
    def __init__(self, measure: CoinDensity) -> None:
        super().__init__(measure)
        self._game = with_formulas(measure.game)
        self._longest = measure.squares[-1]
        self._plain = RulesCoinDensity(measure)

    def compiled(self) -> bool:
        return self.measure.sets is not None

    def _searched(self, coins: int) -> int:
        """Return the positions held at once. With the dollar, fewer coins come first."""
        if self.measure.bag:
            return 2 * comb(self._longest, min(coins, max(1, self._longest // 2)))
        return comb(self._longest, coins)

    def cost(self, inputs: Batch) -> Array:
        coins = inputs["coins"].astype(float)
        if self.measure.sets:
            searched = np.array([float(min(self._searched(k), 10**30)) for k in inputs["coins"].tolist()])
            return np.asarray(
                _A_SEARCH + _A_SIEVED_MOVE * searched * inputs["size"] * coins ** (2 if self.measure.bag else 1)
            )
        states = self._game.counting_states(self._longest)
        return np.asarray(len(self.measure.squares) * (_A_FORMULA + _A_PRODUCT * states * (coins + 3) ** 2))

    def memory(self, inputs: Batch) -> Memory:
        strip = f"{self._longest:,} squares"
        if not self.measure.sets:
            coins = int(inputs["coins"].max())
            return Memory(
                self._game.counting_states(self._longest) * (coins + 3) * _BYTES_A_COEFFICIENT, f"counting on {strip}"
            )
        positions, coins = max((self._searched(k), k) for k in inputs["coins"].tolist())
        size = f"{positions:,}" if positions < 10**18 else f"10^{log10(positions):.0f}"
        return Memory(
            positions + 8 * coins * self._longest, f"searching the {size} positions of {coins} coins on {strip}"
        )

    def _p_counts(self, coins: int, steps: list[int] | None, variant: Variant, strips: list[int]) -> list[int]:
        misere = variant["play"] == "misere"
        bag = variant["bag"]
        if steps is None and bag:
            return [Dollar.p_count(squares, coins, bag == "wins") for squares in strips]
        if steps is None:
            return [self._game.p_count(squares, coins, misere) for squares in strips]
        ends = [comb(squares, coins) for squares in strips]
        found = np.zeros(len(strips), np.int64)
        for place in range(coins if bag else 1):
            if bag:
                table = coin_sieve.solve_dollar(strips[-1], coins, place, np.array(steps), bag == "wins")
            else:
                table = coin_sieve.solve(strips[-1], coins, np.array(steps), self._game.jumps, misere, nim=False)
            found += np.cumsum([b - a - np.count_nonzero(table[a:b]) for a, b in zip([0, *ends], ends)])
            del table
        return list(map(int, found))

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        measure = self.measure
        rows = []
        for row in inputs.rows():
            strips = measure.strips(row["coins"])
            for squares, count in zip(strips, self._p_counts(row["coins"], row["moves"], variant, strips)):
                rows.append(row | variant | measure.counted(squares, row["coins"], count))
        return Batch.of(rows, measure.schema_with_ranges())

    def recompute(self, row: Row, effort: int) -> Row:
        return self._plain.recompute(row, effort)
