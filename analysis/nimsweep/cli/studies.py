"""The commands that list and run studies."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from nimsweep.cli import Commands
from nimsweep.cli.status import Working, complain
from nimsweep.inputs import InputError, RunError, choice, plural
from nimsweep.pipeline.store.folder import SNAKEMAKE_LOG
from nimsweep.publish.text.headlines import for_a_screen

if TYPE_CHECKING:
    from nimsweep.api.watch import WatchedStudy
    from nimsweep.runner.planning import StudyLike

_SHORT_RUN_SECONDS = 3  # an edit waits for so short a run to end, as stopping it would cost the warm workers


def _dry_run(args: Namespace, study: "StudyLike") -> None:
    """Print what a run would take."""
    from nimsweep.api.forecast import dry_request, forecasts
    from nimsweep.inputs.memory import size_words
    from nimsweep.runner.progress import duration

    with Working("starting"):
        request = dry_request(study, args.out, args.cores, args.profile, args.shard_seconds)
        found = list(forecasts(request))
    machine = request.sizing.machine
    for sweep in found:
        work = f"{plural(sweep.ranks, sweep.unit)} in {plural(sweep.shards, 'shard')}"
        cost = f"about {duration(sweep.core_seconds)} of one core and {size_words(sweep.disk_bytes)}"
        print(f"{sweep.sweep}: " + (f"{work}, {cost}" if sweep.core_seconds else "nothing to do"))
    seconds = sum(sweep.core_seconds for sweep in found)
    if machine.cluster:
        wait = f"{seconds / 3600:,.1f} core-hours"
    else:
        wait = f"{duration(seconds / machine.cores)} on {plural(machine.cores, 'core')}"
    print(f"Expect about {wait}, and {size_words(sum(sweep.disk_bytes for sweep in found))} in {request.folder.root}.")


def _run(args: Namespace, study: "StudyLike", meanwhile: Callable[[float], None] = lambda seconds: None) -> None:
    """Run a study and print its findings. `meanwhile` is called now and then, with the seconds so far."""
    from nimsweep.api.run import BadFigure, PartlyRun, run
    from nimsweep.runner.progress import duration

    began = time.monotonic()
    options = {key: getattr(args, key) for key in ("cores", "profile", "shard_seconds", "prune", "snakemake_args")}
    status = Working("starting")

    def show(progress: object) -> None:
        status.show(progress)
        meanwhile(time.monotonic() - began)

    try:
        with status:
            results = run(study, args.out, progress=show, **options)
    except PartlyRun as end:
        print(end.printed, end="")
        print(end, file=sys.stderr)
        return
    except BadFigure as error:
        print(for_a_screen(error.results.manifest["sweeps"]))
        raise
    print(for_a_screen(results.manifest["sweeps"]))
    if results.damaged_shards:
        print(f"Recomputed {plural(results.damaged_shards, 'damaged shard')}.")
    if results.unused_shards:
        print(f"Kept {plural(results.unused_shards, 'shard')} that this study no longer uses; --prune deletes such.")
    if args.snakemake_args and not results.jobs_run:
        print(f"Snakemake ran no job; what else it did is in {results.folder / SNAKEMAKE_LOG}.")
    done = f"Done in {duration(time.monotonic() - began)}" if results.jobs_run else "Nothing to do"
    print(f"{done}. Tables and figures are in {results.folder}; start with {results.folder / 'report.html'}")


def _run_until_edited(args: Namespace, watched: "WatchedStudy") -> None:
    """Run the study once. A long run gives way to an edit, but goes on if the edit has an error."""
    from nimsweep.api.watch import Edited

    def look(seconds: float) -> None:
        if seconds > _SHORT_RUN_SECONDS and watched.is_edited():
            try:
                watched.load()
            except InputError as error:
                complain(error)
            else:
                raise Edited

    with Working("starting"):
        study = watched.load()
    if args.dry_run:
        _dry_run(args, study)
    else:
        _run(args, study, look)


def _watch(args: Namespace) -> None:
    """Run the study again after each edit, until Ctrl-C."""
    from nimsweep.api.run import warm_up
    from nimsweep.api.watch import Edited, WatchedStudy
    from nimsweep.runner import launcher

    watched = WatchedStudy(args.study)
    with launcher.kept_warm(), watched.breaking_into_plugins():
        if not args.dry_run:
            warm_up(args.cores, args.profile, args.snakemake_args)
        while True:
            try:
                _run_until_edited(args, watched)
            except Edited:
                print("The study was edited, so it starts again with the shards that are finished.", flush=True)
                continue
            except (InputError, RunError, OSError) as error:
                if not watched.has_files():
                    raise
                sys.stdout.flush()
                complain(error)
            print("Watching for a saved change; Ctrl-C ends.", flush=True)
            try:
                watched.wait_for_an_edit()
            except KeyboardInterrupt:
                return


def run_command(args: Namespace) -> None:
    if args.watch:
        _watch(args)
    elif args.dry_run:
        _dry_run(args, args.study)
    else:
        _run(args, args.study)


def studies_command(args: Namespace) -> None:
    from nimsweep.inputs import shipped

    texts = shipped.studies()
    if args.name is not None:
        print(texts[choice("study", args.name, texts)], end="")
    else:
        for name, text in texts.items():
            print(f"{name:{max(map(len, texts))}}  {text.splitlines()[0].removeprefix('# ')}")


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("run", help="run a study, or what is left of it")
    command.add_argument("study", nargs="?", metavar="STUDY", help="a file, or a shipped study (default: default)")
    command.add_argument("--out", metavar="DIR", help="the results folder (default: results/STUDY)")
    command.add_argument("--cores", metavar="N", help="cores to use (default: all)")
    command.add_argument("--dry-run", action="store_true", help="time a sample, and say what the run would take")
    command.add_argument(
        "--watch", action="store_true", help="run again whenever the study or one of its files is saved"
    )
    command.add_argument("--profile", metavar="NAME", help="`slurm`, or a Snakemake profile")
    command.add_argument("--shard-seconds", type=float, metavar="S", help="the time to aim at for one shard")
    command.add_argument("--prune", action="store_true", help="delete the shards that this study does not use")
    command.epilog = "Arguments after -- go to Snakemake."
    command.set_defaults(command=run_command)

    command = commands.add_parser("studies", help="list the shipped studies, or print one to start from")
    command.add_argument("name", nargs="?", metavar="NAME")
    command.set_defaults(command=studies_command)
