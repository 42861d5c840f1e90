"""The command `find`."""

import json
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from nimsweep.cli import Commands, game_flags
from nimsweep.cli.status import Working, complain
from nimsweep.games import registry
from nimsweep.inputs import InputError, Json, excerpt, plural
from nimsweep.measures.vocabulary import SALTUS

if TYPE_CHECKING:
    from nimsweep.study.sweep import Sweep

_KEY_OF_FLAG = {"code": "codes"} | {
    name: name for name in ("sets", "fixed", "measure", "rule", "play", "values", "max_heaps")
}
_USUAL = {"proved": True, "saltus": 0}


def _as_in_a_study(text: str, flag: str) -> Any:
    from nimsweep.study.reader import Document

    return Document(text, flag).data


def _keys(args: Namespace) -> Json:
    """Return the keys of the sweep that the flags describe."""
    typed = [(key, getattr(args, name), f"--{name.replace('_', '-')}") for name, key in _KEY_OF_FLAG.items()]
    if args.game is not registry.DEFAULT:
        typed.append(("game", args.game, "--game"))
    elif args.code and not args.plugin:
        raise InputError("--code is for octal games; add --game octal")
    for word in args.key or ():
        key, equals, text = word.partition("=")
        if not equals:
            raise InputError(f"--key {excerpt(word)} has no value; write it as in coins=3")
        typed.append((key.strip(), text, f"--key {key}"))
    given = [(key, _as_in_a_study(text, flag)) for key, text, flag in typed if text is not None]
    if parameters := game_flags.parameters(args):
        given.append(("parameters", {name: _as_in_a_study(text, "--parameter") for name, text in parameters.items()}))
    keys: Json = {}
    for key, value in given:
        if key in keys:
            raise InputError(f"`{key}` is given twice; keep one")
        keys[key] = value
    if args.all_but:
        if "sets" not in keys:
            raise InputError("--all-but needs --sets, the moves that are left out")
        keys["sets"] = {"all_but": keys["sets"]}
    return keys


def _in_words(row: Json, sweep: "Sweep") -> str:
    """Name a row, and list what was computed of it. A saltus of 0 and a proof go without saying."""
    from nimsweep.batch import describe
    from nimsweep.publish.text.wording import noun

    def written(value: object) -> str:
        return f"{value:.6g}" if isinstance(value, float) else str(value)

    compared = [name for side in sweep.sides for name in side.columns()]
    names = [*sweep.measure.result_names(), *sweep.measure.carried(), *compared, *sweep.keys.let]
    shown = [name for name in names if row[name] is not None and _USUAL.get(name) != row[name]]
    nouns = {"p_count": "P-positions in each outcome period"} if sweep.measure.records else {}
    results = ", ".join(f"{nouns.get(name) or noun(sweep, name)} {written(row[name])}" for name in shown)
    if "saltus" in shown:
        results += f" (the saltus is {SALTUS})"
    return f"{describe(row, sweep.labels)}: {results}".removeprefix(": ")


def find_command(args: Namespace) -> int:
    from nimsweep.api.find import carry_out, read_search
    from nimsweep.publish.text.wording import in_words

    with Working("searching") as working:
        search = read_search(args.condition, args.count, args.plugin or (), _keys(args))
        findings = carry_out(search, args.cores, working.show)
    for row in findings.rows().rows():
        print(json.dumps(row) if args.json else _in_words(row, search.sweep))
    if not findings.is_complete:
        rows = f"only {plural(findings.found, 'row')}" if findings.found else "no row"
        among = plural(findings.ranks, search.sweep.measure.rank_noun())
        complain(f"found {rows} with {in_words(search.sweep, search.condition)}, in {among}")
    return 0 if findings.found else 1


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("find", help="find the first games that meet a condition")
    command.add_argument("condition", metavar="CONDITION", help="such as 'preperiod > 10 * period'")
    command.add_argument("--sets", metavar="SETS", help="as in a study, such as '{max: 40}'")
    command.add_argument(
        "--game", default=registry.DEFAULT, help=f"{game_flags.NAMES} (default: subtraction, or the plug-in's one game)"
    )
    command.add_argument("--count", metavar="N", default="1", help="how many rows (default: 1)")
    command.add_argument("--measure", metavar="NAME", help="period, density or value")
    command.add_argument("--fixed", metavar="SETS", help="the coins that stay while the last moves out")
    game_flags.add_rules(command)
    command.add_argument("--values", metavar="nim|outcome", help="`outcome` skips the nim values")
    command.add_argument("--max-heaps", metavar="N", help="the budget for one game")
    command.add_argument(
        "--key", metavar="NAME=VALUE", action="append", help="any other key of a sweep, such as squares=3..40"
    )
    command.add_argument("--cores", metavar="N", help="how many to use (default: all)")
    command.add_argument("--json", action="store_true", help="print each row as a line of JSON")
    command.set_defaults(command=find_command, play=None)
