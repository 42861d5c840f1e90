"""Tell Snakemake that a job's files appear whole or not at all, for which it has no flag.

It would copy an `update` output before a job, and after a failure put that copy back, even one that a full disk had cut
short. It would also take the files of an interrupted job for incomplete. Files of other rules are treated as ever.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from snakemake.persistence import PersistenceBase

_WHOLE: set[Path] = set()


def _is_ours(job: Any) -> bool:
    return all(Path(name) in _WHOLE for name in job.output)


@cache
def _mend_persistence() -> None:
    records: Any = PersistenceBase
    backup = records.backup_output
    restore = records.restore_output
    incomplete = records.incomplete
    external_jobids = records.external_jobids

    def mended_backup(self: Any, path: Path) -> None:
        if path not in _WHOLE:
            backup(self, path)

    def mended_restore(self: Any, path: Path) -> Any:
        """Return whether the file is sound. If not, Snakemake may delete it."""
        return path.exists() if path in _WHOLE else restore(self, path)

    async def mended_incomplete(self: Any, job: Any) -> Any:
        return [] if _is_ours(job) else await incomplete(self, job)

    def mended_external_jobids(self: Any, job: Any) -> Any:
        """Wait for no job of an earlier run: it was cancelled, or it follows another plan."""
        return [] if _is_ours(job) else external_jobids(self, job)

    records.backup_output = mended_backup
    records.restore_output = mended_restore
    records.incomplete = mended_incomplete
    records.external_jobids = mended_external_jobids


def declare(paths: Iterable[str]) -> None:
    """Keep Snakemake from copying, restoring or doubting these outputs."""
    _mend_persistence()
    _WHOLE.update(map(Path, paths))
