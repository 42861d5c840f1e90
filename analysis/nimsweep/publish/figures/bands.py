"""What `low` and `high` add to a figure: a band around a line, or an error bar on each point."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes

_RASTER = 3000  # more points than this become an image within the PDF


def draw_bars(panel: Axes, data: pl.DataFrame, colours: Any) -> None:
    """Draw a bar through each point, if the figure has `low` and `high`. `colours` is one for all, or one for each."""
    if "low" not in data.columns:
        return
    look: Any = {"lw": 0.7, "zorder": 1.5, "rasterized": len(data) > _RASTER}
    panel.vlines(data["x"], data["low"], data["high"], colors=colours, **look)
    if len(data) <= 200:  # more caps would hide the points
        for end in ("low", "high"):
            panel.scatter(data["x"], data[end], s=12, marker="_", color=colours, **look)


def draw_band(panel: Axes, data: pl.DataFrame, colour: Any) -> None:
    """Shade a band around each line of one colour, if the figure has `low` and `high`. A lone point gets a bar."""
    if "low" not in data.columns:
        return
    for line in data.partition_by("group") if "group" in data.columns else [data]:
        if len(line) == 1:
            draw_bars(panel, line, colour)
        else:
            x, low, high = (line[key].to_numpy() for key in ("x", "low", "high"))
            look: Any = {"color": colour, "zorder": 1, "rasterized": len(data) > _RASTER}
            panel.fill_between(x, low, high, alpha=0.14, lw=0, **look)
            panel.plot(x, low, x, high, alpha=0.6, lw=0.35, **look)  # the edges tell overlapping bands apart


def cut_off_for_log(data: pl.DataFrame) -> tuple[pl.DataFrame, float | None]:
    """Lift the ends that a log scale cannot show to just below all else. Also return that height, if there are any."""
    heights = np.concatenate([data[key].cast(pl.Float64).to_numpy() for key in ("y", "low", "high")])
    if not (heights <= 0).any():
        return data, None
    bottom = float(heights[heights > 0].min()) / 2
    return data.with_columns(pl.col("low", "high").cast(pl.Float64).clip(bottom)), bottom
