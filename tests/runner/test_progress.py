"""The line that says how far a run has come."""

import pytest

from nimsweep.pipeline.plan.jobs import Job, Plan
from nimsweep.pipeline.store.folder import Folder
from nimsweep.runner import progress
from nimsweep.runner.shard_log import ShardState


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
