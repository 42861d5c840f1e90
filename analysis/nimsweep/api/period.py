"""The period of one game."""

import hashlib
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from nimsweep.batch import Row
from nimsweep.engines import long_search
from nimsweep.games import registry
from nimsweep.games.plain import TooLarge
from nimsweep.games.plugins import Files
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import memory
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.kernels import compiling
from nimsweep.kernels.compiling import PLAIN_EFFORT
from nimsweep.measures.one_game import OneGame
from nimsweep.measures.period import MAX_HEAPS
from nimsweep.study.question import Question, period_measure


class _DefaultBudget(int):
    """The budget of a call that gives none. It is that of most games, and can be told from the same number typed."""


_DEFAULT_BUDGET = _DefaultBudget(MAX_HEAPS)


def default_budget(game: type[Ruleset]) -> int:
    return period_measure(game).default_budget(game)


def _period_row(question: Question, progress: Callable[[int], None] | None) -> Row:
    """Return the row, by the plain solver if that is quicker. A long search is saved, so that it can go on."""
    row = question.row()
    if question.prefers_plain_solver():
        with suppress(TooLarge):
            return row | question.engine.plain_row(row, PLAIN_EFFORT)
    memory.require(*question.engine.memory(question.inputs))
    searches = compiling.cache_root() / "searches" / hashlib.sha256(repr(row).encode()).hexdigest()[:20]
    with long_search.saved_in(searches):
        (row,) = question.engine.compute(question.inputs, question.variant, progress).rows()
    shutil.rmtree(searches, ignore_errors=True)
    return row


@suggests_keywords
def period(
    moves: object = None,
    *,
    game: str | type[Ruleset] = registry.DEFAULT,
    fixed: object = None,
    all_but: bool = False,
    rule: str | None = None,
    play: str = "normal",
    values: str = "nim",
    max_heaps: int | str = _DEFAULT_BUDGET,
    progress: Callable[[int], None] | None = None,
    parameters: Mapping[str, Any] | None = None,
    word: bool = False,
    code: object = None,
    plugins: Files = (),
    row: object = None,
) -> dict[str, Any]:
    """Return one row of the period table. `progress` is told of each block of heaps on a long search.

    The code of an octal game may stand in the place of `moves`. With `word`, the row has `sequence`: the preperiod and
    one period. For a game on two heaps, `row` is the second heap.

    >>> row = period([2, 4, 7])
    >>> row["preperiod"], row["period"], row["outcome_preperiod"]
    (8, 3, 4)
    """
    rules = registry.asked_for(game, plugins)
    keys = period_measure(rules).keys_for_period(OneGame(rules, moves, all_but, code, fixed, rule, row))
    keys |= {"measure": "period", "play": play, "values": values, "parameters": parameters or None}
    if word:
        keys["terms"] = "period"
    if max_heaps is not _DEFAULT_BUDGET:
        keys["max_heaps"] = max_heaps
    question = Question.of(rules, keys)
    found = _period_row(question, progress)
    return {name: found[name] for name in question.engine.measure.schema_with_ranges()}
