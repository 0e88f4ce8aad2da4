"""A random survivor from each side meet, and the loser is out, until one side has none left."""

import math

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from manasci._numbers import Array
from manasci.advice._matches import Layout, Matches, Matrix
from manasci.advice._mechanism import Mechanism, Training, Unsuitable, Values
from manasci.advice.mechanisms._shared import (
    TOLERANCE,
    for_each_circumstance,
    side_by_side,
    skip_if_slow,
    times,
)
from manasci.advice.mechanisms._survivors import last_side_standing, seated_teams
from manasci.inference import Model, Parameter

# The parameters have bounds, and each one that is reached costs a further solve.
_MOST_PARAMETERS = 830
_LARGEST_SIDE = 6
# Games times states times terms in one pass of the recursion: about ten seconds.
_WORK = 3e9
_GAMES_FOR_A_START = 6_000


def duel_table(strength: Array, pair: Array) -> Array:
    """The log-odds that each member beats each other one, when the two meet."""
    table = np.zeros((len(strength), len(strength)))
    table[np.triu_indices(len(strength), 1)] = logit(pair)
    return strength[:, None] - strength[None, :] + table - table.T


def duel_chances(rows: Matches, strength: Array, pair: Array, edge: Array) -> list[tuple]:
    """For each size of game: its rows, both teams, and P(A's ith beats B's jth) as [i, j, game]."""
    members = rows.layout.members
    table = duel_table(strength[:members], pair)
    plain = len(edge) - rows.settings.shape[1] * len(strength)
    # A setting that suits a member helps in that member's own duels.
    suited = rows.settings @ edge[plain:].reshape(-1, len(strength))
    # The seat, and the traits of a whole side, tilt every duel in the game.
    traits = rows.lead[:, members:] * (strength + suited)[:, members:]
    tilt = rows.edge[:, :plain] @ edge[:plain] + traits.sum(axis=1)
    found = []
    for at, a, b in seated_teams(rows.games.a, rows.games.b):
        gap = suited[at, a][:, None] - suited[at, b][None, :]
        found.append((at, a, b, expit(table[a[:, None], b[None, :]] + gap + tilt[at])))
    return found


def predict(rows: Matches, strength: Array, pair: Array, edge: Array) -> Array:
    chance = np.empty(len(rows))
    for at, _, _, duels in duel_chances(rows, strength, pair, edge):
        chance[at] = last_side_standing(duels)[0]
    return chance


def jacobian(
    rows: Matches, strength: Array, pair: Array, edge: Array
) -> tuple[Array, dict[str, Matrix]]:
    members = rows.layout.members
    chance = np.empty(len(rows))
    meetings = []
    for at, a, b, duels in duel_chances(rows, strength, pair, edge):
        chance[at], by_duel = last_side_standing(duels, gradient=True)
        meeting = np.broadcast_arrays(by_duel * duels * (1 - duels), at, a[:, None], b[None, :])
        meetings.append([part.ravel() for part in meeting])
    derivative, game, a, b = (np.concatenate(parts) for parts in zip(*meetings, strict=True))

    def summed(values: Array, columns: Array, width: int) -> Matrix:
        shape = (len(rows), width)
        return sparse.csr_array((values.astype(np.float32), (game, columns)), shape)

    pair_number = np.zeros((members, members), dtype=np.int32)
    pair_number[np.triu_indices(members, 1)] = np.arange(len(pair))
    pair_number += pair_number.T
    by_pair = derivative * np.sign(b - a) / (pair * (1 - pair))[pair_number[a, b]]
    by_tilt = np.bincount(game, derivative, len(rows))
    by_member = summed(derivative, a, members) - summed(derivative, b, members)
    by_trait = times(rows.lead[:, members:], by_tilt)
    by_strength = side_by_side([by_member, by_trait])
    by_setting = [times(by_strength, setting) for setting in rows.settings.T]
    plain = len(edge) - len(by_setting) * len(strength)
    return chance, {
        "strength": by_strength,
        "pair": summed(by_pair, pair_number[a, b], len(pair)),
        "edge": side_by_side([times(rows.edge[:, :plain], by_tilt), *by_setting]),
    }


class Knockout(Mechanism):
    summary = (
        "The game plays like a knockout: a random survivor from each side meet, and the loser is "
        "out, until one side has nobody left."
    )
    meetings = "duels"

    def prepare(self, training: Training) -> tuple[Model, Values | None]:
        """Start from a fit to a sample, since each step on the whole log is costly."""
        enough = max(_GAMES_FOR_A_START, 30 * int(self.complexity))
        if len(training.won) < 2 * enough:
            return self, None
        return self, training.decided().sample(enough).fit(self).estimates

    def matchups(self, estimates: Values, layout: Layout) -> Array:
        return duel_table(estimates["strength"][: layout.members], estimates["pair"])


def _skip_if_unsuitable(layout: Layout) -> None:
    largest, in_play = layout.sizes.max(), layout.sizes.sum(axis=1)
    if not layout.has_teams:
        raise Unsuitable("needs teams, and each side here is one fighter")
    if not layout.sizes.all():
        raise Unsuitable("needs someone on each side, and some sides here are empty")
    if largest > _LARGEST_SIDE:
        raise Unsuitable(f"would be too slow for sides of {largest}; its limit is {_LARGEST_SIDE}")
    if np.sum(2.0**in_play * in_play / 2) > _WORK:
        raise Unsuitable(f"would be too slow for {len(in_play):,} games with sides of {largest}")
    skip_if_slow(layout, math.comb(layout.members, 2) + len(layout.names), _MOST_PARAMETERS)


def knockout(layout: Layout) -> Mechanism:
    """Duels between random survivors, with a free table of who beats whom.

    The chance of a win is exact. Its cost grows fourfold with each member added to both sides.

    Args:
        layout: The log's columns.

    Returns:
        A model with `strength`, `edge`, and a `pair` for each two members: the chance that the
        first would beat the second if their strengths were equal.
    """
    _skip_if_unsuitable(layout)
    names = layout.member_names
    pairs = [f"{one} against {other}" for at, one in enumerate(names) for other in names[at + 1 :]]
    return Knockout(
        predict,
        name="knockout",
        jacobian=jacobian,
        restarts=0,
        tolerance=10 * TOLERANCE,
        strength=Parameter(0, labels=layout.names, shrink=0.5),
        # As a chance, a sure win is a bound that the search can reach. In log-odds it is not.
        pair=Parameter(0.5, low=0.002, high=0.998, labels=pairs, shrink=0.5),
        edge=for_each_circumstance(layout),
    )
