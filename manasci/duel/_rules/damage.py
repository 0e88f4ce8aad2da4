"""The ready-made damage rules. To add one:

1. Write its class in this file, and list it in `DAMAGE_RULES_BY_NAME` at the end. A subclass of
   `TabulatedDamage` needs only `deal`, as in `TwoDice`. Its settings must be `int` or `float`
   fields. Its `name` in tables is optional, and is otherwise the class's name in lower case.
2. Export the class from `duel/__init__.py`.
3. Add an example to `DAMAGE` in `tests/duel/test_solvers.py`.

The simulator, the solvers, the lab and truth files then all take it. The other rules here give
`_terms` and `_moments` in closed form, which only makes them quicker.
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._rules.damage_rule import MAX_HEALTH, Branches, DamageRule, Moments, Payoff, Terms
from manasci.duel._rules.dice import Dice
from manasci.duel._rules.ramps import (
    between_wholes,
    flat_sums,
    margin_moments,
    margin_terms,
    outcome_chance,
    ramp_payoffs,
    ramp_sums,
    smooth_margins,
)
from manasci.duel._rules.rule import check_range
from manasci.duel._rules.tables import TabulatedDamage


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
        each = outcome_chance(attack, defense)
        beatable = np.minimum(attack, defense)
        flat = each * np.maximum(beatable, 1)
        return (
            [attack + 1, attack, beatable + 1],
            [flat, -flat, -each],
            ramp_payoffs(attack + 1, payoff),
        )

    def _moments(self, attack: Array, defense: Array) -> Moments:
        sides, guard = np.maximum(attack, 1), np.maximum(defense, 1)
        each = np.minimum(attack, 1) / (sides * guard)
        beatable = np.minimum(sides, guard)
        flat, blocked = each * beatable, each * np.minimum(defense, 1)
        pairs = zip(flat_sums(sides), ramp_sums(beatable + 1), strict=True)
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
        top, bottom, each = smooth_margins(attack, defense)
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
        return [most + 1, most], [each, -each], ramp_payoffs(most + 1, payoff)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        most = attack - defense
        each = most.clip(0, 1) / np.maximum(attack, 1)
        hit, mean, square = (each * total for total in flat_sums(np.maximum(most, 1)))
        return hit, mean, square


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
class TwoDice(TabulatedDamage):
    """The attacker's roll minus the defender's, where each roll is the sum of two dice.

    Both of a mage's dice have as many sides as the spell's power.
    """

    name = "two_dice"
    _reads_powers = False  # Only for speed. Leave it out if `deal` uses the powers.

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The margin by which the attacker's sum wins. See `DamageRule.deal`."""
        return np.maximum(attack_roll - defense_roll, 0)

    @property
    def _dice(self) -> Dice:
        return Dice(2)


# The name is the one that a truth file uses.
DAMAGE_RULES_BY_NAME: dict[str, type[DamageRule]] = {
    "difference": Difference,
    "roll": WholeRoll,
    "fixed": Fixed,
    "armour": Armour,
    "critical": Critical,
    "capped": Capped,
    "two_dice": TwoDice,
}
