"""A real SLURM, stand-ins for the commands of one with accounting, and a second executor."""

import os
import re
import shutil
import subprocess
import sys

import pytest

import nimsweep
from nimsweep.api import clusters, progress
from nimsweep.pipeline.folder import Folder
from support import AWKWARD, NIMSWEEP, ROOT, TRIPLES, TWO_SHARDS, attempt, shell, snapshot, table_bytes, write_study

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


def slurm_is_up():
    return shutil.which("sinfo") and subprocess.run(["sinfo"], capture_output=True).returncode == 0


@pytest.mark.skipif("CI" not in os.environ and not slurm_is_up(), reason="no SLURM answers; .ci/with-slurm starts one")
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
def test_a_node_that_cannot_write_harms_no_finished_file(out, rule):
    before = results_in(out)
    assert len(before["tables/s.parquet"]) > 1024
    path = install(out.parent / "bin", {"qsub": '(ulimit -f 2; sh "$1") >/dev/null 2>&1; echo $$'})
    failed = attempt(*generic("--forcerun", rule), variables={"PATH": path})
    assert failed.returncode == 1 and "resumes" in failed.stderr
    assert results_in(out) == before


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
    clusters.mend_executors()
    assert dict(vars(Other)) == before
