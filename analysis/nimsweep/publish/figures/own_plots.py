"""Give the look of `canvas` to the figures that a user makes with pyplot."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib as mpl
from matplotlib import style
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from nimsweep.publish.figures import canvas

_made: ContextVar[list[Figure] | None] = ContextVar("made", default=None)  # within the innermost `styled`


class _OwnFigure(canvas.StyledFigure):
    """A figure that is also shown in its style. Ticks are made only as it is drawn."""

    def draw(self, renderer: RendererBase) -> None:
        with self.in_its_style():
            super().draw(renderer)


def note(figure: Figure) -> None:
    """Take note of a new figure. pyplot calls this, as one of its `figure.hooks`."""
    if (made := _made.get()) is not None and type(figure) is Figure:
        made.append(figure)


@contextmanager
def styled(width: str, users_settings: Mapping[str, str]) -> Iterator[None]:
    """Within this, a figure gets the look and the size of nimsweep's. It keeps the style that holds at the end."""
    settings: Any = {
        "figure.figsize": (canvas.INCHES[width], canvas.panel_height(canvas.INCHES[width])),
        "figure.constrained_layout.use": True,
        "figure.hooks": [f"{__name__}:note"],
        "lines.markersize": 3,
    }
    made: list[Any] = []
    token = _made.set(made)
    is_interactive = mpl.is_interactive()
    try:
        with canvas.styled(settings):
            style.use(dict(users_settings))
            yield
            for figure in made:
                figure.__class__ = _OwnFigure
                figure.keep_style()
            is_interactive = mpl.is_interactive()  # a notebook switches it on at its first figure
    finally:
        _made.reset(token)
        mpl.interactive(is_interactive)
