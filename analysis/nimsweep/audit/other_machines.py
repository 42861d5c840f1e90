"""Allow for the machine that stored a folder: the last digit of a power or a logarithm may be other than ours.

That digit can grow, as in a difference, or decide a comparison. So whatever differs is computed again on some imagined
machines, and passes if it lies among their results. What reads no such function must agree exactly.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import ParamSpec, TypeVar

import polars as pl

from nimsweep.audit.faults import Faults, Remark
from nimsweep.expressions.last_digits import Machine, computed_on
from nimsweep.inputs import InputError
from nimsweep.study.sweep import Sweep

P = ParamSpec("P")
T = TypeVar("T")
_SEEDS = 6
LAST_DIGITS_DIFFER = Remark(
    "some powers or logarithms differ from this machine's in their last digits, which is allowed for"
)


def elsewhere(compute: Callable[[], T]) -> Iterator[T]:
    """Yield what other machines could compute, or nothing if all must agree with this one."""
    for seed, sign in product(range(_SEEDS), (1, -1)):
        machine = Machine(sign, seed)
        try:
            with computed_on(machine):
                result = compute()
        except InputError:  # as for the root of a difference that is now below 0; that machine stored nothing
            continue
        if not machine.has_erred:
            return
        yield result


def inexact_keys(sweep: Sweep, group: str) -> list[str]:
    """Name the fractions in a group's `by` whose last digits, and so whose ties, depend on the machine."""
    keys = sweep.group_keys(group)
    return [name for name, key in keys.items() if "float" in elsewhere(partial(key.kind, sweep.schema))]


def _is_among(found: pl.Series, results: list[pl.Series]) -> pl.Series:
    cells = pl.DataFrame({str(number): result for number, result in enumerate(results)})
    among = pl.any_horizontal(pl.all().eq_missing(found))
    if found.dtype.is_numeric():
        among |= pl.lit(found).is_between(pl.min_horizontal(pl.all()), pl.max_horizontal(pl.all())).fill_null(False)
    elif found.dtype == pl.List(pl.String):  # the first counterexamples, where some rows are too close to call
        among |= pl.any_horizontal(pl.all().ne_missing(results[0]))
    return cells.select(among).to_series()


def nearest(found: pl.DataFrame, ours: pl.DataFrame, compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """Return `ours`, which `compute` gave here, with those cells of `found` that it could give elsewhere."""
    if found.schema != ours.schema or len(found) != len(ours) or found.equals(ours):
        return ours
    results = [ours, *(result for result in elsewhere(compute) if len(result) == len(ours))]
    return pl.DataFrame(
        column.zip_with(_is_among(column, [result[column.name] for result in results]), ours[column.name])
        for column in found
    )


def on_any_machine(check: Callable[P, Faults], *args: P.args, **keywords: P.kwargs) -> Callable[[], Faults]:
    """Return a call of `check` whose faults are dropped if it passes on another machine."""

    def faults() -> list[str | Remark]:
        return list(check(*args, **keywords))

    def run() -> Faults:
        ours = faults()
        return iter([LAST_DIGITS_DIFFER] if ours and [] in elsewhere(faults) else ours)

    return run
