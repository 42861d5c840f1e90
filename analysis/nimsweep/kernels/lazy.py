"""The kernels, each imported when first used. A job that only reads tables is spared numba, a third of its time."""

import threading
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nimsweep.kernels import cycles, repeats, sampling, subsets, tally, totals
    from nimsweep.kernels.coins import coin_rows, coin_sieve, coin_values, ranks
    from nimsweep.kernels.octal import octal_values
    from nimsweep.kernels.rules import rule_loading, rule_search, rule_table, rule_windows
    from nimsweep.kernels.subtraction import all_but, along, dense, hops, plane_sweep, returns, sieve, streams
    from nimsweep.kernels.subtraction.along import symmetric
    from nimsweep.kernels.vectors import diagonals, queens, row_periods

__all__ = [
    "all_but",
    "along",
    "coin_rows",
    "coin_sieve",
    "coin_values",
    "cycles",
    "dense",
    "diagonals",
    "hops",
    "octal_values",
    "plane_sweep",
    "queens",
    "ranks",
    "repeats",
    "returns",
    "row_periods",
    "rule_loading",
    "rule_search",
    "rule_table",
    "rule_windows",
    "sampling",
    "sieve",
    "streams",
    "subsets",
    "symmetric",
    "tally",
    "totals",
]
_PACKAGES = {
    "nimsweep.kernels": ("cycles", "repeats", "sampling", "subsets", "tally", "totals"),
    "nimsweep.kernels.coins": ("coin_rows", "coin_sieve", "coin_values", "ranks"),
    "nimsweep.kernels.octal": ("octal_values",),
    "nimsweep.kernels.rules": ("rule_loading", "rule_search", "rule_table", "rule_windows"),
    "nimsweep.kernels.subtraction": ("all_but", "along", "dense", "hops", "plane_sweep", "returns", "sieve", "streams"),
    "nimsweep.kernels.subtraction.along": ("symmetric",),
    "nimsweep.kernels.vectors": ("diagonals", "queens", "row_periods"),
}
_importing = threading.RLock()  # two threads that import numba at once can each get half of it


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name
        self._module: ModuleType | None = None

    def __getattr__(self, attribute: str) -> Any:
        if self._module is None:
            with _importing:
                self._module = import_module(self._name)
        return getattr(self._module, attribute)


globals().update({name: _Module(f"{package}.{name}") for package, names in _PACKAGES.items() for name in names})
