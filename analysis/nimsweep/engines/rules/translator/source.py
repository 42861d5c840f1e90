"""Find the syntax tree of a function, and say why a line cannot be compiled."""

import __future__

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

from nimsweep.games import plugins
from nimsweep.inputs import shortened


class Refusal(Exception):
    """Rules that are outside the subset. The translator adds the file and the line where it stood."""

    def __init__(self, why: str, hint: str) -> None:
        super().__init__(why, hint)
        self.why = why
        self.hint = hint
        self.place = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.why}; {self.hint}"


def quoted(node: ast.AST) -> str:
    return f"`{shortened(ast.unparse(node).splitlines()[0].removesuffix(':'))}`"


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


@lru_cache(16)
def _parsed(text: str, flags: int) -> tuple[ast.Module, set[CodeType]]:
    """Return the tree of a file, and its functions as they are compiled whole, or a statement at a time in a cell."""
    codes: set[CodeType] = set()
    with warnings.catch_warnings(action="ignore"):  # they were given when the file was run
        try:
            module = ast.parse(text)
            for part in (module, *(ast.Module([statement], []) for statement in module.body)):
                codes.update(_codes_in(compile(part, "", "exec", flags, dont_inherit=True)))
        except (SyntaxError, ValueError):
            return ast.Module([], []), set()
    return module, codes


def _file_of(function: FunctionType) -> tuple[ast.Module, set[CodeType]]:
    code = function.__code__
    text = function.__globals__.get(plugins.SOURCE)
    if text is None:
        linecache.checkcache(code.co_filename)
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    return _parsed(text, code.co_flags & __future__.annotations.compiler_flag)


def tree_of(function: FunctionType) -> ast.FunctionDef:
    """Return the definition of a function, if its file or its notebook cell still has the text that was run."""
    code = function.__code__
    module, codes = _file_of(function)
    for node in ast.walk(module) if code in codes else ():
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if first_line == code.co_firstlineno:
                return node
    raise Refusal(f"the text of `{code.co_name}` cannot be found as it was run", "define it with `def`, in a file")


@lru_cache(16)
def _declared_outer(module: ast.Module) -> set[str]:
    return {name for node in ast.walk(module) if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}


def is_rebound(name: str, function: FunctionType) -> bool:
    """Return whether some function of the same file may assign to this outer name."""
    return name in _declared_outer(_file_of(function)[0])


def names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of a function, less the insides of functions and comprehensions, which have their own names."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda | ast.ListComp | ast.SetComp | ast.GeneratorExp):
            yield from own_nodes(child)


def assigned_in(node: ast.AST) -> set[str]:
    nodes = list(own_nodes(node))
    names = {inner.id for inner in nodes if isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Load)}
    return names | {inner.name for inner in nodes if isinstance(inner, ast.FunctionDef)}
