"""Look for the first rows of a sweep that meet a condition, without planning the whole of it.

The ranks are taken in stretches, each longer than all before it, and only the stretch at hand is surveyed. Several
variants go side by side: a row is tried in each of them before the next row is in any.

What is found does not depend on where batches are cut. A batch that fails is halved until the rank at fault is alone,
so an error counts just if the search gets as far as that rank.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, describe
from nimsweep.engines.base import Memory, Progress
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, memory
from nimsweep.inputs.fields import at
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.workload import Segment
from nimsweep.study.sweep import Sweep

_FIRST_RANKS = 64
_GROWTH = 3  # a stretch is so many times as long as all before it
_BATCH_SHARE = 8  # and a batch so many times shorter, as an answer waits for the rest of its batch
_LONGEST_SECONDS = 3600  # of a stretch, so that its survey stays close to the truth


class Stretch(NamedTuple):
    """Some ranks in a row, with their estimates."""

    segments: list[Segment]
    bytes_each: int  # that one worker may need
    most_ranks: int  # in a batch

    @property
    def ranks(self) -> range:
        return range(self.segments[0].ranks.start, self.segments[-1].ranks.stop)

    def _batches(self) -> Iterator[tuple[range, float]]:
        for ranks, seconds in workload.batches(self.segments):
            for start in range(0, len(ranks), self.most_ranks):
                batch = ranks[start : start + self.most_ranks]
                yield batch, seconds * len(batch) / len(ranks)

    def tasks(self, least_seconds: float, least_ranks: int) -> Iterator[list[range]]:
        """Yield its batches, in runs of at least so much work."""
        task: list[range] = []
        spent = 0.0
        for batch, seconds in self._batches():
            task.append(batch)
            spent += seconds
            if spent >= least_seconds and batch.stop - task[0].start >= least_ranks:
                yield task
                task = []
                spent = 0.0
        if task:
            yield task


def _first_stretch(sweep: Sweep, ranks: range, most_ranks: int) -> Stretch:
    """Survey the first of these ranks, as many as show no fault. Raise `InputError` if the very first has one."""
    while True:
        try:
            segments = workload.survey(sweep, ranks)
            samples = [*(segment.sample for segment in segments), sweep.measure.ranked().take(ranks[-1:])]
            most = max((sweep.engine.memory(sample) for sample in samples if sample.size), default=Memory())
            memory.require(*most)
            if len(ranks) == 1 or workload.seconds(segments) <= _LONGEST_SECONDS:
                return Stretch(segments, most.needed, most_ranks)
        except InputError:
            if len(ranks) == 1:
                raise
        ranks = ranks[: len(ranks) // 2]


def stretches(sweep: Sweep) -> Iterator[Stretch]:
    """Yield all the ranks of a sweep, in stretches that grow."""
    done = 0
    for span in sweep.measure.ranked().spans():
        while span:
            stretch = _first_stretch(sweep, span[: max(_FIRST_RANKS, _GROWTH * done)], max(1, done // _BATCH_SHARE))
            yield stretch
            done += len(stretch.ranks)
            span = span[len(stretch.ranks) :]


class Undecided(NamedTuple):
    """A row in which the condition reads a null."""

    name: str
    is_open: bool  # whether a larger budget might prove it


class Scan(NamedTuple):
    """What some ranks hold. If there is an `error`, it is that of the next rank."""

    ranks: int
    matches: Batch  # the first ones, at most as many as are wanted in all
    undecided_before: Array  # each match
    undecided: int = 0
    first_undecided: Undecided | None = None
    last_row: str = ""  # its name
    error: InputError | None = None


def _name(rows: Batch, number: int) -> str:
    """Name a row by its labels alone, since its other columns may be computed only when they are read."""
    labels = Batch(rows.size, {name: rows[name] for name in rows.labels}, rows.nulls)
    return describe(labels.take(np.array([number])).rows()[0], rows.labels)


def _places(flags: Sequence[Array]) -> Array:
    """Return the places of the flagged rows of all variants, in the order of the search."""
    return np.sort(np.concatenate([np.flatnonzero(some) * len(flags) + number for number, some in enumerate(flags)]))


class Search(NamedTuple):
    """The question: the first rows of a sweep that meet a condition."""

    sweep: Sweep
    condition: Expression
    wanted: int

    def _rows_at(self, variants: list[Batch], places: Array) -> Batch:
        if not len(places):
            return Batch.of([], self.sweep.schema)
        numbers, variant = np.divmod(places, len(variants))
        taken = [rows.take(numbers[variant == which]) for which, rows in enumerate(variants) if which in variant]
        joined = Batch.join(
            [Batch(rows.size, {name: rows[name] for name in self.sweep.schema}, rows.nulls) for rows in taken]
        )
        return joined.take(np.argsort(np.argsort(variant, kind="stable")))

    def _undecided_at(self, variants: list[Batch], place: int) -> Undecided:
        number, variant = divmod(place, len(variants))
        open_rows = self.sweep.measure.open_rows(variants[variant])
        return Undecided(_name(variants[variant], number), open_rows is not None and bool(open_rows[number]))

    def _scan(self, ranks: range, progress: Progress | None) -> Scan:
        variants = [self.sweep.compute(variant, ranks, progress) for variant in self.sweep.measure.variants()]
        with at("condition"):
            tests = [self.condition.test(rows) for rows in variants]
        matches = _places([holds for holds, _ in tests])[: self.wanted]
        undecided = _places([unsure for _, unsure in tests])
        return Scan(
            len(ranks),
            self._rows_at(variants, matches),
            np.searchsorted(undecided, matches),
            len(undecided),
            self._undecided_at(variants, int(undecided[0])) if len(undecided) else None,
            _name(variants[-1], variants[-1].size - 1) if variants[-1].size else "",
        )

    def scans(self, task: list[range], progress: Progress | None = None) -> list[Scan]:
        """Scan some batches in order, until there are enough matches or a rank fails."""
        scans: list[Scan] = []
        matches = 0
        waiting = task[::-1]
        while waiting and matches < self.wanted:
            ranks = waiting.pop()
            try:
                scans.append(self._scan(ranks, progress))
                matches += scans[-1].matches.size
            except InputError as error:
                if len(ranks) == 1:
                    return [*scans, Scan(0, Batch(0), np.zeros(0, int), error=error)]
                waiting += [ranks[len(ranks) // 2 :], ranks[: len(ranks) // 2]]
        return scans


class Findings:
    """What a search has found so far. Undecided rows beyond the last match that is wanted do not count."""

    def __init__(self, search: Search) -> None:
        self._matches = [Batch.of([], search.sweep.schema)]
        self._wanted = search.wanted
        self.found = 0
        self.ranks = 0
        self.last_row = ""
        self.undecided = 0
        self.first_undecided: Undecided | None = None

    @property
    def is_complete(self) -> bool:
        return self.found == self._wanted

    def add(self, scan: Scan) -> None:
        """Take the scan of the next ranks, or raise its error."""
        if scan.error:
            raise scan.error
        if taken := min(scan.matches.size, self._wanted - self.found):
            self._matches.append(scan.matches.take(np.arange(taken)))
        self.found += taken
        self.ranks += scan.ranks
        self.last_row = scan.last_row or self.last_row
        self.undecided += int(scan.undecided_before[taken - 1]) if self.is_complete else scan.undecided
        if self.undecided and not self.first_undecided:
            self.first_undecided = scan.first_undecided

    def rows(self) -> Batch:
        return Batch.join(self._matches)
