"""Compile a translated program, or take it from the cache."""

import hashlib
from functools import cache
from typing import Any

from nimsweep.kernels import fingerprints, jit
from nimsweep.kernels.rules import runtime

_loaded: dict[str, Any] = {}  # by their text; the machine code lives as long as these do


def is_loaded(text: str) -> bool:
    return text in _loaded


@cache
def address_of(text: str) -> int:
    """Return the address of a program's function `rules`. The cache knows it by its text, and not by its game."""
    digest = hashlib.sha256((fingerprints.of(runtime.__name__) + text).encode()).hexdigest()
    names: dict[str, Any] = {name: getattr(runtime, name) for name in runtime.__all__} | {"__name__": __name__}
    # numba caches only a function whose file exists, so the program borrows this file's name.
    exec(compile(text, __file__, "exec"), names)
    names["rules"].__qualname__ = f"rules_{digest[:20]}"
    rules: Any = jit.entry(names["rules"], digest)
    rules.compile(runtime.RESULT(*runtime.ARGUMENTS))
    (result,) = rules.overloads.values()
    _loaded[text] = rules
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
