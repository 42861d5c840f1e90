"""The operations of translated rules. Each gives Python's result, or raises `Fault`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from nimsweep.kernels.jit import helper
from nimsweep.kernels.records import ABSENT, END, IS_FULL, NOTES, NOTES_LEFT, TOP

__all__ = [
    "ABSENT",
    "Fault",
    "add",
    "allocate",
    "clip",
    "flag",
    "function",
    "grow",
    "multiply",
    "narrow_words",
    "next_turn",
    "note",
    "note_order",
    "place",
    "quotient",
    "range_length",
    "rank",
    "remainder",
    "require",
    "shift_left",
    "shift_right",
    "short_loops",
    "subtract",
    "unsigned",
    "wide_words",
]
Memory = Any  # a pointer to the scratch memory
ARGUMENTS = (types.CPointer(types.int64), types.int64, types.int64)  # of the function `rules`
RESULT = types.int64
_MOST_TURNS = 1 << 32  # of one loop; Python, which can be interrupted, takes over from a longer one
_LEAST_ROOM = 8  # items
function = helper
flag = np.int64
unsigned = np.uint64


class Fault(Exception):
    """Only Python can say what happens here."""


def _raise_if(context: Any, builder: ir.IRBuilder, condition: ir.Value) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, Fault)


def _checked(instruction: str) -> Callable[[int, int], int]:
    def lower(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        result = getattr(builder, f"{instruction}_with_overflow")(*arguments)
        _raise_if(context, builder, builder.extract_value(result, 1))
        return builder.extract_value(result, 0)

    return intrinsic(lambda context, a, b: (types.int64(types.int64, types.int64), lower))  # type: ignore[no-any-return]


add, subtract, multiply = map(_checked, ("sadd", "ssub", "smul"))


@intrinsic  # type: ignore[untyped-decorator]
def require(context: Any, holds: Any) -> Any:
    def lower(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        _raise_if(context, builder, builder.not_(arguments[0]))
        return context.get_dummy_value()

    return types.none(types.boolean), lower


@intrinsic  # type: ignore[untyped-decorator]
def short_loops(context: Any) -> Any:
    """Keep LLVM from vectorising, unrolling or inlining the calling function, whose loops have only a few turns."""

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        builder.function.attributes.update(["noimplicitfloat", "optsize", "noinline"])
        return context.get_dummy_value()

    return types.none(), lower


def _pointer_to(kind: Any) -> Callable[[int], Any]:
    def lower(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return intrinsic(lambda context, address: (types.CPointer(kind)(types.int64), lower))  # type: ignore[no-any-return]


narrow_words, wide_words = _pointer_to(types.int32), _pointer_to(types.int64)  # at an address


@helper
def quotient(a: int, b: int) -> int:
    require(b != 0 and a != ABSENT)
    return a // b


@helper
def remainder(a: int, b: int) -> int:
    require(b != 0 and a != ABSENT)
    return a % b


@helper
def shift_left(a: int, places: int) -> int:
    require(0 <= places < 63)
    return multiply(a, 1 << places)


@helper
def shift_right(a: int, places: int) -> int:
    require(places >= 0)
    return a >> min(places, 63)


@helper
def range_length(start: int, stop: int, step: int) -> int:
    distance = subtract(stop, start) if step > 0 else subtract(start, stop)
    length = quotient(distance - 1, step if step > 0 else subtract(0, step)) + 1 if distance > 0 else 0
    require(step != 0 and length <= _MOST_TURNS)
    return length


@helper
def next_turn(turns: int) -> int:
    require(turns < _MOST_TURNS)
    return turns + 1


@helper
def place(index: int, length: int) -> int:
    """Return an index as counted from the start."""
    index += length if index < 0 else 0
    require(0 <= index < length)
    return index


@helper
def clip(index: int, length: int) -> int:
    """Return an end of a slice as counted from the start."""
    return max(index + length, 0) if index < 0 else min(index, length)


@helper
def allocate(m: Memory, words: int) -> int:
    start: int = m[TOP]
    if words > m[END] - start:
        m[IS_FULL] = 1
        raise Fault
    m[TOP] = start + words
    return start


@helper
def grow(m: Memory, start: int, length: int, width: int) -> tuple[int, int]:
    """Return the start and the room of a full collection, with more room. The last one in memory need not move."""
    require(length <= _MOST_TURNS)
    room = max(2 * length, _LEAST_ROOM)
    if start + length * width == m[TOP]:
        allocate(m, (room - length) * width)
        return start, room
    moved = allocate(m, room * width)
    for i in range(length * width):
        m[moved + i] = m[start + i]
    return moved, room


@helper
def note(m: Memory, number: int) -> None:
    """Add a number to the trace, if one is kept. It is filled from its end."""
    if m[NOTES_LEFT] > 0:
        wide_words(m[NOTES])[m[NOTES_LEFT]] = number
        m[NOTES_LEFT] -= 1


@helper
def note_order(m: Memory, a: int, b: int) -> None:
    note(m, (a > b) - (a < b))


@helper
def rank(m: Memory, start: int, length: int, weights: Memory, coins: int, squares: int) -> int:
    """Return the rank of some squares, in any order, or -1 unless they are a position of the coins on the strip."""
    if length != coins:
        return -1
    total = 0
    if squares <= 64:  # a word of bits sorts them
        bits = np.uint64(0)
        for i in range(coins):
            if np.uint64(m[start + i]) >= np.uint64(squares):
                return -1
            bits |= np.uint64(1) << np.uint64(m[start + i])
        for i in range(coins):
            if not bits:  # two coins were on one square
                return -1
            total += weights[i * squares + np.int64(trailing_zeros(bits))]
            bits &= bits - np.uint64(1)
        return total
    for i in range(coins):
        square, lower, equal = m[start + i], 0, 0
        for j in range(coins):
            lower += m[start + j] < square
            equal += m[start + j] == square
        if np.uint64(square) >= np.uint64(squares) or equal > 1:
            return -1
        total += weights[lower * squares + square]
    return total


@intrinsic  # type: ignore[untyped-decorator]
def call(context: Any, address: Any, memory: Any, task: Any, argument: Any) -> Any:
    """Call the function `rules` at this address, on an array as its memory. Return its result, or -1 if it raises."""

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        kind = context.call_conv.get_function_type(types.int64, ARGUMENTS)
        rules = builder.inttoptr(arguments[0], kind.as_pointer())
        data = context.make_array(memory)(context, builder, arguments[1]).data
        status, result = context.call_conv.call_function(builder, rules, types.int64, ARGUMENTS, [data, *arguments[2:]])
        return builder.select(status.is_error, result.type(-1), result)

    return types.int64(types.int64, memory, types.int64, types.int64), lower
