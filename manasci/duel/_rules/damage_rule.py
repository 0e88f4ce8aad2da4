"""What every damage rule must say: how much one attack deals, given the dice.

`deal` and `_branches` define a rule, for the simulator and the plain solver. `_terms` and
`_moments` say the same in the forms that the fast and the approximate solver need. The ready-made
rules are in `damage.py`, which says how to add one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from manasci._numbers import Array
from manasci.duel._rules.dice import Dice
from manasci.duel._rules.rule import Rule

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
        """Each damage that a blow may deal, with its chance. A rule with luck overrides this."""
        return [(self.deal(*blow), 1)]

    @abstractmethod
    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        """For the fast solver: the mean `payoff` of a blow at each pair of whole powers."""

    @abstractmethod
    def _moments(self, attack: Array, defense: Array) -> Moments:
        """For the approximate solver: the `Moments` of a blow at each pair of powers.

        They are exact at whole powers, and continuous between them.
        """

    @property
    def _defense_scale(self) -> float:
        """What the defense's power is multiplied by before the rule sees it."""
        return 1

    @property
    def _dice(self) -> Dice:
        """The dice that each mage rolls."""
        return Dice()
