"""The periods and the densities of octal games, which are swept by `codes`."""

from typing import Annotated

from pydantic import field_validator

from nimsweep.games.octal import read_code
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, Json, limits
from nimsweep.inputs.fields import number
from nimsweep.measures.base import Measure, Plays
from nimsweep.measures.columns import GROUP, Column, Columns
from nimsweep.measures.density import FirstHeaps
from nimsweep.measures.one_game import OneGame
from nimsweep.measures.period import Periodic
from nimsweep.sources.base import Ranked
from nimsweep.sources.codes import OctalCodes

MAX_HEAPS = 20_000  # by default
_NAMES: Columns = {
    "code": Column("text", "label", spelling=read_code),
    "standard_form": Column("text", heading="standard form", spelling=read_code),
}


class OctalMeasure(Measure):
    """The keys that the measures of octal games share."""

    unit = "game"
    codes: OctalCodes
    play: Plays = ("normal",)

    def ranked(self) -> Ranked:
        return self.codes

    def result_names(self) -> list[str]:
        return [name for name in super().result_names() if name != "standard_form"]


class OctalPeriod(OctalMeasure, Periodic):
    """The period of an octal game, in normal play."""

    max_heaps: Annotated[int, *number(1, limits.MAX_HEAPS)] = MAX_HEAPS

    @field_validator("play")
    @classmethod
    def _check_play(cls, plays: tuple[str, ...]) -> tuple[str, ...]:
        if "misere" in plays:
            hint = "`values` and `measure: density` give the first misère values"
            raise InputError(f"the period of an octal game is proved only in normal play; {hint}")
        return plays

    @classmethod
    def can_prove(cls, game: type[Ruleset]) -> bool:
        return True

    @classmethod
    def keys_for_period(cls, one: OneGame) -> Json:
        """Return the keys of a sweep with this one period. The code may stand in the place of the moves."""
        if one.all_but:
            raise InputError("an octal game has no option `all_but`; leave it out")
        if one.code is None:
            one = one._replace(code=one.moves, moves=None)
        if one.code is None:
            raise InputError("an octal game needs its code, such as 0.137")
        return super().keys_for_period(one)

    @classmethod
    def keys_for_values(cls, one: OneGame, terms: int) -> Json:
        return cls.keys_for_period(one) | {"measure": "density", "heaps": terms}

    def own_columns(self) -> Columns:
        return _NAMES | {GROUP: Column("int", "group", "largest move")} | self.result_columns()


class OctalDensity(OctalMeasure, FirstHeaps):
    """The P-positions among the first heaps of an octal game."""

    def own_columns(self) -> Columns:
        return _NAMES | self.counting_columns()
