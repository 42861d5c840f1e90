"""Find the header of a table of sets, and the columns that hold them, by the rules of docs/reference/sets.md."""

import re
from collections.abc import Mapping, Sequence

from nimsweep.inputs import InputError, cells, excerpt, in_a_list, suggest
from nimsweep.inputs.cells import NUMBERED, Row, count
from nimsweep.inputs.text import UNREADABLE

SAMPLED_LINES = 1000  # that decide how a table is read; all must then fit that
SET = r"[\[{(].*\d.*"
NUMBERS = rf"[-+−]?\.?\d[\d\s.,;_eE+^…]*|{SET}"
_ORDINAL = r"(?:first|second|third|fourth|fifth|smallest|middle|largest|\d+(?:st|nd|rd|th))(?: \w+)?"
_STEM = r"(?:[a-z]|move|step|coin|square|col|column)"
ITEM_HEADING = rf"[a-z]|{_STEM}[\s_.#-]*(?:\d+|(?<=[\s_-])[a-z])|{_ORDINAL}"  # a, m1, move b, first move
_NEVER_AN_ITEM = (
    r"|id|no\.?|nr\.?|num(ber)?|row|index|label|name|set|notes?|comments?|unnamed: 0|size|max_\w+|\w*period"
)


def uncommented(text: str) -> str:
    """Drop the # before a header.

    A first line such as `#,a,b` or `# a b period` is no comment, as it shows that a column holds no move.
    """
    first = text.partition("\n")[0]
    headings = re.split(r"[,;\s]+", first.removeprefix("#").strip(" ").rstrip())
    if not first.startswith("#") or len(headings) < 2 or not count(_NEVER_AN_ITEM, headings):
        return text
    return text[1:] if count(f"{_NEVER_AN_ITEM}|{ITEM_HEADING}|moves", headings) == len(headings) else text


def _is_surely_data(row: Row) -> bool:
    """Return whether a row starts with a number, has one in a bracket, or has three in a run."""
    return bool(re.match(rf"[-+−]?\d|{NUMBERED}$", row[0]) or re.search(r"[{\[].*\d|(\d+[\s,;|]+){2}\d", " ".join(row)))


def _is_title(row: Row, spaced: bool) -> bool:
    """Return whether a row above the data is a title.

    Where spaces are the separator, a title is several cells, and fewer than half may be numbers.
    """
    most_numbers = (len(row) - 1) // 2 if spaced else 0
    may_be_a_typo = count(r".*\d.*", row) and not count(r".*[^\W\d]{3}.*", row)  # digits, but no word
    return not _is_surely_data(row) and not may_be_a_typo and count(NUMBERS, row) <= most_numbers


def find(rows: list[Row], names: Sequence[str], spaced: bool) -> tuple[Row, int]:
    """Return the header, which may be empty, and the place of the first row of sets. `names` head a column of sets."""
    named = "|".join(map(re.escape, names))
    known = f"{named}|id|{ITEM_HEADING}"
    candidates = []
    for place, row in enumerate(rows):
        if len(row) > 1 and row == ["", *map(str, range(len(row) - 1))]:  # as pandas names columns
            return ["", *(f"col{number}" for number in row[1:])], place + 1
        if _is_surely_data(row) or count(NUMBERS, row) > 1:
            break
        is_prose = spaced and count(f"{known}|{_NEVER_AN_ITEM}", row) < len(row)
        if count(known, row) and not count(NUMBERS, row) and not is_prose:
            candidates.append((len(row), count(named, row), place))
    if candidates:
        *_, place = max(candidates)
        return rows[place], place + 1
    start = next((place for place, row in enumerate(rows) if not _is_title(row, spaced)), len(rows))
    above = rows[start - 1] if start else []
    as_wide_as_a_row = len(above) > 1 and len(above) in map(len, rows[start:])
    if not as_wide_as_a_row or (spaced and above[0].istitle() and not all(map(str.istitle, above))):  # a sentence
        return [], start
    return above, start


def titles_in_words(lines: Sequence[str], titles: Sequence[int]) -> str:
    """Name those titles, by the numbers of their lines, that have a digit and so might have been meant as rows."""
    doubtful = [str(number) for number in titles if re.search(r"\d", lines[number - 1])]
    return f", with line {in_a_list(doubtful)} taken for a title" if doubtful else ""


def place_of(name: str, header: Row) -> int:
    """Return the place of the column with this heading, in either case."""
    for place, heading in enumerate(header):
        if re.fullmatch(re.escape(heading).replace(UNREADABLE, "."), name, re.IGNORECASE):
            return place
    hint = f"; {suggest(name, filter(None, header))}" if header else ""
    raise InputError(f"no header has the column {excerpt(name)}{hint}")


def column(name: str, header: Row, rows: Mapping[int, Row], spaced: bool) -> dict[int, str]:
    """Return the cells under a heading. They are given by line, as `rows` are, and an error starts with its line."""
    try:
        place = place_of(name, header)
        if count(re.escape(header[place]), header) > 1:
            raise InputError(f"two columns are headed {excerpt(name)}; rename one")
    except InputError as error:
        raise InputError(f"{max(1, min(rows, default=1) - 1)}: {error}") from None
    for line, row in rows.items():
        if len(row) > len(header):
            raise InputError(
                f"{line}: there are more cells than headings; put quotes around one that has several words"
            )
        if spaced and len(row) < len(header):
            raise InputError(f"{line}: a cell is missing, and spaces do not show which; write NA there")
    return {line: row[place] if place < len(row) else "" for line, row in rows.items()}


class Table:
    """The header of a table, which may be empty, and its rows by the numbers of their lines."""

    def __init__(self, lines: list[str], names: Sequence[str]) -> None:
        self.separator = cells.separator_of(lines[:SAMPLED_LINES])
        filled = {number: row for number, line in enumerate(lines, 1) if (row := cells.split(line, self.separator))}
        numbers = list(filled)
        self.header, start = find(list(filled.values())[:SAMPLED_LINES], names, self.separator == " ")
        self.rows = {number: filled[number] for number in numbers[start:] if filled[number] != self.header}
        self.titles = titles_in_words(lines, numbers[: start - 1 if self.header else start])


def _named_alike(header: Row, places: list[int]) -> list[int]:
    """Return the most of these columns that have one stem, as m1 and m2 have, or run through the alphabet."""
    letters = sorted(header[i] for i in places if len(header[i]) == 1)
    kinds = [
        re.sub(r"\d+$|.$", "", re.sub(_ORDINAL, "ordinal", header[i])) or ord(header[i]) - letters.index(header[i])
        for i in places
    ]
    commonest = max(kinds, key=kinds.count, default=None)
    return [i for i, kind in zip(places, kinds) if kind == commonest]


def columns_of_sets(header: Row, rows: list[Row], names: Sequence[str], carried: Sequence[str]) -> list[int]:
    """Return one column of whole sets, or those of single moves. A carried column needs no other explanation."""
    explained = "|".join([_NEVER_AN_ITEM, *map(re.escape, carried)])
    columns = [[row[i] for row in rows if i < len(row)] for i in range(len(header))]
    numeric = [i for i, column in enumerate(columns) if count(NUMBERS, column)]
    not_text = [i for i, column in enumerate(columns) if count(r".*\d.*", column) or not count(r"(?!NA$).+", column)]
    items = [i for i in not_text if count(ITEM_HEADING, [header[i]])]
    for i in (i for name in names for i in numeric if header[i] == name):
        # A column of single numbers may only number the rows, if others could hold the moves.
        rivals = [j for j in numeric if j != i and not count(explained, [header[j]])]
        if count(rf"{SET}|.*\d[\s,;]+\d.*", columns[i]) or not rivals or (header[i] == names[0] and len(items) < 2):
            return [i]
    if len(bracketed := [i for i in numeric if count(SET, columns[i])]) == 1:
        return bracketed
    alike = _named_alike(header, items) or [i for i in not_text if header[i] == names[0]]
    for i in numeric:
        if i not in alike and not (alike and count(explained, [header[i]])):
            raise InputError(f"is the column {excerpt(header[i])} part of the sets? Say which are in `columns:`")
    return alike or [0]
