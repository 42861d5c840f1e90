"""Prove the periods of many games from their windows, as `games.window_proofs` does for one.

The heaps up to the window are searched. Past it, each state has a fixed list of moves, a fall and a new state each,
and the values go into a grid with a row for each heap. The rules are still asked for the options of every position that
Python would look at. If they are not those moves, in the same order, the game is left to Python.

Often the two ends of a run of heaps settle all between. The rules leave a *trace*: how each comparison ends (less,
equal or greater), and the operands of each step that is not a sum, a difference or a product with a constant. Say that
both ends leave the same trace. Then, step by step, each number is a linear function of the heap. A linear function that
has one sign, or one value, at both ends has it in between. So each heap between takes the same steps, and its options
are linear in the heap. As they are right at both ends, they are right throughout.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from nimsweep.kernels.jit import helper, kernel, routine
from nimsweep.kernels.records import COUNT, END, INPUTS, IS_FULL, NOTES, NOTES_LEFT, OPTIONS, START, TOP, Periods
from nimsweep.kernels.rules import rule_table
from nimsweep.kernels.rules.rule_search import (
    CELLS,
    HEAPS,
    NEXT,
    STAMP,
    WORK,
    Search,
    ask,
    finish_path,
    read_key,
    value_of,
    write_record,
)
from nimsweep.kernels.rules.rule_table import (
    DONE,
    ENTRIES,
    FAULT,
    LENGTH,
    NEEDS_GRID,
    NEEDS_MEMORY,
    NEEDS_MOVES,
    NEEDS_STATES,
    PAUSED,
    UNKNOWN,
    WORDS,
    Integers,
    Table,
)
from nimsweep.kernels.rules.runtime import call, narrow_words, short_loops, wide_words

Grid = NDArray[np.int32]
Words = Any  # a pointer to the start of an array
Heaps = tuple[int, ...]
_ANY_VALUE = 1 << 30
_ENTRY, _FIRST_MOVE, _MOVES, _PLACE, _IN_ORDER = range(5)  # in the row of a state; the last lists the states by place
# In the row of a move: its fall, its new state, the entry of that, and where it leads in the grid, from its own row.
# In a heap game the words of its option at the window follow.
_FALL, _STATE, _TARGET, _OFFSET, _OPTION = range(5)
STATE_WORDS, MOVE_WORDS = 5, _OPTION


class Games(NamedTuple):
    inputs: Integers  # a row for each
    top: int  # of the memory, past their collections
    windows: Integers
    fixed_offsets: Integers
    fixed: Integers  # its fixed coins, if it has coins


class Proof(NamedTuple):
    nim: bool  # else the grid holds outcomes
    budget: int
    least_heaps: int  # to compute, whatever is proved
    near: int  # heaps past the window, on which the promise is checked
    far: Integers  # and round numbers, around whose next multiples it is
    most_states: int
    numbers: Table  # of the states, each known by its position at the window
    states: Integers
    moves: Integers
    grid: Grid
    terms: Grid
    traces: Integers  # two rows


@helper
def _position(search: Search, proof: Proof, state: int, shift: int) -> int:
    """Return a record of a state's position, so many heaps past the window."""
    keys, entry = proof.numbers.keys, proof.states[state, _ENTRY]
    record = write_record(search, keys, entry + WORDS, keys[entry + LENGTH])
    if record >= 0:
        search.memory[record if search.layout.width else record + 1 + keys[entry + LENGTH]] += shift
    return record


@helper
def _start(search: Search, fixed: Integers, heap: int) -> int:
    if not search.layout.has_coins:
        return ask(search, START, heap)
    for i in range(len(fixed)):
        search.key[i] = fixed[i]
    search.key[len(fixed)] = fixed[-1] + 1 + heap
    return write_record(search, search.key, 0, len(fixed) + 1)


@helper
def _state_of(search: Search, proof: Proof, record: int, first: int, window: int) -> tuple[int, int]:
    """Return the state of a position, which is added if it is new, and how far its heap is below the window."""
    key, length = search.key, read_key(search, record)
    column = length - 1 if search.layout.has_coins else 0
    if length < 1 or (column and key[column - 1] >= first) or not first <= key[column] <= first + window:
        return FAULT, 0
    fall = first + window - key[column]
    key[column] = first + window
    entry, known = 1 + proof.numbers.used[rule_table.KEY_WORDS], proof.numbers.used[ENTRIES]
    state = rule_table.hashed_slot(proof.numbers, key, length)
    if state < 0:
        return NEEDS_STATES, 0
    if state == known:
        proof.states[state, _ENTRY] = entry
    return state if state < proof.most_states else FAULT, fall


@helper
def _find_states(search: Search, proof: Proof, fixed: Integers, window: int) -> int:
    """List the states and their moves, and return how many states there are. The start is state 0."""
    m, top, first = search.memory, search.memory[TOP], fixed[-1] + 1 if len(fixed) else 0
    rule_table.forget_hashed(proof.numbers)
    status = _start(search, fixed, window)
    if status >= 0:
        status, fall = _state_of(search, proof, status, first, window)
        status = FAULT if fall else status
    state = moves = 0
    while status >= 0 and state < proof.numbers.used[ENTRIES]:
        m[TOP] = top
        record = _position(search, proof, state, 0)
        status = options = ask(search, OPTIONS, record) if record >= 0 else record
        if status >= 0 and moves + m[COUNT] > len(proof.moves):
            status = NEEDS_MOVES
        proof.states[state, _FIRST_MOVE], proof.states[state, _MOVES] = moves, m[COUNT]
        for option in range(m[COUNT] if status >= 0 else 0):
            status, fall = _state_of(search, proof, options + option * (search.layout.width or 2), first, window)
            if status < 0:
                break
            proof.moves[moves, _FALL], proof.moves[moves, _STATE] = fall, status
            proof.moves[moves, _TARGET] = proof.states[status, _ENTRY]
            for i in range(search.layout.width):
                proof.moves[moves, _OPTION + i] = m[options + option * search.layout.width + i]
            moves += 1
        state += 1
    m[TOP] = top
    for move in range(moves):
        proof.moves[move, _OFFSET] = proof.moves[move, _STATE] - proof.moves[move, _FALL] * state
    return state if status >= 0 else status


@helper
def _order_states(proof: Proof, count: int) -> bool:
    """Put each state after those that it moves to on the same heap. Return False if there is a cycle."""
    states, placed = proof.states, 0
    for state in range(count):
        states[state, _PLACE] = -1
    while placed < count:
        before = placed
        for state in range(count - 1, -1, -1):
            is_ready = states[state, _PLACE] < 0
            for move in range(states[state, _MOVES] if is_ready else 0):
                row = states[state, _FIRST_MOVE] + move
                is_ready &= proof.moves[row, _FALL] > 0 or states[proof.moves[row, _STATE], _PLACE] >= 0
            if is_ready:
                states[state, _PLACE], states[placed, _IN_ORDER] = placed, state
                placed += 1
        if placed == before:
            return False
    return True


@helper
def _begin_table(search: Search, proof: Proof, count: int, window: int) -> None:
    """Empty the table. Its box takes the heaps up to the window with all states, if their numbers are small."""
    sides, volume = search.table.sides, 1
    rule_table.forget_hashed(search.table)
    for i in range(len(sides)):
        sides[i] = 1
        for state in range(count):
            sides[i] = max(sides[i], min(proof.numbers.keys[proof.states[state, _ENTRY] + WORDS + i], 1 << 30) + 1)
        volume = min(volume * sides[i], 1 << 30)
    if len(sides) and volume > search.table.region:
        sides[0] = volume = 0
    for slot in range(volume if len(sides) else 0):
        search.table.values[slot] = UNKNOWN


@helper
def _check_coins(search: Search, proof: Proof, count: int, shift: int) -> int:
    """Check the promise of the window at the heap so far past it. The options are sorted first."""
    m, top, keys = search.memory, search.memory[TOP], proof.numbers.keys
    for state in range(count):
        record = _position(search, proof, state, shift)
        options = ask(search, OPTIONS, record) if record >= 0 else record
        m[TOP] = top
        if options < 0:
            return options
        holds = m[COUNT] == proof.states[state, _MOVES]
        for i in range(m[COUNT] if holds else 0):
            move = proof.moves[proof.states[state, _FIRST_MOVE] + i]
            length, words = read_key(search, options + 2 * i), move[_TARGET] + WORDS
            holds &= length == keys[move[_TARGET] + LENGTH]
            for j in range(length if holds else 0):
                holds &= search.key[j] == keys[words + j] + (shift - move[_FALL] if j == length - 1 else 0)
        if not holds:
            return FAULT
    return DONE


@helper
def _differs(m: Words, record: int, words: Words, start: int, width: int, shift: int) -> int:
    """Return 0 just if a record is the position in these words, with its heap raised by `shift`."""
    differs: int = m[record] ^ (words[start] + shift)
    for i in range(1, width):
        differs |= m[record + i] ^ words[start + i]
    return differs


@helper
def _check_width(
    rules: int, memory: Integers, keys: Words, states: Words, moves: Words, count: int, width: int, heaps: Heaps
) -> int:
    m = wide_words(memory.ctypes.data)
    top, window = m[TOP], heaps[0]
    m[IS_FULL] = top + width > m[END]
    differs = m[IS_FULL]
    for heap in range(heaps[1], heaps[2] if not differs else 0):
        for state in range(count):
            row = state * STATE_WORDS
            m[top], m[TOP] = heap, top + width
            for i in range(1, width):
                m[top + i] = keys[states[row + _ENTRY] + WORDS + i]
            record = call(rules, memory, OPTIONS, top)
            differs |= record < 0 or m[COUNT] != states[row + _MOVES]
            move = states[row + _FIRST_MOVE] * (MOVE_WORDS + width)
            for _ in range(m[COUNT] if not differs else 0):
                differs |= _differs(m, record, moves, move + _OPTION, width, heap - window)
                record, move = record + width, move + MOVE_WORDS + width
        m[TOP] = top
        record = call(rules, memory, START, heap)
        m[TOP] = top
        if differs or record < 0 or _differs(m, record, keys, states[_ENTRY] + WORDS, width, heap - window):
            differs = 1
            break
    return DONE if not differs else NEEDS_MEMORY if m[IS_FULL] else FAULT


@routine
def _check_heaps(
    rules: int, memory: Integers, keys: Words, states: Words, moves: Words, count: int, width: int, heaps: Heaps
) -> int:
    """Check the promise at some heaps of a heap game. This is most of a proof, so the commonest width is unrolled."""
    short_loops()
    if width == 2:
        return _check_width(rules, memory, keys, states, moves, count, 2, heaps)
    return _check_width(rules, memory, keys, states, moves, count, width, heaps)


@helper
def _check(search: Search, proof: Proof, count: int, window: int, first: int, stop: int) -> int:
    """Check the promise of the window at these heaps."""
    if search.layout.has_coins:
        for heap in range(first, stop):
            status = _check_coins(search, proof, count, heap - window)
            if status < 0:
                return status
        return DONE
    keys, states = wide_words(proof.numbers.keys.ctypes.data), wide_words(proof.states.ctypes.data)
    moves, width = wide_words(proof.moves.ctypes.data), search.layout.width
    m, traces, room = search.memory, proof.traces, proof.traces.shape[1] - 1
    left = (0, 0)
    for end in range(2 if stop - first > 3 else 0):
        heap = stop - 1 if end else first
        m[NOTES], m[NOTES_LEFT] = traces[end].ctypes.data, room
        status = _check_heaps(search.rules, m, keys, states, moves, count, width, (window, heap, heap + 1))
        left, m[NOTES_LEFT] = (left[1], m[NOTES_LEFT]), 0
        if status < 0:
            return status
    are_alike = left[0] == left[1] > 0
    for i in range(left[0] + 1, room + 1 if are_alike else 0):
        are_alike &= traces[0, i] == traces[1, i]
    if are_alike:
        return DONE
    return _check_heaps(search.rules, m, keys, states, moves, count, width, (window, first, stop))


@helper
def _search_heap(search: Search, proof: Proof, fixed: Integers, count: int, window: int, heap: int) -> int:
    """Fill a row of the grid, up to the window. The last turn is for the term, which may be in no state yet."""
    for place in range(count + 1):
        state = proof.states[place, _IN_ORDER] if place < count else count
        top = search.memory[TOP]
        record = _position(search, proof, state, heap - window) if state < count else _start(search, fixed, heap)
        value = value_of(search, record, top)
        if value < 0:
            return value
        if state < count:
            proof.grid[heap * count + state] = value if proof.nim else min(value, 1)
        else:
            proof.terms[heap] = value if proof.nim else min(value, 1)
    return DONE


@routine
def _follow_moves(
    grid: Words, states: Words, moves: Words, marks: Words, stamp: int, shape: Heaps, ends: Heaps, values: Heaps
) -> int:
    """Fill some rows of the grid past the window, and return the last stamp.

    `shape` has the number of states and the words of a move. `values` has the value of a position with no move, and the
    largest that is told apart.
    """
    short_loops()
    count, step = shape
    for row in range(ends[0] * count, ends[1] * count, count):
        for place in range(count):
            state = states[place * STATE_WORDS + _IN_ORDER]
            first, options = states[state * STATE_WORDS + _FIRST_MOVE] * step, states[state * STATE_WORDS + _MOVES]
            if options < 63:  # so is the mex, and a word of bits finds it
                seen = np.uint64(0)
                for i in range(options):
                    seen |= np.uint64(1) << np.uint64(min(grid[row + moves[first + i * step + _OFFSET]], 63))
                value = np.int64(trailing_zeros(~seen)) if options else values[0]
            else:
                stamp, value = stamp + 1, 0
                for i in range(options):
                    marks[grid[row + moves[first + i * step + _OFFSET]]] = stamp
                while marks[value] == stamp:
                    value += 1
            grid[row + state] = min(value, values[1])
    return stamp


@helper
def _extend(search: Search, proof: Proof, fixed: Integers, count: int, window: int, wanted: int, period: int) -> int:
    """Compute the heaps below `wanted`. Once the `period` of the states is known, their values are copied."""
    counters, last_state = search.counters, proof.states[count - 1]
    work = last_state[_FIRST_MOVE] + last_state[_MOVES] + 16 * count  # for one heap
    while counters[HEAPS] < wanted:
        if counters[WORK] > search.pause:
            return PAUSED
        first = counters[HEAPS]
        stop = first + 1 if first <= window else min(wanted, first + 1 + search.pause // 4 // work)
        if first <= window:
            status = _search_heap(search, proof, fixed, count, window, first)
        else:
            status = _check(search, proof, count, window, first, stop)
        if status < 0:
            return status
        if period:
            for cell in range(first * count, stop * count):
                proof.grid[np.uint64(cell)] = proof.grid[np.uint64(cell - period * count)]
        elif first > window:
            grid, marks = narrow_words(proof.grid.ctypes.data), wide_words(search.marks.ctypes.data)
            states, moves = wide_words(proof.states.ctypes.data), wide_words(proof.moves.ctypes.data)
            values = int(search.misere), _ANY_VALUE if proof.nim else 1
            shape = count, proof.moves.shape[1]
            counters[STAMP] = _follow_moves(grid, states, moves, marks, counters[STAMP], shape, (first, stop), values)
        if first > window:
            counters[WORK] += (stop - first) * work
            for heap in range(first, stop):
                proof.terms[np.uint64(heap)] = proof.grid[np.uint64(heap * count)]
        counters[HEAPS] = stop
    return DONE


@routine
def _recurrence(terms: Grid, length: int, window: int, step: int, clip: int) -> tuple[int, int]:
    """Return the least preperiod and period, in rows of `step` terms, if the last `window` rows have occurred before.

    Terms count as at most `clip`. The place where one start failed is tried first at the next.
    """
    short_loops()
    last, size, telling = (length - window) * step, window * step, 0
    for period in range(1, length - window + 1):
        start = last - period * step
        if min(terms[np.uint64(start + telling)], clip) != min(terms[np.uint64(last + telling)], clip):
            continue
        i = 0
        while i < size and min(terms[np.uint64(start + i)], clip) == min(terms[np.uint64(last + i)], clip):
            i += 1
        if i == size:
            while start and min(terms[start - 1], clip) == min(terms[start - 1 + period * step], clip):
                start -= 1
            return (start + step - 1) // step, period
        telling = i
    return 0, 0


@helper
def _note_periods(proof: Proof, found: Periods, game: int, length: int, whole_period: int) -> int:
    """The terms repeat with the states, and perhaps sooner. Return how many terms Python looks at for the row."""
    start, period = _recurrence(proof.terms, length, whole_period, 1, 1)
    found.outcome_preperiod[game], found.outcome_period[game] = start, period
    found.p_count[game] = 0
    for heap in range(start, start + period):
        found.p_count[game] += proof.terms[heap] == 0
    end = start + period
    if proof.nim:
        start, period = _recurrence(proof.terms, length, whole_period, 1, _ANY_VALUE)
        found.preperiod[game], found.period[game] = start, period
        for heap in range(start + period):
            found.max_value[game] = max(found.max_value[game], proof.terms[heap])
    return max(end, start + period) + 2 * period


@helper
def _prove_one(search: Search, proof: Proof, fixed: Integers, window: int, found: Periods, game: int) -> int:
    counters = search.counters
    status = finish_path(search)
    if status < 0:
        return status
    work = counters[WORK]
    count = _find_states(search, proof, fixed, window)
    counters[WORK] = work  # this is done again after each pause, and must not bring on the next
    if count < 0:
        return count
    if not _order_states(proof, count):
        return FAULT
    if counters[HEAPS] < 0:
        _begin_table(search, proof, count, window)
        counters[HEAPS] = 0
    span = max(window, 1)
    wanted = min(4 * span, proof.budget)
    while wanted < min(counters[HEAPS], proof.budget):
        wanted = min(2 * wanted, proof.budget)
    whole_period, is_last = 0, False
    while True:  # for each number of heaps that is wanted: to look for the period, to find the least, and for the row
        if wanted * count > len(proof.grid) or wanted > len(proof.terms):
            counters[CELLS] = wanted * count
            return NEEDS_GRID
        status = _extend(search, proof, fixed, count, window, wanted, whole_period)
        if status < 0:
            return status
        if is_last:
            break
        if whole_period:
            wanted, is_last = max(_note_periods(proof, found, game, wanted, whole_period), proof.least_heaps), True
            continue
        start, whole_period = _recurrence(proof.grid, wanted, span, count, _ANY_VALUE)
        if whole_period:
            wanted = max(start, window) + 2 * whole_period
        elif wanted == proof.budget:
            wanted, is_last = proof.least_heaps, True
        else:
            wanted = min(2 * wanted, proof.budget)
    for i in range(1 + len(proof.far) if whole_period else 0):
        first, stop = counters[HEAPS], window + proof.near
        if i:
            multiple = (window // proof.far[i - 1] + 1) * proof.far[i - 1]
            first, stop = multiple - 1, multiple + 2
        status = _check(search, proof, count, window, first, stop)
        if status < 0:
            return status
    return DONE


@kernel
def prove(search: Search, proof: Proof, games: Games, found: Periods) -> int:
    """Fill in the periods from game `counters[NEXT]` on, which stays at a game that stops the proof.

    `counters[HEAPS]` is -1 before a game is begun.
    """
    short_loops()
    m, counters = search.memory, search.counters
    while counters[NEXT] < len(games.windows):
        game = counters[NEXT]
        if counters[HEAPS] < 0:
            for i in range(games.inputs.shape[1]):
                m[INPUTS + i] = games.inputs[game, i]
            m[TOP] = games.top
        fixed = games.fixed[games.fixed_offsets[game] : games.fixed_offsets[game + 1]]
        status = _prove_one(search, proof, fixed, games.windows[game], found, game)
        if status < 0:
            return status
        counters[NEXT], counters[HEAPS] = game + 1, -1
    return DONE
