"""A game's `start` and `options` as one program, with what a solver must know of it."""

import ast
import inspect
from collections.abc import Sequence
from operator import attrgetter
from types import FunctionType
from typing import NamedTuple

import numpy as np

from nimsweep.batch import Array
from nimsweep.engines.rules.translator import inputs, shapes
from nimsweep.engines.rules.translator.inputs import Input
from nimsweep.engines.rules.translator.names import Context, StartAgain
from nimsweep.engines.rules.translator.options import Listing, Marking
from nimsweep.engines.rules.translator.shapes import INDEXED, NUMBER, Fixed, Many, NoJoin, Parts, Shape, width
from nimsweep.engines.rules.translator.source import Refusal
from nimsweep.engines.rules.translator.statements import Function
from nimsweep.engines.rules.translator.writer import Value, number, text_of
from nimsweep.games import plugins
from nimsweep.games.ruleset import CoinGame, HeapGame, Ruleset, VectorGame
from nimsweep.kernels.records import COUNT, INPUTS, OPTIONS, START, Layout

_COINS = Many(NUMBER, "tuple")
_MOST_WIDENINGS = 200
_ONE_FORM = "make each position a whole number, or each a tuple of a heap and other whole numbers, booleans or None"


class Program(NamedTuple):
    text: str  # of a module, whose function `rules` is the entry
    inputs: tuple[Input, ...]
    methods: frozenset[str]  # of the class; no game may have its own in their place
    header: int  # the words up to the end of the inputs
    position: Shape
    layout: Layout

    def memory_for(self, games: Sequence[Ruleset]) -> tuple[Array, Array]:
        """Return the start of the scratch memory, and a row of inputs for each game. Raise `Misfit` if one has none.

        The memory has the collections of all the games, and the inputs of the first.
        """
        if not all(map(self.methods.isdisjoint, map(vars, games))):
            raise inputs.Misfit
        memory: list[Array] = [np.zeros(self.header, np.int64)]
        columns: list[Array] = [np.zeros((len(games), 0), np.int64)]
        for shape, attribute, constant in self.inputs:
            try:
                values = list(map(attrgetter(attribute), games)) if attribute else [constant]
            except Exception:  # Python will meet it again, if the rules get that far
                raise inputs.Misfit from None
            columns.append(np.broadcast_to(inputs.words_of(shape, values, memory), (len(games), width(shape))))
        rows = np.ascontiguousarray(np.hstack(columns))
        memory[0][INPUTS:] = rows[0]
        return np.concatenate(memory), rows


def _is_position(shape: Shape) -> bool:
    if shape == _COINS:
        return True
    inside = shapes.within(shape)
    first_word = next((inner for inner in inside if width(inner) and not isinstance(inner, Fixed)), None)
    return first_word == NUMBER and all(isinstance(inner, Fixed) or shapes.is_single(inner) for inner in inside)


def _along_a_row(self: VectorGame, heap: int) -> tuple[int, int]:
    """The `start` of a game on two heaps, for the proof of a period."""
    return heap, self._swept_row


class _Entry(Function):
    """Writes `rules(m, task, argument)`. It returns the place of a start or of a list, or the number of marks."""

    def __init__(self, context: Context) -> None:
        tree = ast.parse("def entry(): pass").body[0]
        assert isinstance(tree, ast.FunctionDef) and isinstance(translate, FunctionType)
        super().__init__(context, translate, tree, None)

    def _call_method(self, name: str, argument: Value, callee: type[Function] = Function) -> Value:
        game = self.context.game
        self.context.methods.add(name)
        method = inspect.getattr_static(game, name)
        self.callee = callee
        if isinstance(method, staticmethod):
            return self.helper(method.__func__, [argument], {})
        return self.helper(method, [argument], {}, is_method=True)

    def _start(self) -> Shape:
        game = self.context.game
        if isinstance(game, VectorGame):
            if game.dimensions == 2:
                with self.under(f"if task == {START}"):
                    start = self.helper(_along_a_row, [number("argument")], {}, is_method=True)
                    self.line(f"return {self.gathered([start], 'list', start.shape).word}")
            return Fixed((NUMBER,) * game.dimensions)
        if not isinstance(game, HeapGame):
            return _COINS
        with self.under(f"if task == {START}"):
            start = self._call_method("start", number("argument"))
            position = self.widest("position", start.shape)
            self.line(f"return {self.gathered([start], 'list', position).word}")
        return position

    def _option_shape(self, position: Shape, given: Shape | None) -> Shape:
        """Return the shape in which the solver takes each option."""
        if isinstance(self.context.game, CoinGame):
            squares = shapes.as_many(shapes.join_all([_COINS, given]) or _COINS)
            if squares.item != NUMBER or squares.kind not in INDEXED:
                raise NoJoin
            return squares
        if isinstance(self.context.game, VectorGame):  # the length of a list of heaps is checked as the rules run
            is_listed = isinstance(given, Many) and given.item == NUMBER and given.kind in INDEXED
            if given not in (None, position) and not is_listed:
                raise NoJoin
            return position
        option = shapes.join_all([position, given]) or position
        self.widen("position", position, option.part if isinstance(option, Parts) else option)
        if isinstance(given, Parts):
            return Parts(position, given.count, given.padded)
        return position

    def program(self) -> Program:
        self.line("short_loops()")
        self.context.position = position = self._start()
        if not _is_position(position):
            raise NoJoin
        argument = self.load(position, "argument")
        with self.under(f"if task == {OPTIONS}"):
            options = self._call_method("options", argument, Listing)
            given = shapes.as_many(options.shape)
            option = self._option_shape(position, given.item)
            first, count = self.converted(options, Many(option, given.kind)).words
            self.line(f"m[{COUNT}] = {count}")
            self.line(f"return {first}")
        has_coins = isinstance(self.context.game, CoinGame)
        self.is_traced = False
        if has_coins or position != _COINS:
            self.line(f"return {self._call_method('options', argument, Marking).word}")
        else:
            self.line("return -1")  # tuples of any length lie in no region
        layout = Layout(
            width=0 if position == _COINS else width(position),
            parts=option.count if isinstance(option, Parts) else 1,
            splits=isinstance(option, Parts),
            padded=isinstance(option, Parts) and option.padded,
            has_coins=has_coins,
            is_natural=has_coins or isinstance(self.context.game, VectorGame),
        )
        text = f"{self.context.text}\n\ndef rules(m, task, argument):\n{text_of(self.lines, '    ')}"
        read = tuple(self.context.inputs.values())
        return Program(
            text,
            read,
            frozenset(self.context.methods),
            INPUTS + sum(width(given.shape) for given in read),
            position,
            layout,
        )


def translate(game: Ruleset) -> Program:
    """Return the program for all games that are like this one, or raise `Refusal`."""
    widened: dict[object, Shape] = {}
    refusal = Refusal("the positions are not all of one form that compiles", _ONE_FORM)
    for _ in range(_MOST_WIDENINGS):
        try:
            return _Entry(Context(game, widened)).program()
        except StartAgain:
            continue
        except (NoJoin, RecursionError):
            break
        except Refusal as error:
            refusal = error
            break
    refusal.place = refusal.place or plugins.definition(type(game))
    raise refusal
