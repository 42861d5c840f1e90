"""From a study and a few options to a saved plan. Each way to run a study starts here."""

import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from nimsweep.inputs import InputError, activity, limits
from nimsweep.inputs.numbers import bounded
from nimsweep.pipeline.plan.jobs import Plan
from nimsweep.pipeline.store.folder import Draft, Folder, digest

if TYPE_CHECKING:
    from nimsweep.pipeline.plan.planner import Planner
    from nimsweep.pipeline.plan.sizing import Sizing
    from nimsweep.study.model import Study

StudyLike: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Study | None"
PLAN_VARIABLE = "NIMSWEEP_PLAN"  # tells the processes of a run where its plan is saved
PLANS = ".snakemake/nimsweep"  # below Snakemake's working folder, which cluster jobs share


class Request(NamedTuple):
    """A study that can be run, and where to."""

    study: "Study"
    folder: Folder
    sizing: "Sizing"

    def plan(self) -> "Planner":
        from nimsweep.pipeline.plan.planner import Planner

        activity.tell("planning the jobs, and checking the results that are already there")
        return Planner(*self)


def from_home(path: str | os.PathLike[str]) -> Path:
    """Expand a leading `~`, as a shell may not after `out=`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser fails on a name such as ~old)


def load_study(study: StudyLike) -> "Study":
    """Read a study from a file, from the name of a shipped one, or from a mapping."""
    from nimsweep.study.model import Study

    if isinstance(study, Study):
        return study
    activity.tell("reading the study")
    return Study.parse(dict(study)) if isinstance(study, Mapping) else Study.load(study)


def request(
    study: "Study", out: str | os.PathLike[str] | None, cores: Any, cluster: bool, shard_seconds: Any
) -> Request:
    """Check the options of a run, and estimate its work."""
    from joblib import cpu_count

    from nimsweep.pipeline.plan.sizing import Machine, Sizing

    if shard_seconds is not None and not (isinstance(shard_seconds, int | float) and 0 < shard_seconds < 1e7):
        raise InputError("--shard-seconds must be above 0 and below 1e7")
    cores = bounded(cpu_count() if cores is None else cores, 1, limits.CORES, "--cores")
    machine = Machine(cores, cluster, shard_seconds)
    root = Path("results", study.name) if out is None else from_home(out)
    activity.tell("estimating the work")
    return Request(study, Folder(root), Sizing(study, machine))


def trigger_file(plan: Plan) -> str:
    """Name the file by which Snakemake learns which jobs are due.

    It is written anew with each plan, and is an input of every job. A job that is not due takes it as `ancient`.
    """
    return f"{PLANS}/{digest(plan.out)}.now"


def save(planner: "Planner", workdir: Path) -> str:
    """Save the plan, with the copies of the user's files beside it, and return its path from `workdir`.

    It is named after its content, so reading an edited study cannot disturb a run that is under way.
    """
    plan = planner.plan
    text = planner.plan.to_json()
    place = f"{PLANS}/{digest([plan.study, planner.study.style])}"
    plan_file = f"{place}/{digest(text)}.json"
    with Draft(Folder(workdir)) as draft:
        for name, content in planner.copies.items():
            draft.write(f"{place}/{name}", content)
        draft.write(plan_file, text)
        draft.write(trigger_file(plan), secrets.token_hex())  # Snakemake overlooks a newer file with the same content
        draft.commit()
    now = (workdir / trigger_file(plan)).stat().st_mtime
    for name in {name for job in plan.due() for name in (*job.reads, *job.writes, job.stamp)}:
        with suppress(FileNotFoundError):
            if (planner.folder / name).stat().st_mtime >= now:  # from a machine with another clock
                os.utime(planner.folder / name, (now - 1, now - 1))
    return plan_file
