"""Reduce a batch to its summary counts, its checks and groups, and the candidate rows for `top` and for records."""

from collections.abc import Sequence
from dataclasses import dataclass

from nimsweep.batch import Batch
from nimsweep.pipeline.reduce import groups, selection, summary, verdicts
from nimsweep.pipeline.reduce.summary import Counts
from nimsweep.pipeline.reduce.verdicts import Verdict
from nimsweep.study.sweep import Sweep

_ROOM = 100_000  # the rows' worth of memory that may wait to be joined
_ROWS_A_PART = 200  # what even an empty reduction counts for


def _candidates(sweep: Sweep, batch: Batch, exact: bool) -> Batch:
    """Return the rows that may end up holding a record, or among the `top` ones."""
    if not batch.size:
        return batch
    parts = selection.record_rows(batch, sweep.measure.group, sweep.measure.records, exact)
    if sweep.keys.keeps_top:
        parts += selection.kept_rows(sweep, batch, exact)
    return selection.taken(batch, parts)


@dataclass
class Reduction:
    """All that is remembered of some rows, whether or not they are stored."""

    rows: int
    unproved: int
    counts: Counts
    verdicts: list[Verdict]
    candidates: Batch
    tallies: groups.Tallies
    matched: int = 0  # by a `keep` without `top`

    @staticmethod
    def of(sweep: Sweep, batch: Batch) -> "Reduction":
        """Reduce one batch. Without `keep` the checks and groups wait for the table, so an edit recomputes nothing."""
        unproved = sweep.measure.count_unproved(batch)
        judged = verdicts.judge(batch, sweep.keys.checks) if sweep.keys.keep else []
        counts = summary.count(batch, sweep.measure.group, sweep.measure.quantities)
        tallies = groups.tally(sweep, batch) if sweep.keys.keep else {}
        return Reduction(batch.size, unproved, counts, judged, _candidates(sweep, batch, exact=False), tallies)

    def size(self) -> int:
        """Return about how many rows' worth of memory it takes."""
        in_groups = sum(tally.size() for tally in self.tallies.values())
        return self.candidates.size + len(self.counts.keys) // 8 + in_groups

    @staticmethod
    def join(sweep: Sweep, parts: Sequence["Reduction"]) -> "Reduction":
        """Join the reductions of successive ranks."""
        return Reduction(
            sum(part.rows for part in parts),
            sum(part.unproved for part in parts),
            Counts.join([part.counts for part in parts]),
            verdicts.combine([part.verdicts for part in parts]),
            _candidates(sweep, Batch.join([part.candidates for part in parts]), exact=True),
            groups.join(sweep, [part.tallies for part in parts]),
            sum(part.matched for part in parts),
        )


class Accumulator:
    """Joins reductions as they come, often enough to bound memory and seldom enough to cost nothing."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._parts: list[Reduction] = []
        self._room = _ROOM
        self.unproved = self._matched = 0  # so far

    def add(self, part: Reduction) -> None:
        self._parts.append(part)
        self.unproved += part.unproved
        self._matched += part.matched
        selection.refuse_too_many(self._matched)
        self._room -= _ROWS_A_PART + part.size()
        if self._room < 0:
            total = self.total()
            self._parts = [total]
            self._room = _ROOM + total.size()

    def total(self) -> Reduction:
        return Reduction.join(self._sweep, self._parts)
