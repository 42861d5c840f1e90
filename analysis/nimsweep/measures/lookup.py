"""Find a game's measures by its kind, and check the keys of one."""

from typing import Any

from nimsweep.games import kinds
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import Misplaced, choice
from nimsweep.inputs.fields import at
from nimsweep.measures.base import Measure
from nimsweep.measures.presentation.base import Presentation


def measures_in(kind: kinds.Kind) -> dict[str, type[Measure]]:
    return {name: kinds.load(parts.measure) for name, parts in kind.measures.items()}


def measures_of(game: type[Ruleset]) -> dict[str, type[Measure]]:
    return measures_in(kinds.kind_of(game))


def default_measure(game: type[Ruleset]) -> str:
    return next(iter(kinds.kind_of(game).measures))


def all_measures() -> list[type[Measure]]:
    every_kind = (*kinds.KINDS.values(), *kinds.OF_ONE_CLASS.values())
    return [measure for kind in every_kind for measure in measures_in(kind).values()]


def all_keys() -> set[str]:
    """Return the keys that any measure has."""
    return {key for measure in all_measures() for key in measure.known_keys()}


def presentation_of(measure: Measure) -> Presentation:
    presentation: type[Presentation] = kinds.load(kinds.kind_of(measure.game).measures[measure.name].presentation)
    return presentation(measure)


def read_measure(game: type[Ruleset], name: object, keys: dict[str, Any], folder: object = None) -> Measure:
    """Check the keys of a measure. Files are looked for in `folder`."""
    with at("measure"):
        measure = measures_of(game)[choice(f"{game.name} measure", name, measures_of(game))]
    for key in keys:
        if key not in measure.known_keys():
            raise Misplaced((key,), f"has no meaning in {game.name} {name} sweeps", "remove it, or change `measure`")
    with at():
        return measure.model_validate(keys | {"game": game}, context=folder)
