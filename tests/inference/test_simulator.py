import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, ndtr
from scipy.stats import binom

from manasci import InputError
from manasci.inference import Model, Parameter, compare, draw_chances
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import Sample
from manasci.inference._simulation.plays import Log, gap, log_loss
from manasci.inference._simulation.search import End, agree


def roll_off(rows, rng, die):
    """Each side rolls its die until one rolls higher. Its draws depend on the dice."""
    a, b = die[rows["a"]], die[rows["b"]]
    margin = np.zeros(len(rows), dtype=int)
    while (tied := margin == 0).any():
        margin[tied] = rng.integers(a[tied]) - rng.integers(b[tied])
    return margin > 0


def test_an_array_of_whole_numbers_is_recovered():
    random, truth = np.random.default_rng(1), np.array([2, 8, 3, 5, 7, 4, 6, 3])
    rows = pd.DataFrame(random.integers(8, size=(20_000, 2)), columns=["a", "b"])
    rows["day"] = rows.index
    model = Model.from_simulator(roll_off, plays=1500, die=Parameter(choices=range(2, 9), shape=8))
    fit = model.fit(rows, roll_off(rows, random, truth), warn=False)
    assert list(fit.estimates["die"]) == list(truth)
    assert fit.at_limit == ("die",)
    table = fit.forecast(pd.DataFrame({"a": [1, 3], "b": [0, 0]}), level=0.99)
    assert table["low"][0] < 13 / 14 < table["high"][0] and table["chance_best"][0] > 0.99


@pytest.mark.slow
def test_whole_numbers_that_trade_against_continuous_ones_are_recovered():
    def fight(rows, rng, reach, weight):
        """A member's weight counts only from its reach upwards."""
        a, b, level = rows.to_numpy().T
        lead = weight[a] * (level >= reach[a]) - weight[b] * (level >= reach[b])
        return rng.logistic(size=len(rows)) < lead

    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.integers([7, 7, 6], size=(30_000, 3)))
    truth = {"reach": np.array([1, 4, 2, 3, 1, 4, 2]), "weight": np.linspace(1, 2, 7)}
    reach, weight = Parameter(choices=range(6), shape=7), Parameter(0.5, low=0, high=4, shape=7)
    model = Model.from_simulator(fight, restarts=0, reach=reach, weight=weight)
    fit = model.fit(rows, fight(rows, random, **truth), warn=False)
    assert fit.converged and list(fit.estimates["reach"]) == list(truth["reach"])
    assert fit.estimates["weight"] == pytest.approx(truth["weight"], abs=0.2)


def test_two_optima_that_lose_alike_do_not_confirm_each_other():
    def leaning(rows, rng, x, y):
        return rng.logistic(size=len(rows)) < x * rows["x"] + y * rows["y"]

    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(2000, 2)), columns=["x", "y"])
    model = Model.from_simulator(leaning, x=Parameter(0), y=Parameter(0))
    sample = Sample.of(rows, leaning(rows, random, 1, 1))
    judge = Log(model, sample, np.zeros(2), Monitor()).batch(100_000)
    best, near, mirrored = (
        End(p, judge.twice(p, 0), None) for p in np.array([[1, 0], [1.02, 0], [0, 1]])
    )
    assert abs(gap(mirrored[1], best[1])[0]) < 40
    assert agree(judge, near, best, 40) and not agree(judge, mirrored, best, 40)


def shot(rows, rng, edge, rule):
    lead = {"sum": rows["x"] + rows["y"], "larger": np.maximum(rows["x"], rows["y"])}[rule]
    return edge * lead.to_numpy() + rng.standard_normal(len(rows)) > 0


def test_a_category_and_a_number_agree_with_the_formula():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.integers(-3, 4, size=(3000, 2)), columns=["x", "y"])
    won = shot(rows, random, 0.4, "larger")
    numbers = {"edge": Parameter(1, low=0, high=2), "rule": Parameter(choices=["larger", "sum"])}
    fit = Model.from_simulator(shot, restarts=0, **numbers).fit(rows, won)
    exact = Model(lambda rows, edge: ndtr(edge * rows.max(axis=1)), edge=Parameter(1)).fit(
        rows, won
    )
    assert fit.estimates["rule"] == "larger" and fit.converged
    assert list(fit.intervals().loc["rule"]) == ["larger"] * 3
    assert list(fit.intervals().loc["edge"]) == pytest.approx(exact.intervals().iloc[0], abs=0.012)


def test_a_simulator_with_its_own_randomness_is_refused():
    model = Model.from_simulator(lambda rows, rng: np.random.default_rng().random(len(rows)) < 0.5)
    with pytest.raises(InputError, match="from its `rng` argument"):
        model.fit(pd.DataFrame({"x": [1, 2]}), [True, False])


@given(st.integers(2, 40), st.integers(1, 99))
def test_the_simulated_loss_is_least_at_the_true_chance(plays, percent):
    wins, chances = np.arange(plays + 1), np.arange(1, 100) / 100
    per_win = percent * log_loss(wins, plays) + (100 - percent) * log_loss(plays - wins, plays)
    assert np.argmin(binom.pmf(wins, plays, chances[:, None]) @ per_win) == percent - 1


def test_the_simulated_loss_tends_to_the_log_loss():
    wins = np.arange(201)
    assert binom.pmf(wins, 200, 0.1) @ log_loss(wins, 200) == pytest.approx(-np.log(0.1))


def logistic(rows, rng, a, b):
    return rng.logistic(size=len(rows)) < a + b * rows["x"].to_numpy()


def steep_log(count=4000):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.normal(size=count)})
    return rows, logistic(rows, random, 0.3, 3)


FREE = {"a": Parameter(0), "b": Parameter(0)}
FORMULA = Model(lambda rows, a, b: expit(a + b * rows["x"]), name="formula", **FREE)


@pytest.mark.parametrize(("plays", "unit", "widest"), [(None, 1, 1.2), (4, 1, 3), (None, 1e6, 1.2)])
def test_estimates_and_forecasts_agree_with_the_formula(plays, unit, widest):
    rows, won = steep_log()
    rows = rows * unit
    fit, exact = (
        Model.from_simulator(logistic, plays=plays, **FREE).fit(rows, won),
        FORMULA.fit(rows, won),
    )
    for ours, theirs in [
        (fit.intervals(), exact.intervals()),
        (fit.forecast(rows[:4]), exact.forecast(rows[:4])),
    ]:
        width, exact_width = (table["high"] - table["low"] for table in (ours, theirs))
        assert (abs(ours.iloc[:, 0] - theirs.iloc[:, 0]) < width / 2).all()
        assert (width / exact_width).between(0.75, widest + 0.3).all()
    assert fit.converged and fit.diagnose().fits
    assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)


def test_true_rules_fit_and_tie_with_their_formula_however_few_the_plays(monkeypatch):
    monkeypatch.setattr("manasci.inference._simulation.estimate.MOST_PLAYS", 32)
    true, wrong = (Model.from_simulator(logistic, name=f"b={b}", a=0.3, b=b) for b in (3, 2))
    result = compare([true, wrong, FORMULA], *steep_log(20_000), progress=False)
    losses = result.table.set_index("name")["log_loss"]
    assert losses["b=3"] == pytest.approx(losses["formula"], abs=0.01)
    assert losses["b=3"] < losses["b=2"]
    assert result.diagnose("b=3").fits and not result.diagnose("b=2").fits


@pytest.mark.parametrize(
    ("fight", "doubt"),
    [
        (
            lambda rows, rng, b: rng.logistic(size=len(rows)) < b * np.abs(rows["x"]) - 0.2,
            "coin|misfit",
        ),
        (
            lambda rows, rng, b: rng.logistic(size=len(rows)) < b * np.sign(rows["x"]),
            "plainly misfits",
        ),
    ],
)
def test_wrong_rules_do_not_converge_and_promise_nothing(fight, doubt):
    rows, won = steep_log()
    fit = Model.from_simulator(fight, restarts=0, b=Parameter(0)).fit(rows, won, warn=False)
    assert not fit.converged and re.search(doubt, fit.warnings[0])
    assert fit.forecast(rows[:1])[["low", "high"]].to_numpy().tolist() == [[0, 1]]


def test_a_parameter_on_a_plateau_is_undetermined():
    def capped(rows, rng, a, b):
        return logistic(rows, rng, min(a, 0.3), b)

    model = Model.from_simulator(capped, restarts=0, a=Parameter(1, low=-2, high=5), b=Parameter(0))
    fit = model.fit(*steep_log(), warn=False)
    assert fit.undetermined == ("a",) and fit.intervals().loc["a", "high"] == 5
    assert 2.7 < fit.intervals().loc["b", "low"] < 3 < fit.intervals().loc["b", "high"] < 3.5


def test_a_column_that_matters_only_late_in_the_log_is_read():
    def cards(rows, rng):
        return rng.logistic(size=len(rows)) < rows.filter(like="card").sum(axis=1)

    rows = pd.DataFrame({"game": np.arange(30_000), "card_1": 0, "card_2": 0})
    rows.loc[29_999, "card_2"] = 9
    fit = Model.from_simulator(cards).fit(rows, np.arange(30_000) % 2, warn=False)
    assert fit.predict(rows)[-2:] == pytest.approx([0.5, 1], abs=0.01)


def test_a_stopped_search_is_unfinished_and_progress_shows_a_coin(monkeypatch):
    calls, said = [], []

    def counted(rows, rng, a, b):
        calls.append(1)
        return logistic(rows, rng, a, b)

    monkeypatch.setattr("manasci.inference._base.monitor.monotonic", lambda: len(calls))
    monkeypatch.setattr("manasci.inference._base.monitor.throttled", lambda say: say)
    model = Model.from_simulator(counted, **FREE)
    fit = model.fit(*steep_log(), time_limit=200, warn=False, progress=said.append)
    assert fit.unfinished and not fit.converged and fit.estimates["b"] > 1 and len(calls) <= 201
    assert "where a coin has 0.69" in said[0] and "unfinished" in repr(fit)


@pytest.mark.parametrize("form", ["formula", "simulator"])
def test_whole_numbers_that_other_starts_replace_are_undetermined(form):
    def chance(rows, x, y):
        return expit((rows["bonus"] - x * y) / 5 + rows["tilt"] * (x - y))

    def fight(rows, rng, x, y):
        return rng.random(len(rows)) < chance(rows, x, y)

    random, number = np.random.default_rng(0), Parameter(choices=range(1, 13))
    rows = pd.DataFrame({"bonus": random.integers(30, 80, size=20_000), "tilt": 0})
    make, function = (Model, chance) if form == "formula" else (Model.from_simulator, fight)
    model = make(function, restarts=9, x=number, y=number)
    fit = model.fit(rows, fight(rows, random, 5, 11), warn=False)
    assert fit.undetermined == ("x", "y")
    assert fit.intervals()[["low", "high"]].to_numpy().tolist() == [[5, 11], [5, 11]]
    # The log cannot tell the two apart, but a tilt would.
    chances = draw_chances([fit], pd.DataFrame({"bonus": 55, "tilt": [0, 1]}))
    low, high = np.quantile(chances, [0.025, 0.975], axis=0)
    assert high[0] - low[0] < 0.02 and low[1] < 0.1 and high[1] > 0.9


def test_a_score_is_the_same_whether_or_not_the_search_was_cut_short():
    truth, (rows, won) = {"a": 0.3, "b": 3}, steep_log(1000)
    models = {
        "cut short": Model.from_simulator(logistic, **FREE),
        "fixed": Model.from_simulator(logistic, **truth),
    }
    settings = {"starts": {"cut short": truth}, "time_limit": 1e-9, "progress": False}
    result = compare(models, rows, won, held_out=np.arange(1000) >= 500, **settings)
    assert result.fits["cut short"].unfinished
    exact = -binom.logpmf(won, 1, expit(0.3 + 3 * rows["x"]))[500:].mean()
    assert list(result["log_loss"]) == pytest.approx([exact, exact], abs=0.01)
    assert result["log_loss"].nunique() == 1


@pytest.mark.parametrize("plays", [2, 4, 100])
def test_progress_is_on_one_scale_however_few_the_plays(plays):
    said, model = [], Model.from_simulator(logistic, **FREE)
    log = Log(model, Sample.of(*steep_log(100)), np.zeros(2), Monitor())
    log.monitor.say = said.append
    batch = log.batch(100 * plays, 2)
    batch.report("coin", batch.coin)
    batch.report("sure", log_loss(plays, plays))
    assert said == [
        "coin: log-loss 0.6931, where a coin has 0.6931",
        "sure: log-loss 0.0000, where a coin has 0.6931",
    ]


def test_a_search_that_is_stuck_against_its_bounds_says_which_to_widen(monkeypatch):
    def fight(rows, rng, attack, block, bonus):
        pair = rows.to_numpy()
        blows = np.maximum(attack[pair] - block[pair[:, ::-1]], 0) + bonus[pair]
        return blows[:, 0] - blows[:, 1] > rng.logistic(scale=0.3, size=len(rows))

    number, bonus = (Parameter(choices=range(1, top + 1), shape=6) for top in (5, 3))
    model = Model.from_simulator(fight, attack=number, block=number, bonus=bonus)
    truth = {"attack": [1, 5, 3, 2, 5, 4], "block": [2, 1, 5, 4, 3, 5], "bonus": [1, 3, 2, 3, 1, 2]}
    too_high = {name: np.minimum(np.add(truth[name], 1), 5) for name in ("attack", "block")}
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.integers(6, size=(30_000, 2)), columns=["a", "b"])
    won = fight(rows, random, *map(np.array, truth.values()))
    # With no global search, the fit goes on from its start.
    monkeypatch.setattr("manasci.inference._simulation.search._search", lambda *_: [])
    stuck = model.fit(rows, won, start=truth | too_high, warn=False)
    assert not stuck.converged and "attack at 5, block at 5" in stuck.warnings[-1]


def test_a_start_among_choices_gives_the_shape():
    for start in (np.array([1, 3, 2]), [1, 3, 2]):
        assert Parameter(start, choices=np.arange(4)).shape == (3,)
    assert Parameter((1, 2), choices=[(1, 2), (3, 4)]).shape == ()
    with pytest.raises(InputError, match=r"an array of shape \(2,\)"):
        Parameter([1, 3, 2], choices=range(4), shape=2)
