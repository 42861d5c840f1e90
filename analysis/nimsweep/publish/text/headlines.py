"""The sentences that sum up a sweep, from its entry in the manifest. The report and the terminal share them."""

from nimsweep.inputs import Json, in_a_list, plural

SEE_THE_LOG = "see the job's log"  # whose name the job does not know


def with_its_log(error: str, log: str) -> str:
    return error.replace(SEE_THE_LOG, f"see {log} in the results folder")


def count_line(facts: Json) -> str:
    line = plural(facts["rows"], "row")
    if facts.get("observed"):
        line += ", none proved: the game has no window, so periods are only observed"
    elif facts["unproved"]:
        line += f", {facts['rows'] - facts['unproved']:,} proved and {facts['unproved']:,} unproved"
    elif facts["rows"]:
        line += f", all {facts['assurance']}" if "assurance" in facts else ""
    return line + (f", {facts['kept']:,} kept" if facts["kept"] != facts["rows"] else "")


def verdict(check: Json) -> str:
    passed, given = check["tested"] - check["failed"] - check["undecided"], check.get("given")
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


def check_line(check: Json) -> str:
    return f"The check {check['check']} {verdict(check)}."


def warnings(facts: Json, *place: str) -> list[str]:
    """Return the warnings about the keys at this place, or else all."""
    return [warning["line"] for warning in facts.get("warnings", ()) if tuple(warning["place"][: len(place)]) == place]


def details(facts: Json) -> list[str]:
    swept = [facts["swept"]] if "swept" in facts else []
    errors = [f"ERROR in {error}" for error in facts.get("errors", ())]
    cure = ["To try to prove more, raise `max_heaps`."] if facts["unproved"] and not facts.get("observed") else []
    checks = []
    for check in facts.get("checks", ()):
        checks += [check_line(check), *warnings(facts, "checks", check["check"])]
    others = [line for line in warnings(facts) if line not in checks]
    return [*swept, *facts["findings"], *cure, *checks, *others, *errors]


def methods(manifest: Json) -> str:
    """Return a paragraph for a paper."""
    versions, sweeps = dict(manifest["versions"]), manifest["sweeps"].values()
    python = versions.pop("python")
    libraries = in_a_list([f"{name} {version}" for name, version in versions.items()])
    rows, unproved = sum(facts["rows"] for facts in sweeps), sum(f["unproved"] for f in sweeps if not f.get("observed"))
    sentences = [
        f"These results, {plural(rows, 'row')} in all, were computed with nimsweep {manifest['nimsweep']} "
        f"on Python {python}, using {libraries}.",
        *dict.fromkeys(sentence for facts in sweeps for sentence in facts.get("methods", ())),
    ]
    if unproved:
        sentences.append(f"For {unproved:,} of the rows no proof was found, and no period is given.")
    return " ".join(sentences)


def error_line(sweeps: Json) -> str | None:
    """Name the first figure or table that could not be made, if there is one."""
    errors = [f"sweeps.{name}.{error}" for name, facts in sweeps.items() for error in facts.get("errors", ())]
    if len(errors) > 1:
        return f"{errors[0]} (and {plural(len(errors) - 1, 'other error')})"
    return errors[0] if errors else None
