"""Evaluate a syntax tree over a batch. `live` flags the rows that take the branch; only they can fail."""

import ast
import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from nimsweep.batch import Array, Batch, Flags, Kind, Lists, constant
from nimsweep.expressions import arithmetic, lists
from nimsweep.expressions.syntax import CONSTANTS, Generator, unknown_name
from nimsweep.inputs import InputError, excerpt, limits

Operation = Callable[[Array, Array], arithmetic.Outcome]
_BINARY: dict[type, tuple[Operation, Callable[[Any, Any], Any]]] = {
    ast.Add: (arithmetic.add, operator.add),
    ast.Sub: (arithmetic.subtract, operator.sub),
    ast.Mult: (arithmetic.multiply, operator.mul),
    ast.Div: (arithmetic.divide, operator.truediv),
    ast.FloorDiv: (arithmetic.floor_divide, operator.floordiv),
    ast.Mod: (arithmetic.modulo, operator.mod),
    ast.Pow: (arithmetic.power, operator.pow),
    ast.BitAnd: (arithmetic.bitwise(operator.and_), operator.and_),
    ast.BitOr: (arithmetic.bitwise(operator.or_), operator.or_),
    ast.LShift: (arithmetic.shift_left, operator.lshift),
    ast.RShift: (arithmetic.shift_right, operator.rshift),
}
_ON_BITS = ast.BitAnd | ast.BitOr | ast.LShift | ast.RShift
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
    "xor": (arithmetic.bitwise(operator.xor), 0),
    "min": (lambda x, y: (np.where(y < x, y, x), {}), None),
    "max": (lambda x, y: (np.where(y > x, y, x), {}), None),
}
_KINDS: dict[str, Kind] = {"i": "int", "f": "float", "b": "bool", "U": "text", "O": "count"}
_ARGUMENTS = {"log": 2} | dict.fromkeys(("abs", "all", "any", "ceil", "floor", "len", "log2", "sqrt", "sum"), 1)


class _Member(NamedTuple):
    """One item of a list, as a column."""

    values: Any
    present: Flags  # the rows whose list has this item


def _is_range(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "range"


def _is_written(node: ast.expr) -> bool:
    """Return whether a list is written out. Such a list is gone through item by item, and is never a column."""
    return isinstance(node, ast.List | ast.Tuple | ast.Set | Generator) or _is_range(node)


def _is_a_vector(node: ast.expr) -> TypeGuard[ast.List | ast.Tuple]:
    return isinstance(node, ast.List | ast.Tuple) and bool(node.elts)


def kind_of(values: Any) -> Kind:
    if isinstance(values, Lists):
        return "lists" if isinstance(values.items, Lists) else "list"
    return _KINDS[values.dtype.kind]


def truth(values: Any) -> Flags:
    if isinstance(values, Lists):
        return values.sizes > 0
    return np.asarray(values != "" if values.dtype.kind == "U" else values, bool)


class Interpreter:
    def __init__(self, text: str, batch: Batch) -> None:
        self.text = text
        self.batch = batch
        self.undecided = np.zeros(batch.size, bool)
        self._bound: dict[str, Any] = {}  # by the generators that are running
        self._turns = 0  # of all their loops

    def visit(self, node: ast.expr, live: Flags) -> Any:
        match node:
            case ast.Constant():
                return self._constant(node)
            case ast.Name():
                return self._name(node, live)
            case ast.BinOp():
                return self._binop(node, live)
            case ast.UnaryOp():
                return self._unaryop(node, live)
            case ast.BoolOp():
                return self._boolop(node, live)
            case ast.IfExp():
                return self._ifexp(node, live)
            case ast.Compare():
                return self._compare(node, live)
            case ast.Subscript():
                return self._subscript(node, live)
            case ast.Call() if not _is_range(node):
                return self._call(node, live)
        hint = "put it after `in` or `==`, or in a function such as `sum`"
        raise self._error(f"makes a list where none may stand; {hint}")

    def test(self, node: ast.expr, live: Flags) -> Flags:
        """Return the truth of an expression, for which the operands of `and` and `or` need share no type."""
        if not isinstance(node, ast.BoolOp):
            return truth(self.visit(node, live))
        result = self.test(node.values[0], live)
        for operand in node.values[1:]:
            if isinstance(node.op, ast.And):
                result = result & self.test(operand, live & result)
            else:
                result = result | self.test(operand, live & ~result)
        return result

    def _error(self, cause: str) -> InputError:
        return InputError(f"{excerpt(self.text)} {cause}")

    def _checked(self, outcome: arithmetic.Outcome, live: Flags) -> Array:
        values, faults = outcome
        for fault, rows in faults.items():
            if rows.any() and (struck := np.flatnonzero(rows & live & ~self.undecided)).size:
                raise self._error(f"{fault} for {self.batch.name_of(struck[0])}")
        return values

    def _number(self, values: Any, whole: bool = False) -> Array:
        kind = kind_of(values)
        if kind == "count":
            return np.asarray(values)
        if kind not in ("int", "bool", "float") or (whole and kind == "float"):
            found = {"float": "a fraction (`//` divides whole numbers)", "text": "text"}.get(kind, "a list")
            raise self._error(f"has {found} where a {'whole number' if whole else 'number'} must stand")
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

    def _choose(self, flags: Flags, x: Array, y: Array, live: Flags) -> Array:
        """Return x where flagged, and else y. Beside a fraction, a whole number becomes one too."""
        if {x.dtype.kind, y.dtype.kind} != {"i", "f"}:
            return np.where(flags, x, y)
        whole, chosen = (x, flags) if x.dtype.kind == "i" else (y, ~flags)
        rounds = chosen & arithmetic.compare(operator.ne, whole, whole.astype(float))
        fault = "would round a whole number above 2^53 to a fraction (allow that with `* 1.0`)"
        return self._checked((np.where(flags, x, y), {fault: rounds}), live)

    def _either(self, flags: Flags, x: Any, y: Any, live: Flags) -> Array:
        if isinstance(x, Lists) or isinstance(y, Lists) or (kind_of(x) == "text") != (kind_of(y) == "text"):
            raise self._error("must give numbers in both branches, or text in both")
        if {kind_of(x), kind_of(y)} == {"count", "float"}:
            raise self._error("has a count in one branch and a fraction in the other; multiply the count by 1.0")
        return self._choose(flags, x, y, live)

    def _constant(self, node: ast.Constant) -> Array:
        bound = 2**63 if isinstance(node.value, int) else np.inf
        if isinstance(node.value, int | float) and abs(node.value) >= bound:
            raise self._error("has a number beyond 64 bits")
        return constant(node.value, self.batch.size)

    def _name(self, node: ast.Name, live: Flags) -> Any:
        if node.id in self._bound:
            return self._bound[node.id]
        if node.id not in self.batch.columns:
            if node.id in CONSTANTS:
                return constant(CONSTANTS[node.id], self.batch.size)
            raise unknown_name(node.id, self.batch.columns)
        if node.id in self.batch.nulls:
            self.undecided |= self.batch.nulls[node.id] & live
        return self.batch[node.id]

    def _binop(self, node: ast.BinOp, live: Flags) -> Array:
        x, y = self.visit(node.left, live), self.visit(node.right, live)
        if kind_of(x) == kind_of(y) == "bool" and isinstance(node.op, ast.BitAnd | ast.BitOr):
            return self._apply(type(node.op), x, y, live)
        x, y = (self._number(values, whole=isinstance(node.op, _ON_BITS)) for values in (x, y))
        match node:
            case ast.BinOp(op=ast.Pow(), right=ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=by))) if by:
                y = y.astype(float)  # as in 2**-1, which is a fraction in every row
        return self._apply(type(node.op), x, y, live)

    def _unaryop(self, node: ast.UnaryOp, live: Flags) -> Array:
        if isinstance(node.op, ast.Not):
            return ~self.test(node.operand, live)
        values = self.visit(node.operand, live)
        sign = constant(-1 if isinstance(node.op, ast.USub) else 1, self.batch.size)
        return self._apply(ast.Mult, sign, self._number(values), live)

    def _boolop(self, node: ast.BoolOp, live: Flags) -> Any:
        result = self.visit(node.values[0], live)
        for operand in node.values[1:]:
            goes_on = truth(result) if isinstance(node.op, ast.And) else ~truth(result)
            values = self.visit(operand, live & goes_on)
            kinds = {kind_of(result), kind_of(values)}
            if kinds != {"text"} and not kinds <= {"int", "float", "bool"}:  # no one column holds both
                result = truth(result)
                values = truth(values)
            is_last = operand is node.values[-1]  # before that, a rounded number may still be passed over
            stays = truth(values) != isinstance(node.op, ast.And)
            result = self._choose(goes_on, values, result, live if is_last else live & (~goes_on | stays))
        return result

    def _ifexp(self, node: ast.IfExp, live: Flags) -> Array:
        test = self.test(node.test, live)
        return self._either(test, self.visit(node.body, live & test), self.visit(node.orelse, live & ~test), live)

    def _order(self, function: Callable[[Any, Any], Any], x: Any, y: Any) -> Flags:
        if kind_of(x) == kind_of(y) == "text":
            return np.asarray(function(x, y))
        return arithmetic.compare(function, self._number(x), self._number(y))

    def _equal(self, x: Any, y: Any) -> Flags:
        return lists.equal(x, y) if kind_of(x) == kind_of(y) == "list" else self._order(operator.eq, x, y)

    def _item(self, node: ast.expr, live: Flags) -> Any:
        """Return an item of a list, which may be a vector that is written out, as in `(1, 2) in moves`."""
        if _is_a_vector(node):
            return lists.written([self._index(coordinate, live) for coordinate in node.elts])
        return self.visit(node, live)

    def _members(self, node: ast.expr, live: Flags) -> Iterator[_Member]:
        """Yield the items of a list. Between two, the caller may clear the rows of `live` that need no more."""
        if isinstance(node, Generator):
            yield from self._generate(node.generators, node.elt, live, constant(True, self.batch.size))
        elif isinstance(node, ast.Call) and _is_range(node):
            yield from self._range(node.args, live)
        elif isinstance(node, ast.List | ast.Tuple | ast.Set):
            earlier: list[Any] = []
            for values in [self._item(item, live) for item in node.elts]:
                repeats = [self._equal(values, other) for other in earlier if isinstance(node, ast.Set)]
                yield _Member(values, ~reduce(operator.or_, repeats, np.zeros(self.batch.size, bool)))
                earlier.append(values)
        else:
            column = self.visit(node, live)
            if not isinstance(column, Lists):
                raise self._error("needs a list of numbers, such as `moves`")
            for i in range(column.sizes.max(initial=1)):
                yield _Member(lists.item(column, i), column.sizes > i)

    def _generate(
        self, loops: list[ast.comprehension], item: ast.expr, live: Flags, present: Flags
    ) -> Iterator[_Member]:
        if not loops:
            yield _Member(self.visit(item, live & present), present)
            return
        outer = self._bound
        for member in self._members(loops[0].iter, live & present):
            if (turns := self._turns + 1) > limits.LOOP_TURNS:
                raise self._error(f"goes round its loops more than {limits.LOOP_TURNS:,} times for one row")
            self._turns = turns
            self._bound = outer | {ast.unparse(loops[0].target): member.values}
            chosen = present & member.present
            for condition in loops[0].ifs:
                chosen = chosen & self.test(condition, live & chosen)
            for generated in self._generate(loops[1:], item, live, chosen):
                inner, self._bound = self._bound, outer  # the caller does not see this loop's name
                yield generated
                self._bound = inner
            self._bound = outer

    def _contains(self, members: Iterator[_Member] | list[_Member], values: Any) -> Flags:
        found = np.zeros(self.batch.size, bool)
        for member in members:
            found |= member.present & self._equal(values, member.values)
        return found

    def _equal_lists(self, left: ast.expr, right: ast.expr, live: Flags) -> Flags:
        """Compare two lists in each row. Beside a written set, such as {5, 2}, order and repeats do not matter."""
        if isinstance(left, Generator) or isinstance(right, Generator):
            raise self._error("compares a generated list; use `all(...)`")
        ours, theirs = list(self._members(left, live)), list(self._members(right, live))
        equal = np.ones(self.batch.size, bool)
        if isinstance(left, ast.Set) or isinstance(right, ast.Set):
            for some, others in ((ours, theirs), (theirs, ours)):
                for member in some:
                    equal &= ~member.present | self._contains(others, member.values)
            return equal
        equal &= sum(member.present for member in ours) == sum(member.present for member in theirs)
        for member, other in zip(ours, theirs):
            equal &= ~member.present | self._equal(member.values, other.values)
        return equal

    def _holds_vectors(self, node: ast.expr, sought: Lists, live: Flags) -> bool:
        """Return whether `in` can look for a list among the items of this one."""
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            return kind_of(sought) == "list" and not any(isinstance(item, ast.Set | ast.Constant) for item in node.elts)
        return not _is_written(node) and (kind_of(sought), kind_of(self.visit(node, live))) == ("list", "lists")

    def _compare(self, node: ast.Compare, live: Flags) -> Flags:
        result = np.ones(self.batch.size, bool)
        before = node.left
        left = None if _is_written(before) else self.visit(before, live)
        if _is_a_vector(before) and isinstance(node.ops[0], ast.In | ast.NotIn):
            left = self._item(before, live)
        for op, operand in zip(node.ops, node.comparators):
            if (left is None or isinstance(left, Lists)) and isinstance(op, ast.Eq | ast.NotEq):
                result &= self._equal_lists(before, operand, live & result) == isinstance(op, ast.Eq)
            elif left is None:
                raise self._error("compares a written list by other than `==` or `!=`; use `all(...)`")
            elif isinstance(op, ast.In | ast.NotIn):
                if isinstance(left, Lists) and not self._holds_vectors(operand, left, live & result):
                    raise self._error("looks for a list with `in`; write `moves == {2, 5} or moves == {1, 3}`")
                result &= self._contains(self._members(operand, live & result), left) == isinstance(op, ast.In)
                if operand is not node.comparators[-1]:
                    raise self._error("goes on comparing after `in`; join the parts with `and`")
            else:
                right = self.visit(operand, live & result)
                result &= self._order(_ORDER[type(op)], left, right)
                left = right
            before = operand
        return result

    def _index(self, node: ast.expr, live: Flags) -> Array:
        return self._machine(self.visit(node, live), live, whole=True)

    def _step(self, node: ast.expr | None, live: Flags) -> Array:
        step = constant(1, self.batch.size) if node is None else self._index(node, live)
        return self._checked((np.where(step == 0, 1, step), {"has a step of 0": step == 0}), live)

    def _subscript(self, node: ast.Subscript, live: Flags) -> Any:
        column = self.visit(node.value, live)
        if not isinstance(column, Lists):
            raise self._error("needs a list of numbers, such as `moves`")
        if isinstance(part := node.slice, ast.Slice):
            start, stop = (None if end is None else self._index(end, live) for end in (part.lower, part.upper))
            return lists.sliced(column, start, stop, self._step(part.step, live))
        index = self._index(part, live)
        index = np.where(index < 0, index + column.sizes, index)
        outside = (index < 0) | (index >= column.sizes)
        return self._checked((lists.item(column, index), {"has an index out of range": outside}), live)

    def _range(self, args: list[ast.expr], live: Flags) -> Iterator[_Member]:
        if not 0 < len(args) <= 3:
            raise self._error("gives `range` the wrong number of arguments")
        ends = [self._index(arg, live) for arg in args[:2]]
        start, stop = ends if len(ends) == 2 else (constant(0, self.batch.size), ends[0])
        step = self._step(args[2] if len(args) == 3 else None, live)
        self._apply(ast.Sub, start, stop, live)
        sizes = lists.range_sizes(start, stop, step) * (live & ~self.undecided)
        too_long = {f"has a range of more than {limits.RANGE_LENGTH:,} numbers": sizes > limits.RANGE_LENGTH}
        for i in range(self._checked((sizes, too_long), live).max(initial=1)):
            yield _Member(start + i * step, sizes > i)

    def _any(self, arg: ast.expr, wanted: bool, live: Flags) -> Flags:
        """Return whether some item has this truth. As in Python, a row looks no further than that item."""
        found = np.zeros(self.batch.size, bool)
        looking = live.copy()
        for member in self._members(arg, looking):
            found |= member.present & (truth(member.values) == wanted)
            looking &= ~found
        return found

    def _len(self, arg: ast.expr, live: Flags) -> Array:
        if _is_written(arg):
            return sum((member.present for member in self._members(arg, live)), np.zeros(self.batch.size, np.int64))
        values = self.visit(arg, live)
        return values.sizes if kind_of(values) == "lists" else self._numbers(values).sizes

    def _of_a_number(self, name: str, arg: ast.expr, live: Flags) -> Array:
        x = self._number(self.visit(arg, live))
        if name == "abs":
            return self._apply(ast.Mult, np.where(x < 0, -1, 1), x, live)
        function = arithmetic.rounded if name in ("floor", "ceil") else arithmetic.real
        return self._checked(function(name, x), live)

    def _call(self, node: ast.Call, live: Flags) -> Any:
        name = ast.unparse(node.func)
        args = node.args
        if not 0 < len(args) <= _ARGUMENTS.get(name, len(args)):
            raise self._error(f"gives `{name}` the wrong number of arguments")
        if name in _FOLDS:
            return self._fold(name, self._arguments(name, args, live), live)
        match name:
            case "any":
                return self._any(args[0], True, live)
            case "all":
                return ~self._any(args[0], False, live)
            case "len":
                return self._len(args[0], live)
            case "log" if len(args) == 2:
                x, base = (self._of_a_number(name, arg, live) for arg in args)
                return self._apply(ast.Div, x, base, live)
        return self._of_a_number(name, args[0], live)

    def _arguments(self, name: str, args: list[ast.expr], live: Flags) -> Iterator[_Member]:
        """Yield the numbers that a fold is given, singly or in lists."""
        for arg in args:
            if isinstance(arg, ast.Starred):
                yield from self._members(arg.value, live)
            elif _is_written(arg) or isinstance(values := self.visit(arg, live), Lists) or name == "sum":
                yield from self._members(arg, live)
            else:
                yield _Member(values, constant(True, self.batch.size))

    def _fold(self, name: str, members: Iterator[_Member], live: Flags) -> Array:
        operation, start = _FOLDS[name]
        result = constant(start or 0, self.batch.size)
        begun = np.full(self.batch.size, start is not None)
        for values, present in members:
            item = self._machine(values, live & present, whole=name in ("gcd", "lcm", "xor"))
            if name in ("min", "max") and item.dtype != result.dtype:
                better = arithmetic.compare(operator.lt if name == "min" else operator.gt, item, result)
                result = self._choose(present & (better | ~begun), item, result, live)
            else:
                folded = self._checked(operation(result, item), live & present)
                result = np.where(present, np.where(begun, folded, item), result)
            begun |= present
        return self._checked((result, {f"takes `{name}` of an empty list": ~begun}), live)
