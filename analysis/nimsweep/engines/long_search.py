"""Search one long sequence for its period, and save the search now and then, so that it survives a kill."""

import hashlib
import os
import time
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nimsweep.batch import Array
from nimsweep.engines.base import Progress
from nimsweep.kernels.lazy import cycles

if TYPE_CHECKING:
    from nimsweep.kernels.cycles import Blocks, Cycle

VERSION = 1  # raise it whenever a saved search would be read differently
# A search is saved after a tenth of the time that it has run, within these bounds.
SHORTEST_SECONDS, LONGEST_SECONDS = 2, 60
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def saved_in(folder: Path) -> Iterator[None]:
    """Keep the searches of this thread there, finished ones too. The caller removes the folder."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


class SavedSearch:
    """The file of one search, if searches are kept. `repr(search)` must fix all that its state depends on."""

    def __init__(self, search: tuple[object, ...]) -> None:
        folder = _folder.get()
        name = hashlib.sha256(repr((VERSION, *search)).encode()).hexdigest()[:20]
        self._path = folder and folder / f"{name}.npz"
        self._began = self._saved = time.monotonic()

    def load(self) -> dict[str, Array]:
        """Return the state that was saved.

        A file that is missing or damaged holds nothing. Each part of it has a checksum.
        """
        with suppress(OSError, ValueError, EOFError, TypeError, NotImplementedError, zipfile.BadZipFile):
            if self._path:
                with np.load(self._path) as saved:
                    return {name: saved[name] for name in saved}
        return {}

    def _save(self, state: Mapping[str, Any]) -> None:
        if self._path:
            unfinished = self._path.with_name(f"{os.urandom(8).hex()}.npz")
            with suppress(OSError):  # a full disk costs only the chance to resume
                self._path.parent.mkdir(parents=True, exist_ok=True)
                np.savez(unfinished, **state)
                unfinished.replace(self._path)
        self._saved = time.monotonic()

    def now_and_then(self, state: Mapping[str, Any]) -> None:
        """Save the state if enough time has passed."""
        now = time.monotonic()
        if now - self._saved >= min(max(SHORTEST_SECONDS, (now - self._began) / 10), LONGEST_SECONDS):
            self._save(state)

    def at_the_end(self, state: Mapping[str, Any]) -> None:
        """Save the last state of a long search, as its shard may yet be killed."""
        if self._saved > self._began:
            self._save(state)


def prove(game: object, blocks: "Blocks", window: int, budget: int, progress: Progress | None) -> "Cycle | None":
    """Return the cycle if a window recurs within the first `budget` terms. `repr(game)` must fix the sequence."""
    saving = SavedSearch((game, window, budget))
    search = cycles.Search()
    if (parts := saving.load()).keys() == vars(search).keys():
        vars(search).update({name: part if part.ndim else part.item() for name, part in parts.items()})
    if progress and search.ahead_at:
        progress(search.ahead_at)
    for _ in cycles.steps(search, blocks, window, budget, progress):
        saving.now_and_then(vars(search))
    saving.at_the_end(vars(search))
    return cycles.result(search, window, budget)
