"""One small language for filters, columns, checks and figures: Python's syntax and meaning, never run as code."""

import ast
from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from typing import Any

import numpy as np
from pydantic_core import core_schema

from nimsweep.batch import Array, Batch, Flags, Kind
from nimsweep.expressions.interpreter import Interpreter, kind_of
from nimsweep.expressions.misreadings import Spelling, misreadings_in
from nimsweep.expressions.syntax import free_names, parse
from nimsweep.expressions.words import in_words
from nimsweep.inputs import InputError, excerpt


class Expression:
    """A parsed expression.

    >>> batch = Batch.of([{"a": 7}, {"a": None}, {"a": 0}], {"a": "int"})
    >>> values, undecided = Expression("14 // a if a else -1").evaluate(batch)
    >>> values[~undecided].tolist(), undecided.tolist()
    ([2, -1], [False, True, False])
    """

    def __init__(self, text: object) -> None:
        if isinstance(text, list | dict):
            raise InputError(f"expected one expression, not {excerpt(text)}")
        self.text = " ".join(line.strip() for line in str(text).strip().splitlines())
        self._tree = parse(self.text)
        self.names = free_names(self._tree)

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def evaluate(self, batch: Batch, among: Flags | None = None) -> tuple[Any, Flags]:
        """Return the value in each row, and the rows that read a null, where it means nothing.

        Nor does it mean anything outside `among`, where it cannot fail.
        """
        interpreter = Interpreter(self.text, batch)
        with np.errstate(all="ignore"):
            values = interpreter.visit(self._tree, np.ones(batch.size, bool) if among is None else among)
        return values, interpreter.undecided

    def test(self, batch: Batch, among: Flags | None = None) -> tuple[Flags, Flags]:
        """Return the rows where the expression is true, and those where it is undecided."""
        interpreter = Interpreter(self.text, batch)
        live = np.ones(batch.size, bool) if among is None else among
        with np.errstate(all="ignore"):
            holds = interpreter.test(self._tree, live)
        return holds & live & ~interpreter.undecided, interpreter.undecided

    def matching(self, batch: Batch) -> Array:
        return np.flatnonzero(self.test(batch)[0])

    def guard(self, names: Iterable[str]) -> "Expression":
        """Return the leading terms of an `and` that read only these names. They hold wherever the whole does."""
        tree = self._tree
        terms = tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]
        leading = takewhile(lambda term: free_names(term) <= set(names), terms)
        return Expression(" and ".join(f"({ast.unparse(term)})" for term in leading) or "True")

    def in_words(self, noun: Callable[[str], str] = str, items: Mapping[str, str] = {}) -> str:
        """Return the expression as a paper would write it, or else as it was typed.

        >>> Expression("(a + moves[0]) % 2 == 0 and a**2 <= 2*b").in_words(items={"moves": "step"})
        '2 divides a + first step and a² ≤ 2b'
        """
        return in_words(self._tree, noun, items) or self.text

    def kind(self, schema: Mapping[str, Kind]) -> Kind:
        """Check names and types against the columns, and return the kind of the result."""
        return kind_of(self.evaluate(Batch.of([], schema))[0])

    def doubts(self, schema: Mapping[str, Kind], spellings: Mapping[str, Spelling], is_condition: bool) -> list[str]:
        """Say where the expression probably does not mean what its author thinks."""
        return misreadings_in(self._tree, schema, spellings, is_condition)

    @classmethod
    def __get_pydantic_core_schema__(cls, *args: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls, serialization=core_schema.plain_serializer_function_ser_schema(lambda self: self.text)
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, *args: Any) -> dict[str, Any]:
        return {"type": ["string", "number", "boolean"]}
