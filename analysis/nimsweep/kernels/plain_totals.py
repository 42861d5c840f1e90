"""The kernels of `totals` in numpy, for too few rows to be worth loading them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimsweep.kernels.records import Integers


def set_aside(groups: Integers, among: NDArray[np.bool_], bin_number: int) -> Integers:
    return np.where(among, groups, bin_number)


def members(groups: Integers, count: int) -> tuple[Integers, Integers]:
    examples = np.zeros(count, np.int64)
    np.maximum.at(examples, groups, np.arange(len(groups)))
    return np.bincount(groups, minlength=count), examples


def sums(values: Integers, groups: Integers, count: int) -> Integers:
    totals = np.zeros(count, np.int64)
    np.add.at(totals, groups, values)
    return totals


def improve(best: NDArray[Any], values: NDArray[Any], groups: Integers, largest: bool) -> None:
    (np.fmax if largest else np.fmin).at(best, groups, values)


def take_digits(rest: NDArray[np.float64], exponent: int, digits: Integers) -> bool:
    whole = np.trunc(np.ldexp(rest, -exponent))
    digits[:] = whole
    rest -= np.ldexp(whole, exponent)
    return bool(rest.any())
