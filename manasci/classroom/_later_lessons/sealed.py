"""The later lessons' worlds, each with one rule that is not on the lab's list. Spoilers."""

from dataclasses import replace

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.classroom._later_lessons.hall import Hall
from manasci.duel import BasePower, CustomChoice, CustomDamage, CustomPower
from manasci.puzzle import PUBLISHED, World


def sealed_world(number: int) -> World:
    """A world of lesson 9, 11 or 12: the published one, with one rule changed in secret.

    Args:
        number: From 1 to 6.

    Returns:
        The world, for `generate(variant=...)` and `score`. Its `rules` give the secret away.

    >>> sealed_world(1).book == PUBLISHED.book
    True
    """
    changes = {
        1: {"power": CustomPower(_earth_counts_more)},
        2: {"damage": CustomDamage(_average_of_two_dice, dice=2)},
        3: {"power": CustomPower(_attacks_need_balance)},
        4: {"attack_choice": CustomChoice(_mages_like_middling)},
        5: {"power": CustomPower(_the_stronger_overflows)},
        6: {"power": BasePower({"Hammer of the Heavens": 25})},
    }
    if number not in tuple(changes):
        raise InputError(f"The sealed worlds are numbered from 1 to 6, not {number!r:.60}.")
    return replace(PUBLISHED, rules=replace(PUBLISHED.rules, **changes[number]))  # type: ignore[arg-type]


def sealed_hall(number: int) -> Hall:
    """A hall of lesson 13, in which some spells win more often than their mana explains.

    Args:
        number: From 1 to 3.

    Returns:
        The hall. Its `favoured` and `enchanted` give the secret away.
    """
    halls = {
        1: Hall(favoured=["Crystalline Citadel"]),
        2: Hall(enchanted=["Crystalline Citadel"]),
        3: Hall(favoured=["Lava Levee", "Rainbow Rays"], enchanted=["Solar Shield"]),
    }
    if number not in tuple(halls):
        raise InputError(f"The sealed halls are numbered from 1 to 3, not {number!r:.60}.")
    return halls[number]


def _earth_counts_more(first: float, second: float, spell: int) -> float:
    worth = [2.5 if name == "earth" else 1 for name in PUBLISHED.book.spells[spell].elements]
    return worth[0] * first + worth[1] * second


def _average_of_two_dice(attack_roll: float, defense_roll: float) -> float:
    """The damage of a blow, given each side's sum of two dice."""
    return (attack_roll - defense_roll) / 2


def _attacks_need_balance(first: float, second: float, is_attack: bool) -> float:
    if is_attack:
        return first + second - 0.8 * abs(first - second)
    return first + second


def _mages_like_middling(powers: Array) -> Array:
    return 1 / (1 + ((powers - 45) / 12) ** 2)


def _the_stronger_overflows(first: float, second: float) -> float:
    return 2 * np.minimum(np.maximum(first, second), 25) + np.minimum(first, second) / 2
