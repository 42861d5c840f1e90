"""What a group and a comparison add to a sweep, in CPU time on one thread: `python benchmarks/questions.py`."""

import time

from bench import KEEP, Keys, shard_tasks, subtraction
from nimsweep.pipeline.stages import shard

ROUNDS = 3
ALL_SETS = subtraction({"max": 28}, values="outcome", keep=KEEP)
TRIPLES = subtraction({"size": 3, "max": 200})
STATISTICS = {"mean": {"pure": "outcome_preperiod == 0"}, "max": {"longest": "outcome_period"}}
SWEEPS = {
    "all sets to 28, outcomes, with `keep`": ALL_SETS,
    "and a group by size and largest move": ALL_SETS | {"groups": {"g": {"by": ["size", "max_move"], **STATISTICS}}},
    "and a group with a mean of fractions": ALL_SETS | {"groups": {"g": {"by": ["size"], "mean": ["p_density"]}}},
    "triples to 200, wall": TRIPLES,
    "triples to 200, sink": TRIPLES | {"rule": "sink"},
    "the one compared with the other": TRIPLES | {"compare": {"sink": {"rule": "sink"}}},
}


def seconds(keys: Keys) -> float:
    sweep, variant, tasks = shard_tasks(keys)
    began = time.thread_time()
    for task in tasks:
        shard.compute(sweep, variant, task)
    return time.thread_time() - began


if __name__ == "__main__":
    rounds = [[seconds(keys) for keys in SWEEPS.values()] for _ in range(ROUNDS)]
    for title, times in zip(SWEEPS, zip(*rounds)):
        print(f"| {title} | {min(times):.2f} s |")
