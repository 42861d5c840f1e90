"""Figures as data: what a study's `figures:` holds, and what a measure draws by default."""

from collections.abc import Callable
from contextlib import suppress
from math import isfinite
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from nimsweep.expressions import Expression
from nimsweep.inputs import InputError, Misplaced, excerpt, limits
from nimsweep.inputs.fields import Strict, number, number_or

FEW = 9  # classes that a legend can tell apart; more numbers than this get a colour bar
BITMAP_HEAPS = 200  # by default
_OF_COLUMNS = ("scatter", "line", "histogram", "heatmap")
_ONLY_IN = {  # the kinds in which a key has a meaning
    **dict.fromkeys(("source", "x", "colorlog"), _OF_COLUMNS),
    "color": (*_OF_COLUMNS, "board"),
    **dict.fromkeys(("xlog", "ylog"), (*_OF_COLUMNS, "sequence")),
    **dict.fromkeys(("group", "slope"), ("line",)),
    "y": ("scatter", "line", "heatmap", "bitmap"),
    **dict.fromkeys(("low", "high"), ("scatter", "line")),
    "bins": ("histogram",),
    "heaps": ("bitmap", "sequence"),
    "wrap": ("sequence",),
    "board": ("board",),
}


def _pair(what: str) -> BeforeValidator:
    """Return a validator of two finite numbers, whose error says `what` is expected."""

    def read(value: object) -> tuple[float, ...]:
        with suppress(TypeError, ValueError):
            if isinstance(value, list | tuple) and len(value) == 2 and all(map(isfinite, map(float, value))):
                return tuple(map(float, value))
        raise InputError(f"expected {what}, not {excerpt(value)}")

    return BeforeValidator(read)


Ends = Annotated[tuple[float, float], _pair("the two ends of the axis, such as [0, 100]")]


class Figure(Strict):
    """A figure of a sweep's rows."""

    kind: Literal["scatter", "line", "histogram", "heatmap", "bitmap", "sequence", "board"] = "scatter"
    source: str | None = Field(None, alias="from")  # a group
    x: Expression | None = None
    y: Expression | None = None
    low: Expression | None = None  # with `high`, a band around a line, or an error bar on each point
    high: Expression | None = None
    color: Expression | None = None
    group: Expression | None = None  # a line for each value, of one colour
    where: Expression | None = None
    title: str | None = None
    caption: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    colorlabel: str | None = None
    xlog: bool = False
    ylog: bool = False
    colorlog: bool = False
    slope: bool = False
    bins: Annotated[int, *number(1, 2000)] | None = None
    width: Literal["column", "page"] = "column"
    size: Annotated[tuple[float, float], _pair("the width and the height in inches, such as [3.4, 2.5]")] | None = None
    xlim: Ends | None = None
    ylim: Ends | None = None
    heaps: Annotated[int, *number(1, limits.DRAWN_HEAPS)] | None = None
    wrap: Annotated[int | Literal["period"], *number_or("period", 2, limits.DRAWN_HEAPS)] | None = None
    board: Annotated[int, *number(1, limits.BOARD_SIDE)] | None = None  # its side

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key, kinds in _ONLY_IN.items():
            if getattr(self, key) and self.kind not in kinds:
                place = (type(self).model_fields[key].alias or key,)
                raise Misplaced(place, f"has no meaning in a {self.kind} figure", "remove it, or change `kind`")
        if self.kind == "board" and self.color and self.color.text != "value":
            raise Misplaced(("color",), "can only be `value` in a board figure", "leave it out for the P-positions")
        if not self.x and self.kind in _OF_COLUMNS:
            raise Misplaced(("x",), "is missing; add it")
        if not self.y and self.kind in ("scatter", "line", "heatmap"):
            raise InputError(f"a {self.kind} figure needs `y`")
        if bool(self.low) != bool(self.high):
            given, missing = ("low", "high") if self.low else ("high", "low")
            raise Misplaced((given,), f"needs `{missing}` too", "give both ends of the band, or neither")
        if self.slope and not (self.xlog and self.ylog):
            raise Misplaced(("slope",), "needs `kind: line` with `xlog` and `ylog`")
        if self.wrap and (self.xlog or self.ylog):
            raise Misplaced(("wrap",), "does not go with a log scale", "remove one")
        if self.size and not 1 <= min(self.size) <= max(self.size) <= limits.FIGURE_INCHES:
            raise Misplaced(("size",), f"is in inches, from 1 to {limits.FIGURE_INCHES}")
        for key, ends, log in (("xlim", self.xlim, self.xlog), ("ylim", self.ylim, self.ylog)):
            if ends and (ends[0] == ends[1] or (log and min(ends) <= 0)):
                raise Misplaced((key,), "needs two different ends, which on a log scale are above 0")
        return self

    @property
    def of_sequences(self) -> bool:
        """Whether it shows the values of each game, which are computed again for it."""
        return self.kind in ("bitmap", "sequence")

    def refuse_too_large(self, games: int) -> None:
        """Raise `InputError` if the sequences or the boards of so many games cannot be drawn."""
        if self.kind == "board" and games > limits.BOARD_PANELS:
            raise InputError(f"would draw more than {limits.BOARD_PANELS} boards; choose some with `where`")
        if self.board and games * self.board**2 > limits.BOARD_CELLS:
            most = f"its boards may have {limits.BOARD_CELLS:,} cells in all"
            raise InputError(f"is too large to draw, as {most}; lower `board`, or narrow `where`")
        if self.kind == "sequence" and games > limits.SEQUENCE_PANELS:
            hint = "choose one with `where`, or use `kind: bitmap`"
            raise InputError(f"would draw more than {limits.SEQUENCE_PANELS} games; {hint}")
        cells = games * (self.heaps or BITMAP_HEAPS)
        if self.kind == "bitmap" and (
            games > limits.BITMAP_GAMES or cells > limits.BITMAP_CELLS or cells > games * limits.BITMAP_HEAPS
        ):
            most = f"{limits.BITMAP_GAMES:,} games, {limits.BITMAP_HEAPS:,} heaps and {limits.BITMAP_CELLS:,} cells"
            raise InputError(f"is too large to draw, as a bitmap may have {most}; narrow `where`, or lower `heaps`")

    def expressions(self) -> dict[str, Expression]:
        """Return the expressions that are given, by their keys."""
        keys = ("x", "y", "low", "high", "color", "group", "where")
        if self.kind == "board":  # its `color` names no column
            return {"where": self.where} if self.where else {}
        return {key: value for key in keys if (value := getattr(self, key))}


def figure(**keys: object) -> Figure:
    """Describe a default figure. Its caption is the start of a sentence, which goes on to say what was swept."""
    return Figure.model_validate({key: value for key, value in keys.items() if value is not None})


class Binned(NamedTuple):
    """A figure of the summary, which counts every row, kept or not."""

    quantity: str
    against_group: bool = False


class Limits(NamedTuple):
    """The figure of the limiting densities that `fit` conjectures."""


class Curves(NamedTuple):
    """A quantity against a growing size, with a named curve for each game."""

    x: str
    y: str
    xlog: bool = False
    ylog: bool = False
    slope: bool = False


class Gallery(NamedTuple):
    """The sequences of all games, if they are few, and else of those with the highest `rank`."""

    figure: Figure
    rank: Expression
    alike: str  # games that differ in this column come first
    preferred: str  # that choice in words


class Tiles(NamedTuple):
    """A quantity as a colour, with a tile for each row."""

    label: str
    quantity: str
    place: Callable[[str], tuple[str, str]]  # the names of a label's column and line
    xlabel: str
    ylabel: str


AnyFigure = Figure | Binned | Limits | Curves | Gallery | Tiles
