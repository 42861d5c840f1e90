"""A game is a class with `options`. The built-in games and a user's have the same base classes."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, get_args

Position = Hashable
Coins = tuple[int, ...]  # the occupied squares, ascending; squares count from 0

# The keys that pick a variant of a game, and the words that each takes.
Rule = Literal["wall", "sink"]
Play = Literal["normal", "misere"]
Bag = Literal["wins", "loses"]
CHOICES = {"rule": get_args(Rule), "play": get_args(Play), "bag": get_args(Bag)}


class Ruleset(ABC):
    """The rules of a game. An attribute that a subclass annotates as `int` is a parameter of the game."""

    name: ClassVar[str]
    # Read these four through `traits`, as an author may use their names for something else.
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    takes_moves: ClassVar[bool] = True
    needs_moves: ClassVar[bool] = False
    has_misere: ClassVar[bool] = True
    __plugin_hash__: ClassVar[str] = ""  # of the file that defines it

    def __init__(self, moves: Sequence[Any] | None = None, **parameters: object) -> None:
        if moves is not None or not hasattr(type(self), "moves"):  # else the class's own `moves` stays
            self.moves = None if moves is None else tuple(moves)
        vars(self).update(parameters)

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    @abstractmethod
    def options(self, position: Any) -> Iterable[Any]:
        """Return the positions that one move leads to."""

    def window(self) -> int | None:
        """Promise that no move lowers the heap by more than this, and that from this heap on the options move along."""
        return None


class HeapGame(Ruleset):
    """A game on one heap. `self.moves` is the swept set, ascending, or None. An option may be a `Split`."""

    def start(self, heap: int) -> Position:
        """Return the position for term `heap` of the sequence."""
        return heap


class CoinGame(Ruleset):
    """A game of coins on a strip. A position is a tuple of squares, ascending; an option may be in any order."""


class VectorGame(Ruleset):
    """A game on several heaps. A position is a tuple of heaps, in order, and none is negative.

    `self.moves` is the swept vectors, ascending, or None. They give the number of heaps, unless the class does.
    """

    dimensions = 2
    moves: Any
    _swept_row = 0  # where compiled rules find the row whose period they prove

    def __init__(self, moves: Sequence[Sequence[int]] | None = None, **parameters: object) -> None:
        super().__init__(None, **parameters)
        if moves is not None:
            self.moves = tuple(map(tuple, moves))
            self.dimensions = len(moves[0])


def fixed_dimensions(game: type[Ruleset]) -> Any:
    """Return the number of heaps that a game on several heaps declares, or None if it leaves that to its moves."""
    own_classes = game.__mro__[: game.__mro__.index(VectorGame)]
    return next((vars(base)["dimensions"] for base in own_classes if "dimensions" in vars(base)), None)


class Traits(NamedTuple):
    """What a game declares in class attributes of these names, beside its rules."""

    choices: Mapping[str, tuple[str, ...]]  # the keys `rule` and `bag`, where they pick a variant
    takes_moves: bool
    needs_moves: bool
    has_misere: bool


def _declares(name: str, value: object) -> bool:
    if name == "choices":
        return isinstance(value, Mapping) and value.keys() <= {"rule", "bag"}
    return name in Traits._fields and isinstance(value, int)


def traits(game: type[Ruleset]) -> Traits:
    """Return what a game and its bases declare. A helper or a constant of such a name is the author's own.

    >>> class Halves(HeapGame):
    ...     has_misere = False
    ...     def choices(self, heap): ...
    >>> traits(Halves)
    Traits(choices={}, takes_moves=True, needs_moves=False, has_misere=False)
    """
    attributes = (item for base in reversed(game.__mro__) for item in vars(base).items())
    return Traits(**{name: value for name, value in attributes if _declares(name, value)})


def parameters_of(game: type[Ruleset]) -> list[str]:
    """Return the names of a game's parameters.

    >>> class Fraction(HeapGame):
    ...     k: int
    >>> parameters_of(Fraction)
    ['k']
    """
    annotations = {name: kind for base in game.__mro__[::-1] for name, kind in inspect.get_annotations(base).items()}
    if issubclass(game, VectorGame):
        annotations.pop("dimensions", None)
    return [name for name, kind in annotations.items() if kind in (int, "int")]


def has_window(game: type[Ruleset]) -> bool:
    return game.window is not Ruleset.window


def moved(coins: Coins, index: int, square: int) -> Coins:
    """Return the position with one coin moved to a square."""
    return tuple(sorted((*coins[:index], square, *coins[index + 1 :])))


def landings(square: int, lowest: int, steps: Sequence[int] | None) -> Iterable[int]:
    """Return the squares, down to `lowest`, that a coin can step to. Without steps, any is allowed."""
    return range(lowest, square) if steps is None else [square - s for s in steps if square - s >= lowest]
