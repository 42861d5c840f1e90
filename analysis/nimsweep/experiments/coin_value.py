"""The value and the winning moves of each position of a coin game."""

from functools import partial
from math import comb

import numpy as np

from nimsweep.batch import Array, Batch, Row, Schema
from nimsweep.experiments.base import Progress, Variant
from nimsweep.experiments.coin_games import CoinExperiment
from nimsweep.experiments.figures import Binned, Figure, figure
from nimsweep.experiments.restricted import Restricted
from nimsweep.games.coins import Coins
from nimsweep.games.plain import Solver
from nimsweep.sources.base import Ranked
from nimsweep.sources.field import Positions
from nimsweep.sources.pairs import Pairs


def _results(value: int, winning_moves: list[Coins]) -> Row:
    return {"value": value, "outcome": "N" if value else "P", "winning_moves": sorted(map(list, winning_moves))}


class CoinValue(CoinExperiment):
    unit = "position"
    labels = ("position", "moves")
    positions: Positions

    def ranked(self) -> Ranked:
        return Pairs(self.sets, self.positions)

    def columns(self) -> Schema:
        inputs: Schema = {"position": "list", "moves": "list", "play": "text"}
        return inputs | {"value": "int", "outcome": "text", "winning_moves": "lists"}

    def quantities(self) -> tuple[str, ...]:
        return ("value",)

    def compiled(self) -> bool:
        return False

    def numbers_per_row(self) -> int:
        return 64

    def cost(self, inputs: Batch) -> Array:
        coins = inputs["position"].sizes
        return np.asarray(1e-5 + 1e-6 * coins * (coins + 3 * inputs["size"]))

    def memory(self, inputs: Batch) -> tuple[int, str]:
        if not self.sets or not (self.rules.JUMPS or "misere" in self.play):
            return 0, ""
        shapes = set(zip(inputs["position"].last.tolist(), inputs["position"].sizes.tolist()))
        return max((2 * comb(top + 1, k), f"searching {k} coins on squares up to {top}") for top, k in shapes)

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        misere, rows, game = variant["play"] == "misere", inputs.rows(), None
        for row in sorted(rows, key=lambda row: (row["moves"] or [], len(row["position"]), -row["position"][-1])):
            coins = tuple(row["position"])
            if row["moves"] is None:
                row |= _results(self.rules.value(coins, misere), self.rules.moves_to(coins, 0, misere))
            else:
                game = game if game and game.steps == row["moves"] else Restricted(self.rules, row["moves"], misere)
                row |= _results(game.value(coins), game.winning_moves(coins))
            row |= variant
        return Batch.of(rows, self.columns() | dict.fromkeys(self.parameters(), "int"))

    def recompute(self, row: Row, effort: int) -> Row:
        options, coins = partial(self.rules.options, steps=row["moves"]), tuple(row["position"])
        solver = Solver(options, row["play"] == "misere", effort)
        return _results(solver.value(coins), [option for option in options(coins) if not solver.value(option)])

    def figures(self) -> dict[str, Figure | Binned]:
        keys = {"x": "position[0]", "y": "position[1]", "color": "value", "where": "len(position) == 2"}
        two_coins = figure(kind="heatmap", xlabel="first coin", ylabel="second coin", **keys)
        return {"value-distribution": Binned("value"), "two-coins": two_coins}
