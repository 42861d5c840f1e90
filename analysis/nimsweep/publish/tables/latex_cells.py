"""The cells and headings of a table in LaTeX, each with an upper estimate of its width, in ems."""

import re
from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple

from nimsweep.inputs.numbers import show
from nimsweep.publish.tables.latex_text import escape, escape_sentence, is_spelled_out, pieces
from nimsweep.publish.tables.printed import MOST_TERMS, AtLeast, Power, Text, Typed, Word, compressed
from nimsweep.publish.text.notation import Maths, Ordered

_BREAK = r"\allowbreak "
_WIDTHS = {  # in Computer Modern, rounded up
    **dict.fromkeys("0123456789$*/_", 0.5),
    **dict.fromkeys("abdghknopquvxy", 0.56),
    **dict.fromkeys("cez", 0.45),
    **dict.fromkeys("rst()", 0.4),
    **dict.fromkeys("fijl .,:;!'`[]|-", 0.34),
    **dict.fromkeys("ABCDEFGHIJKLNOPQRSTUVXYZ<>=+&%#@mw", 0.84),
}
_MATHS_WIDTHS = _WIDTHS | {"+": 1.23, "-": 1.23, "=": 1.34, "≡": 1.34, ",": 0.45, " ": 0, "{": 0.5, "}": 0.5, "…": 1.4}
_MATHS_WIDTHS |= dict.fromkeys("abcdefghijklnopqrstuvxyz", 0.6)
_DIGIT = 0.5
_BRACKET = 0.4
_THIN_SPACE = 0.17
_WORD_SPACE = 0.5
_UNBROKEN_DIGITS = 18
_TERMS_IN_A_PIECE = 4
_WIDEST_WORD = 8  # ems; a wider heading is broken after its underscores
_FRACTION_STRUT = r"\rule[-0.55em]{0pt}{1.6em}"  # keeps a fraction clear of those above and below it
_FRACTION_LEADING = 1.35
_LONGEST_CELL = 450  # ems; more would not fit on a page


class Piece(NamedTuple):
    """A bit of LaTeX within which no line is broken."""

    tex: str
    width: float


class Cell(NamedTuple):
    tex: str
    width: float  # on one line
    least: float  # when it is wrapped
    cut_short: bool = False
    leading: float = 1  # the height of each of its lines, in lines of text


def text_width(text: str) -> float:
    return sum(_WIDTHS.get(letter, 5.2 if is_spelled_out(letter) else 1.1) for letter in text)


def _maths_width(text: str) -> float:
    return sum(_MATHS_WIDTHS.get(letter, 1.0) for letter in text)


def joined(parts: list[Piece]) -> Piece:
    return Piece("".join(piece.tex for piece in parts), sum(piece.width for piece in parts))


def _in_maths(parts: list[Piece]) -> Cell:
    """Join the pieces into a formula that may break between them, and cut it short if no page would hold it."""
    shown: list[Piece] = []
    width = 0.0
    for piece in parts:
        if width > _LONGEST_CELL:
            return _in_maths([*shown[:-20], Piece(r"\ldots", 1.4)])._replace(cut_short=True)
        shown.append(piece)
        width += piece.width
    return Cell(f"${_BREAK.join(piece.tex for piece in shown)}$", width, max(piece.width for piece in shown))


def _listed(text: str) -> list[Piece]:
    """Set a set or a tuple that is given in plain text."""
    parts = re.findall(r"[^,]+,?", text.replace("..", ", …, "))
    signs = {ord("{"): r"\{", ord("}"): r"\}", ord("…"): r"\ldots", ord(" "): None}
    return [Piece(part.translate(signs), _maths_width(part)) for part in parts]


def _terms(terms: list[int | Power], gap: str) -> Iterator[Piece]:
    """Set the terms of a sequence, with its runs as powers."""
    space = _WORD_SPACE if gap else 0
    for term in terms:
        if isinstance(term, int):
            yield Piece(f"{term}{gap}", _DIGIT * len(str(term)) + space)
            continue
        inner = list(_terms(term.terms, gap))
        exponent = Piece(f"^{{{term.times}}}{gap}", 0.3 + 0.45 * len(str(term.times)) + space)
        inner[-1] = inner[-1]._replace(tex=inner[-1].tex.removesuffix(gap))
        if len(term.terms) > 1:
            inner[0] = Piece(f"({inner[0].tex}", inner[0].width + _BRACKET)
            inner[-1] = Piece(f"{inner[-1].tex})", inner[-1].width + _BRACKET)
        yield from inner[:-1]
        yield Piece(inner[-1].tex + exponent.tex, inner[-1].width + exponent.width)


def _word(word: Word) -> Cell:
    """Set a sequence, with a line over its period."""
    if len(word.head) + len(word.cycle) > MOST_TERMS:
        return _word(Word([*word.head, *word.cycle][:MOST_TERMS], []))._replace(cut_short=True)
    gap = r"\enspace " if word.separator else ""
    head, cycle = (list(_terms(compressed(terms, len(word.separator)), gap)) for terms in (word.head, word.cycle))
    if cycle:
        cycle[-1] = cycle[-1]._replace(tex=cycle[-1].tex.removesuffix(gap))
    strut = r"\vphantom{)^1}" if any("^" in piece.tex for piece in cycle) else ""  # keeps the line level
    for start in range(0, len(cycle), _TERMS_IN_A_PIECE):
        some = joined(cycle[start : start + _TERMS_IN_A_PIECE])
        head.append(Piece(rf"\overline{{{strut}{some.tex}}}", some.width))
    if word.saltus:
        head.append(Piece(rf"\ ({word.saltus:+})", 2 + 0.5 * len(str(word.saltus))))
    return _in_maths(head if word.cycle else [*head, Piece(r"\ldots", 1.4)])


def _integer(value: int) -> Cell:
    groups = (f"{value:,}" if abs(value) > 9999 else str(value)).split(",")
    parts = [Piece(group + r"\,", _maths_width(group) + _THIN_SPACE) for group in groups[:-1]]
    parts.append(Piece(groups[-1], _maths_width(groups[-1])))
    if len(str(value)) > _UNBROKEN_DIGITS:
        return _in_maths(parts)
    return _in_maths([joined(parts)])


def _formula(maths: Maths) -> Cell:
    """Set a formula, which TeX may break after a sign or a comma."""
    widths = [_maths_width(part) + 1.4 for part in re.split(r"[-+≡,]|(?=\(mod)", maths.text)]
    width = _maths_width(maths.text) + 0.8 * maths.text.count("mod")
    tex = f"${maths.latex}$".replace(", ", f",{_BREAK}") if maths.latex else ""
    spaced = tex.replace(r"\frac", rf"{_FRACTION_STRUT}\frac")
    return Cell(spaced, width, min(width, max(widths)), leading=1 if spaced == tex else _FRACTION_LEADING)


def _text(text: str) -> Cell:
    if text_width(text) > _LONGEST_CELL:
        return _text(text[: len(text) * 3 // 4] + "…")._replace(cut_short=True)
    words = [piece for word in text.split() for piece in pieces(word)]
    return Cell(escape(text), text_width(text), min(text_width(text), max(map(text_width, words), default=0)))


def cell(value: Any) -> Cell:
    """Set one cell of a `PrintedTable`."""
    match value:
        case None:
            return Cell("--", 0.5, 0.5)
        case bool():
            return _text("yes" if value else "no")
        case int():
            return _integer(value)
        case float() if not isfinite(value):
            return _in_maths([Piece(str(value).replace("inf", r"\infty").replace("nan", r"\mathrm{NaN}"), 2.1)])
        case float():
            digits = f"{value:#.4g}".rstrip(".")
            tex, exponents = re.subn(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", digits)
            return _in_maths([Piece(tex, _maths_width(digits) + exponents)])
        case AtLeast(bound):
            number = _integer(bound)
            return Cell(f"at least {number.tex}", number.width + 3.7, number.least + 3.7)
        case Word():
            return _word(value)
        case Maths():
            return _formula(value)
        case Ordered():
            return _in_maths(_listed(str(value)))
        case [[*_], *_]:
            return _in_maths(_listed(", ".join(map(show, value))))
        case [_, *_]:
            return _in_maths(_listed(show(value)))
        case []:
            return _text("none")
    return _text(value)


def sentence(text: Text) -> str:
    """Set a caption."""

    def part(words: str | Maths | Typed) -> str:
        if isinstance(words, str):
            return escape_sentence(words)
        return f"${words.latex}$" if isinstance(words, Maths) else words.latex

    return "".join(map(part, text))


def _breakable(word: str) -> list[Piece]:
    if text_width(word) < _WIDEST_WORD and pieces(word) == [word]:
        return [Piece(escape(word), text_width(word))]
    parts = re.findall(r"[^_]+_*|_+", word)
    return [Piece(escape(letters), text_width(letters)) for part in parts for letters in pieces(part)]


def heading_words(heading: Text) -> list[list[Piece]]:
    """Return the words of a heading, each in pieces that are not broken. The user's LaTeX is one piece."""
    words = []
    for part in heading:
        if isinstance(part, Typed):
            letters = re.sub(r"[${}^_]", "", re.sub(r"\\[A-Za-z]+", "m", part.latex))
            words.append([Piece(part.latex, text_width(letters) + len(re.findall("[-+=<>]", letters)))])
        elif isinstance(part, Maths):
            words.append([Piece(f"${part.latex}$", _maths_width(part.text) + 0.3)])
        else:
            words.extend(map(_breakable, part.split()))
    return words
