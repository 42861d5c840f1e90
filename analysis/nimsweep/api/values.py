"""The first values of one game."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from nimsweep.batch import Array
from nimsweep.games import registry
from nimsweep.games.plain import TooLarge
from nimsweep.games.plugins import Files
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import limits, memory
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.inputs.numbers import bounded
from nimsweep.kernels.compiling import PLAIN_EFFORT
from nimsweep.measures.one_game import OneGame
from nimsweep.study.question import Question, period_measure


def _blocks(question: Question, terms: int) -> Iterable[Array]:
    if question.prefers_plain_solver():
        with suppress(TooLarge):
            return [np.array(question.engine.plain_values(question.row(), terms, PLAIN_EFFORT))]
    memory.require(*question.engine.memory(question.inputs))
    return question.engine.blocks(question.inputs, question.variant, terms)


def value_blocks(one: OneGame, heaps: object, play: str, parameters: Mapping[str, Any] | None) -> Iterator[Array]:
    """Yield the values a block at a time, so that any number of them can be printed."""
    left = bounded(heaps, 0, limits.MAX_HEAPS, "heaps:")
    keys = period_measure(one.game).keys_for_values(one, max(left, 1))
    question = Question.of(one.game, keys | {"play": play, "parameters": parameters or None})
    if not left:
        return
    for block in _blocks(question, left):
        yield block[:left]
        left -= len(block)
        if left <= 0:
            return


@suggests_keywords
def values(
    moves: object = None,
    heaps: int | str = 100,
    *,
    game: str | type[Ruleset] = registry.DEFAULT,
    fixed: object = None,
    all_but: bool = False,
    rule: str | None = None,
    play: str = "normal",
    parameters: Mapping[str, Any] | None = None,
    code: object = None,
    plugins: Files = (),
    row: object = None,
) -> list[int]:
    """Return the values of the first heaps, along a `row`, or as the last coin moves out. The moves may be infinite.

    >>> values([2, 5, 7], 10)
    [0, 0, 1, 1, 0, 2, 1, 3, 2, 2]
    """
    memory.require(8 * bounded(heaps, 0, limits.MAX_HEAPS, "heaps:"), "that list")
    rules = registry.asked_for(game, plugins)
    blocks = value_blocks(OneGame(rules, moves, all_but, code, fixed, rule, row), heaps, play, parameters)
    found: list[int] = []
    for block in blocks:
        found += block.tolist()  # far quicker than a comprehension over the values
    return found
