"""A plot and a table of one's own."""

import datetime
import io
import os
import shutil

import matplotlib as mpl
import polars as pl
import pytest
from matplotlib import pyplot as plt

import nimsweep
from nimsweep.inputs import limits
from nimsweep.publish.tables import latex
from support import shell

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex") and "CI" not in os.environ, reason="no pdflatex")
AWKWARD = pl.DataFrame(
    {
        "a_b & 50%": ["#1 {x} ~ é", "", None],
        "moves": [[2, 5], [], None],
        "steps": [[[1, 2], [2, 1]], [], None],
        "p_density": [float("inf"), float("nan"), 1e-9],
        "positions": ["1" + "0" * 30, "-7", None],
        "nothing": [None] * 3,
        "": pl.Series(["P", "N", "P"], dtype=pl.Categorical),
    }
)


def saved(figure, kind):
    figure.savefig(file := io.BytesIO(), format=kind)
    return file.getvalue()


def plot():
    figure, axes = plt.subplots()
    axes.plot([1, 10**6], "o-")
    axes.set(xlabel="$n$", yscale="log")
    plt.close(figure)
    return figure


@pytest.mark.slow
def test_a_figure_is_the_same_saved_inside_the_block_or_after_it():
    before = dict(mpl.rcParams.copy(), backend=None)
    with nimsweep.style():
        inside = saved(plot(), "png")
        figure = plot()
    assert saved(figure, "png") == inside != saved(plot(), "png")
    assert b"/FontFile2" in (pdf := saved(figure, "pdf")) and b"STIX" in pdf and b"/Type3" not in pdf
    assert figure.get_figwidth() == 3.4 and dict(mpl.rcParams.copy(), backend=None) == before


def test_the_width_and_style_files(tmp_path):
    (mine := tmp_path / "mine.mplstyle").write_text("savefig.dpi: 50  # a draft")
    with nimsweep.style(mine, width="page"):
        figure = plot()
    assert int.from_bytes(saved(figure, "png")[16:20]) == 7 * 50
    mine.write_text("font.sise: 3")
    with pytest.raises(nimsweep.InputError, match="by its path"), nimsweep.style([mine]):
        pass
    with pytest.raises(nimsweep.InputError, match="mplstyle:1"), nimsweep.style(mine):
        plot()


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"moves": [[2, 5]]}, r"$\{2,5\}$"),
        ({"order": [[2, 5], [1, 1]]}, "$(2,5)$"),
        ({"partition": [[3]]}, "$(3)$"),
        ({"winning_moves": [[[1, 2], [0, 3]]]}, r"$\{1,2\},\{0,3\}$"),
        ({"positions": ["12345", None]}, r"$12\,345$"),
        ({"code": ["0.77", "4"]}, "\n4 "),
        ({"sequence": [[0, 1]]}, r"$01\ldots$"),
        ({"sequence": [[2, 0, 1, 0]], "preperiod": [1], "period": [2], "saltus": [0]}, r"$2\overline{01}$"),
        ({"period": [None], "max_move": [1]}, "-- & $1$"),
        ({"observed_period": [2]}, "not proved"),
        ({"n": []}, "No rows"),
    ],
)
def test_cells(columns, expected):
    assert expected in nimsweep.latex(pl.DataFrame(columns)).replace(r"\allowbreak ", "")


def test_a_long_frame_says_what_is_left_out(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 300)
    text = nimsweep.latex(pl.DataFrame({"n": range(400)}), label="tab:n")
    assert "first 300 of 400 rows" in text and "$299$" in text and "$300$" not in text
    assert text.count(r"\label{tab:n}") == 1 and "continued" in text


@pytest.mark.parametrize(
    ("frame", "keys", "cause"),
    [
        (pl.DataFrame({"day": [datetime.date(2000, 1, 1)]}), {}, "'day' has the type Date"),
        (pl.DataFrame({"x": [[0.5]]}), {}, "lists of Float64"),
        (pl.DataFrame({"x": [[1, None]]}), {}, "null within"),
        (pl.DataFrame(), {}, "no columns"),
        (AWKWARD.lazy(), {}, "collect"),
        (AWKWARD, {"label": "a b"}, "label"),
        (AWKWARD, {"captoin": ""}, "caption"),
    ],
)
def test_bad_tables(frame, keys, cause):
    with pytest.raises(nimsweep.InputError, match=cause):
        nimsweep.latex(frame, **keys)


@pytest.mark.slow
@needs_latex
def test_awkward_frames_compile(tmp_path):
    tables = [
        nimsweep.latex(AWKWARD, "100% $odd"),
        nimsweep.latex(AWKWARD.clear()),
        nimsweep.latex(AWKWARD, float=False),
    ]
    (tmp_path / "t.tex").write_text(latex.document(tables))
    assert "multiply" not in shell("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex", cwd=tmp_path)
