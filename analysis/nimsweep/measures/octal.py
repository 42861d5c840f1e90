"""The periods and the densities of octal games, which are swept by `codes`."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import field_validator

from nimsweep.batch import Row
from nimsweep.expressions import Expression
from nimsweep.games.ruleset import Ruleset
from nimsweep.inputs import InputError, limits
from nimsweep.inputs.fields import number
from nimsweep.measures.base import Measure, Plays
from nimsweep.measures.columns import GROUP, Column, Columns
from nimsweep.measures.density import FirstHeaps
from nimsweep.measures.period import Periodic
from nimsweep.measures.presentation.figure_specs import FEW, AnyFigure, Binned, Gallery, Tiles, figure
from nimsweep.measures.presentation.table_specs import Table, table
from nimsweep.measures.presentation.vocabulary import OCTAL_TERMS, Term
from nimsweep.sources.base import Ranked
from nimsweep.sources.codes import OctalCodes

MAX_HEAPS = 20_000  # by default
_MAPPED_DIGITS = 6
_NAMES: Columns = {"code": Column("text", "label"), "standard_form": Column("text", heading="standard form")}


class OctalMeasure(Measure):
    unit = "game"
    codes: OctalCodes
    play: Plays = ("normal",)

    def ranked(self) -> Ranked:
        return self.codes

    def inputs_words(self) -> list[str]:
        return [self.codes.words(self.set_nouns)]

    def vocabulary(self) -> Mapping[str, Term]:
        return OCTAL_TERMS

    def result_names(self) -> list[str]:
        return [name for name in super().result_names() if name != "standard_form"]


class OctalPeriod(OctalMeasure, Periodic):
    max_heaps: Annotated[int, *number(1, limits.MAX_HEAPS)] = MAX_HEAPS

    @field_validator("play")
    @classmethod
    def _check_play(cls, plays: tuple[str, ...]) -> tuple[str, ...]:
        if "misere" in plays:
            cure = "`values` and `measure: density` give the first misère values"
            raise InputError(f"the period of an octal game is proved only in normal play; {cure}")
        return plays

    @classmethod
    def can_prove(cls, game: type[Ruleset]) -> bool:
        return True

    def own_columns(self) -> Columns:
        return _NAMES | {GROUP: Column("int", "group", "largest move")} | self.result_columns()

    def terms_to_draw(self, row: Row) -> int:
        return super().terms_to_draw(row) if row.get(self.records[0]) else min(self.max_heaps, MAX_HEAPS)

    def methods(self) -> list[str]:
        return [
            "The period of an octal game counts as proved only when the values that were computed reach the bound of "
            "Guy and Smith, from which on it is known to last.",
            "Proved periods and preperiods are the least possible.",
        ]

    def tables(self) -> dict[str, Table]:
        period, preperiod, _ = self.cycle_columns()
        columns = ["code", "standard_form", preperiod, period, "max_value"]
        if self.terms:
            return {"catalogue": table(super().tables()["catalogue"].caption or "", *columns, "sequence")}
        return {"catalogue": table("The periods, where one is proved, of", *columns)}

    def _place_on_the_map(self, code: str) -> tuple[str, str]:
        assert self.codes.digits
        padded, cut = code.ljust(2 + self.codes.digits, "0"), 2 + self.codes.digits // 2
        return padded[cut:], padded[:cut]

    def figures(self) -> dict[str, AnyFigure]:
        period, preperiod, _ = self.cycle_columns()
        folded = figure(kind="sequence", wrap="period", where=f"1 < {period} <= 400 and {preperiod} <= 40 * {period}")
        few_values = f" and max_value < {FEW}" if self.nim else ""
        legible = Expression(f"{preperiod} if {period} <= 40 and {preperiod} <= 12 * {period}{few_values} else 0")
        late = "different periods that start late"
        figures: dict[str, AnyFigure] = {
            "values": Gallery(figure(kind="sequence"), Expression(preperiod), period, late),
            "folded": Gallery(folded, legible, period, f"short and {late}"),
        }
        if self.codes.digits and self.codes.digits <= _MAPPED_DIGITS:
            figures["map"] = Tiles("code", period, self._place_on_the_map, "last digits", "first digits")
        return figures | {"period-distribution": Binned(period)}


class OctalDensity(OctalMeasure, FirstHeaps):
    def own_columns(self) -> Columns:
        return _NAMES | self.counting_columns()

    def figures(self) -> dict[str, AnyFigure]:
        rank, why = ("max_value", "large values") if self.values == "nim" else ("p_count", "many P-positions")
        values = Gallery(figure(kind="sequence"), Expression(rank), rank, why)
        return {"values": values} | super().figures()
