"""Python's arithmetic on int64 and float64 columns. Each operation also flags the rows where it fails."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from nimsweep.batch import Array, Flags, is_constant
from nimsweep.expressions.last_digits import inexact

Faults = dict[str, Flags]  # the rows that each strikes
Outcome = tuple[Array, Faults]
OVERFLOW = "overflows 64 bits"
BY_ZERO = "divides by zero"
_MOST_BITS = 14_000  # Python prints no longer integer
_LEAST = np.iinfo(np.int64).min


def magnitude(x: Array) -> int:
    if not len(x):
        return 0
    return abs(int(x[0])) if is_constant(x) else max(-int(x.min()), int(x.max()))


def _exactly(function: Callable[[Any, Any], Any], result: Array, x: Array, y: Array, rows: Flags) -> Flags:
    """Redo the flagged rows in Python's own numbers. Return those that do not fit `result`."""
    overflow = np.zeros(len(x), bool)
    for row in np.flatnonzero(rows):
        try:
            result[row] = function(x[row].item(), y[row].item())
        except OverflowError:
            overflow[row] = True
    return overflow


def _whole(x: Array, y: Array) -> bool:
    return x.dtype.kind == y.dtype.kind == "i"


def _finite(result: Array, faults: Faults) -> Outcome:
    if result.dtype.kind == "f":
        faults["is not a finite real number"] = ~np.isfinite(result)
    return result, faults


def _ring(function: Callable[[Any, Any], Any], bound: Callable[[int, int], int]) -> Callable[[Array, Array], Outcome]:
    """Make an operation that notes where it overflows.

    `bound` gives the largest result from the largest operands. Floats then show which rows come near 2^63.
    """

    def apply(x: Array, y: Array) -> Outcome:
        result = function(x, y)
        if not _whole(x, y) or bound(magnitude(x), magnitude(y)) < 2**63:
            return _finite(result, {})
        rough = np.abs(function(x.astype(float), y.astype(float)))
        near = (rough > 2.0**62) & (rough < 2.0**64)
        return result, {OVERFLOW: (rough >= 2.0**64) | _exactly(function, result, x, y, near)}

    return apply


add, subtract = _ring(operator.add, operator.add), _ring(operator.sub, operator.add)
multiply = _ring(operator.mul, operator.mul)


def _beyond_floats(x: Array) -> Flags:
    return (x > 2**53) | (x < -(2**53))


def divide(x: Array, y: Array) -> Outcome:
    result = x / y
    if _whole(x, y) and max(magnitude(x), magnitude(y)) > 2**53:
        _exactly(operator.truediv, result, x, y, (_beyond_floats(x) | _beyond_floats(y)) & (y != 0))
    return _finite(result, {BY_ZERO: y == 0})


def floor_divide(x: Array, y: Array) -> Outcome:
    result, faults = _finite(x // y, {BY_ZERO: y == 0})
    return result, faults | ({OVERFLOW: (x == _LEAST) & (y == -1)} if _whole(x, y) else {})


def modulo(x: Array, y: Array) -> Outcome:
    return _finite(x % y, {BY_ZERO: y == 0})


def _real_power(x: Array, y: Array) -> Array:
    """Raise floats to a power, with the same digits on every processor.

    numpy's `**` has other last digits with AVX-512. `float_power` calls the C library, as Python does.

    Squares, roots and reciprocals are rounded correctly, which `pow` does not promise.
    """
    x = x.astype(float)
    result = np.float_power(x, y)
    for exponent, function in ((2, np.square), (0.5, np.sqrt), (-1, np.reciprocal)):
        function(x, out=result, where=y == exponent)
    return inexact(result)


def power(x: Array, y: Array) -> Outcome:
    if not _whole(x, y):
        return _finite(_real_power(x, y), {BY_ZERO: (x == 0) & (y < 0)})
    exponent = np.maximum(y, 0)
    result = x**exponent
    rough = np.abs(x.astype(float)) ** exponent
    near = (rough > 2.0**62) & (rough < 2.0**64)
    return result, {
        # A column has one type, so whole powers stay whole.
        "raises a whole number to a negative power (write the base as 2.0)": y < 0,
        OVERFLOW: (rough >= 2.0**64) | _exactly(operator.pow, result, x, exponent, near),
    }


def gcd(x: Array, y: Array) -> Outcome:
    result = np.gcd(x, y)
    return result, {OVERFLOW: result < 0}


def lcm(x: Array, y: Array) -> Outcome:
    result, faults = multiply(x // np.where(y == 0, 1, np.gcd(x, y)), y)
    return np.abs(result), {OVERFLOW: faults.get(OVERFLOW, False) | (result == _LEAST)}


def bitwise(function: Callable[[Any, Any], Any]) -> Callable[[Array, Array], Outcome]:
    return lambda x, y: (function(x, y), {})


def shift_left(x: Array, y: Array) -> Outcome:
    result = x << np.clip(y, 0, 63)
    lost = (x != 0) & ((y > 63) | (result >> np.clip(y, 0, 63) != x))
    return result, {"shifts by a negative number": y < 0, OVERFLOW: lost}


def shift_right(x: Array, y: Array) -> Outcome:
    return x >> np.clip(y, 0, 63), {"shifts by a negative number": y < 0}


def real(name: str, x: Array) -> Outcome:
    """Apply `log`, `log2` or `sqrt` of Python's `math`. numpy's last digit can depend on the processor."""

    def value(number: float) -> float:
        try:
            return float(getattr(math, name)(number))
        except (ValueError, OverflowError):
            return math.nan

    distinct, places = np.unique(x, return_inverse=True)
    result = np.array(list(map(value, distinct.tolist())), float)[places]
    return _finite(result if name == "sqrt" else inexact(result), {})


def rounded(name: str, x: Array) -> Outcome:
    """Apply `floor` or `ceil`, which give whole numbers."""
    if x.dtype.kind != "f":
        return x, {}
    result = getattr(np, name)(x)
    return result.astype(np.int64), {OVERFLOW: (result >= 2.0**63) | (result < -(2.0**63))}


def compare(function: Callable[[Any, Any], Any], x: Array, y: Array) -> Flags:
    if object in (x.dtype, y.dtype):
        return np.asarray(function(x.astype(object), y.astype(object)), bool)
    result: Flags = function(x, y)
    if {x.dtype.kind, y.dtype.kind} == {"i", "f"}:  # numpy would round the integer
        _exactly(function, result, x, y, _beyond_floats(x if x.dtype.kind == "i" else y))
    return result


def unbounded(function: Callable[[Any, Any], Any], x: Array, y: Array) -> Outcome:
    """Apply an operation to counts, which are Python's own integers."""
    fraction = function is operator.truediv or "f" in (x.dtype.kind, y.dtype.kind)
    result = np.zeros(len(x), float if fraction else object)
    failed = np.zeros(len(x), bool)
    for row, (a, b) in enumerate(zip(x.tolist(), y.tolist())):
        failed[row] = function is operator.pow and not fraction and not 0 <= b * max(1, a.bit_length()) < _MOST_BITS
        failed[row] |= function is operator.lshift and b > _MOST_BITS
        try:
            result[row] = 0 if failed[row] else function(a, b)
            failed[row] |= not fraction and result[row].bit_length() > _MOST_BITS
        except (ArithmeticError, TypeError, ValueError):
            failed[row] = True
    if fraction and function is operator.pow:
        result = inexact(result)
    return _finite(result, {f"{BY_ZERO} or overflows": failed})
