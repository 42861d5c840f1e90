"""Find the parts of an expression that are valid, but probably do not say what their author meant."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from nimsweep.batch import Batch, Flags, Kind
from nimsweep.expressions.interpreter import Interpreter, kind_of
from nimsweep.expressions.syntax import Generator
from nimsweep.inputs import InputError, excerpt

Spelling = Callable[[str], str]  # returns a text as its column has it, or raises `InputError` if it cannot be there


class _Kinds(Interpreter):
    """Evaluates an expression on no rows, and notes the kind of each part."""

    def __init__(self, tree: ast.expr, schema: Mapping[str, Kind]) -> None:
        super().__init__(ast.unparse(tree), Batch.of([], schema))
        self.of: dict[ast.expr, Kind] = {}
        with np.errstate(all="ignore"):
            self.visit(tree, np.zeros(0, bool))

    def visit(self, node: ast.expr, live: Flags) -> Any:
        values = super().visit(node, live)
        self.of[node] = kind_of(values)
        return values


def _tested_by(node: ast.AST) -> list[ast.expr]:
    """Return the parts that this one takes as true or false, wherever it stands itself."""
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=ast.BinOp(op=ast.Mod())):  # the idiom for "is a multiple of"
            return []
        case ast.UnaryOp(op=ast.Not()):
            return [node.operand]
        case ast.IfExp(test=ast.BinOp(op=ast.Mod(), right=ast.Constant(value=2))):  # and that for "if odd"
            return []
        case ast.IfExp():
            return [node.test]
        case ast.comprehension():
            return node.ifs
        case ast.Call(func=ast.Name(id="all" | "any"), args=[items]):
            if isinstance(items, Generator):
                return [items.elt]
            return items.elts if isinstance(items, ast.List | ast.Tuple | ast.Set) else []
    return []


def _bare_values(condition: ast.expr, kinds: _Kinds) -> Iterator[ast.expr]:
    """Yield the numbers and texts that a condition takes as true or false. A list may stand for "not empty"."""
    match condition:
        case ast.BoolOp(values=parts):
            pass
        case ast.IfExp():
            parts = [condition.body, condition.orelse]
        case ast.BinOp(x, ast.BitAnd() | ast.BitOr(), y) if "bool" in (kinds.of.get(x), kinds.of.get(y)):
            parts = [x, y]
        case ast.Constant(value=0 | 1) | ast.BinOp(op=ast.BitAnd(), right=ast.Constant() | ast.BinOp(op=ast.LShift())):
            parts = []  # a flag written as a number, or the test of a bit
        case _:
            parts = []
            if kinds.of.get(condition) in ("int", "float", "count", "text"):
                yield condition
    for part in parts:
        yield from _bare_values(part, kinds)


def _explain(value: ast.expr, kind: Kind) -> str:
    written = ast.unparse(value)
    if kind == "text":
        return f"`{written}` is text, and counts as true unless it is empty; compare it with `==` or `in`"
    match value:
        case ast.BinOp(divisor, ast.BitOr(), multiple):
            divides = ast.unparse(ast.BinOp(multiple, ast.Mod(), divisor))
            return f'`{written}` is a bitwise or, true unless both sides are 0; for "divides" write `{divides} == 0`'
        case ast.BinOp(op=ast.Mod()):
            hint = f'for "divides" write `{written} == 0`, and else `!= 0`'
            return f"`{written}` is a remainder, and counts as true unless it is 0; {hint}"
    hint = 'compare it, as with `!= 0`; "a divides b" is `b % a == 0`'
    return f"`{written}` is a number, and counts as true unless it is 0; {hint}"


def _misspelled(comparison: ast.Compare, spellings: Mapping[str, Spelling]) -> Iterator[str]:
    sides = [comparison.left, *comparison.comparators]
    items = [item for side in sides for item in getattr(side, "elts", [side])]
    columns = [item.id for item in items if isinstance(item, ast.Name) and item.id in spellings]
    texts = [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
    for text in texts if columns else ():
        try:
            spelled = spellings[columns[0]](text)
        except InputError as error:
            yield f"`{columns[0]}` is never {excerpt(text)}: {error}"
        else:
            if spelled != text:
                yield f"`{columns[0]}` is never {excerpt(text)}, as it is compared as text; write {excerpt(spelled)}"


def misreadings_in(
    tree: ast.expr, schema: Mapping[str, Kind], spellings: Mapping[str, Spelling], is_condition: bool
) -> list[str]:
    """Say what is doubtful, and what to write. The expression must be valid for these columns."""
    kinds = _Kinds(tree, schema)
    conditions = [tree] if is_condition else []
    conditions += [part for node in ast.walk(tree) for part in _tested_by(node)]
    found = [_explain(value, kinds.of[value]) for condition in conditions for value in _bare_values(condition, kinds)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            found += _misspelled(node, spellings)
    return list(dict.fromkeys(found))
