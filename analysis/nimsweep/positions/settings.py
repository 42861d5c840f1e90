"""The options of `solve` and `graph`: checking them, and making the analysis that they ask for.

They are checked without pydantic, which takes longer to import than most positions take to solve. The words of each
choice, the limits and the check of parameters are those of a sweep.
"""

import logging
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from nimsweep.engines.lookup import engine_for, plain_path
from nimsweep.games import guarded, registry
from nimsweep.games.ruleset import Ruleset, traits
from nimsweep.games.silver_dollar import Dollar, with_the_dollar
from nimsweep.inputs import InputError, choice, limits, numbers
from nimsweep.positions.analysis import Analysis


class Setting(NamedTuple):
    """A game with all that decides its play, but for the moves."""

    game: type[Ruleset]
    keywords: dict[str, Any]  # of its class
    misere: bool = False
    max_heaps: int = 0
    dollar: int | None = None


def refuse_others(name: str, given: dict[str, Any], known: list[str]) -> None:
    """Raise `InputError` for an option that is not among the known ones of the game with this name."""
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


def _with_the_dollar(game: type[Ruleset], given: dict[str, Any]) -> Setting:
    refuse_others(Dollar.name, given, ["dollar", "bag", "moves", "parameters"])
    if "dollar" not in given or "bag" not in given:
        raise InputError("the game with the dollar needs both --dollar SQUARE and --bag wins or --bag loses")
    keywords = _parameters(game, given.get("parameters", {}))
    keywords["bag"] = choice("bag", given["bag"], traits(game).choices["bag"])
    return Setting(game, keywords, dollar=numbers.whole(given["dollar"]))


def read(game: type[Ruleset], given: dict[str, Any]) -> Setting:
    """Check the options that were given for a game. Its analysis says which it takes."""
    declared = traits(game)
    if "bag" in declared.choices and given.keys() & {"dollar", "bag"}:
        return _with_the_dollar(game, given)
    solver: type[Analysis[Any]] = engine_for(game, "position")
    keywords = solver.read_options(given)
    known = [*solver.takes, *declared.choices, "parameters"]
    refuse_others(game.name, given, [*known, "misere"] if declared.has_misere else known)
    if declared.needs_moves and "moves" not in given:
        raise InputError(f"the {game.name} game needs its moves, as in --moves {solver.example_moves}")
    keywords |= _parameters(game, given.get("parameters", {}))
    keywords |= {key: choice(key, given[key], words) for key, words in declared.choices.items() if key in given}
    max_heaps = numbers.bounded(given.get("max_heaps", solver.default_budget), 1, limits.MAX_HEAPS, "max_heaps:")
    return Setting(game, keywords, "misere" in given, max_heaps)


def analysis(setting: Setting, moves: tuple[int, ...] | None) -> Analysis[Any]:
    keywords = {"moves": moves} | setting.keywords
    rules = guarded.make(setting.game, keywords.pop("moves"), **keywords)
    if setting.dollar is not None:
        dollar = with_the_dollar(rules, setting.keywords["bag"] == "wins")
        with_dollar: Callable[[Dollar, int], Analysis[Any]] = engine_for(type(dollar), "position")
        return with_dollar(dollar, setting.dollar)
    solver: type[Analysis[Any]] = engine_for(setting.game, "position")
    if setting.misere and not solver.solves_misere:
        solver = plain_path(setting.game, "position")
    return solver(rules, setting.misere, setting.max_heaps)
