"""Time nimsweep beside plain C, in one run, and check that both find the same.

    make bench [ROWS="triples quadruples --rounds 5"]

The two sides take turns, and each is credited with its best round. The C is built with -march=$MARCH, or native.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

import nimsweep
from nimsweep.batch import Batch
from nimsweep.engines.octal.octal_search import moves_of
from nimsweep.games import plugins, registry
from nimsweep.games.octal import Octal
from nimsweep.kernels.octal.octal_values import OctalValues
from nimsweep.pipeline.reduce.reduction import Accumulator
from nimsweep.pipeline.stages import shard
from nimsweep.pipeline.store.frames import to_frame
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.sweep import Sweep

Totals = dict[str, int]
Keys = dict[str, Any]
GAMES = registry.with_plugins(plugins.load_all(["one-pass", "grundy", Path(__file__).with_name("own_games.py")]))


def period_totals(table: Batch | pl.DataFrame, keys: Keys) -> Totals:
    prefix = "outcome_" if keys.get("values") == "outcome" else ""
    period, preperiod = (np.asarray(table[prefix + name]) for name in ("period", "preperiod"))
    return {"sets": len(period), "period_sum": period.sum(), "preperiod_sum": preperiod.sum(), "longest": period.max()}


def shard_tasks(keys: Keys) -> tuple[Sweep, Keys, list[list[range]]]:
    sweep = parse_sweep("bench", keys, games=GAMES)
    (ranks,) = sweep.measure.ranked().spans()
    return sweep, sweep.measure.variants()[0], list(shard.tasks(sweep, ranks))


def computed(keys: Keys) -> tuple[float, Totals]:
    """The calls that a shard makes, from ranks to every numeric column."""
    sweep, variant, tasks = shard_tasks(keys)
    seconds, parts = 0.0, []
    for ranks in (ranks for task in tasks for ranks in task):
        began = time.thread_time()
        batch = sweep.compute(variant, ranks)
        seconds += time.thread_time() - began
        if keys.get("measure") == "density":
            last = batch.rows()[-1]
            return seconds, {name: last[name] for name in ("p_count", "max_value") if last.get(name) is not None}
        parts.append(period_totals(batch, keys))
    return seconds, {name: (max if name == "longest" else sum)(part[name] for part in parts) for name in parts[0]}


def reduced(keys: Keys) -> tuple[float, Totals]:
    """The same, and then the summary, the records and `keep`."""
    sweep, variant, tasks = shard_tasks(keys)
    began, reductions = time.thread_time(), Accumulator(sweep)
    for task in tasks:
        reductions.add(shard.compute(sweep, variant, task)[0])
    total = reductions.total()
    seconds = time.thread_time() - began
    kept = {"sets": total.rows, "longest": int(total.candidates["outcome_period"].max())}
    return seconds, computed(keys)[1] | kept  # the sums cannot be had from what is kept


def kept_positions(keys: Keys) -> tuple[float, Totals]:
    """The calls that a shard makes, to the kept rows with all their columns."""
    sweep, variant, tasks = shard_tasks(keys)
    began = time.thread_time()
    done = [shard.compute(sweep, variant, task) for task in tasks]
    kept = to_frame(Batch.join([batch for _, batches in done for batch in batches]), sweep.schema)
    seconds = time.thread_time() - began
    values = np.concatenate([sweep.compute(variant, ranks)["value"] for task in tasks for ranks in task])
    positions = sum(reduction.rows for reduction, _ in done)
    return seconds, {"positions": positions, "p_count": len(kept), "value_sum": int(values.sum())}


def octal_values(keys: Keys) -> tuple[float, Totals]:
    """Every heap, as the C does. A sweep would stop as soon as it had proved the period."""
    began = time.thread_time()
    values = OctalValues(moves_of(Octal(code=keys["code"])), keys["heaps"]).extend(keys["heaps"])
    totals = {"value_sum": int(values.sum()), "p_count": int((values == 0).sum()), "max_value": int(values.max())}
    return time.thread_time() - began, totals


def own_periods(keys: Keys) -> tuple[float, Totals]:
    seconds, totals = computed(keys)
    return seconds, {"games": totals["sets"], "total": totals["period_sum"]}


def own_values(keys: Keys) -> tuple[float, Totals]:
    """The values from which a shard would count."""
    sweep, variant, _ = shard_tasks(keys)
    inputs = sweep.measure.ranked().take(range(1))
    sweep.measure.name_inputs(inputs)
    began = time.thread_time()
    (values,) = sweep.engine.blocks(inputs, variant, keys["heaps"])
    return time.thread_time() - began, {"total": int(values.sum()), "p_count": int((values == 0).sum())}


def own_board(keys: Keys) -> tuple[float, Totals]:
    """The table from which a shard would count."""
    sweep, variant, _ = shard_tasks(keys)
    inputs = sweep.measure.ranked().take(range(1))
    began = time.thread_time()
    values = sweep.engine.board(inputs, variant, keys["board"])
    return time.thread_time() - began, {"total": int(values.sum()), "p_count": int((values == 0).sum())}


def own_p_count(keys: Keys) -> tuple[float, Totals]:
    seconds, totals = computed(keys)
    return seconds, {"p_count": totals["p_count"]}


def board_p_counts(keys: Keys) -> tuple[float, Totals]:
    """The calls that a shard makes, for one side of each game."""
    sweep, variant, tasks = shard_tasks(keys)
    began = time.thread_time()
    batches = [sweep.compute(variant, ranks) for task in tasks for ranks in task]
    seconds = time.thread_time() - began
    p_counts = Batch.join(batches)["p_count"]
    return seconds, {"games": len(p_counts), "p_count": int(p_counts.sum())}


def table_of_values(keys: Keys) -> tuple[float, Totals]:
    """The table from which a shard or a figure would read."""
    sweep, variant, _ = shard_tasks(keys)
    inputs = sweep.measure.ranked().take(range(1))
    began = time.thread_time()
    values = sweep.engine.board(inputs, variant, keys["board"])
    return time.thread_time() - began, {"total": int(values.sum()), "p_count": int((values == 0).sum())}


def whole_run(keys: Keys) -> tuple[float, Totals]:
    """`nimsweep run` on two cores, by the wall clock."""
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.yaml")
        study.write_text(json.dumps({"sweeps": {"bench": keys}}))
        command = [
            sys.executable,
            "-m",
            "nimsweep",
            "run",
            str(study),
            "--out",
            f"{folder}/out",
            "--cores",
            "2",
        ]
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - began
        return seconds, period_totals(pl.read_parquet(f"{folder}/out/tables/bench.parquet"), keys)


class Work(NamedTuple):
    title: str
    baseline: str  # the C program and its arguments
    keys: Keys
    ours: Callable[[Keys], tuple[float, Totals]] = computed
    only_proved: bool = False  # for sets of which many would keep the C going until its memory ends


def subtraction(sets: Keys, **keys: Any) -> Keys:
    return {"game": "subtraction", "sets": sets, **keys}


def listed(title: str, sets: Keys) -> Work:
    """The C reads these sets from a list."""
    return Work(title, "baseline list nim", subtraction(sets))


def octal(code: str, power: int) -> Work:
    return Work(
        f"octal {code}, 2^{power} heaps", f"octal {code} {2**power}", {"code": code, "heaps": 2**power}, octal_values
    )


def as_list(keys: Keys) -> str:
    ranked = parse_sweep("bench", keys).measure.ranked()
    sets = (moves for ranks in ranked.spans() for moves in ranked.take(ranks)["moves"].tolist())
    return "".join(f"{' '.join(map(str, moves))} 0\n" for moves in sets)


def without_unproved(work: Work) -> Work:
    proved = nimsweep.table(**work.keys).filter("proved")
    return work._replace(keys=work.keys | {"sets": proved["moves"].to_list()})


KEEP = {"top": 3, "by": ["outcome_period", "outcome_preperiod"], "per": "max_move"}
WORK = {
    "triples": Work("triples to 200, nim", "baseline sets 3 1 200 nim", subtraction({"size": 3, "max": 200})),
    "quadruples": Work("four moves to 64, nim", "baseline sets 4 1 64 nim", subtraction({"size": 4, "max": 64})),
    "all-nim": Work("all sets to 22, nim", "baseline sets 0 1 22 nim", subtraction({"max": 22})),
    "all-outcome": Work(
        "all sets to 24, outcomes", "baseline sets 0 1 24 outcome", subtraction({"max": 24}, values="outcome")
    ),
    "keep": Work(
        "all sets to 24, outcomes, with `keep`",
        "baseline sets 0 1 24 outcome",
        subtraction({"max": 24}, values="outcome", keep=KEEP),
        reduced,
    ),
    "symmetric": Work(
        "symmetric five-move sets, 56 to 64",
        "baseline symmetric5 56 64 outcome",
        subtraction({"size": 5, "max_move": "56..64", "symmetric": True}, values="outcome"),
    ),
    "random-triples": listed("20,000 random triples to 4096", {"random": 20_000, "size": 3, "max": 4096, "seed": 1}),
    "triples-1000": Work(
        "triples with largest move 1000", "baseline sets 3 1000 1000 nim", subtraction({"size": 3, "max_move": 1000})
    ),
    "random-4": listed(
        "100,000 random sets of four moves to 128", {"random": 100_000, "size": 4, "max": 128, "seed": 1}
    ),
    "random-8": listed(
        "100,000 random sets of eight moves to 64", {"random": 100_000, "size": 8, "max": 64, "seed": 1}
    ),
    "random-40": Work(
        "random sets of 40 moves to 4096: those of 100 that are proved within 10^7 heaps",
        "baseline list nim",
        subtraction({"random": 100, "size": 40, "max": 4096, "seed": 1}, max_heaps=10**7),
        only_proved=True,
    ),
    "additive": listed(
        "{a, b, a+b} for a in 1..150, b in 151..300", {"family": "a, b, a+b", "for": {"a": "1..150", "b": "151..300"}}
    ),
    "symmetric-wide": Work(
        "symmetric five-move sets, 70 to 72",
        "baseline symmetric5 70 72 outcome",
        subtraction({"size": 5, "max_move": "70..72", "symmetric": True}, values="outcome"),
    ),
    "squares-outcome": Work(
        "subtract-a-square, P-positions below 10^8",
        "baseline squares 100000000 outcome",
        subtraction({"named": "squares"}, measure="density", heaps=10**8, values="outcome"),
    ),
    "squares-nim": Work(
        "subtract-a-square, nim values below 10^6",
        "baseline squares 1000000 nim",
        subtraction({"named": "squares"}, measure="density", heaps=10**6),
    ),
    "welter-density": Work(
        "Welter, steps {3,4,7}, 6 coins on 48 squares",
        "coins density 6 48 3 4 7",
        {"game": "welter", "measure": "density", "sets": [[3, 4, 7]], "coins": 6, "squares": 48},
    ),
    "welter-periods": Work(
        "Welter periods, 1 or 2 coins fixed to 12, three steps to 14",
        "coins periods 12 14",
        {"game": "welter", "fixed": {"size": "1..2", "max": 12}, "sets": {"size": 3, "max": 14}},
    ),
    "welter-values": Work(
        "Welter values, 8 coins on 24 squares, keeping the P-positions",
        "coins values 8 24",
        {"game": "welter", "measure": "value", "positions": {"size": 8, "max": 23}, "keep": {"where": "value == 0"}},
        kept_positions,
    ),
    "0.16": octal("0.16", 22),
    "0.127": octal("0.127", 20),
    "0.6": octal("0.6", 19),
    "0.007": octal("0.007", 16),
    "0.06": octal("0.06", 16),
    "0.106": octal("0.106", 20),
    "vectors": Work(
        "outcomes of all sets of three vectors within 0..4, on 300 × 300",
        "variants vectors 4 300",
        {"game": "vector-subtraction", "sets": {"size": 3, "max": 4}, "board": 300, "values": "outcome"},
        board_p_counts,
    ),
    "wythoff": Work(
        "Wythoff's game, values on 800 × 800",
        "variants wythoff 800",
        {"game": "wythoff", "board": 800},
        table_of_values,
    ),
    "one-pass": Work(
        "plug-in: triples to 100 with one pass, proved",
        "variants pass 100",
        {"game": "one-pass", "sets": {"size": 3, "max": 100}},
        own_periods,
    ),
    "grundy": Work(
        "plug-in: Grundy's game, 50,000 heaps",
        "variants grundy 50000",
        {"game": "grundy", "measure": "density", "heaps": 50_000},
        own_values,
    ),
    "jump": Work(
        "plug-in: 5 coins on 56 squares that may pass one other",
        "variants jump 5 56",
        {"game": "jump", "measure": "density", "coins": 5, "squares": 56},
        own_p_count,
    ),
    "queen": Work(
        "plug-in: Wythoff's rules on 800 × 800", "variants wythoff 800", {"game": "queen", "board": 800}, own_board
    ),
    "whole-run": Work(
        "whole run on 2 cores, triples to 400",
        "baseline sets 3 1 400 nim",
        subtraction({"size": 3, "max": 400}),
        whole_run,
    ),
}


def in_c(command: str, folder: Path, given: str = "") -> tuple[float, Totals]:
    program, *arguments = command.split()
    if not (folder / program).exists():
        source = Path(__file__).with_name(f"{program}.c")
        processor = f"-march={os.environ.get('MARCH', 'native')}"
        subprocess.run([os.environ.get("CC", "cc"), "-O3", processor, source, "-o", folder / program], check=True)
    done = subprocess.run([folder / program, *arguments], input=given, check=True, capture_output=True, text=True)
    totals = json.loads(done.stdout)
    return totals.pop("cpu_seconds"), totals


def best_of(work: Work, rounds: int, build: Path) -> tuple[float, float]:
    """Return the best seconds of the C and of nimsweep, or stop if their totals differ."""
    work.ours(work.keys)  # compiles
    given = as_list(work.keys) if " list " in work.baseline else ""
    times = []
    for _ in range(rounds):
        (theirs, expected), (ours, found) = in_c(work.baseline, build, given), work.ours(work.keys)
        if found != {name: expected[name] for name in (found if "variants" in work.baseline else expected)}:
            sys.exit(f"{work.title}: nimsweep found {found}, but C found {expected}")
        times.append((theirs, ours))
    return min(theirs for theirs, _ in times), min(ours for _, ours in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", choices=[[], *WORK], metavar="ROW", help=", ".join(WORK))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print("| work | C, s | nimsweep, s | ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name in args.rows or WORK:
            work = without_unproved(WORK[name]) if WORK[name].only_proved else WORK[name]
            theirs, ours = best_of(work, args.rounds, Path(folder))
            print(
                f"| {work.title} | {theirs:.2f} | {ours:.3f} | {theirs / ours:.{1 if theirs > 2 * ours else 2}f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main()
