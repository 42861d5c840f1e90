"""Figures, LaTeX and the report."""

import os
import shutil
from html.parser import HTMLParser
from io import BytesIO
from urllib.parse import unquote

import matplotlib as mpl
import numpy as np
import polars as pl
import pytest
from matplotlib.image import imread

import nimsweep
from nimsweep.api.results import Results
from nimsweep.inputs import shipped
from nimsweep.pipeline.reduce import verdicts
from nimsweep.pipeline.store import csv_export, frames
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.publish import stage
from nimsweep.publish.figures import canvas, cell_images, plots, points
from nimsweep.study.model import Study
from support import COUNTS, computed, reduce_to_tables, results_of, shell, subtraction

ODD = "a_b & 50% <i>"
WORSE = "../$x^{ \\input{é} #~|[*] ≤ δ 数"
TRIPLES = subtraction({"size": 3, "max": 12}, let={"a": "moves[0]", "tag": f"'={ODD}' if a > 1 else 'b'"}, max_heaps=50)
TRIPLES |= {
    "checks": {ODD: "period < 20"},
    "figures": {
        ODD: {"x": "a", "y": "preperiod", "color": "tag", "ylog": True, "title": WORSE, "xlabel": "$a$ in $x^{$"},
        "lines": {"kind": "line", "x": "max_move", "y": "period", "color": "a", "group": "moves[1]"},
        "bars": {"kind": "histogram", "x": "period", "color": "a > 2", "xlog": True},
        "map": {"kind": "heatmap", "x": "a", "y": "moves[1]", "color": "period", "where": "max_move == 12"},
        "nothing": {"x": "a", "y": "period", "where": "a > 99"},
    },
    "tables": {
        WORSE: {"columns": {ODD: "tag", "set": "moves", "half": "period / 2"}, "sort": ["-period"], "limit": 3},
        "long": {"columns": ["moves", "period", "proved"], "caption": WORSE},
        "nothing": {"columns": "moves", "where": "a > 99"},
    },
}
SWEEPS = {
    ODD: TRIPLES,
    "words": subtraction([[2, 4, 7], "1..12", [3, 7, 10]], terms=20, play=["normal", "misere"]),
    "empty": subtraction({"max": 3, "where": "size > 3"}),
    "counts": {"game": "silver-dollar", "measure": "density", "coins": [2, 30], "squares": [40, 10**18]},
    "squares": subtraction({"named": "squares"}, measure="density", heaps=3000),
    "values": {"game": "welter", "measure": "value", "positions": {"size": 2, "max": 5}},
    "out": {"game": "welter", "fixed": {"family": "1, c", "for": {"c": "2..9"}}, "terms": 20, "fit": "period"},
}
SWEEPS["values"]["tables"] = {"all": {"columns": ["position", "outcome", "winning_moves"]}}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return results_of(SWEEPS, tmp_path_factory.mktemp("out")).folder


def test_figures_are_fit_for_print_and_come_with_their_data(out):
    pdfs = list(out.glob("figures/*/*.pdf"))
    assert len(pdfs) >= 20
    for pdf in pdfs:
        assert b"/Type3" not in pdf.read_bytes() and b"/FontFile2" in pdf.read_bytes()
        assert pdf.with_suffix(".png").exists() and pdf.with_suffix(".csv").exists()
    expected = [(r["a"], r["moves"][1], r["period"]) for r in computed(TRIPLES) if r["max_move"] == 12 and r["proved"]]
    assert pl.read_csv(out / "figures" / ODD / "map.csv").drop("count").rows() == sorted(expected)
    assert pl.read_csv(out / "figures" / ODD / "nothing.csv").is_empty()


@pytest.mark.slow
def test_many_points_are_snapped_and_all_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(points, "MOST", 1000)
    monkeypatch.setattr(points, "GRID", 70)
    cloud = {"x": "p_density", "y": "period + preperiod", "color": "max_move", "ylog": True}
    bars = {"kind": "histogram", "x": "p_density", "color": "max_move % 2"}
    sweep = reduce_to_tables(subtraction({"size": 3, "max": 60}, figures={"cloud": cloud, "bars": bars}), tmp_path)
    stage.run(draft := Draft(Folder(tmp_path)), sweep, None)
    draft.commit()
    odd = pl.read_csv(tmp_path / "figures" / "s" / "bars.csv").filter(color=1)["count"].sum()
    assert odd == (pl.read_parquet(tmp_path / "tables/s.parquet")["max_move"] % 2).sum()
    data = pl.read_csv(tmp_path / "figures" / "s" / "cloud.csv")
    assert data["count"].sum() == 34_220 and len(data) <= 71**2 and data["color"].max() == 60


@pytest.mark.parametrize("values", [[10, 20, 45], [2, 5, 9], [0.5, 1.0, 2.0], [7]])
def test_heat_map_cells_are_centred_on_their_values(values):
    edges, cells = plots._cell_edges(np.array(values), log=False)
    assert ((edges[cells] + edges[cells + 1]) / 2).tolist() == values


def test_huge_counts_can_be_kept_checked_and_drawn(tmp_path):
    keys = {"game": "welter", "measure": "density", "coins": "18..20", "squares": [199, 200]}
    keys |= {"keep": {"top": 1, "by": "p_count", "per": "squares"}, "checks": {"few": "99 * p_count < positions"}}
    results = results_of({"s": keys | {"figures": {"f": {"x": "squares", "y": "p_count"}}}}, tmp_path)
    assert results.table("s")["coins"].to_list() == [20, 20] and "holds on 6 rows" in str(results)
    assert pl.read_csv(tmp_path / "figures/s/f.csv")["y"].min() > 2.0**64


def test_tables(out):
    catalogue = (out / "tables" / "words.catalogue.tex").read_text().replace("\\allowbreak ", "")
    assert r"$00112203\overline{102}$" in catalogue and r"\ldots$" in catalogue
    assert "at least" in (out / "tables" / f"{ODD}.records.tex").read_text()
    assert "continued" in (out / "tables" / f"{ODD}.long.tex").read_text()
    assert "No rows to show" in (out / "tables" / f"{ODD}.nothing.tex").read_text()
    (top,) = out.glob("tables/*input*.tex")
    longest = max(row["period"] or 0 for row in computed(TRIPLES))
    assert f"${longest / 2:#.4g}$" in top.read_text().split("\\midrule\n")[1].splitlines()[0]


@pytest.mark.skipif(not shutil.which("pdflatex") and "CI" not in os.environ, reason="pdflatex is not installed")
def test_the_tables_compile(out, tmp_path):
    shell(
        "pdflatex", "-halt-on-error", "-interaction=nonstopmode", f"-output-directory={tmp_path}", "tables.tex", cwd=out
    )
    assert (out / "tables.tex").read_text().count("\\caption") == len(list(out.glob("tables/*.tex"))) >= 12
    log = (tmp_path / "tables.log").read_text(errors="replace")
    assert "Overfull" not in log


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_offline_and_text_stays_text(out):
    page = Page(out / "report.html")
    assert not {"i", "script"} & page.tags and ODD in page.text and WORSE in page.text
    assert "FAILS" in page.text and "longest period is at least" in page.text
    assert all(link.startswith(("data:", "#")) or (out / unquote(link)).is_file() for link in page.links)
    assert set(pl.read_csv(out / "tables" / f"{ODD}.csv")["tag"]) == {f"'={ODD}", "b"}
    assert set(Results(out).table(ODD)["tag"]) == {f"={ODD}", "b"}


@pytest.mark.slow
def test_a_style_file_overrides(tmp_path, refused):
    sweeps = "sweeps: {s: {game: welter, measure: value, positions: [[1]]}}"
    (tmp_path / "s.yaml").write_text(f"style: mine.mplstyle\n{sweeps}")
    (tmp_path / "mine.mplstyle").write_text("savefig.dpi: 50  # a draft\nfont.sise: 3")
    assert "mine.mplstyle:2" in refused("run", "s.yaml")
    (tmp_path / "mine.mplstyle").write_text("savefig.dpi: 50  # a draft\nfigure.figsize: 5, 2\n")
    nimsweep.run(tmp_path / "s.yaml", tmp_path / "out")
    assert int.from_bytes((tmp_path / "out/figures/s/value-distribution.png").read_bytes()[16:20]) == 5 * 50


def test_several_style_files_apply_in_order(tmp_path, caplog):
    (tmp_path / "a.mplstyle").write_text("savefig.dpi: 50\nfigure.figsize: 5, 2")
    (tmp_path / "b, too.mplstyle").write_text("# a draft\nsavefig.dpi : 20\n")
    keys = {"sweeps": {"s": COUNTS}}
    study = Study.parse(keys | {"style": ["a.mplstyle", "b, too.mplstyle"]}, folder=tmp_path)
    (tmp_path / "copy").write_bytes(study.files()[study.plain()["style"]])
    with canvas.styled(tmp_path / "copy"):
        assert (mpl.rcParams["savefig.dpi"], mpl.rcParams["figure.figsize"]) == (20, [5, 2])
    assert len(study.paths) == 2 and not caplog.records
    assert Study.parse(keys | {"style": "b, too.mplstyle"}, folder=tmp_path).style == "# a draft\nsavefig.dpi : 20\n"


@pytest.mark.parametrize("rows", [30, 130, 300, 610, 1001, 20_000])
@pytest.mark.parametrize("for_the_report", [False, True])
def test_rows_that_alternate_show_no_broad_bands(rows, for_the_report):
    colours = np.full((rows, 3, 4), 255, np.uint8)
    colours[::2, :, :3] = 0
    with canvas.styled(None):
        figure = canvas.StyledFigure(figsize=(0.2, 2))
        cell_images.show_grid(figure.add_axes((0, 0, 1, 1)), colours)
        figure.savefig(png := BytesIO())
        preview = canvas.preview(figure, 0.42) if for_the_report else None
    assert bool(preview) == (for_the_report and rows > 30)
    shades = imread(BytesIO(preview or png.getvalue()))[20:-20, 30, 0]
    if preview:
        shades = np.interp(np.arange(0, len(shades), 1 / 0.42), range(len(shades)), shades)  # as a crude browser does
    strengths = abs(np.fft.rfft((shades - 0.5) * np.hanning(len(shades)))) / len(shades) * 4
    stripes = rows * 560 / 600 / 2  # in the part that is looked at
    assert strengths[: int(0.8 * stripes)].max() < 0.03
    assert rows > 30 or (shades.min(), shades.max()) == (0, 1)


def test_a_single_cell_among_many_leaves_its_ink():
    for place in range(1000, 1007):
        row = np.zeros((2000, 1), np.uint8)
        row[place] = 200
        assert cell_images._resampled(row, np.linspace(0, 300, 2001), range(300), 1).sum() == pytest.approx(200 * 0.15)


def test_shipped_studies_are_listed_and_printed(cli):
    assert [line.split()[0] for line in cli("studies").splitlines()] == list(shipped.studies())
    assert cli("studies", "ward") == shipped.studies()["ward"]


@pytest.mark.parametrize(
    "name", ["catalogue", "additive", "cubic", "zhang", "coin-densities", "one-b-c", "pure-triples"]
)
@pytest.mark.slow
def test_shipped_claims_hold(name):
    for sweep in Study.load(name).sweeps.values():
        (span,) = sweep.measure.ranked().spans()
        for variant in sweep.measure.variants():
            rows = sweep.compute(variant, span[:5000])
            judged = verdicts.judge(rows, sweep.keys.checks)
            assert judged and all(verdict.tested and not verdict.failed + verdict.undecided for verdict in judged)


@pytest.mark.slow
def test_nothing_published_depends_on_how_much_is_read_at_once(tmp_path, monkeypatch):
    listing = {"columns": ["moves", "sequence", "period + 1"], "where": "sequence[9] > 0", "sort": "-period"}
    keys = subtraction({"max": 8}, terms=30, rule="wall, sink", max_heaps=40, tables={"t": listing})
    keys["figures"] = {"f": {"x": "sequence[20]", "y": "size"}}

    def published(out):
        sweep, draft = reduce_to_tables(keys, out), Draft(Folder(out))
        assert "errors" not in stage.run(draft, sweep, None)
        return {name: path.read_text() for name, path in draft.paths.items() if name.endswith((".csv", ".tex"))}

    whole = published(tmp_path / "whole")
    monkeypatch.setattr(frames, "_GROUP_NUMBERS", 1)
    monkeypatch.setattr(frames, "_SLICE_ROWS", 100)
    monkeypatch.setattr(csv_export, "_BYTES_AT_ONCE", 5000)
    assert published(tmp_path / "parts") == whole and whole["tables/s.csv"].count("\n") == 511
