"""What is printed is true where it is weakest: with unproved rows, observed periods, `keep` and `compare`."""

import pytest

import nimsweep
from nimsweep.expressions import Expression
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.publish import html_report, stage
from nimsweep.publish.figures import drawing
from nimsweep.publish.text import findings, glossary, headlines, wording
from nimsweep.study.parsing import parse_sweep
from support import COUNTS, reduce_to_tables, results_of, subtraction


class Share(nimsweep.HeapGame):
    """Take at most k tokens, or for k = 4 any number up to the square root of the heap."""

    k: int

    def options(self, heap):
        return range(max(0, heap - (self.k if self.k < 4 else int(heap**0.5))), heap)


def published(keys, out):
    return stage.run(Draft(Folder(out)), reduce_to_tables({"default_figures": False} | keys, out), None)


def test_each_formula_is_credited_with_its_own_evidence(tmp_path):
    keys = subtraction({"family": "1, c", "for": {"c": "2..31"}}, fit={"of": "period", "where": "c <= 21"})
    facts = published(keys, tmp_path)
    # Of the ten even values of c, two fix c + 1; one of the odd values fixes 2.
    for text in (facts["tables"]["tables/s.fit.tex"].replace("&lt;", "<"), facts["findings"][-1]):
        assert "at least 8 " in text and "where c ≤ 21" in text


def test_an_unproved_side_is_not_called_proved(tmp_path):
    keys = subtraction([[2, 5, 7], [2, 5], [4, 9]], compare={"sink": {"rule": "sink"}}, max_heaps=12)
    rows = nimsweep.table(**keys)
    unproved = rows["sink_proved"].not_().sum()
    facts = published(keys, tmp_path)
    assert unproved and f"no period was proved for {unproved} of 3 rows" in facts["findings"][-1]
    assert "sink" in facts["assurance"]
    assert published(keys | {"max_heaps": 1000}, tmp_path / "enough")["assurance"] == "proved"


def test_games_without_an_observed_period_are_counted(tmp_path):
    said = " ".join(published({"game": Share, "parameters": {"k": "1..4"}, "max_heaps": 200}, tmp_path)["findings"])
    assert "observed period is 4," in said and "observed for 1 of 4 games" in said and "at least" not in said


def test_a_figure_is_left_out_for_a_true_reason(tmp_path):
    facts = published(subtraction([[1], [1, 2], [20, 50, 70]], max_heaps=30, default_figures=["preperiod"]), tmp_path)
    assert facts["left_out"] == {"preperiod": "every known preperiod is 0"}


def test_captions_name_the_rules_and_what_is_counted(tmp_path):
    keys = subtraction([[1], [2]], measure="density", heaps=50, play="misere", keep={"where": "heaps == 50"})
    keys |= {"default_figures": ["p_density-distribution"], "figures": {"f": {"kind": "sequence"}}}
    captions = published(keys, tmp_path)["captions"]
    assert "misère" in captions["f"] and "How many rows" in captions["p_density-distribution"]


def test_a_share_is_not_rounded_up_to_all():
    assert [findings._share(part, 10_000) for part in (9_990, 9_999)] == ["99.9%", "over 99.9%"]


@pytest.mark.parametrize("game", ["welter", "mine"])
def test_only_a_built_in_game_is_said_to_have_an_independent_check(game, tmp_path):
    facts = published(COUNTS, tmp_path) | {"table": "s", "rows": 8, "kept": 8, "unproved": 0}
    manifest = {
        "format": 2,
        "nimsweep": "1",
        "versions": {"python": "3"},
        "study": {"sweeps": {"s": COUNTS | {"game": game}}},
    }
    manifest["sweeps"] = {"s": facts | {"core_seconds": 0, "code": game}}
    manifest |= {"name": "title", "files": {}}
    report = html_report.report(Folder(tmp_path), manifest, {"s": parse_sweep("s", COUNTS)}, {"s": {"tables": {}}}, "")
    assert ("shares no code" in report, "--run-plugins" in report) == (game == "welter", game == "mine")


def test_an_error_of_latex_gives_its_cause_and_the_log(tmp_path, monkeypatch):
    def fail(*arguments):
        complaint = "! Package error: " + "so " * 20 + "x.\nsty is not found."
        raise RuntimeError(f"latex was not able to process the following string:\nb'lp'\n\n{complaint}\n")

    monkeypatch.setattr(drawing, "draw", fail)
    (error,) = published(COUNTS | {"default_figures": True}, tmp_path)["errors"]
    line = headlines.with_its_log(error, "logs/publish_s.log")
    assert "x.sty" in line and "logs/publish_s.log" in line and "\n" not in line


@pytest.mark.parametrize(
    "text, words",
    [
        ("max_move == 2*a", "largest move = 2a"),
        ("moves[0] + moves[-1] != len(moves)", "first move + last move ≠ number of moves"),
        ("(a + 1) % period == 0", "period divides a + 1"),
        ("a % 3 == 1 or not proved and a > 1", "a mod 3 = 1 or (not proved and a > 1)"),
        ("a - (a - 1) / (2*a) <= -a**2 * (1 + a)", "a − (a − 1)/(2a) ≤ (−a²) × (1 + a)"),
        ("(a + 1) // 2 + a % 2 + (2*a)**(a + 1)", "⌊(a + 1)/2⌋ + (a mod 2) + (2a)^(a + 1)"),
        ("p_density in (0.5, 1) and 2 not in moves", "P-density ∈ {0.5, 1} and 2 ∉ set of moves"),
        ("max_move if a & 1 else 0", "max_move if a & 1 else 0"),
    ],
)
def test_an_expression_is_put_into_words_with_its_brackets(text, words):
    sweep = parse_sweep("s", subtraction([[1]], let={"a": "1"}))
    assert wording.in_words(sweep, Expression(text)) == words


def test_a_term_is_explained_once():
    terms = glossary.Glossary()
    assert list(terms.new_in("The P-density, and a cabbage.")) == ["P-position", "P-density"]
    assert list(terms.new_in("Its outcomes have a P-density.")) == ["outcome"]


def test_a_long_summary_loses_its_findings_but_no_check_or_warning():
    check = {"check": "c", "tested": 2, "failed": 1, "undecided": 0, "counterexamples": ["{1}"]}
    entry = {"rows": 2, "kept": 2, "unproved": 0, "swept": "Swept.", "findings": ["Found."] * 3}
    doubted = entry | {"checks": [check], "warnings": [{"place": ["keep"], "line": "WARNING: so"}]}
    assert "Found." in headlines.for_a_screen({"a": entry, "b": doubted})
    short = headlines.for_a_screen(dict.fromkeys("abcdefghij", entry) | {"k": doubted})
    assert "Found." not in short and "FAILS" in short and "WARNING" in short and len(short.splitlines()) == 14


def test_the_methods_give_the_budget_and_no_library(tmp_path):
    results = results_of({"s": subtraction([[2, 5, 7], [1]], max_heaps=20, default_figures=False)}, tmp_path)
    methods = headlines.methods(results.manifest)
    assert "1 case no proof was found within 20 terms" in methods and "numpy" not in methods
    assert "numpy" in results.manifest["versions"]


def test_a_report_has_its_captions_for_latex_and_names_its_statistics_in_words(tmp_path):
    keys = subtraction([[1, 2], [2, 5]], default_figures=False, compare={"other": {"rule": "sink"}})
    keys["figures"] = {"f": {"x": "max_move", "y": "other_period - period"}}
    keys["groups"] = {"g": {"by": ["size"], "max": ["preperiod"], "mean": {"pure": "preperiod == 0"}}}
    report = (results_of({"s": keys}, tmp_path).folder / "report.html").read_text().partition("<pre>sweeps")[0]
    assert r"\caption{The period (other) $-$ period" in report and r"$\{$1, 2$\}$" in report
    assert "“other” marks the sink" in report and "share with preperiod = 0" in report
    assert "largest preperiod" in report and "max_preperiod" not in report
    assert "\\begin{figure}\n\\includegraphics[width=\\linewidth]{figures/s/f.pdf}" in report


@pytest.mark.slow
def test_a_wide_figure_takes_both_columns_and_an_awkward_name_stays_out_of_latex(tmp_path):
    keys = subtraction([[1, 2], [2, 5]], default_figures=False, play=["normal", "misere"])
    keys["figures"] = {name: {"x": "max_move", "y": "period"} for name in ("f", "50% up")}
    report = (results_of({"s": keys}, tmp_path).folder / "report.html").read_text()
    assert report.count(r"\begin{figure*}") == report.count(r"\includegraphics") == 1
    assert report.count(r"\caption{") == 2 and ">misère</td>" in report


def test_an_extreme_that_is_shared_says_so(tmp_path):
    keys = subtraction([[1], [2], [3], [1, 2], [1, 2, 3]], measure="density", heaps=12)
    said = " ".join(published(keys, tmp_path)["findings"])
    assert "least for {1, 2, 3}, at 0.25, and greatest for {1} and 2 others, at 0.5" in said


def test_a_caption_explains_the_names_that_its_figure_uses_and_no_others(tmp_path):
    keys = subtraction({"size": 2, "max": 5}, let={"a": "moves[0]", "b": "moves[1]"}, default_figures=["period"])
    keys["compare"] = {"other": {"rule": "sink"}}
    keys["groups"] = {"g": {"by": {"a": "b - a"}, "mean": {"pure": "preperiod == 0"}}}
    keys["figures"] = {"rows": {"x": "a", "y": "period"}, "groups": {"from": "g", "x": "a", "y": "pure"}}
    captions = published(keys, tmp_path)["captions"]
    assert captions["rows"].endswith("Here a stands for “first move”.") and "other" not in captions["period"]
    assert captions["groups"].endswith("a stands for “b − a” and pure stands for “share with preperiod = 0”.")
