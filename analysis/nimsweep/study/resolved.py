"""A sweep as a plan or a manifest has it, with every default filled in."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nimsweep.engines.lookup import has_fast_path
from nimsweep.games import plugins, registry
from nimsweep.games.kinds import KINDS
from nimsweep.games.ruleset import Ruleset, traits
from nimsweep.inputs import InputError, Json
from nimsweep.inputs.fields import at
from nimsweep.measures import lookup
from nimsweep.study.sweep import Sweep


def needs_plugins(keys: dict[str, Any]) -> bool:
    """Return whether a sweep, as `Sweep.plain` gives it, has a game that is not built in."""
    sides = [keys, *keys.get("compare", {}).values()]
    return any(side["game"] not in registry.BUILT_IN for side in sides if "game" in side)


def has_one_solver(keys: dict[str, Any]) -> bool:
    """Return whether a sweep has a built-in game whose rows the plain solver makes, so that it checks only itself."""
    for side in [keys, *(keys | changes for changes in keys.get("compare", {}).values())]:
        game = registry.BUILT_IN.get(side["game"])
        if game and not has_fast_path(game, side["measure"], side.get("play", ())):
            return True
    return False


def stored_sweep(study: dict[str, Any], name: str, folder: Path, run_plugins: bool) -> Sweep:
    """Return one sweep of a study as `Study.plain` gives it. `folder` has the copies of its files."""
    keys, games = study["sweeps"][name], registry.BUILT_IN
    if run_plugins and needs_plugins(keys):
        games = registry.with_plugins(plugins.load(folder / copy) for copy in study.get("plugins", ()))
    with at("sweeps", name):
        return Sweep.parse(name, keys, folder, games)


def _base_class(keys: Json) -> type[Ruleset]:
    """Return the first kind of game that has this measure with these keys. Released folders do not name the kind."""
    for base, kind in KINDS.items():
        measure = lookup.measures_in(kind).get(keys["measure"])
        if measure and keys.keys() & lookup.all_keys() <= set(measure.known_keys()):
            return base
    raise InputError("no kind of game has these keys")


def _stand_in(name: str, keys: Json, has_window: bool) -> type[Ruleset]:
    """Return a game with the same columns as a plug-in's, and no rules."""

    def options(self: Ruleset, position: object) -> Iterable[object]:
        raise InputError(f"that needs the rules of {name}, and so runs the code in inputs/; `run_plugins` allows it")

    body = {"name": name, "options": options, "__annotations__": dict.fromkeys(keys.get("parameters", ()), int)}
    body |= {"window": lambda self: 1} if has_window else {}
    choices = {key: words for game in registry.BUILT_IN.values() for key, words in traits(game).choices.items()}
    body |= {"choices": {key: words for key, words in choices.items() if key in keys}}
    return type("StandIn", (_base_class(keys),), body)


def sweep_of_results(manifest: Json, name: str, folder: Path, run_plugins: bool) -> Sweep:
    """Without `run_plugins`, a plug-in's sweep serves to read its tables, and cannot compute."""
    import polars as pl  # here, as a job that only plans is spared it

    keys, facts = manifest["study"]["sweeps"][name], manifest["sweeps"][name]
    if run_plugins or not needs_plugins(keys):
        return stored_sweep(manifest["study"], name, folder, run_plugins)
    columns = pl.scan_parquet((folder / f"{facts['table']}.parquet").absolute(), glob=False).collect_schema()
    sides = {"": keys} | {f"{side}_": changes for side, changes in keys.get("compare", {}).items()}
    games = dict(registry.BUILT_IN)
    for prefix, side in sides.items():
        if "game" in side and side["game"] not in games:
            games[side["game"]] = _stand_in(side["game"], keys, f"{prefix}observed_period" not in columns)
    with at("sweeps", name):
        return Sweep.parse(name, keys, folder, games)
