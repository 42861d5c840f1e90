"""Time plug-ins that run as Python beside hand-written solvers: `python benchmarks/plain_path.py`."""

import time
from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any

import nimsweep
from own_games import Gap

COINS, SQUARES, LARGEST_TAKE, ROUNDS = 6, 20, 58, 3
GAP_HEAPS = 612  # that its proof computes
Coins = tuple[int, ...]


class Copy(nimsweep.CoinGame):
    def options(self, coins: Coins) -> list[Coins]:
        return [
            tuple(sorted((*coins[:i], square, *coins[i + 1 :])))
            for i, coin in enumerate(coins)
            for square in range(coin)
            if square not in coins
        ]


def hand_written(options: Callable[[Any], list[Any]]) -> Callable[[Any], int]:
    @cache
    def value(position: Any) -> int:
        return nimsweep.mex({value(option) for option in options(position)})

    return value


def welter_by_hand() -> int:
    value = hand_written(Copy().options)
    return sum(not value(coins) for coins in combinations(range(SQUARES), COINS))


def welter_values() -> int:
    table = nimsweep.table(game=Copy, measure="value", positions={"size": COINS, "max": SQUARES - 1}, compile=False)
    return len(table.filter(value=0))


def welter_density() -> int:
    return int(nimsweep.table(game=Copy, measure="density", coins=COINS, squares=SQUARES, compile=False)["p_count"][0])


def gap_by_hand() -> int:
    """The period of the outcomes, as it is seen in the last three quarters of the heaps."""
    value = hand_written(Gap(k=LARGEST_TAKE).options)
    outcomes = [not value((heap, 0)) for heap in range(GAP_HEAPS)][GAP_HEAPS // 4 :]
    return next(period for period in range(1, GAP_HEAPS) if outcomes[period:] == outcomes[:-period])


def gap_period() -> int:
    table = nimsweep.table(game=Gap, parameters={"k": LARGEST_TAKE}, values="outcome", compile=False)
    return int(table["outcome_period"][0])


def timed(solver: Callable[[], int]) -> tuple[float, int]:
    began = time.perf_counter()
    found = solver()
    return time.perf_counter() - began, found


if __name__ == "__main__":
    for solvers in ([welter_by_hand, welter_values, welter_density], [gap_by_hand, gap_period]):
        best = [min(results) for results in zip(*(list(map(timed, solvers)) for _ in range(ROUNDS)))]
        for solver, (seconds, found) in zip(solvers, best):
            if found != best[0][1]:
                raise SystemExit(f"{solver.__name__} found {found}, and not {best[0][1]}")
            print(f"{solver.__name__}: {seconds:.2f} s, {seconds / best[0][0]:.2f} times the hand-written solver")
