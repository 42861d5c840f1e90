"""Vectors of unsigned integers for kernels, as LLVM's generic vector types, so any processor runs them.

Operators work lane by lane, and an integer on the right stands for itself in every lane. A comparison gives
a vector of flags. A shift by the lane's width or more gives 0. Arrays are indexed flat, with no bounds check.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from nimsweep.kernels import lowering
from nimsweep.kernels.lowering import AVX512, I1, I32, I64, call, narrowed, resize, spread, widened

Vec = Any  # a vector, in annotations
BYTES = 128 if AVX512 else 64  # two registers, so that two chains of dependent steps overlap


class Vector(types.Type):
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        super().__init__(f"Vector({bits}, {lanes})")

    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.lanes)


def _model(manager: Any, vector: Vector) -> Any:
    return models.PrimitiveModel(manager, vector, vector.llvm())


register_model(Vector)(_model)


def _operator(function: Any, emit: Callable[[Any, Any, Any], Any], flags: bool = False) -> None:
    def typer(x: Any, y: Any) -> Any:
        if isinstance(x, Vector) and (y == x or isinstance(y, types.Integer)):
            return Vector(1, x.lanes) if flags and AVX512 else x
        return None

    def lower(context: Any, b: Any, signature: Any, args: Any) -> Any:
        value = emit(b, args[0], spread(b, args[1], args[0].type))
        return widened(b, value, signature.return_type.llvm()) if flags else value

    type_callable(function)(lambda context: typer)
    for right in (Vector, types.Integer):
        lower_builtin(function, Vector, right)(lower)


for _name, _emit in {
    "and": lambda b, x, y: b.and_(x, y),
    "or": lambda b, x, y: b.or_(x, y),
    "xor": lambda b, x, y: b.xor(x, y),
    "add": lambda b, x, y: b.add(x, y),
    "sub": lambda b, x, y: b.sub(x, y),
    "mul": lambda b, x, y: b.mul(x, y),
    "lshift": lambda b, x, y: lowering.shift(b, "shl", x, y),
    "rshift": lambda b, x, y: lowering.shift(b, "lshr", x, y),
}.items():
    _operator(getattr(operator, f"__{_name}__"), _emit)
    _operator(getattr(operator, f"__i{_name}__"), _emit)
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _operator(getattr(operator, _name), lambda b, x, y, s=_sign: b.icmp_unsigned(s, x, y), flags=True)  # type: ignore[misc]
type_callable(operator.invert)(lambda context: lambda x: x if isinstance(x, Vector) else None)
lower_builtin(operator.invert, Vector)(lambda context, b, signature, args: b.not_(args[0]))


def _primitive(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a kernel function of `emit(builder, result type, *arguments)`; an array arrives as its data."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, b: Any, signature: Any, args: Any) -> Any:
            values = [
                context.make_array(kind)(context, b, arg).data if isinstance(kind, types.Array) else arg
                for kind, arg in zip(signature.args, args)
            ]
            value = emit(b, context.get_value_type(signature.return_type), *values)
            return context.get_dummy_value() if value is None else value

        typers = {
            1: lambda context, x: (result(x)(x), lower),
            2: lambda context, x, y: (result(x, y)(x, y), lower),
            3: lambda context, x, y, z: (result(x, y, z)(x, y, z), lower),
            4: lambda context, x, y, z, w: (result(x, y, z, w)(x, y, z, w), lower),
        }
        return intrinsic(typers[emit.__code__.co_argcount - 2])  # type: ignore[no-any-return]

    return define


def _first(x: Any, *rest: Any) -> Any:
    return x


def _nothing(*args: Any) -> Any:
    return types.void


def _at(b: Any, data: Any, index: Any, vector: Any) -> Any:
    return b.bitcast(b.gep(data, [index]), vector.as_pointer())


def _addresses(b: Any, data: Any, indices: Any) -> Any:
    wide = ir.VectorType(I64, indices.type.count)
    pointers = b.gep(data, [resize(b, indices, wide)], source_etype=_item(data))
    pointers.type = ir.VectorType(ir.PointerType(), wide.count)
    return pointers


def _item(data: Any) -> Any:
    return data.type.pointee


@_primitive(lambda array, index: Vector(array.dtype.bitwidth, 8 * BYTES // array.dtype.bitwidth))
def load(b: Any, out: Any, array: Any, index: Any) -> Any:
    """The BYTES bytes from array[index] on."""
    return b.load(_at(b, array, index, out), align=1)


@_primitive(lambda array, index: Vector(array.dtype.bitwidth, 64))
def load64(b: Any, out: Any, array: Any, index: Any) -> Any:
    """The 64 items from array[index] on."""
    return b.load(_at(b, array, index, out), align=1)


@_primitive(lambda array, byte: Vector(array.dtype.bitwidth, 64))
def load64_at_byte(b: Any, out: Any, array: Any, byte: Any) -> Any:
    return b.load(_at(b, b.bitcast(array, ir.IntType(8).as_pointer()), byte, out), align=1)


@_primitive(_nothing)
def store(b: Any, out: Any, array: Any, index: Any, x: Any) -> None:
    b.store(x, _at(b, array, index, x.type), align=1)


@_primitive(lambda array, indices: indices)
def gather(b: Any, out: Any, array: Any, indices: Any) -> Any:
    """array[indices], widened to the lanes of `indices`."""
    items = ir.VectorType(_item(array), out.count)
    every = ir.VectorType(I1, out.count)([1] * out.count)
    pointers = _addresses(b, array, indices)
    name = f"masked.gather.{{}}.v{out.count}p0"
    return resize(b, call(b, name, items, items, pointers, I32(1), every, items(None)), out)


@_primitive(_nothing)
def scatter(b: Any, out: Any, array: Any, indices: Any, x: Any, flags: Any) -> None:
    """array[indices] = x, in the flagged lanes."""
    x = resize(b, x, ir.VectorType(_item(array), x.type.count))
    name = f"masked.scatter.{{}}.v{x.type.count}p0"
    call(b, name, x.type, ir.VoidType(), x, _addresses(b, array, indices), I32(1), narrowed(b, flags))


@_primitive(_nothing)
def pack(b: Any, out: Any, array: Any, index: Any, x: Any, flags: Any) -> None:
    """Store the flagged lanes side by side from array[index] on. What follows, to a whole vector, is spoilt."""
    lowering.pack(b, b.gep(array, [index]), x, narrowed(b, flags))


@_primitive(_first)
def fill(b: Any, out: Any, like: Any, value: Any) -> Any:
    return spread(b, value, out)


@_primitive(_first)
def lane_numbers(b: Any, out: Any, like: Any) -> Any:
    return out(list(range(out.count)))


@_primitive(lambda flags, x, y: x)
def where(b: Any, out: Any, flags: Any, x: Any, y: Any) -> Any:
    return b.select(narrowed(b, flags), x, spread(b, y, out))


@_primitive(_first)
def lesser(b: Any, out: Any, x: Any, y: Any) -> Any:
    return call(b, "umin.{}", out, out, x, spread(b, y, out))


@_primitive(_first)
def greater(b: Any, out: Any, x: Any, y: Any) -> Any:
    return call(b, "umax.{}", out, out, x, spread(b, y, out))


@_primitive(_first)
def funnel(b: Any, out: Any, high: Any, low: Any, by: Any) -> Any:
    """The low word of (high, low) >> by, with `by` taken modulo the width."""
    return lowering.funnel(b, high, low, spread(b, by, out))


def _count_bits(name: str, *extra: Any) -> Callable[..., Any]:
    """A bit count of each lane of a vector, or of one integer."""

    def emit(b: Any, out: Any, x: Any) -> Any:
        if isinstance(x.type, ir.VectorType):
            return lowering.leading_zeros(b, x) if name == "ctlz" else call(b, name + ".{}", out, out, x, *extra)
        return resize(b, getattr(b, name)(x, *extra), out)

    return _primitive(lambda x: x if isinstance(x, Vector) else types.int64)(emit)


leading_zeros = _count_bits("ctlz", I1(0))
trailing_zeros = _count_bits("cttz", I1(0))
popcount = _count_bits("ctpop")


@_primitive(lambda flags: types.uint64)
def bits(b: Any, out: Any, flags: Any) -> Any:
    """The flags as one integer, lane 0 lowest."""
    return resize(b, b.bitcast(narrowed(b, flags), ir.IntType(flags.type.count)), out)


@_primitive(lambda flags: types.boolean)
def some(b: Any, out: Any, flags: Any) -> Any:
    flags = narrowed(b, flags)
    return call(b, "vector.reduce.or.{}", flags.type, out, flags)


@_primitive(lambda x: types.int64)
def largest(b: Any, out: Any, x: Any) -> Any:
    return resize(b, call(b, "vector.reduce.umax.{}", x.type, x.type.element, x), out)


@_primitive(lambda x: types.int64)
def smallest(b: Any, out: Any, x: Any) -> Any:
    return resize(b, call(b, "vector.reduce.umin.{}", x.type, x.type.element, x), out)


@_primitive(_first)
def reverse(b: Any, out: Any, word: Any) -> Any:
    """The bits of one integer in reverse order."""
    return b.bitreverse(word)


def aligned(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return an uninitialised array that starts on a cache line."""
    size = count * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype)
