"""The words, tables and figures of periods."""

from collections.abc import Mapping

from nimsweep.batch import Row
from nimsweep.games import registry
from nimsweep.inputs import limits
from nimsweep.measures.period import OBSERVED_HEAPS, CoinPeriod, HeapPeriod, Periodic
from nimsweep.measures.presentation.base import OfCoins, Presentation
from nimsweep.measures.presentation.figure_specs import FEW, AnyFigure, Binned, figure
from nimsweep.measures.presentation.table_specs import Table, table
from nimsweep.measures.vocabulary import ALL_BUT_TERMS, TERMS, Term
from nimsweep.sources.base import Nouns

LEAST = (
    "The period p and the preperiod q are the least for which the sequence, counted from 0, repeats with p from its "
    "term q on, up to a constant gain if the values grow without end."
)


class OfPeriods(Presentation):
    """What the periods of all games share: how they are proved, their catalogue and their distributions."""

    measure: Periodic

    def terms_to_draw(self, row: Row) -> int:
        period, preperiod, _ = self.measure.cycle_columns()
        if row.get(period) is None:
            return min(self.measure.max_heaps, OBSERVED_HEAPS)
        periodic_part = max(4 * row[period], row[preperiod] // 4)
        return min(max(row[preperiod] + periodic_part, 40), limits.WORD)

    def subject(self) -> str:
        periods = "observed periods" if self.measure.only_observes() else "periods"
        return f"The {periods} of the {'nim values' if self.measure.nim else 'outcomes'} of"

    def methods(self) -> list[str]:
        if self.measure.only_observes():
            pattern = (
                f"that of the shortest pattern, perhaps with a constant gain, that fills at least the last half of "
                f"{self.measure.max_heaps:,} terms and occurs at least three times"
            )
            return [f"The periods of {self.game_words()} are only observed: each is {pattern}."]
        proof = [
            "A period counts as proved only when a run of values that determines all later ones has recurred and "
            "has been compared exactly, or when a theorem gives it.",
            LEAST,
        ]
        if self.measure.game not in registry.BUILT_IN.values():
            proof.append(
                f"For {self.game_words()} the proof rests on a promise in its rules: that "
                " all large heaps have the same moves, of bounded size. That promise was tested, and not proved."
            )
        return proof

    def tables(self) -> dict[str, Table]:
        if not self.measure.terms:
            return {}
        period, preperiod, _ = self.measure.cycle_columns()
        terms = "nim values" if self.measure.nim else "outcomes (0 for P)"
        caption = f"The {terms}, with the {self.measure.heading(period)} overlined if it fits and repeats as powers, of"
        labels = (*self.measure.labels, *(self.measure.parameters or ()))
        return {"catalogue": table(caption, *labels, preperiod, period, "sequence")}

    def figures(self) -> dict[str, AnyFigure]:
        period, preperiod, _ = self.measure.cycle_columns()
        figures: dict[str, AnyFigure] = {}
        if "sets" in self.measure.sources():
            figures = {"period": Binned(period, against_group=True), "preperiod": Binned(preperiod, against_group=True)}
        figures["period-distribution"] = Binned(period)
        if "sets" in self.measure.sources() and not self.measure.only_observes():
            figures["p-density"] = Binned("p_density")
        return figures

    def _family_figure(self) -> dict[str, AnyFigure]:
        """Return a figure of the period against the names of a family, if it has one or two."""
        period = self.measure.cycle_columns().period
        if not all(source.has_one_set_a_point() for source in self.measure.sources().values()):
            return {}  # it would show only the longest period of each sample
        match list(self.measure.ranges()):
            case [x]:
                return {"family": figure(x=x, y=period)}
            case [x, y]:
                return {"family": figure(kind="heatmap", x=x, y=y, color=period, colorlog=True)}
        return {}


class OfHeapPeriods(OfPeriods):
    measure: HeapPeriod

    def vocabulary(self) -> Mapping[str, Term]:
        return ALL_BUT_TERMS if self.measure.is_all_but() else TERMS

    def figures(self) -> dict[str, AnyFigure]:
        return super().figures() | self._family_figure()


class OfCoinPeriods(OfCoins, OfPeriods):
    """The periods of a coin game, as its last coin moves out."""

    measure: CoinPeriod

    term = "gap before the last coin"

    def subject(self) -> str:
        return super().subject().removesuffix(" of") + " as the last coin moves out in"

    def inputs_words(self) -> list[str]:
        return [self.measure.fixed.words(Nouns("fixed position", "coin")), *super().inputs_words()]

    def figures(self) -> dict[str, AnyFigure]:
        measure = self.measure
        period = measure.cycle_columns().period
        figures = super().figures()
        if measure.games() or measure.fixed.parameters():
            figures |= self._family_figure()
        games = sum(map(len, ranked.spans())) if (ranked := measure.games()) else 1
        by_steps = 1 < games <= FEW and not measure.parameters
        figures["period-by-fixed"] = figure(
            x="fixed[-1]",
            y=period,
            ylog=True,
            color="moves" if by_steps else "len(fixed)",
            xlabel="last fixed coin",
            colorlabel="steps" if by_steps else "fixed coins",
            caption=f"The {measure.heading(period)} against the place of the last fixed coin in",
        )
        if games <= 1:  # several games would share each cell
            figures["two-fixed-coins"] = figure(
                kind="heatmap",
                x="fixed[0]",
                y="fixed[1]",
                color=period,
                colorlog=True,
                where="len(fixed) == 2",
                xlabel="first fixed coin",
                ylabel="second fixed coin",
                caption=f"The {measure.heading(period)} as a third coin moves out past two fixed ones in",
            )
        return figures
