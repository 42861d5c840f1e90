"""Figures of `kind: board`."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from nimsweep.inputs import InputError
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.store.folder import Folder
from nimsweep.publish.figures import canvas, drawing
from nimsweep.publish.merged import MergedTables
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.validation import validate
from support import reduce_to_tables

ONE_SET = {"game": "vector-subtraction", "sets": ["(1,2), (3,4), (4,6)"], "board": 100}
TRIPLES = {"game": "vector-subtraction", "sets": {"size": 3, "max": 2}, "board": "5..8"}


def draw(keys, out, **figure):
    keys = keys | ({"figures": {"board": {"kind": "board"} | figure}} if figure else {})
    tables = MergedTables(Folder(out), reduce_to_tables(keys, out))
    with canvas.styled(None):
        return drawing.draw(tables, "board", outputs.figures(tables.sweep)["board"])


def grey_levels(figure):
    """Return the pixels within the first panel, from the bottom up, with 0 for black and 1 for white."""
    figure.set_dpi(300)
    picture = FigureCanvasAgg(figure)
    picture.draw()
    left, bottom, right, top = map(round, figure.axes[0].bbox.extents)
    return np.asarray(picture.buffer_rgba())[::-1][bottom:top, left:right, 0] / 255


def test_each_p_position_is_a_black_square_counted_from_the_lower_left(tmp_path):
    drawn = draw(ONE_SET, tmp_path)
    assert len(drawn.data) == 2738
    assert drawn.figure.axes[0].get_title() == "{(1, 2), (3, 4), (4, 6)}"
    pixels = grey_levels(drawn.figure)
    assert abs(pixels.shape[0] - pixels.shape[1]) <= 1
    ys, xs = (((np.arange(100) + 0.5) * length / 100).astype(int) for length in pixels.shape)
    black = np.argwhere(pixels[np.ix_(ys, xs)].T < 0.5)
    assert black.tolist() == drawn.data.select("x", "y").to_numpy().tolist()
    assert [0, 1] in black.tolist() and [1, 2] not in black.tolist() and [2, 1] in black.tolist()


@pytest.mark.parametrize("side", [700, 2000])
def test_a_fine_chequerboard_is_an_even_grey(tmp_path, side):
    drawn = draw(ONE_SET | {"sets": ["(0,1), (1,0)"]}, tmp_path, board=side)
    assert abs(grey_levels(drawn.figure)[5:-5, 5:-5] - 0.5).max() < 0.03


def test_rare_p_positions_stay_in_sight(tmp_path):
    drawn = draw({"game": "wythoff", "board": 9, "values": "outcome"}, tmp_path, board=2000)
    assert "larger than their cells" in drawn.caption
    assert grey_levels(drawn.figure)[50:-50, 50:-50].min() < 0.1


def test_values_are_the_default_of_a_value_sweep(tmp_path):
    drawn = draw({"game": "wythoff", "measure": "value", "board": 6}, tmp_path)
    assert drawn.data.filter(x=5)["value"].to_list() == [5, 3, 4, 0, 6, 8]


def test_a_default_figure_takes_a_few_of_many_games_and_says_so(tmp_path):
    drawn = draw(TRIPLES, tmp_path)
    assert drawn.data["game"].n_unique() == 4
    assert "even steps" in drawn.caption


def test_where_chooses_games_in_each_play(tmp_path):
    keys = TRIPLES | {"play": ["normal", "misere"]}
    drawn = draw(keys, tmp_path, where="max_move == 1")
    assert len(drawn.figure.axes) == drawn.data["game"].n_unique() == 2


def test_three_heaps_have_no_default_board():
    assert "board" not in parse_sweep("", ONE_SET | {"sets": ["(1,0,2)"]}).default_figures()


@pytest.mark.parametrize(
    ("keys", "figure", "words"),
    [
        (TRIPLES, {"where": "size == 3"}, "more than 12 boards"),
        (TRIPLES, {"where": "size == 4"}, "no game"),
        (ONE_SET, {"board": 6000}, "too large"),
        (ONE_SET, {"color": "p_count"}, "only be `value`"),
        (ONE_SET, {"x": "board"}, "no meaning"),
        (ONE_SET | {"values": "outcome"}, {"color": "value"}, "not computed"),
        (ONE_SET | {"sets": ["(1,0,2)"]}, {"board": 5}, "two heaps"),
        ({"game": "subtraction", "sets": [[1, 2]]}, {"board": 5}, "two heaps"),
    ],
)
def test_what_cannot_be_drawn_is_refused(tmp_path, keys, figure, words):
    with pytest.raises(InputError, match=words):
        validate(parse_sweep("", keys | {"figures": {"board": {"kind": "board"} | figure}}))
        draw(keys, tmp_path, **figure)
