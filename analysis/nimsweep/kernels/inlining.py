"""Spare numba the work on a helper that only a function with a life of its own needs.

That is two thirds of the time of compiling. The savings reach into numba, and have no effect where it lacks a method.
"""

from collections.abc import Callable
from typing import Any

from numba.core import codegen, compiler
from numba.core.types.misc import unliteral


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A helper is only ever copied into its callers, so it needs no machine code of its own."""

    _final_module: Any

    def _optimize_final_module(self) -> None:
        """Left to the kernel, which optimises all that it has copied."""

    def _finalize_final_module(self) -> None:
        for_callers, self._final_module = self._final_module, self._final_module.clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()
        self._final_module = for_callers


class Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


def without_literals(call_template: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
    """numba would compile a helper for each constant that it is given, and for the 0 with which a counter starts."""
    return call_template(tuple(map(unliteral, arguments)), keywords)
