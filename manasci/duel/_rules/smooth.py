"""Bases for rules that are one NumPy function of a power or of a margin.

Such rules are as quick as the ready-made ones. The curves and their formulas build on them.
"""

from abc import abstractmethod

import numpy as np

from manasci._numbers import Array
from manasci.duel._rules.choice import ChoiceRule, normalised
from manasci.duel._rules.damage_rule import MAX_HEALTH, DamageRule, Moments, Payoff, Terms
from manasci.duel._rules.ramps import between_wholes, margin_moments, margin_terms


class ChoiceByWeight(ChoiceRule):
    """A choice in proportion to weights. A subclass gives them."""

    @abstractmethod
    def weights(self, powers: Array) -> Array:
        """A weight of 0 or more for each of `powers`, whose first axis holds the options."""

    def choose(self, powers: Array) -> Array:
        """See `ChoiceRule.choose`."""
        return normalised(self.weights(powers))


class DamageByMargin(DamageRule):
    """Damage that depends only on how far the attacker's roll wins. A subclass gives it."""

    @abstractmethod
    def damage(self, margin: Array) -> Array:
        """The damage of a blow that wins by each `margin`, which is 1 or more."""

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """The `damage` where the attacker's roll wins. See `DamageRule.deal`."""
        return self._dealt(np.asarray(attack_roll - defense_roll))

    def _dealt(self, margin: Array) -> Array:
        return (margin > 0) * np.clip(self.damage(np.maximum(margin, 1.0)), 0, MAX_HEALTH)

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        return margin_terms(attack, defense, lambda k: between_wholes(payoff, self._dealt(k)))

    def _moments(self, attack: Array, defense: Array) -> Moments:
        dealt = self._dealt(np.arange(-1, attack.max(initial=0) + 4))
        fraction = dealt % 1  # It is rounded at random, which adds to the square.
        powers = np.minimum(dealt, 1), dealt, dealt**2 + fraction * (1 - fraction)
        tables = [each.cumsum().cumsum() for each in powers]
        slopes = [np.diff(table) for table in tables]

        def sums(height: Array) -> Moments:
            whole = height.astype(np.intp)
            up = height - whole
            pairs = zip(tables, slopes, strict=True)
            count, total, squares = (t.take(whole) + up * s.take(whole) for t, s in pairs)
            return count, total, squares

        return margin_moments(attack, defense, sums)
