"""Homes, caches, profiles and memory as users have them."""

import errno
import fcntl
import sys

import pytest

import nimsweep
from nimsweep.inputs import memory
from nimsweep.runner import planning, progress
from support import COUNTS, NIMSWEEP, TRIPLES, results_of, shell, subtraction, write_study

pytestmark = pytest.mark.slow

# One quick kernel, in a process of its own.
RATIO = "import numpy as n; from nimsweep.kernels.tally import ratios; print(ratios(n.array([1]), n.array([4])))"
CACHE_HITS = "; print(sum(ratios.stats.cache_hits.values()))"
GB = 10**9


def test_a_run_from_a_notebook_beside_other_results_with_a_cluster_profile_and_no_home(tmp_path):
    (tmp_path / "results/default").mkdir(parents=True)
    (tmp_path / "cluster").mkdir()
    (tmp_path / "cluster/config.yaml").write_text("executor: slurm\njobs: 9")
    (tmp_path / "file").touch()
    (tmp_path / "mine.mplstyle").write_text("font.size: 7")
    variables = {"HOME": tmp_path / "file", "XDG_CACHE_HOME": "", "TMPDIR": tmp_path, "NUMBA_DISABLE_JIT": 1}
    variables |= {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "SNAKEMAKE_PROFILE": tmp_path / "cluster"}
    write_study(tmp_path / "s.yaml", {"s": COUNTS}, style="mine.mplstyle")
    shell(*NIMSWEEP, "run", "s.yaml", "--out", "results", cwd=tmp_path, variables=variables)
    assert (tmp_path / "results/figures/s/p-density.pdf").exists() and nimsweep.verify(tmp_path / "results").ok


@pytest.mark.parametrize("given", [{"profile": "mine"}, {"snakemake_args": ["--profile", "mine"]}])
def test_a_profile_without_an_executor_runs_here(out, given):
    (out.parent / "mine").mkdir()
    (out.parent / "mine/profile.yaml").write_text("verbose: true")
    (out / "report.html").unlink()
    assert nimsweep.run("s.yaml", out, **given).jobs_run == 1
    assert "Resources before job selection" in (out / "logs/snakemake.log").read_text()


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, 524])
def test_a_disk_without_locks(out, monkeypatch, caplog, number):
    def flock(*arguments):
        raise OSError(number, "no locks")

    monkeypatch.setattr(fcntl, "flock", flock)
    assert len(nimsweep.run("s.yaml", out).table("s")) == 120 and "without locks" in caplog.text


def test_a_damaged_kernel_cache_mends_itself(tmp_path):
    def hits():
        printed = shell(sys.executable, "-c", RATIO + CACHE_HITS, variables={"NIMSWEEP_CACHE": tmp_path})
        assert printed.startswith("[0.25]")
        return int(printed.split()[-1])

    assert hits() == 0
    for damage in (lambda data: b"", lambda data: data[:-99] + bytes(99)):
        (file,) = (path for path in tmp_path.rglob("*") if path.is_file())
        file.write_bytes(damage(file.read_bytes()))
        assert hits() == 0
    assert hits() == 1


def test_kernels_work_where_numba_is_built_otherwise(tmp_path):
    other_numba = """
import numba.core.dispatcher as module
class Cache:
    def __init__(self, function): pass
    def load_overload(self, signature, context): context.refresh()
    def save_overload(self, signature, code): pass
module.FunctionCache = Cache
import numba.core.runtime; from numba.core import registry; del numba.core.runtime.rtsys
"""
    assert shell(sys.executable, "-c", other_numba + RATIO, variables={"NIMSWEEP_CACHE": tmp_path}) == "[0.25]\n"


def test_a_forked_pool_after_use_in_the_parent_with_jit_disabled():
    script = """
import multiprocessing, nimsweep
nimsweep.period([1, 2])
with multiprocessing.get_context("fork").Pool(2) as pool:
    print([len(row) for row in pool.map(nimsweep.values, [[2, 5, 7], "squares"])])
"""
    assert shell(sys.executable, "-c", script, variables={"NUMBA_DISABLE_JIT": 1}) == "[100, 100]\n"


@pytest.mark.parametrize(
    ("membership", "file"), [("0::/a/b", "a/memory.max"), ("3:cpu:/\n4:memory:/a", "memory/a/memory.limit_in_bytes")]
)
def test_the_limit_of_a_cgroup_is_seen(tmp_path, monkeypatch, membership, file):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/memory.max").write_text("max\n")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(f"{GB}\n")
    (tmp_path / "own").write_text(membership)
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    memory.require(GB // 2, "this")
    with pytest.raises(nimsweep.InputError, match="room for 700 MB"):
        memory.require(GB, "that")


def test_shards_that_do_not_fit_together_run_in_turn(tmp_path):
    # Each thread of these shards is expected to need 350 MB.
    options = ["--resources", "mem_mb=600"]
    results_of({"s": TRIPLES | {"play": "normal, misere"}}, tmp_path, cores=2, snakemake_args=options)
    assert "Execute 2 jobs" not in (tmp_path / "logs/snakemake.log").read_text()


def test_the_machines_memory_is_a_limit_by_default(out):
    assert f'"mem_mb", {memory.available() // 10**6})' in (out / "logs/snakemake.log").read_text()


def test_a_cluster_job_asks_for_what_it_needs_whatever_this_machine_has(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_cgroup_limits", lambda: [2 * GB])
    keys = subtraction({"named": "squares, cubes, triangular, fibonacci"}, measure="density", heaps=6 * GB)
    study = planning.load_study({"sweeps": {"s": keys | {"values": "outcome"}}})
    with pytest.raises(nimsweep.InputError, match="needs 18 GB"):
        planning.request(study, tmp_path, 4, False, None)
    shards = [job for job in planning.request(study, tmp_path, 4, True, None).plan().plan.due() if job.stage == "shard"]
    assert shards and all(18_000 < job.memory_at(1) < job.memory_at(3) < 24_000 for job in shards)


def test_a_quiet_run_says_what_it_waits_for(tmp_path, monkeypatch):
    """The job waits until that has been said."""
    (tmp_path / "g.py").write_text("""import os, time, nimsweep

class G(nimsweep.HeapGame):
    def options(self, heap):
        for _ in range(3000 * (heap == 1)):
            if not os.path.exists("../said"):
                time.sleep(0.01)
        return range(heap)
""")

    def hear(line):
        if "waiting for set number 1 of the sweep 's' (see " in str(line):
            (tmp_path / "said").touch()

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    sweeps = {"s": {"game": "G", "max_heaps": 9, "default_figures": False}}
    nimsweep.run({"sweeps": sweeps, "plugins": str(tmp_path / "g.py")}, tmp_path / "out", progress=hear)
    assert (tmp_path / "said").exists()


def test_jobs_that_only_read_tables_do_not_import_numba():
    modules = "nimsweep.pipeline.stages.merge, nimsweep.pipeline.stages.checks, nimsweep.publish.stage"
    modules += ", nimsweep.publish.report"
    assert shell(sys.executable, "-c", f"import sys, {modules}; print('numba' in sys.modules)") == "False\n"
