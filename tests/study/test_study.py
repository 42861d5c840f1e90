"""Study files: what they may say, and one line for what they may not."""

import pytest
import yaml

from nimsweep.inputs import shipped
from nimsweep.study.model import Study
from nimsweep.study.parsing import parse_sweep
from support import slow

HEAD = "sweeps:\n  s:\n    game: subtraction\n"
SETS = HEAD + "    sets: {size: 3, max: 9}\n"


def load(tmp_path, text):
    (tmp_path / "study.yaml").write_text(text)
    return Study.load(tmp_path / "study.yaml")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (HEAD + "    sets: [[1, 2], [0, 3]]", ["s.yaml:4: sweeps.s.sets[2]", "0 is not a move"]),
        (HEAD + "    sets: [[-1]]", ["-1 is not a move"]),
        (HEAD + "    sets: [[2.5]]", ["2.5 is not a whole number"]),
        (HEAD + "    sets: [[]]", ["empty"]),
        (HEAD + "    sets: []", ["no sets"]),
        (HEAD + "    sets: [2, 5, 7]", ["[[2, 5, 7]]"]),
        (HEAD + "    sets: {size: 3, mx: 9}", ["sets.mx", "did you mean 'max'"]),
        (HEAD + "    sets: {size: 3}", ["`max`"]),
        (HEAD + "    sets: {size: 5, max: 3}", ["no such set"]),
        (HEAD + "    sets: {size: 8..2, max: 9}", ["smaller number first"]),
        (HEAD + "    sets: {size: 3, max: no}", ["'no' is not a whole number"]),
        (HEAD + "    sets: {max: 1,000}", ["quote"]),
        (HEAD + "    sets: {random: 99, size: 1, max: 9}", ["only 9"]),
        (HEAD + "    sets: {family: 'a, 2a', for: {a: 1..3}}", ["2*a"]),
        (HEAD + "    sets: {family: '9 - a', for: {a: 1..9}}", ["s.yaml:2", "at a 9"]),
        (HEAD + "    sets: {family: period, for: {period: 1..9}}", ["already a column"]),
        (HEAD, ["sweeps.s.sets", "missing"]),
        (SETS + "    rul: sink", ["s.yaml:5", "did you mean 'rule'"]),
        (SETS + "    rule: sank", ["did you mean 'sink'"]),
        (SETS + "    rule:", ["no value"]),
        (SETS + "    let: {size: 1}", ["already a column"]),
        (SETS + "    let: {d: 'moves[3]'}", ["let.d", "out of range for {1, 2, 3}"]),
        (SETS + "    checks: {c: perod > 1}", ["checks.c", "did you mean 'period'"]),
        (SETS + "    values: outcome\n    checks: {c: period > 1}", ["values: outcome"]),
        (SETS + "    values: outcome\n    let: {r: period / 2}", ["let.r", "values: outcome"]),
        (SETS + "    let: {sequence: 1}", ["already a column"]),
        (SETS + "    keep: {top: 3}", ["by: period"]),
        (SETS + "    keep: {top: 3, by: moves}", ["a list"]),
        (SETS + "    figures: {f: {x: size}}", ["needs `y`"]),
        (SETS + "    fit: period", ["one parameter"]),
        (SETS + "    sets: [[1]]", ["s.yaml:5", "also on line 4"]),
        (SETS + "\trule: sink", ["s.yaml:5", "tab"]),
        (SETS + "    let: {a: moves[0]}", ["s.yaml:5", "quote"]),
        (SETS + "  S: {game: subtraction, sets: [[1]]}", ["rename"]),
        ("sweeps:\n  s: {game: chess}", ["unknown game"]),
        ("sweeps:\n  s: {sets: [[1]]}", ["`game` is missing"]),
        ("sweeps: {}", ["no sweeps"]),
        ("sweeps:", ["no sweeps"]),
        ("", ["no sweeps"]),
        ("sweep: {}", ["did you mean 'sweeps'"]),
        ("- 1", ["sweeps"]),
    ],
)
def test_bad_studies(refused, tmp_path, text, parts):
    (tmp_path / "s.yaml").write_text(text)
    line = refused("run", "s.yaml")
    assert all(part in line for part in parts), line


def test_a_missing_study(refused):
    assert "no study file" in refused("run", "nothing.yaml")
    assert "did you mean 'default'" in refused("run", "defalt")


@pytest.mark.parametrize("sets", ["2,5,7", "{7, 2, 5}", "[{2, 5, 7}]", "['2 5 7']", "[[2.0, 5, 07]]"])
def test_ways_to_write_one_set(tmp_path, sets):
    assert load(tmp_path, f"{HEAD}    sets: {sets}").plain()["sweeps"]["s"]["sets"] == {"list": [[2, 5, 7]]}


def test_yaml_makes_no_guesses(tmp_path):
    text = "sweeps:\n  no: &a {game: subtraction, sets: {max: 010, symmetric: no}, max_heaps: 1e6}\n"
    sweeps = load(tmp_path, text + "  1.10: {<<: *a, max_heaps: 1_000}").plain()["sweeps"]
    assert sweeps["no"]["sets"] == sweeps["1.10"]["sets"] == {"max": 10, "symmetric": False}
    assert (sweeps["no"]["max_heaps"], sweeps["1.10"]["max_heaps"]) == (10**6, 1000)


@pytest.mark.parametrize("name", shipped.studies())
def test_a_resolved_study_reads_back_the_same(tmp_path, name):
    plain = Study.load(name).plain()
    (tmp_path / "inputs").mkdir()
    for copy, content in Study.load(name).files().items():
        (tmp_path / copy).write_bytes(content)
    assert load(tmp_path, yaml.safe_dump(plain, sort_keys=False)).plain() == plain


LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{f'*a{i - 1}, ' * 9}]\n" for i in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        slow(LAUGHS, "aliases"),
        ("a: &a [*a]", "contains itself"),
        ("a: " + "[" * 9999, "dep"),
        ("a: " + "[" * 99, "deep"),
        (HEAD + "    sets: [[1e8]]", "limit of 10,000,000"),
        (HEAD + "    sets: [[1..1e15]]", "more than 1,000,000"),
        (HEAD + "    sets: [[1e9999]]", "digits"),
        (HEAD + "    sets: {max: 1e7}", "2^62"),
        (HEAD + "    sets: {max: 1e7, symmetric: true}", "2^62"),
        (HEAD + "    sets: {random: 9, max: 1e7}", "at most"),
        (HEAD + "    sets: {family: a, for: {a: 1..1e12, b: 1..1e12}}", "grid"),
        (HEAD + "    sets: {max: 60}\n    keep: {top: 1, by: period}", "shards"),
        (SETS + "    let: {x: " + "1+" * 2000 + "1}", "longer than"),
    ],
    ids=lambda value: value[-20:],
)
def test_limits(refused, tmp_path, text, cause):
    (tmp_path / "s.yaml").write_text(text)
    assert cause in refused("run", "s.yaml")


def test_too_many_shards(refused):
    assert "--shard-seconds" in refused("run", "cubic", "--shard-seconds", "1e-9")


def test_a_measure_lists_its_keys_while_another_thread_fills_its_caches():
    measure = parse_sweep("s", {"game": "subtraction", "sets": [[1]]}).measure
    keys = iter(measure)
    first = next(keys)
    assert measure.records and {first[0], *dict(keys)} == set(type(measure).model_fields)
