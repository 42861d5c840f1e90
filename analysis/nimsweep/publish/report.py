"""Close a run: write the resolved study, the report and the manifest, and remove what they no longer list."""

import platform
import shutil
from importlib.metadata import version
from pathlib import Path

import yaml

from nimsweep.inputs import Json
from nimsweep.pipeline.plan import cleanup
from nimsweep.pipeline.plan.jobs import Plan
from nimsweep.pipeline.store.folder import FORMAT, SEARCHES, Draft
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.pipeline.store.manifest import (
    VERIFICATION,
    read_verification,
)
from nimsweep.publish import html_report
from nimsweep.publish.tables import latex
from nimsweep.publish.text import headlines
from nimsweep.study import doubts
from nimsweep.study.names import STYLE_COPY
from nimsweep.study.resolved import stored_sweep
from nimsweep.study.sweep import Sweep

_LIBRARIES = ("numpy", "numba", "llvmlite", "polars", "joblib", "matplotlib", "pydantic", "snakemake")
# The facts that each stage gives to a sweep's entry in the manifest.
_FACTS = {
    "merge": ("table", "code", "rows", "kept", "unproved", "observed", "core_seconds", "checks", "groups"),
    "publish": (
        *("swept", "assurance", "methods", "findings", "warnings"),
        *("figures", "captions", "left_out", "errors", "tables", "previews"),
    ),
    "check": ("checks",),
    "group": ("groups",),
}


def _gather(plan: Plan, inventory: Inventory) -> tuple[dict[str, Json], dict[str, str]]:
    """Return the facts about each sweep, and the hash of each of their files."""
    sweeps: dict[str, Json] = {name: {} for name in plan.study["sweeps"]}
    files: dict[str, str] = {}
    for job in plan.jobs.values():
        if job.stage in _FACTS:
            stamp = inventory.stamps[job.stamp]
            sweeps[job.sweep] |= {name: stamp.facts[name] for name in _FACTS[job.stage] if name in stamp.facts}
            files |= stamp.files
            if job.stage == "publish" and "errors" in stamp.facts:
                sweeps[job.sweep]["errors"] = [headlines.with_its_log(line, job.log) for line in stamp.facts["errors"]]
    for name, facts in sweeps.items():
        for key in {"checks", "groups"} - plan.study["sweeps"][name].keys():  # an earlier manifest may have had some
            facts.pop(key, None)
    return sweeps, files


def _add_warnings(facts: Json, sweep: Sweep) -> None:
    """Add those that the publishing job cannot give, as it is not redone when a check changes."""
    found = doubts.of_the_keys(sweep) + doubts.of_the_results(sweep, facts["rows"], facts.get("checks", ()))
    if warnings := [*(doubt.plain() for doubt in found), *facts.pop("warnings", ())]:
        facts["warnings"] = warnings


def run(draft: Draft, plan: Plan, copies: Path) -> None:
    """`copies` is the folder that has the plan's copies of the user's files."""
    folder = draft.folder
    cleanup.remove_unfinished(folder)
    shutil.rmtree(folder / SEARCHES, ignore_errors=True)
    if read_verification(folder):  # it speaks of the manifest that is about to be replaced
        (folder / VERIFICATION).unlink()
    for job in plan.stages():  # so that the tables do not depend on the manifest that is about to be replaced
        if job.stage in ("merge", "check", "group") and job.inherited and not folder.stamp(job.stamp):
            with Draft(folder) as adopted:
                adopted.hashes = dict(job.inherited.files)
                adopted.stamp(job.stamp, job.inherited.facts)
                adopted.commit()
    inventory = Inventory(folder)
    sweeps, files = _gather(plan, inventory)
    for name, facts in sweeps.items():
        _add_warnings(facts, stored_sweep(plan.study, name, copies, run_plugins=True))
    # The copy of the style is never removed, as it may be the only one.
    files |= {n: str(inventory.hash_of(n)) for n in (STYLE_COPY, *plan.read_in_place) if inventory.is_unedited(n)}

    resolved = yaml.safe_dump(plan.study, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
    draft.write("study.yaml", f"# The study as it was run. Each run rewrites this file.\n{resolved}")
    for name in plan.copies:
        draft.write(name, (copies / name).read_bytes())
    draft.discard(*draft.paths.keys() & plan.read_in_place)

    shown = {name: facts.pop("tables") for name, facts in sweeps.items()}
    previews = {stem: png for facts in sweeps.values() for stem, png in facts.pop("previews", {}).items()}
    texts = [(folder / name).read_text(encoding="utf-8") for tables in shown.values() for name in tables]
    draft.write("tables.tex", latex.document(texts))
    manifest = {
        "format": FORMAT,
        "nimsweep": version("nimsweep"),
        "name": plan.name,
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
        "study": plan.study,
        "sweeps": sweeps,
    }
    title = plan.study.get("title") or plan.name
    draft.write("report.html", html_report.report(folder, title, manifest, shown, previews, files, resolved))
    draft.write_json("manifest.json", manifest | {"files": dict(sorted((files | draft.hashes).items()))})
    for name in cleanup.remove_outdated(inventory, plan, {*files, *draft.paths}):
        print(f"Removed {name}, which the study no longer asks for.")
