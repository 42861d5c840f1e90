"""The `nimsweep` command. Exit status: 0 done, 2 bad input, 1 anything else."""

import atexit
import gc
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from io import TextIOWrapper
from typing import Any, NoReturn

from nimsweep.cli import one_game, positions, results, search, studies
from nimsweep.cli.status import complain
from nimsweep.inputs import InputError, RunError
from nimsweep.kernels import compiling
from nimsweep.runner.interrupts import answer_interrupts

COMPILER_NOTICE = "Compiling kernels for this machine; they are kept for next time."


class Parser(ArgumentParser):
    """A parser that takes no abbreviations, and raises `InputError` in place of exiting."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-\d")  # so that -3,4 is a bad set, not an unknown flag

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def parser() -> Parser:
    top = Parser(prog="nimsweep", description="Proved periods and exact densities of impartial games.")
    top.add_argument("--version", action="store_true", help="print the version")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")
    for module in (studies, results, search, one_game, positions):
        module.add_commands(commands)
    return top


class _CompilerNotice:
    """Says once that kernels are being compiled."""

    def __init__(self) -> None:
        self._given = False

    def __call__(self, is_compiling: bool) -> None:
        if is_compiling and not self._given:
            print(COMPILER_NOTICE, file=sys.stderr, flush=True)
            self._given = True


def _fail(message: object, status: int) -> int:
    complain(message)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Carry out a command, and return its exit status. Without `argv` it takes over the process, and its Ctrl-C."""
    words = list(sys.argv[1:] if argv is None else argv)
    is_run = words[:1] == ["run"]
    interrupted = "interrupted; the same command resumes" if is_run else "interrupted"
    if argv is None:
        gc.set_threshold(100_000)  # collecting during the imports, and at exit, is a good part of a short command
        atexit.register(gc.freeze)
        answer_interrupts(1 if is_run else 0.2, f"nimsweep: {interrupted}")  # a run has Snakemake to stop
        os.environ["MPLBACKEND"] = "agg"  # a notebook sets its own, which may not even be installed here
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks some letter
    cut = words.index("--") if is_run and "--" in words else len(words)
    try:
        top = parser()
        args = top.parse_args(words[:cut])
        args.snakemake_args = words[cut + 1 :]
        if args.version:
            from importlib.metadata import version

            print("nimsweep", version("nimsweep"))
        elif "command" in args:
            with compiling.announced_to(_CompilerNotice()):
                status = args.command(args)
            sys.stdout.flush()
            return int(status or 0)
        else:
            top.print_help()
    except InputError as error:
        return _fail(error, 2)
    except KeyboardInterrupt:
        return _fail(interrupted, 1)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (RunError, OSError, MemoryError) as error:
        return _fail(str(error) or "out of memory", 1)
    return 0
