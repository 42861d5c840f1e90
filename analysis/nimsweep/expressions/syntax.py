"""Parse an expression, and refuse whatever of Python is not in the language."""

import ast
import re
import warnings

from nimsweep.inputs import InputError, excerpt, limits, suggest

FUNCTIONS = ("abs", "gcd", "lcm", "len", "max", "min", "sum")
CONSTANTS = {"true": True, "false": False}
_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Load, ast.List, ast.Tuple, ast.Set, ast.Subscript, ast.Call, ast.Starred),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)
_RESPELLINGS = (
    (r"\^", "**"),
    (r"(?<![\w.])(\d+)(?![eE][+-]?\d)([A-Za-z(])", r"\1*\2"),
    (r"\)\s*\(", ")*("),
    (r"(?<![=!<>])=(?!=)", "=="),
    (r"\s*&&?\s*", " and "),
    (r"\s*\|\|?\s*", " or "),
    (r"\bmod\b", "%"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("[−–]", "-"),
    ("[×·]", "*"),
    ("²", "**2"),
)


def _refuse(text: str, cause: str) -> InputError:
    mended = text
    for pattern, replacement in _RESPELLINGS:
        mended = re.sub(pattern, replacement, mended)
    return InputError(f"{excerpt(text)} {cause}" + (f"; write {excerpt(mended)}" if mended != text else ""))


def parse(text: str) -> ast.expr:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise InputError(f"the expression is longer than {limits.EXPRESSION_LENGTH:,} characters; use `let`")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise _refuse(text, "is not an expression") from None
    pending: list[tuple[ast.AST, int]] = [(tree, 1)]
    while pending:
        node, depth = pending.pop()
        if depth > limits.EXPRESSION_DEPTH:
            raise InputError(f"the expression is more than {limits.EXPRESSION_DEPTH} levels deep; use `let`")
        if not isinstance(node, _ALLOWED) or (
            isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str)
        ):
            raise _refuse(text, "uses syntax that expressions do not have")
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func)
            if not name.isidentifier():
                raise _refuse(text, "calls what is not a function")
            if name not in FUNCTIONS:
                raise InputError(f"unknown function {excerpt(name)}; {suggest(name, FUNCTIONS)}")
        pending += [(child, depth + 1) for child in ast.iter_child_nodes(node)]
    return tree


def free_names(tree: ast.expr) -> set[str]:
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and n not in called} - set(CONSTANTS)
