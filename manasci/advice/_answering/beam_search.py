"""The search for the best line-up, where a log allows too many to list."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from manasci._numbers import Array
from manasci.advice._asking.lineups import Constraints, Lineup, PackedLineups
from manasci.advice._tuning import (
    BEAM_STARTS,
    BEAM_STEPS,
    BEAM_WIDTH,
    IN_A_NICHE,
    NEIGHBOURS,
    NICHES,
)

Scorer = Callable[[PackedLineups], Array]
"""From line-ups to their chances, with a row for each line-up and a column for each model."""


def beam_search(rules: Constraints, score: Scorer, seed: int) -> tuple[PackedLineups, Array]:
    """Start from the log's own line-ups, and keep changing one member of the best so far.

    Returns:
        Every line-up that was scored, and its scores.
    """
    random, members, width = np.random.default_rng(seed), len(rules.copies), max(rules.sizes)
    visited: set[bytes] = set()

    def new_among(rows: Array) -> PackedLineups:
        """The rows that are allowed, and that have not come up before."""
        is_new = np.zeros(len(rows), dtype=bool)
        for at, row in enumerate(map(np.ndarray.tobytes, rows)):
            is_new[at] = row not in visited
            visited.add(row)
        found = PackedLineups(rows[is_new], members)
        return found.take(rules.allows(found))

    starts = [start for start in _starts(rules, random) if len(start) <= width]
    tried = new_among(PackedLineups.of(starts, members, width).rows)
    if not len(tried):
        return tried, np.empty((0, 0))
    scores, expanded = score(tried), set[int]()
    for _ in range(BEAM_STEPS):
        ranks = np.argsort(-scores, axis=0, kind="stable")
        beam = {*ranks[:BEAM_WIDTH].ravel().tolist(), *_niches(tried, ranks[:, 0])} - expanded
        if not beam:
            break
        expanded |= beam
        leaders = sorted(tried[at] for at in beam)
        new = new_among(np.vstack([_neighbours(lineup, rules, random) for lineup in leaders]))
        if len(new):
            tried = PackedLineups(np.vstack([tried.rows, new.rows]), members)
            scores = np.vstack([scores, score(new)])
    return tried, scores


def _starts(rules: Constraints, random: np.random.Generator) -> Iterator[Lineup]:
    """Line-ups from the log, with each member that may not be brought swapped for one that may."""
    stock, seen = +Counter(dict(enumerate(rules.copies))), list(rules.seen)
    for at in random.permutation(len(seen))[:BEAM_STARTS]:
        lineup = seen[at]
        kept = list((Counter(lineup) & stock).elements())
        spare = list((stock - Counter(kept)).elements()) if len(kept) < len(lineup) else []
        yield tuple(sorted(kept + random.permutation(spare)[: len(lineup) - len(kept)].tolist()))


def _neighbours(lineup: Lineup, rules: Constraints, random: np.random.Generator) -> Array:
    """As packed rows: the line-up less each member, and a sample of swaps and additions."""
    members, width, pool = len(rules.copies), max(rules.sizes), np.flatnonzero(rules.copies)
    fewer = list(dict.fromkeys(lineup[:at] + lineup[at + 1 :] for at in range(len(lineup))))
    bases = PackedLineups.of(
        fewer + [lineup] * (len(lineup) + 1 in rules.sizes), members, width
    ).rows
    moves = random.permutation(len(bases) * len(pool))[:NEIGHBOURS]
    changed = bases[moves // len(pool)]
    changed[:, -1] = pool[moves % len(pool)]  # Every base has its last place free.
    return np.vstack([bases[: len(fewer)], np.sort(changed, axis=1)])


def _niches(lineups: PackedLineups, ranked: Array) -> Iterator[int]:
    """The places of the best few line-ups in each of several niches.

    A niche is the best line-up that is left, with all those that share at least half of its
    members. Following several niches keeps the beam from settling on one local optimum.
    """
    for _ in range(NICHES):
        if not len(ranked):
            return
        leader = lineups[ranked[0]]
        copies = np.bincount(leader, minlength=lineups.members)
        alike = 2 * lineups.take(ranked).overlap(copies) >= len(leader)
        yield from ranked[alike][:IN_A_NICHE].tolist()
        ranked = ranked[~alike]
