"""Read a text file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from nimsweep.inputs import InputError

UNREADABLE = "\ufffd"  # stands for a byte that is not UTF-8, such as an accent in Windows-1252

Reads = dict[Path, object]  # the version of each file, just before it was read
_reads: ContextVar[Reads | None] = ContextVar("reads", default=None)


def version_of(path: Path) -> object:
    """Return something that changes whenever the file is saved, made or removed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@contextmanager
def noting_reads() -> Iterator[Reads]:
    """Gather the files that are read within this, and those that could not be."""
    reads: Reads = {}
    token = _reads.set(reads)
    try:
        yield reads
    finally:
        _reads.reset(token)


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the contents of a file, or raise `InputError` if it cannot be read or has more than `limit` bytes."""
    if (reads := _reads.get()) is not None:
        reads.setdefault(path, version_of(path))
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def decode(data: bytes, name: object) -> str:
    """Return UTF-8 or UTF-16 as text with plain line ends. A bad byte spoils no other."""
    text = data.decode(json.detect_encoding(data), "replace")
    if "\0" in text:
        raise InputError(f"{name} is not a text file; save it as text (CSV, for a spreadsheet)")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
