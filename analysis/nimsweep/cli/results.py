"""The commands for a finished results folder."""

from argparse import Namespace

from nimsweep.cli import Commands
from nimsweep.cli.status import Working
from nimsweep.inputs import plural

_PRINTED_FAULTS = 50  # verification.json has all


def verify_command(args: Namespace) -> int:
    from nimsweep.api.verify import verify

    with Working("checking the files") as status:
        found = verify(
            args.folder,
            sample=args.sample,
            seed=args.seed,
            effort=args.effort,
            progress=status.show,
            run_plugins=args.run_plugins,
            cores=args.cores,
        )
    print(*found.checked, *(f"FAULT: {fault}" for fault in found.faults[:_PRINTED_FAULTS]), sep="\n")
    if not found.ok:
        shown = f", of which the first {_PRINTED_FAULTS} are above" if len(found.faults) > _PRINTED_FAULTS else ""
        print(f"Not verified: {plural(len(found.faults), 'fault')}{shown}.")
        return 1
    print("Verified only in part." if found.is_partial else "Verified.")
    print("This vouches for", *found.vouched, sep="\n  - ")
    print("It does not vouch for", *found.not_vouched, sep="\n  - ")
    return 0


def export_command(args: Namespace) -> None:
    from nimsweep.api.export import export

    with Working("packing the files"):
        path = export(args.folder, args.output)
    print(path)


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("verify", help="check results against their study, their hashes and the plain solver")
    command.add_argument("folder", metavar="DIR")
    command.add_argument("--sample", default="200", metavar="N", help="rows to draw from each table (default: 200)")
    command.add_argument("--seed", default="0", metavar="N", help="of the sample (default: 0)")
    command.add_argument("--effort", default="1e7", metavar="N", help="moves to look at for one row (default: 1e7)")
    command.add_argument("--run-plugins", action="store_true", help="run the folder's plug-ins, to check their rows")
    command.add_argument("--cores", metavar="N", help="cores to use (default: all)")
    command.set_defaults(command=verify_command)

    command = commands.add_parser("export", help="pack finished results into one zip, for an archive")
    command.add_argument("folder", metavar="DIR")
    command.add_argument("-o", "--output", required=True, metavar="FILE.zip")
    command.set_defaults(command=export_command)
