"""A frame as a table like nimsweep's."""

import hashlib

import polars as pl

from nimsweep.inputs import InputError
from nimsweep.inputs.fields import at
from nimsweep.inputs.keywords import suggests_keywords
from nimsweep.measures.presentation.table_specs import Table
from nimsweep.publish.tables import latex as typesetting
from nimsweep.publish.tables import own_tables


@suggests_keywords
def latex(
    frame: pl.DataFrame,
    caption: str | None = None,
    label: str | None = None,
    *,
    latex: bool = False,
    width: str | None = None,
    split: int | None = None,
    float: bool = True,
) -> str:
    r"""Return the LaTeX of a table of a polars frame. The keywords are those of a study's `tables`.

    >>> print(latex(pl.DataFrame({"n": [5], "moves": [[2]]}), "A set.", "tab:set").splitlines()[-4])
    $5$ & $\{2\}$ \tabularnewline
    """
    if not isinstance(frame, pl.DataFrame):
        kind = f"{type(frame).__module__.partition('.')[0]}.{type(frame).__name__}".removeprefix("builtins.")
        hint = "call its collect()" if isinstance(frame, pl.LazyFrame) else "make one with polars.DataFrame"
        raise InputError(f"expected a polars DataFrame, not a {kind}; {hint}")
    if not frame.width:
        raise InputError("the frame has no columns")
    keys = {"caption": caption, "label": label, "latex": latex, "width": width, "split": split, "float": float}
    with at():
        spec = Table.model_validate({"columns": {}} | {key: value for key, value in keys.items() if value is not None})
    printed = own_tables.printed_table(frame, spec)
    unique_label = f"tab:{hashlib.sha256(repr(printed).encode()).hexdigest()[:8]}"
    return typesetting.table(printed, spec.label or unique_label, spec)
