"""Ways to run a sweep in a test."""

import csv
import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import psutil
import pytest
import yaml

import nimsweep
from nimsweep.batch import Batch
from nimsweep.pipeline.plan.jobs import Job
from nimsweep.pipeline.stages import checks, group_tables, merge, shard
from nimsweep.pipeline.store.folder import Draft, Folder
from nimsweep.study.parsing import parse_sweep

ROOT = Path(__file__).parents[1]
NIMSWEEP = [sys.executable, "-m", "nimsweep"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "2"]
AWKWARD = "my 'odd' \"run\" [1] {x} é $HOME"
# The quickest sweep to run: it needs no kernel to plan, and has one figure.
COUNTS = {"game": "welter", "measure": "density", "coins": 2, "squares": "2..9"}
TRIPLES = {"game": "welter", "measure": "value", "positions": {"size": 3, "max": 9}}  # 120 rows and one figure
TWO_SHARDS = 0.0001  # seconds for each, for TRIPLES


def slow(*values):
    """Return a case of a test that is left to `make test-slow`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def published(name):
    with (ROOT / "tests" / "published" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def ints(text):
    return [int(word) for word in text.split()]


def subtraction(sets, **keys):
    return {"game": "subtraction", "sets": sets, **keys}


def computed(keys):
    """Return a sweep's rows, each variant in one batch."""
    sweep = parse_sweep("test", keys)
    spans = sweep.measure.ranked().spans()
    return Batch.join([sweep.compute(v, span) for v in sweep.measure.variants() for span in spans]).rows()


def assert_plain_solver_agrees(keys):
    engine, rows = parse_sweep("test", keys).engine, computed(keys)
    assert rows
    for row in rows:
        expected = engine.recompute(row, 10**8)
        assert expected and {name: row[name] for name in expected} == expected, row
    return rows


def reduce_to_tables(keys, out, pieces=1, threads=1):
    """Call the reduction on a sweep `s` cut into equal pieces, for tests of the reduction alone."""
    sweep, folder, names = parse_sweep("s", keys), Folder(out), []
    spans = sweep.measure.ranked().spans()
    cuts = [
        pair for s in spans for pair in pairwise(sorted({s.start + len(s) * i // pieces for i in range(pieces + 1)}))
    ]
    for variant in range(len(sweep.measure.variants())):
        names.append([f"{variant}-{start}" for start, _ in cuts])
        for name, (start, stop) in zip(names[-1], cuts):
            job, draft = Job("shard", name, "", variant=variant, start=start, stop=stop), Draft(folder)
            draft.stamp(job.stamp, shard.run(draft, sweep, job, threads, lambda ranks: None))
            draft.commit()
    merge.run(draft := Draft(folder), sweep, names)
    draft.commit()
    if sweep.keys.checks and not sweep.keys.keep:
        checks.run(draft, sweep)
        draft.commit()
    if sweep.keys.groups and not sweep.keys.keep:
        group_tables.run(draft, sweep)
        draft.commit()
    return sweep


def results_of(sweeps, out, **options):
    return nimsweep.run({"sweeps": sweeps}, out, **options)


def write_study(path, sweeps, **keys):
    path.write_text(yaml.safe_dump({"sweeps": sweeps, **keys}, sort_keys=False))
    return path


def attempt(*command, variables=None, **options):
    environment = os.environ | {name: str(value) for name, value in (variables or {}).items()}
    words = [str(word) for word in command]
    return subprocess.run(words, capture_output=True, text=True, **{"env": environment, "timeout": 280} | options)


def shell(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def table_bytes(out):
    return {path.name: path.read_bytes() for path in sorted(Path(out, "tables").iterdir())}


def snapshot(out):
    """Return the time and content of each file, but for Snakemake's own."""
    files = (path for path in Path(out).rglob("*") if path.is_file() and ".snakemake" not in path.parts)
    return {
        str(path.relative_to(out)): (path.stat().st_mtime_ns, path.read_bytes())
        for path in files
        if path.name not in ("snakemake.log", "lock")
    }


def jobs_since(before, out):
    """Return the jobs whose logs have been written since a snapshot, in alphabetical order."""
    logs = [name for name, state in snapshot(out).items() if name.startswith("logs/") and before.get(name) != state]
    return sorted("shard" if name.startswith("logs/shard/") else Path(name).stem for name in logs)
