"""Pack finished results into one zip, for an archive or a referee."""

import hashlib
import json
import os
import shutil
import zipfile
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path

import yaml

from nimsweep.api.results import Results
from nimsweep.inputs import InputError
from nimsweep.pipeline.store import lock
from nimsweep.pipeline.store.folder import SNAKEMAKE_LOG, STATE, UNFINISHED, Folder, sha256
from nimsweep.pipeline.store.job_results import Hashes
from nimsweep.pipeline.store.manifest import VERIFICATION, is_inside, read_verification
from nimsweep.publish.text import export_readme
from nimsweep.study.resolved import sweep_of_results

_COMMENT = b"Made by nimsweep export."  # by which a zip is known as an export
_UNHASHED = ("README.md", "requirements.txt", "study.yaml", "manifest.json", VERIFICATION)
_COMPRESSED_ALREADY = (".parquet", ".png", ".pdf")


def _check_replaceable(path: Path) -> None:
    """Refuse to replace anything but an export that is as it was written."""
    hint = "and would be replaced; move it, or choose another -o"
    with suppress(OSError, zipfile.BadZipFile, zlib.error, ValueError, LookupError), zipfile.ZipFile(path) as archive:
        if archive.comment == _COMMENT:
            hashes = json.loads(archive.read("manifest.json"))["files"]
            changed = [entry.filename for entry in archive.infolist() if not _is_as_packed(archive, entry, hashes)]
            if not changed:
                return
            hint = f"as {changed[0]} was added to it or edited, {hint}"
    raise InputError(f"{path} is not an export as nimsweep wrote it, {hint}")


def _is_as_packed(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, hashes: Hashes) -> bool:
    """Return whether a file of the zip is unedited. One without a hash must have no date, which any tool gives it."""
    if entry.date_time != _zip_entry(entry.filename).date_time:
        return False
    if entry.filename not in hashes:
        return entry.filename in _UNHASHED
    digest = hashlib.sha256()
    with archive.open(entry) as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return bool(digest.hexdigest() == hashes[entry.filename])


def _check_finished(results: Results) -> None:
    """Refuse a folder whose files are not those of one finished run."""
    for name, sha in results.manifest["files"].items():
        if not is_inside(name) or (found := sha256(results.folder / name)) is None:
            raise InputError(f"{results.folder} is not finished, as it lacks {name}; run the study again")
        if found != sha:
            raise InputError(f"{results.folder / name} is not as the last finished run left it; run the study again")
    finished = (results.folder / "manifest.json").stat().st_mtime
    logs = [path for path in results.folder.glob("logs/**/*.log") if path != results.folder / SNAKEMAKE_LOG]
    # A run writes its manifest last, but for the log of that job. A folder that was copied may have any dates.
    if any(path.stat().st_mtime > finished and not _ends_a_job(path) for path in logs):
        raise InputError(f"a later run in {results.folder} did not finish; run the study again")


def _ends_a_job(log: Path) -> bool:
    return log.read_bytes().rstrip().rpartition(b"\n")[2].startswith(b"Finished")


def _zip_entry(name: str) -> zipfile.ZipInfo:
    """Return an entry with no date and no owner, so that the same files give the same bytes."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o100644 << 16
    entry.create_system = 3
    entry.compress_type = zipfile.ZIP_STORED if name.endswith(_COMPRESSED_ALREADY) else zipfile.ZIP_DEFLATED
    return entry


def _pack(results: Results, path: Path) -> None:
    manifest = results.manifest
    sweeps = [sweep_of_results(manifest, name, results.folder, run_plugins=False) for name in results.sweeps]
    names = [*manifest["files"], "manifest.json"]
    verified = read_verification(Folder(results.folder))
    if verified and verified["manifest_sha256"] == sha256(results.folder / "manifest.json"):
        names.append(VERIFICATION)
    else:
        verified = None
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = _COMMENT
        archive.writestr(_zip_entry("README.md"), export_readme.text(manifest, sweeps, verified))
        archive.writestr(_zip_entry("requirements.txt"), export_readme.requirements(manifest))
        if "study.yaml" not in names:  # the one in the folder is the user's own edit of it
            archive.writestr(_zip_entry("study.yaml"), yaml.safe_dump(manifest["study"], sort_keys=False))
        for name in sorted(names):
            entry = _zip_entry(name)
            entry.file_size = (results.folder / name).stat().st_size
            with (results.folder / name).open("rb") as file, archive.open(entry, "w") as packed:
                shutil.copyfileobj(file, packed)


def export(folder: str | os.PathLike[str], output: str | os.PathLike[str]) -> Path:
    """Write the study, its tables and figures, and a README into a zip. It replaces only an unedited export."""
    path = Path(output)
    root = Path(folder)
    if path.suffix.lower() != ".zip" or not path.parent.is_dir():
        raise InputError(f"cannot write {path}: its name must end in .zip, and its folder must exist")
    if os.path.lexists(path):
        _check_replaceable(path)
    with ExitStack() as stack:
        if os.access(root / STATE, os.W_OK):
            stack.enter_context(lock.locked(Folder(root)))
        results = Results(root)
        _check_finished(results)
        unfinished = path.with_name(f"{UNFINISHED}{os.urandom(8).hex()}")
        stack.callback(unfinished.unlink, missing_ok=True)
        _pack(results, unfinished)
        unfinished.replace(path)
    return path
