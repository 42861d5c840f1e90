"""Snakemake in a process group of its own, which cannot outlive the run that started it.

The child imports Snakemake while the parent plans, and then reads its arguments from a pipe. When that pipe
closes, the parent is gone, and the child ends the whole group.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path


class Snakemake:
    def __init__(self) -> None:
        self._printed = tempfile.TemporaryFile("w+")  # noqa: SIM115 (closed by `close`)
        command = [sys.executable, "-P", "-m", __name__]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=self._printed, process_group=0)

    def start(self, arguments: list[str], variables: dict[str, str], folder: Path, log: str) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps([arguments, variables, str(folder.absolute()), log]).encode() + b"\n")
        self._process.stdin.flush()

    def wait(self, seconds: float) -> int | None:
        """Return the exit status, or None if it still runs."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def printed(self) -> str:
        """Return its standard output, which has what flags such as --dag ask for."""
        self._printed.seek(0)
        return self._printed.read()

    def interrupt(self) -> None:
        """Interrupt Snakemake alone, so that a submission under way can finish and give its job's id."""
        self._process.send_signal(signal.SIGINT)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.communicate()
        self._printed.close()


def _end_with_the_parent() -> None:
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def _interrupt(*_: object) -> None:
    """Snakemake cancels its jobs while it handles the interrupt, and a repeated one must not break into that."""
    if sys.exception() is None:
        raise KeyboardInterrupt


def _main() -> int:
    gc.set_threshold(100_000)
    from snakemake.cli import main

    if not (line := sys.stdin.readline()):
        return 1
    arguments, variables, folder, log = json.loads(line)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    signal.signal(signal.SIGINT, _interrupt)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    os.environ.update(variables)
    os.chdir(folder)  # not --directory, which the SLURM plugin passes on without proper quoting
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666), 2)
    try:
        main(arguments)
    except SystemExit as end:
        sys.stdout.flush()
        return 1 if end.code else 0
    return 0


if __name__ == "__main__":
    os._exit(_main())  # without waiting for Snakemake's timers
