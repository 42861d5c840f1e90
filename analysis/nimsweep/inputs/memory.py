"""Refuse what cannot fit in memory."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from math import log10
from pathlib import Path

import psutil

from nimsweep.inputs import InputError, limits

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
INTERPRETER_BYTES = 300 * 10**6  # Python with numba and polars, before any work
_on_a_cluster = ContextVar("on_a_cluster", default=False)


def size_words(size: float) -> str:
    """Write a number of bytes.

    >>> size_words(2_500_000), size_words(10**400)
    ('2.5 MB', '10^400 bytes')
    """
    from humanfriendly import format_size

    return str(format_size(float(f"{size:.3g}"))) if size < 10**18 else f"10^{log10(size):.0f} bytes"


def _cgroup_limits() -> list[int]:
    """Return the limits that a container or a batch system has set on this process, by cgroups 1 or 2."""
    found = []
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controller, path = line.split(":", 2)
        file = "memory.limit_in_bytes" if controller == "memory" else "memory.max"
        group = Path(path.lstrip("/"))
        for ancestor in (group, *group.parents):
            with suppress(OSError, ValueError):  # no such file, or the word "max"
                found.append(int((_CGROUPS / controller / ancestor / file).read_text()))
    return found


def available() -> int:
    """Return the bytes that the work may take."""
    if _on_a_cluster.get():
        return limits.CLUSTER_BYTES
    most = int(0.8 * psutil.virtual_memory().total)
    return min([most, *(max(limit // 2, limit - INTERPRETER_BYTES) for limit in _cgroup_limits())])


def in_use() -> int:
    return int(psutil.Process().memory_info().rss)


@contextmanager
def planning(cluster: bool) -> Iterator[None]:
    """Within this, check against the memory that the jobs will have.

    Those of a cluster do not run on the machine that plans them, so its memory does not count.
    """
    token = _on_a_cluster.set(cluster)
    try:
        yield
    finally:
        _on_a_cluster.reset(token)


def require(needed: int, what: str) -> None:
    """Raise `InputError` if there is no room for `needed` bytes. `what` names the work in the message."""
    if needed > INTERPRETER_BYTES and needed > available():
        room = "a cluster job may ask for" if _on_a_cluster.get() else "this machine has room for"
        raise InputError(f"{what} needs {size_words(needed)} and {room} {size_words(available())}; ask for less")


def let_workers_grow() -> None:
    """Silence joblib's warning of a leak. It replaces a worker that has grown by 300 MB, and no work is lost."""
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
