"""A small question does not wait for the compiler, and a command that must wait says why."""

import sys

import pytest

from nimsweep.cli.main import COMPILER_NOTICE, main
from nimsweep.cli.status import StatusLine
from nimsweep.pipeline.plan import workload
from support import COUNTS, NIMSWEEP, attempt, wait_for, write_study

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
