"""The flags that choose a game and its rules."""

from argparse import ArgumentParser, Namespace

from nimsweep.games import registry
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, excerpt

NAMES = f"{', '.join(registry.BUILT_IN)}, or a game of --plugin"
MOVES = "such as 2,5,7 or 1,3,...,9 or squares or 'n*(n+1)//2' or '(1,2),(3,4)'"


def add_rules(command: ArgumentParser) -> None:
    command.add_argument("--all-but", action="store_true", help="allow every move except MOVES")
    command.add_argument("--code", metavar="CODE", help="of an octal game, such as 0.77")
    command.add_argument("--rule", metavar="wall|sink", help="may a move go below 0? (default: wall, no)")
    command.add_argument("--play", metavar="normal|misere", default="normal", help="does the last mover win or lose?")
    command.add_argument("--plugin", metavar="FILE", action="append", help="run this Python file for its games")
    command.add_argument("--parameter", metavar="NAME=N", action="append", help="a parameter of such a game")


def game(args: Namespace) -> type[Ruleset]:
    return registry.asked_for(args.game, args.plugin or ())


def parameters(args: Namespace) -> dict[str, str] | None:
    """Return the value of each --parameter by its name, or None if there is none."""
    found = {}
    for word in args.parameter or ():
        name, equals, value = word.partition("=")
        name = name.strip()
        if not equals:
            raise InputError(f"--parameter {excerpt(word)} has no value; write it as in k=3")
        if name in found:
            raise InputError(f"the parameter {excerpt(name)} is given twice; give one value, or sweep it in a study")
        found[name] = value
    return found or None
