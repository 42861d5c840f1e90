"""The workflow as a Snakemake user meets it."""

import re
import shutil
import sys
from base64 import urlsafe_b64encode

import polars as pl
import pytest

import nimsweep
from nimsweep.pipeline.store import lock
from nimsweep.pipeline.store.folder import Folder
from nimsweep.runner.config import path_in
from support import (
    COUNTS,
    NIMSWEEP,
    ROOT,
    SNAKEMAKE,
    TRIPLES,
    attempt,
    computed,
    jobs_since,
    shell,
    snapshot,
    subtraction,
    table_bytes,
    write_study,
)

BARE = [*SNAKEMAKE, "--snakefile", nimsweep.SNAKEFILE]
CONFIG = ["--config", "study=s.yaml", "out=out"]
EDITED = {"renamed": TRIPLES | {"play": "misere"}}


def jobs_of(out, *command):
    before = snapshot(out)
    shell(*command)
    return jobs_since(before, out)


@pytest.mark.slow
def test_a_table_a_figure_and_the_report_are_targets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keys = COUNTS | {"figures": {"mine": {"x": "squares", "y": "p_count"}}, "checks": {"c": "p_count > 0"}}
    write_study(tmp_path / "s.yaml", {"s": keys, "t": TRIPLES})
    out = tmp_path / "out"
    assert jobs_of(out, *BARE, "out/tables/s.parquet", *CONFIG) == ["merge_s", "shard"]
    assert jobs_of(out, *BARE, "out/figures/s/mine.pdf", *CONFIG) == ["publish_s"]
    assert jobs_of(out, *BARE, "out/report.html", *CONFIG) == ["check_s", "merge_t", "publish_t", "report", "shard"]
    assert nimsweep.run("s.yaml", out).jobs_run == 0 and nimsweep.verify(out).ok
    for log in out.glob("logs/**/*.log"):
        assert re.fullmatch(
            r"Started .*\n(Ranks done.*\n)*(Left out .*\n)*(Wrote .*\n)+Finished .*\n", log.read_text()
        ), log
    shell(*BARE, "--report", "made.html", *CONFIG)
    assert "mine.png" in (tmp_path / "made.html").read_text()


@pytest.mark.slow
def test_the_dag_and_the_summary_show_the_real_jobs_and_files(out):
    labels = re.findall(r'label = "(\w+)', shell(*BARE, "--dag", *CONFIG))
    assert sorted(labels) == ["all", "merge_s", "publish_s", "report", "shard", "shard"]
    rows = [line.split("\t") for line in shell(*BARE, "--summary", *CONFIG).splitlines()[1:]]
    assert {row[0] for row in rows} >= {f"out/{name}" for name in nimsweep.Results(out).manifest["files"]}
    assert {tuple(row[-2:]) for row in rows} == {("ok", "no update")}


@pytest.mark.slow
def test_forcing(out):
    before = table_bytes(out)
    figure = "out/figures/s/value-distribution.pdf"
    assert jobs_of(out, *BARE, "--forcerun", figure, *CONFIG) == ["publish_s", "report"]
    run = [*NIMSWEEP, "run", "s.yaml", "--out", "out", "--"]
    assert jobs_of(out, *run, "--forcerun", "merge_s") == ["merge_s", "publish_s", "report"]
    shutil.rmtree(out / "shards")
    assert jobs_of(out, *BARE, "--forceall", *CONFIG) == ["merge_s", "publish_s", "report", "shard", "shard"]
    assert table_bytes(out) == before and nimsweep.verify(out).ok


@pytest.mark.slow
def test_deleting_all_output_leaves_only_logs_and_the_users_files(out):
    (out / "tables/notes.txt").write_text("mine")
    (out / "tables/s.csv").write_text("edited")
    shell(*BARE, "--delete-all-output", *CONFIG)
    assert {name for name in snapshot(out) if not name.startswith("logs/")} == {"tables/notes.txt", "tables/s.csv"}


@pytest.mark.slow
def test_an_interrupted_job_does_not_make_its_old_files_incomplete(out):
    (marks := out / ".snakemake/incomplete").mkdir(exist_ok=True)
    (marks / urlsafe_b64encode(b"tables/s.csv").decode()).write_text('{"external_jobid": null}')
    run = [*NIMSWEEP, "run", "s.yaml", "--out", "out", "--"]
    shell(*run, "--report", "made.html")
    shell(*run, "--delete-all-output")
    assert (out / "made.html").exists() and not (out / "tables/s.csv").exists()


@pytest.mark.slow
def test_a_module_leaves_the_backups_of_other_rules_to_snakemake(out):
    module = "module m:\n    snakefile: nimsweep.SNAKEFILE\n    config: {'study': 's.yaml', 'out': 'out'}\n"
    mine = "rule mine:\n    output: update('out/notes.txt')\n    shell: 'echo spoilt > {output}; false'\n"
    (out.parent / "Snakefile").write_text(f"import nimsweep\n{mine}\n{module}\nuse rule * from m\n")
    (out / "notes.txt").write_text("mine")
    assert "Error in rule mine" in attempt(*SNAKEMAKE, "--force", "mine").stderr
    assert (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("flag", ["--list-target-rules", "--report=r.html", "-pn", "--unlock"])
@pytest.mark.slow
def test_reading_the_snakefile_changes_nothing(out, flag):
    write_study(out.parent / "s.yaml", EDITED)
    before = snapshot(out)
    done = attempt(*BARE, flag, *CONFIG)
    assert done.returncode == 0 or "report" in flag  # Snakemake reports only on finished work
    assert snapshot(out) == before


@pytest.mark.slow
def test_nor_does_a_look_through_nimsweep_run(out, cli):
    write_study(out.parent / "s.yaml", EDITED)
    before = snapshot(out)
    assert "rule merge_renamed" in cli("run", "s.yaml", "--out", "out", "--", "-pn")
    assert snapshot(out) == before


@pytest.mark.slow
def test_a_partial_set_of_shards_with_late_dates_redoes_nothing(out):
    first, second = sorted(out.glob("shards/*.json"))
    first.unlink()
    second.touch()
    assert jobs_of(out, *BARE, *CONFIG) == []


@pytest.mark.slow
def test_a_configfile_is_read_as_a_study_file_is(tmp_path):
    (tmp_path / "s.yaml").write_text("out: there\nsweeps: {s: {game: subtraction, sets: {size: 2, max: 010}}}")
    shell(*BARE, "there/tables/s.parquet", "--configfile", "s.yaml", cwd=tmp_path)
    assert pl.read_parquet(tmp_path / "there/tables/s.parquet").to_dicts() == computed(
        subtraction({"size": 2, "max": 10})
    )


@pytest.mark.slow
def test_a_bad_figure_gives_status_2(out):
    write_study(out.parent / "s.yaml", {"s": TRIPLES | {"figures": {"f": {"x": "position[3]", "y": "value"}}}})
    done = attempt(*BARE, *CONFIG)
    assert done.returncode == 2 and "nimsweep: sweeps.s.figures.f" in done.stderr and nimsweep.verify(out).ok
    done = attempt(*BARE, "out/figures/s/f.pdf", *CONFIG)
    assert done.returncode == 1 and "out/figures/s/f.pdf was not made; see out/logs/publish_s.log" in done.stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("stuyd=s.yaml", "did you mean 'study'"),
        ("study=nothing.yaml", "no study file"),
        ("sweeps={s: {}}", "`game`"),
        ("out=2026_12", "out=./2026_12"),
    ],
)
@pytest.mark.slow
def test_a_bad_config_gets_one_line(tmp_path, config, cause):
    done = attempt(*BARE, "--config", config, cwd=tmp_path)
    (line,) = [
        line for line in done.stderr.splitlines() if not line.startswith("Using") and "still reading" not in line
    ]
    assert done.returncode == 2 and cause in line and not snapshot(tmp_path)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--", "--config", "foo=1"], "config key 'foo'"),
        (["--", "--directory", "there"], "another study or folder"),
        (["--", "tables/s.parqet"], "did you mean 'tables/s.parquet'"),
        (["--", "--forcerun", "zzz"], "unknown target 'zzz'"),
        (["--", "--no-such-flag"], "unrecognized arguments: --no-such-flag"),
        (["--", "--executor", "cluster-generic"], "--jobs"),
        (["--profile", "slrum"], "unknown profile"),
        (["--", "--profile", "slrum"], "unknown profile"),
        (["--", "--default-storage-provider", "s3"], "storage provider 's3'"),
    ],
)
def test_bad_arguments_for_snakemake(refused, tmp_path, words, cause):
    write_study(tmp_path / "s.yaml", {"s": COUNTS})
    assert cause in refused("run", "s.yaml", *words)


@pytest.mark.slow
def test_the_module_example_runs_from_an_installed_package(tmp_path):
    (example,) = re.findall(r"```python\n# Snakefile\n(.*?)```", (ROOT / "docs/workflow.md").read_text(), re.DOTALL)
    (tmp_path / "Snakefile").write_text(example)
    shell(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", cwd=ROOT)
    shutil.unpack_archive(next(tmp_path.glob("dist/*.whl")), tmp_path / "site", "zip")
    options = {"cwd": tmp_path, "variables": {"PYTHONPATH": tmp_path / "site"}}
    assert "site" in shell(sys.executable, "-c", "import nimsweep; print(nimsweep.SNAKEFILE)", **options)
    out, longest = tmp_path / "results/mine", tmp_path / "longest.txt"

    write_study(tmp_path / "mine.yaml", {"triples": subtraction({"size": 3, "max": 8})})
    shell(*SNAKEMAKE, **options)
    assert longest.read_text() == "[2, 5, 7] has period 22\n" and nimsweep.verify(out).ok

    shutil.rmtree(out / "shards")
    before = snapshot(tmp_path)
    assert "Nothing to be done" in attempt(*SNAKEMAKE, "--cores", "1", **options).stderr
    assert snapshot(tmp_path) == before

    shutil.rmtree(tmp_path / ".snakemake")
    write_study(tmp_path / "mine.yaml", {"triples": subtraction({"size": 3, "max": 10})})
    assert "shards were deleted" in attempt(*SNAKEMAKE, "longest.txt", **options).stderr
    assert longest.read_text() == "[3, 7, 10] has period 45\n"


def test_paths_in_the_config_are_taken_as_typed(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert path_in({"out": "~/res"}, "out") == str(tmp_path / "res")
    assert path_in({"out": 202612}, "out") == "202612" and "quote it" in caplog.text
    monkeypatch.setattr(sys, "argv", ["snakemake", "--config", "out=2026", "study=1.10"])
    assert path_in({"out": 2026}, "out") == "2026"
    with pytest.raises(nimsweep.InputError, match=r"study=\./1\.10"):
        path_in({"study": 1.1}, "study")


@pytest.mark.slow
def test_a_module_takes_a_study_inline(tmp_path):
    module = f"module m:\n    snakefile: nimsweep.SNAKEFILE\n    config: {{'sweeps': {{'{{2, c}}': {COUNTS}}}}}\n"
    (tmp_path / "Snakefile").write_text(f"import nimsweep\n{module}\nuse rule * from m\n")
    shell(*SNAKEMAKE, cwd=tmp_path)
    assert nimsweep.Results(tmp_path / "results/study").table("{2, c}")["p_count"][-1] == "4"


@pytest.mark.slow
def test_a_folder_two_levels_up_is_not_mixed_up_with_one_here(out, tmp_path):
    here = tmp_path / "x/y"
    shutil.copytree(out, here / "out")
    (out / "tables/s.csv").unlink()
    before = snapshot(here / "out")
    shell(*BARE, "--config", "study=../../s.yaml", "out=../../out", cwd=here)
    assert snapshot(here / "out") == before and (out / "tables/s.csv").exists()


@pytest.mark.slow
def test_a_result_of_an_earlier_study_is_no_target(out):
    write_study(out.parent / "s.yaml", EDITED)
    done = attempt(*BARE, "out/tables/s.csv", *CONFIG)
    assert done.returncode == 1 and "out/tables/s.csv is a result of an earlier study" in done.stderr


@pytest.mark.slow
def test_a_folder_in_use_is_neither_emptied_nor_run_as_a_module(out):
    module = "module m:\n    snakefile: nimsweep.SNAKEFILE\n    config: {'study': 's.yaml', 'out': 'out'}\n"
    (out.parent / "Snakefile").write_text(f"import nimsweep\n{module}\nuse rule * from m\n")
    with lock.locked(Folder(out)):
        for command in ([*BARE, "--delete-all-output", *CONFIG], [*SNAKEMAKE, "--forceall"]):
            assert "another run is using out" in attempt(*command).stderr
    assert nimsweep.verify(out).ok
