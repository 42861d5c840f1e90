"""Periods and densities of octal games. Each code is computed as its standard form, and each form once in a batch."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from nimsweep.batch import Array, Batch, Row
from nimsweep.engines.base import Engine, Memory, Progress
from nimsweep.engines.octal import octal_search
from nimsweep.games import periods
from nimsweep.games.octal import LARGEST_SHIFT, Octal
from nimsweep.games.periods import Period
from nimsweep.games.plain import UNLIMITED, Solver
from nimsweep.inputs import InputError, limits, memory
from nimsweep.kernels.lazy import cycles
from nimsweep.kernels.records import Periods
from nimsweep.measures.base import Variant
from nimsweep.measures.octal import OctalDensity, OctalPeriod
from nimsweep.sources.codes import code_columns

M = TypeVar("M", OctalPeriod, OctalDensity)
_PRICED_CODES = 4  # of a batch; the others are taken to be like these
_FORMS_REMEMBERED = 10**5


def _misere_values(code: str, heaps: int, effort: int = UNLIMITED) -> list[int]:
    solver = Solver(Octal(code=code).options, True, effort)
    values: list[int] = []
    try:
        for heap in range(heaps):
            values.append(solver.value(heap))
    except InputError:
        reach = f"{limits.MISERE_SUM:,} moves of search give only the first {len(values)} of {code}"
        raise InputError(f"misère values do not add by XOR, and {reach}; lower `heaps`, in a figure too") from None
    return values


def _each_code(
    inputs: Batch, heaps: int, play: str = "normal", progress: Progress | None = None
) -> Iterator[tuple[int, Array]]:
    """Yield the number of each row with its first values."""
    if play == "misere":
        yield from enumerate(np.array(_misere_values(code, heaps)) for code in inputs["code"].tolist())
        return
    rows_of: dict[str, list[int]] = {}
    forms = [Octal(code=code).standard_form() for code in inputs["code"].tolist()]
    for row, form in enumerate(forms):
        rows_of.setdefault(form.code, []).append(row)
    for code, rows in rows_of.items():
        found = octal_search.search(Octal(code=code), heaps, progress)
        for row in rows:
            yield row, found.shifted(forms[row].shift, heaps)


def _first_terms(inputs: Batch, terms: int) -> Array:
    table = np.empty((inputs.size, terms), np.uint16)
    for row, values in _each_code(inputs, terms):
        table[row] = values
    return table


class _OctalEngine(Engine[M]):
    heaps: int  # the most that a game needs

    def compiled(self) -> bool:
        return True

    def memory(self, inputs: Batch) -> Memory:
        return octal_search.memory_for(self.heaps)

    def cost(self, inputs: Batch) -> Array:
        memory.require(*self.memory(inputs))
        codes = inputs["standard_form"].tolist()
        priced = codes[:: 1 + (len(codes) - 1) // _PRICED_CODES]
        return np.full(len(codes), np.mean([octal_search.expected_seconds(code, self.heaps) for code in priced]))

    def blocks(self, inputs: Batch, variant: Variant, terms: int) -> Iterator[Array]:
        memory.require(*octal_search.memory_for(terms))
        ((_, values),) = _each_code(inputs, terms, variant["play"])
        yield from np.split(values, range(cycles.BLOCK, terms, cycles.BLOCK))

    def plain_values(self, row: Row, terms: int, effort: int) -> list[int]:
        if row["play"] == "misere":
            return _misere_values(row["code"], terms, effort)
        return Octal(code=row["code"]).values(terms, effort)


class _Proved(NamedTuple):
    """The cycles of a standard form with LARGEST_SHIFT zeros before it. Each of its codes is a tail of that."""

    nim: Period
    outcome: Period
    p_count: int
    max_value: int


class OctalPeriods(_OctalEngine[OctalPeriod]):
    def __init__(self, measure: OctalPeriod) -> None:
        super().__init__(measure)
        self.heaps = measure.max_heaps + LARGEST_SHIFT  # the bound of a standard form may be that much above its code's
        self._forms: dict[str, _Proved | None] = {}

    def memory(self, inputs: Batch) -> Memory:
        return octal_search.memory_for(self.measure.max_heaps)

    def _prove(self, code: str, progress: Progress | None) -> _Proved | None:
        found = octal_search.search(Octal(code=code), self.heaps, progress)
        if not found.cycle:
            return None
        known = Period(found.cycle.preperiod + LARGEST_SHIFT, found.cycle.period)
        values = found.shifted(LARGEST_SHIFT, sum(known))
        outcomes = (values != 0).view(np.uint8)
        nim, outcome = octal_search.least_cycle(values, known), octal_search.least_cycle(outcomes, known)
        p_count = outcome.period - int(np.count_nonzero(outcomes[-outcome.period :]))
        return _Proved(nim, outcome, p_count, int(values.max()))

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        if len(self._forms) > _FORMS_REMEMBERED:
            self._forms = {}
        found = Periods.unproved(inputs.size)
        forms = self._forms
        for row, code in enumerate(inputs["code"].tolist()):
            game = Octal(code=code)
            form = game.standard_form()
            if form.code not in forms:
                forms[form.code] = self._prove(form.code, progress)
            if proved := forms[form.code]:
                cut = LARGEST_SHIFT - form.shift
                nim, outcome = (Period(max(0, q - cut), p) for q, p in (proved.nim, proved.outcome))
                if game.heaps_to_prove(nim) <= self.measure.max_heaps:
                    found.put(row, period=nim.period, preperiod=nim.preperiod, max_value=proved.max_value)
                    found.put(
                        row, outcome_period=outcome.period, outcome_preperiod=outcome.preperiod, p_count=proved.p_count
                    )
        return self.measure.rows_from(inputs, variant, found, _first_terms)

    def recompute(self, row: Row, effort: int) -> Row:
        game = Octal(code=row["code"])
        nim, known = game.prove(self.measure.max_heaps, effort)
        values: Callable[[int], list[int]] = partial(game.values, effort=effort)
        outcome = None
        if nim:  # then a whole period of the outcomes, once it has recurred, recurs for ever
            values = partial(periods.continued, known, nim)
            outcome = periods.recurrence(periods.outcomes(values(sum(nim) + nim.period)), nim.period)
        return code_columns(game) | self.measure.row_from(row, values, nim, outcome)


class OctalDensities(_OctalEngine[OctalDensity]):
    def __init__(self, measure: OctalDensity) -> None:
        super().__init__(measure)
        self.heaps = measure.heaps

    def compute(self, inputs: Batch, variant: Variant, progress: Progress | None = None) -> Batch:
        measure = self.measure
        games = inputs.rows()
        counted: dict[int, list[Row]] = {}
        for number, values in _each_code(inputs, self.heaps, variant["play"], progress):
            counted[number] = []
            p_count = 0
            largest = 0
            for start, stop in pairwise([0, *measure.checkpoints]):
                p_count += stop - start - int(np.count_nonzero(values[start:stop]))
                largest = max(largest, int(values[start:stop].max()))
                counted[number].append(games[number] | variant | measure.counted(stop, p_count, largest))
        return Batch.of([row for number in sorted(counted) for row in counted[number]], measure.schema_with_ranges())

    def recompute(self, row: Row, effort: int) -> Row:
        game = Octal(code=row["code"])
        values = self.plain_values(row, row["heaps"], effort)
        form = {"standard_form": game.standard_form().code}
        return form | self.measure.counted(row["heaps"], values.count(0), max(values))
