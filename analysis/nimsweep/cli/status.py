"""Errors and progress, on standard error."""

import logging
import sys
import threading
import time
from typing import TYPE_CHECKING

from nimsweep.inputs import activity

if TYPE_CHECKING:
    from rich.live import Live


def complain(message: object) -> None:
    """Print an error as one line."""
    print("nimsweep:", " ".join(str(message).splitlines()), file=sys.stderr, flush=True)


class StatusLine:
    """A line that is rewritten on a terminal. In a log, a new line is added now and then."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._began = time.monotonic()
        self._due = self._began + (0.5 if self._terminal else 2)
        self._live: Live | None = None

    def show(self, status: object) -> None:
        if (now := time.monotonic()) < self._due:
            return
        if not self._terminal:
            self._due = now + min(600, max(5, (now - self._began) / 5))
            print(status, file=sys.stderr, flush=True)
            return
        from rich.console import Console  # here, as a quick command shows nothing
        from rich.live import Live
        from rich.text import Text

        self._due = now + 0.2
        if not self._live:
            self._live = Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
            self._live.console.show_cursor()  # or it stays hidden if the process is killed
        self._live.update(Text(str(status)), refresh=True)

    def __enter__(self) -> "StatusLine":
        return self

    def __exit__(self, *error: object) -> None:
        if self._live:
            self._live.stop()


class Working(logging.Handler):
    """While a computation lasts, show its latest news: its progress, or else what it last told `activity`.

    A thread shows them, as not every step stops to say that it goes on.
    """

    def __init__(self, what: str) -> None:
        super().__init__()
        self._doing = what
        self._progress: object = None
        self._stopped = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)

    def emit(self, record: logging.LogRecord) -> None:
        self._doing = record.getMessage()
        self._progress = None

    def show(self, progress: object) -> None:
        self._progress = progress

    def _tick(self) -> None:
        began = time.monotonic()
        with StatusLine() as status:
            while not self._stopped.wait(0.2):
                seconds = time.monotonic() - began
                if progress := self._progress:
                    status.show(progress)
                elif seconds > activity.SILENT_SECONDS:
                    status.show(f"{self._doing} ({seconds:,.0f} s since the start)")

    def stop(self) -> None:
        self._stopped.set()
        self._ticker.join()

    def __enter__(self) -> "Working":
        activity.LOG.setLevel(logging.DEBUG)
        activity.LOG.addHandler(self)
        self._ticker.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        activity.LOG.removeHandler(self)
        activity.LOG.setLevel(logging.NOTSET)
