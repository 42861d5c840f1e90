"""Name the code of a kernel after its sources. numba looks at one file only, and misses a change in a callee's."""

import ast
import hashlib
import os
import re
from functools import cache
from pathlib import Path

from nimsweep.kernels import SOURCES

_ROOT = Path(__file__).parents[2]
_PATHS = {".".join(path.relative_to(_ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in SOURCES}
_IMPORT = re.compile(rb"^ *(from nimsweep\.kernels\S* import (?:\([^)]*\)|.*))", re.MULTILINE)  # quicker than parsing


@cache
def _imports(module: str) -> set[str]:
    """Return the kernel modules from which this one imports."""
    found = set()
    for statement in ast.parse(b"\n".join(_IMPORT.findall(SOURCES[_PATHS[module]]))).body:
        assert isinstance(statement, ast.ImportFrom)
        for name in statement.names:
            submodule = f"{statement.module}.{name.name}"
            found.add(submodule if submodule in _PATHS else str(statement.module))
    return found


def dependencies(module: str) -> set[str]:
    """Return a kernel module, and all that it imports, directly or not."""
    found = {module}
    while further := set().union(*map(_imports, found)) - found:
        found |= further
    return found


@cache
def of(module: str) -> str:
    """Return a digest of a module and its dependencies, all of which must have been imported."""
    paths = [_PATHS[name] for name in sorted(dependencies(module))]
    if any(not path.exists() or path.read_bytes() != SOURCES[path] for path in paths):
        return os.urandom(32).hex()  # edited under this process, which may hold either text
    return hashlib.sha256(b"\0".join(SOURCES[path] for path in paths)).hexdigest()
