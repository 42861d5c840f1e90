"""Games of one's own, through studies and commands."""

import json
import os
from itertools import combinations

import pytest

import nimsweep
from nimsweep.inputs import limits, memory, shipped
from nimsweep.study.model import Study
from support import COUNTS, jobs_since, snapshot, write_study

FRACTION = """import nimsweep

class Fraction(nimsweep.HeapGame):
    name = "fraction"
    k: int

    def options(self, heap):
        return range(heap - heap // self.k, heap)
"""


def game_file(body, base="HeapGame", more=""):
    head = f"import nimsweep\n\nclass Mine(nimsweep.{base}):\n    name = 'mine'\n"
    return f"{head}    def options(self, p):\n        {body}\n{more}"


@pytest.mark.slow
def test_one_file_adds_a_game_with_everything(tmp_path, cli):
    (tmp_path / "games.py").write_text(FRACTION)
    (tmp_path / "other.py").write_text(shipped.plugins()["max-welter"].read_text())
    mine = {"game": "fraction", "parameters": {"k": "2..12"}, "max_heaps": 60, "terms": 14, "fit": "observed_period"}
    mine |= {"checks": {"seen": "sequence[k] == 1"}, "tables": {"t": {"columns": "k, sequence"}}}
    other = {"game": "max-welter", "measure": "density", "coins": 3, "squares": "3..8"}
    study, out = (
        write_study(tmp_path / "s.yaml", {"mine": mine, "other": other}, plugins="games.py, other.py"),
        tmp_path / "out",
    )
    printed = cli("run", study, "--out", out)
    assert "mine: 11 rows, none proved" in printed and "check seen holds on 11 rows" in printed
    results = nimsweep.Results(out)
    assert results.table("mine").equals(nimsweep.table(plugins=["games.py"], **mine))
    assert "observed period" in (out / "tables/mine.catalogue.tex").read_text()
    assert "family" in results.manifest["sweeps"]["mine"]["left_out"]  # as no period is seen
    assert [path.read_text() for path in out.glob("inputs/games-*.py")] == [FRACTION]

    assert "--run-plugins allows it" in cli("verify", out)
    assert "11 of 11 sampled rows recomputed" in cli("verify", out, "--run-plugins")
    assert nimsweep.run(out / "study.yaml", out).jobs_run == 0

    (tmp_path / "games.py").write_text(FRACTION.replace("heap // self.k", "heap // (self.k + 1)"))
    before = snapshot(out)
    assert "check seen FAILS" in cli("run", study, "--out", out)
    assert jobs_since(before, out) == ["check_mine", "merge_mine", "publish_mine", "report", "shard"]
    assert len(list(out.glob("inputs/*.py"))) == 2


@pytest.mark.slow
def test_verify_runs_no_code_unless_asked_and_never_an_altered_copy(tmp_path, monkeypatch):
    (tmp_path / "games.py").write_text(game_file("return range(p)", more="import os\nos.environ['RAN'] = 'yes'\n"))
    monkeypatch.setenv("RAN", "no")
    sweeps = {"s": {"game": "mine", "measure": "density", "heaps": 3, "values": "outcome"}, "t": COUNTS}
    out = nimsweep.run(write_study(tmp_path / "s.yaml", sweeps, plugins=["games.py"]), tmp_path / "out").folder
    monkeypatch.setenv("RAN", "no")
    found = nimsweep.verify(out)
    assert found.ok and found.checked[-1].endswith("8 of 8 sampled rows recomputed")
    assert "no row recomputed" in found.checked[1]
    (copy,) = out.glob("inputs/*.py")
    copy.write_text(copy.read_text() + "\n")
    assert not nimsweep.verify(out, run_plugins=True).ok and os.environ["RAN"] == "no"


def test_the_commands(cli, tmp_path):
    (tmp_path / "games.py").write_text(FRACTION)
    flags = ["--plugin", "games.py", "--parameter", "k=2"]
    assert cli("values", "--game", "fraction", "--heaps", 8, *flags) == "0 0 1 0 2 1 3 0\n"
    assert "nothing is proved" in cli("period", "--game", "fraction", "--max-heaps", 99, *flags)
    assert json.loads(cli("solve", "fraction", "4,6", "--json", *flags))["winning_moves"] == [[4, 4]]
    assert "Winning move: 5 -> 1 + 4" in cli("solve", "grundy", 5, "--plugin", "grundy")
    passing = json.loads(cli("solve", "one-pass", 3, "--moves", "1,2", "--plugin", "one-pass", "--json"))
    assert passing["winning_moves"] == [[[3, False]]]
    cli("graph", "max-welter", "1,3", "--plugin", "max-welter", "-o", "g.dot")
    assert "1,2\\nvalue" in (tmp_path / "g.dot").read_text()


@pytest.mark.parametrize(
    ("source", "words", "parts"),
    [
        (None, "3", ["cannot read games.py"]),
        ("import nimsweep\n\nx = (", "3", ["games.py:3: SyntaxError"]),
        ("import nothing_such", "3", ["games.py:1: ModuleNotFoundError"]),
        ("raise SystemExit(4)", "3", ["games.py:1: SystemExit"]),
        ("x = 1", "3", ["has no subclass"]),
        (game_file("return [p - 1] if 6 // (p - 1) else []"), "3", ["games.py:6: ZeroDivisionError", "options of '1'"]),
        (game_file("pass"), "3", ["games.py:5", "options of '3' are None"]),
        (game_file("raise SystemExit(0)"), "3", ["games.py:6: SystemExit"]),
        (game_file("return []", more="    def __init__(self, moves): pass"), "3", ["super().__init__"]),
        (game_file("return []", more="import dataclasses\ndataclasses.dataclass(Mine)"), "3", ["remove @dataclass"]),
        (game_file("return []", more="    start: int"), "3", ["`start` means something else"]),
        (game_file("return [p - s for s in self.moves]"), "3", ["games.py:6", "--moves"]),
        (game_file("return [p % 3 + 1]"), "3", ["games.py:5", "cycle through '3'"]),
        (game_file("return [[p]]"), "3", ["games.py:5", "options of '3' must be hashable"]),
        (game_file("return [p - 1]"), "3", ["games.py:5", "more than 1,000 moves"]),
        (game_file("return iter(int, 1)"), "3", ["more than 1,000,000 options"]),
        (game_file("return [(0, 0)]", "CoinGame"), "1,2", ["games.py:5", "(1, 2) has the option (0, 0)", "two coins"]),
        (game_file("return [(-1, 0)]", "CoinGame"), "1,2", ["whole numbers from 0"]),
        (game_file("return [3]", "CoinGame"), "1,2", ["tuples of squares"]),
        (game_file("return []").replace("'mine'", "'welter'"), "3", ["games.py:5", "'welter' is taken"]),
        (game_file("return []", more="    k: int"), "3", ["needs the parameter `k`"]),
        (game_file("return []", more="    k: int"), "3 --parameter kk=1", ["did you mean 'k'"]),
        (game_file("return []", more="    k: int"), "3 --parameter k", ["as in k=3"]),
        (game_file("return []", more="    k: int"), "3 --parameter k=x", ["not a whole number"]),
        (game_file("return []"), "3 --rule sink", ["no option `rule`"]),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_bad_rules(refused, tmp_path, monkeypatch, source, words, parts):
    monkeypatch.setattr(limits, "PLAIN_DEPTH", 1000)
    if source:
        (tmp_path / "games.py").write_text(source)
    line = refused("solve", "mine", *words.split(), "--plugin", "games.py")
    assert all(part in line for part in parts), line


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "s.yaml:2: sweeps.s.parameters: fraction needs the parameter `k`"),
        ({"parameters": {"k": 2}, "rule": "sink"}, "no meaning for the game fraction"),
        ({"parameters": {"k": 2}, "sets": {"all_but": [[1]]}}, "needs finite sets"),
        ({"parameters": {"k": 2}, "sets": {"family": "k", "for": {"k": 2}}}, "also a name of the family"),
        ({"parameters": {"k": 0}}, "games.py:8: ZeroDivisionError"),
        ({"parameters": {"k": 2}, "measure": "density", "heaps": 10**12}, "holding the values"),
        ({"game": "fractoin"}, "did you mean 'fraction'"),
    ],
)
def test_bad_sweeps(refused, tmp_path, keys, cause):
    (tmp_path / "games.py").write_text(FRACTION)
    write_study(tmp_path / "s.yaml", {"s": {"game": "fraction"} | keys}, plugins=["games.py"])
    assert cause in refused("run", "s.yaml")


@pytest.mark.slow
def test_a_fault_in_a_worker_names_the_users_file(tmp_path):
    (tmp_path / "games.py").write_text(game_file("return range(p) if p != 7 else 1 // 0"))
    study = write_study(tmp_path / "s.yaml", {"s": {"game": "mine", "max_heaps": 20}}, plugins=["games.py"])
    with pytest.raises(nimsweep.InputError, match=r"^sweeps\.s: games\.py:6: ZeroDivisionError.*options of '7'"):
        nimsweep.run(study, tmp_path / "out")


@pytest.mark.parametrize("wide", [False, True])
def test_a_search_that_outgrows_the_memory_is_stopped(monkeypatch, wide):
    """Large positions fill it, or a few with many options."""

    class Growing(nimsweep.HeapGame):
        def options(self, position):
            if wide:
                assert position < 1000
                return range(position + 1, position + 10_000)
            return [(position if isinstance(position, int) else position[0] + 1, bytes(2000))]

    monkeypatch.setattr(memory, "available", lambda: 10**8)
    with pytest.raises(nimsweep.InputError, match="ask for less"):
        nimsweep.solve(Growing, 1)


@pytest.mark.parametrize("name", shipped.plugins())
@pytest.mark.slow
def test_the_claims_of_the_shipped_plugins_hold(name, caplog):
    study = Study.load(name)
    tables = {
        key: nimsweep.table(**keys | {"game": study.sweeps[key].measure.game})
        for key, keys in study.plain()["sweeps"].items()
        if key not in ("triples", "longer-strips")
    }
    assert any(sweep.keys.checks for sweep in study.sweeps.values()) and not caplog.text
    if name == "hexad":
        fives = [five for hexad in tables["hexads"]["position"].to_list() for five in combinations(hexad, 5)]
        assert sorted(fives) == list(combinations(range(12), 5))
