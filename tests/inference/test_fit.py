import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from manasci import InputError
from manasci.inference import FitWarning, Model, Parameter, forecast
from manasci.inference._base.bounded_step import bounded_maximum
from manasci.inference._formula.validation import by_one_step


def logistic(rows, intercept, slopes):
    return expit(intercept + rows[["x", "y"]].to_numpy() @ slopes)


LOGISTIC = Model(logistic, intercept=Parameter(0), slopes=Parameter(0, labels=["x", "y"]))


def logistic_log(count=2000, seed=0):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"x": random.normal(size=count), "y": 500 * random.normal(size=count)})
    return rows, random.random(count) < logistic(rows, 0.3, [1, -0.001])


def league(players=12, count=4000, seed=0):
    random = np.random.default_rng(seed)
    a = random.integers(players, size=count)
    rows = pd.DataFrame({"a": a, "b": (a + random.integers(1, players, size=count)) % players})
    skill = random.normal(size=players)
    return rows, random.random(count) < expit(skill[rows["a"]] - skill[rows["b"]]), skill


def traceable(rows, skill):
    return 1 / (1 + np.exp(skill[rows["b"]] - skill[rows["a"]]))


def untraceable(rows, skill):
    return expit(skill[rows["a"]] - skill[rows["b"]])


def test_a_logistic_model_gives_statsmodels_estimates_and_intervals():
    rows, won = logistic_log()
    fit, peer = LOGISTIC.fit(rows, won), sm.Logit(won, sm.add_constant(rows)).fit(disp=0)
    table = fit.intervals(0.9)
    assert list(table.index) == ["intercept", "slopes[x]", "slopes[y]"]
    assert table["estimate"].to_numpy() == pytest.approx(peer.params.to_numpy(), rel=1e-5)
    assert table[["low", "high"]].to_numpy() == pytest.approx(peer.conf_int(0.1), rel=1e-5)
    assert fit.log_likelihood == pytest.approx(peer.llf)
    assert fit.converged and not fit.warnings and not fit.peaks

    ours = fit.forecast(rows[:20])
    theirs = peer.get_prediction(sm.add_constant(rows)[:20]).summary_frame()
    assert ours["win_probability"].to_numpy() == pytest.approx(theirs["predicted"], abs=1e-6)
    assert ours[["low", "high"]].to_numpy() == pytest.approx(theirs.iloc[:, 2:], abs=0.004)
    assert ours["chance_best"].sum() == pytest.approx(1)


def test_a_forecasts_interval_covers_the_truth_as_often_as_it_says():
    options = pd.DataFrame({"x": [2.0], "y": [-300.0]})
    truth = logistic(options, 0.3, [1, -0.001])[0]
    model = Model(lambda rows, b: expit(b[0] + rows @ b[1:]), b=Parameter(0, shape=3), restarts=0)
    held = []
    for seed in range(60):
        rows, won = logistic_log(300, seed)
        found = model.fit(rows.to_numpy(), won).forecast(options.to_numpy(), 0.8).iloc[0]
        held.append(found["low"] <= truth <= found["high"])
    assert 40 <= sum(held) <= 55  # 48, give or take 3.


def test_weights_count_as_repeated_rows_and_groups_do_not():
    rows, won = logistic_log(600)
    once = LOGISTIC.fit(rows, won).intervals()
    repeated = rows.index.repeat(4)
    fourfold = LOGISTIC.fit(rows.loc[repeated], won[repeated]).intervals()
    weighted = LOGISTIC.fit(rows, won, weights=np.full(600, 4)).intervals()
    grouped = LOGISTIC.fit(rows.loc[repeated], won[repeated], groups=repeated).intervals()
    assert weighted.to_numpy() == pytest.approx(fourfold.to_numpy(), rel=1e-4)
    widths = [(table["high"] - table["low"]).to_numpy() for table in (once, grouped)]
    assert widths[1] == pytest.approx(widths[0], rel=0.1)


def test_hundreds_of_numbers_fit_alike_with_and_without_autograd():
    rows, won, skill = league(200, 8000)
    models = [Model(f, skill=Parameter(0, shape=200, shrink=1)) for f in (traceable, untraceable)]
    one, other = (model.fit(rows, won) for model in models)
    assert [model._traceable for model in models] == [True, False]
    assert one.converged and other.converged and not one.warnings
    assert one.estimates["skill"] == pytest.approx(other.estimates["skill"], abs=0.01)
    table = one.intervals()
    assert np.mean((table["low"] < skill) & (skill < table["high"])) > 0.9


def test_a_given_jacobian_leads_to_the_same_fit():
    rows, won = logistic_log()

    def predict(rows, slope):
        return expit(slope * rows["x"].to_numpy())

    def jacobian(rows, slope):
        chance = predict(rows, slope)
        return chance, {"slope": chance * (1 - chance) * rows["x"].to_numpy()}

    slope = Parameter(3, log=True)
    plain, helped = (
        Model(predict, slope=slope, jacobian=j).fit(rows, won) for j in (None, jacobian)
    )
    assert helped.intervals().to_numpy() == pytest.approx(plain.intervals().to_numpy(), rel=1e-4)


def test_a_poor_approximation_changes_neither_estimates_nor_intervals():
    rows, won = logistic_log()

    def crude(rows, intercept, slopes):
        return logistic(rows.assign(x=np.tanh(rows["x"])), 1.3 * intercept, slopes)

    numbers = {"intercept": Parameter(0), "slopes": Parameter(0, shape=2)}
    helped = Model(logistic, approximation=crude, restarts=0, **numbers).fit(rows, won)
    plain = LOGISTIC.fit(rows, won)
    assert helped.intervals().to_numpy() == pytest.approx(plain.intervals().to_numpy(), rel=2e-3)
    assert helped.held_out() == pytest.approx(plain.held_out(), abs=2e-3)


def test_a_wild_slope_in_one_row_does_not_spoil_its_held_out_chance():
    rows, won = logistic_log()
    rows.loc[0], won[0] = [9, 0], True  # So nearly certain that its slopes hardly sway the fit.
    fit = LOGISTIC.fit(rows, won)
    estimate, slopes = fit._estimate, np.c_[np.ones(len(rows)), rows]
    for sign in 1, -1:
        slopes[0, 0] = sign * 300
        chances = by_one_step(estimate.objective, estimate.state, slopes, exact=False)
        assert np.log1p(-chances[0]) == pytest.approx(np.log1p(-fit.held_out()[0]), abs=0.5)


def test_a_number_far_from_its_start_is_reached():
    rows, won, skill = league()

    def elo(rows, rating):
        return 1 / (1 + 10 ** ((rating[rows["b"]] - rating[rows["a"]]) / 4000))

    rating = (
        Model(elo, rating=Parameter(0, shape=12)).fit(rows, won, warn=False).estimates["rating"]
    )
    assert (rating - rating.mean()) * np.log(10) / 4000 == pytest.approx(
        skill - skill.mean(), abs=0.3
    )


def test_a_limit_is_reported():
    rows, won = logistic_log()
    model = Model(
        lambda rows, slope: expit(slope * rows["x"]), slope=Parameter(0, low=-1, high=0.5)
    )
    with pytest.warns(FitWarning, match="slope ended on a limit"):
        fit = model.fit(rows, won)
    assert fit.at_limit == ("slope",) and fit.estimates["slope"] == 0.5 and fit.converged
    assert "WARNING: slope ended" in repr(fit) and "slope ended" in fit._repr_html_()


@pytest.mark.parametrize(
    ("predict", "expected"),
    [
        (lambda rows, a, b: expit(a * rows["x"]), ("b",)),
        (lambda rows, a, b: expit((a + b) * rows["x"]), ("a", "b")),
        (lambda rows, a, b: expit(a * b * rows["x"]), ("a", "b")),
        (lambda rows, a, b: expit(a * rows["x"] + b * rows["separates"]), ("b",)),
    ],
)
def test_what_the_data_cannot_determine_is_named(predict, expected):
    rows, won = logistic_log()
    rows["separates"] = won & (rows.index < 30)
    with pytest.warns(FitWarning, match="undetermined"):
        fit = Model(predict, a=Parameter(1), b=Parameter(1)).fit(rows, won)
    assert fit.undetermined == expected


def test_skills_known_only_by_their_differences_still_give_tight_forecasts():
    rows, won, skill = league()
    fit = Model(untraceable, skill=Parameter(0, shape=12)).fit(rows, won, warn=False)
    options = pd.DataFrame({"a": range(1, 12), "b": 0})
    table = fit.forecast(options)
    assert fit.undetermined == ("skill",) and (table["high"] - table["low"]).max() < 0.15
    assert table["chance_best"].idxmax() == skill[1:].argmax()


def test_a_search_that_cannot_finish_says_so(monkeypatch):
    monkeypatch.setattr("manasci.inference._formula.scoring._MOST_STEPS", 1)
    with pytest.warns(FitWarning, match="did not converge"):
        assert not LOGISTIC.fit(*logistic_log()).converged


def test_restarts_find_the_highest_of_many_peaks():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"t": random.uniform(0, 10, 1500)})
    won = random.random(1500) < expit(2 * np.sin(4.2 * rows["t"]))

    def wave(rows, rate=Parameter(1, low=0.1, high=6)):
        return expit(2 * np.sin(rate * rows["t"]))

    assert Model(wave).fit(rows, won).estimates["rate"] == pytest.approx(4.2, abs=0.02)
    assert abs(Model(wave, restarts=0).fit(rows, won, warn=False).estimates["rate"] - 4.2) > 1


def test_a_profile_matches_refitting_by_hand():
    rows, won = logistic_log()
    best = LOGISTIC.fit(rows, won)
    held = Model(logistic, intercept=0.5, slopes=Parameter(0, shape=2)).fit(rows, won)
    lost = best.profile("intercept", [0.5])
    assert lost[0.5] == pytest.approx(best.log_likelihood - held.log_likelihood, abs=1e-5)
    assert list(best.profile("slopes[x]")) == pytest.approx([4.5, 1.125, 0, 1.125, 4.5], abs=0.3)


def test_scores_match_a_poisson_regression():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.normal(size=1500)})

    def means(rows, base, slope):
        return np.exp(base + slope * rows["x"]), np.exp(base - slope * rows["x"])

    rows["a"], rows["b"] = random.poisson(means(rows, 0.2, 0.4))
    won = (np.sign(rows["a"] - rows["b"]) + 1) / 2
    model = Model.from_scores(means, scores=("a", "b"), base=Parameter(0), slope=Parameter(0))
    fit = model.fit(rows, won)
    design = sm.add_constant(np.r_[rows["x"], -rows["x"]])
    peer = sm.Poisson(np.r_[rows["a"], rows["b"]], design).fit(disp=0)
    assert fit.intervals()[["low", "high"]].to_numpy() == pytest.approx(peer.conf_int(), rel=1e-4)
    assert fit.results(rows[["x"]])["draw"].mean() == pytest.approx((won == 0.5).mean(), abs=0.03)
    assert fit.forecast(pd.DataFrame({"x": [0.0]}))["win_probability"][0] == pytest.approx(0.5)


def test_a_forecast_over_two_fits_spans_their_disagreement():
    rows, won = logistic_log()
    flat = Model(lambda rows, chance: chance, chance=Parameter(low=0, high=1))
    fits, option = (
        [LOGISTIC.fit(rows, won), flat.fit(rows, won)],
        pd.DataFrame({"x": [3], "y": [0]}),
    )
    both = forecast(fits, option).iloc[0]
    assert both["low"] < fits[1].predict(option)[0] < fits[0].predict(option)[0] < both["high"]


def test_a_fit_of_a_lambda_opens_in_another_process(tmp_path):
    fit = Model(lambda rows, b: expit(b * rows["x"]), b=Parameter(0)).fit(*logistic_log(200))
    (tmp_path / "fit").write_bytes(pickle.dumps(fit))
    code = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')))"
    shown = subprocess.check_output([sys.executable, "-c", code, tmp_path / "fit"], text=True)
    assert shown.strip() == repr(fit)


@given(st.integers(0, 10_000))
def test_the_bounded_step_matches_a_general_optimiser(seed):
    random = np.random.default_rng(seed)
    root, gradient = random.normal(size=(5, 5)), 3 * random.normal(size=5)
    curvature = root @ root.T + 0.1 * np.eye(5)
    low, high = -random.integers(0, 3, 5) / 2, random.integers(1, 3, 5) / 2

    def loss(step):
        return step @ curvature @ step / 2 - gradient @ step

    step = bounded_maximum(gradient, curvature, low, high, np.ones(5, dtype=bool))
    assert np.all((low - 1e-12 <= step) & (step <= high + 1e-12))
    assert loss(step) <= minimize(loss, np.zeros(5), bounds=np.c_[low, high]).fun + 1e-7


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda rows, won: LOGISTIC.fit(rows, won[:5]), "one value for each of 50 rows"),
        (lambda rows, won: LOGISTIC.fit(rows, np.where(won, "A", "B")), "must be True or 1"),
        (lambda rows, won: LOGISTIC.fit(rows, pd.Series(won)[::-1]), "in another order"),
        (lambda rows, won: LOGISTIC.fit(rows.mask(rows > 600), won), "gave nan at position"),
        (lambda rows, won: LOGISTIC.fit(rows[:0], won[:0]), "no rows"),
        (lambda rows, won: LOGISTIC.fit(rows, won).intervals(95), "For 95%, use 0.95"),
        (lambda rows, won: LOGISTIC.fit(rows, won, start={"z": 1}), "no parameter z"),
        (lambda rows, won: LOGISTIC.fit(rows, won).profile("z"), "not one of"),
        (lambda rows, won: Model(logistic, b=Parameter(0)).fit(rows, won), r"take \(rows, b\)"),
        (lambda rows, won: Model(lambda rows: rows["x"]).fit(rows, won), "a chance from 0 to 1"),
        (lambda rows, won: Model(lambda rows: None).fit(rows, won), "it returned None"),
        (lambda rows, won: Parameter(3, low=0, high=1), "must be from 0 to 1"),
        (lambda rows, won: Parameter(0, log=True), "above 0"),
        (lambda rows, won: Parameter(9, choices=range(3)), "not one of the choices"),
        (lambda rows, won: Parameter(0, shape=10**9), "may fit 5,000"),
    ],
)
def test_bad_input_is_explained(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(*logistic_log(50))
