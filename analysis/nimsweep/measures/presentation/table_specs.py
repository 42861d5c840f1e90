"""Tables as data: what a study's `tables:` holds, and what a measure prints by default."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from nimsweep.expressions import Expression
from nimsweep.inputs import Misplaced, limits
from nimsweep.inputs.fields import Several, Strict, number

LABEL_LETTERS = "A-Za-z0-9:._+/-"  # that are safe in a LaTeX label


def _headed(columns: object) -> object:
    """Read `columns` as a mapping from headings. In a list, each column is its own heading."""
    if isinstance(columns, str):
        columns = [column.strip() for column in columns.split(",")]
    return {str(column): column for column in columns} if isinstance(columns, list) else columns


class Table(Strict):
    """A LaTeX table of a sweep's rows."""

    columns: Annotated[dict[str, Expression], BeforeValidator(_headed, dict[str, str] | list[str] | str)]
    source: str | None = Field(None, alias="from")  # a group
    where: Expression | None = None
    sort: Several[str] | None = None
    limit: Annotated[int, *number(1, limits.TABLE_ROWS)] | None = None
    caption: str | None = None
    label: str | None = None
    latex: bool | None = None  # whether the caption and the headings are LaTeX as typed
    floats: bool | None = Field(None, alias="float")
    split: Annotated[int, *number(1, limits.TABLE_BLOCKS)] | None = None
    width: Literal["column", "page"] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.label is not None and not re.fullmatch(f"[{LABEL_LETTERS}]+", self.label):
            raise Misplaced(("label",), "may have only the letters a to z, digits, and : . _ + / -")
        return self


def table(caption: str, *columns: str, **keys: object) -> Table:
    """Describe a default table. Its caption is the start of a sentence, which goes on to say what was swept."""
    return Table.model_validate({"caption": caption, "columns": list(columns), "limit": 1000, **keys})
