"""Translate whole functions: their statements, and their calls of each other."""

import ast
import inspect
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from nimsweep.engines.rules.translator import shapes, source, twins
from nimsweep.engines.rules.translator.calls import unknown_call
from nimsweep.engines.rules.translator.expressions import PLAIN_ARITHMETIC, expect, kind_of
from nimsweep.engines.rules.translator.names import Context, Names, Translated, Variable, Variables
from nimsweep.engines.rules.translator.shapes import ORDERED, Many, NoJoin, Nothing, Shape, width
from nimsweep.engines.rules.translator.source import Refusal, quoted
from nimsweep.engines.rules.translator.writer import Value, constant, text_of
from nimsweep.games import plugins

YIELDED = "yielded@"  # the variable that collects what a generator yields
RESULT = "result@"
ANY_ORDER = (*ORDERED, "set", "unknown")


@dataclass
class _Loop:
    reads: set[str]  # the variables that its head goes on reading
    breaks: list[Variables] = field(default_factory=list)
    continues: list[Variables] = field(default_factory=list)


def _has_yield(tree: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in source.own_nodes(tree))


class Function(Names):
    """One function of the rules, for arguments of given shapes."""

    yields_from: tuple[str, ...] = ORDERED

    def __init__(self, context: Context, function: FunctionType, tree: ast.FunctionDef, key: object) -> None:
        super().__init__(context, function, tree, key)
        self.tree = tree
        self.callee: type[Function] = Function  # translates what this one calls
        self._is_reached = True
        self._loops: list[_Loop] = []
        self._inner: dict[str, ast.FunctionDef] = {}
        self.result: Shape | None = None
        self._result_is_new = True

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        """Give a refusal the innermost line of the user's own code."""
        try:
            try:
                yield
            except NoJoin:
                why = f"{quoted(node)} mixes things of different kinds, such as numbers and tuples"
                raise Refusal(why, "give all positions one form") from None
        except Refusal as refusal:
            if not refusal.place and self.function.__module__ != twins.__name__:
                refusal.place = plugins.place(self.function.__code__.co_filename, node.lineno)
            raise

    def value(self, node: ast.expr) -> Value:
        with self.at(node):
            return self._value(node)

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(thing) if thing is None or isinstance(thing, int):
                return self.literal(thing, quoted(node))
            case ast.Name() | ast.Attribute() if self.is_outer(node):
                return self.literal(self.outer(node), quoted(node))
            case ast.Name(name) if name != self.self_name:
                return self.read(self.renamed.get(name, name))
            case ast.Attribute(owner, name) if self.is_self(owner):
                found = inspect.getattr_static(self.context.game, name, None)
                if type(found) is property and found.fget:
                    return self.helper(found.fget, [], {}, is_method=True)
                return self.attribute(name)
            case ast.Tuple(elements):
                return self.display(elements, "tuple")
            case ast.List(elements):
                return self.display(elements, "list")
            case ast.Set(elements):
                return self.display(elements, "set")
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return self.comprehension(node)
            case ast.UnaryOp():
                return self.unary(node)
            case ast.BinOp(left, op, right):
                return self.binary(op, self.value(left), self.value(right))
            case ast.BoolOp(op, parts):
                return self.short_circuit(op, parts, self.value)
            case ast.Compare(left, ops, rights):
                return self.comparison(self.value(left), ops, rights)
            case ast.IfExp(test, if_true, if_false):
                return self.either(self.condition(test), lambda: self.value(if_true), lambda: self.value(if_false))
            case ast.Subscript():
                return self.subscript(node)
            case ast.Call():
                return self._call(node)
        raise Refusal(f"{quoted(node)} does not compile", PLAIN_ARITHMETIC)

    def _method(self, node: ast.expr) -> object:
        """Return what `self.name` or `super().name` is in the class, or None for any other expression."""
        game = self.context.game
        match node:
            case ast.Attribute(owner, name) if self.is_self(owner):
                self.context.methods.add(name)
                return None if name in vars(game) else inspect.getattr_static(game, name, None)
            case ast.Attribute(ast.Call(called, [], []), name) if self.self_name and self.built_in(called) is super:
                bases: tuple[Any, ...] = type(game).__mro__
                later = bases[bases.index(self.outer(ast.Name("__class__"))) + 1 :]
                return next((vars(base)[name] for base in later if name in vars(base)), None)
        return None

    def _call(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Name) and node.func.id in self._inner and node.func.id not in self.renamed:
            return self._call_inner(self._inner[node.func.id], node)
        method = self._method(node.func)
        called: Any = method.__func__ if isinstance(method, staticmethod) else method or self.built_in(node.func)
        if called is None or not isinstance(called, Hashable):
            return self.call_method(node)
        is_cached = hasattr(called, "cache_info")
        function = getattr(called, "__wrapped__", None) if is_cached else called
        if not inspect.isfunction(function) or function in twins.FUNCTIONS:
            return self.call_built_in(called, node)
        if any(keyword.arg is None for keyword in node.keywords):
            raise unknown_call(node)
        arguments = list(map(self.value, node.args))
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        result = self.helper(function, arguments, keywords, is_method=called is method)
        if is_cached and not all(shapes.is_hashable(part.shape) for part in (result, *arguments, *keywords.values())):
            raise Refusal(f"{quoted(node)} keeps a list or a generator in a cache", "use tuples, or no cache")
        return result

    def _call_inner(self, tree: ast.FunctionDef, node: ast.Call) -> Value:
        """A function within a function is passed the outer variables that it reads."""
        names = [argument.arg for argument in tree.args.args]
        if node.keywords or len(node.args) != len(names):
            raise unknown_call(node)
        arguments = dict(zip(names, map(self.value, node.args)))
        for name in sorted((source.names_in(tree) & self.locals) - source.assigned_in(tree) - set(names)):
            arguments[name] = self.read(name)
        result = self._invoke(self.function, tree, arguments, None if self.self_name in names else self.self_name)
        if kind_of(result) in ("iterator", "unknown"):
            raise Refusal(f"the inner function `{tree.name}` is a generator", "make it a method")
        return result

    def twin(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return self.helper(function, list(arguments), {})

    def helper(
        self, function: Any, arguments: list[Value], keywords: Mapping[str, Value], is_method: bool = False
    ) -> Value:
        if not inspect.isfunction(function):
            raise Refusal(f"a {type(function).__name__} is called", "define it with `def`, with no decorator")
        tree = source.tree_of(function)
        if tree.args.vararg or tree.args.kwarg:
            raise Refusal(f"`{tree.name}` takes any number of arguments", "name each of them")
        try:
            bound = inspect.signature(function).bind(*[None] * is_method, *arguments, **keywords)
        except TypeError as error:
            raise Refusal(f"the call of `{tree.name}` does not fit: {error}", "give each argument by place") from None
        bound.apply_defaults()
        given = dict(bound.arguments)
        self_name = next(iter(given)) if is_method else None
        values = {
            name: value if isinstance(value, Value) else self.literal(value, f"the default of `{name}`")
            for name, value in given.items()
            if name != self_name
        }
        return self._invoke(function, tree, values, self_name)

    def _invoke(
        self, function: FunctionType, tree: ast.FunctionDef, arguments: dict[str, Value], self_name: str | None
    ) -> Value:
        parameters = {name: value.shape for name, value in arguments.items()}
        key = function, tree, tuple(parameters.items()), self.callee, self.is_traced
        known = self.context.functions
        if key not in known:
            known[key] = None
            callee = self.callee(self.context, function, tree, key)
            callee.self_name = self_name
            callee.is_traced = self.is_traced
            known[key] = callee.translate(parameters)
        if not (translated := known[key]) or sum(other is None for other in known.values()) > 20:
            raise Refusal(f"`{tree.name}` calls itself", "use a loop")
        names = tuple(self.name() for _ in range(width(translated.result)))
        words = ", ".join(["m", *(word for value in arguments.values() for word in value.words)])
        self.line(f"{''.join(f'{name}, ' for name in names)}_ = {translated.name}({words})")
        inside = shapes.within(translated.result)[1 if translated.is_new else 0 :]
        for value in arguments.values():
            if any(isinstance(shape, Many) for shape in inside) or kind_of(value) == "iterator":
                self.shared(value)  # the result may hold it, or be a generator that has yet to read it
        return Value(translated.result, names, translated.is_new)

    def translate(self, parameters: Mapping[str, Shape]) -> Translated:
        """Add this function to the program's text."""
        name = f"{self.tree.name}_as_{len(self.context.functions)}"  # a variable ends in two numbers
        self.locals |= parameters.keys()
        self.variables = {parameter: Variable(shape) for parameter, shape in parameters.items()}
        words = [word for parameter, shape in parameters.items() for word in self.storage(parameter, shape)]
        with self.at(self.tree):
            if _has_yield(self.tree):
                self.set(YIELDED, self.gathered([], "iterator"))
                self._block([*self.tree.body, ast.copy_location(ast.Return(), self.tree)])
            else:
                self._block(self.tree.body)
            if self.result is None:
                raise Refusal(f"`{self.tree.name}` never ends, or returns nothing", "give it an end and a result")
        if self._is_reached:
            self.line("raise Fault")  # Python would return None
        self.context.text += f"\n\n@function\ndef {name}({', '.join(['m', *words])}):\n{text_of(self.lines, '    ')}"
        return Translated(name, self.result, self._result_is_new)

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self._is_reached:
                with self.at(statement):
                    self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(ast.Name(), _, None):
                pass
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, value)
            case ast.Assign(targets, value):
                common = self.pinned(self.shared(self.value(value)))._replace(is_new=False)
                for target in targets:
                    self.bind(target, common)
            case ast.AugAssign(target, op, value):
                self._update(target, op, value)
            case ast.Expr(ast.Yield(ast.expr() as option)):
                self.add_to(YIELDED, self.shared(self.value(option)))
            case ast.Expr(ast.YieldFrom(options)):
                self._yield_from(options)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), arguments, [])) if name in self.locals:
                self._change(name, method, arguments)
            case ast.If(test, if_true, if_false):
                self._branch(self.condition(test), if_true, if_false)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                self._loop(node)
            case ast.Break() | ast.Continue():
                loop = self._loops[-1]
                (loop.breaks if isinstance(node, ast.Break) else loop.continues).append(dict(self.variables))
                self.leave(ast.unparse(node))
            case ast.Return(value):
                self.finish(value)
            case ast.Raise():
                self.leave("raise Fault")
            case ast.Assert(test):
                self.line(f"require({self.condition(test)} != 0)")
            case ast.FunctionDef(decorator_list=[]) if self._is_plain_definition(node):
                self._inner[node.name] = node
            case ast.For() | ast.While():
                raise Refusal("a loop has an `else`", "use a flag, or `any`")
            case _:
                raise Refusal(f"{quoted(node)} does not compile", "keep to assignments, `if`, `for` and `while`")

    def _is_plain_definition(self, node: ast.FunctionDef) -> bool:
        others = [statement for statement in self.tree.body if statement is not node]
        arguments = node.args
        special = arguments.defaults or arguments.kwonlyargs or arguments.posonlyargs or arguments.vararg
        is_redefined = node.name in (*source.assigned_in(ast.Module(others, [])), *self.variables)
        return node in self.tree.body and not special and not is_redefined

    def leave(self, line: str) -> None:
        self.line(line)
        self._is_reached = False

    def _assign(self, target: ast.expr, node: ast.expr) -> None:
        """In `a, b = [], []` each name owns its list."""
        targets, nodes = [target], [node]
        if isinstance(target, ast.Tuple) and isinstance(node, ast.Tuple) and len(target.elts) == len(node.elts):
            has_stars = any(isinstance(part, ast.Starred) for part in (*target.elts, *node.elts))
            targets, nodes = (targets, nodes) if has_stars else (target.elts, node.elts)
        values = []
        for part, expression in zip(targets, nodes):
            value = self.value(expression)
            values.append(self.pinned(value if isinstance(part, ast.Tuple | ast.List) else self.shared(value)))
        for part, value in zip(targets, values):
            self.bind(part, value)

    def growing(self, name: str) -> Any:
        if any(name in loop.reads for loop in self._loops):
            raise Refusal(f"`{name}` is changed while a loop goes through it", "loop over a copy")
        return super().growing(name)

    def _extend(self, name: str, node: ast.expr, kinds: tuple[str, ...] = ORDERED) -> None:
        def add(item: Value) -> None:
            if kind_of(self.read(name)) == "set" and not shapes.is_hashable(item.shape):
                raise Refusal("a list is put into a set", "make it a tuple")
            self.add_to(name, item)

        self.growing(name)
        if name not in self._reads(node):
            self.each(node, add, kinds)
            return
        length, fetch = self.items_of(expect(self.value(node), shapes.INDEXED, "added to a list that it reads"))
        if fetch:
            with self.counting(length) as index:
                add(fetch(index))

    def _reads(self, node: ast.expr) -> set[str]:
        names = source.names_in(node)
        return names.union(*(source.names_in(self._inner[name]) for name in names & self._inner.keys()))

    def _yield_from(self, node: ast.expr) -> None:
        self._extend(YIELDED, node, self.yields_from)

    def _update(self, target: ast.expr, op: ast.operator, node: ast.expr) -> None:
        old = self.value(target)
        if kind_of(old) in (None, "tuple"):
            self.bind(target, self.binary(op, old, self.value(node)))
        elif isinstance(target, ast.Name) and isinstance(op, ast.Add) and kind_of(old) == "list":
            self._extend(target.id, node)
        elif isinstance(target, ast.Name) and isinstance(op, ast.BitOr) and kind_of(old) == "set":
            self._extend(target.id, node, ("set", "constants"))
        else:
            raise Refusal(f"{quoted(target)} is changed in place", "give the result a new name")

    def _change(self, name: str, method: str, arguments: list[ast.expr]) -> None:
        """Translate a call such as `options.append(x)`."""
        kind = kind_of(self.read(name))
        match kind, method, arguments:
            case ("list", "append", [item]) | ("set", "add", [item]):
                self.add_to(name, self.item(item, kind or "list"))
            case "list", "extend", [items]:
                self._extend(name, items)
            case "set", "update", [items]:
                self._extend(name, items, ANY_ORDER)
            case "list", _, _ if method in twins.LIST_CHANGES:
                changed = self.twin(twins.LIST_CHANGES[method], self.read(name), *map(self.value, arguments))
                self.growing(name)
                self.set(name, changed)
            case _:
                raise Refusal(f"`{name}.{method}` does not compile", "use `append`, `extend`, or a comprehension")

    def _branch(self, test: str, if_true: list[ast.stmt], if_false: list[ast.stmt]) -> None:
        if (known := constant(test)) is not None:
            self._block(if_true if known else if_false)
            return
        before, paths = self.variables, []
        for header, statements in ((f"if {test}", if_true), ("else", if_false)):
            self.variables, self._is_reached = dict(before), True
            with self.under(header):
                self._block(statements)
            if self._is_reached:
                paths.append(self.variables)
        self.variables, self._is_reached = self.merged(paths), bool(paths)

    def _head_of_for(self, node: ast.For) -> tuple[str, Callable[[], None], set[str]] | None:
        """Return the header of the loop, what begins each turn, and the lists that may not change meanwhile."""
        lazy = [inner for inner in ast.walk(node.iter) if isinstance(inner, ast.GeneratorExp)]
        own = {name for inner in lazy for clause in inner.generators[:1] for name in source.names_in(clause.target)}
        if any(
            (self._reads(generator) - (own if len(lazy) == 1 else set())) & source.assigned_in(node)
            for generator in lazy
        ):
            raise Refusal("this loop changes what its generator reads", "loop over a list")
        length, fetch = self.items(node.iter)
        if not fetch:
            return None
        index = self.name()
        reads = set().union(*map(self._reads, lazy), _looped_over(node.iter))
        return f"for {index} in range({length})", lambda: self.bind(node.target, fetch(index)), reads

    def _loop(self, node: ast.For | ast.While) -> None:
        """Translate the body until the variables at its end are as those at its head."""
        if isinstance(node, ast.For):
            if not (head := self._head_of_for(node)):
                return
            header, begin, reads = head
        else:
            turns, header, reads = self.let("0"), "while True", set()
            stop = ast.If(node.test, [], [ast.copy_location(ast.Break(), node)])

            def begin() -> None:
                self.line(f"{turns} = next_turn({turns})")
                self._block([ast.copy_location(stop, node)])

        at_head = self.variables
        while True:
            self.variables, self._is_reached = dict(at_head), True
            self._loops.append(loop := _Loop(reads))
            with self.writing_to([]) as body:
                begin()
                self._block(node.body)
            self._loops.pop()
            again = self.merged([at_head, *loop.continues, *([self.variables] if self._is_reached else [])])
            if again == at_head:
                break
            at_head = again
        self.lines += [f"{header}:", body]
        exits = [*loop.breaks, at_head] if isinstance(node, ast.For) else loop.breaks
        self.variables, self._is_reached = self.merged(exits), bool(exits)

    def finish(self, node: ast.expr | None) -> None:
        if YIELDED in self.variables:
            if node:
                self.value(node)  # Python computes it, and drops it
            value = self.read(YIELDED)
        else:
            value = self.returned(node) if node else Value(Nothing(), ())
            variable = self.variables.get(value.variable or "")
            value = value._replace(is_new=value.is_new or bool(variable and variable.owns))
        self.result = self.result or self.widest(RESULT, value.shape)
        self.widen(RESULT, self.result, value.shape)
        self._result_is_new &= value.is_new and kind_of(value) not in ("iterator", "unknown")
        self.leave(f"return {''.join(f'{word}, ' for word in self.converted(value, self.result).words)}0")

    def returned(self, node: ast.expr) -> Value:
        return self.value(node)


def _looped_over(node: ast.expr) -> set[str]:
    """Return the names whose items a loop fetches one by one, as in `for i, x in enumerate(xs)`."""
    if isinstance(node, ast.Call) and ast.unparse(node.func) not in ("range", "len", "list", "tuple", "sorted"):
        return set().union(*map(_looped_over, node.args))
    if isinstance(node, ast.Name):
        return {node.id}
    return set()
