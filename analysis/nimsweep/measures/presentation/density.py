"""The words, tables and figures of densities."""

from nimsweep.batch import Row
from nimsweep.inputs import plural
from nimsweep.inputs.fields import span_in_words, write_span
from nimsweep.measures.density import CoinDensity, FirstHeaps, HeapDensity
from nimsweep.measures.presentation.base import OfCoins, Presentation
from nimsweep.measures.presentation.figure_specs import AnyFigure, Curves
from nimsweep.measures.presentation.table_specs import Table, table

_LISTED_STRIPS = 30  # in the default table
_DRAWN_HEAPS = 10**5  # by default


class OfFirstHeaps(Presentation):
    """Counts among the first heaps, which are drawn against the number of heaps."""

    measure: FirstHeaps

    def headline_rows(self) -> Row:
        return {"heaps": self.measure.heaps}

    def terms_to_draw(self, row: Row) -> int:
        return min(self.measure.heaps, _DRAWN_HEAPS)

    def tables(self) -> dict[str, Table]:
        columns = [self.measure.labels[0], *(self.measure.parameters or ()), "heaps", "p_count", "p_density"]
        if self.measure.values == "nim":
            columns.append("max_value")
        round_numbers = f"heaps in {[self.measure.heaps, *(10**power for power in range(1, 16))]}"
        return {"p-counts": table("The P-positions among the first heaps of", *columns, where=round_numbers)}

    def subject(self) -> str:
        return f"The P-positions among the first {plural(self.measure.heaps, 'heap')} of"

    def figures(self) -> dict[str, AnyFigure]:
        figures: dict[str, AnyFigure] = {
            "p-density": Curves("heaps", "p_density", xlog=True, ylog=self.thins_out()),
            "p-count": Curves("heaps", "p_count", xlog=True, ylog=True, slope=True),
        }
        if self.measure.values == "nim":
            figures["max-value"] = Curves("heaps", "max_value", xlog=True, ylog=True, slope=True)
        return figures

    def thins_out(self) -> bool:
        """Return whether the P-density is likely to tend to 0."""
        return True


class OfHeapDensities(OfFirstHeaps):
    measure: HeapDensity

    def thins_out(self) -> bool:
        return bool(self.measure.sets and not self.measure.sets.finite)


class OfCoinDensities(OfCoins):
    """Counts on a strip, which are drawn against its length."""

    measure: CoinDensity

    side_by_side = ("coins",)

    def tables(self) -> dict[str, Table]:
        columns = (*self.measure.labels, *(self.measure.parameters or ()), "positions", "p_count", "p_density")
        if len(self.measure.squares) <= _LISTED_STRIPS:
            return {"p-counts": table("The number of P-positions in", *columns)}
        every = 1 + (len(self.measure.squares) - 1) // _LISTED_STRIPS
        strips = f"squares in {list(self.measure.squares[::-every])}"
        return {"p-counts": table("The number of P-positions, on some of the strips, in", *columns, where=strips)}

    def subject(self) -> str:
        return "The number of P-positions in"

    def inputs_words(self) -> list[str]:
        coins, squares = (span_in_words(write_span(span)) for span in (self.measure.coins, self.measure.squares))
        noun = "coin" if self.measure.coins[-1] == 1 else "coins"
        return [f"{coins} {noun} on {squares} squares", *super().inputs_words()]

    def headline_rows(self) -> Row:
        return {"squares": self.measure.squares[-1]}

    def figures(self) -> dict[str, AnyFigure]:
        wide = self.measure.squares[-1] >= 8 * self.measure.squares[0]
        return {"p-density": Curves("squares", "p_density", xlog=wide, ylog=not self.measure.sets)}
