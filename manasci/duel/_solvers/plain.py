"""The exact solver for one duel, written to be read. The fast solver is tested against it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._caching import caching
from manasci.duel._rules.damage_rule import DamageRule
from manasci.duel._rules.dice import MAX_ROLLS
from manasci.duel._rules.power import MAX_POWER
from manasci.duel._rules.rule import check_range
from manasci.duel._rules.rules import TIE_SHARE, Rules, warn_of_stalemates
from manasci.duel._rules.strengths import attack_power, defense_power
from manasci.duel._spells import Spell, Spellbook, of_kind
from manasci.duel._types import Loadout, Mana, require

_NEGLIGIBLE = 1e-13

Option = tuple[Spell | None, float, float]  # A spell, its power, and the chance of picking it.


def attack_options(
    spells: Sequence[Spell], mana: Mana, book: Spellbook, rules: Rules
) -> list[tuple[Spell, float, float]]:
    """Each attack among these spells, with its power and the chance that it is chosen."""
    attacks = of_kind(spells, "attack")
    powers = [attack_power(attack, mana, book, rules) for attack in attacks]
    chances = rules.attack_choice.chances(powers) if attacks else np.empty(0)
    return list(zip(attacks, powers, chances, strict=True))


def defense_options(
    spells: Sequence[Spell], attack: Spell, mana: Mana, book: Spellbook, rules: Rules
) -> list[Option]:
    """Each defense among these spells, with its power against one attack and its chance."""
    defenses = of_kind(spells, "defense")
    if not defenses:
        return [(None, 0, 1)]
    powers = [defense_power(defense, attack, mana, book, rules) for defense in defenses]
    return list(zip(defenses, powers, rules.defense_choice.chances(powers), strict=True))


@caching()
def damage_distribution(
    attacker: Loadout, defender: Loadout, mana: Mana, book: Spellbook, rules: Rules
) -> Array:
    """The distribution of one attack's damage, over every choice of spells and every roll.

    Args:
        attacker: The attacking mage's spells.
        defender: The defending mage's spells.
        mana: Every element's strength, by name.
        book: The spells.
        rules: The rules.

    Returns:
        The chance of 0, 1, 2, ... damage.
    """
    require("book", book, Spellbook)
    require("rules", rules, Rules)
    mana, defending = book.mana(mana), book.loadout(defender)
    parts = []
    for attack, power, picked in attack_options(book.loadout(attacker), mana, book, rules):
        for _, guard, answered in defense_options(defending, attack, mana, book, rules):
            parts.append(picked * answered * _one_blow(rules.damage, power, guard))
    return np.trim_zeros(_added(parts), "b") if parts else np.ones(1)


def mean_damage(rule: DamageRule, attack_power: float, defense_power: float) -> float:
    """The exact mean damage of one blow, misses included.

    Args:
        rule: The damage rule.
        attack_power: The attack's power.
        defense_power: The defense's power, or 0 for no defense.

    Returns:
        The mean.

    >>> from manasci.duel import Difference
    >>> round(mean_damage(Difference(), 6, 0), 9)
    3.5
    """
    require("rule", rule, DamageRule)
    check_range("attack_power", attack_power, 0, MAX_POWER)
    check_range("defense_power", defense_power, 0, MAX_POWER)
    chances = _one_blow(rule, attack_power, defense_power)
    return float(chances @ np.arange(len(chances)))


def plain_win_probability(
    a: Loadout, b: Loadout, mana: Mana, book: Spellbook, rules: Rules
) -> float:
    """The exact chance that mage A wins one duel, by direct convolution.

    Args:
        a: Mage A's spells.
        b: Mage B's spells.
        mana: Every element's strength, by name.
        book: The spells.
        rules: The rules.

    Returns:
        The chance. If neither mage can hurt the other it is 0, with a `StalemateWarning`.
    """
    a_damage = damage_distribution(a, b, mana, book, rules)
    b_damage = damage_distribution(b, a, mana, book, rules)
    if len(a_damage) == 1:
        warn_of_stalemates(len(b_damage) == 1)
        return 0.0
    tie_share, (a_health, b_health) = TIE_SHARE[rules.order], rules.healths
    b_standing, a_standing = _survival(a_damage, b_health), _survival(b_damage, a_health)
    wins, a_before, b_before = 0.0, 1.0, 1.0
    while a_before * b_before > _NEGLIGIBLE:
        a_after, b_after = next(a_standing), next(b_standing)
        wins += (b_before - b_after) * (tie_share * a_before + (1 - tie_share) * a_after)
        a_before, b_before = a_after, b_after
    return wins


def _one_blow(rule: DamageRule, attack: float, defense: float) -> Array:
    """The distribution of damage at two powers."""
    return _added(
        [
            attack_share * defense_share * _over_all_rolls(rule, attack_die, defense_die)
            for attack_die, attack_share in _neighbours(attack)
            for defense_die, defense_share in _neighbours(defense * rule._defense_scale)
        ]
    )


def _over_all_rolls(rule: DamageRule, attack: int, defense: int) -> Array:
    """The distribution of damage at two whole powers."""
    attack_chances, defense_chances = rule._dice.chances(attack), rule._dice.chances(defense)
    rolls = np.flatnonzero(attack_chances)[:, None], np.flatnonzero(defense_chances)
    if rolls[0].size * rolls[1].size > MAX_ROLLS:
        raise InputError(f"Powers of {attack:,} and {defense:,} have too many rolls to list.")
    rolled = attack_chances[rolls[0]] * defense_chances[rolls[1]]
    parts = []
    for damage, chance in rule._branches(*rolls, np.array(attack), np.array(defense)):
        damage, mass = np.broadcast_to(damage, rolled.shape).ravel(), (rolled * chance).ravel()
        floors = damage.astype(np.int64)
        up = damage - floors  # A fraction is the chance of rounding up.
        parts += [np.bincount(floors, mass * (1 - up)), np.bincount(floors + 1, mass * up)]
    total = _added(parts)
    return total / total.sum()  # Rounding would otherwise build up over a long duel.


def _added(parts: list[Array]) -> Array:
    total = np.zeros(max(map(len, parts)))
    for part in parts:
        total[: len(part)] += part
    return total


def _survival(damage: Array, health: float) -> Iterator[float]:
    """The chance that the target still stands after 1, 2, 3, ... attacks."""
    survives = np.minimum(health - np.arange(math.ceil(health)), 1)
    taken = np.eye(1, len(survives))[0]
    while True:
        taken = np.convolve(taken, damage)[: len(survives)]
        yield float(taken @ survives)


def _neighbours(power: float) -> list[tuple[int, float]]:
    """The whole powers that a power may round to, each with its chance."""
    low = math.floor(power)
    return [(low, 1)] if power == low else [(low, low + 1 - power), (low + 1, power - low)]
