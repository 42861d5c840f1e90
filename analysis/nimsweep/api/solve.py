"""Solve a position, or a sum of positions of different games. Nothing heavy is imported unless a position needs it."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

from nimsweep.games import registry
from nimsweep.games.plain import Options
from nimsweep.games.plugins import Files
from nimsweep.games.ruleset import CHOICES, Ruleset
from nimsweep.inputs import InputError, choice, excerpt, numbers
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.inputs.moves import Moves
from nimsweep.inputs.moves import read as read_moves
from nimsweep.positions import settings
from nimsweep.positions.analysis import Analysis
from nimsweep.positions.plain import OfFunction
from nimsweep.positions.sums import MisereSearch, Sum
from nimsweep.positions.young import YoungDiagrams
from nimsweep.sources import usable_moves

Rules = str | type[Ruleset] | Options


class Solution(NamedTuple):
    value: int | None  # None where only the outcome is defined
    outcome: str  # "P" if the player to move loses, else "N"
    winning_moves: list[Any]  # the positions that they lead to
    reason: str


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
        given["parameters"] = parameters or None
        given = {key: value for key, value in given.items() if value is not None}
        if choice("play", play, CHOICES["play"]) == "misere":
            given["misere"] = True
        if all_but and moves is None:
            raise InputError("`all_but` needs the moves to leave out, as in --moves 2,3 --all-but")
        self._young = young
        self._state = state
        self._moves: Moves | None = None
        self._cut_at: int | None = None  # the analysis has only the moves below this heap
        if callable(rules) and not (inspect.isclass(rules) and issubclass(rules, Ruleset)):
            settings.refuse_others("a game of your own", given, ["misere"])
            self._analysis: Analysis[Any] = OfFunction(cast(Options, rules), "misere" in given, 0)
        else:
            self._setting = settings.read(registry.asked_for(rules, plugins), given)
            if moves is not None and "moves" not in self._setting.keywords:  # else its analysis has read them
                self._moves = read_moves(moves, all_but)
            elif all_but:
                settings.refuse_others(self._setting.game.name, {"all_but": True}, [])
            self._analyse_below(1)
        if young and not (self._analysis.has_coins and self._analysis.has_values):
            raise InputError("Young diagrams are positions of coin games, such as welter; leave out `young`")

    def _analyse_below(self, heaps: int) -> None:
        """Make an analysis that is right for all heaps, or squares, below `heaps`."""
        setting = self._setting
        typed = self._moves
        if typed is None:
            self._analysis = settings.analysis(setting, None)
            return
        if typed.is_cofinite and setting.game in registry.ALL_BUT_FORMS:
            setting = setting._replace(game=registry.ALL_BUT_FORMS[setting.game])
            usable = usable_moves.excluded_below(typed, heaps)
        else:
            usable = usable_moves.moves_below(typed, heaps, setting.game, setting.keywords.get("rule"))
        self._analysis = settings.analysis(setting, usable.moves)
        self._cut_at = heaps if usable.is_cut else None

    def _read(self, position: object, state: object = None) -> tuple[Analysis[Any], Any]:
        """Return an analysis that is right for a position and all that follow it, and the position as read."""
        if state is None:
            state = self._state
        if state is not None:
            position = self._analysis.in_state(position, state)
        if self._cut_at:
            position = list(position) if isinstance(position, Iterator) else position  # it is read twice
            parts = YoungDiagrams(self._analysis).coins_of(position) if self._young else self._analysis.read(position)
            if (heaps := _largest_number(parts) + 1) > self._cut_at:
                self._analyse_below(heaps)
        analysis: Analysis[Any] = YoungDiagrams(self._analysis) if self._young else self._analysis
        position = analysis.read(position)
        analysis = analysis.suited_to(position)
        if analysis.must_search(position):
            analysis = MisereSearch(analysis)
        return analysis, position

    def value(self, position: object, *, state: object = None) -> int | None:
        """Return the Grundy value, or None where only the outcome is known, as for a misère sum that must be searched.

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
    """Return the analysis that solves a position, and the position as it reads it."""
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
    analyses = []
    positions = []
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
