"""Recognise finished work that has no stamp: a manifest alone vouches for a run, as in an unpacked export."""

import json
from contextlib import suppress

from nimsweep.pipeline.plan import first_release, job_keys
from nimsweep.pipeline.store.folder import STATE, Stamp
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.study.names import file_name

_UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError)  # the file is missing, or was edited


def _from_the_manifest(inventory: Inventory) -> dict[str, Stamp]:
    manifest = inventory.manifest
    if not manifest:
        return {}
    keys = []
    stamps: dict[str, Stamp] = {}
    release = manifest["nimsweep"]
    files = manifest["files"]
    style_hash = files.get(manifest["study"].get("style", ""))
    for name, resolved in manifest["study"]["sweeps"].items():
        entry = manifest["sweeps"][name]
        code = first_release.code_of(entry["code"], resolved["game"], resolved["measure"])
        keys.append(job_keys.sweep_keys(name, resolved, code, release, style_hash))
        stamps |= dict.fromkeys(keys[-1], Stamp(files, entry))
        if "swept" not in entry:  # the first release published less
            del stamps[keys[-1].publish]
    return stamps | {job_keys.report_key(manifest["name"], manifest["study"], release, keys): Stamp(files, {})}


def _from_a_stopped_first_release(inventory: Inventory) -> dict[str, Stamp]:
    """Find the merges of nimsweep 1.0.0, which saved the study of its last run and kept the stamps of no other."""
    sweeps = json.loads((inventory.folder / STATE / "plan.json").read_bytes())["study"]["sweeps"]
    stamps = {}
    for path, (files, result) in inventory.stamps.items():
        if path.startswith(f"{STATE}/merge/") and "sweep" in result:
            resolved = sweeps[result["sweep"]]
            code = f"{resolved['game']} {resolved['measure']} 1"
            key = job_keys.sweep_keys(result["sweep"], resolved, code, "", None).merge
            stamps[key] = Stamp(files, result | {"table": f"tables/{file_name(result['sweep'])}", "code": code})
    return stamps


def stamps(inventory: Inventory) -> dict[str, Stamp]:
    """Return a stamp for each job's key. It may also list the files and the results of other jobs."""
    found: dict[str, Stamp] = {}
    for source in (_from_a_stopped_first_release, _from_the_manifest):
        with suppress(*_UNREADABLE):
            found |= source(inventory)
    return found
