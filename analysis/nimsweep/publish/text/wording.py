"""The phrases that captions and findings share: what a column is called, which row is meant, and what was swept."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from nimsweep.batch import Row
from nimsweep.expressions import Expression
from nimsweep.games import registry
from nimsweep.inputs import InputError, in_a_list
from nimsweep.inputs.numbers import show
from nimsweep.measures.base import Variant
from nimsweep.measures.vocabulary import CHOICES, Term
from nimsweep.publish.text.notation import Maths, Ordered, VectorSet
from nimsweep.study.comparing import Side
from nimsweep.study.sweep import Sweep

_LONGEST_SET = 120  # letters of a set in a sentence


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.4g}"


def _term(sweep: Sweep, column: str) -> Term | None:
    """Look a column up in the vocabulary, unless the user has made it."""
    return sweep.presentation.vocabulary().get(column) if column in sweep.measure.columns else None


def noun(sweep: Sweep, column: str) -> str:
    """Return what a column is called in a sentence, or the words for the text of an expression."""
    if column not in sweep.schema and not column.isidentifier():
        with suppress(InputError):  # a group's column may have any name
            return in_words(sweep, Expression(column))
    for side in sweep.sides:
        if column in side.columns():
            return f"{noun(sweep, column.removeprefix(side.prefixed('')))} ({side.name})"
    term = _term(sweep, column)
    return term.noun if term and term.noun else sweep.heading(column)


def in_words(sweep: Sweep, expression: Expression) -> str:
    """Write an expression with the words for its columns."""
    items = {name: term.item for name in sweep.columns if (term := _term(sweep, name)) and term.item}
    return expression.in_words(partial(noun, sweep), items)


def restriction(sweep: Sweep, group: str | None, where: Expression | None) -> str:
    """Say which rows a figure or a fit is of, in a clause that starts with a comma. For all rows it is empty."""
    words = ""
    if group is not None:
        counted = sweep.keys.groups[group].where
        words = f", in the groups “{group}”" + (f" of the rows with {in_words(sweep, counted)}" if counted else "")
    return f"{words}, where {in_words(sweep, where)}" if where else words


def symbol(sweep: Sweep, column: str, others: Iterable[str]) -> Maths | None:
    """Return a column's symbol, unless one of the user's names could be taken for it."""
    if len(column) == 1 and column.isascii() and column.isalpha():
        return Maths(column, column)
    term = _term(sweep, column)
    if not term or not term.latex or term.latex in (*sweep.schema, *others):
        return None
    return Maths(term.latex, term.symbol or term.latex)


def cell(sweep: Sweep, column: str, value: Any) -> Any:
    """Return a value of a column or an expression for print, marked if it is a list that is not a set of numbers."""
    if column == "play" and value == "misere":
        return "misère"
    if not value or not isinstance(value, list):
        return value
    if sweep.presentation.has_vectors:
        return VectorSet(list(map(Ordered, value))) if isinstance(value[0], list) else Ordered(value)
    return Ordered(value) if column in sweep.columns and sweep.columns[column].ordered else value


def listed(sweep: Sweep, column: str, value: list[Any]) -> str:
    """Write a list in plain text."""
    if isinstance(marked := cell(sweep, column, value), Ordered):
        return str(marked)
    return ", ".join(map(show, value)) if value and isinstance(value[0], list) else show(value)


def _value(sweep: Sweep, column: str, value: object) -> str:
    """Write a cell within a sentence. A long set loses its middle."""
    if not isinstance(value, list):
        return number(value) if isinstance(value, int | float) else str(value).replace("misere", "misère")
    text = listed(sweep, column, value)
    if len(text) <= _LONGEST_SET:
        return text
    if isinstance(value[-1], list):
        return f"{text[: text.rfind(', (', 0, _LONGEST_SET)]}, …, {Ordered(value[-1])}}}"
    start = text[: text.rindex(",", 0, _LONGEST_SET)]
    closing_bracket = text[-1]
    return f"{start}, …, {value[-1]}{closing_bracket}"


def name(sweep: Sweep, row: Row, labels: Iterable[str]) -> str:
    """Name a row by these columns, as in "steps {3, 4}, 2 coins" or "{1, 6, 9} (b = 6, c = 9)"."""
    phrases = []
    equations = []
    for column in labels:
        if row.get(column) is None or column in sweep.measure.flags:  # the vocabulary has taken the flags in
            continue
        term = _term(sweep, column)
        text = _value(sweep, column, row[column])
        if term and term.phrase:
            phrases.append(term.phrase.format(text).removesuffix("s" if row[column] == 1 else ""))
        else:
            equations.append(f"{sweep.heading(column)} = {text}")
    if phrases and equations:
        return f"{', '.join(phrases)} ({', '.join(equations)})"
    return ", ".join(phrases or equations)


def variants(sweep: Sweep) -> dict[str, Variant]:
    """Return the choices that differ between variants, by a title that is empty if there is only one."""
    differences = [{key: variant[key] for key in sweep.varied} for variant in sweep.measure.variants()]
    return {name(sweep, choices, choices): choices for choices in differences}


def _explained(sweep: Sweep, key: str, value: object) -> str:
    """Name a choice of rules, with its meaning if that does not go without saying."""
    words, meaning = name(sweep, {key: value}, [key]), CHOICES.get((key, str(value)))
    return f"{words} ({meaning})" if meaning else words


def _choices(sweep: Sweep) -> str:
    """Say which rules were swept, as in "the wall or the sink and normal play"."""
    variants = sweep.measure.variants()
    phrases = []
    for key in variants[0]:
        choices = [_explained(sweep, key, value) for value in dict.fromkeys(variant[key] for variant in variants)]
        if any(choices):
            phrases.append(" or ".join(choices))
    return in_a_list(phrases)


def scope_with_sides(sweep: Sweep) -> str:
    """Say what was swept, and what the name of each comparison stands for, where their columns may be shown."""
    sides = [
        f"“{side.name}” marks {side_words(sweep, side, short=side.measure.game is sweep.measure.game)}"
        for side in sweep.sides
    ]
    return f"{scope(sweep)} ({in_a_list(sides)})" if sides else scope(sweep)


def scope(sweep: Sweep) -> str:
    """Say what was swept, as in "the subtraction game, for all sets within 1..7, with the wall and normal play"."""
    inputs = in_a_list(sweep.presentation.inputs_words())
    game = sweep.presentation.game_words()
    return f"{game}, for {inputs}, with {_choices(sweep)}" if inputs else f"{game}, with {_choices(sweep)}"


def side_words(sweep: Sweep, side: Side, short: bool = False) -> str:
    """Say what differs on the other side of a comparison."""
    differences = []
    if side.measure.game is not sweep.measure.game:
        title = registry.title(side.measure.game)
        differences.append(title.short if short else title.full)
    explained = ", ".join(filter(None, (_explained(sweep, *choice) for choice in side.choices.items())))
    if choices := name(sweep, side.choices, side.choices) if short else explained:
        differences.append(choices)
    return " with ".join(differences) or "itself"


def swept(sweep: Sweep) -> str:
    """Return the sentence that introduces a sweep."""
    sides = in_a_list([side_words(sweep, side) for side in sweep.sides])
    return f"{sweep.presentation.subject()} {scope(sweep)}{f'; compared with {sides}' if sides else ''}."
