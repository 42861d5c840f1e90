"""Whole questions in a study: hypotheses, comparisons, fits in several names, diagrams, words and pictures."""

import json
import random
from fractions import Fraction
from itertools import combinations
from math import comb

import polars as pl
import pytest

import nimsweep
from nimsweep.games.plain import Solver
from nimsweep.games.subtraction import Subtraction
from nimsweep.games.welter import Welter
from nimsweep.inputs import InputError, limits
from nimsweep.publish.fits.quasi_polynomials import fit
from support import ROOT, assert_plain_solver_agrees, computed, jobs_since, slow, snapshot, subtraction, write_study

ABC = {"a": "moves[0]", "b": "moves[1]", "c": "moves[2]"}
SWEEPS = {
    "triples": subtraction(
        {"size": 3, "max": 100},
        let=ABC,
        checks={
            "pure": {"given": "gcd(moves) == 1 and a >= 2 and c != a + b", "claim": "preperiod == 0"},
            "empty": {"given": "a > c", "claim": "1 // (a > c)"},
        },
        groups={"by-c": {"by": ["c"], "mean": {"pure": "preperiod == 0"}, "max": {"longest": "period"}}},
        keep={"top": 1, "by": "period"},
        default_figures=False,
        figures={"share": {"from": "by-c", "kind": "line", "x": "c", "y": "pure"}},
        tables={"top": {"from": "by-c", "columns": ["c", "longest"], "sort": "-longest", "limit": 1}},
    ),
    "one-b-c": subtraction(
        {"family": "1, b, c", "for": {"b": "3..6", "c": "b+1..200"}},
        fit={"of": ["period"], "in": "c", "per": ["b"]},
        terms="period",
        default_figures=False,
        groups={"g": {"by": "b"}},
        figures={
            "rows": {"kind": "bitmap", "where": "b == 6", "y": "c", "heaps": 50},
            "folded": {"kind": "sequence", "where": "b == 6 and c == 16", "wrap": "period"},
        },
    ),
    "limit": {
        "game": "welter",
        "measure": "density",
        "sets": [[1], [1, 2], [1, 2, 3]],
        "coins": 2,
        "squares": "2..80",
        "compare": {"dollar": {"game": "silver-dollar"}},
        "fit": {"of": ["p_count", "dollar_p_count"], "in": "squares"},
        "default_figures": False,
    },
    "squares": subtraction(
        {"named": "squares"}, measure="density", heaps=300, default_figures=False, figures={"g": {"kind": "sequence"}}
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return nimsweep.run({"sweeps": SWEEPS}, tmp_path_factory.mktemp("questions"))


@pytest.mark.slow
def test_a_hypothesis_counts_the_rows_that_meet_it(results):
    pure, empty = results.checks("triples").to_dicts()
    assert (pure["tested"], pure["tested"] - pure["failed"], empty["tested"]) == (129_465, 78_605, 0)
    assert "check empty is empty: no row meets its hypothesis" in str(results)


@pytest.mark.slow
def test_figures_and_tables_read_a_group(results):
    groups = results.groups("triples", "by-c")
    assert groups["count"].to_list() == [comb(c - 1, 2) for c in range(3, 101)]
    assert results.manifest["sweeps"]["triples"]["figures"].keys() == {"share"}
    assert pl.read_csv(results.folder / "figures/triples/share.csv")["y"].to_list() == groups["pure"].to_list()
    assert "4495" in (results.folder / "tables/triples.top.tex").read_text()


def value_at(formula, x):
    return sum(Fraction(c) * x**i for i, c in enumerate(formula["polynomials"][x % formula["modulus"]]))


@pytest.mark.slow
def test_fits_for_each_value_extrapolate(results):
    fits = results.fits("one-b-c")
    assert list(fits) == [f"period (b {b})" for b in range(3, 7)]
    assert 14 in fits["period (b 6)"]["exceptions"]
    for b in range(3, 7):
        rows = assert_plain_solver_agrees(subtraction([[1, b, c] for c in range(300, 315)]))
        assert [row["period"] for row in rows] == [value_at(fits[f"period (b {b})"], c) for c in range(300, 315)]
        table = results.table("one-b-c").filter(b=b)
        wrong = [
            c for c, period in table.select("c", "period").rows() if value_at(fits[f"period (b {b})"], c) != period
        ]
        assert fits[f"period (b {b})"]["exceptions"] == wrong


@pytest.mark.slow
def test_limiting_densities(results):
    fits = results.fits("limit")
    assert [fits[f"dollar_p_count ({moves})"]["limit"] for moves in ("{1}", "{1, 2}", "{1, 2, 3}")] == [
        "1/2",
        "1/3",
        "1/4",
    ]
    solver, formula = Solver(Welter([1, 2]).options), fits["p_count ({1, 2})"]
    assert sum(not solver.value(coins) for coins in combinations(range(130), 2)) == value_at(formula, 130)
    assert abs(value_at(formula, 10**9) / comb(10**9, 2) - Fraction(formula["limit"])) < 1e-8
    assert "1/3" in (results.folder / "tables/limit.limits.tex").read_text()


def test_there_is_no_limit_where_the_classes_disagree_and_no_formula_in_noise():
    assert fit([(n, n * n * (1 + n % 2)) for n in range(40)]).coefficient(2) is None
    assert fit([(n, n**3) for n in range(40)]).coefficient(2) is None
    assert fit([(n, n + n % 2) for n in range(40)]).coefficient(2) == 0
    rng = random.Random(1)
    assert fit([(n, n * n + rng.randrange(9)) for n in range(200)]) is None


@pytest.mark.slow
def test_pictures_show_the_plain_solvers_values(results):
    folder = results.folder / "figures"
    rows = pl.read_csv(folder / "one-b-c/rows.csv")["values"]
    assert rows.to_list() == [" ".join(map(str, Subtraction([1, 6, c]).values(50))) for c in range(7, 201)]
    squares = Subtraction([n * n for n in range(1, 18)]).values(300)
    assert pl.read_csv(folder / "squares/g.csv")["value"].to_list() == squares
    folded, row = pl.read_csv(folder / "one-b-c/folded.csv"), nimsweep.period([1, 6, 16])
    values = Subtraction([1, 6, 16]).values(len(folded) + 50 * row["period"])
    assert folded["exception"].to_list() == [a != b for a, b in zip(values, values[50 * row["period"] :])]
    assert folded["exception"].any()


@pytest.mark.slow
def test_counts_as_numbers_and_verification(results):
    table = results.table("limit", numeric=True)
    assert table["p_count"].max() == max(map(int, results.table("limit")["p_count"]))
    large = {"game": "silver-dollar", "measure": "density", "squares": 10**6, "numeric": True}
    assert nimsweep.table(coins=5, **large)["positions"].to_list() == [comb(10**6, 5)]
    with pytest.raises(InputError, match="too large for polars"):
        nimsweep.table(coins=9, **large)
    assert nimsweep.verify(results.folder, sample=5, effort=10**5).ok


@pytest.mark.slow
def test_changing_a_group_recomputes_no_shard(tmp_path):
    keys = {"game": "welter", "measure": "value", "positions": {"size": 3, "max": 7}, "default_figures": False}
    nimsweep.run({"sweeps": {"s": keys | {"groups": {"g": {"by": "outcome"}}}}}, tmp_path)
    before = snapshot(tmp_path)
    results = nimsweep.run({"sweeps": {"s": keys | {"groups": {"h": {"by": "value"}}}}}, tmp_path)
    assert jobs_since(before, tmp_path) == ["group_s", "publish_s", "report"]
    assert results.groups("s", "h")["count"].to_list() == [7] * 8
    assert not list(tmp_path.glob("tables/s.g.*"))


@pytest.mark.slow
def test_kept_groups_serve_when_a_play_is_added(tmp_path):
    keys = {"game": "welter", "measure": "value", "positions": {"size": 3, "max": 7}, "default_figures": False}
    keys |= {"groups": {"g": {"by": "outcome"}}, "keep": {"top": 1, "by": "value"}}
    alone = nimsweep.run({"sweeps": {"s": keys}}, tmp_path).groups("s", "g")
    before = snapshot(tmp_path)
    both = nimsweep.run({"sweeps": {"s": keys | {"play": ["normal", "misere"]}}}, tmp_path).groups("s", "g")
    assert jobs_since(before, tmp_path).count("shard") == 1
    assert both.filter(play="normal").drop("play").equals(alone) and both["count"].sum() == 2 * 56


def test_a_fit_of_too_few_values_and_a_picture_of_no_game_say_so(tmp_path):
    keys = subtraction({"family": "1, c", "for": {"c": "2..5"}}, fit="period", default_figures=False)
    with pytest.raises(InputError, match="no game to draw"):
        nimsweep.run(
            {"sweeps": {"s": keys | {"figures": {"f": {"kind": "sequence", "where": "period > 99"}}}}}, tmp_path
        )
    assert "is known at 4 values of c" in (tmp_path / "report.html").read_text()


def test_a_game_with_parameters_is_compared_with_one_that_has_none():
    class Bounded(nimsweep.HeapGame):
        least: int

        def options(self, heap):
            return [heap - move for move in self.moves if heap - move >= self.least]

    keys = {"sets": [[2, 5]], "measure": "density", "heaps": 50}
    rows = nimsweep.table(
        game=Bounded, parameters={"least": [0, 4]}, compare={"plain": {"game": "subtraction"}}, **keys
    )
    agrees = rows.group_by("least").agg((pl.col("p_count") == pl.col("plain_p_count")).all()).sort("least")
    assert agrees["p_count"].to_list() == [True, False]
    with pytest.raises(InputError, match="make that the sweep's game"):
        nimsweep.table(game="subtraction", compare={"b": {"game": Bounded}}, **keys)


@pytest.mark.parametrize(
    ("keys", "changes"),
    [
        (subtraction({"size": 3, "max": 12}, terms=9, play=["normal", "misere"]), {"rule": "sink"}),
        (subtraction([[2, 3], [1, 4]], measure="density", heaps=50), {"play": "misere"}),
        (subtraction({"size": 2, "max": 6}), {"game": "one-pass"}),
        slow(subtraction([[1]]), {"game": "grundy"}),
        ({"game": "welter", "measure": "value", "positions": {"size": 3, "max": 7}}, {"game": "silver-dollar"}),
        (
            {"game": "welter", "fixed": {"size": 1, "max": 4}, "sets": [[1, 3]]},
            {"game": "silver-dollar", "play": "misere"},
        ),
        ({"game": "silver-dollar", "measure": "density", "coins": "2..3", "squares": "2..9"}, {"bag": "wins"}),
    ],
)
def test_a_comparison_is_the_other_sweep(keys, changes):
    plugins = {"plugins": [ROOT / "config/plugins/one-pass.py", ROOT / "config/plugins/grundy.py"]}
    both = nimsweep.table(**keys, compare={"other": changes}, **plugins)
    ours, theirs = nimsweep.table(**keys), nimsweep.table(**keys | changes, **plugins)
    added = [name.removeprefix("other_") for name in both.columns[ours.width :]]
    assert both.select(ours.columns).equals(ours) and len(added) >= 3
    assert both.select(f"other_{name}" for name in added).rows() == theirs.select(added).rows()


def test_a_range_may_use_earlier_names():
    ranges = {"a": "1..6", "b": "a+1..2^2", "c": "2*b", "d": [20, 30]}
    rows = computed(subtraction({"family": "a, b, c, d", "for": ranges}))
    assert [row["moves"] for row in rows] == [
        [a, b, 2 * b, d] for a in range(1, 7) for b in range(a + 1, 5) for d in (20, 30)
    ]


def partitions(cells, largest):
    if not cells:
        yield []
    for first in range(min(cells, largest), 0, -1):
        yield from ([first, *rest] for rest in partitions(cells - first, first))


def test_young_diagrams(cli):
    rows = assert_plain_solver_agrees({"game": "welter", "measure": "value", "positions": {"partitions": "1..10"}})
    assert [row["partition"] for row in rows] == [rows for n in range(1, 11) for rows in partitions(n, n)]
    assert [sum(row["value"] == row["cells"] == n for row in rows) for n in range(1, 11)] == [
        1,
        2,
        2,
        4,
        4,
        8,
        8,
        8,
        8,
        16,
    ]
    assert [(row["position"], row["value"]) for row in rows if row["partition"] == [4, 3, 1]] == [([1, 4, 6], 0)]
    assert json.loads(cli("solve", "welter", "4,3,1", "--young", "--json"))["value"] == 0
    assert nimsweep.solve("welter", [3, 1], young=True).winning_moves == [()]
    assert "remove 4 cells, leaving (empty)" in cli("solve", "welter", "3,1", "--young")


def test_a_message_writes_a_diagram_in_order_and_its_coins_as_a_set():
    keys = {"game": "welter", "measure": "value", "positions": {"partitions": 2}}
    with pytest.raises(InputError, match=r"position \{2\}, partition \(2\)"):
        nimsweep.table(**keys, let={"x": "1 // (cells - 2)"})


@pytest.mark.parametrize(
    "keys",
    [
        subtraction({"size": 3, "max": 14}, max_heaps=50, rule=["wall", "sink"]),
        subtraction({"size": 3, "max": 9}, values="outcome"),
        subtraction({"all_but": {"size": 2, "max": 4}}),
        {"game": "welter", "fixed": {"size": "1..2", "max": 4}, "sets": [[1, 3], [2, 3]]},
        {"game": "silver-dollar", "fixed": {"size": 2, "max": 4}},
    ],
)
def test_a_word_is_the_preperiod_and_one_period(keys):
    prefix = "outcome_" if "values" in keys else ""
    for row in assert_plain_solver_agrees(keys | {"terms": "period"}):
        assert (
            len(row["sequence"]) == row[f"{prefix}period"] + row[f"{prefix}preperiod"]
            if row["proved"]
            else row["sequence"] is None
        )


def test_words_on_the_command_line_and_their_limit(cli, monkeypatch):
    assert cli("period", "2,4,7", "--word").endswith("\n00112203(102)\n")
    assert cli("period", "1", "--all-but", "--word").endswith("\n(00) +1\n")
    monkeypatch.setattr(limits, "WORD", 22)
    assert len(nimsweep.period([2, 5, 7], word=True)["sequence"]) == 22
    monkeypatch.setattr(limits, "WORD", 21)
    with pytest.raises(InputError, match=r"\{2, 5, 7\} have 22 terms"):
        nimsweep.period([2, 5, 7], word=True)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"sets": {"max": 21}, "groups": {"g": {"by": "moves"}}}, "limit of 1,000,000 groups"),
        ({"groups": {"g": {"by": ["period % 2"]}}}, "give it a name"),
        ({"groups": {"g": {"by": "size", "max": {"count": "period"}}}}, "already a column"),
        ({"groups": {"g": {"sum": ["moves"]}}}, "is a list"),
        ({"compare": {"outcome": {"rule": "sink"}}}, "'outcome_period', which is already a column"),
        ({"compare": {"w": {"game": "welter"}}}, "takes other keys"),
        ({"rule": "sink", "compare": {"n": {"game": "nim"}}}, "does not take these keys"),
        ({"compare": {"s": {"bag": "wins"}}}, "no meaning"),
        ({"compare": {"s": {}}}, "changes nothing"),
        (
            {"groups": {"by-c": {"by": "size"}}, "figures": {"f": {"from": "byc", "x": "size", "y": "count"}}},
            "did you mean 'by-c'",
        ),
        ({"tables": {"t": {"from": "g", "columns": ["count"]}}}, "has no `groups`"),
        ({"sets": {"size": 3, "max": 60}, "figures": {"f": {"kind": "bitmap"}}}, "too large to draw"),
        ({"figures": {"f": {"kind": "bitmap", "where": "size == 2", "heaps": "1e6"}}}, "too large to draw"),
        ({"figures": {"f": {"kind": "sequence"}}}, "more than 8 games"),
        ({"checks": {"c": {"given": "size > 1"}}}, "claim: is missing"),
        ({"sets": {"family": "a, b", "for": {"a": "1..b", "b": "1..5"}}}, "comes before"),
        ({"sets": {"family": "a, b", "for": {"a": "1..5", "b": "1..5"}}, "fit": "period"}, "in: b"),
        ({"sets": {"family": "a, b", "for": {"a": "1..5", "b": ["a+1", "a+2"]}}}, "cannot use names"),
        ({"sets": {"partitions": 4}}, "a form of `positions`"),
    ],
)
def test_bad_questions_are_refused_at_planning(refused, tmp_path, keys, cause):
    assert cause in refused("run", write_study(tmp_path / "s.yaml", {"s": subtraction({"size": 2, "max": 9}) | keys}))
