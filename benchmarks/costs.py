"""Measure the figures of engines/subtraction/finite_costs.py on this machine: `python benchmarks/costs.py`."""

import random
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from nimsweep.batch import Lists
from nimsweep.engines.subtraction import finite_costs, finite_sets
from nimsweep.kernels.records import Rules

SECONDS, MOST_SETS, BUDGET = 0.1, 10_000, 10**8
rng = random.Random(1)


def any_set(size: int, largest: int) -> list[int]:
    """Draw any but a symmetric one."""
    lower = sorted(rng.sample(range(1, largest), min(size, largest * 3 // 4) - 1))
    if size > 2 and lower == [largest - move for move in reversed(lower)]:
        return any_set(size, largest)
    return [*lower, largest]


def symmetric_set(size: int, largest: int) -> list[int]:
    lower = rng.sample(range(1, (largest + 1) // 2), size // 2)
    return sorted([*lower, *(largest - move for move in lower), largest])


def timed(draw: Callable[[], list[int]], nim: bool) -> tuple[float, float]:
    """Return the mean seconds and heaps of a set, from ever larger batches until one takes long enough."""
    count, rules = finite_sets.FEW_SETS, Rules(nim, sink=False, misere=False)
    while True:
        sets = Lists.of(sorted((draw() for _ in range(count)), key=lambda moves: moves[::-1]))
        finite_sets.prove(sets, rules, BUDGET)  # compiles
        began = time.thread_time()
        found = finite_sets.prove(sets, rules, BUDGET)
        seconds = time.thread_time() - began
        if seconds > SECONDS or count > MOST_SETS:
            return seconds / count, float(np.mean(found.outcome_period + found.outcome_preperiod))
        count *= 4


def main() -> None:
    for name, nim in (("NIM", True), ("OUTCOME", False)):
        print(f"{name} = (")
        for size in finite_costs.SIZES:
            times = (timed(partial(any_set, size, largest), nim)[0] for largest in finite_costs.LARGEST_MOVES)
            print(f"    {tuple(float(f'{1e6 * seconds:.2g}') for seconds in times)},", flush=True)
        print(")")
    for size, largest in ((3, 101), (3, 301), (3, 1001), (5, 41), (5, 61), (5, 71), (7, 61)):
        draw = partial(symmetric_set, size, largest)
        (outcomes, heaps), (values, _) = timed(draw, nim=False), timed(draw, nim=True)
        print(
            f"symmetric, {size} moves to {largest}: {heaps:,.0f} heaps; ns a heap: {1e9 * outcomes / heaps:.2g} for "
            f"outcomes, and {1e9 * (values - outcomes) / heaps / size:.2g} a move more for values"
        )


if __name__ == "__main__":
    main()
