"""`low` and `high`: bands around lines, and bars on points."""

import pytest
from matplotlib.collections import LineCollection, PolyCollection

from nimsweep import InputError
from nimsweep.pipeline.store.folder import Folder
from nimsweep.publish.figures import canvas, drawing
from nimsweep.publish.merged import MergedTables
from nimsweep.study.parsing import parse_sweep
from support import reduce_to_tables, subtraction

GROUP = {"by": ["size", "max_move"], "median": "period", "quantile": {"q1": ["period", 0.25], "q3": ["period", 0.75]}}
SWEEP = subtraction({"size": "2..3", "max_move": "5..9"}, groups={"g": GROUP})
BANDS = {"from": "g", "kind": "line", "x": "max_move", "y": "median_period", "low": "q1", "high": "q3", "color": "size"}


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    out = tmp_path_factory.mktemp("bands")
    reduce_to_tables(SWEEP, out)

    def drawn(**changes):
        keys = {key: value for key, value in (BANDS | changes).items() if value}
        sweep = parse_sweep("s", SWEEP | {"figures": {"f": keys}})
        with canvas.styled(None):
            return drawing.draw(MergedTables(Folder(out), sweep), "f", sweep.keys.figures["f"])

    return drawn


def shapes(drawn, kind):
    return [shape for shape in drawn.figure.axes[0].collections if isinstance(shape, kind)]


def test_each_line_has_a_band_between_its_ends(draw):
    drawn = draw()
    assert drawn.data.columns == ["x", "y", "low", "high", "color", "count"]
    for band, line in zip(shapes(drawn, PolyCollection), drawn.data.sort("color").partition_by("color"), strict=True):
        corners = {*line.select("x", "low").rows(), *line.select("x", "high").rows()}
        assert set(map(tuple, band.get_paths()[0].vertices)) == corners
    assert "band runs from the lower quartile to the upper quartile of the period" in drawn.caption
    assert len(shapes(draw(color=None, group="size"), PolyCollection)) == 2


@pytest.mark.parametrize("changes", [{"kind": "scatter"}, {"color": None}])
def test_points_that_are_not_joined_have_bars(draw, changes):
    drawn = draw(**changes)
    bars = {(x, low, high) for bars in shapes(drawn, LineCollection) for (x, low), (_, high) in bars.get_segments()}
    assert bars == set(drawn.data.select("x", "low", "high").rows()) and "Each bar" in drawn.caption


def test_odd_ends_are_drawn_and_noted(draw):
    drawn = draw(low="q1 - 9", ylog=True)
    assert len(drawn.data) == 10 and drawn.data["low"].min() < 0 < drawn.figure.axes[0].get_ylim()[0]
    assert "cut off" in drawn.notes[0]
    assert "above the high" in draw(low="q3", high="q1").notes[0]


@pytest.mark.parametrize(
    ("keys", "words"),
    [({"low": "a"}, "needs `high`"), ({"high": "a"}, "needs `low`"), ({"kind": "heatmap", "low": "a"}, "no meaning")],
)
def test_bad_input(keys, words):
    with pytest.raises(InputError, match=words):
        parse_sweep("s", SWEEP | {"figures": {"f": {"x": "size", "y": "period", **keys}}})
