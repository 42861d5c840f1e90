"""What colour stands for in a figure: named classes with a legend, or numbers with a bar."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize, to_rgba
from matplotlib.figure import Figure

from nimsweep.batch import Array
from nimsweep.measures.presentation.figure_specs import FEW
from nimsweep.publish.figures import canvas


class Colours:
    def __init__(self, values: pl.Series | None, log: bool = False, ordered: bool = False) -> None:
        """With `ordered`, a few numbers take their colours from the scale, in order."""
        self._ordered = False
        self.classes: list[Any] = [None]
        self.scale: ScalarMappable | None = None
        if values is None or values.is_empty():
            return
        self.classes, self.whole = values.unique().sort().to_list(), values.dtype.is_integer()
        self._ordered = ordered and values.dtype != pl.String
        if values.dtype != pl.String and len(self.classes) > FEW:
            low, high = self.classes[0], self.classes[-1]
            norm = LogNorm(low, high) if log and high > 10 * low else Normalize(low, high if high > low else low + 1)
            self.scale = ScalarMappable(norm)

    def of(self, value: Any) -> Any:
        if self.scale:
            return self.scale.to_rgba(value)
        i, cycle = self.classes.index(value), mpl.rcParams["axes.prop_cycle"].by_key().get("color", ["k"])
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
            bar = figure.colorbar(self.scale, ax=axes, label=title, aspect=25)
            canvas.tidy(bar.ax.yaxis, self.whole)
        elif self.classes != [None]:
            shown = [value for value in self.classes if value in handles]
            words = [f"{value:.6g}" if isinstance(value, float) else str(value) for value in shown]
            canvas.legend_above(figure, {word: handles[value] for word, value in zip(words, shown)}, title)
