"""The first rows that meet a condition."""

import json
import os
import signal
import subprocess

import polars as pl
import psutil
import pytest

import nimsweep
from nimsweep.api import find as finding
from nimsweep.api import in_process
from nimsweep.cli.main import main
from nimsweep.pipeline import search
from nimsweep.pipeline.plan import workload
from support import COUNTS, NIMSWEEP, TRIPLES, gone, slow, subtraction, wait_for

ONE_PAIR_A_ROW = {"family": "a, a + 1", "for": {"a": "1..40"}}
VECTOR_SAMPLES = {"random": 8, "size": "k", "max": 3, "for": {"k": "2..3"}}


@pytest.fixture(params=[(1, "usual"), (3, "tiny"), slow((1, "long"))], ids="{0[0]} cores, {0[1]} batches".format)
def cores(request, monkeypatch):
    count, batches = request.param
    if batches == "long":
        first_stretch = search._first_stretch
        monkeypatch.setattr(search, "_first_stretch", lambda sweep, ranks, _: first_stretch(sweep, ranks, len(ranks)))
    if batches == "tiny":
        monkeypatch.setattr(workload, "BATCH_NUMBERS", 100)
        monkeypatch.setattr(search, "_FIRST_RANKS", 11)
        monkeypatch.setattr(finding, "_THREAD_TASK_SECONDS", 0)
    return count


@pytest.mark.parametrize(
    ("keys", "condition"),
    [
        (subtraction({"size": 3, "max_move": [7, 9, 12]}, terms="period"), "preperiod > 0"),
        (
            subtraction({"max": 8, "where": "size == 3"}, compare={"sink": {"rule": "sink"}}),
            "sink_preperiod > preperiod",
        ),
        (subtraction({"max": 5}, measure="density", heaps=1000, let={"odd": "p_count % 2 == 1"}), "odd"),
        ({"game": "octal", "codes": {"digits": 2}, "max_heaps": 300}, "period > 3"),
        (COUNTS | {"coins": "2..4"}, "p_count > 3"),
        (TRIPLES, "len(winning_moves) == 3"),
        ({"game": "wythoff", "measure": "value", "board": 9}, "value == 3"),
        ({"game": "vector-subtraction", "sets": VECTOR_SAMPLES, "board": [4, 6]}, "p_density > 0.5"),
    ],
)
def test_they_are_the_first_of_the_table(keys, condition, cores):
    table = nimsweep.table(**keys | {"let": keys.get("let", {}) | {"met": condition}}).filter("met").drop("met")
    assert len(table) > 5
    for count in (1, 5, 1000):
        found = nimsweep.find(condition, count, cores=cores, **keys)
        assert found.equals(table.head(count)) and found.schema == table.schema


def test_the_search_stops_long_before_the_end():
    found = nimsweep.find("preperiod > 10 * period and max_value == 4", sets={"max": 60})
    assert found.select("moves", "preperiod", "period").rows() == [([2, 5, 7, 13], 33, 3)]


def test_each_set_is_tried_in_every_variant_before_the_next(cores):
    keys = subtraction({"max": 7}, rule="sink, wall", play="normal, misere")
    table = nimsweep.table(**keys).with_columns(rank=pl.int_range(pl.len()) % 127)
    expected = table.filter(pl.col("preperiod") > 3).sort("rank", maintain_order=True).drop("rank")
    assert nimsweep.find("preperiod > 3", 70, cores=cores, **keys).equals(expected.head(70))


@pytest.mark.parametrize(
    ("condition", "keys"),
    [
        ("a % 9 == 0 or 1 // (a - 20) > 5", {}),
        ("a % 9 == 0", {"let": {"x": "1 // (a - 20)"}}),
        ("a % 9 == 0", {"sets": ONE_PAIR_A_ROW | {"family": "20 - a"}}),
        ("a % 9 == 0", {"sets": ONE_PAIR_A_ROW | {"where": "1 // (a - 20) < 5"}}),
    ],
)
def test_an_error_counts_only_before_the_answer(condition, keys, cores):
    keys = {"sets": ONE_PAIR_A_ROW, "cores": cores} | keys
    assert nimsweep.find(condition, 2, **keys)["a"].to_list() == [9, 18]
    with pytest.raises(nimsweep.InputError, match="20"):
        nimsweep.find(condition, 3, **keys)


def test_undecided_rows_are_told_of_only_before_the_answer(cores, caplog):
    def warning(condition, count=1):
        caplog.clear()
        sets = [[1], [2, 5, 7], [4, 9, 13], [2], [2, 5, 7, 30], [3]]
        nimsweep.find(condition, count, sets=sets, max_heaps=20, cores=cores)
        return caplog.text

    assert not warning("period == 2") and not warning("size == 1 and period == 6")
    assert "earlier row" in (told := warning("period == 4")) and "in 2 rows" in told and "first at {2, 5, 7}," in told
    assert "in 3 rows" in warning("period > 2", 2)
    assert "a row may meet" in (told := warning("period == 5")) and "in 3 rows" in told and "max_heaps" in told


def test_it_says_how_far_it_has_come(monkeypatch):
    monkeypatch.setattr(finding, "_SECONDS_BETWEEN_NEWS", 0)
    news = []
    assert nimsweep.find("period == 1", sets={"size": 2, "max": 20}, progress=news.append).is_empty()
    assert news[-1].startswith("searched 190 of 190 sets, up to {19, 20}") and len(news) > 1


@pytest.mark.slow
def test_rules_in_python_are_searched_in_other_processes(monkeypatch, caplog):
    here = os.getpid()

    class Elsewhere(nimsweep.HeapGame):
        k: int

        def options(self, heap):
            if self.k > 30:
                raise ValueError("beyond the answer")
            return [0] if heap and os.getpid() != here and self.k % 10 == 0 else []

    monkeypatch.setattr(in_process, "PROCESS_SECONDS", 0)
    keys = {"game": Elsewhere, "parameters": {"k": "1..999"}, "measure": "density", "heaps": 9, "cores": 2}
    assert nimsweep.find("heaps == 9 and p_count == 1", 3, **keys)["k"].to_list() == [10, 20, 30]
    with pytest.raises(nimsweep.InputError, match="beyond the answer"):
        nimsweep.find("heaps == 9 and p_count == 1", 4, **keys)
    assert "one core" not in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(("keys", "condition"), [(subtraction({"max": 12}), "period > 20"), (TRIPLES, "value == 3")])
def test_a_long_search_in_short_batches_goes_to_other_processes(keys, condition, monkeypatch, caplog):
    expected = nimsweep.find(condition, 30, cores=1, **keys)
    monkeypatch.setattr(finding, "_suits_threads", lambda search, stretch: False)
    monkeypatch.setattr(search, "_FIRST_RANKS", 500)
    assert len(expected) and nimsweep.find(condition, 30, cores=2, **keys).equals(expected) and not caplog.text


@pytest.mark.slow
def test_the_rows_of_vector_games_go_to_other_processes(monkeypatch, caplog):
    keys = {"game": "vector-subtraction", "sets": {"size": 2, "max": 4}, "measure": "period", "rows": "0..2"}
    question = finding.read_search("period > 6", 1, (), keys)
    assert not finding._suits_threads(question, next(search.stretches(question.sweep)))
    expected = nimsweep.find("period > 6", 30, cores=1, **keys)
    monkeypatch.setattr(in_process, "PROCESS_SECONDS", 0)
    assert len(expected) and nimsweep.find("period > 6", 30, cores=2, **keys).equals(expected) and not caplog.text


def test_the_command(cli, capsys):
    assert cli("find", "period > 20", "--sets", "{max: 40}").startswith("{2, 5, 7}")
    flags = [
        "--game",
        "welter",
        "--measure",
        "density",
        "--key",
        "coins=2",
        "--key",
        "squares=2..9",
        "--count",
        "2",
        "--json",
    ]
    assert [json.loads(line)["p_count"] for line in cli("find", "squares > 5", *flags).splitlines()] == [3, 3]
    assert "code 0.07" in cli("find", "period == 34", "--game", "octal", "--code", "{digits: 2}")
    assert main(["find", "period == 1", "--sets", "{max: 3}"]) == 1
    out, err = capsys.readouterr()
    assert not out and "no row" in err and "in 7 sets" in err


def test_a_game_without_sets_is_not_called_a_set(capsys):
    assert main(["find", "p_count > 99", "--game", "wythoff", "--key", "board=1..5"]) == 1
    assert "in 1 game" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["perod > 3"], "did you mean 'period'"),
        (["moves"], "a list"),
        (["sequence[0] == 0"], "add `terms: period`"),
        (["proved", "--code", "0.07"], "--game octal"),
        (["period > 3", "--values", "outcome"], "not computed"),
        (["proved", "--count", "0"], "out of range"),
        (["proved", "--key", "keep={top: 1, by: period}"], "no meaning in a search"),
        (["proved", "--key", "coins"], "no value"),
        (["proved", "--key", "sets=[[1]]"], "twice"),
        (["proved", "--key", "let={a: "], "--key let"),
    ],
)
def test_bad_questions(refused, words, cause):
    assert cause in refused("find", "--sets", "{max: 3}", *words)


@pytest.mark.slow
@pytest.mark.parametrize("game", [[], ["--plugin", "one-pass"]])
def test_ctrl_c_ends_it_and_its_workers(game):
    command = [*NIMSWEEP, "find", "period < 0", "--sets", "{max: 40}", "--cores", "2", *game]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(line.startswith("searched") for line in process.stderr)
            workers = wait_for(psutil.Process(process.pid).children) if game else []
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
        wait_for(lambda: all(map(gone, workers)))
        assert "interrupted" in (told := process.stderr.read()) and "Traceback" not in told
