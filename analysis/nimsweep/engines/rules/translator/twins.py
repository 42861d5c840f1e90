"""Built-in functions and methods, written in the subset so that they are translated like a helper of the rules."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from nimsweep.games import grundy

Numbers = Sequence[int]


def absolute(a: int) -> int:
    return -a if a < 0 else a


def quotient_and_remainder(a: int, b: int) -> tuple[int, int]:
    return a // b, a % b


def power(base: int, exponent: int) -> int:
    assert exponent >= 0
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return abs(a)


def isqrt(square: int) -> int:
    assert square >= 0
    root = square
    while root and root > square // root:
        root = (root + square // root) // 2
    return root


def bit_length(a: int) -> int:
    a, length = abs(a), 0
    while a >> length:
        length += 1
    return length


def bit_count(a: int) -> int:
    a, ones = abs(a), 0
    while a:
        a &= a - 1
        ones += 1
    return ones


def nim_sum(values: Numbers) -> int:
    total = 0
    for value in values:
        total ^= value
    return total


def in_order(numbers: Numbers) -> list[int]:
    result = list(numbers)
    for i in range(1, len(result)):
        while i and result[i - 1] > result[i]:
            result[i - 1], result[i] = result[i], result[i - 1]
            i -= 1
    return result


def pairwise(items: Sequence[Any]) -> Iterator[Any]:
    return ((items[i - 1], items[i]) for i in range(1, len(items)))


def pairs(items: Sequence[Any]) -> Iterator[Any]:
    return ((items[i], items[j]) for i in range(len(items)) for j in range(i + 1, len(items)))


def product(first: Sequence[Any], second: Sequence[Any]) -> Iterator[Any]:
    return ((a, b) for a in first for b in second)


def repeated(items: Sequence[Any], times: int) -> list[Any]:
    return [item for _ in range(times) for item in items]


def stepped(items: Sequence[Any], step: int) -> list[Any]:
    return [items[i] for i in range(0 if step > 0 else len(items) - 1, len(items) if step > 0 else -1, step)]


def index(items: Sequence[Any], wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError


def count(items: Sequence[Any], wanted: Any) -> int:
    return sum(item == wanted for item in items)


def without(items: list[Any], wanted: Any) -> list[Any]:
    place = items.index(wanted)
    return items[:place] + items[place + 1 :]


FUNCTIONS: dict[object, Callable[..., Any]] = {
    abs: absolute,
    divmod: quotient_and_remainder,
    pow: power,
    sorted: in_order,
    math.gcd: gcd,
    math.isqrt: isqrt,
    itertools.pairwise: pairwise,
    itertools.product: product,
    grundy.nim_sum: nim_sum,
}
NUMBER_METHODS = {"bit_length": bit_length, "bit_count": bit_count}
SEQUENCE_METHODS = {"index": index, "count": count}
LIST_CHANGES: dict[str, Callable[..., Any]] = {"sort": in_order, "remove": without}  # each gives the changed list
