"""The period and the values of one game."""

from collections.abc import Callable, Iterator
from typing import Any, cast

from nimsweep.batch import Array, Batch
from nimsweep.experiments.base import Variant
from nimsweep.experiments.periodic import Periodic
from nimsweep.inputs import InputError, Misplaced, limits, memory
from nimsweep.inputs.numbers import bounded
from nimsweep.study.sweep import Sweep


def _single(moves: Any, fixed: Any, **options: Any) -> tuple[Periodic, Batch, Variant]:
    """Read the arguments as a sweep of one row."""
    options["sets"] = None if moves is None else [moves]
    options["fixed"] = None if fixed is None else [fixed]
    try:
        sweep = Sweep.parse("", {key: value for key, value in options.items() if value is not None})
    except Misplaced as error:
        key = str(error.place[0]).replace("sets", "moves") + ": " if error.place else ""
        raise InputError(key + error.message.replace(" sweep; remove it, or change `measure`", "")) from None
    experiment = cast(Periodic, sweep.experiment)
    variant, *others = experiment.variants()
    if others:
        raise InputError("give one rule and one play; a study can list several")
    inputs = experiment.ranked().take(range(1))
    memory.require(*experiment.memory(inputs))
    return experiment, inputs, variant


def period(
    moves: Any = None,
    *,
    game: str = "subtraction",
    fixed: Any = None,
    rule: str | None = None,
    play: str = "normal",
    values: str = "nim",
    max_heaps: int | str = 10**8,
    progress: Callable[[int], None] | None = None,
) -> dict[str, Any]:
    """Return one row of the period table. `progress` is told of each block of heaps on a long search.

    >>> row = period([2, 4, 7])
    >>> row["preperiod"], row["period"], row["outcome_preperiod"]
    (8, 3, 4)
    """
    options = {"game": game, "rule": rule, "play": play, "values": values, "max_heaps": max_heaps}
    experiment, inputs, variant = _single(moves, fixed, **options)
    (row,) = experiment.compute(inputs, variant, progress).rows()
    return {name: row[name] for name in experiment.columns()}


def value_blocks(moves: Any, heaps: Any, fixed: Any, **options: Any) -> Iterator[Array]:
    left = bounded(heaps, 0, limits.MAX_HEAPS, "heaps:")
    experiment, inputs, variant = _single(moves, fixed, **options)
    for block in experiment.blocks(inputs, variant, left) if left else ():
        yield block[:left]
        if (left := left - len(block)) <= 0:
            return


def values(
    moves: Any = None,
    heaps: int | str = 100,
    *,
    game: str = "subtraction",
    fixed: Any = None,
    rule: str | None = None,
    play: str = "normal",
) -> list[int]:
    """Return the values of the first heaps, or of the first squares as the last coin moves out.

    >>> values([2, 5, 7], 10)
    [0, 0, 1, 1, 0, 2, 1, 3, 2, 2]
    """
    memory.require(8 * bounded(heaps, 0, limits.MAX_HEAPS, "heaps:"), "that list")
    blocks = value_blocks(moves, heaps, fixed, game=game, rule=rule, play=play)
    return [value for block in blocks for value in block.tolist()]
