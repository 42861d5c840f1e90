"""Periods of subtraction games."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

import numpy as np

from nimsweep.batch import Array, Batch, Row, Schema
from nimsweep.experiments import finite_sets
from nimsweep.experiments.base import Progress, Variant
from nimsweep.experiments.periodic import Periodic
from nimsweep.games import periods, subtraction
from nimsweep.inputs.fields import Several
from nimsweep.kernels import streams
from nimsweep.sources import MoveSets
from nimsweep.sources.base import Ranked

Rules = Several[Literal["wall", "sink"]]


def flags(variant: Variant) -> tuple[bool, bool]:
    return variant["rule"] == "sink", variant["play"] == "misere"


class SubtractionPeriod(Periodic):
    varied = ("rule", "play")
    labels = ("all_but", "moves")
    sets: MoveSets
    rule: Rules = ("wall",)

    def ranked(self) -> Ranked:
        return self.sets

    def columns(self) -> Schema:
        inputs: Schema = {
            "moves": "list",
            "all_but": "bool",
            "size": "int",
            "max_move": "int",
            "rule": "text",
        }
        return inputs | self.result_columns()

    def cost(self, inputs: Batch) -> Array:
        seconds = finite_sets.expected_seconds(inputs["moves"], self.nim, self.max_heaps)
        return np.asarray(seconds + 2e-9 * (self.terms or 0) * inputs["size"])

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        inputs.put("all_but", False)
        found = finite_sets.prove(inputs["moves"], (self.nim, *flags(variant)), self.max_heaps, progress)
        return self.table(inputs, variant, found)

    def sequences(self, inputs: Batch, variant: Variant, terms: int) -> Array:
        return streams.first_values(inputs["moves"].items, inputs["moves"].offsets, terms, *flags(variant))

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        return finite_sets.blocks(inputs["moves"].items, (self.nim, *flags(variant)))

    def recompute(self, row: Row, effort: int) -> Row:
        moves, effort = row["moves"], effort // len(row["moves"])

        @cache
        def values(heaps: int) -> list[int]:
            return subtraction.values(moves, heaps, *flags(row))

        outcome = periods.prove(lambda n: [min(v, 1) for v in values(n)], moves[-1], self.max_heaps, effort)
        nim = periods.prove(values, moves[-1], self.max_heaps, effort) if self.nim else None
        return {"size": len(moves), "max_move": moves[-1]} | self.plain_columns(values, nim, outcome)
