"""The exact solver for many duels at once. docs/methods.md gives the method."""

import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count
from scipy import sparse
from threadpoolctl import ThreadpoolController

from manasci._numbers import Array
from manasci.duel._caching import caching
from manasci.duel._duels import Duels
from manasci.duel._rules.dice import whole_corners
from manasci.duel._rules.rule import check_range
from manasci.duel._rules.rules import Order, Rules, tie_share, warn_of_stalemates
from manasci.duel._solvers.finish import race_by_hits, race_by_rounds
from manasci.duel._solvers.pairings import Pairings, sorted_pairings
from manasci.duel._solvers.survival import Contour, strides
from manasci.duel._tuning import BLOCK, CHUNK_CELLS, FEWEST_IN_A_CHUNK, MAX_THREADS, SAVING_WORTH_IT
from manasci.duel._types import require

EXACT = 1e-10
_RAREST_HIT = 1e-290


class Race(NamedTuple):
    """For each duel, how the two mages' lethal rounds compare.

    Attributes:
        a_earlier: The chance that A's lethal blow comes in an earlier round than B's.
        tied: The chance that both come in the same round.
        stalemate: Whether neither mage can hurt the other.
    """

    a_earlier: Array
    tied: Array
    stalemate: Array

    def a_wins(self, order: Order) -> Array:
        """The chance that A wins each duel.

        Args:
            order: The turn order, which decides the tied rounds.

        Returns:
            A chance for each duel, which is 0 in a stalemate.
        """
        return np.clip(self.a_earlier + tie_share(order) * self.tied, 0, 1)


def win_probabilities(duels: Duels, rules: Rules) -> Array:
    """The chance that mage A wins each duel, within 1e-9.

    Args:
        duels: The duels.
        rules: The rules.

    Returns:
        A chance for each duel. Where neither mage can hurt the other it is 0, with a
        `StalemateWarning`.
    """
    result = race(duels, rules, EXACT)
    warn_of_stalemates(int(result.stalemate.sum()))
    return result.a_wins(rules.order)


@caching()
def race(duels: Duels, rules: Rules, tolerance: float = EXACT) -> Race:
    """Solve many duels exactly, for every turn order at once.

    Args:
        duels: The duels.
        rules: The rules. Their `order` is not used.
        tolerance: Roughly the error allowed, from 1e-14 to 0.5. A looser one is quicker.

    Returns:
        A `Race`, whose `a_wins(order)` gives the chances.
    """
    require("duels", duels, Duels)
    require("rules", rules, Rules)
    check_range("tolerance", tolerance, 1e-14, 0.5)
    contour = Contour(rules.healths[::-1], tolerance)
    result = Race(np.zeros(len(duels)), np.zeros(len(duels)), np.zeros(len(duels), dtype=bool))
    edges = block_edges(len(duels))
    threads = min(thread_count(), len(edges) - 1)

    def solve(start: int, stop: int) -> None:
        part = Race(*(column[start:stop] for column in result))
        _solve_block(*sorted_pairings(duels, rules, start, stop), rules, contour, part)

    # The matrices are too small for BLAS's own threads, which would only spin against ours.
    with _thread_pools().limit(limits=1, user_api="blas"):
        if threads == 1:
            list(map(solve, edges, edges[1:]))
        else:
            # A thread shares this call's cache only if it is given the context.
            contexts = [copy_context() for _ in edges[1:]]
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(lambda c, *ends: c.run(solve, *ends), contexts, edges, edges[1:]))
    return result


def block_edges(count: int, most: int = BLOCK) -> list[int]:
    """Where to cut the duels into blocks of at most `most`, with as many for each thread."""
    threads = thread_count() if count > BLOCK // 2 else 1
    blocks = threads * max(math.ceil(count / (most * threads)), 1)
    return [count * block // blocks for block in range(blocks + 1)]


def thread_count() -> int:
    """How many threads to use: `OMP_NUM_THREADS` if it is set, and otherwise one for each core."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(asked) if asked.isdecimal() and int(asked) else _cores(), MAX_THREADS)


@cache
def _cores() -> int:
    return int(cpu_count())


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _solve_block(
    starts: Array, paired: Pairings, rules: Rules, contour: Contour, out: Race
) -> None:
    """Solve one block of duels, and write the results into `out`."""
    mixture, table = _damage_mixture(starts, paired, rules, contour)
    kernel = np.ascontiguousarray(table[:, : 2 * contour.points])
    bounds = mixture @ table[:, 2 * contour.points :]
    bounds = bounds.reshape(-1, 2, bounds.shape[1]).T
    a_hits, b_hits = bounds[-1] > 0
    out.stalemate[:] = ~a_hits & ~b_hits
    out.a_earlier[:] = a_hits & ~b_hits
    contested = np.flatnonzero(a_hits & b_hits)
    bounds = bounds.take(contested, axis=2)
    hit, bounds = np.clip(bounds[-1], _RAREST_HIT, 1), bounds[:-1]

    rounds = contour.rounds_needed(bounds)
    hits = contour.hits_needed(bounds, hit, rounds)
    by_hits = rounds > hits + SAVING_WORTH_IT
    blows = np.where(by_hits, hits, rounds).astype(np.intp)
    # Duels of like length are solved together, so that none waits for a much longer one.
    order = np.lexsort([blows.astype(np.int16), by_hits])
    contested, hit, blows = contested[order], hit[:, order], blows[order]
    mixture = mixture[(2 * contested[:, None] + (0, 1)).ravel()]
    by_rounds = len(order) - int(by_hits.sum())
    for first, last in [(0, by_rounds), (by_rounds, len(order))]:
        for start, stop in _chunks(blows, first, last, contour.points):
            transform = (mixture[2 * start : 2 * stop] @ kernel).view(complex)
            if start < by_rounds:
                transform += 1
                solved = race_by_rounds(contour.survival(transform, blows[stop - 1]))
            else:
                transform.view(float)[:] *= 1 / hit[:, start:stop].T.reshape(-1, 1)
                transform += 1
                survival = contour.survival(transform, blows[stop - 1])[:, : blows[stop - 1]]
                solved = race_by_hits(survival, *hit[:, start:stop])
            out.a_earlier[contested[start:stop]], out.tied[contested[start:stop]] = solved


def _chunks(blows: Array, first: int, last: int, points: int) -> Iterator[tuple[int, int]]:
    """Cut the duels from `first` to `last` into runs that fit in the processor's cache.

    `blows` says how many blows each duel needs, and must be in rising order.
    """
    while first < last:
        width, height = strides(blows[first])
        room = max(8, CHUNK_CELLS // (2 * max(points, 32) * (width + height)))
        alike = int(np.searchsorted(blows[first:last], width * height, side="right"))
        stop = min(first + min(room, max(alike, FEWEST_IN_A_CHUNK)), last)
        yield first, stop
        first = stop


def _damage_mixture(
    starts: Array, paired: Pairings, rules: Rules, contour: Contour
) -> tuple[Any, Array]:
    """A sparse matrix and a table, whose product has each stream's mean `Contour.payoff`."""
    dice, shares = whole_corners(np.stack([paired.attack_die, paired.defense_die]))
    rows, weights, table = rules.damage._terms(dice[0].ravel(), dice[1].ravel(), contour.payoff)
    chance = (shares * paired.chance[:, None]).ravel()
    mixture = sparse.csr_array(
        (
            np.column_stack([weight * chance for weight in weights]).ravel(),
            np.column_stack(rows).ravel(),
            starts * (shares.shape[1] * len(rows)),
        ),
        shape=(len(starts) - 1, len(table)),
    )
    return mixture, table
