"""The two solvers and the simulator check each other."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manasci import InputError
from manasci.duel import (
    DAMAGE_RULES_BY_NAME,
    Armour,
    BasePower,
    Best,
    Capped,
    Critical,
    CustomChoice,
    CustomDamage,
    CustomPower,
    Difference,
    Duels,
    Fixed,
    Larger,
    Product,
    StalemateWarning,
    Sum,
    TwoDice,
    Uniform,
    Weighted,
    WholeRoll,
    damage_distribution,
    plain_win_probability,
    race,
    replay,
    simulate,
    win_probabilities,
)
from manasci.puzzle import PUBLISHED, read_truth, truth_text

BOOK, RULES, TODAY = PUBLISHED.book, PUBLISHED.rules, PUBLISHED.today
pytestmark = pytest.mark.filterwarnings("ignore::manasci.duel.StalemateWarning")


def half_margin(attack_roll, defense_roll):
    return max(attack_roll - defense_roll, 0) / 2


def square_root(powers):
    return np.sqrt(powers)


def glancing(attack_roll, defense_roll):
    margin = attack_roll - defense_roll
    return [(margin, 0.7), (margin / 3, 0.2), (0, 0.1)]


def loaded(power):
    return [(power, 0.3), (power // 2, 0.5), (0, 0.2)]


DAMAGE = [
    Difference(),
    WholeRoll(),
    Fixed(7),
    Armour(0.4),
    CustomDamage(half_margin),
    Critical(0.2, 2.5),
    Capped(12.5),
    TwoDice(),
    CustomDamage(glancing, dice=loaded),
    CustomDamage(
        lambda attack_roll, defense_roll, defense_power: (
            attack_roll - defense_power % 7 - defense_roll
        )
    ),
]
POWER = [
    Sum(),
    Larger(),
    Product(0.05),
    BasePower({"Fireball": 9.5, "Solar": -30, "Lava": 20}),
    CustomPower(lambda first, second, is_attack: first + second / (1 if is_attack else 2)),
]
CHOICE = [Uniform(), Best(), Weighted(1), Weighted(2.5), CustomChoice(square_root)]
ORDERS = ["coin", "a_first", "b_first", "simultaneous"]

loadouts = st.lists(st.sampled_from(BOOK.names), min_size=1, max_size=3, unique=True)
mixed = st.sampled_from(BOOK.loadouts(mixed_only=True))
manas = st.fixed_dictionaries({e: st.integers(0, 160).map(lambda n: n / 2) for e in BOOK.elements})
any_rules = st.builds(
    lambda **changes: replace(RULES, **changes),
    health=st.sampled_from([1, 2.5, 30, 100, 133.3, 250]),
    health_b=st.sampled_from([None, None, 1, 17.5, 140]),
    power=st.sampled_from(POWER),
    shared=st.sampled_from([0, 0.3, 1]),
    opposed=st.sampled_from([1, 1.75, 3]),
    damage=st.sampled_from(DAMAGE),
    attack_choice=st.sampled_from(CHOICE),
    defense_choice=st.sampled_from(CHOICE),
    order=st.sampled_from(ORDERS),
)


def one(a, b, mana):
    return Duels.against(b, [a], mana, BOOK)


def fast(a, b, mana, rules):
    return win_probabilities(one(a, b, mana), rules)[0]


@pytest.mark.parametrize("kind", DAMAGE_RULES_BY_NAME.values())
def test_each_ready_made_damage_rule_has_an_example_that_survives_a_truth_file(kind, tmp_path):
    examples = [rule for rule in DAMAGE if type(rule) is kind]
    assert examples, f"Add an example of {kind.__name__} to DAMAGE."
    world = replace(PUBLISHED, rules=replace(RULES, damage=examples[0]))
    path = tmp_path / "truth.json"
    path.write_text(truth_text(world, seed=1, duels=1, variant=None), encoding="utf-8")
    assert read_truth(path) == world


@settings(max_examples=80)
@given(loadouts | mixed, loadouts | mixed, manas, any_rules)
def test_fast_solver_matches_plain(a, b, mana, rules):
    plain = plain_win_probability(a, b, mana, BOOK, rules)
    assert fast(a, b, mana, rules) == pytest.approx(plain, abs=1e-9)


@pytest.mark.parametrize("damage", DAMAGE, ids=lambda rule: rule.name)
def test_fast_solver_matches_plain_across_a_threaded_batch(log, damage, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    rules = replace(RULES, damage=damage)
    batch = win_probabilities(Duels.from_frame(log, BOOK), rules)
    for place, row in log[::300].iterrows():
        a, b = row.filter(like="a_spell"), row.filter(like="b_spell")
        plain = plain_win_probability(a, b, row[list(BOOK.elements)], BOOK, rules)
        assert batch[place] == pytest.approx(plain, abs=1e-9)


@pytest.mark.parametrize("health", [30, 100, 250])
@pytest.mark.parametrize("order", ["coin", "a_first"])
@pytest.mark.parametrize("weak", [1, 2, 4, 9, 16])
def test_very_slow_duels(weak, order, health):
    """Tiny attacks against huge defenses: up to tens of thousands of rounds."""
    mana = {"fire": weak, "air": 2, "water": 45, "dark": 40, "earth": 1, "light": 1}
    a, b = ["Fireball", "Abyssal"], ["Fireball", "Vambrace", "Abyssal"]
    rules = replace(RULES, health=health, order=order)
    plain = plain_win_probability(a, b, mana, BOOK, rules)
    assert 0.5 < plain < 1
    assert fast(a, b, mana, rules) == pytest.approx(plain, abs=1e-9)


@pytest.mark.parametrize(("health", "health_b"), [(1, 60), (60, 3.5)])
def test_slow_duels_at_unequal_health(health, health_b):
    mana = {"fire": 3, "air": 2, "water": 45, "dark": 40, "earth": 1, "light": 1}
    a, b = ["Fireball", "Abyssal"], ["Fireball", "Vambrace", "Abyssal"]
    rules = replace(RULES, health=health, health_b=health_b)
    plain = plain_win_probability(a, b, mana, BOOK, rules)
    assert (plain > 0.5) == (health > health_b)
    assert fast(a, b, mana, rules) == pytest.approx(plain, abs=1e-9)


@pytest.mark.parametrize(
    ("rule", "chances"),
    [
        (Difference(), [1 / 3, 1 / 3, 1 / 3]),
        (Capped(1.5), [1 / 3, 1 / 2, 1 / 6]),
        (Critical(0.25, 2), [1 / 3, 1 / 4, 1 / 3, 0, 1 / 12]),
        (TwoDice(), [1 / 9, 2 / 9, 3 / 9, 2 / 9, 1 / 9]),
    ],
)
def test_a_d3_against_a_d1_worked_by_hand(rule, chances):
    mana = {"fire": 1, "air": 2, "water": 0, "dark": 0, "earth": 0, "light": 1}
    found = damage_distribution(["Fireball"], ["Solar"], mana, BOOK, replace(RULES, damage=rule))
    assert found == pytest.approx(chances)


@pytest.mark.parametrize("weak", [["Fireball", "Abyssal"], ["Hammer", "Abyssal", "Solar"]])
def test_duels_of_hundreds_of_hits(weak):
    mana = {"fire": 14, "air": 9, "water": 12, "dark": 10, "earth": 1, "light": 13}
    rules, rival = replace(RULES, health=300, damage=Fixed(1)), ["Fireball", "Abyssal"]
    plain = plain_win_probability(weak, rival, mana, BOOK, rules)
    assert fast(weak, rival, mana, rules) == pytest.approx(plain, abs=1e-9)


def test_lopsided_duel():
    mana = {"fire": 2, "air": 1, "water": 70, "dark": 3, "earth": 70, "light": 4}
    strong, weak = ["Mud", "Abyssal"], ["Fireball", "Solar"]
    assert fast(strong, weak, mana, RULES) == pytest.approx(1, abs=1e-9)
    assert fast(weak, strong, mana, RULES) == pytest.approx(0, abs=1e-9)


def test_a_duel_worked_by_hand():
    """With 1 health, a d2 against a d1 hits half the time; striking first wins 2 in 3."""
    mana = {"fire": 1, "air": 1, "water": 0, "dark": 0, "earth": 0, "light": 1}
    spells = ["Fireball", "Solar"]
    rules = replace(RULES, health=1, order="a_first")
    assert plain_win_probability(spells, spells, mana, BOOK, rules) == pytest.approx(2 / 3)
    assert fast(spells, spells, mana, rules) == pytest.approx(2 / 3)


@given(mixed, mixed, manas, any_rules)
def test_swapping_sides_gives_the_complement(a, b, mana, rules):
    swapped = {"a_first": "b_first", "b_first": "a_first"}.get(rules.order, rules.order)
    mirror = replace(rules, order=swapped, health=rules.healths[1], health_b=rules.health)
    both = fast(a, b, mana, rules) + fast(b, a, mana, mirror)
    nobody = race(one(a, b, mana), rules, 1e-6).stalemate[0]
    assert both == pytest.approx(0 if nobody else 1, abs=2e-9)


def test_a_looser_tolerance_is_kept(log):
    duels = Duels.from_frame(log, BOOK)
    loose = race(duels, RULES, 1e-6).a_wins("coin")
    assert 0 < np.abs(loose - win_probabilities(duels, RULES)).max() < 5e-6


@pytest.mark.parametrize("case", range(len(DAMAGE)))
def test_simulator_matches_solver(case):
    rules = replace(
        RULES,
        health=40.5,
        health_b=[None, 25.5, 55][case % 3],
        power=POWER[case % 5],
        shared=0.25,
        damage=DAMAGE[case],
        attack_choice=CHOICE[case % 5],
        defense_choice=CHOICE[case % 5 - 1],
        order=ORDERS[case % 4],
    )
    field = BOOK.loadouts()[::22]
    duels, times = Duels.against(PUBLISHED.rival, field, TODAY, BOOK), 2000
    exact = win_probabilities(duels, rules)
    seen = (simulate(duels.repeat(times), rules, seed=case) == "A").reshape(-1, times).mean(axis=1)
    assert np.all(np.abs(seen - exact) <= 4 * np.sqrt(exact * (1 - exact) / times) + 1e-3)


@pytest.mark.parametrize(
    "changes", [{}, {"health_b": 60, "power": Larger(), "damage": Critical(0.3, 4)}]
)
def test_replays_win_as_often_as_the_solver_says(changes):
    spells = ["Fireball", "Vambrace", "Wailing"]
    rules = replace(RULES, health=20, order="b_first", **changes)
    wins = [
        replay(spells, PUBLISHED.rival, TODAY, BOOK, rules, seed=seed).winner == "A"
        for seed in range(300)
    ]
    assert np.mean(wins) == pytest.approx(fast(spells, PUBLISHED.rival, TODAY, rules), abs=0.07)


def test_a_replay_adds_up():
    duel = replay(["Fireball", "Vambrace"], PUBLISHED.rival, TODAY, BOOK, RULES, seed=1)
    dealt = {"A": 0, "B": 0}
    for blow, following in zip(duel.blows, [*duel.blows[1:], None], strict=True):
        assert blow.damage == max(blow.attack_roll - blow.defense_roll, 0)
        dealt[blow.attacker] += blow.damage
        assert blow.health_left == max(100 - dealt[blow.attacker], 0)
        assert following.attacker != blow.attacker if following else blow.health_left == 0
    assert str(duel).endswith(f"{duel.blows[-1].attacker} wins.")


@pytest.mark.parametrize(
    ("a", "b", "mana"),
    [
        (["Solar"], ["Lava", "Abyssal"], TODAY),
        (["Fireball", "Abyssal"], ["Fireball", "Abyssal"], TODAY | {"fire": 1, "air": 0}),
    ],
    ids=["no attacks", "attacks that cannot get through"],
)
def test_nobody_wins_and_nothing_loops(a, b, mana):
    with pytest.warns(StalemateWarning):
        assert fast(a, b, mana, RULES) == 0
    with pytest.warns(StalemateWarning):
        assert plain_win_probability(a, b, mana, BOOK, RULES) == 0
    assert list(simulate(one(a, b, mana), RULES, seed=0)) == ["nobody"]
    assert replay(a, b, mana, BOOK, RULES, seed=0).winner == "nobody"


def test_an_unarmed_mage_always_loses():
    assert fast(["Solar"], ["Fireball"], TODAY, RULES) == 0
    assert fast(["Fireball"], ["Solar"], TODAY, RULES) == 1
    assert set(simulate(one(["Solar"], ["Mud"], TODAY).repeat(50), RULES, seed=0)) == {"B"}


def test_the_simulator_gives_up_on_an_endless_duel(monkeypatch):
    monkeypatch.setattr("manasci.duel._solvers.simulator.MAX_ROUNDS", 1)
    with pytest.raises(InputError, match="exact solver"):
        simulate(one(["Mud"], ["Mud"], TODAY), RULES, seed=0)


def test_no_duels(log):
    assert win_probabilities(Duels.from_frame(log[:0], BOOK), RULES).shape == (0,)
