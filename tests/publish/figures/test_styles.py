"""The user's style files."""

import matplotlib as mpl
import pytest

import nimsweep
from nimsweep.publish.figures import canvas
from nimsweep.study.model import Study
from support import COUNTS


@pytest.mark.slow
def test_a_style_file_overrides(tmp_path, refused):
    sweeps = "sweeps: {s: {game: welter, measure: value, positions: [[1]]}}"
    (tmp_path / "s.yaml").write_text(f"style: mine.mplstyle\n{sweeps}")
    (tmp_path / "mine.mplstyle").write_text("savefig.dpi: 50  # a draft\nfont.sise: 3")
    assert "mine.mplstyle:2" in refused("run", "s.yaml")
    (tmp_path / "mine.mplstyle").write_text("savefig.dpi: 50  # a draft\nfigure.figsize: 5, 2\n")
    nimsweep.run(tmp_path / "s.yaml", tmp_path / "out")
    assert int.from_bytes((tmp_path / "out/figures/s/value-distribution.png").read_bytes()[16:20]) == 5 * 50


def test_several_style_files_apply_in_order(tmp_path, caplog):
    (tmp_path / "a.mplstyle").write_text("savefig.dpi: 50\nfigure.figsize: 5, 2")
    (tmp_path / "b, too.mplstyle").write_text("# a draft\nsavefig.dpi : 20\n")
    keys = {"sweeps": {"s": COUNTS}}
    study = Study.parse(keys | {"style": ["a.mplstyle", "b, too.mplstyle"]}, folder=tmp_path)
    (tmp_path / "copy").write_bytes(study.files()[study.plain()["style"]])
    with canvas.styled(tmp_path / "copy"):
        assert (mpl.rcParams["savefig.dpi"], mpl.rcParams["figure.figsize"]) == (20, [5, 2])
    assert len(study.paths) == 2 and not caplog.records
    assert Study.parse(keys | {"style": "b, too.mplstyle"}, folder=tmp_path).style == "# a draft\nsavefig.dpi : 20\n"
