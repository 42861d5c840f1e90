"""Figures, LaTeX and the report."""

import os
import shutil
from html.parser import HTMLParser
from urllib.parse import unquote

import polars as pl
import pytest

from nimsweep.api.results import Results
from nimsweep.pipeline.store import csv_export, frames
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.publish import stage
from nimsweep.publish.figures import points
from support import computed, reduce_to_tables, results_of, shell, subtraction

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


@pytest.mark.slow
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
