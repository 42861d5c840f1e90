"""Guessing formulas."""

import json
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nimsweep.publish.fits.quasi_polynomials import fit
from support import results_of, subtraction


@pytest.mark.slow
def test_the_published_formulas_are_found_again(tmp_path):
    cubic = subtraction(
        {"family": "s, 4*s, 12*s+1, 16*s+1", "for": {"s": "1..10"}}, values="outcome", fit="outcome_period"
    )
    zhang = subtraction({"family": "2, 3, 5, 7, c", "for": {"c": "11..120"}}, fit=["period", "preperiod"])
    printed = str(results_of({"cubic": cubic, "zhang": zhang}, tmp_path))
    assert "Conjecture: the outcome period is 56s³ + 52s² + 9s + 1" in printed and "from 1 to 10" in printed
    assert "c + 2 if c ≡ 0, 8, 9, 10, 17 (mod 18); 9 otherwise" in printed
    found = json.loads((tmp_path / "tables" / "zhang.fit.json").read_text())
    assert [(f["modulus"], f["start"], f["stop"]) for f in found.values()] == [(18, 11, 120)] * 2
    periods = [["4"] if r == 1 else ["2", "1"] if r in (0, 8, 9, 10, 17) else ["9"] for r in range(18)]
    assert found["period"]["polynomials"] == periods
    assert found["preperiod"]["polynomials"] == [{1: ["-4", "2"], 10: ["5", "1"]}.get(r, ["0"]) for r in range(18)]
    assert "$2c - 4$" in (tmp_path / "tables" / "zhang.fit.tex").read_text()


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=4), min_size=1, max_size=5), st.integers(0, 30))
def test_a_formula_holds_from_its_start(polynomials, start):
    def value(terms, x):
        return sum(c * x**i for i, c in enumerate(terms))

    points = [(x, value(polynomials[x % len(polynomials)], x) + (x < start) * 1000**x) for x in range(90)]
    found = fit(points)
    assert (found.start, found.stop) == (start, 89) and len(polynomials) % found.modulus == 0
    assert all(value(found.polynomials[x % found.modulus], x) == y for x, y in points[start:])
    assert found.fitted + found.confirmed == 90 - start


def test_fractions_and_missing_classes():
    assert fit([(x, x * (x + 1) // 2) for x in range(9)]).polynomials == [(0, Fraction(1, 2), Fraction(1, 2))]
    assert fit([(x, x % 4) for x in range(1, 40, 2)]).polynomials == [None, (1,), None, (3,)]


def test_nothing_is_found_in_noise_or_too_few_points():
    rng = random.Random(1)
    for length in (0, 3, 20, 60, 300):
        for spread in (2, 5, 1000):
            assert fit([(x, rng.randrange(spread)) for x in range(length)]) is None
    assert fit([(x, 2**x) for x in range(40)]) is None
    assert fit([(x, x**3) for x in range(8)]) is None
    assert fit([(x, x + (x == 35)) for x in range(60)]) is None
