"""The manifest against the files, and against the study."""

from collections.abc import Iterator

import yaml

from nimsweep.inputs import Json, limits
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Folder, sha256
from nimsweep.pipeline.store.manifest import (
    is_inside,
)
from nimsweep.study.reader import Document
from nimsweep.study.resolved import sweep_of_results
from nimsweep.study.sweep import Sweep

_KEYS = {"nimsweep": str, "name": str, "versions": dict, "study": dict, "sweeps": dict, "files": dict}


def missing_keys(manifest: Json) -> list[str]:
    return [f"manifest.json lacks `{key}`" for key, kind in _KEYS.items() if not isinstance(manifest.get(key), kind)]


def damaged(folder: Folder, manifest: Json) -> dict[str, str]:
    """Return what is wrong with each file that does not have its hash."""
    faults = {}
    for name, expected in manifest["files"].items():
        if not is_inside(name):
            faults[name] = f"manifest.json lists {name}, which is outside the folder"
        elif not (folder / name).is_file():
            faults[name] = f"{name} is missing"
        elif sha256(folder / name) != expected:
            faults[name] = f"{name} was altered"
    return faults


def _unlisted(manifest: Json, names: list[str]) -> Iterator[str]:
    return (f"manifest.json does not list {name}" for name in names if name not in manifest["files"])


def of_the_study(folder: Folder, manifest: Json, is_damaged: bool) -> Iterator[str]:
    """The manifest does not list a study.yaml that the user has edited and run, but it is then that study."""
    study = manifest["study"]
    yield from _unlisted(manifest, ["report.html", "tables.tex", *study.get("plugins", ())])
    if list(manifest["sweeps"]) != list(study["sweeps"]):
        yield "manifest.json has results for other sweeps than those of its study"
    if is_damaged:
        return
    path = folder / "study.yaml"
    written = yaml.safe_load(path.read_bytes()) if path.name in manifest["files"] else Document.read(path).data
    if list(written["sweeps"]) != list(study["sweeps"]) or written.get("title") != study.get("title"):
        yield "study.yaml has other sweeps than manifest.json, or another title"
        return
    for name, keys in written["sweeps"].items():
        if keys != study["sweeps"][name]:  # a default may be unwritten
            versions = (manifest, manifest | {"study": written})
            ours, theirs = (sweep_of_results(one, name, folder.root, run_plugins=False).plain() for one in versions)
            for key in sorted(key for key in ours | theirs if ours.get(key) != theirs.get(key)):
                yield f"{name}: manifest.json and study.yaml differ in `{key}`"


def of_a_sweep(manifest: Json, sweep: Sweep) -> Iterator[str]:
    """Each file that the sweep must have is listed, and so has been hashed."""
    facts = manifest["sweeps"][sweep.name]
    names = [*outputs.merged(sweep), *outputs.group_tables(sweep)]
    names += [f"{stem}.{kind}" for stem in facts["figures"].values() for kind in ("pdf", "png")]
    if sweep.keys.checks:
        names.append(table_files.table_name(sweep.stem, "checks"))
    if facts["kept"] <= limits.CSV_ROWS:
        names.append(outputs.csv_name(sweep))
    if sweep.keys.fit and not any(error.startswith("fit: ") for error in facts.get("errors", ())):
        names.append(outputs.fit_name(sweep))
    yield from _unlisted(manifest, names)
    if facts["table"] != f"tables/{sweep.stem}":
        yield f"manifest.json puts the table at {facts['table']}"
