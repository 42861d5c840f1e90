"""The audit of one sweep: which tasks it needs, and what their results amount to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nimsweep.audit import derived, solved_rows, table_checks, tasks
from nimsweep.audit.faults import noting_damage
from nimsweep.audit.tasks import Done, RowTask, StoredSweep, TableTask, Task
from nimsweep.batch import Row, describe
from nimsweep.inputs import plural
from nimsweep.publish.merged import MergedTables
from nimsweep.study.names import file_name
from nimsweep.study.resolved import has_one_solver, needs_plugins


class Options(NamedTuple):
    sample: int
    seed: int
    effort: int
    run_plugins: bool


@dataclass
class Audit:
    """The audit of one sweep. Call `plan`, and then give `note` the result of each of its tasks."""

    sweep: StoredSweep
    tasks: list[Task] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # what it does not vouch for, beside the rows that are not solved
    solved: set[str] = field(default_factory=set)  # rows, each as its `repr`
    too_large: set[str] = field(default_factory=set)
    rows: int = 0  # that the sweep computed, kept or not
    has_plugins: bool = False
    has_one_solver: bool = False  # for a built-in game
    _clauses: list[str] = field(default_factory=list)
    _chosen_rows: dict[str, dict[str, str]] = field(default_factory=dict)  # for each kind of row, the name of each one

    @property
    def lacks_permission(self) -> bool:
        return self.has_plugins and bool(self.rows) and not self.sweep.run_plugins

    def plan(self, intact: set[str], options: Options) -> None:
        """Choose the tasks. `intact` has the files that match their hashes."""
        name = self.sweep.name
        manifest = self.sweep.manifest
        read = [file for file in manifest["files"] if file.startswith((f"tables/{file_name(name)}.", "inputs/"))]
        if any(file.endswith((".parquet", ".py")) and file not in intact for file in read):
            self._clauses.append("not checked, as a file that it needs is damaged")
            return
        with noting_damage("the sweep", self.faults):
            stored = self.sweep.open()
            self.faults.extend(derived.check_columns(stored))
            if self.faults:
                return
            self.tasks.append(TableTask(self.sweep, intact))
            self.rows = int(manifest["sweeps"][name]["rows"])
            self.has_one_solver = has_one_solver(manifest["study"]["sweeps"][name])
            self.has_plugins = needs_plugins(manifest["study"]["sweeps"][name])
            if any(measure.only_observes() for measure in stored.sweep.measures) and self.rows:
                self.doubts.append("that an observed period goes on for ever, which is not proved")
            if manifest["sweeps"][name]["unproved"] and not stored.sweep.measure.only_observes():
                self.doubts.append("that an unproved row has no period: it only has no proof within `max_heaps`")
            if self.lacks_permission:
                return
            if stored.sweep.measure.records:
                holders = solved_rows.holders(stored)
                self._plan_rows(stored, "record holder", holders, options.effort)
                if (left_out := solved_rows.holder_count(stored) - len(holders)) > 0:
                    self.doubts.append(
                        f"{plural(left_out, 'record holder')} beyond the limit of {solved_rows.HOLDERS:,}"
                    )
            self._plan_rows(
                stored, "sampled row", solved_rows.sample(stored, options.sample, options.seed), options.effort
            )

    def _plan_rows(self, stored: MergedTables, kind: str, chosen: list[Row], effort: int) -> None:
        """Add the tasks that solve these rows. A row that is chosen twice is solved once."""
        planned = {key for names in self._chosen_rows.values() for key in names}
        self.tasks += tasks.for_rows(self.sweep, kind, [row for row in chosen if repr(row) not in planned], effort)
        self._chosen_rows[kind] = {repr(row): describe(row, stored.sweep.labels) for row in chosen}

    def note(self, task: Task, done: Done) -> None:
        self.faults += done.faults
        if isinstance(done, table_checks.Report):
            self._clauses += done.checked
            self.remarks += done.remarks
            self.doubts += done.doubts
        elif isinstance(task, RowTask):
            self.solved.update(repr(task.rows[place]) for place in done.solved)
            self.too_large.update(repr(task.rows[place]) for place in done.too_large)

    def in_words(self) -> str:
        """Say what was checked."""
        clauses = list(self._clauses)
        for kind, names in self._chosen_rows.items():
            if names:
                words = f"{len(names.keys() & self.solved):,} of {plural(len(names), kind)} recomputed"
                large = [name for key, name in names.items() if key in self.too_large]
                clauses.append(f"{words} ({len(large):,} too large, such as {large[0]})" if large else words)
        if self.lacks_permission:
            clauses.append("no row recomputed, as that runs the code in inputs/; --run-plugins allows it")
        elif self._chosen_rows and self.rows and not any(self._chosen_rows.values()):
            clauses.append("no row recomputed")
        return "; ".join([*clauses, *self.remarks]) or "not checked"
