"""Runs that are really killed, in a folder with an awkward name, and a real SLURM."""

import os
import resource
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from support import NIMSWEEP, run_here, shell, subtraction, table_bytes, write_study

AWKWARD = "my 'odd' \"run\" [1] {x} é $HOME"
SWEEPS = {"s": {"game": "welter", "measure": "value", "positions": {"size": 3, "max": 40}}}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    out = tmp_path_factory.mktemp("expected")
    run_here({"sweeps": SWEEPS}, out)
    return table_bytes(out)


def command_in(tmp_path, seconds):
    study = write_study(tmp_path / "s.yaml", SWEEPS)
    return [*NIMSWEEP, "run", str(study), "--out", str(tmp_path / AWKWARD), "--shard-seconds", str(seconds)]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def descendants(run, module):
    found = []
    for child in psutil.Process(run.pid).children(recursive=True):
        try:
            found += [child] * (module in child.cmdline())
        except psutil.Error:
            continue
    return found


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_every_kind_of_death_resumes(tmp_path, expected):
    command, shards = [*command_in(tmp_path, 0.03), "--cores", "1"], tmp_path / AWKWARD / "shards"
    finished = {}
    for victim, how in [
        (None, signal.SIGINT),
        (None, signal.SIGKILL),
        ("launcher", signal.SIGKILL),
        ("worker", signal.SIGKILL),
    ]:
        restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a shell may have ignored it)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as run:
            wait_for(lambda known=finished: len(list(shards.glob("*.json"))) > len(known))
            if how == signal.SIGINT:
                second = subprocess.run(command, capture_output=True, text=True)
                assert second.returncode == 2 and "another run" in second.stderr
            workers = wait_for(lambda run=run: descendants(run, "nimsweep.api.worker"))
            os.kill(
                wait_for(lambda run=run, v=victim: descendants(run, f"nimsweep.api.{v}"))[0].pid if victim else run.pid,
                how,
            )
            message = run.communicate(timeout=60)[1]
        assert (run.returncode == 1 and "resumes" in message) or (victim, run.returncode) == (None, -signal.SIGKILL)
        assert "Traceback" not in message
        wait_for(lambda workers=workers: all(map(gone, workers)))
        finished = {path: path.stat().st_mtime_ns for path in shards.glob("*.json")} | finished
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


def test_a_home_folder_that_cannot_be_written(tmp_path, expected):
    (tmp_path / "file").touch()
    environment = os.environ | {"HOME": str(tmp_path / "file"), "XDG_CACHE_HOME": "", "TMPDIR": str(tmp_path)}
    shell(*command_in(tmp_path, 9), env=environment)
    assert table_bytes(tmp_path / AWKWARD) == expected


def slurm_is_up():
    return shutil.which("sinfo") and subprocess.run(["sinfo"], capture_output=True).returncode == 0


@pytest.mark.skipif("CI" not in os.environ and not slurm_is_up(), reason="no SLURM answers; .ci/with-slurm starts one")
def test_slurm_gives_the_same_tables(tmp_path):
    sweeps = {"s": subtraction({"size": 3, "max": 60}, checks={"c": "period < 200"})}
    study, out = write_study(tmp_path / "s.yaml", sweeps), tmp_path / AWKWARD
    quick = ["--retries", "0", "--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]
    shell(
        *NIMSWEEP,
        "run",
        study,
        "--out",
        out,
        "--profile",
        "slurm",
        "--shard-seconds",
        "0.005",
        "--",
        *quick,
        timeout=280,
    )
    assert (out / "logs" / "snakemake.log").read_text().count("submitted with SLURM jobid") >= 5
    run_here({"sweeps": sweeps}, tmp_path / "local")
    assert table_bytes(out) == table_bytes(tmp_path / "local")
