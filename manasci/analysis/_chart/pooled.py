"""A second guess at the spells' elements, for logs too short to give each spell its own slopes.

A spellbook is scored by least squares on five pooled terms: the power of each kind of spell, shared
and opposed pairings, and the mix of kinds. Each term is a sum of fixed columns, so after one pass
over the log a book costs microseconds, and a search can afford many starts.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from manasci._numbers import Array, seeded
from manasci.analysis._log.hidden import HIDDEN, Pairs, matchings
from manasci.analysis._tuning import POOLED_STARTS


def pooled_elements(
    mana: pd.DataFrame, holds: Array, a_won: Array, kind: Array
) -> tuple[Pairs, list[tuple[str, str]]]:
    """The opposed pairs and each spell's elements. `kind` marks either of the two kinds."""
    centred = mana - mana.mean()
    centred[HIDDEN] = -centred.sum(axis=1)
    pairs = list(combinations(centred.columns, 2))
    uses = np.array([[element in pair for element in centred] for pair in pairs], dtype=float)
    columns = _columns(centred.to_numpy() @ uses.T, holds, kind)
    gram, moments = columns.T @ columns, columns.T @ (a_won - 0.5)

    random, found = seeded(0), []
    for opposed in matchings(list(mana.columns)):
        opposite = dict(opposed) | {y: x for x, y in opposed}
        opposes = uses[:, centred.columns.get_indexer([opposite[element] for element in centred])]
        relations = np.stack([uses @ uses.T, uses @ opposes.T])
        allowed = np.array([i for i, pair in enumerate(pairs) if pair not in opposed])
        for _ in range(POOLED_STARTS):
            height, order = _ascend(random.permutation(allowed), kind, relations, gram, moments)
            found.append((height, opposed, [pairs[i] for i in order[: len(kind)]]))
    return max(found, key=lambda option: option[0])[1:]


def _columns(powers: Array, holds: Array, kind: Array) -> Array:
    """The regression's fixed columns, each of which is A's value minus B's.

    There is one for each spell with each pair of elements that it might have. There is one for each
    attack with each defense. The last is for the mix of kinds.
    """
    counts = np.where(
        kind, (holds @ kind.astype(int))[..., None], (holds @ (~kind).astype(int))[..., None]
    )
    a, b = (holds / np.maximum(counts, 1)).transpose(1, 0, 2)
    by_power = (a - b)[:, :, None] * powers[:, None, :]
    by_pairing = a[:, kind, None] * b[:, None, ~kind] - b[:, kind, None] * a[:, None, ~kind]
    mix = (holds[:, 0].astype(int) - holds[:, 1]) @ kind
    return np.column_stack([by_power.reshape(len(a), -1), by_pairing.reshape(len(a), -1), mix])


def _ascend(
    order: Array, kind: Array, relations: Array, gram: Array, moments: Array
) -> tuple[float, Array]:
    """Make the best swap of two spells' pairs of elements, until no swap helps.

    `order` gives each spell's pair, followed by the unused pairs. It returns the last score, and
    the last order. The first swap that is tried changes nothing, and so gives the score to beat.
    """
    left, right = np.array([(0, 0), *combinations(range(len(order)), 2)]).T
    rows = np.arange(len(left))
    while True:
        orders = np.tile(order, (len(rows), 1))
        orders[rows, left], orders[rows, right] = order[right], order[left]
        heights = _explained(orders[:, : len(kind)], kind, relations, gram, moments)
        if heights.max() <= heights[0] + 1e-9:
            return float(heights[0]), order
        order = orders[heights.argmax()]


def _explained(books: Array, kind: Array, relations: Array, gram: Array, moments: Array) -> Array:
    """Score each book by the sum of squares that its five pooled terms explain."""
    count, pairs = len(books), relations.shape[1]
    chosen = books[:, :, None] == np.arange(pairs)
    split = len(kind) * pairs
    by_power = np.stack([chosen & kind[:, None], chosen & ~kind[:, None]], axis=1)
    by_power = by_power.reshape(count, 2, split).astype(float)
    by_pairing = np.zeros((count, 3, len(gram) - split))
    met = relations[:, books[:, kind, None], books[:, None, ~kind]]
    by_pairing[:, :2, :-1] = met.reshape(2, count, -1).transpose(1, 0, 2)
    by_pairing[:, 2, -1] = 1
    # The first two terms use only the columns before `split`, and the other three those after.
    blocks = (by_power, slice(split)), (by_pairing, slice(split, None))
    products = np.concatenate(
        [
            (t.reshape(-1, t.shape[2]) @ gram[own]).reshape(count, -1, len(gram))
            for t, own in blocks
        ],
        axis=1,
    )
    normal = np.concatenate([products[..., own] @ t.mT for t, own in blocks], axis=2)
    pull = np.concatenate([t @ moments[own] for t, own in blocks], axis=1)
    slopes = np.linalg.solve(normal + 1e-6 * np.eye(5), pull[..., None])[..., 0]
    # Giving every spell the opposite elements fits almost as well, but has power do harm.
    return np.vecdot(slopes, pull) * 0.5 ** (slopes[:, :2] <= 0).sum(axis=1)
