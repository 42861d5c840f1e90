"""LLVM code for the vector operations that differ between AVX-512, AVX2, NEON and other processors.

All give the same results. Left to itself, LLVM finds fast code only for the first.
"""

from llvmlite import ir
from numba.core import cgutils

from nimsweep.kernels.processor import AVX2, AVX512, NEON, SSSE3

I1, I8, I32, I64 = ir.IntType(1), ir.IntType(8), ir.IntType(32), ir.IntType(64)


def call(b: ir.IRBuilder, name: str, named_after: ir.Type, result: ir.Type, *args: ir.Value) -> ir.Value:
    name = "llvm." + name.format(f"v{named_after.count}i{named_after.element.width}")
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return b.call(cgutils.get_or_insert_function(b.module, signature, name), args)


def resize(b: ir.IRBuilder, value: ir.Value, to: ir.Type) -> ir.Value:
    have, want = (getattr(t, "element", t).width for t in (value.type, to))
    return b.zext(value, to) if have < want else b.trunc(value, to)


def spread(b: ir.IRBuilder, value: ir.Value, vector: ir.Type) -> ir.Value:
    if isinstance(value.type, ir.VectorType):
        return value
    first = b.insert_element(vector(None), resize(b, value, vector.element), I32(0))
    return b.shuffle_vector(first, first, ir.VectorType(I32, vector.count)(None))


def _opaque(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Return x, which the optimiser may no longer merge with its neighbours."""
    floats = ir.VectorType(ir.FloatType(), x.type.count * x.type.element.width // 32)
    fence = call(b, f"arithmetic.fence.v{floats.count}f32", x.type, floats, b.bitcast(x, floats))
    return b.bitcast(fence, x.type)


def _every(kind: ir.Type, value: float) -> ir.Value:
    return kind([value] * kind.count if isinstance(kind, ir.VectorType) else value)


def _slice(b: ir.IRBuilder, x: ir.Value, y: ir.Value, lanes: range) -> ir.Value:
    return b.shuffle_vector(x, y, ir.VectorType(I32, len(lanes))(list(lanes)))


def _parts(b: ir.IRBuilder, x: ir.Value, lanes: int) -> list[ir.Value]:
    return [_slice(b, x, x, range(first, first + lanes)) for first in range(0, x.type.count, lanes)]


def _joined(b: ir.IRBuilder, parts: list[ir.Value]) -> ir.Value:
    while len(parts) > 1:
        parts = [_slice(b, p, q, range(2 * p.type.count)) for p, q in zip(parts[::2], parts[1::2])]
    return parts[0]


def _by_registers(b: ir.IRBuilder, name: str, bits: int, x: ir.Value, y: ir.Value) -> ir.Value:
    """Apply an instruction to each register's worth of two vectors."""
    lanes = bits // x.type.element.width
    return _joined(b, [call(b, name, p.type, p.type, p, q) for p, q in zip(_parts(b, x, lanes), _parts(b, y, lanes))])


def widened(b: ir.IRBuilder, bits: ir.Value, flags: ir.Type) -> ir.Value:
    """Return one-bit lanes as they are held: without mask registers, as whole lanes of ones or zeros."""
    return bits if bits.type == flags else _opaque(b, b.sext(bits, flags))


def narrowed(b: ir.IRBuilder, flags: ir.Value) -> ir.Value:
    return flags if flags.type.element == I1 else b.icmp_signed("<", flags, flags.type(None))


def where(b: ir.IRBuilder, flags: ir.Value, x: ir.Value, y: ir.Value) -> ir.Value:
    if NEON and flags.type == x.type:  # which chooses bit by bit
        return b.or_(b.and_(flags, x), b.and_(b.not_(flags), y))
    return b.select(narrowed(b, flags), x, y)


def some(b: ir.IRBuilder, flags: ir.Value) -> ir.Value:
    """On NEON the flags of a register are slow to read out, so the registers are joined first."""
    if NEON:
        words = b.bitcast(flags, ir.VectorType(I32, flags.type.count * flags.type.element.width // 32))
        return b.icmp_unsigned("!=", call(b, "vector.reduce.umax.{}", words.type, I32, words), I32(0))
    flags = narrowed(b, flags)
    return call(b, "vector.reduce.or.{}", flags.type, I1, flags)


def bits_as_lanes(b: ir.IRBuilder, word: ir.Value) -> ir.Value:
    """Return the 64 bits of a word as one-bit lanes. On NEON each lane tests its bit in a copy of its byte."""
    if not NEON:
        return b.bitcast(word, ir.VectorType(I1, 64))
    eight = b.bitcast(word, ir.VectorType(I8, 8))
    copies = b.shuffle_vector(eight, eight, ir.VectorType(I32, 64)([lane // 8 for lane in range(64)]))
    own_bits = b.and_(copies, copies.type([1 << lane % 8 for lane in range(64)]))
    return b.icmp_unsigned("!=", own_bits, copies.type(None))


def times_power(b: ir.IRBuilder, power: ir.Value, x: ir.Value) -> ir.Value:
    """Multiply by a power of two, or by 0. NEON cannot multiply 64-bit lanes, but can count their bits."""
    if NEON:
        return shift(b, "shl", x, call(b, "ctpop.{}", x.type, x.type, b.sub(power, _every(x.type, 1))))
    return b.mul(power, x)


def _has_bit_by_bytes(b: ir.IRBuilder, table: ir.Value, places: ir.Value) -> ir.Value:
    """AVX2 looks up among 16 bytes. So each quarter of the table is asked, and two bits choose among the answers."""
    register, words = ir.VectorType(I8, 32), ir.VectorType(I64, 4)

    def to_bytes(x: ir.Value) -> ir.Value:  # 255 at most, and with the middle quarters swapped
        return call(b, "x86.avx2.packuswb", register, register, *_parts(b, x, 16))

    def look_up(sixteen: ir.Value, items: ir.Value) -> ir.Value:  # 0 for an item of 128 or more
        return call(b, "x86.avx2.pshuf.b", register, register, _slice(b, sixteen, sixteen, range(32)), items)

    items = to_bytes(b.lshr(places, _every(places.type, 3)))
    items = call(b, "uadd.sat.{}", register, register, items, _every(register, 64))  # so that the table ends at 128
    answers = [look_up(quarter, items) for quarter in _parts(b, b.bitcast(table, ir.VectorType(I8, 64)), 16)]
    for to_the_top in (3, 2):
        shifted = b.bitcast(b.shl(b.bitcast(items, words), _every(words, to_the_top)), register)
        is_second = narrowed(b, _opaque(b, shifted))
        answers = [b.select(is_second, second, first) for first, second in zip(answers[::2], answers[1::2])]
    powers = ir.VectorType(I8, 16)([1 << lane % 8 for lane in range(16)])
    bit = look_up(powers, to_bytes(b.and_(places, _every(places.type, 7))))
    found = b.bitcast(b.sext(b.icmp_unsigned("==", b.and_(answers[0], bit), bit), register), words)
    in_order = b.shuffle_vector(found, found, ir.VectorType(I32, 4)([0, 2, 1, 3]))
    return narrowed(b, b.bitcast(in_order, register))


def has_bit(b: ir.IRBuilder, table: ir.Value, places: ir.Value) -> ir.Value:
    if AVX2:
        return _joined(b, [_has_bit_by_bytes(b, table, part) for part in _parts(b, places, 32)])
    low, high = _parts(b, table, 32)
    items = _parts(b, b.lshr(places, _every(places.type, 4)), 32)
    words = _joined(b, [call(b, "x86.avx512.vpermi2var.hi.512", i.type, i.type, low, i, high) for i in items])
    bit = b.shl(_every(places.type, 1), b.and_(places, _every(places.type, 15)))
    is_set = b.icmp_unsigned("!=", b.and_(words, bit), places.type(None))
    return b.and_(is_set, b.icmp_unsigned("<", places, _every(places.type, 1024)))


def _leading_zeros_by_halves(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Count in both halves of each 64-bit lane. The low one matters only below an empty high one."""
    halves = ir.VectorType(I32, 2 * x.type.count)
    counts = b.bitcast(call(b, "ctlz.{}", halves, halves, b.bitcast(x, halves), I1(0)), x.type)
    high, low = b.lshr(counts, _every(x.type, 32)), b.and_(counts, _every(x.type, 63))
    return b.add(high, b.select(b.icmp_unsigned("==", high, _every(x.type, 32)), low, x.type(None)))


def leading_zeros(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Without an instruction for it, read the place of the top bit from the exponent of x as a float."""
    vector, width = x.type, x.type.element.width
    if AVX512 or (NEON and width == 32):
        return call(b, "ctlz.{}", vector, vector, x, I1(0))
    if NEON:
        return _leading_zeros_by_halves(b, x)
    if width == 32:
        floats, halves = ir.VectorType(ir.FloatType(), vector.count), ir.VectorType(ir.IntType(16), 2 * vector.count)
        unrounded = b.and_(x, b.not_(b.lshr(x, _every(vector, 8))))
        exponent = b.lshr(b.bitcast(b.sitofp(unrounded, floats), vector), _every(vector, 23))  # huge, if negative
        top = b.bitcast(_every(vector, 127 + 31), halves)
        zeros = b.bitcast(call(b, "usub.sat.{}", halves, halves, top, b.bitcast(exponent, halves)), vector)
        return call(b, "umin.{}", vector, vector, zeros, _every(vector, 32))
    # Each half becomes a double by standing in the mantissa of a power of two. The 0.5 stands for "no bit".
    floats = ir.VectorType(ir.DoubleType(), vector.count)
    high = b.or_(b.lshr(x, _every(vector, 32)), _every(vector, 1023 + 84 << 52))
    low = b.or_(b.and_(x, _every(vector, 2**32 - 1)), _every(vector, 1023 + 52 << 52))
    high = b.fsub(b.bitcast(high, floats), _every(floats, 2.0**84))
    low = b.fsub(b.bitcast(low, floats), _every(floats, 2.0**52 - 0.5))
    larger = b.select(b.fcmp_ordered(">", high, low), high, low)
    return b.sub(_every(vector, 1023 + 63), b.lshr(b.bitcast(larger, vector), _every(vector, 52)))


def _interleaved(b: ir.IRBuilder, even: ir.Value, odd: ir.Value) -> ir.Value:
    """Take the even lanes of one vector, and the odd lanes of the other."""
    count = even.type.count
    return b.shuffle_vector(even, odd, ir.VectorType(I32, count)([lane + lane % 2 * count for lane in range(count)]))


def _shift_lane_by_lane(b: ir.IRBuilder, how: str, x: ir.Value, by: ir.Value) -> ir.Value:
    """SSE shifts both lanes of a register by the count in the first, so each register is shifted twice."""
    name, lanes = f"x86.sse2.{'psll' if how == 'shl' else 'psrl'}.q", range(x.type.count)
    swapped = b.shuffle_vector(by, by, ir.VectorType(I32, len(lanes))([lane ^ 1 for lane in lanes]))
    even, odd = (_by_registers(b, name, 128, x, counts) for counts in (by, swapped))
    return _interleaved(b, even, odd)


def _shift_right_by_multiplying(b: ir.IRBuilder, x: ir.Value, by: ir.Value) -> ir.Value:
    """x >> by is x * 2^(31 - by) >> 31. The power is made as a float, which is rounded to 0 if `by` is too large."""
    exponent = b.sub(_every(x.type, 127 + 31), call(b, "umin.{}", x.type, x.type, by, _every(x.type, 32)))
    floats = b.bitcast(b.shl(exponent, _every(x.type, 23)), ir.VectorType(ir.FloatType(), x.type.count))
    four = ir.VectorType(I32, 4)
    powers = _joined(b, [call(b, "x86.sse2.cvttps2dq", four, four, part) for part in _parts(b, floats, 4)])
    pairs = ir.VectorType(I64, x.type.count // 2)
    x, powers = b.bitcast(x, pairs), b.bitcast(powers, pairs)
    even = b.mul(*(b.and_(factor, _every(pairs, 2**32 - 1)) for factor in (x, powers)))
    odd = b.mul(*(b.lshr(factor, _every(pairs, 32)) for factor in (x, powers)))
    even, odd = b.bitcast(b.lshr(even, _every(pairs, 31)), by.type), b.bitcast(b.add(odd, odd), by.type)
    return _interleaved(b, even, odd)


def shift(b: ir.IRBuilder, how: str, x: ir.Value, by: ir.Value) -> ir.Value:
    """Shift each lane, to 0 if `by` is its width or more. `by` is a vector, or one count for all lanes."""
    width, lanes_differ = x.type.element.width, isinstance(by.type, ir.VectorType)
    by = spread(b, by, x.type)
    if AVX2:
        name = f"x86.avx2.{'psllv' if how == 'shl' else 'psrlv'}.{'d' if width == 32 else 'q'}.256"
        return _by_registers(b, name, 256, x, by)
    if NEON:  # whose one shift reads the low byte of `by`, and goes right if that is negative
        by = call(b, "umin.{}", x.type, x.type, by, _every(x.type, width))
        return _by_registers(b, "aarch64.neon.ushl.{}", 128, x, by if how == "shl" else b.neg(by))
    if SSSE3 and lanes_differ and width == 64:
        return _shift_lane_by_lane(b, how, x, by)
    if SSSE3 and lanes_differ and how == "lshr":
        return _shift_right_by_multiplying(b, x, by)
    if AVX512:  # one instruction, provided that it reaches the back end in just this form
        by = _opaque(b, by)
    shifted = b.select(b.icmp_unsigned("<", by, _every(x.type, width)), getattr(b, how)(x, by), x.type(None))
    return _opaque(b, shifted) if AVX512 else shifted


def funnel(b: ir.IRBuilder, high: ir.Value, low: ir.Value, by: ir.Value) -> ir.Value:
    width = low.type.element.width
    if AVX512:
        return call(b, "fshr.{}", low.type, low.type, high, low, spread(b, by, low.type))
    if AVX2:
        by = _opaque(b, spread(b, by, low.type))
    by = b.and_(by, _every(by.type, width - 1))
    return b.or_(shift(b, "lshr", low, by), shift(b, "shl", high, b.sub(_every(by.type, width), by)))


def _pack_by_registers(b: ir.IRBuilder, address: ir.Value, x: ir.Value, bits: ir.Value) -> None:
    """Packing straight into memory is many times slower on Zen 4."""
    lanes = 512 // x.type.element.width
    for part, flags in zip(_parts(b, x, lanes), _parts(b, bits, lanes)):
        packed = call(b, "experimental.vector.compress.{}", part.type, part.type, part, flags, part.type(None))
        b.store(packed, b.bitcast(address, part.type.as_pointer()), align=1)
        address = b.gep(address, [b.ctpop(b.zext(b.bitcast(flags, ir.IntType(lanes)), I64))])


def _pack_by_table(
    b: ir.IRBuilder, address: ir.Value, x: ir.Value, bits: ir.Value, permute: str, register: ir.VectorType
) -> None:
    """A table has, for each choice of a register's lanes, the order of its items that puts those first."""
    items = register.count
    lanes = items * register.element.width // x.type.element.width
    name, rows = f"packing{lanes}", ir.ArrayType(ir.VectorType(I8, items), 1 << lanes)
    if name not in b.module.globals:
        orders = [sorted(range(items), key=lambda i: ~choice >> i * lanes // items & 1) for choice in range(1 << lanes)]
        cgutils.global_constant(b.module, name, rows([rows.element(order) for order in orders]))
    every_choice = b.zext(b.bitcast(bits, ir.IntType(bits.type.count)), I64)
    for number, part in enumerate(_parts(b, x, lanes)):
        choice = b.and_(b.lshr(every_choice, I64(number * lanes)), I64((1 << lanes) - 1))
        order = resize(b, b.load(b.gep(b.module.globals[name], [I64(0), choice])), register)
        packed = call(b, permute, register, register, b.bitcast(part, register), order)
        b.store(packed, b.bitcast(address, register.as_pointer()), align=1)
        address = b.gep(address, [b.ctpop(choice)])


def pack(b: ir.IRBuilder, address: ir.Value, x: ir.Value, bits: ir.Value) -> None:
    if AVX512:
        _pack_by_registers(b, address, x, bits)
    elif AVX2:
        _pack_by_table(b, address, x, bits, "x86.avx2.permd", ir.VectorType(I32, 8))
    elif NEON:
        _pack_by_table(b, address, x, bits, "aarch64.neon.tbl1.{}", ir.VectorType(I8, 16))
    elif SSSE3:
        _pack_by_table(b, address, x, bits, "x86.ssse3.pshuf.b.128", ir.VectorType(I8, 16))
    else:
        call(b, "masked.compressstore.{}", x.type, ir.VoidType(), x, address, bits)
