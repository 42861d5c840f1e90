"""Estimate the work in a range of ranks from a sample, and cut it into pieces of equal cost."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Batch
from nimsweep.study.sweep import Sweep

_SECONDS_PER_RANK = 2e-9
_SECONDS_PER_NUMBER_WRITTEN = 1.5e-8
_SECONDS_PER_ITEM_GENERATED = 1e-8  # as measured on the family 1..n
_SEGMENTS = 48
_FEW_SEGMENTS = 8
_MANY_RANKS = 10**6
GOLDEN_SECTION = 0.618
_PROBE_RANKS = 32
_PROBE_ITEMS = 1 << 16  # a probe among long sets has fewer ranks
BATCH_SECONDS = 0.1
BATCH_NUMBERS = 1 << 21


class Segment(NamedTuple):
    """Ranks that are taken to be alike. Its seconds, rows and numbers are those of one rank."""

    ranks: range
    seconds: float
    rows: float
    numbers: float  # in its input and its rows
    sample: Batch

    def share_of_a_batch(self) -> float:
        """Return how much of a batch one rank fills, by its time or by its memory."""
        return max(self.seconds / BATCH_SECONDS, self.numbers / BATCH_NUMBERS)


def _probe(sweep: Sweep, ranks: range, number: int) -> range:
    """Return a few of a segment's ranks. Their place differs from segment to segment, so as to follow no pattern."""
    first = ranks.start + int(len(ranks) * (GOLDEN_SECTION * number % 1))
    probe = range(max(ranks.start, min(first, ranks.stop - _PROBE_RANKS)), min(ranks.stop, first + _PROBE_RANKS))
    if (generated := sweep.measure.ranked().items_generated(probe)) > _PROBE_ITEMS:
        return range(first, min(ranks.stop, first + ceil(_PROBE_ITEMS * len(probe) / generated)))
    return probe


def _segment(sweep: Sweep, ranks: range, probe: range) -> Segment:
    measure = sweep.measure
    ranked = sweep.measure.ranked()
    inputs = ranked.take(probe)
    generated = ranked.items_generated(probe) / len(probe)  # even for sets that `where` then drops
    rows = inputs.size * measure.rows_per_rank() / len(probe)
    size = measure.moves_in(inputs) / inputs.size if inputs.size else 0
    in_rows = measure.rows_per_rank() * sweep.numbers_per_row()
    seconds = _SECONDS_PER_RANK + _SECONDS_PER_ITEM_GENERATED * generated
    if inputs.size:
        seconds += sweep.engine.cost(inputs).sum() / len(probe)
    if not sweep.keys.keep:
        seconds += _SECONDS_PER_NUMBER_WRITTEN * (size + in_rows) * min(rows, 1)
    last = ranks[-_PROBE_RANKS:]  # a batch must have room for a family's sets where they are longest
    longest = max(size, generated, ranked.items_generated(last) / len(last))
    return Segment(ranks, float(seconds), rows, longest + in_rows, inputs)


def survey(sweep: Sweep, ranks: range, segments: int | None = None) -> list[Segment]:
    """Cut the ranks into segments of equal length, and estimate each from a few of its ranks."""
    if segments is None:
        segments = _SEGMENTS if len(ranks) > _MANY_RANKS else _FEW_SEGMENTS
    count = min(segments, len(ranks))
    parts = [range(*ends) for ends in pairwise(ranks.start + len(ranks) * i // count for i in range(count + 1))]
    return [_segment(sweep, part, _probe(sweep, part, number)) for number, part in enumerate(parts)]


def survey_spans(sweep: Sweep, briefly: bool = False) -> list[list[Segment]]:
    """Return the segments of each span of the sweep's ranks. `briefly`, a sweep of few ranks has fewer."""
    spans = sweep.measure.ranked().spans()
    segments = _FEW_SEGMENTS if briefly and sum(map(len, spans)) <= _MANY_RANKS else _SEGMENTS
    return [survey(sweep, span, max(1, segments // len(spans))) for span in spans]


def rank_count(sweep: Sweep) -> int:
    """Return the number of ranks in all variants together."""
    return sum(map(len, sweep.measure.ranked().spans())) * len(sweep.measure.variants())


def rows(segments: list[Segment]) -> float:
    """Return about how many rows one variant has, kept or not."""
    return sum(len(segment.ranks) * segment.rows for segment in segments)


def seconds(segments: list[Segment]) -> float:
    return sum(len(segment.ranks) * segment.seconds for segment in segments)


def batch_seconds(segments: list[Segment]) -> float:
    """Return how long a batch takes, on average."""
    count = sum(len(segment.ranks) * segment.share_of_a_batch() for segment in segments)
    return seconds(segments) / count


def cut(segments: list[Segment], pieces: int, step: int) -> list[tuple[range, float]]:
    """Return at most this many ranges, with their seconds. Each but the last has a multiple of `step` ranks."""
    start, stop = segments[0].ranks.start, segments[-1].ranks.stop
    ends = [0, *(segment.ranks.stop - start for segment in segments)]
    spent = np.cumsum([0, *(len(segment.ranks) * segment.seconds for segment in segments)])
    inner = np.interp(np.arange(1, pieces) / pieces * spent[-1], spent, ends)
    cuts = sorted({0, stop - start, *(min(round(at) // step * step, stop - start) for at in inner)})
    costs = np.diff(np.interp(cuts, ends, spent))
    return [(range(start + a, start + b), float(cost)) for (a, b), cost in zip(pairwise(cuts), costs)]


def batches(segments: list[Segment]) -> Iterator[tuple[range, float]]:
    """Yield ranges that take little time and memory, with their seconds."""
    start = segments[0].ranks.start
    used = 0.0
    for segment in segments:
        share = segment.share_of_a_batch()
        at = segment.ranks.start
        while (stop := at + max(1, round((1 - used) / share))) <= segment.ranks.stop:
            yield range(start, stop), (stop - start) * segment.seconds
            start = stop
            at = stop
            used = 0
        used += (segment.ranks.stop - at) * share
    if start < segment.ranks.stop:
        yield range(start, segment.ranks.stop), (segment.ranks.stop - start) * segment.seconds
