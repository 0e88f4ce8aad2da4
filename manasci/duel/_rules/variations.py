"""Ready-made variations on `Difference`: critical hits, a cap, and two dice."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from manasci._numbers import Array
from manasci.duel._rules.damage import (
    MAX_HEALTH,
    Branches,
    DamageRule,
    Moments,
    Payoff,
    Terms,
    between_wholes,
    margin_moments,
    margin_terms,
    ramp_sums,
)
from manasci.duel._rules.dice import Dice
from manasci.duel._rules.rule import check_range
from manasci.duel._rules.tables import BLOW, DamageTables


@dataclass(frozen=True, eq=False)
class Critical(DamageRule):
    """The attacker's roll minus the defender's, multiplied now and then at random.

    Args:
        chance: The chance that a hit is critical.
        multiplier: What a critical hit's damage is multiplied by, from 0 to 100.
    """

    chance: float
    multiplier: float

    def _check(self) -> None:
        check_range("The chance of a critical hit", self.chance, 0, 1)
        check_range("A critical hit's multiplier", self.multiplier, 0, 100)

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The mean damage, critical hits included. See `DamageRule.deal`."""
        return np.maximum(attack_roll - defense_roll, 0) * self._mean_of(self.multiplier)

    def _branches(self, *blow: Array) -> Branches:
        margin = np.maximum(blow[0] - blow[1], 0)
        return [(margin, 1 - self.chance), (margin * self.multiplier, self.chance)]

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        def of_margin(margin: Array) -> Array:
            critical = between_wholes(payoff, margin * self.multiplier)
            return (1 - self.chance) * payoff(margin) + self.chance * critical

        return margin_terms(attack, defense, of_margin)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        hit, mean, square = margin_moments(attack, defense, ramp_sums)
        factor = self.multiplier
        landed = self._mean_of(min(factor, 1))
        return hit * landed, mean * self._mean_of(factor), square * self._mean_of(factor**2)

    def _mean_of(self, factor: float) -> float:
        """The mean of a factor that is 1 for an ordinary hit."""
        return 1 - self.chance + self.chance * factor


@dataclass(frozen=True, eq=False)
class Capped(DamageRule):
    """The attacker's roll minus the defender's, up to a limit.

    Args:
        most: The most that one blow can deal, from 1 to 2,000.
    """

    most: float

    def _check(self) -> None:
        check_range("The cap on damage", self.most, 1, MAX_HEALTH)

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The winning margin, or the cap if that is less. See `DamageRule.deal`."""
        return np.clip(attack_roll - defense_roll, 0, self.most)

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        def of_margin(margin: Array) -> Array:
            return between_wholes(payoff, np.minimum(margin, self.most))

        return margin_terms(attack, defense, of_margin)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        def capped_sums(height: Array) -> Moments:
            count, total, squares = ramp_sums(height)
            _, excess, excess_squares = ramp_sums(np.maximum(height - self.most, 1))
            return count, total - excess, squares - excess_squares - 2 * self.most * excess

        return margin_moments(attack, defense, capped_sums)


@dataclass(frozen=True, eq=False)
class TwoDice(DamageRule):
    """The attacker's roll minus the defender's, where each roll is the sum of two dice.

    Both of a mage's dice have as many sides as the spell's power.
    """

    name = "two_dice"

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The margin by which the attacker's sum wins. See `DamageRule.deal`."""
        return np.maximum(attack_roll - defense_roll, 0)

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        return _tables_of(self).terms(attack, defense, payoff)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        return _tables_of(self).moments(attack, defense)

    @property
    def _dice(self) -> Dice:
        return Dice(2)


@cache
def _tables_of(rule: TwoDice) -> DamageTables:
    return DamageTables(rule, BLOW[:2])
