"""What the sources that read a file share. The results folder gets a copy of what was read, which the jobs use."""

import hashlib
import io
from abc import abstractmethod
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field, PrivateAttr, WithJsonSchema

from nimsweep.batch import Batch, Kind, Schema
from nimsweep.inputs import in_a_list
from nimsweep.inputs.carried import Value
from nimsweep.sources.base import Source

if TYPE_CHECKING:
    import polars as pl

_KINDS: dict[type, Kind] = {int: "int", float: "float", bool: "bool", str: "text"}
_KIND_WORDS = {"int": "whole numbers", "float": "fractions", "bool": "true or false", "text": "text"}


def _by_name(value: Any) -> Any:
    """Read `carry` as a mapping. Columns that are only listed keep their headings as names."""
    listed = [value] if isinstance(value, str) else value
    if isinstance(listed, list | tuple) and all(isinstance(heading, str) for heading in listed):
        return {heading: heading for heading in listed}
    return value


# The name of each column in the rows, with its heading in the file.
Carry = Annotated[
    dict[str, str],
    Field(min_length=1),
    BeforeValidator(_by_name),
    WithJsonSchema({"type": ["object", "array", "string"]}),
]


class Copied(Source):
    """A source with the sets or codes of a file, and the columns that are carried beside them."""

    _path: Path | None = PrivateAttr(None)
    _note: str = PrivateAttr("")
    _carried: dict[str, list[Value]] = PrivateAttr(default_factory=dict)  # by name, a value for each rank

    @abstractmethod
    def _content(self) -> bytes:
        """Return what tells these sets or codes from any others."""

    @abstractmethod
    def _column(self) -> "pl.Series":
        """Return the sets or codes, for the copy."""

    @cached_property
    def _kinds(self) -> Schema:
        firsts = {name: next((v for v in values if v is not None), 0) for name, values in self._carried.items()}
        return {name: _KINDS[type(first)] for name, first in firsts.items()}

    def carried(self) -> Schema:
        return self._kinds

    def _with_carried(self, batch: Batch, ranks: range) -> Batch:
        for name, values in self._carried.items():
            part = Batch.of([{name: value} for value in values[ranks.start : ranks.stop]], {name: self._kinds[name]})
            batch.put(name, part[name], part.nulls.get(name))
        return batch

    @cached_property
    def _copy(self) -> str:
        """The path of the copy in the results folder, which is named by its contents."""
        content = self._role.encode() + self._content() + (repr(self._carried).encode() if self._carried else b"")
        return f"inputs/{hashlib.sha256(content).hexdigest()[:20]}.parquet"

    def plain(self) -> dict[str, Any]:
        keys = {key: value for key, value in super().plain().items() if key not in ("columns", "bfile")}
        if self._path:
            keys["file"] = self._copy
        if self._carried:
            keys["carry"] = list(self._carried)
        return keys

    def files(self) -> dict[str, bytes]:
        if not self._path:
            return {}
        import polars as pl

        copy = io.BytesIO()
        pl.DataFrame({self._role: self._column(), **self._carried}).rechunk().write_parquet(copy)
        return {self._copy: copy.getvalue()}

    def paths(self) -> list[Path]:
        return [self._path] if self._path else []

    def input_notes(self) -> list[str]:
        columns = []
        for name, values in self._carried.items():
            empty = f", {values.count(None):,} missing" if None in values else ""
            columns.append(f"{name} ({_KIND_WORDS[self._kinds[name]]}{empty})")
        carrying = f" It carries {in_a_list(columns)}." if columns else ""
        return [self._note + carrying] if self._path else []
