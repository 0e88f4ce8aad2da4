"""Dice of a user's own, and the distributions that a user's function may return."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from manasci._numbers import Array
from manasci.duel._custom.function import UserFunction
from manasci.duel._custom.signature import Signature
from manasci.duel._rules.dice import Dice
from manasci.duel._rules.power import MAX_POWER


@dataclass(frozen=True, kw_only=True)
class CustomDice(Dice):
    """A function from a whole power to `{roll: chance}`. A power of 0 still rolls 0."""

    user: UserFunction

    def __post_init__(self) -> None:
        if Signature(self.user).parameters:
            raise self.user.error("cannot declare a Parameter. Declare it in the damage rule.")

    def __str__(self) -> str:
        return self.user.name

    def chances(self, power: int) -> Array:
        known = self.user.remembered("chances", dict)
        if power not in known:
            known[power] = self._ask(power) if power else np.ones(1)
        return known[power]

    def roll(self, powers: Array, random: np.random.RandomState) -> Array:
        draws = np.asarray(random.random_sample(np.shape(powers)))
        rolls = np.zeros(np.shape(powers), dtype=np.int64)
        for power in np.unique(powers).tolist():
            ladder, here = self.chances(power).cumsum()[:-1], powers == power
            rolls[here] = np.searchsorted(ladder, draws[here], side="right")
        return rolls

    def _ask(self, power: int) -> Array:
        call = Signature(self.user).bind({})
        answer = self.user.answers(lambda p: listed_outcomes(call(p)), {"power": np.array([power])})
        rolls, chances = answer[0::2, 0], answer[1::2, 0]
        whole = (rolls >= 0) & (rolls <= MAX_POWER) & (rolls == np.floor(rolls))
        if not (whole.all() and (chances >= 0).all() and abs(chances.sum() - 1) < 1e-6):
            raise self.user.error(
                f"must return {{roll: chance}}, with whole rolls from 0 to {MAX_POWER:,} and "
                f"chances that add up to 1. For a power of {power} it did not."
            )
        return np.bincount(rolls.astype(np.intp), chances / chances.sum())


def listed_outcomes(answer: Any) -> list[Any]:
    """Flatten a function's answer to the list [value, chance, value, chance, ...].

    A single value has a chance of 1. An answer in any other form gives the value NaN.
    """
    if isinstance(answer, int | float) or not isinstance(answer, Mapping | list | tuple):
        return [answer, 1]
    numbers: list[Any] = []
    for pair in answer.items() if isinstance(answer, Mapping) else answer:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            return [np.nan, 1]
        numbers.extend(pair)
    return numbers or [np.nan, 1]
