"""A real SLURM, stand-ins for the commands of one with accounting, and a second executor."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

import nimsweep
from nimsweep.pipeline.store.folder import Folder
from nimsweep.runner import cluster_queue, executor_fixes, progress, snakemake_options
from support import (
    AWKWARD,
    NIMSWEEP,
    ROOT,
    TRIPLES,
    TWO_SHARDS,
    attempt,
    shell,
    snapshot,
    table_bytes,
    wait_for,
    write_study,
)

pytestmark = pytest.mark.slow

QUICK = ["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"]
# The first two jobs never start, and end in the states that the plugin overlooks. The nodes have no home folder.
STAND_INS = {
    "sbatch": """
        jobs=$(dirname "$0")/jobs; echo "$*" >> "$jobs.asked"; id=$(wc -l < "$jobs.asked")
        case $id in 1) state="CANCELLED by 1000";; 2) state=PREEMPTED;; *) state=COMPLETED;; esac
        for word; do case $word in --wrap=*) command=${word#--wrap=};; esac; done
        export HOME=/dev/null/home SLURM_JOB_ID=$id SLURM_CPUS_PER_TASK=1
        [ $id -le 2 ] || sh -c "$command" >> "$jobs.log" 2>&1 || state=FAILED
        echo "$id|$state" >> "$jobs"; echo $id""",
    "srun": 'while [ "${1#-}" != "$1" ]; do case $1 in -n) shift;; esac; shift; done; exec "$@"',
    "sacct": 'case "$*" in *JobIdRaw*) cat "$(dirname "$0")/jobs";; esac',
    "squeue": 'echo "PartitionTimeLimit|$RESULTS"; echo "Priority|/elsewhere"',
    "sinfo": 'case "$*" in *version*) echo slurm 24.05.0;; *) echo "main*";; esac',
    "scontrol": "true",
    "sacctmgr": "true",
    "scancel": "true",
}


# A queue that starts no job, and is slow in everything. `sacct` never comes back with the states.
SLOW_QUEUE = STAND_INS | {
    "sbatch": 'cd "$(dirname "$0")"; echo $$ >> submitted; touch $$.job; sleep 1; echo $$',
    "sacct": 'case "$*" in *JobIdRaw*) touch "$(dirname "$0")/asked"; sleep 100;; esac',
    "squeue": 'ls "$(dirname "$0")" | sed -n "s/[.]job$//p"',
    "scancel": 'cd "$(dirname "$0")"; sleep 2; for id; do rm $id.job; done',
}


def install(commands, scripts):
    """Write stand-ins into a folder, and return a PATH that finds them first."""
    commands.mkdir(exist_ok=True)
    for name, script in scripts.items():
        (commands / name).write_text(f"#!/bin/sh\n{script}\n")
        (commands / name).chmod(0o755)
    return f"{commands}{os.pathsep}{os.environ['PATH']}"


def generic(*words):
    executor = ["--executor", "cluster-generic", "--jobs", "9", "--cluster-generic-submit-cmd", "qsub"]
    return [*NIMSWEEP, "run", "s.yaml", "--out", "out", "--", *executor, "--seconds-between-status-checks", "1", *words]


def results_in(out):
    return {name: content for name, (_, content) in snapshot(out).items() if not name.startswith("logs/")}


def interrupted(command, moments, path=None):
    """Press Ctrl-C at each of these moments, and return what the run said."""
    environment = os.environ | {"PATH": path or os.environ["PATH"]}
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a shell may have ignored it)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment, preexec_fn=restore) as run:
        try:
            for moment in moments:
                wait_for(moment)
                run.send_signal(signal.SIGINT)
            said = run.communicate(timeout=200)[1]
        finally:
            run.kill()
    assert run.returncode == 1 and said.endswith("resumes\n")
    return said


def named_in(said):
    return {job for line in said.splitlines() if "may still be" in line for job in line.rpartition(": ")[2].split()}


def slurm_is_up():
    return shutil.which("sinfo") and subprocess.run(["sinfo"], capture_output=True).returncode == 0


needs_slurm = pytest.mark.skipif(
    "CI" not in os.environ and not slurm_is_up(), reason="no SLURM answers; .ci/with-slurm starts one"
)
MANY_JOBS = [*NIMSWEEP, "run", "s.yaml", "--out", "new", "--profile", "slurm", "--shard-seconds", "1e-5", "--", *QUICK]


@needs_slurm
def test_ctrl_c_empties_the_real_queue_of_jobs_that_slurm_would_not_requeue(out):
    def queued(field="%i"):
        lines = shell("squeue", "--me", "--noheader", f"--format=%Z|{field}").splitlines()
        return [line.rpartition("|")[2] for line in lines if line.startswith(f"{out.parent}/new|")]

    def several_wait():
        return len(jobs := queued()) > 2 and "Requeue=0" in shell("scontrol", "show", "job", jobs[0])

    held = ["--default-resources", "slurm_extra='--hold'"]
    assert not named_in(interrupted([*MANY_JOBS, *held], [several_wait])) and not queued()


@pytest.mark.parametrize("scancel", ["slow", "fails", "hangs"])
def test_ctrl_c_cancels_or_names_every_job_while_slurm_is_busy(out, scancel):
    commands = out.parent / "bin"
    scripts = {"slow": SLOW_QUEUE["scancel"], "fails": "exit 1", "hangs": f"touch '{commands}/hanging'; sleep 100"}
    path = install(commands, SLOW_QUEUE | {"scancel": scripts[scancel]})
    moments = [(commands / "asked").exists]
    if scancel == "hangs":
        moments.append((commands / "hanging").exists)
    named = named_in(interrupted(MANY_JOBS, moments, path))
    submitted = set((commands / "submitted").read_text().split())
    remaining = {job.stem for job in commands.glob("*.job")}
    assert submitted and remaining == (set() if scancel == "slow" else submitted)
    assert remaining <= named and bool(named) == bool(remaining)


def test_ctrl_c_names_the_jobs_of_a_queue_that_cannot_cancel(out):
    (out / "report.html").unlink()
    path = install(out.parent / "bin", {"qsub": "echo 17.head"})
    said = interrupted(generic(), [lambda: "17.head" in cluster_queue.unfinished(Folder(out))], path)
    assert named_in(said) == {"17.head"}


def test_slurm_without_sacct(out, monkeypatch):
    scripts = {name: script for name, script in STAND_INS.items() if not name.startswith("sacct")}
    install(commands := out.parent / "bin", scripts | {"squeue": 'cat "$(dirname "$0")/jobs"'})
    for name in ("sh", "bash", "dirname", "wc", "cat", "which"):
        (commands / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(commands))
    (out / "report.html").unlink()
    assert nimsweep.run("s.yaml", out, profile="slurm", snakemake_args=QUICK).jobs_run == 1


def test_an_old_slurm_plugin_is_refused(refused, tmp_path, monkeypatch):
    write_study(tmp_path / "s.yaml", {"s": TRIPLES})
    monkeypatch.setenv("PATH", install(tmp_path / "bin", STAND_INS))
    monkeypatch.setattr(snakemake_options, "version", lambda name: "2.3.1")
    assert "too old" in refused("run", "s.yaml", "--profile", "slurm")


def test_a_profile_that_replaces_ours_is_named(out, monkeypatch, caplog):
    (profile := out.parent / "config/snakemake/slurm").mkdir(parents=True)
    (profile / "config.yaml").write_text("printshellcmds: true")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(out.parent / "config"))
    (out / "report.html").unlink()
    assert nimsweep.run("s.yaml", out, profile="slurm").jobs_run == 1 and str(profile) in caplog.text


@needs_slurm
def test_slurm_gives_the_same_tables_in_a_folder_with_an_awkward_name(out):
    write_study(out.parent / "s.yaml", {"it's $(s)": TRIPLES})
    shell(*NIMSWEEP, "run", "s.yaml", "--out", AWKWARD, "--profile", "slurm", "--", "--retries", "0", *QUICK)
    there = out.parent / AWKWARD
    assert (there / "logs/snakemake.log").read_text().count("submitted with SLURM jobid") == 4
    assert list(table_bytes(there).values()) == list(table_bytes(out).values())


def test_cancelled_and_preempted_jobs_are_tried_again(out, monkeypatch):
    monkeypatch.setenv("PATH", install(commands := out.parent / "bin", STAND_INS))
    monkeypatch.setenv("RESULTS", str(out))
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    (out / "report.html").unlink()
    told = []
    assert nimsweep.run("s.yaml", out, profile="slurm", snakemake_args=QUICK, progress=told.append).jobs_run == 1
    assert re.findall(r" -t (\d+)", (commands / "jobs.asked").read_text()) == ["10"] * 3
    assert any(line.waiting_for == "1 job in the queue (PartitionTimeLimit)" for line in told)


@pytest.mark.parametrize("rule", ["merge_s", "shard"])
def test_a_node_that_cannot_write_harms_no_finished_file(tmp_path, monkeypatch, rule):
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path / "s.yaml", {"s": TRIPLES | {"positions": {"size": 3, "max": 60}}})
    shell(*NIMSWEEP, "run", "s.yaml", "--out", out := tmp_path / "out", "--", "--until", "merge_s")
    before = results_in(out)
    assert len(before["tables/s.parquet"]) > 40 * 512
    path = install(out.parent / "bin", {"qsub": '(ulimit -f 40; sh "$1") >/dev/null 2>&1; echo $$'})
    failed = attempt(*generic("--forcerun", rule, "--until", "merge_s"), variables={"PATH": path})
    assert results_in(out) == before
    assert failed.returncode == 1 and "too large" in failed.stderr


def test_half_a_backup_of_an_earlier_release_is_not_put_back(out):
    before = results_in(out)
    (backups := out / ".snakemake/backups/tables").mkdir(parents=True, exist_ok=True)
    (backups / "s.parquet").write_bytes(before["tables/s.parquet"][:100])
    path = install(out.parent / "bin", {"qsub": "exit 1"})
    assert attempt(*generic("--forcerun", "merge_s"), variables={"PATH": path}).returncode == 1
    assert results_in(out) == before


def test_a_job_that_the_queue_starts_twice_at_once_does_no_harm(out):
    before = table_bytes(out)
    path = install(out.parent / "bin", {"qsub": '(sh "$1" & sh "$1"; wait) >&2; echo $$'})
    shell(*generic("--forcerun", "shard", "--until", "merge_s"), variables={"PATH": path})
    assert table_bytes(out) == before and all(map(Folder(out).intact, Folder(out).names("shards/*.json")))


def test_the_documented_cluster_generic_profile(out):
    page = (ROOT / "docs/cluster.md").read_text()
    (profile,) = re.findall(r"```text\n# generic/config.yaml\n(.*?)```", page, re.DOTALL)
    (out.parent / "generic").mkdir()
    (out.parent / "generic/config.yaml").write_text(profile)
    (qsub := out.parent / "qsub").write_text('#!/bin/sh\nfor script; do :; done\nsh "$script" >&2\necho $$\n')
    qsub.chmod(0o755)
    options = ["--profile", "generic", "--shard-seconds", TWO_SHARDS, "--", "--seconds-between-status-checks", "1"]
    variables = {"PATH": f"{out.parent}{os.pathsep}{os.environ['PATH']}"}
    shell(*NIMSWEEP, "run", "s.yaml", "--out", "there", *options, variables=variables)
    assert (out.parent / "there/logs/snakemake.log").read_text().count("with external jobid") == 5
    assert table_bytes(out.parent / "there") == table_bytes(out)


def test_the_mends_are_left_out_where_the_executors_are_built_otherwise(monkeypatch):
    class Other:
        pass

    for name in ("snakemake_executor_plugin_slurm", "snakemake_interface_executor_plugins.executors.remote"):
        monkeypatch.setitem(sys.modules, name, Other)
    before = dict(vars(Other))
    executor_fixes.mend_executors()
    assert dict(vars(Other)) == before
