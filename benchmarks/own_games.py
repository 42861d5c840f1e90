"""The plug-ins that the benchmarks time, beside the shipped ones."""

from collections.abc import Iterable

import nimsweep

Coins = tuple[int, ...]


class Jump(nimsweep.CoinGame):
    """A coin moves left, past at most j others."""

    name = "jump"
    j: int = 1

    def options(self, c: Coins) -> Iterable[Coins]:
        out: list[Coins] = []
        for i, a in enumerate(c):
            lo = c[i - self.j - 1] + 1 if i - self.j - 1 >= 0 else 0
            rest = c[:i] + c[i + 1 :]
            out += [rest + (s,) for s in range(lo, a) if s not in rest]  # noqa: RUF005
        return out


class Gap(nimsweep.HeapGame):
    """Take 1..k; two takes in a row must differ by more than 1."""

    name = "gap"
    k: int

    def start(self, heap: int) -> tuple[int, int]:
        return heap, 0

    def options(self, position: tuple[int, int]) -> list[tuple[int, int]]:
        heap, last = position
        return [(heap - r, r) for r in range(1, min(heap, self.k) + 1) if last == 0 or abs(r - last) > 1]

    def window(self) -> int:
        return self.k


class Queen(nimsweep.VectorGame):
    """Wythoff's game, as a user would write it."""

    name = "queen"

    def options(self, position: tuple[int, int]) -> Iterable[tuple[int, int]]:
        x, y = position
        yield from ((x - k, y) for k in range(1, x + 1))
        yield from ((x, y - k) for k in range(1, y + 1))
        yield from ((x - k, y - k) for k in range(1, min(x, y) + 1))
