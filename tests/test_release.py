"""The two promises: the public interface only grows, and stored results still open.

`released/` records what was released: each interface, a results folder of each format, the working files of
the first, and users' programs with what they printed. Add to them; never change what is there.
"""

import json
import os
import shutil
import sys
from collections import namedtuple

import polars as pl
import pytest

import nimsweep
from interface import RECORDS, REQUIRED, interface, unpacked
from nimsweep.pipeline.store.folder import FORMAT
from support import NIMSWEEP, ROOT, SNAKEMAKE, jobs_since, shell, snapshot, table_bytes, write_study

RELEASED = ROOT / "tests" / "released"


def assert_kept(released, now):
    for topic, names in released.items():
        for name, default in names.items():
            assert name in now[topic], (topic, name)
            assert default in (now[topic][name], REQUIRED), (topic, name)
        assert {name for name, default in now[topic].items() if default == REQUIRED} <= set(names), topic
        assert topic not in RECORDS or now[topic] == names, f"{topic} unpacks in another way"


@pytest.mark.parametrize("pinned", ["interface.json", "interface-1.1.json", "interface-1.2.json"])
def test_nothing_released_is_gone_or_has_another_default(pinned):
    assert_kept(json.loads((RELEASED / pinned).read_text()), interface())


def test_the_pin_catches_a_field_that_is_added_to_a_result():
    longer = namedtuple("Verification", ["checked", "faults", "more"])
    with pytest.raises(AssertionError, match="unpacks"):
        assert_kept(interface(), interface() | {"python Verification": unpacked(longer)})


@pytest.mark.parametrize("release", ["1.0", "1.1"])
@pytest.mark.slow
def test_a_program_for_a_release_prints_what_it_did(release, tmp_path):
    shutil.copytree(RELEASED / f"programs-{release}", tmp_path, dirs_exist_ok=True)
    assert shell(sys.executable, "program.py", cwd=tmp_path) == (tmp_path / "printed.txt").read_text()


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
    assert results.fits("pairs")["period (b 3)"]["formula"] == "c + 3 if c ≡ 0 (mod 2); 2 if c ≡ 1 (mod 2), for c ≥ 4"
    assert results.checks("pairs")["given"].to_list() == ["b == 3 and c % 2 == 1"]
    assert results.table("octal")["period"].to_list() == [12, None]
    assert results.table("observed")["observed_period"].to_list() == [2]
    assert results.figure("pairs", "rows").axes
    verification = nimsweep.verify(results.folder, run_plugins=True)
    assert verification.ok and "too large" not in str(verification)


def test_format_3_opens_and_verifies(tmp_path):
    results = nimsweep.Results(shutil.copytree(RELEASED / "format-3", tmp_path / "out"))
    assert results.manifest["format"] == 3 and len(results.sweeps) == 5
    for name, facts in results.manifest["sweeps"].items():
        assert len(results.table(name)) == facts["kept"] and len(results.summary(name))
    assert results.table("boards")["p_count"].to_list() == [42]
    assert results.table("rows")["saltus"].to_list() == [1, 3, 3, 6]
    assert results.table("claimed").select("period", "claimed").rows() == [(22, 21), (4, 4)]
    assert results.groups("samples", "by-n").columns == ["n", "count", "median_period", "p90", "distinct_period"]
    assert results.figure("boards", "board").axes
    verification = nimsweep.verify(results.folder, run_plugins=True)
    assert verification.ok and "too large" not in str(verification)


@pytest.mark.parametrize("number", [2, 3])
def test_a_released_folder_is_run_again_with_no_row_recomputed(tmp_path, number):
    out = shutil.copytree(RELEASED / f"format-{number}", tmp_path / "out")
    assert {sweep.shards for sweep in nimsweep.forecast(out / "study.yaml", out)} == {0}


@pytest.mark.slow
def test_a_folder_of_format_2_keeps_its_tables_when_it_becomes_the_present_format(tmp_path):
    out = shutil.copytree(RELEASED / "format-2", tmp_path / "out")
    before = table_bytes(out)
    assert nimsweep.run(out / "study.yaml", out).manifest["format"] == FORMAT
    assert all(table_bytes(out)[name] == content for name, content in before.items() if name.count(".") == 1)
    assert nimsweep.verify(out, run_plugins=True).ok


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


@pytest.mark.slow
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
