"""The commands for the sequence of one game."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from nimsweep.cli.status import StatusLine


def _in_words(row: dict[str, Any], max_heaps: str) -> str:
    from nimsweep.batch import describe

    lines = [describe(row, ("all_but", "moves", "fixed", "rule", "play"))]
    if not row["proved"]:
        return f"{lines[0]}\nno period proved within {max_heaps} heaps; raise --max-heaps"
    if row["period"]:
        growth = f"saltus {row['saltus']:,}" if row["saltus"] else f"largest value {row['max_value']:,}"
        lines.append(f"nim values: period {row['period']}, preperiod {row['preperiod']}, {growth}")
    density = f"P-density {row['p_count']}/{row['outcome_period']} = {row['p_density']:.4g}"
    lines.append(f"outcomes:   period {row['outcome_period']}, preperiod {row['outcome_preperiod']}, {density}")
    return "\n".join(lines)


def _options(args: Namespace) -> dict[str, Any]:
    moves = " ".join(args.moves) if args.moves else None
    return {"moves": moves} | {key: getattr(args, key) for key in ("game", "fixed", "all_but", "rule", "play")}


def period(args: Namespace) -> None:
    from nimsweep.api import sequences

    heaps = 0

    def count(more: int) -> None:
        nonlocal heaps
        heaps += more
        status.show(f"{heaps:,} heaps computed")

    with StatusLine() as status:
        row = sequences.period(values=args.values, max_heaps=args.max_heaps, progress=count, **_options(args))
    print(json.dumps(row) if args.json else _in_words(row, args.max_heaps))


def values(args: Namespace) -> None:
    from nimsweep.api import sequences

    start = 0
    for block in sequences.value_blocks(heaps=args.heaps, **_options(args)):
        if args.bfile:
            print("".join(f"{n} {value}\n" for n, value in enumerate(block.tolist(), start)), end="")
        else:
            print(" " * bool(start) + " ".join(map(str, block.tolist())), end="")
        start += len(block)
    if not args.bfile:
        print()


def add_rules(command: ArgumentParser) -> None:
    command.add_argument("--rule", metavar="wall|sink", help="may a move go below 0? (default: wall, no)")
    command.add_argument("--play", metavar="normal|misere", default="normal", help="does the last mover win or lose?")


def _add_game(command: ArgumentParser) -> None:
    command.add_argument(
        "moves", nargs="*", metavar="MOVES", help="such as 2,5,7 or squares; for coins, the allowed steps"
    )
    command.add_argument("--game", default="subtraction", help="subtraction (default), welter or silver-dollar")
    command.add_argument("--fixed", metavar="SQUARES", help="the coins that stay while the last moves out")
    command.add_argument("--all-but", action="store_true", help="allow every move except MOVES")
    add_rules(command)


def add_commands(commands: Any) -> None:
    command = commands.add_parser("period", help="prove the period of one game")
    _add_game(command)
    command.add_argument("--values", metavar="nim|outcome", default="nim", help="`outcome` skips the nim values")
    command.add_argument("--max-heaps", metavar="N", default="1e8", help="the budget (default: 1e8)")
    command.add_argument("--json", action="store_true", help="print one row of the period table")
    command.set_defaults(command=period)

    command = commands.add_parser("values", help="print the first nim values of one game")
    _add_game(command)
    command.add_argument("--heaps", metavar="N", default="100", help="how many (default: 100)")
    command.add_argument("--bfile", action="store_true", help="print `n value` lines, as for the OEIS")
    command.set_defaults(command=values)
