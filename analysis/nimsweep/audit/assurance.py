"""What a verification without faults vouches for, and what it does not."""

from collections import defaultdict
from importlib.metadata import version

from nimsweep.audit.sweep_audit import Audit
from nimsweep.inputs import in_a_list, plural
from nimsweep.pipeline.store.job_results import Manifest


def _names(audits: list[Audit]) -> str:
    return in_a_list([audit.sweep.name for audit in audits])


def without_a_solved_row(audits: list[Audit]) -> list[Audit]:
    return [audit for audit in audits if audit.rows and not audit.solved]


def not_recomputed(audits: list[Audit]) -> tuple[str, ...]:
    """Name the rows that were due for the plain solver, and how to include them."""
    lines = []
    if too_large := sum(len(audit.too_large) for audit in audits):
        lines.append(f"{plural(too_large, 'row')} too large for this --effort")
    if any(audit.lacks_permission for audit in audits):
        lines.append("the rows of plug-ins, without --run-plugins")
    return tuple(lines)


def vouched(audits: list[Audit]) -> tuple[str, ...]:
    """Say what a verification without faults has shown."""
    lines = [
        "the files that the manifest lists, which have their hashes",
        "the tables, which agree with the study and with one another, as far as is said above",
    ]
    if solved := sum(len(audit.solved) for audit in audits):
        rows = plural(sum(audit.rows for audit in audits), "row")
        lines.append(f"the values in {solved:,} of {rows}, which the plain solver gives too")
    return tuple(lines)


def _unsolved(audits: list[Audit]) -> list[str]:
    """Say which rows were not recomputed, and why."""
    lines = []
    if barred := [audit for audit in audits if audit.lacks_permission]:
        lines.append(f"any value in {_names(barred)}: the rules of plug-ins are run only with --run-plugins")
    allowed = [audit for audit in audits if not audit.lacks_permission]
    if too_large := sum(len(audit.too_large) for audit in allowed):
        lines.append(f"the values in {plural(too_large, 'row')} given up as too large; a higher --effort tries longer")
    if undrawn := sum(audit.rows - len(audit.solved) - len(audit.too_large) for audit in allowed):
        lines.append(
            f"the values in {plural(undrawn, 'row')} outside the sample; raise --sample to check more of those stored"
        )
    if empty := without_a_solved_row(allowed):
        lines.append(f"any value in {_names(empty)}, where no row was recomputed")
    return lines


def not_vouched(audits: list[Audit], manifest: Manifest) -> tuple[str, ...]:
    """Say what it has not shown."""
    lines = _unsolved(audits)
    if own := [audit for audit in audits if audit.has_plugins and audit.solved]:
        lines.append(f"in {_names(own)}, a plug-in's rules or window: the same code made its rows and checked them")
    if alone := [audit for audit in audits if audit.has_one_solver and audit.solved]:
        lines.append(f"in {_names(alone)}, the plain solver itself: the same code made its rows and checked them")
    doubted = defaultdict(list)
    for audit in audits:
        for doubt in audit.doubts:
            doubted[doubt].append(audit)
    lines += [f"in {_names(some)}, {doubt}" for doubt, some in doubted.items()]
    hashed = ["the figures", "their data", "the LaTeX tables", "the report"]
    if manifest["nimsweep"] != version("nimsweep"):
        hashed.append(f"the findings of nimsweep {manifest['nimsweep']}")
    return (*lines, f"the content of {in_a_list(hashed)}")
