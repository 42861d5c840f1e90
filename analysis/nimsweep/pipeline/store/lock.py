"""One run at a time in a results folder."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from nimsweep.inputs import InputError
from nimsweep.pipeline.store.folder import STATE, Folder


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """Hold the folder's lock, or raise `InputError`. The system lets go of it when the process ends in any way."""
    with ExitStack() as stack:
        try:
            (folder / STATE).mkdir(parents=True, exist_ok=True)
            file = stack.enter_context((folder / STATE / "lock").open("a"))
        except PermissionError as error:
            raise InputError(f"cannot write to {folder.root}: {error.strerror}; choose another --out") from None
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            stack.callback(fcntl.flock, file, fcntl.LOCK_UN)  # closing is not enough if the process has forked
        except BlockingIOError:
            raise InputError(f"another run is using {folder.root}; wait for it, or choose another --out") from None
        except OSError:
            logging.getLogger("nimsweep").warning(f"{folder.root} is on a disk without locks; start no other run there")
        yield
