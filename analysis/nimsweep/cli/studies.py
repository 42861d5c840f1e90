"""The commands that list and run studies."""

import sys
import time
from argparse import Namespace

from nimsweep.cli import Commands
from nimsweep.cli.status import Working
from nimsweep.inputs import choice, plural
from nimsweep.pipeline.stored import SNAKEMAKE_LOG


def _dry_run(args: Namespace) -> None:
    from nimsweep.api.forecast import dry_request, forecasts
    from nimsweep.api.progress import duration
    from nimsweep.inputs.memory import size_words

    with Working("starting"):
        request = dry_request(args.study, args.out, args.cores, args.profile, args.shard_seconds)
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


def _run(args: Namespace) -> None:
    from nimsweep.api import running
    from nimsweep.api.progress import duration

    began = time.monotonic()
    options = {key: getattr(args, key) for key in ("cores", "profile", "shard_seconds", "prune", "snakemake_args")}
    try:
        with Working("starting") as status:
            results = running.run(args.study, args.out, progress=status.show, **options)
    except running.PartlyRun as end:
        print(end.printed, end="")
        print(end, file=sys.stderr)
        return
    except running.BadFigure as error:
        print(error.results)
        raise
    print(results)
    if results.damaged_shards:
        print(f"Recomputed {plural(results.damaged_shards, 'damaged shard')}.")
    if results.unused_shards:
        print(f"Kept {plural(results.unused_shards, 'shard')} that this study no longer uses; --prune deletes such.")
    if args.snakemake_args and not results.jobs_run:
        print(f"Snakemake ran no job; what else it did is in {results.folder / SNAKEMAKE_LOG}.")
    done = f"Done in {duration(time.monotonic() - began)}" if results.jobs_run else "Nothing to do"
    print(f"{done}. Tables and figures are in {results.folder}; start with {results.folder / 'report.html'}")


def run(args: Namespace) -> None:
    if args.dry_run:
        _dry_run(args)
    else:
        _run(args)


def studies(args: Namespace) -> None:
    from nimsweep.study import shipped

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
    command.add_argument("--profile", metavar="NAME", help="`slurm`, or a Snakemake profile")
    command.add_argument("--shard-seconds", type=float, metavar="S", help="the time to aim at for one shard")
    command.add_argument("--prune", action="store_true", help="delete the shards that this study does not use")
    command.epilog = "Arguments after -- go to Snakemake."
    command.set_defaults(command=run)

    command = commands.add_parser("studies", help="list the shipped studies, or print one to start from")
    command.add_argument("name", nargs="?", metavar="NAME")
    command.set_defaults(command=studies)
