"""Progress on standard error: one line that is rewritten on a terminal, and now and then a line in a log."""

import sys
import time


class StatusLine:
    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._began = time.monotonic()
        self._due = self._began + (0.5 if self._terminal else 2)

    def show(self, status: object) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + (0.2 if self._terminal else min(600, max(5, (now - self._began) / 5)))
            print(f"\r\x1b[K{status}" if self._terminal else f"{status}\n", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "StatusLine":
        return self

    def __exit__(self, *error: object) -> None:
        if self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
