from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.metrics import log_loss

from manasci import InputError, duel
from manasci.analysis import Hypothesis, Lab, all_hypotheses, find_hidden_mana, naive_pick
from manasci.inference import Parameter
from manasci.inference._base.sample import Sample
from manasci.puzzle import PUBLISHED, generate

BOOK = PUBLISHED.book
RULES = replace(PUBLISHED.rules, health=40, shared=0.5)
WEIGHTED = Hypothesis("difference", "weighted", "weighted")


def log_under(count=4000, **changes):
    return generate(duels=count, variant=replace(PUBLISHED, rules=replace(RULES, **changes)))


@pytest.fixture(scope="module")
def log():
    return log_under()


@pytest.fixture(scope="module")
def lab(log):
    return Lab(log, BOOK)


def test_the_truth_is_within_the_intervals(lab):
    truth = pd.Series([40, 0.5, 2, 150, 1, 1], index=lab.fit(WEIGHTED).intervals().index)
    wide = lab.fit(WEIGHTED).intervals(0.999)
    assert truth.between(wide["low"], wide["high"]).all()
    assert wide.loc["total", "high"] - wide.loc["total", "low"] < 8


def test_fisher_scoring_finds_what_a_plain_optimiser_does(lab, log):
    duels = duel.Duels.from_frame(
        log.assign(dark=150 - log[list(PUBLISHED.recorded)].sum(axis=1)), BOOK
    )

    def loss(x):
        chance = duel.win_probabilities(duels, replace(RULES, health=40 * x[0], opposed=x[1]))
        return log_loss(log["winner"] == "A", chance, normalize=False)

    plain = minimize(loss, [1.2, 1.7], method="Nelder-Mead", options={"xatol": 0.01, "fatol": 0.01})
    fit = lab.fit(replace(WEIGHTED, shared=0.5, total=150, attack_exponent=1, defense_exponent=1))
    assert fit.log_likelihood == pytest.approx(-plain.fun, abs=0.1)
    assert fit.estimates["opposed"] == pytest.approx(plain.x[1], abs=0.03)


def test_held_out_predictions_match_a_real_refit_without_those_days(lab, log):
    held = Sample.of(log, log["winner"] == "A", groups=log["day"]).folds()[0]
    refit = Lab(log[~held], BOOK).fit(WEIGHTED)

    def predicted_by(fit):
        dark = fit.estimates["total"] - log[list(PUBLISHED.recorded)].sum(axis=1)
        return duel.win_probabilities(
            duel.Duels.from_frame(log.assign(dark=dark)[held], BOOK), fit.rules
        )

    to_refit = np.abs(lab.held_out(WEIGHTED)[held] - predicted_by(refit)).mean()
    assert to_refit < np.abs(predicted_by(lab.fit(WEIGHTED)) - predicted_by(refit)).mean() / 2


def test_a_profile_agrees_with_the_interval(lab):
    _, low, high = lab.fit(WEIGHTED).intervals().loc["health"]
    profile = lab.profile(WEIGHTED, "health", [low, high, 10])
    assert list(profile.iloc[:2]) == pytest.approx([1.92] * 2, abs=0.5)
    assert profile.iloc[2] > 20


def test_what_no_log_can_tell_apart_is_tied(lab):
    said = []
    candidates = all_hypotheses(["difference", "fixed"], "weighted", ["coin", "simultaneous"])
    table = lab.compare(candidates, progress=said.append)
    assert list(table["rank"]) == [1, 1, 3, 3]
    assert list(table["verdict"]) == ["tied", "tied", "dropped", "dropped"]
    assert set(table["damage"][:2]) == {"difference"} and table["preferred"].sum() == 1
    assert table.attrs["fits"] and said[0] == "Fitting 4 hypotheses to 1,500 duels"


@pytest.mark.parametrize(
    ("damage", "health", "name", "expected"),
    [(duel.Fixed(10), 60, "health", 6), (duel.Armour(0.2), 60, "armour", 0.2)],
)
def test_other_damage_rules_are_found(damage, health, name, expected):
    lab = Lab(log_under(5000, damage=damage, health=health), BOOK)
    top = lab.compare(all_hypotheses(choice="weighted", order="coin"), progress=False).iloc[0]
    assert top["damage"] == damage.name and top[name] == pytest.approx(expected, rel=0.25)


def test_turn_order_and_separate_choice_rules_are_found():
    log = log_under(6000, order="b_first", attack_choice=duel.Uniform(), defense_choice=duel.Best())
    table = Lab(log, BOOK).compare(
        all_hypotheses("difference", ["best", "uniform"]), progress=False
    )
    assert table.loc[0, ["attack_choice", "defense_choice", "order", "verdict"]].tolist() == [
        "uniform",
        "best",
        "b_first",
        "best",
    ]


def test_a_jump_in_the_likelihood_does_not_stall_the_fit():
    """Picking the best attack makes the likelihood jump at each whole total."""
    best = Hypothesis("difference", "best", "best")
    lab = Lab(log_under(8000, attack_choice=duel.Best(), defense_choice=duel.Best()), BOOK)
    free = lab.fit(best)
    held = lab.fit(replace(best, total=free.estimates["total"]))
    assert free.log_likelihood > held.log_likelihood - 0.2


def test_a_users_rules_are_ranked_with_the_built_in_ones():
    def weakest(powers):
        return powers == min(powers)

    def capped(attack_roll, defense_roll):
        return min(attack_roll - defense_roll, 25)

    choice = duel.CustomChoice(weakest)
    lab = Lab(log_under(2500, damage=duel.CustomDamage(capped), attack_choice=choice), BOOK)
    candidates = [Hypothesis(capped, rule, "weighted") for rule in ("weighted", weakest)]
    table = lab.compare(candidates, progress=False)
    assert table.loc[0, ["damage", "attack_choice", "verdict"]].tolist() == [
        "capped",
        "weakest",
        "best",
    ]


@pytest.mark.filterwarnings("ignore::manasci.inference.FitWarning")
def test_a_lab_refits_a_rule_whose_variable_has_changed_and_no_other():
    log, settings = log_under(1500), {"most": 3}

    def capped(attack_roll, defense_roll):
        return min(attack_roll - defense_roll, settings["most"])

    lab, mine = Lab(log, BOOK), replace(WEIGHTED, damage=capped, total=150)
    old, diagnosis = lab.fit(mine), lab.diagnose(mine)
    lab.predict(mine, log)
    assert lab.diagnose(mine) is diagnosis
    settings["most"] = 100
    fresh = Lab(log, BOOK)
    assert lab.held_out(mine).to_numpy() == pytest.approx(fresh.held_out(mine), abs=1e-8)
    assert lab.fit(mine).estimates == pytest.approx(fresh.fit(mine).estimates)
    assert lab.fit(mine).estimates["health"] > 2 * old.estimates["health"]
    assert lab.diagnose(mine) is not diagnosis
    with pytest.raises(InputError, match="has changed since"):
        lab.forecast(old, PUBLISHED.scenario)


@pytest.mark.filterwarnings("ignore::manasci.inference.FitWarning")
def test_a_lab_notices_a_change_that_makes_no_difference_at_the_old_estimates():
    def with_bonus(first, second, spell, bonus=Parameter(0, low=0, high=80)):
        return first + second + bonus * (BOOK.names[spell] == suspect)

    bases = duel.BasePower({"Mud Missiles": 40, "Flying Fireball": -5})
    lab, mine = Lab(log_under(2000, power=bases), BOOK), replace(WEIGHTED, power=with_bonus)
    suspect = "Flying Fireball"
    assert lab.fit(mine).estimates["bonus"] == 0
    suspect = "Mud Missiles"
    assert lab.fit(mine).estimates["bonus"] > 20


def test_a_lone_wrong_candidate_is_not_passed_off_as_the_answer(lab):
    said, wrong = [], replace(WEIGHTED, health=200)
    assert not lab.compare([wrong], progress=said.append).attrs["fits"]
    assert "No candidate fits" in said[-1] and "miscalibrated" in said[-1]


def test_a_hypothesis_with_nothing_left_to_fit(lab):
    fit = lab.fit(Hypothesis("roll", "best", "best", health=40, shared=0, opposed=2, total=150))
    assert fit.intervals().empty and fit.log_likelihood < lab.fit(WEIGHTED).log_likelihood


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"damage": "magic"}, "Unknown damage rule"),
        ({"order": "age"}, "Unknown turn order"),
        ({"armour": 1}, "means nothing"),
        ({"health": -3}, "0 or more"),
    ],
)
def test_bad_hypotheses_are_explained(changes, message):
    with pytest.raises(InputError, match=message):
        replace(WEIGHTED, **changes)


def test_the_columns_alone_suggest_the_hidden_element(log):
    hidden = find_hidden_mana(log)
    assert (hidden.opposes, hidden.total) == ("light", pytest.approx(150, abs=2))
    assert set(map(frozenset, hidden.pairs)) == set(map(frozenset, BOOK.opposed[:2]))
    assert (hidden.add_to(log, "dark")[list(BOOK.elements)].sum(axis=1) == hidden.total).all()


def test_the_naive_pick_is_the_three_best_win_rates(log):
    sides = [log.filter(like=f"{s.lower()}_spell").assign(won=log["winner"] == s) for s in "AB"]
    rates = pd.concat(side.melt("won") for side in sides).groupby("value")["won"].mean()
    assert naive_pick(log)[0] == tuple(sorted(rates.nlargest(3).index))


@pytest.mark.parametrize(("offset", "fits"), [(0.95, True), (0.5, False)])
def test_the_total_test_shows_its_true_p_value_and_warns_only_of_a_large_departure(
    monkeypatch, offset, fits
):
    monkeypatch.setattr("manasci.analysis._lab.diagnosis._test_total", lambda *_: (2e-6, offset))
    diagnosis = Lab(log_under(1000), BOOK).diagnose(WEIGHTED)
    assert (diagnosis.p_values["constant total"], diagnosis.fits) == (2e-6, fits)
    assert "p = 2e-06" in str(diagnosis) and f"falls by {offset:.2f}" in str(diagnosis)


def test_the_total_is_tested_on_a_log_so_long_that_a_fit_starts_on_a_part():
    assert Lab(log_under(10_000), BOOK).diagnose(WEIGHTED).p_values["constant total"] > 0.001
