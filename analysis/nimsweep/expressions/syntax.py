"""Parse an expression, and refuse whatever of Python is not in the language."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator

from nimsweep.inputs import InputError, excerpt, limits, suggest

FUNCTIONS = (
    *("abs", "all", "any", "ceil", "floor", "gcd", "lcm", "len"),
    *("log", "log2", "max", "min", "range", "sqrt", "sum", "xor"),
)
CONSTANTS = {"true": True, "false": False}
Generator = ast.GeneratorExp | ast.ListComp
_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Load, ast.List, ast.Tuple, ast.Set, ast.Subscript, ast.Slice, ast.Call, ast.Starred),
    *(ast.GeneratorExp, ast.ListComp, ast.comprehension, ast.Store),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.BitAnd, ast.BitOr, ast.LShift, ast.RShift),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)

# A hint must never change the claim. So text is respelled only where it has one reading, and other signs are explained.
_RESPELLINGS = (
    (r"(?<![\w./%^])(?<![/%^] )(?<!\*\*)(?<!\*\* )(\d+)(?![eE][+-]?\d)([A-Za-z(])", r"\1*\2"),
    (r"(?<![=!<>])=(?!=)", "=="),
    (r"\s*&&\s*", " and "),
    (r"\s*\|\|\s*", " or "),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("[−–]", "-"),
    (r"×|(?<!\d)·|·(?!\d)", "*"),
    ("²", "**2"),
)
_EXPLANATIONS = (
    (r"\^", "`^` has two readings: write `a ** b` for a power, or `xor(a, b)` for a nim-sum"),
    (r"⊕|\bxor\s+[\w(]", "write `xor(a, b)` for a nim-sum"),
    (r"\bmod\b|≡", "write `a % m` for a remainder, and `(a - b) % m == 0` for a congruence"),
    (r"\)\s*\(", "write `*` between the factors of a product"),
)
_OTHER_NAMES = {"nim_sum": "xor", "nimsum": "xor", "nim_add": "xor", "ln": "log", "ceiling": "ceil", "length": "len"}


class _Refused(Exception):
    """The text is not in the language, perhaps because of the way it is spelled."""


def _hint(text: str) -> str:
    for pattern, explanation in _EXPLANATIONS:
        if re.search(pattern, text):
            return f"; {explanation}"
    mended = text
    for pattern, replacement in _RESPELLINGS:
        mended = re.sub(pattern, replacement, mended)
    try:
        _parse(mended)
    except (_Refused, InputError):
        return ""
    return f"; write {excerpt(mended)}"


def _check_call(name: str) -> None:
    if not name.isidentifier():
        raise _Refused("calls what is not a function")
    if name not in FUNCTIONS:
        known = _OTHER_NAMES.get(name.lower(), name.lower())
        hint = f"it is called `{known}`" if known in FUNCTIONS else f"the functions are {', '.join(FUNCTIONS)}"
        raise InputError(f"unknown function {excerpt(name)}; {hint}")


def _check_chain(node: ast.Compare, text: str) -> None:
    """Refuse `&` or `|` between two comparisons.

    Python reads `a > 1 & b > 2` as `a > (1 & b) > 2`, which whoever knows R or numpy does not mean.
    """
    source = text.encode()
    for middle in node.comparators[:-1]:
        on_bits = isinstance(middle, ast.BinOp) and isinstance(middle.op, ast.BitAnd | ast.BitOr)
        if on_bits and not source[: middle.col_offset].rstrip().endswith(b"("):
            hint = "join conditions with `and` or `or`, or put the operation on bits in brackets"
            raise InputError(f"{excerpt(text)} has `&` or `|` between two comparisons; {hint}")


def _parse(text: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise _Refused("is not an expression") from None
    pending: list[tuple[ast.AST, int]] = [(tree, 1)]
    while pending:
        node, depth = pending.pop()
        if depth > limits.EXPRESSION_DEPTH:
            raise InputError(f"the expression is more than {limits.EXPRESSION_DEPTH} levels deep; use `let`")
        if not isinstance(node, _ALLOWED) or (
            isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str)
        ):
            raise _Refused("uses syntax that expressions do not have")
        if isinstance(node, ast.comprehension) and (node.is_async or not isinstance(node.target, ast.Name)):
            raise _Refused("needs one name after `for`")
        if isinstance(node, ast.Call):
            _check_call(ast.unparse(node.func))
        if isinstance(node, ast.Compare):
            _check_chain(node, text)
        pending += [(child, depth + 1) for child in ast.iter_child_nodes(node)]
    return tree


def parse(text: str) -> ast.expr:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise InputError(f"the expression is longer than {limits.EXPRESSION_LENGTH:,} characters; use `let`")
    try:
        return _parse(text)
    except _Refused as cause:
        raise InputError(f"{excerpt(text)} {cause}{_hint(text)}") from None


def _is_slip(name: str, column: str) -> bool:
    """Return whether a name is a column's, mistyped.

    `perod` is a slip for `period`. But `min_move` and `n_count` mean other things than `max_move` and `p_count`.
    """
    name, column = name.lower(), column.lower()
    changed = Counter(name) - Counter(column), Counter(column) - Counter(name)
    letters = "".join("".join(letters.elements()) for letters in changed)
    if name[0] != column[0] or len(name) < 4 or any(map(str.isdigit, letters)):
        return name == column
    return all(letters.total() <= 1 for letters in changed)


def unknown_name(name: str, columns: Collection[str]) -> InputError:
    if slips := [column for column in columns if _is_slip(name, column)]:
        return InputError(f"unknown name {excerpt(name)}; {suggest(name, slips)}")
    hint = f"choose from {', '.join(columns)}"
    side, _, column = name.partition("_")
    if column in columns and len(side) > 3 and side != "outcome":
        hint += f", or add it with `compare: {{{side}: ...}}`"
    return InputError(f"unknown name {excerpt(name)}; {hint}")


def _names(node: ast.AST, bound: frozenset[str]) -> Iterator[str]:
    if isinstance(node, ast.Name) and node.id not in bound:
        yield node.id
    elif isinstance(node, Generator):
        for loop in node.generators:
            yield from _names(loop.iter, bound)
            bound |= {ast.unparse(loop.target)}
            for condition in loop.ifs:
                yield from _names(condition, bound)
        yield from _names(node.elt, bound)
    else:
        for child in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
            yield from _names(child, bound)


def free_names(tree: ast.expr) -> set[str]:
    """Return the columns that an expression reads."""
    return set(_names(tree, frozenset(CONSTANTS)))
