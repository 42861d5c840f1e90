"""The fast paths. Each is for one exact class: a subclass has other rules, and so gets the plain path."""

from importlib import import_module
from typing import Any

from nimsweep.games.nim import Nim
from nimsweep.games.northcott import Northcott
from nimsweep.games.octal import Octal
from nimsweep.games.ruleset import CoinGame, HeapGame, Ruleset
from nimsweep.games.silver_dollar import Dollar, DollarVariant, SilverDollar
from nimsweep.games.subtraction import AllBut, Subtraction
from nimsweep.games.welter import Welter

# They are named, and imported only when asked for, so that solving one position loads no numpy.
ENGINES: dict[tuple[type[Ruleset], str], str] = {
    (Subtraction, "period"): "engines.subtraction.period.SubtractionPeriod",
    (Subtraction, "density"): "engines.subtraction.density.SubtractionDensity",
    (Subtraction, "position"): "positions.nim_and_subtraction.SubtractionHeaps",
    (AllBut, "position"): "positions.all_but.AllButHeaps",
    (Octal, "period"): "engines.octal.sweeps.OctalPeriods",
    (Octal, "density"): "engines.octal.sweeps.OctalDensities",
    (Octal, "position"): "positions.octal.OctalHeaps",
    (Nim, "position"): "positions.nim_and_subtraction.NimHeaps",
    (Northcott, "position"): "positions.nim_and_subtraction.NimHeaps",
    (Welter, "period"): "engines.coins.period.MovingCoinPeriod",
    (Welter, "density"): "engines.coins.density.CoinCounts",
    (Welter, "value"): "engines.coins.value.CoinValues",
    (Welter, "position"): "positions.coins.WelterCoins",
    (SilverDollar, "period"): "engines.coins.period.MovingCoinPeriod",
    (SilverDollar, "density"): "engines.coins.density.CoinCounts",
    (SilverDollar, "value"): "engines.coins.value.CoinValues",
    (SilverDollar, "position"): "positions.coins.SilverDollarCoins",
    (DollarVariant, "position"): "positions.coins.DollarVariantCoins",
    (Dollar, "position"): "positions.coins.DollarCoins",
}
_PLAIN: dict[tuple[type[Ruleset], str], str] = {
    (HeapGame, "period"): "engines.rules.plain.PlainPeriod",
    (HeapGame, "density"): "engines.rules.plain.PlainHeapDensity",
    (HeapGame, "position"): "positions.analysis.PlainHeaps",
    (CoinGame, "period"): "engines.rules.plain.PlainPeriod",
    (CoinGame, "density"): "engines.rules.plain.PlainCoinDensity",
    (CoinGame, "value"): "engines.rules.plain.PlainValue",
    (CoinGame, "position"): "positions.analysis.PlainCoins",
}


def _load(package: str, path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(import_module(f"{package}.{module}"), name)


def plain_path(game: type[Ruleset], measure: str) -> Any:
    return _load("nimsweep", _PLAIN[HeapGame if issubclass(game, HeapGame) else CoinGame, measure])


def engine_for(game: type[Ruleset], measure: str) -> Any:
    """Return the class that computes a measure of a game: an `Engine`, or for `position` an `Analysis`."""
    if (game, measure) in ENGINES:
        return _load("nimsweep", ENGINES[game, measure])
    return plain_path(game, measure)
