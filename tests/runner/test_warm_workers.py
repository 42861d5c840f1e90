"""Local jobs in warm workers: what they share, what they must not, and how they die."""

import os
import signal
import subprocess

import psutil
import pytest

import nimsweep
from nimsweep.runner import launcher
from support import COUNTS, NIMSWEEP, SNAKEMAKE, gone, jobs_since, shell, snapshot, wait_for, write_study

FIGURES = {name: {"x": "squares", "y": "p_density", "xlabel": f"${name}^2$"} for name in "abc"}
DRAWN = COUNTS | {"figures": FIGURES, "default_figures": False}


def plugin(path, line):
    """Write a game whose sweep has a shard for each of k = 1 and 3. The line runs in the second, and only in a job."""
    path.write_text(f"""import ctypes, os, signal, sys, time, nimsweep

class G(nimsweep.HeapGame):
    def options(self, heap):
        if self.moves == (3,) and heap == 1:
            {line}
        return [heap - s for s in self.moves if s <= heap]
""")
    sweep = {"game": "G", "sets": {"size": 1, "max_move": [1, 3]}, "max_heaps": 30, "default_figures": False}
    return write_study(path.with_name("s.yaml"), {"s": sweep}, plugins=[path.name])


def published(out):
    files = [*out.glob("figures/*/*"), *out.glob("tables/*")]
    return {str(path.relative_to(out)): path.read_bytes() for path in files}


@pytest.mark.slow
def test_warm_workers_and_fresh_processes_write_the_same_bytes(tmp_path):
    study = write_study(tmp_path / "s.yaml", {"s": DRAWN})
    nimsweep.run(study, tmp_path / "warm", cores=2)
    assert "on 2 threads" in (tmp_path / "warm/logs/publish_s.log").read_text()
    shell(*SNAKEMAKE, "--snakefile", nimsweep.SNAKEFILE, "--config", "study=s.yaml", "out=fresh", cwd=tmp_path)
    assert len(published(tmp_path / "warm")) > 9 and published(tmp_path / "warm") == published(tmp_path / "fresh")


@pytest.mark.slow
@pytest.mark.skipif(not psutil.LINUX, reason="it reads the memory map of a process")
def test_figures_pass_through_snakemake_without_its_loading_what_draws_them(tmp_path):
    others = set(psutil.Process().children())
    with launcher.kept_warm():
        nimsweep.run({"sweeps": {"s": DRAWN}}, tmp_path, cores=2)
        (snakemake,) = set(psutil.Process().children()) - others
        libraries = " ".join(part.path for part in snakemake.memory_maps())
    assert "on 2 threads" in (tmp_path / "logs/publish_s.log").read_text()
    assert [name for name in ("numpy", "matplotlib", "polars", "numba") if name in libraries] == ["numpy"]


@pytest.mark.slow
def test_a_module_in_the_same_folder_does_not_redo_a_warm_run(tmp_path):
    nimsweep.run(write_study(tmp_path / "s.yaml", {"s": COUNTS}), tmp_path)
    (tmp_path / "Snakefile").write_text(
        "import nimsweep\nmodule m:\n  snakefile: nimsweep.SNAKEFILE\n  config: {'study': 's.yaml', 'out': '.'}\n"
        "use rule * from m\n"
    )
    before = snapshot(tmp_path)
    shell(*SNAKEMAKE, "report.html", cwd=tmp_path)
    assert jobs_since(before, tmp_path) == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("os.kill(os.getpid(), signal.SIGKILL)", "was killed"),
        ("ctypes.string_at(0)", "SIGSEGV"),
        ("os._exit(3)", "exit"),
    ],
)
@pytest.mark.slow
def test_a_worker_that_dies_fails_its_own_job_alone(tmp_path, line, cause):
    with pytest.raises(nimsweep.RunError, match=f"the worker for set number 2 of the sweep 's' .*{cause}") as error:
        nimsweep.run(plugin(tmp_path / "g.py", line), tmp_path / "out", cores=2)
    assert "\n" not in str(error.value) and len(list(tmp_path.glob("out/shards/*.json"))) == 1


@pytest.mark.slow
def test_an_edited_plugin_meets_no_state_of_the_old_one(tmp_path):
    nimsweep.run(plugin(tmp_path / "g.py", "sys.left_behind = True"), tmp_path / "out", cores=1)
    study = plugin(tmp_path / "g.py", "assert not hasattr(sys, 'left_behind')")
    assert nimsweep.run(study, tmp_path / "out", cores=1).table("s")["observed_period"].to_list() == [2, 6]


@pytest.mark.slow
def test_an_edited_style_meets_no_state_of_the_old_one(tmp_path):
    """matplotlib remembers how it has set a formula, whatever `mathtext.default` now is."""
    sweeps = {"s": DRAWN | {"figures": {"a": FIGURES["a"]}}}
    study, pictures = write_study(tmp_path / "s.yaml", sweeps, style="my.mplstyle"), []
    for face in ("it", "bf", "it"):
        (tmp_path / "my.mplstyle").write_text(f"mathtext.default: {face}\n")
        nimsweep.run(study, tmp_path / "out", cores=1)
        pictures.append((tmp_path / "out/figures/s/a.png").read_bytes())
    assert pictures[0] == pictures[2] != pictures[1]


@pytest.mark.slow
def test_workers_serve_run_after_run_and_end_with_the_last(tmp_path):
    def run(out):
        nimsweep.run({"sweeps": {"s": COUNTS | {"default_figures": False}}}, tmp_path / out, cores=1)
        return set(psutil.Process().children(recursive=True)) - others

    others = set(psutil.Process().children(recursive=True))
    with launcher.kept_warm():
        first = run("a")
        assert run("b") == first
        (worker,) = [process for process in first if "--multiprocessing-fork" in process.cmdline()]
        worker.kill()  # while it is idle
        last = run("c")
    wait_for(lambda: all(map(gone, first | last)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("victims", "how"),
    [("run", signal.SIGINT), ("run", signal.SIGKILL), ("launcher", signal.SIGKILL), ("both", signal.SIGKILL)],
)
def test_no_process_is_left_behind(tmp_path, victims, how):
    study = plugin(tmp_path / "g.py", f"open({str(tmp_path / 'busy')!r}, 'w'), time.sleep(600)")
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a shell may have ignored it)
    command = [*NIMSWEEP, "run", study, "--out", tmp_path / "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as run:
        wait_for((tmp_path / "busy").exists)
        family = psutil.Process(run.pid).children(recursive=True)
        (child,) = psutil.Process(run.pid).children()
        if victims == "both":
            child.suspend()  # so that it cannot end the others first
        for pid in {"run": [run.pid], "launcher": [child.pid], "both": [run.pid, child.pid]}[victims]:
            os.kill(pid, how)
        message = run.communicate(timeout=60)[1]
    wait_for(lambda: all(map(gone, family)))
    assert "Traceback" not in message and "leaked" not in message
    assert "resumes" in message or run.returncode == -signal.SIGKILL
