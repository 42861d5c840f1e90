"""Read YAML without its guesses: every scalar stays text, so `010`, `1e6` and `no` mean what the key needs."""

import logging
import re
from pathlib import Path
from typing import Any

import yaml

from nimsweep.inputs import InputError, Json, Place, limits
from nimsweep.inputs.notation import as_typed
from nimsweep.inputs.text import UNREADABLE, decode, read_bytes

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _items_of(sequence: yaml.SequenceNode) -> list[yaml.Node]:
    """Return the items of a list. YAML cuts `[S(1, 2), S(3, 4)]` at every comma, so those in parentheses are mended."""
    if not sequence.flow_style or not any(isinstance(item.value, str) and "(" in item.value for item in sequence.value):
        return list(sequence.value)
    items: list[yaml.Node] = []
    opened: list[int] = []  # for each parenthesis that is still open, the place of its item
    for item in sequence.value:
        items.append(item)
        if not isinstance(item, yaml.ScalarNode) or item.style:
            opened.clear()
            continue
        first = len(items) - 1
        for bracket in re.findall("[()]", item.value):
            if bracket == "(":
                opened.append(first)
            elif opened:
                first = opened.pop()
        if first < len(items) - 1:
            text = ", ".join(part.value for part in items[first:])
            items[first:] = [yaml.ScalarNode(item.tag, text, items[first].start_mark)]
    return items


class Document:
    """The data of a study file, and the line of each key."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.lines: dict[Place, int] = {}
        self._items = 0
        text = text.replace("\xa0", " ")  # as pasted from a page
        try:
            self._check_depth(text)
            root = yaml.compose(text, _Loader)
        except yaml.MarkedYAMLError as error:
            raise self._explain(error, text) from None
        except yaml.YAMLError as error:
            raise InputError(f"{name}: {str(error).splitlines()[0]}") from None
        self.data: Any = self._build(root, ()) if root else None

    @staticmethod
    def read(path: Path) -> "Document":
        return Document(decode(read_bytes(path, limits.STUDY_BYTES), path), str(path))

    def _error(self, mark: Any, message: str) -> InputError:
        return InputError(f"{self.name}:{mark.line + 1}: {message}")

    def _check_depth(self, text: str) -> None:
        depth = 0
        for count, event in enumerate(yaml.parse(text, _Loader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            self._check_size(event.start_mark, depth, count // 2)

    def _check_size(self, mark: Any, depth: int, items: int) -> None:
        if depth > limits.STUDY_DEPTH:
            raise self._error(mark, f"nested more than {limits.STUDY_DEPTH} deep, or an alias contains itself")
        if items > limits.STUDY_ITEMS:
            hint = "counting what aliases repeat; put long lists in a `file:`"
            raise self._error(mark, f"more than {limits.STUDY_ITEMS:,} items, {hint}")

    def _explain(self, error: yaml.MarkedYAMLError, text: str) -> InputError:
        mark = error.problem_mark or error.context_mark
        assert mark
        line = [*text.split("\n"), ""][mark.line]
        if "\t" in line[: mark.column + 1]:
            return self._error(mark, "a tab; YAML is indented with spaces")
        if "escape" in str(error.problem):
            return self._error(mark, "a backslash in double quotes; put LaTeX in single quotes")
        return self._error(mark, f"{error.problem}; check the indentation, and quote values with [ ] {{ }} : or *")

    def _build(self, node: yaml.Node, place: Place) -> Any:
        self._items += 1
        self._check_size(node.start_mark, len(place), self._items)
        self.lines.setdefault(place, node.start_mark.line + 1)
        if isinstance(node, yaml.ScalarNode):
            if UNREADABLE in node.value:
                cause = f"a byte that is not UTF-8 is read as {UNREADABLE}; save the file as UTF-8"
                logging.getLogger("nimsweep").warning(self._error(node.start_mark, cause))
            return None if not node.style and node.value in ("", "~", "null") else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, (*place, i)) for i, item in enumerate(_items_of(node))]
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key.start_mark, "a key must be a name; write a list of sets as [[2, 5], [3, 7]]")
        words = [key.value for key, value in node.value if value.value == ""]
        setlike = place[-1:] == ("family",) or all(re.fullmatch(r"[-+\d._e ]+", as_typed(word)) for word in words)
        if setlike and 0 < len(words) == len(node.value):
            return "{" + ", ".join(words) + "}"  # a set, as mathematicians write it
        return self._mapping(node, place)

    def _mapping(self, node: yaml.Node, place: Place) -> Json:
        own: Json = {}
        for key, value in node.value:
            if key.value in own:
                first = self.lines[*place, key.value]
                raise self._error(key.start_mark, f"{key.value!r} is also on line {first}; keep one")
            self.lines[*place, key.value] = key.start_mark.line + 1
            own[key.value] = self._build(value, (*place, key.value))
        merged = own.pop("<<", [])
        for inherited in merged if isinstance(merged, list) else [merged]:
            if not isinstance(inherited, dict):
                raise self._error(node.start_mark, "`<<` takes an alias of a mapping")
            own = {key: value for key, value in inherited.items() if key not in own} | own
        return own

    def locate(self, place: Place) -> str:
        while place and place not in self.lines:
            place = place[:-1]
        return f"{self.name}:{self.lines[place]}" if place else self.name
