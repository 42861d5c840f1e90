"""Mathematics within a sentence or a cell, which LaTeX and HTML each set in their own way."""

from typing import NamedTuple


class Ordered(NamedTuple):
    """A list that is not a set, such as a partition."""

    items: list[int]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.items))})"


class Maths(NamedTuple):
    latex: str
    text: str
