"""Periods of a coin game with restricted steps, as the last coin moves out.

Each configuration of the other coins has a *row*: the value for every square of the last coin, or ABSENT where
it cannot stand. A row is a subtraction game that must also avoid the rows of the configuration's options. Those
are proved first and stored for one period only. Once they repeat, with a common period P, the row is proved by
a window that recurs at a multiple of P. All the fixed coins of a batch share their rows.
"""

from math import gcd
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels import simd
from nimsweep.kernels.coins import ranks
from nimsweep.kernels.coins.ranks import Integers
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import Periods

Pool = NDArray[np.uint16]
ABSENT, CHUNK = 0xFFFF, 64
MOST_VALUES = 1 << 30  # held at once; beyond that a configuration stays unproved
ONE, VALUE_BITS = np.uint64(1), np.uint64((1 << 63) - 1)
# For each row: where it lies in the pool, its own cycle, and that of the whole state (period 0 if unproved).
START, PREPERIOD, PERIOD, STATE_PREPERIOD, STATE_PERIOD = range(5)
FACTS = 5


class Game(NamedTuple):
    weights: Integers  # of ranks, a row for each fixed coin
    steps: Integers
    jumps: bool
    misere: bool


class Scratch(NamedTuple):
    avoid: NDArray[np.uint64]  # for each square of a chunk, a bit for each value in the options' rows
    places: Integers  # of that chunk in each of those rows
    seen_by: Integers  # for each value, the last turn that met it; the turn itself comes last


class Rows(NamedTuple):
    pool: Pool
    facts: Integers  # of each fixed configuration


@helper
def _options(game: Game, rank: int, coins: Integers, options: Integers) -> int:
    weights, steps, jumps, _ = game
    ranks.unrank(weights, rank, coins)
    count = 0
    for i in range(len(coins)):
        for step in steps:
            loss = ranks.lowered(weights, coins, i, coins[i] - step, jumps)
            options[count] = rank - loss
            count += loss != 0
    return count


@helper
def _extend(
    row: Pool, start: int, stop: int, pool: Pool, below: Integers, coins: Integers, game: Game, scratch: Scratch
) -> None:
    """Fill whole chunks of a row. `below` holds the facts of its options' rows."""
    _, steps, jumps, misere = game
    avoid, places, seen_by = scratch
    narrow = len(below) + len(steps) < 63
    for chunk in range(start // CHUNK, stop // CHUNK):
        first = chunk * CHUNK
        avoid[:] = 0
        for j in range(len(below)):
            past = first - below[j, PREPERIOD]
            places[j] = place = below[j, START] + first - (past - past % below[j, PERIOD] if past > 0 else 0)
            for i in range(CHUNK):
                avoid[i] |= ONE << np.uint64(pool[np.uint64(place + i)] & 63)
        for square in range(first, first + CHUNK):
            if square <= coins[-1] and (not jumps or square in coins):
                row[square] = ABSENT
                continue
            seen = avoid[np.uint64(square - first)]
            for step in steps:
                if step <= square:
                    seen |= ONE << np.uint64(row[np.uint64(square - step)] & 63)
            value = simd.trailing_zeros(~seen) if seen & VALUE_BITS else int(misere)
            if not narrow:  # the values do not fit a word, so the mex is taken again
                seen_by[-1] += 1
                turn, reached = seen_by[-1], False
                for j in range(len(below) + len(steps)):
                    if j < len(below):
                        option = pool[places[j] + square - first]
                    else:
                        option = row[square - steps[j - len(below)]] if steps[j - len(below)] <= square else ABSENT
                    if option != ABSENT:
                        seen_by[option], reached = turn, True
                value = 0 if reached else int(misere)
                while seen_by[value] == turn:
                    value += 1
            row[np.uint64(square)] = value


@helper
def _agreeing(row: Pool, end: int, distance: int, most: int, cap: int) -> int:
    """Count back from `end`, up to `most`, the terms that equal those `distance` before. Terms are cut to `cap`."""
    count = 0
    while count < most:
        later, earlier = row[np.uint64(end - 1 - count)], row[np.uint64(end - 1 - count - distance)]
        if min(later, cap) != min(earlier, cap):
            break
        count += 1
    return count


@helper
def _least(row: Pool, first: int, end: int, period: int, cap: int) -> tuple[int, int]:
    """Return the least preperiod, from `first` on, and period of a row that is known to repeat its last terms."""
    rest, prime = period, 2
    while rest > 1:
        prime = rest if prime * prime > rest else prime
        if rest % prime:
            prime += 1
            continue
        rest //= prime
        shorter = period // prime
        if _agreeing(row, end, shorter, period - shorter, cap) == period - shorter:
            period = shorter
    return end - period - _agreeing(row, end, period, end - period - first, cap), period


@helper
def _lcm(a: int, b: int, most: int) -> int:
    """Return 0 if either is 0, or if the result would pass `most`."""
    return a // gcd(a, b) * b if a and b and a // gcd(a, b) <= most // b else 0


@helper
def _prove_row(
    row: Pool, pool: Pool, below: Integers, coins: Integers, game: Game, scratch: Scratch, budget: int
) -> tuple[int, int]:
    """Return the row's preperiod and period; a period of 0 if the budget ends first, or -1 if the pool does."""
    window, settled, common = game.steps[-1], coins[-1] + 1, 1
    for j in range(len(below)):
        settled, common = max(settled, below[j, PREPERIOD]), _lcm(common, below[j, PERIOD], budget)
    filled = 0
    while filled < budget:
        end = (min(budget, max(settled + common + window, filled + filled // 4 + 1)) + CHUNK - 1) & -CHUNK
        if end + CHUNK > len(row):
            return 0, -1
        _extend(row, filled, end, pool, below, coins, game, scratch)
        filled, distance = end, common
        while distance <= end - max(settled, window):
            if _agreeing(row, end, distance, window, ABSENT) == window:
                return _least(row, 0, end, distance, ABSENT)
            distance += common
    return 0, 0


@kernel
def _fill(pool: Pool, facts: Integers, targets: Integers, game: Game, budget: int, length: int) -> bool:
    """Prove every row that the targets can reach, or just compute `length` terms. Return whether they fit."""
    count, steps = len(game.weights), game.steps
    coins, options = np.empty(count, np.int64), np.empty(count * len(steps) + 1, np.int64)
    below = np.empty((len(options), facts.shape[1]), np.int64)
    seen_by = np.zeros(len(options) + len(steps) + 3, np.int64)
    scratch = Scratch(np.empty(CHUNK, np.uint64), np.empty_like(options), seen_by)
    reached = np.zeros(len(facts), np.bool_)
    for rank in targets:
        reached[rank] = True
    for rank in range(len(facts) - 1, -1, -1):
        for j in range(_options(game, rank, coins, options) if reached[rank] else 0):
            reached[options[j]] = True
    used = 0
    for rank in range(len(facts)):
        if not reached[rank]:
            continue
        found, row = _options(game, rank, coins, options), pool[used:]
        state_preperiod, state_period = 0, 1
        for j in range(found):
            for column in range(facts.shape[1]):
                below[j, column] = facts[options[j], column]
            state_preperiod = max(state_preperiod, below[j, STATE_PREPERIOD])
            state_period = _lcm(state_period, below[j, STATE_PERIOD], budget)
        if length:
            if length + 2 * CHUNK > len(row):
                return False
            _extend(row, 0, length, pool, below[:found], coins, game, scratch)
            preperiod, period = length - 1, 1
        elif state_period:
            preperiod, period = _prove_row(row, pool, below[:found], coins, game, scratch, budget)
            if period < 0:
                return False
        else:
            continue
        state_preperiod, state_period = max(state_preperiod, preperiod), _lcm(state_period, period, budget)
        if length or (state_period and state_preperiod + state_period + steps[-1] <= budget):
            for column, fact in enumerate((used, preperiod, period, state_preperiod, state_period)):
                facts[rank, column] = fact
            for square in range(preperiod + period, preperiod + period + CHUNK):  # so a chunk never wraps
                row[square] = row[square - period]
            used += preperiod + period + CHUNK
    return True


@kernel
def _describe(rows: Rows, firsts: Integers, found: Periods) -> None:
    """Fill in the cycles of the rows that are proved. Their terms count from the squares `firsts`."""
    pool, facts = rows
    for i in range(len(facts)):
        if facts[i, STATE_PERIOD]:
            row, first, period = pool[facts[i, START] :], firsts[i], facts[i, PERIOD]
            end = facts[i, PREPERIOD] + period
            found.period[i], found.preperiod[i] = period, end - period - first
            outcomes_start, outcome_period = _least(row, first, end, period, 1)
            found.outcome_period[i], found.outcome_preperiod[i] = outcome_period, outcomes_start - first
            for square in range(first, end):
                found.p_count[i] += square >= end - outcome_period and row[square] == 0
                found.max_value[i] = max(found.max_value[i], row[square])


def cycles_of(values: NDArray[Any], preperiod: int) -> Periods:
    """Describe one sequence, given to the end of its first least period."""
    facts = np.zeros((1, FACTS), np.int64)
    facts[0, PREPERIOD] = preperiod
    facts[0, PERIOD] = facts[0, STATE_PERIOD] = len(values) - preperiod
    _describe(Rows(values.astype(np.uint16), facts), np.zeros(1, np.int64), found := Periods.unproved(1))
    return found


def _rows(fixed: Integers, steps: Integers, jumps: bool, misere: bool, budget: int, length: int) -> Rows | None:
    """Return the pool and the facts of each fixed configuration, or None if the pool would be too large."""
    count = fixed.shape[1]
    weights = ranks.weights(int(fixed.max()) + 1, count)
    targets = weights[np.arange(count), fixed - np.arange(count)].sum(axis=1)
    for size in (MOST_VALUES >> 7, MOST_VALUES >> 3, MOST_VALUES):
        pool, facts = np.empty(size, np.uint16), np.zeros((targets.max() + 1, FACTS), np.int64)
        if _fill(pool, facts, targets, Game(weights, steps, jumps, misere), budget, length):
            return Rows(pool, facts[targets])
    return None


def prove(fixed: Integers, steps: Integers, jumps: bool, misere: bool, budget: int) -> Periods:
    """Return the cycles of the values and of the outcomes.

    `fixed` has a configuration in each row. One is proved just when the rows that it reaches all repeat a window
    together within `budget` squares.
    """
    found = Periods.unproved(len(fixed))
    if rows := _rows(fixed, steps, jumps, misere, budget, 0):
        _describe(rows, fixed[:, -1] + 1, found)
        return found
    if len(fixed) > 1:
        for half in np.array_split(np.arange(len(fixed)), 2):
            found.put(half, **prove(fixed[half], steps, jumps, misere, budget).columns())
    return found


def first_values(fixed: Integers, steps: Integers, jumps: bool, misere: bool, terms: int) -> NDArray[Any]:
    if not (rows := _rows(fixed, steps, jumps, misere, 1, (int(fixed.max()) + terms + CHUNK) & -CHUNK)):
        raise MemoryError("too many terms for so many configurations of the fixed coins")
    pool, facts = rows
    return np.asarray(pool[(facts[:, START] + fixed[:, -1] + 1)[:, None] + np.arange(terms)])
