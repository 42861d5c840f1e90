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
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from nimsweep.kernels.processor import AVX2, AVX512, NEON
from nimsweep.kernels.simd import lowering
from nimsweep.kernels.simd.lowering import I1, I32, I64, call, narrowed, resize, spread, widened

Vec = Any  # a vector, in annotations
REGISTER_BYTES = 64 if AVX512 else 32 if AVX2 or NEON else 16  # NEON has twice as many as SSE, and uses them in pairs
BYTES = 128 if AVX512 else 64  # so that two or more chains of dependent steps overlap


class Vector(types.Type):
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        super().__init__(f"Vector({bits}, {lanes})")

    def llvm(self) -> ir.VectorType:
        return ir.VectorType(ir.IntType(self.bits), self.lanes)


def _model(manager: object, vector: Vector) -> models.PrimitiveModel:
    return models.PrimitiveModel(manager, vector, vector.llvm())


register_model(Vector)(_model)


def _operator(
    function: object, emit: Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value], flags: bool = False
) -> None:
    is_shift = function in (operator.lshift, operator.rshift, operator.ilshift, operator.irshift)

    def typer(x: types.Type, y: types.Type) -> Vector | None:
        if isinstance(x, Vector) and (y == x or isinstance(y, types.Integer)):
            return Vector(1, x.lanes) if flags and AVX512 else x
        return None

    def lower(context: BaseContext, b: ir.IRBuilder, signature: Signature, args: list[ir.Value]) -> ir.Value:
        value = emit(b, args[0], args[1] if is_shift else spread(b, args[1], args[0].type))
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
        def lower(context: BaseContext, b: ir.IRBuilder, signature: Signature, args: list[ir.Value]) -> ir.Value:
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


def _first(x: types.Type, *rest: types.Type) -> types.Type:
    return x


def _nothing(*args: types.Type) -> object:
    return types.void


def _at(b: ir.IRBuilder, data: ir.Value, index: ir.Value, vector: ir.Type) -> ir.Value:
    return b.bitcast(b.gep(data, [index]), vector.as_pointer())


def _addresses(b: ir.IRBuilder, data: ir.Value, indices: ir.Value) -> ir.Value:
    wide = ir.VectorType(I64, indices.type.count)
    pointers = b.gep(data, [resize(b, indices, wide)], source_etype=_item(data))
    pointers.type = ir.VectorType(ir.PointerType(), wide.count)
    return pointers


def _item(data: ir.Value) -> ir.Type:
    return data.type.pointee


@_primitive(lambda array, index: Vector(array.dtype.bitwidth, 8 * BYTES // array.dtype.bitwidth))
def load(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value) -> ir.Value:
    """The BYTES bytes from array[index] on."""
    return b.load(_at(b, array, index, out), align=1)


@_primitive(lambda array, index: Vector(array.dtype.bitwidth, 8 * REGISTER_BYTES // array.dtype.bitwidth))
def load_register(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value) -> ir.Value:
    """The REGISTER_BYTES bytes from array[index] on."""
    return b.load(_at(b, array, index, out), align=1)


@_primitive(lambda array, index: Vector(array.dtype.bitwidth, 8))
def load8(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value) -> ir.Value:
    """The 8 items from array[index] on."""
    return b.load(_at(b, array, index, out), align=1)


@_primitive(lambda array, index: Vector(64, 16))
def load16_as_words(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value) -> ir.Value:
    """The 16 items from array[index] on, each widened to 64 bits."""
    return resize(b, b.load(_at(b, array, index, ir.VectorType(_item(array), 16)), align=1), out)


@_primitive(lambda array, index: Vector(array.dtype.bitwidth, 64))
def load64(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value) -> ir.Value:
    """The 64 items from array[index] on."""
    return b.load(_at(b, array, index, out), align=1)


@_primitive(lambda array, byte: Vector(array.dtype.bitwidth, 64))
def load64_at_byte(b: ir.IRBuilder, out: ir.Type, array: ir.Value, byte: ir.Value) -> ir.Value:
    return b.load(_at(b, b.bitcast(array, ir.IntType(8).as_pointer()), byte, out), align=1)


@_primitive(_nothing)
def store(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value, x: ir.Value) -> None:
    b.store(x, _at(b, array, index, x.type), align=1)


@_primitive(lambda array, indices: indices)
def gather(b: ir.IRBuilder, out: ir.Type, array: ir.Value, indices: ir.Value) -> ir.Value:
    """array[indices], widened to the lanes of `indices`."""
    items = ir.VectorType(_item(array), out.count)
    every = ir.VectorType(I1, out.count)([1] * out.count)
    pointers = _addresses(b, array, indices)
    name = f"masked.gather.{{}}.v{out.count}p0"
    return resize(b, call(b, name, items, items, pointers, I32(1), every, items(None)), out)


@_primitive(_nothing)
def scatter(b: ir.IRBuilder, out: ir.Type, array: ir.Value, indices: ir.Value, x: ir.Value, flags: ir.Value) -> None:
    """array[indices] = x, in the flagged lanes."""
    x = resize(b, x, ir.VectorType(_item(array), x.type.count))
    name = f"masked.scatter.{{}}.v{x.type.count}p0"
    call(b, name, x.type, ir.VoidType(), x, _addresses(b, array, indices), I32(1), narrowed(b, flags))


@_primitive(_nothing)
def pack(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value, x: ir.Value, flags: ir.Value) -> None:
    """Store the flagged lanes side by side from array[index] on. What follows, to a whole vector, is spoilt."""
    lowering.pack(b, b.gep(array, [index]), x, narrowed(b, flags))


@_primitive(_first)
def fill(b: ir.IRBuilder, out: ir.Type, like: ir.Value, value: ir.Value) -> ir.Value:
    return spread(b, value, out)


@_primitive(_first)
def lane_numbers(b: ir.IRBuilder, out: ir.Type, like: ir.Value) -> ir.Value:
    return out(list(range(out.count)))


@_primitive(_first)
def backwards(b: ir.IRBuilder, out: ir.Type, x: ir.Value) -> ir.Value:
    """The lanes in reverse order."""
    return b.shuffle_vector(x, x, ir.VectorType(I32, out.count)(list(reversed(range(out.count)))))


@_primitive(_first)
def shift_in(b: ir.IRBuilder, out: ir.Type, x: ir.Value, first: ir.Value) -> ir.Value:
    """Each lane moved up by one, with `first` in lane 0."""
    order = ir.VectorType(I32, out.count)([out.count, *range(out.count - 1)])
    return b.shuffle_vector(x, spread(b, first, out), order)


@_primitive(lambda like, word: Vector(1, like.lanes) if AVX512 else like)
def flags_of(b: ir.IRBuilder, out: ir.Type, like: ir.Value, word: ir.Value) -> ir.Value:
    """The 64 bits of a word as flags, for a vector of 64 lanes."""
    return widened(b, lowering.bits_as_lanes(b, word), out)


@_primitive(lambda flags, x, y: x)
def where(b: ir.IRBuilder, out: ir.Type, flags: ir.Value, x: ir.Value, y: ir.Value) -> ir.Value:
    return lowering.where(b, flags, x, spread(b, y, out))


@_primitive(_first)
def lesser(b: ir.IRBuilder, out: ir.Type, x: ir.Value, y: ir.Value) -> ir.Value:
    return call(b, "umin.{}", out, out, x, spread(b, y, out))


@_primitive(_first)
def greater(b: ir.IRBuilder, out: ir.Type, x: ir.Value, y: ir.Value) -> ir.Value:
    return call(b, "umax.{}", out, out, x, spread(b, y, out))


@_primitive(_first)
def funnel(b: ir.IRBuilder, out: ir.Type, high: ir.Value, low: ir.Value, by: ir.Value) -> ir.Value:
    """The low word of (high, low) >> by, with `by` taken modulo the width."""
    return lowering.funnel(b, high, low, by)


@_primitive(_first)
def times_power(b: ir.IRBuilder, out: ir.Type, power: ir.Value, x: ir.Value) -> ir.Value:
    """power * x, where each lane of `power` is a power of two or 0."""
    return lowering.times_power(b, power, spread(b, x, out))


@_primitive(lambda table, places: Vector(1, places.lanes))
def has_bit(b: ir.IRBuilder, out: ir.Type, table: ir.Value, places: ir.Value) -> ir.Value:
    """Whether the bits of `table` reach each place and have a 1 there. For 16-bit lanes, on AVX2 or AVX-512."""
    return lowering.has_bit(b, table, places)


def _count_bits(name: str, *extra: ir.Value) -> Callable[..., Any]:
    """A bit count of each lane of a vector, or of one integer."""

    def emit(b: ir.IRBuilder, out: ir.Type, x: ir.Value) -> ir.Value:
        if isinstance(x.type, ir.VectorType):
            return lowering.leading_zeros(b, x) if name == "ctlz" else call(b, name + ".{}", out, out, x, *extra)
        return resize(b, getattr(b, name)(x, *extra), out)

    return _primitive(lambda x: x if isinstance(x, Vector) else types.int64)(emit)


leading_zeros = _count_bits("ctlz", I1(0))
trailing_zeros = _count_bits("cttz", I1(0))
popcount = _count_bits("ctpop")


@_primitive(lambda flags: types.uint64)
def bits(b: ir.IRBuilder, out: ir.Type, flags: ir.Value) -> ir.Value:
    """The flags as one integer, lane 0 lowest."""
    return resize(b, b.bitcast(narrowed(b, flags), ir.IntType(flags.type.count)), out)


@_primitive(lambda flags: types.boolean)
def some(b: ir.IRBuilder, out: ir.Type, flags: ir.Value) -> ir.Value:
    return lowering.some(b, flags)


@_primitive(lambda x: types.int64)
def largest(b: ir.IRBuilder, out: ir.Type, x: ir.Value) -> ir.Value:
    return resize(b, call(b, "vector.reduce.umax.{}", x.type, x.type.element, x), out)


@_primitive(lambda x: types.int64)
def smallest(b: ir.IRBuilder, out: ir.Type, x: ir.Value) -> ir.Value:
    return resize(b, call(b, "vector.reduce.umin.{}", x.type, x.type.element, x), out)


@_primitive(lambda x: types.int64)
def lane_union(b: ir.IRBuilder, out: ir.Type, x: ir.Value) -> ir.Value:
    """The bits that any lane has."""
    return resize(b, call(b, "vector.reduce.or.{}", x.type, x.type.element, x), out)


@_primitive(lambda x: types.int64)
def lane_sum(b: ir.IRBuilder, out: ir.Type, x: ir.Value) -> ir.Value:
    return resize(b, call(b, "vector.reduce.add.{}", x.type, x.type.element, x), out)


@_primitive(_first)
def reverse(b: ir.IRBuilder, out: ir.Type, word: ir.Value) -> ir.Value:
    """The bits of one integer in reverse order."""
    return b.bitreverse(word)


@_primitive(_first)
def high_product(b: ir.IRBuilder, out: ir.Type, x: ir.Value, y: ir.Value) -> ir.Value:
    """The high word of the product of two words."""
    wide = ir.IntType(128)
    return b.trunc(b.lshr(b.mul(b.zext(x, wide), b.zext(y, wide)), wide(64)), out)


@_primitive(lambda array: types.int64)
def item_bits(b: ir.IRBuilder, out: ir.Type, array: ir.Value) -> ir.Value:
    """8 * array.itemsize, as a constant."""
    return out(_item(array).width)


@_primitive(lambda array, index: types.int64)
def singly(b: ir.IRBuilder, out: ir.Type, array: ir.Value, index: ir.Value) -> ir.Value:
    """array[index], in a way that LLVM cannot put in vectors. A loop of a few turns would be slower in them."""
    item = b.load_atomic(b.gep(array, [index]), "unordered", align=_item(array).width // 8)
    return resize(b, item, out)


def aligned(count: int, dtype: DTypeLike, make: Callable[..., NDArray[Any]] = np.empty) -> NDArray[Any]:
    """Return an array that starts on a cache line."""
    size = count * np.dtype(dtype).itemsize
    raw = make(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype)
