"""The studies that come with the package."""

import pytest

import nimsweep
from nimsweep.inputs import shipped
from nimsweep.pipeline.reduce import verdicts
from nimsweep.study.model import Study


def test_shipped_studies_are_listed_and_printed(cli):
    assert [line.split()[0] for line in cli("studies").splitlines()] == list(shipped.studies())
    assert cli("studies", "ward") == shipped.studies()["ward"]


@pytest.mark.slow
def test_the_typical_period_grows_as_the_largest_move_allowed(tmp_path):
    table = nimsweep.run("typical-periods", tmp_path).groups("random-sets", "periods")
    assert len(table) == 16 and (table["median"] / table["n"]).is_between(1.09, 1.25).all()
    assert nimsweep.verify(tmp_path, sample=5, effort=10**4).ok


@pytest.mark.slow
@pytest.mark.parametrize("name", ["two-vectors", "three-vectors", "wythoff-rows"])
def test_the_studies_of_two_heaps_run_and_verify(name, tmp_path):
    nimsweep.run(name, tmp_path)
    assert nimsweep.verify(tmp_path, sample=5, effort=10**6).ok


@pytest.mark.parametrize(
    "name", ["catalogue", "additive", "cubic", "zhang", "coin-densities", "one-b-c", "pure-triples", "two-vectors"]
)
@pytest.mark.slow
def test_shipped_claims_hold(name):
    for sweep in Study.load(name).sweeps.values():
        (span,) = sweep.measure.ranked().spans()
        for variant in sweep.measure.variants():
            rows = sweep.compute(variant, span[:5000])
            judged = verdicts.judge(rows, sweep.keys.checks)
            assert judged and all(verdict.tested and not verdict.failed + verdict.undecided for verdict in judged)
