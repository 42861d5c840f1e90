"""Notice when a study, or a file that it reads, is saved."""

import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from nimsweep.games.plugins import MODULE_PREFIX
from nimsweep.inputs import text
from nimsweep.runner import planning
from nimsweep.study.model import Study

_LOOK_SECONDS = 0.03  # between two looks at the files


class Edited(BaseException):
    """The study was changed during a run, which gives way. No handler of a plug-in's errors catches this."""


class WatchedStudy:
    """A study, with the versions of the files that were read for it."""

    def __init__(self, name: str | None) -> None:
        self._name = name
        self._files: text.Reads = {}

    def load(self) -> Study:
        """Read the study. Even if that raises `InputError`, the files that it came to are watched from now on."""
        before = self._present_versions()
        with text.noting_reads() as self._files:
            try:
                return planning.load_study(self._name)
            finally:
                self._files = self._files or before  # an editor may have moved the study aside to save it

    def _present_versions(self) -> text.Reads:
        return {path: text.version_of(path) for path in self._files}

    def has_files(self) -> bool:
        return bool(self._files)

    def is_edited(self) -> bool:
        return self._present_versions() != self._files

    @contextmanager
    def breaking_into_plugins(self) -> Iterator[None]:
        """Within this, a plug-in's code is stopped by `Edited` once it is edited, as it may loop for ever."""

        def look(number: int, frame: FrameType | None) -> None:
            modules = (str(caller.f_globals.get("__name__")) for caller, _ in traceback.walk_stack(frame))
            if any(module.startswith(MODULE_PREFIX) for module in modules) and self.is_edited():
                raise Edited

        before = signal.signal(signal.SIGALRM, look)
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    def wait_for_an_edit(self) -> None:
        """Return once a file has changed, and has then stayed as it is for a moment."""
        last = self._files
        while (now := self._present_versions()) == self._files or now != last:
            last = now
            time.sleep(_LOOK_SECONDS)
