"""The order among many costs at once."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from manasci._errors import InputError
from manasci.costs._cost import Cost
from manasci.costs._parse import as_cost
from manasci.costs._pricing import needed_symbol_prices
from manasci.costs._symbols import SYMBOLS

if TYPE_CHECKING:
    import networkx as nx

MOST_IN_A_MATRIX = 40_000
MOST_IN_A_GRAPH = 5_000
_WORD = 64


def comparison_matrix(costs: Iterable[Cost | str]) -> NDArray[np.bool_]:
    """Compare every pair of costs at once.

    Args:
        costs: Up to 40,000 costs, or their texts.

    Returns:
        A square array whose entry [i, j] is `costs[i] <= costs[j]`.

    >>> comparison_matrix(["1", "W"]).tolist()
    [[True, True], [False, True]]
    """
    listed = _as_costs(costs)
    size = len(listed)
    if size > MOST_IN_A_MATRIX:
        raise InputError(
            f"A matrix of {size:,} costs is past the limit of {MOST_IN_A_MATRIX:,}. "
            "Drop the repeats with equal_classes."
        )
    if not size:
        return np.zeros((0, 0), dtype=bool)
    ranks = _price_ranks(listed)
    # A row of the result is a set of costs, held as bits, so one AND compares 64 pairs.
    padded = np.pad(ranks, ((0, 0), (0, -size % _WORD)))
    levels = np.arange(int(ranks.max()) + 1, dtype=ranks.dtype)[:, None]
    no_cheaper = np.full((size, padded.shape[1] // _WORD), ~np.uint64(0))
    for rank, highest in zip(padded, ranks.max(axis=1).tolist(), strict=True):
        at_or_above = np.packbits(rank >= levels[: highest + 1], axis=1).view(np.uint64)
        no_cheaper &= at_or_above.take(rank[:size], axis=0)
    return np.unpackbits(no_cheaper.view(np.uint8), axis=1, count=size).view(bool)


def equal_classes(costs: Iterable[Cost | str]) -> list[tuple[Cost, ...]]:
    """Group the costs that are equal, as {R} and {X}{R} are.

    Args:
        costs: Costs, or their texts.

    Returns:
        The classes, in order of first appearance. Each holds its distinct spellings, with the
        shortest first.
    """
    classes: dict[Cost, dict[str, Cost]] = {}
    for cost in _as_costs(costs):
        classes.setdefault(cost, {})[str(cost)] = cost
    return [
        tuple(members[spelling] for spelling in sorted(members, key=lambda s: (len(s), s)))
        for members in classes.values()
    ]


def hasse_graph(costs: Iterable[Cost | str]) -> "nx.DiGraph":
    """Work out the Hasse diagram of some costs.

    Args:
        costs: Costs, or their texts, in up to 5,000 classes of equal costs.

    Returns:
        A graph with an edge from `a` to `b` where `a < b` and no given cost lies between. Each
        node is a `Cost` that stands for its class, which its attribute "members" holds.
    """
    import networkx as nx

    classes = equal_classes(costs)
    if len(classes) > MOST_IN_A_GRAPH:
        raise InputError(
            f"These costs form {len(classes):,} classes, and a Hasse diagram can have "
            f"{MOST_IN_A_GRAPH:,}. Choose fewer costs."
        )
    nodes = [members[0] for members in classes]
    less = comparison_matrix(nodes)
    np.fill_diagonal(less, False)
    # As nx.transitive_reduction, but far quicker, because the order is known to be transitive.
    steps = less.astype(np.float32)
    covers = less & (steps @ steps == 0)
    graph = nx.DiGraph()
    graph.add_nodes_from((members[0], {"members": members}) for members in classes)
    graph.add_edges_from((nodes[i], nodes[j]) for i, j in np.argwhere(covers))
    return graph


def _as_costs(costs: Iterable[Cost | str]) -> list[Cost]:
    if isinstance(costs, str | Cost):
        raise InputError("Give a list of costs, such as ['{W}', '{1}{W}'], not a single cost.")
    return [as_cost(cost) for cost in costs]


def _price_ranks(costs: list[Cost]) -> NDArray[np.unsignedinteger]:
    """The costs' ranks by price, with a row for each pricing and a column for each cost."""
    counts = np.frombuffer(b"".join(cost._key for cost in costs), dtype=np.int64)
    prices = needed_symbol_prices().astype(float) @ counts.reshape(-1, len(SYMBOLS)).astype(float).T
    if prices.max() <= np.iinfo(np.uint8).max:
        return prices.astype(np.uint8)
    return np.array([np.unique(row, return_inverse=True)[1] for row in prices], dtype=np.uint16)
