"""The command line: it parses, calls api/ and prints.

`main` gathers the commands of `studies`, `results`, `search`, `one_game` and `positions`. Each command imports what it
needs only when it is called, so that none waits for the libraries of another.
"""

from argparse import ArgumentParser
from typing import Protocol


class Commands(Protocol):
    """The part of argparse's subparsers that `add_commands` uses."""

    def add_parser(self, name: str, *, help: str) -> ArgumentParser: ...
