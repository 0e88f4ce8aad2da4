"""The exact chance of winning a knockout, by recursion over the sets of survivors.

With survivors S on side A and T on side B, and p[i, j] the chance that i beats j,

    value[S, T] = mean over i in S and j in T of
                  p[i, j] * value[S, T - j] + (1 - p[i, j]) * value[S - i, T].

A set is a bit mask. Games run along the last axis, so each step serves thousands of them.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from manasci._numbers import Array

# Games times states in one batch, which is 16 MB. Smaller batches spend their time in Python.
_CELLS = 2**22


def seated_teams(a: sparse.csr_array, b: sparse.csr_array) -> Iterator[tuple[Array, Array, Array]]:
    """For each pair of team sizes: those games, and each side's members as [slot, game]."""
    sizes = np.column_stack([a.sum(axis=1), b.sum(axis=1)]).astype(int)
    kinds = sizes[:, 0] * (sizes.max() + 1) + sizes[:, 1]
    for kind in np.unique(kinds):
        at = np.flatnonzero(kinds == kind)
        teams = [np.repeat(side.indices, side.data.astype(int)) for side in (a[at], b[at])]
        yield at, teams[0].reshape(len(at), -1).T, teams[1].reshape(len(at), -1).T


def last_side_standing(duels: Array, gradient: bool = False) -> tuple[Array, Array]:
    """P(A wins) for each game and, if asked, its derivative in each of `duels`, as [i, j, game]."""
    a_size, b_size, games = duels.shape
    chance, by_duel = np.empty(games), np.zeros(duels.shape if gradient else 0)
    batch = max(_CELLS >> (a_size + b_size), 1024)
    for first in range(0, games, batch):
        part = slice(first, first + batch)
        fight = _Fight(duels[:, :, part].astype(np.float32))
        chance[part] = fight.value[-1, -1]
        if gradient:
            by_duel[:, :, part] = fight.gradient()
    return chance.clip(0, 1), by_duel


class _Fight:
    """The table of values for a batch of games, as [S, T, game].

    Where one of A's members falls, T stays the same, so one step serves every T at once.
    """

    def __init__(self, duels: Array) -> None:
        a_size, b_size, games = duels.shape
        self.in_a, self.in_b = _membership(a_size), _membership(b_size)
        self.a_exits, self.b_exits = _exits(a_size), _exits(b_size)
        # Summing over the winner first leaves one term for each member who may go out next.
        self.b_falls = np.tensordot(self.in_a, duels, (1, 0))  # [S, j]: p summed over i in S
        self.a_falls = self.in_b @ (1 - duels)  # [i, T]: 1 - p, summed over j in T

        self.value = value = np.zeros((2**a_size, 2**b_size, games), dtype=np.float32)
        for s, a_exits in self.a_exits:
            for i, rest in a_exits:
                value[s] += self.a_falls[i] * value[rest]
            value[s, 0] = 1
            row, b_falls = list(value[s]), list(self.b_falls[s])
            for t, b_exits in self.b_exits:
                for j, rest in b_exits:
                    row[t] += b_falls[j] * row[rest]
                row[t] /= len(a_exits) * len(b_exits)
        value[0, 0] = 0.5

    def gradient(self) -> Array:
        """The backward pass: the chance of each meeting, times the difference that it makes."""
        value, meeting = self.value, np.zeros_like(self.value)
        meeting[-1, -1] = 1
        by_b_falls, by_a_falls = np.zeros_like(self.b_falls), np.zeros_like(self.a_falls)
        for s, a_exits in reversed(self.a_exits):
            row, b_falls = list(meeting[s]), list(self.b_falls[s])
            for t, b_exits in reversed(self.b_exits):
                row[t] /= len(a_exits) * len(b_exits)
                for j, rest in b_exits:
                    row[rest] += b_falls[j] * row[t]
            meeting[s, 0] = 0  # Nobody is left on side B to meet.
            for i, rest in a_exits:
                meeting[rest] += self.a_falls[i] * meeting[s]
                by_a_falls[i] += meeting[s] * value[rest]
        for j in range(by_b_falls.shape[1]):
            # Split T's axis at bit j, to pair each set that holds j with that set less j.
            shape = (len(value), -1, 2, 2**j, value.shape[-1])
            pair = meeting.reshape(shape)[:, :, 1], value.reshape(shape)[:, :, 0]
            by_b_falls[:, j] = np.einsum("stug,stug->sg", *pair)
        return np.tensordot(self.in_a, by_b_falls, (0, 0)) - self.in_b.T @ by_a_falls


def _exits(size: int) -> list[tuple[int, list[tuple[int, int]]]]:
    """Each set of slots but the empty one, with each of its slots and the set less that slot."""
    return [(s, [(i, s ^ 1 << i) for i in range(size) if s >> i & 1]) for s in range(1, 2**size)]


def _membership(size: int) -> Array:
    """A row for each set of slots, with 1 for the slots in it."""
    return ((np.arange(2**size)[:, None] >> np.arange(size)) & 1).astype(np.float32)
