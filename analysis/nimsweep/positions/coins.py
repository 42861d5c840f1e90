"""Single positions of Welter's game and the silver dollar: by formula where there is one, else by search."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from math import comb, prod
from typing import TYPE_CHECKING

from nimsweep.engines.subtraction.heap_values import HeapValues
from nimsweep.games.grundy import in_binary, listing, nim_sum
from nimsweep.games.plain import UNLIMITED, Solver, TooLarge
from nimsweep.games.ruleset import CoinGame, Coins
from nimsweep.games.silver_dollar import Dollar, SilverDollar, gaps_in_words, live_gaps
from nimsweep.games.subtraction import Subtraction
from nimsweep.games.welter import Welter
from nimsweep.inputs import InputError, limits, numbers
from nimsweep.kernels.compiling import PLAIN_EFFORT
from nimsweep.positions.analysis import Analysis

if TYPE_CHECKING:
    from nimsweep.batch import Array

# A kernel fills a table of every position on the strip. If that is large, and few can be reached, Python is quicker.
_LARGE_TABLE, _FEW_BELOW = 10**8, 10**6
_SEARCHED = "No formula covers these steps, so the positions below this one were searched."


class _SearchedCoins(Analysis[Coins]):
    """Positions that may need a search: in Python if they are small, and else by a kernel."""

    has_coins = True

    def __init__(self, game: CoinGame, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._solver = Solver(game.options, misere, PLAIN_EFFORT)

    def options(self, position: Coins) -> Iterable[Coins]:
        return self.game.options(position)  # type: ignore[no-any-return]

    @abstractmethod
    def _by_kernel(self, position: Coins) -> int: ...

    def _search(self, position: Coins) -> int:
        with suppress(TooLarge):
            return self._solver.value(position)
        table = comb(position[-1] + 1, len(position))
        if table > _LARGE_TABLE and prod(square + 1 for square in position) < _FEW_BELOW:
            self._solver = Solver(self.options, self.misere)
            return self._solver.value(position)
        if table * len(position) > limits.SEARCH or position[-1] > limits.MOVE:
            raise InputError("no formula covers these steps, and the search is too large; use fewer or lower coins")
        return self._by_kernel(position)


class _WithFormulas(_SearchedCoins):
    """Positions of a game that has a formula where any step is allowed."""

    game: Welter | SilverDollar

    def __init__(self, game: Welter | SilverDollar, misere: bool, max_heaps: int) -> None:
        super().__init__(game, misere, max_heaps)
        self._heap_value = HeapValues(Subtraction(game.moves), misere, max_heaps)  # of a coin that is alone

    def read(self, position: object) -> Coins:
        return numbers.coins(position)

    @cached_property
    def _table(self) -> Callable[[Coins], int]:
        from nimsweep.engines.coins.value_tables import ValueTables

        return ValueTables(self.game, self.misere).value

    def _by_kernel(self, position: Coins) -> int:
        return self._table(position)

    def value(self, position: Coins) -> int:
        if not self.game.moves:
            return self.game.value(position, self.misere)
        return self._heap_value(position[0]) if len(position) == 1 else self._search(position)

    def moves_to(self, position: Coins, value: int) -> list[Coins]:
        if self.game.moves:
            return sorted(super().moves_to(position, value))
        return self.game.moves_to(position, value, self.misere)

    def reason(self, position: Coins) -> str:
        return _SEARCHED if self.game.moves else self.game.explain(position, self.misere)


class WelterCoins(_WithFormulas):
    def removes_hooks(self) -> bool:
        return not self.game.moves and not self.misere

    def reason(self, position: Coins) -> str:
        if self.game.moves and len(position) == 1:
            return self._heap_value.reason(position)
        return super().reason(position)


class SilverDollarCoins(_WithFormulas):
    """Positions of the silver dollar. With restricted steps and normal play, each live gap is a heap."""

    takes = ("moves", "max_heaps")

    def value(self, position: Coins) -> int:
        if self.misere or not self.game.moves:
            return super().value(position)
        self._heap_value(max(live_gaps(position)))
        return nim_sum(map(self._heap_value, live_gaps(position)))

    def reason(self, position: Coins) -> str:
        if self.misere or not self.game.moves:
            return super().reason(position)
        gaps = live_gaps(position)
        values = list(map(self._heap_value, gaps))
        words = f"They have values {listing(values)} as subtraction heaps, with nim-sum {in_binary(values)}"
        return f"{gaps_in_words(gaps)} {words}.\n{self._heap_value.reason(())}"


class DollarCoins(_SearchedCoins):
    """Positions of the game with the dollar.

    The dollar is known by its square in the position that is read. Coins in the bag are shown on square 0.
    """

    has_values = False
    not_in_sums = "the game with the dollar has no values to add by XOR, so it"
    game: Dollar

    def __init__(self, game: Dollar, square: int) -> None:
        super().__init__(game, misere=False, max_heaps=0)
        self._square = square
        self._tables: dict[int, Array] = {}  # of outcomes, by the number of coins outside the bag

    def read(self, position: object) -> Coins:
        squares = numbers.numbers(position)
        if self._square == 0:
            raise InputError("square 0 is the bag, so that game is over; put the dollar on a square from 1")
        coins = (0,) * squares.count(0) + numbers.coins([square for square in squares if square])
        if self._square not in coins:
            raise InputError(f"square {self._square} is empty, so the dollar cannot be on it")
        self.game.place = coins.index(self._square)
        self._solver = Solver(self.options, effort=PLAIN_EFFORT)
        self._tables = {}
        return coins

    def _by_kernel(self, position: Coins) -> int:
        import numpy as np

        from nimsweep.engines.coins.value_tables import rank
        from nimsweep.kernels.coins import coin_sieve

        coins = tuple(square - 1 for square in position if square)
        if len(self._tables.get(len(coins), ())) <= rank(coins):
            place = self.game.place - position.count(0)
            steps = np.array(self.game.moves)
            table = coin_sieve.solve_dollar(coins[-1] + 1, len(coins), place, steps, self.game.bagging_wins)
            self._tables[len(coins)] = table
        return int(self._tables[len(coins)][rank(coins)])

    def value(self, position: Coins) -> int:
        if self.game.moves and position and position[self.game.place]:
            return min(1, self._search(position))
        return int(bool(position) and not self.game.is_p(position))

    def moves_to(self, position: Coins, value: int) -> list[Coins]:
        return sorted(super().moves_to(position, value)) if self.game.moves else self.game.winning_moves(position)

    def reason(self, position: Coins) -> str:
        return _SEARCHED if self.game.moves else self.game.explain(position)

    def show(self, position: Coins) -> str:
        squares = [f"${square}" if i == self.game.place else str(square) for i, square in enumerate(position)]
        return ",".join(squares) or "bag taken"


class DollarVariantCoins(DollarCoins):
    """Positions of a variant of the game with the dollar, which has neither the formula nor the kernel."""

    def value(self, position: Coins) -> int:
        self._solver.allow(UNLIMITED)
        return min(1, self._solver.value(position))

    def moves_to(self, position: Coins, value: int) -> list[Coins]:
        return sorted(Analysis.moves_to(self, position, value))

    def reason(self, position: Coins) -> str:
        return "The positions below this one were searched."
