"""A small question does not wait for the compiler. A long one shows how far it is, and survives a kill."""

import re
import subprocess
import sys

import pytest

import nimsweep
from nimsweep.cli.main import COMPILER_NOTICE, main
from nimsweep.cli.status import StatusLine
from nimsweep.engines import long_search
from nimsweep.kernels import cycles
from nimsweep.kernels.subtraction import along
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.plan.jobs import Job, Plan
from nimsweep.pipeline.store.folder import SEARCHES, Folder
from nimsweep.runner import progress
from nimsweep.runner.shard_log import ShardState
from support import COUNTS, NIMSWEEP, attempt, ints, published, subtraction, wait_for, write_study

SMALL_QUESTIONS = [
    "period 2,5,7 --json",
    "period 2,8,25 --rule sink --play misere --values outcome --json",
    "period 2,5,7 --max-heaps 20 --json",
    "period 2,3,5 --all-but --json",
    "period 1,2,3 --game welter --fixed 2,5 --json",
    "period 4,8 --all-but --values outcome --max-heaps 41 --json",
    "period 4,8 --all-but --values outcome --max-heaps 40 --json",
    "period 1,2 --game silver-dollar --fixed 3,20,40 --json",
    "period 2,4,7 --game silver-dollar --fixed 5,20 --max-heaps 39 --json --word",
    "period 2,4,7 --game silver-dollar --fixed 5,20 --max-heaps 38 --json",
    "period 1,2 --game silver-dollar --fixed 3 --play misere --json",
    "period --game welter --fixed 2,5 --json",
    "values 2,5,7 --rule sink",
    "values 2,3 --all-but",
    "values squares",
    "values 1,3 --game welter --fixed 2,4",
    "solve subtraction 1000000 --moves 2,5,7",
    "solve welter 2,5,9 --moves 1,2",
]
CUBIC = [40, 160, 481, 641]  # Althöfer and Bültermann's, with an outcome period of 3,667,561


def test_small_questions_load_no_compiler(cli):
    script = "import sys; from nimsweep.cli.main import main\n"
    script += "[main(question.split()) for question in sys.argv[1:]]; sys.exit('numba' in sys.modules)"
    done = attempt(sys.executable, "-c", script, *SMALL_QUESTIONS)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "".join(cli(*question.split()) for question in SMALL_QUESTIONS)  # here by the kernels


@pytest.mark.slow
def test_compiling_is_announced_once(tmp_path):
    command = [*NIMSWEEP, "values", "1", "--all-but", "--heaps", "5000"]
    told = [attempt(*command, variables={"NIMSWEEP_CACHE": tmp_path}).stderr for _ in range(2)]
    assert told == [f"{COMPILER_NOTICE}\n", ""]


@pytest.fixture
def watch(tmp_path, monkeypatch):
    """Return the progress lines for shards of 100 sets, as the first passes through states at given times."""

    def lines(states, seconds=(50,)):
        jobs = {f"s{n}": Job("shard", f"s{n}", "", f"s{n}", "new", seconds=s, stop=100) for n, s in enumerate(seconds)}
        for job in jobs.values():
            job.unit = "set"
        now, told, log = 0, [], tmp_path / jobs["s0"].log
        monkeypatch.setattr(progress.time, "monotonic", lambda: now)
        watcher = progress.Watcher(Folder(tmp_path), Plan("s", {}, jobs, False, [], []))
        log.parent.mkdir(parents=True)
        for now, state in states:  # noqa: B007
            log.write_text(ShardState(*state).line())
            told.append(str(watcher.look()))
        return told

    return lines


def test_the_time_left_ignores_compiling(watch):
    states = [(0, (0,)), (1, (0, 0, True)), (2, (10,)), (42, (10, 0, True)), (47, (20,)), (52, (30,)), (60, (30, 5000))]
    assert watch(states) == [
        "working on 100 sets",
        "compiling the kernels for this machine",
        "10 of 100 sets",
        "10 of 100 sets, compiling the kernels for this machine",
        "20 of 100 sets",
        "30 of 100 sets, about 35 s left",
        "30 of 100 sets, 5,000 heaps computed for the next set",
    ]


@pytest.mark.parametrize(
    ("states", "seconds"),
    [
        pytest.param([(1, 1), (100, 2), (200, 3)], [50], id="little done"),
        pytest.param([(1, 1), (100, 8), (200, 15)], [50], id="few sets"),
        pytest.param([(1, 1), (100, 3), (200, 40)], [50], id="speeding up"),
        pytest.param([(1, 1), (2, 40), (200, 42)], [50], id="slowing down"),
        pytest.param([(1, 1), (100, 45), (200, 90)], [50, 200], id="another sweep to come"),
    ],
)
def test_no_time_left_is_given_on_poor_evidence(watch, states, seconds):
    assert not any("left" in line for line in watch([(now, (ranks,)) for now, ranks in states], seconds))


def test_a_stalled_run_names_the_set(watch):
    assert "waiting for sets 1 to 100 of the sweep 's0'" in watch([(1, (2,)), (30, (2,))])[-1]
    assert Job("shard", "", "", "s", start=7, stop=8, before=2, unit="set").description().startswith("set number 3 ")


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_slow_planning_says_what_it_does(cli, tmp_path, monkeypatch, flags):
    shown = []

    def survey(sweep):
        wait_for(lambda: any("estimating the work" in line for line in shown))
        raise KeyboardInterrupt

    monkeypatch.setattr("nimsweep.inputs.activity.SILENT_SECONDS", 0)
    monkeypatch.setattr(StatusLine, "show", lambda self, line: shown.append(line))
    monkeypatch.setattr(workload, "survey_spans", survey)
    assert main(["run", str(write_study(tmp_path / "s.yaml", {"s": COUNTS})), *flags]) == 1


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
