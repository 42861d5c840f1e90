"""Running again: no stale work, no wasted work, and nothing lost."""

import json
import os
import shutil
import time

import polars as pl
import pytest

import nimsweep
from nimsweep.runner import planning
from support import (
    COUNTS,
    NIMSWEEP,
    ROOT,
    TRIPLES,
    attempt,
    jobs_since,
    results_of,
    shell,
    snapshot,
    table_bytes,
    write_study,
)

LARGER = TRIPLES | {"positions": {"size": 3, "max": 11}}
FIGURE = {"figures": {"f": {"x": "position[0]", "y": "value"}}}


def rerun(out, **sweeps):
    before = snapshot(out)
    results = results_of(sweeps, out)
    jobs = jobs_since(before, out)
    assert results.jobs_run == len(jobs)
    return jobs


def due(out, sweeps, **keys):
    study = planning.load_study({"sweeps": sweeps, **keys})
    return [job.stage for job in planning.request(study, out, 2, False, None).plan().plan.due()]


def test_a_due_job_says_why(out):
    (out / "tables/s.summary.parquet").unlink()
    study = planning.load_study({"sweeps": {"s": TRIPLES | {"checks": {"c": "value > 0"}}}})
    why = {job.stage: job.why_due for job in planning.request(study, out, 2, False, None).plan().plan.jobs.values()}
    assert why["shard"] is None
    assert "missing" in why["merge"] and "is due" in why["publish"] and "new" in why["check"]


@pytest.mark.slow
def test_only_what_changed_is_done(out):
    assert nimsweep.run("s.yaml", out).jobs_run == 0
    assert rerun(out, s=TRIPLES | {"checks": {"c": "value > 0"}}) == ["check_s", "report"]
    assert rerun(out, s=TRIPLES | FIGURE, t=COUNTS) == ["merge_t", "publish_s", "publish_t", "report", "shard"]
    assert not (out / "tables/s.checks.parquet").exists() and "check c" not in str(nimsweep.Results(out))
    assert rerun(out, renamed=TRIPLES) == ["merge_renamed", "publish_renamed", "report"]
    assert [path.name for path in (out / "figures").iterdir()] == ["renamed"]
    assert all(name.startswith("renamed.") for name in table_bytes(out))
    assert results_of({"renamed": TRIPLES}, out).unused_shards == 1
    assert results_of({"renamed": TRIPLES}, out, prune=True).unused_shards == 0
    assert len(list(out.glob("shards/*"))) == 4 and nimsweep.verify(out).ok


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"tables": {"t": {"columns": ["value"]}}}, "publish report"),
        ({"play": ["normal", "misere"]}, "merge shard publish report"),
        ({"play": "misere"}, "merge shard publish report"),
        ({"let": {"twice": "2 * value"}}, "merge shard publish report"),
        ({"keep": {"top": 1, "by": "value"}}, "merge shard publish report"),
        ({"game": "silver-dollar"}, "merge shard publish report"),
    ],
)
def test_what_each_key_outdates(out, change, stages):
    assert sorted(due(out, {"s": TRIPLES | change})) == sorted(stages.split())


@pytest.mark.slow
def test_under_keep_a_check_outdates_the_shards(tmp_path):
    keys = COUNTS | {"keep": {"top": 1, "by": "p_count"}, "checks": {"c": "p_count > 1"}}
    assert "FAILS on 2 of 8 rows" in str(results_of({"s": keys}, tmp_path))
    assert due(tmp_path, {"s": keys}) == [] and due(tmp_path, {"s": keys}, title="New") == ["report"]
    assert "shard" in due(tmp_path, {"s": keys | {"checks": {"c": "p_count > 0"}}})


def test_raising_max_computes_only_the_new_sets(out, tmp_path, caplog):
    assert rerun(out, s=LARGER) == ["merge_s", "publish_s", "report", "shard"]
    assert list(out.glob("shards/*-120-220.json")) and not caplog.text
    results_of({"s": LARGER}, tmp_path / "fresh")
    assert table_bytes(out) == table_bytes(tmp_path / "fresh")


@pytest.mark.slow
def test_undoing_an_edit_brings_the_old_rows_back_whatever_the_dates(out):
    before = table_bytes(out)
    shell(*NIMSWEEP, "run", write_study(out.parent / "t.yaml", {"s": LARGER}), "--out", out, "--", "tables/s.parquet")
    assert len(pl.read_parquet(out / "tables/s.parquet")) == 220
    shutil.rmtree(out / ".snakemake")
    for path in out.rglob("*"):
        os.utime(path, (time.time() + 3600,) * 2)
    assert rerun(out, s=TRIPLES) == ["merge_s", "publish_s", "report"] and table_bytes(out) == before


def test_the_csv_and_figures_are_rebuilt_without_shards(out, caplog):
    before = table_bytes(out)
    shutil.rmtree(out / "shards")
    assert nimsweep.run("s.yaml", out).jobs_run == 0
    shutil.rmtree(out / "figures")
    (out / "tables/s.csv").write_text("saved;again")
    assert rerun(out, s=TRIPLES) == ["publish_s", "report"]
    assert table_bytes(out) == before and nimsweep.verify(out).ok
    assert [path.read_text() for path in out.glob("edited/tables/*")] == ["saved;again"]
    assert "tables/s.csv was changed" in caplog.text


@pytest.mark.parametrize(("name", "deleted"), [("s", ["shards"]), ("renamed", ["shards", ".nimsweep"])])
@pytest.mark.slow
def test_an_old_table_stays_until_its_rows_are_recomputed(out, name, deleted):
    for folder in deleted:
        shutil.rmtree(out / folder)
    before = table_bytes(out)
    write_study(out.parent / "s.yaml", {name: LARGER})
    stopped = attempt(*NIMSWEEP, "run", "s.yaml", "--out", out, "--", "--omit-from", f"merge_{name}")
    assert stopped.stderr.startswith(f"{name}: shards were deleted, so rows must be recomputed")
    assert list(out.glob("shards/*.json")) and table_bytes(out) == before and nimsweep.verify(out).ok


@pytest.mark.slow
def test_a_merge_that_fails_leaves_the_old_table(out):
    before = table_bytes(out)
    write_study(out.parent / "s.yaml", {"s": LARGER})
    shell(*NIMSWEEP, "run", "s.yaml", "--out", out, "--", "--omit-from", "merge_s")
    (rows,) = out.glob("shards/*-120-220/rows*")

    def damage(progress):  # after the plan has found it whole
        rows.write_bytes(b"")

    with pytest.raises(nimsweep.RunError, match="damaged during the run"):
        nimsweep.run("s.yaml", out, progress=damage)
    assert table_bytes(out) == before and nimsweep.verify(out).ok


@pytest.mark.parametrize("pattern", ["*/rows*", "*/counts*", "*/notable*", "*.json"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"0", b"1").replace(b"PAR", b"par")]
)
def test_a_damaged_shard_is_found(out, pattern, damage):
    path = min(out.glob(f"shards/{pattern}"))
    path.write_bytes(damage(path.read_bytes()))
    assert sorted(due(out, {"s": TRIPLES})) == ["merge", "publish", "report", "shard"]


@pytest.mark.slow
def test_a_damaged_shard_is_recomputed_and_what_killed_jobs_left_is_cleared(out, cli):
    before = table_bytes(out)
    min(out.glob("shards/*/rows*")).write_bytes(b"")
    litter = [out / "shards" / f"{'0' * 20}-0-9" / "counts.parquet", out / "tables" / ".nimsweep-unfinished-0"]
    for path in litter:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert "Recomputed 1 damaged shard" in cli("run", "s.yaml", "--out", out)
    assert table_bytes(out) == before and not any(path.exists() for path in litter)


@pytest.mark.slow
def test_a_bad_figure_or_table_is_an_error_in_a_whole_report(out):
    bad = {"figures": {"f": {"x": "position[3]", "y": "value"}}, "tables": {"t": {"columns": ["1 // value"]}}}
    write_study(out.parent / "s.yaml", {"s": TRIPLES | bad})
    done = attempt(*NIMSWEEP, "run", "s.yaml", "--out", out)
    assert done.returncode == 2 and "s: 120 rows" in done.stdout
    assert done.stderr.splitlines()[-1].startswith("nimsweep: sweeps.s.tables.t: '1 // value' divides by zero")
    report = (out / "report.html").read_text()
    assert "Error in figures.f" in report and "Error in tables.t" in report and "value-distribution" in report
    assert nimsweep.verify(out).ok and not list(out.glob("*/s/f.*"))
    with pytest.raises(nimsweep.InputError, match="and 1 other error"):
        nimsweep.run("s.yaml", out)
    assert rerun(out, s=TRIPLES | FIGURE) == ["publish_s", "report"]
    assert "Error" not in (out / "report.html").read_text()


def test_a_removed_sweep_leaves_and_the_users_files_stay(out):
    mine = [out / name for name in ("notes", "tables/s.notes", "shards/x.json", "tables/s.csv", "../outside")]
    for path in mine:
        path.write_text("mine")
    manifest = json.loads((out / "manifest.json").read_text())
    manifest["files"]["../outside"] = nimsweep.pipeline.store.folder.sha256(mine[-1])
    (out / "manifest.json").write_text(json.dumps(manifest))
    assert results_of({"t": COUNTS}, out, prune=True).sweeps == ["t"]
    assert not (out / "tables/s.parquet").exists() and all(path.read_text() == "mine" for path in mine)


@pytest.mark.parametrize(
    "name",
    ["tables/s.t.tex", "tables/s.csv", "figures/s/f.png", "report.html", "study.yaml", "logs/report.log", "tables"],
)
def test_a_file_of_the_users_is_never_replaced(refused, tmp_path, name):
    write_study(tmp_path / "s.yaml", {"s": TRIPLES | FIGURE | {"tables": {"t": {"columns": "value"}}}})
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert f"{name} is not" in refused("run", "s.yaml", "--out", ".")


def test_nor_is_it_in_a_folder_of_ours(out, refused):
    (out / "figures/s/f.pdf").write_text("mine")
    write_study(out.parent / "s.yaml", {"s": TRIPLES | FIGURE})
    assert "figures/s/f.pdf is not nimsweep's" in refused("run", "s.yaml", "--out", out)


def test_a_study_is_not_written_over(refused, tmp_path):
    write_study(tmp_path / "study.yaml", {"s": COUNTS})
    assert "would be replaced" in refused("run", "study.yaml", "--out", ".")
    assert "not a folder" in refused("run", "study.yaml", "--out", "study.yaml")


def test_a_table_that_the_study_reads_is_not_removed_or_changed(out, refused):
    reader = {"game": "silver-dollar", "measure": "value", "positions": {"file": "out/tables/s.parquet"}}
    for sweeps in ({"t": reader}, {"s": reader}, {"s": LARGER, "t": reader}):
        write_study(out.parent / "s.yaml", sweeps)
        assert "reads out/tables/s.parquet" in refused("run", "s.yaml", "--out", "out")
    before = snapshot(out)["tables/s.parquet"]
    assert len(results_of({"s": TRIPLES | FIGURE, "t": reader}, out).table("t")) == 120
    assert snapshot(out)["tables/s.parquet"] == before and nimsweep.verify(out).ok


@pytest.mark.slow
def test_the_users_style_and_study_in_the_results_folder_stay(tmp_path):
    (style := tmp_path / "inputs/style.mplstyle").parent.mkdir()
    style.write_text("font.size: 7\r\n")
    nimsweep.run(write_study(tmp_path / "s.yaml", {"s": COUNTS}, style="inputs/style.mplstyle"), tmp_path)
    edited = write_study(tmp_path / "study.yaml", {"s": COUNTS}).read_text()
    assert nimsweep.run(tmp_path / "study.yaml", tmp_path).jobs_run == 2 and nimsweep.verify(tmp_path).ok
    assert style.read_bytes() == b"font.size: 7\r\n" and (tmp_path / "study.yaml").read_text() == edited


@pytest.mark.slow
def test_shards_survive_edits_to_the_source_but_not_a_new_version(out, tmp_path):
    for part in ("analysis", "workflow", "profiles", "config"):
        shutil.copytree(ROOT / part, tmp_path / "clone" / part, ignore=shutil.ignore_patterns("__pycache__"))
    package = tmp_path / "clone/analysis/nimsweep"
    for path in package.glob("[!k]*/*.py"):  # but the kernels, which would be compiled again
        path.write_text(path.read_text() + "# edited\n")
    (out / "tables/s.parquet").unlink()
    command = [*NIMSWEEP, "run", "s.yaml", "--out", out, "--dry-run"]
    assert "0 positions in 0 shards" in shell(*command, variables={"PYTHONPATH": package.parent})
    with (package / "engines/coins/value.py").open("a") as source:
        source.write("CoinValues.version = 2\n")
    assert "120 positions in 1 shard" in shell(*command, variables={"PYTHONPATH": package.parent})


def test_a_file_that_is_edited_or_made_during_the_run_is_saved(out):
    def edit(progress):
        if not (out / "figures/s/f.csv").exists():
            (out / "tables/s.csv").write_text("edited")
            (out / "figures/s/f.csv").write_text("made")

    results_of({"s": TRIPLES | FIGURE}, out, progress=edit)
    assert sorted(path.read_text() for path in out.glob("edited/**/*.csv")) == ["edited", "made"]


@pytest.mark.slow
def test_a_finished_table_is_not_redone_for_a_shard_that_another_sweep_needs(tmp_path):
    both = {"a": COUNTS | {"play": "normal, misere"}}
    results_of(both, tmp_path)
    shutil.rmtree(tmp_path / "shards")
    assert rerun(tmp_path, **both, b=COUNTS) == ["merge_b", "publish_b", "report", "shard"]
