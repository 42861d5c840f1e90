"""The games by name: the built-in ones, and those of some plug-ins. To add a built-in game, list its class here."""

import dataclasses
import inspect
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from nimsweep.games.kinds import is_game
from nimsweep.games.nim import Nim
from nimsweep.games.northcott import Northcott
from nimsweep.games.octal import Octal
from nimsweep.games.plugins import Files, Plugin, definition, load_all
from nimsweep.games.ruleset import HeapGame, Ruleset, VectorGame, fixed_dimensions, parameters_of
from nimsweep.games.silver_dollar import SilverDollar
from nimsweep.games.subtraction import AllBut, Subtraction
from nimsweep.games.vector_subtraction import VectorSubtraction
from nimsweep.games.welter import Welter
from nimsweep.games.wythoff import Wythoff
from nimsweep.inputs import InputError, choice, excerpt, in_a_list, limits, shipped, suggest

Games = Mapping[str, type[Ruleset]]
BUILT_IN: Games = {
    game.name: game for game in (Subtraction, Octal, Welter, SilverDollar, Nim, Northcott, VectorSubtraction, Wythoff)
}


class Title(NamedTuple):
    full: str  # in a sentence
    short: str  # in a heading or a legend


TITLES: Mapping[type[Ruleset], Title] = {
    Subtraction: Title("the subtraction game", "subtraction"),
    Octal: Title("the octal game", "octal"),
    Welter: Title("Welter's game", "Welter"),
    SilverDollar: Title("the silver dollar game", "silver dollar"),
    Nim: Title("Nim", "Nim"),
    Northcott: Title("Northcott's game", "Northcott"),
    VectorSubtraction: Title("the vector subtraction game", "vector subtraction"),
    Wythoff: Title("Wythoff's game", "Wythoff"),
}
# The games that have a form of their own for a set of all moves but finitely many.
ALL_BUT_FORMS: Mapping[type[Ruleset], type[Ruleset]] = {Subtraction: AllBut}
# The columns of the periods of any game. A parameter is a column too, and so needs another name.
COLUMNS = (
    *("size", "max_move", "play", "proved", "period", "preperiod", "saltus", "max_value", "outcome_period"),
    *("outcome_preperiod", "p_count", "p_density", "sequence", "record", "unproved"),
)
COLUMN_CLASH = "the parameter {!r} is already a column; choose another name"


class Unsaid(str):
    """The default of an argument, which can be told from the same text typed."""


DEFAULT = Unsaid(Subtraction.name)


def is_built_in(game: type[Ruleset]) -> bool:
    return game in BUILT_IN.values()


def title(game: type[Ruleset]) -> Title:
    return TITLES.get(game, Title(f"the game “{game.name}”", f"game “{game.name}”"))


def _check(game: type[Ruleset], others: Games) -> None:
    """Refuse a user's class that cannot serve as a game beside these others."""
    if inspect.isabstract(game):
        raise InputError(f"{game.__name__} needs a method `options`")
    where = f"{definition(game)}: "
    if not isinstance(game.name, str) or not game.name.strip() or not game.name.isprintable():
        raise InputError(f"{where}the name of {game.__name__} must be a line of text, not {excerpt(game.name)}")
    if others.get(game.name, game) is not game:
        raise InputError(f"{where}the name {game.name!r} is taken; give {game.__name__} another")
    if dataclasses.is_dataclass(game):
        raise InputError(f"{where}remove @dataclass from {game.__name__}; its parameters are set without it")
    if issubclass(game, VectorGame) and fixed_dimensions(game) not in (None, *range(2, limits.DIMENSIONS + 1)):
        raise InputError(f"{where}`dimensions` is the number of heaps, from 2 to {limits.DIMENSIONS}")
    for name in parameters_of(game):
        if name == "moves" or hasattr(HeapGame, name):
            raise InputError(f"{where}`{name}` means something else in a game; give the parameter another name")


def with_plugins(plugins: Iterable[Plugin]) -> Games:
    """Return the built-in games and those of these plug-ins, by name."""
    games = dict(BUILT_IN)
    for plugin in {plugin.copy: plugin for plugin in plugins}.values():
        for game in plugin.games:
            _check(game, games)
            games[game.name] = game
    return games


def find(game: object, games: Games = BUILT_IN) -> type[Ruleset]:
    """Return the class of a game that is given by its name, or as that class."""
    if is_game(game):
        _check(game, BUILT_IN)
        return game
    if isinstance(game, str) and game not in games and game in shipped.plugins():
        hint = f"add --plugin {game}, or `plugins: [{game}]`"
        raise InputError(f"the game {game!r} is in a shipped plug-in; {hint}")
    return games[choice("game", game, games)]


def meant(game: object, games: Games) -> object:
    """Return `game`, or if none was named, the name of the one game that the plug-ins define."""
    own = [name for name in games if name not in BUILT_IN]
    if game is DEFAULT and len(own) > 1:
        raise InputError(f"the plug-ins define {in_a_list(own)}; choose one with --game")
    return own[0] if game is DEFAULT and own else game


def asked_for(game: object, plugins: Files) -> type[Ruleset]:
    """Return the game of a command or a call. With plug-ins and no game named, it is the one that they define."""
    games = with_plugins(load_all(plugins))
    return find(meant(game, games), games)


def check_parameters(game: type[Ruleset], given: Iterable[str]) -> None:
    """Refuse a parameter that the game does not have, and the lack of one that it needs."""
    known = parameters_of(game)
    given = list(given)
    for name in given:
        if name not in known:
            hint = suggest(str(name), known) if known else "declare it in the class, as in `k: int`"
            raise InputError(f"{game.name} has no parameter {excerpt(name)}; {hint}")
    for name in known:
        if name not in given and not hasattr(game, name):
            raise InputError(f"{game.name} needs the parameter `{name}`; give it in `parameters`, or with --parameter")
