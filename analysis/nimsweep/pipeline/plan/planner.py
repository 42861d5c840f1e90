"""Turn a study into jobs. due.py says which of them a run has to do. Nothing is written."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version

from nimsweep.inputs import InputError, limits
from nimsweep.pipeline.plan import job_keys, outputs, pieces, protection, sharding, unstamped_work
from nimsweep.pipeline.plan.due import DAMAGED, why_due
from nimsweep.pipeline.plan.jobs import Job, Piece, Plan
from nimsweep.pipeline.plan.outputs import Files
from nimsweep.pipeline.plan.sharding import Shard
from nimsweep.pipeline.plan.sizing import CLUSTER_MARGIN_MB, Sizing
from nimsweep.pipeline.store.folder import Folder, Stamp
from nimsweep.pipeline.store.inventory import Inventory
from nimsweep.pipeline.store.job_results import MergeResult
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
    """Makes the `plan` of a study for one results folder. It raises `InputError` if the run would harm a file."""

    def __init__(self, study: Study, folder: Folder, sizing: Sizing) -> None:
        self.study = study
        self.folder = folder
        self.sizing = sizing
        self.copies = study.files()
        self._inventory = Inventory(folder)
        self._implied_stamps = unstamped_work.stamps(self._inventory)
        self._stored_shards = sharding.StoredShards(folder)
        self._jobs: dict[str, Job] = {}
        self._reused_files: set[str] = set()  # of due jobs; they stay as they are

        release = version("nimsweep")
        style_hash = sha256(self.copies[STYLE_COPY]).hexdigest() if study.style else None
        resolved = study.plain()
        all_keys = []
        read_by_report = []
        for name, suffix in _rule_suffixes(study).items():
            sweep = study.sweeps[name]
            keys = job_keys.sweep_keys(name, resolved["sweeps"][name], job_keys.code(sweep), release, style_hash)
            all_keys.append(keys)
            with study.errors_in(name):
                published = pieces.of(sweep, keys.merge, release, style_hash)
                read_by_report += self._plan_sweep(sweep, suffix, keys, published)
        due_shards = [job for job in self._jobs.values() if job.stage == "shard" and job.due]
        if len(due_shards) > limits.SHARDS:
            raise InputError(
                f"{len(due_shards):,} shards are more than the limit of {limits.SHARDS:,}; split the study"
            )
        self.damaged = {job.name for job in due_shards if job.why_due == DAMAGED}

        self._spare_finished_tables()
        name = self._name()
        self._plan_report(job_keys.report_key(name, resolved, release, all_keys), read_by_report)
        self.plan = Plan(name, resolved, self._jobs, sizing.machine.cluster, list(self.copies), [])
        protection.protect(self.plan, study.paths, self._inventory)

    def _name(self) -> str:
        """Return the study's name. A folder that is run again from its own study.yaml keeps the one that it has."""
        manifest = self._inventory.manifest
        if manifest and protection.names_in(self.folder, self.study.paths[:1], ["study.yaml"]):
            return manifest.get("name", self.study.name)
        return self.study.name

    def _add(self, job: Job, files: Files, inputs: Sequence[Job] = ()) -> None:
        """Add a job other than a shard. If it was done before, its stamp says which of the possible files it writes."""
        if job.stamp not in self._inventory.stamps and job.key in self._implied_stamps:
            listed, result = self._implied_stamps[job.key]
            hashes = {name: listed[name] for name in (*files.certain, *files.possible) if name in listed}
            job.implied_stamp = Stamp(hashes, result)
        job.writes, job.may_write = files
        if stamp := job.stamp_in(self._inventory):
            has_failed = job.stage == "publish" and "errors" in stamp.result
            job.writes = list(dict.fromkeys([*files.certain, *stamp.files]))
            job.may_write = [name for name in files.possible if has_failed and name not in job.writes]
        job.why_due = why_due(job, self._inventory, inputs)
        if job.sweep:
            self.sizing.set_resources(job, self.study.sweeps[job.sweep])
        self._jobs[job.name] = job

    def _plan_sweep(self, sweep: Sweep, suffix: str, keys: job_keys.SweepKeys, published: list[Piece]) -> list[str]:
        """Add a sweep's jobs, and return the files that the report reads."""
        tables = outputs.merged(sweep)
        merge = Job("merge", f"merge_{suffix}", keys.merge, sweep.name)
        self._add(merge, Files(tables, []))
        stamp = merge.stamp_in(self._inventory)
        merged: MergeResult | None = stamp.result if stamp else None
        # A finished table keeps its shards, as Snakemake redoes it if they change.
        finished_from = merged.get("shards") if merged and not merge.due else None
        shards = self._plan_shards(sweep, merge, finished_from)
        merge.why_due = why_due(merge, self._inventory, shards)

        makes_tables = [merge]
        if sweep.keys.groups and not sweep.keys.keep:
            group = Job("group", f"group_{suffix}", keys.group, sweep.name, reads=tables[:1])
            self._add(group, Files(outputs.group_tables(sweep), []), [merge])
            tables = [*tables, *group.writes]
            makes_tables.append(group)

        shown = outputs.published(sweep, bool(self.study.style))
        csv = outputs.csv(sweep, merged["kept"] if merged else None)
        publish = Job("publish", f"publish_{suffix}", keys.publish, sweep.name, reads=tables, pieces=published)
        self._add(publish, Files(csv.certain + shown.certain, csv.possible + shown.possible), makes_tables)
        if publish.due and not merge.due:
            self._reused_files.update(pieces.mark_reusable(published, self._inventory))
        read_by_report = [*tables, *shown.certain, publish.stamp]
        if sweep.keys.checks and not sweep.keys.keep:
            check = Job("check", f"check_{suffix}", keys.check, sweep.name, reads=tables[:1])
            self._add(check, Files([table_name(sweep.stem, "checks")], []), [merge])
            read_by_report += check.writes
        return read_by_report

    def _shards_of(self, sweep: Sweep, finished_from: list[list[str]] | None) -> list[list[Shard]]:
        """Return the shards of each variant: those that are named, or else the stored ones and new ones between."""
        seconds = self.sizing.shard_seconds * self.sizing.shard_threads(sweep)
        if finished_from is not None:
            found = [sharding.named(names) for names in finished_from]
        else:
            found = []
            for variant in sweep.measure.variants():
                key = job_keys.shard_key(sweep, variant, job_keys.code(sweep))
                stored = self._stored_shards.of(sweep, variant)
                found.append(sharding.cover(sweep, key, stored, seconds, self.sizing.parallel_shards(sweep)))
        return [[shard._replace(seconds=shard.seconds or seconds) for shard in shards] for shards in found]

    def _plan_shards(self, sweep: Sweep, merge: Job, finished_from: list[list[str]] | None) -> list[Job]:
        """Add the jobs of a sweep's shards, name them in its merge, and return them."""
        jobs = []
        for variant, shards in enumerate(self._shards_of(sweep, finished_from)):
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
        # Once some shards of a finished table have been deleted, the others are not looked after.
        is_needed = merge.due or all((self.folder / job.stamp).exists() for job in jobs)
        for job in jobs:
            job.why_due = why_due(job, self._inventory, is_needed=is_needed)
            if job.due or job.name not in self._jobs:  # two sweeps may share a shard
                self._jobs[job.name] = job
        return jobs

    def _spare_finished_tables(self) -> None:
        """Keep a finished table from being merged again only because another sweep computes one of its shards."""
        due = {job.stamp for job in self._jobs.values() if job.due}
        for job in self._jobs.values():
            if job.stage == "merge" and not job.due:
                job.reads = [name for name in job.reads if name not in due]

    def _plan_report(self, key: str, reads: list[str]) -> None:
        earlier = [job for job in self._jobs.values() if job.stage != "shard"]
        report = Job("report", "report", key, reads=reads)
        if self.sizing.machine.cluster:
            report.memory_mb += CLUSTER_MARGIN_MB
        self._add(report, Files([*outputs.REPORT_FILES, *self.copies], []), earlier)
        for job in earlier:
            if job.stage == "publish" and not job.due:
                job.why_due = why_due(job, self._inventory, is_needed=report.due)

    def keep_dates(self) -> None:
        """Hide the reused files from Snakemake, which gives each output of a job a new date.

        Use it only for a whole run: flags such as --delete-all-output need every output named.
        """
        for job in self.plan.stages():
            job.may_write += [name for name in job.writes if name in self._reused_files]
            job.writes = [name for name in job.writes if name not in self._reused_files]
            job.reads = [name for name in job.reads if name not in self._reused_files]

    def _computed_before(self) -> list[Shard]:
        """Return the ranks that went into the folder's tables."""
        shards = []
        for stamp in self._inventory.stamps.values():
            merged: MergeResult = stamp.result  # the other stages have no shards
            shards += [shard for names in merged.get("shards", ()) for shard in sharding.named(names)]
        manifest = self._inventory.manifest
        stored_study = manifest.get("study", {}) if manifest else {}
        for name in stored_study.get("sweeps", ()):
            with suppress(InputError):  # it is a plug-in's, or its copy of a file of sets is gone
                sweep = stored_sweep(stored_study, name, self.folder.root, run_plugins=False)
                for variant in sweep.measure.variants():
                    key = job_keys.shard_key(sweep, variant, job_keys.code(sweep))
                    shards += [Shard(key, span) for span in sweep.measure.ranked().spans()]
        return shards

    def warn(self, forcing: bool = False) -> None:
        """Log what the user should know before the run starts."""
        log = logging.getLogger("nimsweep")
        due = self.plan.due()
        notes = [note for sweep in self.study.sweeps.values() for note in doubts.input_notes(sweep)]
        notes += [note for sweep in self.study.sweeps.values() for note in sweep.engine.notes()]
        for note in dict.fromkeys(notes):
            log.warning(note)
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
