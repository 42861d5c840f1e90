"""Time whole calls of `nimsweep.table` and `nimsweep.values` beside plain C: `python benchmarks/calls.py [PART]`.

The parts are `families`, and `octal`: a seeded sample of three-digit games with no period proved in HEAPS heaps.
"""

import random
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np

import nimsweep
from bench import Keys, Totals, Work, best_of, computed, period_totals, subtraction

HEAPS, GAMES, ROUNDS = 2**16, 24, 3
FAMILIES = {
    "a, b, a+b": {"a": "1..150", "b": "151..300"},
    "1, b, c": {"b": "2..300", "c": "301..600"},
    "a, 2*a+1, c": {"a": "1..100", "c": "202..1000"},
    "1..k, c": {"k": "1..30", "c": "31..1000"},
    "a, b": {"a": "1..300", "b": "301..600"},
}


def table(keys: Keys) -> tuple[float, Totals]:
    began = time.process_time()
    rows = nimsweep.table(**keys, cores=1)
    return time.process_time() - began, period_totals(rows, keys)


def values(keys: Keys) -> tuple[float, Totals]:
    began = time.process_time()
    listed = nimsweep.values(game="octal", **keys)
    seconds, found = time.process_time() - began, np.array(listed)
    return seconds, {"value_sum": found.sum(), "p_count": (found == 0).sum(), "max_value": found.max()}


def families(build: Path) -> None:
    print("| family | for | C, s | `table`, s | ratio | share outside the shard's work |\n|---|---|--:|--:|--:|--:|")
    for family, ranges in FAMILIES.items():
        keys = subtraction({"family": family, "for": ranges})
        theirs, ours = best_of(Work(family, "baseline list nim", keys, table), ROUNDS, build)
        rest = 1 - min(computed(keys)[0] for _ in range(ROUNDS)) / ours
        where = ", ".join(f"{name} in {span}" for name, span in ranges.items())
        print(f"| {{{family}}} | {where} | {theirs:.2f} | {ours:.3f} | {theirs / ours:.1f}× | {rest:.0%} |", flush=True)


def sample_of_open_games() -> list[str]:
    """Draw one code for each of some standard forms, but none with values that are too large for the C."""
    census = nimsweep.table(game="octal", codes={"digits": 3, "leading": [0, 4]}, max_heaps=HEAPS)
    codes = census.filter(proved=False).unique("standard_form", keep="first", maintain_order=True)["code"].to_list()
    random.Random(1).shuffle(codes)
    fitting = (code for code in codes if max(nimsweep.values(game="octal", code=code, heaps=HEAPS)) < 4096)
    return list(islice(fitting, GAMES))


def octal(build: Path) -> None:
    games = [("0.106", 2**20), *((code, HEAPS) for code in sample_of_open_games())]
    print("| code | heaps | C, s | `values`, s | ratio |\n|---|--:|--:|--:|--:|")
    ratios = []
    for code, heaps in games:
        theirs, ours = best_of(Work(code, f"octal {code} {heaps}", {"code": code, "heaps": heaps}, values), 2, build)
        ratios.append(theirs / ours)
        print(f"| {code} | {heaps:,} | {theirs:.2f} | {ours:.3f} | {ratios[-1]:.1f}× |", flush=True)
    sample = ratios[1:]
    print(f"\n{GAMES} games: lowest {min(sample):.1f}×, median {statistics.median(sample):.1f}×")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or ("families", "octal"):
            {"families": families, "octal": octal}[part](Path(folder))
