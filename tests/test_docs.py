"""Every example in the docs runs, and what they state is what the code does."""

import doctest
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from nimsweep.cli.main import parser
from nimsweep.inputs import shipped
from nimsweep.publish.text import glossary
from nimsweep.study import schema
from nimsweep.study.model import Study
from support import ROOT, shell

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return str(page.relative_to(ROOT))


def run_session(block):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        printed = shell("bash", "-c", command, env=environment)
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), f"{command}\n{printed}"


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose)}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_pictures_lead_somewhere(page):
    for file, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)(?:#([^)]*))?', page.read_text()):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


def test_the_readme_lists_every_page():
    linked = re.findall(r"\((docs/[^)#]*\.md)", PAGES[0].read_text())
    assert {name_of(page) for page in PAGES[1:]} == set(linked)


def test_the_glossary_has_the_terms_of_a_report():
    terms = {
        term
        for cell in re.findall(r"(?m)^\| (.*?) \|", (ROOT / "docs/glossary.md").read_text())
        for term in cell.split(", ")
    }
    assert set(glossary._TERMS) <= terms


@pytest.mark.parametrize("page", PAGES, ids=name_of)
@pytest.mark.slow
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if kind == "yaml":  # its first line names the file
            (path := tmp_path / block.split()[1]).write_text(block)
            assert Study.load(path).sweeps
        elif kind == "python" and block.split()[1].endswith(".py"):
            (tmp_path / block.split()[1]).write_text(block)
        elif kind == "console":
            run_session(block)
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            names = example.globs
        elif kind == "latex" and shutil.which("pdflatex"):
            (tmp_path / "paper.tex").write_text(block)
            shell("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex")
        elif kind == "sh":  # installs, long runs and clusters: the commands must at least parse
            for line in re.findall(r"^nimsweep (.*?)(?: -- .*)?$", block, re.MULTILINE):
                assert parser().parse_args(shlex.split(line, comments=True)).command


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_python_files_that_a_page_names_exist(page):
    text = page.read_text()
    examples = re.findall(r"^```python\n# (\S+\.py)", text, re.MULTILINE)
    for name in set(re.findall(r"[\w/-]+\.py\b", text)).difference(examples):
        assert (ROOT / name).exists() or (ROOT / "analysis/nimsweep" / name).exists(), name


def test_the_schema_is_current_and_fits_the_studies():
    assert json.loads((ROOT / "docs" / "study.schema.json").read_text()) == schema.schema()
    validator = jsonschema.Draft202012Validator(schema.schema())
    for name, text in shipped.studies().items():
        validator.validate(yaml.safe_load(text))
        validator.validate(Study.load(name).plain())
    for wrong in ({"sets": {"sise": 3}}, {"sets": [[1]], "coins": 2}, {}):
        assert not validator.is_valid({"sweeps": {"s": {"game": "subtraction", **wrong}}})
