"""Work that a folder holds without a stamp of today's: a manifest alone vouches for a finished run."""

import json
from contextlib import suppress

from nimsweep.pipeline.plan import first_release, job_keys
from nimsweep.pipeline.store.folder import STATE, Stamp
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.study.names import file_name

_UNREADABLE = (OSError, ValueError, KeyError, TypeError, AttributeError)  # the file is missing, or was edited


def _of_manifest(inventory: Inventory) -> dict[str, Stamp]:
    manifest, keys = inventory.manifest, []
    stamps: dict[str, Stamp] = {}
    release, files = manifest["nimsweep"], manifest["files"]
    for name, resolved in manifest["study"]["sweeps"].items():
        facts = manifest["sweeps"][name]
        code = first_release.code_of(facts["code"], resolved["game"], resolved["measure"])
        keys.append(job_keys.sweep_keys(name, resolved, code, release, files.get(manifest["study"].get("style"))))
        stamps |= dict.fromkeys(keys[-1], Stamp(files, facts))
        if "swept" not in facts:  # the first release published less
            del stamps[keys[-1].publish]
    return stamps | {job_keys.report_key(manifest["name"], manifest["study"], release, keys): Stamp(files, {})}


def _of_an_unfinished_first_release(inventory: Inventory) -> dict[str, Stamp]:
    """nimsweep 1.0.0 saved the study of its last run, and kept the stamps of no other."""
    sweeps, stamps = json.loads((inventory.folder / STATE / "plan.json").read_bytes())["study"]["sweeps"], {}
    for path, (files, facts) in inventory.stamps.items():
        if path.startswith(f"{STATE}/merge/") and "sweep" in facts:
            resolved = sweeps[facts["sweep"]]
            code = f"{resolved['game']} {resolved['measure']} 1"
            key = job_keys.sweep_keys(facts["sweep"], resolved, code, "", None).merge
            stamps[key] = Stamp(files, facts | {"table": f"tables/{file_name(facts['sweep'])}", "code": code})
    return stamps


def stamps(inventory: Inventory) -> dict[str, Stamp]:
    """Return a stamp for each job's key. It may also list the files and the facts of other jobs."""
    found: dict[str, Stamp] = {}
    for source in (_of_an_unfinished_first_release, _of_manifest):
        with suppress(*_UNREADABLE):
            found |= source(inventory)
    return found
