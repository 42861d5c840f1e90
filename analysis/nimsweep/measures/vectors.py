"""The measures of games on several heaps: the P-positions and the values on a board, and the periods of its rows."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import model_validator

from nimsweep.batch import Array, Batch, Row
from nimsweep.games import row_proofs
from nimsweep.games.ruleset import Ruleset, VectorGame, fixed_dimensions, has_window, traits
from nimsweep.inputs import InputError, Json, Misplaced, limits
from nimsweep.inputs.fields import number, span
from nimsweep.measures.base import USUAL_NUMBERS, Measure, Monomial, Plays, Variant
from nimsweep.measures.columns import CHOICE_COLUMNS, GROUP, MAX_VALUE, P_DENSITY, Column, Columns
from nimsweep.measures.one_game import OneGame
from nimsweep.measures.period import Periodic
from nimsweep.measures.value import VALUE_COLUMNS
from nimsweep.sources.base import Ranked
from nimsweep.sources.boards import Board
from nimsweep.sources.grid import Grid
from nimsweep.sources.pairs import Pairs
from nimsweep.sources.vectors import Dimensions, VectorSets

VECTOR_MOVES: Columns = {
    "moves": Column("lists", "label"),
    "size": Column("int"),
    GROUP: Column("int", "group", "largest coordinate"),
}
_COLUMNS_A_SQUARED_ROW = 30  # a guess: row y of Wythoff's game takes about 30y² columns to prove its period


def _for_each(inputs: Batch, name: str, values: Sequence[int]) -> Batch:
    """Return a row for each input and each value of a further column, which changes fastest."""
    rows = inputs.take(np.repeat(np.arange(inputs.size), len(values)))
    rows.put(name, np.tile(np.array(values, np.int64), inputs.size))
    return rows


class VectorMeasure(Measure):
    """The keys that the measures of games on several heaps share."""

    sets: VectorSets | None = None
    dimensions: Dimensions | None = None  # stored with the results, which can then be read without the game's code
    play: Plays = ("normal",)

    @model_validator(mode="before")
    @classmethod
    def _tell_the_sets_their_dimensions(cls, keys: dict[str, Any]) -> dict[str, Any]:
        sets = keys.get("sets")
        if isinstance(sets, dict) and sets.keys() & {"max", "max_move"}:
            return keys | {"sets": {"dimensions": keys.get("dimensions") or keys["game"].dimensions} | sets}
        return keys

    @cached_property
    def heaps(self) -> int:
        """The number of heaps in a position."""
        assert issubclass(self.game, VectorGame)
        return self.sets.heaps() if self.sets else self.game.dimensions

    def _check_traits(self) -> None:
        if self.sets and not traits(self.game).takes_moves:
            raise Misplaced(
                ("sets",), f"has no meaning for the game {self.game.name}", "use `game: vector-subtraction`"
            )
        super()._check_traits()
        if fixed_dimensions(self.game) not in (None, self.heaps):
            heaps = fixed_dimensions(self.game)
            raise Misplaced(("sets",), f"has vectors of {self.heaps} numbers, but {self.game.name} has {heaps} heaps")
        if self.dimensions not in (None, self.heaps):
            raise Misplaced(("dimensions",), f"is {self.dimensions}, but here {self.game.name} has {self.heaps} heaps")

    def plain(self) -> dict[str, Any]:
        """Return the keys, in one order whether `dimensions` was given or not, as they are hashed."""
        return {"game": None, "dimensions": self.heaps} | super().plain()

    def like(self, game: type[Ruleset], changes: Mapping[str, object]) -> Self:
        return super().like(game, {"dimensions": self.heaps, **changes})

    def games(self) -> Ranked | None:
        return Pairs(self.sets, self._grid, "lists") if self.parameters else self.sets

    def ranked(self) -> Ranked:
        return self.games() or Pairs(None, Grid({}), "lists")

    def game_count(self) -> int:
        """Return the number of games, before `where`."""
        games = self.games()
        return sum(map(len, games.spans())) if games else 1

    def _refuse_a_board(self, side: int, most: int) -> None:
        if side**self.heaps > most:
            cause = f"a side of {side:,} on {self.heaps} heaps has more than {most:,} positions"
            raise Misplaced(("board",), cause, "take a smaller one")


class VectorDensity(VectorMeasure):
    """The P-positions and the largest value among the positions with every heap below each side. A rank is a game."""

    name = "density"
    board: Annotated[Sequence[int], *span(1, limits.BOARD_SIDE)]
    values: Literal["nim", "outcome"] = "nim"

    @model_validator(mode="after")
    def _check_board(self) -> Self:
        self._refuse_a_board(self.board[-1], limits.BOARD_POSITIONS)
        if len(self.board) > limits.BOARDS:
            raise Misplaced(("board",), f"has more than {limits.BOARDS:,} sides", "list fewer")
        return self

    @property
    def nim(self) -> bool:
        return self.values == "nim"

    def own_columns(self) -> Columns:
        return VECTOR_MOVES | {
            "play": CHOICE_COLUMNS["play"],
            "board": Column("int", "label", "side"),
            "positions": Column("int"),
            "p_count": Column("int", heading="P-positions"),
            "p_density": P_DENSITY,
            "max_value": MAX_VALUE,
        }

    def unmeasured(self) -> tuple[str, ...]:
        return () if self.nim else ("max_value",)

    def given(self, inputs: Batch) -> Batch:
        return _for_each(inputs, "board", self.board)

    def rows_per_rank(self) -> int:
        return len(self.board)

    def positions_per_rank(self) -> int:
        return int(self.board[-1] ** self.heaps)

    def axes(self) -> list[str]:
        return [name for name in super().axes() if name != "board" or len(self.board) > 1]

    def leading_term(self, quantity: str, parameter: str, row: Row) -> Monomial | None:
        return Monomial(Fraction(1), self.heaps) if (quantity, parameter) == ("p_count", "board") else None

    def difficulty(self, row: Row) -> float:
        return float(row["board"])

    def counted(self, side: int, p_count: int, largest: int) -> Row:
        """Return the result columns for one side."""
        positions = side**self.heaps
        row = {"positions": positions, "p_count": p_count, "p_density": p_count / positions, "max_value": largest}
        return row | dict.fromkeys(self.unmeasured())

    def rows_from(self, inputs: Batch, variant: Variant, p_counts: Array, largest: Array | None) -> Batch:
        """Return the rows from arrays that are indexed by game and side. Outcomes need no `largest`."""
        rows = self.given(inputs)
        rows.put("play", variant["play"])
        rows.put("positions", rows["board"] ** self.heaps)
        rows.put("p_count", np.asarray(p_counts, np.int64).ravel())
        rows.put("p_density", rows["p_count"] / rows["positions"])
        if self.nim:
            rows.put("max_value", np.asarray(largest, np.int64).ravel())
        else:
            rows.put_null("max_value", "int")
        return rows


class VectorValue(VectorMeasure):
    """The value, the outcome and the winning moves of each position of a board. A rank is a position of a game."""

    name = "value"
    unit = "position"
    board: Annotated[int, *number(1, limits.BOARD_SIDE)]

    def _check_traits(self) -> None:
        super()._check_traits()
        self._refuse_a_board(self.board, limits.GRID)

    @property
    def positions(self) -> Board:
        return Board(self.board, self.heaps)

    def ranked(self) -> Ranked:
        return Pairs(self.games(), self.positions, "lists")

    def own_columns(self) -> Columns:
        return {"moves": VECTOR_MOVES["moves"], "position": Column("list", "label", ordered=True)} | VALUE_COLUMNS

    def axes(self) -> list[str]:
        return [*super().axes(), "position"]

    def difficulty(self, row: Row) -> float:
        return float(sum(row["position"]))

    def numbers_per_row(self) -> int:
        return 2 * USUAL_NUMBERS  # with the winning moves


class VectorPeriod(Periodic, VectorMeasure):
    """The period of each row G(0, y), G(1, y), ... of a game on two heaps. A rank is a game."""

    rows: Annotated[Sequence[int], *span(0, limits.BOARD_ROW)]

    @model_validator(mode="after")
    def _check_heaps(self) -> Self:
        if self.heaps != 2:
            raise InputError(f"only a game on two heaps has rows with periods, and this one has {self.heaps} heaps")
        return self

    @classmethod
    def can_prove(cls, game: type[Ruleset]) -> bool:
        return has_window(game) or game in row_proofs.ROWS

    @classmethod
    def keys_for_period(cls, one: OneGame) -> Json:
        if one.all_but:
            raise InputError(f"`all_but` has no meaning for the game {one.game.name}; leave it out")
        if one.row is None:
            raise InputError(
                f"a sequence of {one.game.name} is a row of its board; give the second heap, as in --row 3"
            )
        return one.keys(None) | {"sets": None if one.moves is None else [one.moves]}

    def own_columns(self) -> Columns:
        return VECTOR_MOVES | {"row": Column("int", "label")} | self.result_columns()

    def name_inputs(self, inputs: Batch) -> None:
        if len(self.rows) == 1:
            inputs.put("row", self.rows[0])

    def given(self, inputs: Batch) -> Batch:
        return _for_each(inputs, "row", self.rows)

    def rows_per_rank(self) -> int:
        return len(self.rows)

    def positions_per_rank(self) -> int:
        return _COLUMNS_A_SQUARED_ROW * (self.rows[-1] + 1) ** 3

    def axes(self) -> list[str]:
        return [name for name in super().axes() if name != "row" or len(self.rows) > 1]

    def difficulty(self, row: Row) -> float:
        return super().difficulty(row) * float(row["row"] + 1)
