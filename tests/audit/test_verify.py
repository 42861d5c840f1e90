"""`verify` against altered results. The hashes are mended each time, as a careless script would mend them."""

import json
import os
import shutil
import time
import zipfile

import numpy as np
import polars as pl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import nimsweep
from nimsweep import InputError, Results, verify
from nimsweep.audit import completeness, solved_rows, tasks
from nimsweep.cli.main import main
from nimsweep.engines.subtraction.period import SubtractionPeriod
from nimsweep.expressions import arithmetic
from nimsweep.pipeline.store.folder import sha256
from support import COUNTS, ROOT, results_of, slow, subtraction

QUESTIONS = {"checks": {"short": "period < 12"}, "groups": {"g": {"by": ["max_move"], "max": ["period"]}}}
TRIPLES = subtraction({"size": 3, "max": 10}, let={"twice": "2 * period"}, **QUESTIONS)
SWEEPS = {
    "a": TRIPLES,
    "kept": TRIPLES | {"keep": {"top": 2, "by": ["period"], "per": ["max_move"]}, "max_heaps": 40},
    "some": subtraction({"size": 2, "max": 6}, keep={"where": "period > 7"}, rule=["wall", "sink"]),
    "b": COUNTS | {"squares": "2..20", "fit": {"of": ["p_count"], "in": "squares"}},
    "far": subtraction([[26, 104, 313, 417]], values="outcome", rule=["wall", "sink"]),
}
QUICK = {"effort": 100, "sample": 0}


@pytest.fixture(scope="module")
def made_once(tmp_path_factory):
    sweeps = {name: keys | {"default_figures": False} for name, keys in SWEEPS.items()}
    return results_of(sweeps, tmp_path_factory.mktemp("out")).folder


@pytest.fixture
def out(made_once, tmp_path):
    return shutil.copytree(made_once, tmp_path / "out", ignore=shutil.ignore_patterns("shards", "logs", ".snakemake"))


def edit_manifest(out, change):
    manifest = json.loads((out / "manifest.json").read_text())
    change(manifest)
    (out / "manifest.json").write_text(json.dumps(manifest))


def mend(out, name):
    edit_manifest(out, lambda manifest: manifest["files"].update({name: sha256(out / name)}))


def edit_table(out, table, change):
    change(pl.read_parquet(out / (name := f"tables/{table}.parquet"))).write_parquet(out / name)
    mend(out, name)


def edit_text(out, name, old, new):
    text = (out / name).read_text()
    assert old in text
    (out / name).write_text(text.replace(old, new, 1))
    mend(out, name)


def cell(row, column, value):
    def change(frame):
        assert frame[row, column] != value
        frame[row, column] = value
        return frame

    return change


def faults(out, **options):
    return "\n".join(verify(out, **QUICK | options).faults)


def test_verify_says_what_it_checked(out, tmp_path, cli):
    printed = cli("verify", "out", "--effort", "1e5")
    assert "a: 120 rows checked against the study, in order; summary, records, checks, groups and CSV" in printed
    assert "120 of 120 sampled rows recomputed" in printed and "too large, such as {26, 104, 313, 417}" in printed
    assert "summary, records, checks and groups only cross-checked" in printed
    vouched, _, not_vouched = printed.partition("This vouches for")[2].partition("does not vouch for")
    assert "plain solver" in vouched and "too large" in not_vouched and "any value in far" in not_vouched
    assert "in kept and some" not in vouched and "choice of kept rows" in not_vouched and "unproved" in not_vouched
    assert "only in part" in printed
    told = []
    assert verify(out, progress=told.append, **QUICK).ok and ": record holder 1 of " in told[0]
    (out / "tables" / "a.csv").write_text("")
    assert faults(out) == "tables/a.csv was altered"
    assert main(["verify", "out", "--effort", "1"]) == 1
    with pytest.raises(InputError, match="no finished results"):
        verify(tmp_path)
    with pytest.raises(InputError, match="is a file; give the folder"):
        verify(out / "manifest.json")


def test_no_row_is_solved_twice(out, monkeypatch):
    solved, recompute = [], SubtractionPeriod.recompute

    def counting(engine, row, effort):
        solved.append(repr(row))
        return recompute(engine, row, effort)

    monkeypatch.setattr(SubtractionPeriod, "recompute", counting)
    edit_manifest(out, lambda manifest: manifest["study"].update(sweeps={"a": manifest["study"]["sweeps"]["a"]}))
    assert "120 of 120 sampled rows" in verify(out, cores=1).checked[1]
    assert len(solved) == len(set(solved)) == 120


@pytest.mark.slow
def test_rows_that_were_never_due_are_not_vouched_for(out, monkeypatch):
    monkeypatch.setattr(solved_rows, "HOLDERS", 2)
    doubts = "\n".join(verify(out, sample=0, effort=10**4).not_vouched)
    assert "any value in b" in doubts and "outside the sample" in doubts and "record holders beyond" in doubts
    (out / "tables" / "a.csv").write_text("")
    assert not verify(out, **QUICK).vouched


@pytest.mark.slow
def test_what_is_vouched_for_of_a_plugin(tmp_path, cli):
    out = shutil.copytree(ROOT / "tests/released/format-2", tmp_path / "out")
    printed = cli("verify", out, "--sample", "2")
    assert "Verified." not in printed and "any value in observed" in printed and "findings of nimsweep 1.1" in printed
    printed = cli("verify", out, "--sample", "2", "--run-plugins")
    assert "Verified." in printed and "same code made its rows" in printed and "observed period goes on" in printed


def test_the_result_unpacks_as_a_pair(out):
    checked, listed_faults = found = verify(out, **QUICK)
    assert (checked, listed_faults) == (found.checked, []) and "too large" in found.not_recomputed[0]


@pytest.mark.slow
def test_other_processes_find_the_same(out, monkeypatch):
    edit_table(out, "a", cell(7, "p_count", 9))
    alone = verify(out, effort=10**5, cores=1)
    monkeypatch.setattr(tasks, "_SECONDS_ALONE", 0)
    assert verify(out, effort=10**5, cores=2) == alone and not alone.ok


@pytest.mark.parametrize(
    ("table", "row", "column", "value", "sample"),
    [
        ("a", 7, "p_count", 9, 200),
        slow("a", 7, "period", 999, 0),  # a record is overstated
        slow("a", 86, "period", 999, 0),  # a false record
        ("a", 101, "period", 1, 0),  # {3, 7, 10} loses its record
        slow("a.records", 2, "preperiod", 1, 0),
        slow("b", 3, "p_count", "9", 200),
    ],
)
def test_the_plain_solver_finds_one_altered_value(out, table, row, column, value, sample):
    edit_table(out, table, cell(row, column, value))
    assert f"has {column} {value}, but the plain solver gives" in faults(out, sample=sample, effort=10**5)


@pytest.mark.parametrize(
    ("table", "change", "fault"),
    [
        ("a", lambda rows: rows[:-1], "ends after 119 rows, and lacks {8, 9, 10}"),
        ("a", lambda rows: rows[1:], "row 1 of the table is {1, 2, 4}, but the study has there {1, 2, 3}"),
        ("a", lambda rows: pl.concat([rows, rows[-1]]), "has 121 rows, but the study has 120"),
        ("a", lambda rows: rows[[0, 0, *range(2, 120)]], "row 2 of the table is {1, 2, 3}"),
        ("a", lambda rows: rows[[1, 0, *range(2, 120)]], "row 1 of the table is {1, 2, 4}"),
        ("a", cell(50, "rule", "foo"), "with rule foo, but the study has there"),
        ("a", cell(50, "all_but", True), "row 51 of the table is all but"),
        ("a", cell(50, "twice", 9), "has twice 9, but `let` gives"),
        ("a", cell(50, "period", -(2**62)), "the column period of the table has a value that it cannot have"),
        ("a", cell(50, "p_density", float("nan")), "the column p_density of the table has a value"),
        ("a", lambda rows: rows.drop("period"), "lacks the column period"),
        ("a", lambda rows: rows.cast({"size": pl.String}), "the column size of the table has the type String"),
        ("a", lambda rows: rows.with_columns(extra=1), "has a column extra"),
        ("a.records", lambda records: records.clear(), "the records has 0 rows"),
        ("a.records", lambda records: records.drop("unproved"), "the records does not have the columns"),
        ("a.summary", cell(0, "low", 5.0), "of the summary has low 5.0"),
        ("a.checks", cell(0, "failed", 0), "of the checks has failed 0, but the rows give"),
        ("a.g.groups", cell(3, "max_period", 1), "row 4 of the group g has max_period 1"),
        ("b", lambda rows: rows[[1, 0, *range(2, 19)]], "row 1 of the table is coins 2, squares 3"),
        ("far", lambda rows: rows.reverse(), "rule sink, but the study has there"),
        ("kept", lambda rows: rows.reverse(), "is out of order or is not in the study"),
        ("kept", lambda rows: rows[[0, *range(len(rows))]], "is out of order or is not in the study"),
        ("kept", lambda rows: rows[[0, *range(2, len(rows))]], "lacks some of the top rows by period"),
        ("kept", cell(0, "rule", "foo"), "has another rule than the study"),
        ("kept", cell(0, "period", 500), "the summary does not count every kept row"),
        ("kept.summary", cell(0, "count", 2), "does not count the manifest's 120 rows"),
        ("kept.records", lambda records: records.clear(), "the records of period are not in the highest bins"),
        ("kept.records", cell(0, "unproved", 7), "count other unproved rows"),
        ("kept.checks", cell(0, "tested", 119), "the verdict on short does not fit"),
        ("kept.checks", cell(0, "failed", 0), "the verdict on short does not fit"),
        ("kept.checks", cell(0, "check", "other"), "the checks are not those of the study"),
        ("kept.g.groups", cell(0, "count", 2), "the group g counts 121 rows"),
        ("kept.g.groups", cell(0, "max_period", 1), "the group g does not cover the kept rows"),
        ("kept.g.groups", cell(0, "max_move", 100), "the group g does not cover the kept rows"),
        ("kept.summary", cell(0, "high", 9.0), "has a bin that is not one of the fixed ones"),
        ("kept.records", lambda records: pl.concat([records, cell(0, "record", "foo")(records[0])]), "a record of foo"),
        ("kept", lambda rows: rows.filter("proved"), "lacks some of the first unproved rows"),
        ("some", lambda rows: rows.clear(), "which holds a record, and which `keep` asks for"),
        ("some.records", lambda rows: pl.concat([rows, cell(0, "rule", "foo")(rows[0])]), "has another rule"),
    ],
)
@pytest.mark.slow
def test_an_altered_table_is_found(out, table, change, fault):
    edit_table(out, table, change)
    edit_manifest(out, lambda m: m["sweeps"]["kept"].update(kept=len(pl.read_parquet(out / "tables" / "kept.parquet"))))
    assert fault in faults(out)


@pytest.mark.parametrize(("sweep", "fault"), [("a", "of the records has moves"), ("kept", "a stored row beats it")])
def test_a_weaker_record_holder_is_found(out, sweep, fault):
    weaker = Results(out).table("a").filter(max_move=5).sort("period")[0]

    def change(records):
        place = records["max_move"].index_of(5)
        return pl.concat([records[:place], weaker.hstack(records[place, -2:]), records[place + 1 :]])

    edit_table(out, f"{sweep}.records", change)
    assert fault in faults(out)


def test_a_row_that_keep_did_not_ask_for_is_found(out):
    extra = Results(out).table("a")[1]  # {1, 2, 4}, the third longest with that largest move
    edit_table(out, "kept", lambda rows: pl.concat([rows[0], extra, rows[1:]]))
    assert "has rows that `keep` does not ask for" in faults(out)


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("tables/a.csv", "true,4,0", "true,5,0", "row 1 of tables/a.csv has period 5, but the rows give 4"),
        slow("tables/kept.csv", "1 2 3", "1 2 9", "row 1 of tables/kept.csv has moves 1 2 9"),
        slow("tables/a.g.groups.csv", "3,1,4", "3,1,5", "row 1 of tables/a.g.groups.csv"),
        slow(
            "tables/b.fit.json", '"modulus": 2', '"modulus": 1', "does not have the fit that the rows give for p_count"
        ),
        ("study.yaml", "max: 10", "max: 11", "a: manifest.json and study.yaml differ in `sets`"),
        ("study.yaml", "  far:", "  near:", "study.yaml has other sweeps"),
    ],
)
def test_an_altered_text_is_found(out, name, old, new, fault):
    edit_text(out, name, old, new)
    assert fault in faults(out)


@pytest.mark.slow
def test_a_study_that_the_manifest_does_not_list_is_still_compared(out, tmp_path):
    edit_manifest(out, lambda manifest: manifest["files"].pop("study.yaml"))
    assert not faults(out)
    with zipfile.ZipFile(nimsweep.export(out, tmp_path / "out.zip")) as archive:
        archive.extractall(tmp_path / "unpacked")
    assert not faults(tmp_path / "unpacked")
    (out / "study.yaml").write_text((out / "study.yaml").read_text().replace("max: 10", "max: 800"))
    assert "differ in `sets`" in faults(out)


def test_a_csv_may_spell_its_floats_otherwise(out):
    edit_text(out, "tables/a.csv", "0.25", "2.5e-1")
    assert not faults(out)


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        ("sweeps a checks 0 failed", 0, "`checks` in the manifest"),
        ("sweeps kept checks 0 failed", 0, "`checks` in the manifest"),
        ("sweeps a findings 0", "The longest period is 5.", "`findings` in the manifest"),
        ("sweeps a groups g", 1, "`groups` in the manifest"),
        ("sweeps a rows", 121, "the table has 120 rows, and the manifest 120 of 121"),
        ("sweeps a kept", 119, "the table has 120 rows, and the manifest 119 of 120"),
        ("sweeps a unproved", 1, "the manifest has unproved 1"),
        ("sweeps a table", "tables/b", "puts the table at tables/b"),
        ("sweeps kept rows", 121, "counts 121 rows, but the study has 120"),
        ("sweeps kept unproved", 0, "count other unproved rows"),
        ("study sweeps a sets max", 11, "a: manifest.json and study.yaml differ in `sets`"),
        ("study sweeps a rule", ["foo"], "unknown choice 'foo'"),
        ("files ../outside", "0", "outside the folder"),
        ("files tables/a.csv", None, "does not list tables/a.csv"),
        ("sweeps far", None, "other sweeps than those of its study"),
        ("files", None, "lacks `files`"),
        ("sweeps a rows", None, "'rows' is missing"),
    ],
)
@pytest.mark.slow
def test_an_edited_manifest_is_found(out, path, value, fault):
    def change(part):
        *keys, last = (int(key) if key.isdigit() else key for key in path.split())
        for key in keys:
            part = part[key]
        if value is None:
            del part[last]
        else:
            part[last] = value

    edit_manifest(out, change)
    assert fault in faults(out)


@pytest.mark.parametrize(("name", "fault"), [("a", "lacks {1, 2, 11}"), ("kept", "but the study has 165")])
@pytest.mark.parametrize("listed_ranks", [0, 1000])
@pytest.mark.slow
def test_a_study_that_claims_more_sets_is_found(out, name, fault, listed_ranks, monkeypatch):
    monkeypatch.setattr(completeness, "LISTED_RANKS", listed_ranks)
    assert not faults(out)
    edit_manifest(out, lambda manifest: manifest["study"]["sweeps"][name]["sets"].update(max=11))
    (out / "study.yaml").write_text(yaml.safe_dump(Results(out).manifest["study"], sort_keys=False))
    mend(out, "study.yaml")
    assert fault in faults(out)


@given(data=st.data())
@settings(max_examples=12)
@pytest.mark.slow
def test_any_file_that_is_cut_short_gives_faults(made_once, tmp_path_factory, data):
    out = shutil.copytree(made_once, tmp_path_factory.mktemp("cut") / "out")
    read = [name for name in Results(out).manifest["files"] if not name.endswith(("tex", "html", "pdf", "png"))]
    path = out / (name := data.draw(st.sampled_from(["manifest.json", *(n for n in read if "figures" not in n)])))
    path.write_bytes(path.read_bytes()[: data.draw(st.integers(0, path.stat().st_size // 2))])
    if name != "manifest.json":
        mend(out, name)
    assert main(["verify", str(out), "--effort", "1", "--sample", "0"]) == 1


def test_counts_beyond_64_bits(tmp_path):
    keys = {"game": "silver-dollar", "measure": "density", "coins": 60, "squares": "1e9", "default_figures": False}
    found = verify(results_of({"s": keys}, tmp_path).folder)
    assert found.ok and "1 too large" in found.checked[1]


def test_the_note_is_exported_while_it_is_of_these_results(out, tmp_path):
    def exported():
        with zipfile.ZipFile(nimsweep.export(out, tmp_path / "out.zip")) as archive:
            return "verification.json" in archive.namelist()

    assert not exported()
    found = verify(out, seed=7, **QUICK)
    note = json.loads((out / "verification.json").read_text())
    assert (note["seed"], note["checked"], note["nimsweep"]) == (7, found.checked, Results(out).manifest["nimsweep"])
    assert exported()
    edit_manifest(out, lambda manifest: manifest.update(name="other"))
    assert not exported()


def test_the_note_replaces_no_file_of_the_users_and_needs_no_writable_folder(out, monkeypatch):
    (out / "verification.json").write_text("{}")
    assert verify(out, **QUICK).ok and (out / "verification.json").read_text() == "{}"
    (out / "verification.json").unlink()

    def refuse(path, content):
        raise PermissionError

    monkeypatch.setattr(type(out), "write_bytes", refuse)
    assert verify(out, **QUICK).ok and not (out / "verification.json").exists()


POWERS = subtraction(
    {"size": 3, "max": 10},
    let={
        "r": "period / max_move ** 1.5",
        "twice": "2 * r",
        "gap": "(max_move + 1e-6) ** 1.5 - max_move ** 1.5",
        "cube": "floor(max_move ** 1.5)",
        "third": "period / 3",
    },
    checks={"tie": "max_move ** 1.5 >= max_move * sqrt(max_move)", "stored": "r < 1"},
    groups={
        "g": {
            "by": ["max_move"],
            "mean": {"m": "period ** 1.5"},
            "min": {"a": "size ** 1.5"},
            "max": {"b": "5 ** 1.5"},
        },
        "by-power": {"by": {"ratio": "moves[0] ** 1.5 / max_move ** 1.5"}, "max": ["period"]},
    },
)
NEGATIVE = {"game": "welter", "measure": "density", "coins": 3, "squares": "3..12"} | {
    "compare": {"dollar": {"game": "silver-dollar"}},
    "let": {"diff": "p_count - dollar_p_count", "tag": "'007'", "sign": "'-1'"},
    "groups": {"g": {"by": ["tag"], "min": ["diff"]}},
    "tables": {"t": {"columns": ["diff"], "sort": "diff"}},
}


@pytest.fixture(scope="module")
def derived_once(tmp_path_factory):
    sweeps = {"all": POWERS, "kept": POWERS | {"keep": {"where": "max_move ** 1.5 >= 27"}}, "negative": NEGATIVE}
    sweeps["none"] = subtraction({"max": 3, "where": "size > 3"})
    sweeps = {name: keys | {"default_figures": False} for name, keys in sweeps.items()}
    return results_of(sweeps, tmp_path_factory.mktemp("derived")).folder


@pytest.fixture
def derived(derived_once, tmp_path):
    return shutil.copytree(derived_once, tmp_path / "out", ignore=shutil.ignore_patterns("shards", ".snakemake"))


@pytest.mark.parametrize("towards", [lambda x: np.inf, lambda x: 0, lambda x: np.where(x.view(int) % 3, np.inf, 0)])
@pytest.mark.slow
def test_a_machine_with_other_last_digits_verifies_the_folder(derived, monkeypatch, towards):
    assert "last digits" not in str(verify(derived, **QUICK))
    power = np.float_power
    monkeypatch.setattr(arithmetic.np, "float_power", lambda x, y: np.nextafter(power(x, y), towards(power(x, y))))
    found = verify(derived, cores=1, **QUICK)
    assert found.faults == [] and "last digits" in found.checked[1]
    assert found.checked[4].startswith("none: no rows")


@pytest.mark.parametrize(
    ("table", "column", "change", "fault"),
    [
        ("all", "r", lambda value: value * (1 + 1e-12), "has r"),
        ("all", "gap", lambda value: value * 1.001, "has gap"),
        ("all", "cube", lambda value: value + 1, "has cube"),
        ("all", "third", lambda value: np.nextafter(value, 0), "has third"),  # a quotient is the same everywhere
        ("all", "twice", lambda value: np.nextafter(value, 0), "has twice"),
        ("all.g.groups", "m", lambda value: value * (1 + 1e-12), "of the group g has m"),
        ("all.by-power.groups", "ratio", lambda value: value * 1.001, "of the group by-power has ratio"),
        ("all.by-power.groups", "max_period", lambda value: value + 1, "of the group by-power has max_period"),
        ("all.checks", "failed", lambda value: value + 1, "of the checks has failed"),
        ("kept.g.groups", "b", lambda value: value * (1 - 1e-12), "does not cover"),
    ],
)
@pytest.mark.slow
def test_more_than_last_digits_is_a_fault(derived, table, column, change, fault):
    edit_table(derived, table, lambda frame: cell(-1, column, change(frame[-1, column]))(frame))
    assert fault in faults(derived, cores=1)


@pytest.mark.slow
def test_counts_are_known_by_their_kind(derived):
    results = Results(derived)
    frame = results.table("negative", numeric=True)
    assert frame["diff"].min() < -9 and (frame["tag"][0], frame["sign"][0]) == ("007", "-1")
    assert results.groups("negative", "g", numeric=True).row(0) == ("007", 10, frame["diff"].min())
    keys = {key: value for key, value in NEGATIVE.items() if key != "groups"}
    assert nimsweep.table(numeric=True, **keys).equals(frame)
    printed = (derived / "tables/negative.t.tex").read_text().partition("midrule")[2]
    assert list(map(int, printed.split("$")[1::2])) == sorted(frame["diff"])


@pytest.mark.slow
def test_only_a_release_may_have_quoted_a_negative_count(derived):
    text = (derived / "tables/negative.csv").read_text()
    (derived / "tables/negative.csv").write_text(text.replace(",-", ",'-"))
    mend(derived, "tables/negative.csv")
    assert "has diff '-1" in faults(derived)
    edit_manifest(derived, lambda manifest: manifest.update(nimsweep="1.1.0"))
    found = verify(derived, **QUICK)
    assert found.ok and "negative counts" in found.checked[3]
    edit_text(derived, "tables/negative.csv", ",'-2,", ",'-3,")
    assert "has diff '-3" in faults(derived)


@pytest.mark.slow
def test_a_worker_that_grows_is_replaced_without_a_warning(monkeypatch, recwarn):
    class Growing:
        def run(self, progress):
            os.held = [*getattr(os, "held", []), b"x" * 350 * 10**6]
            time.sleep(1.1)  # joblib looks at the memory once a second
            return os.getpid()

    monkeypatch.setattr(tasks, "_SECONDS_ALONE", 0)
    assert len(set(tasks.run([Growing()] * 6, 2, None))) > 2
    assert not recwarn.list
