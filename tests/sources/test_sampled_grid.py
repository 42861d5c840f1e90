"""A random sample for each point of a grid."""

from collections import Counter
from itertools import combinations, product

import pytest

from nimsweep.inputs import InputError
from nimsweep.sources import forms
from nimsweep.study.parsing import parse_sweep
from support import assert_plain_solver_agrees, subtraction

SPEC = {"random": 15, "size": "k", "max": "n", "for": {"k": "2..3", "n": [6, 20, 21]}, "seed": 1}


def samples(spec, role="moves", step=10**6):
    source = forms.parse(spec, role)
    (span,) = source.spans()
    found = {}
    for at in range(0, len(span), step):
        for row in source.take(span[at : at + step]).rows():
            found.setdefault((row["k"], row["n"]), []).append(tuple(row[role]))
    return found


def test_each_point_has_its_own_sample():
    found = samples(SPEC)
    assert list(found) == list(product((2, 3), (6, 20, 21))) and found == samples(SPEC, step=7)
    for (k, n), sets in found.items():
        assert len(set(sets)) == len(sets) == 15 and set(sets) <= set(combinations(range(1, n + 1), k))
    assert len(set(found[3, 20]) & set(found[3, 21])) < 3
    assert samples(SPEC | {"seed": 2})[3, 20] != found[3, 20]
    assert samples(forms.parse(SPEC).plain()) == found


def test_a_sample_outlasts_changes_to_the_grid():
    found = samples(SPEC)
    wider = samples(SPEC | {"random": 20, "for": {"n": "6..22", "k": "1..4"}, "where": "n > 19 and size > 1"}, step=9)
    assert min(wider) == (2, 20)
    assert all(wider[point][:15] == found[point] for point in product((2, 3), (20, 21)))


def test_the_samples_are_even():
    found = samples({"random": 3, "size": "k", "max": 5, "for": {"k": 2, "n": "1..400"}})
    counts = Counter(moves for sets in found.values() for moves in sets)
    assert len(counts) == 10 and max(abs(count - 120) for count in counts.values()) < 40


def test_ranges_expressions_and_positions():
    spec = {"random": 10, "size": "k-1..k", "max": "n // 2", "for": {"k": 2, "n": 7}}
    assert set(samples(spec, "position")[2, 7]) == {*combinations(range(4), 1), *combinations(range(4), 2)}


def test_in_a_sweep():
    assert len(assert_plain_solver_agrees(subtraction(SPEC))) == 90
    assert parse_sweep("s", subtraction({"all_but": SPEC})).measure.axes() == ["moves", "k", "n"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"random": 16}, "k 2, n 6, there are only 15"),
        ({"max": "m"}, "'m' is not a number"),
        ({"max": "n / 2"}, "not a whole number"),
        ({"size": "k - 2"}, "at k 2, n 6"),
        ({"size": "3..k"}, "is empty at k 2"),
        ({"for": {"k": 2, "n": 9, "size": 2}}, "cannot be a parameter"),
        ({"random": 2**61}, "ask for fewer"),
    ],
)
def test_bad_input(change, words):
    with pytest.raises(InputError, match=words):
        parse_sweep("s", subtraction(SPEC | change))
