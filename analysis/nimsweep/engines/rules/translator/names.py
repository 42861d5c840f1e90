"""What each name stands for: a variable, an attribute of the game, or something of the module.

A variable has one shape at each line. Where two paths meet with different shapes, the assignments on both must be
widened, and so the translation starts again with that knowledge. A list may be changed only through the one variable
that *owns* it. So no change is ever seen through another name, and every helper is a pure function.
"""

import ast
import builtins
import inspect
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import FunctionType, ModuleType
from typing import NamedTuple

from nimsweep.engines.rules.translator import inputs, shapes, source
from nimsweep.engines.rules.translator.calls import Calls
from nimsweep.engines.rules.translator.expressions import PLAIN_ARITHMETIC, expect, kind_of
from nimsweep.engines.rules.translator.inputs import Input
from nimsweep.engines.rules.translator.shapes import ORDERED, Fixed, Many, Maybe, NoJoin, Nothing, Shape, width
from nimsweep.engines.rules.translator.source import Refusal, quoted
from nimsweep.engines.rules.translator.writer import Growing, Value, number, split
from nimsweep.games.ruleset import Ruleset
from nimsweep.kernels.records import INPUTS

_DEEPEST = 12  # shapes within a shape


class StartAgain(Exception):
    """A shape has been widened."""


class Variable(NamedTuple):
    shape: Shape
    owns: bool = False


Variables = dict[str, Variable | None]  # None if the paths to this line disagree on its shape, or on having set it


class Translated(NamedTuple):
    name: str
    result: Shape
    is_new: bool


@dataclass
class Context:
    """What the functions of one program share."""

    game: Ruleset  # a sample
    widened: dict[Hashable, Shape]  # by the function, the variable and the narrower shape
    inputs: dict[Hashable, Input] = field(default_factory=dict)
    functions: dict[Hashable, Translated | None] = field(default_factory=dict)  # None while it is being translated
    methods: set[str] = field(default_factory=set)  # that were taken from the class
    position: Shape = shapes.NUMBER  # once it is known
    text: str = ""


class Names(Calls):
    def __init__(self, context: Context, function: FunctionType, tree: ast.FunctionDef, key: Hashable) -> None:
        super().__init__()
        self.context = context
        self.function = function
        self.key = key
        self.self_name: str | None = None
        self.locals = source.assigned_in(tree)
        self.variables: Variables = {}
        self.renamed: dict[str, str] = {}  # the names of the comprehensions that enclose this line
        self._stores: dict[tuple[str, Shape], int] = {}

    def storage(self, name: str, shape: Shape) -> tuple[str, ...]:
        """Return the names in the program that hold a variable while it has this shape."""
        stem = f"{name.partition('@')[0]}_{self._stores.setdefault((name, shape), len(self._stores))}"
        return tuple(f"{stem}_{i}" for i in range(width(shape)))

    def widest(self, name: str, shape: Shape) -> Shape:
        while (self.key, name, shape) in self.context.widened:
            shape = self.context.widened[self.key, name, shape]
        return shape

    def widen(self, name: str, shape: Shape, other: Shape) -> None:
        """Start again unless the first shape of a variable covers the second."""
        joined = shapes.join(shape, other)
        if len(shapes.within(joined)) > _DEEPEST + len(shapes.within(shape)) or repr(joined).count("Many") > _DEEPEST:
            raise NoJoin
        if joined != shape:
            self.context.widened[self.key, name, shape] = joined
            raise StartAgain

    def merged(self, paths: Sequence[Variables]) -> Variables:
        """Return the variables where these paths meet."""
        merged: Variables = dict.fromkeys(name for path in paths for name in path)
        for name in merged:
            known = [variable for path in paths if (variable := path.get(name))]
            if len(known) == len(paths):
                try:
                    joined = shapes.join_all(variable.shape for variable in known)
                except NoJoin:
                    continue
                assert joined
                for variable in known:
                    self.widen(name, variable.shape, joined)
                merged[name] = Variable(joined, all(variable.owns for variable in known))
        return merged

    def read(self, name: str) -> Value:
        if not (variable := self.variables.get(name)):
            why = f"`{name.partition('@')[0]}` may be unset here, or hold things of two kinds"
            raise Refusal(why, "give it a value before the loop or the `if`, and keep a name to one use")
        return Value(variable.shape, self.storage(name, variable.shape), variable=name)

    def shared(self, value: Value) -> Value:
        if kind_of(value) in ("iterator", "unknown"):
            raise Refusal("a generator, or what may be one, is kept for later", "make it a list")
        if value.variable and (variable := self.variables.get(value.variable)):
            self.variables[value.variable] = variable._replace(owns=False)
        return value._replace(variable=None)

    def set(self, name: str, value: Value) -> None:
        value = self.converted(value, shape := self.widest(name, value.shape))
        self.assign(self.storage(name, shape), value.words)
        self.variables[name] = Variable(shape, value.is_new)
        if value.is_new and isinstance(shape, Many):
            start, length = self.storage(name, shape)
            self.line(f"{start}_room = {length}")

    def growing(self, name: str) -> Growing:
        """Return the names of a collection that is about to be changed."""
        start, length = self.read(name).words
        variable = self.variables[name]
        if not variable or not variable.owns:
            why = f"`{name}` is changed, and may be known by another name too"
            raise Refusal(why, f"change a copy, as made by list({name})")
        return Growing(start, length, f"{start}_room")

    def add_to(self, name: str, item: Value) -> None:
        shape = self.read(name).shape
        assert isinstance(shape, Many)
        self.widen(name, shape, Many(item.shape, shape.kind))
        assert shape.item
        self.append(self.growing(name), self.converted(item, shape.item))

    def _unpacked(self, targets: list[ast.expr], value: Value) -> list[Value]:
        """Return a value for each target. A starred one gets a list."""
        star = next((i for i, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
        before, after = (len(targets), 0) if star is None else (star, len(targets) - star - 1)
        if isinstance(value.shape, Fixed):
            parts = split(self.pinned(value), value.shape.items)
            if len(parts) < before + after or (star is None and len(parts) > before):
                raise Refusal(f"{len(parts)} things are unpacked into {len(targets)} names", "give a name for each")
            rest = [] if star is None else [self.gathered(parts[before : len(parts) - after], "list")]
            return [*parts[:before], *rest, *parts[len(parts) - after :]]
        length, fetch = self.items_of(expect(value, ORDERED, "unpacked"))
        if not fetch:
            raise Refusal("an empty collection is unpacked", "start with the first item in the list")
        self.line(f"require({length} {'==' if star is None else '>='} {before + after})")
        values = [fetch(str(i)) for i in range(before)]
        if star is not None:
            values.append(self.as_kind(self.between(value, str(before), str(-after) if after else None), "list"))
        return values + [fetch(f"({length} - {i})") for i in range(after, 0, -1)]

    def bind(self, target: ast.expr, value: Value) -> None:
        """Assign a value to a name, to several, or to an item of a list."""
        match target:
            case ast.Name(name) if name != self.self_name:
                self.set(self.renamed.get(name, name), value)
            case ast.Starred(inner):
                self.bind(inner, value)
            case ast.Tuple(targets) | ast.List(targets):
                for inner, part in zip(targets, self._unpacked(targets, value)):
                    self.bind(inner, part)
            case ast.Subscript(ast.Name(name), index) if name in self.locals and not isinstance(index, ast.Slice):
                shape = expect(self.read(name), ["list"], "changed in place").shape
                assert isinstance(shape, Many)
                self.widen(name, shape, Many(value.shape, "list"))
                assert shape.item
                value = self.converted(value, shape.item)
                place = self.checked_index(self.value(index), self.growing(name).length)
                self.store(value, f"{self.growing(name).start} + {place} * {width(shape.item)}")
            case _:
                why = f"{quoted(target)} is assigned to, so the rules may remember something between positions"
                raise Refusal(why, "use a local variable, and put what must be remembered into the position")

    def loop_over(self, clauses: Sequence[ast.comprehension], body: Callable[[], None]) -> None:
        items, outer = self.items(clauses[0].iter), self.renamed
        targets = [clause.target for clause in clauses]
        place = f"{targets[0].lineno}:{targets[0].col_offset}"
        own = {name: f"{name}@{place}" for target in targets for name in source.names_in(target)}
        if self.self_name in own or any(clause.is_async for clause in clauses):
            raise Refusal("this comprehension does not compile", PLAIN_ARITHMETIC)
        self.renamed = outer | own
        top = self.lines
        for number_of_clause, clause in enumerate(clauses):
            length, fetch = self.items(clause.iter) if number_of_clause else items
            if not fetch:
                break
            index = self.name()
            self.open(f"for {index} in range({length})")
            self.bind(clause.target, fetch(index))
            for test in clause.ifs:
                self.open(f"if {self.condition(test)}")
        else:
            body()
        self.lines, self.renamed = top, outer
        for name in own.values():
            self.variables.pop(name, None)

    def is_self(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id == self.self_name

    def is_outer(self, node: ast.expr) -> bool:
        """Return whether this is a name from outside the function, or an attribute of one."""
        if isinstance(node, ast.Attribute):
            return self.is_outer(node.value)
        return isinstance(node, ast.Name) and node.id not in (*self.locals, *self.renamed, self.self_name)

    def outer(self, node: ast.expr) -> object:
        """Return the object of the module that a name, such as `LIMIT` or `math.gcd`, stands for."""
        if isinstance(node, ast.Attribute):
            owner = self.outer(node.value)
            found = getattr(owner, node.attr, None) if isinstance(owner, ModuleType | type) else None
            if found is None or (isinstance(owner, type) and not inspect.isfunction(found)):
                raise Refusal(f"{quoted(node)} is not a constant that compiles", "read it through `self`")
            return found
        assert isinstance(node, ast.Name)
        code, cells = self.function.__code__, self.function.__closure__ or ()
        scope = vars(builtins) | self.function.__globals__
        if node.id in code.co_freevars:
            try:
                scope = {node.id: cells[code.co_freevars.index(node.id)].cell_contents}
            except ValueError:
                scope = {}
        if node.id not in scope or source.is_rebound(node.id, self.function):
            raise Refusal(f"`{node.id}` is not a constant", "make it a parameter, or a part of the position")
        return scope[node.id]

    def built_in(self, node: ast.expr) -> object:
        found = self.outer(node) if self.is_outer(node) else None
        return found if callable(found) and isinstance(found, Hashable) else None

    def _input(self, key: Hashable, words: str, sample: object, attribute: str | None) -> Value:
        known = self.context.inputs
        if key not in known:
            try:
                shape = Maybe() if sample is None and attribute != "moves" else inputs.shape_of(sample)
                known[key] = Input(shape, attribute, None if attribute else sample)
            except inputs.Misfit:
                raise Refusal(
                    f"{words} holds a {type(sample).__name__} that does not compile", PLAIN_ARITHMETIC
                ) from None
        earlier = list(known)[: list(known).index(key)]
        return self.load(known[key].shape, str(INPUTS + sum(width(known[other].shape) for other in earlier)))

    def literal(self, thing: object, words: str) -> Value:
        """Return a constant. A collection is read as an input."""
        if thing is None:
            return Value(Nothing(), ())
        if type(thing) is int or type(thing) is bool:
            if abs(thing) >= 2**63:
                raise Refusal(f"{words} needs more than 64 bits", "use a smaller number")
            return number(int(thing))
        return self._input(id(thing), words, thing, None)

    def attribute(self, name: str) -> Value:
        game = self.context.game
        found = inspect.getattr_static(game, name, None)
        if hasattr(found, "__get__") and not isinstance(found, cached_property):
            raise Refusal(f"the method `self.{name}` is used as a value", "call it")
        try:
            sample = getattr(game, name)
        except Exception:
            raise Refusal(f"`self.{name}` has no value yet", "set it in the class, or in `__init__`") from None
        return self._input(name, f"`self.{name}`", sample, name)
