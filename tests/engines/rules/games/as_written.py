"""Plug-ins as people write them. They must compile as they stand."""

import nimsweep


class Jump(nimsweep.CoinGame):
    """A coin moves left, past at most j others."""

    name = "jump"
    j: int = 1

    def options(self, c):
        out = []
        for i, a in enumerate(c):
            lo = c[i - self.j - 1] + 1 if i - self.j - 1 >= 0 else 0
            rest = c[:i] + c[i + 1 :]
            out += [rest + (s,) for s in range(lo, a) if s not in rest]  # noqa: RUF005
        return out


class Gap(nimsweep.HeapGame):
    """Take 1..k; two takes in a row must differ by more than 1. For k = 58 the outcome period is 204."""

    name = "gap"
    k: int

    def start(self, heap):
        return heap, 0

    def options(self, position):
        heap, last = position
        return [(heap - r, r) for r in range(1, min(heap, self.k) + 1) if last == 0 or abs(r - last) > 1]

    def window(self):
        return self.k


class Fibonacci(nimsweep.HeapGame):
    """Take at most twice what was taken last. The states are unbounded, so there is no window."""

    name = "fibonacci-nim"

    def start(self, heap):
        return heap, max(heap - 1, 0)

    def options(self, p):
        h, r = p
        return [(h - t, min(2 * t, h - t)) for t in range(1, r + 1)]


class Skittles(nimsweep.HeapGame):
    name = "skittles"

    def options(self, h):
        return [nimsweep.Split(a, h - k - a) for k in (1, 2) for a in range(h - k + 1)]
