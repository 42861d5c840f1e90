"""What an edit to a kernel recompiles, and who compiles it."""

import ast
import os
import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest

from nimsweep import kernels
from nimsweep.kernels import fingerprints
from support import shell

MODULES = [name.removeprefix("nimsweep.kernels.") for name in fingerprints._PATHS if name != "nimsweep.kernels"]
RATIO = "import numpy as n; from nimsweep.kernels.tally import ratios; ratios(n.array([1]), n.array([4]))"
COMPILED = RATIO + "; print(sum(ratios.stats.cache_misses.values()))"


def digests():
    return {name: fingerprints.of.__wrapped__(f"nimsweep.kernels.{name}") for name in MODULES}


@pytest.mark.parametrize(
    ("edited", "dependants", "others"),
    [
        ("subtraction/along/wave.py", "subtraction.along subtraction.streams", "subtraction.hops cycles tally"),
        ("simd/lowering.py", "tally subtraction.hops coins.coin_rows", "totals coins.coin_values"),
        ("records.py", "subtraction.hops octal.splitting sampling", "tally subsets cycles"),
        ("coins/ranks.py", "coins.coin_rows coins.coin_sieve", "subtraction.along subsets"),
        ("inlining.py", "totals tally subtraction.dense", "bins"),
    ],
)
def test_an_edit_outdates_its_dependants_alone(monkeypatch, edited, dependants, others):
    before, path = digests(), Path(kernels.__file__).parent / edited
    monkeypatch.setitem(kernels.SOURCES, path, kernels.SOURCES[path] + b"\n")
    monkeypatch.setattr(Path, "read_bytes", lambda path: kernels.SOURCES[path])
    changed = {name for name, digest in digests().items() if digest != before[name]}
    assert changed >= set(dependants.split()) and changed.isdisjoint(others.split())


def test_a_process_that_outlives_an_edit_shares_no_code(monkeypatch):
    monkeypatch.setitem(kernels.SOURCES, Path(kernels.__file__).parent / "bins.py", b"BINS = 2")
    first, second = digests(), digests()
    assert first["tally"] != second["tally"] and first["totals"] == second["totals"]


def test_kernels_import_only_in_the_way_that_the_fingerprints_follow():
    for path, source in kernels.SOURCES.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                assert not any(name.name.startswith("nimsweep") for name in node.names), path
            if isinstance(node, ast.ImportFrom):
                outside = node.module.startswith("nimsweep") and not node.module.startswith("nimsweep.kernels")
                assert not node.level and not (outside and b"kernels.jit" in source), path


@pytest.mark.slow
def test_an_edit_to_a_constant_in_another_file_recompiles(tmp_path):
    shutil.copytree(Path(kernels.__file__).parents[1], tmp_path / "nimsweep")
    variables = {"NIMSWEEP_CACHE": tmp_path / "cache", "PYTHONPATH": tmp_path}
    compiled = []
    for edited in ("totals.py", "cycles.py", "bins.py"):
        with (tmp_path / "nimsweep/kernels" / edited).open("a") as file:
            file.write("EDITED = 1\n")
        compiled.append(int(shell(sys.executable, "-c", COMPILED, variables=variables)))
    assert compiled == [1, 0, 1]


@pytest.mark.slow
def test_of_two_processes_one_compiles_even_after_a_kill(tmp_path):
    def start(script):
        variables = os.environ | {"NIMSWEEP_CACHE": str(tmp_path)}
        return subprocess.Popen([sys.executable, "-c", script], env=variables, stdout=subprocess.PIPE)

    dies = (
        "import os; from nimsweep.kernels import compiling; compiling.listeners += [lambda _: os.kill(os.getpid(), 9)]"
    )
    with start(f"{dies}; {RATIO}") as killed:
        assert killed.wait() == -9
    with start(COMPILED) as one, start(COMPILED) as other:
        assert int(one.stdout.read()) + int(other.stdout.read()) == 1


def test_no_kernel_returns_a_named_tuple():
    """Ctrl-C during such a kernel would crash the process."""
    modules = [import_module(found.name) for found in pkgutil.walk_packages(kernels.__path__, "nimsweep.kernels.")]
    compiled = [thing for module in modules for thing in vars(module).values() if hasattr(thing, "targetoptions")]
    returned = [thing.py_func.__annotations__["return"] for thing in compiled if thing.targetoptions.get("nogil")]
    assert len(returned) > 40
    assert not [kind for kind in returned for part in (kind, *get_args(kind)) if hasattr(part, "_fields")]
