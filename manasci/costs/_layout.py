"""Where the nodes and edges of a layered diagram go, in the manner of Sugiyama."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import networkx as nx
import numpy as np

_ORDERING_SWEEPS = 12
_SPACING_SWEEPS = 8


@dataclass(frozen=True)
class LayeredLayout:
    """Each node's (offset, layer), and each edge's route as a list of such points."""

    places: dict[Hashable, tuple[float, int]]
    routes: list[list[tuple[float, int]]]


def layered_layout(
    graph: nx.DiGraph, widths: Mapping[Hashable, float], lane: float
) -> LayeredLayout:
    """Lay out an acyclic graph so that every edge climbs and no two nodes overlap.

    The edges from a node that skip a layer share a lane there, so none runs behind a node.
    """
    layers = [list(layer) for layer in nx.topological_generations(graph)]
    level = {node: number for number, layer in enumerate(layers) for node in layer}
    paths = []
    steps = nx.DiGraph()
    steps.add_nodes_from(graph)
    for low, high in graph.edges:
        bends = {(low, number): number for number in range(level[low] + 1, level[high])}
        for bend, number in bends.items():
            if bend not in level:
                level[bend] = number
                layers[number].append(bend)
        paths.append([low, *bends, high])
        nx.add_path(steps, paths[-1])
    room = {node: widths.get(node, lane) for node in steps}
    offset = _spread(steps, _untangle(steps, layers), room)
    return LayeredLayout(
        places={node: (offset[node], level[node]) for node in graph},
        routes=[[(offset[node], level[node]) for node in path] for path in paths],
    )


def _untangle(steps: nx.DiGraph, layers: list[list[Hashable]]) -> list[list[Hashable]]:
    """Sort each layer by where its neighbours are, up and down, and keep the best attempt."""
    share = {node: (i + 0.5) / len(layer) for layer in layers for i, node in enumerate(layer)}
    attempts = []
    for sweep in range(_ORDERING_SWEEPS):
        upwards = sweep % 2 == 0
        neighbours = steps.pred if upwards else steps.succ
        for layer in layers if upwards else reversed(layers):
            pull = {node: fmean([share[n] for n in neighbours[node] or [node]]) for node in layer}
            layer.sort(key=pull.__getitem__)
            share |= {node: (i + 0.5) / len(layer) for i, node in enumerate(layer)}
        attempts.append((_crossings(steps, layers, share), [list(layer) for layer in layers]))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _crossings(
    steps: nx.DiGraph, layers: list[list[Hashable]], share: Mapping[Hashable, float]
) -> int:
    total = 0
    for layer in layers[:-1]:
        low, high = np.array([(share[a], share[b]) for a, b in steps.out_edges(layer)]).T
        total += int(((low[:, None] < low) & (high[:, None] > high)).sum())
    return total


def _spread(
    steps: nx.DiGraph, layers: list[list[Hashable]], room: Mapping[Hashable, float]
) -> dict[Hashable, float]:
    """Pull each node towards its neighbours, keeping the order and the room of each layer."""
    packed = [
        np.cumsum([room[layer[0]] / 2, *((room[a] + room[b]) / 2 for a, b in pairwise(layer))])
        for layer in layers
    ]
    lengths = [sum(room[node] for node in layer) for layer in layers]
    offset: dict[Hashable, float] = {}
    for layer, tight, length in zip(layers, packed, lengths, strict=True):
        offset.update(zip(layer, (tight / length - 0.5) * max(lengths), strict=True))
    for _ in range(_SPACING_SWEEPS):
        for layer, tight, length in zip(layers, packed, lengths, strict=True):
            near = ([*nx.all_neighbors(steps, node), node] for node in layer)
            shift = np.array([fmean([offset[n] for n in nodes]) for nodes in near]) - tight
            # Shifts that never fall, from left to right, cannot make two nodes overlap.
            rising = np.maximum.accumulate(shift) + np.minimum.accumulate(shift[::-1])[::-1]
            inside = np.clip(rising / 2, -max(lengths) / 2, max(lengths) / 2 - length)
            offset.update(zip(layer, tight + inside, strict=True))
    return offset
