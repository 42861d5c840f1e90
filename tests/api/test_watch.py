"""`run --watch`, as a process whose files are edited."""

import signal
import subprocess
from contextlib import contextmanager

import pytest

import nimsweep
from nimsweep.api.watch import WatchedStudy
from support import COUNTS, NIMSWEEP, wait_for, write_study


@contextmanager
def watching(home):
    """Yield a function that waits until some words have been printed so many times."""
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 (a shell may have ignored it)
    with (home / "printed").open("w") as printed:
        command = [*NIMSWEEP, "run", "s.yaml", "--out", "out", "--watch", "--cores", "1"]
        with subprocess.Popen(command, cwd=home, stdout=printed, stderr=printed, preexec_fn=restore) as run:
            try:
                yield lambda words, times=1: wait_for(lambda: (home / "printed").read_text().count(words) >= times)
                run.send_signal(signal.SIGINT)
                assert run.wait(30) == 0
            finally:
                run.kill()
    assert "Traceback" not in (home / "printed").read_text()


@pytest.mark.slow
def test_it_follows_edits_and_outlives_errors(tmp_path):
    def save(**figure):
        figures = {"f": {"x": "squares", "y": "p_density"} | figure}
        write_study(tmp_path / "s.yaml", {"s": COUNTS | {"figures": figures, "default_figures": False}})

    save(y="p_densty")
    with watching(tmp_path) as until:
        until("did you mean 'p_density'")
        save()
        until("Done in")
        first = (tmp_path / "out/figures/s/f.png").read_bytes()
        save(xlabel="another")
        until("Watching", 3)
    assert (tmp_path / "out/figures/s/f.png").read_bytes() != first


@pytest.mark.slow
def test_an_edit_during_a_long_run_keeps_its_finished_shards(tmp_path):
    (tmp_path / "g.py").write_text("""import time, nimsweep

class G(nimsweep.HeapGame):
    def options(self, heap):
        if self.moves == (3,) and heap == 1:
            open("../busy", "w"), time.sleep(600)
        return [heap - s for s in self.moves if s <= heap]
""")

    def save(*moves):
        sweep = {"game": "G", "sets": {"size": 1, "max_move": list(moves)}, "max_heaps": 30, "default_figures": False}
        write_study(tmp_path / "s.yaml", {"s": sweep}, plugins=["g.py"])

    save(1, 3)
    with watching(tmp_path) as until:
        wait_for((tmp_path / "busy").exists)
        finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/shards/*.json")}
        (tmp_path / "s.yaml").write_text("sweeps: [")
        until("nimsweep: s.yaml")
        save(1, 5)
        until("Watching")
    assert all(path.stat().st_mtime_ns == written for path, written in finished.items())
    assert nimsweep.Results(tmp_path / "out").table("s")["observed_period"].to_list() == [2, 10]


@pytest.mark.parametrize("name", ["s.yaml", "g.py", "my.mplstyle", "sets.txt"])
@pytest.mark.parametrize("at_first", ["there", "missing"])
def test_every_file_that_the_study_reads_is_watched(tmp_path, name, at_first):
    (tmp_path / "g.py").write_text("import nimsweep\nclass G(nimsweep.HeapGame):\n def options(s, h): return []")
    (tmp_path / "my.mplstyle").write_text("font.size: 8")
    (tmp_path / "sets.txt").write_text("2,5")
    sweeps = {"s": {"game": "G", "sets": {"file": "sets.txt"}}}
    watched = WatchedStudy(str(write_study(tmp_path / "s.yaml", sweeps, plugins=["g.py"], style="my.mplstyle")))
    watched.load()
    content = (tmp_path / name).read_text()
    if at_first == "missing":
        (tmp_path / name).unlink()
        with pytest.raises(nimsweep.InputError):
            watched.load()
    assert not watched.is_edited()
    (tmp_path / name).write_text(f"{content}\n")
    assert watched.is_edited()


def test_a_study_that_is_not_there_is_refused(refused):
    assert "no study file" in refused("run", "nothing.yaml", "--watch")


@pytest.mark.slow
def test_rules_that_loop_while_the_run_is_planned_give_way_to_their_mend(tmp_path):
    def save(line):
        (tmp_path / "g.py").write_text(f"import nimsweep\nclass G(nimsweep.HeapGame):\n def options(s, h):\n  {line}")

    save("while True: open('busy', 'w').close()")
    write_study(tmp_path / "s.yaml", {"s": {"game": "G", "max_heaps": 9, "default_figures": False}}, plugins=["g.py"])
    with watching(tmp_path) as until:
        wait_for((tmp_path / "busy").exists)
        save("return range(h)")
        until("Watching")
    assert nimsweep.Results(tmp_path / "out").table("s")["observed_saltus"].to_list() == [1]
