"""report.html: one page that needs no other file. Jinja escapes all that comes from the study."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from nimsweep.expressions import Expression
from nimsweep.inputs import Json, plural
from nimsweep.inputs.numbers import show
from nimsweep.pipeline.store.folder import Folder
from nimsweep.pipeline.store.job_results import Manifest, PublishResult, SweepEntry
from nimsweep.publish.tables.latex_text import escape_sentence
from nimsweep.publish.tables.printed import AtLeast, Power, PrintedTable, Text, Typed, Word, compressed
from nimsweep.publish.text import headlines, wording
from nimsweep.publish.text.glossary import Glossary
from nimsweep.publish.text.notation import Maths, Ordered
from nimsweep.study.names import file_name
from nimsweep.study.resolved import has_one_solver, needs_plugins
from nimsweep.study.sweep import Sweep

_ROWS = 200  # of a table; its LaTeX file has the rest
_TERMS = 2000  # of a word
SCALE = 0.42  # of a figure on the page
_LEAST_PIXELS = 240
_COLUMN_PIXELS = 1500  # a wider figure needs both columns of a page


def _terms(terms: list[int | Power], separator: str) -> Markup:
    def one(term: int | Power) -> Markup | str:
        if isinstance(term, int):
            return str(term)
        form = "({})<sup>{}</sup>" if len(term.terms) > 1 else "{}<sup>{}</sup>"
        return Markup(form).format(_terms(term.terms, separator), term.times)

    return Markup(separator).join(map(one, terms))


def _text(parts: Text) -> Markup:
    def one(part: str | Maths | Typed) -> Markup | str:
        if isinstance(part, Maths):
            return Markup("<var>{}</var>").format(part.text)
        return Markup("<code>{}</code>").format(part.latex) if isinstance(part, Typed) else part

    return Markup().join(map(one, parts))


def _word(word: Word) -> Markup:
    def written(terms: list[int]) -> Markup:
        return _terms(compressed(terms, len(word.separator)), word.separator)

    if len(word.head) + len(word.cycle) > _TERMS:
        return written([*word.head, *word.cycle][:_TERMS]) + "…"
    end = f" ({word.saltus:+})" if word.saltus else ""
    form = Markup('<span class="word">{} <span class="cycle">{}</span>{}</span>')
    return form.format(written(word.head), written(word.cycle), end if word.cycle else "…")


def _cell(value: Any) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:#.4g}".rstrip(".")
        case AtLeast(bound):
            return f"at least {bound:,}"
        case Maths(_, text):
            return text
        case Word():
            return _word(value)
        case Ordered():
            return str(value)
        case [[*_], *_]:
            return ", ".join(map(show, value))
        case [*_]:
            return show(value) if value else "none"
    return str(value)


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"cell": _cell, "text": _text, "link": quote, "latex": escape_sentence}
    return environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))


def table(printed: PrintedTable) -> str:
    return _template().render(printed=printed, most=_ROWS)


def _latex_figure(stem: str, caption: str, pixels: int) -> str:
    """Return a float to paste into a paper, or just its caption if LaTeX cannot name the file."""
    caption = rf"\caption{{{escape_sentence(caption)}}}"
    if set(stem) & set('%#{}"~^'):
        return caption
    kind = "figure*" if pixels > _COLUMN_PIXELS else "figure"
    picture = rf"\includegraphics[width=\linewidth]{{{stem}.pdf}}"
    return "\n".join([rf"\begin{{{kind}}}", picture, caption, rf"\end{{{kind}}}"])


def _terms_of(sweep: Sweep, entry: SweepEntry, tables: Mapping[str, str], glossary: Glossary) -> dict[str, str]:
    """Return the meanings of the terms that a sweep's section is the first to use, and of the study's own names."""
    texts = [headlines.count_line(entry), *headlines.details(entry), *entry["captions"].values(), *tables.values()]
    own_names = {name: f"Stands for “{wording.in_words(sweep, let)}”." for name, let in sweep.keys.let.items()}
    return glossary.new_in(" ".join(texts)) | own_names


def report(
    folder: Folder, manifest: Manifest, sweeps: Mapping[str, Sweep], published: Mapping[str, PublishResult], study: str
) -> str:
    """Return the page. `published` has the result of each sweep's publishing job, and `study` is the study's YAML."""
    title = manifest["study"].get("title") or manifest["name"]
    files = manifest["files"]
    tables = {name: result["tables"] for name, result in published.items()}
    previews = {stem: png for result in published.values() for stem, png in result.get("previews", {}).items()}

    def picture(stem: str, caption: str) -> Json:
        png = (folder / f"{stem}.png").read_bytes()
        data = next(name for kind in ("csv", "parquet") if (name := f"{stem}.{kind}") in files)
        pixels = int.from_bytes(png[16:20])  # where a PNG has its width
        source = previews.get(stem) or b64encode(png).decode()
        shown = {"source": source, "width": max(_LEAST_PIXELS, pixels * SCALE), "fine": stem in previews}
        return shown | {"data": data, "latex": _latex_figure(stem, caption, pixels)}

    def table_warnings(sweep: SweepEntry, file: str) -> list[str]:
        places = [warning["place"] for warning in sweep.get("warnings", ())]
        named = [place[:2] for place in places if place[0] in ("tables", "groups")]
        own = dict.fromkeys((key, name) for key, name in named if file == f"{sweep['table']}.{file_name(name)}.tex")
        return [line for place in own for line in headlines.warnings(sweep, *place)]

    def in_words(name: str, claim: str) -> str:
        return wording.in_words(sweeps[name], Expression(claim))

    context = {"title": title, "manifest": manifest, "tables": tables, "files": files, "study": study}
    context["of_one_solver"] = [name for name, keys in manifest["study"]["sweeps"].items() if has_one_solver(keys)]
    context["of_plugins"] = [name for name, keys in manifest["study"]["sweeps"].items() if needs_plugins(keys)]
    glossary = Glossary()
    context["terms"] = {
        name: _terms_of(sweeps[name], entry, tables[name], glossary) for name, entry in manifest["sweeps"].items()
    }
    return _template().render(
        context, picture=picture, in_words=in_words, table_warnings=table_warnings, headlines=headlines, plural=plural
    )
