"""The look of every figure, and saving one with its data."""

import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from io import BytesIO
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib as mpl
import polars as pl
from matplotlib import mathtext, style, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from nimsweep.inputs import limits
from nimsweep.pipeline.store import csv_export
from nimsweep.pipeline.store.folder import Draft
from nimsweep.publish.figures.cell_images import Cells
from nimsweep.publish.figures.ticks import LogTicksInView, Numbers, Powers, hide_empty_labels

INCHES = {"column": 3.4, "page": 7.0}
_ASPECT = 0.74
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#000000", "#F0E442", "#999999")
MARKERS = "os^Dv<>Ph"
# The parts of a legend, in inches, with room to spare.
_LEGEND_EM, _LEGEND_LETTER, _LEGEND_LINE, _LEGEND_MARGIN = 0.16, 0.052, 0.17, 0.2
_NO_SIZE = [0.0, 0.0]  # unless the user's style sets one, each figure finds its own
_STYLE: Any = {
    "font.family": ["STIXGeneral", "DejaVu Serif", "DejaVu Sans"],
    "font.size": 9,
    "mathtext.fontset": "stix",
    "pdf.fonttype": 42,
    "axes.prop_cycle": mpl.cycler(color=COLOURS),  # type: ignore[attr-defined]
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 5),
    "figure.titlesize": "medium",
    "lines.linewidth": 1,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.title_fontsize": 8,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.0,
    "image.cmap": "viridis",
    "agg.path.chunksize": 10_000,
    "savefig.dpi": 300,
    "figure.figsize": _NO_SIZE,
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in {"labelsize": 8, "major.width": 0.6}.items()},
}


class StyledFigure(Figure):
    """A figure that is saved in the style in which it was made, wherever `savefig` is called."""

    def __init__(self, *arguments: Any, **keys: Any) -> None:
        super().__init__(*arguments, **keys)
        self.keep_style()

    def keep_style(self) -> None:
        """Make the present style the figure's own."""
        self._style = {key: value for key, value in mpl.rcParams.items() if not key.startswith("backend")}

    def in_its_style(self) -> AbstractContextManager[None]:
        # Setting a key checks its value, which takes milliseconds for them all.
        changed: Any = {key: value for key, value in self._style.items() if mpl.rcParams[key] is not value}
        return mpl.rc_context(changed)

    def savefig(self, *arguments: Any, **keys: Any) -> None:
        with self.in_its_style():
            super().savefig(*arguments, **keys)


class Drawn(NamedTuple):
    """A figure, with the data that it shows and the words that go with it."""

    figure: Figure
    data: pl.DataFrame
    notes: list[str]  # at its foot
    caption: str


class NothingToShow(Exception):
    """A default figure would be empty, and is left out. The message says why."""


@contextmanager
def styled(users_style: Any) -> Iterator[None]:
    """Within this, figures get the default style, with the user's style file on top of it."""
    with style.context(["default", _STYLE, *filter(None, [users_style])]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def colour(number: int) -> Any:
    """Return a colour of the present style. A name such as "C3" would be looked up later, in another."""
    return to_rgba(f"C{number}")


def mark_size(marks: float, spread: float, least: float, most: float) -> float:
    """Return a size in points at which so many marks together cover a square of side `spread`."""
    return min(max(spread / marks**0.5, least), most)


def literal(text: str, letters: int = 52) -> str:
    """Wrap a text into lines, and keep matplotlib from taking any of it for mathematics."""
    return fill(text, letters, max_lines=4).replace("$", r"\$")


def label(given: str | None, default: str, letters: int = 44) -> str:
    """Return the study's label or else the default one. $Maths$ that does not parse is shown as typed."""
    if given and "$" in given and given.count("$") % 2 == 0:
        try:
            mathtext.MathTextParser("path").parse(given)
        except ValueError:
            return literal(given, letters)
        return given
    if given is None and len(default) == 1 and default.isascii() and default.isalpha():
        return f"${default}$"
    return literal(default if given is None else given, letters)


def panel_height(width: float, aspect: float = _ASPECT) -> float:
    return min(width, 5.2) * aspect


def panels(
    titles: Sequence[str], width: str = "column", aspect: float = _ASPECT, shared: bool = True
) -> tuple[Figure, list[Axes]]:
    """Return a figure with a panel for each title, two to a row."""
    across, down = min(2, len(titles)), ceil(len(titles) / 2)
    inches = INCHES["page" if across > 1 else width]
    height = panel_height(inches / across, aspect) * down
    figure = StyledFigure(figsize=(inches, height), layout="constrained")
    axes = list(figure.subplots(down, across, sharex=shared, sharey=shared, squeeze=False).ravel())
    for spare in axes[len(titles) :]:
        spare.remove()
    for panel, title in zip(axes, titles):
        if title:
            panel.set_title(literal(title, 50))
    return figure, axes[: len(titles)]


def name_axes(axes: Sequence[Axes], x: str, y: str) -> None:
    """Label the axes of the panels at the bottom and at the left."""
    for i, panel in enumerate(axes):
        panel.set_xlabel(x if i >= len(axes) - 2 else "")
        panel.set_ylabel(y if i % 2 == 0 else "")
        panel.tick_params(labelbottom=i >= len(axes) - 2)


def entitle(figure: Figure, axes: Sequence[Axes], title: str | None) -> None:
    if title and len(axes) == 1:  # a figure's own title and its legend would claim the same place
        axes[0].set_title(label(title, "", 56))
    elif title:
        figure.suptitle(label(title, "", 56))


def legend_above(figure: Figure, entries: Mapping[str, Any], title: str, handle_length: float = 1.6) -> None:
    """Put a legend outside the axes, for which the figure grows."""
    words = [literal(word, 60) or " " for word in entries]
    entry_inches = _LEGEND_EM * (1 + handle_length) + _LEGEND_LETTER * max(map(len, words))
    fitting = int((figure.get_figwidth() - _LEGEND_MARGIN) / entry_inches)
    rows = ceil(len(words) / max(1, fitting))
    shape: Any = {"loc": "outside upper center", "ncols": ceil(len(words) / rows), "handlelength": handle_length}
    figure.legend(entries.values(), words, title=title or None, **shape)
    figure.set_figheight(figure.get_figheight() + _LEGEND_LINE * (rows + 1 if title else rows))


def tidy(axis: Axis, whole: bool) -> None:
    """Choose ticks that a reader expects: whole ones for whole numbers, plain ones on a short log scale."""
    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() == "linear":
        axis.set_major_locator(ticker.MaxNLocator(6, integer=whole, steps=[1, 2, 5, 10], min_n_ticks=1))
        axis.set_major_formatter(Numbers())
        return
    axis.set_major_formatter(Powers())
    axis.set_minor_formatter(ticker.NullFormatter())
    if axis.get_scale() == "log":
        axis.set_major_locator(LogTicksInView())
        axis.set_minor_locator(LogTicksInView(subs="auto"))
    if axis.get_scale() == "log" and high < 60 * low and low > 1e-4 and high < 1e5:
        ticks = [m * 10.0**e for e in range(-4, 5) for m in ((1, 2, 5) if high > 4 * low else range(1, 10))]
        ticks = [tick for tick in ticks if low <= tick <= high and (tick >= 1 or not whole)]
        axis.set_major_locator(ticker.FixedLocator(ticks) if len(ticks) > 1 else ticker.MaxNLocator(4, integer=whole))
        axis.set_major_formatter("{x:g}")
    elif high > 1e3 * low:
        axis.set_minor_locator(ticker.NullLocator())


def colour_bar(figure: Figure, axes: Sequence[Axes], scale: ScalarMappable, title: str, whole: bool) -> None:
    tidy(figure.colorbar(scale, ax=axes, label=title, aspect=25).ax.yaxis, whole)


def say_empty(panel: Axes) -> None:
    panel.text(0.5, 0.5, "No rows to show.", transform=panel.transAxes, ha="center", va="center")
    panel.tick_params(which="both", left=False, bottom=False, labelleft=False, labelbottom=False)


def finish(drawn: Drawn, size: tuple[float, float] | None) -> None:
    """Give a figure the size that was asked for, if any, and its footnotes."""
    if size or list(mpl.rcParams["figure.figsize"]) != _NO_SIZE:
        drawn.figure.set_size_inches(*(size or mpl.rcParams["figure.figsize"]))
    if drawn.notes:
        words = literal(" ".join(drawn.notes), int(drawn.figure.get_figwidth() * 21))
        drawn.figure.supxlabel(words, fontsize=7, style="italic", x=0.02, ha="left")


def preview(figure: Figure, scale: float) -> bytes | None:
    """Return a PNG for the report, which shrinks it to this scale, if the saved one would then show false bands."""
    pictures = figure.findobj(Cells)
    dpi = mpl.rcParams["savefig.dpi"]
    grain = 1 / scale
    if not any(picture.is_fine(grain if dpi == "figure" else grain * figure.dpi / dpi) for picture in pictures):
        return None
    for picture in pictures:
        picture.grain = grain
    _save_png(figure, file := BytesIO())
    return file.getvalue()


def _lay_out(figure: Figure) -> None:
    """Place the panels for good. While a figure has a layout engine, `savefig` draws it twice."""
    FigureCanvasAgg(figure)  # it keeps its renderer, so that the PNG finds each text already measured
    if mpl.rcParams["savefig.dpi"] != "figure":
        figure.set_dpi(mpl.rcParams["savefig.dpi"])
    for panel in figure.axes:
        hide_empty_labels(panel.xaxis)
        hide_empty_labels(panel.yaxis)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with mpl.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)


def _save_png(figure: Figure, file: Path | BytesIO) -> None:
    figure.savefig(file, format="png", metadata={"Software": None}, pil_kwargs={"compress_type": zlib.Z_RLE})


def warm_up() -> None:
    """Load the fonts, the parser of mathematics and the writer of PDF, for which the first figure waits."""
    with styled(None):
        figure = Figure((1, 1))
        figure.text(0, 0, "n $n$")
        FigureCanvasAgg(figure).draw()  # type: ignore[no-untyped-call]
    import_module("matplotlib.backends.backend_pdf")


def save(draft: Draft, stem: str, figure: Figure, data: pl.DataFrame) -> None:
    """Save a figure as PNG and PDF, with its data. Call it within `styled`. The figure's layout is then fixed."""
    _lay_out(figure)
    with draft.writing(f"{stem}.png") as path:
        _save_png(figure, path)
    with draft.writing(f"{stem}.pdf") as path:
        figure.savefig(path, format="pdf", metadata={"CreationDate": None})
    if len(data) <= limits.CSV_ROWS:
        with draft.writing(f"{stem}.csv") as path:
            csv_export.write_csv([data], path)
    else:
        with draft.writing(f"{stem}.parquet") as path:
            data.write_parquet(path)
