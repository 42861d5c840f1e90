"""Draw a figure of finished results again."""

from pathlib import Path

from matplotlib.figure import Figure

from nimsweep.inputs import InputError, choice
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.store.folder import Folder
from nimsweep.pipeline.store.job_results import Manifest
from nimsweep.publish.figures import canvas, drawing
from nimsweep.publish.merged import MergedTables
from nimsweep.study.resolved import sweep_of_results


def redraw(folder: Path, manifest: Manifest, sweep_name: str, name: str, run_plugins: bool) -> Figure:
    sweep = sweep_of_results(manifest, sweep_name, folder, run_plugins)
    specs = outputs.figures(sweep)
    style = manifest["study"].get("style")
    if not specs:
        raise InputError(f"the sweep {sweep_name!r} has no figures")
    with canvas.styled(style and folder / style):
        try:
            drawn = drawing.draw(MergedTables(Folder(folder), sweep), name, specs[choice("figure", name, specs)])
        except canvas.NothingToShow as reason:
            raise InputError(f"the figure {name!r} is left out, as {reason}") from None
        drawn.figure.draw_without_rendering()  # so that its ticks take the style too
    return drawn.figure
