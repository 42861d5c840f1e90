"""Draw a figure of finished results again."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from nimsweep.inputs import InputError, choice
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.store.folder import Folder
from nimsweep.publish.figures import canvas, drawing
from nimsweep.publish.merged import MergedTables
from nimsweep.study.resolved import sweep_of_results

if TYPE_CHECKING:
    from nimsweep.api.results import Results


def redraw(results: "Results", sweep_name: str, name: str, run_plugins: bool) -> Figure:
    sweep = sweep_of_results(results.manifest, sweep_name, results.folder, run_plugins)
    specs, style = outputs.figures(sweep), results.manifest["study"].get("style")
    if not specs:
        raise InputError(f"the sweep {sweep_name!r} has no figures")
    with canvas.styled(style and results.folder / style):
        try:
            drawn = drawing.draw(
                MergedTables(Folder(results.folder), sweep), name, specs[choice("figure", name, specs)]
            )
        except canvas.NothingToShow as reason:
            raise InputError(f"the figure {name!r} is left out, as {reason}") from None
        drawn.figure.draw_without_rendering()  # so that its ticks take the style too
    return drawn.figure
