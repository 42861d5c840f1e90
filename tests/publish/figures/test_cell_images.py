"""Pictures of cells put each in its place, and show no pattern but their own."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.image import imread

from nimsweep.publish.figures import canvas, cell_images, plots


@pytest.mark.parametrize("values", [[10, 20, 45], [2, 5, 9], [0.5, 1.0, 2.0], [7]])
def test_heat_map_cells_are_centred_on_their_values(values):
    edges, cells = plots._cell_edges(np.array(values), log=False)
    assert ((edges[cells] + edges[cells + 1]) / 2).tolist() == values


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
