"""What an export says of itself, and what it refuses."""

import json
import zipfile

import pytest

import nimsweep


@pytest.mark.parametrize("name", ["cover-letter.txt", "README.md", "tables/s.csv"])
def test_an_export_that_the_user_changed_is_not_replaced(out, refused, tmp_path, name):
    with zipfile.ZipFile(nimsweep.export(out, "first.zip")) as old, zipfile.ZipFile("a.zip", "w") as new:
        new.comment = old.comment
        for entry in old.infolist():
            if entry.filename != name:
                new.writestr(entry, old.read(entry))
        new.writestr(name if name == "README.md" else zipfile.ZipInfo(name), "mine")
    before = (tmp_path / "a.zip").read_bytes()
    assert name in refused("export", out, "-o", "a.zip") and (tmp_path / "a.zip").read_bytes() == before


def test_the_readme_lists_only_what_is_there_and_owns_up_to_faults(out):
    def readme():
        with zipfile.ZipFile(nimsweep.export(out, "a.zip")) as archive:
            return archive.read("README.md").decode()

    assert "verification.json" not in readme() and "plug-ins" not in readme()
    nimsweep.verify(out, sample=0)
    assert "no fault" in readme()
    note = out / "verification.json"
    note.write_text(json.dumps(json.loads(note.read_text()) | {"faults": ["a wrong period"]}))
    assert "1 fault" in readme()


def test_export_refuses_what_is_unfinished_and_what_is_not_its_own(out, refused, tmp_path):
    zipfile.ZipFile("mine.zip", "w").close()
    assert "would be replaced" in refused("export", out, "-o", "mine.zip")
    (out / "logs/shard/new.log").write_text("Started ranks 0 to 9.\n")
    assert "did not finish" in refused("export", out, "-o", "a.zip")
    (out / "tables/s.csv").write_text("edited")
    assert "s.csv is not as" in refused("export", out, "-o", "a.zip")
    (out / "manifest.json").unlink()
    assert "no finished results" in refused("export", out, "-o", "a.zip")
