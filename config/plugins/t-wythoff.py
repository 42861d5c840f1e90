from collections.abc import Iterator

import nimsweep


class TWythoff(nimsweep.VectorGame):
    """Take any number from one heap, or from both heaps two numbers that differ by less than t.

    With t = 1 it is Wythoff's game. The variant is attributed to Fraenkel (1982).
    """

    name = "t-wythoff"
    dimensions = 2
    takes_moves = False
    t: int = 2

    def options(self, position: tuple[int, int]) -> Iterator[tuple[int, int]]:
        x, y = position
        yield from ((x - a, y) for a in range(1, x + 1))
        yield from ((x, y - b) for b in range(1, y + 1))
        for a in range(1, x + 1):
            for b in range(max(1, a - self.t + 1), min(y, a + self.t - 1) + 1):
                yield x - a, y - b
