"""Turn a study into jobs, and mark those that are due: whose work the results folder lacks. Nothing is written.

A job is done if there is a stamp for its key, or the manifest has that key, and its files have the hashes given there.
"""

import logging
import re
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version

from nimsweep.inputs import InputError, limits
from nimsweep.pipeline.plan import job_keys, outputs, pieces, protection, sharding, unstamped_work
from nimsweep.pipeline.plan.jobs import Job, Piece, Plan, shard_stamp
from nimsweep.pipeline.plan.outputs import Files
from nimsweep.pipeline.plan.sharding import Shard
from nimsweep.pipeline.plan.sizing import CLUSTER_MARGIN_MB, Sizing
from nimsweep.pipeline.store.folder import Folder, Stamp
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.pipeline.store.table_files import table_name
from nimsweep.study import doubts
from nimsweep.study.model import Study
from nimsweep.study.names import STYLE_COPY
from nimsweep.study.resolved import stored_sweep
from nimsweep.study.sweep import Sweep


def _rule_suffixes(study: Study) -> dict[str, str]:
    """Return a word for each sweep that can be part of a rule's name."""
    words: dict[str, str] = {}
    for name in study.sweeps:
        word = re.sub(r"\W", "_", name, flags=re.ASCII)
        while word.lower() in map(str.lower, words.values()):
            word += "_"
        words[name] = word
    return words


class Planner:
    """Making one raises `InputError` if the run would harm a file."""

    def __init__(self, study: Study, folder: Folder, sizing: Sizing) -> None:
        self.study, self.folder, self.sizing = study, folder, sizing
        self.damaged: set[str] = set()  # shards
        self._inventory = Inventory(folder)
        self._inherited = unstamped_work.stamps(self._inventory)
        self._stored_shards = sharding.StoredShards(folder)
        self._jobs: dict[str, Job] = {}
        self._stamps: dict[str, Stamp] = {}  # of the jobs that have one, by name

        self._kept: set[str] = set()  # the files of due jobs that stay as they are
        self.copies, release = study.files(), version("nimsweep")
        style_hash = sha256(self.copies[STYLE_COPY]).hexdigest() if study.style else None
        resolved, keys, read_by_report = study.plain(), [], []
        for name, suffix in _rule_suffixes(study).items():
            sweep = study.sweeps[name]
            keys.append(job_keys.sweep_keys(name, resolved["sweeps"][name], job_keys.code(sweep), release, style_hash))
            with study.errors_in(name):
                read_by_report += self._plan_sweep(
                    sweep, suffix, keys[-1], pieces.of(sweep, keys[-1].merge, release, style_hash)
                )
        if (shards := sum(job.stage == "shard" and job.due for job in self._jobs.values())) > limits.SHARDS:
            raise InputError(f"{shards:,} shards are more than the limit of {limits.SHARDS:,}; split the study")

        self._spare_finished_tables()
        # A folder that is run again from its own study.yaml keeps its name.
        in_place = protection.names_in(folder, study.paths[:1], ["study.yaml"])
        name = self._inventory.manifest.get("name", study.name) if in_place else study.name
        self._plan_report(job_keys.report_key(name, resolved, release, keys), read_by_report)
        self.plan = Plan(name, resolved, self._jobs, sizing.machine.cluster, list(self.copies), [])
        protection.protect(self.plan, study.paths, self._inventory)

    def _add(self, job: Job, files: Files, after_due_job: bool = False) -> None:
        stamp = self._inventory.stamps.get(job.stamp)
        if not stamp and job.key in self._inherited:
            listed, facts = self._inherited[job.key]
            hashes = {name: listed[name] for name in (*files.certain, *files.possible) if name in listed}
            stamp = job.inherited = Stamp(hashes, facts)
        job.writes, job.may_write = files
        job.due = True
        if stamp:
            self._stamps[job.name] = stamp
            to_retry = job.stage == "publish" and "errors" in stamp.facts
            job.writes = list(dict.fromkeys([*files.certain, *stamp.files]))
            job.may_write = [name for name in files.possible if to_retry and name not in job.writes]
            whole = self._inventory.is_intact(stamp) and all(map(self._inventory.hash_of, job.writes))
            job.due = after_due_job or to_retry or not whole
        if job.sweep:
            self.sizing.set_resources(job, self.study.sweeps[job.sweep])
        self._jobs[job.name] = job

    def _plan_sweep(self, sweep: Sweep, suffix: str, keys: job_keys.SweepKeys, published: list[Piece]) -> list[str]:
        """Add a sweep's jobs, and return the files that the report reads."""
        tables = outputs.merged(sweep)
        merge = Job("merge", f"merge_{suffix}", keys.merge, sweep.name)
        self._add(merge, Files(tables, []))
        self._plan_shards(sweep, merge)

        outdated = merge.due
        if sweep.keys.groups and not sweep.keys.keep:
            group = Job("group", f"group_{suffix}", keys.group, sweep.name, reads=tables[:1])
            self._add(group, Files(outputs.group_tables(sweep), []), merge.due)
            tables, outdated = [*tables, *group.writes], group.due

        stored_rows = self._stamps[merge.name].facts["kept"] if merge.name in self._stamps else None
        shown, csv = outputs.published(sweep, bool(self.study.style)), outputs.csv(sweep, stored_rows)
        publish = Job("publish", f"publish_{suffix}", keys.publish, sweep.name, reads=tables, pieces=published)
        self._add(publish, Files(csv.certain + shown.certain, csv.possible + shown.possible), outdated)
        if publish.due and not merge.due:
            self._kept.update(pieces.find_made(published, self._inventory))
        read_by_report = [*tables, *shown.certain, publish.stamp]
        if sweep.keys.checks and not sweep.keys.keep:
            check = Job("check", f"check_{suffix}", keys.check, sweep.name, reads=tables[:1])
            self._add(check, Files([table_name(sweep.stem, "checks")], []), merge.due)
            read_by_report += check.writes
        return read_by_report

    def _shards_of(self, sweep: Sweep, merge: Job) -> list[list[Shard]]:
        """Return the shards of each variant. A finished table keeps its own, as Snakemake redoes it if they change."""
        seconds = self.sizing.shard_seconds * self.sizing.shard_threads(sweep)
        if not merge.due and "shards" in self._stamps[merge.name].facts:
            found = [sharding.named(names) for names in self._stamps[merge.name].facts["shards"]]
        else:
            found = []
            for variant in sweep.measure.variants():
                series = job_keys.shard_key(sweep, variant, job_keys.code(sweep))
                stored = self._stored_shards.of(sweep, variant)
                found.append(sharding.cover(sweep, series, stored, seconds, self.sizing.parallel_shards(sweep)))
        return [[shard._replace(seconds=shard.seconds or seconds) for shard in shards] for shards in found]

    def _plan_shards(self, sweep: Sweep, merge: Job) -> None:
        jobs = []
        for variant, shards in enumerate(self._shards_of(sweep, merge)):
            key = job_keys.shard_key(sweep, sweep.measure.variants()[variant], job_keys.code(sweep))
            merge.shards.append([shard.name for shard in shards])
            before = 0
            for shard in shards:
                job = Job("shard", shard.name, key, sweep.name, seconds=shard.seconds, variant=variant)
                job.start, job.stop = shard.ranks.start, shard.ranks.stop
                job.before = before
                before += len(shard.ranks)
                job.unit = "" if sweep.measure.is_filtered() else sweep.measure.unit
                self.sizing.set_resources(job, sweep)
                jobs.append(job)
        merge.reads = [job.stamp for job in jobs]
        on_disk = {job.name for job in jobs if (self.folder / job.stamp).exists()}
        if merge.due or len(on_disk) == len(jobs):  # else some were deleted, and the table does not need them
            self.damaged |= {name for name in on_disk if not self.folder.intact(shard_stamp(name))}
            for job in jobs:
                if job.name in self.damaged or job.name not in on_disk:
                    job.due = merge.due = True
        for job in jobs:
            if job.due or job.name not in self._jobs:  # two sweeps may share a shard
                self._jobs[job.name] = job

    def _spare_finished_tables(self) -> None:
        """A finished table without shards is not merged again because another sweep computes one of them."""
        due = {job.stamp for job in self._jobs.values() if job.due}
        for job in self._jobs.values():
            if job.stage == "merge" and not job.due:
                job.reads = [name for name in job.reads if name not in due]

    def _plan_report(self, key: str, reads: list[str]) -> None:
        earlier = [job for job in self._jobs.values() if job.stage != "shard"]
        listed = self._inventory.manifest.get("files", {}).items()
        outdated = any(job.due or not self._stamps[job.name].files.items() <= listed for job in earlier)
        report = Job("report", "report", key, reads=reads)
        if self.sizing.machine.cluster:
            report.memory_mb += CLUSTER_MARGIN_MB
        self._add(report, Files([*outputs.REPORT_FILES, *self.copies], []), outdated)
        for job in earlier:
            if report.due and job.stage == "publish" and job.stamp not in self._inventory.stamps:
                job.due = True  # the report shows its tables, which the manifest does not hold

    def keep_dates(self) -> None:
        """Count the files that stay as uncertain, since Snakemake gives each output of a job a new date.

        It is for a whole run alone: flags such as --delete-all-output need every output named.
        """
        for job in self.plan.stages():
            job.may_write += [name for name in job.writes if name in self._kept]
            job.writes = [name for name in job.writes if name not in self._kept]
            job.reads = [name for name in job.reads if name not in self._kept]

    def _computed_before(self) -> list[Shard]:
        """Return the ranks that went into the folder's tables."""
        shards = []
        for stamp in self._inventory.stamps.values():
            shards += [shard for names in stamp.facts.get("shards", ()) for shard in sharding.named(names)]
        stored_study = self._inventory.manifest.get("study", {})
        for name in stored_study.get("sweeps", ()):
            with suppress(InputError):  # it is a plug-in's, or its copy of a file of sets is gone
                sweep = stored_sweep(stored_study, name, self.folder.root, run_plugins=False)
                for variant in sweep.measure.variants():
                    series = job_keys.shard_key(sweep, variant, job_keys.code(sweep))
                    shards += [Shard(series, span) for span in sweep.measure.ranked().spans()]
        return shards

    def warn(self, forcing: bool = False) -> None:
        """Log what the user should know before the run starts."""
        log, due = logging.getLogger("nimsweep"), self.plan.due()
        for words in dict.fromkeys(
            words for sweep in self.study.sweeps.values() for words in doubts.input_notes(sweep)
        ):
            log.warning(words)
        missing = [job for job in due if job.stage == "shard" and job.name not in self.damaged]
        finished = [job for job in self.plan.stages() if job.stage == "merge" and not job.due]
        if forcing and not all((self.folder / name).exists() for job in finished for name in job.reads):
            log.warning("shards were deleted, so forcing a merge recomputes its rows; the old table stays meanwhile")
        before = self._computed_before() if missing else []
        for name in self.study.sweeps:
            shards = (Shard(job.key, range(job.start, job.stop)) for job in missing if job.sweep == name)
            if any(shard.overlaps(old) for shard in shards for old in before):
                log.warning(f"{name}: shards were deleted, so rows must be recomputed; the old table stays meanwhile")
        for name in (name for job in due for name in (*job.writes, *job.may_write) if self._inventory.is_edited(name)):
            log.warning(f"{name} was changed; before it is made again, a copy goes to {self.folder / 'edited'}")
