"""What `table` and `find` share, as both compute a sweep with no folder and no Snakemake: their workers."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from pickle import PicklingError
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

from nimsweep.inputs import limits, memory
from nimsweep.inputs.numbers import bounded
from nimsweep.study.sweep import Sweep

Task = TypeVar("Task")
Result = TypeVar("Result")
PROCESS_SECONDS = 3  # less work than this is done sooner than other processes start


def warn(lines: Iterable[object]) -> None:
    for line in lines:
        logging.getLogger("nimsweep").warning(str(line))


class Workers:
    """The threads or processes that compute one sweep. Only an engine with kernels gains from threads."""

    def __init__(self, sweep: Sweep, cores: int | str | None) -> None:
        self._sweep = sweep
        self._cores = bounded(cores or cpu_count(), 1, limits.CORES, "cores:")

    def count(self, seconds: float, bytes_each: int) -> int:
        """Return how many are worth starting for so much work, and fit in memory."""
        if not self._sweep.engine.compiled() and seconds < PROCESS_SECONDS:
            return 1
        return min(self._cores, max(1, memory.available() // (bytes_each + 1)))

    def map(
        self, work: Callable[[Task], Result], tasks: Callable[[], Iterable[Task]], count: int, in_threads: bool
    ) -> Generator[Result, None, None]:
        """Yield the result of each of `tasks()` in order, from `count` workers. Closing it drops the other tasks."""
        done = 0
        if count > 1:
            memory.let_workers_grow()
            backend = "threading" if in_threads else "loky"
            results: Any = Parallel(count, backend, return_as="generator", batch_size=1)(map(delayed(work), tasks()))
            try:
                for result in results:
                    yield result
                    done += 1
                return
            except (PicklingError, BrokenProcessPool):  # as with a function under functools.cache, sent by its name
                warn(["The game could not be run in other processes, so it gets one core."])
                self._cores = 1
            finally:
                with warnings.catch_warnings(action="ignore"):  # joblib's, that some results were not used
                    results.close()
        yield from map(work, islice(tasks(), done, None))
