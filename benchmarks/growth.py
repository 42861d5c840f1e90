"""Show how time and memory grow: each sweep at one size, and at ten times that size.

    python benchmarks/growth.py [ROW ...]

Each row is from a process of its own, which plans, computes, merges and publishes on one thread, without Snakemake.
The time is CPU time, after a small sweep has loaded the kernels; the memory is the peak of the whole process.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from nimsweep.inputs import InputError
from nimsweep.pipeline.stages import merge, shard
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.publish import stage
from nimsweep.runner import planning

Keys = dict[str, Any]


class Case(NamedTuple):
    title: str
    keys: Callable[[int], Keys]
    sizes: tuple[int, int, int]  # one to load the kernels, and the two to measure
    only_plan: bool = False


def subtraction(sets: Keys, **keys: Any) -> Keys:
    return {"game": "subtraction", "sets": sets, **keys}


def outcomes(largest: int, **keys: Any) -> Keys:
    return subtraction({"max": largest}, values="outcome", **keys)


def runs(longest: int, **keys: Any) -> Keys:
    return subtraction({"family": "1..n", "for": {"n": f"1..{longest}"}}, **keys)


def welter(squares: int, **keys: Any) -> Keys:
    return {"game": "welter", "measure": "value", "positions": {"size": 8, "max": squares - 1}, **keys}


def vectors(sets: Any, side: int, **keys: Any) -> Keys:
    return {"game": "vector-subtraction", "sets": sets, "board": side, **keys}


CASES = {
    "terms": Case(
        "pairs to 60, with n terms", lambda n: subtraction({"size": 2, "max": 60}, terms=n), (100, 10**4, 10**5)
    ),
    "all-but": Case("all but {n}", lambda n: subtraction({"all_but": [[n]]}), (200, 10**5, 10**6)),
    "no-keep": Case("all sets to n, outcomes (16 times the sets)", outcomes, (12, 17, 21)),
    "keep": Case(
        "the same, and `keep` matches all", lambda n: outcomes(n, keep={"where": "outcome_period > 0"}), (12, 17, 21)
    ),
    "far-coin": Case(
        "silver dollar, normal play, steps {1,2}, a coin fixed on n",
        lambda n: {"game": "silver-dollar", "sets": [[1, 2]], "fixed": [[n]]},
        (20, 20_000, 200_000),
    ),
    "family": Case("planning the family `1..k`, k to n", runs, (100, 10**5, 10**6), only_plan=True),
    "family-keep": Case(
        "the same, with `keep`", lambda n: runs(n, keep={"top": 1, "by": "period"}), (100, 10**5, 10**6), only_plan=True
    ),
    "welter": Case("Welter values, 8 coins on n squares (10 times the rows)", welter, (12, 19, 24)),
    "welter-keep": Case(
        "the same, keeping the P-positions (11 times)", lambda n: welter(n, keep={"where": "value == 0"}), (12, 24, 31)
    ),
    "vectors": Case(
        "all sets of three vectors within 0..4, outcomes on side n (10 times the cells)",
        lambda n: vectors({"size": 3, "max": 4}, n, values="outcome"),
        (20, 300, 949),
    ),
    "long-board": Case(
        "{(1,2), (3,4), (4,6)}, nim values on side n (10 times the cells)",
        lambda n: vectors(["(1,2), (3,4), (4,6)"], n),
        (20, 31_623, 100_000),
    ),
    "wythoff": Case(
        "Wythoff's game, largest value on side n (10 times the cells)",
        lambda n: {"game": "wythoff", "board": n},
        (20, 800, 2530),
    ),
}


def run(case: Case, size: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        study = planning.load_study({"sweeps": {"s": case.keys(size)}})
        plan = planning.request(study, out, 1, False, None).plan().plan
        if case.only_plan:
            return
        for job in sorted(plan.jobs.values(), key=lambda job: job.stage != "shard"):
            with Draft(Folder(Path(out))) as draft:
                if job.stage == "shard":
                    draft.stamp(job.stamp, shard.run(draft, study.sweeps["s"], job, 1, lambda ranks: None))
                elif job.stage == "merge":
                    merge.run(draft, study.sweeps["s"], job.shards)
                elif job.stage == "publish":
                    stage.run(draft, study.sweeps["s"], None)
                draft.commit()


def measure(name: str) -> str:
    case, cells = CASES[name], []
    for size in case.sizes:
        began, note = time.process_time(), ""
        try:
            run(case, size)
        except InputError:
            note = ", refused"
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (10**6 if sys.platform == "darwin" else 10**3)
        cells.append(f"{size:,} | {time.process_time() - began:.2f}{note} | {peak:.0f}")
    return f"| {case.title} | {' | '.join(cells[1:])} |"


def main() -> None:
    os.environ.update(POLARS_MAX_THREADS="1", OPENBLAS_NUM_THREADS="1", MPLBACKEND="agg")
    print("| sweep | n | s | MB | n | s | MB |\n|---|--:|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for line in pool.map(measure, sys.argv[1:] or CASES):
            print(line, flush=True)


if __name__ == "__main__":
    main()
