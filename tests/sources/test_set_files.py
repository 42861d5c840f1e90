"""Files of sets, as people save them."""

import json
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import nimsweep
from nimsweep import InputError, Results
from nimsweep.inputs.numbers import words_in
from nimsweep.inputs.set_tables import SetTable
from nimsweep.sources import forms, set_files
from support import computed, results_of, subtraction

SETS = [[2, 5, 7], [1, 3], [4, 6, 11, 14]]
PLAIN = "2,5,7\n1,3\n4,6,11,14\n"


def read(tmp_path, content, **keys):
    (tmp_path / "sets.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    source = forms.parse({"file": "sets.csv", **keys}, folder=tmp_path)
    return source.take(source.spans()[0])["moves"].tolist()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        *(PLAIN.replace(",", separator) for separator in (";", "\t", " ", ", ", " | ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n,,,\n", "  # a note, 9\n")),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        "Jeux étudiés\n".encode("cp1252") + PLAIN.encode(),
        "# 3 sets\nSets from the 2026 survey\n\n" + PLAIN,
        "sep=;\n2,0;5,0;7,0\n1,0;3,0\n4;6;11;14",
        "a,b,c,d\n2.0,5.0,7.0,\n1.0,3.0,,\n4.0,6.0,11.0,14.0",
        "My sets,,\nExported,2026\n\nid,moves,,\n1,2,5,7\n2,1,3\n3,4,6,11,14",
        ",m1,m2,m3,m4\n0,2,5,7\n1,1,3\n2,4,6,11,14",
        "set,move 1,move 2,move 3,move 4,period\n1,2,5,7,,22\n2,1,3,,,2\n3,4,6,11,14,34",
        'first,7,5,2\nsecond #2,1,3\n"third, long",4,6,11,14',
        *("".join(f"{start}{line}\n" for line in PLAIN.split()) for start in ("- ", "• ", "a) ", "A. ")),
        "A = {2,5,7}\nS_1={1,3}\nC: [4, 6, 11, 14]",
        "{2,5,7},22\n{1,3},2\n{4,6,11,14}: period 34",
        "Set,First move,Second move,Third move,4th move\n1,2,5,7\n2,1,3\n3,4,6,11,14",
        '"2" "5" "7"\n"1" "3"\n"4" "6" "11" "14"',
        "2. 5. 7.\n1. 3.\n4. 6. 11. 14.",
        "#,a,b,c,d\n10,2,5,7\n20,1,3\n30,4,6,11,14",
        "# a b c d period\n2 5 7 NA 22\n1 3 NA NA 2\n4 6 11 14 34",
        "# a b\n" + PLAIN,
        "d,c,b,a\n,7,5,2\n,,3,1\n14,11,6,4",
        "id,a,b,c,d\n9,2,5,7\n5,1,3\n8,4,6,11,14",
        "R&amp;D\tone,2,5,7\nB,1,3\nC,4,6,11,14",
        "{2, 5, 7}\n[1,3]\n(4 6 11 14)",
        "1: {2, 5, 7} has period 22\n2: {1, 3}\n3: {4, 6, 11, 14}",
        'name,Set,note\nA,"{2, 5, 7}","two\nlines"\nB,{1, 3},\nC,4 6 11 14,x',
        'moves\n"2,5,7"\n"1,3"\n"4,6,11,14"',
        "moves\n2 5 7\nmoves\n1 3\n4,6,11,14",
        "1. 2 5 7\n2. 1 3\n3. 4 6 11 14",
        "My sets\n1) 2, 5, 7\n2) 1, 3\n3) 4, 6, 11, 14",
        "no. a b c d\n(1) 2 5 7\n(2) 1 3\n(3) 4 6 11 14",
        '"V1" "V2" "V3" "V4"\n"1" 2 5 7 NA\n"5" 1 3 NA NA\n"9" 4 6 11 14',
        "V1 V2 V3 V4\n1 2 5 7 NA\n2 1 3 NA NA\n3 4 6 11 14",
        '"","V1","V2","V3","V4"\n"1",2,5,7,NA\n"2",1,3,NA,NA\n"3",4,6,11,14',
        '"period" "moves"\n"1" 22 "2 5 7"\n"2" 2 "1 3"\n"3" 34 "4 6 11 14"',
        ",0,1,2,3\n0,2,5,7.0,\n1,1,3,,\n2,4,6,11.0,14.0",
        ',moves\n0,"[2, 5, 7]"\n1,"[1, 3]"\n2,"[4, 6, 11, 14]"',
        "| game | period |\n|---|--:|\n| {2, 5, 7} | 22 |\n| {1, 3} | 2 |\n| {4, 6, 11, 14} | 34 |",
        "Three nice sets\n2 5 7\n1 3\n4 6 11 14",
        "[[2, 5, 7], [1, 3], [4, 6, 11, 14]]",
        "# from Python\nsets = [\n    (2, 5, 7),\n    (1, 3, 3,),  # two\n    frozenset({4, 6, 11, 14}),\n]\n",
        "[{2, 5, 7}, {1, 3}, {11, 4, 14, 6}]",
        "[ [ 2, 5, 7 ], [ 1, 3 .. 3 ], \n  [ 4, 6, 1\\\n1, 14 ] ];",
        "Out[3]= {{2, 5, 7}, {1, 3},\n {4, 6, 11, 14}}",
        "Sets—all of them at the caf".encode() + b"\xe9\n2,\xc2\xa05,7\n1,3\n4,6,11,14",
        "label\tmoves\nA\t2,5,7\nB\t1,3\nC\t4, 6, 11, 14",
    ],
)
def test_forms(tmp_path, content):
    assert read(tmp_path, content) == SETS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2,5,7\n1,x,3", ":2: 'x' is not"),
        ("x,5,7\n1,3", ":1: 'x' is not"),
        ("2,5,7\nmore sets\n1,3", ":2:"),
        ("2,5\n\n0,3", ":3: 0 is not a move"),
        ("2,-5", ":1: -5 is not a move"),
        ("2,5.5", ":1: 5.5 is not a whole"),
        ("2,#N/A,7", ":1: '#N/A'"),
        ("2;5\n2,5;7", ":2: '2,5' could be"),
        ("2;5\n2,5", ":2: '2,5' could be"),
        ('2,"1,000"', ":1: '1,000' could be"),
        ("2;1.000", ":1: '1.000' could be"),
        ("1,2,5\n2,3,9\n3,4,7", ":1: the first column could be row numbers"),
        ("a,b,score\n2,5,90", ":1: is the column 'score'"),
        ("moves,period\n2,5,7,22", ":2: there are more cells"),
        ("A,2,5\nB,1,3\nTotal,3,8", ":3: 'Total'"),
        ("name,moves\nA,\nB,2", ":2: the set is empty"),
        ("{2, 5} {3, 4}", ":1:"),
        ('"2,5\n3', ":1: a quotation"),
        ("moves,all_but\n2 5,true", ":2: this row lists excluded"),
        ("a,b,c,p,q\n2,4,7,3,8", ":1: is the column 'p' part of the sets? Say which are in `columns:`"),
        ("id\n4\n9", ":1: is the column 'id'"),
        ("id,moves\n", "has no sets"),
        ("id,moves\n1,\n", ":2: the set is empty"),
        ("a,b\n2,\n3,x5", ":3: 'x5' is not"),
        ("?5\n7", ":1: '?5' is not"),
        ("s1,s2,t1\n2,4,7", ":1: is the column 't1'"),
        ("moves,m1,m2\n2,5,7", ":1: is the column 'moves'"),
        ("low score high\n2 90 5", ":1: is the column 'low'"),
        ("a,b\n2,5,7\n1,3,4", ":2: there are more cells"),
        ("{2, 5, 7x}\n{1, 3}", ":1: '7x' is not"),
        ("{x, 5, 7}\n{1, 3}", ":1: 'x' is not"),
        ("7x\n5", ":1: '7x' is not"),
        ("foo 2,5,7\nbar 6,3,4", ":1: the number in 'foo 2' could be a move"),
        ("Set 1 2 5\nSet 2 6 3\nSet 3 4 9", ":1: the first column could be row numbers"),
        ("set,low,high\n1,2,5\n2,3,4", ":1: is the column"),
        ("move,move\n2,5\n1,3", ":1: is the column"),
        ("a b c period\n2 5 7 22\n1 3 2", ":3: a cell is missing"),
        ("a {2,5} 7\nb {1,3} {4,6}", ":2: expected one set in brackets"),
        ("all but {2,3}", ":1: this row lists excluded"),
        ("1. 2 5 7\n1 3 4", ":1:"),
        ("A: 2,5,7\nB: 1,3,4", ":1: the number in 'A: 2' could be a move"),
        ("A,2,5\n" * 1000 + "1,3,4", ":1001: the first cell should be a label"),
        ('moves,note\n2 5,"a\n1 3,b"\n4 6,c', ":2: a quotation"),
        ("[[2, 5],\n [1 3]]", ":2: this is not a list of lists"),
        ("[[2, 5], [1, 3]]\n[[4]]", ":2: this is not a list of lists"),
        ("[[2, 5], [1.5]]", "set 2: 1.5 is not a whole"),
        ("[[2, 5], [[1]]]", "set 2:"),
        (b"2,5\n1,3\xff4", ":2: there is a byte that is not UTF-8"),
        ("# nothing\n", "has no sets"),
        (b"PK\x03\x04", "workbook"),
        (b"PAR1 cut", "not a readable Parquet"),
    ],
)
def test_what_is_wrong_or_ambiguous_names_its_line(tmp_path, content, message):
    with pytest.raises(InputError) as error:
        read(tmp_path, content)
    assert message in str(error.value)


def test_columns_can_be_named(tmp_path):
    assert read(tmp_path, "low,score,high\n2,90,5", columns=["low", "high"]) == [[2, 5]]
    assert read(tmp_path, "größe,n,höhe\n2,90,5".encode("cp1252"), columns=["größe", "höhe"]) == [[2, 5]]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("2\n5\n7", "3 sets, one a line. The first is {2}."),
        (
            "As of 2026\nid,A,B\n1,5,2",
            "1 set, from the columns A and B, with line 1 taken for a title. The first is {2, 5}.",
        ),
    ],
)
def test_it_is_said_how_a_file_was_read(tmp_path, caplog, content, said):
    (path := tmp_path / "sets.txt").write_text(content)
    nimsweep.table(**subtraction({"all_but": {"file": str(path)}}))
    nimsweep.forecast({"sweeps": {name: subtraction({"file": str(path)}) for name in "ab"}}, tmp_path / "out")
    assert caplog.messages == [f"Read {path}: {said}"] * 2


@given(
    st.lists(st.text("00123 ,.{}", min_size=1, max_size=9), min_size=1, max_size=5), st.sampled_from(["moves", "fixed"])
)
@settings(max_examples=300)
def test_lines_that_are_read_by_their_shape_give_what_they_give_singly(typed, role):
    source, lines = forms.parse([[1]], role), [f"id;{role}", "0;1", *(f"{i};{text}" for i, text in enumerate(typed))]
    table = SetTable(lines, role, ())
    try:
        expected = [list(source.read(words_in(table.set_on(line)))) for line in lines[1:]]
    except InputError:
        with pytest.raises(InputError):
            set_files._from_table(lines, source, ())
    else:
        assert set_files._from_table(lines, source, ()).sets.tolist() == expected


def cells(moves, width=0, empty=""):
    return [*map(str, moves), *[empty] * (width - len(moves))]


def table(header, row):
    return lambda sets: "\n".join([*header, *(row(number, moves) for number, moves in enumerate(sets, 1))]) + "\n"


LAYOUTS = {
    "braces": table([], lambda _, moves: str(set(moves))),
    "commas": table(["moves"], lambda _, moves: ",".join(cells(moves))),
    "semicolons": table(["Some sets", "", "a;b;c;d"], lambda _, moves: ";".join(cells(moves, 4))),
    "tabs": table(["id\tmoves\tperiod"], lambda i, moves: f"{i}\t{' '.join(cells(moves))}\t22"),
    "quoted": table(["name,set"], lambda i, moves: f'game {i},"{moves}"'),
    "labelled": table([], lambda i, moves: ",".join([f"game {i}", *cells(moves)])),
    "numbered": table([], lambda i, moves: " ".join([f"{i}.", *cells(moves)])),
    "R": table(['"V1" "V2" "V3" "V4"'], lambda i, moves: " ".join([f'"{i}"', *cells(moves, 4, "NA")])),
    "pandas": table([",0,1,2,3"], lambda i, moves: ",".join([str(i - 1), *cells([m / 1 for m in moves], 4)])),
    "JSON": lambda sets: json.dumps(sets, indent=1),
    "Python": lambda sets: f"sets = {list(map(tuple, sets))}",
    "GAP": lambda sets: str(sets).replace("[", "[ ").replace("]", " ]") + ";",
    "Mathematica": lambda sets: str(sets).replace("[", "{").replace("]", "}"),
}
SOME_SETS = st.lists(st.lists(st.integers(1, 5000), min_size=1, max_size=4, unique=True), min_size=2, max_size=6)


@pytest.mark.parametrize("layout", LAYOUTS)
@given(sets=SOME_SETS, encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), end=st.sampled_from(["\n", "\r\n"]))
@settings(max_examples=30)
def test_sets_are_read_back_from_every_layout(tmp_path_factory, layout, sets, encoding, end):
    content = LAYOUTS[layout](sets).replace("\n", end).encode(encoding)
    assert read(tmp_path_factory.mktemp("sets"), content) == list(map(sorted, sets))


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
@given(sets=SOME_SETS, junk=st.sampled_from([b"x", b"?", b"\xff", b'"', b"{", b"]", b"/", b"\0"]), data=st.data())
@settings(max_examples=60)
def test_a_damaged_file_is_read_right_or_refused(tmp_path_factory, layout, sets, junk, data):
    content = LAYOUTS[layout](sets).encode()
    place = data.draw(st.integers(0, len(content)))
    assume(layout != "labelled" or len(sets[0]) > 1)  # a first line with no number left in it is a title
    with suppress(InputError):
        found = read(tmp_path_factory.mktemp("sets"), content[:place] + junk + content[place:])
        assert found == list(map(sorted, sets))


@pytest.mark.slow
def test_nimsweeps_own_tables(tmp_path):
    keys = subtraction({"family": "a, 2*a + 1, 7", "for": {"a": "1..4"}}, terms=5)
    values = {"game": "welter", "measure": "value", "positions": {"size": 3, "max": 5}, "default_figures": False}
    results_of({"s": keys | {"default_figures": False}, "v": values}, tmp_path)
    assert computed(values | {"positions": {"file": str(tmp_path / "tables/v.csv")}}) == computed(values)
    for kind in ("csv", "parquet"):
        assert read(tmp_path, (tmp_path / f"tables/s.{kind}").read_bytes()) == [row["moves"] for row in computed(keys)]
    pl.DataFrame({"moves": [[5, 2, 2], [0]]}).write_parquet(tmp_path / "other")
    with pytest.raises(InputError, match="row 2: 0 is not a move"):
        read(tmp_path, (tmp_path / "other").read_bytes())


@pytest.mark.slow
def test_results_hold_their_sets(tmp_path):
    (tmp_path / "p.txt").write_text("position\n0 2\n1 4")
    keys = {"game": "welter", "measure": "value", "positions": {"file": str(tmp_path / "p.txt")}}
    assert results_of({"s": keys}, tmp_path / "a").table("s")["value"].to_list() == [1, 4]
    (tmp_path / "p.txt").write_text("1 4")
    assert results_of({"s": keys}, tmp_path / "a").table("s")["value"].to_list() == [4]
    (tmp_path / "p.txt").unlink()
    nimsweep.run(tmp_path / "a" / "study.yaml", tmp_path / "b")
    assert Results(tmp_path / "b").table("s")["value"].to_list() == [4] and len(list(tmp_path.glob("a/inputs/*"))) == 1
