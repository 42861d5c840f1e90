"""Every source against a plain listing."""

from collections import Counter
from itertools import combinations
from math import comb, inf
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nimsweep.inputs import InputError
from nimsweep.kernels import compiling
from nimsweep.sources import forms


def listed(spec, role="moves", step=10**6, kernels=True):
    source = forms.parse(spec, role)
    with patch.object(compiling, "SPARED_ROWS", 0 if kernels else inf):
        batches = [source.take(span[at : at + step]) for span in source.spans() for at in range(0, len(span), step)]
    rows = [row for batch in batches for row in batch.rows()]
    assert all((row["size"], row["max_move"]) == (len(row[role]), row[role][-1]) for row in rows)
    return [row[role] for row in rows]


def every_set(items):
    return sorted((list(c) for k in range(1, 14) for c in combinations(items, k)), key=lambda c: c[::-1])


@given(
    st.one_of(st.none(), st.sets(st.integers(1, 12), min_size=1, max_size=4)),
    st.sets(st.integers(1, 11), min_size=1),
    st.booleans(),
    st.integers(5, 200),
)
def test_enumeration_is_colexicographic_wherever_it_is_cut(sizes, tops, symmetric, step):
    spec = {"max_move": sorted(tops), "symmetric": symmetric} | ({"size": sorted(sizes)} if sizes else {})
    expected = [
        s
        for s in every_set(range(1, 12))
        if s[-1] in tops and (not sizes or len(s) in sizes) and (not symmetric or all(s[-1] - m in s for m in s[:-1]))
    ]
    if expected:
        assert listed(spec, step=step) == expected == listed(spec, step=step, kernels=False)
    else:
        with pytest.raises(InputError, match="no such set"):
            listed(spec)


@pytest.mark.parametrize(
    ("spec", "count", "last"),
    [
        ({"size": 3, "max": 4096}, comb(4096, 3), [4094, 4095, 4096]),
        ({"max": 40}, 2**40 - 1, list(range(1, 41))),
        ({"size": "2..3", "max": 1e5}, comb(10**5, 2) + comb(10**5, 3), [99_998, 99_999, 100_000]),
        ({"size": 70, "max": 72}, comb(72, 2), list(range(3, 73))),
        ({"size": 5, "max_move": 117, "symmetric": True}, comb(58, 2), [1, 2, 115, 116, 117]),
    ],
)
def test_counts_follow_the_formulas(spec, count, last):
    source = forms.parse(spec)
    (span,) = source.spans()
    assert len(span) == count
    assert source.take(span[-1:])["moves"].tolist() == [last]


def test_the_ranks_of_all_sets_are_their_masks():
    ranks = range(0x5A_C3F0_9E71, 0x5A_C3F0_9E71 + 100)
    rows = forms.parse({"max": 40}, "moves").take(ranks).rows()
    assert [sum(1 << move - 1 for move in row["moves"]) for row in rows] == [rank + 1 for rank in ranks]


def test_squares_count_from_zero():
    assert listed({"max": 4}, "position") == every_set(range(5))
    assert listed({"size": 2, "max_move": 2}, "fixed") == [[0, 2], [1, 2]]


def test_where_filters_any_source():
    assert listed({"size": 2, "max": 4, "where": "sum(moves) == 5"}) == [[2, 3], [1, 4]]
    assert listed({"list": [[1], [2, 3]], "where": "size > 1"}) == [[2, 3]]


def test_families():
    assert listed({"family": "a, b, a+b", "for": {"a": "1..2", "b": [2, 5]}}, step=3) == [
        [1, 2, 3], [1, 5, 6], [2, 4], [2, 5, 7],
    ]  # fmt: skip
    assert listed({"family": "{2..n, gcd(n, 4), n*2/2}", "for": {"n": [1, 4]}}) == [[1], [2, 3, 4]]
    assert listed({"family": "a", "for": {"a": "-1..2"}, "where": "a > 0"}) == [[1], [2]]
    assert listed({"family": "a, 2", "for": {"a": "-1..2"}, "where": "a > 0 and size == 2"}) == [[1, 2]]


@pytest.mark.parametrize(
    ("family", "cause"),
    [("a - 2", "below 1 at a 1"), ("a / 2", "fraction at a 1"), ("3..a", "empty at a 1"), ("10**8", "above")],
)
def test_a_bad_family_names_the_point(family, cause):
    with pytest.raises(InputError, match=cause):
        listed({"family": family, "for": {"a": "1..4"}})


def test_a_full_sample_is_a_shuffle():
    sample = listed({"random": 255, "max": 8, "seed": 3}, step=40)
    assert sample != every_set(range(1, 9)) == sorted(sample, key=lambda c: c[::-1])


@pytest.mark.parametrize("size", [5, 30])
def test_samples_are_even_and_reproducible(size):
    spec = {"random": 4000, "size": size, "max": 200, "seed": 1}
    sample = listed(spec)
    assert sample == listed(spec, step=777) and sample[:9] == listed(spec | {"random": 9})
    assert sample[:9] != listed(spec | {"random": 9, "seed": 2})
    assert all(len(set(moves)) == size and moves == sorted(moves) for moves in sample)
    counts, mean = Counter(move for moves in sample for move in moves), 20 * size
    assert set(counts) == set(range(1, 201))
    assert max(abs(count - mean) for count in counts.values()) < 4.5 * mean**0.5


@given(st.sets(st.integers(1, 24), min_size=1, max_size=3), st.integers(30, 400), st.integers(0, 2**64))
def test_a_sample_is_the_same_with_and_without_kernels(sizes, top, seed):
    spec = {"random": 30, "size": sorted(sizes), "max": top, "seed": seed}
    assert listed(spec) == listed(spec, kernels=False)
