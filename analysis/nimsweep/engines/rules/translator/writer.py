"""Write the lines of a program: its temporary names, its blocks, and its values in the scratch memory `m`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from nimsweep.engines.rules.translator import shapes
from nimsweep.engines.rules.translator.shapes import NUMBER, Fixed, Kind, Many, Maybe, Parts, Shape, width

Block = list["str | Block"]  # lines, with a list for each indented part


class Value(NamedTuple):
    shape: Shape
    words: tuple[str, ...]  # each a name in the program, or a number
    is_new: bool = False  # a list or a set that nothing else refers to, and that may therefore be changed
    variable: str | None = None  # that it was read from

    @property
    def word(self) -> str:
        return self.words[0]


class Items(NamedTuple):
    """What a loop goes through."""

    length: str
    at: Callable[[str], Value] | None  # writes the lines that fetch an item; None if there can be none


def number(word: str | int) -> Value:
    return Value(NUMBER, (str(word),))


def constant(word: str) -> int | None:
    """Return the number that a word is, if that is known now."""
    return int(word) if word.lstrip("-").isdigit() else None


def split(value: Value, parts: Sequence[Shape]) -> list[Value]:
    """Return the values that lie side by side in this one."""
    words = iter(value.words)
    return [Value(shape, tuple(next(words) for _ in range(width(shape)))) for shape in parts]


def side_by_side(values: Sequence[Value]) -> Value:
    return Value(Fixed(tuple(value.shape for value in values)), tuple(word for value in values for word in value.words))


def text_of(block: Block, indent: str = "") -> str:
    lines = [f"{indent}{line}\n" if isinstance(line, str) else text_of(line, indent + "    ") for line in block]
    return "".join(lines) or f"{indent}pass\n"


def _same_words(a: Shape | None, b: Shape | None) -> bool:
    """Return whether a value of the first shape is one of the second as it stands."""
    if isinstance(a, Many) and isinstance(b, Many):
        return a.item is None or _same_words(a.item, b.item)
    if isinstance(a, Fixed) and isinstance(b, Fixed):
        return all(map(_same_words, a.items, b.items))
    return a == b


class Growing(NamedTuple):
    """The names that hold a collection while items are added."""

    start: str
    length: str
    room: str  # in items


class Writer:
    def __init__(self) -> None:
        self.lines: Block = []
        self.is_traced = True
        self._numbers = count()

    def line(self, text: str) -> None:
        self.lines.append(text)

    def name(self) -> str:
        return f"t{next(self._numbers)}"

    def let(self, text: str) -> str:
        """Compute something now, and return its name."""
        self.line(f"{(name := self.name())} = {text}")
        return name

    def assign(self, names: Sequence[str], words: Sequence[str]) -> None:
        if names:
            self.line(f"{', '.join(names)} = {', '.join(words)}")

    def note(self, *words: str) -> None:
        """Trace the operands of anything but a sum, a difference or a comparison. `rule_windows` says why."""
        for word in words:
            if self.is_traced and constant(word) is None:
                self.line(f"note(m, {word})")

    def note_order(self, a: str, b: str) -> None:
        """Trace which of two numbers is the larger, if either is."""
        if self.is_traced and (constant(a) is None or constant(b) is None):
            self.line(f"note_order(m, {a}, {b})")

    def pinned(self, value: Value) -> Value:
        """Return the value under names that no later assignment changes."""
        return value._replace(words=tuple(w if constant(w) is not None else self.let(w) for w in value.words))

    @contextmanager
    def writing_to(self, block: Block) -> Iterator[Block]:
        outer, self.lines = self.lines, block
        try:
            yield block
        finally:
            self.lines = outer

    @contextmanager
    def under(self, header: str) -> Iterator[Block]:
        block: Block = []
        self.lines += [f"{header}:", block]
        with self.writing_to(block):
            yield block

    def open(self, header: str) -> None:
        """Go on within a new block. The caller comes out of it by setting `lines`."""
        with self.under(header) as block:
            pass
        self.lines = block

    @contextmanager
    def counting(self, length: str) -> Iterator[str]:
        with self.under(f"for {(index := self.name())} in range({length})"):
            yield index

    def load(self, shape: Shape, place: str) -> Value:
        return Value(shape, tuple(self.let(f"m[{place} + {i}]") for i in range(width(shape))))

    def store(self, value: Value, place: str) -> None:
        for i, word in enumerate(value.words):
            self.line(f"m[{place} + {i}] = {word}")

    def items_of(self, value: Value) -> Items:
        many = self.pinned(self.converted(value, shapes.as_many(value.shape)))
        assert isinstance(many.shape, Many)
        item, (start, length) = many.shape.item, many.words
        if item is None:
            return Items("0", None)
        return Items(length, lambda index: self.load(item, f"{start} + {index} * {width(item)}"))

    def gathered(self, pieces: Sequence[Value | Items], kind: Kind, item: Shape | None = None) -> Value:
        """Return a new collection of these single values and runs of items."""
        with self.writing_to([]):  # only to learn the shapes
            samples = [piece if isinstance(piece, Value) else piece.at and piece.at("0") for piece in pieces]
        if not isinstance(item, Fixed):  # which each piece is converted to
            item = shapes.join_all([item, *(sample.shape for sample in samples if sample)])
        length = self.let(" + ".join(["0", *("1" if isinstance(piece, Value) else piece.length for piece in pieces)]))
        start = self.let(f"allocate(m, {length} * {width(item)})")
        place = self.let(start)
        for piece in pieces if item else ():
            assert item
            if isinstance(piece, Value):
                self.store(self.converted(piece, item), place)
                self.line(f"{place} += {width(item)}")
            elif piece.at:
                with self.counting(piece.length) as index:
                    self.store(self.converted(piece.at(index), item), place)
                    self.line(f"{place} += {width(item)}")
        return Value(Many(item, kind), (start, length), is_new=True)

    def append(self, target: Growing, value: Value) -> None:
        start, length, room = target
        with self.under(f"if {length} == {room}"):
            self.line(f"{start}, {room} = grow(m, {start}, {length}, {width(value.shape)})")
        self.store(value, f"{start} + {length} * {width(value.shape)}")
        self.line(f"{length} += 1")

    def _as_parts(self, value: Value, shape: Parts) -> Value:
        parts = split(value, [value.shape.part] * value.shape.count) if isinstance(value.shape, Parts) else [value]
        was_padded = isinstance(value.shape, Parts) and value.shape.padded
        words: list[str] = []
        for part in parts:
            if was_padded and part.shape != shape.part:
                raise shapes.NoJoin
            converted = self.converted(part, shape.part).words
            if shape.padded and not was_padded and converted:
                self.line(f"require({converted[0]} != ABSENT)")
            words += converted
        return Value(shape, (*words, *["ABSENT"] * (width(shape) - len(words))))

    def converted(self, value: Value, shape: Shape) -> Value:
        """Return a value in a shape that covers its own."""
        if _same_words(value.shape, shape):
            return value._replace(shape=shape)
        if isinstance(shape, Maybe):
            if value.words:
                self.line(f"require({value.word} != ABSENT)")
            return Value(shape, value.words or ("ABSENT",))
        if isinstance(shape, Parts):
            return self._as_parts(value, shape)
        if isinstance(shape, Fixed) and isinstance(value.shape, Many):  # only the heaps of an option come here
            self.line(f"require({value.words[1]} == {len(shape.items)})")
            return self.load(shape, value.words[0])
        if isinstance(shape, Fixed):
            assert isinstance(value.shape, Fixed)
            return side_by_side(list(map(self.converted, split(value, value.shape.items), shape.items)))
        assert isinstance(shape, Many)
        pieces = split(value, value.shape.items) if isinstance(value.shape, Fixed) else [self.items_of(value)]
        copy = self.gathered(pieces, shape.kind, shape.item)
        return copy._replace(is_new=value.is_new, variable=value.variable)
