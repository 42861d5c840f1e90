"""The two promises: the public interface only grows, and stored results still open.

`released/interface.json` and `released/format-1` record what was released. Add to them; never change what is there.
"""

import inspect
import json
import shutil

import pytest

import nimsweep
from nimsweep.cli.main import parser
from nimsweep.study import schema, shipped
from nimsweep.study.model import Study
from support import ROOT, run_here

RELEASED = ROOT / "tests" / "released"


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return [
        p.name if p.kind in (p.KEYWORD_ONLY, p.VAR_KEYWORD) else f"{p.name} at {i}" for i, p in enumerate(parameters)
    ]


def interface():
    found = {"python": nimsweep.__all__, "studies": list(shipped.studies())}
    for name in nimsweep.__all__:
        thing = getattr(nimsweep, name)
        if not name.endswith("Error"):
            found[f"python {name}"] = signature(thing)
        for method, function in inspect.getmembers(thing, inspect.isfunction) if inspect.isclass(thing) else ():
            found |= {} if method.startswith("_") else {f"python {name}.{method}": signature(function)}
    found["python Solution"] = list(nimsweep.solve("nim", 1)._fields)
    for name, command in parser()._subparsers._group_actions[0].choices.items():
        found[f"command {name}"] = [flag for action in command._actions for flag in action.option_strings]
    parts = schema.schema()
    for name, part in {"study": parts, **parts["$defs"]}.items():
        found[f"keys {name}"] = list(part.get("properties", ()))
    for name, sweep in Study.load(RELEASED / "format-1" / "study.yaml").sweeps.items():
        found[f"columns {name}"] = [f"{column}: {kind}" for column, kind in sweep.schema.items()]
    return found


def test_nothing_released_is_gone():
    now = interface()
    for topic, names in json.loads((RELEASED / "interface.json").read_text()).items():
        assert set(names) <= set(now[topic]), topic


def test_format_1_opens_and_verifies():
    results = nimsweep.Results(RELEASED / "format-1")
    assert results.manifest["format"] == 1 and len(results.sweeps) == 5
    for name, facts in results.manifest["sweeps"].items():
        assert len(results.table(name)) == facts["kept"] and len(results.summary(name))
    assert results.records("periods")["period"].max() == 22 and results.checks("periods")["failed"].to_list() == [1]
    verification = nimsweep.verify(results.folder)
    assert verification.ok and len(verification.checked) == 6 and "too large" not in str(verification)


def test_the_released_study_gives_the_released_tables(tmp_path):
    shutil.copytree(RELEASED / "format-1", tmp_path / "again")
    run_here(tmp_path / "again" / "study.yaml", tmp_path / "again")
    old, new = nimsweep.Results(RELEASED / "format-1"), nimsweep.Results(tmp_path / "again")
    for name in old.sweeps:
        for read in (nimsweep.Results.table, nimsweep.Results.summary):
            assert read(new, name).select(read(old, name).columns).equals(read(old, name))


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"nimsweep": "99", "format": 99}')
    for call in (nimsweep.Results, lambda out: run_here("cubic", out)):
        with pytest.raises(nimsweep.InputError, match="newer nimsweep"):
            call(tmp_path)
