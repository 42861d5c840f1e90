"""`sets: [[2, 5, 7], [1, 3, 4]]`: these sets."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from nimsweep.batch import Batch, Lists
from nimsweep.inputs import InputError, excerpt, in_a_list, limits, moves, numbers, plural
from nimsweep.inputs.fields import at
from nimsweep.inputs.numbers import DOTS, show, words_of
from nimsweep.sources.base import Nouns, Source

_NAMED, _LETTERS = 4, 40  # more sets, or longer ones, are only counted in a sentence


class Listed(Source):
    """The sets that are written out."""

    key = "list"
    sets: list[Any] = Field(alias="list")

    def check(self, folder: Path) -> None:
        if not self.sets:
            raise InputError("there are no sets; list some, as in [[2, 5, 7]]")
        if len(self.sets) > 1 and all(str(item).isdigit() or item is DOTS for item in words_of(self.sets)):
            flat = ", ".join(map(str, self.sets[:5]))
            raise InputError(f"[{flat}] could be one set or several; give each set its brackets: [[{flat}]]")
        total = 0
        for i, value in enumerate(self.sets):
            with at(i):
                self.sets[i] = list(self._one_set(value))
            total += len(self.sets[i])
            if total > limits.LISTED:
                raise InputError(f"the list has more than {limits.LISTED:,} numbers; use a family")

    def _one_set(self, value: object) -> tuple[int, ...]:
        if self.role != "moves":
            return self.read(value)
        typed = moves.read(value)
        if not typed.is_finite:
            raise InputError(f"a list is for finite sets; give {excerpt(value)} alone, as the value of `sets:`")
        return numbers.moves(typed.listed, limits.FAR_MOVE)

    def refuse_far_moves(self) -> None:
        for i, listed in enumerate(self.sets):
            if listed[-1] > limits.MOVE:
                with at(i):
                    numbers.refuse_far_move(listed[-1])

    def describe(self, nouns: Nouns) -> str:
        if len(self.sets) > _NAMED or max(map(len, map(show, self.sets))) > _LETTERS:
            return plural(len(self.sets), f"listed {nouns.whole}")
        return f"the {nouns.whole}{'s' if len(self.sets) > 1 else ''} {in_a_list(list(map(show, self.sets)))}"

    def spans(self) -> list[range]:
        return [range(len(self.sets))]

    def generate(self, ranks: range) -> Batch:
        sets = self.sets[ranks.start : ranks.stop]
        has_far_moves = any(listed[-1] > limits.MOVE for listed in sets)
        return self.batch(Lists.of(sets, np.int64 if has_far_moves else np.int32))
