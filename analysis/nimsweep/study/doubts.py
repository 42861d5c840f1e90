"""Where a study has probably been misread. It still runs as written, but with a warning."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from nimsweep.expressions import Expression
from nimsweep.expressions.misreadings import Spelling
from nimsweep.study.sweep import Sweep


class Doubt(NamedTuple):
    """A warning about one key of a sweep."""

    place: tuple[str, ...]  # the keys below the sweep, such as ("checks", "divides")
    text: str

    def __str__(self) -> str:
        return f"WARNING in {'.'.join(self.place)}: {self.text}"


class Use(NamedTuple):
    """An expression, with its place in a sweep."""

    place: tuple[str, ...]
    expression: Expression
    group: str | None = None  # whose table it reads, if not that of the rows


def filters(sweep: Sweep) -> list[Use]:
    """Return each `where` that chooses among the rows of a table."""
    keys = sweep.keys
    found: list[tuple[tuple[str, ...], Expression | None, str | None]] = []  # place, `where` and group
    if keys.keep:
        found.append((("keep",), keys.keep.where, None))
    found += [(("groups", name), group.where, None) for name, group in keys.groups.items()]
    if keys.fit:
        found.append((("fit",), keys.fit.where, keys.fit.source))
    found += [(("figures", name), figure.where, figure.source) for name, figure in keys.figures.items()]
    found += [(("tables", name), table.where, table.source) for name, table in keys.tables.items()]
    return [Use((*place, "where"), where, group) for place, where, group in found if where]


def _claims(sweep: Sweep) -> Iterator[Use]:
    for name, check in sweep.keys.checks.items():
        if check.given:
            yield Use(("checks", name, "given"), check.given)
        yield Use(("checks", name), check.claim)


def _values(sweep: Sweep) -> Iterator[Use]:
    """Yield the expressions that are no conditions, though they may hold one."""
    for name, expression in sweep.keys.let.items():
        yield Use(("let", name), expression)
    for name, group in sweep.keys.groups.items():
        for expression in (*group.by.values(), *(statistic.expression for statistic in group.statistics())):
            yield Use(("groups", name), expression)
    for name, figure in sweep.keys.figures.items():
        for key, expression in figure.expressions().items():
            if key != "where":
                yield Use(("figures", name, key), expression, figure.source)
    for name, table in sweep.keys.tables.items():
        for expression in table.columns.values():
            yield Use(("tables", name, "columns"), expression, table.source)


def _spellings(sweep: Sweep) -> dict[str, Spelling]:
    return {name: column.spelling for name, column in sweep.measure.columns.items() if column.spelling}


def of_a_condition(sweep: Sweep, condition: Expression) -> list[Doubt]:
    """Return the warnings about the condition of a search."""
    texts = condition.doubts(sweep.schema, _spellings(sweep), is_condition=True)
    return [Doubt(("condition",), text) for text in texts]


def of_the_keys(sweep: Sweep) -> list[Doubt]:
    """Return the warnings that the keys alone give rise to, before any row is computed."""
    found = []
    spellings = _spellings(sweep)
    for key, source in sweep.measure.sources().items():
        for part in source.parts():
            found += [Doubt((key,), text) for text in part.warnings()]
            if part.where:
                texts = part.where.doubts(part.schema_in(), spellings, is_condition=True)
                found += [Doubt((key, "where"), text) for text in texts]
    conditions = [*_claims(sweep), *filters(sweep)]
    for use in (*_values(sweep), *conditions):
        texts = use.expression.doubts(sweep.layout(use.group).schema, spellings, is_condition=use in conditions)
        found += [Doubt(use.place, text) for text in texts]
    return list(dict.fromkeys(found))


def input_notes(sweep: Sweep) -> list[str]:
    """Say how the user's files were read, and warn of what has probably been misread."""
    of_files = [note for source in sweep.measure.every_source() for note in source.input_notes()]
    return [*of_files, *(f"{sweep.name}: {doubt}" for doubt in of_the_keys(sweep))]


def no_row_meets(place: tuple[str, ...], condition: str) -> Doubt:
    return Doubt(place, f"no row is known to meet `{condition}`")


def of_the_results(sweep: Sweep, rows: int, verdicts: Sequence[Mapping[str, Any]]) -> list[Doubt]:
    """Return the warnings about conditions that no row meets.

    These are the filters of the sources if the sweep has no rows, and else the hypotheses of its checks.
    """
    if rows:
        untested = [verdict for verdict in verdicts if not verdict["tested"]]
        return [no_row_meets(("checks", verdict["check"], "given"), verdict["given"]) for verdict in untested]
    sources = sweep.measure.sources().items()
    wheres = [(key, part.where.text) for key, source in sources for part in source.parts() if part.where]
    return [
        Doubt((key, "where"), f"the sweep has no rows; see whether anything meets `{text}`") for key, text in wheres
    ]
