"""Time what the workflow adds to the mathematics, by the wall clock, on two cores, beside another installation.

python benchmarks/overhead.py OTHER [ROW ...]

OTHER is a clone in which `make setup` has been run. The rows are small, default, shards and tests.
"""

import argparse
import compileall
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import nimsweep

HERE = Path(__file__).parents[1]


class Timing(NamedTuple):
    work: str
    theirs: float
    ours: float


class Side(NamedTuple):
    clone: Path
    home: Path  # for its study, its results and its kernels

    def command(self, study: str, out: str) -> list[str]:
        return [str(self.clone / ".venv/bin/nimsweep"), "run", study, "--out", out, "--cores", "2"]

    def environment(self, cache: str = "small") -> dict[str, str]:
        """With the name of a new `cache`, no kernel is compiled at first."""
        return os.environ | {"NIMSWEEP_CACHE": str(self.home / cache)}

    def seconds(self, command: list[str], cache: str) -> float:
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, cwd=self.home, env=self.environment(cache))
        return time.perf_counter() - began

    def run(self, study: str, out: str, cache: str = "small") -> float:
        return self.seconds(self.command(study, out), cache)

    def save(self, sweep: Mapping[str, object]) -> str:
        (self.home / "study.yaml").write_text(json.dumps({"sweeps": {"s": sweep}}))
        return "study.yaml"


def triples(label: str) -> dict[str, object]:
    """With the four default figures, that makes five."""
    return {
        "game": "subtraction",
        "sets": {"size": 3, "max": 30},
        "checks": {"short": "period < 2 * max_move or moves[0] + moves[1] == moves[2]"},
        "figures": {"mine": {"x": "max_move", "y": "period", "xlabel": label}},
    }


def best(work: str, sides: list[Side], rounds: int, seconds: Callable[[Side, int], float]) -> Timing:
    """The sides take turns, so that a busy spell of the machine strikes both."""
    times = [[seconds(side, number) for side in sides] for number in range(rounds)]
    return Timing(work, *map(min, zip(*times)))


def compare_rows(sides: list[Side], out: str) -> None:
    theirs, ours = (nimsweep.Results(side.home / out) for side in sides)
    if not all(ours.table(sweep).equals(theirs.table(sweep)) for sweep in theirs.sweeps):
        sys.exit(f"{out}: the rows differ")


def from_save_to_figure(side: Side, rounds: int) -> float:
    figure = side.home / "small-0/figures/s/mine.png"
    command = [*side.command(side.save(triples("watched")), "small-0"), "--watch"]
    times = []
    with subprocess.Popen(
        command, cwd=side.home, env=side.environment(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watch:
        assert watch.stdout
        waits = (line for line in watch.stdout if line.startswith("Watching"))
        for number in range(rounds):
            next(waits)
            before = figure.stat().st_ino
            began = time.perf_counter()
            side.save(triples(f"saved {number}"))
            while figure.stat().st_ino == before:
                time.sleep(0.005)
            times.append(time.perf_counter() - began)
        next(waits)
        watch.send_signal(signal.SIGINT)
    return min(times)


def from_scratch(work: str, sides: list[Side], rounds: int, out: str, earlier: Mapping[str, object]) -> Timing:
    """Time the triples in new folders, after an `earlier` sweep has compiled whatever it does."""
    for side in sides:
        side.run(side.save(earlier), "compiling")
        side.save(triples("first"))
    return best(work, sides, rounds, lambda side, n: side.run("study.yaml", f"{out}-{n}"))


def small(sides: list[Side], rounds: int) -> Iterator[Timing]:
    """The triples alone compile nothing, and sets to 50 need kernels with wider lanes than theirs."""
    wider = {"game": "subtraction", "sets": {"size": 3, "max": 50}}
    alike = {"game": "subtraction", "sets": {"size": "3..4", "max": 30}}
    yield from_scratch("triples to 30, with a check and five figures", sides, rounds, "small", triples("first"))
    yield from_scratch("the same once other kernels are compiled", sides, rounds, "others", wider)
    yield from_scratch("the same once its own are compiled", sides, rounds, "own", alike)
    compare_rows(sides, "small-0")
    yield best("the same with nothing to do", sides, rounds, lambda side, n: side.run("study.yaml", "small-0"))
    edit = best(
        "the same after one label is changed",
        sides,
        rounds,
        lambda side, n: side.run(side.save(triples(f"label {n}")), "small-0"),
    )
    yield edit
    yield Timing(
        "the same under `--watch`, from the save to the new figure", edit.theirs, from_save_to_figure(sides[1], rounds)
    )


def default(sides: list[Side], rounds: int) -> Iterator[Timing]:
    """The first round compiles, and the others find its kernels."""
    yield best(
        "the default study, with no kernels compiled", sides, 1, lambda side, n: side.run("default", "first", "kernels")
    )
    yield best(
        "the default study, with kernels compiled",
        sides,
        rounds,
        lambda side, n: side.run("default", f"default-{n}", "kernels"),
    )
    compare_rows(sides, "first")


def shards(sides: list[Side], rounds: int, count: int = 2000) -> Iterator[Timing]:
    """Ranks that do not adjoin are never in one shard."""
    sweep: dict[str, object] = {"game": "subtraction", "sets": {"size": 1, "max_move": list(range(1, 2 * count, 2))}}
    yield best(
        f"{count:,} shards with next to nothing to compute",
        sides,
        1,
        lambda side, n: side.run(side.save(sweep), "shards"),
    )
    compare_rows(sides, "shards")


def tests(sides: list[Side], rounds: int) -> Iterator[Timing]:
    yield best(
        "`make test`, with no kernels compiled",
        sides,
        1,
        lambda side, n: side.seconds(["make", "-C", str(side.clone), "test"], "tests"),
    )


ROWS: dict[str, Callable[[list[Side], int], Iterator[Timing]]] = {
    row.__name__: row for row in (small, default, shards, tests)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path)
    parser.add_argument("rows", nargs="*", default=list(ROWS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--shards", type=int, default=2000, help="release 1.1 takes about a second for each")
    args = parser.parse_args()
    rows = ROWS | {"shards": partial(shards, count=args.shards)}
    with tempfile.TemporaryDirectory() as theirs, tempfile.TemporaryDirectory() as ours:
        sides = [Side(args.other.absolute(), Path(theirs)), Side(HERE.absolute(), Path(ours))]
        for side in sides:  # as an installation is, whatever the environment says
            compileall.compile_dir(side.clone / "analysis", quiet=1)
        print("| work | other, s | this, s | share |\n|---|--:|--:|--:|")
        for row in args.rows:
            for work, other, this in rows[row](sides, args.rounds):
                print(f"| {work} | {other:.1f} | {this:.2f} | {this / other:.2f} |", flush=True)


if __name__ == "__main__":
    main()
