"""Find the kernels that a shard is about to compile one after another, so that processes can do it side by side."""

import numpy as np

from nimsweep.engines.base import Rehearsal
from nimsweep.kernels import compiling
from nimsweep.kernels.bins import BINS
from nimsweep.kernels.lazy import tally
from nimsweep.pipeline.plan import workload
from nimsweep.study.sweep import Sweep


def _compile_the_reduction() -> None:
    zero = np.zeros(1, np.int64)
    tally.count(zero, False, zero, np.zeros(BINS, np.int64))
    tally.contenders(zero, zero, np.zeros((1, 1), np.int64))


def _compiles(rehearsal: Rehearsal) -> bool:
    try:
        with compiling.refused():
            rehearsal()
    except compiling.NotCompiled:
        return True
    return False


def due(sweep: Sweep, ranks: range) -> list[Rehearsal]:
    """Return calls that each put some missing kernels in the cache, the longest first. They can be pickled."""
    if sweep.is_small or not sweep.engine.has_kernels():
        return []
    samples = [segment.sample for segment in workload.survey(sweep, ranks) if segment.sample.size]
    rehearsals = sweep.engine.rehearsals(samples) if samples else []
    if len(ranks) >= compiling.SPARED_ROWS:
        rehearsals.append(_compile_the_reduction)
    return list(filter(_compiles, rehearsals))
