"""Published tables as input: typeset sets, files of codes, b-files, and the columns that are carried to the rows."""

import zipfile

import polars as pl
import pytest

import nimsweep
from nimsweep import InputError
from nimsweep.sources import forms
from nimsweep.study.parsing import parse_sweep
from support import assert_plain_solver_agrees, computed, results_of, subtraction

CLAIMS = "a,b,c,period,by\n1,2,6,7,Smith (1966)\n2,5,7,21,\n\n2,5,7,?,007\n"
CARRY = {"claimed": "period", "by": "by"}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.txt"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return str(tmp_path / name)

    return save


def column(keys, name):
    return [row[name] for row in computed(keys)]


def octal(file, **keys):
    return {"game": "octal", "codes": {"file": file, **keys}, "max_heaps": 500}


@pytest.mark.parametrize(
    "content",
    [
        "S(1,2)\nS(2,5,7)",
        "$\\{1,2\\}$\n$S = \\{2, 5, 7\\}$",
        "$1$,$2$\n$2$,$5$,$7$",
        'moves,period\n"S = {1,2}",3\nS(2,5,7),22',
        "| set | period |\n|--|--|\n| **{1, 2}** | 3 |\n| `2 5 7` | 22 |",
        "\\begin{tabular}{lr}\n$S$ & $p$ \\\\ \\hline\n$\\{1,2\\}$ & 3 \\\\\n$\\{2,5,7\\}$ & 22 \\\\\n\\end{tabular}",
    ],
)
def test_typeset_sets(saved, content):
    assert column(subtraction({"file": saved(content)}), "moves") == [[1, 2], [2, 5, 7]]


@pytest.mark.parametrize(
    ("content", "sets", "word"),
    [
        ("S(1,2)\t3\nS(2,5,7)\t22", [[3], [22]], "header"),
        ("5 11\n6 13\n7 17", [[5, 11], [6, 13], [7, 17]], "bfile"),
    ],
)
def test_a_doubtful_file_keeps_its_released_reading_with_a_warning(saved, content, sets, word):
    assert column(subtraction({"file": saved(content)}), "moves") == sets
    assert word in forms.parse({"file": saved(content)}).warnings()[0]


@pytest.mark.parametrize(
    "content",
    [
        ".07 500\n0.77 500\n4 500\n0.0 500",
        "# codes\nSome games\n\n.07 Dawson's Kayles\n·77 Kayles\n4.  0.3\n0.",
        "name,code\nDawson,0.07\nKayles,0.770\nsplit,4\nnone,0",
        "game;heaps\n0,07;500\n0,77;500\n4;500\n0,0;500",
        "| game | p |\n|---|---|\n| **0.07** | 34 |\n| **0.77** | 12 |\n| 4 | 2 |\n| 0.0 | 1 |",
        "$\\mathbf{.07}$ & 34 \\\\\n$0{\\cdot}77$ & 12 \\\\\n4 & 2 \\\\\n0.0 & 1",
        "- 0.07\n- 0.77\n- 4\n- 0.0",
        "0.07,500\n0.77,500\n4,500\n0.0,500",
    ],
)
def test_files_of_codes(saved, content):
    rows = computed(octal(saved(content)))
    assert [(row["code"], row["period"]) for row in rows] == [("0.07", 34), ("0.77", 12), ("4.", 2), ("0.0", 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [("0.77\n0.78", ":2: '0.78'"), ("0,77\n4,07", ":1: '0,77' could be"), ("1. 0.77", ":1:"), ("code\n", "no codes")],
)
def test_a_bad_file_of_codes_names_its_line(saved, content, message):
    with pytest.raises(InputError, match=message):
        computed(octal(saved(content)))


def test_a_b_file_is_one_set(saved):
    file = saved("```txt\n# A test\n1 1\n2 2\n3 4\n4 6\n5 8\n6 12\n```\n")
    assert computed(subtraction({"bfile": file}, measure="density", heaps=14))[-1]["p_count"] == 4
    assert column(subtraction({"bfile": file}), "moves") == [[1, 2, 4, 6, 8, 12]]
    with pytest.raises(InputError, match="bfile"):
        computed(subtraction({"file": file}))


@pytest.mark.parametrize(
    ("content", "message"),
    [("0 0\n1 1", ":1: the term 0"), ("1 2\n3 5", ":2: the index"), ("1 2 3", ":1: a line"), ("# none", "empty")],
)
def test_a_bad_b_file_names_its_line(saved, content, message):
    with pytest.raises(InputError, match=message):
        computed(subtraction({"bfile": saved(content)}))


@pytest.mark.parametrize(
    "keys",
    [
        {"game": "subtraction", "compare": {"sink": {"rule": "sink"}}},
        {"game": "subtraction", "measure": "density", "heaps": 2},
        {"game": "welter", "fixed": [[0]]},
        {"game": "welter", "measure": "density", "coins": 2, "squares": 5},
        {"game": "welter", "measure": "value", "positions": [[1, 4]]},
    ],
)
def test_carried_columns_reach_the_rows_of_every_measure(saved, keys):
    rows = assert_plain_solver_agrees(keys | {"sets": {"file": saved(CLAIMS), "carry": CARRY}})
    carried = dict.fromkeys((row["claimed"], row["by"]) for row in rows)
    assert list(carried) == [(7, "Smith (1966)"), (21, None), (None, "007")]


def test_every_source_that_reads_a_file_can_carry(saved):
    sets = {"file": saved(CLAIMS), "carry": CARRY}
    assert column(subtraction({"all_but": sets}), "claimed") == [7, 21, None]
    assert column(subtraction(sets | {"where": "claimed > 7"}, let={"off": "period - claimed"}), "off") == [1]
    values = {"game": "welter", "measure": "value", "sets": [[1], [2]], "positions": sets}
    assert column(values, "claimed") == [7, 21, None] * 2
    codes = saved("code share\n0.07 0.5\n0.77 NA\n0.137 $1$")
    assert column(octal(codes, carry="share", standard=True), "share") == [None, 1.0]
    assert column(octal(saved("code,note\n**0.77**,R&D at $.5"), carry="note"), "note") == ["R&D at $.5"]
    assert column(octal(saved("code & p \\\\\n$0.77$ & $12$ \\\\"), carry="p"), "p") == [12]


@pytest.mark.parametrize(
    ("content", "carry", "message"),
    [
        ("moves,period\n2 5,7", ["period"], "taken"),
        ("moves,period\n2 5,7", {"size": "period"}, "taken"),
        ("moves,period\n2 5,7", {"my claim": "period"}, "plain name"),
        (CLAIMS, {"claimed": "perod"}, "did you mean 'period'"),
        (CLAIMS, CARRY | {"claimed": "c"}, "part of the sets"),
        ("2,5,7", {"claimed": "period"}, "no header"),
        ("moves,p,p\n2 5,7,8", ["p"], "two columns"),
        ("moves,p\n2 5,7\n1 3,about 2", ["p"], ":3: 'about 2' is not a number"),
        (f"moves,p\n2 5,{2**63}", ["p"], ":2: .* 64 bits"),
        ("moves p q\n{2,5} 7", ["q"], ":2: a cell is missing"),
        ("[[2, 5]]", ["p"], "no columns"),
    ],
)
def test_what_cannot_be_carried(saved, content, carry, message):
    with pytest.raises(InputError, match=message):
        computed(subtraction({"file": saved(content), "carry": carry}))


def test_the_copy_of_a_file_gives_the_same_sweep(saved, tmp_path):
    (tmp_path / "inputs").mkdir()
    for keys in [
        subtraction({"file": saved(CLAIMS), "carry": CARRY}),
        subtraction({"bfile": saved("1 2\n2 3", "b")}),
        octal(saved("code,p,q\n0.77,0.5,\n0.0,1,", "codes"), carry=["p", "q"]),
    ]:
        sweep = parse_sweep("s", keys)
        for name, content in sweep.measure.every_source()[0].files().items():
            (tmp_path / name).write_bytes(content)
        again = parse_sweep("s", sweep.plain(), tmp_path)
        assert (again.plain(), again.schema) == (sweep.plain(), sweep.schema)


def test_parquet_keeps_the_kinds_of_its_columns(tmp_path):
    pl.DataFrame({"moves": [[2, 5]], "name": ["22"], "open": [True]}).write_parquet(file := str(tmp_path / "t"))
    (row,) = computed(subtraction({"file": file, "carry": ["name", "open"]}))
    assert (row["name"], row["open"]) == ("22", True)


@pytest.mark.slow
def test_a_published_table_is_checked_and_an_edit_is_taken_up(saved, tmp_path):
    keys = subtraction({"file": saved(CLAIMS), "carry": CARRY}, checks={"agrees": "period == claimed"})
    keys |= {"default_figures": False, "groups": {"g": {"by": ["by"], "max": ["claimed"]}}}
    sweeps = {"s": keys, "kept": keys | {"keep": {"where": "period != claimed"}}}
    assert results_of(sweeps, tmp_path / "out").table("kept")["moves"].to_list() == [[2, 5, 7]]
    saved(CLAIMS.replace("21", "22"))
    results = results_of(sweeps, tmp_path / "out")
    assert results.table("s")["claimed"].to_list() == [7, 22, None] and results.table("kept").is_empty()
    assert not nimsweep.verify(tmp_path / "out").faults
    nimsweep.export(tmp_path / "out", tmp_path / "out.zip")
    assert any("inputs/" in name for name in zipfile.ZipFile(tmp_path / "out.zip").namelist())


def test_decimal_commas_before_a_space_are_not_two_columns(tmp_path):
    (tmp_path / "codes.txt").write_text("0,77 12\n4,07 34\n")
    with pytest.raises(nimsweep.InputError, match="'0,77' could be one code"):
        nimsweep.table(game="octal", codes={"file": str(tmp_path / "codes.txt")})


def test_a_carried_name_keeps_its_primes(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,name\n1,2,G'\n1,3,G''\n1,4,'H'\n")
    table = nimsweep.table(game="subtraction", sets={"file": str(tmp_path / "t.csv"), "carry": {"called": "name"}})
    assert table["called"].to_list() == ["G'", "G''", "H"]
