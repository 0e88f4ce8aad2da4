"""Rules that are on no list: curves, their formulas, and what `solve` says of them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.special import expit, logit

from manasci import InputError, duel, solve
from manasci.analysis import Hypothesis, Lab, fit_curves
from manasci.analysis._curves import grammar
from manasci.analysis._curves.bands import envelope
from manasci.analysis._curves.bends import listed_bends
from manasci.analysis._curves.curves import _roundest
from manasci.analysis._curves.fitting import _with_jumps, _with_steps, first_fit
from manasci.analysis._curves.formula_rules import formula_rule
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.forecast import todays_duels
from manasci.analysis._solve.widening import taking_in
from manasci.inference import Parameter
from manasci.puzzle import PUBLISHED, generate, score
from manasci.records import Scenario
from tests.reporting.conftest import browser_path, chromium  # noqa: F401

LISTED = Hypothesis("difference", "weighted", "weighted")


def world_with(**rules):
    return replace(PUBLISHED, rules=replace(PUBLISHED.rules, **rules))


WEAKER = world_with(power=duel.CustomPower(lambda first, second: 2 * min(first, second) + 5))
SPELL = "<b>Flying</b> Fireball"


@pytest.fixture(scope="module")
def found():
    """Under the listed rules, this log's attacks pass for defenses."""
    log = generate(duels=5000, variant=WEAKER)
    return log, solve(log, WEAKER.scenario)


@pytest.mark.slow
def test_solve_goes_on_to_curves_and_says_the_rule(found):
    _, solution = found
    answer = json.loads(json.dumps(solution.to_dict(), allow_nan=False))
    assert answer["fits"] and answer["new_rule"] and not answer["second_opinion"]
    assert set(solution.book.attacks) == set(WEAKER.book.attacks)
    assert answer["hidden"]["total"] == pytest.approx(150, abs=1)
    mark, (low, high) = score(solution.recommendation, WEAKER), answer["win_probability_interval"]
    assert mark.gap < 0.015 and low < mark.win_probability < high < low + 0.15
    assert answer["curves"]["words"]["power"].startswith("Power is twice the weaker element")
    assert "damage" in answer["curves"]["open"] and "power" not in answer["curves"]["open"]
    assert "A rule that is on no list" in str(solution) and "bends" not in str(solution)


@pytest.mark.slow
def test_the_printed_numbers_go_with_the_printed_formulas(found):
    _, solution = found
    rules, fit = solution.to_dict()["rules"], solution.curves.formula_fit
    assert fit.estimates["health"] != pytest.approx(solution.fit.estimates["health"], rel=0.01)
    assert all(rules[name] == fit.estimates[name] for name in ("health", "shared", "opposed"))
    assert f"health {rules['health']:.3g} (" in str(solution)
    assert "<li>Power is twice the weaker element" in solution._repr_html_().split("</ol>")[0]


@pytest.mark.slow
def test_the_printed_code_is_a_hypothesis_with_the_fitted_odds(found):
    log, solution = found
    names = {}
    exec(solution.curves.code, names)
    assert solution.curves.code in str(solution)
    fit = solution.curves.formula_fit
    rules = names["found"]._rules(fit.estimates)
    duels = fit._estimate.sample.rows.completed(solution.book, fit.estimates["total"])[:200]
    # A pasted choice rule is interpolated between whole powers.
    assert duel.win_probabilities(duels, rules) == pytest.approx(fit.predict(log[:200]), abs=0.01)


@pytest.mark.slow
def test_the_page_is_offline_fits_a_phone_and_keeps_names_as_text(found, tmp_path, chromium):  # noqa: F811
    solution = replace(found[1], scenario=Scenario(WEAKER.scenario.mana, (SPELL,)))
    solution.write_report(path := tmp_path / "page.html")
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    assert SPELL in page.text and not page.select("b, script")
    assert [image["src"][:10] for image in page.select("img")] == ["data:image"] * 5
    assert solution._repr_html_().count("<img") == len(solution.curves.figure().axes) == 5
    tab = chromium.new_page(viewport={"width": 390, "height": 700})
    tab.goto(path.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    with pytest.raises(InputError, match="exists"):
        solution.write_report(path)


@pytest.mark.slow
def test_with_no_list_the_published_choice_is_in_proportion_to_power(cli, tmp_path):
    generate(tmp_path, duels=10_000)
    files = tmp_path / "duels.csv", "--scenario", tmp_path / "scenario.json"
    answer = cli("solve", *files, "--curves", "--report", tmp_path / "a.html", "--json").json
    assert answer["fits"] and not answer["new_rule"]
    for role in "attack_choice", "defense_choice":
        assert answer["curves"]["words"][role].endswith("in proportion to power.")
        points = {key: np.array(value) for key, value in answer["curves"]["points"][role].items()}
        assert np.polyfit(np.log(points["x"]), np.log(points["estimate"]), 1)[0] == pytest.approx(
            1, abs=0.3
        )
    assert answer["curves"]["words"]["damage"] == "Damage is the margin."
    assert answer["rules"]["health"] == pytest.approx(100, abs=5)  # The splines' own is 92.
    assert "no evidence of a new rule" in (tmp_path / "a.html").read_text("utf-8")
    assert cli("solve", *files, "--report", tmp_path / "a.html").status == 2
    assert "is an input" in cli("solve", *files, "--report", files[0], "--force").err


def test_bends_point_towards_the_truth_and_their_intervals_hold_it():
    """In one log the change is mostly noise, which is why it only widens a forecast."""
    raised = duel.CustomPower(lambda first, second: 50 * ((first + second) / 50) ** 1.3)
    world = world_with(power=raised)
    today = todays_duels(world.book.loadouts(mixed_only=True), world.book, "dark", world.scenario)
    true = logit(today.exact_chances(world.book, world.rules, world.total))
    found = []
    for seed in range(6):
        lab = Lab(generate(duels=6000, variant=world, seed=seed), world.book)
        fit = lab._fit(LISTED)
        listed = logit(today.exact_chances(lab.book, fit.rules, fit.estimates["total"]))
        effect = listed_bends(fit, lab.book, lab._fits.evidence).effect_on(today)
        found.append(np.array([true - listed, *effect])[:, np.abs(true) < 3])
    missed, change, error = np.hstack(found)
    assert np.corrcoef(missed, change)[0, 1] > 0
    assert 0.9 < np.mean(np.abs(missed - change) < 1.96 * error) < 0.995


def test_a_band_holds_95_in_100_fresh_curves_from_end_to_end():
    """These curves are skewed and pinned at one point, as the weights of a choice are."""
    walks = np.random.default_rng(0).normal(size=(8000, 9)).cumsum(axis=1)
    drawn, fresh = np.split(np.exp(walks - walks[:, [4]]), 2)
    low, high = envelope(drawn)
    assert ((low <= fresh) & (fresh <= high)).all(axis=1).mean() == pytest.approx(0.95, abs=0.015)
    assert low[4] == high[4] == 1


def test_an_interval_takes_in_another_and_never_narrows():
    table = pd.DataFrame({"win_probability": [0.5, 0.5, 1], "low": [0.4, 0.4, 0.9], "high": 1.0})
    wider = taking_in(table, np.array([0, -1, 0]), np.array([0.01, 0.5, 1]))
    assert wider["low"].tolist() == pytest.approx([0.4, expit(-1.98), 0.9])
    assert wider["high"].eq(1).all()


def test_a_report_never_replaces_the_log_or_the_scenario(tmp_path):
    generate(tmp_path, duels=300)
    files = tmp_path / "duels.csv", tmp_path / "scenario.json"
    solution = solve(*files)
    for file in files:
        before = file.read_bytes()
        with pytest.raises(InputError, match="is an input"):
            solution.write_report(file, force=True)
        assert file.read_bytes() == before


@pytest.mark.slow
def test_a_curve_gets_steps_only_where_they_predict_better(found):
    def with_steps(fit):
        return {role for role, name, _ in fit.hypothesis._declared.values() if name == "steps"}

    def doubled_if_close(first, second):
        return (first + second) * (1 + (abs(first - second) < 7))

    world = world_with(power=duel.CustomPower(doubled_if_close))
    lab = Lab(generate(duels=2500, variant=world), world.book)
    evidence = lab._fits.evidence.approximate()
    assert with_steps(_with_steps(first_fit(lab.book, evidence), lab.book, evidence)) == {"power"}
    assert not with_steps(found[1].curves.fit)


@pytest.mark.slow
def test_power_gets_jumps_only_where_they_predict_better(found):
    def in_whole_dozens(first, second):
        return 12 * (1 + first // 12 + second // 12)

    world = world_with(power=duel.CustomPower(in_whole_dozens))
    lab = Lab(generate(duels=10_000, variant=world), world.book)
    evidence = lab._fits.evidence.approximate()
    power = _with_jumps(first_fit(lab.book, evidence), lab.book, evidence).rules.power
    at_23, at_24, at_25 = power.combine(np.full(3, 35), np.array([23, 24, 25]), 0, lab.book)
    assert at_24 - at_23 > 2 * abs(at_25 - at_24)
    assert not np.any(found[1].curves.fit.rules.power.jumps)


@pytest.mark.slow
def test_curves_that_misfit_get_no_formula():
    log = generate(duels=2000, variant=world_with(health_b=170))
    said = []
    curves = fit_curves(Lab(log, PUBLISHED.book), progress=said.append)
    assert [message.split()[0] for message in said] == ["Fitting", "Testing"]
    assert not curves.diagnosis.fits and not curves.code
    assert str(curves).startswith("The curves fail the tests")


def test_the_score_test_sees_a_bend_and_keeps_its_size():
    def p_value(world, seed):
        lab = Lab(generate(duels=3000, variant=world, seed=seed), PUBLISHED.book)
        return listed_bends(lab._fit(LISTED), lab.book, lab._fits.evidence).p_value

    assert p_value(world_with(power=duel.Larger()), 0) < 1e-10
    usual = [p_value(PUBLISHED, seed) for seed in range(8)]
    assert min(usual) > 0.001 and 0.2 < np.mean(usual) < 0.8


def test_the_score_test_sees_that_the_best_spell_is_not_always_cast():
    def p_value(choice):
        world = world_with(attack_choice=choice, defense_choice=choice)
        lab = Lab(generate(duels=4000, variant=world), world.book)
        fit = lab._fit(Hypothesis("difference", "best", "best"))
        return listed_bends(fit, lab.book, lab._fits.evidence).p_value

    assert p_value(duel.CustomChoice(lambda powers: 1 + 3 * (powers == max(powers)))) < 0.001
    assert p_value(duel.Best()) > 0.001


@pytest.mark.parametrize("role", ["power", "attack_choice", "damage"])
def test_every_formula_pastes_as_the_rule_that_was_fitted(role):
    today = PUBLISHED.today, PUBLISHED.book
    duels = duel.Duels.against(
        PUBLISHED.rival, PUBLISHED.book.loadouts(mixed_only=True)[::30], *today
    )
    wrapper = {"power": duel.CustomPower, "damage": duel.CustomDamage}.get(role, duel.CustomChoice)
    for formula in grammar.GRAMMAR[role]:
        starts = {name: grammar.starts(name, 20)[1] for name in formula.constants}
        constants = {name: grammar.parameter(name, 20, value) for name, value in starts.items()}
        rule, names = formula_rule(role, formula, 20, constants), {"np": np, "Parameter": Parameter}
        exec(rule.function("pasted"), names)
        own, pasted = (
            duel.win_probabilities(duels, replace(PUBLISHED.rules, health=20, **{role: each}))
            for each in (rule, wrapper(names["pasted"]))
        )
        assert pasted == pytest.approx(own, abs=1e-8), formula.words
        assert "{" not in rule.words(starts)


@pytest.mark.parametrize(
    ("interval", "shown"),
    [((4.7, 4.1, 5.3), 5), ((4.7, 4.69, 4.71), 4.7), ((0.02, -1, 1), 0.02), ((-23, -30, -16), -20)],
)
def test_a_constant_has_no_more_digits_than_the_log_supports(interval, shown):
    assert _roundest(*interval) == pytest.approx(shown)


def test_duels_with_a_correction_still_give_exact_chances_when_asked():
    plain = Evidence.of(generate(duels=100), PUBLISHED.book)
    rough, truth = plain.approximate().rows, (PUBLISHED.book, PUBLISHED.rules, PUBLISHED.total)
    exact = plain.rows.chances_to_fit(*truth)
    assert np.array_equal(rough.exact_chances(*truth), exact)
    assert not np.allclose(rough.chances_to_fit(*truth), exact)
    assert plain.corrected(*truth).rows[10:].chances_to_fit(*truth) == pytest.approx(exact[10:])
