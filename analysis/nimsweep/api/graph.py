"""The graph of a position and all that can follow it, laid out by Graphviz."""

import os
from collections.abc import Hashable
from itertools import islice
from pathlib import Path
from typing import Any

from nimsweep.api.solve import Game, Rules, analysis_of
from nimsweep.inputs import InputError, limits
from nimsweep.positions.analysis import Analysis

FORMATS = (".pdf", ".svg", ".png", ".dot")
# Paul Tol's light colours: black text reads well on each, and all stay far lighter than a P-position.
_FILLS = ("#99DDFF", "#EEDD88", "#FFAABB", "#44BB99", "#EE8866", "#77AADD", "#BBCC33", "#DDDDDD")


def _explore(analysis: Analysis[Any], start: Hashable, force: bool) -> dict[Hashable, list[Hashable]]:
    """Return the options of each position that can follow `start`, unless they are too many to draw."""
    graph: dict[Hashable, list[Hashable]] = {}
    pending = [start]
    moves = 0
    while pending:
        position = pending.pop()
        if position in graph:
            continue
        options = list(islice(analysis.options(position), limits.GRAPH_MOVES + 1))
        graph[position] = list(dict.fromkeys(map(analysis.drawn, options)))
        pending += graph[position]
        moves += len(graph[position])
        if max(moves, len(options)) > limits.GRAPH_MOVES:
            size = f"more than {limits.GRAPH_MOVES:,} moves"
            raise InputError(f"the graph has {size}, too many to lay out even with --force; take a smaller position")
    if not force and (len(graph) > limits.READABLE_POSITIONS or moves > limits.READABLE_MOVES):
        size = f"{len(graph):,} positions and {moves:,} moves"
        raise InputError(f"the graph has {size}, too many to read; --force draws it anyway")
    return graph


def _node(analysis: Analysis[Any], position: Hashable) -> dict[str, str]:
    """Return Graphviz's attributes for a position."""
    value = analysis.value(position)
    name = analysis.show(position).replace("\\", "\\\\").replace("&", "&amp;")
    outcome = "N" if value else "P"
    label = f"{name}\\nvalue {value}" if analysis.has_values else f"{name}\\n{outcome}"
    if value:
        return {"label": label, "style": "filled,rounded", "fillcolor": _FILLS[(value - 1) % len(_FILLS)]}
    return {"label": label, "style": "filled", "fillcolor": "#222222", "fontcolor": "white"}


def _layout(analysis: Analysis[Any], start: Hashable, moves: dict[Hashable, list[Hashable]]) -> Any:
    try:
        from pygraphviz import AGraph
    except ImportError:
        raise InputError("graphs need the `graph` extra; add it with: pip install pygraphviz") from None
    key = "Dark: P-positions.   Bold arrows: winning moves from the start."
    drawing = AGraph(directed=True, label=key, ranksep=0.35, nodesep=0.3, outputorder="edgesfirst", fontsize=10)
    drawing.node_attr.update(shape="box", fontsize=11, margin="0.08,0.04", height=0.3, penwidth=0.6)
    drawing.edge_attr.update(color="#999999", arrowsize=0.55, penwidth=0.6)
    numbers = {position: number for number, position in enumerate(moves)}
    for position, number in numbers.items():
        drawing.add_node(number, **_node(analysis, position), peripheries=1 + (position == start))
    for position, options in moves.items():
        for option in options:
            wins = position == start and not analysis.value(option)
            look = {"color": "black", "penwidth": 2.6} if wins else {}
            drawing.add_edge(numbers[position], numbers[option], **look)
    return drawing


def graph(
    game: Rules | Game, position: Any, output: str | os.PathLike[str], *, force: bool = False, **options: Any
) -> Path:
    """Draw the game graph into a .pdf, .svg, .png or .dot file. The options are those of `Game`."""
    path = Path(output)
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"cannot tell the format of {path}; end its name with {', '.join(FORMATS)}")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"cannot write {path}: it is a folder, or its folder does not exist")
    analysis, start = analysis_of(game, position, **options)
    start = analysis.drawn(start)
    drawing = _layout(analysis, start, _explore(analysis, start, force))
    kind = path.suffix.lower()[1:]
    if kind == "png":
        drawing.graph_attr.update(dpi=150, size="60,60")
    path.write_bytes(drawing.draw(format=kind, prog="dot"))
    return path
