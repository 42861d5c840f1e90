"""Exact counts of P-positions: among the first heaps, or among all positions of some coins on a strip."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import comb, factorial, log10
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import model_validator

from nimsweep.batch import Batch, Lists, Row
from nimsweep.games import subtraction
from nimsweep.games.ruleset import Bag, traits
from nimsweep.inputs import InputError, Misplaced, limits, numbers, plural
from nimsweep.inputs.fields import Several, number, span
from nimsweep.measures.base import CoinMeasure, HeapMeasure, Measure, Monomial
from nimsweep.measures.columns import CHOICE_COLUMNS, MAX_VALUE, MOVES, P_DENSITY, Column, Columns
from nimsweep.sources.base import Ranked
from nimsweep.sources.grid import Grid
from nimsweep.sources.infinite import Infinite
from nimsweep.sources.pairs import Pairs

_ALL_BUT = "all but "


class FirstHeaps(Measure):
    """The P-positions and the largest value among the first heaps of a game, at some checkpoints."""

    name = "density"
    values: Literal["nim", "outcome"] = "nim"
    heaps: Annotated[int, *number(1, limits.MAX_HEAPS)]

    @cached_property
    def checkpoints(self) -> list[int]:
        """The numbers of heaps that get a row: ten to a decade, and the last."""
        steps = (10, 13, 16, 20, 25, 32, 40, 50, 63, 80)
        spaced = {step * 10**power // 10 for power in range(16) for step in steps}
        return [*sorted(heaps for heaps in spaced if heaps < self.heaps), self.heaps]

    def counting_columns(self) -> Columns:
        return {
            **{choice: CHOICE_COLUMNS[choice] for choice in self.varied()},
            "heaps": Column("int", "label"),
            "p_count": Column("int", heading="P-positions"),
            "p_density": P_DENSITY,
            "max_value": MAX_VALUE,
        }

    def unmeasured(self) -> tuple[str, ...]:
        return () if self.values == "nim" else ("max_value",)

    def difficulty(self, row: Row) -> float:
        return float(row["heaps"])

    def largest_heap(self) -> int:
        return self.heaps

    def given(self, inputs: Batch) -> Batch:
        rows = inputs.take(np.repeat(np.arange(inputs.size), len(self.checkpoints)))
        rows.put("heaps", np.tile(self.checkpoints, inputs.size))
        return rows

    def rows_per_rank(self) -> int:
        return len(self.checkpoints)

    def positions_per_rank(self) -> int:
        return self.heaps

    def counted(self, heaps: int, p_count: int, largest: int) -> Row:
        """Return the result columns at one checkpoint."""
        row = {"heaps": heaps, "p_count": p_count, "p_density": p_count / heaps, "max_value": largest}
        return row | dict.fromkeys(self.unmeasured())


class HeapDensity(FirstHeaps, HeapMeasure):
    """The density of a heap game, for finite or infinite sets of moves."""

    def own_columns(self) -> Columns:
        return {"set": Column("text", "label")} | self.counting_columns()

    def name_inputs(self, inputs: Batch) -> None:
        names = Batch.of([{"set": self.set_name(row)} for row in inputs.rows()], {"set": "text"})
        inputs.put("set", names["set"], names.nulls.get("set"))

    def given(self, inputs: Batch) -> Batch:
        self.name_inputs(inputs)
        return super().given(inputs)

    def set_name(self, inputs: Row) -> str | None:
        """Return the text of the column `set` for one input."""
        if not self.sets or isinstance(self.sets, Infinite):
            return inputs.get("set")
        return ("" if self.sets.finite else _ALL_BUT) + numbers.show(inputs["moves"])

    def listed_in(self, name: str) -> list[int]:
        """Return the moves of a finite set, or those that an all-but set leaves out."""
        return numbers.numbers(name.removeprefix(_ALL_BUT))

    def moves_of(self, name: str | None, heaps: int) -> Sequence[int] | None:
        """Return the moves of a set, by its name. An infinite one ends with a move that stands for all longer ones."""
        if not self.sets or name is None:
            return None
        if isinstance(self.sets, Infinite):
            return [*self.sets.members(name, heaps).tolist(), heaps]
        moves = self.listed_in(name)
        return moves if self.sets.finite else subtraction.all_but(moves, heaps)


class CoinDensity(CoinMeasure):
    """The P-positions among all positions of some coins, on strips of some lengths."""

    name = "density"
    unit = "count"
    coins: Annotated[Sequence[int], *span(1, limits.COINS)]
    squares: Annotated[Sequence[int], *span(1, limits.SQUARES)]
    bag: Several[Bag] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.bag and "bag" not in traits(self.game).choices:
            raise Misplaced(("bag",), "only the silver dollar has a bag", "remove it")
        if self.bag and "misere" in self.play:
            raise Misplaced(("play",), "the game with the dollar has no misère form", "use `bag: loses`")
        if self.coins[0] > self.squares[-1]:
            raise Misplaced(("coins",), f"{self.coins[0]} coins do not fit on {plural(self.squares[-1], 'square')}")
        if len(self.squares) > limits.STRIPS:
            raise Misplaced(("squares",), f"more than {limits.STRIPS:,} strip lengths", "list fewer")
        if max(log10(comb(self.squares[-1], k) or 1) for k in self.coins) > limits.COUNT_DIGITS:
            raise InputError(f"the counts would have more than {limits.COUNT_DIGITS:,} digits; use fewer coins")
        return self

    def varied(self) -> tuple[str, ...]:
        return ("bag", "play")

    def ranked(self) -> Ranked:
        return Pairs(self.games(), Grid({"coins": [count for count in self.coins if count <= self.squares[-1]]}))

    def own_columns(self) -> Columns:
        return {
            "coins": Column("int", "label"),
            "squares": Column("int", "label"),
            "moves": MOVES["moves"],
            "bag": CHOICE_COLUMNS["bag"],
            "play": CHOICE_COLUMNS["play"],
            "positions": Column("count"),
            "p_count": Column("count", heading="P-positions"),
            "p_density": P_DENSITY,
        }

    def given(self, inputs: Batch) -> Batch:
        strips = Lists.of([self.strips(coins) for coins in inputs["coins"].tolist()], np.int64)
        rows = inputs.take(np.repeat(np.arange(inputs.size), strips.sizes))
        rows.put("squares", strips.items)
        return rows

    def rows_per_rank(self) -> int:
        return len(self.squares)

    def positions_per_rank(self) -> int:
        return max(comb(self.squares[-1], coins) for coins in self.coins)

    def axes(self) -> list[str]:
        single = [name for name in ("coins", "squares") if len(getattr(self, name)) == 1]
        return [name for name in super().axes() if name not in single]

    def leading_term(self, quantity: str, parameter: str, row: Row) -> Monomial | None:
        if (quantity, parameter) != ("p_count", "squares"):
            return None
        return Monomial(Fraction(row["coins"] if self.bag else 1, factorial(row["coins"])), row["coins"])

    def difficulty(self, row: Row) -> float:
        return log10(max(1, row["positions"] * row["squares"] * row["coins"] ** 2))

    def strips(self, coins: int) -> list[int]:
        """Return the lengths of strip that so many coins fit on."""
        return [squares for squares in self.squares if squares >= coins]

    def counted(self, squares: int, coins: int, p_count: int) -> Row:
        """Return the result columns for one strip."""
        positions = comb(squares, coins) * (coins if self.bag else 1)
        return {"squares": squares, "positions": positions, "p_count": p_count, "p_density": p_count / positions}
