"""Choice rules: how a mage picks among spells of known power."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._rules.rule import Rule, check_range


class ChoiceRule(Rule, ABC):
    """`Uniform`, `Best` or `Weighted`; `CustomChoice` wraps a function of your own."""

    def chances(self, powers: Any) -> Array:
        """The chance of picking each option.

        Args:
            powers: The options' powers, along the first axis.

        Returns:
            Chances of the same shape. Where every weight is zero, the choice is even.

        >>> Weighted(1).chances([60, 40])
        array([0.6, 0.4])
        """
        try:
            array = np.asarray(powers, dtype=float)
        except (TypeError, ValueError):
            array = np.array(np.nan)
        if not array.ndim or not len(array) or ((array < 0) | np.isinf(array)).any():
            raise InputError(f"Give the options' powers, each 0 or more, not {powers!r:.60}.")
        return self.choose(array)

    @abstractmethod
    def choose(self, powers: Array) -> Array:
        """As `chances`, but with no check of the input. A subclass defines its rule here.

        Args:
            powers: An array of floats, with the options along its first axis.

        Returns:
            Chances of the same shape, which add up to 1 along the first axis.
        """

    def _chooser(self, powers: Array) -> Callable[[Array], Array]:
        """A function like `choose`, which takes the options as places in a list of `powers`.

        A rule that weighs each option alone can override this, to weigh each power only once.
        """
        return lambda places: self.choose(powers.take(places))


@dataclass(frozen=True, eq=False)
class Uniform(ChoiceRule):
    """Any spell, at random."""

    def choose(self, powers: Array) -> Array:
        """See `ChoiceRule.choose`."""
        return np.full(powers.shape, 1 / len(powers))


@dataclass(frozen=True, eq=False)
class Best(ChoiceRule):
    """The most powerful spell; ties are split evenly."""

    def choose(self, powers: Array) -> Array:
        """See `ChoiceRule.choose`."""
        return normalised((powers >= powers.max(axis=0) - 1e-9).astype(float))


@dataclass(frozen=True, eq=False)
class Weighted(ChoiceRule):
    """In proportion to power ** exponent.

    Args:
        exponent: From 0, which is `Uniform`, to 50, which is nearly `Best`.
    """

    exponent: float

    def _check(self) -> None:
        check_range("The choice exponent", self.exponent, 0, 50)

    def choose(self, powers: Array) -> Array:
        """See `ChoiceRule.choose`."""
        if len(powers) != 2 or self.exponent in (0, 1, 2):
            return normalised(powers**self.exponent)
        # Raising to a power is slow, and two options need it only once.
        with np.errstate(all="ignore"):
            odds = np.where(powers[0] == powers[1], 1, powers[1] / powers[0]) ** self.exponent
            return 1 / (1 + np.array([odds, 1 / odds]))


def normalised(weights: Array) -> Array:
    """Weights as chances. Where all are zero, the choice is even."""
    total = weights.sum(axis=0)
    if not total.all():
        weights = weights + (total == 0)
        total = weights.sum(axis=0)
    return weights / total
