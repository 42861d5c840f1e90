"""Ten impartial games from the literature, as nimsweep plug-ins."""

# Need `sets`: muller-subtraction and no-repeat. The other eight ignore it.
# Coin games: antonim and mock-turtles. The other eight are heap games.

from collections import namedtuple
from fractions import Fraction
from itertools import combinations
from math import ceil, floor, isqrt

import nimsweep
from nimsweep import Split


def divisors(n):
    small = {d for d in range(1, isqrt(n) + 1) if n % d == 0}
    return small | {n // d for d in small}


def partitions(n, parts, least=1):
    """The ways to write n as an ascending sum of so many positive parts."""
    if parts == 0:
        if n == 0:
            yield ()
        return
    for first in range(least, n // parts + 1):
        for rest in partitions(n - first, parts - 1, first):
            yield (first, *rest)


class Lasker(nimsweep.HeapGame):
    """Take any number from a heap, or split it in two; attributed to Emanuel Lasker."""

    name = "lasker"

    def options(self, heap):
        yield from range(heap)
        for left in range(1, heap // 2 + 1):
            yield Split(left, heap - left)


class Mark(nimsweep.HeapGame):
    """Move from n to one of n - 1, ..., n - (t - 1), or to n / t rounded down.

    Mark is t = 2; the generalisation Mark-t is attributed to Aviezri Fraenkel.
    """

    name = "mark"
    t: int = 2

    def options(self, n):
        if not n:
            return set()
        return {n - i for i in range(1, self.t) if i <= n} | {n // self.t}


class Aliquot(nimsweep.HeapGame):
    """Subtract from the heap one of its divisors, other than the heap itself."""

    name = "aliquot"

    def options(self, heap):
        return sorted(heap - d for d in divisors(heap) - {heap})


class Euclid(nimsweep.HeapGame):
    """Subtract a positive multiple of the smaller number from the larger.

    Play ends when one is zero. Term n is the pair (n, other).
    The game is attributed to Cole and Davie.
    """

    name = "euclid"
    other: int = 7

    def start(self, heap):
        return tuple(sorted((heap, self.other)))

    def options(self, pair):
        a, b = pair
        found = []
        while 0 < a <= b:
            b -= a
            found.append((min(a, b), max(a, b)))
        return found


Turn = namedtuple("Turn", "heap forbidden")


class MullerSubtraction(nimsweep.HeapGame):
    """Subtract a member of the set, then forbid up to `blocks` members for the reply.

    Nothing is forbidden on the first move.
    """

    name = "muller-subtraction"
    blocks: int = 1

    def start(self, heap):
        return Turn(heap, frozenset())

    def constraints(self):
        for size in range(self.blocks + 1):
            yield from map(frozenset, combinations(self.moves, size))

    def options(self, turn):
        return [
            Turn(turn.heap - take, forbidden)
            for take in set(self.moves) - turn.forbidden
            if take <= turn.heap
            for forbidden in self.constraints()
        ]

    def window(self):
        return max(self.moves)


class NoRepeat(nimsweep.HeapGame):
    """Subtract a member of the set, but not the one your opponent has just subtracted."""

    name = "no-repeat"

    def start(self, heap):
        return heap, None

    def options(self, position):
        heap, previous = position
        for take in self.moves:
            if take > heap:
                break
            if take != previous:
                yield heap - take, take

    def window(self):
        return self.moves[-1]


class Hexadecimal(nimsweep.HeapGame):
    """Take k from a heap and leave j nonempty heaps, if bit j of the kth digit is set.

    `code` is the digits after the point, read as an integer: the default is 0.3F.
    """

    name = "hexadecimal"
    code: int = 0x3F
    places: int = 2

    @property
    def digits(self):
        return [int(digit, 16) for digit in f"{self.code:0{self.places}x}"]

    def options(self, heap):
        for take, digit in enumerate(self.digits[:heap], start=1):
            for count in range(4):
                if digit & (1 << count):
                    for parts in partitions(heap - take, count):
                        yield Split(*parts) if count > 1 else sum(parts)


class MaximumNim(nimsweep.HeapGame):
    """Take from 1 to f(n) from a heap of n; here f(n) is pn/q rounded down, or up if `up`."""

    name = "maximum-nim"
    p: int = 1
    q: int = 3
    up: int = 1

    def options(self, heap):
        rounded = ceil if self.up else floor
        limit = min(heap, rounded(Fraction(self.p, self.q) * heap))
        return (heap - take for take in range(1, limit + 1))


class Antonim(nimsweep.CoinGame):
    """Nim in which no two nonempty heaps may be equal.

    A coin on square s is a heap of s + 1, so an emptied heap leaves the strip.
    """

    name = "antonim"

    def options(self, coins):
        occupied = set(coins)
        for coin in coins:
            others = occupied - {coin}
            yield tuple(others)
            for square in set(range(coin)) - occupied:
                yield tuple(others | {square})


class MockTurtles(nimsweep.CoinGame):
    """Turn over up to `turns` coins, the rightmost from heads to tails.

    A position lists the heads. Mock Turtles is turns = 3, and Moebius is 5.
    """

    name = "mock-turtles"
    turns: int = 3

    def options(self, heads):
        return [
            sorted(set(heads) ^ {head, *others})
            for head in heads
            for count in range(self.turns)
            for others in combinations(range(head), count)
        ]
