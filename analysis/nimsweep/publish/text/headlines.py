"""The sentences that sum up a sweep, from its entry in the manifest. The report and the terminal share them."""

from collections.abc import Mapping
from math import ceil

from nimsweep.inputs import plural
from nimsweep.pipeline.store.job_results import Manifest, PublishedEntry, SweepEntry, VerdictEntry

SEE_THE_LOG = "see the job's log"  # whose name the job does not know
_SCREEN_LINES, _SCREEN_WIDTH = 36, 100


def with_its_log(error: str, log: str) -> str:
    return error.replace(SEE_THE_LOG, f"see {log} in the results folder")


def count_line(entry: SweepEntry) -> str:
    """Count the rows, as in "45 rows, 44 proved and 1 unproved"."""
    line = plural(entry["rows"], "row")
    if entry.get("observed"):
        line += (
            ", none proved: the rules declare no window (a bound on the size of a move), so periods are only observed"
        )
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


def details(entry: SweepEntry, with_findings: bool = True) -> list[str]:
    """Return the lines that the terminal shows below a sweep's count."""
    swept = [entry["swept"]] if "swept" in entry else []
    found = [*swept, *entry["findings"]] if with_findings else []
    errors = [f"ERROR in {error}" for error in entry.get("errors", ())]
    hint = ["To try to prove more, raise `max_heaps`."] if entry["unproved"] and not entry.get("observed") else []
    checks = []
    for check in entry.get("checks", ()):
        checks += [check_line(check), *warnings(entry, "checks", check["check"])]
    others = [line for line in warnings(entry) if line not in checks]
    return [*found, *hint, *checks, *others, *errors]


def summary(sweeps: Mapping[str, SweepEntry], with_findings: bool = True) -> str:
    """Return a count and the details for each sweep."""
    lines = []
    for name, entry in sweeps.items():
        lines += [f"{name}: {count_line(entry)}", *(f"  {line}" for line in details(entry, with_findings))]
    return "\n".join(lines)


def for_a_screen(sweeps: Mapping[str, SweepEntry]) -> str:
    """Return the summary. If several sweeps overflow a screen, keep only their counts, checks, warnings and errors."""
    whole = summary(sweeps)
    if len(sweeps) == 1 or sum(ceil(len(line) / _SCREEN_WIDTH) for line in whole.splitlines()) <= _SCREEN_LINES:
        return whole
    return f"{summary(sweeps, with_findings=False)}\nWhat each sweep found is in the report."


def methods(manifest: Manifest) -> str:
    """Return a paragraph for a paper, with what a referee needs to judge the results and to repeat them."""
    sweeps = manifest["sweeps"]
    sentences = [
        f"These results were computed with nimsweep {manifest['nimsweep']}.",
        *dict.fromkeys(sentence for entry in sweeps.values() for sentence in entry.get("methods", ())),
    ]
    open_sweeps = [name for name, entry in sweeps.items() if entry["unproved"] and not entry.get("observed")]
    if open_sweeps:
        unproved = sum(sweeps[name]["unproved"] for name in open_sweeps)
        budgets = sorted({int(manifest["study"]["sweeps"][name]["max_heaps"]) for name in open_sweeps})
        within = " or ".join(f"{budget:,}" for budget in budgets)
        sentences.append(
            f"For {plural(unproved, 'case')} no proof was found within {within} terms, and no period is given."
        )
    if any(entry["kept"] != entry["rows"] for entry in sweeps.values()):
        sentences.append("Where only some rows were kept, the records, statistics and checks still cover every case.")
    return " ".join([*sentences, "The study file determines every number, so anyone can repeat the computation."])


def error_line(sweeps: Mapping[str, PublishedEntry]) -> str | None:
    """Name the first figure or table that could not be made, if there is one."""
    errors = [f"sweeps.{name}.{error}" for name, entry in sweeps.items() for error in entry.get("errors", ())]
    if len(errors) > 1:
        return f"{errors[0]} (and {plural(len(errors) - 1, 'other error')})"
    return errors[0] if errors else None
