"""`sets: {file: sets.csv}` has one set a row, and `sets: {bfile: b000040.txt}` is one set."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import PrivateAttr

from nimsweep.batch import Batch, Lists
from nimsweep.inputs import InputError, numbers, plural
from nimsweep.inputs.fields import Several, at
from nimsweep.sources.base import Nouns
from nimsweep.sources.copied import Carry, Copied

if TYPE_CHECKING:
    import polars as pl


class _CopiedSets(Copied):
    """Sets that were read from a file."""

    _sets: Lists = PrivateAttr()

    def _content(self) -> bytes:
        return self._sets.offsets.tobytes() + bytes(self._sets.items.tobytes())

    def _column(self) -> "pl.Series":
        import polars as pl

        rows = np.repeat(np.arange(len(self._sets)), self._sets.sizes)
        items = pl.DataFrame({"row": rows, "items": self._sets.items.astype(np.int64)})
        return items.group_by("row", maintain_order=True).all()["items"]

    def describe(self, nouns: Nouns) -> str:
        return f"{plural(len(self._sets), nouns.whole)} from a file"

    def spans(self) -> list[range]:
        return [range(len(self._sets))]

    def generate(self, ranks: range) -> Batch:
        return self._with_carried(self.batch(self._sets[np.arange(ranks.start, ranks.stop)]), ranks)


class File(_CopiedSets):
    """The sets of a table, one a row."""

    key = "file"
    file: str
    columns: Several[str] | None = None
    carry: Carry | None = None
    _doubts: list[str] = PrivateAttr()

    def check(self, folder: Path) -> None:
        from nimsweep.sources import set_files  # which loads polars

        carry = self.carry or {}
        with at("file"):
            self._path = folder / Path(self.file).expanduser()
            found = set_files.read(self._path, self, self.columns or (), list(carry.values()))
            if not len(found.sets):
                raise InputError(f"{self._path} has no sets; write one a row, such as 2,5,7")
        self._sets = found.sets
        self._carried = {name: found.carried[heading] for name, heading in carry.items()}
        self._doubts = list(found.doubts)
        first = numbers.show(self._sets[np.array([0])].items.tolist())
        self._note = f"Read {self.file}: {plural(len(self._sets), 'set')}, {found.how}. The first is {first}."

    def warnings(self) -> list[str]:
        return [f"In {self.file}, {doubt}." for doubt in self._doubts]


class BFile(_CopiedSets):
    """One set: the terms of a b-file of the OEIS."""

    key = "bfile"
    bfile: str

    def check(self, folder: Path) -> None:
        from nimsweep.sources import set_files  # which loads polars

        with at("bfile"):
            self._path = folder / Path(self.bfile).expanduser()
            terms, how = set_files.read_b_file(self._path, self.origin)
            items = self.read(terms)
        self._sets = Lists.of([items])
        self._note = f"Read {self.bfile}: one set of {plural(len(items), 'number')}, {how}. It ends at {items[-1]:,}."
