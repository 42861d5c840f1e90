"""A picture of coloured cells that shows no pattern but its own, however few pixels a cell gets.

Giving each pixel the colour of the nearest cell drops or doubles cells, which the eye sees as broad bands. So each
pixel is a weighted mean of the cells around it. Where they are too fine for the pixels, they blend into an even colour.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.transforms import IdentityTransform

from nimsweep.batch import Array

_FINE = 4  # pixels; a narrower cell can beat with them
_AT_ONCE = 32  # pixels whose weights are found together; each may have thousands of cells


def _weights(edges: Array, pixels: range, reach: float) -> Iterator[tuple[slice, Array]]:
    """Yield for each pixel the cells around it, and their weights.

    The weights are a Hann window. With a reach of 1 each cell gets its exact share of ink, and with a reach of 2
    nothing passes that is too fine to be shown.
    """
    for start in range(0, len(pixels), _AT_ONCE):
        middles = np.array(pixels[start : start + _AT_ONCE]) + 0.5
        firsts = np.maximum(0, np.searchsorted(edges, middles - reach) - 1)
        lasts = np.minimum(len(edges) - 1, np.searchsorted(edges, middles + reach))
        near = edges.take(firsts[:, None] + np.arange((lasts - firsts).max() + 1), mode="clip")  # a row for each pixel
        distances = np.clip((near - middles[:, None]) / reach, -1, 1)
        weights = np.diff(distances + np.sin(np.pi * distances) / np.pi) / 2
        for first, last, row in zip(firsts.tolist(), lasts.tolist(), weights.astype(np.float32)):
            yield slice(first, last), row[: last - first]


def _resampled(cells: Array, edges: Array, pixels: range, grain: float) -> Array:
    """Resample the first axis, whose cells have these edges, in pixels. `grain` pixels will be seen as one."""
    if edges[0] > edges[-1]:
        cells, edges = cells[::-1], edges[::-1]
    reach = 2 * grain if np.median(np.diff(edges)) < _FINE * grain else 1
    lines = np.ascontiguousarray(cells).reshape(len(cells), -1)
    result = np.empty((len(pixels), lines.shape[1]), np.float32)
    for place, (around, weights) in enumerate(_weights(edges, pixels, reach)):
        result[place] = np.dot(weights, lines[around])
    return result.reshape(len(pixels), *cells.shape[1:])


class Cells(AxesImage):
    """A picture of cells.

    `colours[j, i]` is the RGBA, in bytes, between xs[i] and xs[i + 1] and between ys[j] and ys[j + 1].
    """

    grain = 1.0  # how many pixels will be seen as one

    def __init__(self, panel: Axes, colours: Array, xs: Array, ys: Array) -> None:
        is_even = all(np.allclose(np.diff(edges), edges[1] - edges[0]) for edges in (xs, ys))
        # With "none", a PDF holds the cells themselves, and `make_image` is asked not to resample them.
        super().__init__(panel, interpolation="none" if is_even else "nearest", origin="lower")
        self._colours = colours
        self._xs = xs
        self._ys = ys
        self.set_data(colours)
        panel.add_image(self)
        self.set_clip_path(panel.patch)
        self.set_extent((xs[0], xs[-1], ys[0], ys[-1]))
        panel.autoscale_view()  # over all the panels that share its axes

    def _edges_in_pixels(self) -> tuple[Array, Array]:
        xs = self.axes.get_xaxis_transform().transform(np.c_[self._xs, np.zeros(len(self._xs))])[:, 0]
        ys = self.axes.get_yaxis_transform().transform(np.c_[np.zeros(len(self._ys)), self._ys])[:, 1]
        return xs, ys

    def is_fine(self, grain: float) -> bool:
        """Return whether it would show false bands if it were shrunk by this factor."""
        return any(np.median(abs(np.diff(edges))) < _FINE * grain for edges in self._edges_in_pixels())

    def make_image(self, renderer: Any, magnification: float = 1.0, unsampled: bool = False) -> Any:
        if unsampled:
            return super().make_image(renderer, magnification, unsampled)
        xs, ys = (edges * magnification for edges in self._edges_in_pixels())
        left, bottom, right, top = (round(end * magnification) for end in self.axes.bbox.extents)
        image = self._colours.copy()
        image[image[..., 3] == 0] = 0  # so that an empty cell lends no colour to its neighbours
        passes = [(0, ys, range(bottom, top)), (1, xs, range(left, right))]
        for axis, edges, pixels in sorted(passes, key=lambda one: len(one[2]) / len(one[1])):  # what shrinks goes first
            image = _resampled(image.swapaxes(0, axis), edges, pixels, self.grain).swapaxes(0, axis)
        gain = 255 / np.maximum(image[..., 3], 1)
        for channel in range(3):
            image[..., channel] *= gain
        in_bytes = np.ascontiguousarray(image.round(out=image).clip(0, 255, out=image), np.uint8)
        return in_bytes, left / magnification, bottom / magnification, IdentityTransform()


def show_grid(panel: Axes, colours: Array) -> None:
    """Show cells that are centred on 0, 1, 2, ..., with the first row at the top, in a frame."""
    rows, columns = colours.shape[:2]
    Cells(panel, colours, np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5)
    panel.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    panel.spines[:].set_visible(True)
