"""Sums over every pair of rolls of two fair dice, in closed form, for the quick damage rules.

The *ramp* of height m holds the damage k in max(m - k, 0) ways. The margin between two rolls has
the shape of one ramp minus another, so a sum over all the rolls needs only two look-ups.
"""

from collections.abc import Callable

import numpy as np

from manasci._numbers import Array
from manasci.duel._rules.damage_rule import Moments, Payoff, Terms


def margin_terms(attack: Array, defense: Array, payoff: Payoff) -> Terms:
    """The `Terms` of a rule whose payoff depends only on the margin between the rolls.

    The attacker's roll wins by k in ramp(top)[k] - ramp(bottom)[k] equally likely ways.
    """
    top, bottom = attack + (defense == 0), np.maximum(attack - defense, 0)
    each = outcome_chance(attack, defense)
    return [top, bottom], [each, -each], ramp_payoffs(top, payoff)


def margin_moments(attack: Array, defense: Array, sums: Callable[[Array], Moments]) -> Moments:
    """The `Moments` of a rule whose damage depends only on the margin between the rolls.

    `sums` takes the heights of ramps. It gives the total hits, damage and squared damage of each.
    """
    top, bottom, each = smooth_margins(attack, defense)
    pairs = zip(sums(top), sums(bottom), strict=True)
    hit, mean, square = ((upper - lower) * each for upper, lower in pairs)
    return hit, mean, square


def ramp_sums(height: Array) -> Moments:
    """The sums of (height - k) * k**j over k from 1 to `height`, for j = 0, 1 and 2."""
    half = 0.5 * height
    count = half * (height - 1)
    total = count * (height + 1) * (1 / 3)
    return count, total, total * half


def between_wholes(payoff: Payoff, damage: Array) -> Array:
    """The mean payoff of damages whose fractions are rounded at random."""
    floors = damage.astype(np.int64)
    up = (damage - floors)[:, None]
    return (1 - up) * payoff(floors) + up * payoff(floors + 1)


def flat_sums(height: Array) -> Moments:
    """The sums of k**j over k from 1 to `height`, for j = 0, 1 and 2."""
    total = 0.5 * height * (height + 1)
    return height, total, total * (height * (2 / 3) + 1 / 3)


def smooth_margins(attack: Array, defense: Array) -> tuple[Array, Array, Array]:
    """The two ramps' heights and each outcome's chance, for powers that need not be whole."""
    sides, guard = np.maximum(attack, 1), np.maximum(defense, 1)
    bottom = sides - defense
    return bottom + guard, np.maximum(bottom, 1), np.minimum(attack, 1) / (sides * guard)


def outcome_chance(attack: Array, defense: Array) -> Array:
    """The chance of any one pair of rolls."""
    return 1 / (np.maximum(attack, 1) * np.maximum(defense, 1))


def ramp_payoffs(heights: Array, payoff: Payoff) -> Array:
    """A table whose row m is the total payoff of the ramp of height m."""
    payoffs = payoff(np.arange(-1, heights.max(initial=0)).clip(0))
    return payoffs.cumsum(axis=0).cumsum(axis=0)
