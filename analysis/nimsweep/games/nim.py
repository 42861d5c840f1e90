"""Nim, and the two operations on Grundy values."""

from collections.abc import Iterable
from functools import reduce
from operator import xor


def mex(values: Iterable[int]) -> int:
    """Return the least natural number that is not among the values.

    >>> mex([0, 1, 3])
    2
    """
    seen = set(values)
    least = 0
    while least in seen:
        least += 1
    return least


def nim_sum(values: Iterable[int]) -> int:
    """Return the value of a sum of games with these values.

    >>> nim_sum([3, 4, 5])
    2
    """
    return reduce(xor, values, 0)
