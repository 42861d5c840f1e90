"""What the rest of the package may know of the compiler, without loading it."""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from math import inf
from pathlib import Path

PLAIN_EFFORT = 300_000  # moves looked at in pure Python; loading the kernels takes longer than that
SMALL_SWEEP = 10_000  # rows; the plain solver is tried on no more
SPARED_ROWS = 100_000  # that a process lists or reduces in numpy before it takes to the kernel for that work
Listener = Callable[[bool], None]  # told True when the compiler starts, and False when it stops
listeners: list[Listener] = []
_refused_until = ContextVar("refused_until", default=-inf)
_rows_so_far: Counter[str] = Counter()


class NotCompiled(Exception):
    """A kernel is not in the cache, and compiling was refused."""


@contextmanager
def refused(seconds: float = inf) -> Iterator[None]:
    """For so many seconds of its work, let this thread load kernels, but raise `NotCompiled` rather than compile."""
    token = _refused_until.set(time.thread_time() + seconds)
    try:
        yield
    finally:
        _refused_until.reset(token)


def is_refused() -> bool:
    return time.thread_time() < _refused_until.get()


def pays(work: str, rows: int) -> bool:
    """Return whether this process has now had enough rows of some light work for its kernel to be worth loading."""
    _rows_so_far[work] += rows
    return _rows_so_far[work] >= SPARED_ROWS


@contextmanager
def announced_to(listener: Listener) -> Iterator[None]:
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)


def has_been_loaded() -> bool:
    """Until then, a small question is answered sooner in plain Python."""
    return "nimsweep.kernels.jit" in sys.modules


def cache_root() -> Path:
    import platformdirs

    return Path(os.environ.get("NIMSWEEP_CACHE") or platformdirs.user_cache_dir("nimsweep"))


def may_be_cached() -> bool:
    """Return whether it is worth looking for a compiled kernel. With an empty cache, that only imports numba."""
    with suppress(OSError):
        return has_been_loaded() or any(cache_root().glob("numba-*/nimsweep.*"))
    return True  # the cache cannot be read, so `jit` keeps its kernels in a temporary folder
