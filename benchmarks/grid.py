"""Look for sweeps on which nimsweep's lead over plain C is small: `python benchmarks/grid.py [SEED]`.

Each cell of the grid is a source, a size and a largest move, with a rule and a play drawn by the seed. A run of ranks
from it is timed on both sides, and their totals are compared. The last column is the cost model's time over the
measured one. Sets that are not proved within MAX_HEAPS are left out on both sides, and so is a cell that is too quick
to time.
"""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from math import comb
from pathlib import Path

import numpy as np

from bench import Keys, in_c, period_totals, subtraction
from nimsweep.batch import Array, Batch
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.sweep import Sweep

SIZES, LARGEST_MOVES = (2, 3, 5, 8, 16, 40), (20, 64, 200, 1000, 4096)
SECONDS, MOST_SETS = 0.02, 50_000  # of nimsweep's side in each cell
SHORTEST_C_SECONDS, MAX_HEAPS = 0.005, 10**7


def sources() -> Iterator[Keys]:
    for size, largest in product(SIZES, LARGEST_MOVES):
        if size < largest:
            yield {"random": min(MOST_SETS, comb(largest, size)), "size": size, "max": largest}
            if comb(largest, size) < 2**60:
                yield {"size": size, "max_move": f"{largest - largest // 4}..{largest}"}
    for largest in (30, 60, 90):
        yield {"size": 5, "max_move": f"{largest - 9}..{largest}", "symmetric": True}
    for family, largest in product(("1, b, c", "2, 3, b, c", "b, c, b+c", "1..8, b, c", "b, 2*b+1, c"), (200, 2000)):
        yield {"family": family, "for": {"b": f"10..{largest // 4}", "c": f"{largest // 2}..{largest}"}}


def timed(sweep: Sweep, ranks: range, chosen: Array | None = None) -> tuple[float, Batch]:
    began = time.thread_time()
    inputs = sweep.measure.ranked().take(ranks)
    rows = sweep.engine.compute(inputs if chosen is None else inputs.take(chosen), sweep.measure.variants()[0])
    return time.thread_time() - began, rows


def cell(keys: Keys, build: Path) -> tuple[float, str]:
    sweep = parse_sweep("grid", keys)
    span = max(sweep.measure.ranked().spans(), key=len)
    for count in (min(len(span), 16 * 2**power) for power in range(13)):
        ranks = span[(len(span) - count) * 5 // 8 :][:count]
        timed(sweep, ranks)  # compiles
        ours, rows = timed(sweep, ranks)
        if ours > SECONDS or count == len(span):
            break
    chosen = None if rows["proved"].all() else np.flatnonzero(rows["proved"])
    if not rows["proved"].any():
        return float("inf"), "none proved | | | "
    (ours, rows), (again, _) = timed(sweep, ranks, chosen), timed(sweep, ranks, chosen)
    given = "".join(f"{' '.join(map(str, moves))} 0\n" for moves in rows["moves"].tolist())
    theirs, expected = in_c(f"rules {keys['rule']} {keys['play']} {keys['values']}", build, given)
    if expected != period_totals(rows, keys):
        sys.exit(f"{keys}: nimsweep found {period_totals(rows, keys)}, but C found {expected}")
    if theirs < SHORTEST_C_SECONDS:
        return float("inf"), "too few | | | "
    ours, model = min(ours, again), sweep.engine.cost(rows).sum()
    return theirs / ours, f"{rows.size:,} | {1e6 * ours / rows.size:.3g} | {theirs / ours:.1f}× | {model / ours:.2g}"


def main(seed: str = "1") -> None:
    rng, ratios = random.Random(seed), []
    print("| sets | values | rule | play | count | µs a set | ratio | model |\n|---|---|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as build:
        for sets, values in product(sources(), ("nim", "outcome")):
            rule, play = rng.choice(["wall", "sink"]), rng.choice(["normal", "misere"])
            ratio, figures = cell(
                subtraction(sets, values=values, rule=rule, play=play, max_heaps=MAX_HEAPS), Path(build)
            )
            print(f"| {sets} | {values} | {rule} | {play} | {figures} |", flush=True)
            ratios.append(ratio)
    ratios = sorted(ratio for ratio in ratios if ratio < float("inf"))
    lowest, median, best = ratios[0], ratios[len(ratios) // 2], ratios[-1]
    print(f"\n{len(ratios)} cells: lowest {lowest:.1f}×, median {median:.1f}×, best {best:.1f}×")


if __name__ == "__main__":
    main(*sys.argv[1:])
