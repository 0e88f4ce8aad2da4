"""A rough, smooth and cheap stand-in for the exact solver. docs/methods.md gives the method."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from manasci._numbers import Array
from manasci.duel._caching import caching
from manasci.duel._duels import Duels
from manasci.duel._rules.rules import Order, Rules, tie_share
from manasci.duel._solvers.fast import block_edges
from manasci.duel._solvers.pairings import pairings
from manasci.duel._types import require

_NEVER = 1e-12  # Stands in for a chance of 0 to hit, so that nothing divides by zero.


class ApproximateRace(NamedTuple):
    """For each duel, how the logs of the two mages' lethal rounds compare.

    Attributes:
        lead: How much earlier A's comes, in standard deviations of the difference.
        first_blow: What striking first adds to `lead`.
        stalemate: Whether neither mage can hurt the other.
    """

    lead: Array
    first_blow: Array
    stalemate: Array

    def a_wins(self, order: Order) -> Array:
        """The approximate chance that A wins each duel.

        Args:
            order: The turn order.

        Returns:
            A chance for each duel, which is 0 in a stalemate.
        """
        edge = 2 * tie_share(order) - 1
        return ndtr(self.lead + edge * self.first_blow if edge else self.lead)


class _Blows(NamedTuple):
    """What one blow of each stream deals, in arrays of shape (sides, duels)."""

    hit: Array  # The chance of a hit.
    per_damage: Array  # One over the mean damage of a hit.
    spread: Array  # The squared coefficient of variation of a hit's damage.


@caching()
def approximate_race(duels: Duels, rules: Rules) -> ApproximateRace:
    """Estimate many duels at a small share of the cost of `race`.

    It treats each side's lethal round as log-normal, and is continuous in every parameter of the
    rules. Use it for gradients and screening, and the exact solver for anything that is reported.

    Args:
        duels: The duels.
        rules: Any rules. Their `order` is not used, since one race serves every order.

    Returns:
        An object with `a_wins(order)` and `stalemate`, as `race` gives.
    """
    require("duels", duels, Duels)
    require("rules", rules, Rules)
    blocks = list(pairwise(block_edges(len(duels))))
    parts = [race_of(blows, rules) for blows in _remembered_blows(duels, rules, blocks)]
    return ApproximateRace(*map(np.concatenate, zip(*parts, strict=True)))


def _remembered_blows(duels: Duels, rules: Rules, blocks: list[tuple[int, int]]) -> list[_Blows]:
    """The blows of each block of duels. Health does not affect them, so the last are kept."""
    parts = rules.power, rules.damage, rules.attack_choice, rules.defense_choice
    key = rules.shared, rules.opposed, *(part._cache_key for part in parts)
    last_key, mana, blows = duels._cache.get("blows", (None, None, None))
    if last_key == key and (mana is duels._mana or np.array_equal(mana, duels._mana)):
        return blows
    blows = [_blows(duels, rules, start, stop) for start, stop in blocks]
    duels._cache["blows"] = key, duels._mana, blows
    return blows


def _blows(duels: Duels, rules: Rules, start: int, stop: int) -> _Blows:
    layout, paired = pairings(duels, rules, start, stop)
    moments = rules.damage._moments(paired.attack_die, paired.defense_die)
    by_stream = (np.bincount(layout.side_major, m * paired.chance, layout.streams) for m in moments)
    return blows_of(*(moment.reshape(2, -1) for moment in by_stream))


def blows_of(hit: Array, mean: Array, square: Array) -> _Blows:
    """Describe a blow by its hits, given its chance to hit, mean damage and mean square."""
    hit = hit.clip(_NEVER, 1)
    per_damage = hit / np.maximum(mean, hit)  # A hit deals 1 or more.
    return _Blows(hit, per_damage, np.maximum(square / hit * per_damage**2 - 1, 0))


def race_of(blows: _Blows, rules: Rules) -> ApproximateRace:
    """Compare the two sides' lethal rounds, treating each as log-normal."""
    hit, per_damage, spread = blows
    target_health = np.array(rules.healths[::-1], dtype=float)[:, None]
    # The renewal theorem gives the mean and variance of the hits needed. Its constant terms,
    # for the last hit's overshoot, are faded out towards a health of 1, where one hit is enough.
    further = (target_health - 1) * per_damage
    fade = further / np.sqrt(further * further + 0.25)
    hits = 1 + further + 0.5 * (spread + per_damage - 1) * fade
    hits_variance = further * spread + 0.125 * (1 - per_damage) * fade
    # Misses come between the hits. The lethal round is a continuous time, rounded up.
    # `time` and `variance` are in units of the mean wait for a hit, 1 / hit.
    time = hits - 0.5 * hit
    variance = hits * (1 - hit) + hits_variance + hit * hit * (1 / 12)
    relative = variance / (time * time)
    # The log's mean and variance are those of a gamma variable, which a long wait resembles.
    rate = hit / time
    log_variance = relative * (1 + 0.5 * relative)
    scale = 1 / np.sqrt(log_variance[0] + log_variance[1])
    lead = (np.log(rate[0] / rate[1]) + 0.5 * (relative[0] - relative[1])) * scale
    harmless = hit <= _NEVER
    if harmless.any():
        lead[harmless[1]] = np.inf
        lead[harmless[0]] = -np.inf
    # Striking first is worth half a round. Ties come early, where that is more on a log scale.
    first_blow = np.sqrt(rate[0] * rate[1]) * scale / np.maximum(2 - 0.5 * relative.sum(axis=0), 1)
    return ApproximateRace(lead, first_blow, harmless[0] & harmless[1])
