"""`sets: {all_but: SETS}`: every positive move except those of each finite set."""

from pathlib import Path

from nimsweep.batch import Batch, Schema
from nimsweep.inputs import Misplaced
from nimsweep.sources.base import Nouns, Source
from nimsweep.sources.field import MoveSets
from nimsweep.sources.grid import Ranges


class AllBut(Source):
    key = "all_but"
    finite = False
    all_but: MoveSets

    def check(self, folder: Path) -> None:
        if not self.all_but.finite:
            raise Misplaced(("all_but",), "takes finite sets, as in {all_but: {size: 2, max: 10}}")

    def parameters(self) -> Ranges:
        return self.all_but.parameters()

    def carried(self) -> Schema:
        return self.all_but.carried()

    def parts(self) -> list[Source]:
        return [self, *self.all_but.parts()]

    def identity(self) -> object:
        return self.plain() | {"all_but": self.all_but.identity()}

    def describe(self, nouns: Nouns) -> str:
        return f"the complements of {self.all_but.words(nouns)}"

    def spans(self) -> list[range]:
        return self.all_but.spans()

    def items_generated(self, ranks: range) -> int:
        return self.all_but.items_generated(ranks)

    def generate(self, ranks: range) -> Batch:
        return self.all_but.take(ranks)
