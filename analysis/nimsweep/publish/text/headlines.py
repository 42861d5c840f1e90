"""The sentences that sum up a sweep, from its entry in the manifest. The report and the terminal share them."""

from collections.abc import Mapping

from nimsweep.inputs import in_a_list, plural
from nimsweep.pipeline.store.job_results import Manifest, PublishedEntry, SweepEntry, VerdictEntry

SEE_THE_LOG = "see the job's log"  # whose name the job does not know


def with_its_log(error: str, log: str) -> str:
    return error.replace(SEE_THE_LOG, f"see {log} in the results folder")


def count_line(entry: SweepEntry) -> str:
    """Count the rows, as in "45 rows, 44 proved and 1 unproved"."""
    line = plural(entry["rows"], "row")
    if entry.get("observed"):
        line += ", none proved: the game has no window, so periods are only observed"
    elif entry["unproved"]:
        line += f", {entry['rows'] - entry['unproved']:,} proved and {entry['unproved']:,} unproved"
    elif entry["rows"]:
        line += f", all {entry['assurance']}" if "assurance" in entry else ""
    return line + (f", {entry['kept']:,} kept" if entry["kept"] != entry["rows"] else "")


def verdict(check: VerdictEntry) -> str:
    """Word the outcome of a check, as in "holds on 45 rows"."""
    passed = check["tested"] - check["failed"] - check["undecided"]
    given = check.get("given")
    meeting = " meeting its hypothesis" if given else ""
    if check["failed"]:
        line = f"FAILS on {check['failed']:,} of {plural(check['tested'], 'row')}{meeting}"
    elif passed:
        line = f"holds on {plural(passed, 'row')}{meeting}"
    elif given and not check["tested"]:
        line = "is empty: no row meets its hypothesis"
    else:
        line = "was decided on no row"
    if check["undecided"]:
        line += f", undecided on {check['undecided']:,}"
    if check.get("given_undecided"):
        line += f" (the hypothesis is undecided on {plural(check['given_undecided'], 'row')})"
    if check["failed"]:
        line += "; first at " + "; ".join(check["counterexamples"][:3])
    return line


def check_line(check: VerdictEntry) -> str:
    return f"The check {check['check']} {verdict(check)}."


def warnings(entry: SweepEntry, *place: str) -> list[str]:
    """Return the warnings about the keys at this place, or else all."""
    return [warning["line"] for warning in entry.get("warnings", ()) if tuple(warning["place"][: len(place)]) == place]


def details(entry: SweepEntry) -> list[str]:
    """Return the lines that the terminal shows below a sweep's count."""
    swept = [entry["swept"]] if "swept" in entry else []
    errors = [f"ERROR in {error}" for error in entry.get("errors", ())]
    hint = ["To try to prove more, raise `max_heaps`."] if entry["unproved"] and not entry.get("observed") else []
    checks = []
    for check in entry.get("checks", ()):
        checks += [check_line(check), *warnings(entry, "checks", check["check"])]
    others = [line for line in warnings(entry) if line not in checks]
    return [*swept, *entry["findings"], *hint, *checks, *others, *errors]


def methods(manifest: Manifest) -> str:
    """Return a paragraph for a paper."""
    versions = dict(manifest["versions"])
    sweeps = manifest["sweeps"].values()
    python = versions.pop("python")
    libraries = in_a_list([f"{name} {version}" for name, version in versions.items()])
    rows = sum(entry["rows"] for entry in sweeps)
    unproved = sum(entry["unproved"] for entry in sweeps if not entry.get("observed"))
    sentences = [
        f"These results, {plural(rows, 'row')} in all, were computed with nimsweep {manifest['nimsweep']} "
        f"on Python {python}, using {libraries}.",
        *dict.fromkeys(sentence for entry in sweeps for sentence in entry.get("methods", ())),
    ]
    if unproved:
        sentences.append(f"For {unproved:,} of the rows no proof was found, and no period is given.")
    return " ".join(sentences)


def error_line(sweeps: Mapping[str, PublishedEntry]) -> str | None:
    """Name the first figure or table that could not be made, if there is one."""
    errors = [f"sweeps.{name}.{error}" for name, entry in sweeps.items() for error in entry.get("errors", ())]
    if len(errors) > 1:
        return f"{errors[0]} (and {plural(len(errors) - 1, 'other error')})"
    return errors[0] if errors else None
