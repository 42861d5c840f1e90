"""A game without rules, which stands in for a plug-in's so that stored tables can be read without running its code."""

from collections.abc import Iterable

from nimsweep.games.kinds import KINDS
from nimsweep.games.ruleset import CHOICES, Ruleset
from nimsweep.inputs import InputError, Json
from nimsweep.measures import lookup


def _base_class(keys: Json) -> type[Ruleset]:
    """Return the first kind of game that has this measure with these keys. Released folders do not name the kind."""
    for base, kind in KINDS.items():
        measure = lookup.measures_in(kind).get(keys["measure"])
        if measure and keys.keys() & lookup.all_keys() <= set(measure.known_keys()):
            return base
    raise InputError("no kind of game has these keys")


def stand_in(name: str, keys: Json, has_window: bool) -> type[Ruleset]:
    """Return a game with the same columns as a plug-in's, and no rules."""

    def options(self: Ruleset, position: object) -> Iterable[object]:
        raise InputError(f"that needs the rules of {name}, and so runs the code in inputs/; `run_plugins` allows it")

    body = {"name": name, "options": options, "__annotations__": dict.fromkeys(keys.get("parameters", ()), int)}
    if has_window:
        body["window"] = lambda self: 1
    if "dimensions" in keys:
        body["dimensions"] = keys["dimensions"]
    body["choices"] = {key: CHOICES[key] for key in ("rule", "bag") if key in keys}
    return type("StandIn", (_base_class(keys),), body)
