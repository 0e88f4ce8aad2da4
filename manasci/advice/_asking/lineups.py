"""The line-ups that a log allows, and the search for the best of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manasci._numbers import Array
from manasci.blackbox import Floats, Games

Lineup = tuple[int, ...]
"""Members by number, sorted, once for each copy."""
Scorer = Callable[[Sequence[Lineup]], Floats]
"""A row for each line-up, and a column for each model."""

MOST_ENUMERATED = 60_000
# Something that chance would have shown this often, and never occurs, is taken to be forbidden.
_TELLING = 20
_BEAM = 16
_NICHES, _IN_A_NICHE = 12, 3
_NEIGHBOURS = 600
_STEPS = 40
_FIRST_PLAYS, _LAST_ROUND = 64, 32


def as_counts(lineups: Sequence[Lineup], members: int) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, lineups)])
    flat = np.fromiter(chain.from_iterable(lineups), dtype=np.int32)
    counts = sparse.csr_array((np.ones(len(flat), np.float32), flat, ends), (len(lineups), members))
    counts.sum_duplicates()
    return counts


def as_lineups(counts: sparse.csr_array) -> list[Lineup]:
    counts = counts.sorted_indices()
    flat = np.repeat(counts.indices, counts.data.astype(int)).tolist()
    ends = np.cumsum([0, *counts.sum(axis=1).astype(int)]).tolist()
    return [tuple(flat[start:end]) for start, end in pairwise(ends)]


def times_brought(*sides: sparse.csr_array) -> Counter[Lineup]:
    seen: Counter[Lineup] = Counter()
    for side in sides:
        for at in range(0, side.shape[0], 50_000):
            seen.update(as_lineups(side[at : at + 50_000]))
    return seen


@dataclass(frozen=True)
class Constraints:
    """What one side's line-ups have in common throughout the log."""

    sizes: list[int]
    copies: list[int]
    """The most copies of each member that may be brought."""
    exclusive: bool
    """Whether the two sides never share a member."""
    apart: list[set[int]]
    """For each member, those who are never on its side."""
    role: list[int]
    """Members who never fill the same slot have different roles."""
    quotas: set[tuple[int, ...]] | None
    """The mixes of roles that occur."""
    seen: Counter[Lineup]

    @classmethod
    def learn(
        cls, games: Games, slots: list[np.ndarray], opponent: Lineup, either_side: bool
    ) -> "Constraints":
        """The constraints on side A, or on either side, when facing `opponent`."""
        if not games.a.shape[1]:  # The fighters are described by their traits alone.
            return cls([0], [], False, [], [], None, Counter({(): len(games)}))
        own = sparse.vstack([games.a, games.b], format="csr") if either_side else games.a
        seen = times_brought(own)
        size, times = np.unique(own.sum(axis=1).astype(int), return_counts=True)
        sizes = size[times >= min(0.01 * times.sum(), times.max())].tolist()
        sizes = [size for size in sizes if size] or [1]
        if len(opponent) in sizes and (games.a.sum(axis=1) == games.b.sum(axis=1)).mean() > 0.99:
            sizes = [len(opponent)]

        copies = own.max(axis=0).toarray().ravel().astype(int)
        a, b, present = ((side > 0).astype(np.float32) for side in (games.a, games.b, own))
        expected_clashes = a.sum(axis=0) @ b.sum(axis=0) / len(games)
        exclusive = bool(expected_clashes > _TELLING / 2 and not a.multiply(b).sum())
        if exclusive:
            copies[list(opponent)] = 0

        together = (present.T @ present).toarray()
        brought = together.diagonal()
        pairs = together.sum() - brought.sum()
        never = (together == 0) & (
            np.outer(brought, brought / brought.sum() ** 2 * pairs) > _TELLING
        )
        apart = [set(np.flatnonzero(row).tolist()) for row in never]

        role, quotas = [0] * len(copies), None
        if slots:
            filled = as_counts([tuple(slot) for slot in slots], len(copies))
            links = sparse.block_array([[None, filled.T], [filled, None]])
            role = connected_components(links)[1][: len(copies)].tolist()
            if len(set(role)) > 1:
                quotas = {tuple(sorted(role[member] for member in lineup)) for lineup in seen}
        return cls(sizes, copies.tolist(), exclusive, apart, role, quotas, seen)

    def limited_to(self, available: Mapping[int, int]) -> "Constraints":
        """The same, with no more copies of any member than are `available`."""
        copies = [min(most, available.get(member, 0)) for member, most in enumerate(self.copies)]
        return replace(self, copies=copies)

    def allows(self, lineup: Lineup) -> bool:
        members = set(lineup)
        return (
            len(lineup) in self.sizes
            and all(lineup.count(m) <= self.copies[m] for m in members)
            and all(self.apart[m].isdisjoint(members) for m in members)
            and (not self.quotas or tuple(sorted(self.role[m] for m in lineup)) in self.quotas)
        )

    def count(self) -> float:
        """How many line-ups the sizes and copies allow, before the other constraints."""
        ways = np.ones(1)
        for copies in self.copies:
            ways = np.minimum(np.convolve(ways, np.ones(copies + 1))[: max(self.sizes) + 1], 1e200)
        return float(sum(ways[size] for size in self.sizes if size < len(ways)))

    def every_lineup(self) -> list[Lineup]:
        room = np.r_[np.cumsum(self.copies[::-1])[::-1], 0].tolist()

        def completions(first: int, size: int) -> Iterator[Lineup]:
            if not size:
                yield ()
                return
            for member in range(first, len(self.copies)):
                if room[member] < size:
                    return
                fewest = max(1, size - room[member + 1])
                for copies in range(fewest, min(self.copies[member], size) + 1):
                    for rest in completions(member + 1, size - copies):
                        yield (member,) * copies + rest

        return [
            found for size in self.sizes for found in completions(0, size) if self.allows(found)
        ]

    def shows_them_all(self, allowed: list[Lineup]) -> bool:
        """Whether the log is so full that the line-ups it lacks must break some rule.

        Chao's estimate of how many have been missed by chance is far below how many are missing.
        """
        times = Counter(self.seen[lineup] for lineup in allowed)
        missed = times[1] * (times[1] + 1) / (2 * (times[2] + 1))
        return len(allowed) - times[0] >= max(10, len(allowed) / 4) and missed < times[0] / 10


def search(rules: Constraints, score: Scorer, seed: int) -> dict[Lineup, Floats]:
    """Beam search for each model's best, from the log's own line-ups, one change at a time."""
    random = np.random.default_rng(seed)
    pool = [member for member, copies in enumerate(rules.copies) if copies]
    stock = Counter({member: rules.copies[member] for member in pool})
    scores: dict[Lineup, Floats] = {}

    def visit(lineups: Iterable[Lineup]) -> None:
        new = [found for found in dict.fromkeys(lineups) if found not in scores]
        new = list(filter(rules.allows, new))
        scores.update(zip(new, score(new) if new else [], strict=True))

    def neighbours(lineup: Lineup) -> Iterator[Lineup]:
        fewer = [lineup[:at] + lineup[at + 1 :] for at in range(len(lineup))]
        bases = [*dict.fromkeys(fewer), *[lineup] * (len(lineup) + 1 in rules.sizes)]
        yield from fewer
        for move in random.permutation(len(bases) * len(pool))[:_NEIGHBOURS].tolist():
            yield tuple(sorted((*bases[move // len(pool)], pool[move % len(pool)])))

    def within_reach(lineup: Lineup) -> Lineup:
        """The line-up with each member that may not be brought swapped for one that may."""
        kept = list((Counter(lineup) & stock).elements())
        spare = list((stock - Counter(kept)).elements()) if len(kept) < len(lineup) else []
        return tuple(sorted(kept + random.permutation(spare)[: len(lineup) - len(kept)].tolist()))

    seen = list(rules.seen)
    visit(within_reach(seen[at]) for at in random.permutation(len(seen))[:5_000])
    expanded: set[Lineup] = set()
    for _ in range(_STEPS if scores else 0):
        lineups = list(scores)
        best = np.argsort(-np.array(list(scores.values())), axis=0, kind="stable")[:_BEAM]
        beam = {lineups[at] for at in best.ravel()}
        for niche in _niches(
            sorted(lineups, key=lambda lineup: -scores[lineup][0]), len(rules.copies)
        ):
            beam.update(niche)
        beam -= expanded
        if not beam:
            break
        expanded.update(beam)
        visit(chain.from_iterable(map(neighbours, sorted(beam))))
    return scores


def _niches(ranked: list[Lineup], members: int) -> Iterator[list[Lineup]]:
    """The best few line-ups of each of several kinds, lest the beam settle on one local optimum.

    A kind is the best line-up left, with all those that share at least half of its members.
    """
    counts, left = as_counts(ranked, members), np.ones(len(ranked), dtype=bool)
    for _ in range(_NICHES):
        if not left.any():
            return
        leader = ranked[left.argmax()]
        own, copies = np.unique(leader, return_counts=True)
        shared = np.minimum(counts[:, own].toarray(), copies).sum(axis=1)
        alike = left & (2 * shared >= len(leader))
        yield [ranked[at] for at in np.flatnonzero(alike)[:_IN_A_NICHE]]
        left &= ~alike


def successive_halving(shares: Callable[[Array, int], Array], count: int, least: int) -> Array:
    """Noisy chances for `count` options, with most of the plays spent on the best of them.

    `shares` plays some of the options a number of times each. Every round keeps the best quarter,
    and plays them at least twice as often, and at `least` that many games in all.
    """
    wins, played, left = np.zeros(count), np.zeros(count), np.arange(count)
    plays = _FIRST_PLAYS
    while True:
        plays = max(plays, least // max(len(left), _LAST_ROUND))
        wins[left] += plays * shares(left, plays)
        played[left] += plays
        if len(left) <= _LAST_ROUND:
            return wins / played
        left = left[np.argsort(-wins[left], kind="stable")[: max(len(left) // 4, _LAST_ROUND)]]
        plays *= 2
