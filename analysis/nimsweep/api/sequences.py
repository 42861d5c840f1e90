"""The period and the values of one game."""

from collections.abc import Callable, Iterator
from typing import Any

from nimsweep.batch import Array, Batch
from nimsweep.experiments.base import Variant
from nimsweep.inputs import InputError, Misplaced, limits, memory
from nimsweep.inputs.numbers import bounded
from nimsweep.study.sweep import Sweep


def _is_name(moves: Any) -> bool:
    return isinstance(moves, str) and moves.isalpha()


def _single(moves: Any, fixed: Any, all_but: bool, **options: Any) -> tuple[Any, Batch, Variant]:
    """Read the arguments as a sweep of one row."""
    sets = {"named": moves} if _is_name(moves) else None if moves is None else [moves]
    options["sets"] = {"all_but": sets} if all_but else sets
    options["fixed"] = None if fixed is None else [fixed]
    try:
        sweep = Sweep.parse("", {key: value for key, value in options.items() if value is not None})
    except Misplaced as error:
        key = str(error.place[0]).replace("sets", "moves") + ": " if error.place else ""
        raise InputError(
            key + error.message.split("; remove it")[0].split("; use `measure")[0].removesuffix(" sweep")
        ) from None
    experiment = sweep.experiment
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
    all_but: bool = False,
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
    experiment, inputs, variant = _single(moves, fixed, all_but, **options)
    (row,) = experiment.compute(inputs, variant, progress).rows()
    return {name: row[name] for name in experiment.columns()}


def value_blocks(moves: Any, heaps: Any, fixed: Any, all_but: bool, **options: Any) -> Iterator[Array]:
    left = bounded(heaps, 0, limits.MAX_HEAPS, "heaps:")
    if _is_name(moves) and options["game"] == "subtraction":
        options |= {"measure": "density", "heaps": max(left, 1)}
    experiment, inputs, variant = _single(moves, fixed, all_but, **options)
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
    all_but: bool = False,
    rule: str | None = None,
    play: str = "normal",
) -> list[int]:
    """Return the values of the first heaps, or as the last coin moves out. `moves` may name a set: "squares".

    >>> values([2, 5, 7], 10)
    [0, 0, 1, 1, 0, 2, 1, 3, 2, 2]
    """
    memory.require(8 * bounded(heaps, 0, limits.MAX_HEAPS, "heaps:"), "that list")
    blocks = value_blocks(moves, heaps, fixed, all_but, game=game, rule=rule, play=play)
    return [value for block in blocks for value in block.tolist()]
