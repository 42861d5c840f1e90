"""What a group and a comparison add to a sweep, in CPU time on one thread: `python benchmarks/questions.py`.

With the word `statistics` it times medians, quantiles and distinct counts.
"""

import sys
import time

from bench import KEEP, Keys, shard_tasks, subtraction
from nimsweep.pipeline.reduce.reduction import Accumulator
from nimsweep.pipeline.stages import shard

ROUNDS = 3
SHORT_ROUNDS = 10
ALL_SETS = subtraction({"max": 28}, values="outcome", keep=KEEP)
FEWER_SETS = ALL_SETS | {"sets": {"max": 24}}
TRIPLES = subtraction({"size": 3, "max": 200})
STATISTICS = {"mean": {"pure": "outcome_preperiod == 0"}, "max": {"longest": "outcome_period"}}
QUANTILES = {"median": ["outcome_period"], "quantile": {"p99": ["outcome_period", 0.99]}}
DISTINCT = {"distinct": ["outcome_period"]}
SAMPLES = subtraction({"random": 10_000, "size": "k", "max": "n", "for": {"k": "4..6", "n": [80, 160]}}, keep=KEEP)
WORDS = subtraction({"max": 18}, terms="period", keep=KEEP)


def grouped(keys: Keys, by: list[str], statistics: Keys) -> Keys:
    return keys | {"groups": {"g": {"by": by, **statistics}}}


SWEEPS = {
    "all sets to 28, outcomes, with `keep`": ALL_SETS,
    "and a group by size and largest move": grouped(ALL_SETS, ["size", "max_move"], STATISTICS),
    "and a group with a mean of fractions": grouped(ALL_SETS, ["size"], {"mean": ["p_density"]}),
    "triples to 200, wall": TRIPLES,
    "triples to 200, sink": TRIPLES | {"rule": "sink"},
    "the one compared with the other": TRIPLES | {"compare": {"sink": {"rule": "sink"}}},
}
EXACT_STATISTICS = {
    "all sets to 24, outcomes, with `keep`": FEWER_SETS,
    "and the median and 99th percentile by size and largest move": grouped(FEWER_SETS, ["size", "max_move"], QUANTILES),
    "and the distinct periods by largest move": grouped(FEWER_SETS, ["max_move"], DISTINCT),
    "60,000 random sets, with `keep`": SAMPLES,
    "and the median and 99th percentile for each sample": grouped(SAMPLES, ["k", "n"], QUANTILES),
    "all sets to 18, with `terms: period` and `keep`": WORDS,
    "and a group that only reads each word": grouped(WORDS, ["max_move"], {"max": {"longest": "len(sequence)"}}),
    "and the distinct words by largest move": grouped(WORDS, ["max_move"], {"distinct": ["sequence"]}),
}


def seconds(keys: Keys) -> float:
    sweep, variant, tasks = shard_tasks(keys)
    began = time.thread_time()
    reductions = Accumulator(sweep)
    for task in tasks:
        reductions.add(shard.compute(sweep, variant, task)[0])
    reductions.total()
    return time.thread_time() - began


if __name__ == "__main__":
    sweeps, count = (EXACT_STATISTICS, SHORT_ROUNDS) if "statistics" in sys.argv else (SWEEPS, ROUNDS)
    rounds = [[seconds(keys) for keys in sweeps.values()] for _ in range(count)]
    for title, times in zip(sweeps, zip(*rounds)):
        print(f"| {title} | {min(times):.3f} s |")
