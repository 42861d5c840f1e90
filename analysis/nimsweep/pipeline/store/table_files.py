"""Where a sweep's tables lie in the results folder, and reading them back."""

from typing import TYPE_CHECKING

from nimsweep.pipeline.store.folder import FORMAT, Folder
from nimsweep.study.names import file_name

if TYPE_CHECKING:
    import polars as pl

METADATA = {"nimsweep.format": str(FORMAT)}  # in each Parquet file of rows


def table_name(stem: str, part: str = "") -> str:
    """Return the path of a sweep's rows, or of the `part` "summary", "records" or "checks"."""
    return f"tables/{stem}.{part}.parquet" if part else f"tables/{stem}.parquet"


def group_name(stem: str, group: str) -> str:
    return table_name(stem, f"{file_name(group)}.groups")


def scan(folder: Folder, *names: str) -> "pl.LazyFrame":
    """Open these Parquet files as one table."""
    import polars as pl

    paths = [(folder / name).absolute() for name in names]
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)
