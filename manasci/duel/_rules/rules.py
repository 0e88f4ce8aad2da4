"""The rules of a duel. The parameters have no defaults, since a player must find them."""

import warnings
from dataclasses import dataclass, field
from typing import Literal

from manasci._errors import InputError
from manasci.duel._rules.choice import ChoiceRule
from manasci.duel._rules.damage_rule import MAX_HEALTH, DamageRule
from manasci.duel._rules.power import PowerRule, Sum
from manasci.duel._rules.rule import check_range

Order = Literal["coin", "a_first", "b_first", "simultaneous"]

# Turn order matters only when both mages would fall in the same round. This is A's share of those.
TIE_SHARE: dict[Order, float] = {"coin": 0.5, "a_first": 1.0, "b_first": 0.0, "simultaneous": 0.5}
MAX_MULTIPLIER = 10


class StalemateWarning(UserWarning):
    """Neither mage can hurt the other, so nobody wins."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Everything that decides a duel, apart from the spells and the day's mana.

    Args:
        health: Each mage's health at the start, from 1 to 2,000. A fraction is a mix of its two
            whole neighbours, drawn for each mage.
        shared: What a defense's element is multiplied by if the attack shares it, from 0 to 10.
        opposed: What it is multiplied by if it opposes one of the attack's, from 0 to 10.
        damage: What a blow deals, given the dice.
        attack_choice: How the attacker picks an attack.
        defense_choice: How the defender picks a defense against it.
        order: Who strikes first: "coin", "a_first", "b_first" or "simultaneous".
        power: How two strengths make a spell's power.
        health_b: Mage B's health, if it differs from A's.
    """

    health: float
    shared: float
    opposed: float
    damage: DamageRule
    attack_choice: ChoiceRule
    defense_choice: ChoiceRule
    order: Order
    power: PowerRule = field(default=Sum())
    health_b: float | None = None

    def __post_init__(self) -> None:
        check_range("health", self.health, 1, MAX_HEALTH)
        if self.health_b is not None:
            check_range("health_b", self.health_b, 1, MAX_HEALTH)
        check_range("shared", self.shared, 0, MAX_MULTIPLIER)
        check_range("opposed", self.opposed, 0, MAX_MULTIPLIER)
        if not isinstance(self.power, PowerRule):
            raise InputError("power must be a power rule. Wrap a function in CustomPower.")
        if not isinstance(self.damage, DamageRule):
            raise InputError("damage must be a damage rule. Wrap a function in CustomDamage.")
        if not all(isinstance(c, ChoiceRule) for c in (self.attack_choice, self.defense_choice)):
            raise InputError("Each choice must be a choice rule. Wrap a function in CustomChoice.")
        tie_share(self.order)

    @property
    def is_custom(self) -> bool:
        """Whether any part is a user's function, whose answers may change between calls."""
        parts = self.power, self.damage, self.attack_choice, self.defense_choice
        return any(part._is_custom for part in parts)

    @property
    def healths(self) -> tuple[float, float]:
        """Mage A's health and mage B's."""
        return self.health, self.health if self.health_b is None else self.health_b


def tie_share(order: Order) -> float:
    if not isinstance(order, str) or order not in TIE_SHARE:
        raise InputError(f"order must be one of {', '.join(TIE_SHARE)}, not {order!r:.60}.")
    return TIE_SHARE[order]


def warn_of_stalemates(count: int) -> None:
    if count:
        where = "" if count == 1 else f" in {count:,} of these duels"
        message = f"Nobody wins{where}: neither mage can hurt the other."
        warnings.warn(message, StalemateWarning, stacklevel=3)
