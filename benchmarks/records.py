"""Update the tables of results/records/ and their figure: `python benchmarks/records.py [RESULTS]`.

RESULTS is the folder that has the results of any of the studies named below. The rows of the others stay as they are.
Every holder of a subtraction record is recomputed by plain C, which for the largest move 118 takes a quarter of an
hour, and every period is compared with the published one, if any.
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from matplotlib import pyplot as plt

import nimsweep
from bench import in_c
from nimsweep.games.octal import Octal
from nimsweep.games.periods import Period

ROOT = Path(__file__).parents[1]
Row = dict[str, Any]


class Census(NamedTuple):
    label: str
    studies: tuple[str, ...]
    values: str
    claim: str  # how its rows begin in the table of published figures
    searched_to: int  # the largest move of the published searches
    second_opinion: str  # a C program, and its first arguments


CENSUSES = {
    "outcome": Census("outcomes, all sets", ("records-outcome",), "outcome", "longest for its", 30, "one_set outcome"),
    "nim": Census("nim values, all sets", ("records-nim",), "nim", "longest for its", 25, "one_set nim"),
    "symmetric": Census(
        "outcomes, symmetric sets of five moves",
        ("records-symmetric", "records-symmetric-118"),
        "outcome",
        "longest symmetric",
        117,
        "first_return",
    ),
}


def published(table: str) -> list[Row]:
    with (ROOT / "tests" / "published" / f"{table}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def finished(folder: Path, *studies: str) -> list[nimsweep.Results]:
    return [nimsweep.Results(folder / study) for study in studies if (folder / study).exists()]


def spaced(moves: list[int]) -> str:
    return " ".join(map(str, moves))


def confirmed(holder: Row, census: Census, build: Path) -> Row:
    """Return the record and its set, or stop if the C disagrees or some set was left unproved."""
    prefix = "outcome_" if census.values == "outcome" else ""
    found = in_c(f"{census.second_opinion} {spaced(holder['moves'])}", build)[1]
    if holder["unproved"] or any(holder[prefix + name] != value for name, value in found.items()):
        sys.exit(f"{holder} is not a proved record: the C finds {found}")
    name, record = holder["record"].removeprefix(prefix), holder[holder["record"]]
    return {name: record, f"{name}_set": spaced(holder["moves"]) if record else None}


def census_rows(census: Census, folder: Path, build: Path) -> Iterator[Row]:
    claims = (row for row in published("subtraction") if row["claim"].startswith(census.claim))
    known = {int(row["moves"].split()[-1]): int(row["period"]) for row in claims if row["values"] == census.values}
    for results in finished(folder, *census.studies):
        for (largest,), holders in results.records(*results.sweeps).group_by("max_move", maintain_order=True):
            period, preperiod = holders.head(2).to_dicts()
            row = {"max_move": largest} | confirmed(period, census, build)
            if census.second_opinion != "first_return":  # which is for sets that have no preperiod
                row |= confirmed(preperiod, census, build)
            if known.get(largest, row["period"]) != row["period"]:
                sys.exit(f"{row} contradicts the published {known[largest]}")
            yield row | {"published": "agrees" if largest in known else "new" if largest > census.searched_to else None}


def ward_rows(folder: Path) -> Iterator[Row]:
    for results in finished(folder, "ward-large"):
        for sweep, facts in results.manifest["sweeps"].items():
            (holder,), (check,) = results.records(sweep).filter(record="preperiod").to_dicts(), facts["checks"]
            yield {
                "max_move": holder["max_move"],
                "triples": facts["rows"],
                "unproved": facts["unproved"],
                "counterexamples": check["failed"],
                "preperiod": holder["preperiod"],
                "preperiod_set": spaced(holder["moves"]),
            }


def octal_rows(folder: Path) -> Iterator[Row]:
    known = {row["code"]: row for row in published("octal")}
    for results in finished(folder, "octal-hard", "octal-records"):
        for row in results.table(*results.sweeps).select("code", "preperiod", "period", "max_value").to_dicts():
            cycle, theirs = Period(row["preperiod"], row["period"]), known[row["code"]]
            if cycle != (int(theirs["preperiod"]), int(theirs["period"])):
                sys.exit(f"{row} contradicts the published {theirs}")
            yield row | {"heaps_needed": Octal(code=row["code"]).heaps_to_prove(cycle), "agrees_with": theirs["source"]}


def updated(name: str, rows: list[Row]) -> pl.DataFrame:
    """Put these rows in a table, in place of those that have the same first cell."""
    path = ROOT / "results" / "records" / f"{name}.csv"
    stored = pl.read_csv(path, schema_overrides={"code": pl.String}).to_dicts()
    by_first_cell = {next(iter(row.values())): row for row in [*stored, *rows]}
    table = pl.DataFrame([by_first_cell[cell] for cell in sorted(by_first_cell)], infer_schema_length=None)
    table.write_csv(path)
    return table


def draw(tables: dict[str, pl.DataFrame]) -> None:
    with nimsweep.style(width="page"):
        figure, panels = plt.subplots(1, 2, figsize=(7, 2.8))
        for number, (name, census) in enumerate(CENSUSES.items()):
            axes, colour = panels[int(name == "symmetric")], f"C{number}"
            rows = tables[name].select("max_move", "period", new=pl.col("published").eq_missing("new"))
            axes.semilogy(*rows.filter(new=False).drop("new"), "o", color=colour, markersize=2.5, label=census.label)
            axes.semilogy(*rows.filter(new=True).drop("new"), "*", color=colour, markersize=6)
            axes.set(xlabel="largest move", ylabel="longest period")
            axes.legend(loc="lower right", frameon=True, edgecolor="0.7")
    figure.savefig(ROOT / "docs" / "figures" / "records.png", dpi=150)


def main(results: str = "results") -> None:
    folder = Path(results)
    with tempfile.TemporaryDirectory() as build:
        rows = {name: list(census_rows(census, folder, Path(build))) for name, census in CENSUSES.items()}
    rows |= {"ward": list(ward_rows(folder)), "octal": list(octal_rows(folder))}
    if not any(rows.values()):
        sys.exit(f"{folder} has the results of none of the studies")
    draw({name: updated(name, table) for name, table in rows.items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
