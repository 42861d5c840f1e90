"""Mathematics within a sentence or a cell, which LaTeX and HTML each set in their own way."""

from collections.abc import Sequence
from typing import NamedTuple


class Ordered(NamedTuple):
    """A list that is not a set, such as a partition."""

    items: "Sequence[int | Ordered]"

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.items))})"


class VectorSet(Ordered):
    """A set whose items are `Ordered`, such as the moves of a game on several heaps."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{{{', '.join(map(str, self.items))}}}"


class Maths(NamedTuple):
    """A symbol or a formula, as LaTeX for maths mode and as plain text."""

    latex: str
    text: str
