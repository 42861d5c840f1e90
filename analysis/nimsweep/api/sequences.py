"""The period and the values of one game."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines import ENGINES, engine_for, long_search
from nimsweep.engines.base import Engine
from nimsweep.games import registry
from nimsweep.games.octal import Octal
from nimsweep.games.plain import TooLarge
from nimsweep.games.plugins import Files
from nimsweep.games.ruleset import CoinGame, HeapGame, Ruleset
from nimsweep.games.subtraction import Subtraction
from nimsweep.inputs import InputError, Misplaced, limits, memory
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.inputs.moves import Moves
from nimsweep.inputs.moves import read as read_moves
from nimsweep.inputs.notation import as_typed
from nimsweep.inputs.numbers import bounded, coins
from nimsweep.kernels import compiling
from nimsweep.kernels.compiling import PLAIN_EFFORT
from nimsweep.measures.base import Variant
from nimsweep.measures.density import HeapDensity
from nimsweep.measures.lookup import measures_of, read_measure
from nimsweep.measures.period import MAX_HEAPS, Periodic
from nimsweep.sources import usable_moves

_LIKE_A_CODE = re.compile(r"(0?\.|4\.(?=0*[1-7]))[\[(]?[0-7]+([\])]|\.\.\.|…)?")
_IN_A_CALL: dict[str | int, str] = {"sets": "moves", "codes": "code"}


class _Unsaid(int):
    """The budget of a call that gives none. It is that of most games, and can be told from the same number typed."""


_UNSAID = _Unsaid(MAX_HEAPS)


def default_budget(game: type[Ruleset]) -> int:
    measure = measures_of(game)["period"]
    assert issubclass(measure, Periodic)
    return measure.default_budget(game)


class _Question(NamedTuple):
    engine: Engine[Any]
    inputs: Batch  # one row
    variant: Variant

    def row(self) -> Row:
        return self.inputs.rows()[0] | self.variant

    def spares_the_compiler(self) -> bool:
        """Return whether the plain solver should be tried first, as the engine would have to load its kernels."""
        return (self.engine.measure.game, "period") in ENGINES and not compiling.has_been_loaded()


def _moves_and_code(game: type[Ruleset], moves: object, code: object, all_but: bool) -> tuple[Moves | None, object]:
    """The code of an octal game may stand in the place of the moves."""
    if game is Octal and all_but:
        raise InputError("an octal game has no option `all_but`; leave it out")
    if game is Octal and code is None:
        code, moves = moves, None
    if game is Octal and code is None:
        raise InputError("an octal game needs its code, such as 0.137")
    if isinstance(moves, str | float) and _LIKE_A_CODE.fullmatch(as_typed(str(moves)).strip()):
        raise InputError(f"{moves} is not a move; for the octal game with this code, add --game octal")
    if all_but and moves is None:
        raise InputError("`all_but` needs the moves to leave out, as in 2,3 --all-but")
    return None if moves is None else read_moves(moves, all_but), code


def _ask(game: type[Ruleset], name: str, moves: Moves | None, fixed: object, code: object, **keys: Any) -> _Question:
    if fixed is None and issubclass(game, CoinGame):
        steps = f"; the numbers given are read as a coin's steps, and `solve {game.name}` takes coins" if moves else ""
        raise InputError(
            f"a sequence of {game.name} needs the coins that stay as the last moves out, as in --fixed 1,2{steps}"
        )
    keys["sets"] = None if moves is None else moves.as_sets()
    keys |= {"codes": None if code is None else [code], "fixed": None if fixed is None else [fixed]}
    try:
        measure = read_measure(game, name, {key: value for key, value in keys.items() if value is not None})
        engine = engine_for(game, name)(measure)
    except Misplaced as error:  # its cure is for a study file, where the moves are called `sets`
        place = [_IN_A_CALL.get(key, key) for key in error.place[:1]]
        raise Misplaced(tuple(place), error.message) from error.__cause__
    variant, *others = measure.variants()
    if others or measure.ranked().spans() != [range(1)]:
        raise InputError("give one rule, one play and one value of each parameter; a study can list several")
    inputs = measure.ranked().take(range(1))
    if isinstance(measure, HeapDensity):
        inputs.put("set", measure.set_name(inputs.rows()[0]))
    return _Question(engine, inputs, variant)


def _period_row(question: _Question, progress: Callable[[int], None] | None) -> Row:
    row = question.row()
    if question.spares_the_compiler():
        with suppress(TooLarge):
            return row | question.engine.plain_row(row, PLAIN_EFFORT)
    memory.require(*question.engine.memory(question.inputs))
    searches = compiling.cache_root() / "searches" / hashlib.sha256(repr(row).encode()).hexdigest()[:20]
    with long_search.saved_in(searches):
        (row,) = question.engine.compute(question.inputs, question.variant, progress).rows()
    shutil.rmtree(searches, ignore_errors=True)
    return row


def _blocks(question: _Question, terms: int) -> Iterable[Array]:
    if question.spares_the_compiler():
        with suppress(TooLarge):
            return [np.array(question.engine.plain_values(question.row(), terms, PLAIN_EFFORT))]
    memory.require(*question.engine.memory(question.inputs))
    return question.engine.blocks(question.inputs, question.variant, terms)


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
    max_heaps: int | str = _UNSAID,
    progress: Callable[[int], None] | None = None,
    parameters: Mapping[str, Any] | None = None,
    word: bool = False,
    code: object = None,
    plugins: Files = (),
) -> dict[str, Any]:
    """Return one row of the period table. `progress` is told of each block of heaps on a long search.

    The code of an octal game may stand in the place of `moves`. With `word`, the row has `sequence`: the preperiod and
    one period.

    >>> row = period([2, 4, 7])
    >>> row["preperiod"], row["period"], row["outcome_preperiod"]
    (8, 3, 4)
    """
    rules = registry.asked_for(game, plugins)
    keys = {"rule": rule, "play": play, "values": values, "max_heaps": max_heaps, "parameters": parameters or None}
    if word:
        keys["terms"] = "period"
    if max_heaps is _UNSAID:
        del keys["max_heaps"]
    typed, code = _moves_and_code(rules, moves, code, all_but)
    if typed and typed.listed is None:
        raise InputError("moves: no period can be proved for an infinite set; `values` lists its first values")
    question = _ask(rules, "period", typed, fixed, code, **keys)
    row = {"all_but": bool(typed and typed.all_but)} | _period_row(question, progress)
    return {name: row[name] for name in question.engine.measure.schema_with_ranges()}


def _for_first_values(game: type[Ruleset], typed: Moves, heaps: int, rule: str | None) -> tuple[str, Moves]:
    """Return the measure whose engine lists the values below `heaps`, and the moves to give it."""
    if game is Subtraction and typed.is_cofinite:
        return "period", Moves(usable_moves.excluded_below(typed, heaps).moves, all_but=True)
    if issubclass(game, HeapGame) and typed.listed is None and not typed.all_but:
        return "density", typed
    moves = usable_moves.moves_below(typed, heaps, game, rule).moves
    return "density" if moves[-1] > limits.MOVE and issubclass(game, HeapGame) else "period", Moves(moves)


def value_blocks(
    moves: object, heaps: object, game: type[Ruleset], fixed: object, all_but: bool, code: object, **keys: Any
) -> Iterator[Array]:
    left = bounded(heaps, 0, limits.MAX_HEAPS, "heaps:")
    measure = "density" if game is Octal else "period"
    typed, code = _moves_and_code(game, moves, code, all_but)
    if typed:
        first = 0 if fixed is None else coins(fixed)[-1] + 1
        measure, typed = _for_first_values(game, typed, max(first + left, 1), keys["rule"])
    if measure == "density":
        keys["heaps"] = max(left, 1)
    question = _ask(game, measure, typed, fixed, code, **keys)
    for block in _blocks(question, left) if left else ():
        yield block[:left]
        if (left := left - len(block)) <= 0:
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
) -> list[int]:
    """Return the values of the first heaps, or as the last coin moves out. The set of moves may be infinite.

    >>> values([2, 5, 7], 10)
    [0, 0, 1, 1, 0, 2, 1, 3, 2, 2]
    """
    memory.require(8 * bounded(heaps, 0, limits.MAX_HEAPS, "heaps:"), "that list")
    rules = registry.asked_for(game, plugins)
    blocks = value_blocks(
        moves, heaps, rules, fixed, all_but, code, rule=rule, play=play, parameters=parameters or None
    )
    return [value for block in blocks for value in block.tolist()]
