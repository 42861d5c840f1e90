"""The vector operations against Python's integers, and the kernels as other processors compile them."""

import os
import random
import subprocess
import sys

import numba
import numpy as np
import pytest

from nimsweep.kernels import simd
from nimsweep.kernels.simd import lowering
from support import ROOT


@numba.njit
def operate(x, y, by, out):
    count = 0
    for i in range(0, len(x), simd.BYTES // x.itemsize):
        u, v, shift = simd.load(x, i), simd.load(y, i), simd.load(by, i)
        for row, result in enumerate((simd.leading_zeros(u), u << shift, u >> shift, simd.funnel(u, v, shift))):
            simd.store(out[row], i, result)
        simd.pack(out[4], count, u, u < v)
        count += simd.popcount(simd.bits(u < v))
    return count


@pytest.mark.parametrize("width", [32, 64])
def test_operations(width):
    rng, ones = random.Random(width), (1 << width) - 1
    runs = [(1 << top) - (1 << low) for top in range(width + 1) for low in range(top + 1)]  # floats round these up
    x = (runs + [rng.getrandbits(width) for _ in range(1 << 15)])[: 1 << 15]
    y, by = [rng.getrandbits(width) for _ in x], [rng.randrange(2 * width + 1) for _ in x]
    out = np.zeros((5, len(x)), f"uint{width}")
    count = operate(*np.array([x, y, by], out.dtype), out)
    assert out[:4].T.tolist() == [
        [width - u.bit_length(), u << shift & ones, u >> shift, (u << width | v) >> shift % width & ones]
        for u, v, shift in zip(x, y, by)
    ]
    assert out[4, :count].tolist() == [u for u, v in zip(x, y) if u < v]


@pytest.mark.parametrize("processor", ["AVX512", "AVX2", "other"])
@pytest.mark.slow
def test_another_processor(processor, tmp_path):
    """LLVM compiles the code meant for AVX-512 for any processor, but that meant for AVX2 only where it runs."""
    flags = processor == "AVX512", processor == "AVX2"
    if flags == (lowering.AVX512, lowering.AVX2):
        pytest.skip("every other test runs on this kind of processor")
    if processor == "AVX2" and not lowering.AVX512:
        pytest.skip("this processor has no AVX2")
    chosen = "operations or test_hops"
    if processor != "other":  # whose words are as wide as those of AVX2
        chosen += " or unlike_sets or across_chunks or test_returns or (test_dense and wall)"
    chosen += " or diagonals_give or queens_give or (long_search and 0.744)"
    script = (
        "import sys, pytest; from nimsweep.kernels.simd import lowering;"
        f"lowering.AVX512, lowering.AVX2 = {flags}; sys.exit(pytest.main(sys.argv[1:]))"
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
