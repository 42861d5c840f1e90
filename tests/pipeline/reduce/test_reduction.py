"""`keep`, the summary, the records and the checks, against polars on the whole table."""

from dataclasses import replace

import polars as pl
import pytest

import nimsweep
from nimsweep.api import forecast
from nimsweep.inputs import limits
from nimsweep.pipeline.plan import workload
from nimsweep.pipeline.reduce import reduction
from nimsweep.pipeline.stages import shard
from nimsweep.study.parsing import parse_sweep
from support import computed, reduce_to_tables, slow, subtraction, table_bytes, write_study

SWEEP = subtraction({"max": 11}, rule=["wall", "sink"], max_heaps=70, let={"low": "moves[0]", "odd": "period % 2 == 1"})
CHECKS = {"short": "period < 40", "positive": "size > 0"}


def merged(tmp_path, keys, name="out", **options):
    reduce_to_tables(keys, tmp_path / name, **options)
    return lambda part="": pl.read_parquet(tmp_path / name / "tables" / f"s{part}.parquet")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(workload, "BATCH_NUMBERS", 3000)


@pytest.fixture(scope="module")
def whole():
    return pl.DataFrame(computed(SWEEP), infer_schema_length=None).with_row_index()


@pytest.mark.parametrize(
    "keep",
    [
        {"top": 3, "by": ["period", "preperiod"], "per": "max_move"},
        slow({"top": 5, "by": "-p_density"}),
        {"top": 2, "by": "p_count", "per": ["size", "odd"], "where": "low > 1"},
        slow({"top": 1, "by": "period", "per": "moves", "where": "size < 3"}),
        {"where": "period > 30"},
        slow({"where": "size > 3"}),
        slow({"where": "size > 0"}),
        slow({"where": "false"}),
    ],
)
def test_keep(tmp_path, whole, keep, monkeypatch):
    monkeypatch.setattr(limits, "UNPROVED_ROWS", 20)
    monkeypatch.setattr(shard, "_PART_NUMBERS", 1600)
    expected = []
    for part in whole.partition_by("rule"):
        expected += part.filter(~pl.col("proved"))["index"].to_list()[:20]
        among = part.filter(pl.sql_expr(keep.get("where", "true")))
        for by in [keep["by"]] if isinstance(keep.get("by"), str) else keep.get("by", []):
            ranked = among.drop_nulls(by.lstrip("-")).sort(by.lstrip("-"), descending=by[0] != "-", maintain_order=True)
            expected += ranked.group_by(keep.get("per", "rule")).head(keep["top"])["index"].to_list()
        expected += [] if "top" in keep else among["index"].to_list()
    table = merged(tmp_path, SWEEP | {"keep": keep}, pieces=13, threads=2)()
    assert table.to_dicts() == whole[sorted(set(expected))].drop("index").to_dicts()
    assert table.equals(nimsweep.table(**SWEEP, keep=keep, cores=2))


def test_shards_that_hold_their_kept_rows_among_the_candidates_still_merge(tmp_path, monkeypatch):
    """Earlier releases wrote no other rows under `keep`."""
    keys = SWEEP | {"keep": {"where": "size > 3"}}
    merged(tmp_path, keys, "now", pieces=3)

    def compute(sweep, variant, task, unproved, progress):
        batch = sweep.compute(variant, range(task[0].start, task[-1].stop))
        return replace(reduction.Reduction.of(sweep, batch), candidates=batch), []

    monkeypatch.setattr(shard, "compute", compute)
    monkeypatch.setattr(reduction, "_candidates", lambda sweep, batch, exact: batch)
    merged(tmp_path, keys, "before", pieces=3)
    assert not list(tmp_path.glob("before/shards/*/rows*"))
    assert table_bytes(tmp_path / "before") == table_bytes(tmp_path / "now")


@pytest.mark.parametrize("pieces", [1, 20])
def test_the_limit_on_kept_rows(tmp_path, monkeypatch, pieces):
    keys = subtraction({"max": 9}, keep={"where": "size > 0"})
    monkeypatch.setattr(limits, "KEPT_ROWS", 511)
    assert len(merged(tmp_path, keys, pieces=pieces)()) == 511
    monkeypatch.setattr(limits, "KEPT_ROWS", 510)
    with pytest.raises(nimsweep.InputError, match="matches more than 510"):
        merged(tmp_path, keys, "more", pieces=pieces)


@pytest.mark.parametrize("where", [{}, {"where": "size < 5"}, {"where": "n % 10 == 3"}])
def test_probes_and_batches_of_long_sets_are_short(monkeypatch, where):
    monkeypatch.undo()
    sets = {"family": "1..n", "for": {"n": "1..100000"}, **where}
    for keys in (subtraction(sets), {"game": "silver-dollar", "measure": "value", "positions": sets, "sets": [[1]]}):
        sweep = parse_sweep("", keys)
        segments, ranked = workload.survey(sweep, range(100_000), 8), sweep.measure.ranked()
        assert max(sweep.measure.moves_in(segment.sample) for segment in segments) < 200_000
        first, _ = next(workload.batches([segment._replace(seconds=0) for segment in segments]))
        assert 0 < ranked.items_generated(first) < workload.BATCH_NUMBERS


@pytest.mark.parametrize("keep", [{}, {"keep": {"top": 1, "by": "size"}}])
def test_summary_records_and_checks_cover_every_row(tmp_path, whole, keep):
    read = merged(tmp_path, SWEEP | keep | {"checks": CHECKS}, pieces=6)
    assert read(".summary").group_by("quantity").agg(pl.col("count").sum())["count"].to_list() == [len(whole)] * 5
    for row in read(".summary").sample(300, seed=1).to_dicts():
        value = pl.col(row["quantity"])
        inside = value.is_null() if row["low"] is None else value.is_between(row["low"], row["high"], "left")
        assert row["count"] == len(whole.filter(inside, rule=row["rule"], max_move=row["max_move"]))
    assert len(read(".records")) == 2 * 4 * 11 and read(".records")["unproved"].max() > 0
    for row in read(".records").to_dicts():
        group = whole.filter(rule=row["rule"], max_move=row["max_move"])
        assert row["moves"] == group["moves"][group[row["record"]].arg_max()].to_list()
        assert row["unproved"] == (~group["proved"]).sum()
    short, positive = read(".checks").to_dicts()
    failed = whole.filter(pl.col("period") >= 40)
    assert (short["tested"], short["failed"], short["undecided"]) == (len(whole), len(failed), (~whole["proved"]).sum())
    assert short["counterexamples"][0] == "{3, 7, 10}, rule wall" and len(short["counterexamples"]) == 5
    assert (positive["failed"], positive["undecided"], positive["counterexamples"]) == (0, 0, [])


def test_many_largest_moves_and_long_periods(tmp_path, monkeypatch):
    monkeypatch.undo()
    read = merged(tmp_path, subtraction({"family": "1, n", "for": {"n": "2..700"}}))
    bins = read(".summary").filter(quantity="period").join(read(), on="max_move")
    assert len(bins) == 699 and bins.select(pl.col("period").is_between("low", "high", "left").all()).item()
    assert (bins["high"] <= bins["low"] * 17 / 16 + 1).all()


@pytest.mark.parametrize(
    "keep", [slow({}), {"keep": {"top": 2, "by": "period", "per": "size"}}, slow({"keep": {"where": "odd"}})]
)
def test_tables_do_not_depend_on_shards_or_threads(tmp_path, keep, monkeypatch):
    keys = SWEEP | keep | {"checks": CHECKS, "terms": 300}
    merged(tmp_path, keys, "many", pieces=7, threads=2)
    monkeypatch.undo()
    merged(tmp_path, keys, "one")
    assert len(list(tmp_path.glob("many/shards/*.json"))) > 8
    assert table_bytes(tmp_path / "many") == table_bytes(tmp_path / "one")


def test_a_filter_that_matches_nothing(tmp_path):
    read = merged(tmp_path, subtraction({"max": 5, "where": "size > 9"}, checks=CHECKS))
    assert read().is_empty() and "period" in read().columns and read(".checks")["tested"].to_list() == [0, 0]


def test_a_forecast_leaves_out_the_loading_of_kernels(monkeypatch, tmp_path):
    seen = []

    def probe(sweep, ranks):
        seen.append(ranks)
        return forecast._Probed(1e6 if seen.count(ranks) == 1 else 0, len(ranks), 0)

    monkeypatch.setattr(forecast, "_probe", probe)
    (found,) = forecast.forecast({"sweeps": {"s": subtraction({"size": 3, "max": 50})}}, tmp_path / "out")
    assert len(set(seen)) > 1 and found.core_seconds < 100


def test_a_dry_run_forecasts_and_writes_nothing(cli, tmp_path):
    write_study(tmp_path / "s.yaml", {"s": subtraction({"size": 3, "max": 20})})
    printed = cli("run", "s.yaml", "--dry-run", "--cores", "2")
    assert "s: 1,140 sets in 1 shard" in printed and "on 2 cores" in printed and "MB in results/s" in printed
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]
