"""Snakemake's command line, from a profile and the user's further arguments. Snakemake's own parser reads them."""

import io
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import version
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from nimsweep.inputs import InputError, activity, shipped

_ON_THIS_MACHINE = (None, "local", "dryrun", "touch")  # executors
_PROFILE_FLAGS = ("--profile", "--workflow-profile")
_OLDEST_SLURM_PLUGIN = (2, 4)  # an older one would wait for a preempted job without end


class Options(NamedTuple):
    """Snakemake's arguments, and what `nimsweep run` must know of them."""

    arguments: list[str]
    executor: str | None = None
    cores: int | None = None  # if the profile or the arguments say
    targets: Sequence[str] = ()  # every rule or file that they name
    forcing: bool = False

    @property
    def cluster(self) -> bool:
        return self.executor not in _ON_THIS_MACHINE


def own_slurm_profile() -> Path | None:
    """Return the user's or the site's profile called `slurm`, which comes before ours."""
    from snakemake.cli import get_profile_dir

    found = get_profile_dir("./slurm")
    return Path(found[1]).absolute() if found else None


def _find_profile(name: str) -> Path:
    from snakemake.cli import get_profile_dir

    if name == "slurm" and not own_slurm_profile():
        if not find_spec("snakemake_executor_plugin_slurm"):
            raise InputError("--profile slurm needs the `slurm` extra; in a clone: pip install '.[slurm]'")
        return shipped.ROOT / "config" / "profiles" / name
    if not (found := get_profile_dir(name)):
        raise InputError(f"unknown profile {name!r}; give `slurm`, or a Snakemake profile")
    return Path(found[1]).absolute()


def _with_full_profile_paths(words: Sequence[str]) -> list[str]:
    """Find the profiles among Snakemake's arguments here, as it starts in the results folder."""
    found = []
    for before, word in pairwise(["", *words]):
        flag, _, name = word.partition("=")
        if before in _PROFILE_FLAGS and word != "none":
            word = str(_find_profile(word))
        elif flag in _PROFILE_FLAGS and name not in ("", "none"):
            word = f"{flag}={_find_profile(name)}"
        found.append(word)
    return found


def refuse_storage(provider: str | None) -> None:
    if provider:
        raise InputError(
            f"the results need a shared file system, not the storage provider {provider!r};"
            " leave out `default-storage-provider`"
        )


def _parse(arguments: list[str]) -> Any:
    """Parse the arguments as Snakemake would, and turn its complaint into one line."""
    from snakemake.cli import parse_args

    complaints = io.StringIO()
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(complaints):
            return parse_args(arguments)[1]
    except SystemExit as end:
        cause = complaints.getvalue().rpartition("error: ")[2] if end.code else "that only asks for help"
    except Exception as error:
        cause = str(error)
    raise InputError(f"Snakemake does not take its arguments or profile: {' '.join(cause.split())}")


def _for_slurm() -> list[str]:
    """Check that SLURM can be used, and return the arguments that this site needs."""
    if not shutil.which("sbatch"):
        raise InputError("the SLURM executor needs `sbatch`, and there is none here; run on a login node")
    plugin = version("snakemake-executor-plugin-slurm")
    if tuple(map(int, plugin.split(".")[:2])) < _OLDEST_SLURM_PLUGIN:
        raise InputError(f"the SLURM plugin {plugin} is too old; pip install 'snakemake-executor-plugin-slurm>=2.4'")
    activity.tell("asking SLURM whether it keeps accounts")
    try:
        subprocess.run(["sacct", "--jobs", "1"], capture_output=True, check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):  # there is no accounting, and Snakemake would wait for it
        return ["--slurm-no-account", "--slurm-status-command", "squeue"]
    return []


def read(profile: str | None, further: Sequence[str]) -> Options:
    """Check a profile and the arguments after `--`, and return what they ask for."""
    # Unless they are named, Snakemake takes profiles from $SNAKEMAKE_PROFILE, and from any folder called `default`.
    arguments = [f"--snakefile={shipped.SNAKEFILE}", f"--workflow-profile={shipped.ROOT / 'profiles/default'}"]
    if profile:
        arguments.append(f"--profile={_find_profile(profile)}")
    elif not any(word.startswith("--profile") for word in further):
        arguments.append("--profile=none")
    arguments += _with_full_profile_paths(further)
    if not profile and not further:
        return Options(arguments)
    parsed = _parse(arguments)
    if parsed.config or parsed.configfile or parsed.directory or Path(parsed.snakefile) != shipped.SNAKEFILE:
        given = f"the config key {parsed.config[0].partition('=')[0]!r}" if parsed.config else "another study or folder"
        raise InputError(f"`nimsweep run` cannot pass {given} to Snakemake; give the study and --out before the --")
    refuse_storage(parsed.default_storage_provider)
    named = (parsed.targets, parsed.forcerun, parsed.until, parsed.omit_from, parsed.prioritize)
    targets = [str(name) for names in named for name in names or ()]
    forcing = bool(parsed.force or parsed.forceall or parsed.forcerun)
    options = Options(arguments, parsed.executor, parsed.cores, targets, forcing)
    if not options.cluster:
        return options._replace(cores=parsed.cores or parsed.jobs)
    if not parsed.jobs:
        raise InputError(f"the executor {parsed.executor} needs `jobs: N` in the profile, or --jobs N after the --")
    return options


def command_line(options: Options, cores: int) -> list[str]:
    """Return all of Snakemake's arguments for a run."""
    if not options.cluster:
        # The jobs are threads that wait for warm workers. Snakemake keeps no record of their code, or a module that
        # later came to the same folder would find it changed.
        return [f"--cores={cores}", "--force-use-threads", "--drop-metadata", *options.arguments]
    # Each node keeps a source cache of its own, so that the path of ours is not put into the job's command.
    shared = ["input-output", "persistence", "software-deployment", "sources", "storage-local-copies"]
    slurm = _for_slurm() if options.executor == "slurm" else []
    return ["--shared-fs-usage", *shared, f"--local-cores={cores}", *slurm, *options.arguments]
