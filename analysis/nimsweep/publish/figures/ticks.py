"""Ticks that are quick to draw.

matplotlib spends milliseconds on each tick that it makes, shown or not, and more on each label that is mathematics.
"""

import re
from collections.abc import Sequence

import matplotlib as mpl
from matplotlib import ticker
from matplotlib.axis import Axis


class Numbers(ticker.ScalarFormatter):
    """The labels of a linear scale. Bare digits are set as text, and a minus sign or a factor as mathematics."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        label = super().__call__(x, pos)
        digits = re.fullmatch(r"\$\\mathdefault\{([\d.]+)\}\$", label)
        return digits[1] if digits and not mpl.rcParams["text.usetex"] else label


class Powers(ticker.LogFormatterSciNotation):
    """The labels of a log scale. They are written out, as in 1, 10, 100, if all are short."""

    def format_ticks(self, values: list[float]) -> list[str]:
        if all(value == 0 or 0.01 <= value <= 100 for value in values):
            return [f"{value:g}" for value in values]
        return super().format_ticks(values)


class LogTicksInView(ticker.LogLocator):
    """The usual ticks of a log scale, without the decade beyond each end."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        low, high = sorted((vmin, vmax))
        return [tick for tick in super().tick_values(vmin, vmax) if low * (1 - 1e-9) <= tick <= high * (1 + 1e-9)]


def hide_empty_labels(axis: Axis) -> None:
    """Spare the layout the labels of minor ticks, which it measures even when they are empty."""
    if isinstance(axis.get_minor_formatter(), ticker.NullFormatter):
        axis.set_tick_params("minor", labelleft=False, labelright=False, labelbottom=False, labeltop=False)
