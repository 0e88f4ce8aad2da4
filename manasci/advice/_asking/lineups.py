"""The line-ups that a log allows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, pairwise
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manasci._numbers import Array
from manasci.advice._tuning import TELLING_ABSENCE
from manasci.blackbox import Games

Lineup = tuple[int, ...]
"""Members by number, sorted, once for each copy."""


class PackedLineups:
    """Many line-ups in one array, since a search may hold a million of them.

    Attributes:
        rows: A row for each line-up: its members in order, and then `members` in each empty place.
        members: How many different members the log has.
    """

    def __init__(self, rows: Array, members: int) -> None:
        self.rows, self.members = rows, members

    @classmethod
    def of(cls, lineups: Sequence[Lineup], members: int, width: int | None = None) -> Self:
        """Pack line-ups into rows of this `width`. By default it is that of the largest."""
        sizes = np.fromiter(map(len, lineups), int)
        places = np.arange(sizes.max(initial=0) if width is None else width)
        rows = np.full((len(sizes), len(places)), members, np.min_scalar_type(members))
        rows[places < sizes[:, None]] = np.fromiter(chain.from_iterable(lineups), rows.dtype)
        return cls(rows, members)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: int) -> Lineup:
        return tuple(member for member in self.rows[at].tolist() if member < self.members)

    def __iter__(self) -> Iterator[Lineup]:
        return map(self.__getitem__, range(len(self)))

    def take(self, at: Array | list[int]) -> Self:
        """The line-ups at these positions, or under this mask."""
        return type(self)(self.rows[at], self.members)

    @property
    def sizes(self) -> Array:
        return (self.rows < self.members).sum(axis=1)

    def counts(self) -> sparse.csr_array:
        """A row for each line-up, with its number of copies of each member."""
        flat = self.rows[self.rows < self.members].astype(np.int32)
        parts = np.ones(len(flat), np.float32), flat, np.r_[0, self.sizes.cumsum()]
        counts = sparse.csr_array(parts, (len(self), self.members))
        counts.sum_duplicates()
        return counts

    def overlap(self, copies: Array | list[int]) -> Array:
        """How much of each line-up could be made from a stock of these `copies`."""
        stock = np.append(copies, 0).astype(np.int16)
        shared, earlier_copies = np.zeros((2, len(self)), dtype=np.int16)
        places = self.rows.T.copy()
        for at, place in enumerate(places):
            if at:
                earlier_copies = (earlier_copies + 1) * (place == places[at - 1])
            shared += earlier_copies < stock.take(place)
        return shared


def as_counts(lineups: Sequence[Lineup], members: int) -> sparse.csr_array:
    return PackedLineups.of(lineups, members).counts()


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
        exclusive = bool(expected_clashes > TELLING_ABSENCE / 2 and not a.multiply(b).sum())
        if exclusive:
            copies[list(opponent)] = 0

        together = (present.T @ present).toarray()
        brought = together.diagonal()
        pairs = together.sum() - brought.sum()
        never = (together == 0) & (
            np.outer(brought, brought / brought.sum() ** 2 * pairs) > TELLING_ABSENCE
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

    def allows(self, lineups: PackedLineups) -> Array:
        """For each line-up, whether it keeps to all of the constraints."""
        sizes = lineups.sizes
        allowed = np.isin(sizes, self.sizes) & (lineups.overlap(self.copies) == sizes)
        if any(self.apart):
            counts = lineups.counts()
            never = as_counts([tuple(sorted(others)) for others in self.apart], lineups.members)
            allowed &= ((counts @ never) * counts).sum(axis=1) == 0
        if self.quotas:
            for at in np.flatnonzero(allowed).tolist():
                allowed[at] = tuple(sorted(self.role[m] for m in lineups[at])) in self.quotas
        return allowed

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

        found = [lineup for size in self.sizes for lineup in completions(0, size)]
        return list(compress(found, self.allows(PackedLineups.of(found, len(self.copies)))))

    def shows_them_all(self, allowed: list[Lineup]) -> bool:
        """Whether the log is so full that the line-ups it lacks must break some rule.

        That is so if far more are missing than chance would explain, by Chao's estimate.
        """
        times = Counter(self.seen[lineup] for lineup in allowed)
        missed = times[1] * (times[1] + 1) / (2 * (times[2] + 1))
        return len(allowed) - times[0] >= max(10, len(allowed) / 4) and missed < times[0] / 10
