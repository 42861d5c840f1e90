"""The line in which a shard's log says how far it has come. The worker writes it, and the run reads it."""

import re
import threading
import time
from typing import NamedTuple

_LINE = re.compile(r"Ranks done: (\d+)(?:; heaps since then: (\d+))?(; compiling)?")


class ShardState(NamedTuple):
    ranks: int = 0
    heaps: int = 0  # of long sequences whose rows are not yet done
    compiling: bool = False

    def line(self) -> str:
        heaps = f"; heaps since then: {self.heaps}" if self.heaps else ""
        return f"Ranks done: {self.ranks}{heaps}{'; compiling' if self.compiling else ''}"

    @staticmethod
    def read(line: str) -> "ShardState":
        if found := _LINE.fullmatch(line):
            return ShardState(int(found[1]), int(found[2] or 0), bool(found[3]))
        return ShardState()


class ShardLog:
    """Prints a shard's state, ever more rarely, so that the log of a long job stays short. Any thread may call it."""

    def __init__(self) -> None:
        self._state = ShardState()
        self._lock = threading.Lock()
        self._began = self._told = time.monotonic()

    def _tell(self, at_once: bool = False) -> None:
        now = time.monotonic()
        if at_once or now > self._told + max(0.5, (now - self._began) / 100):
            print(self._state.line(), flush=True)
            self._told = now

    def ranks_done(self, ranks: int) -> None:
        with self._lock:
            self._state = self._state._replace(ranks=ranks, heaps=0)
            self._tell()

    def more_heaps(self, heaps: int) -> None:
        with self._lock:
            self._state = self._state._replace(heaps=self._state.heaps + heaps)
            self._tell()

    def compiling(self, compiling: bool) -> None:
        with self._lock:
            self._state = self._state._replace(compiling=compiling)
            self._tell(at_once=True)
