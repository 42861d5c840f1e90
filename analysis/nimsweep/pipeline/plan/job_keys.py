"""The key of each job: a hash of the study's keys that decide its files, and of a version.

Rows depend on the version of their engine, and so outlast an upgrade. What is made from the rows is cheap, and
depends on the version of nimsweep.
"""

from typing import NamedTuple

from nimsweep.engines.lookup import engine_for
from nimsweep.inputs import Json
from nimsweep.measures.base import Variant
from nimsweep.pipeline.store.folder import digest
from nimsweep.study.sweep import Sweep


class SweepKeys(NamedTuple):
    """The keys of a sweep's jobs. The key of the report depends on their order."""

    merge: str
    check: str
    publish: str
    group: str


def code(sweep: Sweep) -> str:
    """Name the code that computes a sweep, as in `subtraction period 1`. A plug-in adds the hash of its file."""
    names = []
    for measure in sweep.measures:
        game = measure.game
        version = engine_for(measure.game, measure.name)(measure).version
        plugin = f"-{game.__plugin_hash__}" if game.__plugin_hash__ else ""
        names.append(f"{game.name} {measure.name} {version}{plugin}")
    return " beside ".join(dict.fromkeys(names))


def shard_key(sweep: Sweep, variant: Variant, code: str) -> str:
    """Return the key that all shards of one variant share, whatever their ranks."""
    keys = sweep.keys.plain()
    reduction = None
    if sweep.keys.keep:  # the shards then test the checks, and name their counterexamples by the labels
        reduction = [keys["keep"], keys["checks"], keys["checks"] and sweep.labels]
        if sweep.keys.groups:
            reduction.append(list(keys["groups"].values()))
    compared = [keys["compare"]] if sweep.sides else []
    return digest([code, sweep.measure.identity(variant), keys["let"], reduction, *compared])


def sweep_keys(name: str, resolved: Json, code: str, version: str, style_hash: str | None) -> SweepKeys:
    """Return the keys of a sweep's jobs. `resolved` is the sweep with its defaults filled in, as a manifest has it."""
    rows = dict(sorted(resolved.items()))  # the keys that are left in it decide the rows
    published = [rows.pop(key, None) for key in ("figures", "tables", "fit")]
    checks = None if "keep" in rows else rows.pop("checks", None)
    groups = None if "keep" in rows else rows.pop("groups", None)
    published += [groups, *(rows.pop(key, None) for key in ("default_figures", "title", "description"))]
    if "compile" in rows:  # it changes no row, but the resolved study has it
        published.append(rows.pop("compile"))
    merge = digest([name, code, rows])
    check = digest([merge, version, checks])
    group = digest([merge, version, "groups", groups])
    return SweepKeys(merge, check, digest([merge, version, published, style_hash]), group)


def report_key(name: str, study: Json, version: str, keys: list[SweepKeys]) -> str:
    return digest([name, study.get("title"), study.get("plugins"), version, keys])
