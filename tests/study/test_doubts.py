"""A study that has probably been misread runs as written, with a warning."""

import pytest

import nimsweep
from nimsweep.inputs import shipped
from nimsweep.study import doubts
from nimsweep.study.model import Study
from nimsweep.study.parsing import parse_sweep
from support import COUNTS, subtraction, write_study

PAIRS = {"size": 2, "max": 6}


def warnings(keys):
    return doubts.input_notes(parse_sweep("s", keys))


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("max_move | period", "period % max_move == 0"),
        ("size + 1 | period - 1", "(period - 1) % (size + 1) == 0"),
        ("proved and not (2 | period)", "period % 2 == 0"),
        ("all(m | period for m in moves)", "period % m == 0"),
        ("any([size > 2, 3 | period])", "period % 3 == 0"),
        ("len([m for m in moves if m | period]) > 0", "period % m == 0"),
        ("(size > 1) & (3 | period)", "period % 3 == 0"),
        ("3 | period if size > 1 else true", "period % 3 == 0"),
        ("period % max_move", "period % max_move == 0"),
        ("period == 2 or 3", "`3` is a number"),
        ("not period", "`period` is a number"),
        ("p_density", "is a number"),
        ("size > 1 and (play == 'normal' or 'misere')", "is text"),
        ("play != 'misère'", "'misere'"),
    ],
)
def test_a_doubtful_condition_is_named_with_its_cure(claim, advice):
    (line,) = warnings(subtraction(PAIRS, checks={"c": claim}))
    assert "WARNING in checks.c" in line and advice in line


@pytest.mark.parametrize(
    "claim",
    [
        *("proved", "true", "not period % 3", "period & 1", "period & 1 << size", "(size > 1) | (period > 2)"),
        *("(size | period) > 2", "1 if proved else 0", "(saltus or 1) > 0", "not moves[2:]", "play == 'misere'"),
    ],
)
def test_an_honest_idiom_is_left_alone(claim):
    assert not warnings(subtraction(PAIRS, checks={"c": claim}))


def test_every_place_of_a_condition_is_looked_at():
    where = {"where": "2 | size"}
    keys = subtraction(
        {"all_but": PAIRS | where},
        let={"a": "1 if 2 | size else 0", "bits": "2 | size"},
        checks={"c": {"given": "2 | size", "claim": "proved"}},
        keep=where,
        groups={"g": {"by": ["max_move"], "max": ["size"], **where}},
        fit={"of": "count", "from": "g", "where": "2 | count"},
        figures={"f": {"x": "size", "y": "period", **where}},
        tables={"t": {"columns": "count", "from": "g", "where": "2 | max_size"}},
    )
    places = [doubt.place[0] for doubt in doubts.of_the_keys(parse_sweep("s", keys))]
    assert places == ["sets", "let", "checks", "keep", "groups", "fit", "figures", "tables"]


def test_a_code_is_compared_as_the_tables_write_it():
    keys = {"game": "octal", "codes": {"digits": 2, "where": "code in ('0.07', '.77')"}}
    of_source, of_let = warnings(keys | {"let": {"a": "'0.1370' != standard_form"}})
    assert "write '0.77'" in of_source and "write '0.137'" in of_let


@pytest.mark.parametrize("name", shipped.studies())
def test_shipped_studies_raise_no_doubt(name):
    assert not [doubt for sweep in Study.load(name).sweeps.values() for doubt in doubts.of_the_keys(sweep)]


@pytest.mark.slow
def test_warnings_reach_the_run_and_the_report_and_follow_the_study(tmp_path, cli, caplog):
    nothing = {"where": "squares > 99"}
    keys = COUNTS | {"default_figures": False, "checks": {"d": "coins | squares"}, "groups": {"g": nothing}}
    keys |= {"tables": {"t": {"columns": "squares", **nothing}, "fine": {"columns": "squares", "where": "squares > 8"}}}
    empty = {"game": "welter", "measure": "value", "positions": {"size": 2, "max": 3, "where": "size > 2"}}
    study = write_study(tmp_path / "s.yaml", {"s": keys, "empty": empty})
    first, again = cli("run", study, "--out", "out"), cli("run", study, "--out", "out")
    report = (tmp_path / "out/report.html").read_text()
    assert "squares % coins" in caplog.text and "Nothing to do" in again
    for text in (first, again, report):
        assert all(f"WARNING in {at}" in text for at in ("checks.d", "groups.g", "tables.t", "positions.where"))
        assert "tables.fine" not in text
    assert "squares % coins" in report.partition("The check d holds")[2].partition("</li>")[0]

    keys["checks"] = {"d": {"given": "squares > 99", "claim": "squares % coins == 0"}}
    mended = cli("run", write_study(study, {"s": keys}), "--out", "out")
    assert "bitwise" not in mended and "WARNING in checks.d.given" in mended and "WARNING in tables.t" in mended
    assert nimsweep.verify(tmp_path / "out", cores=1).ok


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        (subtraction(PAIRS | {"where": "size > 2"}), "sets.where"),
        (subtraction(PAIRS, keep={"where": "period > 99"}), "keep.where"),
        (subtraction(PAIRS, keep={"top": 1, "by": "period", "where": "period > 99"}), "keep.where"),
        (subtraction(PAIRS, checks={"c": {"given": "period > 99", "claim": "proved"}}), "checks.c.given"),
    ],
)
def test_a_frame_warns_of_a_filter_that_no_row_meets(keys, place, caplog):
    nimsweep.table(**keys)
    (record,) = (record for record in caplog.records if record.levelname == "WARNING")
    assert f"WARNING in {place}" in record.message
