"""A question about one game, as `period` and `values` ask it: a sweep with one input."""

from typing import Any, NamedTuple

from nimsweep.batch import Batch, Row
from nimsweep.engines.base import Engine
from nimsweep.engines.lookup import engine_for, has_fast_path
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, Json, Misplaced
from nimsweep.kernels import compiling
from nimsweep.measures.base import Variant
from nimsweep.measures.lookup import measures_of, read_measure
from nimsweep.measures.period import Periodic

_IN_A_CALL: dict[str | int, str] = {"sets": "moves", "codes": "code", "rows": "row"}


def period_measure(game: type[Ruleset]) -> type[Periodic]:
    """Return the measure of the period of a game, or raise `InputError` if it has none."""
    measure = measures_of(game).get("period")
    if not measure or not issubclass(measure, Periodic):
        raise InputError(f"{game.name} has no sequence of values")
    return measure


class Question(NamedTuple):
    engine: Engine[Any]
    inputs: Batch  # one row
    variant: Variant

    @staticmethod
    def of(game: type[Ruleset], keys: Json) -> "Question":
        """Check the keys as a sweep's are checked. Those that are None are left out."""
        keys = {key: value for key, value in keys.items() if value is not None}
        try:
            measure = read_measure(game, keys.pop("measure"), keys)
            engine = engine_for(game, measure.name)(measure)
        except Misplaced as error:  # its hint is for a study file, where the moves are called `sets`
            place = [_IN_A_CALL.get(key, key) for key in error.place[:1]]
            raise Misplaced(tuple(place), error.message) from error.__cause__
        variant, *others = measure.variants()
        if others or measure.ranked().spans() != [range(1)]:
            raise InputError("give one rule, one play and one value of each parameter; a study can list several")
        inputs = measure.ranked().take(range(1))
        measure.name_inputs(inputs)
        return Question(engine, inputs, variant)

    def row(self) -> Row:
        return self.inputs.rows()[0] | self.variant

    def prefers_plain_solver(self) -> bool:
        """Return whether the plain solver should be tried first, as the engine would have to load its kernels."""
        return has_fast_path(self.engine.measure.game, "period") and not compiling.has_been_loaded()
