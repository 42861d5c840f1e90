"""Make a sweep again from the keys that a plan or a manifest stores, which have every default filled in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nimsweep.engines.lookup import has_fast_path
from nimsweep.games import plugins, registry
from nimsweep.inputs import Json
from nimsweep.inputs.fields import at
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.stand_ins import stand_in
from nimsweep.study.sweep import Sweep


def needs_plugins(keys: Json) -> bool:
    """Return whether a sweep, as `Sweep.plain` gives it, has a game that is not built in."""
    sides = [keys, *keys.get("compare", {}).values()]
    return any(side["game"] not in registry.BUILT_IN for side in sides if "game" in side)


def has_one_solver(keys: Json) -> bool:
    """Return whether a sweep has a built-in game whose rows the plain solver makes, so that it checks only itself."""
    for side in [keys, *(keys | changes for changes in keys.get("compare", {}).values())]:
        game = registry.BUILT_IN.get(side["game"])
        if game and not has_fast_path(game, side["measure"], side.get("play", ())):
            return True
    return False


def stored_sweep(study: Json, name: str, folder: Path, run_plugins: bool) -> Sweep:
    """Return one sweep of a study as `Study.plain` gives it. `folder` has the copies of its files."""
    keys = study["sweeps"][name]
    games = registry.BUILT_IN
    if run_plugins and needs_plugins(keys):
        games = registry.with_plugins(plugins.load(folder / copy) for copy in study.get("plugins", ()))
    with at("sweeps", name):
        return parse_sweep(name, keys, folder, games)


def sweep_of_results(manifest: Mapping[str, Any], name: str, folder: Path, run_plugins: bool) -> Sweep:
    """Return one sweep of a results folder.

    Without `run_plugins`, a plug-in's sweep serves to read its tables, and cannot compute.
    """
    import polars as pl  # here, as a job that only plans is spared it

    keys = manifest["study"]["sweeps"][name]
    if run_plugins or not needs_plugins(keys):
        return stored_sweep(manifest["study"], name, folder, run_plugins)
    table = folder / f"{manifest['sweeps'][name]['table']}.parquet"
    columns = pl.scan_parquet(table.absolute(), glob=False).collect_schema()
    sides = {"": keys} | {f"{side}_": changes for side, changes in keys.get("compare", {}).items()}
    games = dict(registry.BUILT_IN)
    for prefix, side in sides.items():
        if "game" in side and side["game"] not in games:
            games[side["game"]] = stand_in(side["game"], keys, f"{prefix}observed_period" not in columns)
    with at("sweeps", name):
        return parse_sweep(name, keys, folder, games)
