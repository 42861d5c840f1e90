"""The words and figures of the values of coin positions."""

from nimsweep.measures.presentation.base import OfCoins
from nimsweep.measures.presentation.figure_specs import AnyFigure, Binned, figure
from nimsweep.measures.value import CoinValue
from nimsweep.sources.base import Nouns


class OfCoinValues(OfCoins):
    measure: CoinValue

    def subject(self) -> str:
        return "The Grundy values and the winning moves in"

    def inputs_words(self) -> list[str]:
        return [self.measure.positions.words(Nouns("position", "coin")), *super().inputs_words()]

    def figures(self) -> dict[str, AnyFigure]:
        figures: dict[str, AnyFigure] = {"value-distribution": Binned("value")}
        if self.measure.axes() == ["position"]:  # several games would share each cell
            keys = {"x": "position[0]", "y": "position[1]", "color": "value", "where": "len(position) == 2"}
            labels = {"xlabel": "first coin", "ylabel": "second coin", "caption": "The Grundy value of two coins in"}
            figures["two-coins"] = figure(kind="heatmap", **keys, **labels)
        return figures
