"""Snakemake and its workers in a process group of their own, which cannot outlive the process that started it.

The child imports Snakemake while the parent plans. It reads each run from a pipe, and answers with the exit status.
When that pipe closes, the parent is gone, and the child ends the whole group.
"""

import gc
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from queue import SimpleQueue
from typing import NamedTuple

from nimsweep.kernels import compiling
from nimsweep.runner import worker
from nimsweep.runner.pool import POOL, Needs

_ENDING_SECONDS = 0.5  # that the group gets to end by itself


class Order(NamedTuple):
    """One run of Snakemake."""

    arguments: list[str]
    variables: dict[str, str]
    folder: str
    log: str
    needs: Needs | None  # of the warm workers; None on a cluster


def _variables() -> dict[str, str]:
    """Return the child's environment. It pins the caches that should stay when a run moves that of Snakemake."""
    import platformdirs

    return worker.VARIABLES | {
        "NIMSWEEP_CACHE": str(compiling.cache_root().absolute()),
        "MPLCONFIGDIR": os.environ.get("MPLCONFIGDIR") or platformdirs.user_cache_dir("matplotlib"),
    }


class Snakemake:
    """The parent's handle on the child process."""

    def __init__(self, cores: int | None) -> None:
        """Start the child. With `cores` (0 for all) the run is known to be local, and a worker starts at once."""
        self._printed = tempfile.TemporaryFile("w+")  # noqa: SIM115 (closed by `close`)
        self._status: int | None = 0  # of the last run
        # Python's resource tracker removes the locks of workers that were killed, and would warn of them.
        python = [sys.executable, "-P", "-W", "ignore:resource_tracker"]
        self._process = subprocess.Popen(
            [*python, "-m", __name__, json.dumps([self._printed.fileno(), cores])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[self._printed.fileno()],
            env=os.environ | _variables(),
            process_group=0,
        )

    def start(self, order: Order) -> None:
        assert self._process.stdin
        self._status = None
        self._printed.seek(0)
        self._printed.truncate()
        self._process.stdin.write(json.dumps(order).encode() + b"\n")
        self._process.stdin.flush()

    def _answer(self, seconds: float) -> bytes | None:
        """Return the child's next answer, which is empty once the whole group has ended, or None if there is none."""
        assert self._process.stdout
        if select.select([self._process.stdout], [], [], seconds)[0]:
            return os.read(self._process.stdout.fileno(), 1)
        return None

    def wait(self, seconds: float) -> int | None:
        """Return the exit status of the run, or None if it goes on."""
        if self._status is None:
            if (answer := self._answer(seconds)) is not None:
                self._status = int(answer != b"0")
            elif self._process.poll() is not None:
                self._status = 1
        return self._status

    def is_idle(self) -> bool:
        return self._status is not None and self._process.poll() is None

    def printed(self) -> str:
        """Return its standard output, which has what flags such as --dag ask for."""
        self._printed.seek(0)
        return self._printed.read()

    def interrupt(self) -> None:
        """Interrupt Snakemake alone, so that a submission under way can finish and give its job's id."""
        self._process.send_signal(signal.SIGINT)

    def kill(self) -> None:
        """End the whole group. Only the resource tracker outlasts SIGTERM, and it ends once it has tidied up."""
        self._process.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGTERM)
            while self._answer(_ENDING_SECONDS):
                pass
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.communicate()
        self._printed.close()


_kept: ContextVar[list[Snakemake] | None] = ContextVar("kept", default=None)  # it holds at most one


@contextmanager
def kept_warm() -> Iterator[None]:
    """Within this, local runs share one Snakemake and its workers. These keep the environment that they began with."""
    kept: list[Snakemake] = []
    token = _kept.set(kept)
    try:
        yield
    finally:
        _kept.reset(token)
        for snakemake in kept:
            snakemake.close()


@contextmanager
def launched(cores: int | None) -> Iterator[Snakemake]:
    """Yield a Snakemake for one run. `cores` is None unless the run is local, with no arguments for Snakemake."""
    kept = _kept.get()
    if kept is None or cores is None:
        with closing(Snakemake(cores)) as snakemake:
            yield snakemake
        return
    if kept and not kept[0].is_idle():
        kept.pop().close()
    snakemake = kept.pop() if kept else Snakemake(cores)
    try:
        yield snakemake
    finally:
        if snakemake.is_idle():
            kept.append(snakemake)
        else:
            snakemake.close()


def _listen(orders: SimpleQueue[Order]) -> None:
    """Pass on the parent's orders, and end the whole group when the parent is gone."""
    try:
        for line in sys.stdin:
            order = Order(*json.loads(line))
            if order.needs:
                POOL.prepare(Needs(*order.needs))
            orders.put(order)
    finally:
        os.killpg(0, signal.SIGTERM)
        os._exit(1)  # as Snakemake would first finish its jobs


def _interrupt(*_: object) -> None:
    """Raise `KeyboardInterrupt`, unless Snakemake is handling one already by cancelling its jobs."""
    if sys.exception() is None:
        raise KeyboardInterrupt


def _carry_out(order: Order) -> bool:
    """Run Snakemake as ordered, and return whether it succeeded."""
    from snakemake.cli import main

    os.environ.update(order.variables)
    os.chdir(order.folder)  # not --directory, which the SLURM plugin passes on without proper quoting
    with open(order.log, "w") as log:  # noqa: PTH123
        os.dup2(log.fileno(), 2)
    try:
        main(order.arguments)
    except SystemExit as end:
        return not end.code
    finally:
        sys.stdout.flush()
    return True


def _pass_over_cluster_executors() -> None:
    """Keep Snakemake from importing the installed executors, of which SLURM's is a third of its start-up."""
    from snakemake_interface_executor_plugins import _common

    _common.executor_plugin_module_prefix = "none is needed"


def _main(printed: int, cores: int | None) -> None:
    """Be the child: carry out one order after another. `printed` is the file for Snakemake's standard output."""
    from multiprocessing import resource_tracker

    gc.set_threshold(100_000)
    resource_tracker.ensure_running()  # while it can inherit the pipe for the answers, whose end then shows its own
    answers = os.dup(1)
    os.dup2(printed, 1)
    if cores is not None:
        from joblib import cpu_count

        POOL.prepare(Needs(cores or cpu_count()))
        _pass_over_cluster_executors()
    orders: SimpleQueue[Order] = SimpleQueue()
    threading.Thread(target=_listen, args=[orders], daemon=True).start()
    import snakemake.cli  # noqa: F401

    signal.signal(signal.SIGINT, _interrupt)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    while True:
        os.write(answers, b"0" if _carry_out(orders.get()) else b"1")


if __name__ == "__main__":
    try:
        _main(*json.loads(sys.argv[1]))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)  # without waiting for Snakemake's timers
