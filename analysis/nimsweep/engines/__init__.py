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
    (Subtraction, "period"): "subtraction_period.SubtractionPeriod",
    (Subtraction, "density"): "subtraction_density.SubtractionDensity",
    (Subtraction, "position"): "heap_positions.SubtractionHeaps",
    (AllBut, "position"): "all_but_positions.AllButHeaps",
    (Octal, "period"): "octal.OctalPeriods",
    (Octal, "density"): "octal.OctalDensities",
    (Octal, "position"): "octal_positions.OctalHeaps",
    (Nim, "position"): "heap_positions.NimHeaps",
    (Northcott, "position"): "heap_positions.NimHeaps",
    (Welter, "period"): "coin_period.MovingCoinPeriod",
    (Welter, "density"): "coin_density.CoinCounts",
    (Welter, "value"): "coin_value.CoinValues",
    (Welter, "position"): "coin_positions.WelterCoins",
    (SilverDollar, "period"): "coin_period.MovingCoinPeriod",
    (SilverDollar, "density"): "coin_density.CoinCounts",
    (SilverDollar, "value"): "coin_value.CoinValues",
    (SilverDollar, "position"): "coin_positions.SilverDollarCoins",
    (DollarVariant, "position"): "coin_positions.DollarVariantCoins",
    (Dollar, "position"): "coin_positions.DollarCoins",
}
_PLAIN: dict[tuple[type[Ruleset], str], str] = {
    (HeapGame, "period"): "plain.PlainPeriod",
    (HeapGame, "density"): "plain.PlainHeapDensity",
    (HeapGame, "position"): "position.PlainHeaps",
    (CoinGame, "period"): "plain.PlainPeriod",
    (CoinGame, "density"): "plain.PlainCoinDensity",
    (CoinGame, "value"): "plain.PlainValue",
    (CoinGame, "position"): "position.PlainCoins",
}


def _load(package: str, path: str) -> Any:
    module, name = path.split(".")
    return getattr(import_module(f"{package}.{module}"), name)


def plain_path(game: type[Ruleset], measure: str) -> Any:
    return _load("nimsweep.measures", _PLAIN[HeapGame if issubclass(game, HeapGame) else CoinGame, measure])


def engine_for(game: type[Ruleset], measure: str) -> Any:
    """Return the class that computes a measure of a game: an `Engine`, or for `position` an `Analysis`."""
    if (game, measure) in ENGINES:
        return _load(__name__, ENGINES[game, measure])
    return plain_path(game, measure)
