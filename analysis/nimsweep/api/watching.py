"""Notice when a study, or a file that it reads, is saved."""

import time

from nimsweep.api import planning
from nimsweep.inputs import text
from nimsweep.study.model import Study

_LOOK_SECONDS = 0.03  # between two looks at the files


class WatchedStudy:
    def __init__(self, name: str | None) -> None:
        self._name = name
        self._files: text.Reads = {}

    def load(self) -> Study:
        """Read the study. Even if that raises `InputError`, the files that it came to are watched from now on."""
        with text.noting_reads() as files:
            try:
                return planning.load_study(self._name)
            finally:
                self._files = files or self._as_they_are()  # an editor may have moved the study aside to save it

    def _as_they_are(self) -> text.Reads:
        return {path: text.version_of(path) for path in self._files}

    def has_files(self) -> bool:
        return bool(self._files)

    def is_edited(self) -> bool:
        return self._as_they_are() != self._files

    def wait_for_an_edit(self) -> None:
        """Return once a file has changed, and has then stayed as it is for a moment."""
        last = self._files
        while (now := self._as_they_are()) == self._files or now != last:
            last = now
            time.sleep(_LOOK_SECONDS)
