"""The mex rule for compiled rules: depth first, with the path in the rules' own scratch memory.

Each position on the path has a frame there, followed by its options. All the state of a search is in its arrays, so it
can stop at any point, for more memory or to report its progress, and go on later.
"""

from typing import NamedTuple

import numpy as np

from nimsweep.kernels import records
from nimsweep.kernels.jit import helper, kernel
from nimsweep.kernels.records import ABSENT, COUNT, END, IS_FULL, MARK, OPTIONS, START, TOP, Layout
from nimsweep.kernels.rules.rule_table import (
    DONE,
    FAULT,
    NEEDS_MARKS,
    NEEDS_MEMORY,
    ON_PATH,
    PAUSED,
    UNKNOWN,
    Integers,
    Table,
    slot_of,
)
from nimsweep.kernels.rules.runtime import call, short_loops

# In `counters`. NEXT is the task in hand, and the last two are for a proof: its heaps, and the cells that it needs.
FRAME, DEPTH, STAMP, WORK, NEXT, HEAPS, CELLS = range(7)
_PARENT, _SLOT, _FIRST, _COUNT, _SOLVED, _START, _LENGTH, _WORDS = range(8)  # in a frame
_NEW, _DROPPED = -1, -2  # in place of the count of options that are not listed
_KEPT_WORDS = 1 << 23  # further up the memory, a frame gives up its options while a child is solved


class Search(NamedTuple):
    rules: int  # their address
    layout: Layout
    misere: bool
    most_options: int
    most_depth: int
    pause: int  # after so much work
    memory: Integers
    table: Table
    marks: Integers  # the stamp of the last position with an option of each value
    key: Integers  # the position that was last looked up
    counters: Integers


@helper
def ask(search: Search, task: int, argument: int) -> int:
    """Return what the rules do, or why they could not."""
    m = search.memory
    m[IS_FULL] = 0
    result: int = call(search.rules, m, task, argument)
    if result < 0:
        return NEEDS_MEMORY if m[IS_FULL] else FAULT
    if task == OPTIONS:
        search.counters[WORK] += m[COUNT] + 16
        if m[COUNT] > search.most_options:
            return FAULT
        if 2 * m[COUNT] + 2 > len(search.marks):  # a value is at most the count, and a nim-sum below twice that
            return NEEDS_MARKS
    return result


@helper
def _sort_into(key: Integers, m: Integers, start: int, length: int) -> bool:
    """Return whether the squares all differ."""
    differ = True
    for i in range(length):
        square, j = m[np.uint64(start + i)], i
        while j and key[np.uint64(j - 1)] >= square:
            differ &= key[np.uint64(j - 1)] != square
            key[np.uint64(j)] = key[np.uint64(j - 1)]
            j -= 1
        key[np.uint64(j)] = square
    return differ


@helper
def read_key(search: Search, record: int) -> int:
    """Copy the position of a record into `key`, and return its length, or FAULT."""
    m, key, layout = search.memory, search.key, search.layout
    start, length = (record, layout.width) if layout.width else (m[record], m[record + 1])
    if length > len(key):
        return FAULT
    if layout.has_coins:
        return length if _sort_into(key, m, start, length) and (length == 0 or key[0] >= 0) else FAULT
    for i in range(length):
        key[i] = m[start + i]
        if layout.is_natural and key[i] < 0:
            return FAULT
    return length


@helper
def _mark_in_region(search: Search, record: int) -> int:
    """Have the rules mark the values of a position's options, and return their number, or -1 if they cannot."""
    m, table = search.memory, search.table
    search.counters[STAMP] += 1
    m[records.VALUES], m[records.MARKS] = table.values.ctypes.data, search.marks.ctypes.data
    m[records.STAMP] = search.counters[STAMP]
    if search.layout.has_coins and len(table.weights):
        m[records.REGION] = table.weights.ctypes.data
        m[records.COINS], m[records.SQUARES] = table.weights.shape
    elif 0 < search.layout.width == len(table.sides):
        m[records.REGION] = table.sides.ctypes.data
    else:
        return -1
    count: int = call(search.rules, m, MARK, record)
    search.counters[WORK] += count + 16
    return count if count <= search.most_options and 2 * count + 2 <= len(search.marks) else -1


@helper
def _mark(search: Search, first: int, option: int, count: int) -> tuple[int, int, int]:
    """Mark the values of the options from this one on. Return the first that is unsolved, or `count`.

    With it come the slot of the unsolved position, or why that has none, and its length. It is left in `key`.
    """
    layout, values = search.layout, search.table.values
    while option < count:
        total = 0
        for part in range(layout.parts):
            record = first + (option * layout.parts + part) * (layout.width or 2)
            if not (layout.padded and search.memory[record] == ABSENT):
                length = read_key(search, record)
                slot = slot_of(search.table, search.key, length) if length >= 0 else FAULT
                if slot < 0 or values[slot] < 0:
                    return option, slot, length
                total ^= values[slot]
        search.marks[total] = search.counters[STAMP]
        option += 1
    return count, 0, 0


@helper
def mex(search: Search, options: int) -> int:
    """Return the least value that is not marked. With no options, it is 1 in misère play."""
    value = 1 if search.misere and options == 0 else 0
    while options and search.marks[value] == search.counters[STAMP]:
        value += 1
    return value


@helper
def _push(search: Search, slot: int, length: int) -> int:
    """Put the position in `key` on the path."""
    m, counters = search.memory, search.counters
    frame = m[TOP]
    if search.table.values[slot] == ON_PATH or counters[DEPTH] >= search.most_depth:
        return FAULT
    if frame + _WORDS + length > m[END]:
        return NEEDS_MEMORY
    m[frame + _PARENT], m[frame + _SLOT] = counters[FRAME], slot
    m[frame + _COUNT], m[frame + _SOLVED] = _NEW, 0
    m[frame + _START], m[frame + _LENGTH] = frame + _WORDS, length
    for i in range(length):
        m[frame + _WORDS + i] = search.key[i]
    search.table.values[slot] = ON_PATH
    counters[FRAME] = frame
    counters[DEPTH] += 1
    return DONE


@helper
def _pop(search: Search, frame: int, options: int) -> None:
    """Take the last position off the path, now that the values of its options are marked."""
    m = search.memory
    search.table.values[m[frame + _SLOT]] = mex(search, options)
    search.counters[FRAME], m[TOP] = m[frame + _PARENT], frame
    search.counters[DEPTH] -= 1


@helper
def finish_path(search: Search) -> int:
    """Solve the positions on the path."""
    m, counters = search.memory, search.counters
    while counters[FRAME]:
        frame = counters[FRAME]
        after_position = frame + _WORDS + m[frame + _LENGTH]
        if m[frame + _COUNT] < 0:
            if counters[WORK] > search.pause:
                return PAUSED
            record = frame + (_WORDS if search.layout.width else _START)
            m[TOP] = after_position
            count = _mark_in_region(search, record) if m[frame + _COUNT] == _NEW else -1
            if count >= 0:
                _pop(search, frame, count)
                continue
            m[TOP] = after_position
            first = ask(search, OPTIONS, record)
            if first < 0:
                return first
            m[frame + _FIRST], m[frame + _COUNT] = first, m[COUNT]
        count, solved = m[frame + _COUNT], m[frame + _SOLVED]
        counters[STAMP] += 1
        option, slot, length = _mark(search, m[frame + _FIRST], solved, count)
        if slot < 0:
            return slot
        if option < count:
            m[frame + _SOLVED] = option
            if m[TOP] > _KEPT_WORDS:
                m[frame + _COUNT], m[TOP] = _DROPPED, after_position
            status = _push(search, slot, length)
            if status < 0:
                return status
        elif solved:  # all are solved now, but the children have overwritten the marks
            m[frame + _SOLVED] = 0
        else:
            _pop(search, frame, count)
    return DONE


@helper
def write_record(search: Search, words: Integers, start: int, length: int) -> int:
    """Put a position into the memory as the rules would, and return its place."""
    m = search.memory
    record = m[TOP]
    if record + 2 + length > m[END]:
        return NEEDS_MEMORY
    m[record], m[record + 1] = record + 2, length
    for i in range(length):
        m[record + 2 + i] = words[start + i]
    m[TOP] += 2 + length
    return record + 2 if search.layout.width else record  # type: ignore[no-any-return]


@helper
def value_of(search: Search, record: int, top: int) -> int:
    """Return the value of a record, which may lie above `top`, or why the search stopped. No path may be open."""
    length = read_key(search, record) if record >= 0 else record
    above, search.memory[TOP] = search.memory[TOP], top
    slot = slot_of(search.table, search.key, length) if length >= 0 else length
    if slot < 0:
        return slot
    if search.table.values[slot] == UNKNOWN:
        if search.counters[WORK] > search.pause:
            return PAUSED
        search.memory[TOP] = above
        count = _mark_in_region(search, record)  # which does, where positions are asked for in a good order
        search.memory[TOP] = top
        if count >= 0:
            search.table.values[slot] = mex(search, count)
        else:
            status = _push(search, slot, length)
            status = finish_path(search) if status == DONE else status
            if status < 0:
                return status
    return search.table.values[slot]  # type: ignore[no-any-return]


@kernel
def solve(search: Search, offsets: Integers, items: Integers, are_heaps: bool, values: Integers) -> int:
    """Fill in the values of some positions, from number `counters[NEXT]` on. A heap stands for its start."""
    short_loops()
    m, counters = search.memory, search.counters
    status = finish_path(search)
    if status < 0:
        return status
    while counters[NEXT] < len(values):
        i, top = counters[NEXT], m[TOP]
        if are_heaps:
            record = ask(search, START, items[i])
        else:
            record = write_record(search, items, offsets[i], offsets[i + 1] - offsets[i])
        value = value_of(search, record, top)
        if value < 0:
            return value
        values[i] = value
        counters[NEXT] += 1
    return DONE


@kernel
def winning_moves(search: Search, offsets: Integers, items: Integers, found: Integers) -> int:
    """List the options of value 0 of some solved positions, each in a row that opens with its position's number.

    Return how many there are, which may be more than `found` has rows.
    """
    m, used = search.memory, 0
    top = m[TOP]
    for i in range(len(offsets) - 1):
        record = write_record(search, items, offsets[i], offsets[i + 1] - offsets[i])
        first = ask(search, OPTIONS, record) if record >= 0 else record
        m[TOP] = top
        if first < 0:
            return first
        for option in range(m[COUNT]):
            length = read_key(search, first + option * (search.layout.width or 2))
            slot = slot_of(search.table, search.key, length) if length >= 0 else FAULT
            if slot < 0:
                return slot
            if search.table.values[slot] == 0:
                if length >= found.shape[1]:
                    return FAULT
                if used < len(found):
                    found[used, 0] = i
                    for j in range(length):
                        found[used, 1 + j] = search.key[j]
                used += 1
    return used
