"""What makes drawing quick changes no figure."""

from io import BytesIO

import numpy as np
import polars as pl
import pytest
from matplotlib.colors import to_rgba
from matplotlib.image import imread

from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.publish.figures import canvas, drawing
from nimsweep.publish.figures.colours import Colours
from nimsweep.publish.merged import MergedTables
from support import reduce_to_tables, slow, subtraction

FIGURES = {
    "cloud": {"x": "max_move", "y": "period ** 3", "ylog": True, "xlabel": r"$\mathrm{max}\ S$"},
    "map": {"kind": "heatmap", "x": "moves[0]", "y": "moves[1]", "color": "period"},
}
ANOTHER_STYLE = {"mathtext.fontset": "cm", "mathtext.default": "bf", "text.hinting": "none", "savefig.dpi": 70}


def saved(tables, name, style=None):
    with Draft(tables.folder) as draft, canvas.styled(style):
        drawn = drawing.draw(tables, name, outputs.figures(tables.sweep)[name])
        canvas.save(draft, name, drawn.figure, drawn.data)
        return dict(draft.hashes)


@pytest.mark.slow
def test_a_figure_has_the_same_bytes_whatever_was_drawn_before(tmp_path):
    tables = MergedTables(
        Folder(tmp_path), reduce_to_tables(subtraction({"size": 3, "max": 9}, figures=FIGURES), tmp_path)
    )
    names = [*FIGURES, "period"]
    first = {name: saved(tables, name) for name in names}
    assert saved(tables, "cloud", ANOTHER_STYLE) != first["cloud"]
    canvas.warm_up()
    assert {name: saved(tables, name) for name in reversed(names)} == first


def line(low, high, scale):
    figure, (panel,) = canvas.panels([""])
    panel.plot([low, high])
    panel.set(yscale=scale, ylim=(low, high), ylabel="period")
    canvas.tidy(panel.yaxis, whole=False)
    return figure, panel.yaxis


@pytest.mark.parametrize(
    "style",
    [
        {},
        slow({"figure.autolayout": True, "savefig.dpi": "figure"}),
        slow({"savefig.bbox": "tight", "savefig.dpi": 80}),
    ],
)
def test_a_figure_is_saved_as_savefig_would_lay_it_out(style, tmp_path):
    with Draft(Folder(tmp_path)) as draft, canvas.styled(style):
        line(1, 500, "log")[0].savefig(plain := BytesIO())
        canvas.save(draft, "f", line(1, 500, "log")[0], pl.DataFrame({"x": [1]}))
        assert np.array_equal(imread(BytesIO(draft.paths["f.png"].read_bytes())), imread(BytesIO(plain.getvalue())))


@pytest.mark.parametrize(
    ("low", "high", "scale", "labels", "factor"),
    [
        (0, 1, "linear", ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"], ""),
        (0, 5e6, "linear", ["0", "1", "2", "3", "4", "5"], "10^{6}"),
        (1, 500, "log", ["1", "10", "100"], ""),
        (1e5, 100, "log", [rf"$\mathdefault{{10^{{{e}}}}}$" for e in range(2, 6)], ""),
        (0, 100, "symlog", ["0", "1", "10", "100"], ""),
    ],
)
def test_tick_labels(low, high, scale, labels, factor):
    with canvas.styled(None):
        figure, axis = line(low, high, scale)
        figure.draw_without_rendering()
        assert [label.get_text() for label in axis.get_ticklabels()] == labels
        assert factor in axis.get_offset_text().get_text()


@pytest.mark.parametrize("values", [["b", "a", "b"], [5, 1, 5, 3], list(range(40, 0, -1))])
@pytest.mark.parametrize("ordered", [False, True])
def test_colours_in_bulk_are_those_of_each_value(values, ordered):
    colours = Colours(pl.Series(values), log=True, ordered=ordered)
    assert colours.of_each(pl.Series(values)).tolist() == [list(to_rgba(colours.of(value))) for value in values]
