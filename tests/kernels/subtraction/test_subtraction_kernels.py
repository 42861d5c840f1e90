"""Each kernel for finite sets against the plain solver, under all four rules, on both sides of its thresholds."""

import itertools
import random
from functools import cache, partial

import numpy as np
import pytest

from nimsweep.batch import Lists
from nimsweep.engines import long_search
from nimsweep.engines.subtraction import finite_sets
from nimsweep.games import periods
from nimsweep.games.subtraction import Subtraction, first_values
from nimsweep.kernels import cycles
from nimsweep.kernels.records import Periods, Rules, Sets
from nimsweep.kernels.subtraction import along, dense, hops, plane_sweep, planes, returns, single_hops, streams
from nimsweep.kernels.subtraction.along import stream, symmetric, wave
from nimsweep.sources.masks import masks_of
from support import slow

OUTCOMES = Rules(nim=False, sink=False, misere=False)
OUTCOME_COLUMNS = ("outcome_period", "outcome_preperiod", "p_count")
BUDGET = 30_000


@pytest.fixture(params=itertools.product([False, True], repeat=2), ids=["wall", "misere", "sink", "sink-misere"])
def rules(request):
    return Rules(True, *request.param)


def game_of(moves, rules):
    return Subtraction(moves, rule="sink" if rules.sink else "wall")


def plain_values(moves, rules, heaps):
    return game_of(moves, rules).values(heaps, rules.misere)


@cache
def plain_row(moves, rules):
    """Return the plain solver's columns, or None if it proves nothing within the budget."""
    values = partial(first_values, game_of(moves, rules), rules.misere, [])
    budget = max(BUDGET, 5 * moves[-1])
    nim = periods.prove(values, moves[-1], budget, budget)
    if not nim:
        return None
    outcome = periods.prove(lambda heaps: [min(value, 1) for value in values(heaps)], moves[-1], budget, budget)
    return periods.columns(values(sum(nim) + 1), nim, outcome)


def drawn(count, sizes, *ranges):
    """Return seeded sets. The moves of each are from one of the ranges."""
    rng = random.Random(count)
    return [sorted(rng.sample(rng.choice(ranges), rng.choice(sizes))) for _ in range(count)]


def assert_agree(sets, rules, found, columns, share=1.0):
    """A kernel may leave a set unproved, but for this share of those that the plain solver proves."""
    proved, known = found.period if "period" in columns else found.outcome_period, 0
    for row, moves in enumerate(sets):
        if (expected := plain_row(tuple(moves), rules._replace(nim=True))) and proved[row]:
            assert {name: getattr(found, name)[row] for name in columns} == {name: expected[name] for name in columns}
            known += 1
    assert known >= max(1, share * sum(bool(plain_row(tuple(moves), rules._replace(nim=True))) for moves in sets))


def run(prove, sets):
    lists, found = Lists.of(sets), Periods.unproved(len(sets))
    prove(Sets(lists.items, lists.offsets), np.arange(len(sets)), found)
    return found


def columns_for(rules):
    return (*OUTCOME_COLUMNS, "period", "preperiod", "max_value") if rules.nim else OUTCOME_COLUMNS


def outcomes_by_hops(sets, rules):
    found = hops.prove(masks_of(Lists.of(sets)), max(map(max, sets)), rules.sink, rules.misere)
    return found._replace(**{name: np.zeros(len(sets), np.int64) for name in ("period", "preperiod", "max_value")})


@pytest.mark.parametrize("largest", [32, 33, 64])
def test_hops(largest, rules):
    sets = [[*moves, largest] for moves in drawn(50, range(5), range(1, largest))]
    assert_agree(sets, rules, outcomes_by_hops(sets, rules), OUTCOME_COLUMNS)


def test_single_hops(rules):
    """Sets that share states follow each other, and a run of moves can bar all 64 coming heaps."""
    sets = drawn(150, range(1, 7), range(1, 9), range(1, 65), range(50, 65))
    sets += [[64], [64], [1, 64], [63, 64], list(range(1, 65)), [32, 64], [2, 5, 7], [2, 5, 7], [2, 4, 7]]
    found = single_hops.prove(masks_of(Lists.of(sets)), rules.sink, rules.misere)
    assert_agree(sets, rules, found, OUTCOME_COLUMNS)


def test_single_hops_forget_a_walk_that_was_given_up():
    masks = masks_of(Lists.of([[13, 22, 39, 48, 61], [13, 22, 39, 48, 61], [2, 5, 7]]))
    assert single_hops.prove(masks, False, False).outcome_period.tolist() == [0, 0, 22]


def test_hops_leave_a_long_period_open():
    found = outcomes_by_hops([[2, 5, 7], [13, 22, 39, 48, 61]], OUTCOMES)
    long = finite_sets.search(np.array([13, 22, 39, 48, 61], np.int32), OUTCOMES, 10**9)
    assert long.zeros > 2 * hops.MOST_HOPS and found.outcome_period.tolist() == [22, 0]


@pytest.mark.parametrize("sizes", [(1, 2, 7, 8), (8, 9, 14), slow((15, 16, 17))])
def test_dense(sizes, rules):
    """Values below 8 fit in a byte, and below 16 in two. A run of moves has as many values as it can."""
    sets = drawn(90, sizes, range(1, 20), range(1, 34), range(1, 65)) + [list(range(1, size + 1)) for size in sizes]
    dense.prove(masks_of(Lists.of(sets)), 64, rules, found := outcomes_by_hops(sets, rules))
    assert_agree(sets, rules, found, columns_for(rules), share=0.8)


@pytest.mark.parametrize("nim", [False, True])
def test_planes(nim, rules):
    rules, bits, largest = rules._replace(nim=nim), planes.BITS, plane_sweep.LARGEST_MOVE
    edges = [1, 2, 5, 6, 7, bits - 1, bits, bits + 1, 2 * bits, largest - 1, largest]
    sets = drawn(70, range(1, 7), edges, range(1, 2 * bits), range(1, 9))
    sets.append(list(range(1, plane_sweep.MOST_MOVES + 1)))
    found = run(lambda sets, rows, found: plane_sweep.prove(sets, rows, rules, found, outcomes_known=False), sets)
    assert_agree(sets, rules, found, columns_for(rules), share=0.9)


def test_planes_with_known_outcomes(rules):
    sets = drawn(80, range(1, 6), range(1, 65), range(1, 12))
    lists, found = Lists.of(sets), outcomes_by_hops(sets, rules)
    rows = np.flatnonzero(found.outcome_period)
    plane_sweep.prove(Sets(lists.items, lists.offsets), rows, rules, found, outcomes_known=True)
    assert_agree(sets, rules, found, columns_for(rules), share=0.9)


def test_planes_compare_the_whole_window():
    """With a largest move one more than a word, the sift sees all of the window but its first heap."""
    window = planes.BITS + 1
    sets = [[*moves, window] for size in (2, 3) for moves in itertools.combinations(range(1, window), size)][:8000]
    found = run(lambda sets, rows, found: plane_sweep.prove(sets, rows, OUTCOMES, found, outcomes_known=False), sets)
    expected = run(lambda sets, rows, found: along.prove(sets, rows, OUTCOMES, 10**8, found), sets)
    rows = np.flatnonzero(found.outcome_period)
    assert len(rows) > 0.99 * len(sets) and np.array_equal(found.take(rows), expected.take(rows))


def test_planes_prove_nothing_on_a_window_that_is_one_short(rules):
    """The sets of a vector share a window. For a few of these, the words end one heap before the values disagree."""
    sets = [[*moves, 22] for moves in itertools.combinations(range(1, 22), 5)]
    found = run(lambda sets, rows, found: plane_sweep.prove(sets, rows, rules, found, outcomes_known=False), sets)
    expected = run(lambda sets, rows, found: along.prove(sets, rows, rules, 10**5, found), sets)
    rows = np.flatnonzero(found.period)
    assert len(rows) > 0.9 * len(sets) and np.array_equal(found.take(rows), expected.take(rows))


# Moves are short below 64 and long from 512. One short move, up to four from 6 on, and the rest are each settled in
# their own way. From five moves on, the planes are filled eight at a time.
ALONG = {
    "edges": drawn(40, range(1, 6), [1, 5, 6, 7, 62, 63, 64, 65, 127, 128, 511, 512, 513]),
    "short": drawn(30, range(1, 7), range(1, 12), range(5, 70)),
    "long": drawn(12, range(1, 6), range(510, 530), range(60, 700)),
    "symmetric": [[a, m - a, m] for m in (63, 64, 65, 130, 600) for a in (1, 7, 30)]
    + [[2, 7, 63, 68, 70], [64], [40, 80]],
    "many values": [list(range(1, size + 1)) for size in (4, 5, 8, 9, 10, 17, 18, 64)]
    + drawn(9, [9, 12, 20], range(1, 40)),
    "wide waves": [[1, 2, 3, 4, wave.LARGEST_MOVE + more] for more in (0, 1)],
    "a short move spans the word": [[least, 66, 71, 90, 95] for least in (21, 31, 62, 63)],
}


@pytest.mark.parametrize("kind", ALONG)
@pytest.mark.parametrize("nim", [False, True])
def test_along(kind, nim, rules):
    rules = rules._replace(nim=nim)
    found = run(lambda sets, rows, found: along.prove(sets, rows, rules, 10**6, found), ALONG[kind])
    assert_agree(ALONG[kind], rules, found, columns_for(rules))


def test_along_takes_more_memory_and_then_gives_up(rules, monkeypatch):
    monkeypatch.setattr(along, "FIRST_MEMORY", 3 * 8)
    monkeypatch.setattr(along, "MEMORY", 3 * 64)
    sets, left = [[2, 5, 7], [3, 100, 301], [3, 700, 2000]], []
    found = run(lambda sets, rows, found: left.extend(along.prove(sets, rows, rules, 10**6, found)), sets)
    assert left == [2] and not found.period[2]
    assert_agree(sets[:2], rules, found, columns_for(rules))


def test_along_leaves_the_values_of_too_many_moves(rules):
    sets, left = [list(range(1, along.MOST_MOVES + more)) for more in (1, 2)], []
    found = run(lambda sets, rows, found: left.extend(along.prove(sets, rows, rules, 10**6, found)), sets)
    assert left == [1]
    assert_agree(sets, rules, found, OUTCOME_COLUMNS)


def test_along_reaches_millions_of_heaps():
    moves = [40, 160, 481, 641]  # Althöfer and Bültermann's cubic, at s = 40
    found = run(lambda sets, rows, found: along.prove(sets, rows, OUTCOMES, 10**8, found), [moves])
    cycle = finite_sets.search(np.array(moves, np.int32), OUTCOMES, 10**8)
    assert [getattr(found, name)[0] for name in OUTCOME_COLUMNS] == [cycle.period, cycle.preperiod, cycle.zeros]
    assert cycle.period == 56 * 40**3 + 52 * 40**2 + 9 * 40 + 1


def test_returns(rules):
    sets = [[a, m - a, m] for m in (9, 63, 64, 65, 66, 126, 127) for a in (1, 2, 4)]
    sets += [[1], [64], [127], [32, 64], [63, 64, 127], [2, 7, 63, 68, 70], [1, 3, 20, 22, 23]]
    assert_agree(
        sets, rules, run(lambda sets, rows, found: returns.prove(sets, rows, 10**6, found), sets), OUTCOME_COLUMNS
    )


def test_returns_leave_a_set_that_is_past_the_budget():
    found = run(lambda sets, rows, found: returns.prove(sets, rows, 1000, found), [[2, 5, 7], [13, 22, 39, 48, 61]])
    assert found.outcome_period.tolist() == [22, 0]


def symmetric_sets(count, largest_moves):
    rng = random.Random(count)
    for _ in range(count):
        largest = rng.choice(largest_moves)
        lower = rng.sample(range(1, (largest + 1) // 2), rng.choice([1, 2, 2, 3]))
        yield sorted([*lower, *(largest - move for move in lower), largest])


@pytest.mark.parametrize("slot_bits", [13, 1], ids=["from-the-middle", "middle-mostly-missed"])
def test_the_walk_of_a_symmetric_set(slot_bits, monkeypatch):
    monkeypatch.setattr(symmetric, "STEP", 8)
    monkeypatch.setattr(symmetric, "SLOT_BITS", slot_bits)
    halved = 0
    for moves in [[64], [1, 63, 64], [200, 400, 600], *symmetric_sets(150, [64, 65, 66, 127, 128, 129, 200, 520])]:
        items = np.array(moves, np.int32)
        *_, walk = symmetric.steps(items, symmetric.start(items), BUDGET)
        expected = plain_row(tuple(moves), Rules(True, False, False)) if walk.period else None
        if expected:
            assert (walk.period, walk.p_count) == (expected["outcome_period"], expected["p_count"]), moves
            halved += walk.heaps < walk.period
        cycle = finite_sets.search(items, OUTCOMES, BUDGET)
        assert not cycle or (walk.period, walk.p_count) == (cycle.period, cycle.zeros), moves
    assert halved > 10 or slot_bits == 1


def test_long_symmetric_sets_are_proved_just_when_the_budget_allows(rules):
    moves, period = [14, 25, 40, 51, 65], 5_641_324
    rules = rules._replace(nim=False)
    cycle = finite_sets.search(np.array(moves, np.int32), rules, 10**8)
    found = finite_sets.prove(Lists.of([moves]), rules, period + 65)
    assert [getattr(found, name)[0] for name in OUTCOME_COLUMNS] == [period, cycle.preperiod, cycle.zeros]
    assert finite_sets.prove(Lists.of([moves]), rules, period + 64).outcome_period[0] == 0


def test_the_walk_gets_through_long_runs_of_alike_words():
    """Compared to their ends, these would take many minutes."""
    moves = [3_000_000, 4_000_001, 5_999_990, 6_999_991, 9_999_991]
    assert finite_sets.prove(Lists.of([moves]), OUTCOMES, 10**8).outcome_period[0] == moves[0] + moves[-1]


def test_the_walk_of_a_symmetric_set_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(symmetric, "MOST_SHIFTS", 1 << 14)
    monkeypatch.setattr(long_search, "SHORTEST_SECONDS", 0)
    monkeypatch.setattr(long_search, "LONGEST_SECONDS", 0)
    sets, told = Lists.of([[14, 25, 40, 51, 65]]), []

    def stop_soon(heaps):
        told.append(heaps)
        if len(told) == 5:
            raise KeyboardInterrupt

    with long_search.saved_in(tmp_path):
        with pytest.raises(KeyboardInterrupt):
            finite_sets.prove(sets, OUTCOMES, 10**8, stop_soon)
        resumed = finite_sets.prove(sets, OUTCOMES, 10**8, told.append)
    assert told[5] > sum(told[:5])
    assert resumed.outcome_period[0] == 5_641_324
    assert resumed.p_count[0] == finite_sets.prove(sets, OUTCOMES, 10**8).p_count[0]


@pytest.mark.parametrize("nim", [False, True])
def test_streams(nim, rules, monkeypatch):
    monkeypatch.setattr(stream, "ROOM", 8)  # so that the planes are moved back often
    rules = rules._replace(nim=nim)
    many = [list(range(1, size + 1)) for size in (8, 9, 17, 64, 65)] + drawn(3, [62, 63, 70], range(1, 91))
    for moves in ALONG["edges"][:20] + ALONG["short"][:10] + ALONG["long"][:4] + many:
        expected = [value if nim else min(value, 1) for value in plain_values(moves, rules, 2500)]
        array, window = np.array(moves, np.int32), moves[-1]
        terms = cycles.Reader(streams.blocks(array, rules)).read(2500)
        assert terms.tolist() == expected, moves
        for start in (window, window + 333):
            following = cycles.Reader(streams.blocks(array, rules, terms[start - window : start]))
            assert following.read(2500 - start).tolist() == expected[start:], moves


@pytest.mark.parametrize("size", [62, 63, 64, 65])
def test_the_first_values_of_a_stream_on_both_sides_of_64(size, rules):
    moves = np.arange(1, size + 1, dtype=np.int32)
    (found,) = streams.first_values(moves, np.array([0, size]), 200, rules.sink, rules.misere)
    assert found.tolist() == plain_values(moves.tolist(), rules, 200)


def test_the_search_of_a_stream(rules):
    for moves in ALONG["edges"]:
        outcome, nim = (
            finite_sets.search(np.array(moves, np.int32), rules._replace(nim=nim), BUDGET) for nim in (False, True)
        )
        row = plain_row(tuple(moves), rules)
        assert (nim and [outcome.period, outcome.preperiod, outcome.zeros, nim.period, nim.preperiod, nim.largest]) == (
            row and [row[name] for name in columns_for(rules)]
        )
