"""Where a sweep's tables lie in the results folder, and reading them back."""

import json
from typing import TYPE_CHECKING

from nimsweep.pipeline.store.folder import FORMAT, Folder
from nimsweep.study.names import file_name

if TYPE_CHECKING:
    import polars as pl

METADATA = {"nimsweep.format": str(FORMAT)}  # in each Parquet file of rows
_LEFT_OUT = "nimsweep.left_out"


def table_name(stem: str, part: str = "") -> str:
    """Return the path of a sweep's rows, or of the `part` "summary", "records" or "checks"."""
    return f"tables/{stem}.{part}.parquet" if part else f"tables/{stem}.parquet"


def group_name(stem: str, group: str) -> str:
    return table_name(stem, f"{file_name(group)}.groups")


def group_metadata(left_out: dict[str, int]) -> dict[str, str]:
    """Return the metadata of a group's table. `left_out` counts the rows that lack a value, by the expression."""
    return METADATA | {_LEFT_OUT: json.dumps(left_out)} if left_out else METADATA


def rows_left_out(folder: Folder, stem: str, group: str) -> dict[str, int]:
    """Read back what `group_metadata` was given."""
    import polars as pl

    with (folder / group_name(stem, group)).open("rb") as file:
        return dict(json.loads(pl.read_parquet_metadata(file).get(_LEFT_OUT, "{}")))


def scan(folder: Folder, *names: str) -> "pl.LazyFrame":
    """Open these Parquet files as one table."""
    import polars as pl

    paths = [(folder / name).absolute() for name in names]
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)
