"""`sets: {named: squares}` and `sets: {sequence: "n**2 + 1"}`: infinite sets."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from itertools import accumulate, count, takewhile
from math import isqrt
from operator import mul
from pathlib import Path

import numpy as np

from nimsweep.batch import Array, Batch
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Misplaced, choice, excerpt
from nimsweep.inputs.fields import Several, at
from nimsweep.sources.base import Nouns, Source


def _fibonacci() -> Iterator[int]:
    a, b = 1, 2
    while True:
        yield a
        a, b = b, a + b


def _primes(limit: int) -> Array:
    prime = np.ones(limit + 1, bool)
    prime[:2] = False
    for p in range(2, isqrt(limit) + 1):
        if prime[p]:
            prime[p * p :: p] = False
    return np.flatnonzero(prime[:limit])


def _below(terms: Callable[[], Iterator[int]]) -> Callable[[int], Array]:
    return lambda limit: np.fromiter(takewhile(limit.__gt__, terms()), np.int64)


NAMED: dict[str, Callable[[int], Array]] = {
    "squares": _below(lambda: (n * n for n in count(1))),
    "cubes": _below(lambda: (n**3 for n in count(1))),
    "triangular": _below(lambda: accumulate(count(1))),
    "primes": _primes,
    "fibonacci": _below(_fibonacci),
    "factorials": _below(lambda: accumulate(count(1), mul)),
}


class Infinite(Source):
    """Infinite sets of moves, each known by a name."""

    finite = False

    @abstractmethod
    def names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def members(self, name: str, limit: int) -> Array:
        """Return the moves below `limit`, ascending."""

    def count(self, name: str, limit: int) -> int:
        """Return about how many moves lie below `limit`."""
        return len(self.members(name, limit))

    def check(self, folder: Path) -> None:
        if self.where:
            raise Misplaced(("where",), "has no meaning for an infinite set; remove it")

    def describe(self, nouns: Nouns) -> str:
        return f"the infinite {nouns.whole}{'s' if len(self.names()) > 1 else ''} “{'”, “'.join(self.names())}”"

    def spans(self) -> list[range]:
        return [range(len(self.names()))]

    def generate(self, ranks: range) -> Batch:
        rows = [{"set": name, "size": 0} for name in self.names()[ranks.start : ranks.stop]]
        return Batch.of(rows, {"set": "text", "size": "int"}, ("set",))


class Named(Infinite):
    """Sets with names of their own, such as the squares."""

    key = "named"
    named: Several[str]

    def check(self, folder: Path) -> None:
        super().check(folder)
        with at("named"):
            for name in self.named:
                choice("set", name, NAMED)

    def names(self) -> tuple[str, ...]:
        return self.named

    def count(self, name: str, limit: int) -> int:
        return limit // 12 if name == "primes" else super().count(name, limit)

    def members(self, name: str, limit: int) -> Array:
        return NAMED[name](limit)


class Formula(Infinite):
    """The values of an increasing expression in n, from 1."""

    key = "sequence"
    sequence: Expression

    def check(self, folder: Path) -> None:
        super().check(folder)
        with at("sequence"):
            if self.sequence.kind({"n": "int"}) == "text":
                raise InputError("must give numbers")
            self.members("", 1)

    def names(self) -> tuple[str, ...]:
        return (self.sequence.text,)

    def members(self, name: str, limit: int) -> Array:
        """Return the moves below `limit`.

        Terms are checked up to the limit, and through the first hundred if they fit 64 bits.
        """
        parts = [np.zeros(1)]
        n = 1
        step = 1
        while (short := parts[-1][-1] < limit) or n <= 100:
            try:
                terms = self.sequence.evaluate(Batch(step, {"n": np.arange(n, n + step)}, labels=("n",)))[0]
            except InputError:
                if not short:
                    break
                if step == 1:
                    raise
                step = 1
                continue
            faults = {"is not a whole number": terms != np.floor(terms)}
            faults["does not increase" if n > 1 else "is below 1"] = np.diff(terms, prepend=parts[-1][-1]) <= 0
            for fault, wrong in faults.items():
                if wrong.any():
                    raise InputError(f"{excerpt(self.sequence.text)} {fault} at n = {n + wrong.argmax()}")
            parts.append(terms)
            n = n + step
            step = min(2 * step, 1 << 20)
        return np.concatenate([part[part < limit].astype(np.int64) for part in parts[1:]])
