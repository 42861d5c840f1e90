"""What goes into a paper: tables in one column and two, honest default figures, the example paper and the export."""

import os
import random
import re
import shutil
import zipfile

import polars as pl
import pytest

import nimsweep
from nimsweep.inputs import InputError
from nimsweep.measures.presentation.table_specs import Table
from nimsweep.publish.tables import latex
from nimsweep.publish.tables.printed import AtLeast, PrintedTable, Word
from nimsweep.publish.text.notation import Maths, Ordered
from support import ROOT, results_of, shell, subtraction, write_study

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex") and "CI" not in os.environ, reason="no pdflatex")
SIGNS = "⊕ ⊆ ⌊x⌋ Sierpińska ę ı ℕ x² Erdős 50% {a_b}"
SEVEN = [[2, 5, 7], [1, 2], [1, 44], [3, 4], [1], [2, 3, 5], [1, 4, 10]]
SWEEPS = {
    "seven": subtraction(
        SEVEN,
        terms="period",
        title="Seven <sets>",
        description="A few & far between.",
        figures={
            "own": {
                "x": "max_move",
                "y": "period",
                "xlim": [0, 50],
                "ylim": [1, 99],
                "size": [5, 2],
                "caption": "Mine.",
            },
            "zigzag": {"kind": "line", "x": "size", "y": "period"},
            "huge": {"kind": "histogram", "x": "2**62 + period"},
            "few": {"kind": "heatmap", "x": "size", "y": "max_move", "color": "max_value"},
        },
        tables={
            "maths": {
                "columns": {"$p$": "period", "max_move": "max_move"},
                "caption": r"For $\sum S$.",
                "latex": True,
                "label": "t:1",
            },
            "text": {"columns": {"$p$": "period"}, "caption": SIGNS},
            "bare": {"columns": ["moves", "sequence"], "float": False},
            "blocks": {"columns": ["moves", "period"], "split": 3, "width": "page"},
        },
    ),
    "pure": subtraction({"size": 2, "max": 5}),
    "steps": {
        "game": "welter",
        "measure": "density",
        "sets": [[1, 2], [2, 3], [1, 4]],
        "coins": "2..5",
        "squares": "5..16",
    },
    "many": {"game": "welter", "measure": "density", "sets": {"max": 4}, "coins": 2, "squares": "5..16"},
    "pass": {
        "game": "one-pass",
        "sets": [[1, 3], [2, 5, 7]],
        "default_figures": ["period"],
        "figures": {"g": {"kind": "sequence"}},
    },
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return nimsweep.run({"plugins": ["one-pass"], "sweeps": SWEEPS}, tmp_path_factory.mktemp("print"))


def faults_of(document, folder, name="t"):
    (folder / f"{name}.tex").write_text(document)
    for _ in range(2):
        shell("pdflatex", "-halt-on-error", "-interaction=nonstopmode", f"{name}.tex", cwd=folder)
    log = (folder / f"{name}.log").read_text(errors="replace")
    return re.findall(r"^.*(?:Overfull|too large|undefined|multiply).*", log, re.MULTILINE), log


def awkward_tables():
    rng = random.Random(1)
    cells = [
        lambda: rng.randrange(10 ** rng.choice([1, 5, 17, 60])),
        lambda: rng.random() * 10.0 ** rng.randint(-9, 9),
        lambda: sorted(rng.sample(range(1, 5000), rng.choice([1, 3, 40]))),
        lambda: Word(
            [rng.randrange(3) for _ in range(9)],
            [rng.randrange(rng.choice([2, 30])) for _ in range(rng.choice([5, 90]))],
        ),
        lambda: rng.choice(
            [SIGNS, "W" * 40, "数" * 9, None, True, AtLeast(10**7), Ordered([3] * 30), [[1, 2], [3, 4]]]
        ),
        lambda: Maths(r"c \equiv 1, 2, 3 \pmod{17}", "if c ≡ 1, 2, 3 (mod 17)"),
    ]
    for number in range(30):
        kinds = rng.choices(cells, k=rng.choice([1, 2, 3, 9]))
        headings = [[rng.choice(["p", "a_very_long_name_for_a_column", "outcome preperiod"])] for _ in kinds]
        rows = [[kind() for kind in kinds] for _ in range(rng.choice([0, 3, 50]))]
        keys = rng.choice([{}, {}, {"width": "column"}, {"split": 3}, {"width": "page"}])
        yield latex.table(
            PrintedTable([f"{SIGNS} {'x' * 90}"], headings, rows), f"t{number}", Table(columns=["x"], **keys)
        )
    yield latex.table(PrintedTable(["Long."], [["w"]], [[Word([], [rng.randrange(4) for _ in range(30_000)])]]), "word")
    yield latex.table(PrintedTable(["Long."], [["n"]], [[n] for n in range(4000)]), "rows")


@needs_latex
@pytest.mark.parametrize("kind", ["{article}", "{amsart}", "[twocolumn]{article}"])
@pytest.mark.slow
def test_tables_fit_the_page(kind, results, tmp_path):
    tables = [*(path.read_text() for path in sorted(results.folder.glob("tables/*.tex"))), *awkward_tables()]
    body = "\\clearpage\\noindent\n".join(tables)
    assert (
        faults_of(rf"\documentclass{kind}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}", tmp_path)[0]
        == []
    )


@pytest.mark.slow
def test_the_keys_of_a_table(results):
    maths, text, bare, blocks = (
        (results.folder / f"tables/seven.{name}.tex").read_text() for name in SWEEPS["seven"]["tables"]
    )
    assert r"\caption{For $\sum S$.}\label{t:1}" in maths and "$p$ &" in maths and "max_move" not in maths
    assert r"\$p\$" in text and "U+" not in text and r"\label{tab:seven:text}" in text
    assert bare.count(r"\begin{tabular}") == 1 and r"\caption" not in bare and "(01)^{22}" in bare
    assert blocks.count("$p$") == 3 and r"\begin{table*}" in blocks


@pytest.mark.slow
def test_a_saltus_is_never_left_unsaid(tmp_path):
    sweeps = {"grows": subtraction({"all_but": [[1, 2], [2, 4]]}), "stays": subtraction([[1, 2]])}
    found = results_of({name: keys | {"default_figures": False} for name, keys in sweeps.items()}, tmp_path / "out")
    said = {name: " ".join(found.manifest["sweeps"][name]["findings"]) for name in sweeps}
    assert "is 6 with saltus 2" in said["grows"] and "allowing for a constant gain" in said["grows"]
    assert "saltus" not in said["stays"]
    assert ["$s$" in (tmp_path / f"out/tables/{name}.records.tex").read_text() for name in sweeps] == [True, False]


@pytest.mark.slow
def test_a_figure_keeps_its_style_when_the_user_saves_it(results, tmp_path):
    results.figure("steps", "p-density").savefig(tmp_path / "f.pdf")
    assert b"/Type3" not in (tmp_path / "f.pdf").read_bytes() and b"STIX" in (tmp_path / "f.pdf").read_bytes()


@pytest.mark.slow
def test_small_sweeps_show_exact_values_and_nothing_empty(results):
    drawn = pl.read_csv(results.folder / "figures/seven/period.csv")
    assert sorted(drawn["low"]) == sorted(results.table("seven")["period"]) and 45.0 in drawn["low"]
    assert results.figure("seven", "p-density").axes[0].dataLim.x1 == 0.5
    assert results.manifest["sweeps"]["pure"]["left_out"] == {"preperiod": "every preperiod is 0"}
    assert not (results.folder / "figures/pure/preperiod.pdf").exists()
    assert "is left out, as every preperiod is 0" in (results.folder / "report.html").read_text()
    assert all(facts["captions"].keys() == facts["figures"].keys() for facts in results.manifest["sweeps"].values())


@pytest.mark.slow
def test_every_curve_is_named(results):
    figure = results.figure("steps", "p-density")
    names = {text.get_text() for text in figure.legends[0].texts} | {panel.get_title() for panel in figure.axes}
    assert names == {"steps {1, 2}", "steps {2, 3}", "steps {1, 4}", "2 coins", "3 coins", "4 coins", "5 coins"}
    assert len({label.get_text() for label in results.figure("many", "p-density").axes[0].get_yticklabels()}) == 15


@pytest.mark.slow
def test_the_keys_of_a_figure_and_its_honesty(results):
    own = results.figure("seven", "own")
    assert (list(own.get_size_inches()), own.axes[0].get_xlim(), own.axes[0].get_ylim()) == ([5, 2], (0, 50), (1, 99))
    assert results.manifest["sweeps"]["seven"]["captions"]["own"] == "Mine."
    zigzag = results.figure("seven", "zigzag")
    assert "not joined" in zigzag.get_supxlabel() and zigzag.axes[0].lines[0].get_linestyle() == "None"
    assert f"{2**62 + 2:,}" in results.figure("seven", "huge").axes[0].get_xlabel()
    assert len(results.figure("seven", "few").axes) == 1  # and so no colour bar


@pytest.mark.slow
def test_a_plug_in_is_run_only_when_allowed(results):
    assert results.figure("pass", "period").axes
    with pytest.raises(InputError, match="run_plugins"):
        results.figure("pass", "g")
    assert len(results.figure("pass", "g", run_plugins=True).axes) == 2


@pytest.mark.slow
def test_the_report_and_the_terminal_say_the_same(results):
    page = (results.folder / "report.html").read_text()
    assert "Seven &lt;sets&gt;" in page and "A few &amp; far" in page and "counts as proved only when" in page
    sentences = [line.strip() for line in str(results).splitlines() if line.startswith("  ")]
    assert "The longest period is 45, for {1, 44}." in sentences
    assert all(sentence.replace("'", "&#39;") in page for sentence in sentences)


@pytest.mark.slow
def test_an_export_is_whole_and_always_the_same(results, cli, tmp_path):
    cli("export", results.folder, "-o", "first.zip")
    shutil.copytree(results.folder, "copy", copy_function=shutil.copy)
    shutil.copy("first.zip", "second.zip")
    assert nimsweep.export("copy", "second.zip").read_bytes() == (tmp_path / "first.zip").read_bytes()
    with zipfile.ZipFile("first.zip") as archive:
        archive.extractall("unpacked")
        assert not any(str(results.folder.parent).encode() in archive.read(name) for name in archive.namelist())
    assert {path.name for path in (tmp_path / "unpacked").iterdir()} == {
        *("README.md", "requirements.txt", "manifest.json", "report.html", "study.yaml", "tables.tex"),
        *("figures", "inputs", "tables"),
    }
    assert "| `preperiod` |" in (tmp_path / "unpacked/README.md").read_text()
    required = (tmp_path / "unpacked/requirements.txt").read_text().splitlines()
    assert f"polars=={pl.__version__}" in required and not any(line.startswith("nimsweep") for line in required)
    assert nimsweep.verify("unpacked", sample=3, run_plugins=True).ok


@needs_latex
def test_rows_of_fractions_are_apart_and_fit_the_page(tmp_path):
    half = Maths(r"\frac{1}{2}n^2 + \frac{11}{24}", "(1/2)n^2 + 11/24")
    text = latex.table(PrintedTable(["Fits."], [["formula"]], [[half]] * 74), "t", Table(columns=["x"], split=1))
    assert not faults_of(latex.document([text]), tmp_path)[0]
    cell = next(line for line in text.splitlines() if "frac" in line).removesuffix(r"\tabularnewline")
    boxes = rf"\setbox0\hbox{{{cell}}}\setbox2\hbox{{${half.latex}$}}"
    log = faults_of(latex.document([boxes + r"\typeout{GAP \the\dimexpr\ht0+\dp0-\ht2-\dp2}x"]), tmp_path)[1]
    assert float(re.search(r"GAP (.*)pt", log)[1]) > 3


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"tables": {"t": {"columns": ["period"], "label": "a}b"}}}, "may have only"),
        ({"figures": {"f": {"x": "size", "y": "period", "size": [100, 2]}}}, "in inches"),
        ({"figures": {"f": {"x": "size", "y": "period", "xlim": 5}}}, "two ends"),
        ({"figures": {"f": {"x": "size", "y": "period", "ylim": [0, 9], "ylog": True}}}, "above 0"),
        ({"tables": {name: {"columns": ["period"], "label": "t"} for name in "ab"}}, "also that of the table 'a'"),
        ({"default_figures": ["perod"]}, "did you mean 'period'"),
        ({"default_figures": "some"}, "true or false"),
    ],
)
def test_bad_keys(refused, tmp_path, keys, cause):
    assert cause in refused("run", write_study(tmp_path / "s.yaml", {"s": subtraction([[1]], **keys)}))


@needs_latex
@pytest.mark.slow
def test_the_example_paper_has_two_pages_in_one_column_and_in_two(tmp_path):
    nimsweep.run("one-b-c", tmp_path / "results/one-b-c")
    for options in ("", r"\PassOptionsToClass{twocolumn}{article}"):
        faults, log = faults_of(options + (ROOT / "docs/paper/paper.tex").read_text(), tmp_path)
        assert faults == [] and "(2 pages" in log
