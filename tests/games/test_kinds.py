"""A new kind of game, and a new measure, need one file each and no change elsewhere."""

import numpy as np
import pytest

import nimsweep
from nimsweep.batch import Batch
from nimsweep.engines.base import Engine
from nimsweep.games import kinds
from nimsweep.games.guarded import GuardedSolver
from nimsweep.games.ruleset import Ruleset
from nimsweep.measures.base import HeapMeasure, Measure, Plays
from nimsweep.measures.columns import Column
from nimsweep.measures.presentation.base import Presentation
from nimsweep.measures.presentation.figure_specs import figure
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.positions.analysis import Analysis
from nimsweep.publish import stage
from nimsweep.sources.grid import Grid
from nimsweep.sources.pairs import Pairs
from nimsweep.study.parsing import parse_sweep
from support import reduce_to_tables


class ByRows(Engine):
    def cost(self, inputs):
        return np.full(inputs.size, 1e-4)

    def compute(self, inputs, variant, progress=None):
        rows = [row | variant for row in inputs.rows()]
        return Batch.of([row | self.recompute(row, 10**6) for row in rows], self.schema())


# A kind of game whose positions are words.
class WordGame(Ruleset):
    pass


class Runs(Measure):
    name = "value"
    play: Plays = ("normal",)
    longest: int

    def ranked(self):
        return Pairs(None, Grid({"letters": range(self.longest + 1)}))

    def own_columns(self):
        return {"letters": Column("int", "label"), "play": Column("text"), "value": Column("int", "quantity")}

    def difficulty(self, row):
        return row["letters"]


class OfRuns(Presentation):
    def subject(self):
        return "The value of a run of letters in"

    def figures(self):
        return {"runs": figure(x="letters", y="value")}


class PlainRuns(ByRows):
    def recompute(self, row, effort):
        solver = GuardedSolver(self.measure.ruleset(None, row), row["play"] == "misere", effort)
        return {"value": solver.value("a" * row["letters"])}


class PlainWords(Analysis):
    def read(self, position):
        return str(position)

    def options(self, position):
        return self.game.options(position)

    def value(self, position):
        return GuardedSolver(self.game, self.misere).value(position)


class Erase(WordGame):
    def options(self, word):
        return [word[taken:] for taken in (1, 2) if taken <= len(word)]


# A measure of heap games.
class Total(HeapMeasure):
    name = "total"
    below: int

    def own_columns(self):
        return {"moves": Column("list", "label"), "play": Column("text"), "total": Column("int", "quantity")}

    def difficulty(self, row):
        return self.below


class OfTotals(Presentation):
    def subject(self):
        return "The sum of the first values of"

    def figures(self):
        return {"totals": figure(x="moves[-1]", y="total")}


class PlainTotal(ByRows):
    def recompute(self, row, effort):
        solver = GuardedSolver(self.measure.ruleset(row["moves"], row), row["play"] == "misere", effort)
        return {"total": sum(map(solver.value, range(self.measure.below)))}


@pytest.fixture(autouse=True)
def _declared(monkeypatch):
    words = kinds.Kind({"value": kinds.MeasureParts(Runs, OfRuns, PlainRuns)}, PlainWords)
    monkeypatch.setitem(kinds.KINDS, WordGame, words)
    of_heaps = kinds.KINDS[nimsweep.HeapGame].measures
    monkeypatch.setitem(of_heaps, "total", kinds.MeasureParts(Total, OfTotals, PlainTotal))


def published(keys, folder):
    reduce_to_tables(keys, folder, pieces=2)
    with Draft(Folder(folder)) as draft:
        return stage.run(draft, parse_sweep("s", keys), None)


def test_a_new_kind_is_swept_solved_and_published(tmp_path):
    keys = {"game": Erase, "longest": 6}
    assert nimsweep.table(**keys)["value"].to_list() == [0, 1, 2, 0, 1, 2, 0]
    assert nimsweep.table(**keys, play="misere", keep={"where": "value == 0"})["letters"].to_list() == [1, 4]
    assert nimsweep.solve(Erase, "abcd")[:3] == (1, "N", ["bcd"])
    assert published(keys, tmp_path)["captions"]["runs"].count("“Erase”") == 1
    with pytest.raises(nimsweep.InputError, match="no sequence"):
        nimsweep.period(game=Erase)


def test_a_new_measure_serves_every_game_of_its_kind(tmp_path):
    keys = {"game": "subtraction", "measure": "total", "sets": [[1], [1, 2]], "below": 6}
    assert nimsweep.table(**keys)["total"].to_list() == [3, 6]
    assert nimsweep.table(game="nim", measure="total", below=5)["total"].to_list() == [10]
    assert published(keys, tmp_path)["swept"].startswith("The sum of the first values of the subtraction game")
