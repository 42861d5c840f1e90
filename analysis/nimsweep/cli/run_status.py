"""What a run is doing, shown from a thread, as reading and planning a study do not stop to say."""

import logging
import threading
import time

from nimsweep.api import planning
from nimsweep.api.progress import duration
from nimsweep.cli.status import StatusLine


class RunStatus(logging.Handler):
    """Shows the latest news: a step that the run has logged, or the progress of its jobs."""

    def __init__(self) -> None:
        super().__init__()
        self._began = time.monotonic()
        self._step = "starting"
        self._progress: object = None
        self._stopped = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)

    def emit(self, record: logging.LogRecord) -> None:
        self._step = record.getMessage()
        self._progress = None

    def show(self, progress: object) -> None:
        self._progress = progress

    def _tick(self) -> None:
        with StatusLine() as status:
            while not self._stopped.wait(0.2):
                seconds = time.monotonic() - self._began
                if progress := self._progress:
                    status.show(progress)
                elif seconds > planning.SILENT_SECONDS:
                    status.show(f"{self._step} ({duration(seconds)} since the start)")

    def __enter__(self) -> "RunStatus":
        planning.STEPS.setLevel(logging.INFO)
        planning.STEPS.addHandler(self)
        self._ticker.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopped.set()
        self._ticker.join()
        planning.STEPS.removeHandler(self)
        planning.STEPS.setLevel(logging.NOTSET)
