"""The words, tables and figures of octal games."""

from collections.abc import Mapping

from nimsweep.batch import Row
from nimsweep.expressions import Expression
from nimsweep.measures.octal import MAX_HEAPS, OctalDensity, OctalMeasure, OctalPeriod
from nimsweep.measures.presentation.base import Presentation
from nimsweep.measures.presentation.density import OfFirstHeaps
from nimsweep.measures.presentation.figure_specs import FEW, AnyFigure, Binned, Gallery, Tiles, figure
from nimsweep.measures.presentation.period import LEAST, OfPeriods
from nimsweep.measures.presentation.table_specs import Table, table
from nimsweep.measures.vocabulary import OCTAL_TERMS, Term

_MAPPED_DIGITS = 6  # longer codes are too many for a map


class OfCodes(Presentation):
    """The words that the measures of octal games share."""

    measure: OctalMeasure

    def inputs_words(self) -> list[str]:
        return [self.measure.codes.words(self.set_nouns)]

    def vocabulary(self) -> Mapping[str, Term]:
        return OCTAL_TERMS


class OfOctalPeriods(OfCodes, OfPeriods):
    measure: OctalPeriod

    def terms_to_draw(self, row: Row) -> int:
        if row.get(self.measure.cycle_columns().period):
            return super().terms_to_draw(row)
        return min(self.measure.max_heaps, MAX_HEAPS)

    def methods(self) -> list[str]:
        return [
            "The period of an octal game counts as proved only when the values that were computed reach the bound of "
            "Guy and Smith, from which on it is known to last.",
            LEAST,
        ]

    def tables(self) -> dict[str, Table]:
        period, preperiod, _ = self.measure.cycle_columns()
        columns = ["code", "standard_form", preperiod, period, "max_value"]
        if self.measure.terms:
            return {"catalogue": table(super().tables()["catalogue"].caption or "", *columns, "sequence")}
        return {"catalogue": table("The periods, where one is proved, of", *columns)}

    def _place_on_the_map(self, code: str) -> tuple[str, str]:
        """Return a code's column and line: the last half of its digits, and the first."""
        assert self.measure.codes.digits
        padded = code.ljust(2 + self.measure.codes.digits, "0")
        cut = 2 + self.measure.codes.digits // 2
        return padded[cut:], padded[:cut]

    def figures(self) -> dict[str, AnyFigure]:
        period, preperiod, _ = self.measure.cycle_columns()
        folded = figure(kind="sequence", wrap="period", where=f"1 < {period} <= 400 and {preperiod} <= 40 * {period}")
        few_values = f" and max_value < {FEW}" if self.measure.nim else ""
        legible = Expression(f"{preperiod} if {period} <= 40 and {preperiod} <= 12 * {period}{few_values} else 0")
        late = "periods that differ from each other and start late"
        figures: dict[str, AnyFigure] = {
            "values": Gallery(figure(kind="sequence"), Expression(preperiod), period, late),
            "folded": Gallery(folded, legible, period, f"short {late}"),
        }
        if self.measure.codes.digits and self.measure.codes.digits <= _MAPPED_DIGITS:
            figures["map"] = Tiles("code", period, self._place_on_the_map, "last digits", "first digits")
        return figures | {"period-distribution": Binned(period)}


class OfOctalDensities(OfCodes, OfFirstHeaps):
    measure: OctalDensity

    def figures(self) -> dict[str, AnyFigure]:
        nim = self.measure.values == "nim"
        rank = "max_value" if nim else "p_count"
        why = "large values" if nim else "many P-positions"
        values = Gallery(figure(kind="sequence"), Expression(rank), rank, why)
        return {"values": values} | super().figures()
