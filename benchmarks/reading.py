"""A million sets from a file, beside `csv.reader` on the same file: `python benchmarks/reading.py`."""

import csv
import random
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from nimsweep.sources import forms

ROWS, ROUNDS = 10**6, 3
LAYOUTS: dict[str, tuple[str, Callable[[int, list[int]], str]]] = {
    "`2,5,7`": ("", lambda row, moves: ",".join(map(str, moves))),
    '`1,"{2, 5, 7}"` under a header': ("id,moves\n", lambda row, moves: f'{row},"{set(moves)}"'),
    "`1. 2 5 7`": ("", lambda row, moves: f"{row}. " + " ".join(map(str, moves))),
}


def by_csv(path: Path) -> None:
    with path.open(newline="") as file:
        deque(csv.reader(file), maxlen=0)


def by_nimsweep(path: Path) -> None:
    assert forms.parse({"file": str(path)}).spans() == [range(ROWS)]


def seconds(read: Callable[[Path], None], path: Path) -> float:
    began = time.perf_counter()
    read(path)
    return time.perf_counter() - began


if __name__ == "__main__":
    draw = random.Random(1)
    sets = [draw.sample(range(1, 1000), 3) for _ in range(ROWS)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sets.csv")
        for title, (header, line) in LAYOUTS.items():
            path.write_text(header + "".join(f"{line(row, moves)}\n" for row, moves in enumerate(sets, 1)))
            rounds = [(seconds(by_csv, path), seconds(by_nimsweep, path)) for _ in range(ROUNDS)]
            theirs, ours = map(min, zip(*rounds))
            print(f"| {title} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.1f}× |")
