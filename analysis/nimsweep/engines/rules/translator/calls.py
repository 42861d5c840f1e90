"""Translate calls of built-in functions and of the methods of numbers and sequences."""

import ast
import itertools
from abc import abstractmethod
from collections.abc import Callable, Sequence

from nimsweep.engines.rules.translator import shapes, twins
from nimsweep.engines.rules.translator.expressions import PLAIN_ARITHMETIC, Expressions, expect, kind_of
from nimsweep.engines.rules.translator.shapes import INDEXED, NUMBER, ORDERED, SIZED, Fixed, Kind, Many
from nimsweep.engines.rules.translator.source import Refusal, quoted
from nimsweep.engines.rules.translator.writer import Items, Value, number, side_by_side
from nimsweep.games.plain import Split

_COLLECTIONS: dict[object, Kind] = {tuple: "tuple", list: "list", set: "set", frozenset: "unknown"}
_LAZY: dict[object, Kind] = {range: "range", enumerate: "iterator", zip: "iterator", reversed: "iterator"}


def unknown_call(node: ast.Call) -> Refusal:
    hint = "write it out with loops and arithmetic, in a method of the class if you like"
    return Refusal(f"{quoted(node)} is not a call that compiles", hint)


class Calls(Expressions):
    @abstractmethod
    def built_in(self, node: ast.expr) -> object:
        """Return the function that a name such as `len` or `math.gcd` stands for, or None if it is not such a name."""

    def _range(self, arguments: list[str]) -> Items:
        start, stop, step = [*(["0"] if len(arguments) == 1 else []), *arguments, "1"][:3]
        start, step = self.pinned(side_by_side([number(start), number(step)])).words
        length = self.let(f"range_length({start}, {stop}, {step})")
        self.note(length, step)
        return Items(length, lambda index: number(self.let(f"{start} + {index} * {step}")))

    def _zipped(self, sides: list[Items]) -> Items:
        fetches = [side.at for side in sides if side.at]
        if len(fetches) < len(sides):
            return Items("0", None)
        length = self.let(f"min({', '.join(side.length for side in [sides[0], *sides])})")
        return Items(length, lambda index: side_by_side([fetch(index) for fetch in fetches]))

    def _lazy_items(self, function: object, node: ast.Call) -> Items:
        arguments = node.args
        if function is enumerate:
            arguments = [*arguments, *(keyword.value for keyword in node.keywords if keyword.arg == "start")]
        if len(arguments) < len(node.args) + len(node.keywords):
            raise unknown_call(node)
        if function is range and 1 <= len(arguments) <= 3:
            return self._range([self.whole(self.value(argument)) for argument in arguments])
        if function is zip and arguments:
            return self._zipped(list(map(self.items, arguments)))
        if function is enumerate and 1 <= len(arguments) <= 2:
            items = self.items(arguments[0])
            first = self.let(self.whole(self.value(arguments[1]))) if arguments[1:] else "0"
            return self._zipped([Items(items.length, lambda index: number(self.let(f"add({first}, {index})"))), items])
        if function is reversed and len(arguments) == 1:
            length, fetch = self.items_of(expect(self.value(arguments[0]), INDEXED, "reversed"))
            return Items(length, fetch and (lambda index: fetch(self.let(f"{length} - 1 - {index}"))))
        raise unknown_call(node)

    def items(self, node: ast.expr, kinds: Sequence[str] = ORDERED) -> Items:
        if isinstance(node, ast.Call) and _LAZY.get(function := self.built_in(node.func)) in kinds:
            return self._lazy_items(function, node)
        return self.items_of(expect(self.value(node), kinds, "looped over"))

    def _collection(self, kind: Kind, arguments: list[ast.expr]) -> Value:
        if not arguments:
            return self.display([], kind)
        is_ordered = kind in ORDERED
        value = expect(self.value(arguments[0]), ORDERED if is_ordered else (*ORDERED, "set"), f"made a {kind}")
        if not is_ordered and not shapes.is_hashable(shapes.as_many(value.shape).item):
            raise Refusal("a list is put into a set", "make it a tuple")
        return self.as_kind(value, kind)

    def _any(self, node: ast.expr, wanted: bool) -> str:
        """Return whether some item has this truth. The rest of the innermost loop is then passed over."""
        found = self.let("0")

        def look(item: Value) -> None:
            with self.under(f"if {self.truth(item)} {'!=' if wanted else '=='} 0"):
                self.line(f"{found} = 1")
                if not isinstance(node, ast.ListComp):  # which Python computes to its end, and so meets its faults
                    self.line("break")

        self.each(node, look)
        return found

    def _sum(self, node: ast.expr) -> Value:
        total = self.let("0")
        self.each(node, lambda item: self.line(f"{total} = add({total}, {self.whole(item)})"))
        return number(total)

    def _extreme(self, name: str, node: ast.Call) -> Value:
        if len(node.args) > 1 and not node.keywords:
            best, *others = (self.whole(self.value(part)) for part in node.args)
            for other in others:
                self.note_order(best, other)
                best = self.let(f"{name}({best}, {other})")
            return number(best)
        if len(node.args) != 1 or any(keyword.arg != "default" for keyword in node.keywords):
            raise unknown_call(node)
        best, seen = self.let(self.whole(self.value(node.keywords[0].value)) if node.keywords else "0"), self.let("0")

        def look(item: Value) -> None:
            self.note_order(best, self.whole(item))
            self.line(f"{best} = {name}({best}, {self.whole(item)}) if {seen} else {item.word}")
            self.line(f"{seen} = 1")

        self.each(node.args[0], look)
        if not node.keywords:
            self.line(f"require({seen} == 1)")
        return number(best)

    def _length(self, node: ast.expr) -> Value:
        value = expect(self.value(node), SIZED, "counted with `len`")
        return number(len(value.shape.items) if isinstance(value.shape, Fixed) else value.words[1])

    def _argument_of_twin(self, node: ast.expr) -> Value:
        value = self.value(node)
        if value.shape == NUMBER or kind_of(value) in INDEXED:
            return value
        return self.as_kind(expect(value, ORDERED, "passed to this function"), "tuple")

    def call_built_in(self, function: object, node: ast.Call) -> Value:
        if function in _LAZY:
            return self.gathered([self._lazy_items(function, node)], _LAZY[function])
        if function is min or function is max:
            return self._extreme(function.__name__, node)
        if node.keywords:
            raise unknown_call(node)
        if function is Split:
            return self.as_split(self.display(node.args, "tuple"))
        if function in _COLLECTIONS and len(node.args) <= 1:
            return self._collection(_COLLECTIONS[function], node.args)
        if function is itertools.chain:
            return self.gathered(list(map(self.items, node.args)), "iterator")
        if function is itertools.combinations and [ast.unparse(size) for size in node.args[1:]] == ["2"]:
            return self.twin(twins.pairs, self._argument_of_twin(node.args[0]))
        if function in twins.FUNCTIONS:
            return self.twin(twins.FUNCTIONS[function], *map(self._argument_of_twin, node.args))
        of_one: dict[object, Callable[[ast.expr], Value]] = {
            len: self._length,
            sum: self._sum,
            any: lambda items: number(self._any(items, True)),
            all: lambda items: self.negation(self._any(items, False)),
            int: lambda argument: number(self.whole(self.value(argument))),
            bool: lambda argument: self.negation(self.negation(self.condition(argument)).word),
        }
        if function not in of_one or len(node.args) != 1:
            raise unknown_call(node)
        return of_one[function](node.args[0])

    def call_method(self, node: ast.Call) -> Value:
        """Translate a method of a number or a sequence that changes nothing."""
        if not isinstance(node.func, ast.Attribute) or node.keywords:
            raise unknown_call(node)
        name, owner = node.func.attr, self.value(node.func.value)
        if owner.shape == NUMBER and name in twins.NUMBER_METHODS and not node.args:
            return self.twin(twins.NUMBER_METHODS[name], owner)
        if kind_of(owner) in INDEXED and name in twins.SEQUENCE_METHODS and len(node.args) == 1:
            return self.twin(twins.SEQUENCE_METHODS[name], owner, self.value(node.args[0]))
        if isinstance(owner.shape, Many) and owner.shape.kind == "list" and name == "copy" and not node.args:
            return self.between(owner, "0", None)
        raise Refusal(f"{quoted(node)} is not a method that compiles here", PLAIN_ARITHMETIC)
