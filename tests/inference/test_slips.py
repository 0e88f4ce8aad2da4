"""Slips in a user's rows or function, each of which could give a wrong result in silence."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from manasci import InputError
from manasci.inference import FitWarning, Model, Parameter, compare


def log_of(count=1000):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.normal(size=count).round(1)})
    return rows, random.random(count) < expit(0.3 + rows["x"].to_numpy())


def linear(rows, a, b):
    return expit(a + b * rows["x"])


def model(function=linear, **settings):
    return Model(function, a=Parameter(0), b=Parameter(0), **settings)


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 1e8])
def test_a_columns_unit_changes_nothing(unit):
    rows, won = log_of()
    plain, scaled = model().fit(rows, won), model().fit(rows * unit, won)
    expected = plain.intervals().loc["b"].to_numpy()
    assert scaled.intervals().loc["b"].to_numpy() * unit == pytest.approx(expected, rel=1e-4)
    assert scaled.forecast(rows[:3] * unit).to_numpy() == pytest.approx(
        plain.forecast(rows[:3]).to_numpy(), abs=1e-3
    )


def test_single_precision_changes_nothing():
    def elo(rows, a, b):
        return expit(b * (rows["x"] + a - 1500) / 100)

    rows, won = log_of()
    ratings = (1500 + 100 * rows).round()
    expected = model(elo).fit(ratings, won).intervals().to_numpy()
    assert model(elo).fit(ratings.astype("float32"), won).intervals().to_numpy() == pytest.approx(
        expected
    )
    single = model(lambda rows, a, b: linear(rows, a, b).astype("float32")).fit(rows, won)
    assert single.estimates == pytest.approx(model().fit(rows, won).estimates, abs=0.005)


def test_a_function_may_change_its_rows():
    def halving(rows, a, b):
        rows["x"] /= 2
        return linear(rows, a, b)

    rows, won = log_of()
    fit = model(halving).fit(rows, won)
    fit.predict(rows)
    pd.testing.assert_frame_equal(rows, log_of()[0])
    assert fit.estimates["b"] == pytest.approx(2 * model().fit(rows, won).estimates["b"], rel=1e-4)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda rows, a, b: np.random.default_rng().random(len(rows)), "Model.from_simulator"),
        (lambda rows, a, b: linear(rows.sort_values("x"), a, b), "in another order"),
    ],
)
def test_a_random_or_reordered_result_is_refused(function, message):
    with pytest.raises(InputError, match=message):
        model(function).fit(*log_of())


LEAKS = {
    "scores": lambda won, random: {
        "for": 2 * won + (n := random.poisson(3, 1000)),
        "against": n + 1,
    },
    "margin": lambda won, random: {"margin": (won - 0.5) * random.random(1000)},
    "label": lambda won, random: {"result": np.where(won, "H", "A")},
    "counter": lambda won, random: {"game": np.arange(1000)},
    "day": lambda won, random: {"day": np.arange(1000) // 10},
    "date": lambda won, random: {"date": pd.date_range("2020", periods=1000)},
}


@pytest.mark.parametrize("leak", LEAKS)
def test_no_box_or_test_sees_the_result_or_the_rows_order(leak):
    rows, won = log_of()
    extra, entries = LEAKS[leak](won, np.random.default_rng(1)), [model(), LogisticRegression()]
    plain, leaky = (compare(entries, r, won, progress=False) for r in (rows, rows.assign(**extra)))
    pd.testing.assert_frame_equal(plain.table, leaky.table)
    assert plain.diagnose().p_values == leaky.diagnose().p_values
    assert all(repr(name) in str(leaky) for name in extra)


@pytest.mark.parametrize("kind", [int, str])
def test_the_winners_name_is_hidden_and_the_players_are_not(kind):
    a, b = np.random.default_rng(0).permuted(np.tile(np.arange(30), (600, 1)), axis=1)[:, :2].T
    won = np.random.default_rng(1).random(600) < expit((a - b) / 10)
    rows = pd.DataFrame({"winner": np.where(won, a, b), "a": a, "b": b}).astype(kind)
    result = compare([DecisionTreeClassifier(max_depth=2)], rows, won, progress=False)
    assert "not shown 'winner', which" in str(result)


def test_a_tally_is_compared_and_diagnosed_as_its_games():
    rows, won = log_of(4000)
    tally = rows.assign(won=won).value_counts().reset_index(name="n")
    entries = [model(), Model(lambda rows, a: expit(a), name="flat", a=Parameter(0))]
    options = {"drop_early": False, "progress": False}
    games = compare(entries, rows, won, **options)
    tallied = compare(entries, tally[["x"]], tally["won"], weights=tally["n"], **options)
    assert list(tallied["log_loss"]) == pytest.approx(list(games["log_loss"]), abs=0.002)
    assert list(tallied["rows"]) == [4000] * 2 and len(tallied.held_out["flat"]) == len(tally)
    assert tallied.diagnose().fits and not tallied.diagnose("flat").fits
    assert model().fit(tally[["x"]], tally["won"], weights=tally["n"]).diagnose().fits


def test_a_log_that_repeats_every_five_rows():
    rows = pd.DataFrame({"k": np.arange(500) % 5})
    won = np.random.default_rng(0).random(500) < 0.1 + 0.2 * rows["k"]
    each = Model(
        lambda rows, e: expit(e[rows["k"]]), name="each", e=Parameter(0, shape=5, shrink=3)
    )
    assert compare([each, Model(lambda rows: 0.5)], rows, won, progress=False).best == "each"


def test_a_loser_that_did_not_converge_is_named(monkeypatch):
    monkeypatch.setattr("manasci.inference._formula.scoring._MOST_STEPS", 0)
    exact = Model(linear, name="exact", a=0.3, b=1)
    result = compare([exact, model(restarts=0)], *log_of(), progress=False)
    assert result.best == "exact" and "linear did not converge" in str(result)


def test_printing_hides_no_parameter():
    many = Parameter(0, shape=70, shrink=1)
    fit = Model(lambda rows, u, middle, v: expit(middle), u=many, middle=Parameter(0), v=many)
    shown = fit.fit(*log_of(50), warn=False)
    assert all(
        name in text for text in (repr(shown), shown._repr_html_()) for name in ("middle", "v[0]")
    )


@pytest.mark.parametrize("how", ["interrupt", "time limit"])
def test_a_search_that_is_stopped_gives_its_best_so_far(monkeypatch, how):
    calls = []

    def stopping(rows, a, b):
        calls.append(1)
        if len(calls) == 14 and how == "interrupt":
            raise KeyboardInterrupt
        return linear(rows, a, b)

    monkeypatch.setattr("manasci.inference._base.monitor.monotonic", lambda: len(calls))
    rows, won = log_of()
    with pytest.warns(FitWarning, match="unfinished|rule nothing out"):
        fit = model(stopping, restarts=0).fit(
            rows, won, time_limit=13.5 + 99 * (how == "interrupt")
        )
    assert fit.unfinished and not fit.converged and fit.log_likelihood > -1000 * np.log(2)
    assert fit.forecast(rows[:1])[["low", "high"]].to_numpy().tolist() == [[0, 1]]
    if how == "interrupt":
        calls.clear()
        with pytest.raises(KeyboardInterrupt):
            compare([model(stopping)], rows, won, progress=False)
