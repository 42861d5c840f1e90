"""Evaluate a syntax tree over a batch. `live` flags the rows that take the branch; only they can fail."""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from nimsweep.batch import Array, Batch, Flags, Kind, Lists, constant
from nimsweep.expressions import arithmetic
from nimsweep.expressions.syntax import CONSTANTS
from nimsweep.inputs import InputError, excerpt, suggest

Operation = Callable[[Array, Array], arithmetic.Outcome]
_BINARY: dict[type, tuple[Operation, Callable[[Any, Any], Any]]] = {
    ast.Add: (arithmetic.add, operator.add),
    ast.Sub: (arithmetic.subtract, operator.sub),
    ast.Mult: (arithmetic.multiply, operator.mul),
    ast.Div: (arithmetic.divide, operator.truediv),
    ast.FloorDiv: (arithmetic.floor_divide, operator.floordiv),
    ast.Mod: (arithmetic.modulo, operator.mod),
    ast.Pow: (arithmetic.power, operator.pow),
}
_ORDER: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FOLDS: dict[str, tuple[Operation, int | None]] = {  # with the value of an empty list
    "sum": (arithmetic.add, 0),
    "gcd": (arithmetic.gcd, 0),
    "lcm": (arithmetic.lcm, 1),
    "min": (lambda x, y: (np.minimum(x, y), {}), None),
    "max": (lambda x, y: (np.maximum(x, y), {}), None),
}
_KINDS: dict[str, Kind] = {"i": "int", "f": "float", "b": "bool", "U": "text", "O": "count"}
_LITERALS = ast.List | ast.Tuple | ast.Set


def kind_of(values: Any) -> Kind:
    if isinstance(values, Lists):
        return "lists" if isinstance(values.items, Lists) else "list"
    return _KINDS[values.dtype.kind]


def truth(values: Any) -> Flags:
    if isinstance(values, Lists):
        return values.sizes > 0
    return np.asarray(values != "" if values.dtype.kind == "U" else values, bool)


def _item(lists: Lists, index: Any) -> Array:
    """Return one item of each row, and anything where the index is out of range."""
    if not len(lists.items):
        return np.zeros(len(lists), np.int64)
    return np.asarray(lists.items.take(lists.offsets[:-1] + index, mode="clip"), np.int64)


class Interpreter:
    def __init__(self, text: str, batch: Batch) -> None:
        self.text, self.batch = text, batch
        self.undecided = np.zeros(batch.size, bool)

    def visit(self, node: ast.expr, live: Flags) -> Any:
        method = getattr(self, "_" + type(node).__name__.lower(), None)
        if method is None:
            raise self._error("has a written list where none may stand; one follows `in` or `==`, or is summed")
        return method(node, live)

    def _error(self, cause: str) -> InputError:
        return InputError(f"{excerpt(self.text)} {cause}")

    def _checked(self, outcome: arithmetic.Outcome, live: Flags) -> Array:
        for fault, rows in outcome[1].items():
            if rows.any() and (struck := np.flatnonzero(rows & live & ~self.undecided)).size:
                raise self._error(f"{fault} for {self.batch.name_of(struck[0])}")
        return outcome[0]

    def _number(self, values: Any, whole: bool = False) -> Array:
        kind = kind_of(values)
        if kind == "count":
            return np.asarray(values)
        if kind not in ("int", "bool", "int" if whole else "float"):
            found = {"float": "a fraction (`//` divides whole numbers)", "text": "text"}.get(kind, "a list")
            raise self._error(f"has {found} where a {'whole ' * whole}number must stand")
        return np.asarray(values, float if kind == "float" else np.int64)

    def _machine(self, values: Any, live: Flags, whole: bool = False) -> Array:
        """Return numbers of 64 bits. Only operators take counts of any size."""
        if (numbers := self._number(values, whole)).dtype != object:
            return numbers
        large = np.asarray(abs(numbers) >= 2**63, bool)
        return self._checked((np.where(large, 0, numbers).astype(np.int64), {arithmetic.OVERFLOW: large}), live)

    def _apply(self, op: type, x: Array, y: Array, live: Flags) -> Array:
        on_columns, on_numbers = _BINARY[op]
        exact = object in (x.dtype, y.dtype)
        return self._checked(arithmetic.unbounded(on_numbers, x, y) if exact else on_columns(x, y), live)

    def _numbers(self, values: Any) -> Lists:
        if kind_of(values) != "list":
            raise self._error("needs a list of numbers, such as `moves`")
        return values  # type: ignore[no-any-return]

    def _either(self, flags: Flags, x: Any, y: Any) -> Array:
        if isinstance(x, Lists) or isinstance(y, Lists) or (kind_of(x) == "text") != (kind_of(y) == "text"):
            raise self._error("must give numbers in both branches, or text in both")
        if {kind_of(x), kind_of(y)} == {"count", "float"}:
            raise self._error("has a count in one branch and a fraction in the other; multiply the count by 1.0")
        return np.asarray(np.where(flags, x, y))

    def _constant(self, node: ast.Constant, live: Flags) -> Array:
        if isinstance(node.value, int | float) and not abs(node.value) < (2**63 if type(node.value) is int else np.inf):
            raise self._error("has a number beyond 64 bits")
        return constant(node.value, self.batch.size)

    def _name(self, node: ast.Name, live: Flags) -> Any:
        if node.id not in self.batch.columns:
            if node.id in CONSTANTS:
                return constant(CONSTANTS[node.id], self.batch.size)
            raise InputError(f"unknown name {excerpt(node.id)}; {suggest(node.id, self.batch.columns)}")
        if node.id in self.batch.nulls:
            self.undecided |= self.batch.nulls[node.id] & live
        return self.batch[node.id]

    def _binop(self, node: ast.BinOp, live: Flags) -> Array:
        x, y = self._number(self.visit(node.left, live)), self._number(self.visit(node.right, live))
        match node:
            case ast.BinOp(op=ast.Pow(), right=ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=by))) if by:
                y = y.astype(float)
        return self._apply(type(node.op), x, y, live)

    def _unaryop(self, node: ast.UnaryOp, live: Flags) -> Array:
        values = self.visit(node.operand, live)
        if isinstance(node.op, ast.Not):
            return ~truth(values)
        sign = constant(-1 if isinstance(node.op, ast.USub) else 1, self.batch.size)
        return self._apply(ast.Mult, sign, self._number(values), live)

    def _boolop(self, node: ast.BoolOp, live: Flags) -> Any:
        result = self.visit(node.values[0], live)
        for operand in node.values[1:]:
            goes_on = truth(result) if isinstance(node.op, ast.And) else ~truth(result)
            values = self.visit(operand, live & goes_on)
            kinds = {kind_of(result), kind_of(values)}
            if kinds != {"text"} and not kinds <= {"int", "float", "bool"}:  # no one column holds both
                result, values = truth(result), truth(values)
            result = np.where(goes_on, values, result)
        return result

    def _ifexp(self, node: ast.IfExp, live: Flags) -> Array:
        test = truth(self.visit(node.test, live))
        return self._either(test, self.visit(node.body, live & test), self.visit(node.orelse, live & ~test))

    def _order(self, function: Callable[[Any, Any], Any], x: Any, y: Any) -> Flags:
        if kind_of(x) == kind_of(y) == "text":
            return np.asarray(function(x, y))
        return arithmetic.compare(function, self._number(x), self._number(y))

    def _members(self, node: ast.expr, live: Flags) -> list[tuple[Any, Flags]]:
        """Return a list as columns, each with the rows that have that item."""
        if isinstance(node, _LITERALS):
            return [(self.visit(item, live), constant(True, self.batch.size)) for item in node.elts]
        lists = self._numbers(self.visit(node, live))
        return [(_item(lists, i), lists.sizes > i) for i in range(lists.sizes.max(initial=1))]

    def _compare(self, node: ast.Compare, live: Flags) -> Flags:
        result, left = np.ones(self.batch.size, bool), self.visit(node.left, live)
        for op, operand in zip(node.ops, node.comparators):
            if isinstance(op, ast.In | ast.NotIn):
                holds = np.zeros(self.batch.size, bool)
                for item, present in self._members(operand, live & result):
                    holds |= present & self._order(operator.eq, left, item)
                result &= holds == isinstance(op, ast.In)
                if operand is not node.comparators[-1]:
                    raise self._error("goes on comparing after `in`; join the parts with `and`")
            elif isinstance(left, Lists) and isinstance(op, ast.Eq | ast.NotEq):
                items, lists = self._members(operand, live & result), self._numbers(left)
                holds = lists.sizes == sum(present for _, present in items)
                for i, (item, present) in enumerate(items):
                    holds &= ~present | self._order(operator.eq, _item(lists, i), item)
                result &= holds == isinstance(op, ast.Eq)
            else:
                right = self.visit(operand, live & result)
                result &= self._order(_ORDER[type(op)], left, right)
                left = right
        return result

    def _subscript(self, node: ast.Subscript, live: Flags) -> Array:
        lists = self._numbers(self.visit(node.value, live))
        index = self._machine(self.visit(node.slice, live), live, whole=True)
        index = np.where(index < 0, index + lists.sizes, index)
        outside = (index < 0) | (index >= lists.sizes)
        return self._checked((_item(lists, index), {"has an index out of range": outside}), live)

    def _call(self, node: ast.Call, live: Flags) -> Array:
        name = ast.unparse(node.func)
        if not node.args or (name in ("abs", "len", "sum") and len(node.args) > 1):
            raise self._error(f"gives `{name}` the wrong number of arguments")
        if name == "abs":
            x = self._number(self.visit(node.args[0], live))
            return self._apply(ast.Mult, np.where(x < 0, -1, 1), x, live)
        if name == "len":
            values = self.visit(node.args[0], live)
            return values.sizes if kind_of(values) == "lists" else self._numbers(values).sizes
        members = []
        for arg in node.args:
            if isinstance(arg, ast.Starred):
                members += self._members(arg.value, live)
            elif isinstance(arg, _LITERALS) or isinstance(values := self.visit(arg, live), Lists) or name == "sum":
                members += self._members(arg, live)
            else:
                members.append((values, constant(True, self.batch.size)))
        return self._fold(name, members, live)

    def _fold(self, name: str, members: list[tuple[Any, Flags]], live: Flags) -> Array:
        operation, start = _FOLDS[name]
        result = constant(start or 0, self.batch.size)
        begun = np.full(self.batch.size, start is not None)
        for values, present in members:
            item = self._machine(values, live, whole=name in ("gcd", "lcm"))
            folded = self._checked(operation(result, item), live & present)
            result = np.where(present, np.where(begun, folded, item), result)
            begun |= present
        return self._checked((result, {f"takes `{name}` of an empty list": ~begun}), live)
