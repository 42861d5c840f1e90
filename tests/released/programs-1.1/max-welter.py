import nimsweep


class MaxWelter(nimsweep.CoinGame):
    """Welter's game, in which only the last coin moves."""

    name = "max-welter"

    def options(self, coins: tuple[int, ...]) -> list[tuple[int, ...]]:
        *others, last = coins
        return [(*others, square) for square in range(last) if square not in others]
