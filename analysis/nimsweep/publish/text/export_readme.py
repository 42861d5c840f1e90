"""The README of an export, which says what each file and each column is, and its list of requirements."""

from collections.abc import Iterator

from nimsweep.inputs import Json, limits, plural
from nimsweep.pipeline.store.job_results import Manifest, SweepEntry
from nimsweep.publish.text import headlines, wording
from nimsweep.study.sweep import Sweep

# The start of a file's name, how the README writes it, and what it holds.
_FILES = (
    ("report.html", "`report.html`", "the findings, figures and printed tables, on one page"),
    ("study.yaml", "`study.yaml`", "the study, with its defaults filled in"),
    ("inputs/", "`inputs/`", "copies of the files that the study reads"),
    (
        "tables/",
        "`tables/SWEEP.parquet`, `.csv`",
        f"the stored rows; as CSV only up to {limits.CSV_ROWS:,} rows, with spaces between the items of a list",
    ),
    ("tables/", "`tables/SWEEP.*.parquet`", "counts in bins (`summary`), and any `records`, `checks` and `groups`"),
    ("tables.tex", "`tables.tex`, `tables/*.tex`", "any tables for print, which need the package booktabs"),
    ("figures/", "`figures/`", "each figure as PDF and PNG, with the data that it shows"),
    ("manifest.json", "`manifest.json`", "the study, what it found, and the SHA-256 hashes of the results"),
    ("requirements.txt", "`requirements.txt`", "the versions of the main libraries that were used"),
)


def requirements(manifest: Manifest) -> str:
    """Return requirements.txt. nimsweep is only a comment there: its name could fetch a stranger's package."""
    versions = dict(manifest["versions"])
    lines = [
        f"# Python {versions.pop('python')}",
        f"# nimsweep {manifest['nimsweep']} is in no package registry. Install it from its source; see README.md.",
        *(f"{name}=={version}" for name, version in versions.items()),
    ]
    return "\n".join(lines) + "\n"


def _files(manifest: Manifest, verified: Json | None) -> Iterator[str]:
    names = [*manifest["files"], "study.yaml", "manifest.json", "requirements.txt"]
    yield "## Files\n\n| file | holds |\n|---|---|"
    for start, written, content in _FILES:
        if any(name.startswith(start) for name in names):
            yield f"| {written} | {content} |"
    if any(name.endswith(".fit.json") for name in names):
        yield "| `tables/SWEEP.fit.json` | conjectured formulas, which are not proved |"
    if verified:
        faults = verified.get("faults")
        outcome = f"**it found {plural(len(faults), 'fault')}**" if faults else "it found no fault"
        yield f"| `verification.json` | what `nimsweep verify` checked, and what it left out; {outcome} |"


def _instructions(manifest: Manifest) -> Iterator[str]:
    yield f"""
## Checking the results

Any reader of Parquet or CSV opens the tables. To check them you need nimsweep {manifest["nimsweep"]} or later.
Its source is not in this archive; ask the authors for it. It is in no package registry, so do not install it by name.

```sh
pip install -r requirements.txt
pip install PATH/TO/THE/SOURCE
nimsweep verify .                      # checks the files, and recomputes a sample of the rows
nimsweep run study.yaml --out again    # computes everything anew
```"""
    if manifest["study"].get("plugins"):
        yield "\nThe study has plug-ins, which are Python code in `inputs/`; read them first. `run` runs them."
        yield "`verify` does so only with `--run-plugins`, and without that recomputes none of their rows."


def _meaning(sweep: Sweep, column: str) -> str:
    if column in sweep.keys.let:
        return f"`{sweep.keys.let[column].text}`"
    if column in sweep.measure.carried():
        return "taken from the study's input file, and not computed"
    if column in sweep.measure.ranges():
        return "a parameter of the sweep"
    for side in sweep.sides:
        if column in side.columns():
            return f"`{column.removeprefix(side.prefixed(''))}` for {wording.side_words(sweep, side)}"
    term = sweep.presentation.vocabulary().get(column)
    return term.meaning if term else "given with the inputs"


def _one_line(words: str) -> str:
    return " ".join(words.split())


def _section(sweep: Sweep, entry: SweepEntry) -> Iterator[str]:
    yield f"\n## {_one_line(sweep.keys.title or sweep.name)}\n"
    yield f"{wording.swept(sweep)} It has {headlines.count_line(entry)}.\n"
    held = "only the kept rows" if entry["kept"] < entry["rows"] else "every row"
    yield f"`{entry['table']}.parquet` holds {held}.\n"
    yield "| column | meaning |\n|---|---|"
    for column, kind in sweep.schema.items():
        meaning = _meaning(sweep, column).replace("|", "\\|")
        if kind == "count":
            meaning += " (an integer in decimal digits)"
        if column in sweep.unmeasured():
            meaning += " (not computed in this sweep)"
        yield f"| `{column}` | {meaning} |"


def text(manifest: Manifest, sweeps: list[Sweep], verified: Json | None) -> str:
    """Return README.md. `verified` is the note that `verify` left, if it goes into the export."""
    lines = [
        f"# {_one_line(manifest['study'].get('title') or manifest['name'])}\n",
        f"{headlines.methods(manifest)}\n",
        *_files(manifest, verified),
        *_instructions(manifest),
    ]
    lines += [line for sweep in sweeps for line in _section(sweep, manifest["sweeps"][sweep.name])]
    return "\n".join(lines) + "\n"
