"""Close a run: write the resolved study, the report and the manifest, and remove what they no longer list."""

import platform
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import cast

import yaml

from nimsweep.inputs import Json
from nimsweep.pipeline.plan import cleanup
from nimsweep.pipeline.plan.jobs import Plan
from nimsweep.pipeline.store.folder import FORMAT, SEARCHES, Draft, Folder
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.pipeline.store.job_results import Hashes, Manifest, PublishResult, SweepEntry, WarningEntry
from nimsweep.pipeline.store.manifest import VERIFICATION, read_verification
from nimsweep.publish import html_report
from nimsweep.publish.tables import latex
from nimsweep.publish.text import headlines
from nimsweep.study import doubts
from nimsweep.study.names import STYLE_COPY
from nimsweep.study.resolved import stored_sweep
from nimsweep.study.sweep import Sweep

_LIBRARIES = ("numpy", "numba", "llvmlite", "polars", "joblib", "matplotlib", "pydantic", "snakemake")
# The keys that each stage gives to a sweep's entry in the manifest, in their order there.
_ENTRY_KEYS = {
    "merge": ("table", "code", "rows", "kept", "unproved", "observed", "core_seconds", "checks", "groups"),
    "publish": ("swept", "assurance", "methods", "findings", "warnings", "figures", "captions", "left_out", "errors"),
    "check": ("checks",),
    "group": ("groups",),
}


def _write_implied_stamps(folder: Folder, plan: Plan) -> None:
    """Stamp the tables for which only the manifest vouches, as it is about to be replaced."""
    for job in plan.stages():
        if job.stage in ("merge", "check", "group") and job.implied_stamp and not folder.stamp(job.stamp):
            with Draft(folder) as draft:
                draft.hashes = dict(job.implied_stamp.files)
                draft.stamp(job.stamp, job.implied_stamp.result)
                draft.commit()


def _entry(sweep: Sweep, plan: Plan, inventory: Inventory) -> SweepEntry:
    """Gather what the manifest says of a sweep from the stamps of its jobs."""
    gathered: Json = {}
    for job in plan.stages():
        if job.sweep == sweep.name:
            result = inventory.stamps[job.stamp].result
            gathered |= {key: result[key] for key in _ENTRY_KEYS[job.stage] if key in result}
            if job.stage == "publish" and "errors" in result:
                gathered["errors"] = [headlines.with_its_log(line, job.log) for line in result["errors"]]
    for key in {"checks", "groups"} - plan.study["sweeps"][sweep.name].keys():  # an earlier manifest may have had some
        gathered.pop(key, None)
    entry = cast(SweepEntry, gathered)

    # The publishing job cannot give these warnings, as it is not redone when a check changes.
    found = doubts.of_the_keys(sweep) + doubts.of_the_results(sweep, entry["rows"], entry.get("checks", ()))
    warnings = [WarningEntry(place=list(doubt.place), line=str(doubt)) for doubt in found]
    warnings += entry.pop("warnings", [])
    if warnings:
        entry["warnings"] = warnings
    return entry


def _files(plan: Plan, inventory: Inventory) -> Hashes:
    """Return the files that stay in the folder, beside those that this job writes."""
    files: Hashes = {}
    for job in plan.stages():
        if job.stage != "report":
            files |= inventory.stamps[job.stamp].files
    for name in (STYLE_COPY, *plan.read_in_place):  # the copy of the style is never removed, as it may be the only one
        if inventory.is_unedited(name):
            files[name] = str(inventory.hash_of(name))
    return files


def _write_study(draft: Draft, plan: Plan, copies: Path) -> str:
    """Write study.yaml and the copies of the files that it names. Return the study as text."""
    resolved = yaml.safe_dump(plan.study, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
    draft.write("study.yaml", f"# The study as it was run. Each run rewrites this file.\n{resolved}")
    for name in plan.copies:
        draft.write(name, (copies / name).read_bytes())
    draft.discard(*draft.paths.keys() & plan.read_in_place)
    return resolved


def run(draft: Draft, plan: Plan, copies: Path) -> None:
    """Do the last job of a run. `copies` is the folder that has the plan's copies of the user's files."""
    folder = draft.folder
    cleanup.remove_unfinished(folder)
    shutil.rmtree(folder / SEARCHES, ignore_errors=True)
    if read_verification(folder):  # it speaks of the manifest that is about to be replaced
        (folder / VERIFICATION).unlink()
    _write_implied_stamps(folder, plan)

    inventory = Inventory(folder)
    sweeps = [stored_sweep(plan.study, name, copies, run_plugins=True) for name in plan.study["sweeps"]]
    files = _files(plan, inventory)
    manifest: Manifest = {
        "format": FORMAT,
        "nimsweep": version("nimsweep"),
        "name": plan.name,
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
        "study": plan.study,
        "sweeps": {sweep.name: _entry(sweep, plan, inventory) for sweep in sweeps},
        "files": files,
    }
    published: dict[str, PublishResult] = {
        job.sweep: inventory.stamps[job.stamp].result for job in plan.stages() if job.stage == "publish"
    }
    study_text = _write_study(draft, plan, copies)
    texts = [(folder / name).read_text(encoding="utf-8") for result in published.values() for name in result["tables"]]
    draft.write("tables.tex", latex.document(texts))
    draft.write(
        "report.html",
        html_report.report(folder, manifest, {sweep.name: sweep for sweep in sweeps}, published, study_text),
    )
    manifest["files"] = dict(sorted((files | draft.hashes).items()))
    draft.write_json("manifest.json", manifest)
    for name in cleanup.remove_outdated(inventory, plan, {*files, *draft.paths}):
        print(f"Removed {name}, which the study no longer asks for.")
