"""Check the manifest against the files, and against the study."""

from collections.abc import Iterator

import yaml

from nimsweep.inputs import limits
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Folder, sha256
from nimsweep.pipeline.store.job_results import Manifest
from nimsweep.pipeline.store.manifest import is_inside
from nimsweep.study.reader import Document
from nimsweep.study.resolved import sweep_of_results
from nimsweep.study.sweep import Sweep

_KEYS = {"nimsweep": str, "name": str, "versions": dict, "study": dict, "sweeps": dict, "files": dict}


def missing_keys(manifest: Manifest) -> list[str]:
    return [f"manifest.json lacks `{key}`" for key, kind in _KEYS.items() if not isinstance(manifest.get(key), kind)]


def damaged(folder: Folder, manifest: Manifest) -> dict[str, str]:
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


def _unlisted(manifest: Manifest, names: list[str]) -> Iterator[str]:
    return (f"manifest.json does not list {name}" for name in names if name not in manifest["files"])


def check_study(folder: Folder, manifest: Manifest, is_damaged: bool) -> Iterator[str]:
    """Compare study.yaml with the manifest's study. One that the user edited and ran is unlisted, but must agree."""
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
            versions = (manifest, {**manifest, "study": written})
            ours, theirs = (sweep_of_results(one, name, folder.root, run_plugins=False).plain() for one in versions)
            for key in sorted(key for key in ours | theirs if ours.get(key) != theirs.get(key)):
                yield f"{name}: manifest.json and study.yaml differ in `{key}`"


def check_listed_files(manifest: Manifest, sweep: Sweep) -> Iterator[str]:
    """Check that each file that the sweep must have is listed, and so has been hashed."""
    entry = manifest["sweeps"][sweep.name]
    names = [*outputs.merged(sweep), *outputs.group_tables(sweep)]
    names += [f"{stem}.{kind}" for stem in entry["figures"].values() for kind in ("pdf", "png")]
    if sweep.keys.checks:
        names.append(table_files.table_name(sweep.stem, "checks"))
    if entry["kept"] <= limits.CSV_ROWS:
        names.append(outputs.csv_name(sweep))
    if sweep.keys.fit and not any(error.startswith("fit: ") for error in entry.get("errors", ())):
        names.append(outputs.fit_name(sweep))
    yield from _unlisted(manifest, names)
    if entry["table"] != f"tables/{sweep.stem}":
        yield f"manifest.json puts the table at {entry['table']}"
