"""Groups against polars and exact fractions on the unreduced table, wherever the shards are cut."""

import random
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import nimsweep
from nimsweep.batch import Batch
from nimsweep.inputs import InputError, limits
from nimsweep.pipeline.reduce import groups
from nimsweep.study.parsing import parse_sweep
from support import reduce_to_tables, subtraction, table_bytes

SWEEP = subtraction({"size": "2..4", "max": 14}, max_heaps=60, rule=["wall", "sink"])
GROUPS = {
    "sizes": {
        "by": ["size", {"odd": "max_move % 2 == 1"}],
        "where": "moves[0] > 1",
        "sum": {"heaps": "period + preperiod", "inverse": "10 // (moves[0] - 1)"},
        "mean": {"pure": "preperiod == 0", "density": "p_density"},
        "min": ["p_density"],
        "max": {"longest": "period", "some": "preperiod > 3"},
    },
    "periods": {"by": "period", "mean": ["preperiod"], "sum": ["preperiod"]},
    "starts": {"by": {"start": "moves[:2]", "kind": "'pure' if preperiod == 0 else 'late'"}},
    "all": {"max": ["period"]},
}


def by_polars(rows):
    column, pure = pl.col, pl.col("preperiod") == 0
    statistics = {
        "heaps": (column("period") + column("preperiod")).sum(),
        "inverse": (10 // (column("moves").list.first() - 1)).sum(),
        "pure": pure.mean(),
        "density": column("p_density").mean(),
        "min_p_density": column("p_density").min(),
        "longest": column("period").max(),
        "some": (column("preperiod") > 3).max(),
    }
    kind = pl.when(pure).then(pl.lit("pure")).when(~pure).then(pl.lit("late"))
    count = {"count": pl.len().cast(pl.Int64)}
    sizes = rows.filter(column("moves").list.first() > 1).group_by("rule", "size", odd=column("max_move") % 2 == 1)
    preperiods = {"sum_preperiod": column("preperiod").sum(), "mean_preperiod": column("preperiod").mean()}
    return {
        "sizes": sizes.agg(**count, **statistics).sort("rule", "size", "odd"),
        "periods": rows.group_by("rule", "period").agg(**count, **preperiods).sort("rule", "period", nulls_last=True),
        "starts": rows.group_by("rule", start=column("moves").list.head(2), kind=kind)
        .agg(**count)
        .sort("rule", "start", "kind", nulls_last=True),
        "all": rows.group_by("rule").agg(**count, max_period=column("period").max()).sort("rule"),
    }


def test_groups_are_those_of_polars_with_any_keep_and_any_shards(tmp_path):
    rows, stored = nimsweep.table(**SWEEP), []
    assert rows["period"].has_nulls()
    for number, (keep, pieces) in enumerate([(None, 1), ({"top": 1, "by": "period"}, 7), ({"where": "size > 9"}, 2)]):
        reduce_to_tables(SWEEP | {"groups": GROUPS} | ({"keep": keep} if keep else {}), tmp_path / str(number), pieces)
        stored.append({name: data for name, data in table_bytes(tmp_path / str(number)).items() if "groups" in name})
    assert stored[0] == stored[1] == stored[2]
    for name, expected in by_polars(rows).items():
        assert_frame_equal(pl.read_parquet(stored[0][f"s.{name}.groups.parquet"]), expected, rel_tol=1e-14)


def grouped(values, kind, statistics, pieces):
    sweep = parse_sweep(
        "s", subtraction([[1]], let={"x": {"int": "1", "float": "1.0"}[kind]}, groups={"g": statistics})
    )
    batches = [Batch(len(part), {"x": part}) for part in np.array_split(np.array(values), pieces)]
    return groups.table(sweep, "g", groups.tally_all(sweep, batches)["g"]).rows()[0]


@pytest.mark.parametrize("exponents", [(-3, 3), (-1074, 1000), (-1074, -1060)])
def test_a_sum_of_floats_is_exact(exponents):
    rng = random.Random(1)
    values = [rng.uniform(-1, 1) * 2.0 ** rng.randint(*exponents) for _ in range(300)]
    values += [-max(values)]
    exact = sum(map(Fraction, values))
    for pieces in (1, 5):
        row = grouped(values, "float", {"sum": ["x"], "mean": ["x"]}, pieces)
        assert (row["sum_x"], row["mean_x"]) == (float(exact), float(exact / len(values)))


def test_a_sum_of_whole_numbers_is_exact_or_refused():
    values = [2**62 + 1, 2**62 + 3, 2**62, -(2**62) - 5, -(2**62)]
    assert grouped(values, "int", {"sum": ["x"]}, 2)["sum_x"] == sum(values)
    assert grouped(values[:3], "int", {"mean": ["x"]}, 1)["mean_x"] == sum(values[:3]) / 3
    with pytest.raises(InputError, match="overflows 64 bits"):
        grouped(values[:3], "int", {"sum": ["x"]}, 1)


def test_counts_of_any_size(tmp_path):
    keys = {"game": "silver-dollar", "measure": "density", "coins": "20..21", "squares": "500..502"}
    reduce_to_tables(keys | {"groups": {"g": {"by": "coins", "sum": ["p_count"], "max": ["p_count"]}}}, tmp_path)
    counts = [int(count) for count in nimsweep.table(**keys)["p_count"]]
    expected = [(coins, 3, str(sum(some)), str(max(some))) for coins, some in ((20, counts[:3]), (21, counts[3:]))]
    assert pl.read_parquet(tmp_path / "tables/s.g.groups.parquet").rows() == expected


def test_the_limit_on_groups(tmp_path, monkeypatch):
    keys = subtraction({"size": 1, "max": 9}, groups={"g": {"by": "period"}}, keep={"top": 1, "by": "period"})
    monkeypatch.setattr(limits, "GROUPS", 9)
    reduce_to_tables(keys, tmp_path / "at", pieces=3)
    monkeypatch.setattr(limits, "GROUPS", 8)
    with pytest.raises(InputError, match="limit of 8 groups"):
        reduce_to_tables(keys, tmp_path / "above", pieces=3)
