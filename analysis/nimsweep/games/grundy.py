"""The two operations on Grundy values, and how a sum is written out."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import xor

LISTED = 12  # numbers that an answer writes out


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
    """Return the value of a sum of games with these values (attributed to Sprague, 1935, and Grundy, 1939).

    >>> nim_sum([3, 4, 5])
    2
    """
    return reduce(xor, values, 0)


def listing(numbers: Sequence[int]) -> str:
    """Write out some numbers, with dots if they are many."""
    return ", ".join(map(str, numbers)) if len(numbers) <= LISTED else f"{numbers[0]}, {numbers[1]}, ..., {numbers[-1]}"


def in_binary(numbers: Sequence[int]) -> str:
    """Write out a nim-sum, with what it is.

    >>> in_binary([3, 4, 5])
    '2 (added in binary without carrying, 011 + 100 + 101 = 010)'
    """
    total = nim_sum(numbers)
    width = max(numbers, default=0).bit_length()
    if 1 < len(numbers) <= 80 // (width + 3):
        terms = " + ".join(f"{number:0{width}b}" for number in numbers)
        return f"{total} (added in binary without carrying, {terms} = {total:0{width}b})"
    return f"{total} (the sum in binary without carrying)"
