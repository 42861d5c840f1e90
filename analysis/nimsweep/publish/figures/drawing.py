"""Draw any figure of a sweep, with its caption."""

from nimsweep.measures.presentation.figure_specs import AnyFigure, Binned, Curves, Figure, Gallery, Limits, Tiles
from nimsweep.publish.figures import (
    bitmaps,
    boards,
    canvas,
    curves,
    distributions,
    limiting_densities,
    plots,
    sequence_pictures,
    tiles,
)
from nimsweep.publish.figures.canvas import Drawn, NothingToShow
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.text import wording


def _by_kind(tables: MergedTables, spec: Figure, is_default: bool) -> Drawn:
    """Draw a figure that has a `kind`, as those of a study do. Its own `caption` replaces the one that is made."""
    if spec.kind == "bitmap":
        drawn = bitmaps.draw(tables, spec)
    elif spec.kind == "sequence":
        drawn = sequence_pictures.draw(tables, spec)
    elif spec.kind == "board":
        drawn = boards.draw(tables, spec, is_default)
    else:
        drawn = plots.draw(tables.of(spec.source), spec)
    if is_default and len(drawn.data) < 2:
        among = f", among the rows with {wording.in_words(tables.sweep, spec.where)}" if spec.where else ""
        raise NothingToShow(f"there are fewer than two points to draw{among}")
    if is_default and spec.kind == "heatmap" and spec.color and drawn.data["color"].n_unique() == 1:
        raise NothingToShow(f"every {wording.noun(tables.sweep, spec.color.text)} in it is {drawn.data['color'][0]}")
    for panel in drawn.figure.axes:
        if panel.get_label() != "<colorbar>":
            panel.set(**{key: ends for key, ends in (("xlim", spec.xlim), ("ylim", spec.ylim)) if ends})
    if not spec.caption:
        return drawn
    return drawn._replace(caption=f"{spec.caption} {wording.scope(tables.sweep)}." if is_default else spec.caption)


def draw(tables: MergedTables, name: str, spec: AnyFigure) -> Drawn:
    """Draw a figure, within `canvas.styled`. Raise `NothingToShow` for a default figure that would be empty."""
    match spec:
        case Binned():
            drawn = distributions.draw(tables, spec)
        case Curves():
            drawn = curves.draw(tables, spec)
        case Limits():
            drawn = limiting_densities.draw(tables)
        case Gallery():
            drawn = sequence_pictures.draw_gallery(tables, spec)
        case Tiles():
            drawn = tiles.draw(tables, spec)
        case Figure():
            drawn = _by_kind(tables, spec, is_default=name not in tables.sweep.keys.figures)
    canvas.finish(drawn, spec.size if isinstance(spec, Figure) else None)
    return drawn
