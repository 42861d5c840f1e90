"""Densities of subtraction games, infinite sets and all-but sets."""

import json
import random

import numpy as np
import pytest

from nimsweep import values
from nimsweep.games.subtraction import Subtraction, all_but
from nimsweep.kernels import cycles
from nimsweep.kernels.subtraction import sieve, streams
from nimsweep.sources.infinite import NAMED
from support import assert_plain_solver_agrees, computed, ints, published, subtraction

EVERY_RULE = {"rule": ["wall", "sink"], "play": ["normal", "misere"]}


def test_published_sequences():
    for row in published("infinite"):
        found, expected = values(row["set"], 700_000 if row["set"][0] == "f" else 24_000), ints(row["values"])
        if row["quantity"] == "first P-positions":
            found = [heap for heap, value in enumerate(found) if value == 0]
        elif row["quantity"].startswith("least"):
            expected = [heap for heap in expected if heap < len(found)]
            found = [found.index(value) for value in range(len(expected))]
        assert found[: len(expected)] == expected


@pytest.mark.parametrize("kind", ["nim", "outcome"])
@pytest.mark.parametrize(
    "sets",
    [
        {"named": list(NAMED)},
        {"sequence": "n**2 + 1"},
        {"sequence": "400 * 2**n"},
        {"family": "2, 5, c", "for": {"c": [7, 70]}},
        {"all_but": [[1], [2, 3]]},
    ],
)
def test_densities(sets, kind):
    assert_plain_solver_agrees(subtraction(sets, measure="density", heaps=200, values=kind, **EVERY_RULE))


def test_checkpoints():
    heaps = [row["heaps"] for row in computed(subtraction([[1]], measure="density", heaps=12_345))]
    assert {1, 10, 100, 1000, 10_000} < set(heaps) and heaps[-1] == 12_345 and heaps == sorted(set(heaps))


def sieved(moves, heaps, planes):
    found = np.full(heaps, planes)
    for value, plane in zip(range(planes), sieve.planes(moves, heaps, False, False)):
        found[np.unpackbits(plane.view(np.uint8), count=heaps, bitorder="little").view(bool)] = value
    return found


def test_the_sieve_across_chunks():
    moves = np.array([1, 63, 64, 65, 700, 4031, 4095, 4096, 4097, 4102, 8191, 9003])
    assert sieved(moves, 20_000, 20).tolist() == Subtraction(moves.tolist()).values(20_000)
    primes = NAMED["primes"](9000)
    assert sieved(primes, 9000, 20).tolist() == Subtraction(primes.tolist()).values(9000)


def test_the_sieve_across_segments():
    """Too long for pure Python, so this leans on `first_values`, which is tested against it."""
    edge, heaps = sieve.SEGMENT, 2 * sieve.SEGMENT + 5000
    moves = np.array([2, 5, 4099, edge - 1, edge, *range(edge + 1, edge + 90, 5), 2 * edge + 3])
    (expected,) = streams.first_values(moves.astype(np.int32), np.array([0, len(moves)]), heaps, False, False)
    assert (sieved(moves, heaps, 30) == expected).all()


@pytest.mark.slow
def test_dense_moves_across_segments():
    heaps, primes = sieve.SEGMENT + 9000, NAMED["primes"](sieve.SEGMENT + 9000)
    is_p, reached = sieved(primes, heaps, 1) == 0, np.zeros(heaps, bool)
    is_move = np.isin(np.arange(heaps), primes)
    for heap in np.flatnonzero(is_p):
        reached[heap:] |= is_move[: heaps - heap]
    assert (is_p == ~reached).all()


@pytest.mark.parametrize("kind", ["nim", "outcome"])
def test_all_but_sets(kind):
    keys = subtraction({"all_but": {"max": 5}}, values=kind, terms=20, **EVERY_RULE)
    assert all(row["all_but"] and row["p_count"] == 0 for row in assert_plain_solver_agrees(keys))
    short = assert_plain_solver_agrees(keys | {"sets": {"all_but": [[1], [2, 9], [3, 6, 9], [70]]}, "max_heaps": 70})
    assert {row["proved"] for row in short} == {True, False}


def test_all_but_one_move(cli):
    for row in computed(subtraction({"all_but": {"size": 1, "max": 70}})):
        assert (row["period"], row["saltus"], row["max_value"]) == (2 * row["max_move"], row["max_move"], None)
    assert json.loads(cli("period", "3", "--all-but", "--json"))["saltus"] == 3
    assert values([2, 9, 11], 900, all_but=True) == Subtraction(all_but([2, 9, 11], 900)).values(900)


def test_all_but_sets_across_blocks():
    draw = random.Random(1)
    for excluded in ([255], [256], [257], [150, 300], *(sorted(draw.sample(range(1, 40), 12)) for _ in range(4))):
        assert values(excluded, 1000, all_but=True) == Subtraction(all_but(excluded, 1000)).values(1000)


def test_all_but_a_large_move():
    (row,) = computed(subtraction({"all_but": [[100_000]]}))
    assert (row["preperiod"], row["period"], row["saltus"]) == (0, 200_000, 100_000)


@pytest.mark.parametrize("run", [20, 150, 3000])
def test_finding_a_pattern_among_long_runs(run):
    draw = random.Random(run)
    for _ in range(30):
        terms = b"".join(bytes(run + draw.randrange(3)) + b"\1" for _ in range(12))
        pattern = terms[draw.randrange(6 * run) :][: 3 * run + draw.randrange(run)]
        found = cycles.find(*(np.array(list(text), np.uint8) for text in (terms, pattern)))
        assert found == max(terms.find(pattern, 1), 0)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("sets: {named: squares}", "infinite set"),
        ("measure: density, sets: {named: square}, heaps: 9", "did you mean 'squares'"),
        ("measure: density, sets: {named: squares}, heaps: 1e14", "300 TB"),
        ("measure: density, sets: {sequence: 100 - n}, heaps: 9", "does not increase at n = 2"),
        ("measure: density, sets: {sequence: 'min(n, 5000)'}, heaps: 1e5", "does not increase at n = 5001"),
        ("measure: density, sets: {sequence: n - 1}, heaps: 9", "below 1"),
        ("measure: density, sets: {sequence: n / 2}, heaps: 9", "whole number"),
        ("measure: density, sets: [[1]]", "heaps: is missing"),
        ("sets: {all_but: {named: primes}}", "finite sets"),
        ("sets: {family: 1..n, for: {n: 1..200000}}", "more than the 10,000,000,000 that a table may list"),
        ("sets: {max: 32}", "add `keep: {top: 3, by: [period, preperiod], per: max_move}`"),
    ],
)
def test_refused_at_planning(refused, tmp_path, keys, cause):
    (tmp_path / "s.yaml").write_text(f"sweeps:\n  s: {{game: subtraction, {keys}}}")
    assert cause in refused("run", "s.yaml")


def test_commands(cli, refused):
    assert cli("values", "squares", "--heaps", "6") == "0 1 0 1 2 0\n"
    assert "infinite" in refused("period", "squares")
