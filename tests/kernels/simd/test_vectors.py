"""The vector operations against Python's integers, and the kernels as other processors compile them."""

import os
import random
import subprocess
import sys

import numba
import numpy as np
import pytest

from nimsweep.kernels import processor, simd
from support import ROOT


@numba.njit
def operate(x, y, by, out):
    count = 0
    for i in range(0, len(x), simd.BYTES // x.itemsize):
        u, v, shift = simd.load(x, i), simd.load(y, i), simd.load(by, i)
        by_lane = (simd.leading_zeros(u), u << shift, u >> shift, simd.funnel(u, v, shift))
        by_the_first = (u << by[i], u >> by[i], simd.funnel(u, v, by[i]))
        others = (simd.where(u < v, u, v), simd.times_power(u & ~(u - 1), y[i]))
        for row, result in enumerate(by_lane + by_the_first + others):
            simd.store(out[row], i, result)
        simd.pack(out[9], count, u, u < v)
        count += simd.popcount(simd.bits(u < v))
    return count


@numba.njit
def flagged(word, out):
    like = simd.load64(out, 0)
    flags = simd.flags_of(like, word)
    simd.store(out, 0, simd.where(flags, simd.fill(like, 1), 0))
    return simd.some(flags), simd.bits(flags)


def test_operations_on_flags():
    for word in [0, 2**64 - 1, 0x9E3779B97F4A7C15, *(1 << lane for lane in range(64))]:
        out = np.zeros(64, np.uint8)
        assert flagged(np.uint64(word), out) == (word != 0, word)
        assert out.tolist() == [word >> lane & 1 for lane in range(64)]


@pytest.mark.parametrize("width", [32, 64])
def test_operations(width):
    rng, ones = random.Random(width), (1 << width) - 1
    runs = [(1 << top) - (1 << low) for top in range(width + 1) for low in range(top + 1)]  # floats round these up
    x = (runs + [rng.getrandbits(width) for _ in range(1 << 15)])[: 1 << 15]
    y = [rng.getrandbits(width) for _ in x]
    by = [
        rng.randrange(2 * width + 1) if i % 5 else rng.choice([128, 255, 256, 257, 2**31, ones]) for i in range(len(x))
    ]
    out, lanes = np.zeros((10, len(x)), f"uint{width}"), 8 * simd.BYTES // width
    count = operate(*np.array([x, y, by], out.dtype), out)

    def shifts(u, v, shift):
        return [u << min(shift, width) & ones, u >> shift, (u << width | v) >> shift % width & ones]

    for i, (u, v, found) in enumerate(zip(x, y, out[:9].T.tolist())):
        first = i - i % lanes
        by_lane = [width - u.bit_length(), *shifts(u, v, by[i])]
        assert found == [*by_lane, *shifts(u, v, by[first]), min(u, v), (u & -u) * y[first] & ones]
    assert out[9, :count].tolist() == [u for u, v in zip(x, y) if u < v]


@pytest.mark.parametrize("kind", ["AVX512", "AVX2", "SSSE3", "other"])
@pytest.mark.slow
def test_another_processor(kind, tmp_path):
    """LLVM compiles the code for AVX-512 for any processor, but that for AVX2 or SSSE3 only where it runs.

    `make test-arm` covers NEON.
    """
    flags = {name: name == kind for name in ("AVX512", "AVX2", "SSSE3", "NEON")}
    if all(getattr(processor, name) == flag for name, flag in flags.items()):
        pytest.skip("every other test runs on this kind of processor")
    runs = {"AVX2": processor.AVX512, "SSSE3": processor.AVX512 or processor.AVX2}
    if not runs.get(kind, True):
        pytest.skip(f"this processor has no {kind}")
    chosen = "operations or test_hops"
    if kind != "other":  # whose vectors are as wide as those of SSSE3
        chosen += " or unlike_sets or across_chunks or test_returns or (test_dense and wall)"
    chosen += " or diagonals_give or queens_give"
    if kind != "AVX512":  # whose octal kernel has an instruction of its own
        chosen += " or (long_search and 0.767)"
    script = (
        "import sys, pytest; from nimsweep.kernels import processor;"
        f"vars(processor).update({flags}); sys.exit(pytest.main(sys.argv[1:]))"
    )
    files = [
        __file__,
        ROOT / "tests/engines/subtraction/test_subtraction.py",
        ROOT / "tests/engines/subtraction/test_infinite.py",
    ]
    files.append(ROOT / "tests/kernels/subtraction/test_subtraction_kernels.py")
    files.append(ROOT / "tests/kernels/vectors/test_vector_kernels.py")
    files.append(ROOT / "tests/engines/octal/test_octal.py")
    command = [sys.executable, "-c", script, "-x", "-p", "no:cacheprovider", "-k", chosen, *files]
    done = subprocess.run(command, env=os.environ | {"NIMSWEEP_CACHE": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
