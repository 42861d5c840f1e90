"""Real runs through Snakemake."""

import subprocess

import polars as pl
import pytest

from support import NIMSWEEP, computed, shell, subtraction, write_study

TINY = subtraction({"size": 3, "max": 12}, let={"a": "moves[0]"}, rule=["wall", "sink"], checks={"low": "period < 40"})


def test_a_run_prints_its_findings_and_writes_its_files(tmp_path):
    study = write_study(tmp_path / "tiny.yaml", {"tiny": TINY})
    printed = shell(*NIMSWEEP, "run", study, cwd=tmp_path)
    out = tmp_path / "results" / "tiny"
    assert "tiny: 440 rows" in printed and "54, for {3, 8, 11}" in printed and "results/tiny" in printed
    assert "check low FAILS" in printed and len(printed.splitlines()) < 12
    table = pl.read_parquet(out / "tables" / "tiny.parquet")
    assert table.to_dicts() == computed(TINY)
    assert pl.read_csv(out / "tables" / "tiny.csv")["moves"][0] == "1 2 3"
    for name in ("period", "preperiod", "period-distribution", "p-density"):
        assert (out / "figures" / "tiny" / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (out / "figures" / "tiny" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    assert "Nothing to do" in shell(*NIMSWEEP, "run", study, cwd=tmp_path)


@pytest.mark.slow
def test_an_expression_that_fails_in_a_worker_is_bad_input(tmp_path):
    study = write_study(tmp_path / "s.yaml", {"s": subtraction([[2, 4, 7], [1, 2]], let={"x": "period // preperiod"})})
    done = subprocess.run([*NIMSWEEP, "run", study], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == "nimsweep: sweeps.s.let.x: 'period // preperiod' divides by zero for {1, 2}"
