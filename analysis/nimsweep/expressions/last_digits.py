"""Let powers and logarithms err in their last digits, to learn what another machine may have stored.

Every other operation of an expression is exact, or is rounded as IEEE 754 prescribes, and so is the same everywhere.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from nimsweep.batch import Array

ERROR = 2.0**-46  # relative; 64 to 128 units in the last place, where a real library errs by one or so
_MIXER = 0x9E3779B97F4A7C15  # odd, so multiplying by it scatters the bits of a float into the top ones


@dataclass
class Machine:
    """An imagined machine. With `seed` 0 all its errors are the largest; otherwise each value has its own."""

    sign: int
    seed: int
    has_erred: bool = False

    def result(self, values: Array) -> Array:
        self.has_erred = True
        shares: Array | float = 1.0
        if self.seed:
            mixer = np.uint64(pow(_MIXER, self.seed, 2**64))
            scattered = values.view(np.uint64) * mixer
            shares = ((scattered ^ scattered >> 32) * mixer).view(np.int64) / 2.0**63
        return values + values * (self.sign * ERROR * shares)


_machine: ContextVar[Machine | None] = ContextVar("machine", default=None)


@contextmanager
def computed_on(machine: Machine) -> Iterator[None]:
    token = _machine.set(machine)
    try:
        yield
    finally:
        _machine.reset(token)


def inexact(values: Array) -> Array:
    """Mark the results of a function that libraries round differently. Outside `computed_on` they are unchanged."""
    machine = _machine.get()
    return machine.result(values) if machine else values
