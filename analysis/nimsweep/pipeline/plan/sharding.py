"""Cut a sweep's ranks into shards: those on disk, and new ones in the gaps."""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from nimsweep.measures.base import Variant
from nimsweep.pipeline.plan import first_release, job_keys, workload
from nimsweep.pipeline.store.folder import Folder
from nimsweep.study.sweep import Sweep

SHARD_NAME = re.compile(r"([0-9a-f]{20})-(\d+)-(\d+)")


class Shard(NamedTuple):
    key: str  # the same for all shards of one variant
    ranks: range
    seconds: float = 0  # expected, on one core

    @property
    def name(self) -> str:
        return f"{self.key}-{self.ranks.start}-{self.ranks.stop}"

    def overlaps(self, other: "Shard") -> bool:
        shared = range(max(self.ranks.start, other.ranks.start), min(self.ranks.stop, other.ranks.stop))
        return self.key == other.key and bool(shared)


def named(names: Iterable[str]) -> list[Shard]:
    """Return the shards with these names. Any other name is skipped."""
    matches = filter(None, map(SHARD_NAME.fullmatch, names))
    return [Shard(match[1], range(int(match[2]), int(match[3]))) for match in matches]


class StoredShards:
    """The shards that a folder has, from one listing of it."""

    def __init__(self, folder: Folder) -> None:
        self._by_key: dict[str, list[Shard]] = defaultdict(list)
        for shard in named(path.stem for path in folder.root.glob("shards/*.json")):
            self._by_key[shard.key].append(shard)
        self._of_first_release = any(folder.root.glob("shards/*.counts.parquet"))

    def of(self, sweep: Sweep, variant: Variant) -> list[Shard]:
        """Return the shards that hold ranks of this variant, by their first rank and then the longest first."""
        codes = [job_keys.code(sweep)]
        if self._of_first_release:
            codes += first_release.other_names(codes[0])
        found = [shard for code in codes for shard in self._by_key[job_keys.shard_key(sweep, variant, code)]]
        return sorted(found, key=lambda shard: (shard.ranks.start, -shard.ranks.stop))


def _cut(sweep: Sweep, key: str, gap: range, seconds: float, parallel_jobs: int) -> list[Shard]:
    """Cut ranks that no stored shard has into shards of about `seconds` each."""
    if not gap:
        return []
    segments = workload.survey(sweep, gap)
    pieces = ceil(workload.seconds(segments) / seconds)
    if pieces > parallel_jobs:  # so that the last round is a full one
        pieces += -pieces % parallel_jobs
    step = sweep.engine.ranks_sharing_work()
    return [Shard(key, ranks, work) for ranks, work in workload.cut(segments, pieces, step)]


def cover(sweep: Sweep, key: str, stored: list[Shard], seconds: float, parallel_jobs: int) -> list[Shard]:
    """Return shards with every rank once, in order. A new one takes about `seconds` of one core."""
    shards = []
    for span in sweep.measure.ranked().spans():
        covered = span.start
        for shard in stored:
            if covered <= shard.ranks.start < shard.ranks.stop <= span.stop:
                shards += _cut(sweep, key, range(covered, shard.ranks.start), seconds, parallel_jobs)
                shards.append(shard)
                covered = shard.ranks.stop
        shards += _cut(sweep, key, range(covered, span.stop), seconds, parallel_jobs)
    return shards
