"""The look of nimsweep's figures, for a plot of one's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from nimsweep.inputs import InputError, choice
from nimsweep.publish.figures import canvas, own_plots
from nimsweep.study.styles import read_style, settings_of


@contextmanager
def style(*files: str | PathLike[str], width: str = "column") -> Iterator[None]:
    """Within this, pyplot's figures look like nimsweep's. They keep the look if they are saved or shown afterwards.

    `width` is "column" or "page". Each of the matplotlib style `files` overrides the look, as a study's `style` does.
    """
    choice("width", width, canvas.INCHES)
    settings: dict[str, str] = {}
    for file in files:
        if not isinstance(file, str | PathLike):
            raise InputError("give each style file by its path, as in style('journal.mplstyle', 'mine.mplstyle')")
        settings |= settings_of(read_style(Path(file).expanduser()))
    with own_plots.styled(width, settings):
        yield
