"""Solve a position, or a sum of positions of different games. Nothing heavy is imported unless a position needs it."""

import inspect
import logging
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, cast

from nimsweep.engines import engine_for
from nimsweep.games import guarded, octal, registry
from nimsweep.games.octal import Octal
from nimsweep.games.plain import Options
from nimsweep.games.plugins import Files
from nimsweep.games.ruleset import CoinGame, Ruleset, traits
from nimsweep.games.silver_dollar import Dollar, DollarVariant, SilverDollar
from nimsweep.games.subtraction import AllBut, Subtraction
from nimsweep.inputs import InputError, choice, excerpt, limits, numbers
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.inputs.moves import read as read_moves
from nimsweep.positions.analysis import Analysis, OfFunction, PlainHeaps
from nimsweep.positions.sums import MisereSearch, Sum
from nimsweep.positions.young import YoungDiagrams
from nimsweep.sources import usable_moves

Rules = str | type[Ruleset] | Options


class Solution(NamedTuple):
    value: int | None  # None where only the outcome is defined
    outcome: str  # "P" if the player to move loses, else "N"
    winning_moves: list[Any]  # the positions that they lead to
    reason: str


class _Setting(NamedTuple):
    """A game with all that decides its play, but for the moves."""

    game: type[Ruleset]
    keywords: dict[str, Any]  # of its class
    misere: bool = False
    max_heaps: int = 0
    dollar: int | None = None


def _refuse_others(name: str, given: dict[str, Any], known: list[str]) -> None:
    if unknown := sorted(given.keys() - known):
        what = "misère form" if unknown[0] == "misere" else f"option `{unknown[0]}`"
        raise InputError(f"{name} has no {what}; leave it out")


def _parameters(game: type[Ruleset], given: Mapping[str, object]) -> dict[str, Any]:
    registry.check_parameters(game, given)
    for name in given:
        if name in registry.COLUMNS:  # a position has no columns, so its answer is right all the same
            logging.getLogger("nimsweep").warning(
                f"only positions can be solved, as {registry.COLUMN_CLASH.format(name)}"
            )
    return {name: numbers.whole(value) for name, value in given.items()}


def _with_the_dollar(game: type[Ruleset], given: dict[str, Any]) -> _Setting:
    _refuse_others(Dollar.name, given, ["dollar", "bag", "moves", "parameters"])
    if "dollar" not in given or "bag" not in given:
        raise InputError("the game with the dollar needs both --dollar SQUARE and --bag wins or --bag loses")
    keywords = _parameters(game, given.get("parameters", {}))
    keywords["bag"] = choice("bag", given["bag"], SilverDollar.choices["bag"])
    return _Setting(game, keywords, dollar=numbers.whole(given["dollar"]))


def _setting(game: type[Ruleset], given: dict[str, Any]) -> _Setting:
    declared = traits(game)
    if "bag" in declared.choices and given.keys() & {"dollar", "bag"}:
        return _with_the_dollar(game, given)
    engine: type[Analysis[Any]] = engine_for(game, "position")
    if game is Octal and "code" not in given:
        raise InputError("an octal game needs its code, as in --code 0.77")
    known = [*engine.takes, *declared.choices, "parameters"]
    _refuse_others(game.name, given, [*known, "misere"] if declared.has_misere else known)
    if declared.needs_moves and "moves" not in given:
        raise InputError(f"the {game.name} game needs its moves, as in --moves 1,3,7")
    keywords = _parameters(game, given.get("parameters", {}))
    keywords |= {key: choice(key, given[key], words) for key, words in declared.choices.items() if key in given}
    if game is Octal:
        keywords["code"] = octal.read_code(given["code"])
    max_heaps = numbers.bounded(given.get("max_heaps", engine.default_budget), 1, limits.MAX_HEAPS, "max_heaps:")
    return _Setting(game, keywords, "misere" in given, max_heaps)


def _analysis(setting: _Setting, moves: tuple[int, ...] | None) -> Analysis[Any]:
    rules = guarded.make(setting.game, moves, **setting.keywords)
    if setting.dollar is not None:
        wins = setting.keywords["bag"] == "wins"
        dollar = Dollar(moves, bagging_wins=wins) if setting.game is SilverDollar else DollarVariant(rules, wins)
        with_dollar: Callable[[Dollar, int], Analysis[Any]] = engine_for(type(dollar), "position")
        return with_dollar(dollar, setting.dollar)
    engine: type[Analysis[Any]] = engine_for(setting.game, "position")
    if setting.misere and setting.game is Octal:  # its engine adds the values of the parts of a split
        engine = PlainHeaps
    return engine(rules, setting.misere, setting.max_heaps)


def _largest_number(position: object) -> int:
    if isinstance(position, list | tuple):
        return max(map(_largest_number, position), default=0)
    return position if isinstance(position, int) else 0


def _solution(analysis: Analysis[Any], position: object) -> Solution:
    value = analysis.value(position)
    moves = analysis.moves_to(position, 0) if value else []
    return Solution(value if analysis.has_values else None, "N" if value else "P", moves, analysis.reason(position))


class Game:
    """A game by name, by its class, or by a function from a position to its options. It remembers what it has solved.

    >>> Game("subtraction", moves=[1, 3, 4]).value(10**30), Game("subtraction", moves="squares").value(21)
    (1, 1)
    """

    @suggests_keywords
    def __init__(
        self,
        rules: Rules,
        *,
        moves: object = None,
        rule: str | None = None,
        play: str = "normal",
        dollar: object = None,
        bag: str | None = None,
        max_heaps: object = None,
        parameters: Mapping[str, object] | None = None,
        young: bool = False,
        code: object = None,
        all_but: bool = False,
        plugins: Files = (),
        state: object = None,
    ) -> None:
        given = {"moves": moves, "rule": rule, "dollar": dollar, "bag": bag, "max_heaps": max_heaps, "code": code}
        given = {key: value for key, value in (given | {"parameters": parameters or None}).items() if value is not None}
        if choice("play", play, ("normal", "misere")) == "misere":
            given["misere"] = True
        if all_but and moves is None:
            raise InputError("`all_but` needs the moves to leave out, as in --moves 2,3 --all-but")
        self._young = young
        self._state = state
        self._moves = None if moves is None else read_moves(moves, all_but)
        self._cut_at: int | None = None  # the analysis has only the moves below this heap
        if callable(rules) and not (inspect.isclass(rules) and issubclass(rules, Ruleset)):
            _refuse_others("a game of your own", given, ["misere"])
            self._analysis: Analysis[Any] = OfFunction(cast(Options, rules), "misere" in given, 0)
        else:
            self._setting = _setting(registry.asked_for(rules, plugins), given)
            self._reach(1)
        if young and not (isinstance(self._analysis.game, CoinGame) and self._analysis.has_values):
            raise InputError("Young diagrams are positions of coin games, such as welter; leave out `young`")

    def _reach(self, heaps: int) -> None:
        """Make an analysis that is right for all heaps, or squares, below `heaps`."""
        setting, typed = self._setting, self._moves
        if typed is None:
            self._analysis = _analysis(setting, None)
            return
        if setting.game is Subtraction and typed.is_cofinite:
            setting, reached = setting._replace(game=AllBut), usable_moves.excluded_below(typed, heaps)
        else:
            reached = usable_moves.moves_below(typed, heaps, setting.game, setting.keywords.get("rule"))
        self._analysis, self._cut_at = _analysis(setting, reached.moves), heaps if reached.is_cut else None

    def _read(self, position: object, state: object = None) -> tuple[Analysis[Any], Any]:
        """Return an analysis that is right for a position and all that follow it, and the position as read."""
        if (state := self._state if state is None else state) is not None:
            position = self._analysis.in_state(position, state)
        if self._cut_at:
            position = list(position) if isinstance(position, Iterator) else position  # it is read twice
            parts = YoungDiagrams(self._analysis).coins_of(position) if self._young else self._analysis.read(position)
            if (heaps := _largest_number(parts) + 1) > self._cut_at:
                self._reach(heaps)
        analysis: Analysis[Any] = YoungDiagrams(self._analysis) if self._young else self._analysis
        position = analysis.read(position)
        return MisereSearch(analysis) if analysis.must_search(position) else analysis, position

    def value(self, position: object, *, state: object = None) -> int | None:
        """Return the Grundy value, or None in the game with the dollar and for a misère sum that must be searched.

        Several heaps are a sum. Each is in the state that `start` gives it, unless `state` is another.
        """
        analysis, position = self._read(position, state)
        return analysis.value(position) if analysis.has_values else None

    def solve(self, position: object, *, state: object = None) -> Solution:
        solution = _solution(*self._read(position, state))
        if not self._cut_at:
            return solution
        cut = f"Nothing here is above {self._cut_at - 1:,}, so what follows is about the set cut just past that."
        return solution._replace(reason=f"{cut}\n{solution.reason}")


def _as_game(game: "Rules | Game", options: Mapping[str, Any]) -> Game:
    if isinstance(game, Game) and options:
        raise InputError(f"give `{next(iter(options))}` to Game(...), not beside it")
    return game if isinstance(game, Game) else Game(game, **options)


def analysis_of(
    game: "Rules | Game", position: object, *, state: object = None, **options: Any
) -> tuple[Analysis[Any], Any]:
    return _as_game(game, options)._read(position, state)


def solve(game: Rules | Game, position: object, *, state: object = None, **options: Any) -> Solution:
    """Return the value, the outcome and every winning move. The options are those of `Game`.

    >>> solve("nim", [3, 4, 5])[:3]
    (2, 'N', [(1, 4, 5)])
    """
    return _as_game(game, options).solve(position, state=state)


def solve_sum(*parts: tuple[Any, ...], **options: Any) -> Solution:
    """Solve a sum of parts, each (game, position) or (game, position, options). `options` are for every part.

    A winning move has a position for each part.

    >>> solve_sum(("nim", 3), ("welter", [1, 4]))[:3]
    (7, 'N', [((3,), (0, 4))])
    >>> solve_sum(("subtraction", 7, {"moves": [1, 2]}), ("nim", 1), play="misere")[:2]
    (None, 'N')
    """
    analyses, positions = [], []
    for part in parts:
        match part:
            case [game, position] | [game, position, Mapping()]:
                analysis, position = analysis_of(game, position, **{**options, **dict(*part[2:])})
            case _:
                raise InputError(f"a part is (game, position) or (game, position, options), not {excerpt(part)}")
        analyses.append(analysis)
        positions.append(position)
    if len({analysis.misere for analysis in analyses}) > 1:
        raise InputError("misère values do not add by XOR; make every part misère, or none")
    if any(isinstance(analysis.game, Dollar) for analysis in analyses):
        raise InputError("the game with the dollar has no values to add by XOR, so it cannot be part of a sum")
    whole = Sum(analyses)
    return _solution(MisereSearch(whole) if whole.misere else whole, tuple(positions))


def matches(heap: object, moves: object) -> int:
    """Return the sum of the winning first moves, where whoever makes the count zero or negative wins.

    >>> matches(42, [1, 2, 4, 7])
    12
    """
    typed = read_moves(() if moves is None else moves)
    if not typed.is_finite:
        raise InputError("with infinitely many moves, the sum of the winning ones is infinite; list the moves")
    analysis, (count,) = analysis_of("subtraction", [numbers.whole(heap)], moves=typed.listed, rule="sink")
    listed = numbers.moves(typed.listed, most=None) if count and analysis.value((count,)) else ()
    return sum(move for move in listed if analysis.value((max(count - move, 0),)) == 0)
