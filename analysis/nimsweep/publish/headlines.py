"""The lines that sum up a sweep, from its entry in the manifest."""

from typing import Any

from nimsweep.inputs import plural


def count_line(facts: dict[str, Any]) -> str:
    line = plural(facts["rows"], "row")
    if facts["unproved"]:
        line += f", {facts['unproved']:,} unproved (raise `max_heaps`)"
    return line + (f", {facts['kept']:,} kept" if facts["kept"] != facts["rows"] else "")


def check_line(check: dict[str, Any]) -> str:
    passed = check["tested"] - check["failed"] - check["undecided"]
    if check["failed"]:
        line = f"FAILS on {check['failed']:,} of {plural(check['tested'], 'row')}"
    else:
        line = f"holds on {plural(passed, 'row')}" if passed else "was decided on no row"
    line += f", undecided on {check['undecided']:,}" * bool(check["undecided"])
    if check["failed"]:
        line += "; first at " + "; ".join(check["counterexamples"][:3])
    return f"check {check['check']} {line}"


def details(facts: dict[str, Any]) -> list[str]:
    return [*facts["findings"], *map(check_line, facts.get("checks", ()))]
