"""The two promises: the public interface only grows, and stored results still open.

`released/` records what was released: each interface, a results folder of each format, and the working files of
the first. Add to them; never change what is there.
"""

import json
import os
import shutil

import polars as pl
import pytest

import nimsweep
from interface import REQUIRED, interface
from nimsweep.pipeline.store.folder import FORMAT
from support import NIMSWEEP, ROOT, SNAKEMAKE, jobs_since, shell, snapshot, write_study

RELEASED = ROOT / "tests" / "released"


@pytest.mark.parametrize("pinned", ["interface.json", "interface-1.1.json"])
def test_nothing_released_is_gone_or_has_another_default(pinned):
    now = interface()
    for topic, released in json.loads((RELEASED / pinned).read_text()).items():
        for name, default in released.items():
            assert name in now[topic], (topic, name)
            assert default in (now[topic][name], REQUIRED), (topic, name)
        assert {name for name, default in now[topic].items() if default == REQUIRED} <= set(released), topic


def test_format_1_opens_and_verifies(tmp_path):
    results = nimsweep.Results(shutil.copytree(RELEASED / "format-1", tmp_path / "out"))
    assert results.manifest["format"] == 1 and len(results.sweeps) == 5
    for name, facts in results.manifest["sweeps"].items():
        assert len(results.table(name)) == facts["kept"] and len(results.summary(name))
    assert results.records("periods")["period"].max() == 22 and results.checks("periods")["failed"].to_list() == [1]
    verification = nimsweep.verify(results.folder)
    assert verification.ok and len(verification.checked) == 6 and "too large" not in str(verification)


def test_format_2_opens_and_verifies(tmp_path):
    results = nimsweep.Results(shutil.copytree(RELEASED / "format-2", tmp_path / "out"))
    assert results.manifest["format"] == 2 and len(results.sweeps) == 6
    for name, facts in results.manifest["sweeps"].items():
        assert len(results.table(name)) == facts["kept"] and len(results.summary(name))
    assert results.groups("pairs", "by-b")["count"].to_list() == [23, 22]
    assert results.fits("pairs")["period (b 3)"]["modulus"] == 2
    assert results.checks("pairs")["given"].to_list() == ["b == 3 and c % 2 == 1"]
    assert results.table("octal")["period"].to_list() == [12, None]
    assert results.table("observed")["observed_period"].to_list() == [2]
    assert results.figure("pairs", "rows").axes
    verification = nimsweep.verify(results.folder, run_plugins=True)
    assert verification.ok and "too large" not in str(verification)


def test_a_folder_of_format_2_is_run_again_with_no_row_recomputed(tmp_path):
    out = shutil.copytree(RELEASED / "format-2", tmp_path / "out")
    assert [sweep.shards for sweep in nimsweep.forecast(out / "study.yaml", out)] == [0] * 6


def test_the_present_format_has_its_folder():
    assert (RELEASED / f"format-{FORMAT}" / "manifest.json").exists()


def released_folder(tmp_path, with_shards):
    shutil.copytree(RELEASED / "format-1", out := tmp_path / "out")
    if with_shards:
        shutil.copytree(RELEASED / "working-files-1", out, dirs_exist_ok=True)
    for stage in ("shards", "tables/*.parquet", "tables/*.checks.parquet", "tables/*.[ct][se][vx]", "figures", "*.*"):
        for path in [*out.glob(stage), *out.glob(f"{stage}/**/*")]:
            os.utime(path)  # git does not keep the order in which they were written
    return out


def assert_released_rows(out, sweeps):
    old, new = nimsweep.Results(RELEASED / "format-1"), nimsweep.Results(out)
    for name in sweeps:
        for read in (nimsweep.Results.table, nimsweep.Results.summary):
            assert read(new, name).select(read(old, name).columns).equals(read(old, name))


@pytest.mark.slow
def test_the_released_study_gives_the_released_tables(tmp_path):
    assert_released_rows(tmp_path, nimsweep.run(RELEASED / "format-1" / "study.yaml", tmp_path).sweeps)


@pytest.mark.parametrize("with_shards", [False, True])
@pytest.mark.slow
def test_a_released_folder_is_taken_over_with_no_row_recomputed(tmp_path, with_shards):
    out = released_folder(tmp_path, with_shards)
    before = snapshot(out)
    sweeps = nimsweep.run(out / "study.yaml", out).sweeps
    assert {job.partition("_")[0] for job in jobs_since(before, out)} <= {"check", "publish", "report"}
    assert_released_rows(out, sweeps)
    before = snapshot(out)
    shell(*SNAKEMAKE, "--snakefile", nimsweep.SNAKEFILE, "--config", "study=out/study.yaml", "out=out", cwd=tmp_path)
    assert snapshot(out) == before


def test_a_released_folder_without_shards_gets_a_new_figure_and_loses_a_sweep(tmp_path):
    out = released_folder(tmp_path, with_shards=False)
    shutil.copytree(out / "inputs", tmp_path / "inputs")
    sweeps = nimsweep.Results(out).manifest["study"]["sweeps"]
    kept = {"periods": sweeps["periods"] | {"figures": {"new": {"x": "a", "y": "period"}}}}
    before = snapshot(out)
    results = nimsweep.run(write_study(tmp_path / "s.yaml", kept), out)
    assert jobs_since(before, out) == ["check_periods", "publish_periods", "report"]
    assert_released_rows(out, ["periods"])
    assert results.checks("periods")["failed"].to_list() == [1] and "check short FAILS" in str(results)
    assert (out / "figures/periods/new.pdf").exists() and not list(out.glob("*/heaps*"))
    assert (out / "inputs/style.mplstyle").exists() and nimsweep.verify(out).ok
    (out / "manifest.json").unlink()
    assert nimsweep.run(tmp_path / "s.yaml", out).jobs_run == 1


def test_the_tables_of_a_released_run_that_ended_without_a_manifest_are_used(tmp_path):
    out = released_folder(tmp_path, with_shards=True)
    study = nimsweep.Results(out).manifest["study"]
    (out / ".nimsweep/plan.json").write_text(json.dumps({"study": study}))
    shutil.copy(out / "study.yaml", out / "s.yaml")
    shutil.rmtree(out / "shards")
    for name in ("manifest.json", "report.html"):
        (out / name).unlink()
    assert [sweep.shards for sweep in nimsweep.forecast(out / "s.yaml", out)] == [0] * 5


@pytest.mark.slow
def test_the_shards_of_an_unfinished_released_run_are_used(tmp_path):
    shutil.copytree(RELEASED / "working-files-1" / "shards", tmp_path / "shards")
    tables = [f"tables/{name}.parquet" for name in nimsweep.Results(RELEASED / "format-1").sweeps]
    shell(*NIMSWEEP, "run", RELEASED / "format-1" / "study.yaml", "--out", tmp_path, "--", *tables)
    assert [job.partition("_")[0] for job in jobs_since({}, tmp_path)] == ["merge"] * 5
    for name in tables:
        assert pl.read_parquet(tmp_path / name).equals(pl.read_parquet(RELEASED / "format-1" / name))


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"nimsweep": "99", "format": 99}')
    for call in (nimsweep.Results, lambda out: nimsweep.run("cubic", out)):
        with pytest.raises(nimsweep.InputError, match="newer nimsweep"):
            call(tmp_path)
