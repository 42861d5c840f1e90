"""The kinds of game. Each declares its measures, with their plain path, and how its positions are solved.

The classes that do that work lie in higher layers, and many need numpy. So they are named here, as `module:Class`, and
`load` imports one when it is asked for. A class may also be given itself.
"""

from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeGuard

from nimsweep.games.octal import Octal
from nimsweep.games.ruleset import CoinGame, HeapGame, Ruleset, VectorGame

Named = str | type


class MeasureParts(NamedTuple):
    measure: Named  # a `Measure`: its keys and its columns
    presentation: Named  # a `Presentation`: its words and its figures
    plain_path: Named  # an `Engine`, which computes it from `options` alone


class Kind(NamedTuple):
    measures: dict[str, MeasureParts]  # by name; the first is the default
    positions: Named  # an `Analysis`, which reads and solves one position from `options` alone


# A game is of the kind of its base class.
KINDS: dict[type, Kind] = {
    HeapGame: Kind(
        {
            "period": MeasureParts(
                "measures.period:HeapPeriod",
                "measures.presentation.period:OfHeapPeriods",
                "engines.rules.period:RulesPeriod",
            ),
            "density": MeasureParts(
                "measures.density:HeapDensity",
                "measures.presentation.density:OfHeapDensities",
                "engines.rules.density:RulesHeapDensity",
            ),
        },
        "positions.plain:PlainHeaps",
    ),
    CoinGame: Kind(
        {
            "period": MeasureParts(
                "measures.period:CoinPeriod",
                "measures.presentation.period:OfCoinPeriods",
                "engines.rules.period:RulesPeriod",
            ),
            "density": MeasureParts(
                "measures.density:CoinDensity",
                "measures.presentation.density:OfCoinDensities",
                "engines.rules.density:RulesCoinDensity",
            ),
            "value": MeasureParts(
                "measures.value:CoinValue",
                "measures.presentation.value:OfCoinValues",
                "engines.rules.value:RulesValue",
            ),
        },
        "positions.plain:PlainCoins",
    ),
    VectorGame: Kind(
        {
            "density": MeasureParts(
                "measures.vectors:VectorDensity",
                "measures.presentation.vectors:OfVectorDensities",
                "engines.rules.boards:RulesVectorDensity",
            ),
            "value": MeasureParts(
                "measures.vectors:VectorValue",
                "measures.presentation.vectors:OfVectorValues",
                "engines.rules.boards:RulesVectorValue",
            ),
            "period": MeasureParts(
                "measures.vectors:VectorPeriod",
                "measures.presentation.vectors:OfVectorPeriods",
                "engines.rules.rows:RulesVectorPeriod",
            ),
        },
        "positions.vectors:PlainVectors",
    ),
}
# Octal games are swept by their codes. A subclass has other rules, and is a heap game like any other.
OF_ONE_CLASS: dict[type[Ruleset], Kind] = {
    Octal: Kind(
        {
            "period": MeasureParts(
                "measures.octal:OctalPeriod",
                "measures.presentation.octal:OfOctalPeriods",
                "engines.octal.sweeps:OctalPeriods",
            ),
            "density": MeasureParts(
                "measures.octal:OctalDensity",
                "measures.presentation.octal:OfOctalDensities",
                "engines.octal.sweeps:OctalDensities",
            ),
        },
        "positions.plain:PlainHeaps",
    ),
}


def kind_of(game: type[Ruleset]) -> Kind:
    return OF_ONE_CLASS.get(game) or next(kind for base, kind in KINDS.items() if issubclass(game, base))


def is_game(thing: object) -> TypeGuard[type[Ruleset]]:
    """Return whether this is the class of a game of any kind."""
    return isinstance(thing, type) and issubclass(thing, tuple(KINDS))


def load(named: Named) -> Any:
    return resolve_name(f"nimsweep.{named}") if isinstance(named, str) else named
