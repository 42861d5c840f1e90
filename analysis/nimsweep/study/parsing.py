"""Make a `Sweep` from its keys, and check it before any row is computed."""

from pathlib import Path

from nimsweep.engines.lookup import engine_for
from nimsweep.games import registry
from nimsweep.inputs import InputError, Misplaced, suggest
from nimsweep.inputs.fields import at
from nimsweep.measures import lookup
from nimsweep.study.comparing import Compared, Side
from nimsweep.study.keys import Common
from nimsweep.study.sweep import Sweep
from nimsweep.study.validation import validate


def parse_sweep(name: str, keys: object, folder: Path = Path(), games: registry.Games = registry.BUILT_IN) -> Sweep:
    """Return the sweep with these keys, or raise `InputError`. Its files are looked for in `folder`."""
    if not isinstance(keys, dict):
        raise InputError("a sweep needs keys, such as `game: subtraction` and `sets: {size: 3, max: 20}`")
    of_measures = lookup.all_keys()
    known = [*sorted(of_measures), *Common.known_keys()]
    for key in keys:
        if key not in known:
            raise Misplaced((key,), f"unknown key; {suggest(str(key), known)}")
    if "game" not in keys:
        raise InputError(f"`game` is missing; add one of {', '.join(games)}")
    with at("game"):
        game = registry.find(keys["game"], games)

    measure_keys = {key: value for key, value in keys.items() if key in of_measures}
    common_keys = {key: value for key, value in keys.items() if key not in of_measures}
    measure = lookup.read_measure(game, keys.get("measure", lookup.default_measure(game)), measure_keys, folder)
    with at():
        common = Common.model_validate(common_keys | {"measure": measure.name})

    engine = engine_for(game, measure.name)(measure)
    sides = []
    for side, comparison in common.compare.items():
        with at("compare", side):
            sides.append(Side.of(side, comparison, measure, games))
    sweep = Sweep(name, measure, Compared(engine, sides) if sides else engine, common, tuple(sides))
    sweep.engine.compile_rules(common.compile)
    validate(sweep)
    return sweep
