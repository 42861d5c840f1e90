"""What the experiments on subtraction games share."""

from typing import Any, Literal

from nimsweep.experiments import cofinite_sets, finite_sets
from nimsweep.experiments.base import Experiment, Plays, Variant
from nimsweep.inputs.fields import Several
from nimsweep.sources.base import Ranked
from nimsweep.sources.field import MoveSets


def flags(variant: Variant) -> tuple[bool, bool]:
    return variant["rule"] == "sink", variant["play"] == "misere"


class SubtractionExperiment(Experiment):
    varied = ("rule", "play")
    sets: MoveSets
    rule: Several[Literal["wall", "sink"]] = ("wall",)
    play: Plays = ("normal",)

    def ranked(self) -> Ranked:
        return self.sets

    def compiled(self) -> bool:
        return self.sets.key != "all_but"

    @property
    def solver(self) -> Any:
        """The module with `prove`, `blocks` and `expected_seconds` for these sets."""
        return finite_sets if self.sets.finite else cofinite_sets
