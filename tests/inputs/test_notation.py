"""Sets and octal codes, as papers and tables print them."""

import pytest

import nimsweep
from nimsweep import InputError
from nimsweep.games.octal import Octal, read_code
from nimsweep.sources import forms
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.reader import Document
from support import assert_plain_solver_agrees, computed, subtraction

PRINTED = [
    "S(3,5,7)",
    "S = {3, 5, 7}",
    "S={3,5,7}.",
    "S = 3, 5, 7",
    "S({3, 5, 7})",
    "S_{3,5,7}",
    "S₁ = {3, 5, 7}",
    "Subtraction(3, 5, 7)",
    r"\{3,5,7\}",
    r"$\{3,\,5,\,7\}$",
    r"$S_1 := \left\{ 3, 5, \ldots, 7 \right\}$",
    r"\(\mathcal{S}(3,5,\dotsc,7)\)",
    r"$\mathbf{\lbrace 3,~5,~7\rbrace}$",
    r"\textsc{Subtraction}$(3,5,7)$",
    "{3, 5, . . . , 7}",
    "**{3, 5, 7}**",
    "`3,5,7`",
]


def sets_of(value, role="moves"):
    source = forms.parse(value, role)
    return source.take(source.spans()[0])[role].tolist()


@pytest.mark.parametrize("printed", PRINTED)
def test_a_printed_set_is_the_same_everywhere(printed):
    assert nimsweep.values(printed, 12) == nimsweep.values([3, 5, 7], 12)
    assert nimsweep.solve("subtraction", 9, moves=printed)[:3] == nimsweep.solve("subtraction", 9, moves=[3, 5, 7])[:3]
    assert sets_of(printed) == sets_of([printed]) == sets_of(printed, "fixed") == [[3, 5, 7]]


@pytest.mark.parametrize(
    ("written", "sets"),
    [
        ("S(1,2)", [[1, 2]]),
        ("[S(1,2), S(2, 5, 7), (4), [3, 4]]", [[1, 2], [2, 5, 7], [4], [3, 4]]),
        (r"{1, 2, \ldots, 4}", [[1, 2, 3, 4]]),
        (r"[[1, 3, \ldots, 7], '$\{2^{3}, 9\}$']", [[1, 3, 5, 7], [8, 9]]),
        (r"{family: '$\{a, 2*a\}$', for: {a: 1..2}}", [[1, 2], [2, 4]]),
        ("{family: [a, max(min(a, 5), 3)], for: {a: 1}}", [[1, 3]]),
        ("2**3, 2**4", [[8, 16]]),
    ],
)
def test_printed_sets_in_a_study_file(written, sets):
    assert sets_of(Document(f"sets: {written}", "study").data["sets"]) == sets


@pytest.mark.parametrize(
    "printed", [r"$\mathbb{N} \setminus \{2,3\}$", r"S = N \ {2, 3}", "ℕ∖{2,3}", r"all but \{2,3\}"]
)
def test_a_complement_is_not_taken_for_its_set(printed):
    assert nimsweep.values(printed, 12) == nimsweep.values([2, 3], 12, all_but=True)


@pytest.mark.parametrize(
    "printed", ["range(1, 9)", "FES(2,3)", r"\{1\,500\}", "1{,}500", "2²", "1 ~ 5", "$2$$5$", "2·3", r"\overline{2,3}"]
)
def test_what_may_be_another_set_is_refused(printed):
    with pytest.raises(InputError):
        nimsweep.values(printed, 5)


@pytest.mark.parametrize(
    "printed",
    [".07", "·07", "**0.07**", "*0•07*", r"$\mathbf{0.07}$", r"{\bf .07}", r"$0{\cdot}07$", r"0 \cdot 07", 0.07],
)
def test_printed_codes(printed):
    assert read_code(printed) == "0.07"
    assert [row["code"] for row in computed({"game": "octal", "codes": printed})] == ["0.07"]


@pytest.mark.parametrize("printed", ["0.6111...", "0.[3]", "0.(3)", r"$0.6\overline{1}$", r".\dot3", "0.33 …", "0.3̇"])
def test_a_code_cannot_repeat_for_ever(printed):
    with pytest.raises(InputError, match=r"for ever.*plug-in"):
        computed({"game": "octal", "codes": printed})


@pytest.mark.parametrize(("code", "preperiod", "period"), [("0.0", 0, 1), (0.0, 0, 1), ("4", 1, 2), (4, 1, 2)])
def test_the_codes_with_no_digit_after_the_point(code, preperiod, period):
    values = Octal(code=read_code(code)).values(40, 10**6)
    assert nimsweep.values(code, 40, game="octal") == values
    assert nimsweep.solve("octal", 10**20, code=code).value == values[20]
    (swept,) = assert_plain_solver_agrees({"game": "octal", "codes": [code], "terms": 40})
    assert swept["sequence"] == values
    for row in (swept, nimsweep.period(code, game="octal")):
        assert (row["preperiod"], row["period"]) == (preperiod, period)
    assert_plain_solver_agrees({"game": "octal", "measure": "density", "codes": [code], "heaps": 40})


def test_all_codes_of_some_digits_still_begin_with_a_move():
    assert [row["code"] for row in computed({"game": "octal", "codes": {"digits": 1}})] == [
        f"0.{d}" for d in range(1, 8)
    ]


@pytest.mark.parametrize(
    "keys",
    [
        subtraction({"size": "2", "max": ["20", "40"]}),
        subtraction({"size": {"from": "2"}, "max": "9"}),
        subtraction({"family": {"a": "b"}, "for": {"a": "1"}}),
        subtraction([["2", ["5"]]]),
        subtraction("2", rule={"wall": "yes"}),
        subtraction("2", max_heaps=["5"]),
        {"game": "octal", "codes": [["0.7", "0.3"]]},
    ],
)
def test_a_list_or_a_mapping_out_of_place_is_shown_as_it_was_written(keys):
    with pytest.raises(InputError, match="expected") as error:
        parse_sweep("s", keys)
    assert "['" not in str(error.value) and "{'" not in str(error.value)


def test_a_sample_of_several_sizes_says_how_they_fall():
    keys = {"random": 300, "size": "3..5", "max": 40, "seed": 1}
    sizes = [len(moves) for moves in sets_of(keys)]
    (warning,) = forms.parse(keys).warnings()
    assert all(f"{sizes.count(size)} of size {size}" in warning for size in (3, 4, 5))
    assert "{random: 100, size: k, max: 40, for: {k: 3..5}}" in warning
    assert "about" in forms.parse(keys | {"random": 10**5}).warnings()[0]
    assert not forms.parse(keys | {"size": 4}).warnings()
