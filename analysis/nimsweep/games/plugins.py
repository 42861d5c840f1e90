"""Load the games of a Python file. This runs the file."""

import hashlib
import inspect
import re
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple

from nimsweep.games.kinds import KINDS, is_game
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, limits, shipped, text

Files = Iterable[str | Path] | str | Path  # each a path, or the name of a shipped plug-in

SOURCE = "__plugin_source__"  # the global of a plug-in that holds its text, as it was run
MODULE_PREFIX = "nimsweep_plugin_"
_COPY_SUFFIX = re.compile(r"-[0-9a-f]{12}(?=\.py$)")


class Plugin(NamedTuple):
    path: Path
    source: str
    copy: str  # its name in the results folder
    games: list[type[Ruleset]]


def place(file: str, line: int | None) -> str:
    """Name a line of a plug-in as its author knows it, even if a copy is running."""
    if _COPY_SUFFIX.search(file):
        file = _COPY_SUFFIX.sub("", Path(file).name)
    return f"{file}:{line}" if line else file


def _code(game: type[Ruleset], method: str) -> CodeType | None:
    return getattr(inspect.unwrap(getattr(game, method)), "__code__", None)


def file_of(game: type[Ruleset]) -> str:
    code = _code(game, "options")
    return code.co_filename if code else game.__name__


def definition(game: type[Ruleset], method: str = "options") -> str:
    """Name the file and line of a method."""
    code = _code(game, method)
    return place(code.co_filename, code.co_firstlineno) if code else game.__name__


def fault_line(error: BaseException, file: str) -> str:
    """Describe an exception by the last line of this file that led to it."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"{place(file, error.lineno)}: {type(error).__name__}: {error.msg}"
    return f"{place(file, lines[-1] if lines else None)}: {type(error).__name__}: {' '.join(str(error).split())}"


def load(path: Path) -> Plugin:
    source = text.decode(text.read_bytes(path, limits.STUDY_BYTES), path)
    file_hash = hashlib.sha256(source.encode()).hexdigest()[:12]
    module = ModuleType(MODULE_PREFIX + file_hash)
    module.__file__ = str(path)
    setattr(module, SOURCE, source)
    # Dataclasses look the module up while it runs. Without it afterwards, joblib sends the classes by value.
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(fault_line(error, str(path))) from error
    finally:
        del sys.modules[module.__name__]
    classes = dict.fromkeys(filter(inspect.isclass, vars(module).values()))
    games: list[type[Ruleset]] = [
        game
        for game in classes
        if is_game(game) and game.__module__ == module.__name__ and not inspect.isabstract(game)
    ]
    if not games:
        bases = " or ".join(f"nimsweep.{base.__name__}" for base in KINDS)
        raise InputError(f"{path} has no subclass of {bases} with a method `options`")
    for game in games:
        game.__plugin_hash__ = file_hash
    stem = re.sub(r"[^\w.-]", "_", Path(_COPY_SUFFIX.sub("", path.name)).stem)
    return Plugin(path, source, f"inputs/{stem}-{file_hash}.py", games)


def load_all(files: Files, folder: Path = Path()) -> list[Plugin]:
    """Load each file that is in `folder`, and otherwise the shipped plug-in of its name."""
    loaded = []
    for name in [files] if isinstance(files, str | Path) else files:
        path = folder / Path(name).expanduser()
        loaded.append(load(path if path.is_file() else shipped.plugins().get(str(name), path)))
    return loaded
