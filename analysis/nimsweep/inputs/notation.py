"""Turn what papers and tables print into what one would type. Sets and octal codes pass through here first."""

import re

_SUBSCRIPT = r"(?:_\w+|_\{\w+\}|[\d₀-₉]+)?'?"
_FONT = r"\\(?:math|text)(?:bf|it|rm|sf|tt|sc|cal|bb)?|\\(?:emph|bm|boldsymbol|operatorname)"
_SPACE = r"(?:\\[,;:! ]|\\q?quad\b|(?<=[,=])~|~(?==))"
# In order: a pattern, and what it stands for. None adds or removes a line.
_REWRITES = [
    (r"^```.*", ""),  # a fence of Markdown
    # LaTeX's tables, mathematics, fonts and spaces. A thin space between digits may mark thousands, so it stays.
    (r"^[ \t]*\\(?:begin|end|caption|label|centering)\b.*|\\(?:hline|(?:top|mid|bottom)rule)\b|\\\\", ""),
    (r"(?<!\\)&(?!\w+;)", "|"),
    (r"(?<![\d$`])[$`]+|[$`]+(?![\d$`])|\\[()\[\]]|\\(?:left|right|[bB]igg?[lr]?)\b", ""),
    (r"\\\{|\\lbrace\b", "⦃"),  # for now, to tell a set's braces from LaTeX's own
    (r"\\\}|\\rbrace\b", "⦄"),
    (r"\\[lc]?dots[bc]?(?:\{\})?|[…⋯]|\. \. \.", "..."),
    (r"(?<! ) *(?:\{\\cdot\}|\\cdot(?:\{\})?) *|\{\.\}|[·⋅∙]|(?<=\d)•|•(?=\d)", "."),
    (r"\^\{(\d+)\}", r"^\1"),
    (rf"(?:{_FONT}) *\{{([^{{}}\n]*)\}}|\{{\\(?:bf|it|rm|tt|cal)\b *([^{{}}\n]*)\}}", r"\1\2"),
    (r"(?<![^\W\d_])[Nℕ] *(?:\\setminus|[\\∖−-]) *(?=[{⦃])", "all but "),
    (rf"(?<!\d){_SPACE}|{_SPACE}(?!\d)", " "),
    ("⦃", "{"),
    ("⦄", "}"),
    # Markdown's bold and italics, but not the power in 2**10.
    (r"(?<![\w*)])(\*\*?|__)(?=[^\s*])([^*\n]{1,1000}?)\1(?![\w*])", r"\2"),
    # A set's name. Only S may stand before a bracket, as range(1, 9) or FES(2, 3) is another set.
    (rf"(?<!\w)[^\W\d_]{_SUBSCRIPT} *:?= *(?=[\[{{(]|all but|S)|(?<!\w)S *= *(?=\d)", ""),
    (
        rf"(?<!\w)(?:S|(?i:sub|subtraction)){_SUBSCRIPT} *(?:\((\{{[^{{}}\n]*\}})\)|_(?=\{{[^{{}}\n]*,)|(?=[{{(]))",
        r"\1",
    ),
    (r"(?<=[\]})])[.,;][ \t]*$", ""),  # the end of the sentence
]


def as_typed(text: str) -> str:
    r"""Return the text without its typesetting. What is not known to be typesetting stays, for the reader to refuse.

    >>> as_typed(r"$S = \{1, 3, \ldots, 9\}$"), as_typed("S(1,2)"), as_typed("**0·77**")
    ('{1, 3, ..., 9}', '(1,2)', '0.77')
    """
    for pattern, meaning in _REWRITES:
        text = re.sub(pattern, meaning, text, flags=re.MULTILINE)
    return text


def without_brackets(text: str) -> str:
    """Return what is inside a pair of brackets around the whole text, or else the text."""
    text = text.strip()
    return text[1:-1] if text[:1] + text[-1:] in ("{}", "[]", "()") else text
