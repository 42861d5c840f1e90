"""One joblib worker that stays for job after job, and so pays for its imports once."""

import gc
import multiprocessing
import os
import re
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from nimsweep.inputs import memory

Result = TypeVar("Result")
MOST_IDLE_BYTES = 500 * 10**6  # a worker that holds more after a job is replaced


class Died(Exception):
    """The worker's process has ended. The message says how."""


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _write_to(path: Path | str) -> None:
    """Send all that this process prints to the end of a file."""
    sys.stdout.flush()
    log = os.open(path, os.O_WRONLY | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.close(log)


def _begin(threads: int) -> None:
    """Set up a new worker's process."""
    os.environ["POLARS_MAX_THREADS"] = str(threads)
    gc.set_threshold(100_000)  # collecting during the imports is a good part of a short job
    _write_to(os.devnull)
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _prepare() -> None:
    """Import what drawing needs, as nearly every run draws. The kernels are loaded only by a job that needs them."""
    import_module("nimsweep.publish.report")
    import_module("nimsweep.publish.stage").canvas.warm_up()
    gc.freeze()


def _call(folder: Path, log: Path, function: Callable[..., Result], *arguments: object) -> tuple[Result, int]:
    """Call a function in the worker, and return its result with the memory that the worker then holds."""
    os.chdir(folder)
    _write_to(log)
    try:
        return function(*arguments), memory.in_use()
    finally:
        _write_to(os.devnull)


class Worker:
    """One process. It has an executor to itself, as the death of one process fails every job of an executor."""

    def __init__(self, threads: int) -> None:
        memory.let_workers_grow()
        context = multiprocessing.get_context("spawn")
        self._executor: Any = ProcessPoolExecutor(1, context=context, initializer=_begin, initargs=(threads,))
        self.stages: set[str] = set()  # of the jobs that it has had
        self.is_large = False

    def prepare(self) -> None:
        """Start the imports, without waiting for them."""
        self._executor.submit(_prepare)

    def is_alive(self) -> bool:
        try:
            self._executor.submit(int).result()
        except BrokenProcessPool:
            return False
        return True

    def call(self, log: Path, function: Callable[..., Result], *arguments: object) -> Result:
        """Call a function in the present folder. What it prints is added to the log."""
        try:
            result, used = self._executor.submit(_call, Path.cwd(), log, function, *arguments).result()
        except BrokenProcessPool as error:
            how = re.search(r"exit codes of the workers are \{(\w+)", str(error))
            raise Died(how[1] if how else "an unknown cause") from None
        self.is_large = used > MOST_IDLE_BYTES
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        self._executor.shutdown(wait=False, kill_workers=True)
