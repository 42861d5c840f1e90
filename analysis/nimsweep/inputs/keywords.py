"""A misspelt keyword in a call from Python."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from nimsweep.inputs import InputError, suggest

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class UnknownKeyword(InputError, TypeError):
    """A keyword that a function does not take. It is bad input, and also the error that Python raises for it."""


def suggests_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function answer an unknown keyword with the nearest that it takes."""
    known = [name for name in inspect.signature(function).parameters if name != "self"]

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for name in keywords:
            if name not in known:
                raise UnknownKeyword(f"unknown keyword {name!r}; {suggest(name, known)}")
        return function(*arguments, **keywords)

    return checked
