"""Damage rules: what one attack does, given the dice.

`deal` and `_branches` define a rule, for the simulator and the plain solver. `_terms` and
`_moments` say the same in the forms that the fast and the approximate solver need.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._rules.dice import Dice
from manasci.duel._rules.rule import Rule, check_range

MAX_HEALTH = 2000

# Takes whole damages to a row of values for each. A miss must give zeros.
Payoff = Callable[[Array], Array]
# (rows, weights, table): the mean payoff of a pair of dice is sum(weights * table[rows]).
Terms = tuple[list[Array], list[Array], Array]
# The chance of a hit, the mean damage and the mean squared damage.
Moments = tuple[Array, Array, Array]
# Each damage that one pair of rolls may deal, with its chance.
Branches = list[tuple[Array, Any]]


class DamageRule(Rule, ABC):
    """One of the ready-made rules, such as `Difference`; `CustomDamage` wraps a function."""

    @abstractmethod
    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The damage of each blow, or its mean if the rule leaves it to chance.

        Args:
            attack_roll: What the attacker rolled.
            defense_roll: What the defender rolled.
            attack_power: The sides of the attacker's die.
            defense_power: The sides of the defender's die. Under `Armour`, the armour.

        Returns:
            Damages, never negative. A fraction is later rounded at random.
        """

    def _branches(self, *blow: Array) -> Branches:
        return [(self.deal(*blow), 1)]

    @abstractmethod
    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        """For whole powers."""

    @abstractmethod
    def _moments(self, attack: Array, defense: Array) -> Moments:
        """Exact at whole powers, and continuous between them."""

    @property
    def _defense_scale(self) -> float:
        return 1

    @property
    def _dice(self) -> Dice:
        return Dice()


@dataclass(frozen=True, eq=False)
class Difference(DamageRule):
    """The attacker's roll minus the defender's."""

    name = "difference"

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The margin by which the attacker's roll wins. See `DamageRule.deal`."""
        return np.maximum(attack_roll - defense_roll, 0)

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        return margin_terms(attack, defense, payoff)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        return margin_moments(attack, defense, ramp_sums)


@dataclass(frozen=True, eq=False)
class WholeRoll(DamageRule):
    """The attacker's whole roll, if it beats the defender's."""

    name = "roll"

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The attacker's roll where it wins. See `DamageRule.deal`."""
        return attack_roll * (attack_roll > defense_roll)

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        each = _outcome_chance(attack, defense)
        beatable = np.minimum(attack, defense)
        flat = each * np.maximum(beatable, 1)
        return [attack + 1, attack, beatable + 1], [flat, -flat, -each], _ramps(attack + 1, payoff)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        sides, guard = np.maximum(attack, 1), np.maximum(defense, 1)
        each = np.minimum(attack, 1) / (sides * guard)
        beatable = np.minimum(sides, guard)
        flat, blocked = each * beatable, each * np.minimum(defense, 1)
        pairs = zip(_flat_sums(sides), ramp_sums(beatable + 1), strict=True)
        hit, mean, square = (flat * whole - blocked * ramp for whole, ramp in pairs)
        return hit, mean, square


@dataclass(frozen=True, eq=False)
class Fixed(DamageRule):
    """A fixed amount, if the attacker's roll beats the defender's.

    Args:
        amount: A whole number from 1 to 2,000.
    """

    amount: int
    name = "fixed"

    def _check(self) -> None:
        if not isinstance(self.amount, Integral) or not 1 <= self.amount <= MAX_HEALTH:
            raise InputError(f"Fixed damage must be a whole number from 1 to {MAX_HEALTH}.")

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The amount where the attacker's roll wins. See `DamageRule.deal`."""
        return self.amount * (attack_roll > defense_roll)

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        hit = self._moments(attack, defense)[0]
        return [np.zeros_like(attack)], [hit], payoff(np.array([self.amount]))

    def _moments(self, attack: Array, defense: Array) -> Moments:
        top, bottom, each = _smooth_margins(attack, defense)
        hit = (top - bottom) * (top + bottom - 1) * each / 2
        return hit, hit * self.amount, hit * self.amount**2


@dataclass(frozen=True, eq=False)
class Armour(DamageRule):
    """The attacker's roll minus flat armour.

    Args:
        share: The armour as a share of the defense's power, from 0 to 2.
    """

    share: float
    name = "armour"

    def _check(self) -> None:
        check_range("The armour share", self.share, 0, 2)

    @property
    def _defense_scale(self) -> float:
        return self.share

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """What of the attacker's roll passes the armour. See `DamageRule.deal`."""
        return np.maximum(attack_roll - defense_power, 0)

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        most = np.maximum(attack - defense, 0)
        each = 1 / np.maximum(attack, 1)
        return [most + 1, most], [each, -each], _ramps(most + 1, payoff)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        most = attack - defense
        each = most.clip(0, 1) / np.maximum(attack, 1)
        hit, mean, square = (each * total for total in _flat_sums(np.maximum(most, 1)))
        return hit, mean, square


def margin_terms(attack: Array, defense: Array, payoff: Payoff) -> Terms:
    """The attacker's roll wins by k in ramp(top)[k] - ramp(bottom)[k] equally likely ways."""
    top, bottom = attack + (defense == 0), np.maximum(attack - defense, 0)
    each = _outcome_chance(attack, defense)
    return [top, bottom], [each, -each], _ramps(top, payoff)


def margin_moments(attack: Array, defense: Array, sums: Callable[[Array], Moments]) -> Moments:
    """The same for moments, given their `sums` over a ramp."""
    top, bottom, each = _smooth_margins(attack, defense)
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


def _flat_sums(height: Array) -> Moments:
    """The sums of k**j over k from 1 to `height`, for j = 0, 1 and 2."""
    total = 0.5 * height * (height + 1)
    return height, total, total * (height * (2 / 3) + 1 / 3)


def _smooth_margins(attack: Array, defense: Array) -> tuple[Array, Array, Array]:
    """The two ramps' heights and each outcome's chance, for powers that need not be whole."""
    sides, guard = np.maximum(attack, 1), np.maximum(defense, 1)
    bottom = sides - defense
    return bottom + guard, np.maximum(bottom, 1), np.minimum(attack, 1) / (sides * guard)


def _outcome_chance(attack: Array, defense: Array) -> Array:
    return 1 / (np.maximum(attack, 1) * np.maximum(defense, 1))


def _ramps(heights: Array, payoff: Payoff) -> Array:
    """Row m is the total payoff of ramp(m), which holds damage k in max(m - k, 0) ways."""
    payoffs = payoff(np.arange(-1, heights.max(initial=0)).clip(0))
    return payoffs.cumsum(axis=0).cumsum(axis=0)
