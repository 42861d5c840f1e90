"""Welter's game and the silver dollar: by formula where there is one, else by search."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from math import comb, prod
from typing import Any

from nimsweep.games import silver_dollar, welter
from nimsweep.games.coins import CoinGame, Coins
from nimsweep.games.dollar import Dollar
from nimsweep.games.plain import Solver, TooLarge
from nimsweep.inputs import InputError, choice, limits, numbers
from nimsweep.positions.heap_values import HeapValues
from nimsweep.positions.ruleset import Ruleset, in_binary, listing

_PLAIN_EFFORT = 200_000
_SEARCHED = "No formula covers these steps, so the positions below this one were searched."


class Welter(Ruleset):
    game: CoinGame = welter

    def __init__(self, moves: Any = None, misere: bool = False) -> None:
        self.steps, self.misere = None if moves is None else numbers.moves(moves), misere
        self._solver = Solver(self.options, misere, _PLAIN_EFFORT)
        self._lone_coin = HeapValues(self.steps or (), False, misere)

    def read(self, position: Any) -> Coins:
        return numbers.coins(position)

    def options(self, position: Coins) -> Iterator[Coins]:
        return self.game.options(position, self.steps)

    @cached_property
    def _compiled(self) -> Callable[[Coins], int]:
        from nimsweep.experiments.restricted import Restricted

        return Restricted(self.game, self.steps or (), self.misere).value

    def _search(self, position: Coins) -> int:
        with suppress(TooLarge):
            return self._solver.value(position)
        table = comb(position[-1] + 1, len(position))
        if table > 10**8 and prod(square + 1 for square in position) < 10**6:  # few of them lie below this one
            self._solver = Solver(self.options, self.misere)
            return self._solver.value(position)
        if table * len(position) > limits.SEARCH or position[-1] > limits.MOVE:
            raise InputError("no formula covers these steps, and the search is too large; use fewer or lower coins")
        return self._compiled(position)

    def value(self, position: Coins) -> int:
        if not self.steps:
            return self.game.value(position, self.misere)
        return self._lone_coin(position[0]) if len(position) == 1 else self._search(position)

    def moves_to(self, position: Coins, value: int) -> list[Coins]:
        if self.steps:
            return sorted(super().moves_to(position, value))
        return self.game.moves_to(position, value, self.misere)

    def reason(self, position: Coins) -> str:
        if self.steps:
            return self._lone_coin.reason(position) if len(position) == 1 else _SEARCHED
        words = "Welter's function, the XOR of all squares and of d ^ (d-1) for each distance d between two coins,"
        swap = "\nIn misère play 0 and 1 swap where the Young diagram is self-conjugate." * self.misere
        return f"{words} is {in_binary([welter.value(position)])}.{swap}"


class SilverDollar(Welter):
    game = silver_dollar

    def __init__(self, moves: Any = None, misere: bool = False, max_heaps: Any = None) -> None:
        super().__init__(moves, misere)
        self._gap_value = HeapValues(self.steps, False, False, max_heaps) if self.steps and not misere else None

    def value(self, position: Coins) -> int:
        if self._gap_value:
            self._gap_value(max(silver_dollar.live_gaps(position)))
            return silver_dollar.restricted_value(position, self._gap_value)
        return super().value(position)

    def reason(self, position: Coins) -> str:
        gaps = silver_dollar.live_gaps(position)
        if self._gap_value:
            values = list(map(self._gap_value, gaps))
            words = f"have values {listing(values)} as subtraction heaps, with nim-sum {in_binary(values)}"
            return f"The live gaps, {listing(gaps)}, {words}.\n{self._gap_value.reason(())}"
        swap = " In misère play 0 and 1 swap once no live gap exceeds 1." * self.misere
        return _SEARCHED if self.steps else f"The live gaps, {listing(gaps)}, have nim-sum {in_binary(gaps)}.{swap}"


class WithDollar(Welter):
    """`dollar` is the dollar's square in the position that is read. Coins in the bag are shown on square 0."""

    has_values = False

    def __init__(self, dollar: Any = None, bag: str | None = None, moves: Any = None) -> None:
        if dollar is None or bag is None:
            raise InputError("the game with the dollar needs both --dollar SQUARE and --bag wins or --bag loses")
        super().__init__(moves)
        self._tables: dict[int, Any] = {}  # of outcomes, by the number of coins outside the bag
        self._square, self._rules = numbers.whole(dollar), Dollar(0, choice("bag", bag, ("wins", "loses")) == "wins")

    def read(self, position: Any) -> Coins:
        squares = numbers.numbers(position)
        if self._square == 0:
            raise InputError("square 0 is the bag, so that game is over; put the dollar on a square from 1")
        coins = (0,) * squares.count(0) + numbers.coins([square for square in squares if square])
        if self._square not in coins:
            raise InputError(f"square {self._square} is empty, so the dollar cannot be on it")
        self._rules = self._rules._replace(place=coins.index(self._square))
        self._solver, self._tables = Solver(self.options, effort=_PLAIN_EFFORT), {}
        return coins

    def options(self, position: Coins) -> Iterator[Coins]:
        return self._rules.options(position, self.steps)

    def _compiled(self, position: Coins) -> int:
        import numpy as np

        from nimsweep.experiments.restricted import rank
        from nimsweep.kernels import coin_sieve

        coins = tuple(square - 1 for square in position if square)
        if len(self._tables.get(len(coins), ())) <= rank(coins):
            place, steps = self._rules.place - position.count(0), np.array(self.steps)
            table = coin_sieve.solve_dollar(coins[-1] + 1, len(coins), place, steps, self._rules.bagging_wins)
            self._tables[len(coins)] = table
        return int(self._tables[len(coins)][rank(coins)])

    def value(self, position: Coins) -> int:
        if self.steps and position and position[self._rules.place]:
            return min(1, self._search(position))
        return int(bool(position) and not self._rules.is_p(position))

    def moves_to(self, position: Coins, value: int) -> list[Coins]:
        return super().moves_to(position, value) if self.steps else self._rules.winning_moves(position)

    def reason(self, position: Coins) -> str:
        if self.steps:
            return _SEARCHED
        if self._rules.bagging_wins and self._rules.place == position.count(0):
            return "The dollar is leftmost, so it can be bagged at once."
        gaps = self._rules.live_gaps(position)
        return f"The live gaps, {listing(gaps)}, have nim-sum {in_binary(gaps)}; the mover loses just when that is 0."

    def show(self, position: Coins) -> str:
        return ",".join("$" * (i == self._rules.place) + str(s) for i, s in enumerate(position)) or "bag taken"
