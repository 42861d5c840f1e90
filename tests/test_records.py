"""The tables of results/records/ agree with the plain solver, with a small census, and with docs/records.md."""

import csv
import re

import pytest

import nimsweep
from nimsweep.games import periods
from nimsweep.games.subtraction import Subtraction
from support import ROOT

PLAIN_HEAPS = 20_000
CENSUSES = [("outcome", "outcome"), ("nim", "nim"), ("symmetric", "outcome")]


def holders(table):
    """Yield each record of a table: its largest move, which quantity, its size and its set."""
    with (ROOT / "results" / "records" / f"{table}.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            for quantity in ("period", "preperiod"):
                if moves := row.get(f"{quantity}_set"):
                    yield int(row["max_move"]), quantity, int(row[quantity]), tuple(map(int, moves.split()))


@pytest.mark.parametrize(("table", "values"), CENSUSES)
def test_the_plain_solver_finds_the_smaller_records(table, values):
    small = [holder for holder in holders(table) if holder[2] < PLAIN_HEAPS // 8]
    assert len(small) > 20
    for largest, quantity, record, moves in small:

        def sequence(heaps, moves=moves):
            nim = Subtraction(moves).values(heaps, False)
            return nim if values == "nim" else [min(value, 1) for value in nim]

        assert moves[-1] == largest
        assert getattr(periods.prove(sequence, largest, PLAIN_HEAPS, PLAIN_HEAPS), quantity) == record


@pytest.mark.parametrize("values", ["outcome", "nim"])
def test_no_small_set_beats_a_record(values):
    rows = nimsweep.table(game="subtraction", sets={"max": 14}, values=values)
    prefix = "outcome_" if values == "outcome" else ""
    for largest, quantity, record, _ in holders(values):
        if largest <= 14:
            assert rows.filter(max_move=largest)[prefix + quantity].max() == record


def test_the_manual_has_the_new_rows():
    page = (ROOT / "docs" / "records.md").read_text()
    printed = {
        (int(record.replace(",", "")), tuple(map(int, moves.split(","))))
        for record, moves in re.findall(r"\| ([\d,]+) \| \{([\d, ]+)\}", page)
    }
    first_new = {"outcome": 31, "nim": 26, "symmetric": 118}
    new = {holder[2:] for table, first in first_new.items() for holder in holders(table) if holder[0] >= first}
    assert printed == new
