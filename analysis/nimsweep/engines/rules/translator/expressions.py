"""Translate expressions: operators, comparisons, indices, displays and comprehensions."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from nimsweep.engines.rules.translator import shapes, twins
from nimsweep.engines.rules.translator.shapes import (
    INDEXED,
    NUMBER,
    ORDERED,
    Fixed,
    Kind,
    Many,
    Maybe,
    Nothing,
    Parts,
    width,
)
from nimsweep.engines.rules.translator.source import Refusal, quoted
from nimsweep.engines.rules.translator.writer import (
    Growing,
    Items,
    Value,
    Writer,
    constant,
    number,
    side_by_side,
    split,
)

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp
_COMPREHENSIONS: dict[type, Kind] = {ast.ListComp: "list", ast.SetComp: "set", ast.GeneratorExp: "iterator"}
_ARITHMETIC: dict[type, str] = {
    ast.Add: "add({}, {})",
    ast.Sub: "subtract({}, {})",
    ast.Mult: "multiply({}, {})",
    ast.FloorDiv: "quotient({}, {})",
    ast.Mod: "remainder({}, {})",
    ast.LShift: "shift_left({}, {})",
    ast.RShift: "shift_right({}, {})",
    ast.BitAnd: "{} & {}",
    ast.BitOr: "{} | {}",
    ast.BitXor: "{} ^ {}",
}
_ORDERS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
PLAIN_ARITHMETIC = "keep to whole numbers, tuples and lists"


def kind_of(value: Value) -> Kind | None:
    if isinstance(value.shape, Fixed):
        return "tuple"
    return value.shape.kind if isinstance(value.shape, Many) else None


def expect(value: Value, kinds: Sequence[str], use: str) -> Value:
    if kind_of(value) not in kinds:
        raise Refusal(f"{shapes.in_words(value.shape)} is {use}", "use a list or a tuple there")
    return value


class Expressions(Writer, ABC):
    @abstractmethod
    def value(self, node: ast.expr) -> Value:
        """Write the lines that compute an expression."""

    @abstractmethod
    def items(self, node: ast.expr, kinds: Sequence[str] = ORDERED) -> Items:
        """Return what a loop over an expression goes through."""

    @abstractmethod
    def shared(self, value: Value) -> Value:
        """Note that a second reference to a value is kept, so that it may not be changed from now on."""

    @abstractmethod
    def loop_over(self, clauses: Sequence[ast.comprehension], body: Callable[[], None]) -> None: ...

    @abstractmethod
    def twin(self, function: Callable[..., Any], *arguments: Value) -> Value: ...

    def whole(self, value: Value) -> str:
        """Return the word of a value that is used as a number."""
        if isinstance(value.shape, Maybe):
            self.line(f"require({value.word} != ABSENT)")
        elif value.shape != NUMBER:
            raise Refusal(f"{shapes.in_words(value.shape)} is used as a number", "work on its numbers one by one")
        return value.word

    def each(self, node: ast.expr, body: Callable[[Value], None], kinds: Sequence[str] = ORDERED) -> None:
        """Write a loop over an expression. A comprehension is not built for that."""
        if isinstance(node, Comprehension) and _COMPREHENSIONS[type(node)] in kinds:
            self.loop_over(node.generators, lambda: body(self.item(node.elt, _COMPREHENSIONS[type(node)])))
            return
        items = self.items(node, kinds)
        if items.at:
            with self.counting(items.length) as index:
                body(items.at(index))

    def item(self, node: ast.expr, kind: Kind) -> Value:
        item = self.shared(self.value(node))
        if kind == "set" and not shapes.is_hashable(item.shape):
            raise Refusal("a list is put into a set", "make it a tuple")
        return item

    def comprehension(self, node: Comprehension) -> Value:
        kind, target = _COMPREHENSIONS[type(node)], Growing(self.let("0"), self.let("0"), self.let("0"))
        found = []

        def add(item: Value) -> None:
            found.append(item.shape)
            self.append(target, item)

        self.each(node, add, [kind])
        return Value(Many(found[0] if found else None, kind), (target.start, target.length), is_new=True)

    def display(self, elements: Sequence[ast.expr], kind: Kind) -> Value:
        pieces: list[Value | Items] = []
        for element in elements:
            if not isinstance(element, ast.Starred):
                pieces.append(self.item(element, kind))
            elif isinstance((spread := self.value(element.value)).shape, Fixed):
                pieces += split(spread, spread.shape.items)
            else:
                pieces.append(self.items_of(expect(spread, ORDERED, "spread with *")))
        values = [piece for piece in pieces if isinstance(piece, Value)]
        if kind == "tuple" and len(values) == len(pieces):
            return side_by_side(values)
        return self.gathered(pieces, kind)

    def truth(self, value: Value) -> str:
        """Return a word that is 0 just if the value is false."""
        if isinstance(value.shape, Nothing | Fixed):
            return str(int(isinstance(value.shape, Fixed) and bool(value.shape.items)))
        if value.shape == NUMBER:
            self.note_order(value.word, "0")
            return value.word
        if isinstance(value.shape, Maybe):
            self.note(value.word)
            return self.let(f"flag({value.word} != 0 and {value.word} != ABSENT)")
        return expect(value, (*shapes.SIZED, "set"), "used as a condition").words[1]

    def condition(self, node: ast.expr) -> str:
        if isinstance(node, ast.BoolOp):
            return self.short_circuit(node.op, node.values, lambda part: number(self.condition(part))).word
        return self.truth(self.value(node))

    def negation(self, word: str) -> Value:
        known = constant(word)
        return number(self.let(f"flag({word} == 0)") if known is None else int(not known))

    def either(self, test: str, if_true: Callable[[], Value], if_false: Callable[[], Value]) -> Value:
        """Return one of two values. Only the one that is chosen is computed."""
        if (known := constant(test)) is not None:
            return if_true() if known else if_false()
        with self.under(f"if {test}") as first:
            one = if_true()
        with self.under("else") as second:
            other = if_false()
        shape = shapes.join(one.shape, other.shape)
        names = tuple(self.name() for _ in range(width(shape)))
        for block, value in ((first, one), (second, other)):
            with self.writing_to(block):
                self.assign(names, self.converted(self.shared(value) if value.variable else value, shape).words)
        return Value(shape, names, is_new=one.is_new and other.is_new)

    def short_circuit(self, op: ast.boolop, parts: Sequence[ast.expr], compute: Callable[[ast.expr], Value]) -> Value:
        first = compute(parts[0])
        if len(parts) == 1:
            return first
        branches = [lambda: self.short_circuit(op, parts[1:], compute), lambda: first]
        return self.either(self.truth(first), *(branches if isinstance(op, ast.And) else branches[::-1]))

    def unary(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self.negation(self.condition(node.operand))
        word = self.whole(self.value(node.operand))
        if isinstance(node.op, ast.UAdd):
            return number(word)
        if isinstance(node.op, ast.Invert):
            return number(self.let(f"~{word}"))
        known = constant(word)
        return number(self.let(f"subtract(0, {word})") if known is None else -known)

    def binary(self, op: ast.operator, a: Value, b: Value) -> Value:
        a, b = (number(self.whole(side)) if isinstance(side.shape, Maybe) else side for side in (a, b))
        if a.shape == b.shape == NUMBER:
            if isinstance(op, ast.Pow):
                return self.twin(twins.power, a, b)
            if type(op) not in _ARITHMETIC:
                raise Refusal("`/` gives a fraction", "use // for whole numbers")
            is_scaling = isinstance(op, ast.Mult) and (constant(a.word), constant(b.word)) != (None, None)
            if not (isinstance(op, ast.Add | ast.Sub) or is_scaling):
                self.note(a.word, b.word)
            return number(self.let(_ARITHMETIC[type(op)].format(a.word, b.word)))
        if isinstance(op, ast.Mult) and a.shape == NUMBER:
            a, b = b, a
        kind = kind_of(a)
        if isinstance(op, ast.Mult) and kind in ("tuple", "list") and b.shape == NUMBER:
            return self.as_kind(self.twin(twins.repeated, a, b), kind)
        joins = ("tuple", "list") if isinstance(op, ast.Add) else ("set",) if isinstance(op, ast.BitOr) else ()
        if kind is None or kind not in joins or kind != kind_of(b):
            between = f"{shapes.in_words(a.shape)} and {shapes.in_words(b.shape)}"
            raise Refusal(f"this operator is used on {between}", "join lists with +, and filter with a comprehension")
        if isinstance(a.shape, Fixed) and isinstance(b.shape, Fixed):
            return Value(Fixed(a.shape.items + b.shape.items), a.words + b.words)
        pieces: list[Value | Items] = []
        for side in (a, b):
            pieces += split(side, side.shape.items) if isinstance(side.shape, Fixed) else [self.items_of(side)]
        return self.gathered(pieces, kind)

    def as_kind(self, value: Value, kind: Kind) -> Value:
        """Return the same items as a collection of another kind, copied unless nothing can change either."""
        if kind == kind_of(value) == "tuple":
            return value
        if value.is_new and isinstance(value.shape, Many):
            return value._replace(shape=Many(value.shape.item, kind))
        return self.gathered([self.items_of(value)], kind)

    def equal(self, a: Value, b: Value) -> str:
        if a.shape == b.shape == NUMBER:
            self.note_order(a.word, b.word)
            return self.let(f"flag({a.word} == {b.word})")
        if shapes.is_single(a.shape) and shapes.is_single(b.shape):
            a, b = (self.converted(side, Maybe()) for side in (a, b))
            return self.equal(number(a.word), number(b.word))
        if kind_of(a) not in ("tuple", "list") or kind_of(a) != kind_of(b):
            both = f"{shapes.in_words(a.shape)} is compared with {shapes.in_words(b.shape)}"
            raise Refusal(both, "compare numbers with numbers, and tuples with tuples")
        if isinstance(a.shape, Fixed) and isinstance(b.shape, Fixed) and len(a.shape.items) == len(b.shape.items):
            pairs = map(self.equal, split(a, a.shape.items), split(b, b.shape.items))
            return self.let(" & ".join(["1", *pairs]))
        first, second = self.items_of(a), self.items_of(b)
        same = self.let(f"flag({first.length} == {second.length})")
        if first.at and second.at:
            with self.counting(f"{same} * {first.length}") as index:
                self.line(f"{same} &= {self.equal(first.at(index), second.at(index))}")
        return same

    def _contains(self, collection: Value, wanted: Value) -> str:
        if kind_of(collection) in ("set", "constants") and not shapes.is_hashable(wanted.shape):
            raise Refusal("a list is looked for in a set", "make it a tuple")
        if isinstance(collection.shape, Fixed):
            matches = [self.equal(item, wanted) for item in split(collection, collection.shape.items)]
            return self.let(" | ".join(["0", *matches]))
        items, found = self.items_of(expect(collection, (*ORDERED, "set"), "searched with `in`")), self.let("0")
        if items.at:
            with self.counting(items.length) as index, self.under(f"if {self.equal(items.at(index), wanted)}"):
                self.line(f"{found} = 1")
                self.line("break")
        return found

    def _compared(self, op: ast.cmpop, a: Value, b: Value) -> Value:
        if type(op) in _ORDERS:
            self.note_order(self.whole(a), self.whole(b))
            return number(self.let(f"flag({a.word} {_ORDERS[type(op)]} {b.word})"))
        if isinstance(op, ast.Is | ast.IsNot):
            if Nothing() not in (a.shape, b.shape):
                raise Refusal("`is` tells True from 1", "use ==")
            holds = self.equal(a, b) if Maybe() in (a.shape, b.shape) else str(int(a.shape == b.shape))
        else:
            holds = self._contains(b, a) if isinstance(op, ast.In | ast.NotIn) else self.equal(a, b)
        return self.negation(holds) if isinstance(op, ast.IsNot | ast.NotIn | ast.NotEq) else number(holds)

    def comparison(self, left: Value, ops: Sequence[ast.cmpop], rights: Sequence[ast.expr]) -> Value:
        right = self.value(rights[0])
        holds = self._compared(ops[0], left, right)
        if len(ops) == 1:
            return holds
        return self.either(holds.word, lambda: self.comparison(right, ops[1:], rights[1:]), lambda: number(0))

    def checked_index(self, index: Value, length: str) -> str:
        self.note(self.whole(index))
        return self.let(f"place({self.whole(index)}, {length})")

    def subscript(self, node: ast.Subscript) -> Value:
        value = expect(self.value(node.value), INDEXED, "indexed")
        if isinstance(node.slice, ast.Slice):
            return self._slice(value, node.slice)
        index = self.value(node.slice)
        known = constant(self.whole(index))
        parts = split(value, value.shape.items) if isinstance(value.shape, Fixed) else []
        if known is not None and -len(parts) <= known < len(parts):
            return parts[known]
        items = self.items_of(value)
        if not items.at:
            raise Refusal("an item is read before any is added", "start with the first item in the list")
        return items.at(self.checked_index(index, items.length))

    def _slice(self, value: Value, node: ast.Slice) -> Value:
        ends = [self.whole(self.value(end)) if end else None for end in (node.lower, node.upper, node.step)]
        are_known = all(end is None or constant(end) is not None for end in ends) and ends[2] != "0"
        if isinstance(value.shape, Fixed) and are_known:
            return side_by_side(split(value, value.shape.items)[slice(*(constant(end or "") for end in ends))])
        lower, upper, step = ends
        if step and (lower or upper) and (constant(step) or 0) <= 0:
            raise Refusal(f"the slice {quoted(node)} has both ends and a step", "take two slices, as in [2:5][::-1]")
        part = self.between(value, lower or "0", upper)
        assert isinstance(part.shape, Many)
        return self.as_kind(self.twin(twins.stepped, part, number(step)), part.shape.kind) if step else part

    def between(self, value: Value, lower: str, upper: str | None) -> Value:
        """Return a slice. That of a tuple shares its memory."""
        shape = shapes.as_many(value.shape)
        start, length = self.converted(value, shape).words
        self.note(lower, upper or "0")
        first = self.let(f"clip({lower}, {length})")
        last = self.let(f"clip({upper}, {length})") if upper else length
        words = self.let(f"{start} + {first} * {width(shape.item)}"), self.let(f"max({last} - {first}, 0)")
        part = Value(shape, words)
        return part if shape.kind == "tuple" else self.gathered([self.items_of(part)], shape.kind)

    def as_split(self, parts: Value) -> Value:
        if not isinstance(parts.shape, Fixed) or not parts.shape.items:
            raise Refusal("this Split has no fixed number of parts", "write them out, as in Split(a, b)")
        part = shapes.join_all(parts.shape.items)
        if not part or any(isinstance(inner, Parts) for inner in shapes.within(part)):
            raise Refusal("a Split is inside another", "write out all the parts in one")
        count = len(parts.shape.items)
        return Value(Parts(part, count), self.converted(parts, Fixed((part,) * count)).words)
