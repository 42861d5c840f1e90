"""The `kernel` decorator: numba without the GIL, with a cache that cannot go stale."""

import fcntl
import hashlib
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event, runtime, serialize
from numba.core.compiler_lock import global_compiler_lock

from nimsweep.kernels import compiling, fingerprints, inlining

P = ParamSpec("P")
R = TypeVar("R")
_PATIENCE = 120  # seconds to wait for another process that is compiling the same kernel, as it may have been suspended

numba.config.DISABLE_JIT = False  # the kernels are made of vector instructions, and cannot run as Python


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba tells of each function that it compiles, and of the functions that this one calls."""

    def __init__(self) -> None:
        self._depth = 0

    def _go(self, step: int) -> None:
        was_compiling, self._depth = self._depth > 0, self._depth + step
        if was_compiling != (self._depth > 0):
            for listener in compiling.listeners:
                listener(self._depth > 0)

    def on_start(self, event: event.Event) -> None:
        self._go(1)

    def on_end(self, event: event.Event) -> None:
        self._go(-1)


event.register("numba:compile", _Announcer())


@cache
def _cache_folder() -> Path:
    name = f"numba-{numba.__version__}-{sys.implementation.cache_tag}"
    shared_tmp = Path(tempfile.gettempdir(), f"nimsweep-{os.getuid()}")
    for root in (compiling.cache_root(), shared_tmp):
        with suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if root != shared_tmp or root.lstat().st_uid == os.getuid():  # the cache holds code
                (root / name).mkdir(exist_ok=True)
                tempfile.TemporaryFile(dir=root / name).close()
                return root / name
    return Path(tempfile.mkdtemp(prefix="nimsweep-"))


def _lock(file: IO[bytes]) -> None:
    """Wait until no other process has this file. The system frees it when that one ends, even by a kill."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        time.sleep(0.02)


class _CacheFiles:
    """A file for each signature of a kernel, headed by its checksum. A damaged one is compiled again.

    numba's own files are numbered in an index, so two processes that save at once can file one signature under the
    other's name. These need no index, so they are right even on a disk without locks.
    """

    def __init__(self, function: Callable[..., Any], sources: str) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._sources = sources
        self._locks = ExitStack()

    def _path(self, key: object) -> Path:
        digest = hashlib.sha256(repr((self._sources, key)).encode()).hexdigest()
        return _cache_folder() / f"{self._name}.{digest[:24]}"

    def _read(self, key: object) -> Any:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            checksum, body = content[:32], content[32:]
            if checksum == hashlib.sha256(body).digest():
                saved_key, code = pickle.loads(body)
                return code if saved_key == key else None
        return None

    def load(self, key: object) -> Any:
        """Return the code, if need be when another process has compiled it. After None, others wait for this one."""
        if code := self._read(key):
            return code
        if compiling.is_refused():
            raise compiling.NotCompiled(self._name)
        with suppress(OSError):
            _lock(self._locks.enter_context(self._path(key).open("ab")))
        return self._read(key)

    def unlocking(self, load_or_compile: Callable[[Any], Any], signature: Any) -> Any:
        with global_compiler_lock, self._locks:
            return load_or_compile(signature)

    def save(self, key: object, code: object) -> None:
        body = serialize.dumps((key, code))
        with suppress(OSError):  # a full disk only costs the next process its compiling
            self._path(key).write_bytes(hashlib.sha256(body).digest() + body)


def _load_without_the_compiler(load: Callable[[Any, Any], Any], signature: Any, context: Any) -> Any:
    """numba would first import its whole compiler, a quarter of a short job. Cached code needs only the runtime."""
    context.refresh = partial(runtime.rtsys.initialize, context)
    try:
        return load(signature, context)
    finally:
        del context.refresh


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` on its first call, or load it from the cache.

    It may not return a named tuple. numba builds one by running Python code, and crashes if Ctrl-C is waiting there.
    """
    return _cached(function, fingerprints.of(function.__module__))


def entry(function: Callable[P, R], sources: str) -> Callable[P, R]:
    """As `kernel`, for a function that is made at run time from `sources`, and that only kernels call."""
    return _cached(function, sources, no_cpython_wrapper=True, _nrt=False)


def _cached(function: Callable[P, R], sources: str, **options: bool) -> Callable[P, R]:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder() / "by-numba" / sources[:16])
    try:
        njit = numba.njit(nogil=True, cache=True, error_model="numpy", no_cfunc_wrapper=True, **options)
        dispatcher: Any = njit(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    # Both changes reach into numba. Where it is built otherwise they are left out, and its own cache serves.
    numbas_cache: Any = getattr(dispatcher, "_cache", None)
    if hasattr(numbas_cache, "_cache_file"):
        numbas_cache._cache_file = files = _CacheFiles(function, sources)
        dispatcher.compile = partial(files.unlocking, dispatcher.compile)
    if hasattr(numbas_cache, "load_overload") and hasattr(runtime, "rtsys"):
        numbas_cache.load_overload = partial(_load_without_the_compiler, numbas_cache.load_overload)
    return cast(Callable[P, R], dispatcher)


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """As `helper`, but it stays a function of its own, so that a hot loop in it has the registers to itself."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": False, "_nrt": False}
    return cast(Callable[P, R], numba.njit(error_model="numpy", **options)(function))


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` into the kernels that call it.

    It counts no references. So it may not allocate, nor return an array to a kernel, even inside a record.
    """
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
    dispatcher: Any = numba.njit(error_model="numpy", pipeline_class=inlining.Compiler, **options)(function)
    if hasattr(dispatcher, "get_call_template"):
        dispatcher.get_call_template = partial(inlining.without_literals, dispatcher.get_call_template)
    return cast(Callable[P, R], dispatcher)
