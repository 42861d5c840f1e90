"""Medians, quantiles and distinct counts against plain Python on the unreduced table, wherever the shards are cut."""

from collections import Counter, defaultdict
from fractions import Fraction
from math import inf

import numpy as np
import polars as pl
import pytest

from nimsweep import InputError
from nimsweep.audit import derived, kept_rows
from nimsweep.batch import Batch
from nimsweep.inputs import limits
from nimsweep.kernels import compiling, plain_repeats, repeats
from nimsweep.pipeline.reduce import groups
from nimsweep.pipeline.store import table_files
from nimsweep.pipeline.store.folder import Folder
from nimsweep.publish.merged import MergedTables
from nimsweep.publish.tables import contents
from nimsweep.study.parsing import parse_sweep
from support import computed, reduce_to_tables, subtraction, table_bytes

SWEEP = subtraction({"size": "2..4", "max": 12}, max_heaps=50, rule=["wall", "sink"], terms=9)
KEEP = {"top": 1, "by": "period"}
GROUP = {
    "by": ["size", {"late": "preperiod > 0"}],
    "where": "moves[0] > 1",
    "median": ["period", "p_density"],
    "quantile": {"least": ["period", 0], "p70": ["period", 0.7], "most": ["period", 1], "some": ["proved", "1/3"]},
    "distinct": ["period", "p_density", "sequence", "rule", "proved", {"starts": "moves[:2]"}],
}


def quantile(values, share):
    """The definition, word for word."""
    enough = (v for v in values if sum(other <= v for other in values) >= Fraction(share) * len(values))
    return min(enough, default=None)


def by_definition(rows):
    members = defaultdict(list)
    for row in rows:
        if row["moves"][0] > 1:
            late = None if row["preperiod"] is None else row["preperiod"] > 0
            members[row["rule"], row["size"], late].append(row | {"starts": row["moves"][:2]})
    table = {}
    for key, group in members.items():
        known = {name: [row[name] for row in group if row[name] is not None] for name in group[0]}
        shares = [("period", "1/2"), ("p_density", "1/2"), ("period", 0), ("period", "0.7"), ("period", 1)]
        quantiles = [quantile(known[name], share) for name, share in [*shares, ("proved", "1/3")]]
        names = ("period", "p_density", "sequence", "rule", "proved", "starts")
        table[key] = (len(group), *quantiles, *(len(set(map(str, known[name]))) for name in names))
    return table


def group_table(keys, out, pieces=1):
    reduce_to_tables(keys, out, pieces)
    return pl.read_parquet(out / "tables/s.g.groups.parquet")


def test_they_are_as_defined_with_any_keep_shards_and_threads(tmp_path, monkeypatch):
    stored = []
    for number, (keep, pieces) in enumerate([(None, 1), (KEEP, 7), ({"where": "size > 9"}, 2)]):
        monkeypatch.setattr(compiling, "SPARED_ROWS", inf if number == 2 else 0)  # the last without the kernels
        keys = SWEEP | {"groups": {"g": GROUP}} | ({"keep": keep} if keep else {})
        reduce_to_tables(keys, tmp_path / str(number), pieces, threads=1 + number % 2)
        stored.append(table_bytes(tmp_path / str(number))["s.g.groups.parquet"])
    assert stored[0] == stored[1] == stored[2]
    found = {row[:3]: row[3:] for row in pl.read_parquet(stored[0]).rows()}
    assert found == by_definition(computed(SWEEP)) and any(late is None for _, _, late in found)


def of_values(values, statistics):
    sweep = parse_sweep("s", subtraction([[1]], let={"x": repr(values[0])}, groups={"g": statistics}))
    batches = [Batch(len(part), {"x": part}) for part in np.array_split(np.array(values), 3)]
    return groups.table(sweep, "g", groups.tally_all(sweep, batches)["g"]).rows()[0]


@pytest.mark.parametrize(("share", "rank"), [(0.07, 7), ("0.55", 55), ("0.0700000000000000000001", 8), ("1e-3", 1)])
def test_the_share_is_the_decimal_that_was_typed(share, rank):
    assert of_values(list(range(100, 0, -1)), {"quantile": {"q": ["x", share]}})["q"] == rank  # 0.07 * 100 > 7


def test_values_are_compared_exactly():
    row = of_values([2**62 + 1, 2**62, -(2**62), 2**62 + 2], {"median": "x", "distinct": "x"})
    assert (row["median_x"], row["distinct_x"]) == (2**62, 4)
    row = of_values([-0.0, 0.0, -1.5, 5e-324], {"median": "x", "distinct": "x"})
    assert (str(row["median_x"]), row["distinct_x"]) == ("0.0", 3)


def test_lists_whose_items_differ_only_beyond_a_byte():
    sweep = parse_sweep("s", subtraction([[1]], groups={"g": {"distinct": "moves"}}))
    parts = [[[1], [1, 2]], [[257], [1]], [[-255], []], [[], [1, 2]]]
    batches = [Batch.of([{"moves": moves} for moves in part], {"moves": "list"}) for part in parts]
    assert groups.table(sweep, "g", groups.tally_all(sweep, batches)["g"]).rows()[0]["distinct_moves"] == 5


def test_counts_of_any_size_and_lists_of_lists(tmp_path):
    keys = {"game": "silver-dollar", "measure": "density", "coins": 20, "squares": "498..502"}
    counts = sorted(row["p_count"] for row in computed(keys))
    found = group_table(keys | {"groups": {"g": {"median": "p_count", "distinct": "p_count"}}}, tmp_path / "counts")
    assert found.rows() == [(5, str(counts[2]), 5)]
    keys = {"game": "welter", "measure": "value", "positions": {"size": "2..3", "max": 7}}
    keys |= {"groups": {"g": {"distinct": "winning_moves"}}, "keep": {"where": "value > 5"}}
    different = {str(row["winning_moves"]) for row in computed(keys)}
    assert group_table(keys, tmp_path / "lists", 3).rows() == [(84, len(different))]


def test_no_rows_and_no_values(tmp_path):
    statistics = {"median": "period", "distinct": "period"}
    keys = subtraction([[20, 31]], max_heaps=5, keep=KEEP)
    assert group_table(keys | {"groups": {"g": statistics}}, tmp_path / "open").rows() == [(1, None, 0)]
    assert group_table(keys | {"groups": {"g": statistics | {"where": "size > 2"}}}, tmp_path / "none").is_empty()


def test_the_number_of_nim_sequences(tmp_path):
    keys = subtraction({"max": 12}, terms="period", keep=KEEP, groups={"g": {"by": "max_move", "distinct": "sequence"}})
    assert list(group_table(keys, tmp_path, 3)["distinct_sequence"]) == [1, 2, 4, 7, 10, 20, 28, 50, 77, 143, 241, 440]


def test_one_word_may_be_several_sequences():
    cycles = [(0, 0), (1, 0), (0, 3), (0, 0)]
    rows = [{"sequence": [0, 1, 2], "preperiod": preperiod, "saltus": saltus} for preperiod, saltus in cycles]
    batch = Batch.of(rows, {"sequence": "list", "preperiod": "int", "saltus": "int"})
    group = {"distinct": {"sequences": "sequence", "words": "sequence[:]"}}
    sweep = parse_sweep("s", subtraction([[1]], terms="period", groups={"g": group}))
    row = groups.table(sweep, "g", groups.tally_all(sweep, [batch, batch])["g"]).rows()[0]
    assert (row["sequences"], row["words"]) == (3, 1)


def test_the_kernels_agree_with_their_twins():
    rng = np.random.default_rng(1)
    numbers, values = rng.integers(0, 9, 30_000), rng.integers(-1500, 1500, 30_000) << 40  # the table grows
    offsets = np.concatenate([[0], np.cumsum(rng.integers(0, 4, 2000))])
    items = rng.integers(-2, 3, offsets[-1])
    calls = [
        ("add_up_pairs", numbers, values, numbers + 1),
        ("first_equal", offsets, items),
        ("first_equal", offsets, items.astype(np.uint8)),
        ("items_of", offsets, items, rng.integers(0, 2000, 50)),
    ]
    for name, *arguments in calls:
        assert np.array_equal(getattr(repeats, name)(*arguments), getattr(plain_repeats, name)(*arguments))
    pairs = rng.integers((0, -3), (40, 300), (30_000, 2)).T.copy()  # on both sides of what has a counter of its own
    rows, sizes = repeats.count_pairs(*pairs)
    assert sorted(zip(zip(*pairs[:, rows]), sizes)) == sorted(Counter(zip(*pairs)).items())


@pytest.mark.parametrize("pieces", [1, 4])
def test_the_limit_does_not_depend_on_the_shards(pieces, tmp_path, monkeypatch):
    keys = subtraction({"size": 1, "max": 9}, groups={"g": {"median": "period"}}, keep=KEEP)
    monkeypatch.setattr(limits, "HELD_VALUES", 8)
    with pytest.raises(InputError, match=r"median_period.*limit of 8 different values"):
        reduce_to_tables(keys, tmp_path, pieces)


@pytest.mark.parametrize(
    ("group", "word"),
    [
        *(({"quantile": {"q": ["period", share]}}, "from 0 to 1") for share in (99, -0.1, "1.0000000000000000001")),
        *(({"quantile": {"q": ["period", share]}}, "from 0 to 1") for share in ("99%", "nan", "1/0", "1e-999999999")),
        ({"quantile": {"q": "period"}}, "a share"),
        ({"quantile": ["period", 0.5]}, "a name"),
        ({"median": "moves"}, "a list"),
        ({"distinct": "sequence"}, "add `terms: period`"),
        ({"median": {"m": "period"}, "distinct": {"m": "period"}}, "already a column"),
    ],
)
def test_bad_input(group, word):
    with pytest.raises(InputError, match=word):
        parse_sweep("s", subtraction([[1]], groups={"g": group}))


def test_a_group_without_them_is_written_as_before():
    sweep = parse_sweep("s", subtraction([[1]], groups={"g": {"max": "period"}}))
    assert list(sweep.plain()["groups"]["g"]) == ["by", "sum", "mean", "min", "max"]


def test_a_table_says_what_they_are_and_what_they_leave_out(tmp_path):
    group = {"median": "period", "quantile": {"p99": ["period", 0.99]}}
    keys = SWEEP | {
        "keep": KEEP,
        "groups": {"g": group},
        "tables": {"t": {"from": "g", "columns": ["p99"], "caption": "x"}},
    }
    tables = MergedTables(Folder(tmp_path), reduce_to_tables(keys, tmp_path, 2))
    unproved = f"leave out {sum(not row['proved'] for row in computed(SWEEP))} rows"  # each set has two
    notes = " ".join(contents.default_tables(tables)["g"].notes)
    assert "median of the period" in notes and "99th percentile" in notes and unproved in notes
    assert unproved in " ".join(contents.users_table(tables, "t").notes)


def test_a_group_without_keys_prints_its_one_row(tmp_path):
    keys = subtraction([[1], [2], [3], [2, 5, 7, 99]], max_heaps=50, groups={"g": {"median": "period"}})
    printed = contents.default_tables(MergedTables(Folder(tmp_path), reduce_to_tables(keys, tmp_path)))["g"]
    assert printed.rows == [[4, 4]]
    assert "leave out 1 set," in " ".join(printed.notes)


@pytest.mark.parametrize("keep", [{}, {"keep": KEEP}])
def test_verify_finds_an_altered_statistic(keep, tmp_path):
    group = {"by": "max_move", "max": "preperiod", "median": ["period", {"m": "preperiod + 0"}], "distinct": "period"}
    group["quantile"] = {"q": ["preperiod + 0", 0.9]}
    sweep = reduce_to_tables(subtraction({"size": 3, "max": 10}, groups={"g": group}) | keep, tmp_path)
    path = tmp_path / table_files.group_name("s", "g")
    true = pl.read_parquet(path)

    def faults(**changes):
        true.with_columns(**changes).write_parquet(path)
        tables = MergedTables(Folder(tmp_path), sweep)
        return list(kept_rows.check_groups(tables, {"rows": 120}) if keep else derived.check_groups(tables))

    assert not faults()
    assert faults(median_period=pl.col("median_period") + 1)
    assert faults(m=pl.col("q") + 1)
    assert faults(distinct_period=pl.col("count") + 1)
    assert faults(distinct_period=pl.col("count") * 0)
