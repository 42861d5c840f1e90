"""Guess an exact formula: a polynomial on each residue class, from some point on.

Each class is fitted through as few points as determine its polynomial. All the other points only confirm it,
and no formula is given unless they are enough and cover at least half the data.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

DEGREE = 6  # the largest tried
MODULUS = 1000  # the largest tried
SPARE_IN_CLASS, SPARE = 2, 5  # the fewest confirming points, in each class and in all
FEWEST_POINTS = 1 + SPARE
Polynomial = tuple[Fraction, ...]  # constant term first


class Point(NamedTuple):
    x: int
    y: int


class Fit(NamedTuple):
    modulus: int
    start: int
    stop: int  # inclusive
    polynomials: list[Polynomial | None]  # None for a class with no data
    fitted: int  # points
    confirmed: int
    exceptions: list[int]  # the points below `start` at which the formula fails

    def at(self, x: int) -> Fraction | None:
        polynomial = self.polynomials[x % self.modulus]
        return None if polynomial is None else sum((c * x**i for i, c in enumerate(polynomial)), Fraction(0))

    def coefficient(self, degree: int) -> Fraction | None:
        """Return the coefficient of x^degree, if every class has the same one, and no higher power."""
        tops = {(*polynomial[degree:], Fraction(0)) for polynomial in self.polynomials if polynomial}
        if len({top[0] for top in tops}) > 1 or any(any(top[1:]) for top in tops):
            return None
        return tops.pop()[0]


def interpolate(points: Sequence[Point]) -> Polynomial:
    """Return the polynomial of the least degree through these points.

    >>> [str(c) for c in interpolate([(1, 1), (2, 3), (3, 6)])]
    ['0', '1/2', '1/2']
    """
    result = [Fraction(0)] * len(points)
    basis = [1]  # Newton's form: the basis vanishes on the earlier points
    for x, y in points:
        so_far, weight = (sum(c * x**i for i, c in enumerate(terms)) for terms in (result, basis))
        for i, c in enumerate(basis):
            result[i] += Fraction(y - so_far) / weight * c
        basis = [low - x * high for low, high in zip([0, *basis], [*basis, 0])]
    return tuple(result)


def _agreeing_tail(polynomial: Polynomial, points: Sequence[Point]) -> int:
    """Count the last points that lie on the polynomial."""
    scale = lcm(*(c.denominator for c in polynomial))
    whole = [int(c * scale) for c in polynomial]
    for agreeing, (x, y) in enumerate(reversed(points)):
        if sum(c * x**i for i, c in enumerate(whole)) != y * scale:
            return agreeing
    return len(points)


def _fit_class(points: Sequence[Point], middle: int) -> tuple[Polynomial | None, int]:
    """Return the simplest polynomial that holds from `middle` on, and how many points come before it holds."""
    for count in range(1, min(DEGREE + 1, len(points) - SPARE_IN_CLASS) + 1):
        polynomial = interpolate(points[-count:])
        tail = _agreeing_tail(polynomial, points)
        if tail >= count + SPARE_IN_CLASS and (tail == len(points) or points[-tail - 1].x < middle):
            return polynomial, len(points) - tail
    return None, len(points)


def _fit_modulo(points: Sequence[Point], modulus: int) -> Fit | None:
    classes = defaultdict(list)
    middle = points[len(points) // 2].x
    for point in points:
        classes[point.x % modulus].append(point)
    polynomials: list[Polynomial | None] = [None] * modulus
    exception = points[0].x - 1
    for residue, members in classes.items():
        polynomials[residue], before = _fit_class(members, middle)
        if before:
            exception = max(exception, members[before - 1].x)
        if exception >= middle:
            return None
    covered = [x for x, _ in points if x > exception]
    used = {r: p for r, p in enumerate(polynomials) if p}
    fitted = sum(map(len, used.values()))
    spare = [sum(x > exception for x, _ in classes[residue]) - len(p) for residue, p in used.items()]
    if min(spare) < SPARE_IN_CLASS or sum(spare) < SPARE:
        return None
    found = Fit(modulus, covered[0], covered[-1], polynomials, fitted, sum(spare), [])
    return found._replace(exceptions=[x for x, y in points if x <= exception and found.at(x) != y])


def fit(pairs: Sequence[tuple[int, int]]) -> Fit | None:
    """Return the formula with the least modulus, for points in ascending order."""
    if not (points := [Point(*pair) for pair in pairs]):
        return None
    for modulus in range(1, min(MODULUS, (points[-1].x - points[0].x) // 2) + 1):
        # Trying the last points first spares a long sequence most of the work.
        tail = points[-2 * (DEGREE + 3) * modulus :]
        if (len(tail) == len(points) or _fit_modulo(tail, modulus)) and (found := _fit_modulo(points, modulus)):
            return found
    return None
