"""The words, tables and figures of games on several heaps."""

from collections.abc import Mapping

from nimsweep.batch import Row
from nimsweep.games.ruleset import has_window
from nimsweep.inputs.fields import span_in_words, write_span
from nimsweep.measures.presentation.base import Presentation
from nimsweep.measures.presentation.figure_specs import FEW, AnyFigure, Binned, Curves, figure
from nimsweep.measures.presentation.period import OfPeriods
from nimsweep.measures.presentation.table_specs import Table, table
from nimsweep.measures.vectors import VectorDensity, VectorMeasure, VectorPeriod, VectorValue
from nimsweep.measures.vocabulary import VECTOR_TERMS, Term
from nimsweep.sources.base import Nouns

_LISTED_ROWS = 60  # in a default table
_DRAWN_SIDE = 100  # by default, unless the sweep has a smaller board


class OfVectors(Presentation):
    """The words that the measures of games on several heaps share."""

    measure: VectorMeasure

    set_nouns = Nouns("set", "vector")
    has_vectors = True

    def vocabulary(self) -> Mapping[str, Term]:
        return VECTOR_TERMS

    def _side(self) -> int:
        """Return the side of the sweep's largest board."""
        return _DRAWN_SIDE

    def side_to_draw(self) -> int | None:
        return min(self._side(), _DRAWN_SIDE) if self.measure.heaps == 2 else None

    def _board_figure(self, color: str | None = None) -> dict[str, AnyFigure]:
        return {"board": figure(kind="board", color=color)} if self.side_to_draw() else {}

    def _game_columns(self) -> list[str]:
        """Return the columns that name a game."""
        return [*(["moves"] if self.measure.sets else []), *(self.measure.parameters or ())]

    def _boards_in_words(self, sides: object) -> str:
        heaps = "" if self.measure.heaps == 2 else f" on {self.measure.heaps} heaps"
        return f"{'a board' if isinstance(sides, int) else 'boards'} of side {span_in_words(sides)}{heaps}"


class OfVectorDensities(OfVectors):
    """Counts on a board, which are drawn against its side."""

    measure: VectorDensity

    def _side(self) -> int:
        return self.measure.board[-1]

    def subject(self) -> str:
        return "The number of P-positions in"

    def inputs_words(self) -> list[str]:
        return [self._boards_in_words(write_span(self.measure.board)), *super().inputs_words()]

    def headline_rows(self) -> Row:
        return {"board": self.measure.board[-1]}

    def tables(self) -> dict[str, Table]:
        measure = self.measure
        columns = [*self._game_columns(), "board", "p_count", "p_density", *(["max_value"] if measure.nim else [])]
        sides = max(1, _LISTED_ROWS // measure.game_count())
        if len(measure.board) <= sides:
            return {"p-counts": table(self.subject(), *columns)}
        some = f"board in {list(measure.board[:: -(1 + (len(measure.board) - 1) // sides)])}"
        return {"p-counts": table("The number of P-positions, on some of the boards, in", *columns, where=some)}

    def figures(self) -> dict[str, AnyFigure]:
        sides = self.measure.board
        figures = self._board_figure()
        if len(sides) > 1:
            wide = sides[-1] >= 8 * sides[0]
            figures["p-density"] = Curves("board", "p_density", xlog=wide, ylog=wide and not self.measure.sets)
        elif self.measure.game_count() > FEW:
            figures["p-density-distribution"] = Binned("p_density")
        return figures


class OfVectorValues(OfVectors):
    measure: VectorValue

    def _side(self) -> int:
        return self.measure.board

    def subject(self) -> str:
        return "The Grundy values and the winning moves in"

    def inputs_words(self) -> list[str]:
        return [self._boards_in_words(self.measure.board), *super().inputs_words()]

    def figures(self) -> dict[str, AnyFigure]:
        return self._board_figure("value") | {"value-distribution": Binned("value")}


class OfVectorPeriods(OfVectors, OfPeriods):
    """The periods of the rows of a board, which are drawn against the row."""

    measure: VectorPeriod

    term = "first heap"

    def subject(self) -> str:
        return super().subject().removesuffix(" of") + " along the rows of"

    def inputs_words(self) -> list[str]:
        rows = self.measure.rows
        return [f"the row{'s' if len(rows) > 1 else ''} {span_in_words(write_span(rows))}", *super().inputs_words()]

    def tables(self) -> dict[str, Table]:
        measure = self.measure
        if measure.terms or measure.game_count() > FEW:
            return super().tables()
        period, preperiod, saltus = measure.cycle_columns()
        may_grow = measure.nim and (measure.only_observes() or not has_window(measure.game))
        columns = [*self._game_columns(), "row", preperiod, period, *([saltus] if may_grow else [])]
        return {"rows": table(self.subject(), *columns)}

    def figures(self) -> dict[str, AnyFigure]:
        measure = self.measure
        figures = super().figures()
        if len(measure.rows) == 1:
            return figures | self._family_figure()
        games = self._game_columns()
        color = games[0] if len(games) == 1 and 1 < measure.game_count() <= FEW else None
        for name in measure.cycle_columns()[:2]:
            figures[f"{name.rpartition('_')[2]}-by-row"] = figure(x="row", y=name, color=color)
        return figures
