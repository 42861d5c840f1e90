"""A long search shows how far it is, and survives a kill."""

import re
import subprocess

import pytest

import nimsweep
from nimsweep.engines import long_search
from nimsweep.kernels import cycles
from nimsweep.kernels.subtraction import along
from nimsweep.pipeline.store.folder import SEARCHES
from support import NIMSWEEP, attempt, ints, published, subtraction, wait_for, write_study

CUBIC = [40, 160, 481, 641]  # Althöfer and Bültermann's, with an outcome period of 3,667,561


class Killed(Exception):
    pass


@pytest.mark.parametrize("damaged", [False, True])
def test_period_goes_on_from_its_saved_search(damaged, tmp_path, monkeypatch):
    expected, counts = nimsweep.period(CUBIC, values="outcome"), []
    monkeypatch.setattr("nimsweep.kernels.compiling.cache_root", lambda: tmp_path)
    monkeypatch.setattr(long_search, "LONGEST_SECONDS", 0)
    monkeypatch.setattr(along, "FIRST_MEMORY", 64)
    monkeypatch.setattr(along, "MEMORY", 64)

    def kill(heaps):
        counts.append(heaps)
        if sum(counts) > 4_000_000:
            raise Killed

    with pytest.raises(Killed):
        nimsweep.period(CUBIC, values="outcome", progress=kill)
    (saved,) = tmp_path.glob("searches/*/*")
    if damaged:
        saved.write_bytes(saved.read_bytes()[:-200])
    counts.clear()
    assert nimsweep.period(CUBIC, values="outcome", progress=counts.append) == expected
    assert (counts[0] > 10 * cycles.BLOCK) != damaged  # it first tells of the heaps that it had
    assert not list(tmp_path.glob("searches/*"))


@pytest.mark.slow
def test_a_run_shows_the_heaps_of_one_long_set_and_resumes_it(tmp_path):
    (row,) = (row for row in published("subtraction") if row["period"] == "5452595200")
    study = write_study(
        tmp_path / "s.yaml", {"s": subtraction([ints(row["moves"])], values="outcome", max_heaps=10**10)}
    )
    out = tmp_path / "out"
    with subprocess.Popen([*NIMSWEEP, "run", study, "--out", out], stderr=subprocess.DEVNULL) as run:
        wait_for(lambda: list(out.glob(f"{SEARCHES}/{'?' * 20}.npz")))
        run.kill()
    (log,) = out.glob("logs/shard/*")
    heaps_before = int(re.findall(r"heaps since then: (\d+)", log.read_text())[0])
    wait_for(lambda: attempt(*NIMSWEEP, "run", study, "--out", out).returncode == 0)
    assert int(re.findall(r"heaps since then: (\d+)", log.read_text())[0]) > 2 * heaps_before
    assert nimsweep.Results(out).table("s")["outcome_period"].to_list() == [int(row["period"])]
    assert not (out / SEARCHES).exists()
