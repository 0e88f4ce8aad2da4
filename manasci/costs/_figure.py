"""The Hasse diagram as a figure."""

import textwrap
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from manasci._errors import InputError
from manasci.costs._cost import Cost
from manasci.costs._layout import LayeredLayout, layered_layout
from manasci.costs._many import equal_classes, hasse_graph
from manasci.costs._parse import as_cost

Point = tuple[float, float]
Labels = dict[Hashable, list[str]]

MOST_CLASSES, MOST_EDGES = 1_000, 5_000
_MOST_LINES = 3
_LONGEST_LINE = 48
_FONT_SIZE = 10
# In inches. The font is monospaced, so a label's size is known before it is drawn.
_LETTER, _LINE, _PADDING, _GAP = 0.602 * _FONT_SIZE / 72, 1.25 * _FONT_SIZE / 72, 0.11, 0.16
_WIDEST_UPRIGHT, _NARROWEST, _LONGEST_SIDE, _MARGIN = 13.0, 7.0, 200.0, 0.2
_INK, _EDGE = "#222222", "#6F7F8C"
_BOX, _HIGHLIGHTED_BOX = ("#E8F2F9", "#0072B2"), ("#FCE8BF", "#D55E00")


class _Plan(NamedTuple):
    """Where everything goes, in inches."""

    upright: bool
    size: Point
    centres: dict[Hashable, Point]
    lines: list[list[Point]]


def hasse_figure(
    costs: Iterable[Cost | str], *, title: str | None = None, highlight: Iterable[Cost | str] = ()
) -> Figure:
    """Draw the Hasse diagram in layers, with equal costs in one box.

    Cheaper costs are lower, or, in a diagram too wide for that, further left. The figure grows
    with its contents so that labels never overlap; past about 100 classes it needs zooming.

    Args:
        costs: Costs, or their texts, in up to 1,000 classes of equal costs.
        title: The figure's title, in place of the usual one.
        highlight: The costs whose boxes should stand out.

    Returns:
        A matplotlib figure, to show or to save.
    """
    classes = equal_classes(costs)
    if not 0 < len(classes) <= MOST_CLASSES:
        raise InputError(
            f"A figure can show 1 to {MOST_CLASSES:,} classes of costs, "
            f"and these form {len(classes):,}."
        )
    graph = hasse_graph(cost for members in classes for cost in members)
    if len(graph.edges) > MOST_EDGES:
        raise InputError(
            f"A figure can show {MOST_EDGES:,} edges, and these costs have {len(graph.edges):,}."
        )
    labels: Labels = {members[0]: _label(members) for members in classes}
    plan = _plan(graph, labels)
    drawn = _canvas(
        plan.size,
        title or "Which mana cost is cheaper than which",
        f"A line leads {'up' if plan.upright else 'right'} from a cost to the next dearer one."
        + " Equal costs share a box." * any(len(members) > 1 for members in classes),
    )
    ax = drawn.axes[0]
    ax.add_collection(
        LineCollection(plan.lines, colors=_EDGE, linewidths=1 if plan.upright else 0.6)
    )
    highlighted = {as_cost(cost) for cost in highlight}
    for node, centre in plan.centres.items():
        face, rim = _HIGHLIGHTED_BOX if node in highlighted else _BOX
        ax.text(
            *centre,
            "\n".join(labels[node]),
            ha="center",
            va="center",
            color=_INK,
            family="DejaVu Sans Mono",
            size=_FONT_SIZE,
            bbox={"boxstyle": "round,pad=0.35", "facecolor": face, "edgecolor": rim},
        )
    return drawn


def _plan(graph: nx.DiGraph, labels: Labels) -> _Plan:
    """Lay the diagram out upright, or on its side if it would be too wide."""
    width = {node: max(map(len, lines)) * _LETTER + _PADDING for node, lines in labels.items()}
    height = {node: len(lines) * _LINE + _PADDING for node, lines in labels.items()}
    widest_layer = max(map(len, nx.topological_generations(graph)))
    gap = max(_GAP, min(0.6, 2 / widest_layer))
    layout = layered_layout(graph, {node: size + gap for node, size in width.items()}, lane=gap)
    offsets = [offset for offset, _ in layout.places.values()]
    if max(offsets) - min(offsets) <= _WIDEST_UPRIGHT:
        return _in_inches(layout, width, height, upright=True)
    layout = layered_layout(graph, {n: size + _GAP / 2 for n, size in height.items()}, _GAP / 3)
    return _in_inches(layout, height, width, upright=False)


def _in_inches(
    layout: LayeredLayout,
    across: dict[Hashable, float],
    along: dict[Hashable, float],
    *,
    upright: bool,
) -> _Plan:
    """Place the boxes and the lines, given each box's size `across` and `along` the edges."""
    # Each layer is a band as deep as its deepest box. Edges slant only between bands.
    depth: dict[int, float] = {}
    for node, (_, layer) in layout.places.items():
        depth[layer] = max(depth.get(layer, 0), along[node])
    ends = [o + side * across[n] / 2 for n, (o, _) in layout.places.items() for side in (-1, 1)]
    ends += [offset for route in layout.routes for offset, _ in route]
    breadth = max(ends) - min(ends)
    between = min(max(0.4, breadth / (14 if upright else 9)), 2.5)
    middle = {0: depth[0] / 2}
    for below, above in pairwise(sorted(depth)):
        middle[above] = middle[below] + (depth[below] + depth[above]) / 2 + between
    length = sum(depth.values()) + between * (len(depth) - 1)
    if max(length, breadth) > _LONGEST_SIDE:
        raise InputError("These costs make a diagram too large to draw. Choose fewer.")

    def point(offset: float, layer: int, side: int = 0) -> Point:
        spot = (offset - min(ends), middle[layer] + side * depth[layer] / 2)
        return spot if upright else spot[::-1]

    lines = []
    for route in layout.routes:
        through = [point(*place, side) for place in route for side in (-1, 1)]
        lines.append([point(*route[0]), *through[1:-1], point(*route[-1])])
    centres = {node: point(*place) for node, place in layout.places.items()}
    return _Plan(upright, (breadth, length) if upright else (length, breadth), centres, lines)


def _label(members: tuple[Cost, ...]) -> list[str]:
    spellings = [str(cost) for cost in members]
    lines = [s if len(s) <= _LONGEST_LINE else s[: _LONGEST_LINE - 1] + "…" for s in spellings]
    if len(lines) > _MOST_LINES:
        return [*lines[: _MOST_LINES - 1], f"+{len(lines) - _MOST_LINES + 1} more"]
    return lines


def _canvas(size: Point, title: str, caption: str) -> Figure:
    """A figure with one bare set of axes, in which one unit is one inch."""
    width = max(size[0], _NARROWEST) + 2 * _MARGIN
    heading = textwrap.wrap(title, int(width * 8.4))
    top = 0.25 * len(heading) + 0.4
    height = size[1] + top + 2 * _MARGIN
    drawn = Figure(figsize=(width, height))
    drawn.set_layout_engine("none")  # Whatever the style says: everything is placed by hand.
    ax = drawn.add_axes((0, 0, 1, 1))
    left = (size[0] - width) / 2
    ax.set(xlim=(left, left + width), ylim=(-_MARGIN, height - _MARGIN))
    ax.set_axis_off()
    corner: dict[str, Any] = {"x": _MARGIN / width, "ha": "left", "va": "top", "parse_math": False}
    drawn.suptitle("\n".join(heading), y=1 - 0.12 / height, size=13.5, weight="bold", **corner)
    drawn.text(s=caption, y=1 - (top - 0.22) / height, size=10, color="#555555", **corner)
    return drawn
