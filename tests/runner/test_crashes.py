"""Runs that are really killed, in a folder with an awkward name."""

import os
import resource
import signal
import subprocess

import psutil
import pytest

import nimsweep
from support import (
    AWKWARD,
    NIMSWEEP,
    SNAKEMAKE,
    attempt,
    gone,
    results_of,
    shell,
    subtraction,
    table_bytes,
    wait_for,
    write_study,
)

pytestmark = pytest.mark.slow

SWEEPS = {"s": {"game": "welter", "measure": "value", "positions": {"size": 3, "max": 40}}}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    out = tmp_path_factory.mktemp("expected")
    results_of(SWEEPS, out, cores=1)
    return table_bytes(out)


def command_in(tmp_path, seconds):
    study = write_study(tmp_path / "s.yaml", SWEEPS)
    return [*NIMSWEEP, "run", str(study), "--out", str(tmp_path / AWKWARD), "--shard-seconds", str(seconds)]


def test_a_killed_run_resumes(tmp_path, expected):
    """test_warm_workers.py has the other kinds of death."""
    command, shards = [*command_in(tmp_path, 0.0002), "--cores", "1"], tmp_path / AWKWARD / "shards"
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        wait_for(lambda: list(shards.glob("*.json")))
        family = psutil.Process(run.pid).children(recursive=True)
        os.killpg(family[0].pid, signal.SIGSTOP)
        try:
            second = attempt(*command)
        finally:
            run.kill()
            os.killpg(family[0].pid, signal.SIGKILL)
    assert second.returncode == 2 and "another run" in second.stderr
    wait_for(lambda: all(map(gone, family)))
    assert not (tmp_path / AWKWARD / "manifest.json").exists()
    finished = {path: path.stat().st_mtime_ns for path in shards.glob("*.json")}
    shell(*command[:-1], "2")
    assert all(path.stat().st_mtime_ns == written for path, written in finished.items())
    assert table_bytes(tmp_path / AWKWARD) == expected and not list(tmp_path.rglob("*unfinished*"))


def test_a_disk_that_takes_no_more(tmp_path, expected):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    failed = subprocess.run(command := command_in(tmp_path, 9), capture_output=True, text=True, preexec_fn=limit)
    assert failed.returncode == 1 and "too large" in failed.stderr and "resumes" in failed.stderr
    shell(*command)
    assert table_bytes(tmp_path / AWKWARD) == expected


def test_ctrl_c_stops_verify_after_polars_is_imported(tmp_path):
    results_of({"s": subtraction([[26, 104, 313, 417]], values="outcome")}, tmp_path)
    command = [*NIMSWEEP, "verify", str(tmp_path), "--effort", "1e15"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as verify:
        wait_for(lambda: any("polars" in part.path for part in psutil.Process(verify.pid).memory_maps()))
        wait_for(lambda: psutil.Process(verify.pid).cpu_times().user > 4)
        verify.send_signal(signal.SIGINT)
        assert verify.communicate(timeout=30)[1].endswith("nimsweep: interrupted\n") and verify.returncode == 1


def test_a_bare_snakemake_holds_the_folder_and_resumes_after_a_kill(tmp_path, expected):
    write_study(tmp_path / "s.yaml", SWEEPS)
    config = ["--config", "study=s.yaml", f"out={AWKWARD}", "shard_seconds=0.1"]
    command = [*SNAKEMAKE, "--snakefile", str(nimsweep.SNAKEFILE), *config]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL, process_group=0) as run:
        wait_for(lambda: list((tmp_path / AWKWARD).glob("logs/shard/*")))
        os.killpg(run.pid, signal.SIGSTOP)
        try:
            second = attempt(*command, cwd=tmp_path)
            assert second.returncode == 2 and "another run" in second.stderr
            assert "merge_s" in shell(*command, "--dry-run", cwd=tmp_path)
        finally:
            os.killpg(run.pid, signal.SIGKILL)
    shell(*command, cwd=tmp_path)
    assert table_bytes(tmp_path / AWKWARD) == expected
