"""Octal games: the kernels against the plain solver, the Guy–Smith bound at its edge, and the published periods."""

import random
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import polars as pl
import pytest

import nimsweep
from nimsweep.engines import long_search
from nimsweep.engines.lookup import plain_path
from nimsweep.engines.octal import octal_search
from nimsweep.games.octal import Octal
from nimsweep.games.periods import Period
from nimsweep.games.plain import UNLIMITED, Solver
from nimsweep.kernels import processor
from nimsweep.kernels.octal import octal_values, sifting
from nimsweep.kernels.octal.splitting import Mask
from support import assert_plain_solver_agrees, computed, published, slow, subtraction, write_study

THREE_DIGITS = {"digits": 3, "leading": [0, 4]}


def octal(codes, **keys):
    return {"game": "octal", "codes": codes, **keys}


@cache
def by_mex(code, heaps):
    return Octal(code=code).values(heaps, UNLIMITED)


def sequence_of(code, heaps):
    return octal_values.OctalValues(octal_search.moves_of(Octal(code=code)), heaps)


@pytest.mark.slow
def test_every_code_of_three_digits_against_the_plain_solver():
    rows = assert_plain_solver_agrees(octal(THREE_DIGITS, max_heaps=180, terms=180))
    assert len(rows) == 1023 and (rows[0]["code"], rows[511]["code"]) == ("0.001", "4.")
    assert 300 < sum(row["proved"] for row in rows) < 1000
    for row in rows:
        assert row["sequence"][:25] == list(map(Solver(Octal(code=row["code"]).options).value, range(25)))


def test_the_published_periods():
    expected = [row for row in published("octal") if int(row["preperiod"]) < 400_000]
    found = computed(octal([row["code"] for row in expected], max_heaps=700_000))
    columns = ("preperiod", "period", "max_value")
    assert len(found) == 62
    assert [[row[c] for c in columns] for row in found] == [[int(row[c]) for c in columns] for row in expected]


@pytest.mark.parametrize(
    ("code", "heaps"),
    [
        ("0.77", 2 * 71 + 2 * 12 + 2),
        ("0.4", 2 * 54 + 2 * 34 + 1),  # not in standard form
        ("0.7", 2 * 1 + 2 * 2 + 1),  # preperiod 0, which counts as 1
        ("0.0303", 1 + 6 + 4),  # no split, and preperiod 0
        ("0.123", 5 + 5 + 3),
        ("4.", 2 * 1 + 2 * 2),
        ("0.156", 2 * 3479 + 2 * 349 + 3),
    ],
)
def test_a_game_is_proved_just_when_the_bound_fits(code, heaps):
    assert [computed(octal([code], max_heaps=budget))[0]["proved"] for budget in (heaps - 1, heaps)] == [False, True]
    if heaps < 1000:
        assert [bool(Octal(code=code).prove(budget, UNLIMITED)[0]) for budget in (heaps - 1, heaps)] == [False, True]


def test_small_budgets_prove_no_false_period():
    true = {row["code"]: row for row in computed(octal({"digits": 2, "leading": [0, 4]}))}
    for budget in range(1, 16):
        for row in assert_plain_solver_agrees(octal({"digits": 2, "leading": [0, 4]}, max_heaps=budget)):
            assert not row["proved"] or row == true[row["code"]]


def test_the_two_searches_for_a_period_agree_on_any_terms_with_splits():
    rng = random.Random(1)
    for _ in range(2000):
        terms = rng.choices(range(2), k=rng.randrange(60)) + rng.choices(range(2), k=rng.randint(1, 9)) * rng.randint(
            1, 30
        )
        game = Octal(code=rng.choice(["0.7", "0.137", "4."]))
        assert octal_search.period_shown_by(game, np.array(terms, np.uint8)) == game.period_shown_by(terms)


@pytest.mark.parametrize("moves", [[1], [2, 5, 7], [2, 4, 7], [4, 6, 11, 14], range(1, 101)])
def test_a_subtraction_set_is_an_octal_code(moves):
    code = "0." + "".join("3" if place in moves else "0" for place in range(1, max(moves) + 1))
    ((ours,), (theirs,)) = computed(octal([code], terms=300)), computed(subtraction([list(moves)], terms=300))
    assert {name: value for name, value in ours.items() if name in theirs}.items() <= theirs.items()
    assert ours.keys() - theirs.keys() == {"code", "standard_form"}


@pytest.mark.parametrize(
    ("code", "heaps", "masked", "by_side", "dtype"),
    [
        ("0.16", 30_000, True, 0, "uint8"),
        ("0.127", 30_000, True, 1, "uint8"),
        ("0.6", 200_000, True, 0, "uint16"),
        ("0.007", 3000, False, 0, "uint8"),
        ("0.007", 30_000, False, 0, "uint16"),
    ],
)
def test_each_kind_of_mask_that_is_chosen(code, heaps, masked, by_side, dtype):
    sequence = sequence_of(code, heaps)
    values, mask = sequence.extend(heaps), sequence.marking.mask
    assert (bool(mask.bits), mask.by_side, values.dtype.name) == (masked, by_side, dtype)
    assert values[:1500].tolist() == by_mex(code, 1500)
    game, known = Octal(code=code), values.tolist()
    for heap in random.Random(1).sample(range(1500, heaps), 5):  # each value is the mex of those before it
        options = ([option] if isinstance(option, int) else option.parts for option in game.options(heap))
        assert known[heap] == nimsweep.mex(nimsweep.nim_sum(known[part] for part in parts) for parts in options)


@pytest.mark.parametrize("code", ["0.06", slow("0.744"), slow("0.767"), slow("4.327")])
def test_every_value_of_a_long_search_is_the_mex_of_those_before_it(code):
    """So many heaps take several strides, and have so many values that splits are noted, or sifted in several pages."""
    game, sequence = Octal(code=code), sequence_of(code, 20_000)
    values = sequence.extend(20_000).astype(int)
    for heap in range(100, 20_000):
        is_option = np.zeros(2 * values.max() + 2, bool)
        is_option[[values[heap - place] for place in game.places(2)]] = True
        for place in game.places(4):
            parts = values[1 : heap - place]
            is_option[(parts ^ parts[::-1])[: len(parts) // 2 + 1]] = True
        assert values[heap] == is_option.argmin()


@pytest.mark.skipif(not (processor.AVX2 or processor.AVX512), reason="only these sift")
@pytest.mark.parametrize("code", ["0.06", "4.0", "4.327", "0.37777", "0.6" + "0" * 97 + "4"])
def test_sifting_gives_the_plain_values_and_stops_at_its_bound(code):
    expected, moves, start = by_mex(code, 1500), octal_search.moves_of(Octal(code=code)), sifting.LEAST_HEAP
    values = np.zeros(1500, np.uint16)
    values[:start] = expected[:start]
    assert sifting.fill(values, start, 1500, moves, 1024) == 1500
    assert values.tolist() == expected
    assert sifting.fill(values, start, 1500, moves, max(expected[start:])) == start + np.argmax(expected[start:])


@pytest.mark.parametrize(
    "code", ["0.16", "0.104", "0.6", "4.007", "0.37777", "0.1" + "0" * 70 + "44", "0.6" + "0" * 97 + "4"]
)
def test_the_values_are_the_same_under_any_mask_and_any_sample(code, monkeypatch):
    rng, splits = random.Random(code), Octal(code=code).places(4)

    def any_mask(sequence):
        bits, one_parity = rng.randrange(32), len({place % 2 for place in splits}) == 1
        return Mask(bits, rng.randrange(2) if bits and one_parity else 0, splits[0] % 2), sequence.heaps

    monkeypatch.setattr(octal_values.OctalValues, "_best_mask", any_mask)
    for _ in range(5):
        monkeypatch.setattr(octal_values, "_PARTS_TO_A_SQUARED_WORD", rng.choice([16, 200, 1000]))
        monkeypatch.setattr(octal_values, "_MOST_FIRST_MARKS", rng.choice([1, 100]))
        sequence = sequence_of(code, 1200)
        while sequence.heaps < 1200:
            values = sequence.extend(min(1200, sequence.heaps + rng.randint(1, 90)))
        assert values.tolist() == by_mex(code, 1200)


def test_a_weak_mask_does_not_make_a_long_search_look_short():
    with pytest.raises(nimsweep.InputError, match="day"):
        octal_search.expected_seconds("0.005", 10**8)
    assert octal_search.expected_seconds("0.16", 10**8) < 100


def test_a_value_above_two_bytes_is_refused(monkeypatch):
    monkeypatch.setattr("nimsweep.inputs.limits.OCTAL_VALUE", 63)
    first = next(heap for heap, value in enumerate(by_mex("0.007", 1500)) if value > 63)
    assert sequence_of("0.007", first).extend(first).max() < 64
    with pytest.raises(nimsweep.InputError, match=f"heap {first:,} has a value above"):
        sequence_of("0.007", 1500).extend(1500)


def test_codes_with_one_standard_form_are_computed_once(monkeypatch):
    searched, search = [], octal_search.search
    monkeypatch.setattr(octal_search, "search", lambda game, *rest: searched.append(game.code) or search(game, *rest))
    for keys in ({}, {"measure": "density", "heaps": 500}):
        rows = assert_plain_solver_agrees(octal(["0.4", "0.77", "0.07", "0.137"], **keys))
        assert searched == ["0.137", "0.77"] and {row["standard_form"] for row in rows} == set(searched)
        searched.clear()


def test_densities_go_on_by_the_period():
    (*_, last) = computed(octal(["0.4"], measure="density", heaps=10**6))
    values = nimsweep.values(code="0.4", heaps=54 + 34, game="octal")
    periods, rest = divmod(10**6 - 54, 34)
    assert last["p_count"] == values[: 54 + rest].count(0) + periods * values[54:].count(0)


def test_the_forms_of_codes():
    def codes(source):
        return [row["code"] for row in computed(octal(source, max_heaps=9))]

    assert codes([".77", "0.770", "0·77", 0.77, " 00.77 ", 4.0, "4.", 7e-05]) == ["0.77", "4.", "0.00007"]
    assert codes("0.16, 0.56 .6") == ["0.16", "0.56", "0.6"] and codes(0.6) == ["0.6"]
    assert codes({"digits": 1, "leading": 4, "where": "max_move == 1"}) == [f"4.{d}" for d in range(1, 8)]
    standard = codes(THREE_DIGITS | {"standard": True})
    assert standard == codes(THREE_DIGITS | {"where": "code == standard_form"}) and len(standard) == 512
    assert codes({"list": ["0.6", "0.37"], "standard": True}) == ["0.37"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (octal(["0.78"]), "has the digit 8"),
        (octal(["0.3F"]), "hexadecimal code, and these are not supported; write it as a plug-in"),
        (octal(["1.77"]), "leading digit"),
        (octal({"digits": 2, "leading": [0, 2]}), "leading digit"),
        (octal([77]), "with its point"),
        (octal(["0.[3]"]), "for ever"),
        (octal(["0." + "7" * 101]), "more than 100 digits"),
        (octal({"digits": 13}), "out of range"),
        (octal({"standard": True}), "give either a list"),
        (octal([]), "no codes"),
        (octal(["0.77"], play="misere"), "only in normal play"),
        slow(octal(["0.007"], max_heaps="1e8"), "the limit is one"),
        (octal(["0.77"], max_heaps="1e13"), "holding the values"),
        (octal(["0.77"], measure="density", heaps="1e13"), "holding the values"),
        (octal(["0.77"], sets=[[1]]), "has no meaning"),
        ({"game": "octal"}, "codes: is missing"),
        (subtraction([[1]], codes=["0.7"]), "has no meaning"),
        ({"game": "nim", "sets": [[1]]}, "has no meaning for the game nim"),
    ],
)
def test_bad_sweeps(refused, tmp_path, keys, cause):
    assert cause in refused("run", write_study(tmp_path / "s.yaml", {"s": keys}))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("period 0.77", "add --game octal"),
        ("period --game octal", "needs its code"),
        ("period 0.79 --game octal", "digit 9"),
        ("period 0.77 --game octal --play misere", "only in normal play"),
        ("period 0.77 --game octal --max-heaps 1e14", "holding the values"),
        ("values 0.6 --game octal --heaps 1e14", "holding the values"),
        ("solve octal 5", "needs its code"),
        ("period 4.07", "add --game octal"),
        pytest.param("values 0.007 --game octal --heaps 1e8", "the limit is one", marks=pytest.mark.slow),
        pytest.param("solve octal 1e8 --code 0.007 --max-heaps 1e8", "the limit is one", marks=pytest.mark.slow),
        ("solve octal 1e20 --code 0.6 --max-heaps 5000", "no period was proved within 5,000"),
        ("solve nim 5 --code 0.77", "no option `code`"),
    ],
)
def test_bad_commands(refused, command, cause):
    assert cause in refused(*command.split())


def test_the_default_budget_is_20_000_and_any_other_can_be_typed(cli):
    assert "within 20,000 heaps" in cli("period", "0.127", "--game", "octal")
    assert "period 4, preperiod 46578" in cli("period", "0.127", "--game", "octal", "--max-heaps", "1e8")
    assert [nimsweep.period(0.127, game="octal", **keys)["proved"] for keys in ({}, {"max_heaps": 10**8})] == [
        False,
        True,
    ]


def test_a_split_heap_is_listed_in_its_place_and_an_emptied_one_as_0():
    assert nimsweep.solve("octal", [1, 7, 1], code=0.77).winning_moves == [(1, 3, 3, 1), (1, 1, 4, 1)]
    assert nimsweep.solve("octal", [2, 5, 5], code=0.77).winning_moves[0] == (0, 5, 5)


@pytest.mark.parametrize("code", ["0.77", "0.137", "4.07", "0.123", "0.6"])
def test_positions_are_solved_as_on_the_plain_path(code):
    game, plain = nimsweep.Game("octal", code=code), plain_path(Octal, "position")(Octal(code=code), False, 10**8)
    for position in combinations_with_replacement(range(12), 2):
        found = game.solve(position)
        assert (found.value, found.winning_moves) == (plain.value(position), plain.moves_to(position, 0))


def test_a_huge_heap_is_solved_by_the_period():
    kayles = nimsweep.Game("octal", code="0.77")
    solution = kayles.solve(10**30)
    assert solution.value == by_mex("0.77", 100)[72 + (10**30 - 72) % 12] and "smaller part up to 83" in solution.reason
    assert solution.winning_moves and all(kayles.value(move) == 0 for move in solution.winning_moves)
    assert nimsweep.solve("octal", 30_000, code="0.6").value == sequence_of("0.6", 30_001).extend(30_001)[-1]


class Killed(Exception):
    pass


def test_a_long_game_goes_on_from_its_saved_values(tmp_path, monkeypatch):
    monkeypatch.setattr("nimsweep.kernels.compiling.cache_root", lambda: tmp_path)
    monkeypatch.setattr(long_search, "SHORTEST_SECONDS", 0)
    monkeypatch.setattr(long_search, "LONGEST_SECONDS", 0)
    sequence_of("0.7", 9).extend(9)  # now the plain solver is not tried first
    counts = []

    def kill(heaps):
        counts.append(heaps)
        if sum(counts) > 300_000:
            raise Killed

    with pytest.raises(Killed):
        nimsweep.period("0.56", game="octal", max_heaps=10**6, progress=kill)
    before = sum(counts)
    counts.clear()
    row = nimsweep.period("0.56", game="octal", max_heaps=10**6, progress=counts.append)
    assert Period(row["preperiod"], row["period"]) == (326_640, 144) and counts[0] == before


@pytest.mark.slow
def test_a_run_has_its_figures_and_its_catalogue_and_verifies(tmp_path):
    sweeps = {"two": octal({"digits": 2, "leading": [0, 4]}, max_heaps=400, terms=30)}
    sweeps["officers"] = octal(["0.6"], measure="density", heaps=600, default_figures=["values"])
    results = nimsweep.run({"sweeps": sweeps}, tmp_path)
    assert set(results.manifest["sweeps"]["two"]["figures"]) == {"values", "folded", "map", "period-distribution"}
    assert len(pl.read_csv(tmp_path / "figures/two/map.csv")) == 127
    assert pl.read_csv(tmp_path / "figures/officers/values.csv")["value"].to_list() == by_mex("0.6", 600)
    assert r"\overline" in (tmp_path / "tables/two.catalogue.tex").read_text()
    assert nimsweep.verify(tmp_path, sample=30).ok


def test_a_graph_has_each_position_once(tmp_path):
    from pygraphviz import AGraph

    drawn = AGraph(nimsweep.graph("octal", 4, tmp_path / "g.dot", code="0.77"))
    names = [node.attr["label"].partition("\\n")[0] for node in drawn.nodes()]
    assert sorted(names) == ["0", "1", "1,1", "1,2", "2", "3", "4"]


@pytest.mark.slow
def test_a_gallery_of_unproved_games_is_full(tmp_path):
    keys = {"game": "octal", "codes": {"digits": 2}, "max_heaps": 2, "default_figures": ["values"]}
    facts = nimsweep.run({"sweeps": {"s": keys}}, tmp_path).manifest["sweeps"]["s"]
    assert facts["captions"]["values"].count("0.") == 6 and "the first of 63 games" in facts["captions"]["values"]
