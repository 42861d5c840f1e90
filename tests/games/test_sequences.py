"""Periods of any game: proved from a window, or observed."""

from collections import namedtuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nimsweep
from nimsweep.games import periods, plugins
from nimsweep.games.plain import Solver
from nimsweep.inputs import shipped

(OnePass,) = plugins.load(shipped.plugins()["one-pass"]).games


class Windowless(nimsweep.HeapGame):
    def options(self, heap):
        return [heap - move for move in self.moves if move <= heap]


class Copy(Windowless):
    def window(self):
        return self.moves[-1]


def test_the_figures_of_one_pass():
    assert [nimsweep.period([2, 5, 7], game=OnePass)[name] for name in ("preperiod", "period")] == [37, 22]
    assert [nimsweep.period([1, 3, 4], game=OnePass)[name] for name in ("preperiod", "period")] == [9, 7]
    assert nimsweep.values([1, 3, 4], 8, game=OnePass) == [0, 2, 1, 2, 1, 0, 3, 4]


@pytest.mark.slow
@given(st.sets(st.integers(1, 14), min_size=1, max_size=4), st.sampled_from(["normal", "misere"]))
def test_a_proved_period_holds_far_beyond_its_proof_and_is_least(moves, play):
    row, solver = (
        nimsweep.period(moves, game=OnePass, play=play),
        Solver(OnePass(sorted(moves)).options, play == "misere"),
    )
    values = [solver.value((heap, True)) for heap in range(1500)]
    assert periods.observe(values) == (row["preperiod"], row["period"], 0)
    assert periods.observe([min(v, 1) for v in values]) == (row["outcome_preperiod"], row["outcome_period"], 0)


def test_heaps_and_windows_may_be_numpy_integers():
    class Arrays(nimsweep.HeapGame):
        def options(self, heap):
            return np.arange(max(0, heap - 3), heap)

        def window(self):
            return np.int64(3)

    assert nimsweep.period(game=Arrays)["period"] == 4


def test_the_values_of_an_all_but_set():
    assert nimsweep.values([2], 15, game=Copy, all_but=True) == nimsweep.values([2], 15, all_but=True)


@pytest.mark.parametrize("name", ["fixed", "game"])
def test_a_parameter_may_have_the_name_of_a_key(name):
    game = type("Named", (Copy,), {"__annotations__": {name: int}})
    assert nimsweep.table(game=game, sets=[[1, 2]], parameters={name: 4}).select(name, "period").rows() == [(4, 3)]


def test_a_window_of_the_terms_alone_would_prove_a_false_period():
    terms = nimsweep.values([2, 5, 7], 99, game=OnePass)
    assert periods.prove(lambda count: terms[:count], 7, 99, 99) == (14, 3)
    assert nimsweep.period([2, 5, 7], game=OnePass)["period"] == 22


@pytest.mark.parametrize("kind", ["nim", "outcome"])
def test_a_copy_of_subtraction_is_proved_within_the_same_budget(kind):
    keys = {"sets": {"size": 3, "max": 10}, "max_heaps": 35, "values": kind, "play": "normal, misere", "terms": 40}
    theirs = nimsweep.table(game="subtraction", **keys)
    assert nimsweep.table(game=Copy, **keys).equals(theirs.drop("rule")) and not theirs["proved"].all()


def test_without_a_window_periods_are_only_observed():
    table = nimsweep.table(game=Windowless, sets=[[2, 4, 7], [26, 104, 313, 417]])
    assert not table["proved"].any() and table["period"].null_count() == table["p_density"].null_count() == 2
    assert table.select("^observed_.*$").rows() == [(3, 8, 0), (None, None, None)]
    assert nimsweep.period(game="nim")["observed_saltus"] == 1


def test_keep_does_not_take_observed_rows_for_unproved_ones():
    keep = {"top": 1, "by": "observed_period"}
    assert nimsweep.table(game=Windowless, sets={"size": 3, "max": 7}, max_heaps=200, keep=keep)["moves"].to_list() == [
        [2, 5, 7]
    ]


@given(
    st.lists(st.integers(0, 2), min_size=1, max_size=9),
    st.lists(st.integers(0, 2), min_size=1, max_size=5),
    st.integers(0, 2),
    st.integers(1, 24),
)
def test_observing_by_the_definition(head, cycle, saltus, count):
    values = (head + [value + saltus * turn for turn in range(24) for value in cycle])[:count]
    patterns = [
        (q, p, s)
        for p in range(1, count)
        for q in range(count)
        if 2 * (count - q) >= count and count - q >= 3 * p and (s := values[q + p] - values[q]) >= 0
        if all(values[n + p] == values[n] + s for n in range(q, count - p))
    ]
    assert periods.observe(values) == next(iter(patterns), None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (lambda heap: [heap - 3] if heap >= 3 else [], "'3' has the option '0', which lies outside it"),
        (lambda heap: [heap - 1] if heap and heap != 4 else [], "the options of '4' are not those of '2' moved along"),
        (lambda heap: [heap - 1] if 0 < heap < 500 else [], "the options of '999'"),
        (lambda heap: [heap - 1] if heap % 53 else [], "the options of '53'"),
        (lambda heap: [heap - 1] if heap % 2002 else [], "the options of '720720'"),
        (lambda heap: [nimsweep.Split(heap - 1, 0)] if heap else [], "not one heap and a state"),
    ],
)
def test_a_false_window_names_the_position(options, cause):
    game = type("False", (nimsweep.HeapGame,), {"options": staticmethod(options), "window": lambda self: 2})
    with pytest.raises(nimsweep.InputError, match="the window 2 is false") as error:
        nimsweep.period(game=game)
    assert cause in str(error.value)


def test_a_window_proof_keeps_named_tuples():
    turn = namedtuple("Turn", "heap last")

    class NoRepeat(nimsweep.HeapGame):
        def start(self, heap):
            return turn(heap, 0)

        def options(self, now):
            return [turn(now.heap - move, move) for move in self.moves if move <= now.heap and move != now.last]

        def window(self):
            return self.moves[-1]

    assert nimsweep.period([1, 2], game=NoRepeat)["outcome_period"] == 3
