"""Positions of games on several heaps, and their sums."""

from collections.abc import Iterable, Mapping
from typing import Any

from nimsweep.engines.rules.one_position import PositionSolver
from nimsweep.games.ruleset import VectorGame, fixed_dimensions
from nimsweep.inputs import InputError, vectors
from nimsweep.inputs.vectors import Vector
from nimsweep.positions.analysis import Analysis
from nimsweep.positions.sums import Parts, Sum


class PlainVectors(Analysis[Vector]):
    """Positions of any game on several heaps. A position in brackets beside others is a part of a sum."""

    example_moves = '"(1,2),(3,4)"'

    def __init__(self, game: VectorGame, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        if (heaps := fixed_dimensions(type(game))) not in (None, game.dimensions):
            raise InputError(f"the moves are vectors of {game.dimensions} numbers, but {game.name} has {heaps} heaps")
        self._solver = PositionSolver(game, misere)
        self._is_prepared = False

    @staticmethod
    def read_options(given: Mapping[str, Any]) -> dict[str, Any]:
        return {"moves": vectors.moves(given["moves"])} if "moves" in given else {}

    def read(self, position: object) -> Any:
        parts = vectors.positions(position, self.game.dimensions)
        return parts[0] if len(parts) == 1 else tuple(parts)

    def suited_to(self, position: Any) -> Analysis[Any]:
        if isinstance(position[0], tuple):
            return VectorSum([self.for_heaps(part) for part in position])
        return self.for_heaps(position)

    def for_heaps(self, position: Vector) -> Analysis[Vector]:
        """Return the analysis of a position that is not a sum."""
        self._is_prepared = False
        return self

    def options(self, position: Vector) -> Iterable[Vector]:
        return sorted(self._solver.python.options(position))  # type: ignore[arg-type]

    def value(self, position: Vector) -> int:
        if not self._is_prepared:  # the later positions mostly lie below the first
            self._solver.prepare((position,))
            self._is_prepared = True
        return self._solver.value(position)

    def show_move(self, before: Vector, after: Vector) -> str:
        return f"{self.show(before)} -> {self.show(after)}"


class VectorSum(Sum):
    """Several positions of one game, of which a move changes one."""

    def must_search(self, position: Parts) -> bool:
        return self.misere

    def show(self, position: Parts) -> str:
        return " + ".join(map(vectors.show, position))
