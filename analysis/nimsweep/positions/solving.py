"""Solve a position, or a sum of positions of different games."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from nimsweep.games.nim import nim_sum
from nimsweep.inputs import InputError, choice, numbers
from nimsweep.positions import coins, heaps
from nimsweep.positions.custom import Custom
from nimsweep.positions.ruleset import Ruleset, in_binary, listing

# Each ruleset, with the options that it takes.
RULESETS: dict[str, tuple[Callable[..., Ruleset], set[str]]] = {
    "nim": (heaps.Nim, {"misere"}),
    "subtraction": (heaps.Subtraction, {"moves", "rule", "misere", "max_heaps"}),
    "welter": (coins.Welter, {"moves", "misere"}),
    "silver-dollar": (coins.SilverDollar, {"moves", "misere", "max_heaps"}),
    "northcott": (heaps.Northcott, set()),
}
Rules = str | Callable[[Any], Iterable[Hashable]]


class Solution(NamedTuple):
    value: int | None  # None where only the outcome is defined
    outcome: str  # "P" if the player to move loses, else "N"
    winning_moves: list[Any]  # the positions that they lead to
    reason: str


class Game:
    """A game by name, or by a function from a position to its options. It remembers what it has solved.

    >>> Game("subtraction", moves=[1, 3, 4]).value(10**30)
    1
    """

    def __init__(
        self,
        rules: Rules,
        *,
        moves: Any = None,
        rule: str | None = None,
        play: str = "normal",
        dollar: Any = None,
        bag: str | None = None,
        max_heaps: Any = None,
    ) -> None:
        misere = choice("play", play, ("normal", "misere")) == "misere" or None
        given = {"moves": moves, "rule": rule, "misere": misere, "dollar": dollar, "bag": bag, "max_heaps": max_heaps}
        options = {key: value for key, value in given.items() if value is not None}
        make: Callable[..., Ruleset]
        if callable(rules):
            name, make, known = "a game of your own", lambda **options: Custom(rules, **options), {"misere"}
        elif rules == "silver-dollar" and options.keys() & {"dollar", "bag"}:
            name, make, known = "the game with the dollar", coins.WithDollar, {"dollar", "bag", "moves"}
        else:
            name, (make, known) = rules, RULESETS[choice("game", rules, RULESETS)]
        for key in sorted(options.keys() - known):
            raise InputError(f"{name} has no {'misère form' if key == 'misere' else f'option `{key}`'}; leave it out")
        self._ruleset = make(**options)

    def value(self, position: Any) -> int | None:
        """Return the Grundy value, or None in the game with the dollar."""
        value = self._ruleset.value(self._ruleset.read(position))
        return value if self._ruleset.has_values else None

    def solve(self, position: Any) -> Solution:
        ruleset = self._ruleset
        value = ruleset.value(position := ruleset.read(position))
        moves = ruleset.moves_to(position, 0) if value else []
        return Solution(value if ruleset.has_values else None, "N" if value else "P", moves, ruleset.reason(position))


def ruleset_of(game: "Rules | Game", **options: Any) -> Ruleset:
    return _as_game(game, options)._ruleset


def _as_game(game: "Rules | Game", options: dict[str, Any]) -> Game:
    if isinstance(game, Game) and options:
        raise InputError(f"give `{next(iter(options))}` to Game(...), not beside it")
    return game if isinstance(game, Game) else Game(game, **options)


def solve(game: Rules | Game, position: Any, **options: Any) -> Solution:
    """Return the value, the outcome and every winning move. The options are those of `Game`.

    >>> solve("nim", [3, 4, 5])[:3]
    (2, 'N', [(1, 4, 5)])
    """
    return _as_game(game, options).solve(position)


def solve_sum(*parts: tuple[Rules | Game, Any]) -> Solution:
    """Solve a sum of (game, position) pairs in normal play. A winning move has a position for each part.

    >>> solve_sum(("nim", 3), ("welter", [1, 4]))[:3]
    (7, 'N', [((3,), (0, 4))])
    """
    rulesets = [ruleset_of(game) for game, _ in parts]
    if any(ruleset.misere or not ruleset.has_values for ruleset in rulesets):
        raise InputError("only normal-play values add by XOR, so no part may be misère or have the dollar")
    positions = [ruleset.read(position) for ruleset, (_, position) in zip(rulesets, parts)]
    values = [ruleset.value(position) for ruleset, position in zip(rulesets, positions)]
    total = nim_sum(values)
    moves = [
        (*positions[:i], option, *positions[i + 1 :])
        for i, ruleset in enumerate(rulesets if total else ())
        for option in ruleset.moves_to(positions[i], values[i] ^ total)
    ]
    reason = f"The parts have values {listing(values)}, and their nim-sum is {in_binary(values)}."
    return Solution(total, "N" if total else "P", moves, reason)


def matches(heap: Any, moves: Any) -> int:
    """Return the sum of the winning first moves, where whoever makes the count zero or negative wins.

    >>> matches(42, [1, 2, 4, 7])
    12
    """
    game = heaps.Subtraction(moves, "sink")
    (heap,) = game.read([numbers.whole(heap)])
    return sum(move for move in game.moves if heap and game.heap_value(max(heap - move, 0)) == 0)
