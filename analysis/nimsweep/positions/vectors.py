"""One position of any game on several heaps."""

from nimsweep.engines.rules.one_position import PositionSolver
from nimsweep.games.ruleset import VectorGame
from nimsweep.inputs import vectors
from nimsweep.inputs.vectors import Vector
from nimsweep.positions.analysis import Analysis


class PlainVectors(Analysis[Vector]):
    def __init__(self, game: VectorGame, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._solver = PositionSolver(game, misere)

    def read(self, position: object) -> Vector:
        return vectors.positions(position, self.game.dimensions)[0]

    def options(self, position: Vector) -> list[Vector]:
        return sorted(self._solver.python.options(position))  # type: ignore[arg-type]

    def value(self, position: Vector) -> int:
        return self._solver.value(position)
