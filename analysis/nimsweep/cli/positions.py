"""The commands for one position."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stderr

from nimsweep.api.graph import FORMATS, graph
from nimsweep.api.solve import Game, analysis_of, matches
from nimsweep.cli import Commands, game_flags
from nimsweep.cli.status import Working
from nimsweep.inputs import InputError, numbers, text


def _game(args: Namespace) -> Game:
    keys = ("moves", "code", "rule", "play", "dollar", "bag", "max_heaps", "young", "all_but", "state")
    options = {key: getattr(args, key) for key in keys}
    return Game(game_flags.game(args), parameters=game_flags.parameters(args), **options)


def solve_command(args: Namespace) -> None:
    game = _game(args)
    typed = " ".join(args.position)
    with Working("solving"):
        solution = game.solve(typed)
    if args.json:
        print(json.dumps({key: getattr(solution, key) for key in ("value", "outcome", "winning_moves")}, default=repr))
        return
    value = "" if solution.value is None else f"Value {solution.value}. "
    print(f"{value}{solution.outcome}-position: the player to move {'loses' if solution.outcome == 'P' else 'wins'}.")
    print(solution.reason)
    analysis, position = analysis_of(game, typed)
    for option in solution.winning_moves:
        print(f"Winning move: {analysis.show_move(position, option)}")
    if solution.outcome == "N" and not solution.winning_moves:
        print("No move is left, so the other player moved last.")


def graph_command(args: Namespace) -> None:
    # The font library inside pygraphviz grumbles about a newer system's settings. Only Python's own lines get through.
    with os.fdopen(os.dup(2), "w") as stderr, redirect_stderr(stderr), open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
        try:
            with Working("drawing the graph"):
                path = graph(_game(args), " ".join(args.position), args.output, force=args.force)
        finally:
            os.dup2(stderr.fileno(), 2)
    print(path)


def matches_command(args: Namespace) -> None:
    typed = numbers.numbers(text.decode(sys.stdin.buffer.read(), "the input"))
    if len(typed) < 2:
        raise InputError("expected the heap and then the moves on standard input, as in: 42 1 2 4 7")
    print(matches(typed[0], typed[1:]))


def _add_position(command: ArgumentParser) -> None:
    command.add_argument("game", metavar="GAME", help=game_flags.NAMES)
    command.add_argument(
        "position", nargs="+", metavar="POSITION", help="heaps, gaps or squares, such as 3,4,5; squares count from 0"
    )
    command.add_argument(
        "--moves", metavar="MOVES", help=f"the subtraction set, a coin's steps, or vectors: {game_flags.MOVES}"
    )
    game_flags.add_rules(command)
    command.add_argument(
        "--state", metavar="STATE", help="what follows the heap in a position of --plugin, such as 0 or 2,true"
    )
    command.add_argument("--dollar", metavar="SQUARE", help="which coin is the dollar; square 0 is then the bag")
    command.add_argument("--bag", metavar="wins|loses", help="what bagging the dollar does")
    command.add_argument("--young", action="store_true", help="positions are Young diagrams: rows, longest first")
    command.add_argument(
        "--max-heaps", metavar="N", help="the budget for finding a period (default: 1e8; octal: 200000)"
    )


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("solve", help="give the value and the winning moves of a position")
    _add_position(command)
    command.add_argument("--json", action="store_true", help="print value, outcome and winning_moves")
    command.set_defaults(command=solve_command)

    command = commands.add_parser("graph", help="draw the game graph of a position")
    _add_position(command)
    command.add_argument("-o", "--output", required=True, metavar="FILE", help=", ".join(FORMATS))
    command.add_argument("--force", action="store_true", help="draw a graph that is too big to read")
    command.set_defaults(command=graph_command)

    command = commands.add_parser("matches", help="solve the matches puzzle, from standard input")
    command.set_defaults(command=matches_command)
