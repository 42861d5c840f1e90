"""Write docs/records.md from the record and octal studies and `ward-large`: `python benchmarks/records.py [RESULTS]`.

Every holder is recomputed by baseline.c, and every period is compared with the published one where there is one.
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench import in_c
from nimsweep import Results
from nimsweep.games.octal import Octal
from nimsweep.games.periods import Period
from nimsweep.inputs.numbers import show
from nimsweep.runner.progress import duration

ROOT = Path(__file__).parents[1]
# The title, the values, the claim in the published table, and how far published searches went.
STUDIES = {
    "records-outcome": ("Outcomes, all sets", "outcome", "longest for its", 30),
    "records-nim": ("Nim values, all sets", "nim", "longest for its", 25),
    "records-symmetric": ("Outcomes, symmetric five-move sets", "outcome", "longest symmetric", 117),
}
HEAD = """# Records

For subtraction games, the longest period and preperiod for each largest move m, with
[the wall](mathematics.md#subtraction-games) and normal play, and
the first set in source order to reach each. Every set in these sweeps was proved, and every holder was
recomputed by `benchmarks/baseline.c`. `python benchmarks/records.py` writes this page from the results. Times are for
the machine in [performance](performance.md).

The last column compares the period with [the published figures](../tests/published/subtraction.csv). *New* rows go
past the largest searches that we know of. For outcomes, the exhaustive search attributed to Flammenkamp is reported to
stop below m = 30, and there is a published figure for 30 itself. For nim values the search attributed to Yao (OEIS
A389690) goes to m = 22, and an unrefereed one has claimed the records for 23, 24 and 25, so 26 is the first new row.
The symmetric search attributed to Flammenkamp went to m = 117, so none of those rows is new; a blank means that we
have no figure to compare with.
"""


def published(values: str, claim: str) -> dict[int, int]:
    with (ROOT / "tests" / "published" / "subtraction.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["values"] == values and row["claim"].startswith(claim)]
    return {int(row["moves"].split()[-1]): int(row["period"]) for row in rows}


def cells(holder: dict[str, Any], values: str, build: Path) -> str:
    prefix = "outcome_" * (values == "outcome")
    found = in_c(f"one_set {values} {' '.join(map(str, holder['moves']))}", build)[1]
    if holder["unproved"] or any(holder[prefix + name] != value for name, value in found.items()):
        sys.exit(f"{holder} is not a proved record: baseline.c finds {found}")
    record = holder[holder["record"]]
    return f"{record:,} | {show(holder['moves']) if record else ''}"


def took(results: Results) -> str:
    began = (results.folder / ".nimsweep/lock").stat().st_mtime  # of the first run in that folder
    return duration((results.folder / "manifest.json").stat().st_mtime - began)


def section(name: str, folder: Path, build: Path) -> Iterator[str]:
    (title, values, claim, reach), results = STUDIES[name], Results(folder / name)
    ((sweep, facts),) = results.manifest["sweeps"].items()
    yield f"\n## {title}\n\n`nimsweep run {name}`: {facts['rows']:,} sets in {took(results)} on two cores.\n"
    yield "| m | period | set | preperiod | set | published |\n|--:|--:|---|--:|---|---|"
    known = published(values, claim)
    for (largest,), holders in results.records(sweep).group_by("max_move", maintain_order=True):
        period, preperiod = holders.head(2).to_dicts()
        if known.get(largest, period[period["record"]]) != period[period["record"]]:
            sys.exit(f"{period} contradicts the published {known[largest]}")
        verdict = "agrees" if largest in known else "**new**" if largest > reach else ""
        yield f"| {largest} | {cells(period, values, build)} | {cells(preperiod, values, build)} | {verdict} |"


def ward(folder: Path) -> Iterator[str]:
    results = Results(folder / "ward-large")
    yield "\n## Ward's conjecture\n"
    conjecture = "[the conjecture](mathematics.md#subtraction-games)"
    yield f"`nimsweep run ward-large` checks {conjecture} on every triple {{a, b, m}} with"
    yield f"a + b ≠ m, in {took(results)} on two cores. The published search, attributed to Ward, ends at m = 4096.\n"
    yield "| m | triples | unproved | counterexamples | longest preperiod | set |\n|--:|--:|--:|--:|--:|---|"
    for sweep, facts in results.manifest["sweeps"].items():
        (holder,), (check,) = results.records(sweep).filter(record="preperiod").to_dicts(), facts["checks"]
        counts = " | ".join(f"{count:,}" for count in (facts["rows"], facts["unproved"], check["failed"]))
        yield f"| {holder['max_move']} | {counts} | {holder['preperiod']:,} | {show(holder['moves'])} |"


def octal(folder: Path) -> Iterator[str]:
    with (ROOT / "tests" / "published" / "octal.csv").open(encoding="utf-8") as file:
        known = {row["code"]: row for row in csv.DictReader(file)}
    hard, longest = Results(folder / "octal-hard"), Results(folder / "octal-records")
    yield "\n## Octal games\n"
    yield f"`nimsweep run octal-hard` takes {took(hard)} on two Zen 3 cores, and `octal-records` {took(longest)}."
    yield "These rows are checked against the published figures alone, and none is new.\n"
    yield "| code | preperiod | period | largest value | heaps needed | published preperiod | period | attributed to |"
    yield "|---|--:|--:|--:|--:|--:|--:|---|"
    for row in (*hard.table("hard").to_dicts(), *longest.table("longest").to_dicts()):
        cycle, theirs = Period(row["preperiod"], row["period"]), known[row["code"]]
        ours = (*cycle, row["max_value"], Octal(code=row["code"]).heaps_to_prove(cycle))
        figures = " | ".join(f"{figure:,}" for figure in (*ours, int(theirs["preperiod"]), int(theirs["period"])))
        yield f"| {row['code']} | {figures} | {theirs['source']} |"


def main(folder: str = "results") -> None:
    with tempfile.TemporaryDirectory() as build:
        lines = [line for name in STUDIES for line in section(name, Path(folder), Path(build))]
    lines += [*ward(Path(folder)), *octal(Path(folder))]
    (ROOT / "docs" / "records.md").write_text(HEAD + "\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
