"""Find the engine of a game. A fast path is for one exact class: a subclass has other rules, and the plain path."""

from collections.abc import Collection
from typing import Any

from nimsweep.games.kinds import kind_of, load
from nimsweep.games.nim import Nim
from nimsweep.games.northcott import Northcott
from nimsweep.games.octal import Octal
from nimsweep.games.ruleset import Ruleset
from nimsweep.games.silver_dollar import Dollar, DollarVariant, SilverDollar
from nimsweep.games.subtraction import AllBut, Subtraction
from nimsweep.games.vector_subtraction import VectorSubtraction
from nimsweep.games.welter import Welter
from nimsweep.games.wythoff import Wythoff

# They are named, and imported only when asked for, so that solving one position loads no numpy.
ENGINES: dict[tuple[type[Ruleset], str], str] = {
    (Subtraction, "period"): "engines.subtraction.period:SubtractionPeriod",
    (Subtraction, "density"): "engines.subtraction.density:SubtractionDensity",
    (Subtraction, "position"): "positions.nim_and_subtraction:SubtractionHeaps",
    (AllBut, "position"): "positions.all_but:AllButHeaps",
    (Octal, "period"): "engines.octal.sweeps:OctalPeriods",
    (Octal, "density"): "engines.octal.sweeps:OctalDensities",
    (Octal, "position"): "positions.octal:OctalHeaps",
    (VectorSubtraction, "position"): "positions.two_heaps:SubtractionVectors",
    (Wythoff, "position"): "positions.two_heaps:WythoffHeaps",
    (VectorSubtraction, "density"): "engines.vectors.density:SubtractionCounts",
    (VectorSubtraction, "value"): "engines.vectors.value:SubtractionValues",
    (VectorSubtraction, "period"): "engines.vectors.period:SubtractionRowPeriods",
    (Wythoff, "density"): "engines.vectors.density:WythoffCounts",
    (Wythoff, "value"): "engines.vectors.value:WythoffValues",
    (Wythoff, "period"): "engines.vectors.period:WythoffRowPeriods",
    (Nim, "position"): "positions.nim_and_subtraction:NimHeaps",
    (Northcott, "position"): "positions.nim_and_subtraction:NimHeaps",
    (Welter, "period"): "engines.coins.period:MovingCoinPeriod",
    (Welter, "density"): "engines.coins.density:CoinCounts",
    (Welter, "value"): "engines.coins.value:CoinValues",
    (Welter, "position"): "positions.coins:WelterCoins",
    (SilverDollar, "period"): "engines.coins.period:MovingCoinPeriod",
    (SilverDollar, "density"): "engines.coins.density:CoinCounts",
    (SilverDollar, "value"): "engines.coins.value:CoinValues",
    (SilverDollar, "position"): "positions.coins:SilverDollarCoins",
    (DollarVariant, "position"): "positions.coins:DollarVariantCoins",
    (Dollar, "position"): "positions.coins:DollarCoins",
}


def plain_path(game: type[Ruleset], measure: str) -> Any:
    """Return the class that computes a measure, or solves a `position`, from the game's options alone."""
    kind = kind_of(game)
    return load(kind.positions if measure == "position" else kind.measures[measure].plain_path)


def engine_for(game: type[Ruleset], measure: str) -> Any:
    """Return the class that computes a measure of a game: an `Engine`, or for `position` an `Analysis`."""
    if (game, measure) in ENGINES:
        return load(ENGINES[game, measure])
    return plain_path(game, measure)


def has_fast_path(game: type[Ruleset], measure: str, plays: str | Collection[str] = ()) -> bool:
    """Return whether other code than the plain solver makes the rows, in each of these plays."""
    if game is Octal and "misere" in plays:
        return False
    return (game, measure) in ENGINES
