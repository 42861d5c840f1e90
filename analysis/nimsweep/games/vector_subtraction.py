"""Vector subtraction games: subtract a vector of the set from several heaps, none of which may become negative."""

from nimsweep.games.ruleset import VectorGame
from nimsweep.inputs.vectors import Vector


class VectorSubtraction(VectorGame):
    name = "vector-subtraction"
    needs_moves = True
    moves: tuple[Vector, ...]

    def options(self, position: Vector) -> list[Vector]:
        """
        >>> VectorSubtraction([(1, 2), (3, 4)]).options((5, 3))
        [(4, 1)]
        """
        differences = [tuple([heap - taken for heap, taken in zip(position, move)]) for move in self.moves]
        return [option for option in differences if min(option) >= 0]

    def window(self) -> int:
        return max(1, self.moves[-1][0])
