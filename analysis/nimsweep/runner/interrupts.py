"""Make Ctrl-C end a process promptly, whatever it is doing."""

import _thread
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENT = threading.Event()


@contextmanager
def time_to_tidy_up() -> Iterator[None]:
    """Within this, each Ctrl-C only raises `KeyboardInterrupt`, and the process may take its time to end."""
    _PATIENT.set()
    try:
        yield
    finally:
        _PATIENT.clear()


def answer_interrupts(grace_seconds: float, last_words: str) -> None:
    """Have Ctrl-C end the process, after the main thread has had `grace_seconds` to tidy up and exit.

    Call it before any thread starts. A signal handler would not do: importing polars replaces it, and none runs while
    a kernel does.
    """

    def listen() -> None:
        signal.sigwait({signal.SIGINT})
        while _PATIENT.is_set():
            _thread.interrupt_main()
            signal.sigwait({signal.SIGINT})
        if grace_seconds:
            _thread.interrupt_main()
            time.sleep(grace_seconds)
        os.write(2, f"{last_words}\n".encode())
        os._exit(1)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    threading.Thread(target=listen, daemon=True).start()
