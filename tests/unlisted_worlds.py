"""Worlds with one rule that the lab does not list.

A model wrote the families without sight of the solver. Each takes a random generator and the
power of a typical spell, and gives the role that it changes and the function.
"""

from dataclasses import replace

import numpy as np

from manasci.duel import CustomChoice, CustomDamage, CustomPower, race
from manasci.puzzle import variant
from manasci.puzzle._variants import _with_new_duel, every_loadout, is_dull


def by_margin(damage):
    def blow(attack_roll, defense_roll):
        return (attack_roll > defense_roll) * damage(np.maximum(attack_roll - defense_roll, 1))

    return blow


def elements_multiply(rng, unit):
    base = rng.uniform(0.05, 0.25) * unit
    scale = rng.uniform(3.2, 4.2) / unit

    def power(first, second):
        return np.minimum(base + scale * (first * second), 20.0 * unit)

    return "power", power


def weaker_element_sets_the_limit(rng, unit):
    """The stronger element counts only up to a multiple of the weaker one."""
    ratio = rng.uniform(1.0, 1.6)

    def power(first, second):
        low, high = np.minimum(first, second), np.maximum(first, second)
        return np.minimum(1.2 * (low + np.minimum(high, ratio * low)), 20.0 * unit)

    return "power", power


def resonance_when_strengths_are_close(rng, unit):
    window = np.round(rng.uniform(0.08, 0.2) * unit)
    bonus = rng.uniform(1.5, 2.0)

    def power(first, second):
        factor = np.where(np.abs(first - second) <= window, bonus, 1.0)
        return np.minimum(0.85 * factor * (first + second), 20.0 * unit)

    return "power", power


def overload_backfires(rng, unit):
    """Past a safe total, each extra point of strength takes power away, down to a floor."""
    safe = rng.uniform(1.1, 1.5) * unit
    backlash = rng.uniform(0.6, 1.5)
    floor = rng.uniform(0.2, 0.4) * unit

    def power(first, second):
        total = first + second
        return np.where(total <= safe, total, np.maximum(floor, safe - backlash * (total - safe)))

    return "power", power


def opposed_elements_cancel(rng, unit):
    base = rng.uniform(0.3, 0.5) * unit
    gain = rng.uniform(1.4, 2.0)

    def power(first, second):
        return np.minimum(base + gain * np.abs(first - second), 20.0 * unit)

    return "power", power


def fixed_odds_by_rank(rng, unit):
    """Each place in the order of power has set odds; tied spells share their places' odds."""
    falloff = rng.uniform(0.3, 0.6)

    def choice(powers):
        powers = np.asarray(powers, dtype=float)
        ordered = np.sort(powers)[::-1]
        odds = falloff ** np.arange(len(powers))
        return np.array([odds[ordered == value].mean() for value in powers])

    return "choice", choice


def only_spells_within_mana_budget(rng, unit):
    """Choose by power among affordable spells; if there are none, cast the cheapest."""
    budget = rng.uniform(1.0, 1.4) * unit

    def choice(powers):
        powers = np.asarray(powers, dtype=float)
        weights = np.where(powers <= budget, powers, 0.0)
        return weights if weights.any() else (powers == powers.min()).astype(float)

    return "choice", choice


def coin_flip_among_good_enough(rng, unit):
    share = rng.uniform(0.6, 0.8)

    def choice(powers):
        powers = np.asarray(powers, dtype=float)
        return (powers >= share * powers.max()).astype(float)

    return "choice", choice


def first_listed_spell_is_a_favorite(rng, unit):
    loyalty = rng.uniform(2.5, 5.0)

    def choice(powers):
        weights = np.array(powers, dtype=float)
        if not weights.any():
            weights[:] = 1.0
        weights[0] *= loyalty
        return weights

    return "choice", choice


def critical_hit_on_wide_margin(rng, unit):
    threshold = np.round(rng.uniform(0.5, 0.8) * unit)
    multiplier = rng.uniform(2.0, 3.0)

    def damage(margin):
        return np.round(0.85 * margin * np.where(margin >= threshold, multiplier, 1.0))

    return "damage", damage


def armor_absorbs_small_hits(rng, unit):
    armor = np.round(rng.uniform(0.12, 0.25) * unit)
    gain = rng.uniform(0.38, 0.5) * unit / (0.4 * unit - armor)

    def damage(margin):
        return np.round(gain * np.maximum(margin - armor, 0))

    return "damage", damage


def diminishing_returns_on_margin(rng, unit):
    half = rng.uniform(0.15, 0.4) * unit
    ceiling = rng.uniform(0.38, 0.52) * unit * (1 + half / (0.4 * unit))

    def damage(margin):
        return np.round(ceiling * margin / (margin + half))

    return "damage", damage


def graze_wound_or_maim_table(rng, unit):
    edges = np.round(unit * np.array([rng.uniform(0.15, 0.3), rng.uniform(0.6, 0.9)]))
    amounts = unit * rng.uniform([0.05, 0.35, 0.9], [0.15, 0.55, 1.3])

    def damage(margin):
        return np.round(amounts[np.searchsorted(edges, margin, side="right")])

    return "damage", damage


FAMILIES = [
    elements_multiply,
    weaker_element_sets_the_limit,
    resonance_when_strengths_are_close,
    overload_backfires,
    opposed_elements_cancel,
    fixed_odds_by_rank,
    only_spells_within_mana_budget,
    coin_flip_among_good_enough,
    first_listed_spell_is_a_favorite,
    critical_hit_on_wide_margin,
    armor_absorbs_small_hits,
    diminishing_returns_on_margin,
    graze_wound_or_maim_table,
]

# How the right formula's words end, for the families that are in the grammar.
WORDS = {
    elements_multiply: "four times the elements' product over N, plus N.",
    opposed_elements_cancel: "the gap between the two elements, plus N.",
    critical_hit_on_wide_margin: "the margin, times N from N upwards.",
    armor_absorbs_small_hits: "the margin, minus N.",
}


def unlisted_world(number):
    """A variant under one family's rule, with a new duel for today that is not dull under it."""
    world, rng = variant(number), np.random.RandomState(number)
    family = FAMILIES[number % len(FAMILIES)]
    role, function = family(rng, world.total / 3)
    function = by_margin(function) if role == "damage" else function
    rule = {"power": CustomPower, "choice": CustomChoice, "damage": CustomDamage}[role](function)
    roles = ["attack_choice", "defense_choice"] if role == "choice" else [role]
    world = replace(world, rules=replace(world.rules, **dict.fromkeys(roles, rule)))
    for _ in range(200):
        if not is_dull(world, race(every_loadout(world), world.rules, 1e-6).a_wins("coin")):
            break
        world = _with_new_duel(world, rng)
    return world, family.__name__, roles, WORDS.get(family)
