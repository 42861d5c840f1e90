"""What colour stands for in a figure: named classes with a legend, or numbers with a bar."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize, to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from nimsweep.batch import Array
from nimsweep.measures.presentation.figure_specs import FEW
from nimsweep.publish.figures import canvas

# P-positions are dark. The others are Paul Tol's light colours, on which a digit reads well.
_FILLS = ("#222222", "#99DDFF", "#EEDD88", "#EE8866", "#44BB99", "#FFAABB", "#77AADD", "#BBCC33", "#DDDDDD")


class Colours:
    """The colours of a column's values. With `ordered`, even a few numbers take theirs from the scale."""

    def __init__(self, values: pl.Series | None, log: bool = False, ordered: bool = False) -> None:
        self._ordered = False
        self.classes: list[Any] = [None]
        self.scale: ScalarMappable | None = None
        if values is None or values.is_empty():
            return
        self.classes = values.unique().sort().to_list()
        self.whole = values.dtype.is_integer()
        self._ordered = ordered and values.dtype != pl.String
        if values.dtype != pl.String and len(self.classes) > FEW:
            low, high = self.classes[0], self.classes[-1]
            norm = LogNorm(low, high) if log and high > 10 * low else Normalize(low, high if high > low else low + 1)
            self.scale = ScalarMappable(norm)

    def of(self, value: Any) -> Any:
        if self.scale:
            return self.scale.to_rgba(value)
        i = self.classes.index(value)
        cycle = mpl.rcParams["axes.prop_cycle"].by_key().get("color", ["k"])
        if self._ordered or len(self.classes) > len(cycle):
            return mpl.colormaps[mpl.rcParams["image.cmap"]](i / max(1, len(self.classes) - 1))
        return cycle[i]

    def of_each(self, values: pl.Series) -> Array:
        """Return a row of RGBA for each value."""
        if self.scale:
            return np.asarray(self.scale.to_rgba(values.to_numpy()))
        palette = np.array([to_rgba(self.of(value)) for value in self.classes])
        return np.asarray(palette[pl.Series(self.classes).search_sorted(values).to_numpy()])

    def marker(self, value: Any) -> str:
        return "o" if self.scale else canvas.MARKERS[self.classes.index(value) % len(canvas.MARKERS)]

    def explain(self, figure: Figure, axes: Sequence[Axes], title: str, handles: dict[Any, Any]) -> None:
        """Add the bar, or a legend outside the axes, for which the figure grows."""
        if self.scale:
            canvas.colour_bar(figure, axes, self.scale, title, self.whole)
        elif self.classes != [None]:
            shown = [value for value in self.classes if value in handles]
            words = [f"{value:.6g}" if isinstance(value, float) else str(value) for value in shown]
            canvas.legend_above(figure, {word: handles[value] for word, value in zip(words, shown)}, title)


class ValuePalette:
    """The colours of nim values or outcomes: a fill for each of a few values, or else a scale."""

    def __init__(self, largest: int, outcomes: bool) -> None:
        self.noun = "outcome" if outcomes else "nim value"
        self._largest = largest
        self._outcomes = outcomes
        self._scale = ScalarMappable(Normalize(0, largest)) if largest >= FEW else None

    @property
    def has_bar(self) -> bool:
        return self._scale is not None

    def image(self, values: Array) -> Array:
        """Return the RGBA of each value, in bytes. A value of -1 leaves its cell blank."""
        fills = (255 * to_rgba_array(_FILLS)).astype(np.uint8)
        image = self._scale.to_rgba(values, bytes=True) if self._scale else fills[values]
        image[values < 0] = 255
        return np.asarray(image)

    def is_dark(self, value: int) -> bool:
        return value < self._largest / 2 if self._scale else value == 0

    def explain(self, figure: Figure, axes: list[Axes], title: str | None) -> None:
        """Add the bar or the legend."""
        name = canvas.label(title, self.noun)
        if self._scale:
            canvas.colour_bar(figure, axes, self._scale, name, whole=True)
        else:
            words = "PN" if self._outcomes else map(str, range(self._largest + 1))
            entries = {word: Patch(color=fill) for word, fill in zip(words, _FILLS)}
            canvas.legend_above(figure, entries, name, handle_length=1)
