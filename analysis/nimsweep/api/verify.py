"""Check a results folder, and leave a note in it of what was checked."""

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from joblib import cpu_count

from nimsweep.audit import assurance, files, tasks
from nimsweep.audit.faults import noting_damage
from nimsweep.audit.sweep_audit import Audit, Options
from nimsweep.audit.tasks import Progress, StoredSweep
from nimsweep.inputs import Json, limits, plural
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.inputs.numbers import bounded, whole
from nimsweep.pipeline.store.folder import Draft, Folder, sha256
from nimsweep.pipeline.store.job_results import Manifest
from nimsweep.pipeline.store.manifest import VERIFICATION, finished_manifest, read_manifest, read_verification


class _Pair(NamedTuple):
    checked: list[str]
    faults: list[str]


class Verification(_Pair):
    """The result of `verify`. For old callers it also unpacks as (checked, faults)."""

    not_recomputed: tuple[str, ...] = ()  # rows that were due for the plain solver, and how to include them
    vouched: tuple[str, ...] = ()  # these two are empty if there is a fault
    not_vouched: tuple[str, ...] = ()
    is_partial: bool = False  # whether some sweep has rows, none of which was recomputed

    @property
    def ok(self) -> bool:
        return not self.faults


def _check(folder: Folder, manifest: Manifest, options: Options, cores: int, progress: Progress | None) -> Verification:
    found = Verification([], files.missing_keys(manifest))
    if found.faults:
        return found
    audits: list[Audit] = []
    with noting_damage("manifest.json", found.faults):
        damaged = files.damaged(folder, manifest)
        intact = set(manifest["files"]) - set(damaged)
        found.checked.append(f"{len(intact):,} of {plural(len(manifest['files']), 'file')} match their hashes")
        found.faults.extend(damaged.values())
        for name in manifest["study"]["sweeps"]:
            audits.append(Audit(StoredSweep(folder.root.absolute(), manifest, name, options.run_plugins)))
            audits[-1].plan(intact, options)
        found.faults.extend(files.check_study(folder, manifest, "study.yaml" in damaged))
    results = iter(list(tasks.run([task for audit in audits for task in audit.tasks], cores, progress)))
    for audit in audits:
        for task in audit.tasks:
            audit.note(task, next(results))
        found.checked.append(f"{audit.sweep.name}: {audit.in_words()}")
        found.faults.extend(f"{audit.sweep.name}: {fault}" for fault in audit.faults)
    found.faults[:] = dict.fromkeys(found.faults)  # each once
    found.not_recomputed = assurance.not_recomputed(audits)
    found.is_partial = bool(assurance.without_a_solved_row(audits))
    if found.ok:
        found.vouched = assurance.vouched(audits)
        found.not_vouched = assurance.not_vouched(audits, manifest)
    return found


def _leave_a_note(folder: Folder, manifest_hash: str | None, found: Verification, options: Options) -> None:
    if os.path.lexists(folder / VERIFICATION) and not read_verification(folder):
        found.checked.append(f"{VERIFICATION} is not nimsweep's, and is left as it is")
        return
    note: Json = {"nimsweep": version("nimsweep"), "manifest_sha256": manifest_hash, "ok": found.ok}
    note |= options._asdict() | found._asdict()
    note |= {key: getattr(found, key) for key in ("not_recomputed", "vouched", "not_vouched")}
    with suppress(OSError, UnicodeError), Draft(folder) as draft:  # the folder need not be writable
        draft.write_json(VERIFICATION, note)
        draft.commit()


@suggests_keywords
def verify(
    folder: str | os.PathLike[str],
    *,
    sample: int = 200,
    seed: int = 0,
    effort: int = 10**7,
    progress: Progress | None = None,
    run_plugins: bool = False,
    cores: int | None = None,
) -> Verification:
    """Check a results folder. The plain solver gives a row up after looking at `effort` moves.

    The folder's copies of plug-ins are code, and are run only with `run_plugins`.
    """
    sample = bounded(sample, 0, 10**9, "sample:")
    effort = bounded(effort, 1, 10**15, "effort:")
    options = Options(sample, whole(seed), effort, run_plugins)
    cores = bounded(cores or cpu_count(), 1, limits.CORES, "cores:")
    home = Folder(Path(folder))
    manifest_hash = sha256(home / "manifest.json")
    if not read_manifest(home) and home.names("tables/*.parquet"):
        cause = "is not one of nimsweep's" if manifest_hash else "is missing; if a run was stopped, run it again"
        found = Verification([], [f"manifest.json {cause}"])
    else:
        found = _check(home, finished_manifest(home), options, cores, progress)
    _leave_a_note(home, manifest_hash, found, options)
    return found
