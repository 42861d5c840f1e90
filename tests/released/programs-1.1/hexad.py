import nimsweep


class Hexad(nimsweep.CoinGame):
    """Welter's game, in which the sum of the squares may not fall below `least`."""

    name = "hexad"
    least: int = 21

    def options(self, coins: tuple[int, ...]) -> list[tuple[int, ...]]:
        spare = sum(coins) - self.least
        return [
            (*coins[:i], square, *coins[i + 1 :])
            for i, coin in enumerate(coins)
            for square in range(max(0, coin - spare), coin)
            if square not in coins
        ]
