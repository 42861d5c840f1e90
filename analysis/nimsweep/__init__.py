"""Proved periods, exact densities and print-ready figures for impartial games.

Each name is imported when first used, so that `import nimsweep` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nimsweep.api.export import export
    from nimsweep.api.find import find
    from nimsweep.api.forecast import forecast
    from nimsweep.api.graph import graph
    from nimsweep.api.latex import latex
    from nimsweep.api.period import period
    from nimsweep.api.results import Results
    from nimsweep.api.run import run
    from nimsweep.api.solve import Game, matches, solve, solve_sum
    from nimsweep.api.style import style
    from nimsweep.api.table import table
    from nimsweep.api.values import values
    from nimsweep.api.verify import verify
    from nimsweep.games.grundy import mex, nim_sum
    from nimsweep.games.plain import Split
    from nimsweep.games.ruleset import CoinGame, HeapGame, VectorGame
    from nimsweep.inputs import InputError, RunError
    from nimsweep.inputs.shipped import SNAKEFILE, studies

_HOMES = {
    "api.export": ("export",),
    "api.forecast": ("forecast",),
    "api.results": ("Results",),
    "api.run": ("run",),
    "api.period": ("period",),
    "api.values": ("values",),
    "api.verify": ("verify",),
    "games.grundy": ("mex", "nim_sum"),
    "api.table": ("table",),
    "api.find": ("find",),
    "api.latex": ("latex",),
    "api.style": ("style",),
    "games.ruleset": ("CoinGame", "HeapGame", "VectorGame"),
    "games.plain": ("Split",),
    "inputs": ("InputError", "RunError"),
    "api.graph": ("graph",),
    "api.solve": ("Game", "matches", "solve", "solve_sum"),
    "inputs.shipped": ("SNAKEFILE", "studies"),
}
__all__ = [
    "SNAKEFILE",
    "CoinGame",
    "Game",
    "HeapGame",
    "InputError",
    "Results",
    "RunError",
    "Split",
    "VectorGame",
    "export",
    "find",
    "forecast",
    "graph",
    "latex",
    "matches",
    "mex",
    "nim_sum",
    "period",
    "run",
    "solve",
    "solve_sum",
    "studies",
    "style",
    "table",
    "values",
    "verify",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"nimsweep.{home}"), name)
    raise AttributeError(f"module 'nimsweep' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
