"""Write an expression as a paper would: `max_move == 2*a` is "largest move = 2a"."""

import ast
from collections.abc import Callable, Mapping
from typing import NamedTuple

# How tightly a phrase holds together. Within a tighter one it needs brackets.
_LOGIC, _COMPARISON, _MODULO, _SUM, _PRODUCT, _POWER, _ATOM = range(7)
_RELATIONS = {ast.Eq: "=", ast.NotEq: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"}
_RELATIONS |= {ast.In: "∈", ast.NotIn: "∉"}
_OPERATORS = {ast.Add: (" + ", _SUM), ast.Sub: (" − ", _SUM), ast.Mult: (" × ", _PRODUCT), ast.Div: ("/", _PRODUCT)}
_BRACKETS = {"abs": "|{}|", "floor": "⌊{}⌋", "ceil": "⌈{}⌉"}
_SEQUENCES = {ast.List: "[{}]", ast.Tuple: "({})", ast.Set: "{{{}}}"}
_PLACES = {"0": "first", "1": "second", "2": "third", "3": "fourth", "-1": "last"}


class _Phrase(NamedTuple):
    text: str
    tightness: int = _ATOM


class _NoWords(Exception):
    """The expression has a part that reads best as it was typed."""


class _Writer(NamedTuple):
    noun: Callable[[str], str]
    items: Mapping[str, str]

    def part(self, node: ast.expr, tightness: int = _LOGIC) -> str:
        phrase = self.phrase(node)
        return phrase.text if phrase.tightness >= tightness else f"({phrase.text})"

    def listed(self, nodes: list[ast.expr]) -> list[str]:
        return [self.part(node, _MODULO) for node in nodes]

    def phrase(self, node: ast.expr) -> _Phrase:
        match node:
            case ast.Name(name):
                return _Phrase(self.noun(name))
            case ast.Constant(str(text)):
                return _Phrase(f"“{text}”")
            case ast.Constant(value):
                return _Phrase(str(value).lower())
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return _Phrase(_SEQUENCES[type(node)].format(", ".join(self.listed(parts))))
            case ast.Subscript(ast.Name(name), place) if name in self.items and ast.unparse(place) in _PLACES:
                return _Phrase(f"{_PLACES[ast.unparse(place)]} {self.items[name]}")
            case ast.Call(ast.Name("len"), [ast.Name(name)]) if name in self.items:
                return _Phrase(f"number of {self.items[name]}s")
            case ast.Call(ast.Name(name), arguments):
                return _Phrase(_BRACKETS.get(name, name + "({})").format(", ".join(self.listed(arguments))))
            case ast.UnaryOp(ast.USub(), operand):
                return _Phrase(f"−{self.part(operand, _POWER)}", _SUM)
            case ast.UnaryOp(ast.Not(), operand):
                return _Phrase(f"not {self.part(operand, _ATOM)}", _COMPARISON)
            case ast.BoolOp(word, terms):
                joint = " and " if isinstance(word, ast.And) else " or "
                return _Phrase(joint.join(self.part(term, _COMPARISON) for term in terms), _LOGIC)
            case ast.BinOp():
                return self.arithmetic(node)
            case ast.Compare():
                return _Phrase(self.comparison(node), _COMPARISON)
        raise _NoWords

    def arithmetic(self, node: ast.BinOp) -> _Phrase:
        match node:
            case ast.BinOp(ast.Constant(int(factor)), ast.Mult(), ast.Name(name)) if len(self.noun(name)) == 1:
                return _Phrase(f"{factor}{self.noun(name)}", _PRODUCT)
            case ast.BinOp(base, ast.Pow(), exponent):
                power = self.part(exponent, _ATOM)
                return _Phrase(self.part(base, _ATOM) + {"2": "²", "3": "³"}.get(power, f"^{power}"), _POWER)
            case ast.BinOp(left, ast.FloorDiv(), right):
                return _Phrase(f"⌊{self.part(left, _PRODUCT)}/{self.part(right, _POWER)}⌋")
            case ast.BinOp(left, ast.Mod(), right):
                return _Phrase(f"{self.part(left, _POWER)} mod {self.part(right, _POWER)}", _MODULO)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                sign, tightness = _OPERATORS[type(operator)]
                return _Phrase(self.part(left, tightness) + sign + self.part(right, tightness + 1), tightness)
        raise _NoWords

    def comparison(self, node: ast.Compare) -> str:
        match node:
            case ast.Compare(
                ast.BinOp(number, ast.Mod(), divisor), [ast.Eq() | ast.NotEq() as test], [ast.Constant(0)]
            ):
                verb = "divides" if isinstance(test, ast.Eq) else "does not divide"
                return f"{self.part(divisor, _SUM)} {verb} {self.part(number, _SUM)}"
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.List(choices) | ast.Tuple(choices)]) if (
                choices
            ):
                return f"{self.part(left, _MODULO)} {_RELATIONS[type(test)]} {{{', '.join(self.listed(choices))}}}"
        first, *others = self.listed([node.left, *node.comparators])
        return first + "".join(f" {_RELATIONS[type(test)]} {other}" for test, other in zip(node.ops, others))


def in_words(tree: ast.expr, noun: Callable[[str], str], items: Mapping[str, str]) -> str | None:
    """Return the words, if there are any.

    `noun` says what a column is called, and `items` what the items of a list are, as in {"moves": "step"}.
    """
    try:
        return _Writer(noun, items).phrase(tree).text
    except _NoWords:
        return None
