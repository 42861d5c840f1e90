"""The forms of `sets:` for vectors, and what is refused."""

from itertools import combinations, product

import pytest

import nimsweep
from nimsweep.sources import vectors


def sets_of(value, folder=None):
    source = vectors.parse(value, folder)
    return [moves for ranks in source.spans() for moves in source.take(ranks)["moves"].tolist()]


@pytest.mark.parametrize(("dimensions", "largest", "size"), [(2, 4, 2), (3, 2, 2), (4, 2, 1), (2, 2, 3)])
def test_every_set_is_enumerated_once_and_a_higher_max_appends(dimensions, largest, size):
    keys = {"size": size, "dimensions": dimensions}
    found = sets_of(keys | {"max": largest})
    moves = [list(vector) for vector in product(range(largest + 1), repeat=dimensions) if any(vector)]
    assert sorted(found) == list(map(list, combinations(moves, size)))
    assert found == sets_of(keys | {"max": largest - 1}) + sets_of(keys | {"max_move": largest})


@pytest.mark.parametrize(
    "value",
    [
        [[[3, 4], [1, 2]]],
        ["(1,2), (3,4), (1,2)"],
        "[(1, 2), (3, 4)]",
        r"$S = \{(1,2), (3,4)\}$",
        [["(1", "2)", "(3", "4)"]],  # as YAML reads [[(1,2), (3,4)]]
        {"family": "{(a+2, 4), (a, 2*a), (1, 2)}", "for": {"a": 1}},
        {"family": [["a", 2], [3, 4]], "for": {"a": "0..5"}, "where": "a == 1"},
        {"size": 2, "max": 4, "where": "moves[0] == (1, 2) and (3, 4) in moves"},
        {"size": 2, "max": 4, "where": "moves == {(3, 4), (1, 2)}"},
        {"size": 2, "max": 4, "where": "all(move in [(1, 2), (3, 4)] for move in moves)"},
    ],
)
def test_one_set_in_each_form(value):
    assert sets_of(value) == [[[1, 2], [3, 4]]]


def test_a_whole_sample_is_every_set():
    keys = {"size": 2, "max": 1, "dimensions": 3}
    assert sorted(sets_of(keys | {"random": 21})) == sorted(sets_of(keys))
    by_size = sets_of({"random": 3, "size": "k", "max": 2, "dimensions": 3, "for": {"k": "1..2"}})
    assert [(len(moves), len(moves[0])) for moves in by_size] == [(1, 3)] * 3 + [(2, 3)] * 3


def test_a_file_and_its_copy_give_the_same_sets(tmp_path):
    (tmp_path / "sets.txt").write_text("# two sets\n(3,4), (1,2)\n\n{(0, 1)}  # the second\n")
    source = vectors.parse({"file": "sets.txt"}, tmp_path)
    ((name, copy),) = source.files().items()
    (tmp_path / "inputs").mkdir()
    (tmp_path / name).write_bytes(copy)
    assert sets_of({"file": "sets.txt"}, tmp_path) == sets_of(source.plain(), tmp_path) == [[[1, 2], [3, 4]], [[0, 1]]]
    (tmp_path / "sets.txt").write_text("(1,2)\n3,4\n")
    with pytest.raises(nimsweep.InputError, match="line 2"):
        vectors.parse({"file": "sets.txt"}, tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        '"(1,2), (3,4)"\n"(0,1)"\n',
        '"(1,2)","(3,4)"\n,\n"(0,1)",\n',
        "Moves\n(1,2), (3,4)\n(0,1)\n",
        "moves\n1 2; 3 4\n0 1\n",
        ',moves,p_count\n0,"[[1, 2], [3, 4]]",5\n1,"[(0, 1)]",7\n',
        "id;moves\n1;{(1,2), (3,4)}\n2;{(0,1)}\n",
        "id\tmoves\n1\t(1,2), (3,4)\n2\t(0,1)\n",
    ],
)
def test_a_file_as_a_spreadsheet_saves_it(content, tmp_path):
    (tmp_path / "sets.csv").write_text(content)
    assert sets_of({"file": "sets.csv"}, tmp_path) == [[[1, 2], [3, 4]], [[0, 1]]]


def test_a_set_that_spills_into_the_next_column_is_refused(tmp_path):
    (tmp_path / "sets.csv").write_text("id,moves\n1,(1,2),(3,4)\n")
    with pytest.raises(nimsweep.InputError, match="line 2"):
        vectors.parse({"file": "sets.csv"}, tmp_path)


@pytest.mark.parametrize(
    ("keys", "word"),
    [
        ({"sets": ["(0,0), (1,2)"]}, "not a move"),
        ({"sets": ["(1,-2)"]}, "not a move"),
        ({"sets": ["(1,2), (1,2,3)"]}, "differ in length"),
        ({"sets": ["(1,2)", "(1,2,3)"]}, "differ in length"),
        ({"sets": [[1, 2], [3, 4]]}, "sets of numbers"),
        ({"sets": ["(1,2)", ""]}, "empty"),
        ({"sets": "2,5,7"}, "where vectors belong"),
        ({"sets": "(1,2), 3"}, "outside its vectors"),
        ({"sets": ["(1", "2)"]}, "quotes"),
        ({"sets": {"named": "squares"}}, "no vectors"),
        ({"sets": {"size": 2, "max": 4, "symmetric": True}}, "no meaning"),
        ({"sets": {"size": 1, "max": 4000}}, "such vectors"),
        ({"sets": {"family": "a, b", "for": {"a": 1, "b": 2}}}, "not a vector"),
        ({"sets": {"family": "(a, a)", "for": {"a": "0..2"}}}, "zero vector"),
        ({"sets": {"family": "(a - 2, 1)", "for": {"a": "0..2"}}}, "negative"),
        ({"sets": ["(1,2)"], "dimensions": 3}, "2 heaps"),
        ({"sets": ["(1,2,3)"], "board": 10**6}, "positions"),
        ({"sets": ["(1,2)"], "game": "wythoff"}, "no meaning"),
        ({"sets": ["(1,2), (3,4)"], "game": "subtraction", "measure": "period", "board": None}, "numbers belong"),
        ({"sets": [[[1, 2], [3, 4]]], "game": "subtraction", "measure": "period", "board": None}, "numbers belong"),
        ({"sets": ["(1,2,3)"], "measure": "period", "rows": 1, "board": None}, "two heaps"),
    ],
)
def test_bad_input_gets_one_line(keys, word):
    keys = {"game": "vector-subtraction", "board": 3} | keys
    with pytest.raises(nimsweep.InputError, match=word) as caught:
        nimsweep.table(**{key: value for key, value in keys.items() if value is not None})
    assert "\n" not in str(caught.value)
