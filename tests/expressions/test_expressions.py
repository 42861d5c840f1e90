"""Expressions against Python's own numbers."""

import ast
import math
import operator
from itertools import product

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from nimsweep.batch import Batch
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError

SCHEMA = {"a": "int", "b": "int", "moves": "list", "rule": "text"}
NUMBERS = st.one_of(
    st.integers(-5, 5),
    st.integers(1 - 2**63, 2**63 - 1),
    st.sampled_from([2**63 - 1, -(2**63), 2**62, 2**53 + 1, 2**32, 3_037_000_499, 3_037_000_500, -1]),
)
SHAPES = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "//", "%", "<", "<=", "==", "!=", ">", ">=", "and", "or")),
    *("(-{})", "(not {})", "abs({})", "({} ** 3)", "({} if {} else {})", "({} < {} <= {})", "moves[{}]"),
    *(
        "gcd({}, {})",
        "lcm({}, {})",
        "min({}, {}, {})",
        "max({}, *moves)",
        "({} in moves)",
        "({} not in (1, {}))",
        "({} & {})",
        "({} | {})",
        "xor({}, {})",
        "({} << {} % 70)",
        "({} >> {} % 70)",
        "sum(moves[{}:{}])",
        "len(moves[{}::-2])",
        "sum({{1, {}, {}}})",
        "sum(s * {} for s in moves if s > {})",
        "any(s == {} for s in moves[1:])",
        "all({} // (s - 2) for s in moves)",
        "sum(s - t for s in moves for t in range(s, {} % 9, -2))",
    ),
]
LEAVES = st.sampled_from(["a", "b", "0", "1", "2", "7", "len(moves)", "sum(moves)", "gcd(*moves)", "max(moves)"])
TEXTS = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        lambda shape, parts: shape.format(*parts), st.sampled_from(SHAPES), st.tuples(*[inner] * 3)
    ),
    max_leaves=9,
)


def fits(number):
    if not isinstance(number, range) and not -(2**63) <= number < 2**63:
        raise OverflowError
    return number


def total(numbers):
    result = 0
    for number in sorted(numbers) if isinstance(numbers, set) else numbers:
        result = fits(result + number)
    return result


class Checked(ast.NodeTransformer):
    def wrap(self, node):
        return ast.Call(ast.Name("fits", ast.Load()), [self.generic_visit(node)], [])

    visit_BinOp = visit_UnaryOp = visit_Call = wrap


def in_python(text, row):
    tree = ast.fix_missing_locations(Checked().visit(ast.parse(text, mode="eval")))
    try:
        return eval(
            compile(tree, "", "eval"),
            {"gcd": math.gcd, "lcm": math.lcm, "fits": fits, "xor": operator.xor, "sum": total} | row,
        )
    except (ArithmeticError, IndexError):
        return None


def evaluate(text, *rows):
    values, undecided = Expression(text).evaluate(Batch.of(rows, SCHEMA, ("moves",)))
    return [None if null else value for value, null in zip(values.tolist(), undecided)]


@settings(max_examples=700)
@given(
    TEXTS,
    st.lists(st.tuples(NUMBERS, NUMBERS, st.lists(st.integers(1, 9), min_size=1, max_size=3)), max_size=3),
)
def test_the_value_is_pythons_or_an_error(text, data):
    rows = [dict(zip(("a", "b", "moves"), row)) for row in data]
    expected = [in_python(text, row) for row in rows]
    if None in expected:
        with pytest.raises(InputError, match=r"for \{"):
            evaluate(text, *rows)
    else:
        assert evaluate(text, *rows) == expected


@settings(max_examples=300)
@given(
    st.sampled_from(["a+b", "a-b", "a*b", "a//b", "a/b", "a**(b%70)", "lcm(a,b)", "a == a*1.0", "-a"]),
    NUMBERS,
    NUMBERS,
)
@example("a//b", -(2**63), -1)
def test_the_edges_of_64_bits(text, a, b):
    assume(text != "lcm(a,b)" or a != -(2**63))  # a step on the way overflows
    row = {"a": a, "b": b, "moves": [1]}
    if (expected := in_python(text, row)) is None and text != "a == a*1.0" and (text != "a/b" or not b):
        with pytest.raises(InputError):
            evaluate(text, row)
    elif expected is not None:
        assert evaluate(text, row) == [expected]


def test_only_a_branch_that_is_taken_can_fail_or_be_undecided():
    rows = [
        {"a": 0, "b": None, "moves": [1]},
        {"a": 2, "b": None, "moves": [1]},
        {"a": 2, "b": 6, "moves": [1]},
    ]
    assert evaluate("a == 0 or b // a == 3", *rows) == [True, None, True]
    assert evaluate("1 // b", *rows) == [None, None, 0]
    assert evaluate("a > 0 < b", *rows) == [False, None, True]


@pytest.mark.parametrize(
    "text", ["a - b", "-a * 3 // b % 7", "a / b", "abs(b - a) ** 2", "a > b > 2.5", "a if b else 0"]
)
def test_counts_have_any_size(text):
    row = {"a": 10**40 + 1, "b": 10**40}
    assert Expression(text).evaluate(Batch.of([row], {"a": "count", "b": "count"}))[0].tolist() == [eval(text, row)]
    for wrong in ("a // (a - a)", "a ** a", "gcd(a, 2)"):
        with pytest.raises(InputError, match="overflows"):
            Expression(wrong).evaluate(Batch.of([row], {"a": "count"}))


@pytest.mark.parametrize("name", ["log", "log2", "sqrt", "floor", "ceil"])
def test_real_functions_are_pythons(name):
    rows = [{"a": a, "b": b} for a in (1, 2, 8, 1000, 2**53 + 1, 2**62) for b in (1, 3, 7)]
    for argument in ("a", "a / b"):
        text = f"{name}({argument})"
        assert evaluate(text, *rows) == [eval(text, vars(math) | row) for row in rows]
    huge = Batch.of([{"a": 10**300 + 1}], {"a": "count"})
    assert Expression(f"{name}(a)").evaluate(huge)[0].tolist() == [eval(f"{name}(10**300 + 1)", vars(math))]


@pytest.mark.parametrize(
    "text",
    ["log(a - 1)", "sqrt(-a)", "log(2, a)", "floor(a * 1e19)", "a << -1", "moves[::a - 1][0]", "sum(range(10**9 * a))"],
)
def test_a_function_that_fails_names_the_set(text):
    with pytest.raises(InputError, match=r"for \{3\}"):
        evaluate(text, {"a": 1, "moves": [3]})


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a ** 1.5", "a ** 1.5"), ("1.01 ** a", "1.01 ** a"), ("a ** 0.5", "sqrt(a)"), ("a ** -1", "1 / a")],
)
def test_a_real_power_is_pythons_or_is_rounded_correctly(text, expected):
    rows = [{"a": a} for a in range(1, 5000)]
    assert evaluate(text, *rows) == [eval(expected, {"sqrt": math.sqrt} | row) for row in rows]


def test_slices_are_pythons():
    rows = [{"moves": list(range(1, size + 1))} for size in (1, 2, 5)]
    for start, stop, step in product(["", -9, -2, 0, 1, 9], ["", -9, -1, 0, 3], ["", 2, -1, -3]):
        text = f"moves[{start}:{stop}:{step}]"
        assert evaluate(text, *rows) == [eval(text, row) for row in rows]


def test_a_written_set_has_no_order():
    rows = [{"a": 2, "moves": moves} for moves in ([2, 5], [2], [2, 5, 7])]
    for text in ("moves == {5, 2}", "{5, a, 2} == moves", "not moves != {5, 2}"):
        assert evaluate(text, *rows) == [True, False, False]
    assert evaluate("moves == [5, 2]", *rows) == [False] * 3


@pytest.mark.parametrize("text", ["max(a, 0.5)", "min(-a, 0.5)", "a or 0.5", "0.5 and a", "a if a else 0.5"])
def test_no_whole_number_is_rounded_beside_a_fraction(text):
    assert evaluate(text, {"a": 2**60}) == [eval(text, {"a": 2**60})]
    with pytest.raises(InputError, match="would round"):
        evaluate(text, {"a": 2**53 + 1})
    assert evaluate("not (a or 0.5)", {"a": 2**53 + 1}) == [False]


def test_generators_see_their_own_names_and_lists_of_lists():
    symmetric = Expression("all(max_move - s in moves for s in moves[:-1])")
    assert symmetric.names == {"max_move", "moves"}
    assert evaluate("sum(a for a in moves) + a", {"a": 10, "moves": [1, 2]}) == [13]
    wins = Batch.of([{"w": [[0, 2], [1, 2]]}, {"w": []}, {"w": [[1, 3]]}], {"w": "lists"})
    assert Expression("any(coins[0] == 0 for coins in w)").evaluate(wins)[0].tolist() == [True, False, False]


def test_text_and_lists():
    row = {"a": 2, "moves": [2, 5], "rule": "sink"}
    assert evaluate("'x' if rule in ('sink', 'wall') and moves == [a, 5] else 'y'", row) == ["x"]
    assert evaluate("moves != [2] and moves[-1] == 5 and lcm(moves) == 10 and a**-1 == 0.5", row) == [True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2a + 1", r"write '2\*a \+ 1'"),
        ("a^2", r"`a \*\* b` for a power, or `xor\(a, b\)`"),
        ("nim_sum(moves)", "it is called `xor`$"),
        ("log10(a)", "the functions are"),
        ("a + b mod 7", r"`\(a - b\) % m == 0` for a congruence$"),
        ("1/2a", "is not an expression$"),
        ("a => b", "is not an expression$"),
        ("a > 1 & b == 2", "between two comparisons"),
        ("a / 2 & 1", "a fraction"),
        ("sum(s for s, t in moves)", "one name"),
        ("sum(s for s in moves) + s", "unknown name 's'"),
        ("a = 1 && b", "write 'a == 1 and b'"),
        ("__import__('os')", "unknown function"),
        ("a.real", "syntax"),
        ("[x for x in moves]", "makes a list"),
        ("moves in [{2, 5}, {1}]", "looks for a list"),
        ("size xor 3", "xor"),
        ("move", "did you mean 'moves'"),
        ("rule + 1", "text"),
        ("moves * 2", "a list"),
        ("gcd(a / 2, 4)", "fraction"),
        ("1 if a else 'x'", "both branches"),
        ("9" * 30, "64 bits"),
        ("a+" * 1500 + "1", "longer than"),
        ("-" * 99 + "a", "deep"),
    ],
)
def test_mistakes_are_found_without_data(text, message):
    with pytest.raises(InputError, match=message):
        Expression(text).kind(SCHEMA)


@pytest.mark.parametrize("name", ["min_move", "n_count", "sink_period", "count", "period2", "preperiod"])
def test_the_name_of_another_quantity_is_not_taken_for_a_slip(name):
    with pytest.raises(InputError, match="choose from") as error:
        Expression(name).kind(dict.fromkeys(["period", "max_move", "p_count"], "int"))
    assert ("compare: {sink" in str(error.value)) == (name == "sink_period")
