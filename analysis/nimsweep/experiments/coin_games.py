"""What the experiments on coin games share."""

from collections.abc import Iterator
from itertools import groupby
from typing import Self

import numpy as np
from pydantic import model_validator

from nimsweep.batch import Array, Batch
from nimsweep.experiments.base import Experiment, Plays
from nimsweep.games import silver_dollar, welter
from nimsweep.games.coins import CoinGame
from nimsweep.sources.field import StepSets

GAMES: dict[str, CoinGame] = {"welter": welter, "silver-dollar": silver_dollar}


class CoinExperiment(Experiment):
    sets: StepSets | None = None
    play: Plays = ("normal",)

    @property
    def rules(self) -> CoinGame:
        return GAMES[self.game]

    def compiled(self) -> bool:
        return self.sets is not None

    @model_validator(mode="after")
    def _pair_up(self) -> Self:
        self.ranked().spans()
        return self


def alike(inputs: Batch, coins: str) -> Iterator[tuple[Array, Array, Array]]:
    """Group rows that have the same steps and as many coins. Yield their numbers, steps and squares."""
    positions, at = inputs[coins], 0
    for steps, run in groupby(inputs["moves"].tolist()):
        rows = np.arange(at, at := at + sum(1 for _ in run))
        for count in np.unique(positions.sizes[rows]):
            group = rows[positions.sizes[rows] == count]
            squares = positions.items[positions.offsets[group][:, None] + np.arange(count)]
            yield group, np.array(steps, np.int64), squares.astype(np.int64)
