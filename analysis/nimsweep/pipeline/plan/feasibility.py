"""Refuse at planning what would fail, or never end, in a worker."""

from nimsweep.batch import Batch
from nimsweep.engines.base import Memory
from nimsweep.inputs import InputError, limits, memory
from nimsweep.inputs.fields import at
from nimsweep.measures.base import USUAL_NUMBERS
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.workload import Segment
from nimsweep.pipeline.reduce import groups
from nimsweep.study.sweep import Sweep

_SCANNED_NUMBERS = 2 * 10**7


def _try_lets(sweep: Sweep, inputs: Batch) -> None:
    """Evaluate each `let` that reads only the inputs, so that its errors come before the run."""
    inputs = inputs.copy()
    for name, expression in sweep.keys.let.items():
        if expression.names <= inputs.columns.keys():
            with at("let", name):
                inputs.put(name, *expression.evaluate(inputs))


def _refuse_too_many_groups(sweep: Sweep, rows: float) -> None:
    """Refuse a `by` that tells too many rows apart. For any other, the number of groups is not known yet."""
    for name, group in sweep.keys.groups.items():
        keys = {expression.text for expression in group.by.values()}
        if not group.where and keys >= set(sweep.measure.axes()):
            with at("groups", name):
                groups.refuse_too_many(rows)


def _refuse_large_figures(sweep: Sweep, games: float) -> None:
    if sweep.keys.keep or sweep.measure.is_filtered() or sweep.measure.unit == "position":
        games = 1
    for name, figure in sweep.keys.figures.items():
        with at("figures", name):
            figure.refuse_too_large(1 if figure.where else round(games))


def _refuse_a_large_table(sweep: Sweep, segments: list[Segment], rows: float) -> None:
    measure = sweep.measure
    if rows > (most := limits.ROWS * USUAL_NUMBERS // sweep.numbers_per_row()):
        by = ", ".join(measure.records[:2])
        line = f"{{top: 3, by: [{by}], per: {measure.group}}}" if by else "{where: CONDITION}"
        raise InputError(f"about {rows:,.0f} rows are more than the {most:,} that a table may have; add `keep: {line}`")
    items = len(measure.variants()) * sum(
        workload.rows([segment]) * measure.moves_in(segment.sample) / segment.sample.size
        for segment in segments
        if segment.sample.size
    )
    if items > limits.TABLE_ITEMS:
        raise InputError(
            f"about {items:,.0f} moves and squares are more than the {limits.TABLE_ITEMS:,} that a table may list; "
            "ask for fewer or smaller sets, or add `keep`"
        )


def _try_the_first_sets(sweep: Sweep, segments: list[Segment]) -> None:
    """Make as many sets of a family as take no time, since it can go wrong at any of them."""
    ranked = sweep.measure.ranked()
    budget = _SCANNED_NUMBERS
    for ranks, _ in workload.batches([segment._replace(seconds=0) for segment in segments]):
        items = max(ranked.items_generated(ranks), sweep.measure.moves_in(ranked.take(ranks)))
        if (budget := budget - len(ranks) * USUAL_NUMBERS - items) < 0:
            return


def validate(sweep: Sweep, segments: list[Segment]) -> int:
    """Raise `InputError` if the sweep cannot be run. Return the bytes that one thread may need."""
    measure = sweep.measure
    ranked = sweep.measure.ranked()
    rows = len(measure.variants()) * workload.rows(segments)
    if not sweep.keys.keep:
        _refuse_a_large_table(sweep, segments, rows)
    _refuse_too_many_groups(sweep, rows)
    _refuse_large_figures(sweep, rows / measure.rows_per_rank())
    last = ranked.spans()[-1]
    samples = [*(segment.sample for segment in segments), ranked.take(last[-1:])]
    if measure.ranges():
        _try_the_first_sets(sweep, segments)
    samples = [sample for sample in samples if sample.size]
    for sample in samples:
        _try_lets(sweep, sample)
    needed, what = max(map(sweep.engine.memory, samples), default=Memory())
    memory.require(needed, what)
    return needed
