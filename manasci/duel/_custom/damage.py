"""A damage rule made from a user's own function."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._custom.dice import CustomDice, listed_outcomes
from manasci.duel._custom.function import UserFunction
from manasci.duel._custom.rules import CustomRule
from manasci.duel._rules.damage_rule import MAX_HEALTH, Branches
from manasci.duel._rules.dice import Dice
from manasci.duel._rules.tables import BLOW, DamageTables, TabulatedDamage

_MOST_DICE = 10


@dataclass(frozen=True, eq=False, repr=False)
class CustomDamage(CustomRule, TabulatedDamage):
    """A damage rule of your own.

    Args:
        function: Gives one blow's damage, from any of `attack_roll`, `defense_roll`,
            `attack_power` and `defense_power`, taken by name. The pair `attack` and `defense` is
            short for the two rolls. It returns a number, or a distribution: `{damage: chance}` or
            a list of `(damage, chance)` pairs. Negative damage is a miss, and a fraction rounds at
            random. It must not draw random numbers itself. An argument whose default is a
            `Parameter` is fitted.
        dice: How many dice are summed for each roll, or a function from a whole power to
            `{roll: chance}`.

    >>> from manasci.inference import Parameter
    >>> def lucky(attack_roll, defense_roll, chance=Parameter(0.1, low=0, high=1)):
    ...     margin = attack_roll - defense_roll
    ...     return {margin: 1 - chance, 2 * margin: chance}
    >>> float(CustomDamage(lucky).with_values(chance=0.5).deal(15, 5, 20, 20))
    15.0
    """

    function: Callable[..., Any]
    dice: int | Callable[[int], Any] = 1
    _role = "damage"

    def _check(self) -> None:
        if callable(self.dice):
            self.__dict__["_rolled"] = CustomDice(user=UserFunction(self.dice, "dice"))
        elif isinstance(self.dice, Integral) and 1 <= self.dice <= _MOST_DICE:
            self.__dict__["_rolled"] = Dice(int(self.dice))
        else:
            raise InputError(
                f"dice must be a whole number from 1 to {_MOST_DICE} or a function, "
                f"not {self.dice!r:.60}."
            )

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_rolled": self._dice}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        dice = self._dice
        self.__dict__["dice"] = dice.user.function if isinstance(dice, CustomDice) else dice.count

    @property
    def name(self) -> str:
        """The function's name, and the dice if they are not the usual one."""
        return self._user.name if self.dice == 1 else f"{self._user.name} with {self._dice}"

    def deal(
        self, attack_roll: Array, defense_roll: Array, attack_power: Array, defense_power: Array
    ) -> Array:
        """What the function gives, or the mean of its distribution. See `DamageRule.deal`."""
        blow = attack_roll, defense_roll, attack_power, defense_power
        mean = sum(damage * chance for damage, chance in self._branches(*blow))
        return np.broadcast_to(mean, np.broadcast(*blow).shape)

    def _branches(self, *blow: Array) -> Branches:
        answers = self._answers(listed_outcomes, dict(zip(BLOW, blow, strict=True)))
        if not answers.size:
            return [(answers[0], 1)]
        if np.isnan(answers).any():
            raise self._user.error("must return a number for every roll, or {damage: chance}.")
        damage, chance = answers[0::2].clip(0, MAX_HEALTH), answers[1::2]
        if len(chance) == 1 and (chance == 1).all():
            return [(damage[0], 1)]
        # In {margin: 0.9, 2 * margin: 0.1}, a margin of 0 leaves one key. It is surely a miss.
        total, missed = chance.sum(axis=0), ~damage.any(axis=0)
        wrong = (chance < 0).any(axis=0) | ((np.abs(total - 1) > 1e-6) & ~missed)
        if wrong.any():
            pairs = answers[:, wrong][:, 0].reshape(-1, 2)
            shown = ", ".join(f"{d:g}: {c:g}" for d, c in pairs if c)
            raise self._user.error(
                f"must return chances of 0 or more that add up to 1, and it returned {{{shown}}}. "
                "A dict drops one of two equal damages; a list of (damage, chance) keeps both."
            )
        chance[0] += total == 0
        return list(zip(damage, chance / chance.sum(axis=0), strict=True))

    @property
    def _dice(self) -> Dice:
        return self.__dict__["_rolled"]

    @property
    def _tables(self) -> DamageTables:
        uses = self._signature.facts.values()
        return self._user.remembered(self._frozen_values, lambda: DamageTables(self, uses))
