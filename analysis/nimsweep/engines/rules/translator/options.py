"""Translate `options` itself, twice: to list the options, and to mark their values without listing them."""

import ast
from collections.abc import Mapping

from nimsweep.engines.rules.translator import shapes
from nimsweep.engines.rules.translator.names import Translated
from nimsweep.engines.rules.translator.shapes import NUMBER, Fixed, Many, Parts, Shape
from nimsweep.engines.rules.translator.source import Refusal
from nimsweep.engines.rules.translator.statements import ANY_ORDER, YIELDED, Function
from nimsweep.engines.rules.translator.writer import Value, split
from nimsweep.kernels.records import COINS, MARKS, REGION, SQUARES, STAMP, VALUES

_MISS = "return -1, 0"


def _can_be_sorted(shape: Shape) -> bool:
    return shape == NUMBER or isinstance(shape, Fixed) or (isinstance(shape, Many) and shape.kind == "tuple")


class Listing(Function):
    """Options may come in any order and with repeats, so `sorted(set(options))` is as good as `options`."""

    yields_from = ANY_ORDER

    def unwrapped(self, node: ast.expr) -> tuple[ast.expr, bool]:
        """Return an expression less its outer `list`, `tuple` and `sorted`, and whether one of them was `sorted`."""
        if isinstance(node, ast.Call) and len(node.args) == 1 and not node.keywords:
            function = self.built_in(node.func)
            if function in (list, tuple, sorted):
                inner, is_sorted = self.unwrapped(node.args[0])
                return inner, is_sorted or function is sorted
        return node, False

    def returned(self, node: ast.expr) -> Value:
        inner, is_sorted = self.unwrapped(node)
        options = self.value(inner)
        if is_sorted and not all(map(_can_be_sorted, shapes.within(shapes.as_many(options.shape).item))):
            raise Refusal("these options have no order", "leave out `sorted`")
        return options


class Marking(Listing):
    """Marks the value of each option, and returns their number, or -1 at one that is unsolved or outside the region.

    Nearly all the time of a search goes here. No list is built for options that are yielded, or are returned as a
    comprehension.
    """

    def translate(self, parameters: Mapping[str, Shape]) -> Translated:
        self.result = NUMBER
        self._values = self.let(f"narrow_words(m[{VALUES}])")
        self._marks = self.let(f"wide_words(m[{MARKS}])")
        self._region = self.let(f"wide_words(m[{REGION}])")
        self._stamp = self.let(f"m[{STAMP}]")
        self._count = self.let("0")
        if isinstance(self.context.position, Many):
            self._sides = [self.let(f"m[{COINS}]"), self.let(f"m[{SQUARES}]")]
        else:
            self._sides = [self.let(f"{self._region}[{i}]") for i in range(shapes.width(self.context.position))]
        return super().translate(parameters)

    def _slot(self, position: Value) -> str:
        if isinstance(self.context.position, Many):
            start, length = self.converted(position, Many(NUMBER, "mixed")).words
            slot = self.let(f"rank(m, {start}, {length}, {self._region}, {', '.join(self._sides)})")
            self.line(f"if {slot} < 0: {_MISS}")
            return slot
        slot = "0"
        for word, side in zip(self.converted(position, self.context.position).words, self._sides):
            self.line(f"if unsigned({word}) >= unsigned({side}): {_MISS}")
            slot = self.let(f"{slot} * {side} + {word}")
        return slot

    def _mark(self, option: Value) -> None:
        shape = option.shape if isinstance(option.shape, Parts) else Parts(option.shape, 1)
        total, signs = self.let("0"), self.let("0")
        for part in split(option, [shape.part] * shape.count):
            with self.under(f"if {part.word} != ABSENT" if shape.padded else "if True"):
                value = self.let(f"flag({self._values}[{self._slot(part)}])")
                self.line(f"{total} ^= {value}")
                self.line(f"{signs} |= {value}")
        self.line(f"if {signs} < 0: {_MISS}")
        self.line(f"{self._marks}[{total}] = {self._stamp}")
        self.line(f"{self._count} = next_turn({self._count})")

    def add_to(self, name: str, item: Value) -> None:
        if name == YIELDED:
            self._mark(item)
        else:
            super().add_to(name, item)

    def finish(self, node: ast.expr | None) -> None:
        if node and YIELDED in self.variables:
            self.value(node)
        elif node:
            self.each(self.unwrapped(node)[0], self._mark, ANY_ORDER)
        self.leave(f"return {self._count}, 0")
