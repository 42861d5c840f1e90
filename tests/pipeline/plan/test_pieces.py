"""An edit makes again only the figures and tables that it concerns."""

import pytest

import nimsweep
from nimsweep.pipeline.plan import pieces
from nimsweep.study.parsing import parse_sweep
from support import COUNTS, NIMSWEEP, jobs_since, results_of, shell, snapshot

FIGURE = {"x": "squares", "y": "p_density"}
KEYS = COUNTS | {
    "squares": "2..30",
    "groups": {"g": {"by": "squares", "sum": "p_count"}},
    "fit": "p_count",
    "figures": {"rows": FIGURE, "sums": {"from": "g", "x": "squares", "y": "count"}},
    "tables": {"t": {"columns": "squares"}},
}


def edited(key, name, **changes):
    return {key: KEYS[key] | {name: KEYS[key][name] | changes}}


@pytest.mark.parametrize(
    ("change", "style", "expected"),
    [
        ({"title": "another", "checks": {"c": "p_count > 0"}}, None, []),
        (edited("figures", "rows", xlabel="x"), None, ["figure rows"]),
        (edited("tables", "t", limit=3), None, ["table t"]),
        (edited("groups", "g", where="squares > 3"), None, ["csv g", "default tables ", "figure sums"]),
        ({"fit": {"of": "p_count", "where": "squares > 3"}}, None, ["fit ", "figure limits"]),
        ({"figures": KEYS["figures"] | {"p-density": FIGURE}}, None, ["figure p-density"]),
        ({"tables": KEYS["tables"] | {"Fit": {"columns": "coins"}}}, None, ["fit ", "table Fit", "default tables "]),
        ({}, "another", ["figure rows", "figure sums", "figure limits", "figure p-density"]),
    ],
)
def test_what_each_edit_outdates(change, style, expected):
    before = {piece.key for piece in pieces.of(parse_sweep("s", KEYS))}
    after = pieces.of(parse_sweep("s", KEYS | change), style_hash=style)
    assert [f"{piece.kind} {piece.name}" for piece in after if piece.key not in before] == expected


def written(out):
    return {name: state for name, state in snapshot(out).items() if name.startswith(("figures/", "tables/"))}


@pytest.mark.slow
def test_the_other_files_stay_and_all_is_as_after_a_first_run(tmp_path):
    def rewritten_by(keys):
        before = written(out)
        results_of({"s": keys}, out)
        return sorted(name for name, state in written(out).items() if before.get(name) != state)

    out, relabelled = tmp_path / "out", KEYS | edited("figures", "rows", xlabel="x")
    results_of({"s": KEYS}, out)
    assert rewritten_by(relabelled) == [f"figures/s/rows.{kind}" for kind in ("csv", "pdf", "png")]
    (out / "tables/s.t.tex").unlink()
    assert rewritten_by(relabelled) == ["tables/s.t.tex"]

    ours, fresh = nimsweep.Results(out), results_of({"s": relabelled}, tmp_path / "fresh")
    assert {name: content for name, (_, content) in written(out).items()} == {
        name: content for name, (_, content) in written(fresh.folder).items()
    }
    for results in (ours, fresh):
        del results.manifest["sweeps"]["s"]["core_seconds"]
    assert ours.manifest["sweeps"] == fresh.manifest["sweeps"]

    results_of({"s": KEYS | {"figures": {}}}, out)
    assert not (out / "figures/s/rows.png").exists() and (out / "figures/s/p-density.png").exists()


@pytest.mark.slow
def test_snakemake_finds_nothing_outdated_afterwards_and_can_force_every_figure(tmp_path):
    results_of({"s": KEYS}, tmp_path)
    results_of({"s": KEYS | edited("groups", "g", where="squares > 3")}, tmp_path)
    before, again = snapshot(tmp_path), [*NIMSWEEP, "run", tmp_path / "study.yaml", "--out", tmp_path, "--"]
    shell(*again, "all")
    assert jobs_since(before, tmp_path) == []
    shell(*again, "--forcerun", "publish_s")
    assert "rows.png" in (tmp_path / "logs/publish_s.log").read_text()
