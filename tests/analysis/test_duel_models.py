from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from scipy.special import expit

from manasci import InputError, puzzle
from manasci.analysis import (
    fit_black_box,
    fit_features,
    mechanism_model,
    spell_features,
)
from manasci.blackbox import Boosted, Logistic
from manasci.records import A_SLOTS, B_SLOTS, Scenario

WORLD = puzzle.PUBLISHED
BOOK = WORLD.book


@pytest.fixture(scope="module")
def log():
    return puzzle.generate(duels=600, seed=3)


def plain_features(row, own_slots, other_slots):
    def spells(slots, kind):
        return [s.elements for s in (BOOK.find(row[slot]) for slot in slots) if s.kind == kind]

    def power(attack):
        return sum(row[e] for e in attack) / 10

    def nets(attack, slots):
        return [
            sum(row[e] * (1 - (e in attack) + (BOOK.opposite(e) in attack)) for e in defense) / 10
            for defense in spells(slots, "defense")
        ]

    attacks, faced = spells(own_slots, "attack"), spells(other_slots, "attack")
    logged = [
        mean(map(power, attacks)),
        max(map(power, attacks)),
        mean(mean(nets(attack, own_slots)) for attack in faced),
        mean(max(nets(attack, own_slots)) for attack in faced),
    ]
    margin = max(power(attack) - mean(nets(attack, other_slots)) for attack in attacks)
    return np.array([*np.log1p(logged), margin])


def test_the_features_match_a_plain_loop(log):
    rows = log.assign(dark=WORLD.total - log[list(WORLD.recorded)].sum(axis=1))[::10]
    expected = [
        plain_features(row, A_SLOTS, B_SLOTS) - plain_features(row, B_SLOTS, A_SLOTS)
        for row in rows.to_dict("records")
    ]
    assert spell_features(rows, BOOK).to_numpy() == pytest.approx(np.array(expected))


def test_the_feature_model_finds_the_counters_and_is_symmetric(log):
    model = fit_features(log, BOOK)
    assert min(model.settings["best margin"], model.settings["best defense"]) > 0
    assert np.isfinite(model.win_rates(WORLD.scenario, BOOK.loadouts())).all()
    swapped = log.rename(columns=dict(zip(A_SLOTS + B_SLOTS, B_SLOTS + A_SLOTS, strict=True)))
    assert model.predict(swapped) == pytest.approx(1 - model.predict(log))


def test_a_mechanism_with_the_true_rules_gives_the_true_rates():
    true = puzzle.ranking().set_index("spells")["win_probability"]
    model = mechanism_model(BOOK, WORLD.rules, WORLD.total)
    rates = model.win_rates(WORLD.scenario, list(true.index))
    assert rates.to_numpy() == pytest.approx(true.to_numpy(), abs=1e-8)
    assert rates.idxmax() == true.idxmax()


@pytest.mark.parametrize("box", [Logistic(), Boosted()])
def test_a_black_box_uses_the_mana(make_toy, box):
    toy = make_toy(1_010)
    day = np.arange(1_010) // 20
    sun = toy.random.uniform(0, 40, 51)[day]
    toy.won = toy.random.random(1_010) < expit(toy.log_odds * (sun - 20) / 10)
    duels = toy.slots().set_axis(A_SLOTS + B_SLOTS, axis=1)
    duels = duels.assign(day=day, sun=sun, winner=toy.say("A", "B")).sample(frac=1, random_state=0)
    loadouts = list(combinations(toy.heroes, 3))
    today = Scenario({"sun": 5}, ("Crow", "Deer", "Eel"))
    rates = fit_black_box(box, duels).win_rates(today, loadouts)
    assert list(rates.index) == loadouts
    assert rates.iloc[0] > 0.8 and rates.iloc[-1] < 0.2


def test_questions_that_do_not_match_the_log_are_refused(log):
    model, loadouts = fit_black_box(Logistic(), log), BOOK.loadouts()[:1]
    with pytest.raises(InputError, match="No mage in the log brings Nap"):
        model.win_rates(WORLD.scenario, [["Nap"]])
    with pytest.raises(InputError, match="no strength for water"):
        model.win_rates(Scenario({"fire": 3}, WORLD.rival), loadouts)
    with pytest.raises(InputError, match="at most three"):
        model.win_rates(WORLD.scenario, [BOOK.names[:4]])
