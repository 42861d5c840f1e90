"""The value and the winning moves of each position of a coin game."""

from collections.abc import Iterable

from nimsweep.batch import Row
from nimsweep.games.ruleset import Coins
from nimsweep.measures.base import USUAL_NUMBERS, CoinMeasure
from nimsweep.measures.columns import CHOICE_COLUMNS, MOVES, Column, Columns, one_of
from nimsweep.sources.base import Ranked
from nimsweep.sources.forms import Positions
from nimsweep.sources.pairs import Pairs
from nimsweep.sources.partitions import Partitions

VALUE_COLUMNS: Columns = {
    "play": CHOICE_COLUMNS["play"],
    "value": Column("int", "quantity", zero_is="a P-position"),
    "outcome": one_of("outcome", ("P", "N")),
    "winning_moves": Column("lists", heading="winning moves"),
}


def results(value: int, winning_moves: Iterable[Coins]) -> Row:
    """Return the result columns of one position."""
    return {"value": value, "outcome": "N" if value else "P", "winning_moves": sorted(map(list, winning_moves))}


class CoinValue(CoinMeasure):
    """The value, the outcome and the winning moves of each of the `positions`."""

    name = "value"
    unit = "position"
    positions: Positions

    def ranked(self) -> Ranked:
        return Pairs(self.games(), self.positions)

    def own_columns(self) -> Columns:
        columns = {"position": Column("list", "label"), "moves": MOVES["moves"]} | VALUE_COLUMNS
        if isinstance(self.positions, Partitions):
            columns |= {"partition": Column("list", "label", ordered=True), "cells": Column("int")}
        return columns

    def difficulty(self, row: Row) -> float:
        return float(sum(row["position"]))

    def numbers_per_row(self) -> int:
        return 4 * USUAL_NUMBERS  # with the winning moves
