"""Each limit is stated in the docs, takes what is just within it, and refuses what is just beyond."""

from collections.abc import Callable
from itertools import combinations
from math import isqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import nimsweep
from nimsweep import InputError
from nimsweep.api import graph
from nimsweep.batch import Batch
from nimsweep.expressions import Expression
from nimsweep.games import octal
from nimsweep.inputs import activity, limits, memory, numbers
from nimsweep.inputs.fields import at
from nimsweep.kernels.octal.octal_values import OctalValues
from nimsweep.kernels.records import OctalMoves
from nimsweep.measures.presentation.figure_specs import figure
from nimsweep.measures.presentation.table_specs import table
from nimsweep.pipeline.plan import outputs
from nimsweep.pipeline.reduce import groups
from nimsweep.pipeline.store.folder import Folder
from nimsweep.positions.plain import OfFunction
from nimsweep.publish.fits import formulas
from nimsweep.publish.merged import MergedTables
from nimsweep.runner import planning
from nimsweep.study.model import Study
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.reader import Document
from support import COUNTS, ROOT, reduce_to_tables, slow, subtraction


class Limit(NamedTuple):
    stated: str  # in the docs, with {} for the number
    attempt: Callable[[int], object]  # raises InputError, or returns False, beyond the limit
    lowered_to: int | None = None  # where the real one would take long to reach


def parse(keys):
    return parse_sweep("s", keys)


def with_distinct(column, count):
    sweep = parse(family("a", a=f"1..{count}") | {"groups": {"g": {"distinct": column}}})
    return groups.tally(sweep, sweep.compute(sweep.measure.variants()[0], range(count)))


def plan(*sweeps, cores=1):
    study = Study.parse({"sweeps": {f"s{number}": keys for number, keys in enumerate(sweeps)}})
    return planning.request(study, "out", cores, False, None).plan()


def family(text, **ranges):
    return subtraction({"family": text, "for": ranges})


def written(text):
    Path("file").write_text(text)
    return "file"


def evaluate(text):
    return Expression(text).evaluate(Batch(1))


def explore(options, force=False):
    return graph._explore(OfFunction(options, False, 0), 0, force)


def star(moves):
    return lambda position: () if position else range(1, moves + 1)


def with_moves(count):
    """A graph of 40 positions."""
    edges = list(combinations(range(40), 2))[:count]
    return lambda position: [end for start, end in edges if start == position]


def own_game(options, **methods):
    return type("Own", (nimsweep.HeapGame,), {"options": lambda self, position: options(position), **methods})


def with_states(count):
    def options(position):
        heap, state = position
        return [(heap, other) for other in range(1, count)] if state == 0 else []

    return nimsweep.period(game=own_game(options, start=lambda self, heap: (heap, 0), window=lambda self: 1))


def with_fits(count):
    keys = family("a, b", a=f"1..{count}", b="20..21") | {"fit": {"of": ["period"], "in": "b", "per": ["a"]}}
    return formulas.found(MergedTables(Folder(Path()), reduce_to_tables(keys, Path())))


def keeps_unproved(count):
    keys = family("1, n", n=f"2..{count + 1}") | {"max_heaps": 1, "keep": {"top": 1, "by": "period"}}
    return len(nimsweep.table(**keys)) == count


def with_cluster_bytes(count):
    with memory.planning(cluster=True):
        memory.require(count, "it")


def with_octal_value(value):
    """Every digit is a 3, so a heap has its own value up to the last place."""
    places = np.arange(1, value + 1)
    moves = OctalMoves(np.array([0, *[1] * value]), places, np.array([value + 1]))
    assert OctalValues(moves, value + 1).extend(value + 1)[-1] == value


def lists_every_split(heap):
    return "Splits of a heap" not in nimsweep.solve("octal", heap, code="0.77").reason


def vector_subtraction(sets, **keys):
    return {"game": "vector-subtraction", "sets": sets, **keys}


def has_a_value(x, y):
    return nimsweep.solve("wythoff", (x, y)).value is not None


STRIP = {"game": "silver-dollar", "measure": "density", "coins": 1}
WYTHOFF = {"game": "wythoff"}
LIMITS = {
    "DIMENSIONS": Limit("heaps | up to {} heaps", lambda n: parse(vector_subtraction([[[1] * n]], board=2))),
    "BOARD_SIDE": Limit("a side of {},", lambda n: parse(vector_subtraction(["(1,1)"], board=n))),
    "BOARD_POSITIONS": Limit("{} positions on a board", lambda n: parse(WYTHOFF | {"board": 1 + isqrt(n - 1)}), 100),
    "BOARDS": Limit("and {} sides", lambda n: parse(WYTHOFF | {"board": f"1..{n}"}), 10),
    "BOARD_ROW": Limit("rows up to {} |", lambda n: parse(WYTHOFF | {"measure": "period", "rows": n})),
    "WYTHOFF_TABLE": Limit("(x + 1)(y + 1) ≤ {},", lambda n: has_a_value(isqrt(n - 1), isqrt(n) - 1), 1600),
    "WYTHOFF_ROW": Limit("heap is at most {}.", lambda n: has_a_value(10**100, n), 5),
    "MOVE": Limit("a square in a position | {};", lambda n: parse(subtraction([[n]]))),
    "FAR_MOVE": Limit("may list moves up to {} |", lambda n: parse(subtraction([[n]], measure="density", heaps=5))),
    "SET_SIZE": Limit("moves in a set | {};", lambda n: numbers.numbers(f"1..{n}")),
    "LISTED": Limit("file of sets | {},", lambda n: parse(subtraction({"file": written("5\n" * n)})), 10),
    "SAMPLED_SIZE": Limit("in a random set {},", lambda n: parse(subtraction({"random": 1, "size": n, "max": 1001}))),
    "MAX_HEAPS": Limit("`heaps` | {};", lambda n: parse(subtraction([[1]], max_heaps=n))),
    "TERMS": Limit("`terms` | {};", lambda n: parse(subtraction([[1]], terms=n))),
    "WORD": Limit("a word {} |", lambda n: nimsweep.period(range(1, n), word=True), 10),
    "GROUPS": Limit(
        "a group's table | {} |", lambda n: plan(family("a", a=f"1..{n}") | {"groups": {"g": {"by": "a"}}})
    ),
    "HELD_VALUES": Limit("| {} different values", lambda n: with_distinct("a", n), 7),
    "HELD_ITEMS": Limit("with {} numbers in them", lambda n: with_distinct("moves", n), 7),
    "SAMPLES": Limit(
        "`for` of `random` | {} |",
        lambda n: parse(subtraction({"random": 1, "max": 2, "for": {"a": f"1..{n}"}})),
        7,
    ),
    "FITS": Limit("fits of one column | {} |", with_fits, 3),
    "CELLS": Limit(
        "Young diagram | {} |", lambda n: parse({"game": "welter", "measure": "value", "positions": {"partitions": n}})
    ),
    "DEPENDENT_POINTS": Limit("a name, {} choices", lambda n: parse(family("a, b", a=f"1..{n}", b="a..a")), 10),
    "BITMAP_GAMES": Limit("a bitmap | {} games", lambda n: figure(kind="bitmap").refuse_too_large(n)),
    "BITMAP_HEAPS": Limit("games, {} heaps and", lambda n: figure(kind="bitmap", heaps=n).refuse_too_large(1)),
    "BITMAP_CELLS": Limit("and {} cells", lambda n: figure(kind="bitmap", heaps=n).refuse_too_large(1), 10),
    "BOARD_PANELS": Limit("of boards | {} games", lambda n: figure(kind="board").refuse_too_large(n)),
    "BOARD_CELLS": Limit("games with {} cells", lambda n: figure(kind="board", board=1).refuse_too_large(n), 10),
    "DRAWN_HEAPS": Limit("games of {} heaps", lambda n: figure(kind="sequence", heaps=n)),
    "FIGURE_INCHES": Limit("from 1 to {}.", lambda n: figure(kind="sequence", size=[n, 2])),
    "TABLE_BLOCKS": Limit("Up to {} blocks", lambda n: table("", "period", split=n)),
    "SEQUENCE_PANELS": Limit("sequences | {} games", lambda n: figure(kind="sequence").refuse_too_large(n)),
    "EXPRESSION_LENGTH": Limit("an expression | {} characters", lambda n: Expression("1".ljust(n - 2) + "+1")),
    "EXPRESSION_DEPTH": Limit("characters, {} levels", lambda n: Expression("-" * (n - 1) + "1")),
    "RANGE_LENGTH": Limit("a `range` of {},", lambda n: evaluate(f"len(range({n}))")),
    "LOOP_TURNS": Limit("and {} turns", lambda n: evaluate(f"sum(i for i in range({n}))"), 10),
    "STUDY_BYTES": Limit("the study file | {} bytes", lambda n: Document.read(Path(written("a" * n))), 10),
    "STUDY_ITEMS": Limit("bytes, {} items", lambda n: Document(str([0] * (n - 1)), "s"), 10),
    "STUDY_DEPTH": Limit("written out, {} levels", lambda n: Document("[" * n + "]" * n, "s")),
    "FILE_BYTES": Limit("a file of up to {} bytes", lambda n: parse(subtraction({"file": written("5".ljust(n))})), 10),
    "GRID": Limit("a family's grid | {};", lambda n: parse(family("1", a=f"1..{n}"))),
    "ROWS": Limit("rows without `keep` | {},", lambda n: plan(family("1", a=f"1..{n}"))),
    "TABLE_ITEMS": Limit("a table without `keep` | {} |", lambda n: plan(subtraction([f"1..{n}"])), 10),
    "KEPT_ROWS": Limit(
        "rows kept | {} for", lambda n: nimsweep.table(**family("a", a=f"1..{n}"), keep={"where": "period > 0"}), 10
    ),
    "UNPROVED_ROWS": Limit("The first {} unproved rows", keeps_unproved),
    "TABLE_ROWS": Limit("a LaTeX table | {} (", lambda n: table("", "period", limit=n)),
    "NAME_BYTES": Limit("a name | {} bytes", lambda n: Study.parse({"sweeps": {"a" * n: COUNTS}})),
    "SWEEPS": Limit("levels, {} sweeps", lambda n: Study.parse({"sweeps": dict.fromkeys(map(str, range(n)), COUNTS)})),
    "CORES": Limit("| cores | {} |", lambda n: plan(COUNTS, cores=n)),
    "SHARDS": Limit("shards | {}, of", lambda n: plan(*(COUNTS | {"squares": 5 + i} for i in range(n))), 3),
    "DIGITS": Limit("a number | {} digits", lambda n: numbers.whole("9" * n)),
    "COINS": Limit("densities | {} coins", lambda n: parse(STRIP | {"coins": n, "squares": 1001})),
    "SQUARES": Limit("coins, {} squares", lambda n: parse(STRIP | {"squares": n})),
    "STRIPS": Limit("squares, {} lengths", lambda n: parse(STRIP | {"squares": f"1..{n}"})),
    "COUNT_DIGITS": Limit("counts of {} digits", lambda n: parse(STRIP | {"squares": "9" * n}), 10),
    "COIN_MOVES": Limit(
        "steps up to {} for", lambda n: plan({"game": "silver-dollar", "fixed": [f"2..{n}"], "sets": [[1]]}), 10
    ),
    "SEARCH": Limit("limited to {} positions", lambda n: nimsweep.solve("subtraction", n - 1, moves="n + 99"), 10),
    "READABLE_POSITIONS": Limit("Above {} positions", lambda n: explore(star(n - 1))),
    "READABLE_MOVES": Limit("or {} moves it needs", lambda n: explore(with_moves(n))),
    "GRAPH_MOVES": Limit("stops at {} moves", lambda n: explore(star(n), force=True)),
    "PLAIN_OPTIONS": Limit("options of one position | {} |", lambda n: nimsweep.solve(own_game(star(n)), 0), 10),
    "PLAIN_DEPTH": Limit(
        "follows them | {} |", lambda n: nimsweep.solve(own_game(lambda heap: range(heap)[-1:]), n - 1), 10
    ),
    "PLAIN_STATES": Limit("of their values | {} |", with_states, 10),
    "MISERE_SUM": Limit("searched, up to {} moves", lambda n: nimsweep.solve_sum((star(n), 0), play="misere"), 10),
    "DAY": Limit("beforehand | {} s, a day", lambda n: activity.refuse_more_than_a_day(n, "that")),
    "CSV_ROWS": Limit(".csv, up to {} rows", lambda n: bool(outputs.csv(parse(COUNTS), n).certain)),
    "CLUSTER_BYTES": Limit("; {} bytes for a job", with_cluster_bytes),
    "CODE_DIGITS": Limit("an octal game | {} digits", lambda n: octal.read_code("0." + "3" * n)),
    "SWEPT_DIGITS": Limit("and {} with `digits`", lambda n: parse({"game": "octal", "codes": {"digits": n}})),
    "OCTAL_VALUE": Limit("values to {};", with_octal_value, 63),
    "SPLIT_HEAP": Limit("an octal heap above {},", lists_every_split, 200),
}


def is_within(limit, number):
    try:
        with at():
            return limit.attempt(number) is not False
    except InputError:
        return False


def test_every_limit_has_a_case():
    assert set(LIMITS) == set(filter(str.isupper, vars(limits)))


@pytest.mark.parametrize("name", LIMITS)
def test_the_docs_state_it(name):
    text = " ".join(" ".join(page.read_text().split()) for page in (ROOT / "docs").rglob("*.md"))
    value = getattr(limits, name)
    spellings = [f"{value:,}", *(f"10^{power}" for power in range(19) if 10**power == value)]
    assert any(LIMITS[name].stated.format(spelling) in text for spelling in spellings)


@pytest.mark.parametrize("name", [slow(name) if name == "OCTAL_VALUE" else name for name in LIMITS])
def test_it_is_met_exactly(name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    limit = LIMITS[name]
    monkeypatch.setattr(limits, name, value := limit.lowered_to or getattr(limits, name))
    assert limit.attempt(value) is not False
    assert not is_within(limit, value + 1)
