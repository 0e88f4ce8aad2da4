"""The curves' fast paths, against the plain solver and plain finite differences."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manasci import duel
from manasci.puzzle import PUBLISHED

RULES = PUBLISHED.rules


def bent(seed, size=0.4):
    random = np.random.default_rng(seed)
    return replace(
        RULES,
        health=40,
        shared=0.3,
        power=duel.PowerCurve(50, random.uniform(0, 2, 2), size * random.normal(size=13) / 2),
        attack_choice=duel.ChoiceCurve(50, random.normal(), size * random.normal(size=7)),
        defense_choice=duel.ChoiceCurve(50, random.normal(), size * random.normal(size=7)),
        damage=duel.DamageCurve(50, random.uniform(0.3, 1.5), size * random.normal(size=6)),
    )


def test_straight_curves_are_the_built_in_rules(duels):
    choice = duel.ChoiceCurve(50, np.arcsinh(1), 0)
    straight = {"power": duel.PowerCurve(50, 1, 0), "damage": duel.DamageCurve(50, 1, 0)}
    rules = replace(RULES, **straight, attack_choice=choice, defense_choice=choice)
    expected = duel.win_probabilities(duels, RULES)
    assert duel.win_probabilities(duels, rules) == pytest.approx(expected, abs=1e-6)


def test_steps_follow_the_sum_the_gap_and_the_shortfall():
    def power(steps, first, second):
        return duel.PowerCurve(50, 1, 0, steps).combine(first, second, 0, PUBLISHED.book)

    from_60_to_72, gap_to_3 = np.eye(14)[[4, 7]]
    assert [power(-0.5 * from_60_to_72, 30, x) for x in (20, 30, 50)] == pytest.approx([50, 60, 55])
    assert [power(-0.5 * gap_to_3, 20, x) for x in (20, 23, 40)] == pytest.approx([65, 43, 60])
    by_rank = duel.ChoiceCurve(50, 0, 0, -np.log(3) * np.eye(6)[0])
    chances = by_rank.chances([[60, 20, 30], [50, 90, 30]])
    assert chances[0] == pytest.approx([0.75, 0.25, 0.5])


def test_jumps_follow_whole_strengths_and_their_sum():
    jumps = np.zeros(duel.PowerCurve.JUMPS)
    jumps[[0, 1, 2], [4, 10, 14]] = np.log([2, 3, 5])
    first, second = np.array([[40, 9, 30, 10.2, 30], [20, 20, 20, 30, 11]])
    powers = duel.PowerCurve(50, 1, 0, 0, jumps).combine(first, second, 0, PUBLISHED.book)
    assert powers == pytest.approx([2 * 60, 29, 5 * 50, 3 * 40.2, 41])


@settings(max_examples=10, deadline=None)
@given(st.integers(0, 10_000))
def test_the_fast_solver_agrees_with_the_plain_one(seed):
    rules, spells = bent(seed), PUBLISHED.book.loadouts(mixed_only=True)[seed % 180]
    today = PUBLISHED.today, PUBLISHED.book
    fast = duel.win_probabilities(duel.Duels.against(PUBLISHED.rival, [spells], *today), rules)
    plain = duel.plain_win_probability(spells, PUBLISHED.rival, *today, rules)
    assert fast[0] == pytest.approx(plain, abs=1e-8)


@given(st.integers(0, 10_000), st.integers(1, 60), st.integers(0, 60))
def test_a_damage_curves_moments_are_those_of_every_pair_of_rolls(seed, attack, defense):
    rule = bent(seed).damage
    own, theirs = np.meshgrid(np.arange(1, attack + 1), np.arange(defense > 0, defense + 1))
    dealt = rule.deal(own, theirs, own, theirs)
    low, up = np.floor(dealt), dealt % 1
    plain = np.minimum(dealt, 1), dealt, (1 - up) * low**2 + up * (low + 1) ** 2
    found = rule._moments(np.array([float(attack)]), np.array([float(defense)]))
    assert np.ravel(found) == pytest.approx([each.mean() for each in plain])


@pytest.mark.parametrize("order", ["coin", "a_first"])
@pytest.mark.parametrize("damage", [None, duel.Armour(0.3), duel.WholeRoll()], ids=str)
def test_the_adjoint_gives_what_whole_races_do(duels, order, damage):
    rules, step = bent(1), 1e-5
    rules = replace(rules, order=order, damage=damage or rules.damage)
    others = [
        (duels, replace(rules, health=rules.health + step)),
        (duels, replace(rules, opposed=rules.opposed + step)),
        (duels.with_mana(duels.mana + step * np.eye(6)[5]), rules),
    ]
    for role in ["power", "attack_choice", "defense_choice"] + ["damage"] * (not damage):
        rule = getattr(rules, role)
        others.append((duels, replace(rules, **{role: replace(rule, bends=rule.bends + step)})))
    chances, changes = duel.approximate_changes(duels, rules, others)
    assert chances == pytest.approx(duel.approximate_race(duels, rules).a_wins(order))
    for column, other in zip(changes.T, others, strict=True):
        plain = duel.approximate_race(*other).a_wins(order) - chances
        assert np.linalg.norm(column - plain) < 0.02 * np.linalg.norm(plain)
