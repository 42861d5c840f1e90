"""The commands for the sequence of one game."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from nimsweep.cli import Commands, game_flags
from nimsweep.cli.status import Working
from nimsweep.games import registry
from nimsweep.inputs import activity
from nimsweep.inputs.numbers import whole
from nimsweep.measures.vocabulary import CHOICES, SALTUS


def _observed_in_words(row: dict[str, Any]) -> str:
    if row["observed_period"] is None:
        return "no period observed; raise --max-heaps"
    words = "observed period {observed_period}, preperiod {observed_preperiod}, saltus {observed_saltus}".format(**row)
    return f"{words} ({SALTUS})"


def _in_words(row: dict[str, Any], args: Namespace) -> str:
    """Say what a row of the period table holds, in a few lines."""
    from nimsweep.batch import describe

    lines = [
        describe(
            row, ("code", "all_but", "moves", "fixed", "row", *(game_flags.parameters(args) or ()), "rule", "play")
        )
    ]
    if meaning := CHOICES.get(("rule", str(row.get("rule")))):
        lines[0] += f" (with the {row['rule']}, {meaning})"
    if row.get("standard_form") != row.get("code"):
        lines[0] += f"; standard form {row['standard_form']} (which has the same values, less some first zeros)"
    if "observed_period" in row:
        lines.append("nothing is proved, as the game has no window (a bound on the size of a move)")
        return "\n".join([*lines, _observed_in_words(row)])
    if not row["proved"]:
        hint = "raise --max-heaps, unless window() gives None here" if args.plugin else "raise --max-heaps"
        return f"{lines[0]}\nno period proved within {whole(args.max_heaps):,} heaps; {hint}"
    if row["period"]:
        growth = f"saltus {row['saltus']:,} ({SALTUS})" if row["saltus"] else f"largest value {row['max_value']:,}"
        lines.append(f"nim values: period {row['period']}, preperiod {row['preperiod']}, {growth}")
    share = f"{row['p_count']}/{row['outcome_period']} = {row['p_density']:.4g}"
    density = f"P-density {share} (the share of positions that the player to move loses)"
    if not row["p_count"]:
        density = "after which the player to move always wins"
    lines.append(f"outcomes:   period {row['outcome_period']}, preperiod {row['outcome_preperiod']}, {density}")
    return "\n".join(lines)


def _word(row: dict[str, Any]) -> str:
    """Write the preperiod, and then the period in brackets. Outcomes are 0 for P and 1 for N."""
    prefix = "" if row["period"] else "outcome_"
    if "observed_period" in row:
        prefix = "observed_"
    start = row[f"{prefix}preperiod"]
    saltus = row.get(f"{prefix}saltus")
    separator = " " if max(row["sequence"]) > 9 else ""
    head, cycle = (separator.join(map(str, terms)) for terms in (row["sequence"][:start], row["sequence"][start:]))
    word = f"{head}{separator}({cycle})".lstrip()
    return f"{word} +{saltus}" if saltus else word


def _options(args: Namespace) -> dict[str, Any]:
    """Return the flags that choose the game, as keywords for api/."""
    moves = " ".join(args.moves) if args.moves else None
    options = {"moves": moves, "game": game_flags.game(args), "parameters": game_flags.parameters(args)}
    return options | {key: getattr(args, key) for key in ("code", "fixed", "row", "all_but", "rule", "play")}


def period_command(args: Namespace) -> None:
    from nimsweep.api.period import default_budget, period

    heaps = 0
    options = _options(args)
    if isinstance(args.max_heaps, registry.Unsaid):
        args.max_heaps = default_budget(options["game"])

    def count(more: int) -> None:
        nonlocal heaps
        heaps += more
        working.show(f"{heaps:,} heaps computed")

    with Working("looking for the period") as working:
        row = period(values=args.values, max_heaps=args.max_heaps, progress=count, word=args.word, **options)
    print(json.dumps(row) if args.json else _in_words(row, args))
    if args.word and not args.json and row["sequence"]:
        print(_word(row))


def values_command(args: Namespace) -> None:
    from nimsweep.api.values import value_blocks
    from nimsweep.measures.one_game import OneGame

    options = _options(args)
    play = options.pop("play")
    parameters = options.pop("parameters")
    start = 0
    with Working("computing the values") as working:
        for block in value_blocks(OneGame(**options), args.heaps, play, parameters):
            if sys.stdout.isatty():  # the values themselves show the progress
                working.stop()
            if args.bfile:
                print("".join(f"{n} {value}\n" for n, value in enumerate(block.tolist(), start)), end="")
            else:
                print(" " if start else "", " ".join(map(str, block.tolist())), sep="", end="")
            start += len(block)
            activity.tell(f"{start:,} values written")
    if not args.bfile:
        print()


def _add_game(command: ArgumentParser) -> None:
    command.add_argument(
        "moves",
        nargs="*",
        metavar="MOVES",
        help=f"{game_flags.MOVES}; for coins, the allowed steps; or an octal code",
    )
    command.add_argument(
        "--game", default=registry.DEFAULT, help=f"{game_flags.NAMES} (default: subtraction, or the plug-in's one game)"
    )
    command.add_argument("--fixed", metavar="SQUARES", help="the coins that stay while the last moves out")
    command.add_argument("--row", metavar="Y", help="of a game on two heaps: the second heap, as the first grows")
    game_flags.add_rules(command)


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("period", help="prove the period of one game")
    _add_game(command)
    command.add_argument("--values", metavar="nim|outcome", default="nim", help="`outcome` skips the nim values")
    command.add_argument(
        "--max-heaps",
        metavar="N",
        default=registry.Unsaid("1e8"),
        help="the budget (default: 1e8; octal: 20000; without a window: 2000)",
    )
    command.add_argument("--word", action="store_true", help="also print the sequence, as preperiod(period)")
    command.add_argument("--json", action="store_true", help="print one row of the period table")
    command.set_defaults(command=period_command)

    command = commands.add_parser("values", help="print the first nim values of one game")
    _add_game(command)
    command.add_argument("--heaps", metavar="N", default="100", help="how many (default: 100)")
    command.add_argument("--bfile", action="store_true", help="print `n value` lines, as for the OEIS")
    command.set_defaults(command=values_command)
