"""Which vector instructions numba compiles for. That also keys its cache."""

from numba.core.registry import cpu_target

_TRIPLE, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()
AVX512 = "+avx512bw" in _FEATURES.split(",")
AVX2 = "+avx2" in _FEATURES.split(",") and not AVX512
NEON = _TRIPLE.startswith(("aarch64", "arm64"))  # every such processor has it, though macOS lists no features
SSSE3 = "+ssse3" in _FEATURES.split(",") and not AVX2 and not AVX512
