"""Refuse what cannot fit in this machine's memory."""

import psutil

from nimsweep.inputs import InputError


def size_words(size: float) -> str:
    """
    >>> size_words(2_500_000), size_words(10**400)
    ('2.5 MB', '10^400 bytes')
    """
    for power, unit in enumerate(("bytes", "kB", "MB", "GB", "TB")):
        if size < 999.5 * 1000**power:
            return f"{size / 1000**power:.3g} {unit}"
    return f"10^{int(size).bit_length() * 0.30103:.0f} bytes"


def total() -> int:
    return int(psutil.virtual_memory().total)


def require(needed: int, what: str) -> None:
    if needed > total() * 0.8:
        raise InputError(f"{what} needs {size_words(needed)} and this machine has {size_words(total())}; ask for less")
