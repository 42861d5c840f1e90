"""The words, the default tables and the default figures of a measure."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from nimsweep.batch import Row
from nimsweep.games import registry
from nimsweep.measures.base import Measure
from nimsweep.measures.presentation.figure_specs import AnyFigure
from nimsweep.measures.presentation.table_specs import Table
from nimsweep.measures.vocabulary import COIN_TERMS, TERMS, Term
from nimsweep.sources.base import Nouns
from nimsweep.sources.grid import ranges_in_words


class Presentation(ABC):
    """How one measure is shown. A subclass says at least what is computed, and which figures to draw."""

    term: ClassVar[str] = "heap"  # what counts the terms of a sequence
    board: ClassVar[str] = "board"  # what grows as a density tends to its limit
    side_by_side: ClassVar[tuple[str, ...]] = ()  # labels whose values head the columns of a table of limits
    has_vectors: ClassVar[bool] = False  # so that every list of numbers is written (4, 3), and not as a set
    set_nouns: ClassVar[Nouns] = Nouns("set", "move")  # for the key `sets`

    def __init__(self, measure: Measure) -> None:
        self.measure = measure

    def vocabulary(self) -> Mapping[str, Term]:
        """Return the symbol and the words of each column."""
        return TERMS

    def game_words(self) -> str:
        return registry.title(self.measure.game).full

    def row_noun(self) -> str:
        """Return what one row is of, as in "the longest period of each set"."""
        measure = self.measure
        if measure.rows_per_rank() > 1 or measure.unit == "count":
            return "row"
        if measure.unit == "position" and measure.games():  # then a position has a row for each game
            return "row"
        return measure.rank_noun()

    def inputs_words(self) -> list[str]:
        """Say what is swept, in phrases that can follow "for"."""
        sets = self.measure.sources().get("sets")
        phrases = [sets.words(self.set_nouns)] if sets else []
        return [*phrases, ranges_in_words(self.measure.parameters)] if self.measure.parameters else phrases

    @abstractmethod
    def subject(self) -> str:
        """Say what is computed, in words that the game's name can follow."""

    def methods(self) -> list[str]:
        """Say, for a paper, why the results can be trusted."""
        return ["Counts and nim values are exact: they come from integer arithmetic alone."]

    def terms_to_draw(self, row: Row) -> int | None:
        """Return how many terms show a row's sequence well, or None if the rows have no sequence."""
        return None

    def side_to_draw(self) -> int | None:
        """Return the side of a board that shows a game well, or None if the games have no board to draw."""
        return None

    def headline_rows(self) -> Row:
        """Return the column values of the rows that findings should speak of, if not all."""
        return {}

    def tables(self) -> dict[str, Table]:
        """Return the default tables, by their names."""
        return {}

    @abstractmethod
    def figures(self) -> dict[str, AnyFigure]:
        """Return the default figures, by their names."""


class OfCoins(Presentation):
    """The words that the measures of coin games share."""

    board = "strip"
    set_nouns = Nouns("step set", "step")

    def vocabulary(self) -> Mapping[str, Term]:
        return COIN_TERMS
