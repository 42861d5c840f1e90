"""The `kernel` decorator: numba without the GIL, with a cache that cannot go stale."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

P = ParamSpec("P")
R = TypeVar("R")


@cache
def _cache_lock() -> tuple[Path, FileLock]:
    """Return the cache folder and its lock.

    numba misses a change in a callee's file, so the folder is named after all the kernel sources.
    """
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    name = hashlib.sha256(sources + numba.__version__.encode()).hexdigest()[:16]
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
    shared_tmp = Path(tempfile.gettempdir(), f"nimsweep-{os.getuid()}")
    for root in (Path(os.environ.get("NIMSWEEP_CACHE") or Path(home, "nimsweep")), shared_tmp):
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if root != shared_tmp or root.lstat().st_uid == os.getuid():  # the cache holds code
                (root / name).mkdir(exist_ok=True)
                (root / name / "lock").touch()
                return root / name, FileLock(root / name / "lock")
        except OSError:
            continue
    folder = Path(tempfile.mkdtemp(prefix="nimsweep-"))
    return folder, FileLock(folder / "lock")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` on its first call, or load it from the cache."""
    folder, lock = _cache_lock()
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(nogil=True, cache=True, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    compile_alone, load = dispatcher.compile, dispatcher._cache.load_overload

    def load_quickly(signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, a quarter of a short job. Cached code needs only the runtime.
        context.refresh = partial(rtsys.initialize, context)
        try:
            return load(signature, context)
        finally:
            del context.refresh

    def compile_in_turn(signature: Any) -> Any:
        # Two processes that save different signatures at once would file one under the other's name.
        with global_compiler_lock, lock:
            return compile_alone(signature)

    dispatcher.compile, dispatcher._cache.load_overload = compile_in_turn, load_quickly
    return cast(Callable[P, R], dispatcher)


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` into the kernels that call it. It may not allocate, so it counts no references."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(Callable[P, R], numba.njit(error_model="numpy", **options)(function))
