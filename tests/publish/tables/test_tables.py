"""The layout and the notes of printed tables."""

import random

import pytest

from nimsweep.pipeline.store.folder import Folder
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables import contents, latex
from nimsweep.publish.tables.printed import Power, PrintedTable, compressed
from support import reduce_to_tables, subtraction


def test_columns_that_are_continued_repeat_those_that_name_the_row():
    grid = PrintedTable(
        ["Wide."], [["rule"], ["set"], *([f"c{i}"] for i in range(12))], [["wall", [7], *[10**7] * 12]], [], 2
    )
    bands = latex.table(grid, "t").split(r"\toprule")[1:]
    assert len(bands) > 1 and all(band.lstrip().startswith("rule & set & c") for band in bands)


@pytest.mark.parametrize("name", ["max_sink_period", "max_outcome_preperiod", "illimitabilities", "a_b"])
def test_a_heading_gains_no_space_within_a_word(name):
    table = latex.table(PrintedTable(["Narrow."], [[name]], [[1]], [], 0), "t")
    heading = table.split(r"\toprule")[1].split(r"\tabularnewline")[0].strip()
    lines = heading.removeprefix(r"\begin{tabular}[b]{@{}r@{}}").removesuffix(r"\end{tabular}").split(r"\\")
    assert "".join(line.strip() for line in lines) == name.replace("_", r"\_")


def test_runs_are_compressed_only_where_that_is_shorter():
    def written_out(terms):
        return [
            term
            for part in terms
            for term in (written_out(part.terms) * part.times if isinstance(part, Power) else [part])
        ]

    rng = random.Random(1)
    for _ in range(100):
        terms = [term for _ in range(5) for term in rng.choices(range(3), k=rng.randint(1, 4)) * rng.randint(1, 6)]
        assert written_out(compressed(terms)) == terms
    assert compressed([0, 0, 0, 1, 2, 1, 2]) == [0, 0, 0, 1, 2, 1, 2]


def test_captions_say_what_unproved_rows_leave_out(tmp_path):
    keys = subtraction(
        {"size": 3, "max": 9},
        max_heaps=30,
        terms=8,
        let={"delay": "preperiod / period"},
        groups={"g": {"by": ["max_move"], "mean": {"delay": "delay"}}, "h": {"by": ["size"], "max": ["max_move"]}},
        tables={
            "top": {"columns": ["moves", "period"], "sort": "-period", "limit": 3},
            "long": {"columns": ["moves"], "where": "period > 10"},
        },
    )
    tables = MergedTables(Folder(tmp_path), reduce_to_tables(keys, tmp_path))
    grids = contents.default_tables(tables) | {name: contents.users_table(tables, name) for name in keys["tables"]}
    notes = {name: " ".join(grid.notes) for name, grid in grids.items()}
    assert "mean of preperiod/period" in notes["g"] and "left out" in notes["g"] and "left out" not in notes["h"]
    assert "1 row with no value" in notes["top"] and "Without 1 row" in notes["long"]
    assert "proved in 1 of the 84" in notes["catalogue"] and "ends in dots" in notes["catalogue"]
