"""Check the keys of a sweep against its columns, before any row is computed."""

from collections.abc import Iterable

from nimsweep.batch import Kind
from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Misplaced, choice
from nimsweep.inputs.fields import at
from nimsweep.measures.presentation.figure_specs import Figure
from nimsweep.measures.presentation.table_specs import Table
from nimsweep.study.keys import Fit
from nimsweep.study.names import check_names, is_plain_name
from nimsweep.study.sweep import Sweep

Kinds = tuple[Kind, ...]
NUMBERS: Kinds = ("int", "float", "bool", "count")
KEYS: Kinds = (*NUMBERS, "text", "list", "lists")  # that rows can be sorted and grouped by


class _Columns:
    """The columns of a sweep's rows, or of one of its groups, which expressions are checked against."""

    def __init__(self, sweep: Sweep, group: str | None = None) -> None:
        if group is not None:
            with at("from"):
                if not sweep.keys.groups:
                    raise InputError("names a group, and this sweep has no `groups`")
                choice("group", group, sweep.keys.groups)
        self._schema = sweep.layout(group).schema
        self._unmeasured = sweep.unmeasured() if group is None else set()
        self._lacks_terms = group is None and bool(sweep.measure.cycle_columns()) and "sequence" not in self._schema

    def expect(self, key: str, expression: Expression | None, kinds: Kinds | None = None) -> None:
        """Refuse an expression that is not of one of these kinds, or that reads a column which is not computed."""
        if expression is None:
            return
        with at(key):
            if self._lacks_terms and "sequence" in expression.names:
                raise InputError("`sequence` is a column only with `terms`; add `terms: period`, or a number of terms")
            kind = expression.kind(self._schema)
            if kinds and kind not in kinds:
                found = {"float": "a fraction", "text": "text"}.get(kind, "a list" if "list" in kind else "a number")
                raise InputError(f"{expression.text!r} is {found}, which cannot be used here")
            if unmeasured := expression.names & self._unmeasured:
                raise InputError(f"`{min(unmeasured)}` is not computed with `values: outcome`; use an outcome column")

    def expect_names(self, key: str, names: Iterable[str] | None, kinds: Kinds, signed: bool = False) -> None:
        """Do the same for the names of columns. If `signed`, each may start with a minus."""
        for name in names or ():
            with at(key):
                name = choice("column", name.removeprefix("-") if signed else name, self._schema)
            self.expect(key, Expression(name), kinds)


def _check_group(sweep: Sweep, name: str, rows: _Columns) -> None:
    group = sweep.keys.groups[name]
    taken = {"count"}
    choices = sweep.measure.varied()
    rows.expect("where", group.where, NUMBERS)
    kinds: dict[str, Kinds | None] = {"by": KEYS, "distinct": None}
    statistics = [(statistic.function, statistic.name, statistic.expression) for statistic in group.statistics()]
    for key, column, expression in [*(("by", *named) for named in group.by.items()), *statistics]:
        with at(key):
            if column in taken or not is_plain_name(column) or (column in choices and expression.text != column):
                raise Misplaced((column,), "is already a column of this group, or not a plain name", "choose another")
            rows.expect(column, expression, kinds.get(key, NUMBERS))
        taken.add(column)


def _check_fit(sweep: Sweep, fit: Fit) -> None:
    columns = _Columns(sweep, fit.source)
    columns.expect_names("of", fit.of, ("int", "count"))
    columns.expect_names("per", fit.per, KEYS)
    columns.expect("where", fit.where, NUMBERS)
    if sweep.keys.keep and not fit.source:
        raise InputError("needs every row, so remove `keep`; or fit the statistics of a group, with `from`")
    parameter, per = sweep.fit_axes()
    columns.expect_names("in", [parameter], ("int",))
    if parameter in per:
        raise Misplaced(("per",), f"has {parameter!r}, which the fit is in", "remove it")
    axes = list(sweep.keys.groups[fit.source].by) if fit.source else sweep.measure.axes()
    loose = [name for name in axes if name not in (parameter, *per, *sweep.varied)]
    if loose and {parameter, *per} <= set(axes) and not fit.where and not sweep.measure.is_filtered():
        raise Misplaced(("per",), f"leaves several rows for each {parameter}", f"add {loose[0]!r} to it")


def _check_figure(sweep: Sweep, figure: Figure) -> None:
    columns = _Columns(sweep, figure.source)
    for key, expression in figure.expressions().items():
        names_rows = key in ("color", "group") or figure.kind == "bitmap"
        columns.expect(key, expression, KEYS if names_rows else NUMBERS)
    if figure.of_sequences and sweep.presentation.terms_to_draw({}) is None:
        raise Misplaced(("kind",), "draws sequences, which only periods and the densities of heap games have")
    if figure.kind == "board" and sweep.presentation.side_to_draw() is None:
        raise Misplaced(("kind",), "draws boards, which only games on two heaps have")
    if figure.kind == "board" and figure.color and sweep.measure.only_outcomes():
        raise Misplaced(("color",), "shows values, which are not computed with `values: outcome`", "remove one")
    if figure.wrap == "period" and not sweep.measure.cycle_columns():
        raise Misplaced(("wrap",), "needs `measure: period`", "give a number")


def _check_table(sweep: Sweep, table: Table) -> None:
    columns = _Columns(sweep, table.source)
    if not table.columns:
        raise Misplaced(("columns",), "is empty; list some")
    for expression in table.columns.values():
        columns.expect("columns", expression)
    columns.expect("where", table.where)
    columns.expect_names("sort", table.sort, KEYS, signed=True)


def check_condition(sweep: Sweep, condition: Expression) -> None:
    """Raise `InputError` if a search cannot test this condition on the rows of the sweep."""
    _Columns(sweep).expect("condition", condition, NUMBERS)


def validate(sweep: Sweep) -> None:
    """Raise `InputError` at the first key that does not suit the columns of the sweep."""
    keys = sweep.keys
    rows = _Columns(sweep)
    for key in ("checks", "groups", "figures", "tables"):
        check_names(getattr(keys, key), (key,))
    with at("let"):
        for name, expression in keys.let.items():
            rows.expect(name, expression)
    with at("checks"):
        for name, check in keys.checks.items():
            rows.expect(name, check.claim, NUMBERS)
            rows.expect(name, check.given, NUMBERS)
    if keys.keep:
        with at("keep"):
            rows.expect_names("by", keys.keep.by, NUMBERS, signed=True)
            rows.expect_names("per", keys.keep.per, KEYS)
            rows.expect("where", keys.keep.where, NUMBERS)
    for name in keys.groups:
        with at("groups", name):
            _check_group(sweep, name, rows)
    if keys.fit:
        with at("fit"):
            _check_fit(sweep, keys.fit)
    if isinstance(keys.default_figures, tuple):
        with at("default_figures"):
            for name in keys.default_figures:
                choice("default figure", name, sweep.default_figures())
    for name, figure in keys.figures.items():
        with at("figures", name):
            _check_figure(sweep, figure)
    for name, table in keys.tables.items():
        with at("tables", name):
            _check_table(sweep, table)
