"""The results folder. A job's files appear whole or not at all, under a stamp that holds their hashes."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from nimsweep.pipeline.store.job_results import Hashes, PieceResult

FORMAT = 3
STATE = ".nimsweep"
SEARCHES = f"{STATE}/searches"  # saved by shards that were stopped in a long search
SNAKEMAKE_LOG = "logs/snakemake.log"
UNFINISHED = ".nimsweep-unfinished-"


def digest(data: Any) -> str:
    """Return a short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:20]


def sha256(path: Path) -> str | None:
    """Return the hash of a file, or None if there is no such file."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None


class Stamp(NamedTuple):
    """The record that a job is done: what it wrote, and what it found."""

    files: Hashes
    result: Any  # one of the types in job_results.py, according to the stage


class Folder:
    """A results folder. Its files are named by their paths within it."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def __truediv__(self, name: str) -> Path:
        return self.root / name

    def names(self, pattern: str) -> list[str]:
        return sorted(path.relative_to(self.root).as_posix() for path in self.root.glob(pattern))

    def stamp(self, name: str) -> Stamp | None:
        """Return the stamp, unless it is missing or was altered."""
        try:
            data = json.loads((self / name).read_bytes())
            stamp = Stamp(data["files"], data["facts"])
            return stamp if data["seal"] == digest([name, *stamp]) else None
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            return None

    def intact(self, name: str) -> Stamp | None:
        """Return the stamp, if its files too are as they were written."""
        stamp = self.stamp(name)
        return stamp if stamp and all(sha256(self / file) == sha for file, sha in stamp.files.items()) else None


class Draft:
    """The files of one job. They have temporary names, and replace nothing, until the job commits them."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.paths: dict[str, Path] = {}  # temporary, by final name
        self.hashes: Hashes = {}

    def __enter__(self) -> "Draft":
        return self

    def __exit__(self, *error: object) -> None:
        self.discard(*self.paths)

    def discard(self, *names: str) -> None:
        for name in names:
            self.hashes.pop(name, None)
            self.paths.pop(name).unlink(missing_ok=True)

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield the path to write to."""
        self.paths[name] = path = (self.folder / name).with_name(UNFINISHED + os.urandom(8).hex())
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path
        self.hashes[name] = str(sha256(path))

    def write(self, name: str, content: str | bytes) -> None:
        with self.writing(name) as path:
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def write_json(self, name: str, data: Any) -> None:
        self.write(name, json.dumps(data, indent=1, ensure_ascii=False) + "\n")

    def stamp(self, name: str, result: Mapping[str, object]) -> None:
        """Add a stamp for the files written so far."""
        stamp = Stamp(dict(sorted(self.hashes.items())), result)
        self.write_json(name, {"files": stamp.files, "facts": result, "seal": digest([name, *stamp])})
        # It is committed first, so that no crash can leave a file of ours that looks like the user's.
        self.paths = {name: self.paths[name]} | self.paths

    def commit(self) -> None:
        """Give the files their names. An old file is given up only once its successor is on the disk."""
        for name, path in self.paths.items():
            if (self.folder / name).exists():
                with path.open("r+b") as file:
                    os.fsync(file)
        for name in list(self.paths):
            self.paths[name].replace(self.folder / name)
            del self.paths[name]


class Made(NamedTuple):
    """A figure or table that has been made, perhaps by another worker, and waits for its job to commit it.

    It passes through Snakemake's process, which must be able to unpickle it without importing matplotlib.
    """

    draft: Draft
    result: PieceResult
