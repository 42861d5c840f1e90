"""LLVM code for the vector operations that only AVX-512 has an instruction for.

Left to itself, LLVM does these a lane at a time on other processors, or with long table look-ups.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

# What numba compiles for, which also keys its cache.
_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
AVX2, AVX512 = "+avx2" in _FEATURES, "+avx512bw" in _FEATURES
I1, I32, I64 = ir.IntType(1), ir.IntType(32), ir.IntType(64)


def call(b: Any, name: str, named_after: Any, result: Any, *args: Any) -> Any:
    name = "llvm." + name.format(f"v{named_after.count}i{named_after.element.width}")
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return b.call(cgutils.get_or_insert_function(b.module, signature, name), args)


def opaque(b: Any, x: Any) -> Any:
    """Return x, which the optimiser may no longer merge with its neighbours."""
    floats = ir.VectorType(ir.FloatType(), x.type.count * x.type.element.width // 32)
    fence = call(b, f"arithmetic.fence.v{floats.count}f32", x.type, floats, b.bitcast(x, floats))
    return b.bitcast(fence, x.type)


def _every(vector: Any, value: float) -> Any:
    return vector([value] * vector.count)


def widened(b: Any, bits: Any, flags: Any) -> Any:
    """Return one-bit lanes as they are held: without mask registers, as whole lanes of ones or zeros."""
    return bits if bits.type == flags else opaque(b, b.sext(bits, flags))


def narrowed(b: Any, flags: Any) -> Any:
    return flags if flags.type.element == I1 else b.icmp_signed("<", flags, flags.type(None))


def leading_zeros(b: Any, x: Any) -> Any:
    """Read the place of the top bit from the exponent of x as a float."""
    vector, width = x.type, x.type.element.width
    if AVX512:
        return call(b, "ctlz.{}", vector, vector, x, I1(0))
    if width == 32:
        floats, halves = ir.VectorType(ir.FloatType(), vector.count), ir.VectorType(ir.IntType(16), 2 * vector.count)
        unrounded = b.and_(x, b.not_(b.lshr(x, _every(vector, 8))))
        exact = b.fadd(b.sitofp(unrounded, floats), _every(floats, 0.5))
        exponent = b.lshr(b.bitcast(exact, vector), _every(vector, 23))  # past 255 if the top bit made it negative
        top = b.bitcast(_every(vector, 127 + 31), halves)
        return b.bitcast(call(b, "usub.sat.{}", halves, halves, top, b.bitcast(exponent, halves)), vector)
    # Each half becomes a double by standing in the mantissa of a power of two. The 0.5 stands for "no bit".
    floats = ir.VectorType(ir.DoubleType(), vector.count)
    high = b.or_(b.lshr(x, _every(vector, 32)), _every(vector, 1023 + 84 << 52))
    low = b.or_(b.and_(x, _every(vector, 2**32 - 1)), _every(vector, 1023 + 52 << 52))
    high = b.fsub(b.bitcast(high, floats), _every(floats, 2.0**84))
    low = b.fsub(b.bitcast(low, floats), _every(floats, 2.0**52 - 0.5))
    larger = b.select(b.fcmp_ordered(">", high, low), high, low)
    return b.sub(_every(vector, 1023 + 63), b.lshr(b.bitcast(larger, vector), _every(vector, 52)))


def pack(b: Any, address: Any, x: Any, bits: Any) -> None:
    """On AVX2, a table has the permutation of a register for each choice of its lanes."""
    if AVX512 or not AVX2:
        call(b, "masked.compressstore.{}", x.type, ir.VoidType(), x, address, bits)
        return
    lanes, register = 256 // x.type.element.width, ir.VectorType(I32, 8)
    name, rows = f"packing{lanes}", ir.ArrayType(ir.VectorType(ir.IntType(8), 8), 1 << lanes)
    if name not in b.module.globals:
        orders = [sorted(range(8), key=lambda i: ~choice >> i * lanes // 8 & 1) for choice in range(1 << lanes)]
        cgutils.global_constant(b.module, name, rows([rows.element(order) for order in orders]))
    for first in range(0, x.type.count, lanes):
        these = ir.VectorType(I32, lanes)(list(range(first, first + lanes)))
        choice = b.zext(b.bitcast(b.shuffle_vector(bits, bits, these), ir.IntType(lanes)), I64)
        order = b.zext(b.load(b.gep(b.module.globals[name], [I64(0), choice])), register)
        packed = call(b, "x86.avx2.permd", register, register, b.bitcast(b.shuffle_vector(x, x, these), register), order)
        b.store(packed, b.bitcast(address, register.as_pointer()), align=1)
        address = b.gep(address, [b.ctpop(choice)])
