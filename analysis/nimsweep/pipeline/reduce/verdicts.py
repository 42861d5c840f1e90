"""Test a sweep's checks on some rows, and add up the verdicts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Batch
from nimsweep.inputs.fields import at
from nimsweep.pipeline.store.job_results import VerdictEntry
from nimsweep.study.keys import Check

EXAMPLES = 5


class Verdict(NamedTuple):
    check: str
    tested: int = 0  # the rows that meet the hypothesis: passed, failed or undecided
    failed: int = 0
    undecided: int = 0
    counterexamples: Sequence[str] = ()
    given: str | None = None  # the hypothesis
    given_undecided: int = 0  # rows that may or may not meet it

    def plain(self) -> VerdictEntry:
        """Return it as a stamp or the manifest holds it."""
        entry = VerdictEntry(
            check=self.check,
            tested=self.tested,
            failed=self.failed,
            undecided=self.undecided,
            counterexamples=self.counterexamples,
        )
        if self.given:
            entry["given"] = self.given
            entry["given_undecided"] = self.given_undecided
        return entry


def _verdict(batch: Batch, name: str, check: Check) -> Verdict:
    meeting, unsure = check.given.test(batch) if check.given else (np.ones(batch.size, bool), np.zeros(0, bool))
    holds, undecided = check.claim.test(batch, meeting)
    failed = np.flatnonzero(meeting & ~holds & ~undecided)
    tested, open_rows, unsure_rows = (int(np.count_nonzero(flags)) for flags in (meeting, undecided, unsure))
    examples = [batch.name_of(row) for row in failed[:EXAMPLES]]
    return Verdict(
        name, tested, len(failed), open_rows, examples, check.given.text if check.given else None, unsure_rows
    )


def judge(batch: Batch, checks: Mapping[str, Check]) -> list[Verdict]:
    verdicts = []
    for name, check in checks.items():
        with at("checks", name):
            verdicts.append(_verdict(batch, name, check))
    return verdicts


def combine(successive: Sequence[Sequence[Verdict]]) -> list[Verdict]:
    """Add up the verdicts on successive rows."""
    combined = []
    for parts in zip(*filter(None, successive)):
        names, tested, failed, undecided, examples, given, unsure = zip(*parts)
        first = [example for some in examples for example in some][:EXAMPLES]
        combined.append(Verdict(names[0], sum(tested), sum(failed), sum(undecided), first, given[0], sum(unsure)))
    return combined
