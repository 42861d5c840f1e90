import gc
import re
import shutil

import pytest
from hypothesis import HealthCheck, settings

import nimsweep
from nimsweep.cli.main import COMPILER_NOTICE, main
from nimsweep.kernels import compiling
from nimsweep.runner import launcher
from support import TRIPLES, TWO_SHARDS, write_study

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does; the compiler makes objects by the million
compiling.SMALL_SWEEP = compiling.SPARED_ROWS = 0  # in this process even the smallest sweep exercises the kernels


@pytest.fixture(scope="session", autouse=True)
def _warm_workers():
    """Runs in this process share one Snakemake and its workers. A test of another environment starts a process."""
    with launcher.kept_warm():
        yield


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        assert status == 0, err
        return out

    return run


@pytest.fixture
def refused(cli, capsys, tmp_path):
    """Run a command that must be refused in one line, writing nothing, and return that line."""

    def run(*words):
        before = sorted(tmp_path.rglob("*"))
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        err = re.sub(
            rf"(?m)^({re.escape(COMPILER_NOTICE)}|.* s since the start\)|[\d,]+ heaps computed)\n", "", err
        )  # on a slow machine
        assert (status, out, err.count("\n")) == (2, "", 1), err
        assert sorted(tmp_path.rglob("*")) == before
        return err

    return run


@pytest.fixture(scope="session")
def finished_once(tmp_path_factory):
    home = tmp_path_factory.mktemp("finished")
    nimsweep.run(write_study(home / "s.yaml", {"s": TRIPLES}), home / "out", shard_seconds=TWO_SHARDS)
    assert len(list(home.glob("out/shards/*.json"))) == 2
    return home


@pytest.fixture
def out(finished_once, tmp_path, monkeypatch):
    """The finished results of s.yaml, which lies beside them in the current folder."""
    shutil.copytree(finished_once, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "out"
