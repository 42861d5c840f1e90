"""A finished results folder."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from nimsweep.inputs import InputError, Json, choice
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Folder
from nimsweep.pipeline.store.manifest import finished_manifest
from nimsweep.publish.text import headlines
from nimsweep.study.names import file_name

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure


class Results:
    """The tables of a run, as polars frames."""

    jobs_run = damaged_shards = unused_shards = 0  # by the call that returned these results

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.manifest = finished_manifest(Folder(self.folder))
        if not isinstance(self.manifest.get("sweeps"), dict):
            raise InputError(f"the manifest of {folder} is damaged; run the study again")
        self.sweeps = list(self.manifest["sweeps"])

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"

    def __str__(self) -> str:
        """Return what was found, in a few lines for each sweep."""
        return headlines.summary(self.manifest["sweeps"])

    def _listed(self, sweep: str, name: str, what: str) -> str:
        if name not in self.manifest["files"]:
            raise InputError(f"the sweep {sweep!r} has no {what}")
        return name

    def _stem(self, sweep: str) -> str:
        return file_name(choice("sweep", sweep, self.sweeps))

    def _read(self, sweep: str, part: str) -> "pl.DataFrame":
        name = self._listed(sweep, table_files.table_name(self._stem(sweep), part), part)
        return table_files.scan(Folder(self.folder), name).collect()

    def _numeric(self, frame: "pl.DataFrame", sweep: str, group: str | None = None) -> "pl.DataFrame":
        """Turn the exact counts into integers. The study says which columns they are."""
        from nimsweep.pipeline.store.frames import with_numeric_counts
        from nimsweep.study.resolved import sweep_of_results

        layout = sweep_of_results(self.manifest, sweep, self.folder, run_plugins=False).layout(group)
        return with_numeric_counts(frame, layout.schema)

    def table(self, sweep: str, *, numeric: bool = False) -> "pl.DataFrame":
        """Return the stored rows. The exact counts of coin positions are text, or with `numeric` integers."""
        frame = self._read(sweep, "")
        return self._numeric(frame, sweep) if numeric else frame

    def groups(self, sweep: str, name: str, *, numeric: bool = False) -> "pl.DataFrame":
        names = self.manifest["sweeps"][choice("sweep", sweep, self.sweeps)].get("groups")
        if not names:
            raise InputError(f"the sweep {sweep!r} has no groups")
        frame = self._read(sweep, f"{file_name(choice('group', name, names))}.groups")
        return self._numeric(frame, sweep, name) if numeric else frame

    def fits(self, sweep: str) -> Json:
        """Return the conjectured formulas, as fit.json has them, and each also as text, under "formula".

        Where none fits, the entry is None.
        """
        from nimsweep.publish.fits.conjectures import stored_in_words

        name = self._listed(sweep, f"tables/{self._stem(sweep)}.fit.json", "fit")
        stored = json.loads((self.folder / name).read_bytes())
        return {key: fit and {"formula": stored_in_words(fit)} | fit for key, fit in stored.items()}

    def figure(self, sweep: str, name: str, *, run_plugins: bool = False) -> "Figure":
        """Draw a figure again, for further work in matplotlib.

        A picture of a plug-in's sequences has to run the folder's copy of it, and so needs `run_plugins`.
        """
        from nimsweep.publish.figures.redrawing import redraw

        return redraw(self.folder, self.manifest, choice("sweep", sweep, self.sweeps), name, run_plugins)

    def summary(self, sweep: str) -> "pl.DataFrame":
        return self._read(sweep, "summary")

    def records(self, sweep: str) -> "pl.DataFrame":
        return self._read(sweep, "records")

    def checks(self, sweep: str) -> "pl.DataFrame":
        return self._read(sweep, "checks")
