"""The plan of a run: every job of a study, with the files that it reads and writes."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from nimsweep.inputs import Json, plural
from nimsweep.pipeline.store.folder import STATE, Stamp
from nimsweep.pipeline.store.inventory import Inventory

# A job asks a cluster for this many times its expected time, and some minutes to start.
_TIME_MARGIN = 6
_START_UP_MINUTES = 10

Stage = Literal["shard", "merge", "check", "group", "publish", "report"]
PieceKind = Literal["csv", "fit", "table", "default tables", "figure"]


@dataclass
class Piece:
    """One figure, table, fit or CSV of a publishing job. A later job reuses it if its key is the same."""

    kind: PieceKind
    name: str  # of the group, table or figure
    key: str
    made_by: str | None = None  # the stamp of an earlier job, whose files for it still serve


@dataclass
class Job:
    """One Snakemake job. Its files are named by their paths in the results folder."""

    stage: Stage
    name: str  # of its Snakemake rule, or of the shard
    key: str  # a hash of all that decides its files; for a shard, of all but the ranks
    sweep: str = ""
    why_due: str | None = None  # see due.py
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    may_write: list[str] = field(default_factory=list)  # depending on the rows, as a CSV on their number
    implied_stamp: Stamp | None = None  # if it has no stamp of its own, but the manifest shows that it was done
    seconds: float = 0  # expected, on one core
    threads: int = 1
    memory_mb: int = 500
    pieces: list[Piece] = field(default_factory=list)  # of a publishing job
    # A merge has the names of its shards, a list for each variant. A shard has the rest.
    shards: list[list[str]] = field(default_factory=list)
    variant: int = 0  # its place among the sweep's
    start: int = 0  # the first rank
    stop: int = 0
    before: int = 0  # how many ranks the earlier shards of its variant have
    unit: str = ""  # what a rank stands for, unless `where` drops some

    @property
    def due(self) -> bool:
        return self.why_due is not None

    def stamp_in(self, inventory: Inventory) -> Stamp | None:
        """Return the record of an earlier run of this job, which must not be a shard."""
        return inventory.stamps.get(self.stamp) or self.implied_stamp

    def figures_to_draw(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "figure" and not piece.made_by]

    def memory_at(self, attempt: int) -> int:
        """Return the megabytes to ask for. A retry gets 2 GB more, which some node is still likely to have."""
        return self.memory_mb + 2000 * (attempt - 1)

    @property
    def minutes(self) -> int:
        """The time to ask for. A retry gets no more, as a request above the limit of a queue is never started."""
        return int(_START_UP_MINUTES + _TIME_MARGIN * self.seconds / self.threads / 60)

    @property
    def stamp(self) -> str:
        return shard_stamp(self.name) if self.stage == "shard" else f"{STATE}/{self.stage}/{self.key}.json"

    @property
    def log(self) -> str:
        return f"logs/shard/{self.name}.log" if self.stage == "shard" else f"logs/{self.name}.log"

    def _ranks(self) -> str:
        if not self.unit:
            return "a part"
        first = self.before + 1
        last = self.before + self.stop - self.start
        return f"{self.unit} number {first:,}" if first == last else f"{self.unit}s {first:,} to {last:,}"

    def description(self) -> str:
        return {
            "shard": f"{self._ranks()} of the sweep {self.sweep!r}",
            "merge": f"the table of {self.sweep!r} from {plural(len(self.reads), 'shard')}",
            "check": f"the checks of {self.sweep!r}",
            "group": f"the groups of {self.sweep!r}",
            "publish": f"the figures and printed tables of {self.sweep!r}",
            "report": "the report and the manifest",
        }[self.stage]


def shard_stamp(name: str) -> str:
    return f"shards/{name}.json"


@dataclass
class Plan:
    name: str
    study: Json  # with every default filled in
    jobs: dict[str, Job]  # by name, each after those that it needs
    cluster: bool
    copies: list[str]  # of the files that the study reads, as `study` names them
    read_in_place: list[str]  # files in the results folder that the study reads, and that no job may touch
    outdated: list[str] = field(default_factory=list)  # results of an earlier study, which the last job removes
    out: str = "."  # the results folder, from where Snakemake runs

    def stages(self) -> list[Job]:
        """Return the jobs other than shards."""
        return [job for job in self.jobs.values() if job.stage != "shard"]

    def due(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.due]

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @staticmethod
    def load(path: Path) -> "Plan":
        data = json.loads(path.read_bytes())
        jobs = {name: Job(**job) for name, job in data["jobs"].items()}
        for job in jobs.values():
            job.implied_stamp = job.implied_stamp and Stamp(*job.implied_stamp)
            job.pieces = [Piece(**piece) for piece in data["jobs"][job.name]["pieces"]]
        return Plan(**data | {"jobs": jobs})
