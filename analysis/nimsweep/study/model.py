"""A study: named sweeps, checked before any work starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from nimsweep.games import plugins, registry
from nimsweep.games.plugins import Plugin
from nimsweep.inputs import InputError, Misplaced, limits, shipped, suggest
from nimsweep.inputs.fields import Several, Strict, at
from nimsweep.study.names import STYLE_COPY, check_names
from nimsweep.study.parsing import parse_sweep
from nimsweep.study.reader import Document
from nimsweep.study.styles import combined, read_style
from nimsweep.study.sweep import Sweep


def _one_or_more(files: object) -> object:
    """Read one file or a list of them. A comma does not separate files, as a name may have one."""
    if isinstance(files, str):
        return [files] if files else []
    return files


class Outline(Strict):
    """The top level of a study file."""

    sweeps: dict[str, Any]
    title: str | None = None
    style: Annotated[list[str], BeforeValidator(_one_or_more, str | list[str])] | None = None
    plugins: Several[str] | None = None


@dataclass(frozen=True)
class Study:
    """The sweeps of a study, with what they share and the files that they came from."""

    name: str
    sweeps: dict[str, Sweep]
    title: str | None = None
    style: str | None = None  # the text of one matplotlib style file, which combines the user's
    document: Document | None = None
    paths: tuple[Path, ...] = ()  # of every file that was read, the study's own first
    plugins: tuple[Plugin, ...] = ()

    @staticmethod
    def parse(data: Any, name: str = "study", folder: Path = Path(), document: Document | None = None) -> "Study":
        """Check the data of a study. Its files are looked for in `folder`, and `document` gives errors their lines."""
        with _located(document):
            if not data or (isinstance(data, dict) and set(data) <= {"sweeps", "title"} and not data.get("sweeps")):
                raise Misplaced((), "the study has no sweeps; add `sweeps:`, as in `nimsweep studies default`")
            with at():
                outline = Outline.model_validate(data)
            if not 0 < len(outline.sweeps) <= limits.SWEEPS:
                raise Misplaced(("sweeps",), f"a study has 1 to {limits.SWEEPS} sweeps")
            check_names(outline.sweeps, ("sweeps",))
            with at("plugins"):
                loaded = tuple(plugins.load_all(outline.plugins or (), folder))
                games = registry.with_plugins(loaded)
            sweeps = {key: _runnable_sweep(key, keys, folder, games) for key, keys in outline.sweeps.items()}
            _check_labels(sweeps)
            with at("style"):
                style = combined([read_style(folder / file) for file in outline.style or ()])
        paths = [Path(document.name)] if document else []
        paths += [folder / file for file in outline.style or ()]
        for sweep in sweeps.values():
            paths += [path for source in sweep.measure.every_source() for path in source.paths()]
        paths += [plugin.path for plugin in loaded]
        return Study(name, sweeps, outline.title, style, document, tuple(paths), loaded)

    @staticmethod
    def load(study: str | PathLike[str] | None = None) -> "Study":
        """Load a file, or else the shipped study of that name."""
        path = Path("default" if study is None else study)
        studies = shipped.study_paths()
        if study is None or not path.is_file():
            if str(path) not in studies and not path.exists():
                close = "" if path.suffix else "; " + suggest(str(path), studies)
                raise InputError(f"there is no study file {str(path)!r}{close}")
            path = studies.get(str(path), path)
        document = Document.read(path)
        return Study.parse(document.data, Study.name_of(path), path.parent, document)

    @staticmethod
    def name_of(path: Path) -> str:
        """Return the name of the study in a file."""
        return "default" if path.resolve() == shipped.study_paths()["default"].resolve() else path.stem

    @contextmanager
    def errors_in(self, sweep: str) -> Iterator[None]:
        """Name the sweep and its line in any bad input that shows only when it is used."""
        with _located(self.document), at("sweeps", sweep):
            yield

    def plain(self) -> dict[str, Any]:
        """Return the study with every default filled in. It refers to no file but those of `files`."""
        outline: dict[str, object] = {"title": self.title, "style": STYLE_COPY if self.style else None}
        outline |= {"plugins": [plugin.copy for plugin in self.plugins]}
        sweeps = {name: sweep.plain() for name, sweep in self.sweeps.items()}
        return {key: value for key, value in outline.items() if value} | {"sweeps": sweeps}

    def files(self) -> dict[str, bytes]:
        """Return the copies of its inputs that the results folder gets, by their path there."""
        files = {STYLE_COPY: self.style.encode()} if self.style else {}
        files |= {plugin.copy: plugin.source.encode() for plugin in self.plugins}
        for sweep in self.sweeps.values():
            for source in sweep.measure.every_source():
                files |= source.files()
        return files


@contextmanager
def _located(document: Document | None) -> Iterator[None]:
    """Begin the message of any bad input with its file and line."""
    try:
        yield
    except Misplaced as error:
        raise InputError(f"{document.locate(error.place)}: {error}" if document else str(error)) from None


def _runnable_sweep(name: str, keys: object, folder: Path, games: registry.Games) -> Sweep:
    """Parse a sweep, whose games must be ones that another process can load."""
    with at("sweeps", name):
        sweep = parse_sweep(name, keys, folder, games)
        if any(measure.game not in games.values() for measure in sweep.measures):
            hint = "put the class in a file under `plugins`, or use nimsweep.table"
            raise Misplaced(("game",), "a run needs the game's file, as its jobs are other processes", hint)
    return sweep


def _check_labels(sweeps: dict[str, Sweep]) -> None:
    """Refuse two tables with one LaTeX label."""
    owners: dict[str, str] = {}
    for sweep in sweeps.values():
        for name, table in sweep.keys.tables.items():
            if table.label in owners:
                place = ("sweeps", sweep.name, "tables", name, "label")
                raise Misplaced(place, f"is also that of {owners[table.label]}", "choose another")
            if table.label:
                owners[table.label] = f"the table {name!r} of {sweep.name!r}"
