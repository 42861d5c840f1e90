"""What a sweep found, in a few sentences."""

import polars as pl

from nimsweep.batch import describe
from nimsweep.publish.tables import Tables, heading


def _records(tables: Tables) -> list[str]:
    sentences, experiment = [], tables.sweep.experiment
    labels = [name for name in tables.sweep.labels if name not in tables.sweep.varied]
    for title, variant in tables.variants().items():
        parts = []
        for quantity in experiment.records()[:2]:
            holders = tables.records.filter(record=quantity, **variant)
            if len(holders):
                best = holders.row(holders[quantity].arg_max() or 0, named=True)
                unproved = tables.summary.filter(pl.col("low").is_null(), quantity=quantity, **variant)
                bound = "at least " * bool(len(unproved))
                parts.append(f"longest {heading(quantity)} {bound}{best[quantity]:,} at {describe(best, labels)}")
        if parts:
            sentences.append(f"{title}: " * bool(title) + "; ".join(parts))
    return sentences


def sentences(tables: Tables) -> list[str]:
    return _records(tables) if tables.sweep.experiment.records() else []
